package main

import (
	"reflect"
	"runtime"
	"time"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/uobject"
)

// bytesInUse is what Go's heap holds once it is collected.
func bytesInUse() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// benchSmallHeap counts all but the objects themselves, once each collector's
// history is full. Heaps that spawn in turns are the worst case for the mark
// table, since each object is then on a page of its own.
func benchSmallHeap(t *table) {
	const objects = 100
	for _, c := range []struct {
		name    string
		inTurns bool
	}{{"filled at once", false}, {"filled in turns with others", true}} {
		heaps, roots := make([]*uobject.Heap, scaled(1000)), make([]*graphNode, scaled(1000))
		collectors := make([]*gc.Collector, len(heaps))
		before := bytesInUse()
		for i := range heaps {
			heaps[i] = uobject.NewHeap()
		}
		for n := range objects * len(heaps) {
			i := n / objects
			if c.inTurns {
				i = n % len(heaps)
			}
			node := uobject.New[graphNode](heaps[i])
			node.Next, roots[i] = roots[i], node
		}
		for i, heap := range heaps {
			heap.AddRoot(roots[i])
			collectors[i] = gc.New(heap)
			for range 70 {
				collectors[i].Collect()
			}
		}
		overhead := (bytesInUse()-before)/float64(len(heaps)) - objects*float64(reflect.TypeFor[graphNode]().Size())
		t.add(row{"overhead of a 100-object heap and its collector, " + c.name, "the goal", 1}, overhead, 32<<10, byteSize)
		runtime.KeepAlive(collectors)
	}
}

// benchChurn begins from a heap that has had one collection and no death.
func benchChurn(t *table) {
	base := bytesInUse()
	heap := uobject.NewHeap()
	s, collector := newScene(heap, scaled(100_000)), gc.New(heap)
	collector.Collect()
	began := bytesInUse() - base
	var early float64
	for frame := range scaled(10_000) {
		s.replace(1000)
		if collector.Step(time.Millisecond); frame == scaled(10_000)/10 {
			collector.Collect()
			early = bytesInUse() - base
		}
	}
	collector.Collect()
	ended := bytesInUse() - base
	t.add(row{"Go's heap after 10 million spawns and destroys around 100,000", "where it began", 1.2}, ended, began, byteSize)
	t.add(row{"the same", "after the first million", 0}, ended, early, byteSize)
	runtime.KeepAlive(s)
	runtime.KeepAlive(collector)
}
