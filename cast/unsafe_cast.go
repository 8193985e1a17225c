package cast

import (
	"unsafe"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

// To and IsA are written out in full: a helper, even an inlined one, spends
// the compiler's inlining budget. Each word of an interface is read as the type
// that the compiler gives it, and at once, so that it stays in a register.

// anyValue is the layout of a uobject.Any.
type anyValue struct {
	itab   uintptr // never in Go's heap
	object *header
}

// header is the start of a core.Header.
type header struct {
	seal  uintptr
	class *core.Class
}

// To returns obj as a *T if its class is T or derives from T, and otherwise nil.
//
// It looks into a perfect hash of the base chain, keyed by Go type.
func To[T any, P uobject.Ptr[T]](obj uobject.Any) *T {
	v := *(*anyValue)(unsafe.Pointer(&obj))
	var target any = (*T)(nil)
	key := uintptr(*(*unsafe.Pointer)(unsafe.Pointer(&target)))
	if v.object != nil && v.object.seal == ^uintptr(unsafe.Pointer(v.object)) &&
		v.object.class.Ancestors[key*v.object.class.Multiplier>>core.AncestorShift] == key &&
		(*mem.Itab)(unsafe.Add(nil, v.itab)).Dynamic.Kind == mem.PointerKind {
		if core.Checked {
			crossCheck(obj, uclass.Of[T](), true)
		}
		return (*T)(unsafe.Pointer(v.object))
	}
	if core.Checked {
		crossCheck(obj, uclass.Of[T](), false)
	}
	return nil
}

// IsA reports whether obj's class is class or derives from it.
// It is one AND for a class with a cast flag, and one look into the base chain for any other.
func IsA(obj uobject.Any, class *uclass.Class) bool {
	v, base := *(*anyValue)(unsafe.Pointer(&obj)), (*core.Class)(unsafe.Pointer(class))
	if v.object != nil && v.object.seal == ^uintptr(unsafe.Pointer(v.object)) && base != nil &&
		(*mem.Itab)(unsafe.Add(nil, v.itab)).Dynamic.Kind == mem.PointerKind &&
		*(*uint64)(unsafe.Add(unsafe.Pointer(v.object.class), unsafe.Offsetof(base.Words)+8*uintptr(base.Slot)))&base.Mask == base.Want {
		if core.Checked {
			crossCheck(obj, class, true)
		}
		return true
	}
	if core.Checked {
		crossCheck(obj, class, false)
	}
	return false
}
