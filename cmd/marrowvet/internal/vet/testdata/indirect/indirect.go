package indirect // want package:"classes"

// This package has mistakes behind helpers, aliases and containers.

import (
	"context"

	"github.com/marrow/marrow/cast"
	"github.com/marrow/marrow/cmd/marrowvet/internal/vet/testdata/base"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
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

type Troll struct {
	base.Actor
	Mate *Troll
	ctx  context.Context
}

var trollClass = uclass.Register[Troll]("base.Item", base.ActorClass) // want `the name is taken by base.Item`

func (t *Troll) BeginDestroy() { t.Mate.Actor.BeginDestroy() } // want `never calls its parent's`

func (t *Troll) think(item *base.Item) {
	t.ctx = context.WithValue(t.ctx, 1, item) // want `t.ctx puts an object`
	t.ctx = context.WithValue(t.ctx, 2, 3)
	cast.IsA(item, base.ActorClass)    // want `this is never true, since base.Actor does not derive from base.Item`
	cast.IsExactly(t, base.ActorClass) // want `never true`
	cast.IsA(t, base.ActorClass)
	cast.IsA(t, uobject.ObjectClass)
	cast.IsExactly(&t.Actor, trollClass)
}
