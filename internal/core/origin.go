package core

// Origin is what package codec knows of where an object came from: a prefab, or an asset's file.
type Origin interface {
	// Duplicate gives origins to the copy of h, and to those of the objects that
	// came with it. It is called for outer objects before inner ones.
	Duplicate(h *Header, copies map[*Header]*Header)
	// Mark notes how h stands to its prefab, for an undo. It may return nil.
	Mark(h *Header) OriginMark
}

// OriginMark goes with a copy of an object's values.
type OriginMark interface {
	// KeepChanged reports whether h has other pins now than it had.
	KeepChanged(h *Header) bool
	// Swap calls swapValues, and swaps the pins that go with those values. One
	// that was the prefab's becomes what the prefab has now.
	Swap(h *Header, swapValues func()) error
}

// Origin returns the object's origin, or nil.
func (h *Header) Origin() Origin {
	if h.Extra == nil {
		return nil
	}
	return h.Extra.Origin
}

// NewScratchHeap returns a heap for objects that only hold values for a while. They get no PostInit.
func NewScratchHeap() *Heap { return &Heap{scratch: true} }

// Keep has target live while h does, for a reference that is in no field of h.
func (h *Header) Keep(target *Header) {
	if !target.Exists() { // a mark must not read one that is freed, or is freed while it goes on
		return
	}
	extra := h.NeedExtra()
	if extra.kept == nil {
		extra.kept = new([]*Header)
	}
	*extra.kept = append(*extra.kept, target)
	h.Flags |= Keeping
	h.Heap.tellTrace(target)
}

// Kept yields the objects that h has been given to Keep, and that have not died.
func (h *Header) Kept(yield func(*Header) bool) {
	if h.Flags&Keeping == 0 || h.Extra.kept == nil {
		return
	}
	for _, target := range *h.Extra.kept {
		if target.Exists() && !yield(target) {
			return
		}
	}
}
