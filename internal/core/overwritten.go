package core

import (
	"errors"
	"fmt"
	"maps"
)

// Assigning a whole object replaces its header with nothing, or with another
// object's. Following that header would loop, or unlink the other object. So
// listings leave such an object out, whatever must change the table stops with
// ErrOverwritten, and Close mends it.

// ErrOverwritten is the diagnosis of an assignment to a whole object.
var ErrOverwritten = errors.New("an object's header was overwritten, as by *obj = T{} or *a = *b; assign to fields one by one")

// SealFault is 0 unless h was overwritten. Unlike a bool, many can be joined without a branch.
func (h *Header) SealFault() uintptr { return h.seal ^ ^h.Addr().Number() }

// IsOverwritten reports whether h, which was an object or is nil, has lost its header.
func (h *Header) IsOverwritten() bool { return h != nil && h.SealFault() != 0 }

// IsLinked reports whether h and its outer lead to their own places in the
// table. A seal alone can't tell: an old copy of h, assigned back, has it.
func (heap *Heap) IsLinked(h *Header) bool {
	if h.SealFault() != 0 || heap == nil || h.Heap != heap || h.Outer.IsOverwritten() {
		return false
	}
	slot := heap.Slot(h.Index)
	return slot.Object == h && (h.Outer == nil || !slot.IsLive()) == (slot.next == 0)
}

// mend gives each overwritten object of a closing heap a header again, from what
// the table knows. Its class is lost, so none of its hooks will run.
func (heap *Heap) mend() {
	outers := make([]uint32, heap.used)
	for index := uint32(1); index < heap.used; index++ {
		for inner := heap.Slot(index).first; inner != 0 && outers[inner] == 0; inner = heap.Slot(inner).next {
			outers[inner] = index
		}
	}
	mended := map[*Header]bool{}
	for index := uint32(1); index < heap.used; index++ {
		slot, outer := heap.Slot(index), heap.Slot(outers[index]).Object
		h := slot.Object
		if h == nil || h.SealFault() == 0 && (h.Outer == outer || !slot.IsLive()) && h.Exists() == slot.IsLive() {
			continue
		}
		h.seal, h.Class, h.Heap, h.Outer, h.Extra = ^h.Addr().Number(), FindClass("marrow.Object"), heap, outer, nil
		h.Serial, h.Index, h.Flags = heap.newest, index, 0
		if slot.IsLive() {
			h.Flags = Alive
		}
		mended[h] = true
	}
	if len(mended) > 0 {
		maps.DeleteFunc(heap.names, func(_ nameKey, h *Header) bool { return mended[h] })
		heap.errors = append(heap.errors, fmt.Errorf("%w; its destroy hooks could not run", ErrOverwritten))
	}
}
