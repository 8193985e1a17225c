package main

import (
	"fmt"
	"runtime"
	"time"
	"weak"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/uobject"
)

func init() { suites["gc"] = benchGC }

func benchGC(t *table) {
	for _, size := range []int{10_000, 100_000, 1_000_000} {
		for _, shape := range shapes {
			benchCollect(t, shape.name, size, shape.build)
		}
	}
	benchHardShapes(t)
	benchSteps(t)
	benchWeak(t)
	benchSmallHeap(t)
	benchChurn(t)
	benchLeakHunt(t)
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

// benchHardShapes shows what the mark is worst at. Go's collector reaches each
// object through the heap's table, so it never has to follow a list.
func benchHardShapes(t *table) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	n := scaled(1_000_000)
	for _, c := range []struct {
		name  string
		build func(*uobject.Heap)
	}{
		{"random of 1000000 in four classes of one size", func(heap *uobject.Heap) { newTangle(heap, n, 3, graphNodeKinds...) }},
		{"one linked list of 1000000 in random order", func(heap *uobject.Heap) { newTangle(heap, n, 0, graphNodeClass) }},
		{"1000000 held in maps of 1000", func(heap *uobject.Heap) {
			for range n / 1000 {
				index := uobject.New[sceneIndex](heap)
				heap.AddRoot(index)
				index.ByID = map[int]*sceneMesh{}
				for id := range 1000 {
					index.ByID[id] = uobject.New[sceneMesh](heap)
				}
			}
		}},
	} {
		runtime.GC()
		heap := uobject.NewHeap()
		c.build(heap)
		collector := gc.New(heap)
		t.race(row{"Collect, " + c.name + ", one thread", "runtime.GC", 0}, 5, 1, func() { collector.Collect() }, runtime.GC)
	}

	heap := uobject.NewHeap()
	first, collector := newTangle(heap, n, 0, graphNodeClass).root, gc.New(heap)
	t.race(row{"Collect, one linked list of 1000000 in random order, one thread", "a Go loop along it", 0}, 5, 1, func() { collector.Collect() }, func() {
		for node := first.Next; node != first; node = node.Next {
		}
	})
}

// benchSteps sweeps whole worlds a millisecond at a time, and then idles.
func benchSteps(t *table) {
	const budget = time.Millisecond
	var steps []float64
	for range 4 {
		heap := uobject.NewHeap()
		newScene(heap, scaled(500_000))
		for range scaled(500_000) {
			uobject.New[sceneEffect](heap)
		}
		for level := range uobject.All[sceneLevel](heap) {
			heap.RemoveRoot(level)
		}
		collector := gc.New(heap)
		collector.Step(0) // the mark
		runtime.GC()
		for done := false; !done; {
			start := time.Now()
			done = collector.Step(budget)
			steps = append(steps, float64(time.Since(start)))
		}
	}
	t.add(row{"a sweeping Step, 99th percentile", "its budget", 1.25}, percentile(steps, 0.99), float64(budget), nanoseconds)
	t.add(row{"a sweeping Step, worst", "its budget", 0}, percentile(steps, 1), float64(budget), nanoseconds)

	heap := uobject.NewHeap()
	newScene(heap, scaled(100_000))
	collector, frames := gc.New(heap), scaled(1_000_000)
	idle := turns(5, contender{run: func() {
		for range frames {
			collector.Step(budget)
		}
	}})
	t.note("an idle Step, with its share of the rare idle marks", nanoseconds(idle[0]/float64(frames)))
}

func benchWeak(t *table) {
	for _, size := range []int{1024, 1_000_000} {
		heap := uobject.NewHeap()
		objects := make([]*sceneMesh, scaled(size))
		ours, peers := make([]uobject.Weak[sceneMesh], len(objects)), make([]weak.Pointer[sceneMesh], len(objects))
		for i := range objects {
			objects[i] = uobject.New[sceneMesh](heap)
		}
		passes := max(scaled(1_000_000)/len(objects), 1)
		repeat := func(pass func()) func() {
			return func() {
				for range passes {
					pass()
				}
			}
		}
		// The warm-up round pays for the handle that weak.Make allocates at its first call.
		t.race(row{fmt.Sprint("MakeWeak, over ", size), "weak.Make", 0.5}, 5, passes*len(objects), repeat(func() {
			for i, obj := range objects {
				ours[i] = uobject.MakeWeak(obj)
			}
		}), repeat(func() {
			for i, obj := range objects {
				peers[i] = weak.Make(obj)
			}
		}))
		t.race(row{fmt.Sprint("Weak.Get, over ", size), "weak.Pointer.Value", 0.5}, 9, passes*len(objects), repeat(func() {
			for i, w := range ours {
				if w.Get() != objects[i] {
					panic("a weak reference lost its object")
				}
			}
		}), repeat(func() {
			for i, w := range peers {
				if w.Value() != objects[i] {
					panic("a weak pointer lost its object")
				}
			}
		}))
	}
}

func benchLeakHunt(t *table) {
	heap := uobject.NewHeap()
	s := newScene(heap, scaled(1_000_000))
	actors := s.levels[len(s.levels)-1].Actors
	farthest := actors[len(actors)-1].Parts[2]
	times := turns(3,
		contender{run: func() { gc.WhyAlive(farthest) }},
		contender{run: func() { gc.Referrers(farthest) }},
		contender{run: func() { gc.TakeCensus(heap) }},
		contender{run: func() { check(gc.Check(heap)) }})
	for i, name := range []string{"WhyAlive of the farthest object", "Referrers", "TakeCensus", "Check"} {
		t.note(name+", scene of 1000000", nanoseconds(times[i]))
	}
}
