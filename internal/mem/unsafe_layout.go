package mem

import (
	"reflect"
	"strings"
	"unsafe"
)

// SliceHeader is the layout of any Go slice.
type SliceHeader struct {
	Data     Addr
	Len, Cap int
}

// Slice views the slice stored at a.
func (a Addr) Slice() *SliceHeader { return (*SliceHeader)(a.p) }

// Iface is the layout of any Go interface value. Word is an [Itab] if the
// interface has methods, and otherwise the descriptor of the type that it holds.
type Iface struct{ Word, Data Addr }

// Words returns the two words of the interface value v.
func Words[I any](v I) Iface { return *(*Iface)(unsafe.Pointer(&v)) }

// Any undoes [Words] for an empty interface.
func (words Iface) Any() (v any) {
	*(*Iface)(unsafe.Pointer(&v)) = words
	return v
}

// Itab is the start of the runtime's table of an interface's methods.
type Itab struct{ _, Dynamic *GoType }

// GoType is the start of the runtime's descriptor of a type. Its Kind tells a
// pointer from a struct that holds only a pointer, which an interface stores alike.
type GoType struct {
	_    [2]uintptr
	_    [7]byte
	Kind uint8
}

// PointerKind is the [GoType.Kind] of a pointer.
const PointerKind = uint8(reflect.Pointer)

// Descriptor returns the address of the runtime's descriptor of t.
func Descriptor(t reflect.Type) Addr { return Addr{reflect.ValueOf(t).UnsafePointer()} }

// IsDirect reports whether an interface holds a t in its data word, and not behind it.
func IsDirect(t reflect.Type) bool {
	return t.Kind() != reflect.Interface && t.Size() == PointerSize && Words(reflect.Zero(t).Interface()).Data.IsNil()
}

// CodeOf returns the pointer that a func value is.
func CodeOf(fn reflect.Value) Addr { return Words(fn.Interface()).Data }

// AsFunc views code as the func type F.
func AsFunc[F any](code Addr) F { return *(*F)(unsafe.Pointer(&code)) }

// AtomicPointer returns the type of the pointer in an atomic.Pointer, and its
// offset. For any other type the result is nil.
func AtomicPointer(t reflect.Type) (pointer reflect.Type, offset uintptr) {
	if t.Kind() != reflect.Struct || t.PkgPath() != "sync/atomic" || !strings.HasPrefix(t.Name(), "Pointer[") {
		return nil, 0
	}
	return t.Field(0).Type.Elem(), t.Field(t.NumField() - 1).Offset // it begins with a [0]*T
}
