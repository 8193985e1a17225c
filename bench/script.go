package main

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"testing/fstest"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/script"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
	lua "github.com/yuin/gopher-lua"
)

func init() { suites["script"] = benchScript }

type critter struct {
	uobject.Object
	Health, X, Speed float64
	Pos              struct{ X, Y float64 }
}

func (c *critter) Tick(dt float64)                    { c.X += c.Speed * dt }
func (c *critter) Hurt(amount, scale float64) float64 { c.Health -= amount * scale; return c.Health }
func (c *critter) Aim(x, y, z float64) float64        { return c.X + x + y + z }

func (c *critter) Say(word string) int               { return len(word) }
func (c *critter) Shout(word string, loud bool) bool { return loud && word != "" }

func (c *critter) Strike(target *critter, kind string, critical bool, damage int, scale float64) *critter {
	if critical && kind != "" {
		target.Health -= float64(damage) * scale
	}
	return target
}

type fastCritter struct{ critter }

func (c *fastCritter) Tick(dt float64) { c.X += 2 * c.Speed * dt }

var (
	critterClass = uclass.Register[critter]("bench.critter", uobject.ObjectClass, uclass.Functions("Tick", "Hurt", "Aim", "Say", "Shout", "Strike"))
	_            = uclass.Register[fastCritter]("bench.fastCritter", critterClass)
	tickCritter  = uobject.NewVirtual("Tick", (*critter).Tick)
)

func newScriptWorld() (*uobject.Heap, *script.VM) {
	heap := uobject.NewHeap()
	return heap, must(script.New(heap, script.Budget(1e9), script.OnError(check)))
}

func benchScript(t *table) {
	benchBinding(t)
	random := rand.New(rand.NewPCG(1, 2))
	benchVirtual(t, "one class", func(int) bool { return false })
	benchVirtual(t, "a quarter overriding, at random", func(int) bool { return random.IntN(4) == 0 })
	benchVirtual(t, "every fourth overriding", func(i int) bool { return i%4 == 0 })
	benchScriptedTick(t)
	benchScriptScaling(t)
	benchScriptedCollection(t)
	benchTasks(t)
}

func benchBinding(t *table) {
	heap, vm := newScriptWorld()
	check(vm.Set("actor", uobject.New[critter](heap)))
	L := lua.NewState()
	L.SetGlobal("actor", bindByHand(L, new(critter)))
	n := scaled(100_000)
	for _, c := range []struct {
		name, body string
		target     float64
	}{
		{"read a property from Lua", "x = a.Health", 0.2},
		{"write a property from Lua", "a.Health = i", 0.2},
		{"call with two numbers from Lua", "x = a:Hurt(i, 2)", 0.6},
		{"call with three numbers from Lua", "x = a:Aim(i, 2, 3)", 0.6},
		{"call with a string from Lua", `x = a:Say("hi")`, 0.6},
		{"call with a string and a bool from Lua", `x = a:Shout("hi", true)`, 0.6},
		{"call with an object, a string, a bool and two numbers from Lua", `x = a:Strike(a, "fire", true, i, 0.5)`, 0.6},
		{"read a struct's field from Lua", "x = a.Pos.X", 0},
	} {
		source := fmt.Sprintf("function loop() local a, x = actor; for i = 1, %d do %s end end", n, c.body)
		check(vm.Run("bench", source))
		check(L.DoString(source))
		t.race(row{c.name, "a hand-written gopher-lua binding", c.target}, 15, n,
			func() { must(vm.Call("loop")) },
			func() { check(L.CallByParam(lua.P{Fn: L.GetGlobal("loop"), Protect: true})) })
	}
}

func benchVirtual(t *table, mix string, overrides func(i int) bool) {
	type ticker interface{ Tick(float64) }
	heap := uobject.NewHeap()
	var critters []*critter
	var tickers []ticker
	for i := range 1000 {
		c := uobject.New[critter](heap)
		if overrides(i) {
			c = &uobject.New[fastCritter](heap).critter
		}
		critters, tickers = append(critters, c), append(tickers, c.Self().(ticker))
	}
	laps := scaled(1000)
	t.race(row{"Virtual on Go-only objects, " + mix, "an interface call", 3}, 21, laps*len(critters), func() {
		for range laps {
			for _, c := range critters {
				tickCritter.Of(c)(c, 0.016)
			}
		}
	}, func() {
		for range laps {
			for _, c := range tickers {
				c.Tick(0.016)
			}
		}
	})
}

const walkerTick = `
function Walker:Tick(dt)
	self.X = self.X + self.Speed * dt
	self.Age = self.Age + dt
	if self.X > 100 then self.X, self.Speed = 0, -self.Speed end
end`

func benchScriptedTick(t *table) {
	n := scaled(10_000)
	heap, vm := newScriptWorld()
	check(vm.Run("bench", `Walker = class("bench.Walker", "bench.critter", {Speed = 3, Age = prop("number")})`+walkerTick))
	var walkers []*critter
	for range n {
		walkers = append(walkers, must(uobject.NewOf(heap.FindClass("bench.Walker"), heap)).(*critter))
	}
	L := lua.NewState()
	check(L.DoString(fmt.Sprintf(`Walker, all = {}, {}; Walker.__index = Walker; %s
		for i = 1, %d do all[i] = setmetatable({X = 0, Speed = 3, Age = 0}, Walker) end
		function frame(dt) local all = all; for i = 1, #all do all[i]:Tick(dt) end end`, walkerTick, n)))
	t.race(row{fmt.Sprintf("tick %d scripted actors from Go", n), "bare gopher-lua tables, looped in Lua", 0.33}, 41, 1, func() {
		for _, w := range walkers {
			tickCritter.Of(w)(w, 0.016)
		}
	}, func() { check(L.CallByParam(lua.P{Fn: L.GetGlobal("frame"), Protect: true}, lua.LNumber(0.016))) })
}

// scriptedWorld returns two reloads, which remove and add a property, and a
// collection, of n objects that each hold a Lua table and a closure.
func scriptedWorld(n int) (reload, collect contender) {
	heap, vm := newScriptWorld()
	version := 0
	load := func() {
		version++
		check(vm.Load(fstest.MapFS{"walker.lua": {Data: []byte(`Walker = class("bench.Walker", "bench.critter", {Age = prop("number"), ` +
			[]string{"", `Path = prop("[]int", {1, 2})`}[version%2] + "})" + walkerTick)}}))
	}
	load()
	check(vm.Run("bench", fmt.Sprintf(`all = {}
		for i = 1, %d do local w = spawn(Walker); w.think = function() return w end; all[i] = w end`, n)))
	collector := gc.New(heap)
	return contender{runtime.GC, func() { load(); load() }}, contender{runtime.GC, func() {
		if live := collector.Collect().Live; live != n {
			panic(fmt.Sprint(live, " objects live, not ", n))
		}
	}}
}

func benchScriptScaling(t *table) {
	small := scaled(10_000)
	large := 10 * small
	smallReload, smallCollect := scriptedWorld(small)
	largeReload, largeCollect := scriptedWorld(large)
	times := turns(9, largeReload, smallReload, largeCollect, smallCollect)
	peer := fmt.Sprintf("the same among %d; 1 is linear", small)
	t.add(row{fmt.Sprintf("reload, for each of %d scripted objects", large), peer, 0}, times[0]/float64(2*large), times[1]/float64(2*small), nanoseconds)
	t.add(row{fmt.Sprintf("collect, for each of %d scripted objects", large), peer, 0}, times[2]/float64(large), times[3]/float64(small), nanoseconds)
}

type critterList struct {
	uobject.Object
	All []*critter
}

var _ = uclass.Register[critterList]("bench.critterList", uobject.ObjectClass)

// collectionOf returns a collection of n objects in a rooted list, each of which setUp has had in Lua unless it is empty.
func collectionOf(n int, setUp string) contender {
	heap, vm := newScriptWorld()
	list := uobject.New[critterList](heap)
	heap.AddRoot(list)
	for range n {
		list.All = append(list.All, uobject.New[critter](heap))
	}
	if setUp != "" {
		check(vm.Run("bench", "function setUp(all) for _, c in ipairs(all) do "+setUp+" end end"))
		must(vm.Call("setUp", list.All))
	}
	collector := gc.New(heap)
	return contender{runtime.GC, func() {
		if live := collector.Collect().Live; live != n+1 {
			panic(fmt.Sprint(live, " objects live, not ", n+1))
		}
	}}
}

func benchScriptedCollection(t *table) {
	n := scaled(100_000)
	plain := collectionOf(n, "")
	for _, c := range []struct {
		name, setUp string
		target      float64
	}{
		{"that Lua has used", "c.Health = 1", 2},
		{"with strings and numbers in Lua fields", `c.mood, c.seen = "calm", 0`, 2},
		{"with an object in a Lua field", "c.pal = all[1]", 2},
		{"that each hold a Lua table and a closure", "c.path, c.think = {1, 2}, function() return c end", 2},
	} {
		times := turns(15, collectionOf(n, c.setUp), plain)
		t.add(row{fmt.Sprintf("collect %d objects %s", n, c.name), "the same objects, which Lua has never seen", c.target}, times[0], times[1], nanoseconds)
	}
}

func benchTasks(t *table) {
	inUse := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	n := scaled(100_000)
	_, vm := newScriptWorld()
	before := inUse()
	check(vm.Run("bench", fmt.Sprintf(`owner = spawn("bench.critter")
		local function nap(seconds) wait(seconds) end
		for i = 1, %d do start(owner, function() while true do pcall(nap, i) end end) end`, n)))
	t.add(row{"a task asleep inside pcall", "the limit", 1}, (inUse()-before)/float64(n), 1024, byteSize)
	runtime.KeepAlive(vm)
}
