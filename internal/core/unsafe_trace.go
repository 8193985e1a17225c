package core

import (
	"reflect"
	"sync/atomic"
	"unsafe"
)

// OuterOffset is where an object holds the pointer to its outer.
const OuterOffset = unsafe.Offsetof(Header{}.Outer)

// AddrAt undoes [Addr.Number]. Something else must have kept the memory
// allocated meanwhile, as a heap's table does for its objects.
func AddrAt(number uintptr) Addr { return *(*Addr)(unsafe.Pointer(&number)) }

// AtomicDeref is Deref for a pointer that other goroutines may store to.
func (a Addr) AtomicDeref() Addr { return Addr{atomic.LoadPointer((*unsafe.Pointer)(a.p))} }

// AtomicClear sets the pointer at a to nil if it is still old.
func (a Addr) AtomicClear(old Addr) bool {
	return atomic.CompareAndSwapPointer((*unsafe.Pointer)(a.p), old.p, nil)
}

// Owner returns h.Heap, and is safe while that heap runs on another goroutine.
func (h *Header) Owner() *Heap { return At[Heap](AddrOf(&h.Heap).AtomicDeref()) }

func (h *Header) disown() { atomic.StorePointer((*unsafe.Pointer)(unsafe.Pointer(&h.Heap)), nil) }

// IsDirect reports whether an interface holds a t in its data word, and not behind it.
func (t *Type) IsDirect() bool {
	return t.Kind != Interface && t.Size == unsafe.Sizeof(Addr{}) && Words(reflect.Zero(t.Go).Interface()).Data.IsNil()
}
