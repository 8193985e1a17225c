package uobject

import "github.com/marrow/marrow/internal/core"

// Event is a multicast property whose listeners are given an A.
type Event[A any] struct {
	_ [0]*A
	e core.Event
}
