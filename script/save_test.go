package script_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

func (w *world) save(global string) []byte {
	w.Helper()
	var file bytes.Buffer
	w.must(serialize.Save(&file, w.actor(global)))
	return file.Bytes()
}

func (w *world) restore(global string, file []byte) *serialize.Report {
	w.Helper()
	root, report, err := serialize.Load[Actor](bytes.NewReader(file), w.heap)
	w.must(err)
	w.must(w.vm.Set(global, root))
	return report
}

const tribe = `G = class("m.G", "game.Actor", {
		Health = 20, Rage = prop("int8", 1), Loot = prop("[]string", {"coin"}), Side = prop("game.Team"), Nest = prop("game.Vec"),
		Chief = prop("m.G"), Rival = prop("Weak[m.G]"), Debts = prop("map[m.G]number"), Becomes = prop("Class", "m.G"),
		Skin2 = prop("Soft[m.G]"), Shouted = prop("Event[int]"), Cache = prop("int", 0, "transient"),
	})
	function G:Hear(n) self.Rage = self.Rage + n end
`

const raise = `g = spawn(G); local chief = spawn(G)
	g.Rage, g.Side, g.Nest.X, g.Chief, g.Rival, g.Debts[chief], g.Skin2, g.Cache, g.mood = 3, "Blue", 4, chief, chief, 1.5, "/S", 9, "sour"
	table.insert(g.Loot, "gem"); g.Shouted:Bind(chief, "Hear"); g.Shouted:Bind(chief, error)`

func TestSaveCarriesDataNotCode(t *testing.T) {
	first, second := newWorld(t), newWorld(t)
	first.load(tribe)
	first.run(raise)
	file := first.save("g")
	second.load(tribe + "function G:Hear(n) self.Rage = -n end")
	if report := second.restore("g", file); report.String() != "" || !bytes.Equal(second.save("g"), file) {
		t.Errorf("it did not come back the same: %s", report)
	}
	second.collect()
	second.run("g.Shouted:Broadcast(5)")
	second.expect("classof(g), g.Rage, g.Loot[2], g.Side, g.Nest.X, g.Rival == g.Chief, g.Debts[g.Chief], g.Becomes, g.Skin2, g.Cache, g.mood, g.Chief.Rage",
		"m.G 3 gem Blue 4 true 1.5 m.G /S 0 nil -5")
}

func TestReloadsLeaveTheSaveAlone(t *testing.T) {
	w := newWorld(t)
	w.load(tribe)
	w.run(raise)
	file, objects, classes := w.save("g"), w.heap.Len(), len(w.heap.Classes())
	for i := range 20 {
		w.load(fmt.Sprint(tribe, "-- ", i/2)) // every other one is unchanged
	}
	if !bytes.Equal(w.save("g"), file) || w.heap.Len() != objects || len(w.heap.Classes()) != classes {
		t.Errorf("now %d objects and %d classes", w.heap.Len(), len(w.heap.Classes()))
	}
}

func TestReloadKeepsPlaceholdersWhole(t *testing.T) {
	const turret = `T = class("mod.Turret", "m.G", {Health = 7, N = 8, Ammo = prop("int"), Crew = prop("m.G")})`
	base := goblin(`N = prop("int")`) + `function G:Speak() return "grr" end `
	modded, plain := newWorld(t), newWorld(t)
	modded.load(base, turret)
	modded.run("t = spawn(T); t.Ammo, t.Crew = 5, spawn(G); t.Crew.N = 6")
	file := modded.save("t")

	plain.load(base)
	plain.restore("t", file)
	plain.load(base + "-- touched")
	if !bytes.Equal(plain.save("t"), file) {
		t.Error("a reload changed what the placeholder saves")
	}
	grown := goblin(`First = prop("[]int", {1}), N = prop("int")`) + `function G:Speak() return "hiss" end `
	plain.fails(plain.vm.Load(files(grown+"x = t.First; error('no')")), "no")
	plain.load(grown)
	plain.collect()
	plain.expect("classof(t), t.N, t.First[1], t:Speak()", "mod.Turret 8 1 hiss")
	plain.load(goblin(`N = prop("int"), Ammo = prop("int")`)) // a name that the placeholder carries too
	modded.restore("t", plain.save("t"))
	modded.expect("classof(t) == T, t.Health, t.N, t.Ammo, t.Crew.N", "true 7 8 5 6")
}

func TestSuspendedObjectsWait(t *testing.T) {
	w := newWorld(t)
	w.load(goblin(`N = prop("int")`))
	w.run("g = spawn(G); g.N = 2; g.Hit:Bind(g, function() heard = true end); start(g, function() wait(1); woke = true end)")
	g := w.actor("g")
	uobject.Suspend(g)
	w.load(goblin(`M = prop("int", 1), N = prop("int")`))
	w.fails(w.vm.Load(files("")), "destroy its objects first")
	w.must(g.Hit.Broadcast(1))
	w.run("advance(5); collect()")
	w.expect("isvalid(g), woke, heard", "false nil nil")
	w.must(uobject.Resume(g))
	w.run("advance(0); g.Hit:Broadcast(1)")
	w.expect("g.M, g.N, woke, heard", "1 2 true true")
}
