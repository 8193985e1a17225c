package gc

import (
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/uobject"
)

// WhyAlive returns a shortest chain of references from a root to obj. It is
// empty if obj has died, or if the next collection would free it.
func WhyAlive(obj uobject.Any) Chain {
	target := core.HeaderOf(obj)
	if !target.Exists() {
		return nil
	}
	s := search{walker: walker{heap: target.Heap}, parents: make([]uint32, target.Heap.Slots()), known: map[uint32]Reference{}}
	s.run(target)
	if s.parents[target.Index] == 0 {
		return nil
	}
	slots := []uint32{target.Index}
	for index := target.Index; s.parents[index] != index; index = s.parents[index] {
		slots = append(slots, s.parents[index])
	}
	// From the root down, no step lies in a container that an earlier one entered: that would be a shorter chain.
	s.visited = nil
	var chain Chain
	for _, index := range slices.Backward(slots) {
		chain = append(chain, s.step(index))
	}
	return chain
}

// A search goes breadth first. It notes only who found whom, and spells out the few steps that matter afterwards.
type search struct {
	walker
	parents []uint32             // by slot; a root is its own parent
	known   map[uint32]Reference // the steps that can't be walked again alone
}

func (s *search) run(target *core.Header) {
	var queue []*core.Header
	s.found = func(to *core.Header) {
		if !s.lives(to) || s.parents[to.Index] != 0 {
			return
		}
		queue, s.parents[to.Index] = append(queue, to), to.Index
		if s.from != nil {
			s.parents[to.Index] = s.from.Index
		}
		if s.kind == KindScript || s.kind == KindHeld {
			s.known[to.Index] = s.here(to)
		}
	}
	s.roots()
	for next := 0; next < len(queue) && s.parents[target.Index] == 0; next++ {
		end := len(queue)
		s.sawMap = false
		if s.object(queue[next]); s.sawMap {
			slices.SortFunc(queue[end:], bySerial) // so that the answer is the same each time
		}
	}
}

// step returns the reference by which the object in a slot was found.
func (s *search) step(index uint32) Reference {
	to, from := s.heap.Slot(index).Object, s.heap.Slot(s.parents[index]).Object
	if r, known := s.known[index]; known {
		return r
	} else if from == to {
		return Reference{To: handle.PublicObject(to), Kind: KindRoot}
	}
	// An AddReferences that answers differently this time is the only way to find nothing.
	best, first := Reference{From: handle.PublicObject(from), To: handle.PublicObject(to), Kind: KindReported}, true
	s.found = func(h *core.Header) {
		if h != to {
			return
		}
		if r := s.here(to); first || r.Kind < best.Kind || r.Kind == best.Kind && compareText(r.Path, best.Path) < 0 {
			best, first = r, false
		}
	}
	s.fields(from)
	return best
}

// Referrers lists every strong reference to obj in its heap, roots first, from
// reachable objects and unreachable ones alike. obj may be destroyed: these are
// then the references that the next collection clears. A container that objects
// or scripts share may be listed only under its first holder.
func Referrers(obj uobject.Any) (list []Reference) {
	target := core.HeaderOf(obj)
	if target == nil || target.Heap == nil {
		return nil
	}
	w := &walker{heap: target.Heap}
	w.found = func(to *core.Header) {
		if to == target {
			list = append(list, w.here(to))
		}
	}
	w.roots()
	for h := range living(w.heap) {
		start := len(list)
		w.sawMap = false
		if w.object(h); w.sawMap {
			slices.SortStableFunc(list[start:], func(a, b Reference) int { return compareText(a.Path, b.Path) })
		}
	}
	return list
}

// References lists the strong references from obj to living objects of its heap, in the order of its fields.
func References(obj uobject.Any) (list []Reference) {
	h := core.HeaderOf(obj)
	if !h.Exists() {
		return nil
	}
	w := lister(h.Heap, &list)
	if h.Flags&core.Scripted != 0 {
		w.roots() // what globals hold is not obj's, though its closures can see them
		list, w.visited = nil, nil
	}
	w.object(h)
	return list
}

// Roots lists where a mark begins: the objects given to AddRoot, oldest first,
// then those that are held, and those that scripts' globals keep.
func Roots(heap *uobject.Heap) (list []Reference) {
	lister(handle.Heap(heap), &list).roots()
	return list
}

// lister returns a walker that appends each reference to a living object to list.
func lister(heap *core.Heap, list *[]Reference) *walker {
	w := &walker{heap: heap, sorted: true}
	w.found = func(to *core.Header) {
		if w.lives(to) {
			*list = append(*list, w.here(to))
		}
	}
	return w
}
