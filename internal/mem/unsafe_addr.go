package mem

import (
	"bytes"
	"reflect"
	"sync/atomic"
	"unsafe"
)

// PointerSize is the size of a pointer, in bytes.
const PointerSize = unsafe.Sizeof(Addr{})

// Addr is the address of a value whose type the caller knows.
type Addr struct{ p unsafe.Pointer }

// AddrOf returns the address that p holds.
func AddrOf[T any](p *T) Addr { return Addr{unsafe.Pointer(p)} }

// AddrAt undoes [Addr.Number]. Something else must have kept the memory
// allocated meanwhile, as a heap's table does for its objects.
func AddrAt(number uintptr) Addr { return *(*Addr)(unsafe.Pointer(&number)) }

// At views the value at a as a T, which must share its layout.
func At[T any](a Addr) *T { return (*T)(a.p) }

// New allocates a zero t.
func New(t reflect.Type) Addr { return Addr{reflect.New(t).UnsafePointer()} }

// Empty returns an address that is not nil, for a value of no size.
func Empty() Addr { return AddrOf(&empty) }

var empty uint64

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

// AtomicDeref is Deref for a pointer that other goroutines may store to.
func (a Addr) AtomicDeref() Addr { return Addr{atomic.LoadPointer((*unsafe.Pointer)(a.p))} }

// AtomicClear sets the pointer at a to nil if it is still old.
func (a Addr) AtomicClear(old Addr) bool {
	return atomic.CompareAndSwapPointer((*unsafe.Pointer)(a.p), old.p, nil)
}

// Bytes views n bytes at a. Memory that holds pointers must not be written through it.
func (a Addr) Bytes(n int) []byte { return unsafe.Slice((*byte)(a.p), n) }

// SameBytes reports whether the size bytes at a and at b are equal.
func SameBytes(a, b Addr, size uintptr) bool {
	return bytes.Equal(a.Bytes(int(size)), b.Bytes(int(size)))
}

// IsSealed reports whether the word at a is the complement of a, which is how an object begins.
func (a Addr) IsSealed() bool { return a.p != nil && *(*uintptr)(a.p) == ^uintptr(a.p) }
