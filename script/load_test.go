package script_test

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/marrow/marrow/cast"
	"github.com/marrow/marrow/uobject"
)

func TestFilesInAnyOrder(t *testing.T) {
	sources := []string{
		`class("m.A", "game.Actor", {Pet = prop("m.C"), N = prop("int", 1)})`,
		`local B = class("m.B", "m.A", {N = 2}); function B:Speak() return "b" end`,
		`class("m.C", "m.B", {Pals = prop("[]m.A")})`,
		`c = spawn("m.C"); c.Pet = c`,
	}
	for r, round := rand.New(rand.NewPCG(1, 1)), 0; round < 60; round++ {
		r.Shuffle(len(sources), func(i, j int) { sources[i], sources[j] = sources[j], sources[i] })
		w := newWorld(t)
		w.load(sources...)
		w.expect("c.Pet.N, c:Speak()", "2 b")
	}
}

func TestRequireAndSources(t *testing.T) {
	w := newWorld(t)
	base := fstest.MapFS{
		"a.lua":        {Data: []byte("\xef\xbb\xbfsum = require 'lib.two' + require 'lib' + require 'lib/two'\r\n")},
		"lib/two.lua":  {Data: []byte("return 0")},
		"lib/init.lua": {Data: []byte("\xff\xfer\x00e\x00t\x00u\x00r\x00n\x00 \x005\x00")},
		"B.LUA":        {Data: []byte("shout = ...")},
		".#a.lua":      {Data: []byte("?")}, ".git/x.lua": {Data: []byte("?")}, "marrow.d.lua": {Data: []byte("?")}, "notes.txt": {Data: []byte("?")},
	}
	w.must(w.vm.Load(base, fstest.MapFS{"lib/two.lua": {Data: []byte("runs = (runs or 0) + 1; return 2")}}))
	w.expect("sum, runs, shout, require 'lib'", "9 1 B 5")
	w.fails(w.vm.Run("x", "require 'lib.tow'"), "did you mean lib.two?")
	w.fails(w.vm.Load(files("require 'b'", "require 'a'")), "b.lua:1: a.lua is still running")
	w.fails(w.vm.Load(files("pcall(require, 'b')", "error('hidden')")), "b.lua:1: hidden")
	w.must(w.vm.Set("load", func() error { return w.vm.Load(base) }))
	w.fails(w.vm.Run("x", "load()"), "while a script runs")
}

func TestMistakesInDeclarations(t *testing.T) {
	w := newWorld(t)
	for source, want := range map[string]string{
		`class("m.A", "game.Actro")`:               "did you mean game.Actor?",
		`class("m.A", "m.B") class("m.B", "m.A")`:  "its parents form a loop",
		`class("m A", "game.Actor")`:               "without spaces",
		`{Helth = 3}`:                              "did you mean Health?",
		`{Health = 300}`:                           "the default of Health: 300 is out of range",
		`{Health = prop("int")}`:                   "the name is used twice",
		`{Tick = prop("int")}`:                     "Tick is taken",
		`{rage = prop("int")}`:                     "capital first letter",
		`{N = prop("strng")}`:                      "did you mean string?",
		`{N = prop("map[[]int]int")}`:              "can't be a key",
		`{N = prop("List[int]")}`:                  "is no type",
		`{N = prop(("[]"):rep(999) .. "int")}`:     "over the limit",
		`{N = prop("int", "x")}`:                   "want int, got string",
		`{N = prop("int", 0, "transiant")}`:        "did you mean transient?",
		`{N = prop("int", 0, "-")}`:                `the flag "-"`,
		`{Target = spawn("game.Actor")}`:           "defaults hold no objects",
		`{N = prop("int")}).N = function() end --`: "N is a property",
		`{}).Serialize = function() end --`:        "Serialize is a hook",
	} {
		if source[0] == '{' {
			source = `class("m.A", "game.Actor", ` + source + ")"
		}
		for _, err := range []error{w.vm.Load(files("\n" + source)), w.vm.Run("a.lua", "\n"+source)} {
			w.fails(err, want)
			w.fails(err, "a.lua:2: ")
		}
		if w.heap.FindClass("m.A") != nil {
			t.Fatalf("%s left a class", source)
		}
	}
	w.fails(w.vm.Load(files(`class("m.A", "game.Actor")`, `class("m.A", "game.Actor")`)), "b.lua:1: m.A is declared twice; a.lua:1")
	w.fails(w.vm.Run("x", `A = class("m.A", "game.Actor") error("x")`), "x")
	w.fails(w.vm.Run("x", `spawn(A)`), "no longer declared")
	w.load(`class("m.A", "marrow.Object") function late() class("m.Z", "m.A") end`)
	_, err := w.vm.Call("late")
	w.fails(err, "while scripts load")
}

func goblin(properties string) string { return `G = class("m.G", "game.Actor", {` + properties + `}) ` }

func TestHeapsHoldDifferentMods(t *testing.T) {
	first, second := newWorld(t), newWorld(t)
	first.load(goblin(`N = prop("int", 1)`) + "g = spawn(G)")
	second.load(goblin(`N = prop("string", "two")`) + "g = spawn(G)")
	first.expect("g.N", "1")
	second.expect("g.N", "two")
	if cast.IsA(first.actor("g"), second.heap.FindClass("m.G")) {
		t.Error("the classes are one")
	}
	first.fails(first.vm.Set("x", second.heap.FindClass("m.G")), "another heap")
}

func TestReloadKeepsObjectsAndValues(t *testing.T) {
	w := newWorld(t)
	w.load(goblin(`Health = 20, Anger = prop("int", 1), Size = prop("int"), Tag = prop("int", 4), Old = prop("[]int")`))
	w.run("a, b = spawn(G), spawn(G); a.Health, b.Health, a.Anger, a.Size, a.mood, old = 3, 9, 7, 2, 'sour', a.Old")
	a := w.actor("a")
	w.collect()
	const next = `Health = 50, Pals = prop("[]m.G"), Rage = prop("int", 5, "was=Anger"), Tag = prop("string", "new"), `
	w.load(goblin(next + `Size = prop("number")`))
	w.run("table.insert(a.Pals, spawn(G))")
	w.collect()
	w.expect("a.Health, b.Health, spawn(G).Health, #a.Pals, #b.Pals, a.Pals[1].Rage, a.Rage, b.Rage, a.Size, a.Tag, a.mood", "3 9 50 1 0 5 7 1 2 new sour")
	if w.actor("a") != a {
		t.Error("the object was replaced")
	}
	w.fails(w.vm.Run("x", "x = #old"), "a reload has removed the property")
	w.fails(w.vm.Load(files(goblin(next+`Size = prop("bool")`))), "Size holds a float64 that would be lost as a bool")
	w.expect("a.Size", "2")
}

func TestDefaultObjectOutlivesAReload(t *testing.T) {
	w := newWorld(t)
	w.load(goblin(`N = prop("int", 1)`))
	early := uobject.DefaultObject(w.heap.FindClass("m.G"))
	w.load(goblin(`Word = prop("string", "hi"), N = prop("int", 2)`))
	for name, want := range map[string]any{"Word": "hi", "N": 2} {
		if got, err := uobject.Get(early, name); got != want {
			t.Errorf("%s is %v, %v", name, got, err)
		}
	}
	w.fails(uobject.Set(early, "N", 3), "can't be changed")
}

func TestReloadMovesAPropertyInSteps(t *testing.T) {
	w := newWorld(t)
	w.load(goblin(`N = prop("int")`), `c = spawn(class("m.C", G)); c.N = 6`)
	w.load(goblin(``)+"early = G.Health", `class("m.C", G, {N = prop("int")})`)
	w.expect("c.N", "6")
	w.load(goblin(`N = prop("int")`)+"early = G.Health", `class("m.C", "m.G")`)
	w.expect("c.N", "6")
}

func TestReloadMovesAndRenamesAPropertyInSteps(t *testing.T) {
	w := newWorld(t)
	w.load(`A = class("m.A", "game.Actor", {Anger = prop("int")})`, `B = class("m.B", A); b = b or spawn(B)`)
	w.run("b.Anger = 7")
	w.load(`A = class("m.A", "game.Actor"); early = A.Health`, `B = class("m.B", A, {Rage = prop("int", 0, "was=Anger")})`)
	w.expect("b.Rage", "7")
}

func TestReloadReplacesCode(t *testing.T) {
	w := newWorld(t)
	const rest = `class("m.Sub", G); s = s or spawn("m.Sub"); s.Hit:Bind(s, "Fire")
		s.Hit:Bind(s, function() print("closure", version) end)
		start(s, function() wait(1) print("task", version) end)`
	w.load(goblin("")+`version = 1; function G:Fire() print("old") end function G:Old() end function G:Speak() return "grr" end`, rest)
	s := w.actor("s")
	w.expect("has(s, 'Old'), s:Speak()", "true grr")
	w.load(goblin("")+`version = 2; function G:Fire() self:Aim() end function G:Aim() print("aim") end`, rest)
	w.out.Reset()
	w.run("s.Hit:Broadcast(1); advance(1)")
	if got := w.out.String(); got != "aim\nclosure\t2\ntask\t2\n" || speak.Of(s)(s) != "actor" {
		t.Errorf("printed %q", got)
	}
	w.fails(w.vm.Run("x", "s:Old()"), "no property or function Old")
	_, err := uobject.Call(s, "Old")
	w.fails(err, "no function Old")
}

func TestReloadChangesParents(t *testing.T) {
	w, r := newWorld(t), rand.New(rand.NewPCG(2, 2))
	const n = 6
	for round := range 40 {
		var source strings.Builder
		parents, order := map[string]string{}, r.Perm(n)
		for i, c := range order {
			name := fmt.Sprint("m.C", c)
			if parents[name] = "game.Actor"; i > 0 && r.IntN(4) > 0 {
				parents[name] = fmt.Sprint("m.C", order[r.IntN(i)])
			}
			fmt.Fprintf(&source, "class(%q, %q, {P%d = prop('int')})\n", name, parents[name], c)
		}
		w.load(source.String())
		if round == 0 {
			w.run(`kept, all = {}, {} for i = 0, 5 do kept[i] = findclass("m.C" .. i); all[i] = spawn(kept[i]); all[i]["P" .. i] = i + 1 end`)
		}
		w.run(`for i = 0, 5 do assert(all[i]["P" .. i] == i + 1 and isa(spawn("m.C" .. i), kept[i]) and classof(all[i]) == kept[i]) end`)
		for a := range uobject.All[Actor](w.heap) {
			for base := range parents {
				walk := false
				for up := a.Class().Name(); up != ""; up = parents[up] {
					walk = walk || up == base
				}
				if class := w.heap.FindClass(base); cast.IsA(a, class) != walk || slices.Contains(a.Class().BaseChain(), class) != walk {
					t.Fatalf("%s and %s, after\n%s", a.Class(), base, &source)
				}
			}
		}
		w.collect()
	}
}

func TestFailedReloadChangesNothing(t *testing.T) {
	const good = `G = class("m.G", "game.Actor", {N = prop("int", 1), Pal = prop("m.G")}) class("m.Sub", G)
		function G:Speak() return "old" end `
	const meddle = `G = class("m.G", "game.Actor", {Extra = prop("string"), N = prop("int", 2), Pal = prop("m.G")})
		class("m.Sub", G); class("m.New", G); function G:Speak() return "new" end
		fresh, config.speed, g.N, g.mood, g.Pos.X, g.Target, g.Bag.rope, g.Bag.gem = 1, 2, 9, "x", 9, nil, nil, 1
		g.Posts.gate.Level = 5; table.insert(g.Scores, 1, 7); table.sort(g.Scores); table.remove(g.Scores, 1)
		g.Hit:Unbind(g); g.Hit:Bind(g, error); g.Hit:Bind(g, "Hurt"); start(g, function() wait() error("ran") end)
		spawn("m.New"); spawn(G).N = 4; move(g.Pal, g); destroy(g.Pal); stop(task); collect()` + "\n"
	for source, want := range map[string]string{
		good + "\nx = = 1":                                  "a.lua:3: syntax error",
		meddle + "error('half')":                            "a.lua:7: half",
		meddle + "while 1 do end":                           "a.lua:7: script ran past",
		strings.Replace(good, "game.Actor", "game.Pawn", 1): "a.lua:1: class m.G: its objects are Go",
		strings.Replace(good, ", G)", ", 'game.Actor')", 1): "Pal holds a *m.G that would be lost",
		strings.Replace(good, `class("m.Sub", G)`, "", 1):   "class m.Sub is no longer declared, but Pal is one",
		`class("m.Sub", "m.G")`:                             "there is no class m.G",
	} {
		w := newWorld(t)
		w.load(good)
		w.run(`config, g = {speed = 1}, spawn(G)
			g.N, g.Scores, g.Bag, g.Posts, g.Pal, g.Target = 3, {2, 1}, {rope = 1}, {gate = {Level = 1}}, spawn("m.Sub", nil, "Pal"), spawn(G)
			g.Hit:Bind(g, function() heard = true end); task = start(g, function() wait() woke = true end)`)
		w.fails(w.vm.Load(files(source)), want)
		w.collect()
		w.run("g.Hit:Broadcast(1); advance(1)")
		w.expect(`g:Speak(), call(g, "Speak")[1], g.N, spawn(G).N, has(g, "Extra"), findclass("m.New"), fresh, config.speed, g.mood, isa(g.Pal, G)`,
			"old old 3 1 false nil nil 1 nil true")
		w.expect(`g.Pos.X, g.Target.N, g.Bag.rope, #g.Bag, g.Posts.gate.Level, table.concat(g.Scores), g.Health, heard, woke, g.Pal, #findall(G)`,
			"0 1 1 1 1 21 100 true true Pal 4")
		w.load(good + "-- mended")
	}
}

func TestTaskThatAFailedLoadWokeGoesOnWaiting(t *testing.T) {
	w := newWorld(t)
	w.run(`a = spawn("game.Actor"); start(a, function() while true do heard = wait(a.Hit) end end)`)
	w.fails(w.vm.Load(files("a.Hit:Bind(a, tostring); a.Hit:Broadcast(1); error('half')")), "half")
	w.run("a.Hit:Broadcast(2)")
	w.expect("heard", "2")
}

func TestReloadRemovesAClass(t *testing.T) {
	w := newWorld(t)
	w.load(goblin(""))
	class := w.heap.FindClass("m.G")
	w.load("")
	if _, err := uobject.NewOf(class, w.heap); err == nil || w.heap.FindClass("m.G") != nil {
		t.Error("the class is still there")
	}
	w.fails(w.vm.Run("x", "spawn(G)"), "no longer declared")
	w.load(goblin("") + "g = spawn(G)")
	if !cast.IsA(w.actor("g"), class) {
		t.Error("it came back as another class")
	}
}

func TestLoadNamesAMissingFolder(t *testing.T) {
	w := newWorld(t)
	err := w.vm.Load(files("x = 1"), os.DirFS("mods/nope"))
	if w.fails(err, "source 2 of 2: the folder given, mods/nope, does not exist"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("%v is no fs.ErrNotExist", err)
	}
}

func TestABadFunctionIsReportedAtItsLine(t *testing.T) {
	for _, name := range []string{"Serialize", "Health", "Wings", "Unlisted"} {
		w := newWorld(t)
		w.fails(w.vm.Load(files("local B = class('m.B', 'game.Actor', { Wings = prop('int') })\n\nfunction B:"+name+"()\n print(1)\nend")), "a.lua:3: ")
	}
}
