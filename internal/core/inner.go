package core

// The objects directly inside an outer form a ring of slots, oldest first.

// FirstInner returns the slot of the oldest object inside s's, or 0.
func (s *Slot) FirstInner() uint32 { return s.first }

// NextSibling returns the next slot in the ring of objects that share s's outer.
func (s *Slot) NextSibling() uint32 { return s.next }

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

func (heap *Heap) detach(h *Header) {
	if h.Outer == nil {
		return
	}
	slot, parent := heap.Slot(h.Index), heap.Slot(h.Outer.Index)
	heap.Slot(slot.prev).next, heap.Slot(slot.next).prev = slot.next, slot.prev
	if slot.next == h.Index {
		parent.first = 0
	} else if parent.first == h.Index {
		parent.first = slot.next
	}
	h.Outer, slot.next, slot.prev = nil, 0, 0
}

// everyInner yields the objects directly inside h, valid or not. The loop must not move any.
func (h *Header) everyInner(yield func(*Header) bool) {
	first := h.Heap.Slot(h.Index).first
	for index := first; index != 0; {
		slot := h.Heap.Slot(index)
		if !slot.Object.IsOverwritten() && !yield(slot.Object) || slot.next == first {
			return
		}
		index = slot.next
	}
}

// Inner yields the valid objects directly inside h, oldest first. The loop must not move any.
func (h *Header) Inner(yield func(*Header) bool) {
	if h.IsValid() {
		h.everyInner(func(inner *Header) bool { return !inner.IsValid() || inner.IsHidden() || yield(inner) })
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
