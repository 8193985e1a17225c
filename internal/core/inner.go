package core

import "cmp"

// The objects directly inside an outer form a ring of slots, oldest first. One
// that dies leaves the ring at once, so that no search passes it, but keeps its Outer.

func (heap *Heap) attach(h, outer *Header) {
	h.Outer = outer
	slot, parent := heap.Slot(h.Index), heap.Slot(outer.Index)
	if parent.first == 0 {
		parent.first, slot.next, slot.prev = h.Index, h.Index, h.Index
		return
	}
	first := heap.Slot(parent.first)
	slot.next, slot.prev = parent.first, first.prev
	heap.Slot(first.prev).next, first.prev = h.Index, h.Index
}

// detach takes h out of its ring.
func (heap *Heap) detach(h *Header) {
	if h.Outer == nil {
		return
	}
	slot, parent := heap.Slot(h.Index), heap.Slot(h.Outer.Index)
	for class, passed := range h.Outer.searches() {
		if passed == h.Index && parent.first == h.Index {
			delete(h.Outer.Extra.searches, class)
		} else if passed == h.Index {
			h.Outer.Extra.searches[class] = slot.prev
		}
	}
	heap.Slot(slot.prev).next, heap.Slot(slot.next).prev = slot.next, slot.prev
	if slot.next == h.Index {
		parent.first = 0
	} else if parent.first == h.Index {
		parent.first = slot.next
	}
	slot.next, slot.prev = 0, 0
}

// longSearch is how many objects Component must pass for it to note where it came to.
const longSearch = 32

func (h *Header) searches() map[*Class]uint32 {
	if h.Extra == nil {
		return nil
	}
	return h.Extra.searches
}

// Component returns the first that Inner yields of the Go class c, or nil.
func (h *Header) Component(c *Class) *Header {
	if !h.IsValid() {
		return nil
	}
	var found, passed *Header
	count, onlyOthers := 0, true
	h.innerFrom(h.searches()[c], func(inner *Header) bool {
		if !inner.Class.IsChildOf(c) {
			if onlyOthers {
				passed, count = inner, count+1
			}
			return true
		}
		onlyOthers = false // one that is suspended or hidden may come back
		if inner.IsValid() && !inner.IsHidden() {
			found = inner
		}
		return found == nil
	})
	if count >= longSearch {
		if h.searches() == nil {
			h.NeedExtra().searches = map[*Class]uint32{}
		}
		h.Extra.searches[c] = passed.Index
	}
	return found
}

// innerFrom yields the objects directly inside h, suspended ones too, from one of
// their slots on, or all if that is 0. The loop must not move or destroy any.
func (h *Header) innerFrom(from uint32, yield func(*Header) bool) {
	first := h.Heap.Slot(h.Index).first
	for index := cmp.Or(from, first); index != 0; {
		slot := h.Heap.Slot(index)
		if !slot.Object.IsOverwritten() && !yield(slot.Object) || slot.next == first {
			return
		}
		index = slot.next
	}
}

// Inner yields the valid objects directly inside h, oldest first. The loop must not move or destroy any.
func (h *Header) Inner(yield func(*Header) bool) {
	if h.IsValid() {
		h.innerFrom(0, func(inner *Header) bool { return !inner.IsValid() || inner.IsHidden() || yield(inner) })
	}
}

// AppendInner appends what Inner yields.
func (h *Header) AppendInner(list []*Header) []*Header {
	for inner := range h.Inner {
		list = append(list, inner)
	}
	return list
}

// Tree lists h and every valid object inside it, outer before inner.
func (h *Header) Tree() []*Header {
	tree := []*Header{h}
	for i := 0; i < len(tree); i++ {
		tree = tree[i].AppendInner(tree)
	}
	return tree
}
