package uclass_test

import (
	"bytes"
	"log"
	"math/big"
	"reflect"
	"sync"
	"sync/atomic"
	"testing"
	"unique"

	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type (
	Loot struct {
		Grid    [1][]int
		Bag     map[string][]int
		Tree    *Tree
		Effect  any
		Gold    *big.Int
		Empty   []int
		Scratch []int `uprop:"transient"`
		secret  map[int]*int
		buffer  bytes.Buffer
		handle  unique.Handle[string]
	}
	Chest struct {
		Actor
		Loot   Loot
		Order  string
		logger *log.Logger
	}
	Mimic struct{ Chest }
)

func newLoot() Loot {
	return Loot{[1][]int{{1}}, map[string][]int{"rope": {1}}, &Tree{Children: []*Tree{{}}}, &Tree{},
		big.NewInt(7), []int{}, []int{1}, map[int]*int{0: new(1)},
		*bytes.NewBufferString("gold"), unique.Make("chest")}
}

var (
	chestBuilds atomic.Int32
	givenLoot   = newLoot()
	chestClass  = uclass.Register[Chest]("defaults.Chest", ActorClass, uclass.Abstract(), uclass.Defaults(func(c *Chest) {
		chestBuilds.Add(1)
		c.Loot, c.Order, c.logger = givenLoot, "chest", log.Default()
	}))
	mimicClass = uclass.Register[Mimic]("defaults.Mimic", chestClass,
		uclass.Defaults(func(c *Chest) { c.Order += ", as its parent" }),
		uclass.Defaults(func(m *Mimic) { m.Order += ", mimic"; m.Health /= 2 }))
)

func TestDefaultsAreBuiltOnceAndCopiedDeeply(t *testing.T) {
	var worlds sync.WaitGroup
	for range 8 {
		worlds.Go(func() {
			m := uobject.New[Mimic](uobject.NewHeap())
			if !reflect.DeepEqual(m.Loot, newLoot()) || m.Order != "chest, as its parent, mimic" || m.Health != 50 ||
				m.logger != log.Default() || m.Loot.handle != unique.Make("chest") {
				t.Errorf("a new mimic has %+v, %q and %v", m.Loot, m.Order, m.Health)
			}
			spoil(&m.Loot)
		})
	}
	worlds.Wait()
	spoil(&givenLoot)
	for _, class := range []*uclass.Class{chestClass, mimicClass, chestClass} {
		loot, err := uobject.Get(uobject.DefaultObject(class), "Loot")
		if err != nil || !reflect.DeepEqual(loot, newLoot()) {
			t.Errorf("the default of %s has become %+v, %v", class, loot, err)
		}
	}
	if chest := uobject.DefaultObject(chestClass).(*Chest); chest.Order != "chest" || chest.Health != 100 || chestBuilds.Load() != 1 {
		t.Errorf("a chest has %q and %v, after %d builds", chest.Order, chest.Health, chestBuilds.Load())
	}
}

func spoil(l *Loot) {
	l.Grid[0][0], l.Bag["rope"][0], l.Bag["new"], l.Scratch[0], *l.secret[0] = 9, 9, nil, 9, 9
	l.Tree.Children[0].Label, l.Effect.(*Tree).Label = "spoilt", "spoilt"
	l.Gold.Add(l.Gold, l.Gold)
	l.buffer.Bytes()[0] = 'm'
}

// defaulted registers a class whose one own field is an F.
func defaulted[F any](name string, set func(*holding[F])) *uclass.Class {
	return uclass.Register[holding[F]](name, ActorClass, uclass.Defaults(set))
}

var badDefaults = map[*uclass.Class]string{
	defaulted("bad.Object", func(h *holding[[]*Pawn]) { h.Field = []*Pawn{uobject.New[Pawn](uobject.NewHeap())} }):     "field Field: defaults hold no objects; make components in PostInit",
	defaulted("bad.Literal", func(h *holding[any]) { h.Field = &Pawn{} }):                                              "field Field: defaults hold no objects",
	defaulted("bad.Weak", func(h *holding[int8]) { h.Seen = uobject.MakeWeak(uobject.New[Actor](uobject.NewHeap())) }): "field Seen: defaults hold no objects",
	defaulted("bad.Itself", func(*holding[int16]) { uobject.New[holding[int16]](uobject.NewHeap()) }):                  "need themselves",
	defaulted("bad.Overwritten", func(h *holding[int32]) { *h = holding[int32]{Field: 1} }):                            "set fields one by one",
	defaulted("bad.Cycle", func(h *holding[*Tree]) { h.Field = new(Tree); h.Field.Children = []*Tree{h.Field} }):       "form a cycle",
}

func TestMistakesInDefaults(t *testing.T) {
	heap := uobject.NewHeap()
	for class, want := range badDefaults {
		for range 2 {
			wantPanic(t, "the defaults of "+class.Name()+"..."+want, func() { _, _ = uobject.NewOf(class, heap) })
		}
	}
	if heap.Len() != 0 {
		t.Errorf("%d objects were made", heap.Len())
	}
}

var (
	_ = defaulted("defaults.Reader", func(h *holding[uint8]) {
		h.Field = uint8(uobject.DefaultObject(uclass.Of[holding[uint16]]()).(*holding[uint16]).Field)
	})
	_ = defaulted("defaults.Read", func(h *holding[uint16]) { h.Field = 7 })
)

func TestDefaultsMayReadThoseOfAnUnusedClass(t *testing.T) {
	if got := uobject.New[holding[uint8]](uobject.NewHeap()).Field; got != 7 {
		t.Errorf("got %d", got)
	}
}
