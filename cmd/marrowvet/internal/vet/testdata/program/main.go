package main // want package:"classes" `the class .*loose.Key is never registered in this program`

import (
	"github.com/marrow/marrow/cmd/marrowvet/internal/vet/testdata/loose"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

var _ = uclass.Register[loose.Door]("loose.Door", uobject.ObjectClass)

func main() {}
