package gc

import (
	"errors"
	"log"
	"math"
	"time"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/uobject"
)

// Collector ends the lives of a heap's unreachable objects. It runs only when
// called, and belongs to the goroutine that has the heap.
type Collector struct {
	_      core.Private
	heap   *core.Heap
	marker marker

	growth         float64
	incremental    bool
	floor, history int
	manual, stress bool
	onError        func(error)

	cycle             cycle
	requested         bool
	again, secondLook bool   // the next mark, or this one, is to show whether the suspects last
	unconfirmed       int    // calls of Step since suspects were last confirmed
	rechecking        bool   // the last sweep began only to ask waiting objects again
	frames            int    // calls of Step since the last mark
	serial            uint64 // the heap's counters at the last mark
	unrooted          int

	last    Stats
	earlier []Stats // a ring
	oldest  int
}

// Marks that no growth calls for are spaced by the heap's size, so that on
// average they cost each frame the marking of only so many objects.
const (
	objectsPerFrame     = 512
	objectsPerIdleFrame = 16
	idleFrames          = 3600 // a minute at 60 Hz
)

const noLimit = time.Duration(math.MaxInt64)

// New returns a collector for heap. Keep it: it reuses its memory, and paces itself.
func New(heap *uobject.Heap, opts ...Option) *Collector {
	if heap == nil {
		panic(errors.New("gc: New: the heap is nil; make one with uobject.NewHeap"))
	}
	c := &Collector{heap: handle.Heap(heap), growth: 0.5, floor: 1024, history: 32, onError: func(err error) { log.Print(err) }}
	c.marker.heap = c.heap
	c.marker.report = func(obj uobject.Any) { c.marker.shade(core.HeaderOf(obj).Addr()) }
	for _, opt := range opts {
		if opt.apply != nil {
			opt.apply(c)
		}
	}
	return c
}

// Collect runs a whole collection, after finishing any that Step has begun.
// It does not wait for an object that is not ready to finish. Called from a
// destroy hook or AddReferences, it only does [Collector.Request], and returns zero.
func (c *Collector) Collect() Stats {
	if c.heap.InHook() {
		c.Request()
		return Stats{}
	}
	start := time.Now()
	found := c.checkUnderStress()
	freed := c.heap.Freed()
	c.heap.Sweep(never)
	c.beginMark(start, false)
	c.last.Freed, c.last.Sweep, c.last.Err = c.heap.Freed()-freed, time.Since(start), found
	c.mark(never)
	c.sweep(start, noLimit)
	return c.last
}

// Step does one frame's share of collecting. Call it once a frame.
//
// It begins a collection at its first call, after [Collector.Request], and
// after the growth that [Pace] sets. If an object was destroyed or a root
// removed, it begins one after a frame for each 512 live objects. A dropped
// pointer goes unnoticed, so it also begins one after 3,600 frames and one more
// for each 16 live objects.
//
// It reports false while a collection is under way, or is owed for a request, a
// destroyed object or a removed root, so a loop until done sees those through.
//
// Without [Incremental] the mark is one pause, whatever the budget. Hooks and freeing stop when the
// budget is spent, though each call makes some progress. Objects that were not
// ready to finish are asked again each frame, and don't keep done false.
// Errors go to [OnError].
func (c *Collector) Step(budget time.Duration) (done bool) {
	heap := c.heap
	c.frames++
	c.unconfirmed++
	switch {
	case heap.InHook():
		return true // so that a hook's loop of steps ends
	case c.stress && !c.incremental:
		c.report(c.Collect().Err)
		return true
	case heap.Sweeping() && !c.isMarking():
		// What a running game has destroyed since the mark doesn't count, or it might never be done.
		owed := c.requested || c.rechecking && c.owed()
		return c.stepSweep(time.Now(), budget) && !owed
	case c.isMarking():
		return c.stepMark(time.Now(), budget)
	case c.due():
		if err := c.checkUnderStress(); err != nil {
			heap.Report(err)
		}
		start := time.Now()
		c.beginMark(start, c.incremental)
		return c.stepMark(start, budget)
	case heap.Waiting() > 0:
		c.rechecking = true
		heap.BeginSweep(false)
		return c.stepSweep(time.Now(), budget) && !c.owed()
	}
	return !c.owed()
}

// stepMark goes on with the mark, and then with the sweep if there is time.
func (c *Collector) stepMark(start time.Time, budget time.Duration) (done bool) {
	if !c.incremental {
		c.mark(never)
		return c.stepSweep(start, budget)
	}
	confirms := c.cycle.phase == confirming
	if c.cycle.phase < confirming && !c.heap.Sweeping() && c.heap.Waiting() > 0 {
		c.heap.BeginSweep(false)
	}
	// The objects that were not ready are asked again first, since the mark ends by queueing them.
	if c.heap.Sweeping() && (!c.stepSweep(start, budget) || !c.isMarking()) {
		return false
	}
	marked := c.mark(func() bool { return time.Since(start) >= budget })
	if marked && !confirms {
		return c.stepSweep(start, budget) && !c.requested
	}
	c.report(c.closeStep(start, confirms))
	return marked && !c.heap.Sweeping() && !c.requested
}

// Request makes [Collector.Step] begin a collection as soon as none is under way.
func (c *Collector) Request() { c.requested = true }

// owed reports whether something was destroyed or unrooted that Step is to collect unasked.
func (c *Collector) owed() bool {
	return !c.manual && (c.heap.Doomed() > 0 || c.heap.Unrooted() != c.unrooted)
}

func (c *Collector) due() bool {
	if c.requested || c.manual && !c.stress {
		return c.requested
	}
	churn := float64(c.heap.Newest()-c.serial) + float64(c.heap.Doomed())
	return c.last.Cycle == 0 || c.again || c.stress ||
		churn >= max(c.growth*float64(c.last.Live), float64(c.floor), 1) ||
		c.owed() && c.frames > c.last.Live/objectsPerFrame ||
		c.frames >= idleFrames+c.last.Live/objectsPerIdleFrame
}

// stepSweep is sweep for Step, which can't return an error.
func (c *Collector) stepSweep(start time.Time, budget time.Duration) (done bool) {
	done, err := c.sweep(start, budget)
	c.report(err)
	return done
}

func (c *Collector) report(err error) {
	if err != nil {
		c.onError(err)
	}
}

// sweep goes on until budget has passed since the start of the call. The errors
// that are new it adds to the statistics, and returns.
func (c *Collector) sweep(start time.Time, budget time.Duration) (done bool, fresh error) {
	heap, stats := c.heap, &c.last
	before, freed := time.Since(start), heap.Freed()
	done = heap.Sweep(func() bool { return budget != noLimit && time.Since(start) >= budget })
	stats.Sweep += time.Since(start) - before
	stats.Freed, stats.Waiting = stats.Freed+heap.Freed()-freed, heap.Waiting()
	return done, c.closeStep(start, false)
}

// closeStep adds a call's time and errors to the statistics, and returns the errors.
func (c *Collector) closeStep(start time.Time, confirmed bool) error {
	stats, pause := &c.last, time.Since(start)
	stats.Pause = max(stats.Pause, pause)
	if !confirmed {
		stats.LongestStep = max(stats.LongestStep, pause)
	}
	errs := c.heap.TakeErrors()
	if len(errs) == 0 {
		return nil
	}
	stats.Err = errors.Join(append([]error{stats.Err}, errs...)...)
	return errors.Join(errs...)
}
