package gc

import (
	"math"
	"slices"
	"time"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/uobject"
)

// Referrers lists every strong reference to obj in its heap, roots first, from
// reachable objects and unreachable ones alike. obj may be destroyed: these are
// then the references that the next collection clears. A container that objects
// or scripts share may be listed only under its first holder.
func Referrers(obj uobject.Any) (list []Reference) {
	s := BeginReferrers(obj, func(r Reference) { list = append(list, r) })
	for !s.isDone() {
		start := len(list)
		s.readOne(math.MaxInt)
		if s.walker.sawMap {
			slices.SortStableFunc(list[start:], func(a, b Reference) int { return compareText(a.Path, b.Path) })
		}
	}
	return list
}

// ReferrerSearch is a [Referrers] that goes on over frames, and may be dropped at
// any time. Each reference was there when it was read; one that the game moves
// meanwhile may be missed, or told twice.
type ReferrerSearch struct {
	_      core.Private
	target *core.Header
	walker walker
	next   uint32 // the slot to read; 0 stands for the roots
}

// BeginReferrers returns a search whose steps call found with each reference to
// obj. found must not change the heap.
func BeginReferrers(obj uobject.Any, found func(Reference)) *ReferrerSearch {
	s := &ReferrerSearch{target: core.HeaderOf(obj)}
	if s.target != nil {
		s.walker.heap = s.target.Heap
	}
	s.walker.found = func(to *core.Header) {
		if to == s.target {
			found(s.walker.here(to))
		}
	}
	return s
}

// Step searches for about as long as budget, and reports whether the search is done.
func (s *ReferrerSearch) Step(budget time.Duration) (done bool) {
	for start := time.Now(); !s.isDone(); {
		for work := pieceOfWork; work > 0 && !s.isDone(); work-- {
			work = s.readOne(work)
		}
		if time.Since(start) >= budget {
			break
		}
	}
	return s.isDone()
}

func (s *ReferrerSearch) isDone() bool {
	if s.target == nil || s.target.Heap == nil {
		return true
	}
	return s.next > 0 && s.next >= s.walker.heap.Slots() && len(s.walker.trail) == 0 && !s.walker.inLua
}

// readOne goes on with one object, or else begins the next. It returns the work that it did not need.
func (s *ReferrerSearch) readOne(work int) (left int) {
	w := &s.walker
	if w.inLua {
		return w.stepScripts(work)
	}
	if len(w.trail) == 0 && !s.beginNext() {
		return work
	}
	if !w.lives(w.from) { // it has died since the last step
		w.trail = w.trail[:0]
		return work
	}
	work = w.advance(work)
	if len(w.trail) == 0 {
		w.others()
		w.beginScriptState()
	}
	return work
}

// beginNext reads the roots or moves to the next slot, and reports whether it has an object to read.
func (s *ReferrerSearch) beginNext() bool {
	w, index := &s.walker, s.next
	s.next++
	if index == 0 {
		w.beginRoots()
		w.sawMap = false // roots keep their order
		return false
	}
	h := w.heap.Slot(index).Object
	if h == nil || !w.lives(h) {
		return false
	}
	w.sawMap = false
	w.begin(h)
	return true
}
