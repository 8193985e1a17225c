package uobject_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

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
