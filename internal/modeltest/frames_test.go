package modeltest_test

import (
	"bytes"
	"runtime"
	"slices"

	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

// A pendingLoad is a load over frames. How many steps it waits for its file is
// the one thing in the model that the seed does not decide.
type pendingLoad struct {
	*serialize.Loading[Unit]
	file      file
	outer     *record // nil for the top of the heap
	lostOuter bool    // at some time
}

// isInPendingLoad reports whether what a hook makes now would be hidden, and so unknown to the model.
func (w *world) isInPendingLoad() bool { return handle.Heap(w.heap).RunningLoad() != nil }

// look does something that makes no object.
func (w *world) look() {
	if w.rng.IntN(2) == 0 {
		w.save()
		return
	}
	w.note("collect")
	w.ok(w.collector.Collect().Err)
}

func (w *world) stream() {
	switch {
	case w.depth > 0:
	case len(w.pending) == 0, len(w.pending) < 3 && w.rng.IntN(3) == 0:
		w.beginLoad()
	case w.rng.IntN(10) == 0:
		w.cancelLoad(pick(w, w.pending))
	default:
		w.stepLoad(pick(w, w.pending))
	}
}

func (w *world) beginLoad() {
	l, outer := &pendingLoad{file: pick(w, w.files)}, uobject.Outer(w.heap)
	if w.rng.IntN(2) == 0 {
		l.outer = w.anyObject()
		outer = l.outer.unit
	}
	w.note("begin", l.file.prefab)
	if l.file.prefab != "" {
		l.Loading = prefab.Begin[Unit](outer, l.file.prefab, "")
	} else {
		l.Loading = serialize.Begin[Unit](bytes.NewReader(l.file.data), outer)
	}
	w.pending = append(w.pending, l)
}

func (w *world) cancelLoad(l *pendingLoad) {
	w.note("cancel", l.Progress())
	w.pending = slices.DeleteFunc(w.pending, func(other *pendingLoad) bool { return other == l })
	w.checkShowsNothing(func() bool {
		l.Cancel()
		return false
	})
	if unit, _, err := l.Result(); unit != nil || err == nil {
		w.Fatal("a cancelled load has a result")
	}
}

func (w *world) stepLoad(l *pendingLoad) {
	steps, done := 1+w.rng.IntN(20), false
	w.note("step a load", steps, l.Progress())
	w.checkShowsNothing(func() bool {
		for ; steps > 0 && !done; steps-- {
			runtime.Gosched()
			w.withHooks(w.look, func() { done = l.Step(0) })
		}
		return done
	})
	if !done {
		return
	}
	w.pending = slices.DeleteFunc(w.pending, func(other *pendingLoad) bool { return other == l })
	unit, _, err := l.Result()
	switch {
	case err != nil && !l.lostOuter, err == nil && l.outer != nil && !l.outer.isValid():
		w.Fatalf("the load returned %v", err)
	case err != nil:
		w.note("lost its outer")
	default:
		w.note("streamed")
		w.addLoaded(l.file, unit)
	}
}

// checkShowsNothing fails if work makes an object visible, unless it reports that a load is done.
func (w *world) checkShowsNothing(work func() (done bool)) {
	before := slices.Collect(uobject.All[Unit](w.heap))
	if work() {
		return
	}
	for unit := range uobject.All[Unit](w.heap) {
		if !slices.Contains(before, unit) {
			w.Fatalf("%s is seen before its load is done", unit.Path())
		}
	}
}

func (w *world) noteLostOuters() {
	for _, l := range w.pending {
		l.lostOuter = l.lostOuter || l.outer != nil && !l.outer.isValid()
	}
}
