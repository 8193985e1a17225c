package main

import (
	"fmt"
	"runtime"
	"time"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/uobject"
)

func init() { suites["frames"] = benchFrames }

// benchFrames plays a game at the default pace. Each frame moves 10,000
// actors, replaces a thousandth of the objects, and gives Step a millisecond.
func benchFrames(t *table) {
	for _, size := range []int{100_000, 1_000_000} {
		runtime.GC()
		heap := uobject.NewHeap()
		s, collector := newScene(heap, scaled(size)), gc.New(heap)
		collector.Collect()
		var frames, steps, marks []float64
		var total, inMarks, worst, markInWorst float64
		for frame := range scaled(3000) {
			cycle, start := collector.Last().Cycle, time.Now()
			s.move(frame)
			s.replace(scaled(size) / 1000)
			played := time.Since(start)
			collector.Step(time.Millisecond)
			elapsed, mark := float64(time.Since(start)), 0.0
			if stats := collector.Last(); stats.Cycle != cycle {
				mark = float64(stats.Mark + stats.Invalidate)
				marks = append(marks, mark)
			}
			frames, steps = append(frames, elapsed), append(steps, elapsed-float64(played))
			if total, inMarks = total+elapsed, inMarks+mark; elapsed > worst {
				worst, markInWorst = elapsed, mark
			}
		}
		spread := func(samples []float64) string {
			return nanoseconds(percentile(samples, 0.5)) + ", " + nanoseconds(percentile(samples, 0.99)) + ", " + nanoseconds(percentile(samples, 1))
		}
		name := fmt.Sprintf("%d objects: ", size)
		t.note(name+"a frame (median, 99th percentile, worst)", spread(frames))
		t.note(name+"its Step (median, 99th percentile, worst)", spread(steps))
		if len(marks) > 0 {
			t.note(name+"the atomic mark (median, worst)", nanoseconds(percentile(marks, 0.5))+", "+nanoseconds(percentile(marks, 1)))
		}
		t.note(name+"frames with a mark", fmt.Sprintf("%d of %d", len(marks), len(frames)))
		t.note(name+"the mark's share of all time, and of the worst frame", fmt.Sprintf("%.0f%%, %.0f%%", 100*inMarks/total, 100*markInWorst/worst))
	}
}

// move is a frame's own work, on four levels in turn.
func (s *scene) move(frame int) {
	for i := range 4 {
		for _, a := range s.levels[(4*frame+i)%len(s.levels)].Actors {
			if a.Target != nil && uobject.IsValid(a.Target) {
				a.Transform[0] += (a.Target.Transform[0] - a.Transform[0]) / 60
			}
			a.Transform[1]++
		}
	}
}
