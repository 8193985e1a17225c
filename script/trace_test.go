package script_test

import (
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/uobject"
)

func TestWhatLuaHoldsLives(t *testing.T) {
	for hold, why := range map[string]string{
		"boss = it":                                   "global boss",
		"party = {members = {it}}":                    "global party.members[1]",
		"seen = {[it] = true}":                        "global seen (a key)",
		"function onHit() return it end":              "global onHit (upvalue it)",
		"pos = it.Pos":                                "global pos",
		"return {it}":                                 "module a[1]",
		"function G:Aim() return it end":              "class mod.G.Aim (upvalue it)",
		"owner.Pet = it":                              "Pet",
		"owner.pal = it":                              "self.pal",
		"owner.Hit:Bind(owner, hug)":                  "handler (upvalue it)",
		"start(owner, function(pet) wait(9) end, it)": "task (local pet at a.lua:1)",
		"owner.Members = {it}; list = copy(owner.Members); owner.Members = nil": "global list",
		"co = coroutine.wrap(function(pet) coroutine.yield() end); co(it)":      "global co (local pet at a.lua:1)",
	} {
		w := newWorld(t)
		w.load(`local G = class("mod.G", "game.Actor", {Pet = prop("game.Actor")}); owner = spawn(G); ` +
			`local it = spawn("game.Actor", nil, "It"); spawn(G); local function hug() return it end; ` + hold)
		it := uobject.Find[Actor](w.heap, "It")
		if freed := w.collect(); freed != 1 || !uobject.IsValid(it) {
			t.Errorf("%s: %d were freed", hold, freed)
		} else if got := gc.WhyAlive(it).String(); !strings.Contains(got, why) {
			t.Errorf("%s: alive by %s, want %s", hold, got, why)
		}
	}
}

func TestCycleThroughLuaDies(t *testing.T) {
	w := newWorld(t)
	level := uobject.New[Actor](w.heap)
	level.Target = uobject.New[Actor](level)
	w.heap.AddRoot(level)
	w.run(`function setUp(self)
		self.think = function() return self end
		self.Hit:Bind(self, self.think)
		start(self, function() wait(1000); return self end)
	end`)
	_, err := w.vm.Call("setUp", level.Target)
	w.must(err)
	if freed := w.collect(); freed != 0 {
		t.Fatalf("%d were freed while rooted", freed)
	}
	if w.heap.RemoveRoot(level); w.collect() != 2 {
		t.Error("the cycle lives")
	}
}

func TestClosureLivesWithItsListener(t *testing.T) {
	w := newWorld(t)
	door, listener := uobject.New[Actor](w.heap), uobject.New[Actor](w.heap)
	w.heap.AddRoot(door)
	w.heap.AddRoot(listener)
	w.run(`function bind(door, listener)
		local key = spawn("game.Actor")
		door.Hit:Bind(listener, function() print(key.Health) end)
	end`)
	bind := func() { _, err := w.vm.Call("bind", door, listener); w.must(err); w.collect() }
	bind()
	w.must(door.Hit.Broadcast(1))
	if door.Hit.Unbind(listener); w.collect() != 1 {
		t.Error("an unbound closure keeps what it captured")
	}
	bind()
	uobject.Destroy(listener)
	w.must(door.Hit.Broadcast(1))
	if freed := w.collect(); w.out.String() != "100\n" || freed != 2 {
		t.Errorf("printed %q, freed %d", &w.out, freed)
	}
}

func TestClosureEndsWithItsEvent(t *testing.T) {
	w := newWorld(t)
	w.run(`hero = spawn("game.Actor")
		local door, key = spawn("game.Actor"), spawn("game.Actor")
		door.Hit:Bind(hero, function() return key end)`)
	if first, second := w.collect(), w.collect(); first != 1 || second != 1 {
		t.Errorf("freed %d, then %d", first, second)
	}
}

func TestChurnStaysFlat(t *testing.T) {
	w := newWorld(t)
	w.load(`C = class("m.C", "game.Actor", {L = prop("[]int", {1})}); function C:On() end
		door, set = spawn("game.Actor"), {}
		function round()
			for i = 1, 100 do
				local c = spawn(C)
				c.me, set[c], door.Grudges[c] = function() return c end, true, 1
				door.Hit:Bind(c, c.me); door.Opened:Bind(c, "On"); c.Hit:Bind(door, c.me)
				start(c, wait, 1e6); start(c, wait, door.Met); start(door, wait, c.Met); stop(start(door, wait, 1e6))
				set[c] = nil; destroy(c)
			end
		end`)
	bytesAfter := func(rounds int) int64 {
		for range rounds {
			w.run("round()")
			w.collect()
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties the pools
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	if before, after := bytesAfter(5), bytesAfter(30); after-before > 30*100*32 || w.heap.Len() != 1 {
		t.Errorf("%d bytes grew to %d, with %d objects", before, after, w.heap.Len())
	}
}

func TestEachCollectionSeesTodaysLuaFields(t *testing.T) {
	w := newWorld(t)
	w.run(`o = spawn("game.Actor"); function new() return spawn("game.Actor") end`)
	for _, c := range []struct {
		change string
		freed  int
	}{
		{"o.a = new()", 0},
		{"o.n = 1", 0},
		{"o.a = new()", 1},
		{"o.b, o.c, o.d = {new()}, new(), new()", 0},
		{"o.c, o.d = nil, 5", 2},
		{"o.b[1] = new()", 1},
		{"o.a = false", 1},
		{"start(o, function(held) wait(1) end, new())", 0},
	} {
		w.run(c.change)
		if freed := w.collect() + w.collect(); freed != c.freed {
			t.Errorf("%s: %d were freed", c.change, freed)
		}
	}
	w.pass(time.Second)
	w.collect()
	w.fails(w.vm.Load(files("o.b = nil; collect(); collect(); error('half')")), "half")
	w.collect()
	w.expect("isvalid(o.b[1])", "true")
}
