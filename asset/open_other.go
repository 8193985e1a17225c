//go:build !unix

package asset

import (
	"io/fs"
	"os"
)

func openPlain(name string) (fs.File, error) { return os.Open(name) }
