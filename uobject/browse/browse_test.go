package browse_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/uobject/browse"
)

type Actor struct {
	uobject.Object
	Target *Actor
	Stats  struct{ Rolls []int }
}

type Lamp struct{ uobject.Object }

type Car struct {
	Actor
	Light *Lamp
}

func (c *Car) PostInit() { c.Light = uobject.Subobject[Lamp](c, "Light") }

var (
	ActorClass = uclass.Register[Actor]("game.Actor", uobject.ObjectClass)
	LampClass  = uclass.Register[Lamp]("game.Lamp", uobject.ObjectClass)
	CarClass   = uclass.Register[Car]("game.Car", ActorClass)
)

func ExampleAppendName() {
	lamp := uobject.New[Lamp](uobject.NewHeap())
	fmt.Printf("%s\n", browse.AppendName([]byte("found "), lamp))
	// Output: found Lamp#1
}

func ExampleScan() {
	heap := uobject.NewHeap()
	uobject.New[Car](heap)
	uobject.New[Actor](heap)
	stopped := 0
	for position, obj := range browse.Scan(heap, 0) {
		if stopped = position; obj.Class() == LampClass {
			break
		}
	}
	for _, obj := range browse.Scan(heap, stopped) {
		fmt.Println(obj.Path())
	}
	// Output:
	// Car#1.Light
	// Actor#3
}

func ExampleInnerPage() {
	level := uobject.New[uobject.Object](uobject.NewHeap())
	for range 100 {
		uobject.New[Lamp](level)
	}
	for _, obj := range browse.InnerPage(level, 10, 2) {
		fmt.Printf("%s\n", browse.AppendName(nil, obj))
	}
	// Output:
	// Lamp#12
	// Lamp#13
}

func ExamplePeek() {
	heap := uobject.NewHeap()
	hero := uobject.New[Actor](heap)
	hero.Target = uobject.New[Actor](heap)
	hero.Target.Stats.Rolls = make([]int, 1_000_000)
	view, _ := browse.Peek(hero, "Target.Stats.Rolls")
	fmt.Println(view.Type, view.Value.Len(), view.Holder.UObject().Name())
	// Output: []int 1000000 Actor#2
}

func TestBrowsingSkipsTheInvalid(t *testing.T) {
	heap := uobject.NewHeap()
	level := uobject.New[uobject.Object](heap)
	var live []*uobject.Object
	for i := range 600 {
		if obj := uobject.New[uobject.Object](level); i%3 == 0 {
			uobject.Destroy(obj)
		} else if i%5 == 0 {
			uobject.Suspend(obj)
		} else {
			live = append(live, obj)
		}
	}
	var paged, scanned []*uobject.Object
	for skip := 0; skip < 600; skip += 7 {
		paged = append(paged, browse.InnerPage(level, skip, 7)...)
	}
	for _, obj := range browse.Scan(heap, -1) {
		scanned = append(scanned, obj)
	}
	if !slices.Equal(paged, live) || !slices.Equal(scanned[1:], live) {
		t.Errorf("paged %d and scanned %d of %d inner objects", len(paged), len(scanned)-1, len(live))
	}
	if page := browse.InnerPage(nil, 0, 1); page != nil {
		t.Errorf("no object has inner objects %v", page)
	}
}

func TestAppendNameStoresNothing(t *testing.T) {
	heap := uobject.NewHeap()
	car := uobject.New[Car](heap)
	if name := browse.AppendName(nil, car); uobject.Find[Car](heap, string(name)) != nil {
		t.Errorf("%s was stored", name)
	}
	for _, obj := range []*uobject.Object{car.UObject(), car.Light.UObject(), uobject.DefaultObject(CarClass).UObject(), {}} {
		if got := string(browse.AppendName([]byte("a "), obj)); got != "a "+obj.Name() {
			t.Errorf("got %q for %q", got, obj.Name())
		}
	}
}
