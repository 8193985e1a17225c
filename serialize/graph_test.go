package serialize_test

import (
	"bytes"
	"io"
	"maps"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/marrow/marrow/cast"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

func TestSharedAndCyclicReferences(t *testing.T) {
	heap := uobject.NewHeap()
	root, leaf, dead := node(heap, 1), uobject.New[Leaf](heap), node(heap, 3)
	root.Next, leaf.Next, root.Kids = &leaf.Node, root, []*Node{&leaf.Node, nil, dead, root}
	uobject.Destroy(dead)
	got := reload(t, root)
	holds(t, got.Next.Next == got && cast.To[Leaf](got.Next) != nil, "the cycle and the class are kept")
	holds(t, slices.Equal(got.Kids, []*Node{got.Next, nil, nil, got}), "the slice has the same objects, and nil for the dead")

	held := reload(t, boxed(heap, []any{leaf, root, (*Node)(nil)})).V
	holds(t, held[0].(*Leaf).Next == held[1].(*Node) && held[2] == nil, "interfaces hold the objects")
}

func TestWeakReferenceIsSavedIfItsTargetIs(t *testing.T) {
	heap := uobject.NewHeap()
	root, far := node(heap, 1), node(heap, 3)
	root.Next = node(heap, 2)
	root.Next.Next, root.Seen, root.Next.Seen = far, uobject.MakeWeak(far), uobject.MakeWeak(node(heap, 4))
	far.Seen = uobject.MakeWeak(node(uobject.NewHeap(), 5))
	got := reload(t, root)
	holds(t, got.Seen.Get() == got.Next.Next, "a weak reference may come before the strong one")
	holds(t, got.Next.Seen.Get() == nil && got.Heap().Len() == 3, "a weak reference saves nothing by itself")
}

func TestEventsKeepFunctionsBoundByName(t *testing.T) {
	heap := uobject.NewHeap()
	bell, listener := node(heap, 1), node(heap, 2)
	bell.Next = listener
	for _, err := range []error{bell.Rang.BindFunction(node(heap, 3), "Hear"), bell.Rang.BindFunction(listener, "Hear"),
		bell.Rang.Bind(bell, func(int) { t.Error("a closure was saved") })} {
		same(t, err, nil)
	}
	got := reload(t, bell)
	same(t, got.Rang.Broadcast(3), nil)
	holds(t, got.Next.heard == 3 && got.Heap().Len() == 2, "the saved listener alone hears")

	file := respell(respell(save(t, bell), "Hear", "Hark"), "test.Node", "test.Knot")
	knot := serialize.RedirectClass("test.Knot", "test.Node")
	_, report := load[Node](t, file, redirects(knot))
	wantReport(t, report, "lost Rang 1")
	for _, old := range []string{"test.Knot.Hark", "test.Node.Hark"} {
		got, report = load[Node](t, file, redirects(knot, serialize.RedirectFunction(old, "Hear")))
		wantReport(t, report)
		sameBytes(t, save(t, got), save(t, bell))
	}
}

type seat struct {
	Row int
	Who *Node
}

type Keyed struct {
	Strong map[*Node]*Node
	Weak   map[uobject.Weak[Node]]*Node
	Seats  map[seat]int
	Any    map[uobject.Any]int
}

func keyed(heap *uobject.Heap) Keyed {
	k := Keyed{map[*Node]*Node{nil: nil}, map[uobject.Weak[Node]]*Node{}, map[seat]int{}, map[uobject.Any]int{}}
	for id := range 20 {
		key, value := node(heap, id), node(heap, -id)
		k.Strong[key], k.Weak[uobject.MakeWeak(value)], k.Seats[seat{id % 2, node(heap, id)}], k.Any[node(heap, id)] = value, node(heap, -id), id, id
	}
	return k
}

func TestMapsKeyedByObjects(t *testing.T) {
	heap := uobject.NewHeap()
	k, dead := keyed(heap), node(heap, 99)
	k.Strong[dead], k.Seats[seat{0, dead}], k.Any[dead], k.Weak[uobject.MakeWeak(node(heap, 98))] = node(heap, 97), 0, 0, node(heap, 96)
	uobject.Destroy(dead)
	root := reload(t, boxed(heap, k))
	got := root.V
	same(t, []int{len(got.Strong), len(got.Weak), len(got.Seats), len(got.Any), root.Heap().Len()}, []int{21, 20, 20, 20, 101})
	for key, value := range got.Strong {
		holds(t, key == nil || value.ID == -key.ID && got.Weak[uobject.MakeWeak(value)].ID == value.ID, "keys have their values")
	}
	for key, id := range got.Seats {
		same(t, key.Who.ID, id)
	}
}

func TestTheSameGraphGivesTheSameBytes(t *testing.T) {
	used := uobject.NewHeap()
	for id := range 1000 {
		node(used, id).Name()
	}
	gc.New(used).Collect()
	root := boxed(used, keyed(used))
	root.Name() // an automatic name is not saved
	fresh := uobject.NewHeap()
	sameBytes(t, save(t, root), save(t, boxed(fresh, keyed(fresh))))
}

func TestNamesAndOuters(t *testing.T) {
	heap := uobject.NewHeap()
	level := named[Node](heap, "Level")
	hero, room := named[Node](level, "Hero"), named[Node](named[Node](heap, "Unsaved"), "Level")
	hero.Next, hero.Kids = level, []*Node{named[Node](hero, "Sword"), room}
	got := reload(t, hero)
	same(t, []string{got.Path(), got.Kids[0].Path()}, []string{"Level.Hero", "Level.Hero.Sword"})
	holds(t, got.Kids[1].Outer() == nil && got.Kids[1].Name() != "Level", "the second of a name at the top gets another")

	slot := named[Node](heap, "Slot")
	got, _, err := serialize.Load[Node](bytes.NewReader(save(t, hero)), slot)
	same(t, err, nil)
	same(t, got.Path(), "Slot.Level.Hero")
}

func TestFileLoadedAsAnAssetKeepsObjectsOfOneNameApart(t *testing.T) {
	heap := uobject.NewHeap()
	root := node(heap, 0)
	root.Kids = []*Node{named[Node](heap, "Twin"), named[Node](root, "Twin")}
	h, _, err := codec.Load(save(t, root), codec.Request{Heap: handle.Heap(heap), Asset: "/Pair", Want: core.TypeFor[Node](), Config: codec.Configure[serialize.Archive, serialize.Option]()})
	got, _ := handle.PublicObject(h).(*Node)
	holds(t, err == nil && got.Kids[0] != got.Kids[1] && got.Kids[1].Path() == "/Pair.Twin", "the asset's own object has the name")
}

func TestLoadingTouchesNothingThatWasThere(t *testing.T) {
	heap := uobject.NewHeap()
	world := named[Node](heap, "World")
	for id := range 999 {
		world.Kids = append(world.Kids, node(world, id))
	}
	file, seen := save(t, world), map[*Node]bool{}
	for range 2 {
		got, _, err := serialize.Load[Node](bytes.NewReader(file), heap)
		same(t, err, nil)
		for _, n := range append(got.Kids, got) {
			seen[n], n.ID = true, -1
		}
	}
	holds(t, len(seen) == 2000 && heap.Len() == 3000 && uobject.Find[Node](heap, "World") == world, "each load made its own objects")
	sameBytes(t, save(t, world), file)
}

func TestMovedItemOutlivesItsLoadedLevel(t *testing.T) {
	level := named[Node](uobject.NewHeap(), "Level")
	level.Next = named[Node](level, "Item")
	level = reload(t, level)
	heap := level.Heap()
	player := named[Node](heap, "Player")
	heap.AddRoot(player)
	player.Next = level.Next
	same(t, uobject.Move(level.Next, player, "Item"), nil)
	uobject.Destroy(level)
	same(t, gc.New(heap).Collect().Freed, 1)
	same(t, reload(t, player).Next.Path(), "Player.Item")
}

func TestInnerOnlyWritesPaths(t *testing.T) {
	heap := uobject.NewHeap()
	world := named[Node](heap, "World")
	sun, room := named[Node](world, "Sun"), named[Node](world, "Room")
	room.Next, room.Seen, room.Kids = sun, uobject.MakeWeak(world), []*Node{node(room, 7), sun}
	file := save(t, room, serialize.InnerOnly())
	header := must(serialize.ReadHeader(bytes.NewReader(file)))
	same(t, header.Imports, []string{"World.Sun", "World"})
	got, report, err := serialize.Load[Node](bytes.NewReader(file), world)
	same(t, err, nil)
	wantReport(t, report)
	holds(t, got.Next == sun && got.Seen.Get() == world && got.Kids[0] != room.Kids[0], "paths lead to what is there")

	room.Next = node(world, 0)
	wantError(t, serialize.Save(io.Discard, room, serialize.InnerOnly()), nil, "automatic name", "test.Node.Next")
}

func TestUnresolvedReferenceBlocksSaving(t *testing.T) {
	heap := uobject.NewHeap()
	root, sun := node(heap, 1), named[Node](heap, "Sun")
	root.Kids = []*Node{node(root, 2), node(root, 3)}
	root.Kids[0].Kids, root.Kids[1].Kids = []*Node{sun, sun}, []*Node{sun}
	got, report := load[Node](t, save(t, root, serialize.InnerOnly()))
	wantReport(t, report, "unresolved Kids 2")
	same(t, report.Entries[0].Path, "Sun")
	same(t, got.Kids[0].Kids, []*Node{nil, nil})
	wantError(t, serialize.Save(io.Discard, must(uobject.Duplicate(got, got.Heap()))), serialize.ErrWouldLoseData)
	wantError(t, serialize.Save(&failingWriter{}, got, serialize.DropUnresolved()), errDiskFull)
	wantError(t, serialize.Save(io.Discard, got), serialize.ErrWouldLoseData, "Sun", "DropUnresolved")
	save(t, got, serialize.DropUnresolved())
	save(t, got)

	keys, report := load[Box[map[*Node]int]](t, save(t, boxed(heap, map[*Node]int{sun: 1, nil: 2}), serialize.InnerOnly()))
	wantReport(t, report, "unresolved V 1")
	holds(t, maps.Equal(keys.V, map[*Node]int{nil: 2}), "an unresolved key does not replace the nil one")
}

type Car struct {
	uobject.Object
	Motor, Spare *Node
	Fuel         int
	Tags         []string
}

func (c *Car) PostInit() {
	c.Motor, c.Spare, c.Fuel, c.Tags = uobject.Subobject[Node](c, "Motor"), uobject.Subobject[Node](c, "Spare"), 50, []string{"new"}
	c.Motor.ID = 9
}

var _ = uclass.Register[Car]("test.Car", uobject.ObjectClass)

func TestTheFileWinsOverPostInit(t *testing.T) {
	car := uobject.New[Car](uobject.NewHeap())
	car.Motor.ID, car.Spare, car.Fuel, car.Tags = 0, nil, 0, nil
	got := reload(t, car)
	holds(t, got.Motor == uobject.Find[Node](got, "Motor") && got.Heap().Len() == 3, "the component is filled, not made again")
	holds(t, got.Motor.ID == 0 && got.Spare == nil && got.Fuel == 0 && got.Tags == nil, "zero values are loaded")

	root := node(car.Heap(), 0)
	root.Next = car.Motor
	holder := reload(t, boxed(car.Heap(), []any{root, car})).V // the component comes before its owner
	holds(t, holder[0].(*Node).Next == holder[1].(*Car).Motor, "there is one motor")

	uobject.Destroy(car.Motor)
	car.Motor = &named[Leaf](car, "Motor").Node
	holds(t, cast.To[Leaf](uobject.Find[Node](reload(t, car), "Motor")) != nil, "a component of another class takes the name")
}

type Chest struct {
	uobject.Object
	Gold  int   `uprop:"savegame"`
	Lock  *Node `uprop:"savegame"`
	Model string
	Decor *Node
}

var _ = uclass.Register[Chest]("test.Chest", uobject.ObjectClass, uclass.Defaults(func(c *Chest) { c.Model = "oak" }))

func TestSaveGameWritesOnlyItsProperties(t *testing.T) {
	chest := uobject.New[Chest](uobject.NewHeap())
	chest.Gold, chest.Lock, chest.Model, chest.Decor = 3, node(chest, 1), "pine", node(chest, 2)
	got := reload(t, chest, serialize.SaveGame())
	holds(t, got.Gold == 3 && got.Lock != nil && got.Lock.ID == 0 && got.Model == "oak" && got.Heap().Len() == 2, "only savegame properties came")
}

func TestLongChainsNeedNoStack(t *testing.T) {
	length := 1_000_000
	if testing.Short() || raceEnabled {
		length = 50_000
	}
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	for _, way := range []string{"references", "outers, outermost first", "outers, innermost first"} {
		heap := uobject.NewHeap()
		first := node(heap, 1)
		last := first
		for id := 2; id <= length; id++ {
			var outer uobject.Outer = last
			if way == "references" {
				outer = heap
			}
			next := node(outer, id)
			if way == "outers, innermost first" {
				next.Next = last
			} else {
				last.Next = next
			}
			last = next
		}
		if first.Next == nil {
			first, last = last, first
		}
		first.Seen = uobject.MakeWeak(last)
		file := save(t, first)
		got, _ := load[Node](t, file)
		holds(t, got.Seen.Get().ID == last.ID && got.Heap().Len() == length && bytes.Equal(save(t, got), file), way)
	}
}

func TestChainOfWeakKeysTakesFewPasses(t *testing.T) {
	const n = 300
	for _, byHook := range []bool{false, true} {
		root := probes(t)
		heap, next := root.Heap(), map[uobject.Weak[Node]]*Node{}
		first := node(heap, 0)
		for at, i := first, 1; i <= n; i++ {
			next[uobject.MakeWeak(at)] = node(heap, i)
			at = next[uobject.MakeWeak(at)]
		}
		next[uobject.MakeWeak(node(heap, -1))] = node(heap, -2) // nothing leads to this key
		root.Other = nil
		all, passes, want := boxed(heap, []any{boxed(heap, next), root}), 0, 2
		onSerialize = func(_ *Probe, ar *serialize.Archive) {
			if passes++; byHook {
				ar.Value("first", &first)
			}
		}
		if !byHook {
			all.V, want = append(all.V, boxed(heap, boxed(heap, first))), 1
		}
		file := save(t, all)
		same(t, passes, want)
		got, _ := load[Box[[]any]](t, file)
		same(t, len(got.V[0].(*Box[map[uobject.Weak[Node]]*Node]).V), n)
		sameBytes(t, save(t, got), file)
	}
}

func TestPathNeverLeadsIntoItsOwnFile(t *testing.T) {
	heap := uobject.NewHeap()
	door, other := named[Node](named[Node](heap, "Level"), "Door"), named[Node](heap, "Door")
	door.Next = other
	door.Kids = []*Node{named[Node](door, "Knob"), named[Node](other, "Knob")}
	got, report := load[Node](t, save(t, door, serialize.InnerOnly()))
	holds(t, got.Path() == "Door" && got.Next == nil && got.Kids[1] == nil, "the root is not taken for the other door")
	wantReport(t, report, "unresolved Kids 1", "unresolved Next 1")
}
