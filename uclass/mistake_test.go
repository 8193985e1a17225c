package uclass_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uclass/testdata/unvetted"
	"github.com/marrow/marrow/uobject"
)

func panicOf(do func()) (message string) {
	defer func() { message = fmt.Sprint(recover()) }()
	do()
	return ""
}

// wantPanic checks for each part of want, between its ellipses.
func wantPanic(t *testing.T, want string, do func()) {
	t.Helper()
	got := panicOf(do)
	for part := range strings.SplitSeq(want, "...") {
		if !strings.Contains(got, part) {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

// refused checks that T, as a subclass of Actor, is a mistake that leaves no trace.
func refused[T any](t *testing.T, want string, opts ...uclass.Option) {
	t.Helper()
	wantPanic(t, `uclass: class "bad.Class": ...`+want, func() { uclass.Register[T]("bad.Class", ActorClass, opts...) })
	if uclass.Find("bad.Class") != nil {
		t.Fatal("the class is registered")
	}
}

type holding[F any] struct {
	Actor
	Field F
}

func TestFieldsThatCannotBeSaved(t *testing.T) {
	type private struct{ _ int }
	const cure = "can't be saved...transient"
	refused[holding[func()]](t, "field Field: a func() "+cure)
	refused[holding[chan int]](t, cure)
	refused[holding[complex128]](t, cure)
	refused[holding[uintptr]](t, cure)
	refused[holding[map[string][]*[2]func()]](t, cure)
	refused[holding[map[chan int]int]](t, cure)
	refused[holding[struct{ Inner func() }]](t, "field Field: field Inner: ..."+cure)
	refused[holding[private]](t, "only unexported fields...give it a Serialize method or a marshaler")
	refused[holding[sync.Mutex]](t, cure)
	refused[holding[*uobject.Heap]](t, cure)
	refused[holding[[]Pawn]](t, "held by value...make it a *")
	refused[holding[map[struct{ P *int }]int]](t, "lose their identity")
	refused[holding[uobject.Weak[*Actor]]](t, "no class's struct; name one, without a *")
	refused[holding[uobject.Soft[Tree]]](t, "no class's struct")
}

func TestMistakesInTags(t *testing.T) {
	refused[holding[unvetted.MalformedTag]](t, "field X: its tag is malformed")
	refused[holding[struct {
		X int `uprop:"transeint"`
	}]](t, `field X: unknown uprop flag "transeint"...did you mean transient?`)
	refused[holding[struct {
		X int `uprop:"readonly=true"`
	}]](t, "unknown uprop flag")
	refused[holding[struct {
		X int `uprop:"min=low"`
	}]](t, "no bound; write min= and a number")
	refused[holding[struct {
		X int `uprop:"max=NaN"`
	}]](t, "no bound")
	refused[holding[struct {
		X int `uprop:"min=2,max=1"`
	}]](t, "swap them")
	refused[holding[struct {
		X string `uprop:"max=1"`
	}]](t, "string has none")
	refused[holding[struct {
		X int `uprop:"was=A|"`
	}]](t, "was= lacks a name")
	refused[holding[struct {
		X int `uprop:"transient,was=Y"`
	}]](t, "never loaded")
	refused[holding[struct {
		X int `uprop:"savegame,deprecated"`
	}]](t, "out of every file")
	refused[holding[struct {
		X, _ int `uprop:"savegame"`
	}]](t, "field _: it is unexported")
	refused[holding[struct {
		X, Y int `uprop:"was=Z"`
	}]](t, "was=Z claims a saved value that Y loads too")
	refused[struct {
		Actor `uprop:"transient"`
	}](t, "field Actor: it is the parent")
}

func TestMistakesInNames(t *testing.T) {
	type health struct{ Health int }
	refused[struct {
		Actor
		Health int
	}](t, "field Health: the name is used twice, also by game.Actor.Health; rename one")
	refused[struct {
		Actor
		health
	}](t, "field Health: the name is used twice")
	refused[struct {
		Actor
		HP int
	}](t, "field HP: game.Actor.Health takes this name's saved value")
	refused[struct {
		Actor
		Foe *Actor `uprop:"was=Target"`
	}](t, "field Foe: was=Target claims")
	refused[struct {
		Actor
		UObject int
	}](t, "field UObject: ...rename it")
	refused[struct {
		Actor
		*Later
	}](t, "field Later: it is embedded...give the field a name")
	refused[struct {
		Actor
		uobject.Any
	}](t, "field Any: it is embedded")
	refused[struct {
		Actor
		Later `uprop:"-"`
	}](t, "field Later: it is embedded")
	for name, want := range map[string]string{"game.Pawn": "taken by uclass_test.Pawn", "": "printable", "a b": "printable", "a\n": "printable", "\xff": "printable"} {
		wantPanic(t, want, func() { uclass.Register[struct{ Actor }](name, ActorClass) })
	}
}

func TestMistakesInTheParent(t *testing.T) {
	refused[*Pawn](t, "no struct...without a *")
	refused[Pawn](t, "already the class game.Pawn")
	refused[struct{}](t, "has no parent")
	refused[struct{ *Actor }](t, "field Actor: ...embedded by value")
	refused[struct{ Parent Actor }](t, "field Parent: ...embedded by value")
	refused[struct {
		X int
		Actor
	}](t, "field X: the first field")
	refused[struct{ Pawn }](t, "field Pawn: ...not the struct of its super, game.Actor")
	refused[struct{ uobject.Object }](t, "not the struct of its super")
	wantPanic(t, "super is nil", func() { uclass.Register[struct{ Actor }]("bad.Class", nil) })
}

func TestMistakesInOptions(t *testing.T) {
	refused[struct{ Actor }](t, "Defaults takes a *uclass_test.Pawn", uclass.Defaults(func(*Pawn) {}))
	refused[struct{ Actor }](t, "Defaults is nil", uclass.Defaults[Actor](nil))
	refused[struct{ Actor }](t, "function Fire: ...no exported method", uclass.Functions("Fire"))
}

type (
	wrongResult   struct{ Actor }
	wrongArgument struct{ Actor }
	wrongArchive  struct{ X int }
	Counter       struct{ N int }
	quiet         struct{}
	Hooked        struct{ Actor }
	forwarding    struct {
		Actor
		Counter
	}
	generic[T any] struct {
		Actor
		Counter
	}
)

func (*wrongResult) PostLoad()              {}
func (*wrongArgument) PostDuplicate(*Actor) {}
func (*wrongArchive) Serialize() []byte     { return nil }
func (c *Counter) PostInit()                { c.N++ }
func (quiet) FinishDestroy()                {}
func (*Hooked) BeginDestroy()               {}
func (f *forwarding) PostInit()             { f.Counter.PostInit() }
func (g *generic[T]) PostInit()             { g.Counter.PostInit() }

// Tally's hook is so small that it is all of the wrapper that promotes it.
type Tally struct{}

var tallied int

func (*Tally) BeginDestroy() { tallied++ }

var (
	hookedClass = uclass.Register[Hooked]("hooks.Hooked", ActorClass)
	_           = uclass.Register[forwarding]("hooks.Forwarding", ActorClass)
	_           = uclass.Register[generic[int]]("hooks.Generic", ActorClass)
)

func TestHooksThatWouldMisfire(t *testing.T) {
	refused[wrongResult](t, "would never be called; declare it as func (*wrongResult) PostLoad() error")
	refused[wrongArgument](t, "PostDuplicate(uobject.Any)")
	refused[holding[[]wrongArchive]](t, "field Field: ...Serialize(*serialize.Archive)")
	wantPanic(t, "has a value receiver", func() { uclass.Register[unvetted.ValueReceiver]("bad.Class", uobject.ObjectClass) })
	type tallying struct {
		Actor
		Tally
	}
	refused[tallying](t, "the embedded field Tally has the hook BeginDestroy")
	type silent struct {
		Actor
		quiet
	}
	refused[silent](t, "the embedded field quiet has the hook FinishDestroy")
	refused[struct {
		Actor
		Counter
	}](t, "the embedded field Counter has the hook PostInit...give the field a name")
	refused[struct {
		Actor
		*Counter
	}](t, "the embedded field Counter has the hook PostInit")
	refused[struct {
		Actor
		quiet
	}](t, "the embedded field quiet has the hook FinishDestroy")
	type named struct {
		Actor
		Counter
	}
	refused[named](t, "the embedded field Counter has the hook PostInit")
	wantPanic(t, "the field BeginDestroy hides the parent's hook", func() {
		uclass.Register[struct {
			Hooked
			BeginDestroy bool
		}]("bad.Class", hookedClass)
	})
}

func TestAClassMayForwardAHookItself(t *testing.T) {
	heap := uobject.NewHeap()
	if plain, instantiated := uobject.New[forwarding](heap).N, uobject.New[generic[int]](heap).N; plain != 1 || instantiated != 1 {
		t.Errorf("PostInit ran %d and %d times", plain, instantiated)
	}
}

type tooLate int

var _ = uclass.Register[holding[[]tooLate]]("bad.UsesTooLate", ActorClass)

func TestMistakesInEnumsAndStructs(t *testing.T) {
	type fresh int
	type address uintptr
	uobject.New[holding[[]tooLate]](uobject.NewHeap())
	for want, declare := range map[string]func(){
		"declare a type of its own":      func() { uclass.RegisterEnum[int]("bad.Enum", nil) },
		"is a uintptr":                   func() { uclass.RegisterEnum[address]("bad.Enum", nil) },
		"taken by uclass_test.Team":      func() { uclass.RegisterEnum[fresh]("game.Team", nil) },
		"already the enum game.Team":     func() { uclass.RegisterEnum[Team]("bad.Enum", nil) },
		"in a package-level var":         func() { uclass.RegisterEnum[tooLate]("bad.Enum", nil) },
		"a member has an empty name":     func() { uclass.RegisterEnum("bad.Enum", map[string]fresh{"": 1}) },
		`enum "": a name must be`:        func() { uclass.RegisterEnum[fresh]("", nil) },
		"Pawn is no plain struct":        func() { uclass.RegisterStruct[Pawn]("bad.Struct") },
		"Tree is no plain struct":        func() { uclass.RegisterStruct[*Tree]("bad.Struct") },
		"taken by uclass_test.Tree":      func() { uclass.RegisterStruct[Counter]("kinds.Tree") },
		"already registered as kinds.Tr": func() { uclass.RegisterStruct[Tree]("bad.Struct") },
		"field F: a func() can't be":     func() { uclass.RegisterStruct[struct{ F func() }]("bad.Struct") },
	} {
		wantPanic(t, want, declare)
	}
}

func TestEmbeddedStructsThatWouldLoseData(t *testing.T) {
	type vitals struct{ Stamina int }
	refused[struct {
		Actor
		*vitals
	}](t, "field vitals: ...would never be saved; embed it by value")
	refused[holding[struct {
		Level int
		*vitals
	}]](t, "field Field: field vitals: ...would never be saved")
	refused[struct {
		Actor
		vitals `uprop:"was=Energy"`
	}](t, "do nothing on the embedded vitals")
	refused[struct {
		Actor
		vitals `uprop:"min=0"`
	}](t, "put them on its fields")
	refused[struct {
		Actor
		*vitals `uprop:"-"`
		Last    func()
	}](t, "field Last")
}
