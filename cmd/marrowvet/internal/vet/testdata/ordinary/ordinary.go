package ordinary // want package:"classes"

// This package is correct code in Go's less usual forms.

import (
	"container/list"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"net/netip"
	"reflect"
	"sync"
	"unique"
	"unsafe"
	"weak"

	. "github.com/marrow/marrow/cast"
	"github.com/marrow/marrow/cmd/marrowvet/internal/vet/testdata/base"
	"github.com/marrow/marrow/serialize"
	. "github.com/marrow/marrow/uclass"
	obj "github.com/marrow/marrow/uobject"
)

type (
	Parent      = base.Actor
	Archive     = serialize.Archive
	Ref[T any]  = obj.Weak[T]
	Reporter    = func(obj.Any)
	Tree[T any] struct {
		Value    T
		Children []*Tree[T]
	}
	Loop     []Loop
	Listener interface {
		obj.Any
		fmt.Stringer
		OnPostLoad()
	}
	Color uint8
)

func (Color) MarshalText() (text []byte, err error) { return nil, nil }
func (*Color) UnmarshalText([]uint8) error          { return nil }

type Pawn struct {
	Parent
	io.Closer `uprop:"transient"`
	Listener  Listener
	Seen      Ref[Pawn]
	Family    Tree[*Pawn]
	Loop      Loop
	Colors    map[Color][2]Color
	Address   netip.Addr
	Raw       json.RawMessage
	Err       error `uprop:"transient"`
	X, Y      int   `uprop:"min=0" json:"-"`
	_         struct{}
	raw       unsafe.Pointer
	ctx       context.Context
	handle    unique.Handle[string]
	pointer   weak.Pointer[Pawn]
	each      iter.Seq[*Pawn]
	numbers   list.List
	cache     sync.Map
	once      sync.Once
	done      chan struct{}
	guarded   *guarded
}

type guarded struct {
	sync.Mutex
	value any
	ok    bool
}

func (p *Pawn) Serialize(ar *Archive)    { p.Parent.Serialize(ar) }
func (p *Pawn) PostLoad() error          { return (*Parent).PostLoad(&p.Parent) }
func (p *Pawn) OnPostLoad()              {}
func (p *Pawn) Serializer() io.Writer    { return nil }
func (p *Pawn) AddReference(other *Pawn) {}
func (p *Pawn) _()                       {}

func two() (int, bool)         { return 0, false }
func pair() (any, any)         { return 0, 0 }
func naming() (string, *Class) { return "ordinary.Named", obj.ObjectClass }

func (p *Pawn) stores(l Listener) {
	l.OnPostLoad()
	p.numbers.PushBack(nil)
	p.numbers.PushBack(1 << 3)
	p.cache.Store(pair())
	p.guarded.value, p.guarded.ok = two()
	p.guarded.value = nil
	p.guarded.value = func() {}
	p.done <- struct{}{}
	append := func() any { return nil }
	p.guarded.value = append()
	(To[Pawn])(l)
	To[Pawn, *Pawn](nil)
	_ = reflect.TypeOf(Pawn{})
	_ = reflect.TypeOf(&Pawn{}).Elem()
	_ = unsafe.Sizeof(Pawn{})
	_ = new(3)
	_ = make([]*Pawn, 3)
}

type Holder[K comparable, V any] struct {
	obj.Object
	Values map[K]V
	queue  list.List
}

func (h *Holder[K, _]) PostInit()          {}
func (h *Holder[K, V]) put(key K, value V) { h.Values[key] = value; h.queue.PushBack(value) }

type IntHolder struct{ Holder[int, *Pawn] }

func (h *IntHolder) PostInit()              { h.Holder.PostInit() }
func (h *IntHolder) AddReferences(Reporter) {}

func as[T any, P obj.Ptr[T]](p *Pawn, other P) *T {
	type local struct{ value T }
	var zero T
	p.numbers.PushBack(local{zero})
	To[Pawn](other)
	To[Holder[int, struct{ V T }]](&obj.New[Holder[int, struct{ V T }]](p).Object)
	return To[T, P](p)
}

func register[T any](name string) *Class { return Register[T](name, obj.ObjectClass) }

type registrar[T any] struct{}

func (registrar[T]) run(name string) error { register[T](name); return nil }

type (
	Named    struct{ obj.Object }
	Indirect struct{ obj.Object }
	Wrapped  struct{ obj.Object }
)

var (
	options     = []Option{Abstract()}
	registerOne = Register[Indirect]
	_           = Register[Pawn]("ordinary.Pawn", base.ActorClass, options...)
	_           = Register[Named](naming())
	holderClass = register[Holder[int, *Pawn]]("ordinary.Holder")
	_           = (Register[IntHolder])("ordinary.IntHolder", holderClass)
	_           = registerOne("ordinary.Indirect", obj.ObjectClass)
	_           = registrar[Wrapped]{}.run("ordinary.Wrapped")
	_           = RegisterStruct[Tree[int]]("ordinary.Tree")
	_           = obj.Any(&Pawn{})
)
