package uobject_test

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type (
	Shape    struct{ uobject.Object }
	Square   struct{ Shape }
	Unlisted struct{ Actor }
	// Sign's properties shadow methods of the header.
	Sign struct {
		uobject.Object
		Name, Class, Self string
	}
)

var (
	shapeClass = uclass.Register[Shape]("game.Shape", uobject.ObjectClass, uclass.Abstract())
	_          = uclass.Register[Square]("game.Square", shapeClass)
	_          = uclass.Register[Sign]("game.Sign", uobject.ObjectClass)
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func errorOf[T any](_ T, err error) error { return err }

func recovered(do func()) (err error) {
	defer func() { err, _ = recover().(error) }()
	do()
	return nil
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

// claims are facts by name, each of which must hold.
type claims map[string]bool

func (c claims) check(t *testing.T) {
	t.Helper()
	for claim, holds := range c {
		if !holds {
			t.Errorf("not so: %s", claim)
		}
	}
}

func paths[A uobject.Any](objects iter.Seq[A]) string {
	var all []string
	for obj := range objects {
		all = append(all, obj.UObject().Path())
	}
	return strings.Join(all, " ")
}

func TestHeader(t *testing.T) {
	heap := uobject.NewHeap()
	car, sign := uobject.New[Car](heap), uobject.New[Sign](heap)
	inner := must(uobject.NewNamed[Square](&car.Actor, "Körper 1"))
	claims{
		"the header is small":          reflect.TypeFor[uobject.Object]().Size() <= 56,
		"Self is the most derived":     car.Actor.Self() == car && car.Actor.Class() == CarClass && inner.Outer() == car,
		"the top has no outer":         car.Outer() == nil && inner.Heap() == heap,
		"paths join names":             inner.Path() == "Car#1.Körper 1" && uobject.Find[Square](heap, inner.Path()) == inner,
		"shadowed methods are reached": sign.UObject().Name() == "Sign#3" && sign.UObject().Self() == sign,
		"a heap finds Go classes":      heap.FindClass("game.Car") == CarClass && slices.Equal(heap.Classes(), uclass.Classes()),
	}.check(t)
	for _, path := range []string{"", ".", "Car#1.", "Car#1..Light", "car#1", "Light"} {
		if found := uobject.Find[uobject.Object](heap, path); found != nil {
			t.Errorf("%q finds %s", path, found.Path())
		}
	}
}

func TestNewAllocatesOnce(t *testing.T) {
	heap := uobject.NewHeap()
	for _, outer := range []uobject.Outer{heap, uobject.New[Actor](heap)} {
		if n := testing.AllocsPerRun(1000, func() { uobject.New[Actor](outer) }); n != 1 {
			t.Errorf("%v allocations in a %T", n, outer)
		}
	}
}

func TestWhatCannotBeMade(t *testing.T) {
	heap, closed := uobject.NewHeap(), uobject.NewHeap()
	dead, freed := uobject.New[Actor](heap), uobject.New[Actor](closed)
	uobject.Destroy(dead)
	must(0, closed.Close())
	for outer, want := range map[uobject.Outer]string{
		dead: "the outer Actor#1 is not alive", freed: "is not alive", closed: "the heap is closed",
		uobject.DefaultObject(ActorClass): "Actor#default is not alive", (*uobject.Heap)(nil): "neither",
	} {
		wantError(t, recovered(func() { uobject.New[Actor](outer) }), want)
		wantError(t, errorOf(uobject.NewNamed[Actor](outer, "A")), want)
		wantError(t, errorOf(uobject.NewOf(ActorClass, outer)), want)
	}
	wantError(t, recovered(func() { uobject.New[Shape](heap) }), "game.Shape is abstract")
	wantError(t, recovered(func() { uobject.New[Unlisted](heap) }), "Unlisted is not a registered class")
	wantError(t, recovered(func() { uobject.New[struct{ *Actor }](heap) }), "not a registered class")
	wantError(t, errorOf(uobject.NewNamed[Shape](heap, "A")), "is abstract")
	wantError(t, errorOf(uobject.NewOf(nil, heap)), "the class is nil")
	for _, name := range []string{"", "a.b", "/a", "Actor#7", "a\n", "\xff"} {
		wantError(t, errorOf(uobject.NewNamed[Actor](heap, name)), "is no name")
	}
	wantError(t, errorOf(uobject.NewNamed[Actor](heap, strings.Repeat("n", 1025))), "n...: a name of 1025 bytes is over the limit of 1024")
	if heap.Len() != 1 {
		t.Errorf("the heap has %d objects", heap.Len())
	}
	wantError(t, recovered(func() { uobject.Subobject[Lamp](uobject.New[Car](heap), "Light") }), "the name is taken")
}

func TestNoObjectIsNothingToEveryFunction(t *testing.T) {
	type wrapper struct{ *Actor }
	heap := uobject.NewHeap()
	hero, copied := uobject.New[Actor](heap), new(Actor)
	uobject.Subobject[Lamp](hero, "Lamp")
	reflect.ValueOf(copied).Elem().Set(reflect.ValueOf(hero).Elem())
	for _, none := range []uobject.Any{nil, (*Actor)(nil), &Actor{}, &Unlisted{}, copied, wrapper{hero}, &wrapper{hero}, struct{ uobject.Any }{hero}} {
		t.Run(fmt.Sprintf("%T", none), func(t *testing.T) {
			heap.AddRoot(none)
			heap.RemoveRoot(none)
			uobject.Destroy(none)
			wantError(t, recovered(func() { uobject.New[Actor](none) }), "neither")
			wantError(t, recovered(func() { uobject.Subobject[Actor](none, "A") }), "neither")
			wantError(t, errorOf(uobject.NewOf(ActorClass, none)), "neither")
			wantError(t, errorOf(uobject.Duplicate(hero, none)), "neither")
			wantError(t, uobject.Move(hero, none, ""), "neither")
			wantError(t, uobject.Move(none, heap, "A"), "no object")
			wantError(t, errorOf(uobject.Get(none, "Health")), "no object")
			wantError(t, uobject.Set(none, "Health", 1), "no object")
			claims{
				"it is not valid":           !uobject.IsValid(none),
				"it holds nothing":          uobject.Find[Lamp](none, "Lamp") == nil && paths(uobject.Inner(none)) == "",
				"the real one is untouched": uobject.IsValid(hero) && hero.Health == 100 && hero.Path() == "Actor#1" && heap.Len() == 2,
			}.check(t)
		})
	}
	for _, none := range []*Actor{nil, {}, copied} {
		wantError(t, errorOf(uobject.Duplicate(none, heap)), "no object")
		claims{
			"its weak reference is nil": uobject.MakeWeak(none) == uobject.Weak[Actor]{},
			"its header is empty": none == nil ||
				none.Class() == nil && none.Name() == "" && none.Path() == "" && none.Heap() == nil && none.Self() == nil && none.Outer() == nil,
		}.check(t)
	}
	wantError(t, errorOf(uobject.Duplicate(&wrapper{hero}, heap)), "no object")
	claims{
		"a wrapper has no weak reference": uobject.MakeWeak(&wrapper{hero}).Get() == nil,
		"a nil heap is empty":             paths(uobject.All[Actor](nil)) == "" && uobject.MakeSoft[Actor]("A").Get(nil) == nil,
		"a nil class has no default":      uobject.DefaultObject(nil) == nil,
	}.check(t)
}

func TestMove(t *testing.T) {
	heap := uobject.NewHeap()
	a, b := must(uobject.NewNamed[Car](heap, "A")), must(uobject.NewNamed[Car](heap, "B"))
	wantError(t, uobject.Move(a, a, ""), "inside itself")
	wantError(t, uobject.Move(a, a.Light, ""), "inside itself")
	wantError(t, uobject.Move(a, heap, "B"), "taken by the game.Car at B")
	wantError(t, uobject.Move(a, heap, "B.C"), "is no name")
	wantError(t, uobject.Move(a, uobject.NewHeap(), ""), "another heap")
	for _, step := range []struct {
		outer      uobject.Outer
		name, want string
	}{{heap, "A", "A"}, {b, "A", "B.A"}, {b, "", "B.Car#1"}, {b.Light, "Car#1", "B.Light.Car#1"}, {heap, "C", "C"}} {
		old := a.Path()
		must(0, uobject.Move(a, step.outer, step.name))
		if a.Path() != step.want || uobject.Find[Lamp](heap, step.want+".Light") != a.Light || old != step.want && uobject.Find[Car](heap, old) != nil {
			t.Errorf("moved from %s to %s, want %s", old, a.Path(), step.want)
		}
	}
	uobject.Destroy(b)
	wantError(t, uobject.Move(b.Light, heap, ""), "B.Light is not alive")
	wantError(t, uobject.Move(a, b, ""), "B is not alive")
	must(0, uobject.Move(a, heap, "B")) // the dead give up their names
}

func TestWeakAndSoft(t *testing.T) {
	heap := uobject.NewHeap()
	car, stranger := must(uobject.NewNamed[Car](heap, "Taxi")), uobject.New[Actor](uobject.NewHeap())
	weak, soft := uobject.MakeWeak(&car.Actor), uobject.MakeSoft[Lamp]("Taxi.Light")
	claims{
		"weak references compare": weak == uobject.MakeWeak(&car.Actor) && weak != uobject.MakeWeak(stranger) && weak.Get() == &car.Actor,
		"the zero ones are nil":   uobject.Weak[Actor]{}.Get() == nil && uobject.Soft[Lamp]{}.Get(heap) == nil,
		"a soft one finds":        soft.Get(heap) == car.Light && must(soft.Load(heap)) == car.Light,
	}.check(t)
	wantError(t, errorOf(uobject.MakeSoft[Lamp]("Taxi").Load(heap)), "it is a game.Car, not a")
	wantError(t, errorOf(uobject.MakeSoft[Lamp]("/Lamp").Load(heap)), "no asset store")
	wantError(t, errorOf(uobject.Soft[Lamp]{}.Load(heap)), "it is empty")
	wantError(t, recovered(func() { heap.AddRoot(stranger) }), "belongs to another heap")
	uobject.Destroy(car)
	claims{"the dead are nil": weak.Get() == nil && uobject.MakeWeak(car).Get() == nil && soft.Get(heap) == nil && heap.Len() == 2}.check(t)
	must(0, heap.Close())
	claims{"the freed are nil": weak.Get() == nil && uobject.MakeWeak(car).Get() == nil && car.Heap() == nil && car.Name() == "Taxi"}.check(t)
	wantError(t, errorOf(soft.Load(heap)), "the heap is closed")
}

func TestRootsAreCountedAndAWeakReferenceNeverRevives(t *testing.T) {
	heap := uobject.NewHeap()
	hero, collector := uobject.New[Actor](heap), gc.New(heap)
	weak := uobject.MakeWeak(hero)
	heap.RemoveRoot(hero)
	heap.AddRoot(hero)
	heap.AddRoot(hero.UObject())
	for _, want := range []*Actor{hero, nil} {
		heap.RemoveRoot(hero)
		if collector.Collect(); weak.Get() != want {
			t.Fatalf("got %p, want %p", weak.Get(), want)
		}
	}
	successor := uobject.New[Actor](heap)
	uobject.Destroy(hero)
	heap.AddRoot(hero)
	claims{"the slot's next object is another": weak.Get() == nil && uobject.MakeWeak(successor) != weak && uobject.IsValid(successor)}.check(t)
}

// Collecting collects in its hooks, while nothing but the call under way holds it.
type Collecting struct{ Car }

func (c *Collecting) PostInit() {
	c.Car.PostInit()
	gc.New(c.Heap()).Collect()
}

func (c *Collecting) PostDuplicate(uobject.Any) { gc.New(c.Heap()).Collect() }

var _ = uclass.Register[Collecting]("game.Collecting", CarClass)

func TestHooksMayCollect(t *testing.T) {
	heap := uobject.NewHeap()
	original := uobject.New[Collecting](uobject.New[Actor](heap))
	twin := must(uobject.Duplicate(original, heap))
	claims{"all five live": uobject.IsValid(original.Light) && uobject.IsValid(twin.Light) && heap.Len() == 5}.check(t)
	claims{"and are held no longer": gc.New(heap).Collect().Freed == 5}.check(t)
}

func TestLoopsMayChangeTheHeap(t *testing.T) {
	for name, loop := range map[string]func(*Actor) iter.Seq[uobject.Any]{
		"Inner": func(level *Actor) iter.Seq[uobject.Any] { return uobject.Inner(level) },
		"All": func(level *Actor) iter.Seq[uobject.Any] {
			return func(yield func(uobject.Any) bool) {
				uobject.All[Lamp](level.Heap())(func(l *Lamp) bool { return yield(l) })
			}
		},
	} {
		level := uobject.New[Actor](uobject.NewHeap())
		lamps := []uobject.Any{uobject.New[Lamp](level), uobject.New[Lamp](level), uobject.New[Lamp](level), uobject.New[Lamp](level)}
		var seen []uobject.Any
		for lamp := range loop(level) {
			seen = append(seen, lamp)
			uobject.Destroy(lamp)
			uobject.Destroy(lamps[1])
			uobject.New[Lamp](level)
		}
		if !slices.Equal(seen, slices.Delete(lamps, 1, 2)) {
			t.Errorf("%s yields %s", name, paths(slices.Values(seen)))
		}
		for range loop(level) {
			break
		}
	}
}

func TestDeepOutersNeedNoStack(t *testing.T) {
	heap := uobject.NewHeap()
	top := uobject.New[Lamp](heap)
	bottom := top
	for range 50_000 {
		bottom = uobject.New[Lamp](bottom)
	}
	must(uobject.Duplicate(top, heap))
	found := uobject.Find[Lamp](heap, bottom.Path())
	uobject.Destroy(top)
	claims{"all is reached": found == bottom && !uobject.IsValid(bottom) && heap.Len() == 100_002}.check(t)
}

// Each goroutine has a heap of its own, and checks it against a model: the list of what each outer holds.
func TestRandomOperationsOnManyHeaps(t *testing.T) {
	var worlds sync.WaitGroup
	for seed := range uint64(8) {
		worlds.Go(func() { runAgainstModel(t, rand.New(rand.NewPCG(seed, 0))) })
	}
	worlds.Wait()
}

func runAgainstModel(t *testing.T, random *rand.Rand) {
	heap := uobject.NewHeap()
	root := uobject.New[Actor](heap)
	live, inner := []*Actor{root}, map[*Actor][]*Actor{}
	var tree func(*Actor) []*Actor
	tree = func(a *Actor) []*Actor {
		all := []*Actor{a}
		for _, child := range inner[a] {
			all = append(all, tree(child)...)
		}
		return all
	}
	remove := func(list []*Actor, gone ...*Actor) []*Actor {
		return slices.DeleteFunc(list, func(a *Actor) bool { return slices.Contains(gone, a) })
	}
	for range 400 {
		a, b, name := live[random.IntN(len(live))], live[random.IntN(len(live))], string(rune('A'+random.IntN(4)))
		outer, _ := a.Outer().(*Actor)
		taken := slices.ContainsFunc(inner[b], func(other *Actor) bool { return other != a && other.Name() == name })
		switch roll := random.IntN(10); {
		case roll < 6 || a == root:
			made := uobject.New[Actor](b)
			live, inner[b] = append(live, made), append(inner[b], made)
		case roll < 9:
			err := uobject.Move(a, b, name)
			if refuse := taken || slices.Contains(tree(a), b); refuse != (err != nil) {
				t.Errorf("moving %s into %s as %s: %v", a.Path(), b.Path(), name, err)
			} else if !refuse && outer != b {
				inner[outer], inner[b] = remove(inner[outer], a), append(inner[b], a)
			}
		default:
			uobject.Destroy(a)
			live, inner[outer] = remove(live, tree(a)...), remove(inner[outer], a)
		}
	}
	for _, a := range live {
		if paths(uobject.Inner(a)) != paths(slices.Values(inner[a])) || uobject.Find[Actor](heap, a.Path()) != a {
			t.Errorf("%s holds %s", a.Path(), paths(uobject.Inner(a)))
		}
	}
	twin := must(uobject.Duplicate(root, heap))
	claims{
		"the living are listed":  len(slices.Collect(uobject.All[Actor](heap))) == 2*len(live),
		"the top holds the two":  paths(uobject.Inner(heap)) == root.Path()+" "+twin.Path(),
		"properties are reached": uobject.Set(twin, "Stats.Rolls", []float64{3}) == nil && must(uobject.Get(twin, "Stats.Rolls[0]")) == 3,
	}.check(t)
	if err := heap.Close(); err != nil || heap.Len() != 0 {
		t.Errorf("%d objects are left: %v", heap.Len(), err)
	}
}

func TestErrorsNameTheCure(t *testing.T) {
	heap := uobject.NewHeap()
	top, dead, hidden := uobject.New[Actor](heap), uobject.New[Actor](heap), uobject.New[Actor](heap)
	uobject.Destroy(dead)
	uobject.Suspend(hidden)
	wantError(t, uobject.Move(top, top.Outer(), "New"), "pass the heap")
	wantError(t, errorOf(uobject.Duplicate(top, top.Outer())), "pass the heap")
	wantError(t, errorOf(uobject.NewOf(nil, heap)), "misspelt, or are the scripts not loaded?")
	for obj, want := range map[*Actor]string{dead: "AddRoot", hidden: "suspended", {}: "a struct literal"} {
		wantError(t, uobject.Set(obj, "Health", 1), want)
		wantError(t, uobject.Set(top, "Target", obj), want)
		wantError(t, errorOf(uobject.NewOf(ActorClass, obj)), want)
	}
	wantError(t, errorOf(uobject.Call(uobject.New[Gun](heap), "Load")), "want 1 argument, got 0")
	wantError(t, uobject.Set(top, "Stats.Seed.X", 1), "is an int")
	wantError(t, errorOf(uobject.MakeSoft[Lamp](top.Path()).Load(heap)), "it is a game.Actor, not a game.Lamp")
}

type shelf struct {
	uobject.Object
	Lamp uobject.Soft[Lamp]
}

var _ = uclass.Register[shelf]("test.Shelf", uobject.ObjectClass)

func TestSetChecksSoftPaths(t *testing.T) {
	s := uobject.New[shelf](uobject.NewHeap())
	for _, path := range []string{"", "/A", "/A b/C.D.E", "Level.Hero", uobject.Subobject[Lamp](s, "marrow").Path()} {
		if err := uobject.Set(s, "Lamp", path); err != nil || s.Lamp.Path() != path {
			t.Errorf("%q: %v", path, err)
		}
	}
	for _, path := range []string{"Sword.marrow", "/Items/Sword.marrow", "Items/Sword", `/Items\Sword`, "/", "//A", "/A/", "/A.", "/A.B/C", "/../A"} {
		wantError(t, uobject.Set(s, "Lamp", path), "no object's path")
	}
}
