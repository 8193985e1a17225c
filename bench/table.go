package main

import (
	"fmt"
	"slices"
	"time"
)

// table prints the rows of one suite.
type table struct{}

// row is one comparison. A target of 0 means that the ratio is only reported.
type row struct {
	name, peer string
	target     float64
}

// contender is one side of a comparison. Only run is timed.
type contender struct {
	prepare func() // may be nil
	run     func()
}

// turns runs the contenders in turn, so that drift in the machine falls on
// all alike, and returns each one's median time in nanoseconds. The first
// round only warms up.
func turns(rounds int, contenders ...contender) []float64 {
	if *quick {
		rounds = 1
	}
	times := make([][]float64, len(contenders))
	for round := range rounds + 1 {
		for i, c := range contenders {
			if c.prepare != nil {
				c.prepare()
			}
			start := time.Now()
			c.run()
			if elapsed := time.Since(start); round > 0 {
				times[i] = append(times[i], float64(elapsed))
			}
		}
	}
	medians := make([]float64, len(contenders))
	for i := range times {
		medians[i] = percentile(times[i], 0.5)
	}
	return medians
}

// percentile sorts samples, and returns the one that a share of them is below.
func percentile(samples []float64, share float64) float64 {
	slices.Sort(samples)
	return samples[min(int(share*float64(len(samples))), len(samples)-1)]
}

// race times ours against the peer, where each run does ops operations.
func (t *table) race(r row, rounds, ops int, ours, peer func()) {
	times := turns(rounds, contender{run: ours}, contender{run: peer})
	t.add(r, times[0]/float64(ops), times[1]/float64(ops), nanoseconds)
}

// add prints a row from two figures, in the unit that format writes.
func (t *table) add(r row, ours, peer float64, format func(float64) string) {
	verdict := ""
	if r.target > 0 {
		verdict = fmt.Sprintf("≤ %g: met", r.target)
		if ours/peer > r.target {
			verdict = fmt.Sprintf("≤ %g: **missed**", r.target)
		}
	}
	fmt.Printf("| %s | %s | %s | %s | %.2f | %s |\n", r.name, format(ours), format(peer), r.peer, ours/peer, verdict)
}

// note prints a figure that has no peer.
func (t *table) note(name, figure string) { fmt.Printf("| %s | %s | | | | |\n", name, figure) }

func nanoseconds(ns float64) string { return withUnit(ns, 1000, "ns", "µs", "ms", "s") }

func byteSize(n float64) string { return withUnit(n, 1024, "B", "KiB", "MiB", "GiB") }

func withUnit(n, step float64, units ...string) string {
	for n >= 999.5 && len(units) > 1 {
		n, units = n/step, units[1:]
	}
	return fmt.Sprintf("%.3g %s", n, units[0])
}
