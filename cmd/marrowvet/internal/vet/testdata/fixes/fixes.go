package fixes // want package:"classes"

import (
	"github.com/marrow/marrow/cmd/marrowvet/internal/vet/testdata/base"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Pawn struct {
	base.Actor
	Route []int `json:"transeint" uprop:"readonly,transeint"` // want `unknown uprop flag`
}

var _ = uclass.Register[Pawn]("fixes.Pawn", base.ActorClass)

func (p *Pawn) PostLoad() error { // want `never calls`
	return nil
}

func (p *Pawn) Serialize(ar *serialize.Archive) { // want `never calls`
}

func (p *Pawn) FinishDestory() {} // want `is no hook`

func spawn(world *uobject.Heap) (*Pawn, *base.Item) {
	return &Pawn{}, new(base.Item) // want `a literal` `what new makes`
}

type Hero struct{ Pawn }

var _ = uclass.Register[Hero]("fixes.Hero", uclass.Of[Pawn]())

func (h *Hero) Serialize(ar *serialize.Archive) { // want `never calls`
	h.Actor.Serialize(ar)
}

func (h *Hero) BeginDestroy() { // want `never calls`
	h.BeginDestroy()
}

func (h *Hero) AddReference(uobject.Any) {} // want `is no hook`
