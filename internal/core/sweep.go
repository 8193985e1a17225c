package core

import (
	"errors"
	"fmt"
)

// Sweeper takes dead objects through their hooks to being freed, and can stop
// between any two of them.
type Sweeper struct {
	// InHook is set while a destroy hook runs, when no collection may start.
	InHook bool
	// Errors is the panics of hooks, until someone takes them.
	Errors []error
	// Freed counts the objects freed so far.
	Freed int

	dying                   []*Header // inner before outer
	begun, finished, parted int       // how far each pass has come through dying
	waiting                 []*Header // begun, but not ready to finish
}

// Sweeping reports whether a sweep has begun and is not done.
func (heap *Heap) Sweeping() bool { return len(heap.dying) > 0 }

// Waiting counts the dead objects that were not ready to finish.
func (heap *Heap) Waiting() int { return len(heap.waiting) }

// BeginSweep queues the waiting objects, and with doomed all that have died
// since the last time. The sweep before it must be done.
func (heap *Heap) BeginSweep(doomed bool) {
	heap.dying, heap.begun = append(heap.dying, heap.waiting...), len(heap.waiting)
	clear(heap.waiting)
	heap.waiting = heap.waiting[:0]
	if doomed {
		heap.dying = append(heap.dying, heap.Doomed...)
		clear(heap.Doomed)
		heap.Doomed = heap.Doomed[:0]
	}
}

// Sweep goes on until it is done, or until stop, which is asked after each object, says so.
func (heap *Heap) Sweep(stop func() bool) (done bool) { return heap.sweep(stop, false) }

func (heap *Heap) sweep(stop func() bool, force bool) (done bool) {
	for heap.begun < len(heap.dying) {
		h := heap.dying[heap.begun]
		heap.begun++
		heap.runHook(h, BeginDestroy)
		if stop() {
			return false
		}
	}
	for heap.finished < len(heap.dying) {
		heap.finish(&heap.dying[heap.finished], force)
		heap.finished++
		if stop() {
			return false
		}
	}
	// Freeing comes last, so that every hook finds the objects that die with it whole.
	for heap.parted < len(heap.dying) {
		if h := heap.dying[heap.parted]; h != nil {
			heap.dying[heap.parted] = nil
			heap.release(h)
		}
		if heap.parted++; heap.parted < len(heap.dying) && stop() {
			return false
		}
	}
	heap.dying, heap.begun, heap.finished, heap.parted = heap.dying[:0], 0, 0, 0
	return true
}

func (heap *Heap) finish(entry **Header, force bool) {
	h := *entry
	ready := h.Flags&blocked == 0 && heap.runHook(h, ReadyForFinishDestroy)
	h.Flags &^= blocked
	if !ready && !force {
		if h.Outer != nil && !h.Outer.IsValid() {
			h.Outer.Flags |= blocked
		}
		heap.waiting, *entry = append(heap.waiting, h), nil
		return
	}
	if !ready {
		heap.Errors = append(heap.Errors, fmt.Errorf("%s was finished before it was ready", h.Path()))
	}
	heap.runHook(h, FinishDestroy)
}

// runHook returns false only if the object answers that it is not ready.
func (heap *Heap) runHook(h *Header, hook Hooks) (ready bool) {
	if h.Class.Hooks&hook == 0 {
		return true
	}
	name := "BeginDestroy"
	heap.InHook, ready = true, true
	defer func() {
		heap.InHook = false
		if cause := recover(); cause != nil {
			heap.Errors = append(heap.Errors, fmt.Errorf("%s of %s panicked: %v", name, h.Path(), cause))
		}
	}()
	switch hook {
	case BeginDestroy:
		h.Self().(interface{ BeginDestroy() }).BeginDestroy()
	case ReadyForFinishDestroy:
		name = "ReadyForFinishDestroy"
		return h.Self().(interface{ ReadyForFinishDestroy() bool }).ReadyForFinishDestroy()
	default:
		name = "FinishDestroy"
		h.Self().(interface{ FinishDestroy() }).FinishDestroy()
	}
	return true
}

// release frees h. What could lead to other objects is zeroed, so that a stale
// pointer to h pins no world.
func (heap *Heap) release(h *Header) {
	if h.Flags&Scripted != 0 && heap.Scripts != nil {
		heap.Scripts.Release(h)
	}
	for _, f := range h.Class.Type.Fields {
		if !f.Type.Flat && f.Type.Kind != String {
			f.Type.Value(f.Of(h)).SetZero()
		}
	}
	heap.freeSlot(h)
	heap.Freed++
}

// Close destroys and frees everything, waiting for no object.
func (heap *Heap) Close() error {
	if heap.InHook {
		return errors.New("a destroy hook can't close its heap")
	}
	never := func() bool { return false }
	heap.sweep(never, true)
	for round := 0; heap.Len > 0; round++ {
		heap.Closed = round >= 100 // hooks may make objects, but not for ever
		for h := range heap.Objects() {
			h.Destroy()
		}
		heap.BeginSweep(true)
		heap.sweep(never, true)
	}
	err := errors.Join(heap.Errors...)
	heap.Closed, heap.Chunks, heap.Used, heap.Errors = true, nil, 0, nil
	return err
}
