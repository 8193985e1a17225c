package uclass_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type (
	Tree struct {
		Label    string
		Children []*Tree
	}
	List []List
	// Stamped has time.Time's marshalers by promotion, which would lose Note.
	Stamped struct {
		time.Time
		Note string
	}
	Level    int8
	promoted struct{ Promoted int }
	Later    struct{ uobject.Object }
	Kinds    struct {
		uobject.Object
		Bool      bool                  `is:"bool"`
		Int       time.Duration         `is:"int"`
		Uint      uint64                `is:"uint"`
		Float     float64               `is:"float"`
		Name      string                `is:"string"`
		Bytes     []byte                `is:"bytes"`
		Array     [3]int16              `is:"array[3] int"`
		Teams     []Team                `is:"slice enum game.Team"`
		Map       map[*Actor][]string   `is:"map(object game.Actor) slice string"`
		Tree      Tree                  `is:"struct[Label Children]"`
		Stamped   Stamped               `is:"struct[Time Note]"`
		Empty     struct{}              `is:"struct[]"`
		Pointer   **int                 `is:"pointer pointer int"`
		Level     Level                 `is:"enum kinds.Level"`
		Time      time.Time             `is:"marshaled"`
		ID        uuid.UUID             `is:"marshaled"`
		Random    rand.PCG              `is:"marshaled"`
		Address   netip.Addr            `is:"marshaled"`
		Big       *big.Int              `is:"pointer marshaled"`
		Later     *Later                `is:"object kinds.Later"`
		Any       uobject.Any           `is:"interface"`
		Weak      []uobject.Weak[Pawn]  `is:"slice weak game.Pawn"`
		Soft      uobject.Soft[Later]   `is:"soft kinds.Later"`
		Class     *uclass.Class         `is:"class"`
		Event     uobject.Event[*Actor] `is:"event object game.Actor"`
		Callbacks map[string]func(List) `is:"map(string) opaque" uprop:"transient"`
	}
	Flagged struct {
		uobject.Object
		promoted   `uprop:"savegame"`
		Plain      List
		Transient  chan int  `uprop:"transient"`
		Untraced   *Actor    `uprop:"untraced"`
		Deprecated int       `uprop:"deprecated"`
		Several    []float32 `json:"x" uprop:" savegame , readonly,min = -1.5, was=Transient | Older"`
		Hidden     func()    `uprop:"-"`
		hidden     func()
	}
)

var (
	kindsClass   = uclass.Register[Kinds]("kinds.Kinds", uobject.ObjectClass)
	flaggedClass = uclass.Register[Flagged]("kinds.Flagged", uobject.ObjectClass, uclass.Option{})
	laterClass   = uclass.Register[Later]("kinds.Later", uobject.ObjectClass, uclass.Abstract())
	levelEnum    = uclass.RegisterEnum("kinds.Level", map[string]Level{"Low": -1, "Usual": 1, "Normal": 1, "High": 2})
	treeStruct   = uclass.RegisterStruct[Tree]("kinds.Tree")
	_            = Flagged{}.hidden
)

func describe(t *uclass.Type) string {
	s := t.Kind().String()
	switch t.Kind() {
	case uclass.KindBytes, uclass.KindMarshaled:
		return s
	case uclass.KindArray:
		s += fmt.Sprintf("[%d]", t.Len())
	case uclass.KindMap:
		s += "(" + describe(t.Key()) + ")"
	case uclass.KindEnum:
		s += " " + t.Enum().Name()
	case uclass.KindStruct:
		s += fmt.Sprint(namesOf(t.Properties()))
	}
	if t.Class() != nil {
		s += " " + t.Class().Name()
	}
	if t.Elem() != nil {
		s += " " + describe(t.Elem())
	}
	return s
}

func namesOf(properties []*uclass.Property) (names []string) {
	for _, p := range properties {
		names = append(names, p.Name())
	}
	return names
}

func TestEveryKind(t *testing.T) {
	declared := uclass.TypeOf(Kinds{}).GoType()
	for i, p := range kindsClass.Properties() {
		field := declared.Field(i + 1)
		if got := describe(p.Type()); got != field.Tag.Get("is") || p.Name() != field.Name || p.Type().GoType() != field.Type {
			t.Errorf("%s is a %s, want %s", p.Name(), got, field.Tag.Get("is"))
		}
	}
	if n := len(kindsClass.Properties()); n != declared.NumField()-1 {
		t.Errorf("%d properties", n)
	}
	if treeStruct.Type() != kindsClass.Property("Tree").Type() || treeStruct.Name() != "kinds.Tree" || uclass.TypeOf(nil) != nil {
		t.Error("a type has two descriptions")
	}
}

func TestEveryFlag(t *testing.T) {
	want := map[string]uclass.Flags{
		"Promoted": uclass.SaveGame, "Plain": 0, "Transient": uclass.Transient, "Untraced": uclass.Untraced | uclass.Transient,
		"Deprecated": uclass.Deprecated, "Several": uclass.SaveGame | uclass.ReadOnly,
	}
	if names := namesOf(flaggedClass.Properties()); len(names) != len(want) {
		t.Errorf("the properties are %v", names)
	}
	for name, flags := range want {
		if p := flaggedClass.Property(name); p.Flags() != flags || p.Owner() != flaggedClass {
			t.Errorf("%s.%s has the flags %b, want %b", p.Owner(), name, p.Flags(), flags)
		}
	}
	several := flaggedClass.Property("Several")
	if low, high := several.Range(); low != -1.5 || !math.IsInf(high, 1) || !slices.Equal(several.FormerNames(), []string{"Transient", "Older"}) {
		t.Errorf("from %v to %v, and was %q", low, high, several.FormerNames())
	}
	if low, high := flaggedClass.Property("Plain").Range(); !math.IsInf(low, -1) || !math.IsInf(high, 1) {
		t.Errorf("without bounds: from %v to %v", low, high)
	}
}

func TestTypesAreDescribedOnceAcrossGoroutines(t *testing.T) {
	var described [4][500]*uclass.Type
	var describers sync.WaitGroup
	for i := range described {
		describers.Go(func() {
			for n := range described[i] {
				described[i][n] = uclass.TypeOf(reflect.Zero(reflect.ArrayOf(n, reflect.TypeFor[*Tree]())).Interface())
			}
		})
	}
	describers.Wait()
	for n, first := range described[0] {
		if first.Len() != n || first != described[1][n] || first != described[2][n] || first != described[3][n] {
			t.Fatalf("%s has several descriptions", first)
		}
	}
}

func TestEnum(t *testing.T) {
	if got := fmt.Sprint(levelEnum.Members()); got != "[Low Normal Usual High]" || !slices.Contains(uclass.Enums(), levelEnum) {
		t.Errorf("the members are %s", got)
	}
	for value, want := range map[int64]string{-1: "Low", 0: "", 1: "Normal", 2: "High", 3: ""} {
		name, found := levelEnum.Member(value)
		if back, known := levelEnum.Value(name); name != want || found != (want != "") || known != found || found && back != value {
			t.Errorf("%d is %q, and that is %d", value, name, back)
		}
	}
}

func TestClassTree(t *testing.T) {
	PawnClass.BaseChain()[0] = nil // the caller's own copy
	for claim, holds := range map[string]bool{
		"the chain":          slices.Equal(PawnClass.BaseChain(), []*uclass.Class{uobject.ObjectClass, ActorClass, PawnClass}),
		"the root":           uobject.ObjectClass.Super() == nil && len(uobject.ObjectClass.Properties()) == 0,
		"direct subclasses":  slices.Contains(ActorClass.Subclasses(), PawnClass) && !slices.Contains(uobject.ObjectClass.Subclasses(), PawnClass),
		"nil is no relative": !PawnClass.IsChildOf(nil) && !(*uclass.Class)(nil).IsChildOf(uobject.ObjectClass),
		"own and held flags": PawnClass.CastFlag() == 0 && PawnClass.HasAnyCastFlag(ActorClass.CastFlag()) && !PawnClass.HasAnyCastFlag(0),
		"sorts of class":     laterClass.IsAbstract() && !PawnClass.IsAbstract() && !PawnClass.IsScript() && !PawnClass.IsPlaceholder(),
		"Of wants a struct":  uclass.Of[*Pawn]() == nil && uclass.Of[Tree]() == nil && uclass.Of[uobject.Weak[Pawn]]() == nil,
		"inherited property": PawnClass.Property("Health") == ActorClass.Property("Health") && ActorClass.Property("Team") == nil,
	} {
		if !holds {
			t.Error(claim)
		}
	}
}
