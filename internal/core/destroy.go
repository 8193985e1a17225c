package core

// Destroy makes h and all inside it invalid, and queues them for the next
// sweep, inner before outer. It accepts nil and the dead, and panics at an overwritten object.
func (h *Header) Destroy() { h.DestroyAt("") }

// DestroyAt is Destroy by a script, whose file and line errors then name under the tag marrowcheck.
func (h *Header) DestroyAt(place string) {
	if !h.Exists() {
		return
	}
	heap := h.Heap
	walk := heap.walkTree(h)
	if Checked {
		walk.cause = destroyedBy(h, place)
	}
	for walk.top != nil {
		heap.invalidateNext(&walk)
	}
}

// A treeWalk goes through an object and all inside it, inner before outer. It
// follows the table's own links, so depth costs no stack.
type treeWalk struct {
	top       *Header // nil once it is done
	index     uint32
	condemned bool   // a mark has ended their lives, and not Destroy
	cause     *death // with the tag marrowcheck, who destroys them
}

func (heap *Heap) walkTree(top *Header) treeWalk {
	if !heap.IsLinked(top) {
		panic(ErrOverwritten)
	}
	return treeWalk{top: top, index: heap.deepestFirst(top.Index, top.Outer)}
}

// deepestFirst follows first inner objects down.
func (heap *Heap) deepestFirst(index uint32, outer *Header) uint32 {
	for {
		slot := heap.Slot(index)
		if slot.Object.SealFault() != 0 || slot.Object.Outer != outer {
			panic(ErrOverwritten)
		}
		if slot.first == 0 {
			return index
		}
		index, outer = slot.first, slot.Object
	}
}

// invalidateNext ends the life of the walk's next object, queues it for a sweep, and moves on.
func (heap *Heap) invalidateNext(walk *treeWalk) {
	slot := heap.Slot(walk.index)
	h := slot.Object
	switch {
	case !slot.IsLive(): // between two steps, Destroy has taken the whole tree
		walk.top = nil
		return
	case walk.condemned || h.isCondemned(): // it is swept with the others, even if Destroy gets to it first
		heap.invalidate(slot, heap.deaths.mark)
		h.Flags |= Unreached
		heap.settled = append(heap.settled, h)
	default:
		heap.invalidate(slot, walk.cause)
		heap.doomed = append(heap.doomed, h)
	}
	next := slot.next
	heap.detach(h)
	switch {
	case h == walk.top:
		walk.top = nil
	case next == h.Index:
		walk.index = h.Outer.Index
	default:
		walk.index = heap.deepestFirst(next, h.Outer)
	}
}

func (heap *Heap) invalidate(slot *Slot, cause *death) {
	h := slot.Object
	if Checked {
		heap.deaths.note(h, cause)
	}
	if h.Flags&Suspended != 0 {
		slot.generation -= suspendedShift
	}
	slot.generation++
	h.unlist()
	if h.Flags&Rooted != 0 {
		delete(heap.roots, h)
	}
	h.Flags &^= Alive | Rooted | Suspended | suspendedTop | Suspect
	heap.deadHooks |= h.Class.Hooks
}
