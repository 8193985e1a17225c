package gc

import (
	"runtime"
	"sync"
	"sync/atomic"
)

const (
	maxHelpers    = 3   // beyond that, the marker's own part is all that is left
	minRoundPages = 256 // fewer are not worth waking a thread for
	maxRoundPages = 1024
	pagesPerClaim = 8
)

// A crew scans a large heap on several goroutines, in rounds. During a round
// nothing is marked, so the scanners need no atomic marks; between rounds the
// marker works alone. No goroutine outlives its round.
type crew struct {
	helpers  []*helper
	claimed  atomic.Uint32 // pages of the round
	from, to uint          // the round's places in the queue
	running  sync.WaitGroup
}

type helper struct {
	scanner
	run func() // made once, since a go statement with arguments allocates
}

// round scans the longest waiting pages with own and some helpers, which it returns.
func (c *crew) round(own *scanner, helpers int) []*helper {
	for len(c.helpers) < helpers {
		h := &helper{scanner: scanner{table: own.table}}
		h.run = func() {
			defer c.running.Done()
			c.work(&h.scanner)
		}
		c.helpers = append(c.helpers, h)
	}
	table := own.table
	c.from, c.to = table.head, table.head+min(table.waiting(), maxRoundPages)
	table.head = c.to
	c.claimed.Store(0)
	c.running.Add(helpers)
	for _, h := range c.helpers[:helpers] {
		go h.run()
	}
	c.work(own)
	c.running.Wait()
	return c.helpers[:helpers]
}

func (c *crew) work(s *scanner) {
	var objects, elements batch
	for {
		from := c.from + uint(c.claimed.Add(pagesPerClaim)) - pagesPerClaim
		if from >= c.to {
			return
		}
		for to := min(from+pagesPerClaim, c.to); from < to; {
			from = s.scanPages(from, to, &objects, &elements)
		}
	}
}

// spareThreads counts the helpers that a mark may use.
func spareThreads() int { return min(runtime.GOMAXPROCS(0)-1, maxHelpers) }
