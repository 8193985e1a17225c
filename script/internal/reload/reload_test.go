package reload

import (
	"errors"
	"testing"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/uobject"
)

func TestWorkThatOutlastsAFailedReloadLearnsOfIt(t *testing.T) {
	heap := handle.Heap(uobject.NewHeap())
	class := heap.ForwardClass("m.G")
	define := func(r *Reload, property string) error {
		return r.Define([]*core.Class{class}, func(*core.Class) (*Spec, error) {
			return &Spec{
				Super:    handle.Class(uobject.ObjectClass),
				Own:      []*core.Field{core.NewField(property, core.TypeFor[int](), "")},
				Defaults: func([]*core.Field) ([]Default, error) { return nil, nil },
			}, nil
		})
	}
	first, second := Begin(heap), Begin(heap)
	if err := errors.Join(define(first, "Old"), first.Commit(), define(second, "New")); err != nil {
		t.Fatal(err)
	}
	work := heap.Hold()
	work.Pin(class)
	if err := define(second, "Newer"); !errors.Is(err, core.ErrInUse) || work.IsOutdated() {
		t.Errorf("a pinned class changed: %v", err)
	}
	second.Rollback()
	if class.Prop("Old") == nil || !work.IsOutdated() {
		t.Error("the class is not back, or the work does not know")
	}
}
