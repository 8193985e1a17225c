package uobject

import (
	"fmt"

	"github.com/marrow/marrow/internal/core"
)

// Suspend is a [Destroy] that [Resume] can take back. The object and those
// inside it become invalid: they can't be found, weak references to them read
// as nil, events pass them over, saves leave them out, and their names are free.
//
// But no hook runs, and to the collector they are like any others: strong
// references to them stay, and keep them in the heap. Destroy ends them for good.
func Suspend(obj Any) error {
	h := core.HeaderOf(obj)
	if err := h.CheckAlive(); err != nil {
		return fmt.Errorf("uobject: Suspend: %w", err)
	}
	h.Suspend()
	return nil
}

// Resume makes valid again what [Suspend] was given. It fails if that has died
// since, if its outer is not valid, or if another object has taken its name.
func Resume(obj Any) error {
	h := core.HeaderOf(obj)
	if h == nil {
		return fmt.Errorf("uobject: Resume: %w", core.ErrNoObject)
	}
	if err := h.Resume(); err != nil {
		return fmt.Errorf("uobject: Resume: %w", err)
	}
	return nil
}

// IsSuspended reports whether obj is suspended, itself or with an outer, and has not died since.
func IsSuspended(obj Any) bool {
	h := core.HeaderOf(obj)
	return h.Exists() && !h.IsValid()
}
