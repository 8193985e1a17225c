package gc_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

func ExampleBeginReferrers() {
	_, _, boss := newGame()
	search := gc.BeginReferrers(boss, func(r gc.Reference) { fmt.Println(r) })
	for !search.Step(time.Millisecond) {
		// The game has a frame.
	}
	// Output: Level.Hero: Target
}

type crowd struct {
	uobject.Object
	Members []*crowd
}

var _ = uclass.Register[crowd]("referrers.Crowd", uobject.ObjectClass)

func TestASearchForReferrersStopsInsideASliceAndOutlastsDeaths(t *testing.T) {
	heap := uobject.NewHeap()
	collector := gc.New(heap)
	target, doomed, last := uobject.New[crowd](heap), uobject.New[crowd](heap), uobject.New[crowd](heap)
	for _, holder := range []*crowd{doomed, last} {
		heap.AddRoot(holder)
		holder.Members = append(make([]*crowd, 100_000), target)
	}
	var found []gc.Reference
	search := gc.BeginReferrers(target, func(r gc.Reference) { found = append(found, r) })
	search.Step(0)
	uobject.Destroy(doomed)
	collector.Collect()
	steps := 0
	for !search.Step(0) {
		steps++
	}
	if len(found) != 1 || found[0].From != uobject.Any(last) || found[0].Path != "Members[100000]" || steps < 10 {
		t.Errorf("got %v in %d steps", found, steps)
	}
	if !gc.BeginReferrers(doomed, nil).Step(0) || !gc.BeginReferrers(nil, nil).Step(0) {
		t.Error("a search for no object has work to do")
	}
}
