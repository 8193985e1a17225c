package core

// AddRoot counts one more reason to keep the valid object h.
func (heap *Heap) AddRoot(h *Header) {
	if heap.roots == nil {
		heap.roots = map[*Header]int{}
	}
	if h.Flags&Rooted == 0 {
		heap.tellTrace(h)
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

// Roots returns the roots, with how often each was added. It is only to be read.
func (heap *Heap) Roots() map[*Header]int { return heap.roots }
