package gc_test

import (
	"container/list"
	"database/sql"
	"log/slog"
	"math"
	"math/rand/v2"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

func TestEveryContainerKeepsAndIsCleared(t *testing.T) {
	for _, way := range containers {
		t.Run(way.name, func(t *testing.T) {
			heap, c := newWorld(t)
			holder, b := &rooted[Hooked](heap, "A").Box, named[Box](heap, "B")
			way.put(holder, b)
			uobject.New[Box](heap)
			if collect(t, c, 2, 1); way.get(holder) != b {
				t.Fatal("a live reference changed")
			}
			uobject.Destroy(b)
			if stats := collect(t, c, 1, 1); stats.Cleared != 1 || way.get(holder) != nil {
				t.Fatalf("a reference to the dead stayed: %v", stats)
			}
			way.put(holder, b)
			if stats := collect(t, c, 1, 0); stats.Cleared != 1 || way.get(holder) != nil {
				t.Fatalf("a reference to the freed stayed: %v", stats)
			}
		})
	}
}

func TestASuspendedObjectIsKeptAndKeeps(t *testing.T) {
	for _, way := range containers {
		t.Run(way.name, func(t *testing.T) {
			heap, c := newWorld(t)
			holder, b := rooted[Box](heap, "A"), named[Box](heap, "B")
			way.put(holder, b)
			b.Direct = uobject.New[Box](heap)
			core.HeaderOf(b).Suspend()
			if collect(t, c, 3, 0); way.get(holder) != b || len(gc.WhyAlive(b.Direct)) != 3 || len(gc.Referrers(b.Direct)) != 1 {
				t.Error("it was taken for dead")
			}
			heap.RemoveRoot(holder)
			collect(t, c, 0, 3)
		})
	}
}

func TestClearingKeepsTheRest(t *testing.T) {
	heap, c := newWorld(t)
	root, dead, live := rooted[Box](heap, "A"), uobject.New[Box](heap), uobject.New[Box](heap)
	key := any(pair{1, dead})
	root.Any, root.dynamic, root.ByAny = dead, key, map[any]int{key: 1, live: 2}
	root.Records = map[int]pair{}
	for i := range 100 {
		root.Records[i] = pair{i, dead}
	}
	root.Things = []any{map[[9]*Box]int{{uobject.New[Box](heap), dead}: 1}, map[float64]*Box{math.NaN(): live}}
	uobject.Destroy(dead)
	collect(t, c, 2, 2) // the other half of a key that goes is kept by nothing
	if root.Any != nil || len(root.ByAny) != 1 || root.ByAny[live] != 2 || len(root.Records) != 100 || root.Records[42] != (pair{42, nil}) {
		t.Errorf("got %v, %v, %v", root.Any, root.ByAny, root.Records[42])
	}
}

func TestClearingUnderNaNKeys(t *testing.T) {
	type spot struct {
		x   float64
		box *Box
	}
	heap, c := newWorld(t)
	root, dead, live := rooted[Box](heap, "A"), uobject.New[Box](heap), uobject.New[Box](heap)
	values := map[float64][2]*Box{math.NaN(): {dead, live}, 1: {dead, live}}
	keys := map[spot]int{{math.NaN(), dead}: 1, {math.NaN(), live}: 2, {0, live}: 3}
	root.Things = []any{values, keys}
	uobject.Destroy(dead)
	collect(t, c, 2, 1)
	if len(values) != 2 || len(keys) != 2 || keys[spot{0, live}] != 3 {
		t.Errorf("got %v, %v", values, keys)
	}
	for key, value := range values {
		if value != [2]*Box{nil, live} {
			t.Errorf("values[%v] = %v", key, value)
		}
	}
	for key := range keys {
		if key.box != live {
			t.Errorf("the key %v stayed", key)
		}
	}
}

type guarded struct {
	mu  sync.Mutex
	Box *Box
}

type waiters struct {
	cond *sync.Cond
	box  *Box
}

type locked struct {
	lock sync.Locker
	box  *Box
}

type hasName interface{ Name() string }

type entry struct{ payload any }

type Vault struct {
	uobject.Object
	Saved   *guarded
	service *guarded
	inline  guarded
	plain   atomic.Pointer[pair]
	generic *sql.Null[*Box]
	vague   sql.Null[any]
	Stored  sql.Null[any]
	loggers [1]struct{ slog.Logger }
	cache   sync.Map
	current atomic.Pointer[Box]
}

var _ = uclass.Register[Vault]("test.Vault", uobject.ObjectClass)

func TestWhatHoldsNothing(t *testing.T) {
	for name, put := range map[string]func(h, b *Box){
		"untraced":            func(h, b *Box) { h.Untraced = b },
		"weak":                func(h, b *Box) { h.Weak = uobject.MakeWeak(b) },
		"event":               func(h, b *Box) { _ = h.Fired.Bind(b, func(int) { b.Label = "" }) },
		"closure":             func(h, b *Box) { h.captured = func() *Box { return b } },
		"channel":             func(h, b *Box) { ch := make(chan *Box, 1); ch <- b; h.dynamic = ch },
		"behind a mutex":      func(h, b *Box) { h.dynamic = &guarded{Box: b} },
		"behind a Cond":       func(h, b *Box) { h.dynamic = &waiters{sync.NewCond(&sync.Mutex{}), b} },
		"behind a Locker":     func(h, b *Box) { h.dynamic = &locked{&sync.Mutex{}, b} },
		"standard library":    func(h, b *Box) { l := list.New(); l.PushBack(b); h.dynamic = l },
		"a literal":           func(h, b *Box) { h.Direct = &Box{Direct: b} },
		"past the length":     func(h, b *Box) { h.List = []*Box{nil, b}[:1] },
		"an interior pointer": func(h, b *Box) { h.Plain, h.List = &b.Nested.Inner, b.Few[:] },
		"an outer":            func(h, b *Box) { _ = uobject.Move(b, h, "") },
		"another heap": func(h, b *Box) {
			h.Direct = uobject.New[Box](uobject.NewHeap())
			h.Direct.Direct = b
		},
	} {
		t.Run(name, func(t *testing.T) {
			heap, c := newWorld(t)
			root, b := rooted[Box](heap, "A"), uobject.New[Box](heap)
			put(root, b)
			wantText(t, gc.WhyAlive(b), "unreachable")
			if stats := collect(t, c, 1, 1); stats.Cleared != 0 || root.Weak.Get() != nil {
				t.Error(stats)
			}
			if name == "a literal" {
				wantText(t, gc.Check(heap), "gc: check: A: Direct holds a struct literal, which is no object; make one with uobject.New")
				root.Direct = nil
			}
		})
	}
}

func TestServicesAndForeignTypes(t *testing.T) {
	heap, c := newWorld(t)
	v := rooted[Vault](heap, "V")
	v.Saved, v.service = &guarded{Box: uobject.New[Box](heap)}, &guarded{Box: uobject.New[Box](heap)}
	v.inline.Box = uobject.New[Box](heap)
	v.plain.Store(&pair{Box: uobject.New[Box](heap)})
	v.generic = &sql.Null[*Box]{V: uobject.New[Box](heap)}
	v.vague.V, v.Stored.V = uobject.New[Box](heap), uobject.New[Box](heap)
	v.service.mu.Lock()
	defer v.service.mu.Unlock()
	if collect(t, c, 6, 2); uobject.IsValid(v.service.Box) || uobject.IsValid(v.vague.V.(*Box)) {
		t.Error("a service or a foreign type was entered")
	}
}

func TestAForeignContainerOfTheGamesInterfaces(t *testing.T) {
	for name, wrap := range map[string]func(*Box) any{
		"uobject.Any":     func(b *Box) any { return &sql.Null[uobject.Any]{V: b} },
		"the game's own":  func(b *Box) any { return &sql.Null[[]hasName]{V: []hasName{b}} },
		"inside a struct": func(b *Box) any { return &sql.Null[entry]{V: entry{b}} },
		"atomic": func(b *Box) any {
			var p atomic.Pointer[[]any]
			p.Store(&[]any{b})
			return &p
		},
	} {
		t.Run(name, func(t *testing.T) {
			heap, c := newWorld(t)
			b := uobject.New[Box](heap)
			rooted[Box](heap, "A").dynamic = wrap(b)
			collect(t, c, 2, 0)
			uobject.Destroy(b)
			wantText(t, collect(t, c, 1, 1).Cleared, "1")
		})
	}
}

func TestFreeingLeavesAServiceHeldByValue(t *testing.T) {
	heap, c := newWorld(t)
	v := uobject.New[Vault](heap)
	v.loggers[0].Logger = *slog.Default()
	v.cache.Store("key", 1)
	v.current.Store(uobject.New[Box](heap))
	var reader sync.WaitGroup
	reader.Go(func() { v.current.Load() }) // a race, unless it is cleared atomically
	collect(t, c, 0, 2)
	reader.Wait()
	if _, cached := v.cache.Load("key"); !cached || v.loggers[0].Handler() == nil || v.current.Load() != nil {
		t.Error("a service was zeroed, or a reference was not")
	}
}

func TestWhatIsNoObjectIsLeftAlone(t *testing.T) {
	heap, c := newWorld(t)
	root := rooted[Box](heap, "A")
	root.List = []*Box{{}, uobject.DefaultObject(boxClass).(*Box), uobject.New[Box](uobject.NewHeap())}
	root.Any, root.Things = (*Box)(nil), []any{c, heap, boxClass, &Box{}}
	if stats := collect(t, c, 1, 0); stats.Cleared != 0 {
		t.Error(stats)
	}
	root.List, root.Things = root.List[1:], root.Things[:3] // Check would name the literals
}

func TestCyclesDieAndOutersLive(t *testing.T) {
	heap, c := newWorld(t)
	a, b := uobject.New[Box](heap), uobject.New[Box](heap)
	a.Direct, b.Direct = b, a
	inner := uobject.New[Box](uobject.New[Box](heap))
	heap.AddRoot(inner)
	heap.AddRoot(inner)
	collect(t, c, 2, 2)
	heap.RemoveRoot(inner)
	collect(t, c, 2, 0)
	heap.RemoveRoot(inner)
	collect(t, c, 0, 2)
}

func TestDepthCostsNoStack(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(256 << 10))
	const depth = 10_000
	for name, wrap := range map[string]func(any) any{
		"pointers": func(v any) any { return &v },
		"boxes":    func(v any) any { return [2]any{v} },
		"slices":   func(v any) any { return []any{v} },
		"maps":     func(v any) any { return map[int]any{0: v} },
	} {
		t.Run(name, func(t *testing.T) {
			heap, c := newWorld(t)
			root, end := rooted[Box](heap, "A"), uobject.New[Box](heap)
			ring := []any{end, nil}
			root.dynamic = ring
			for range depth {
				root.dynamic = wrap(root.dynamic)
			}
			ring[1] = root.dynamic
			if collect(t, c, 2, 0); len(gc.WhyAlive(end)) != 2 {
				t.Error("the far end has no chain")
			}
		})
	}
	heap, c := newWorld(t)
	inner := uobject.New[Node](heap)
	for range depth {
		inner = uobject.New[Node](inner)
	}
	heap.AddRoot(inner)
	collect(t, c, depth+1, 0)
	heap.RemoveRoot(inner)
	collect(t, c, 0, depth+1)
}

func TestContainersThatHoldThemselves(t *testing.T) {
	heap, c := newWorld(t)
	root := rooted[Box](heap, "A")
	slice, entries, pointer := []any{nil, uobject.New[Box](heap)}, map[int]any{1: uobject.New[Box](heap)}, new(any)
	slice[0], entries[0], *pointer = slice, entries, pointer
	root.Things = []any{slice, entries, pointer}
	collect(t, c, 3, 0)
}

// Without remembering the slice, this would follow thousands of millions of edges.
func TestASharedSliceIsTracedOnce(t *testing.T) {
	heap, c := newWorld(t)
	all := make([]*Node, 50_000)
	for i := range all {
		all[i] = uobject.New[Node](heap)
		all[i].Links = all
	}
	heap.AddRoot(all[0])
	collect(t, c, len(all), 0)
	wantText(t, len(gc.Referrers(all[7])), "1")
}

// Traced one by one, these slices would have hundreds of millions of elements.
func TestSlicesOfOneArrayShareTheirWork(t *testing.T) {
	heap, c := newWorld(t)
	boxes := make([]*Box, 20_000)
	for i := range boxes {
		boxes[i] = uobject.New[Box](heap)
		boxes[i].List, boxes[i].Grid = boxes[i:], [][]*Box{boxes[:i:i], boxes[i:]}
	}
	heap.AddRoot(boxes[0])
	collect(t, c, len(boxes), 0)
	if n := len(gc.Referrers(last(boxes))); n == 0 || n > 1000 {
		t.Errorf("the last element was visited %d times", n)
	}
}

func TestAWindowOfAnArrayKeepsOnlyItself(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 20 {
		heap, c := newWorld(t)
		root, all, kept := rooted[Box](heap, "A"), make([]*Box, 2000), map[*Box]bool{}
		for i := range all {
			all[i] = uobject.New[Box](heap)
		}
		window := func() []*Box {
			from := random.IntN(len(all))
			part := all[from : from+random.IntN(len(all)-from)]
			for _, b := range part {
				kept[b] = true
			}
			return part
		}
		root.List, root.Grid = window(), [][]*Box{window(), window()}
		listed := map[*Box]bool{}
		for _, r := range gc.References(root) {
			if got, err := uobject.Get(root, r.Path); err != nil || got != any(r.To) {
				t.Fatalf("%v leads to %v, %v", r, got, err)
			}
			listed[r.To.(*Box)] = true
		}
		collect(t, c, 1+len(kept), len(all)-len(kept))
		for _, b := range all {
			if uobject.IsValid(b) != kept[b] || listed[b] != kept[b] {
				t.Fatalf("kept is %v; valid is %v, and listed %v", kept[b], uobject.IsValid(b), listed[b])
			}
		}
	}
}

func TestAddReferences(t *testing.T) {
	heap, c := newWorld(t)
	root, kept, dead := rooted[Hooked](heap, "A"), uobject.New[Box](heap), uobject.New[Box](heap)
	kept.Direct = uobject.New[Box](heap)
	uobject.Destroy(dead)
	root.references = func(add func(uobject.Any)) {
		for _, obj := range []uobject.Any{nil, (*Box)(nil), &Box{}, dead, kept} {
			add(obj)
		}
	}
	collect(t, c, 3, 1)
	wantText(t, gc.WhyAlive(kept.Direct), "root A → AddReferences → Direct")

	for want, hook := range map[string]func(func(uobject.Any)){
		"AddReferences of A panicked: oops":    func(func(uobject.Any)) { panic("oops") },
		"an AddReferences hook made an object": func(func(uobject.Any)) { root.Direct = uobject.New[Box](heap) },
	} {
		root.references = hook
		uobject.Destroy(uobject.New[Box](heap))
		stats := c.Collect()
		wantText(t, stats.Err, want+", so only destroyed objects were freed")
		if stats.Freed != 1 || !uobject.IsValid(kept) {
			t.Error(stats)
		}
	}
	root.references = nil
}

func TestASteadyStateAllocatesNothing(t *testing.T) {
	heap, c := newWorld(t, gc.Remember(4))
	root := rooted[Hooked](heap, "A")
	for _, way := range containers {
		holder := uobject.New[Box](heap)
		way.put(holder, uobject.New[Box](heap))
		root.List = append(root.List, holder)
	}
	garbage := make([]*Box, 30)
	for i := range garbage {
		garbage[i] = uobject.New[Box](heap)
	}
	root.Grid = [][]*Box{garbage}
	cycle := func() {
		root.Grid[0] = root.Grid[0][1:]
		if c.Collect().Freed != 1 {
			t.Error("nothing was freed")
		}
	}
	for range 5 {
		cycle()
	}
	if n := testing.AllocsPerRun(20, cycle); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// The heap is wide enough for several rounds of helpers.
func TestHelpersAgreeWithAnOracle(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	for _, opt := range []gc.Option{{}, gc.Serial()} {
		heap, c := newWorld(t, opt)
		random, nodes := rand.New(rand.NewPCG(5, 6)), make([]*Node, 30_000)
		for i := range nodes {
			if i < 5000 && random.IntN(2) == 0 {
				nodes[i] = &uobject.New[Twin](heap).Node
			} else {
				nodes[i] = uobject.New[Node](heap)
			}
		}
		shared, hookCalls := nodes[100:200:200], 0
		for i, n := range nodes {
			n.Next, n.Links = nodes[random.IntN(len(nodes))], []*Node{nil}
			for range 6 {
				n.Links = append(n.Links, nodes[random.IntN(len(nodes)*9/10)])
			}
			if i%1000 == 0 {
				n.Links = append(shared, n.Links...)
			}
		}
		root := rooted[Box](heap, "A")
		root.dynamic = nodes[0]
		for range 300 {
			h := uobject.New[Hooked](heap)
			h.references = func(func(uobject.Any)) { hookCalls++ } // a race, if hooks ran on helpers
			root.List = append(root.List, &h.Box)
			uobject.Destroy(nodes[1+random.IntN(len(nodes)-1)])
		}
		reached := map[*Node]bool{}
		for queue := []*Node{nodes[0]}; len(queue) > 0; queue = queue[1:] {
			if n := queue[0]; uobject.IsValid(n) && !reached[n] {
				reached[n], queue = true, append(append(queue, n.Next), n.Links...)
			}
		}
		collect(t, c, len(reached)+301, len(nodes)-len(reached))
		for n := range reached {
			if !uobject.IsValid(n) || n.Next != nil && !reached[n.Next] {
				t.Fatal("a reachable node died, or kept a dead one")
			}
		}
		if hookCalls != 300 || len(reached) < len(nodes)/2 {
			t.Errorf("%d hook calls, %d reached", hookCalls, len(reached))
		}
	}
}

func TestAnotherHeapMayBeRunning(t *testing.T) {
	heap, c := newWorld(t)
	other := uobject.NewHeap()
	root := rooted[Box](heap, "A")
	root.Set = map[*Box]int{}
	var visitors []*Box
	for range 500 {
		b := uobject.New[Box](other)
		visitors, root.List, root.Set[b] = append(visitors, b), append(root.List, b), 1
	}
	var running sync.WaitGroup
	running.Go(func() {
		for _, b := range visitors {
			b.Direct = b
			uobject.Destroy(b)
		}
		gc.New(other).Collect()
	})
	for range 20 {
		collect(t, c, 1, 0)
		gc.References(root)
	}
	running.Wait()
	if collect(t, c, 1, 0); len(root.Set) != 0 || root.List[0] != nil {
		t.Error("references to the other heap's freed objects stayed")
	}
}

type Latecomer struct{ uobject.Object }

func TestAClassRegisteredLater(t *testing.T) {
	heap, c := newWorld(t)
	root := rooted[Box](heap, "A")
	root.Plain = &pair{Box: uobject.New[Box](heap)}
	collect(t, c, 2, 0)
	if uclass.Of[Latecomer]() == nil {
		uclass.Register[Latecomer]("test.Latecomer", uobject.ObjectClass)
	}
	root.Any = uobject.New[Latecomer](heap)
	collect(t, c, 3, 0)
}
