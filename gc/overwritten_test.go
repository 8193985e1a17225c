package gc_test

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"testing"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

// assign hides *to = *from from go vet.
func assign[T any](to, from *T) { *to = *from }

func panicOf(do func()) (err error) {
	defer func() { err, _ = recover().(error) }()
	do()
	return nil
}

// Each object of a small tree is overwritten by each other one, and by a zero value.
func TestOverwrittenObjectsAreDiagnosed(t *testing.T) {
	uses := map[string]func(heap *uobject.Heap, obj *Box){
		"nothing":   func(*uobject.Heap, *Box) {},
		"destroy":   func(_ *uobject.Heap, obj *Box) { uobject.Destroy(obj) },
		"move":      func(heap *uobject.Heap, obj *Box) { _ = uobject.Move(obj, heap, "Moved") },
		"duplicate": func(heap *uobject.Heap, obj *Box) { _, _ = uobject.Duplicate(obj, heap) },
		"suspend":   func(_ *uobject.Heap, obj *Box) { uobject.Suspend(obj); _ = uobject.Resume(obj) },
		"save":      func(_ *uobject.Heap, obj *Box) { _ = serialize.Save(io.Discard, obj) },
		"look": func(heap *uobject.Heap, obj *Box) {
			_ = fmt.Sprint(obj.UObject().Path(), obj.UObject().Outer() == nil, len(slices.Collect(uobject.All[Box](heap))),
				gc.WhyAlive(obj), gc.Referrers(obj), gc.Roots(heap), gc.TakeCensus(heap), gc.WriteDOT(io.Discard, heap))
		},
	}
	const size = 5
	for name, use := range uses {
		for i := range size * (size + 1) * size * 3 {
			to, from, used, state := i%size, i/size%(size+1), i/size/(size+1)%size, i/size/(size+1)/size
			if to == from {
				continue
			}
			heap := uobject.NewHeap()
			top := rooted[Box](heap, "Top")
			middle := named[Box](top, "Middle")
			all := []*Box{top, middle, named[Box](middle, "Low"), named[Box](top, "Side"), rooted[Box](heap, "Other"), {}}
			if state == 1 {
				top.List, all[4].List = all[:size], all[2:3]
			} else if state == 2 {
				uobject.Destroy(all[to])
			}
			assign(all[to], all[from])
			what := fmt.Sprintf("%d over %d in state %d, then %s on %d", from, to, state, name, used)
			if err := panicOf(func() { use(heap, all[used]) }); err != nil && !errors.Is(err, core.ErrOverwritten) {
				t.Fatalf("%s: %v", what, err)
			}
			errs := []error{gc.Check(heap), panicOf(func() { gc.New(heap).Collect() }), heap.Close()}
			if slices.ContainsFunc(errs, func(err error) bool { return !errors.Is(err, core.ErrOverwritten) }) || heap.Len() != 0 {
				t.Fatalf("%s: %d objects are left, and Check, Collect and Close gave %v", what, heap.Len(), errs)
			}
		}
	}
}

func TestCloseSurvivesAnOldCopyAssignedBack(t *testing.T) {
	heap := uobject.NewHeap()
	obj, old := named[Box](rooted[Box](heap, "A"), "B"), new(Box)
	assign(old, obj)
	if err := uobject.Move(obj, heap, "C"); err != nil {
		t.Fatal(err)
	}
	assign(obj, old)
	if err := heap.Close(); !errors.Is(err, core.ErrOverwritten) || heap.Len() != 0 {
		t.Errorf("%d objects are left: %v", heap.Len(), err)
	}
}
