package uobject_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

func ExampleScan() {
	heap := uobject.NewHeap()
	uobject.New[Car](heap)
	uobject.New[Actor](heap)
	stopped := 0
	for position, obj := range uobject.Scan(heap, 0) {
		if stopped = position; obj.Class() == LampClass {
			break
		}
	}
	for _, obj := range uobject.Scan(heap, stopped) {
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
	for _, obj := range uobject.InnerPage(level, 10, 2) {
		fmt.Printf("%s\n", obj.AppendName(nil))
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
	view, _ := uobject.Peek(hero, "Target.Stats.Rolls")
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
		paged = append(paged, uobject.InnerPage(level, skip, 7)...)
	}
	for _, obj := range uobject.Scan(heap, -1) {
		scanned = append(scanned, obj)
	}
	if !slices.Equal(paged, live) || !slices.Equal(scanned[1:], live) {
		t.Errorf("paged %d and scanned %d of %d inner objects", len(paged), len(scanned)-1, len(live))
	}
	if page := uobject.InnerPage(nil, 0, 1); page != nil {
		t.Errorf("no object has inner objects %v", page)
	}
}

func TestAppendNameStoresNothing(t *testing.T) {
	heap := uobject.NewHeap()
	car := uobject.New[Car](heap)
	if name := car.AppendName(nil); uobject.Find[Car](heap, string(name)) != nil {
		t.Errorf("%s was stored", name)
	}
	for _, obj := range []*uobject.Object{car.UObject(), car.Light.UObject(), uobject.DefaultObject(CarClass).UObject(), {}} {
		if got := string(obj.AppendName([]byte("a "))); got != "a "+obj.Name() {
			t.Errorf("got %q for %q", got, obj.Name())
		}
	}
}

type gridded struct {
	uobject.Object
	Tiles map[struct{ X, Y int }]string
	Cells map[[2]int]string
}

var _ = uclass.Register[gridded]("browse.Gridded", uobject.ObjectClass)

func TestKeysOfSeveralNumbers(t *testing.T) {
	grid := uobject.New[gridded](uobject.NewHeap())
	for _, path := range []string{`Tiles[{"X":1,"Y":2}]`, `Cells["[1,2]"]`} {
		if err := uobject.Set(grid, path, "wall"); err != nil {
			t.Error(err)
		}
	}
	if grid.Tiles[struct{ X, Y int }{1, 2}] != "wall" || grid.Cells[[2]int{1, 2}] != "wall" {
		t.Errorf("got %v and %v", grid.Tiles, grid.Cells)
	}
	if err := uobject.Set(grid, `Tiles[{"Z":1}]`, "wall"); err == nil {
		t.Error("a key with an unknown field was taken")
	}
}
