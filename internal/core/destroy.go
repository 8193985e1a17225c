package core

import (
	"iter"
	"maps"
)

// Destroy makes h and all inside it invalid, and queues them for the next
// sweep, inner before outer. It accepts nil and the dead, and panics at an overwritten object.
func (h *Header) Destroy() {
	if !h.Exists() {
		return
	}
	heap := h.Heap
	if !heap.IsLinked(h) {
		panic(ErrOverwritten)
	}
	// A post-order walk along the table's own links, so that depth costs no stack.
	for index := heap.deepestFirst(h.Index, h.Outer); ; {
		slot := heap.Slot(index)
		if slot.IsLive() {
			heap.invalidate(slot)
		}
		if index == h.Index {
			return
		}
		if outer := slot.Object.Outer.Index; slot.next == heap.Slot(outer).first {
			index = outer
		} else {
			index = heap.deepestFirst(slot.next, slot.Object.Outer)
		}
	}
}

// deepestFirst follows first inner objects down, stopping at one that is dead already.
func (heap *Heap) deepestFirst(index uint32, outer *Header) uint32 {
	for {
		slot := heap.Slot(index)
		if slot.Object.SealFault() != 0 || slot.Object.Outer != outer {
			panic(ErrOverwritten)
		}
		if slot.first == 0 || !slot.IsLive() {
			return index
		}
		index, outer = slot.first, slot.Object
	}
}

func (heap *Heap) invalidate(slot *Slot) {
	h := slot.Object
	if h.Flags&Suspended != 0 {
		slot.generation -= suspendedShift
	}
	slot.generation++
	h.unlist()
	if h.Flags&Rooted != 0 {
		delete(heap.roots, h)
	}
	h.Flags &^= Alive | Rooted | Suspended | suspendedTop
	heap.doomed = append(heap.doomed, h)
	heap.doomedHooks |= h.Class.Hooks
}

// AddRoot counts one more reason to keep the valid object h.
func (heap *Heap) AddRoot(h *Header) {
	if heap.roots == nil {
		heap.roots = map[*Header]int{}
	}
	heap.roots[h]++
	h.Flags |= Rooted
}

// RemoveRoot undoes one AddRoot, if there was any.
func (heap *Heap) RemoveRoot(h *Header) {
	if heap.roots[h] > 1 {
		heap.roots[h]--
	} else if heap.roots[h] == 1 {
		delete(heap.roots, h)
		h.Flags &^= Rooted
		heap.unrooted++
	}
}

// Roots yields the objects that are roots, in no order.
func (heap *Heap) Roots() iter.Seq[*Header] { return maps.Keys(heap.roots) }
