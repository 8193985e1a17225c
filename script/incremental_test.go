package script_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/marrow/marrow/gc"
)

// juggler moves objects between every kind of place that Lua has, so that each is in one only.
const juggler = `
	local function field(o, name) return function(v) local old = o[name]; o[name] = v; return old end end
	local function holder(v) while true do local old = v; v = coroutine.yield(); coroutine.yield(old) end end
	local kinds = {
		function() return field({}, "x") end,
		function() return field(spawn("game.Actor"), "pal") end,
		function() return field(spawn("game.Actor"), "Target") end,
		function() return field(copy(spawn("game.Actor").Members), 1) end,
		function() local held; return function(v) local old = held; held = v; return old end end,
		function() local get = function() end; return function(v) local old = get(); get = function() return v end; return old end end,
		function() local t = {}; return function(v) local old = next(t); if old then t[old] = nil end; t[v] = true; return old end end,
		function() local t = {}; return function(v) local old = getmetatable(t); setmetatable(t, {v}); return old and old[1] end end,
		function() local f = setfenv(function() return it end, {}); return function(v) local old = f(); setfenv(f, {it = v}); return old end end,
		function()
			local co = coroutine.wrap(holder); co()
			return function(v) local old = co(v); co(); return old end
		end,
		function()
			local t, at = {}, 1
			for i = 1, 600 do t[i], t[-i] = false, i end
			return function(v) local old = table.remove(t, at); at = math.random(600); table.insert(t, at, v); return old or nil end
		end,
		function()
			local o = spawn("game.Actor")
			return function(v)
				o.Opened:Broadcast(); o.Opened:Unbind(o)
				o.Opened:Bind(o, function() given = v end)
				local old = given; given = nil; return old
			end
		end,
		function()
			local o = spawn("game.Actor")
			return function(v)
				o.Opened:Broadcast()
				start(o, function() wait(o.Opened); given = v end)
				local old = given; given = nil; return old
			end
		end,
	}
	places = {}
	for i = 1, 10 * #kinds do places[i] = kinds[i % #kinds + 1](); places[i](spawn("game.Actor")) end
	function juggle()
		local spare = spawn("game.Actor")
		for i = 1, 8 do
			local a, b = places[math.random(#places)], places[math.random(#places)]
			local moved = a(spare)
			assert(isvalid(moved), "a held object has died")
			spare = a(b(moved))
		end
	end`

func TestNothingThatLuaMovesDiesInAMarkOverFrames(t *testing.T) {
	w, r := newWorld(t), rand.New(rand.NewPCG(1, 2))
	w.load(juggler)
	collector := gc.New(w.heap, gc.Incremental(), gc.Manual())
	freed := 0
	for step := range 4000 {
		collector.Request()
		before := w.heap.Len()
		collector.Step(0)
		freed += before - w.heap.Len()
		if r.IntN(50) > 0 {
			w.run("juggle()")
		} else {
			w.fails(w.vm.Load(files(fmt.Sprintf("for i = 1, #places do places[i] = nil end error('no %d')", step))), "no")
		}
	}
	if freed < 100 {
		t.Errorf("only %d objects were collected", freed)
	}
	w.must(gc.Check(w.heap))
}
