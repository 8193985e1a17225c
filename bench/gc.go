package main

import (
	"fmt"
	"runtime"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/uobject"
)

func init() { suites["gc"] = benchGC }

func benchGC(t *table) {
	for _, size := range []int{10_000, 100_000, 1_000_000} {
		benchCollect(t, "scene", size, func(heap *uobject.Heap, n int) graph { return newScene(heap, n) })
		benchCollect(t, "random", size, func(heap *uobject.Heap, n int) graph { return newTangle(heap, n) })
	}
}

// benchCollect times Collect and runtime.GC over the same heap.
func benchCollect(t *table, shape string, size int, build func(*uobject.Heap, int) graph) {
	runtime.GC()
	heap := uobject.NewHeap()
	g, collector := build(heap, scaled(size)), gc.New(heap)
	for _, c := range []struct {
		name             string
		destroyed, cores int
		target           float64
	}{
		{"all live, one thread", 0, 1, 0.6},
		{"all live, all cores", 0, runtime.NumCPU(), 1},
		{"1% destroyed, one thread", scaled(size) / 100, 1, 0.8},
		{"1% destroyed, all cores", scaled(size) / 100, runtime.NumCPU(), 1},
	} {
		ours := contender{run: func() {
			if stats := collector.Collect(); stats.Live < scaled(size) || stats.Freed < c.destroyed*9/10 {
				panic(fmt.Sprint("the collection did less than the case says: ", stats))
			}
		}}
		if c.destroyed > 0 {
			ours.prepare = func() { g.replace(c.destroyed) }
		}
		if size < 1_000_000 {
			c.target = 0
		}
		before := runtime.GOMAXPROCS(c.cores)
		times := turns(9, ours, contender{run: runtime.GC})
		runtime.GOMAXPROCS(before)
		t.add(row{fmt.Sprintf("Collect, %s of %d, %s", shape, size, c.name), "runtime.GC", c.target}, times[0], times[1], nanoseconds)
	}
}
