package undo

import (
	"fmt"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/uobject"
)

// A position is where an object is: its outer, its name, and its place among the outer's inner objects.
type position struct {
	outer uobject.Outer // the collector makes it nil if it dies
	name  string
	order core.Order
}

func positionOf(obj uobject.Any) position {
	h := core.HeaderOf(obj)
	if !h.IsValid() {
		return position{}
	}
	return position{outerOrHeap(obj), h.ChosenName(), h.Order()}
}

// moveBack puts an object beside a neighbour that it had then, or else last.
func moveBack(obj uobject.Any, to position) error {
	if to.outer == nil {
		return fmt.Errorf("the old outer of %s has died", obj.UObject().Path())
	}
	if err := uobject.Move(obj, to.outer, to.name); err != nil {
		return err
	}
	core.HeaderOf(obj).Reorder(to.order)
	return nil
}
