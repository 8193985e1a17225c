package script_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/uuid"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/script"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Team uint8

type Vec struct{ X, Y int }

type Stats struct {
	Level int `uprop:"min=1"`
	Born  int `uprop:"readonly"`
	Rolls []int
}

type Journal struct {
	sync.Mutex
	lines int
}

type Actor struct {
	uobject.Object
	Health  float32 `uprop:"min=0,max=100"`
	Serial  int64
	Mask    uint64
	Small   int8
	Awake   bool
	Title   string
	Team    Team
	Pos     Vec
	Home    *Vec
	Stats   Stats
	Corners [2]Vec
	Route   []Vec
	Scores  []int `uprop:"max=9"`
	Fixed   []int `uprop:"readonly"`
	Tiles   []byte
	Bag     map[string]int
	Posts   map[string]Stats
	Grid    map[Vec]*Actor
	Grudges map[*Actor]int
	Target  *Actor
	Members []*Actor
	Seen    uobject.Weak[Actor]
	Skin    uobject.Soft[Actor]
	Kind    *uclass.Class
	Held    any
	Scratch any      `uprop:"transient"`
	Journal *Journal `uprop:"transient"`
	ID      uuid.UUID
	Hit     uobject.Event[int]
	Opened  uobject.Event[struct{}]
	Met     uobject.Event[*Actor]
}

func (a *Actor) Tick(dt float64)                { a.Pos.X++ }
func (a *Actor) Speak() string                  { return "actor" }
func (a *Actor) Hurt(amount float32) float32    { a.Health -= amount; return a.Health }
func (a *Actor) Likes(other *Actor) bool        { return other != nil && other.Team == a.Team }
func (a *Actor) Step(by Vec, n int) (Vec, bool) { return Vec{by.X * n, by.Y * n}, n > 0 }
func (a *Actor) Fail() (int, error)             { return 0, io.ErrUnexpectedEOF }
func (a *Actor) Crash() int                     { return a.Target.Pos.X }
func (a *Actor) Train(s *Stats)                 { s.Level++ }
func (a *Actor) Unlisted()                      {}
func (a *Actor) BeginDestroy()                  { _ = a.Opened.Broadcast(struct{}{}) }
func (a *Actor) Sum(first int, rest ...int) int {
	for _, n := range rest {
		first += n
	}
	return first
}

type Pawn struct {
	Actor
	Speed float64
}

func (p *Pawn) Speak() string { return "pawn" }

var (
	_          = uclass.RegisterEnum("game.Team", map[string]Team{"Red": 0, "Blue": 1})
	_          = uclass.RegisterStruct[Vec]("game.Vec")
	ActorClass = uclass.Register[Actor]("game.Actor", uobject.ObjectClass, uclass.CastFlag(),
		uclass.Functions("Tick", "Speak", "Hurt", "Likes", "Step", "Fail", "Crash", "Train", "Sum"),
		uclass.Defaults(func(a *Actor) { a.Health, a.Stats.Level, a.Fixed = 100, 1, []int{1} }))
	PawnClass = uclass.Register[Pawn]("game.Pawn", ActorClass)
)

// A world is a heap with a VM, whose scripts can collect and pass time.
type world struct {
	*testing.T
	heap      *uobject.Heap
	vm        *script.VM
	collector *gc.Collector
	out       strings.Builder
	reported  []error
}

func newWorld(t *testing.T, opts ...script.Option) *world {
	w := &world{T: t, heap: uobject.NewHeap()}
	w.collector = gc.New(w.heap)
	var err error
	w.vm, err = script.New(w.heap, append(opts, script.Output(&w.out), script.OnError(func(err error) { w.reported = append(w.reported, err) }))...)
	w.must(err)
	w.must(errors.Join(w.vm.Set("collect", w.collect), w.vm.Set("call", uobject.Call),
		w.vm.Set("advance", func(seconds float64) error { return w.vm.Advance(time.Duration(seconds * 1e9)) })))
	return w
}

func (w *world) must(err error) {
	if w.Helper(); err != nil {
		w.Fatal(err)
	}
}

func (w *world) fails(err error, want string) {
	if w.Helper(); err == nil || !strings.Contains(err.Error(), want) {
		w.Errorf("got %v\nwant %s", err, want)
	}
}

func (w *world) collect() (freed int) {
	freed = w.collector.Collect().Freed
	w.must(gc.Check(w.heap))
	return freed
}

func (w *world) run(source string) { w.Helper(); w.must(w.vm.Run("test", source)) }

// expect compares Lua expressions with what they should print, spaces for tabs.
func (w *world) expect(expressions, want string) {
	w.Helper()
	w.out.Reset()
	w.run("print(" + expressions + ")")
	if got := strings.Join(strings.Fields(w.out.String()), " "); got != want {
		w.Errorf("%s: got %s, want %s", expressions, got, want)
	}
}

func (w *world) actor(global string) *Actor {
	w.Helper()
	value, err := w.vm.Get(global)
	w.must(err)
	if pawn, ok := value.(*Pawn); ok {
		return &pawn.Actor
	}
	return value.(*Actor)
}

// files names its sources a.lua, b.lua and so on.
func files(sources ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for i, source := range sources {
		fsys[fmt.Sprintf("%c.lua", 'a'+i)] = &fstest.MapFile{Data: []byte(source)}
	}
	return fsys
}

func (w *world) load(sources ...string) { w.Helper(); w.must(w.vm.Load(files(sources...))) }
