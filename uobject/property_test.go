package uobject_test

import (
	"fmt"
	"math"
	"net/netip"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type (
	Side uint8
	// Service is shared, never copied, where it is not saved.
	Service struct {
		Peer *Service
		mu   sync.Mutex
	}
	Sheet struct {
		Actor
		Flag     bool
		Small    int8
		Huge     uint64
		Share    float32 `uprop:"max=0.1"`
		Text     string
		Data     []byte
		Pair     [2]int16
		Side     Side
		Wait     *time.Duration
		Spare    *Stats
		ByCell   map[[2]int]int
		Done     func() `uprop:"transient"`
		Host     netip.Addr
		Fragile  Fragile
		Bag      map[string]int `uprop:"min=0"`
		Unmade   map[bool]Stats
		BySide   map[Side]Stats
		ByFloat  map[float64]int
		ByActor  map[*Actor]int
		Effect   any
		Anyone   uobject.Any
		Car      *Car
		Socket   Socket
		Soft     uobject.Soft[Lamp]
		Kind     *uclass.Class
		Fixed    []*Actor                   `uprop:"readonly"`
		Live     struct{ Service *Service } `uprop:"transient"`
		Excluded int                        `uprop:"-"`
	}
)

var (
	_ = uclass.Register[Sheet]("game.Sheet", ActorClass)
	_ = uclass.RegisterEnum("game.Side", map[string]Side{"Left": 1, "Right": 2})
	_ = uclass.RegisterStruct[Stats]("game.Stats")
)

func newSheet() *Sheet {
	heap := uobject.NewHeap()
	s, foe := uobject.New[Sheet](heap), must(uobject.NewNamed[Actor](heap, "Foe"))
	s.Target, s.Seen, s.Anyone, s.Fixed = foe, uobject.MakeWeak(foe), foe, []*Actor{foe}
	s.Stats, s.Effect, s.Bag = Stats{[]int{1, 2, 3}, 5}, Stats{Rolls: []int{1}}, map[string]int{"rope": 1}
	s.Spare = &Stats{Seed: 2}
	s.BySide, s.ByActor = map[Side]Stats{1: {}}, map[*Actor]int{}
	return s
}

// stateOf prints all of a sheet's properties, for a check that none has changed.
func stateOf(s *Sheet) string {
	state := fmt.Sprint(s.Target.Health)
	for _, p := range s.Class().Properties() {
		state += fmt.Sprintf(" %#v", reflect.ValueOf(s).Elem().FieldByName(p.Name()))
	}
	return state
}

func TestSetThenGet(t *testing.T) {
	s := newSheet()
	car := uobject.New[Car](s)
	for _, c := range []struct {
		path        string
		value, want any
	}{
		{"Flag", true, true},
		{"Small", -128.0, int8(-128)},
		{"Huge", uint64(math.MaxUint64), uint64(math.MaxUint64)},
		{"Share", 0.1, float32(0.1)},
		{"Text", Fragile("named"), "named"},
		{"Data", []int{1, 255}, []byte{1, 255}},
		{"Data", nil, []byte(nil)},
		{"Data", []byte{}, []byte{}},
		{"Pair", []any{1, 2.0}, [2]int16{1, 2}},
		{"Side", "Right", Side(2)},
		{"Side", 1, Side(1)},
		{"Wait", 5, new(time.Duration(5))},
		{"Spare", Stats{[]int{4}, 2}, &Stats{[]int{4}, 2}},
		{`ByCell["[1, 2]"]`, 3, 3},
		{"Done", nil, (func())(nil)},
		{"Host", "192.0.2.1", netip.MustParseAddr("192.0.2.1")},
		{" Stats . Rolls [ 2 ] ", 20, 20},
		{"Stats", Stats{[]int{4}, 5}, Stats{[]int{4}, 5}},
		{"Bag[rope]", 2, 2},
		{`Bag[ "a].\"b" ]`, 3, 3},
		{"Unmade[true]", Stats{Seed: 4}, Stats{Seed: 4}},
		{"BySide[Left] .Rolls", []int{6}, []int{6}},
		{"BySide[1].Rolls[0]", 7, 7},
		{"ByFloat[1.5]", 1, 1},
		{"ByActor[Foe]", 8, 8},
		{"Effect.Rolls", []int{9}, []int{9}},
		{"Effect", &car.Actor, car},
		{"Effect.Light.Lumens", 3, 3},
		{"Anyone.Health", 1, float32(1)},
		{"Seen.Health", 2, float32(2)},
		{"Fixed[0].Health", 3, float32(3)}, // readonly ends at another object
		{"Car", car.UObject(), car},
		{"Car", (*Actor)(nil), (*Car)(nil)},
		{"Seen", uobject.MakeWeak(car), uobject.MakeWeak(&car.Actor)},
		{"Soft", "/Lamp", uobject.MakeSoft[Lamp]("/Lamp")},
		{"Kind", CarClass, CarClass},
	} {
		err := uobject.Set(s, c.path, c.value)
		if got, _ := uobject.Get(s, c.path); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s = %v gives %#v, %v", c.path, c.value, got, err)
		}
	}
	claims{"Go sees the writes": s.Small == -128 && s.Bag[`a]."b`] == 3 && s.BySide[1].Rolls[0] == 7 && s.ByActor[s.Target] == 8 && s.Target.Health == 3}.check(t)
}

func TestARefusedSetChangesNothing(t *testing.T) {
	s := newSheet()
	dead, stranger := uobject.New[Actor](s), uobject.New[Actor](uobject.NewHeap())
	uobject.Destroy(dead)
	before := stateOf(s)
	for _, c := range []struct {
		path  string
		value any
		want  string
	}{
		{"Small", 128, "128 does not fit int8 exactly"},
		{"Small", 1.5, "does not fit"},
		{"Huge", -1, "does not fit"},
		{"Health", 1<<24 + 1, "does not fit"},
		{"Health", math.NaN(), "out of range"},
		{"Share", 0.11, "Share is at most 0.1"},
		{"Small", "1", "want int8, got string"},
		{"Small", Side(1), "want int8, got game.Side"},
		{"Flag", nil, "want bool, got nil"},
		{"Side", "Rihgt", "did you mean Right?"},
		{"Side", 3, "no member of value 3"},
		{"Pair", []int{1}, "want 2 elements, got 1"},
		{"Data", []int{1, 256}, "element 1: 256"},
		{"Host", "nowhere", "ParseAddr"},
		{"Fragile", "glass", "it broke"},
		{"Stats.Rolls[0]", 0, "Rolls is from 1 to 20"},
		{"Stats", Stats{[]int{21}, 5}, "Rolls is from 1 to 20"},
		{"Effect", &Stats{Rolls: []int{21}}, "Rolls is from 1 to 20"},
		{"Bag[new]", -1, "Bag is at least 0"},
		{"Bag", map[string]int{"": -1}, "Bag is at least 0"},
		{"Stats.Seed", 1, "Seed is readonly"},
		{"Stats", Stats{Seed: 1}, "Seed is readonly"},
		{"BySide[Left]", Stats{Seed: 1}, "Seed is readonly"},
		{"Spare", Stats{Seed: 1}, "Seed is readonly"},
		{"Effect", Stats{Seed: 1}, "Seed is readonly"},
		{"Fixed[0]", nil, "Fixed is readonly"},
		{"Car", s, "want *game.Car, got the game.Sheet Sheet#1"},
		{"Target", dead, "is not alive"},
		{"Target", &Actor{}, "no object"},
		{"Socket", Socket{Holds: &Actor{}}, "no object"},
		{"Anyone", stranger, "another heap"},
		{"Seen", uobject.MakeWeak(stranger), "another heap"},
		{"Socket", Socket{Holds: stranger}, "another heap"},
		{"ByFloat[NaN]", 1, `key "NaN" of ByFloat`},
	} {
		wantError(t, uobject.Set(s, c.path, c.value), c.want)
		if stateOf(s) != before {
			t.Fatalf("%s has changed", c.path)
		}
	}
	wantError(t, uobject.Set(uobject.DefaultObject(ActorClass), "Health", 1), "a default object can't be changed")
	wantError(t, uobject.Set(dead, "Health", 1), "is not alive")
}

var badPaths = map[string]string{
	"":                   "want a property's name",
	"Stats.":             "want a property's name",
	"Stats[0]":           "want a property's name",
	"Stats.Rols":         "game.Stats has no property Rols; did you mean Rolls?",
	"Excluded":           "has no property",
	"Socket.cached":      "has no property",
	"\x1b[2J":            `has no property "\x1b"`,
	"Stats.Rolls[3]":     "index 3 is out of range: Rolls has 3 elements, from 0",
	"Pair[-1]":           "out of range",
	"Pair[0":             "in brackets",
	"Pair.X":             "in brackets",
	`Bag["a"b]`:          "in brackets",
	"Small.X":            `Small is an int8, with no ".X" inside it`,
	"Car.Health":         "there is no object before",
	"Wait.X":             "Wait is nil",
	"BySide[Up]":         `no member "Up"`,
	"BySide[Right].Seed": `BySide has no key "Right"`,
	`ByCell["[1]"]`:      "want a whole [2]int",
	`ByCell["[1,2,3]"]`:  "want a whole [2]int",
	`ByCell["[1,2]x"]`:   "invalid character",
	"ByCell[null]":       "want a whole [2]int",
	"ByActor[Ghost]":     "no object has that path",
}

func TestBadPaths(t *testing.T) {
	s := newSheet()
	for path, want := range badPaths {
		wantError(t, errorOf(uobject.Get(s, path)), want)
		wantError(t, uobject.Set(s, path, 1), want)
	}
	wantError(t, errorOf(uobject.Get(s, "Bag[axe]")), `no key "axe"`)
	wantError(t, errorOf(uobject.Get(s, strings.Repeat("Target.", 2000))), "over the limit of 10000")
	s.Effect = &s.Effect
	wantError(t, errorOf(uobject.Get(s, "Effect.X")), "form a cycle")
	wantError(t, errorOf(uobject.Get(s, "Effect")), "form a cycle")
}

func TestGetAndSetShareOnlyObjectsAndServices(t *testing.T) {
	s, rolls, service := newSheet(), []int{4}, new(Service)
	service.mu.Lock()
	service.Peer = service
	must(0, uobject.Set(s, "Stats.Rolls", rolls))
	must(0, uobject.Set(s, "Live", struct{ Service *Service }{service}))
	must(0, uobject.Set(s, "Live.Service", service))
	rolls[0], must(uobject.Get(s, "Stats")).(Stats).Rolls[0] = 0, 0
	claims{
		"containers are copied": s.Stats.Rolls[0] == 4,
		"objects are shared":    must(uobject.Get(s, "Fixed")).([]*Actor)[0] == s.Target,
		"services are shared":   s.Live.Service == service && must(uobject.Get(s, "Live.Service")) == service,
	}.check(t)
}

func FuzzPath(f *testing.F) {
	for path := range badPaths {
		f.Add(path, 1)
	}
	for _, path := range []string{"Stats.Rolls[2]", `Bag["a"]`, "BySide[Left].Rolls", "Seen.Health", "ByActor[Foe]", "Effect.Rolls[0]", "ByFloat[1e3]"} {
		f.Add(path, 2)
	}
	f.Fuzz(func(t *testing.T, path string, n int) {
		s := newSheet()
		before := stateOf(s)
		_, _ = uobject.Get(s, path)
		if err := uobject.Set(s, path, n); err != nil {
			if stateOf(s) != before || strings.ContainsAny(err.Error(), "\x1b\n") {
				t.Errorf("something has changed, or the error is unsafe to print: %q", err)
			}
		} else if got, err := uobject.Get(s, path); err != nil || reflect.TypeOf(got) == reflect.TypeOf(n) && got != n {
			t.Errorf("set %d, and got %v, %v", n, got, err)
		}
	})
}

// A script's class has such maps, whose Go type admits more than they do.
func TestSetKeepsToANarrowedMap(t *testing.T) {
	s := newSheet()
	sheets := core.TypeFor[*Actor]().Narrow(handle.Class(s.Class()))
	own := []*core.Field{core.NewField("Pairs", core.Container(sheets, core.Container(nil, sheets)), "")}
	class := must(handle.Heap(s.Heap()).NewDynamicClass("mod.Binder", handle.Class(ActorClass), own, func(*core.Header) error { return nil }))
	binder, sheet, foe := must(uobject.NewOf(handle.PublicClass(class), s.Heap())), &s.Actor, s.Target

	fitting := map[*Actor][]*Actor{sheet: {sheet, nil}}
	if err := uobject.Set(binder, "Pairs", fitting); err != nil {
		t.Fatal(err)
	}
	wantError(t, uobject.Set(binder, "Pairs", map[*Actor][]*Actor{foe: nil}), "want *game.Sheet, got the game.Actor Foe")
	wantError(t, uobject.Set(binder, "Pairs", map[*Actor][]*Actor{sheet: {foe}}), "want *game.Sheet, got the game.Actor Foe")
	if got := must(uobject.Get(binder, "Pairs")); !reflect.DeepEqual(got, fitting) {
		t.Errorf("got %v, want %v", got, fitting)
	}
}

type gridded struct {
	uobject.Object
	Tiles map[struct{ X, Y int }]string
	Cells map[[2]int]string
}

var _ = uclass.Register[gridded]("test.Gridded", uobject.ObjectClass)

func TestKeysOfSeveralNumbers(t *testing.T) {
	grid := uobject.New[gridded](uobject.NewHeap())
	for _, path := range []string{`Tiles[{"X":1,"Y":2}]`, `Cells["[1,2]"]`} {
		if err := uobject.Set(grid, path, "wall"); err != nil {
			t.Error(err)
		}
	}
	if grid.Tiles[struct{ X, Y int }{1, 2}] != "wall" || grid.Cells[[2]int{1, 2}] != "wall" {
		t.Errorf("got %v and %v", grid.Tiles, grid.Cells)
	}
	if err := uobject.Set(grid, `Tiles[{"Z":1}]`, "wall"); err == nil {
		t.Error("a key with an unknown field was taken")
	}
}
