package gc

import (
	"fmt"
	"slices"
	"time"
)

// Stats describes one collection.
type Stats struct {
	Cycle int       // its number in its collector, from 1
	Start time.Time // when it began

	Live    int // objects that survived the mark
	Freed   int // objects freed so far, unreachable or destroyed
	Cleared int // references to dead objects that were set to nil, and map entries that went
	Waiting int // dead objects that ReadyForFinishDestroy still holds back

	// Suspects is, under [Incremental], how many older objects the trace did not reach.
	Suspects int

	Mark        time.Duration // finding what lives, and clearing references
	Confirm     time.Duration // the confirming pause of [Incremental], or 0 if there was none
	Invalidate  time.Duration // making the unreachable invalid
	Sweep       time.Duration // hooks and freeing, over all steps so far
	Pause       time.Duration // the longest single call
	LongestStep time.Duration // the longest but for the confirming pause

	// Err joins the panics of hooks and, under [Stress], what [Check] found.
	Err error
}

// String gives the counts and the times on one line, and then any errors.
func (s Stats) String() string {
	line := fmt.Sprintf("collection %d: %d live, %d freed, %d waiting, %d references cleared; mark %v, invalidate %v, sweep %v",
		s.Cycle, s.Live, s.Freed, s.Waiting, s.Cleared, s.Mark, s.Invalidate, s.Sweep)
	if s.Suspects > 0 || s.Confirm > 0 {
		line += fmt.Sprintf("; %d suspects, confirm %v", s.Suspects, s.Confirm)
	}
	if s.Err != nil {
		line += "\n" + s.Err.Error()
	}
	return line
}

// Last returns the newest collection's statistics, which grow while
// [Collector.Step] sweeps. Before the first they are zero.
func (c *Collector) Last() Stats { return c.last }

// Recent returns a copy of the statistics of the last collections, oldest
// first: as many as [Remember] says.
func (c *Collector) Recent() []Stats {
	if c.last.Cycle == 0 {
		return nil
	}
	return slices.Concat(c.earlier[c.oldest:], c.earlier[:c.oldest], []Stats{c.last})
}

func (s *Stats) charge(p phase, spent time.Duration) {
	switch p {
	case confirming:
		s.Confirm += spent
	case invalidating:
		s.Invalidate += spent
	default:
		s.Mark += spent
	}
}

// beginStats files the last collection's statistics, and opens the next.
func (c *Collector) beginStats(start time.Time) {
	switch room := c.history - 1; {
	case c.last.Cycle == 0 || room == 0:
	case len(c.earlier) < room:
		c.earlier = append(c.earlier, c.last)
	default:
		c.earlier[c.oldest], c.oldest = c.last, (c.oldest+1)%room
	}
	c.last = Stats{Cycle: c.last.Cycle + 1, Start: start}
}
