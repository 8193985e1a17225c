package gc_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/uobject"
)

// mustFinish is finish for a collection that might never end.
func mustFinish(t *testing.T, c *gc.Collector, limit int, between func()) {
	t.Helper()
	for steps := 0; !c.Step(0); steps++ {
		if steps == limit {
			t.Fatalf("not done after %d steps: %v", limit, c.Last())
		}
		between()
	}
}

func manyPairs(box *Box) map[int]pair {
	pairs := map[int]pair{}
	for i := range 3000 {
		pairs[i] = pair{i, box}
	}
	return pairs
}

// notAMap would give a map's reader wild pointers.
func notAMap() any { return &[8]int{9, -1, 9, -1, 9, -1, 9, -1} }

func TestAnInterfaceMayChangeItsTypeWhileItsMapIsMarked(t *testing.T) {
	for at := range 20 {
		heap, c := newWorld(t, gc.Incremental())
		root, kept := rooted[Box](heap, "A"), uobject.New[Box](heap)
		root.dynamic = manyPairs(kept)
		for range at {
			c.Step(0)
		}
		root.dynamic, root.Direct = notAMap(), kept
		finish(c, nil)
		wantText(t, uobject.IsValid(kept), "true")
	}
}

func TestAnInterfaceMayChangeItsTypeWhileItIsSearched(t *testing.T) {
	// The padding moves the place at which the first step stops.
	for padding := 150; padding < 520; padding++ {
		heap, _ := newWorld(t)
		root, target := rooted[Box](heap, "A"), uobject.New[Box](heap)
		root.Things = append(make([]any, padding/2), map[int]pair{1: {1, target}})
		root.List = make([]*Box, padding%2*3)
		found := 0
		search := gc.BeginReferrers(target, func(gc.Reference) { found++ })
		search.Step(0)
		root.Things[padding/2] = notAMap()
		for !search.Step(0) {
		}
		if found > 1 {
			t.Fatalf("%d references", found)
		}
	}
}

func TestAMarkEndsThoughTheGameSwapsMapsInEachFrame(t *testing.T) {
	heap, c := newWorld(t, gc.Incremental())
	root, kept := rooted[Box](heap, "A"), uobject.New[Box](heap)
	root.Records = manyPairs(kept)
	spare := manyPairs(kept)
	mustFinish(t, c, 200, func() { root.Records, spare = spare, root.Records })
	wantText(t, uobject.IsValid(kept), "true")
}

func TestAMarkEndsThoughTheHeapOutgrowsIt(t *testing.T) {
	heap, c := newWorld(t, gc.Incremental())
	for range 1000 {
		uobject.New[Crate](heap)
	}
	for c.Step(0); c.Last().Live == 0; c.Step(0) {
		if heap.Len() > 200_000 {
			t.Fatalf("the first mark goes on: %v", c.Last())
		}
		for range 260 {
			uobject.New[Crate](heap)
		}
	}
}

func TestShortLivedObjectsDoNotPutOffAVerdictForEver(t *testing.T) {
	heap, c := newWorld(t, gc.Incremental())
	dropped := uobject.New[Box](heap)
	for frame := 0; uobject.IsValid(dropped); frame++ {
		if frame == 50 {
			t.Fatalf("it still lives: %v", c.Last())
		}
		c.Step(1 << 40)
		for range 500 {
			uobject.Destroy(uobject.New[Node](heap))
		}
	}
}

func TestTheCondemnedDieTogetherThoughAnOuterIsDestroyed(t *testing.T) {
	heap, c := newWorld(t, gc.Incremental())
	outer := rooted[Box](heap, "Outer")
	hooked, part := uobject.New[Hooked](outer), uobject.New[Box](heap)
	hooked.Direct, part.Direct = part, outer
	whole := false
	hooked.begin = func() { whole = hooked.Direct == part && part.Direct == outer }
	for uobject.IsValid(hooked) {
		c.Step(0)
	}
	uobject.Destroy(outer)
	for range 2 {
		c.Request()
		finish(c, nil)
	}
	if why := core.HeaderOf(hooked).CheckAlive(); !whole || heap.Len() != 0 || !strings.Contains(why.Error(), "unreachable") {
		t.Errorf("whole: %v; %d objects are left; %v", whole, heap.Len(), why)
	}
}

func TestKeepingAFreedObjectDoesNotBringItIntoAMark(t *testing.T) {
	g := newHopper(t, 1)
	keeper := g.yard.Holders[5]
	_, err := g.vm.Call("keep", 1, keeper, g.newCrate())
	g.check(err)
	uobject.Destroy(keeper)
	g.collector.Collect()
	g.collector.Request()
	g.collector.Step(0)
	core.HeaderOf(g.yard).Keep(core.HeaderOf(keeper))
	finish(g.collector, nil)
	g.check(gc.Check(g.heap))
}

func TestStressChecksTheHeapBeforeEachMarkOverFrames(t *testing.T) {
	heap := uobject.NewHeap()
	var reported error
	c := gc.New(heap, gc.Incremental(), gc.Stress(), gc.OnError(func(err error) { reported = err }))
	root, unseen := rooted[Box](heap, "A"), uobject.New[Box](heap)
	finish(c, nil)
	root.Direct = unseen
	finish(c, nil)
	if !strings.Contains(fmt.Sprint(reported), "A: Direct holds a test.Box that was already freed") {
		t.Errorf("got %v", reported)
	}
}

func TestCheckNamesAFieldThatHoldsACopy(t *testing.T) {
	heap := uobject.NewHeap()
	root, original := rooted[Box](heap, "A"), named[Box](heap, "B")
	copied := new(Box)
	reflect.ValueOf(copied).Elem().Set(reflect.ValueOf(original).Elem()) // go vet refuses *copied = *original
	root.Things = []any{nil, copied}
	wantText(t, gc.Check(heap), "gc: check: A: Things[1] holds a copy of a test.Box, which is no object; make one with uobject.Duplicate")
}
