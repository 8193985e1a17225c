package tested

import (
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Dummy struct{ uobject.Object } // want `the class Dummy is never registered`

var _ = uclass.Register[Door]("tested.Door", uobject.ObjectClass)
