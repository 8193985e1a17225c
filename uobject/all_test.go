package uobject_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/marrow/marrow/cast"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/uobject/browse"
)

func TestAllAgreesWithAWalkOfTheHeap(t *testing.T) {
	heap, random := uobject.NewHeap(), rand.New(rand.NewPCG(1, 2))
	classes := []*uclass.Class{uobject.ObjectClass, uobject.ObjectClass, uobject.ObjectClass, uobject.ObjectClass, ActorClass, uclass.Of[Sheet]()}
	var objects []uobject.Any
	for range 300 {
		for range 5 {
			objects = append(objects, must(uobject.NewOf(classes[random.IntN(len(classes))], heap)))
			heap.AddRoot(objects[len(objects)-1])
			uobject.Destroy(objects[random.IntN(len(objects))])
		}
		if random.IntN(4) == 0 {
			gc.New(heap).Collect()
		}
		class := classes[random.IntN(len(classes))]
		var want []uobject.Any
		for _, obj := range browse.Scan(heap, 0) {
			if obj.Class().IsChildOf(class) {
				want = append(want, obj.Self())
			}
		}
		if got := slices.Collect(uobject.AllOf(heap, class)); !slices.Equal(got, want) {
			t.Fatalf("%d of %s, want %d", len(got), class, len(want))
		}
	}
}

func TestSearchesAgreeWithInner(t *testing.T) {
	heap, random := uobject.NewHeap(), rand.New(rand.NewPCG(3, 4))
	owner := uobject.New[uobject.Object](heap)
	heap.AddRoot(owner)
	var objects []uobject.Any
	for step := range 6000 {
		class := uobject.ObjectClass
		if random.IntN(40) == 0 {
			class = TorchClass
		}
		objects = append(objects, must(uobject.NewOf(class, owner)))
		heap.AddRoot(objects[len(objects)-1])
		obj := objects[len(objects)-1-random.IntN(min(len(objects), 200))]
		if torch := uobject.Component[Torch](owner); torch != nil && random.IntN(20) == 0 {
			obj = torch
		}
		switch random.IntN(6) {
		case 0:
			uobject.Suspend(obj)
		case 1:
			_ = uobject.Resume(obj)
		case 2:
			_ = uobject.Move(obj, heap, "")
		case 3:
			_ = uobject.Move(obj, owner, "")
		default:
			uobject.Destroy(obj)
		}
		if step%500 == 0 {
			gc.New(heap).Collect()
		}

		var first *Torch
		for inner := range uobject.Inner(owner) {
			first = cmp.Or(first, cast.To[Torch](inner))
		}
		if got := uobject.Component[Torch](owner); got != first {
			t.Fatalf("step %d: the component is %v, want %v", step, got, first)
		}
		if step%50 != 49 {
			continue
		}
		torches := 0
		for _, obj := range browse.Scan(heap, 0) {
			if obj.Class() == TorchClass {
				torches++
			}
		}
		all, with := slices.Collect(uobject.All[Torch](heap)), slices.Collect(uobject.AllWith[interface{ Burn() string }](heap))
		if len(all) != torches || len(with) != torches {
			t.Fatalf("step %d: %d and %d torches, want %d", step, len(all), len(with), torches)
		}
	}
}

// If a search passed again what earlier ones have passed, this would take many minutes.
func TestFindingOneAtATimeIsLinear(t *testing.T) {
	const n = 300_000
	heap := uobject.NewHeap()
	owner := uobject.New[uobject.Object](heap)
	for range n {
		uobject.New[uobject.Object](owner)
		if uobject.Component[Torch](owner) != nil {
			t.Fatal("found a torch among none")
		}
	}
	for name, find := range map[string]func() *Torch{
		"Component": func() *Torch { return uobject.Component[Torch](owner) },
		"All": func() *Torch {
			for torch := range uobject.All[Torch](heap) {
				return torch
			}
			return nil
		},
	} {
		for range n {
			uobject.New[Torch](owner)
		}
		found := 0
		for torch := find(); torch != nil; torch = find() {
			uobject.Destroy(torch)
			found++
		}
		if found != n {
			t.Errorf("%s found %d", name, found)
		}
	}
}

type Torch struct{ uobject.Object }

func (*Torch) Burn() string { return "burning" }

var TorchClass = uclass.Register[Torch]("all.Torch", uobject.ObjectClass)

func ExampleAllOf() {
	heap := uobject.NewHeap()
	uobject.New[Torch](heap)
	for obj := range uobject.AllOf(heap, heap.FindClass("all.Torch")) {
		fmt.Println(obj.UObject().Name())
	}
	// Output: Torch#1
}

func ExampleAllWith() {
	type Burner interface{ Burn() string }
	heap := uobject.NewHeap()
	uobject.New[uobject.Object](heap)
	uobject.New[Torch](heap)
	for burner := range uobject.AllWith[Burner](heap) {
		fmt.Println(burner.Burn())
	}
	// Output: burning
}

func ExampleComponent() {
	hero := uobject.New[uobject.Object](uobject.NewHeap())
	uobject.Subobject[uobject.Object](hero, "Hat")
	fmt.Println(uobject.Component[Torch](hero) == nil)
	uobject.Subobject[Torch](hero, "Light")
	fmt.Println(uobject.Component[Torch](hero).Name())
	// Output:
	// true
	// Light
}
