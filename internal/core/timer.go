package core

import (
	"math"
	"slices"
	"time"
)

// A Timer calls one of its object's functions by name. It is the object's data,
// so it is saved and duplicated, and waits while the heap has no VM to run it.
type Timer struct {
	Function string
	Due      time.Duration // on the heap's clock
	Period   time.Duration // 0 for one that fires once
	TopLevel bool          // the top of a script started it, so a reload replaces it
	Stopped  bool
}

// MinPeriod bounds how often a timer can fire to catch up.
const MinPeriod = time.Millisecond

// SavedTimer is a timer as files and copies see it. Its fields are part of the file format.
type SavedTimer struct {
	Function          string
	Remaining, Period time.Duration
	TopLevel          bool
}

// Now returns the heap's game time.
func (heap *Heap) Now() time.Duration { return heap.now }

// After returns the game time that is d from now, or else the last that there is.
func (heap *Heap) After(d time.Duration) time.Duration {
	return heap.now + min(d, math.MaxInt64-heap.now)
}

// Advance moves game time on.
func (heap *Heap) Advance(elapsed time.Duration) { heap.now = heap.After(elapsed) }

// HasHadTimers reports whether h's timers are part of its state, even if none is left.
func (h *Header) HasHadTimers() bool { return h.Extra != nil && h.Extra.timers != nil }

// Timers lists h's timers, stopped ones too, oldest first. It is only to be read.
func (h *Header) Timers() []*Timer {
	if !h.HasHadTimers() {
		return nil
	}
	return *h.Extra.timers
}

func (h *Header) needTimers() *[]*Timer {
	if !h.HasHadTimers() {
		h.NeedExtra().timers = new([]*Timer)
	}
	return h.Extra.timers
}

// AddTimer gives h a timer. Before the list grows, it sheds those that have stopped.
func (h *Header) AddTimer(t *Timer) {
	list := h.needTimers()
	if len(*list) == cap(*list) {
		*list = slices.DeleteFunc(*list, func(old *Timer) bool { return old.Stopped })
		*list = slices.Grow(*list, len(*list))
	}
	*list = append(*list, t)
}

// SavedTimers describes the timers that are running.
func (h *Header) SavedTimers() (saved []SavedTimer) {
	for _, t := range h.Timers() {
		if !t.Stopped {
			saved = append(saved, SavedTimer{t.Function, max(t.Due-h.Heap.now, 0), t.Period, t.TopLevel})
		}
	}
	return saved
}

// SetTimers replaces h's timers, such as those that its PostInit has started.
func (h *Header) SetTimers(saved []SavedTimer) {
	for _, old := range *h.needTimers() {
		old.Stopped = true
	}
	for _, s := range saved {
		t := &Timer{Function: s.Function, Due: h.Heap.After(max(s.Remaining, 0)), TopLevel: s.TopLevel}
		if s.Period > 0 {
			t.Period = max(s.Period, MinPeriod)
		}
		h.AddTimer(t)
		if h.Heap.Scripts != nil {
			h.Heap.Scripts.Schedule(h, t)
		}
	}
}
