package script_test

import (
	"bytes"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/marrow/marrow/script"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

func TestObjectsThatLuaOnlyUsedAreNotCounted(t *testing.T) {
	w := newWorld(t, script.MemoryLimit(1<<20))
	level := uobject.New[Actor](w.heap)
	for range 20000 {
		level.Members = append(level.Members, uobject.New[Actor](level))
	}
	w.must(w.vm.Set("level", level))
	w.run(`n = 0; for _, m in ipairs(level.Members) do n = n + m.Stats.Level; stop(after(m, 1, "Speak")) end`)
	w.expect(`n, #("x"):rep(800000)`, "20000 800000")
}

func TestALoadChecksATimersFunction(t *testing.T) {
	old := newWorld(t)
	old.load(clockClass + `c = spawn(Clock); after(c, 1, "Ring")`)
	file := old.savedGlobal("c")

	w := newWorld(t)
	w.load(strings.Replace(clockClass, "Clock:Ring", "Clock:Chime", 1))
	_, _, err := serialize.Load[Actor](bytes.NewReader(file), w.heap, serialize.Strict())
	w.fails(err, "m.Clock has no function Ring for a timer to call")
	redirects, err := serialize.NewRedirects(serialize.RedirectFunction("m.Clock.Ring", "Chime"))
	w.must(err)
	c, _, err := serialize.Load[Actor](bytes.NewReader(file), w.heap, serialize.Strict(), serialize.WithRedirects(redirects))
	w.must(err)
	w.must(w.vm.Set("c", c))
	w.pass(time.Second)
	w.expect("c.Rings", "1")
}

func TestAReloadSparesWhatAHookStarted(t *testing.T) {
	const source = clockClass + `
		local function listen(c)
			start(c, function() wait(1); c:Count() end)
			c.Opened:Bind(c, function() c:Count() end)
			after(c, 1, "Count")
		end
		Clock.PostInit = listen
		c = c or spawn(Clock)
		listen(c)`
	w := newWorld(t)
	w.load(source)
	w.load(source + " -- edited")
	w.pass(time.Second)
	w.run("c.Opened:Broadcast()")
	w.expect("c.Ticks", "6")
}

func TestBeginDestroySeesWhatDiesWithIt(t *testing.T) {
	w := newWorld(t)
	w.run(`local C = class("m.C", "game.Actor")
		function C:BeginDestroy()
			seen = {self.Target.Title, self.Target:Speak(), outerof(self).Title, isvalid(self.Target), self.Members[1] == nil}
			part = self.Target
		end
		local level, other = spawn("game.Actor"), spawn("game.Actor")
		local c = spawn(C, level)
		c.Target, c.Members = spawn("game.Actor", c), {other}
		c.Target.Title, level.Title = "part", "level"
		destroy(other); destroy(level)`)
	w.collect()
	w.expect("unpack(seen)", "part actor level false true")
	w.fails(w.vm.Run("x", "return part.Title"), "is not alive")
}

func TestToTableLeavesNoHole(t *testing.T) {
	w := newWorld(t)
	w.run(`a = spawn("game.Actor", nil, "A"); local b = spawn("game.Actor")
		a.Members = {a, b, a, b}; destroy(b)
		plain = totable(a.Members); a.Members = plain`)
	w.expect("#plain, plain[2], #a.Members, a.Members[2], a.Members[3]", "4 false 4 nil A")
}

func TestNextOfAMapSortsNothing(t *testing.T) {
	w := newWorld(t, script.Budget(500_000))
	w.run(`a = spawn("game.Actor"); for i = 2999, 1000, -1 do a.Bag["k" .. i] = i end`)
	w.run(`for i = 1000, 2999 do local k, v = next(a.Bag); assert(v == i); a.Bag[k] = nil end
		local dead = spawn("game.Actor"); b = spawn("game.Actor", nil, "B")
		a.Grudges[dead], a.Grudges[b] = 1, 2; destroy(dead)`)
	w.expect("next(a.Bag), next(a.Grudges)", "nil B 2")
}

func TestAnInitFileHasTwoNames(t *testing.T) {
	w := newWorld(t, script.Libraries(fstest.MapFS{"p/init.lua": {Data: []byte("return {}")}, "q.lua": {}}))
	w.expect(`require "p.init" == require "p"`, "true")
	w.fails(w.vm.Run("x", `require "q.init"`), "there is no module q.init")
}
