package gc_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/uobject"
)

func spawn(heap *uobject.Heap, n int, root bool) (nodes []*Node) {
	for range n {
		if nodes = append(nodes, uobject.New[Node](heap)); root {
			heap.AddRoot(last(nodes))
		}
	}
	return nodes
}

// framesToMark steps until a collection begins, or gives 0 after 100 frames.
func framesToMark(c *gc.Collector) int {
	before := c.Last().Cycle
	for frame := 1; frame <= 100; frame++ {
		if c.Step(time.Hour); c.Last().Cycle != before {
			return frame
		}
	}
	return 0
}

func TestPacing(t *testing.T) {
	for _, test := range []struct {
		name   string
		opt    gc.Option
		live   int
		change func(*uobject.Heap, *gc.Collector, []*Node)
		frames int
	}{
		{"idle", gc.Option{}, 10, func(*uobject.Heap, *gc.Collector, []*Node) {}, 0},
		{"under the floor", gc.Option{}, 10, func(h *uobject.Heap, _ *gc.Collector, _ []*Node) { spawn(h, 1023, false) }, 0},
		{"at the floor", gc.Option{}, 10, func(h *uobject.Heap, _ *gc.Collector, _ []*Node) { spawn(h, 1024, false) }, 1},
		{"under the growth", gc.Pace(0.1, 5), 200, func(h *uobject.Heap, _ *gc.Collector, _ []*Node) { spawn(h, 19, false) }, 0},
		{"at the growth", gc.Pace(0.1, 5), 200, func(h *uobject.Heap, _ *gc.Collector, _ []*Node) { spawn(h, 20, false) }, 1},
		{"idle at the fastest pace", gc.Pace(0, 0), 10, func(*uobject.Heap, *gc.Collector, []*Node) {}, 0},
		{"destroyed in a small heap", gc.Option{}, 10, func(_ *uobject.Heap, _ *gc.Collector, n []*Node) { uobject.Destroy(n[0]) }, 1},
		{"destroyed in a larger one", gc.Option{}, 5120, func(_ *uobject.Heap, _ *gc.Collector, n []*Node) { uobject.Destroy(n[0]) }, 11},
		{"unrooted", gc.Option{}, 1024, func(h *uobject.Heap, _ *gc.Collector, n []*Node) { h.RemoveRoot(n[0]) }, 3},
		{"manual", gc.Manual(), 10, func(h *uobject.Heap, _ *gc.Collector, _ []*Node) { uobject.Destroy(spawn(h, 5000, false)[0]) }, 0},
		{"requested", gc.Manual(), 10, func(_ *uobject.Heap, c *gc.Collector, _ []*Node) { c.Request() }, 1},
		{"stress", gc.Stress(), 10, func(*uobject.Heap, *gc.Collector, []*Node) {}, 1},
	} {
		t.Run(test.name, func(t *testing.T) {
			heap, c := newWorld(t, test.opt)
			nodes := spawn(heap, test.live, true)
			c.Collect()
			test.change(heap, c, nodes)
			if frames := framesToMark(c); frames != test.frames {
				t.Errorf("a mark after %d frames, want %d", frames, test.frames)
			}
		})
	}
}

func TestALoopUntilDoneSeesAChangeThrough(t *testing.T) {
	for name, change := range map[string]func(*uobject.Heap, *gc.Collector, *Node){
		"unrooted":  func(heap *uobject.Heap, _ *gc.Collector, n *Node) { heap.RemoveRoot(n) },
		"destroyed": func(_ *uobject.Heap, _ *gc.Collector, n *Node) { uobject.Destroy(n) },
		"while others wait": func(heap *uobject.Heap, c *gc.Collector, n *Node) {
			uobject.New[Hooked](heap).ready = func() bool { return false }
			c.Collect()
			heap.RemoveRoot(n)
		},
		"requested during a sweep": func(heap *uobject.Heap, c *gc.Collector, n *Node) {
			spawn(heap, 500, false)
			c.Request()
			c.Step(0)
			heap.RemoveRoot(n)
			c.Request()
		},
	} {
		for _, budget := range []time.Duration{0, time.Hour} {
			heap, c := newWorld(t)
			nodes := spawn(heap, 3000, true)
			c.Collect()
			change(heap, c, nodes[0])
			for !c.Step(budget) {
			}
			if nodes[0].Heap() != nil {
				t.Errorf("%s, budget %v: done, but not freed", name, budget)
			}
		}
	}
}

func TestStepIsDoneThoughTheGameGoesOnDestroying(t *testing.T) {
	heap, c := newWorld(t)
	spawn(heap, 3000, true)
	for frame := 0; frame == 0 || !c.Step(0); frame++ {
		if frame == 100 {
			t.Fatal("never done")
		}
		for _, n := range spawn(heap, 200, false) {
			uobject.Destroy(n)
		}
	}
}

func TestADroppedPointerIsFoundInTheEnd(t *testing.T) {
	heap, c := newWorld(t)
	root := spawn(heap, 159, true)[0]
	root.Next = uobject.New[Node](heap)
	c.Collect()
	root.Next = nil
	frames := 0
	for ; heap.Len() == 160 && frames < 10_000; frames++ {
		c.Step(time.Hour)
	}
	wantText(t, frames, "3610")
}

func TestStepSpreadsTheSweep(t *testing.T) {
	heap, c := newWorld(t)
	nodes := spawn(heap, 1000, false)
	if c.Step(0) || uobject.IsValid(last(nodes)) || heap.Len() < 900 {
		t.Fatalf("after the mark, want all invalid and few freed; %d are left", heap.Len())
	}
	born := uobject.New[Node](heap)
	for before := heap.Len(); !c.Step(0); before = heap.Len() {
		if heap.Len() >= before {
			t.Fatal("a step made no progress")
		}
	}
	if stats := c.Last(); stats.Freed != 1000 || stats.Cycle != 1 || !uobject.IsValid(born) {
		t.Error(stats)
	}
}

func TestASlowHookEndsTheStep(t *testing.T) {
	heap, c := newWorld(t)
	begun := 0
	for range 3 {
		uobject.New[Hooked](heap).begin = func() { begun++; time.Sleep(2 * time.Millisecond) }
	}
	c.Step(time.Millisecond)
	if stats := c.Last(); begun != 1 || stats.Sweep < 2*time.Millisecond || stats.Pause < stats.Sweep+stats.Mark {
		t.Errorf("%d hooks ran; %v", begun, stats)
	}
}

func TestRecent(t *testing.T) {
	for history, want := range map[int]string{0: "[7]", 3: "[5 6 7]", 64: "[1 2 3 4 5 6 7]"} {
		heap, c := newWorld(t, gc.Remember(history))
		wantText(t, len(c.Recent()), "0")
		for range 7 {
			spawn(heap, 1, true)
			c.Collect()
		}
		var live []int
		for _, stats := range c.Recent() {
			live = append(live, stats.Live)
		}
		wantText(t, live, want)
	}
}

func TestStressFindsAnObjectKeptOutOfSight(t *testing.T) {
	heap, c := newWorld(t, gc.Stress())
	root, local := rooted[Box](heap, "A"), uobject.New[Box](heap)
	c.Step(0)
	root.List = []*Box{local}
	c.Step(0)
	wantText(t, c.Last().Err, "gc: check: A: List[0] holds a test.Box that was already freed; keep objects in a traced field, a root or a Weak")
}

func TestMisuseNamesItsCause(t *testing.T) {
	for want, misuse := range map[string]func(){
		"heap is nil": func() { gc.New(nil) },
		"overwritten": func() {
			heap := uobject.NewHeap()
			*rooted[Node](heap, "A") = Node{}
			gc.New(heap).Collect()
		},
		"OnError":       func() { gc.OnError(nil) },
		"Pace(-1, 0)":   func() { gc.Pace(-1, 0) },
		"Pace(NaN, 0)":  func() { gc.Pace(math.NaN(), 0) },
		"Pace(0.5, -1)": func() { gc.Pace(0.5, -1) },
	} {
		func() {
			defer func() {
				if err, _ := recover().(error); err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("want a panic with %q; got %v", want, err)
				}
			}()
			misuse()
		}()
	}
}

func TestStepReportsEachErrorOnce(t *testing.T) {
	for _, opts := range [][]gc.Option{nil, {gc.Stress()}} {
		var reported []error
		heap := uobject.NewHeap()
		c := gc.New(heap, append(opts, gc.OnError(func(err error) { reported = append(reported, err) }))...)
		uobject.New[Fragile](heap)
		uobject.New[Fragile](heap)
		for range 10 {
			c.Step(0)
		}
		uobject.New[Fragile](heap)
		if c.Collect().Err == nil || strings.Count(fmt.Sprint(reported), "cracked") != 2 {
			t.Errorf("Collect returned %v, and Step reported %v", c.Last().Err, reported)
		}
	}
}
