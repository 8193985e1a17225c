package core

import (
	"math/bits"
	"slices"
)

// A Trace is the heap's side of one mark, which may go on over frames. A heap
// has at most one: beginning another ends it.
//
// An object that the mark does not reach becomes a suspect. Once the collector
// is sure of the suspects, Condemn makes them all invalid with one store, and
// Invalidate then brings their headers and slots into line, a few at a time.
type Trace struct {
	heap *Heap
	// added is what the mark can't find by reading fields: the objects that were
	// made, rooted or given to Keep since it began, and the outers that others were moved into.
	added []*Header

	suspects []uint64 // a bit for each slot
	word     int      // how far Invalidate has come in suspects
	dying    treeWalk
}

// BeginTrace begins a mark, which is to clear the references to all that are dead by now.
func (heap *Heap) BeginTrace(t *Trace, overFrames bool) {
	heap.invalidateCondemned()
	heap.endTrace()
	t.heap, heap.trace, heap.tracedOverFrames = heap, t, overFrames
	heap.settle()
}

// IsCurrent reports whether the trace has begun and not ended.
func (t *Trace) IsCurrent() bool { return t.heap != nil }

// End ends the trace. Its suspects stay flagged until a mark reaches them.
func (t *Trace) End() {
	if t.IsCurrent() {
		t.heap.endTrace()
	}
}

func (heap *Heap) endTrace() {
	if t := heap.trace; t != nil {
		clear(t.suspects)
		*t = Trace{added: heap.emptied(t.added), suspects: t.suspects}
	}
	heap.trace, heap.condemned = nil, false
}

// Settle lets the next sweep take all that are dead by now.
func (t *Trace) Settle() { t.heap.settle() }

func (heap *Heap) settle() {
	if len(heap.settled) == 0 {
		heap.settled, heap.doomed = heap.doomed, heap.settled
	} else {
		heap.settled, heap.doomed = append(heap.settled, heap.doomed...), heap.emptied(heap.doomed)
	}
}

// Added lists what the mark must take as live, though no field may lead to it. It is only to be read.
func (t *Trace) Added() []*Header { return t.added }

// Destroyed lists the objects that were destroyed since the trace began. It is only to be read.
func (t *Trace) Destroyed() []*Header { return t.heap.doomed }

// HasDead reports whether any object was dead when the trace began.
func (t *Trace) HasDead() bool { return len(t.heap.settled) > 0 }

func (heap *Heap) tellTrace(h *Header) {
	if t := heap.trace; t != nil && h != nil {
		t.added = append(t.added, h)
	}
}

// Suspect notes that the mark has not reached the living object h, and reports whether the last one didn't either.
func (t *Trace) Suspect(h *Header) (again bool) {
	word := int(h.Index / 64)
	if word >= len(t.suspects) {
		t.suspects = append(t.suspects, make([]uint64, int(t.heap.used/64)+1-len(t.suspects))...)
	}
	t.suspects[word] |= 1 << (h.Index % 64)
	again = h.Flags&Suspect != 0
	h.Flags |= Suspect
	return again
}

// Acquit notes that a mark has reached h.
func (h *Header) Acquit() { h.Flags &^= Suspect }

// Condemn makes the count objects that are still suspects invalid, at once.
func (t *Trace) Condemn(count int) {
	t.heap.condemned = true
	t.heap.settled = slices.Grow(t.heap.settled, count)
}

func (h *Header) isCondemned() bool { return h.Flags&Suspect != 0 && h.Heap.condemned }

// Invalidate queues the condemned for the next sweep, in the order of their slots
// but inner before outer. It goes on until it is done, or until stop says so.
func (t *Trace) Invalidate(stop func() bool) (done bool) {
	for passed := 1; t.dying.top != nil || t.nextCondemned(); passed++ {
		t.heap.invalidateNext(&t.dying)
		if passed%quietRun == 0 && stop() {
			return false
		}
	}
	return true
}

// nextCondemned begins the walk of the next object that is still a suspect.
func (t *Trace) nextCondemned() (found bool) {
	for t.word < len(t.suspects) {
		word := &t.suspects[t.word]
		if *word == 0 {
			t.word++
			continue
		}
		h := t.heap.Slot(uint32(64*t.word + bits.TrailingZeros64(*word))).Object
		if h.IsOverwritten() {
			panic(ErrOverwritten)
		}
		if h.isCondemned() {
			t.dying = t.heap.walkTree(h)
			t.dying.condemned = true
			return true
		}
		*word &= *word - 1
	}
	return false
}

// invalidateCondemned finishes what another collector has left half done.
func (heap *Heap) invalidateCondemned() {
	if heap.condemned {
		heap.trace.Invalidate(func() bool { return false })
	}
}

// MayHoldFreed reports whether a field can hold the freed object h through no
// fault of the game's, since it was copied there during a mark over frames.
func (heap *Heap) MayHoldFreed(h *Header) bool {
	return heap.tracedOverFrames && h.Flags&Unreached == 0
}
