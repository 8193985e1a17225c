package gc

import (
	"sync"
	"sync/atomic"
)

const (
	maxHelpers    = 3     // beyond that, the marker's own part is all that is left
	minCrewPages  = 2048  // a smaller heap fits in cache, and is marked faster alone
	minRoundPages = 256   // fewer are not worth waking a thread for
	maxRoundEdges = 16384 // for each scanner, so that they stay in its cache
	pagesPerClaim = 8
)

// A crew scans a large heap on several goroutines, in rounds. During a round
// nothing is marked, so the scanners need no atomic marks; between rounds the
// marker works alone. No goroutine outlives its round.
type crew struct {
	helpers  []*helper
	claimed  atomic.Uint32 // pages of the round
	full     atomic.Bool   // a scanner has enough for the marker, which ends the round for all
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
	c.from, c.to = table.head, table.tail
	c.claimed.Store(0)
	c.full.Store(false)
	c.running.Add(helpers)
	for _, h := range c.helpers[:helpers] {
		go h.run()
	}
	c.work(own)
	c.running.Wait()
	table.head = min(c.from+uint(c.claimed.Load()), c.to)
	return c.helpers[:helpers]
}

func (c *crew) work(s *scanner) {
	s.reset()
	var objects batch
	var loose looseEdges
	for !c.full.Load() {
		from := c.from + uint(c.claimed.Add(pagesPerClaim)) - pagesPerClaim
		if from >= c.to {
			return
		}
		for to := min(from+pagesPerClaim, c.to); from < to; {
			from = s.scanPages(from, to, &objects, &loose)
		}
		if len(s.edges)+len(s.unusual) >= maxRoundEdges {
			c.full.Store(true)
		}
	}
}
