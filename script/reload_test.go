package script_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/marrow/marrow/uobject"
)

func TestARemovedPropertyComesBackWithItsValue(t *testing.T) {
	const all = `N = prop("int", 1), L = prop("[]string"), M = prop("map[string]game.Vec"), Pal = prop("m.G"), Rang = prop("Event")`
	const heir = `class("m.Sub", G)`
	w := newWorld(t)
	w.load(goblin(all) + heir)
	w.run(`g, s = spawn(G), spawn("m.Sub"); g.N, s.N, g.L, g.M, g.Pal = 30, 31, {"a"}, {k = {X = 2}}, s
		g.Rang:Bind(g, function() rang = true end)`)
	w.load(goblin("") + heir)
	w.run("young = spawn(G)")
	w.collect()
	w.load(goblin(`Other = prop("int")`) + heir)
	w.fails(w.vm.Load(files(goblin(all)+heir+"g.N = 5; table.insert(g.L, 'b'); error('half')")), "half")
	w.load(goblin(all) + heir)
	w.run("g.Rang:Broadcast()")
	w.expect("g.N, s.N, young.N, #g.L, g.M.k.X, g.Pal == s, rang", "30 31 1 1 2 true true")
}

func TestARemovedValueComesBackOnce(t *testing.T) {
	w := newWorld(t)
	w.load(goblin(`Anger = prop("int")`))
	w.run("g = spawn(G); g.Anger = 30")
	w.load(goblin(""))
	w.load(goblin(`Rage = prop("number", 0, "was=Anger")`))
	w.expect("g.Rage", "30")
	w.load(goblin(`Rage = prop("number"), Anger = prop("int", 2)`))
	w.expect("g.Rage, g.Anger", "30 2")
	w.load(goblin(""))
	w.load(goblin(`Rage = prop("string", "afresh")`))
	w.expect("g.Rage", "afresh")
}

func TestARemovedPropertyKeepsNothingAlive(t *testing.T) {
	const all = `Pal = prop("m.G"), Pals = prop("[]m.G"), Debts = prop("[]map[m.G]int")`
	w := newWorld(t)
	w.load(goblin(all))
	w.run(`g, kept = spawn(G), spawn(G); local lost = spawn(G)
		g.Pal, g.Pals, g.Debts = lost, {lost, kept}, {{[lost] = 1, [kept] = 2}}`)
	w.load(goblin(""))
	if freed := w.collect(); freed != 1 {
		t.Errorf("%d were freed", freed)
	}
	w.load(goblin(all))
	w.expect("g.Pals[1], g.Pals[2] == kept, #g.Debts[1], g.Debts[1][kept]", "nil true 1 2")
	if pal, err := uobject.Get(w.actor("g"), "Pal"); err != nil || pal.(*Actor) != nil {
		t.Errorf("Pal is %v, %v", pal, err)
	}
}

func TestAFailedReloadKeepsAliveWhatItDropped(t *testing.T) {
	for _, next := range []string{
		``,
		`Pal = prop("Weak[m.G]"), Pals = prop("[]Weak[m.G]")`,
		`Pal = prop("m.G", nil, "transient,untraced"), Pals = prop("[]m.G", nil, "transient,untraced")`,
	} {
		w := newWorld(t)
		w.load(goblin(`Pal = prop("m.G"), Pals = prop("[]m.G"), Debts = prop("map[m.G]int")`))
		w.run("g = spawn(G); g.Pal, g.Pals, g.Debts = spawn(G), {spawn(G)}, {[spawn(G)] = 1}")
		w.fails(w.vm.Load(files(goblin(next)+"spawn(G); collect(); collect(); error('half')")), "half")
		w.collect()
		w.expect("isvalid(g.Pal), isvalid(g.Pals[1]), isvalid((next(g.Debts))), #findall(G)", "true true true 4")
	}
}

func TestAFailedReloadKeepsBindingsInOrder(t *testing.T) {
	w := newWorld(t)
	w.load(goblin("") + `function G:Hear() log = log .. "b" end`)
	w.run(`g, a, b, c, log = spawn(G), spawn(G), spawn(G), spawn(G), ""
		g.Hit:Bind(a, function() log = log .. "a" end); g.Hit:Bind(b, "Hear"); g.Hit:Bind(c, function() log = log .. "c" end)`)
	w.fails(w.vm.Load(files(goblin("")+`function G:Hear() end
		g.Hit:Unbind(a); g.Hit:Unbind(b); g.Hit:Broadcast(1); collect()
		g.Hit:Bind(b, "Hear"); g.Hit:Bind(c, "Hear"); g.Hit:Bind(a, error); error("half")`)), "half")
	w.collect()
	w.run("g.Hit:Broadcast(1)")
	w.expect("log", "abc")
}

func TestAFailedReloadSparesOlderObjectsThatItMoved(t *testing.T) {
	for _, move := range []string{"move", "goMove"} {
		w := newWorld(t)
		w.must(w.vm.Set("goMove", func(what, where *Actor) error { return uobject.Move(what, where, "") }))
		w.run(`room = spawn("game.Actor", nil, "Room"); lamp = spawn("game.Actor", room, "Lamp"); top = spawn("game.Actor", nil, "Top")`)
		w.fails(w.vm.Load(files(goblin("")+`local box = spawn(G); `+move+`(lamp, box); `+move+`(top, spawn(G, box))
			room = nil; collect(); room = find("Room")
			spawn(G, room, "Lamp"); error("half")`)), "half")
		w.collect()
		w.expect(`isvalid(lamp), isvalid(top), lamp, top, #findall("game.Actor")`, "true true Room.Lamp Top 3")
	}
}

func TestARenamedHandlerFailsNoBroadcast(t *testing.T) {
	const script = `function G:NAME() calls = calls + 1 end; g = g or spawn(G); g.Hit:Bind(g, "NAME"); calls = 0`
	w := newWorld(t)
	for _, name := range []string{"OnHit", "OnBlow"} {
		w.load(goblin("") + strings.ReplaceAll(script, "NAME", name))
		w.must(w.actor("g").Hit.Broadcast(1))
		w.run("g.Hit:Broadcast(1)")
		w.expect("calls", "2")
	}
}

func TestADefaultCanComeFromAnObjectOfTheChangingClass(t *testing.T) {
	w := newWorld(t)
	w.load(goblin(`L = prop("[]int")`))
	w.run("g = spawn(G); g.L = {4, 5}; list = g.L")
	w.load(goblin(`First = prop("string", "x"), L = prop("[]int", list)`))
	w.expect("spawn(G).L[2], g.L[1]", "5 4")
}

func TestAPlaceholderKeepsANameThatItsParentGains(t *testing.T) {
	const mage = `M = class("mod.Mage", "m.G", {Mana = prop("int", 3)})`
	for _, mana := range []string{"40", "3", "0"} {
		for _, gained := range []string{`prop("int", 9)`, `prop("string", "x")`} {
			modded, plain := newWorld(t), newWorld(t)
			modded.load(goblin(""), mage)
			modded.run("m = spawn(M); m.Mana = " + mana)
			plain.load(goblin(""))
			plain.restore("m", modded.save("m"))
			plain.load(goblin("Mana = " + gained))
			modded.restore("m", plain.save("m"))
			modded.expect("classof(m), m.Mana", "mod.Mage "+mana)

			plain.restore("again", plain.save("m"))
			if gained == `prop("int", 9)` {
				plain.load(goblin("Mana = "+gained), `class("mod.Mage", "m.G")`)
				plain.restore("m", modded.save("m"))
				plain.expect("m.Mana", mana)
			}
		}
	}
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestAClassThatNothingUsesIsFreed(t *testing.T) {
	const rounds, allowed = 200, 600 // bytes a round; a class takes thousands
	unique := func(i int) string {
		return fmt.Sprintf(`C = class("m.C%d", "m.G", {N = prop("int"), Pal = prop("m.C%[1]d")}) `, i)
	}
	for name, round := range map[string]func(w *world, i int){
		"removed by a reload": func(w *world, i int) {
			w.load(goblin("") + unique(i) + "function C:Act() end; local c = spawn(C); c.Pal = c")
		},
		"declared by a failed load": func(w *world, i int) {
			w.fails(w.vm.Load(files(goblin("")+unique(i)+"spawn(C); error('half')")), "half")
		},
		"a placeholder that Lua has seen": func(w *world, i int) {
			modded := newWorld(t)
			modded.load(goblin("") + unique(i) + "c = spawn(C)")
			w.restore("c", modded.save("c"))
			w.run("assert(c.Health == 100); c = nil")
		},
	} {
		w := newWorld(t)
		w.load(goblin(""))
		after := func(from int) int64 {
			for i := from; i < from+rounds; i++ {
				round(w, i)
				w.collect()
			}
			return liveBytes()
		}
		before := after(0)
		if growth := (after(rounds) - before) / rounds; growth > allowed {
			t.Errorf("%s: each keeps %d bytes", name, growth)
		}
		runtime.KeepAlive(w)
	}
}

// Work is measured by what it allocates, which unlike time does not depend on the machine.
func TestWorkOnClassesIsLinear(t *testing.T) {
	allocated := func(n int) uint64 {
		w := newWorld(t)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for _, props := range []string{`A = prop("int")`, `B = prop("string"), A = prop("int")`, `A = prop("number")`} {
			sources := fstest.MapFS{"base.lua": {Data: []byte(goblin("") + "all = all or {}")}}
			for i := range n {
				sources[fmt.Sprintf("c%d.lua", i)] = &fstest.MapFile{Data: fmt.Appendf(nil,
					`require "base"; local C = class("m.C%d", G, {%s}); function C:Act() end; table.insert(all, spawn(C))`, i, props)}
			}
			w.must(w.vm.Load(sources))
		}
		runtime.ReadMemStats(&after)
		w.expect("#all", fmt.Sprint(3*n))
		return after.TotalAlloc - before.TotalAlloc
	}
	if few, many := allocated(100), allocated(1000); many > 13*few {
		t.Errorf("ten times the classes allocate %d times as much", many/few)
	}
}

func TestAReloadReplacesManyJobsOfOneOwner(t *testing.T) {
	const script = `g = g or spawn("game.Actor"); calls = 0
		for i = 1, 2000 do
			g.Hit:Bind(g, function() calls = calls + 1 end)
			start(g, function() wait(1); calls = calls + 1 end)
		end`
	w := newWorld(t)
	w.load(script)
	w.load(script + " -- again")
	w.run("g.Hit:Broadcast(1); advance(1)")
	w.expect("calls", "4000")
}

func TestAFailedReloadKeepsTheOrderOfInnerObjects(t *testing.T) {
	w := newWorld(t)
	w.run(`room = spawn("game.Actor"); a, b, c = spawn("game.Actor", room, "A"), spawn("game.Actor", room, "B"), spawn("game.Actor", room, "C")`)
	before := w.save("room")
	w.fails(w.vm.Load(files(`move(b, spawn("game.Actor")); move(a, nil); error("half")`)), "half")
	var names string
	for inner := range uobject.Inner(w.actor("room")) {
		names += inner.UObject().Name()
	}
	if names != "ABC" || string(w.save("room")) != string(before) {
		t.Errorf("the order is %s, or the save differs", names)
	}
}

func TestFindAllFollowsAnotherParent(t *testing.T) {
	w := newWorld(t)
	source := func(parent string) string {
		return `class("m.A", "game.Actor"); class("m.B", "game.Actor"); class("m.C", "` + parent + `"); class("m.D", "m.C")
			d = d or spawn("m.D"); count = #findall("m.A") .. #findall("m.B") `
	}
	w.load(source("m.A"))
	w.fails(w.vm.Load(files(source("m.B")+"error(count)")), "01")
	w.expect(`#findall("m.A"), #findall("m.B")`, "1 0")
	w.load(source("m.B"))
	w.expect(`#findall("m.A"), #findall("m.B")`, "0 1")
}
