package uobject_test

import (
	"errors"
	"reflect"
	"slices"
	"testing"

	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type (
	Socket struct {
		Holds  *Actor
		Cached int `uprop:"transient"`
		cached int
	}
	// Links holds a reference in each way that there is.
	Links struct {
		Slice   []*Actor
		Array   [1]Socket
		Keys    map[*Actor]uobject.Weak[Actor]
		Weaks   map[uobject.Weak[Actor]][]Socket
		Pointer *Socket
		Object  uobject.Any
		Structs []any
	}
	Rig struct {
		Car
		Own, Other Links
		Socket     Socket
		Old        int    `uprop:"deprecated"`
		Log        string `uprop:"transient"`
		Fragile    Brittle
		original   uobject.Any
	}
	// Fragile can't be read back, so a Brittle can't be copied unless it is empty.
	Fragile string
	Brittle struct{ Fragile }
)

func (f Fragile) MarshalText() ([]byte, error) { return []byte(f), nil }
func (*Fragile) UnmarshalText([]byte) error    { return errors.New("it broke") }

func (r *Rig) PostInit() {
	r.Car.PostInit()
	r.Log += "init "
	r.Socket.cached = 1
}

func (r *Rig) PostDuplicate(original uobject.Any) {
	if r.original = original; r.Light != nil && r.Light.Lumens == original.(*Rig).Light.Lumens {
		r.Log += "linked"
	}
}

var (
	_ = uclass.Register[Rig]("game.Rig", CarClass, uclass.Defaults(func(r *Rig) { r.Log, r.Stats.Rolls = "default ", []int{1} }))
	_ = uclass.RegisterStruct[Socket]("game.Socket")
)

func linksTo(a *Actor, cached int) Links {
	weak, socket := uobject.MakeWeak(a), Socket{a, cached, cached}
	return Links{[]*Actor{a, nil}, [1]Socket{socket}, map[*Actor]uobject.Weak[Actor]{a: weak},
		map[uobject.Weak[Actor]][]Socket{weak: {socket}}, new(socket), a, []any{socket, new(socket)}}
}

func TestDuplicatePointsReferencesAtTheCopies(t *testing.T) {
	heap := uobject.NewHeap()
	rig, outsider := must(uobject.NewNamed[Rig](heap, "Rig")), uobject.New[Actor](heap)
	part := uobject.Subobject[Actor](rig.Light, "Part")
	uobject.Destroy(uobject.New[Actor](rig))
	rig.Own, rig.Other, part.Target = linksTo(part, 9), linksTo(outsider, 9), &rig.Actor
	rig.Socket, rig.Old, rig.Log, rig.Stats.Rolls, rig.Light.Lumens = Socket{nil, 9, 9}, 9, "used", nil, 9

	twin := must(uobject.Duplicate(rig, heap))
	twinPart := uobject.Find[Actor](twin, "Light.Part")
	claims{
		"inner references lead to copies":  twinPart != part && reflect.DeepEqual(twin.Own, linksTo(twinPart, 0)) && twinPart.Target == &twin.Actor,
		"others are shared":                reflect.DeepEqual(twin.Other, linksTo(outsider, 0)) && twin.Other.Slice[0] == outsider,
		"the original is as it was":        reflect.DeepEqual(rig.Own, linksTo(part, 9)) && rig.Own.Slice[0] == part,
		"no container is shared":           &twin.Other.Slice[0] != &rig.Other.Slice[0] && twin.Other.Pointer != rig.Other.Pointer,
		"what is not saved starts afresh":  twin.Log == "default init linked" && twin.Socket == Socket{cached: 1},
		"the original beats the defaults":  twin.Old == 9 && twin.Stats.Rolls == nil && twin.original == rig,
		"the component is filled, not two": paths(uobject.Inner(twin)) == twin.Light.Path() && twin.Light.Lumens == 9 && heap.Len() == 8,
		"a name is kept only if free":      twin.Name() == "Rig#6" && must(uobject.Duplicate(rig, outsider)).Name() == "Rig",
		"a base view copies the whole":     must(uobject.Duplicate(&rig.Actor, rig)).Self().(*Rig).Old == 9,
	}.check(t)
}

func TestDuplicateWinsOverPostInit(t *testing.T) {
	heap := uobject.NewHeap()
	car := uobject.New[Car](heap)
	uobject.Destroy(car.Light)
	car.Light = nil
	uobject.Subobject[Actor](car, "Light").Health = 7
	twin := must(uobject.Duplicate(car, heap))
	claims{"nil and the other class win": twin.Light == nil && uobject.Find[Actor](twin, "Light").Health == 7}.check(t)
}

func TestAFailedDuplicateLeavesNothingValid(t *testing.T) {
	heap := uobject.NewHeap()
	rig := uobject.New[Rig](heap)
	before := slices.Collect(uobject.All[uobject.Object](heap))
	wantError(t, errorOf(uobject.Duplicate(rig, uobject.NewHeap())), "another heap")
	rig.Fragile = Brittle{"glass"}
	wantError(t, errorOf(uobject.Duplicate(rig, heap)), "game.Rig.Fragile: it broke")
	rig.Own.Structs = []any{nil}
	rig.Own.Structs[0] = rig.Own.Structs
	wantError(t, errorOf(uobject.Duplicate(rig, heap)), "form a cycle")
	if after := uobject.All[uobject.Object](heap); !slices.Equal(slices.Collect(after), before) {
		t.Errorf("the heap holds %s", paths(after))
	}
	uobject.Destroy(rig)
	wantError(t, errorOf(uobject.Duplicate(rig, heap)), "Rig#1 is not alive")
}
