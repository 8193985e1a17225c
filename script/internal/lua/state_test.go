package lua

import (
	"errors"
	"io"
	"math"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func mustRun(t *testing.T, s *State, source string) {
	t.Helper()
	if err := run(s, "test", source); err != nil {
		t.Fatal(err)
	}
}

func TestNothingEscapesTheBudget(t *testing.T) {
	s, _ := newState(t)
	s.config.Budget = 100_000
	s.Install(s.Globals, Library{"swallow": func(t *Thread) int {
		_ = s.Protect(func(t *Thread) { s.Call(t.Arg(1)) })
		return 0
	}})
	mustRun(t, s, "function spin() while true do end end")
	for _, source := range []string{
		"spin()",
		"while true do pcall(spin) end",
		"return pcall(spin)",
		"xpcall(spin, spin)",
		"while true do coroutine.resume(coroutine.create(spin)) end",
		"return coroutine.wrap(function() pcall(spin) end)()",
		"while true do swallow(spin) end",
		"table.sort({1, 2}, spin)",
		"local function f() return f() end f()",
		"return ('a'):rep(40):find(('a*'):rep(40) .. 'b')",
		"local function f(...) return f(1, ...) end f()",
		"local s = ('a'):rep(1e5) for i = 1, 100 do s:reverse() end",
		"local s = ('a'):rep(1e5) for i = 1, 100 do tonumber(s) end",
		"local t = {} for i = 1, 5e3 do t[i] = i end for i = 1, 4999 do t[i] = nil end for i = 1, 500 do next(t) end",
		"load(function() return ' ' end)",
		"::again:: goto again",
		"repeat until false",
		"for i = 1, 2, 0 do end for i = 1, 1, 0 do end",
		"for _ in rawequal, 1, 1 do end",
		"local t = {1} for k in pairs(t) do t[k + 1] = 1 end",
		"table.insert({}, -1e9, 1)",
	} {
		err := run(s, "loop", source)
		if !errors.Is(err, ErrBudget) || !strings.Contains(err.Error(), ":1: script ran past") {
			t.Errorf("%s: %v", source, err)
		}
		mustRun(t, s, "for i = 1, 50000 do end assert(not coroutine.running())")
	}
}

func TestErrors(t *testing.T) {
	s, _ := newState(t)
	s.Install(s.Globals, Library{"explode": func(*Thread) int { panic(io.ErrClosedPipe) }})
	for source, want := range map[string]string{
		"x = 1\nx = = 2": `f.lua:2: syntax error near "=": expected an expression`,
		"if x then\n\n":  "f.lua:1: syntax error at the end of the file: expected 'end'",
		"\nbreak":        "f.lua:2: no loop to break",
		"local M = {}\nfunction M:hit()\nexplode()\nend\nM:hit()": "f.lua:3: Go panic: io: read/write on closed pipe\n" +
			"stack traceback:\n\tf.lua:3: in function 'M:hit'\n\tf.lua:5: in main chunk",
		"error(setmetatable({}, {__tostring = function() return 'mine' end}))": "f.lua:1: mine\nstack traceback:\n\tf.lua:1: in main chunk",
		"error(setmetatable({}, {__tostring = error}))":                        "f.lua:1: (error object is a table value)\nstack traceback:\n\tf.lua:1: in main chunk",
	} {
		if err := run(s, "f.lua", source); err == nil || err.Error() != want {
			t.Errorf("%q:\n got %v\nwant %s", source, err, want)
		}
	}
	if err := run(s, "f.lua", "explode()"); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("the cause is lost: %v", err)
	}
	err := run(s, "f.lua", "local function f() f() end f()")
	if text := err.Error(); !strings.HasPrefix(text, "f.lua:1: stack overflow") || strings.Count(text, "\n") > 25 {
		t.Error(text)
	}
}

func TestProtectKeepsCallersUpvalues(t *testing.T) {
	s, _ := newState(t)
	s.Install(s.Globals, Library{"try": func(t *Thread) int {
		return t.Return(Bool(s.Protect(func(t *Thread) { s.Call(t.Arg(1)) }) == nil))
	}})
	mustRun(t, s, `
		local function check(depth)
			if depth > 0 then check(depth - 1) return end
			local n = 0
			local function bump() n = n + 1 end
			assert(not try(function() bump() error("x") end))
			assert(not try(nil))
			bump()
			assert(n == 2)
		end
		for depth = 0, 20 do check(depth) coroutine.wrap(check)(depth) end`)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, source := range []string{"\xef\xbb\xbfprint(1)\r\n", "\xff\xfep\x00r\x00i\x00n\x00t\x00(\x001\x00)\x00"} {
		if got := ours(t, "f", source); got != "1\n" {
			t.Errorf("%q printed %q", source, got)
		}
	}
}

func TestTablesStaySmall(t *testing.T) {
	s, _ := newState(t)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	mustRun(t, s, "t = {} t[1e6] = 1 rawset(t, 2e6, 1) table.insert(t, 3e6, 1)")
	runtime.ReadMemStats(&after)
	if n := after.TotalAlloc - before.TotalAlloc; n > 1<<20 {
		t.Errorf("three entries took %d bytes", n)
	}
	mustRun(t, s, "for i = 1, 10000 do local k = {} t[k] = 1 t[k] = nil end")
	if n := len(s.Globals.Get(String("t")).AsTable().entries); n > 20 {
		t.Errorf("%d removed keys are kept", n)
	}
}

func TestAtomically(t *testing.T) {
	s, _ := newState(t)
	mustRun(t, s, "list = {3, 1, 2} local n = 0 function count() n = n + 1 return n end")
	err := s.Atomically(func() error {
		return run(s, "bad", "new = count() table.sort(list) table.remove(list) setmetatable(list, {}) count = nil error('x')")
	})
	if err == nil {
		t.Fatal("no error")
	}
	mustRun(t, s, "assert(new == nil and count() == 1 and table.concat(list) == '312' and not getmetatable(list))")
}

func TestWalker(t *testing.T) {
	s, _ := newState(t)
	installMarks(s)
	mustRun(t, s, `plain = mark "global"
		party = {members = {1, mark "item"}, [mark "key"] = true, ["a b"] = mark "odd"}
		hidden = setmetatable({}, {mark "metatable"})
		boxed = setfenv(function() end, {x = mark "environment"})
		do local target = mark "upvalue"; function onHit() return target end end
		do local v = mark "unstarted"; fresh = coroutine.create(function() return v end) end
		paused = coroutine.wrap(function(...)
			do local gone, too = mark "out of scope", 1 end
			local held = mark "local"
			pcall(coroutine.yield)
			return ...
		end)
		paused(mark "vararg")
		finished = coroutine.create(function(v) error("x") end)
		coroutine.resume(finished, mark "dead")
		party.removed = mark "removed"; party.removed = nil
		local k = mark "removed key"; party[k] = 1; party[k] = nil
		chain = mark "deep"; for i = 1, 100000 do chain = {chain} end`)
	got := map[string]string{}
	var w Walker
	w.AddState(s)
	w.Run(math.MaxInt, func(h Host) { got[h.String()] = strings.TrimPrefix(w.Path(), "global ") })
	if diff := cmp.Diff(map[string]string{
		"global": "plain", "item": "party.members[2]", "key": "party (a key)", "odd": `party["a b"]`,
		"metatable": "hidden (metatable)[1]", "environment": "boxed (environment).x",
		"upvalue": "onHit (upvalue target)", "unstarted": "fresh (body) (upvalue v)",
		"deep":  "chain" + strings.Repeat("[1]", 7) + " ... " + strings.Repeat("[1]", 8),
		"local": "paused (local held at test:10)", "vararg": "paused (... at test:10)",
	}, got); diff != "" {
		t.Error(diff)
	}
}

func TestProtectedCallsDoNotAllocate(t *testing.T) {
	s, _ := newState(t)
	mustRun(t, s, "function f(v) return v end")
	fn := s.Globals.Get(String("f"))
	if n := testing.AllocsPerRun(100, func() { _ = s.Protect(func(*Thread) { s.Call(fn, True) }) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzPattern(f *testing.F) {
	f.Add("key = (a)", "^(%w+)%s*=%f[%s].-%b()[^%]]?%1")
	s, _ := newState(f)
	gsub := s.Globals.Get(String("string")).AsTable().Get(String("gsub"))
	f.Fuzz(func(t *testing.T, text, pattern string) {
		err := s.Protect(func(*Thread) { s.Call(gsub, String(text), String(pattern), String(pattern)) })
		if err != nil && strings.Contains(err.Error(), "Go panic") {
			t.Fatal(err)
		}
	})
}
