package core

// Order is where an object stands among those that share its outer. It names
// neighbours and not a number, since others may come and go meanwhile.
type Order struct {
	previous, next Weak // these may be suspended
	previousValid  Weak
}

// Order returns the place of the valid object h among its outer's inner objects.
func (h *Header) Order() Order {
	if h.Outer == nil {
		return Order{}
	}
	return Order{
		previous:      MakeWeak(h.previousSibling((*Header).Exists)),
		next:          MakeWeak(h.nextSibling()),
		previousValid: MakeWeak(h.previousSibling((*Header).IsValid)),
	}
}

// maxPassed bounds the search for a neighbour, so that a move costs little however many siblings are gone.
const maxPassed = 256

// previousSibling returns the nearest earlier one that matches, or nil. If it gives up, it returns where it stopped.
func (h *Header) previousSibling(match func(*Header) bool) *Header {
	heap, index := h.Heap, h.Index
	for passed := 0; index != heap.Slot(h.Outer.Index).first; passed++ {
		index = heap.Slot(index).prev
		if sibling := heap.Slot(index).Object; match(sibling) || passed == maxPassed {
			return sibling
		}
	}
	return nil
}

func (h *Header) nextSibling() *Header {
	next := h.Heap.Slot(h.Index).next
	if next == h.Heap.Slot(h.Outer.Index).first {
		return nil
	}
	return h.Heap.Slot(next).Object
}

// Reorder puts the valid object h where o says. If none of those neighbours is
// left, it stays where it is.
func (h *Header) Reorder(o Order) {
	if h.Outer == nil {
		return
	}
	isSibling := func(w Weak) bool { return w.Peek() != nil && w.Peek() != h && w.Peek().Outer == h.Outer }
	switch {
	case o.previous == Weak{}:
		h.insertBefore(h.Heap.Slot(h.Heap.Slot(h.Outer.Index).first).Object)
	case isSibling(o.previous):
		h.insertBefore(o.previous.Peek().nextSibling())
	case isSibling(o.next):
		h.insertBefore(o.next.Peek())
	case o.previousValid == Weak{}:
		h.Reorder(Order{})
	case isSibling(o.previousValid):
		h.insertBefore(o.previousValid.Peek().nextSibling())
	}
}

// insertBefore moves h in front of a sibling, or to the end if that is nil.
func (h *Header) insertBefore(sibling *Header) {
	if sibling == h {
		return
	}
	heap, outer := h.Heap, h.Outer
	heap.detach(h)
	if sibling == nil {
		heap.attach(h, outer)
		return
	}
	clear(outer.searches())
	// attach puts h last in the ring, which is in front of whichever is first.
	ring := heap.Slot(outer.Index)
	first := ring.first
	ring.first = sibling.Index
	heap.attach(h, outer)
	if first == sibling.Index {
		first = h.Index
	}
	ring.first = first
}
