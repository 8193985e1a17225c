package uobject

import (
	"fmt"

	"github.com/marrow/marrow/internal/core"
)

// Position is where an object is: its outer, its name, and its place in the
// order of [Inner]. Held in a field, it keeps the outer alive.
type Position struct {
	outer *Object // nil at the top of the heap
	name  string
	order core.Order
	known bool
}

// PositionOf returns where a valid object is, for [MoveBack].
func PositionOf(obj Any) Position {
	h := core.HeaderOf(obj)
	if !h.IsValid() {
		return Position{}
	}
	p := Position{name: h.ChosenName(), order: h.Order(), known: true}
	if h.Outer != nil {
		p.outer = public(h.Outer).UObject()
	}
	return p
}

// MoveBack is a [Move] to where an object was. Among the outer's inner objects
// it comes beside a neighbour that it had then, or else last.
func MoveBack(obj Any, to Position) error {
	h := core.HeaderOf(obj)
	if err := h.CheckAlive(); err != nil {
		return fmt.Errorf("uobject: move: %w", err)
	}
	if !to.known {
		return fmt.Errorf("uobject: move %s: the position is of no valid object", h.Path())
	}
	var outer Outer = obj.UObject().Heap()
	if to.outer != nil {
		outer = to.outer
	}
	if err := Move(obj, outer, to.name); err != nil {
		return err
	}
	h.Reorder(to.order)
	return nil
}
