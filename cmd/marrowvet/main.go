// Marrowvet finds mistakes in programs that use Marrow, before they run.
//
//	go get -tool github.com/marrow/marrow/cmd/marrowvet
//	go vet -vettool="$(go tool -n marrowvet)" ./...
//
// It also runs by itself, as go tool marrowvet ./..., and then -fix applies the
// suggested fixes. A comment //marrowvet:ignore silences its line, or the next
// if it stands alone. docs/vet.md lists what it reports.
package main

import (
	"golang.org/x/tools/go/analysis/singlechecker"

	"github.com/marrow/marrow/cmd/marrowvet/internal/vet"
)

func main() { singlechecker.Main(vet.Analyzer) }
