package gc

import (
	"errors"
	"fmt"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/uobject"
)

const maxProblems = 10

// Check returns what is wrong with a heap, or nil. It changes nothing, and can
// run between any two steps. It finds tables and headers that disagree, an
// AddReferences that panics, and a field that holds a struct literal, a copy of an
// object or a freed object. A collection clears the last, so the pointer was stored
// afterwards, from a place that the collector can't see, or leads to another
// heap that has collected since. It lists at most ten problems.
func Check(heap *uobject.Heap) error {
	w := &walker{heap: handle.Heap(heap)}
	if err := w.heap.Check(); err != nil {
		return fmt.Errorf("gc: check: %w", err)
	}
	w.found = func(to *core.Header) {
		// Scripts may keep the dead, and so may a closure: nothing can clear those.
		if w.kind == KindField && isFreed(to) && !w.heap.MayHoldFreed(to) && len(w.errors) < maxProblems {
			w.errors = append(w.errors, fmt.Errorf("%s holds %s that was already freed; keep objects in a traced field, a root or a Weak",
				w.here(to), text.A(text.Safe(to.Class.Name))))
		}
	}
	w.foundFake = func(fake *core.Header) {
		what := "a struct literal, which is no object; make one with uobject.New"
		if fake.Class != nil {
			what = "a copy of " + text.A(text.Safe(fake.Class.Name)) + ", which is no object; make one with uobject.Duplicate"
		}
		if w.kind == KindField && len(w.errors) < maxProblems {
			w.errors = append(w.errors, fmt.Errorf("%s holds %s", w.here(nil), what))
		}
	}
	for h := range living(w.heap) {
		w.fields(h)
		if len(w.errors) >= maxProblems {
			break
		}
	}
	if len(w.errors) > 0 {
		return fmt.Errorf("gc: check: %w", errors.Join(w.errors...))
	}
	return nil
}

// checkUnderStress returns what Check finds, if the collector was made with Stress.
func (c *Collector) checkUnderStress() error {
	if !c.stress {
		return nil
	}
	return Check(handle.PublicHeap(c.heap))
}

// checkVerdict walks from the roots, and returns an error if it meets a suspect.
func checkVerdict(heap *core.Heap) (err error) {
	w, seen := &walker{heap: heap}, make([]bool, heap.Slots())
	var queue []*core.Header
	w.found = func(to *core.Header) {
		if !w.lives(to) || seen[to.Index] {
			return
		}
		seen[to.Index], queue = true, append(queue, to)
		if to.Flags&core.Suspect != 0 && err == nil {
			err = fmt.Errorf("gc: the incremental mark missed %s, so only destroyed objects were freed", w.here(to))
		}
	}
	w.roots()
	for next := 0; next < len(queue) && err == nil; next++ {
		w.object(queue[next])
	}
	return err
}
