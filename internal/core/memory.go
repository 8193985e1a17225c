package core

import (
	"reflect"

	"github.com/marrow/marrow/internal/mem"
)

// Elements returns the first element and the length of the array or slice at a.
func (t *Type) Elements(a mem.Addr) (first mem.Addr, n int) {
	if t.Kind == Array {
		return a, t.Len
	}
	return a.Slice().Data, a.Slice().Len
}

// Index returns the address of element i in a run of t that begins at first.
func (t *Type) Index(first mem.Addr, i int) mem.Addr { return first.Add(uintptr(i) * t.Size) }

// New allocates a zero t.
func (t *Type) New() mem.Addr { return mem.New(t.Go) }

// Value returns the t at a as a settable value, even if its field is unexported.
func (t *Type) Value(a mem.Addr) reflect.Value { return reflect.ValueOf(t.Pointer(a)).Elem() }

// Pointer returns a as a *T in an interface, without allocating.
func (t *Type) Pointer(a mem.Addr) any { return mem.Iface{Word: t.pointerWord, Data: a}.Any() }

// Set copies the t at src to dst, as Go's assignment does.
func (t *Type) Set(dst, src mem.Addr) {
	if t.Flat {
		copy(dst.Bytes(int(t.Size)), src.Bytes(int(t.Size)))
	} else {
		t.Value(dst).Set(t.Value(src))
	}
}

// Box returns a shallow copy of v, which is a t, in memory of its own.
func (t *Type) Box(v reflect.Value) mem.Addr {
	a := t.New()
	t.Value(a).Set(v)
	return a
}

// MakeSlice stores a new slice of n zero elements at a, and returns the first.
func (t *Type) MakeSlice(a mem.Addr, n int) mem.Addr {
	if n == 0 {
		*a.Slice() = mem.SliceHeader{Data: mem.Empty()}
		return a.Slice().Data
	}
	*a.Slice() = mem.SliceHeader{}
	t.Value(a).Grow(n) // unlike reflect.MakeSlice, this allocates no header
	a.Slice().Len, a.Slice().Cap = n, n
	return a.Slice().Data
}

// Dynamic returns the type of what the interface at a holds, or nil if it is nil.
func (t *Type) Dynamic(a mem.Addr) *Type {
	word := mem.At[mem.Iface](a).Word
	if word.IsNil() {
		return nil
	}
	if t.hasMethods {
		word = mem.AddrOf(mem.At[mem.Itab](word).Dynamic)
	}
	if found := types.find(word); found != nil {
		return found
	}
	return TypeOf(t.Value(a).Elem().Type())
}
