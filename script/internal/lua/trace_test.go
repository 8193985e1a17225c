package lua

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// A token is a userdata that only has a name.
type token struct {
	Userdata
	name  string
	lasts bool
}

func (*token) Index(Value, Symbol) Value     { return Nil }
func (*token) SetIndex(Value, Symbol, Value) {}
func (t *token) String() string              { return t.name }
func (t *token) Lasts() bool                 { return t.lasts }

func installMarks(s *State) {
	s.Install(s.Globals, Library{"mark": func(t *Thread) int {
		made := &token{name: t.CheckString(1), lasts: t.Arg(2).IsTrue()}
		made.Host = made
		return t.Return(made.Value())
	}})
}

type hostSet map[Host]bool

func (set hostSet) Visit(h Host) { set[h] = true }

type hostCount int

func (n *hostCount) Visit(Host) { *n++ }

func traceWhole(s *State, visitor Visitor) {
	s.Tracer.Begin()
	s.Tracer.AddState()
	s.Tracer.Run(math.MaxInt, visitor)
	s.Tracer.ClearWeakTables()
	s.Tracer.End()
}

// Each place holds one value. A move empties its source, so a trace that misses
// the store loses the value.
const hoppingWorld = `
	places = {}
	local function place(swap) places[#places + 1] = swap end
	local function filled(n, key) local t = {} for i = 1, n do t[key and key .. i or i] = {i} end return t end
	for round = 1, 3 do
		local t, list, big, wide, keys, holder, boxed = {}, {0}, filled(900), filled(900, "k"), {}, {}, nil
		local env = setfenv(function() end, {})
		place(function(v) v, t.x = t.x, v return v end)
		place(function(v) v, list[1] = list[1], v return v end)
		place(function(v) local name = "g" .. round; v, _G[name] = _G[name], v return v end)
		place(function(v) v, boxed = boxed, v return v end)
		place(function(v) local old = rawget(t, 7) rawset(t, 7, v) return old end)
		place(function(v) local old = next(keys) keys[old or 1] = nil keys[v or 1] = v and true return old end)
		place(function(v) local old = getmetatable(holder) setmetatable(holder, {v}) return old and old[1] end)
		place(function(v) local old = getfenv(env)[1] setfenv(env, {v}) return old end)
		place(function(v) local i = math.random(#big); v, big[i] = big[i], {v} return v end)
		place(function(v) table.insert(big, 1, {v}) return table.remove(big) end)
		place(function(v) big[#big + 1] = {v} return table.remove(big, 1) end)
		place(function(v) table.sort(big, function(a, b) return math.random() < 0.5 end) return v end)
		place(function(v) local key, old = next(wide) wide[key], wide[{}] = nil, {v} return old end)
		place(coroutine.wrap(function(v) local held while true do held, v = v, coroutine.yield(held) end end))
		place(coroutine.wrap(function(v) local held; local function get() return held end
			while true do local old = get() held = v v = nil v = coroutine.yield(old) end end))
		for i = 1, 900, 3 do big[i], wide["k" .. i] = {mark "big"}, {mark "wide"} end
	end
	for _, swap in ipairs(places) do swap(mark "first") end
	function hop()
		local v
		for i = 1, 3 do v = places[math.random(#places)](v) end
		places[math.random(#places)](v or mark "new")
	end`

func TestTraceLearnsOfWrites(t *testing.T) {
	for seed := range uint64(40) {
		s, _ := newState(t)
		s.seed(seed)
		installMarks(s)
		mustRun(t, s, hoppingWorld)
		r, hop := rand.New(rand.NewPCG(seed, 1)), s.Globals.Get(String("hop"))
		met := hostSet{}
		s.Tracer.Begin()
		s.Tracer.AddState()
		for steps := 0; !s.Tracer.Run(1+r.IntN(200), met) || steps < 5; steps++ {
			if r.IntN(10) > 0 {
				if err := s.Protect(func(*Thread) { s.Call(hop) }); err != nil {
					t.Fatal(err)
				}
			} else if s.Atomically(func() error { return run(s, "undone", "hop() error('x')") }) == nil {
				t.Fatal("no error")
			}
		}
		s.Tracer.Revisit()
		s.Tracer.Run(math.MaxInt, met)
		var w Walker
		w.AddState(s)
		w.Run(math.MaxInt, func(h Host) {
			if !met[h] {
				t.Fatalf("seed %d: the trace missed %s", seed, w.Path())
			}
		})
	}
}

func TestTraceKeepsToItsWorkAndAllocatesNothing(t *testing.T) {
	s, _ := newState(t)
	installMarks(s)
	mustRun(t, s, `all = {} for i = 1, 20000 do local m = mark "m"; all[i] = {think = function() return m end} end`)
	var met hostCount
	if n := testing.AllocsPerRun(3, func() { traceWhole(s, &met) }); n != 0 || met != 4*20000 {
		t.Errorf("%v allocations, and %d userdata", n, met)
	}
	s.Tracer.Begin()
	s.Tracer.AddState()
	steps := 0
	for !s.Tracer.Run(500, &met) {
		steps++
	}
	if steps < 100 {
		t.Errorf("only %d steps", steps)
	}
	mustRun(t, s, "all[7] = {}")
	s.Tracer.Revisit()
	if !s.Tracer.Run(500, &met) {
		t.Error("one store has a large table read again")
	}
}

func TestWeakTables(t *testing.T) {
	s, out := newState(t)
	installMarks(s)
	mustRun(t, s, `
		kept = {}
		function fill(mode)
			return setmetatable({kept, {}, [{}] = "table", [kept] = {}, [mark "gone"] = 1, [mark("lasting", true)] = 2,
				text = "s" .. 1, fn = function() end, co = coroutine.create(print)}, {__mode = mode})
		end
		k, v, kv = fill "k", fill "v", fill "kv"
		function count(t) local n = 0 for _ in pairs(t) do n = n + 1 end return n, #t end`)
	traceWhole(s, new(hostCount))
	mustRun(t, s, "print(count(k)) print(count(v)) print(count(kv))")
	if got := out.String(); got != "7\t2\n5\t1\n3\t1\n" {
		t.Errorf("got\n%s", got)
	}
}

func TestWeakTablesClearWithNoCollector(t *testing.T) {
	s, _ := newState(t)
	mustRun(t, s, `local cells = setmetatable({}, {__mode = "v"})
		for i = 1, 200000 do cells["c" .. i] = {i, i} end
		assert(not cells.c1)`)
}

func TestRollbackTakesMemoryInLineWithTheTable(t *testing.T) {
	s, _ := newState(t)
	s.config.Budget = 1e7
	mustRun(t, s, "q = {} for i = 1, 8000 do q[i] = i end")
	used := allocatedBy(func() {
		err := s.Atomically(func() error { return run(s, "drain", "while #q > 0 do table.remove(q, 1) end error('drained')") })
		if err == nil || !strings.Contains(err.Error(), "drained") {
			t.Fatal(err)
		}
	})
	if used > 4*8000*valueSize {
		t.Errorf("%d bytes", used)
	}
	mustRun(t, s, "assert(#q == 8000 and q[1] == 1 and q[8000] == 8000)")
}

func TestTableAgainstModel(t *testing.T) {
	s, _ := newState(t)
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 2))
		table, model, spread := s.NewTable(0, 0), map[string]Value{}, 1+r.IntN(40)
		for i := range r.IntN(400) {
			key, value := Int(r.IntN(spread)), Int(i)
			if r.IntN(3) == 0 {
				key = String(fmt.Sprint("k", r.IntN(spread)))
			}
			model[key.String()] = value
			if r.IntN(3) == 0 {
				value = Nil
				delete(model, key.String())
			}
			s.Set(table, key, value)
		}
		if n := table.Len(); !model[fmt.Sprint(n+1)].IsNil() || n > 0 && model[fmt.Sprint(n)].IsNil() {
			t.Fatalf("seed %d: %v is no border", seed, n)
		}
		for key, value := range s.All(table) {
			if model[key.String()] != value || table.Get(key) != value {
				t.Fatalf("seed %d: [%v] is %v, want %v", seed, key, value, model[key.String()])
			}
			delete(model, key.String())
			s.Set(table, key, Nil)
		}
		if len(model) > 0 {
			t.Fatalf("seed %d: pairs missed %v", seed, model)
		}
	}
}

func TestNoNumberPassesForAnotherValue(t *testing.T) {
	for _, bits := range []uint64{tagTable, tagBox, tagString + 5, tagBool} {
		if v := Number(math.Float64frombits(bits)); v.IsReference() || v.isString() || v.bits == tagBool {
			t.Errorf("%#x", bits)
		}
	}
}
