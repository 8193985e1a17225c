package uobject_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Crate struct {
	uobject.Object
	Weight int `uprop:"readonly"`
	Labels []string
}

var _ = uclass.Register[Crate]("suspend.Crate", uobject.ObjectClass)

func ExampleSuspend() {
	heap := uobject.NewHeap()
	crate, _ := uobject.NewNamed[Crate](heap, "Crate")

	fmt.Println(uobject.Suspend(crate), uobject.IsValid(crate), uobject.Find[Crate](heap, "Crate") == nil)
	fmt.Println(uobject.Resume(crate), uobject.IsValid(crate), uobject.Find[Crate](heap, "Crate") == crate)
	// Output:
	// <nil> false true
	// <nil> true true
}

func ExampleStateOf() {
	crate := uobject.New[Crate](uobject.NewHeap())
	state, _ := uobject.StateOf(crate)
	crate.Weight = 12
	fmt.Println(state.KeepChanged())

	crate.Labels = []string{"fragile"}
	fmt.Println(state.Swap(), crate.Weight, crate.Labels)
	fmt.Println(state.Swap(), crate.Weight, crate.Labels)
	// Output:
	// true
	// <nil> 0 [fragile]
	// <nil> 12 [fragile]
}

func TestSuspensionsNest(t *testing.T) {
	heap := uobject.NewHeap()
	outer, _ := uobject.NewNamed[Crate](heap, "Outer")
	first, second := uobject.Subobject[Crate](outer, "First"), uobject.Subobject[Crate](outer, "Second")
	weak := uobject.MakeWeak(second)
	expect := func(err error, wantErr bool, valid ...*Crate) {
		t.Helper()
		if got := slices.Collect(uobject.All[Crate](heap)); (err != nil) != wantErr || !slices.Equal(got, valid) {
			t.Fatalf("got %v and %d valid objects, want %d", err, len(got), len(valid))
		}
		if err := gc.Check(heap); err != nil {
			t.Fatal(err)
		}
		if (weak.Get() != nil) != uobject.IsValid(second) || uobject.MakeWeak(second) != weak {
			t.Fatal("the weak reference does not follow its object")
		}
	}
	expect(uobject.Suspend(first), false, outer, second)
	expect(uobject.Suspend(first), true, outer, second)
	expect(uobject.Suspend(outer), false)
	expect(uobject.Resume(first), true)
	expect(uobject.Resume(second), true)
	expect(uobject.Resume(outer), false, outer, second)
	expect(uobject.Resume(first), false, outer, first, second)
	expect(uobject.Resume(nil), true, outer, first, second)

	expect(uobject.Suspend(second), false, outer, first)
	uobject.Destroy(outer)
	expect(uobject.Resume(second), true)
}

func TestSuspendedObjectsAreFreed(t *testing.T) {
	heap := uobject.NewHeap()
	loose, rooted := uobject.New[Crate](heap), uobject.New[Crate](heap)
	heap.AddRoot(rooted)
	if uobject.Suspend(loose) != nil || uobject.Suspend(rooted) != nil {
		t.Fatal("Suspend failed")
	}
	if stats := gc.New(heap).Collect(); stats.Freed != 1 || uobject.Resume(loose) == nil {
		t.Errorf("a collection: %v", stats)
	}
	if err := heap.Close(); err != nil || heap.Len() != 0 {
		t.Errorf("Close: %v, with %d left", err, heap.Len())
	}
}
