package core

// Weak names an object by its slot, so it keeps nothing of it in Go's memory.
type Weak struct {
	heap              *Heap
	index, generation uint32
}

// MakeWeak returns the weak reference to h, which may be nil. It is the same
// until h is freed, so a destroy hook can still find h in a map by it.
func MakeWeak(h *Header) Weak {
	if h == nil || h.Heap == nil {
		return Weak{}
	}
	generation := (h.Heap.chunks[h.Index/ChunkSize][h.Index%ChunkSize].generation - 1) | 1
	return Weak{h.Heap, h.Index, generation - uint32(h.Flags&Suspended/Suspended)*suspendedShift}
}

// Get returns the object if it is valid.
func (w Weak) Get() *Header {
	if w.heap != nil && w.index/ChunkSize < uint32(len(w.heap.chunks)) {
		if slot := &w.heap.chunks[w.index/ChunkSize][w.index%ChunkSize]; slot.generation == w.generation && !(w.heap.condemned && slot.Object.Flags&Suspect != 0) {
			return slot.Object
		}
	}
	return nil
}

// In reports whether w was made from an object of that heap.
func (w Weak) In(heap *Heap) bool { return w.heap == heap }

// Soft is the data of a uobject.Soft.
type Soft struct{ Path string }
