package gc_test

import (
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

// A Node has only what scanners handle alone.
type Node struct {
	uobject.Object
	Next  *Node
	Links []*Node
	_     [512]byte // so that few fill enough pages for helpers
}

// A Twin shares pages with nodes.
type Twin struct{ Node }

// A Box can hold a reference in every kind of container.
type Box struct {
	uobject.Object
	Label    string
	Direct   *Box
	List     []*Box
	Few      [2]*Box
	Many     [12]*Box
	Nested   struct{ Inner pair }
	Pairs    []pair
	Grid     [][]*Box
	Plain    *pair
	ByName   map[string]*Box
	Set      map[*Box]int
	ByPair   map[pair]int
	Records  map[int]pair
	Lists    map[int][]*Box
	Maps     map[int]map[int]*Box
	Any      uobject.Any
	Things   []any
	ByAny    map[any]int
	Skipped  *Box `uprop:"transient"`
	Untraced *Box `uprop:"untraced"`
	Weak     uobject.Weak[Box]
	Fired    uobject.Event[int]

	hidden   *Box
	dynamic  any
	chain    *link
	shared   atomic.Pointer[Box]
	captured func() *Box
}

type pair struct {
	N   int
	Box *Box
}

type link struct {
	next *link
	box  *Box
}

type wrapper struct{ box *Box }

// A Hooked does at each hook what its test says.
type Hooked struct {
	Box
	begin, finish func()
	ready         func() bool
	references    func(func(uobject.Any))
}

func call(f func()) {
	if f != nil {
		f()
	}
}

func (h *Hooked) BeginDestroy()               { call(h.begin) }
func (h *Hooked) ReadyForFinishDestroy() bool { return h.ready == nil || h.ready() }
func (h *Hooked) FinishDestroy()              { call(h.finish) }
func (h *Hooked) AddReferences(add func(uobject.Any)) {
	if h.references != nil {
		h.references(add)
	}
}

// An Eager collects in the middle of its PostInit.
type Eager struct {
	uobject.Object
	Part *Box
}

func (e *Eager) PostInit() {
	part := uobject.Subobject[Box](e, "Part")
	gc.New(e.Heap()).Collect()
	e.Part = part
}

var (
	nodeClass = uclass.Register[Node]("test.Node", uobject.ObjectClass)
	_         = uclass.Register[Twin]("test.Twin", nodeClass)
	boxClass  = uclass.Register[Box]("test.Box", uobject.ObjectClass)
	_         = uclass.Register[Hooked]("test.Hooked", boxClass)
	_         = uclass.Register[Eager]("test.Eager", uobject.ObjectClass)
)

// A container is one way for a Box to hold another.
type container struct {
	name string
	path string // as the leak hunter spells it
	put  func(holder, b *Box)
	get  func(holder *Box) *Box
}

func onlyKey[K comparable](m map[K]int) (key K) {
	for key = range m {
	}
	return key
}

func as[T any](v any) T {
	t, _ := v.(T)
	return t
}

func last[T any](list []T) (v T) {
	if len(list) > 0 {
		v = list[len(list)-1]
	}
	return v
}

func endingIn[T any](n int, v T) []T { return append(make([]T, n-1, n), v) }

var containers = []container{
	{"field", "Direct", func(h, b *Box) { h.Direct = b }, func(h *Box) *Box { return h.Direct }},
	{"slice", "List[2]", func(h, b *Box) { h.List = endingIn(3, b) }, func(h *Box) *Box { return h.List[2] }},
	{"long slice", "List[1499]", func(h, b *Box) { h.List = endingIn(1500, b) }, func(h *Box) *Box { return h.List[1499] }},
	{"array", "Few[1]", func(h, b *Box) { h.Few[1] = b }, func(h *Box) *Box { return h.Few[1] }},
	{"long array", "Many[11]", func(h, b *Box) { h.Many[11] = b }, func(h *Box) *Box { return h.Many[11] }},
	{"struct", "Nested.Inner.Box", func(h, b *Box) { h.Nested.Inner.Box = b }, func(h *Box) *Box { return h.Nested.Inner.Box }},
	{"slice of structs", "Pairs[1].Box", func(h, b *Box) { h.Pairs = endingIn(2, pair{1, b}) }, func(h *Box) *Box { return h.Pairs[1].Box }},
	{"slice of slices", "Grid[1][0]", func(h, b *Box) { h.Grid = [][]*Box{nil, {b}} }, func(h *Box) *Box { return h.Grid[1][0] }},
	{"plain pointer", "Plain.Box", func(h, b *Box) { h.Plain = &pair{1, b} }, func(h *Box) *Box { return h.Plain.Box }},
	{"map value", `ByName["a]\"b"]`, func(h, b *Box) { h.ByName = map[string]*Box{`a]"b`: b} }, func(h *Box) *Box { return h.ByName[`a]"b`] }},
	{"map key", `Set["B"]`, func(h, b *Box) { h.Set = map[*Box]int{b: 1} }, func(h *Box) *Box { return onlyKey(h.Set) }},
	{"struct key", "ByPair[…].Box", func(h, b *Box) { h.ByPair = map[pair]int{{1, b}: 1} }, func(h *Box) *Box { return onlyKey(h.ByPair).Box }},
	{"map of structs", "Records[-4].Box", func(h, b *Box) { h.Records = map[int]pair{-4: {1, b}} }, func(h *Box) *Box { return h.Records[-4].Box }},
	{"map of slices", "Lists[4][0]", func(h, b *Box) { h.Lists = map[int][]*Box{4: {b}} }, func(h *Box) *Box { return h.Lists[4][0] }},
	{"map of maps", "Maps[1][2]", func(h, b *Box) { h.Maps = map[int]map[int]*Box{1: {2: b}} }, func(h *Box) *Box { return h.Maps[1][2] }},
	{"interface", "Any", func(h, b *Box) { h.Any = b }, func(h *Box) *Box { return as[*Box](h.Any) }},
	{"slice of any", "Things[2]", func(h, b *Box) { h.Things = []any{1, "x", b} }, func(h *Box) *Box { return as[*Box](last(h.Things)) }},
	{"any key", `ByAny["B"]`, func(h, b *Box) { h.ByAny = map[any]int{b: 1} }, func(h *Box) *Box { return as[*Box](onlyKey(h.ByAny)) }},
	{"boxed key", "ByAny[…].Box", func(h, b *Box) { h.ByAny = map[any]int{pair{1, b}: 1} }, func(h *Box) *Box { return as[pair](onlyKey(h.ByAny)).Box }},
	{"transient", "Skipped", func(h, b *Box) { h.Skipped = b }, func(h *Box) *Box { return h.Skipped }},
	{"unexported", "hidden", func(h, b *Box) { h.hidden = b }, func(h *Box) *Box { return h.hidden }},
	{"boxed struct", "dynamic.Box", func(h, b *Box) { h.dynamic = pair{1, b} }, func(h *Box) *Box { return h.dynamic.(pair).Box }},
	{"one-word struct", "dynamic.box", func(h, b *Box) { h.dynamic = wrapper{b} }, func(h *Box) *Box { return h.dynamic.(wrapper).box }},
	{"boxed pointer", "dynamic.Box", func(h, b *Box) { h.dynamic = &pair{1, b} }, func(h *Box) *Box { return h.dynamic.(*pair).Box }},
	{"boxed slice", "dynamic[0]", func(h, b *Box) { h.dynamic = []*Box{b} }, func(h *Box) *Box { return h.dynamic.([]*Box)[0] }},
	{"boxed map", "dynamic[7]", func(h, b *Box) { h.dynamic = map[int]any{7: b} }, func(h *Box) *Box { return as[*Box](h.dynamic.(map[int]any)[7]) }},
	{"ring", "chain.next.box", func(h, b *Box) {
		h.chain = &link{}
		h.chain.next = &link{h.chain, b}
	}, func(h *Box) *Box { return h.chain.next.box }},
	{"atomic", "shared", func(h, b *Box) { h.shared.Store(b) }, func(h *Box) *Box { return h.shared.Load() }},
}

// newWorld returns a heap that is checked when the test ends.
func newWorld(t *testing.T, opts ...gc.Option) (*uobject.Heap, *gc.Collector) {
	heap := uobject.NewHeap()
	t.Cleanup(func() {
		if err := gc.Check(heap); err != nil {
			t.Error(err)
		}
	})
	return heap, gc.New(heap, opts...)
}

func named[T any, P uobject.Ptr[T]](outer uobject.Outer, name string) *T {
	obj, err := uobject.NewNamed[T, P](outer, name)
	if err != nil {
		panic(err)
	}
	return obj
}

func rooted[T any, P uobject.Ptr[T]](heap *uobject.Heap, name string) *T {
	obj := named[T, P](heap, name)
	heap.AddRoot(P(obj))
	return obj
}

func collect(t *testing.T, c *gc.Collector, live, freed int) gc.Stats {
	t.Helper()
	stats := c.Collect()
	if stats.Live != live || stats.Freed != freed || stats.Err != nil {
		t.Fatalf("want %d live and %d freed; got %v", live, freed, stats)
	}
	return stats
}

func wantText(t *testing.T, got any, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("got  %v\nwant %s", got, want)
	}
}
