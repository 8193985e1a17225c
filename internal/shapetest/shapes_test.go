package shapetest

import (
	"container/list"
	"database/sql"
	"reflect"
	"sync"
	"testing"

	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type (
	Item struct {
		uobject.Object
		Power int
	}
	Slot  struct{ Item *Item }
	Point struct{ X, Y int }
	// A Bag has a mutex, so it seems to be a service.
	Bag struct {
		mu    sync.Mutex
		Items []*Item
	}
	// A Ring leads back to itself.
	Ring struct {
		Next *Ring
		Item *Item
	}
)

var (
	_ = uclass.Register[Item]("shape.Item", uobject.ObjectClass)
	_ = uclass.RegisterStruct[Slot]("shape.Slot")
)

// A shape is one way for a V to hold an item.
type shape[V any] struct {
	wrap    func(*Item) V
	unwrap  func(V) *Item
	service bool // the guess is to leave it alone
	unsaved bool // no file can hold it
	inKey   bool
}

var shapes = []func(*testing.T){
	places("object", shape[*Item]{wrap: func(i *Item) *Item { return i }, unwrap: func(v *Item) *Item { return v }}),
	places("struct", shape[Slot]{wrap: func(i *Item) Slot { return Slot{i} }, unwrap: func(v Slot) *Item { return v.Item }}),
	places("array", shape[[2]Slot]{wrap: func(i *Item) [2]Slot { return [2]Slot{1: {i}} }, unwrap: func(v [2]Slot) *Item { return v[1].Item }}),
	places("slice", shape[[]*Item]{wrap: func(i *Item) []*Item { return []*Item{i} }, unwrap: func(v []*Item) *Item { return v[0] }}),
	places("pointer", shape[*Slot]{wrap: func(i *Item) *Slot { return &Slot{i} }, unwrap: func(v *Slot) *Item { return v.Item }}),
	places("map", shape[map[string][]Slot]{
		wrap:   func(i *Item) map[string][]Slot { return map[string][]Slot{"a]b": {{i}}} },
		unwrap: func(v map[string][]Slot) *Item { return v["a]b"][0].Item },
	}),
	places("struct key", shape[map[Point]*Item]{
		wrap:   func(i *Item) map[Point]*Item { return map[Point]*Item{{1, 2}: i} },
		unwrap: func(v map[Point]*Item) *Item { return v[Point{1, 2}] },
	}),
	places("array key", shape[map[[2]string]*Item]{
		wrap:   func(i *Item) map[[2]string]*Item { return map[[2]string]*Item{{"a", `"`}: i} },
		unwrap: func(v map[[2]string]*Item) *Item { return v[[2]string{"a", `"`}] },
	}),
	places("private key", shape[map[struct{ x, y int }]*Item]{
		unsaved: true,
		wrap:    func(i *Item) map[struct{ x, y int }]*Item { return map[struct{ x, y int }]*Item{{1, 2}: i} },
		unwrap:  func(v map[struct{ x, y int }]*Item) *Item { return v[struct{ x, y int }{1, 2}] },
	}),
	places("any key", shape[map[any]*Item]{
		unsaved: true,
		wrap:    func(i *Item) map[any]*Item { return map[any]*Item{1: i, "1": nil} },
		unwrap:  func(v map[any]*Item) *Item { return v[1] },
	}),
	places("object key", shape[map[*Item]int]{
		inKey: true,
		wrap:  func(i *Item) map[*Item]int { return map[*Item]int{i: 1} },
		unwrap: func(v map[*Item]int) (key *Item) {
			for key = range v {
			}
			return key
		},
	}),
	places("interface", shape[[]any]{wrap: func(i *Item) []any { return []any{&Slot{i}} }, unwrap: func(v []any) *Item { return v[0].(*Slot).Item }}),
	places("foreign with a class", shape[*sql.Null[*Item]]{
		wrap:   func(i *Item) *sql.Null[*Item] { return &sql.Null[*Item]{V: i} },
		unwrap: func(v *sql.Null[*Item]) *Item { return v.V },
	}),
	places("foreign", shape[*sql.Null[any]]{
		service: true,
		wrap:    func(i *Item) *sql.Null[any] { return &sql.Null[any]{V: i} },
		unwrap:  func(v *sql.Null[any]) *Item { i, _ := v.V.(*Item); return i },
	}),
	places("list", shape[*list.List]{
		service: true, unsaved: true,
		wrap: func(i *Item) *list.List {
			l := list.New()
			l.PushBack(i)
			return l
		},
		unwrap: func(v *list.List) *Item {
			if v.Front().Next() != nil {
				panic("the list has lost its end")
			}
			i, _ := v.Front().Value.(*Item)
			return i
		},
	}),
	places("mutex", shape[*Bag]{service: true, wrap: func(i *Item) *Bag { return &Bag{Items: []*Item{i}} }, unwrap: (*Bag).first}),
	places("mutex in a slice", shape[[]*Bag]{
		service: true,
		wrap:    func(i *Item) []*Bag { return []*Bag{{Items: []*Item{i}}} },
		unwrap:  func(v []*Bag) *Item { return v[0].first() },
	}),
	places("cycle", shape[*Ring]{
		unsaved: true,
		wrap: func(i *Item) *Ring {
			r := &Ring{Next: &Ring{Item: i}}
			r.Next.Next = r
			return r
		},
		unwrap: func(v *Ring) *Item {
			if v.Next.Next != v {
				panic("the ring is broken")
			}
			return v.Next.Item
		},
	}),
}

func (b *Bag) first() *Item {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.Items[0]
}

// The places that a value can be in.
type (
	Saved[V any] struct {
		uobject.Object
		V V
	}
	Transient[V any] struct {
		uobject.Object
		V V `uprop:"transient"`
	}
	Traced[V any] struct {
		uobject.Object
		V V `uprop:"transient,traced"`
	}
	Shared[V any] struct {
		uobject.Object
		V V `uprop:"shared"`
	}
)

// places registers a class for each place of a shape, and returns the test of them all.
func places[V any](name string, s shape[V]) func(*testing.T) {
	suffix := reflect.TypeFor[V]().String()
	cases := map[string]placed[V]{
		"transient": {s, register[Transient[V]]("Transient", suffix), !s.service, false},
		"traced":    {s, register[Traced[V]]("Traced", suffix), true, false},
		"shared":    {s, register[Shared[V]]("Shared", suffix), name == "object", false},
	}
	if !s.unsaved {
		cases["saved"] = placed[V]{s, register[Saved[V]]("Saved", suffix), true, true}
	}
	return func(t *testing.T) {
		for place, p := range cases {
			for feature, check := range p.features() {
				t.Run(name+"/"+place+"/"+feature, check)
			}
		}
	}
}

func TestEveryShapeInEveryPlace(t *testing.T) {
	for _, test := range shapes {
		test(t)
	}
}
