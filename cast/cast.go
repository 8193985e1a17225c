package cast

import (
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

// IsExactly reports whether obj's class is class itself, and no subclass.
func IsExactly(obj uobject.Any, class *uclass.Class) bool {
	h := core.HeaderOf(obj)
	return h != nil && h.Class == handle.Class(class)
}

// Interface returns obj's most derived value as an I, if it is one. That is
// how a *Actor reaches a method that its Pawn overrides.
func Interface[I any](obj uobject.Any) (value I, ok bool) {
	if h := core.HeaderOf(obj); h != nil {
		value, ok = h.Self().(I)
	}
	return value, ok
}
