package gc

import "time"

// A phase is how far a collection has come with its mark.
type phase uint8

const (
	idle       phase = iota
	filling          // the table
	tracing          // from the roots
	catchingUp       // from the objects made meanwhile
	listing          // the suspects
	clearing         // the stale references
	confirming
	invalidating
)

// A cycle is the state of a mark between steps.
type cycle struct {
	phase phase
	suspects
	added  int  // how many of the trace's added objects catchingUp takes
	urgent bool // someone waits for its verdict
}

const (
	// smallHeap is how many objects can be confirmed within any sensible budget.
	smallHeap = 4096
	// liveForEachSuspect makes suspects worth a pause once they are this part of the heap.
	liveForEachSuspect = 16
)

// beginMark begins a collection, in place of any whose mark is under way.
func (c *Collector) beginMark(start time.Time, overFrames bool) {
	c.beginStats(start)
	urgent := c.requested || c.stress || c.last.Cycle == 1 || c.heap.Unrooted() != c.unrooted
	c.requested, c.again, c.rechecking = false, false, false
	c.frames, c.serial, c.unrooted = 0, c.heap.Newest(), c.heap.Unrooted()
	c.marker.begin(overFrames)
	c.heap.NameMark(c.last.Cycle)
	c.cycle.phase, c.cycle.urgent = filling, urgent
	c.cycle.reset(c.heap)
}

// isMarking reports whether a mark can go on. Another collector, closing the
// heap or a new VM ends it, and what it was asked for is then still owed.
func (c *Collector) isMarking() bool {
	m := &c.marker
	newScripts := c.cycle.phase < invalidating && m.scripts != c.heap.Scripts
	if c.cycle.phase != idle && (!m.trace.IsCurrent() || newScripts) {
		if m.trace.IsCurrent() {
			m.end(false)
		}
		m.trace.End()
		m.forget()
		c.cycle.phase, c.requested = idle, c.requested || c.cycle.urgent
	}
	return c.cycle.phase != idle
}

// mark goes on until all that is unreachable is queued for the sweep, or until stop says so.
func (c *Collector) mark(stop func() bool) (done bool) {
	m, survived := &c.marker, false
	defer func() {
		if !survived { // an overwritten object, which the next mark will meet again
			c.cycle.phase = idle
		}
	}()
	m.class = nil // a reload may have changed it
	c.heap.Marking(func() {
		for {
			start, was := time.Now(), c.cycle.phase
			finished := c.advance(stop)
			c.last.charge(was, time.Since(start))
			// Confirming has a step to itself.
			if !finished || c.cycle.phase == idle || c.cycle.phase == confirming || was == confirming || stop() {
				return
			}
		}
	})
	survived = true
	return c.cycle.phase == idle
}

// advance works on the current phase, and if it finishes that, chooses the next.
func (c *Collector) advance(stop func() bool) (finished bool) {
	m, cycle := &c.marker, &c.cycle
	switch cycle.phase {
	case filling:
		if !repeat(stop, func() bool { return m.table.fill(c.heap) }) {
			return false
		}
		m.queueRoots()
		cycle.phase = tracing
	case tracing:
		if !m.scan(stop) {
			return false
		}
		cycle.phase, cycle.added = catchingUp, len(m.trace.Added())
	case catchingUp:
		if !c.scanAfterEach(stop, func() bool { return m.shadeAdded(cycle.added) }) {
			return false
		}
		cycle.phase = listing
	case listing:
		if !c.scanAfterEach(stop, func() bool { return m.listSuspects(&cycle.suspects) }) {
			return false
		}
		m.table.blind, cycle.phase = false, clearing
	case clearing:
		if !repeat(stop, m.clearStale) {
			return false
		}
		c.judge()
	case confirming:
		c.confirm()
	case invalidating:
		if !m.trace.Invalidate(stop) {
			return false
		}
		c.endMark()
	}
	return true
}

// repeat calls piece for as long as it reports that more is left, or until stop says so.
func repeat(stop func() bool, piece func() (more bool)) (finished bool) {
	for piece() {
		if stop() {
			return false
		}
	}
	return true
}

// scanAfterEach is repeat for pieces that leave something to scan.
func (c *Collector) scanAfterEach(stop func() bool, piece func() (more bool)) (finished bool) {
	for c.marker.scan(stop) {
		if !piece() {
			return c.marker.scan(stop)
		}
		if stop() {
			break
		}
	}
	return false
}

// judge decides what becomes of the suspects.
func (c *Collector) judge() {
	m, s := &c.marker, &c.cycle.suspects
	c.last.Suspects = 0
	switch {
	case m.unsure:
		c.acquit()
	case !m.overFrames:
		m.trace.Settle() // with what the hooks have destroyed
		c.condemn(s.count)
	case c.isWorthConfirming():
		c.last.Suspects, c.cycle.phase = s.count, confirming
	default:
		c.last.Suspects = s.count
		c.acquit()
	}
}

func (c *Collector) isWorthConfirming() bool {
	m, s := &c.marker, &c.cycle.suspects
	live := c.live()
	if m.scripts != nil && m.scripts.MayHaveLostHandlers() {
		c.again = c.cycle.urgent && !c.secondLook // only the next mark can free what they held
		c.requested = c.requested || c.again
		return true
	}
	if c.cycle.urgent || live <= smallHeap {
		return s.count > 0 || m.scripts != nil && m.scripts.HasWeakTables()
	}
	overdue := c.unconfirmed >= idleFrames+live/objectsPerIdleFrame
	isEnough := func(n int) bool { return n > 0 && (overdue || n >= live/liveForEachSuspect) }
	if isEnough(s.lasting) {
		return true
	}
	// If they last through another trace they are worth it, so don't wait for growth.
	c.again = isEnough(s.count) && !c.secondLook
	if overdue && !c.again {
		c.unconfirmed = 0
	}
	return false
}

func (c *Collector) confirm() {
	m := &c.marker
	m.confirm(&c.cycle.suspects)
	c.unconfirmed = 0
	if c.stress && !m.unsure {
		if err := checkVerdict(c.heap); err != nil {
			m.unsure = true
			c.heap.Report(err)
		}
	}
	if m.unsure {
		c.acquit()
	} else {
		c.condemn(m.table.objects - m.marked)
	}
}

func (c *Collector) condemn(count int) {
	c.marker.trace.Condemn(count)
	c.marker.end(true)
	c.cycle.phase = invalidating
}

// acquit ends the mark with no death but those of objects that were destroyed before it.
func (c *Collector) acquit() {
	m := &c.marker
	c.requested = c.requested || c.cycle.urgent && m.table.isFull() // the next table is larger
	if !m.overFrames {
		m.trace.Settle()
	}
	m.end(false)
	c.endMark()
}

func (c *Collector) endMark() {
	c.marker.trace.End()
	c.last.Live, c.last.Cleared = c.live(), c.marker.cleared
	c.cycle.phase, c.secondLook = idle, c.again
	c.heap.BeginSweep(true)
}

func (c *Collector) live() int { return c.heap.Len() - c.heap.Doomed() - c.heap.Waiting() }
