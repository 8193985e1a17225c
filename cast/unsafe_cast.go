package cast

import (
	"unsafe"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

// To and IsA are written out in full: a helper, even an inlined one, spends
// the compiler's inlining budget.

// anyValue is the layout of a uobject.Any.
type anyValue struct {
	itab   *struct{ _, dynamic *goType }
	object *header
}

// goType is the start of the runtime's description of a type. Its kind tells a
// pointer from a struct that holds only a pointer, which an interface stores alike.
type goType struct {
	_    [2]uintptr
	_    [7]byte
	kind uint8
}

const pointerKind = 22

// header is the start of a core.Header.
type header struct {
	seal  uintptr
	class *core.Class
}

// To returns obj as a *T if its class is T or derives from T, and otherwise nil.
func To[T any, P uobject.Ptr[T]](obj uobject.Any) *T {
	var target any = (*T)(nil)
	key := *(*uintptr)(unsafe.Pointer(&target))
	if h := (*anyValue)(unsafe.Pointer(&obj)).object; h != nil && h.seal == ^uintptr(unsafe.Pointer(h)) &&
		h.class.Ancestors[key*h.class.Multiplier>>core.AncestorShift] == key &&
		(*anyValue)(unsafe.Pointer(&obj)).itab.dynamic.kind == pointerKind {
		if checked {
			crossCheck(obj, uclass.Of[T](), true)
		}
		return (*T)(unsafe.Pointer(h))
	}
	if checked {
		crossCheck(obj, uclass.Of[T](), false)
	}
	return nil
}

// IsA reports whether obj's class is class or derives from it.
func IsA(obj uobject.Any, class *uclass.Class) bool {
	h, base := (*anyValue)(unsafe.Pointer(&obj)).object, (*core.Class)(unsafe.Pointer(class))
	if checked {
		crossCheck(obj, class, core.HeaderOf(obj) != nil && h.class.IsChildOf(base))
	}
	return h != nil && h.seal == ^uintptr(unsafe.Pointer(h)) && base != nil &&
		(*anyValue)(unsafe.Pointer(&obj)).itab.dynamic.kind == pointerKind &&
		h.class.Words[base.Slot%64]&base.Mask == base.Want
}
