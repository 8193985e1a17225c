package core

import (
	"reflect"
	"unsafe"
)

// Addr is the address of a value whose [Type] the caller knows.
type Addr struct{ p unsafe.Pointer }

// AddrOf returns the address that p holds.
func AddrOf[T any](p *T) Addr { return Addr{unsafe.Pointer(p)} }

// At views the value at a as a T, which must share its layout.
func At[T any](a Addr) *T { return (*T)(a.p) }

// Add returns the address offset bytes on, inside the same allocation.
func (a Addr) Add(offset uintptr) Addr { return Addr{unsafe.Add(a.p, offset)} }

// IsNil reports whether a is the address of nothing.
func (a Addr) IsNil() bool { return a.p == nil }

// Number returns a as an integer. Go never moves what is on its heap.
func (a Addr) Number() uintptr { return uintptr(a.p) }

// Deref follows the pointer stored at a.
func (a Addr) Deref() Addr { return *(*Addr)(a.p) }

// SetPointer stores a pointer to target at a.
func (a Addr) SetPointer(target Addr) { *(*Addr)(a.p) = target }

// Bytes views n bytes at a. Memory that holds pointers must not be written through it.
func (a Addr) Bytes(n int) []byte { return unsafe.Slice((*byte)(a.p), n) }

// SliceHeader is the layout of any Go slice.
type SliceHeader struct {
	Data     Addr
	Len, Cap int
}

// Slice views the slice stored at a.
func (a Addr) Slice() *SliceHeader { return (*SliceHeader)(a.p) }

// Elements returns the first element and the length of the array or slice at a.
func (t *Type) Elements(a Addr) (first Addr, n int) {
	if t.Kind == Array {
		return a, t.Len
	}
	return a.Slice().Data, a.Slice().Len
}

// Index returns the address of element i in a run of t that begins at first.
func (t *Type) Index(first Addr, i int) Addr { return first.Add(uintptr(i) * t.Size) }

// New allocates a zero t.
func (t *Type) New() Addr { return Addr{reflect.New(t.Go).UnsafePointer()} }

// Value returns the t at a as a settable value, even if its field is unexported.
func (t *Type) Value(a Addr) reflect.Value { return reflect.ValueOf(t.Pointer(a)).Elem() }

// Pointer returns a as a *T in an interface, without allocating.
func (t *Type) Pointer(a Addr) (pointer any) {
	*(*Iface)(unsafe.Pointer(&pointer)) = Iface{t.pointerWord, a}
	return pointer
}

// MakeSlice stores a new slice of n zero elements at a, and returns the first.
func (t *Type) MakeSlice(a Addr, n int) Addr {
	if n == 0 {
		*a.Slice() = SliceHeader{Data: AddrOf(&noElements)}
		return a.Slice().Data
	}
	*a.Slice() = SliceHeader{}
	t.Value(a).Grow(n) // unlike reflect.MakeSlice, this allocates no header
	a.Slice().Len, a.Slice().Cap = n, n
	return a.Slice().Data
}

var noElements uint64

// Iface is the layout of any Go interface value.
type Iface struct{ Word, Data Addr }

// Words returns the two words of v.
func Words(v any) Iface { return *(*Iface)(unsafe.Pointer(&v)) }

// Dynamic returns the type of what the interface at a holds, or nil if it is nil.
func (t *Type) Dynamic(a Addr) *Type {
	word := At[Iface](a).Word
	if word.IsNil() {
		return nil
	}
	if t.hasMethods {
		word = word.Add(unsafe.Sizeof(word)).Deref() // an itab's second word is the type
	}
	if found := types.find(word); found != nil {
		return found
	}
	return TypeOf(t.Value(a).Elem().Type())
}

// descriptor returns the address of the runtime's description of t.
func descriptor(t reflect.Type) Addr { return Addr{reflect.ValueOf(t).UnsafePointer()} }

// Sealed returns the object that begins at a, or nil if something else does.
// At least one word must be readable there.
func Sealed(a Addr) *Header {
	if a.p == nil || *(*uintptr)(a.p) != ^uintptr(a.p) {
		return nil
	}
	return (*Header)(a.p)
}
