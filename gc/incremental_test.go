package gc_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/uobject"
)

// finish steps through one collection, and counts the steps.
func finish(c *gc.Collector, between func()) (steps int) {
	for steps = 1; !c.Step(0); steps++ {
		call(between)
	}
	return steps
}

// newBigWorld returns a heap that is too large to confirm its suspects at once, after its first collection.
func newBigWorld(t *testing.T, opts ...gc.Option) (*Node, *gc.Collector) {
	heap, c := newWorld(t, append(opts, gc.Incremental(), gc.Remember(100))...)
	root := rooted[Node](heap, "Root")
	for range 8000 {
		root.Links = append(root.Links, uobject.New[Node](heap))
	}
	finish(c, nil)
	return root, c
}

func pauses(c *gc.Collector) (n int) {
	for _, stats := range c.Recent() {
		if stats.Confirm > 0 {
			n++
		}
	}
	return n
}

func TestAGameThatDestroysWhatItKillsNeverPauses(t *testing.T) {
	root, c := newBigWorld(t)
	random := rand.New(rand.NewPCG(1, 1))
	for c.Last().Cycle < 10 {
		for range 8 {
			i, j := random.IntN(len(root.Links)), random.IntN(len(root.Links))
			uobject.Destroy(root.Links[i])
			root.Links[i] = root.Links[j] // which may hop behind the trace
			root.Links[j] = uobject.New[Node](root.Heap())
			if i == j {
				root.Links[i] = root.Links[j]
			}
		}
		c.Step(0)
	}
	if pauses(c) > 0 || root.Heap().Len() > 14000 {
		t.Errorf("%d pauses, and %d objects", pauses(c), root.Heap().Len())
	}
}

func TestDroppedObjectsDieOnceTheyAreWorthAPause(t *testing.T) {
	root, c := newBigWorld(t, gc.Pace(0, 1))
	few := root.Links[0]
	root.Links = root.Links[1:]
	for range 3 {
		root.Next = uobject.New[Node](root)
		root.Links = append(root.Links, root.Next)
		finish(c, nil)
	}
	if c.Last().Suspects != 1 || pauses(c) > 0 || !uobject.IsValid(few) {
		t.Fatalf("one object was worth a pause: %v", c.Last())
	}
	root.Links = root.Links[1000:]
	root.Links = append(root.Links, uobject.New[Node](root))
	finish(c, nil)
	if pauses(c) > 0 {
		t.Fatalf("they had not lasted: %v", c.Last())
	}
	finish(c, nil)
	if pauses(c) != 1 || c.Last().Freed != 1001 {
		t.Errorf("they have lasted: %v", c.Last())
	}
}

func TestOneDroppedObjectDiesInTheEnd(t *testing.T) {
	root, c := newBigWorld(t)
	dropped := root.Links[0]
	root.Links[0] = nil
	for range 6000 {
		c.Step(time.Second)
	}
	if uobject.IsValid(dropped) {
		t.Error("it still lives")
	}
}

func TestEveryLargeThingTakesManySteps(t *testing.T) {
	const n = 30_000
	for name, put := range map[string]func(root, box *Box, i int){
		"slice":   func(root, box *Box, _ int) { root.List = append(root.List, box) },
		"structs": func(root, box *Box, i int) { root.Pairs = append(root.Pairs, pair{i, box}) },
		"map":     func(root, box *Box, i int) { root.ByName[fmt.Sprint(i)] = box },
		"keys":    func(root, box *Box, i int) { root.ByPair[pair{i, box}] = i },
		"boxes":   func(root, box *Box, i int) { root.Things = append(root.Things, pair{i, box}) },
	} {
		heap, c := newWorld(t, gc.Incremental())
		root, box := rooted[Box](heap, "A"), uobject.New[Box](heap)
		root.ByName, root.ByPair = map[string]*Box{}, map[pair]int{}
		for i := range n {
			put(root, box, i)
		}
		uobject.Destroy(box)
		if steps := finish(c, nil); steps < n/1000 || c.Last().Cleared != n {
			t.Errorf("%s: %d steps for %v", name, steps, c.Last())
		}
	}
}

func TestAContainerThatLeavesItsFieldIsReadNoFurther(t *testing.T) {
	for handOver := range 30 {
		heap, c := newWorld(t, gc.Incremental())
		root, dead := rooted[Box](heap, "A"), uobject.New[Box](heap)
		root.Records = map[int]pair{}
		for i := range 3000 {
			root.List, root.Records[i] = append(root.List, dead), pair{i, dead}
		}
		uobject.Destroy(dead)
		for range handOver {
			c.Step(0)
		}
		list, records := root.List, root.Records
		listThen, recordsThen := slices.Clone(list), maps.Clone(records)
		root.List, root.Records = nil, nil
		finish(c, nil)
		if !slices.Equal(list, listThen) || !maps.Equal(records, recordsThen) {
			t.Fatalf("what left after %d steps was changed", handOver)
		}
	}
}

func TestAnObjectThatTheTraceMissedLosesItsDeadToo(t *testing.T) {
	root, c := newBigWorld(t, gc.Pace(0, 1))
	missed, dead := root.Links[0], root.Links[1]
	root.Links[0], missed.Next = nil, dead
	uobject.Destroy(dead)
	finish(c, nil)
	if !uobject.IsValid(missed) || missed.Next != nil {
		t.Errorf("valid: %v; %v", uobject.IsValid(missed), c.Last())
	}
}

func TestTheCondemnedAllDieAtOnce(t *testing.T) {
	heap, c := newWorld(t, gc.Incremental())
	top := named[Box](heap, "Top")
	var last *Box
	for range 1000 {
		last = uobject.New[Box](top)
	}
	weak := uobject.MakeWeak(last)
	for c.Last().Confirm == 0 {
		c.Step(0)
	}
	for range 3 {
		if uobject.IsValid(last) || weak.Get() != nil || uobject.Find[Box](heap, "Top") != nil || len(slices.Collect(uobject.All[Box](heap))) > 0 {
			t.Fatal("one can still be found")
		}
		c.Step(0)
	}
	heir := rooted[Box](heap, "Top")
	if steps := finish(c, func() { wantText(t, gc.Check(heap), "<nil>") }); steps < 10 || uobject.Find[Box](heap, "Top") != heir || heap.Len() != 1 {
		t.Errorf("after %d steps there are %d objects", steps, heap.Len())
	}
}

func TestADestroyHookFindsWhatOnlyItsObjectHeld(t *testing.T) {
	for at := range 12 {
		heap, c := newWorld(t, gc.Incremental())
		root, hooked, part := rooted[Box](heap, "A"), uobject.New[Hooked](heap), uobject.New[Box](heap)
		root.Any, hooked.Direct, part.Direct = hooked, part, root
		ran := false
		hooked.begin = func() { ran = hooked.Direct == part && part.Direct == root }
		for range at {
			c.Step(0)
		}
		root.Any = nil
		uobject.Destroy(hooked)
		for range 2 {
			c.Request()
			finish(c, nil)
		}
		if !ran || heap.Len() != 1 {
			t.Errorf("destroyed after %d steps: whole %v, %d objects left", at, ran, heap.Len())
		}
	}
}

func TestAnOuterOutlastsWhatWasDestroyedInsideItDuringAMark(t *testing.T) {
	for at := range 12 {
		heap, c := newWorld(t, gc.Incremental())
		outer := uobject.New[Hooked](heap)
		inner := uobject.New[Hooked](outer)
		var order []string
		outer.finish, inner.finish = func() { order = append(order, "outer") }, func() { order = append(order, "inner") }
		for range at {
			c.Step(0)
		}
		uobject.Destroy(inner)
		for range 2 {
			c.Request()
			finish(c, func() { wantText(t, gc.Check(heap), "<nil>") })
		}
		wantText(t, order, "[inner outer]")
	}
}

func TestAHeapMayCloseBetweenAnyTwoSteps(t *testing.T) {
	for at := range 20 {
		heap := uobject.NewHeap()
		c := gc.New(heap, gc.Incremental())
		for range 200 {
			uobject.New[Box](heap)
		}
		for range at {
			c.Step(0)
		}
		wantText(t, heap.Close(), "<nil>")
		finish(c, nil)
		wantText(t, heap.Len(), "0")
	}
}

func TestStressNamesTheFieldThatAPauseMissed(t *testing.T) {
	heap := uobject.NewHeap()
	var reported error
	c := gc.New(heap, gc.Incremental(), gc.Stress(), gc.OnError(func(err error) { reported = err }))
	liar, hidden, asked := rooted[Hooked](heap, "Liar"), uobject.New[Box](heap), 0
	liar.references = func(add func(uobject.Any)) {
		asked++
		if asked > 3 { // not in the check, the trace or the pause
			add(hidden)
		}
	}
	finish(c, nil)
	if reported == nil || !strings.Contains(reported.Error(), "missed Liar: AddReferences") || !uobject.IsValid(hidden) {
		t.Errorf("got %v", reported)
	}
}

func ExampleIncremental() {
	heap, _, boss := newGame()
	uobject.Destroy(boss)

	collector := gc.New(heap, gc.Incremental())
	for range 60 {
		// Update and draw the frame, and then:
		collector.Step(time.Millisecond)
	}
	fmt.Println(collector.Last().Freed, "freed; paused:", collector.Last().Confirm > 0)
	// Output: 1 freed; paused: false
}

func ExampleBeginWhyAlive() {
	_, _, boss := newGame()
	search := gc.BeginWhyAlive(boss)
	for !search.Step(time.Millisecond) { // in a game, once a frame
	}
	fmt.Println(len(search.Result()), "references")
	// Output: 3 references
}

func TestASearchGoesOnWhileTheGameChanges(t *testing.T) {
	heap, c := newWorld(t)
	root, target := rooted[Box](heap, "A"), named[Box](heap, "Target")
	root.Records = map[int]pair{}
	for i := range 5000 {
		root.Records[i] = pair{Box: uobject.New[Box](heap)}
	}
	holder := root.Records[7].Box
	holder.Direct = target
	search, steps := gc.BeginWhyAlive(target), 0
	for ; !search.Step(0); steps++ {
		uobject.Destroy(root.Records[100+steps].Box)
		root.Records[100+steps] = pair{Box: uobject.New[Box](heap)}
		if steps%50 == 0 {
			c.Collect()
		}
	}
	if wantText(t, search.Result(), "root A → Records[7].Box → Direct"); steps < 50 {
		t.Errorf("only %d steps", steps)
	}
	search = gc.BeginWhyAlive(target)
	search.Step(0)
	uobject.Destroy(target)
	wantText(t, search.Result(), "unreachable")
}

func TestASuspectThatWorkComesToHoldLives(t *testing.T) {
	for at := range 8 {
		heap, c := newWorld(t, gc.Incremental())
		inPostInit = func() {}
		original := uobject.New[Builder](heap)
		for range at {
			c.Step(0)
		}
		if !uobject.IsValid(original) {
			break
		}
		inPostInit = func() { finish(c, nil) }
		if _, err := uobject.Duplicate(original, heap); err != nil || !uobject.IsValid(original) {
			t.Errorf("after %d steps: valid %v, %v", at, uobject.IsValid(original), err)
		}
	}
}
