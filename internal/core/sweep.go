package core

import (
	"errors"
	"fmt"
)

// A sweeper takes dead objects through their hooks to being freed, and can stop
// between any two hooks.
type sweeper struct {
	inHook          bool
	errors          []error
	freed, unrooted int

	doomed                  []*Header // destroyed, inner before outer
	settled                 []*Header // dead since before the last mark began, or ended by it
	dying                   []*Header // inner before outer
	begun, finished, parted int       // how far each pass has come through dying
	waiting                 []*Header // begun, but not ready to finish
	deadHooks               Hooks     // all that the objects in doomed and settled have

	closing bool
	touched uintptr // keeps the loads of warm

	lastType      *Type // objects of one class tend to die together
	lastRetainers []retainer
}

const destroyHooks = BeginDestroy | ReadyForFinishDestroy | FinishDestroy

// quietRun is how many objects a sweep passes between looks at the clock, if it runs no user's code.
const quietRun = 64

// InHook reports whether a mark or a destroy hook is running, when no collection may start.
func (heap *Heap) InHook() bool { return heap.inHook }

// Marking runs mark, with InHook true meanwhile.
func (heap *Heap) Marking(mark func()) {
	heap.inHook = true
	defer func() { heap.inHook = false }()
	mark()
}

// Report keeps the error of a hook that the collector ran, for TakeErrors.
func (heap *Heap) Report(err error) { heap.errors = append(heap.errors, err) }

// TakeErrors returns the errors of hooks since the last call.
func (heap *Heap) TakeErrors() []error {
	taken := heap.errors
	heap.errors = nil
	return taken
}

// Freed counts the objects freed so far.
func (heap *Heap) Freed() int { return heap.freed }

// Unrooted counts the objects that have ceased to be roots so far.
func (heap *Heap) Unrooted() int { return heap.unrooted }

// Doomed counts the dead objects that no sweep has taken yet.
func (heap *Heap) Doomed() int { return len(heap.doomed) + len(heap.settled) }

// Sweeping reports whether a sweep has begun and is not done.
func (heap *Heap) Sweeping() bool { return len(heap.dying) > 0 }

// Waiting counts the dead objects that were not ready to finish.
func (heap *Heap) Waiting() int { return len(heap.waiting) }

// BeginSweep queues the waiting objects, and with settled those whose
// references the last mark has cleared. The sweep before it must be done.
func (heap *Heap) BeginSweep(settled bool) {
	heap.invalidateCondemned()
	heap.dying, heap.begun = append(heap.dying, heap.waiting...), len(heap.waiting)
	heap.waiting = heap.emptied(heap.waiting)
	if !settled {
		return
	}
	if len(heap.dying) > 0 {
		heap.dying, heap.settled = append(heap.dying, heap.settled...), heap.emptied(heap.settled)
	} else {
		heap.dying, heap.settled = heap.settled, heap.dying
		if heap.deadHooks&destroyHooks == 0 {
			heap.begun, heap.finished = len(heap.dying), len(heap.dying)
		}
	}
	if len(heap.doomed) == 0 {
		heap.deadHooks = 0
	}
}

func (heap *Heap) emptied(list []*Header) []*Header {
	clear(list)
	return heap.reused(list)
}

// reused keeps a list's memory, unless a mass death has left it far larger than the heap.
func (heap *Heap) reused(list []*Header) []*Header {
	if cap(list) > 4*heap.count+4096 {
		return nil
	}
	return list[:0]
}

// Sweep goes on until it is done, or until stop says so. It always makes some progress.
func (heap *Heap) Sweep(stop func() bool) (done bool) { return heap.sweep(stop, false) }

func (heap *Heap) sweep(stop func() bool, force bool) (done bool) {
	for heap.begun < len(heap.dying) {
		h := heap.dying[heap.begun]
		heap.begun++
		h.Flags &^= blocked // by an inner object in an earlier sweep, which may be ready now
		hooked := h.has(BeginDestroy)
		heap.runHook(h, BeginDestroy)
		if (hooked || heap.begun%quietRun == 0) && stop() {
			return false
		}
	}
	for heap.finished < len(heap.dying) {
		entry := &heap.dying[heap.finished]
		hooked := (*entry).has(ReadyForFinishDestroy | FinishDestroy)
		heap.finished++
		heap.finish(entry, force)
		if (hooked || heap.finished%quietRun == 0) && stop() {
			return false
		}
	}
	// Freeing comes last, so that every hook finds the objects that die with it whole.
	for heap.parted < len(heap.dying) {
		if heap.parted%quietRun == 0 {
			heap.warm(heap.dying[heap.parted:min(heap.parted+quietRun, len(heap.dying))])
		}
		if h := heap.dying[heap.parted]; h != nil {
			if !heap.IsLinked(h) {
				if !heap.closing {
					panic(ErrOverwritten)
				}
				heap.mend()
			}
			heap.dying[heap.parted] = nil
			heap.release(h)
		}
		heap.parted++
		if heap.parted%quietRun == 0 && heap.parted < len(heap.dying) && stop() {
			return false
		}
	}
	heap.dying, heap.begun, heap.finished, heap.parted = heap.reused(heap.dying), 0, 0, 0
	return true
}

// warm reads what freeing these objects will need, in a loop whose cache misses overlap.
func (heap *Heap) warm(objects []*Header) {
	var sum uintptr
	for _, h := range objects {
		if h != nil && h.Index < heap.used {
			sum += h.seal + uintptr(heap.Slot(h.Index).next)
		}
	}
	heap.touched = sum
}

func (heap *Heap) finish(entry **Header, force bool) {
	h := *entry
	ready := h.Flags&blocked == 0 && heap.runHook(h, ReadyForFinishDestroy)
	h.Flags &^= blocked
	if !ready && !force {
		if h.Outer != nil && !h.Outer.Exists() {
			h.Outer.Flags |= blocked
		}
		heap.waiting, *entry = append(heap.waiting, h), nil
		return
	}
	if !ready {
		heap.errors = append(heap.errors, fmt.Errorf("%s was finished before it was ready", h.Path()))
	}
	heap.runHook(h, FinishDestroy)
}

// runHook returns false only if the object answers that it is not ready.
func (heap *Heap) runHook(h *Header, hook Hooks) (ready bool) {
	return !h.has(hook) || heap.callHook(h, hook)
}

// has reports whether h has any of these hooks. An overwritten object has none.
func (h *Header) has(hooks Hooks) bool { return h.SealFault() == 0 && h.Class.Hooks&hooks != 0 }

func (heap *Heap) callHook(h *Header, hook Hooks) (ready bool) {
	name := "BeginDestroy"
	heap.inHook, ready = true, true
	defer func() {
		heap.inHook = false
		if cause := recover(); cause != nil {
			heap.errors = append(heap.errors, PanicError(h, name, cause))
		}
	}()
	switch hook {
	case BeginDestroy:
		if h.hasGoHook(BeginDestroy) {
			h.Self().(interface{ BeginDestroy() }).BeginDestroy()
		}
		if err := h.runScriptHook(BeginDestroy); err != nil {
			heap.Report(fmt.Errorf("BeginDestroy of %s: %w", h.Path(), err))
		}
	case ReadyForFinishDestroy:
		name = "ReadyForFinishDestroy"
		return h.Self().(interface{ ReadyForFinishDestroy() bool }).ReadyForFinishDestroy()
	default:
		name = "FinishDestroy"
		h.Self().(interface{ FinishDestroy() }).FinishDestroy()
	}
	return true
}

// PanicError describes the panic of one of h's hooks, and wraps it if it is an error.
func PanicError(h *Header, hook string, cause any) error {
	err, isError := cause.(error)
	if !isError {
		err = fmt.Errorf("%v", cause)
	}
	return fmt.Errorf("%s of %s panicked: %w", hook, h.Path(), err)
}

// Close destroys and frees everything, waiting for no object.
func (heap *Heap) Close() error {
	if heap.inHook {
		return errors.New("a hook that the collector runs can't close its heap")
	}
	for _, p := range heap.Pending() {
		p.Work.Cancel()
	}
	never := func() bool { return false }
	heap.closing = true
	heap.endTrace()
	heap.Sweep(never) // those that are not ready get another chance below
	for round := 0; heap.count > 0; round++ {
		heap.closed = round >= 100 // hooks may make objects, but not for ever
		heap.mend()
		for h := range heap.Unfreed {
			h.Destroy()
		}
		heap.settle()
		heap.BeginSweep(true)
		heap.sweep(never, true)
	}
	err := errors.Join(heap.errors...)
	heap.closed, heap.chunks, heap.used, heap.free = true, nil, 0, 0
	heap.index, heap.roots, heap.names, heap.sweeper = nil, nil, nil, sweeper{freed: heap.freed}
	return err
}
