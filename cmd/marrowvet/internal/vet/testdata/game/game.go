package game // want package:"classes"

import (
	"container/list"
	"sync"

	"github.com/marrow/marrow/cast"
	"github.com/marrow/marrow/cmd/marrowvet/internal/vet/testdata/base"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Pawn struct{ base.Actor }
type Hero struct{ Pawn }
type Ghost struct{ Pawn } // want `the class Ghost is never registered`

func casts(item *base.Item, pawn *Pawn) {
	cast.To[Pawn](item)      // want `this cast can never succeed, since neither base.Item nor Pawn derives`
	cast.To[base.Item](pawn) // want `can never succeed`
}

func (h *Hero) PostLoad() error { return nil }             // want `PostLoad of Hero never calls its parent's`
func (p *Pawn) BeginDestroy()   {}                         // want `BeginDestroy of Pawn never calls`
func (h *Hero) BeginDestroy()   { h.Actor.BeginDestroy() } // want `BeginDestroy of Hero never calls`
func (h *Hero) FinishDestory()  {}                         // want `FinishDestory is no hook, so Marrow never calls it; did you mean FinishDestroy\(\)\?`
func (h *Hero) Postinit()       {}                         // want `did you mean PostInit`

type Angle struct{ Degrees int }

func (*Angle) Serialise(*serialize.Archive) {} // want `did you mean Serialize`

type WrongHook struct{ uobject.Object }

func (*WrongHook) PostLoad() {} // want `the hook PostLoad\(\) of game.WrongHook would never be called`

type ValueHook struct{ uobject.Object }

func (ValueHook) PostInit() {} // want `has a value receiver`

type Tags struct {
	uobject.Object
	A int `uprop:"transeint"`   // want `field A: unknown uprop flag "transeint"`
	B int `uprop:"min=2,max=1"` // want `min=2 is above max=1`
}

type Unsavable struct {
	uobject.Object
	Inner struct{ Done func() } // want `field Inner: field Done: a func\(\) can't be saved`
}

type Twice struct {
	base.Actor
	Health float64 // want `the name is used twice`
}

type Late struct {
	N int // want `the first field of game.Late must be its parent`
	uobject.Object
}

type bag struct {
	mu    sync.Mutex
	items []*base.Item
}

type locker struct {
	mu     sync.Mutex
	things map[string]any
}

type Hiding struct {
	uobject.Object
	inbox   chan *Pawn       // want `Hiding.inbox holds a \*Pawn in a channel`
	bags    []*bag           // want `Hiding.bags holds a \*base.Item behind a mutex`
	anyone  chan uobject.Any // want `in a channel`
	queue   *list.List
	waiting list.List
	cache   sync.Map
	events  chan any
	locker  *locker
}

func (h *Hiding) stores(pawn *Pawn) {
	h.queue.PushBack(pawn)             // want `h.queue puts an object behind a mutex or in another module's type`
	h.waiting.PushFront([]*Pawn{pawn}) // want `h.waiting puts an object`
	h.cache.Store("a", pawn)           // want `in a sync.Map`
	h.events <- pawn                   // want `in a channel`
	h.locker.things["a"] = pawn        // want `behind a mutex`
	h.inbox <- pawn
}

func literals() {
	var local Pawn                // want `a variable of the class Pawn is no object`
	_ = &Hero{Pawn: Pawn{}}       // want `a literal of the class Hero is no object`
	_, _ = new(base.Item), &local // want `what new makes of the class base.Item`
	_ = []*Pawn{{}}               // want `a literal of the class Pawn`
}

var (
	PawnClass = uclass.Register[Pawn]("game.Pawn", base.ActorClass, uclass.Functions("Jump")) // want `Pawn has no exported method "Jump"`
	_         = uclass.Register[Hero]("game.Hero", base.ActorClass)                           // want `this is not the class of Pawn`
	_         = uclass.Register[WrongHook]("game.WrongHook", uobject.ObjectClass)
	_         = uclass.Register[ValueHook]("game.ValueHook", uobject.ObjectClass)
	_         = uclass.Register[Tags]("game.Tags", uobject.ObjectClass)
	_         = uclass.Register[Unsavable]("game.Unsavable", uobject.ObjectClass)
	_         = uclass.Register[Twice]("game.Twice", base.ActorClass)
	_         = uclass.Register[Late]("game.Late", uobject.ObjectClass)
	_         = uclass.Register[Hiding]("game Hiding", uobject.ObjectClass, // want `a name must be printable text without spaces`
		uclass.Defaults(func(*Pawn) {})) // want `Defaults takes a \*Pawn`
	_ = uclass.RegisterStruct[locker]("game.locker") // want `has only unexported fields`
)
