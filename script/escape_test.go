package script_test

import (
	"errors"
	"runtime"
	"testing"

	"github.com/marrow/marrow/script"
)

// Each of these runs few instructions, and much work in Go.
func TestLongWorkInGoComesOffTheBudget(t *testing.T) {
	ring := &Bead{}
	ring.Next = ring
	for _, source := range []string{
		`return ("a"):rep(2000):match("^[" .. ("b"):rep(1e4) .. "a]*")`,
		`return ("a"):rep(2000):match("[" .. ("b"):rep(1e4) .. "]")`,
		`for i = 1, 100 do ("a"):find(long) end`,
		`for i = 1, 100 do pcall(assert, false, long) end`,
		`for i = 1, 100 do pcall(require, long) end`,
		`for i = 1, 100 do table.maxn(holes) end`,
		`for i = 1, 100 do totable(holes) end`,
		`for i = 1, 100 do a.Scores = holes end`,
		`local bead = ring; for i = 1, 5000 do bead = bead.Next end`,
	} {
		w := newWorld(t, script.Budget(100_000))
		w.must(w.vm.Set("ring", ring))
		w.run(`a, long, holes = spawn("game.Actor"), ("x"):rep(1e6), {}
			for i = 1, 20000 do holes[i] = 1 end`)
		w.run(`for i = 1, 19999 do holes[i] = nil end`)
		if err := w.vm.Run("work", source); !errors.Is(err, script.ErrBudget) {
			t.Errorf("%s: %.200v", source, err)
		}
	}
}

func TestWhatAValuePinsCountsAgainstTheMemoryLimit(t *testing.T) {
	const limit = 1 << 20
	inUse := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	for _, grow := range []string{
		`hoard[i] = loadstring("", ("="):rep(1e4) .. i)`,
		`hoard[i] = prop(("x"):rep(1e4) .. i)`,
		`hoard[i] = ("a"):gmatch(captures); hoard[i]()`,
		`local key = ("x"):rep(1e4) .. i; a.Posts[key] = {Level = 1}; hoard[i] = a.Posts[key]; a.Posts[key] = nil`,
	} {
		w := newWorld(t, script.MemoryLimit(limit))
		w.run(`hoard, a, captures = {}, spawn("game.Actor"), ("()"):rep(900)`)
		before := inUse()
		err := w.vm.Run("grow", "for i = 1, 500 do "+grow+" end")
		if held := inUse() - before; held > 2*limit || err != nil && !errors.Is(err, script.ErrMemory) {
			t.Errorf("%s: holds %d bytes after %v", grow, held, err)
		}
		runtime.KeepAlive(w)
	}
}

// Go's own stack overflow can't be recovered from, and on 32 bits it comes at 250 MB.
func TestCoroutinesShareOneLimitOnGosStack(t *testing.T) {
	w := newWorld(t)
	w.run(`depth = 0
		function dive()
			depth = depth + 1
			if depth % 900 == 0 then coroutine.wrap(dive)() else table.sort({1, 2}, dive) end
		end`)
	for range 2 { // the second time Go's stack has grown, which on wasm no longer empties the host's
		w.fails(w.vm.Run("x", "depth = 0; dive()"), "stack overflow")
		w.expect("depth > 1000, depth < 3000", "true true")
	}
}

func TestDuplicateRunsAHookThatWasJustAdded(t *testing.T) {
	w := newWorld(t)
	w.run(`local C = class("m.C", "game.Actor"); local c = spawn(C)
		function C:PostInit() self.ready = true end
		twin = duplicate(c)`)
	w.expect("twin.ready", "true")
}
