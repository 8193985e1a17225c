package script_test

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/marrow/marrow/cast"
	"github.com/marrow/marrow/script"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

var (
	tick  = uobject.NewVirtual("Tick", (*Actor).Tick)
	speak = uobject.NewVirtual("Speak", (*Actor).Speak)
	step  = uobject.NewVirtual("Step", (*Actor).Step)
	fail  = uobject.NewVirtual("Fail", (*Actor).Fail)
	sum   = uobject.NewVirtual("Sum", (*Actor).Sum)
	likes = uobject.NewVirtual("Likes", (*Actor).Likes)
)

func TestGoReachesOverrides(t *testing.T) {
	w := newWorld(t)
	w.run(`local G = class("mod.G", "game.Pawn")
		function G:Tick(dt) self.Speed = dt; G.Super.Tick(self, dt) end
		function G:Step(by, n) if n > 0 then by.X = by.X + call(self, "Step", by, 0)[1].X end return by, true end
		function G:Sum(...) return select("#", ...) end
		function G:Likes(other) return other and other.Awake end
		function G:Fail() error("no") end
		function G:Speak() return 3 end
		g = spawn(G)`)
	g := w.actor("g")
	if tick.Of(g)(g, 0.5); cast.To[Pawn](g).Speed != 0.5 || g.Pos.X != 1 || !cast.IsA(g, w.heap.FindClass("mod.G")) {
		t.Errorf("after a tick: %v", g.Pos)
	}
	if v, ok := step.Of(g)(g, Vec{2, 3}, 1); v != (Vec{4, 3}) || !ok || sum.Of(g)(g, 7, 8, 9) != 3 || likes.Of(g)(g, nil) {
		t.Errorf("Step gave %v, %v", v, ok)
	}
	_, err := fail.Of(g)(g)
	w.fails(err, "test:6: no\nstack traceback:\n\ttest:6: in function 'G:Fail'")
	if said := speak.Of(g)(g); said != "" || len(w.reported) != 1 {
		t.Fatalf("%q, %v", said, w.reported)
	}
	w.fails(w.reported[0], "test:7: mod.G.Speak: result 1: want string, got number")
	if n := testing.AllocsPerRun(1000, func() { tick.Of(g)(g, 1) }); n != 0 {
		t.Errorf("a tick allocates %v times", n)
	}
}

func TestBudgetAndDepth(t *testing.T) {
	w := newWorld(t, script.Budget(50_000))
	w.must(w.vm.Set("tick", func(a *Actor) { tick.Of(a)(a, 0) }))
	w.run(`function spin() while true do end end
		local G = class("mod.G", "game.Actor")
		G.Tick = spin
		function G:Again() call(self, "Again") end
		g = spawn(G)`)
	for _, source := range []string{
		"while true do pcall(spin) end",
		"while true do pcall(start, g, spin) end",
		"while true do tick(g) end",
		"g.Hit:Bind(g, spin) while true do pcall(g.Hit.Broadcast, g.Hit, 1) end",
		"start(g, function() while true do wait() end end) while true do advance(1) end",
		"while true do spawn('game.Actor') end",
	} {
		if err := w.vm.Run("loop", source); !errors.Is(err, script.ErrBudget) {
			t.Errorf("%s: %v", source, err)
		}
		w.expect("g:Speak()", "actor")
	}
	w.fails(w.vm.Run("deep", "g:Again()"), "stack overflow")
	w.fails(w.vm.Run("deep", "g.Met:Bind(g, function() g.Met:Broadcast(g) end) g.Met:Broadcast(g)"), "stack overflow")
	w.fails(w.vm.Run("long", "x = ('x'):rep(1e10)"), "long:1: ")
	if err := w.vm.Run("cause", "g:Fail()"); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("the cause is lost: %v", err)
	}
}

func TestBranchingBroadcastsEnd(t *testing.T) {
	w := newWorld(t, script.Budget(1_000_000))
	w.must(w.vm.Set("hit", func(a *Actor) error { return a.Hit.Broadcast(1) }))
	err := w.vm.Run("echo", `a = spawn("game.Actor"); for i = 1, 2 do a.Hit:Bind(a, function() hit(a) end) end hit(a)`)
	if !errors.Is(err, script.ErrBudget) || len(err.Error()) > 10_000 {
		t.Errorf("%.300v", err)
	}
}

type Ruler struct{ uobject.Object }

func (*Ruler) Ints(a, b, c int) int              { return a*100 + b*10 + c }
func (*Ruler) Floats(a, b, c, d float32) float64 { return float64(a*1000 + b*100 + c*10 + d) }
func (*Ruler) Mixed(a float64, b int) float32    { return float32(a)*10 + float32(b) }
func (*Ruler) Odd(a int, b float64, c int) int   { return a*100 + int(b)*10 + c }
func (*Ruler) Third(_, _, c *Ruler) *Ruler       { return c }
func (*Ruler) Above(a float32, b float64) bool   { return float64(a) > b }
func (*Ruler) Echo(word string, n int) string    { return strings.Repeat(word, n) }
func (*Ruler) Join(a, b, c string) string        { return a + b + c }

var _ = uclass.Register[Ruler]("game.Ruler", uobject.ObjectClass, uclass.Functions("Ints", "Floats", "Mixed", "Odd", "Third", "Above", "Echo", "Join"))

func TestShapesOfCalls(t *testing.T) {
	w := newWorld(t)
	w.run(`r = spawn("game.Ruler", nil, "R")`)
	w.expect("r:Ints(1, 2, 3), r:Floats(1, 2, 3, 4), r:Mixed(1, 2), r:Odd(1, 2, 3), r:Third(nil, nil, r), r:Third(r, r, nil), r:Above(2, 1), r:Above(1, 2)",
		"123 1234 12 123 R nil true false")
	w.expect(`r:Echo("ab", 2), r:Join("a", "b", "c")`, "abab abc")
	w.fails(w.vm.Run("x", "r:Echo(1, 2)"), "want string, got number")
}

func FuzzPropertyType(f *testing.F) {
	for _, seed := range []string{"map[Weak[m.A]][]Event[game.Vec]", " map [ string ] *game.Actor", "Soft[", "]["} {
		f.Add(seed, "min=1, was=A|B")
	}
	f.Fuzz(func(t *testing.T, name, flags string) {
		w := newWorld(t)
		w.must(errors.Join(w.vm.Set("name", name), w.vm.Set("flags", flags)))
		err := w.vm.Run("f", `a = duplicate(spawn(class("m.A", "game.Actor", {P = prop(name, nil, flags)}))); p = a.P; collect()`)
		if err != nil && strings.Contains(err.Error(), "Go panic: ") {
			t.Fatal(err)
		}
	})
}

func TestSetGetAndCall(t *testing.T) {
	w := newWorld(t)
	stats, journal, a := &Stats{Level: 1}, &Journal{}, uobject.New[Actor](w.heap)
	a.Serial, a.Mask = 1<<53+1, 1<<63
	for name, value := range map[string]any{"stats": stats, "journal": journal, "a": a, "Pawn": PawnClass, "team": Team(1),
		"none": (*Actor)(nil), "config": map[string]any{"sizes": []int{4, 5}}, "write": func(j *Journal) { j.lines++ }} {
		w.must(w.vm.Set(name, value))
	}
	w.run("stats.Level = 7; a.Journal = journal; write(a.Journal); function echo(...) return ... end")
	if stats.Level != 7 || a.Journal != journal || journal.lines != 1 {
		t.Errorf("pointers lost their identity: %v, %d lines", stats, journal.lines)
	}
	w.expect("Pawn, team, none, config.sizes[2], a.Journal == journal", "game.Pawn Blue nil 5 true")
	w.fails(w.vm.Run("big", "x = a.Serial"), "big:1: the int64 9007199254740993 is too large")
	w.fails(w.vm.Run("big", "x = a.Mask"), "9223372036854775808 is too large")
	w.fails(w.vm.Set("x", int64(1)<<60), "too large")
	w.fails(w.vm.Set("x", uobject.New[Actor](uobject.NewHeap())), "belongs to another heap")

	w.run("t = {1, 'two', {ok = true}}")
	got, err := w.vm.Get("t")
	w.must(err)
	results, err := w.vm.Call("echo", 1, nil, Vec{1, 2})
	w.must(err)
	if diff := cmp.Diff([]any{1.0, nil, Vec{1, 2}, []any{1.0, "two", map[string]any{"ok": true}}}, append(results, got)); diff != "" {
		t.Error(diff)
	}
	_, err = w.vm.Call("ehco")
	w.fails(err, "did you mean echo?")
}

func TestViewsFollowGo(t *testing.T) {
	w := newWorld(t)
	w.run(`squad = spawn("game.Actor", nil, "Squad"); members, stats = squad.Members, squad.Stats`)
	squad := w.actor("squad")
	for range 100 {
		squad.Members = append(squad.Members, uobject.New[Actor](w.heap))
	}
	w.run("members[#members].Health = 1; members[1] = squad; stats.Level = #members")
	if squad.Members[99].Health != 1 || squad.Members[0] != squad || squad.Stats.Level != 100 {
		t.Error("Lua's writes did not reach Go")
	}
	uobject.Destroy(squad)
	for range 2 {
		for _, source := range []string{"x = #members", "x = members[1]", "stats.Level = 2"} {
			w.fails(w.vm.Run("late", source), "Squad is not alive")
		}
		w.collect()
	}
}

func TestSwapInAFunctionOfManyConstants(t *testing.T) {
	w := newWorld(t)
	var source strings.Builder
	for i := range 300 {
		fmt.Fprintf(&source, "x = 'k%d' ", i)
	}
	w.run(source.String() + `a, b = spawn("game.Actor"), spawn("game.Actor"); a.Pos.X, b.Pos.X = 1, 2
		local m, n; a.Pos, m, n, x, b.Pos = b.Pos, 1, 2, 3, a.Pos`)
	w.expect("a.Pos.X, b.Pos.X, x", "2 1 3")
}

func TestRandomIsRepeatable(t *testing.T) {
	roll := func(opts ...script.Option) string {
		w := newWorld(t, opts...)
		w.run("print(math.random(1e9))")
		return w.out.String()
	}
	seeded := func(seed uint64) string { return roll(script.Random(rand.NewPCG(seed, 0))) }
	if first := roll(); first != roll() || seeded(1) == seeded(2) || seeded(1) == first {
		t.Error("rolls do not follow the seed")
	}
}

func TestClose(t *testing.T) {
	w := newWorld(t)
	const class = `local G = class("mod.G", "game.Actor", {Rage = prop("int")}) function G:Speak() return "grr" end `
	w.must(w.vm.Set("close", w.vm.Close))
	w.run(class + `g = spawn(G, nil, "G"); g.Rage = 4; g.friend = spawn(G); g.Hit:Bind(g, error); start(g, wait, 1)`)
	w.fails(w.vm.Run("test", "close()"), "while it runs")
	_, err := script.New(w.heap)
	w.fails(err, "has a VM already")
	g := w.actor("g")
	w.heap.AddRoot(g)
	w.must(errors.Join(w.vm.Close(), w.vm.Close(), g.Hit.Broadcast(1)))
	for _, err := range []error{w.vm.Run("x", ""), w.vm.Set("x", 1), w.vm.Load(), w.vm.Advance(1), w.vm.WriteAnnotations(io.Discard)} {
		w.fails(err, "closed")
	}
	if w.collect() != 1 || speak.Of(g)(g) != "actor" {
		t.Error("the closed VM still has a say")
	}
	w.vm, err = script.New(w.heap, script.Output(&w.out))
	w.must(err)
	w.load(class)
	w.expect(`find("G").Rage, find("G"):Speak(), find("G").friend`, "4 grr nil")
	w.must(w.heap.Close())
	w.fails(w.vm.Run("x", ""), "closed")
	w.must(w.vm.Close())
}

func TestAnnotations(t *testing.T) {
	w := newWorld(t)
	w.run(`local G = class("mod.G", "game.Pawn", {Pack = prop("map[string][]mod.G")}) function G:Howl() end
		class("odd[name]", G)`)
	var out strings.Builder
	w.must(w.vm.WriteAnnotations(&out))
	for _, want := range []string{
		`---@alias game.Team "Red"|"Blue"`, "---@field Health number # from 0 to 100\n", "---@field Hit marrow.Event<integer>\n",
		"---@class mod.G: game.Pawn\n---@field Pack table<string, mod.G[]>\n---@field Howl fun(self: mod.G, ...): any\n",
		"---@field Step fun(self: game.Actor, arg1: game.Vec, arg2: integer): game.Vec, boolean\n", "---@class odd_name_: mod.G\n",
		"---@class game.Vec\n---@field X integer\n", "---@type fun(arg1: number)\n_G.advance = nil\n",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q", want)
		}
	}
	for _, m := range regexp.MustCompile(`(?m)^function (\w+)`).FindAllStringSubmatch(out.String(), -1) {
		w.expect("type("+m[1]+")", "function")
	}
	w.run(out.String())
}

func TestWatch(t *testing.T) {
	w, dir := newWorld(t), t.TempDir()
	_, err := script.Watch(filepath.Join(dir, "missing"))
	w.fails(err, "missing")
	watcher, err := script.Watch(dir)
	w.must(err)
	defer watcher.Close()
	w.must(os.Mkdir(filepath.Join(dir, "new"), 0o700))
	for _, value := range []string{"1", "2"} { // saved as editors do, in a folder that came later
		w.must(os.WriteFile(filepath.Join(dir, "new", ".tmp"), []byte("x = "+value), 0o600))
		w.must(os.Rename(filepath.Join(dir, "new", ".tmp"), filepath.Join(dir, "new", "x.lua")))
		for seen := ""; seen != value; seen = strings.TrimSpace(w.out.String()) {
			select {
			case <-watcher.Changes():
			case <-time.After(10 * time.Second):
				t.Fatal("no change was reported")
			}
			w.must(w.vm.Load(os.DirFS(dir)))
			w.out.Reset()
			w.run("print(x)")
		}
	}
}
