package gc_test

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"weak"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/uobject"
)

// A diary logs "b" and "f" with an object's name for its BeginDestroy and FinishDestroy.
type diary []string

func (d *diary) object(outer uobject.Outer, name string) *Hooked {
	h := named[Hooked](outer, name)
	h.begin = func() { *d = append(*d, "b"+name) }
	h.finish = func() { *d = append(*d, "f"+name) }
	return h
}

func TestHookOrder(t *testing.T) {
	for name, end := range map[string]func(*uobject.Heap, *gc.Collector){
		"Collect": func(_ *uobject.Heap, c *gc.Collector) { c.Collect(); c.Collect() },
		"Close":   func(heap *uobject.Heap, _ *gc.Collector) { _ = heap.Close() },
		"Step": func(_ *uobject.Heap, c *gc.Collector) {
			for !c.Step(0) {
			}
		},
		"Step, then Collect": func(_ *uobject.Heap, c *gc.Collector) { c.Step(0); c.Collect() },
		"Step, then Close":   func(heap *uobject.Heap, c *gc.Collector) { c.Step(0); _ = heap.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			heap, c := newWorld(t)
			var log diary
			level := log.object(heap, "L")
			log.object(log.object(level, "A"), "S")
			log.object(level, "B")
			log.object(heap, "X")
			end(heap, c)
			wantText(t, log, "[bS bA bB bL bX fS fA fB fL fX]")
			wantText(t, heap.Len(), "0")
		})
	}
}

func TestHooksFindTheirFellowsWhole(t *testing.T) {
	heap, c := newWorld(t)
	a, b := named[Hooked](heap, "A"), named[Hooked](heap, "B")
	a.Direct, b.Direct = &b.Box, &a.Box
	var saw string
	b.finish = func() { saw = fmt.Sprint(b.Direct.Direct.Path(), " ", uobject.IsValid(a)) }
	collect(t, c, 0, 2)
	wantText(t, saw, "B false")
}

func TestAnObjectThatIsNotReady(t *testing.T) {
	heap, c := newWorld(t)
	var log diary
	ready := false
	log.object(log.object(heap, "L"), "T").ready = func() bool { return ready }
	log.object(heap, "X")
	wantText(t, collect(t, c, 0, 1).Waiting, "2")
	collect(t, c, 0, 0)
	if !c.Step(1e9) {
		t.Error("a step waited")
	}
	wantText(t, log, "[bT bL bX fX]")
	ready = true
	c.Step(1e9)
	wantText(t, log, "[bT bL bX fX fT fL]")
	if last := c.Last(); last.Cycle != 2 || last.Freed != 2 || last.Waiting != 0 {
		t.Errorf("want no new mark; got %v", last)
	}
}

func TestAnOuterThatDiesWhileItsInnerWaits(t *testing.T) {
	heap, c := newWorld(t, gc.Manual())
	outer, ready := rooted[Box](heap, "L"), false
	uobject.New[Hooked](outer).ready = func() bool { return ready }
	collect(t, c, 1, 0)
	uobject.Destroy(outer)
	c.Step(1e9)
	ready = true
	collect(t, c, 0, 2)
}

func TestCloseWaitsForNothing(t *testing.T) {
	heap, _ := newWorld(t)
	var log diary
	log.object(heap, "T").ready = func() bool { return false }
	wantText(t, heap.Close(), "T was finished before it was ready")
	wantText(t, log, "[bT fT]")
	collect(t, gc.New(heap), 0, 0)
}

func TestAPanickingHookIsReportedAndTheOthersRun(t *testing.T) {
	heap, c := newWorld(t)
	var log diary
	a, b := log.object(heap, "A"), log.object(heap, "B")
	a.begin, b.ready = func() { panic(io.EOF) }, func() bool { panic("no idea") }
	stats := c.Collect()
	wantText(t, stats.Err, "BeginDestroy of A panicked: EOF\nReadyForFinishDestroy of B panicked: no idea")
	wantText(t, log, "[bB fA fB]")
	if stats.Freed != 2 || !errors.Is(stats.Err, io.EOF) || !strings.HasSuffix(stats.String(), "no idea") {
		t.Error(stats)
	}
	collect(t, c, 0, 0)
}

func TestAHookCreatesButCannotRevive(t *testing.T) {
	heap, c := newWorld(t)
	root, h := rooted[Box](heap, "A"), uobject.New[Hooked](heap)
	h.begin = func() {
		heap.AddRoot(h)
		root.Direct, root.hidden = uobject.New[Box](heap), &h.Box
	}
	collect(t, c, 1, 1)
	if collect(t, c, 2, 0); uobject.IsValid(h) || root.hidden != nil {
		t.Error("it came back")
	}
}

func TestCollectingFromAHookIsHarmless(t *testing.T) {
	heap, c := newWorld(t, gc.Manual())
	var log diary
	reenter := func() {
		for !c.Step(0) {
		}
		if c.Collect().Cycle != 0 || gc.New(heap).Collect().Cycle != 0 || heap.Close() == nil {
			t.Error("a hook got to collect or close")
		}
	}
	rooted[Hooked](heap, "R").references = func(func(uobject.Any)) { reenter() }
	log.object(heap, "A").begin = reenter
	log.object(heap, "B")
	collect(t, c, 1, 2)
	wantText(t, log, "[bB fA fB]")
	c.Step(1e9)
	wantText(t, c.Last().Cycle, "2") // the request stood
	uobject.Find[Hooked](heap, "R").references = nil
}

func TestCollectingDuringPostInitOrDuplicate(t *testing.T) {
	heap, c := newWorld(t)
	original := uobject.New[Eager](heap)
	copied, err := uobject.Duplicate(original, heap)
	if err != nil || !uobject.IsValid(original.Part) || !uobject.IsValid(copied.Part) {
		t.Fatalf("something under way was freed: %v", err)
	}
	collect(t, c, 0, 4)
}

func TestAMovedItemOutlivesItsLevel(t *testing.T) {
	heap, c := newWorld(t)
	player, level := rooted[Box](heap, "Player"), rooted[Box](heap, "Level")
	player.Direct = named[Box](level, "Sword")
	if err := uobject.Move(player.Direct, player, "Sword"); err != nil {
		t.Fatal(err)
	}
	uobject.Destroy(level)
	collect(t, c, 2, 1)
	wantText(t, player.Direct.Path(), "Player.Sword")
}

func TestAHandlerThatUnbindsDestroysBindsAndCollects(t *testing.T) {
	heap, c := newWorld(t)
	door := rooted[Box](heap, "Door")
	var log diary
	bind := func(name string, then func()) {
		if err := door.Fired.Bind(rooted[Box](heap, name), func(int) { call(then); log = append(log, name) }); err != nil {
			t.Fatal(err)
		}
	}
	bind("A", func() {
		door.Fired.Unbind(uobject.Find[Box](heap, "A"))
		uobject.Destroy(uobject.Find[Box](heap, "B"))
		bind("D", nil)
		collect(t, c, 4, 1)
	})
	bind("B", nil)
	bind("C", nil)
	for _, want := range []string{"[A C]", "[A C C D]"} {
		if err := door.Fired.Broadcast(0); err != nil {
			t.Fatal(err)
		}
		wantText(t, log, want)
	}
}

func TestAStalePointerPinsNoWorld(t *testing.T) {
	build := func() (stale *Box, rest weak.Pointer[Box], world weak.Pointer[uobject.Heap]) {
		heap := uobject.NewHeap()
		other := uobject.New[Box](heap)
		stale = uobject.New[Box](other)
		for _, way := range containers {
			way.put(stale, other)
		}
		stale.Label, stale.Nested.Inner.N = "kept", 7
		stale.Untraced, stale.Weak, stale.captured = other, uobject.MakeWeak(other), func() *Box { return other }
		_ = stale.Fired.Bind(other, func(int) { other.Label = "" })
		collect(t, gc.New(heap), 0, 2)
		return stale, weak.Make(other), weak.Make(heap)
	}
	stale, rest, world := build()
	if runtime.GC(); rest.Value() != nil || world.Value() != nil {
		t.Error("Go can't take back the rest")
	}
	wantText(t, fmt.Sprint(stale.Label, stale.Nested.Inner.N), "kept7")
}

func TestACollectorPinsNothingThatItFreed(t *testing.T) {
	heap, c := newWorld(t)
	root := rooted[Box](heap, "A")
	var freed []weak.Pointer[Box]
	for _, way := range containers {
		b := uobject.New[Box](heap)
		way.put(root, b)
		c.Collect()
		uobject.Destroy(b)
		c.Collect()
		freed = append(freed, weak.Make(b))
	}
	runtime.GC()
	for i, b := range freed {
		if b.Value() != nil {
			t.Errorf("%s: still in Go's memory", containers[i].name)
		}
	}
	runtime.KeepAlive(c)
}
