package script_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/marrow/marrow/script"
	"github.com/marrow/marrow/uobject"
)

func TestWhatCountsAgainstTheMemoryLimit(t *testing.T) {
	for _, grow := range []string{
		"hoard[i] = {}",
		"a['f' .. i % 100] = {a['f' .. i % 100]}",
		"start(a, wait, 1e6)",
		"a.Hit:Bind(a, print)",
		`after(a, 1e6, "Speak")`,
		"hoard[i] = copy(a.Members)",
		"hoard[i] = totable(a.Members)",
		"hoard[i] = pairs(a.Grudges); if i == 1 then for j = 1, 200 do a.Grudges[spawn('game.Actor', a)] = j end elseif i > 500 then return end",
		`spawn("game.Actor", a).text = ("x"):rep(1000)`,
	} {
		w := newWorld(t, script.MemoryLimit(1<<20), script.Budget(1e9))
		w.run(`hoard, a = {}, spawn("game.Actor"); for i = 1, 1000 do a.Members[i] = a end`)
		if err := w.vm.Run("grow", "for i = 1, 1e5 do "+grow+" end"); !errors.Is(err, script.ErrMemory) {
			t.Errorf("%s: %v", grow, err)
		}
		w.run("hoard = nil; destroy(a)")
		w.collect()
		w.expect(`#("x"):rep(800000)`, "800000")
	}
	_, err := script.New(uobject.NewHeap(), script.MemoryLimit(0))
	newWorld(t).fails(err, "above 0")
}

func TestLoadPastTheMemoryLimitIsUndone(t *testing.T) {
	w := newWorld(t, script.MemoryLimit(1<<20))
	w.load(`kept = {1}; a = spawn("game.Actor")`)
	if err := w.vm.Load(files(`a.new = 1; for i = 1, 1e6 do kept[i] = {} end`)); !errors.Is(err, script.ErrMemory) {
		t.Fatal(err)
	}
	w.expect("#kept, kept[1], a.new", "1 1 nil")
}

func TestWeakTablesAndObjects(t *testing.T) {
	w := newWorld(t)
	w.run(`keys, values = setmetatable({}, {__mode = "k"}), setmetatable({}, {__mode = "v"})
		owner = spawn("game.Actor"); owner.Target = spawn("game.Actor"); owner.note = {}
		local lost = spawn("game.Actor"); lost.note = {}
		keys[owner.Target], keys[lost], keys[{}] = 1, 2, 3
		values.held, values.lost, values.note, values.lostNote, values.class = owner.Target, lost, owner.note, lost.note, classof(owner)
		function count(t) local n = 0 for _ in pairs(t) do n = n + 1 end return n end`)
	if freed := w.collect(); freed != 1 {
		t.Errorf("%d were freed", freed)
	}
	w.expect("count(keys), keys[owner.Target], count(values), values.lost, values.lostNote", "1 1 3 nil nil")
}

func TestCommonWorkAllocatesNothing(t *testing.T) {
	w := newWorld(t)
	w.must(w.vm.Set("mix", func(n int8, word string, on bool, x float32, a *Actor) (bool, error) { return on, nil }))
	w.run(`local C = class("m.C", "game.Actor", {Word = prop("string"), On = prop("bool"), N = prop("int")})
		function C:Tick(dt)
			self.Health, self.Word, self.On, self.N, self.Target = 50, "w", not self.On, self.N + 1, self
			self.Pos.X, self.mood = self.Pos.Y, self:Speak()
		end
		all = {}
		for i = 1, 1000 do local c = spawn(C); all[i], c.think = c, function() return c end; start(c, wait, 1e6) end
		c = all[1]`)
	c := w.actor("c")
	if n := testing.AllocsPerRun(100, func() { tick.Of(c)(c, 1) }); n != 0 || len(w.reported) > 0 {
		t.Errorf("a tick allocates %v times, and reported %v", n, w.reported)
	}
	if n := testing.AllocsPerRun(10, func() { w.collector.Collect() }); n > 10 {
		t.Errorf("collecting 1000 objects allocates %v times", n)
	}
	w.expect(`mix(-3, "w", true, 0.5, c), mix(3, "", false, 1, nil)`, "true false")
}

func TestSleepingTaskIsSmall(t *testing.T) {
	w := newWorld(t)
	inUse := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := inUse()
	w.run(`a = spawn("game.Actor"); for i = 1, 5000 do start(a, function() pcall(function() wait(100) end) end) end`)
	if each := (inUse() - before) / 5000; each >= 1024 {
		t.Errorf("%d bytes each", each)
	}
	runtime.KeepAlive(w)
}

func TestLargeFilesLoad(t *testing.T) {
	var source strings.Builder
	for i := range 15000 {
		fmt.Fprintf(&source, "key%d = 'text %d', ", i, i)
	}
	w := newWorld(t)
	w.load("words = {"+source.String()+"}", "q = {} for i = 1, 8000 do q[i] = i end while #q > 0 do table.remove(q, 1) end")
	w.expect("words.key14999, #q", "text 14999 0")
}

func TestLibrariesRunWhenRequired(t *testing.T) {
	libraries := fstest.MapFS{
		"json/init.lua": {Data: []byte(`runs = (runs or 0) + 1; return {version = 1, pet = spawn("game.Actor")}`)},
		"broken.lua":    {Data: []byte("not Lua")},
		"picky.lua":     {Data: []byte(`assert(ready, "not ready")`)},
		"b.lua":         {Data: []byte(`return "library"`)},
	}
	w := newWorld(t, script.Libraries(libraries))
	w.expect(`runs, require("json").version, require("json") == require "json", runs, require "string" == string`, "nil 1 true 1 true")
	if freed := w.collect(); freed != 0 {
		t.Errorf("%d were freed", freed)
	}
	scripts := []string{`version = require("json").version; pcall(require, "picky")`, `return "script"`}
	w.load(scripts...)
	w.fails(w.vm.Run("x", `require "broken"`), "broken.lua:1: syntax error")
	w.fails(w.vm.Run("x", `require "jsno"`), "did you mean json?")
	w.run(`ready = true; require "picky"`)
	libraries["json/init.lua"].Data = []byte("return {version = 2}")
	w.fails(w.vm.Load(files(scripts[0]+`; error("no")`)), "no")
	w.expect(`require("json").version, require "b"`, "1 script")
	w.load(scripts...)
	w.expect("version", "2")
	_, err := script.New(uobject.NewHeap(), script.Libraries(nil))
	w.fails(err, "libraries: source 1 of 1 is nil")
}

type Bead struct {
	N    int
	Next *Bead
	Tags map[string][]int
}

func TestToTableTakesCyclesAndLongChains(t *testing.T) {
	w := newWorld(t)
	first := &Bead{Tags: map[string][]int{"a": {1}, "none": {}, "neither": {}}}
	last := first
	for n := range 20000 {
		last.Next = &Bead{N: n + 1}
		last = last.Next
	}
	last.Next = first
	w.must(w.vm.Set("ring", first))
	w.run("t = totable(ring); n, b = 1, t.Next; while b ~= t do n, b = n + 1, b.Next end")
	w.expect("n, type(t.Tags.a), t.Tags.a[1], t.Tags.none == t.Tags.neither", "20001 table 1 false")
}
