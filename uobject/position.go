package uobject

import (
	"fmt"

	"github.com/marrow/marrow/internal/core"
)

// Position is where an object is: its outer, its name, and its place in the
// order of [Inner]. Held in a field, it keeps the outer alive.
type Position struct {
	outer Outer // the collector makes it nil if it dies
	name  string
	order core.Order
}

// PositionOf returns where a valid object is, for [MoveBack].
func PositionOf(obj Any) Position {
	h := core.HeaderOf(obj)
	if !h.IsValid() {
		return Position{}
	}
	p := Position{obj.UObject().Heap(), h.ChosenName(), h.Order()}
	if h.Outer != nil {
		p.outer = public(h.Outer)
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
	if to.outer == nil {
		return fmt.Errorf("uobject: move %s: its old outer has died, or it was not valid then", h.Path())
	}
	if err := Move(obj, to.outer, to.name); err != nil {
		return err
	}
	h.Reorder(to.order)
	return nil
}
