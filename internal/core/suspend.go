package core

import "fmt"

// suspendedShift moves a suspended object's generation. It stays odd, so the
// collector sees an object like any other, but weak references no longer match.
const suspendedShift = 2

// Exists reports whether h is valid or suspended. It accepts nil.
func (h *Header) Exists() bool { return h != nil && h.Flags&(Alive|Suspended) != 0 && !h.isCondemned() }

// Peek is [Weak.Get] that finds a suspended object too.
func (w Weak) Peek() *Header {
	if h := w.Get(); h != nil {
		return h
	}
	w.generation += suspendedShift
	if h := w.Get(); h != nil && h.Flags&Suspended != 0 {
		return h
	}
	return nil
}

// Suspend makes the valid object h, and those inside it, invalid until [Header.Resume].
func (h *Header) Suspend() {
	var tree []*Header
	h.Heap.Reveal(func() { tree = h.Tree() })
	for _, member := range tree {
		member.unlist()
		member.Heap.Slot(member.Index).generation += suspendedShift
		member.Flags ^= Alive | Suspended
	}
	h.Flags |= suspendedTop
}

// Resume undoes the Suspend of h. Inner objects that were suspended before it stay so.
func (h *Header) Resume() error {
	if h.Flags&suspendedTop == 0 || !h.Exists() {
		return fmt.Errorf("%s was not suspended, or has died since", h.Path())
	}
	if err := h.Heap.CanHold(h.Outer); err != nil {
		return err
	}
	if h.Extra != nil && h.Heap.Occupant(h.Outer, h.Extra.Name) != nil {
		return fmt.Errorf("another object has taken the path %s", h.Path())
	}
	h.Flags &^= suspendedTop
	for tree := []*Header{h}; len(tree) > 0; {
		member := tree[len(tree)-1]
		member.Heap.Slot(member.Index).generation -= suspendedShift
		member.Flags ^= Alive | Suspended
		if h.Heap.index != nil {
			h.Heap.index.add(member)
		}
		if member.Extra != nil && member.Extra.Name != "" {
			member.list(member.Extra.Name)
		}
		tree = tree[:len(tree)-1]
		member.innerFrom(0, func(inner *Header) bool {
			if inner.Exists() && inner.Flags&(Suspended|suspendedTop) == Suspended {
				tree = append(tree, inner)
			}
			return true
		})
	}
	return nil
}
