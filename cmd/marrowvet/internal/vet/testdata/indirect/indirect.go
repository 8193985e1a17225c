package indirect // want package:"classes"

// This package has mistakes behind helpers, aliases and containers.

import (
	"github.com/marrow/marrow/cmd/marrowvet/internal/vet/testdata/base"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

type Goblin struct{ base.Actor } // want `the class Goblin is never registered`

func spawn[T any, P uobject.Ptr[T]](heap *uobject.Heap) { uobject.New[T, P](heap) }

type Orc struct{ base.Actor }

func (*Orc) PostLoad() {} // want `the hook PostLoad\(\) of indirect.Orc would never be called`

var _ = base.Declare[Orc]("indirect.Orc")

type (
	Archive = serialize.Archive
	Angle   struct{ Degrees int }
)

func (*Angle) Serialise(*Archive) {} // want `did you mean Serialize`

var pool [8]Orc // want `a variable of the class Orc`

func wave(heap *uobject.Heap) []Orc {
	spawn[Goblin](heap)
	return make([]Orc, 3) // want `an element of the class Orc`
}
