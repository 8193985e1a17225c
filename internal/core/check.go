package core

import (
	"fmt"
	"slices"
)

// Check returns the first disagreement among the heap's tables and its objects' headers.
func (heap *Heap) Check() error {
	for index := uint32(1); index < heap.used; index++ {
		if h := heap.Slot(index).Object; h != nil && (Sealed(h.Addr()) == nil || h.Class == nil || h.Heap != heap || h.Index != index) {
			return fmt.Errorf("slot %d: %w", index, ErrOverwritten)
		}
	}
	var count struct{ objects, dead, rooted, named, inner, linked, vacant int }
	for index := uint32(1); index < heap.used; index++ {
		slot := heap.Slot(index)
		h := slot.Object
		if h == nil {
			if slot.IsLive() || slot.first != 0 {
				return fmt.Errorf("slot %d is empty, but is live or has inner objects", index)
			}
			count.vacant += one(slot.generation != 0)
			continue
		}
		linked, problem := heap.checkObject(h, slot)
		if problem != "" {
			return fmt.Errorf("the %s in slot %d %s", h.Class.Name, index, problem)
		}
		count.objects++
		count.linked += linked
		count.inner += one(h.Outer != nil && slot.IsLive())
		count.dead += one(!slot.IsLive())
		count.rooted += one(h.Flags&Rooted != 0)
		count.named += one(h.IsValid() && h.Extra != nil && h.Extra.Name != "")
	}
	names := 0
	for _, h := range heap.names {
		names += one(!h.isCondemned())
	}
	free := 0
	for index := heap.free; index != 0 && free <= count.vacant && heap.Slot(index).Object == nil; index = heap.Slot(index).next {
		free++
	}
	queued := slices.Concat(heap.doomed, heap.settled, heap.dying, heap.waiting)
	queued = slices.DeleteFunc(queued, func(h *Header) bool { return h == nil || h.IsValid() || h.Heap != heap })
	for _, c := range []struct {
		what            string
		listed, present int
	}{
		{"objects", heap.count, count.objects},
		{"dead objects", len(queued), count.dead},
		{"roots", len(heap.roots), count.rooted},
		{"names", names, count.named},
		{"inner objects", count.linked, count.inner},
		{"free slots", free, count.vacant},
	} {
		if c.listed != c.present {
			return fmt.Errorf("the heap lists %d %s, but has %d", c.listed, c.what, c.present)
		}
	}
	return nil
}

// checkObject counts the objects directly inside h, or says what is wrong with it.
func (heap *Heap) checkObject(h *Header, slot *Slot) (inner int, problem string) {
	switch {
	case slot.IsLive() != (h.Flags&(Alive|Suspended) != 0):
		return 0, "disagrees with its slot on whether it lives"
	case h.Outer != nil && (h.Outer.Heap != heap || h.IsValid() && !h.Outer.IsValid() || h.Exists() && !h.Outer.Exists()):
		return 0, "has outlived its outer"
	case (h.Flags&Rooted != 0) != (heap.roots[h] > 0):
		return 0, "disagrees with the heap on whether it is a root"
	case h.IsValid() && h.Extra != nil && h.Extra.Name != "" && heap.Occupant(h.Outer, h.Extra.Name) != h:
		return 0, "can't be found by its name"
	case len(h.cells()) != len(h.Class.Cells):
		return 0, "does not have its class's script properties"
	}
	for index := slot.first; index != 0 && (inner == 0 || index != slot.first); inner++ {
		member := heap.Slot(index)
		if member.Object == nil || member.Object.Outer != h || heap.Slot(member.next).prev != index {
			return 0, "has a broken list of inner objects"
		}
		index = member.next
	}
	return inner, ""
}

func one(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
