package clean // want package:"classes"

import (
	"container/list"
	"log"
	"math/big"
	"sync"
	"sync/atomic"
	"time"

	"github.com/marrow/marrow/cast"
	"github.com/marrow/marrow/cmd/marrowvet/internal/vet/testdata/base"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Bag struct {
	mu    sync.Mutex
	Items []*base.Item
}

type stats struct{ Armor int }

type packed struct{ bits uint64 }

func (*packed) Serialize(ar *serialize.Archive) {}

type Pawn struct {
	base.Actor
	stats     `uprop:"savegame"`
	Born      time.Time
	Gold      *big.Int
	Packed    packed
	Seen      uobject.Weak[Pawn]
	Skin      uobject.Soft[base.Item]
	Died      uobject.Event[*Pawn]
	Kind      *uclass.Class
	Saved     *Bag
	Tree      map[string][]*Pawn
	traced    *Bag       `uprop:"traced"`
	shared    *Bag       `uprop:"shared"`
	queue     *list.List `uprop:"traced"`
	numbers   list.List
	inline    Bag
	current   atomic.Pointer[Pawn]
	other     *atomic.Pointer[Pawn]
	weak      chan uobject.Weak[Pawn]
	things    []any
	log       *log.Logger
	collector *gc.Collector
	heap      *uobject.Heap
	silenced  chan *Pawn //marrowvet:ignore each is in Tree too
}

func (p *Pawn) PostLoad() error   { return p.loadParent() }
func (p *Pawn) loadParent() error { return p.Actor.PostLoad() }
func (p *Pawn) BeginDestroy()     { defer p.Actor.BeginDestroy() }
func (p *Pawn) PostInit()         { p.postInit() }
func (p *Pawn) postInit()         {}
func (p *Pawn) PostEdit()         {}
func (p *Pawn) Deserialize()      {}

//marrowvet:ignore it writes its parent's values itself
func (p *Pawn) Serialize(*serialize.Archive) {}

func (p *Pawn) Stores(other *Pawn, obj uobject.Any) {
	p.queue.PushBack(other)
	p.numbers.PushBack(1)
	p.log.Println(other)
	p.things = append(p.things, other)
	p.current.Store(other)
	p.other.Store(other)
	p.heap.AddRoot(other)
	p.inline.Items = append(p.inline.Items, cast.To[base.Item](obj))
	list.New().PushBack(other)
	cast.To[Pawn](&p.Actor)
	cast.To[base.Actor](p)
}

type Reporter struct {
	uobject.Object
	inbox chan *Pawn
	cache sync.Map
}

func (r *Reporter) AddReferences(add func(obj uobject.Any)) {}
func (r *Reporter) Keep(p *Pawn)                            { r.cache.Store(1, p) }

type Box[T any] struct {
	uobject.Object
	Value T
}

func (b *Box[T]) PostInit() { cast.To[Box[T]](b) }

func register[T any](name string) *uclass.Class { return uclass.Register[T](name, uobject.ObjectClass) }

var (
	_ uobject.Any = &Pawn{}
	_             = uclass.Register[Pawn]("clean.Pawn", uclass.Of[base.Actor](), uclass.Functions("Stores"), uclass.Defaults(func(*base.Actor) {}))
	_             = uclass.Register[Box[int]]("clean.IntBox", uobject.ObjectClass)
	_             = register[Reporter]("clean.Reporter")
)
