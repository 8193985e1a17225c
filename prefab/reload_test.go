package prefab_test

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"testing"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/editor/undo"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

func reload(s session, paths ...string) {
	report, err := s.store.Reload(paths...)
	clean(0, report, err)
}

func TestReloadReachesEveryDepth(t *testing.T) {
	for _, paths := range [][]string{nil, {"/Goblin"}} {
		c := crypt(t)
		s := c.open()
		level, edited, goblin := s.instance("/Crypt"), s.asset("/Crypt"), s.asset("/Goblin")
		guard, knife, hat := at(level, "Guard"), at(level, "Guard.Knife"), at(level, "Guard.Hat")
		guard.Stats.Speed, guard.heard = 7, 5
		horn := part(guard, "Horn")
		uobject.Destroy(at(level, "Thief.Knife"))
		c.patch("/Goblin", func(g *Thing) {
			g.HP, g.Damage, g.Stats = 11, 6, Stats{9, 9}
			do(uobject.Move(g.Target, part(g, "Belt"), "Dagger"))
			remove(at(g, "Hat"))
		})
		reload(s, paths...)
		same(t, []int{guard.HP, guard.Damage, guard.Stats.Armor, guard.Stats.Speed, guard.heard}, []int{20, 6, 2, 7, 5})
		same(t, names(guard.Parts), "Dagger Belt Bow Horn")
		holds(t, at(guard, "Belt.Dagger") == knife && at(guard, "Horn") == horn && !uobject.IsValid(hat), "the same Go values")
		same(t, names(at(level, "Thief").Parts), "Belt -")
		wantOverrides(t, guard, "Parts", "Stats.Speed")
		same(t, []int{goblin.HP, at(edited, "Thief").HP, at(edited, "Guard").HP}, []int{11, 11, 20})
		holds(t, goblin.Target == at(goblin, "Belt.Dagger"), "the asset follows its file")
		same(t, describe(clean(c.open().load(save(level)))), describe(level))
		do(gc.Check(s.Heap))
	}
}

func TestReloadLeavesUnsavedEditsUnlessTheAssetIsNamed(t *testing.T) {
	for what, edit := range map[string]func(level *Thing){
		"":          func(*Thing) {},
		"a value":   func(level *Thing) { at(level, "Guard.Hat").HP = 1 },
		"a name":    func(level *Thing) { do(uobject.Move(at(level, "Thief"), level, "Robber")) },
		"a pin":     func(level *Thing) { do(prefab.Pin(at(level, "Thief"), "HP")) },
		"a removal": func(level *Thing) { uobject.Destroy(at(level, "Thief")) },
		"detaching": func(level *Thing) { do(prefab.Detach(at(level, "Chest"))) },
		"a new one": func(level *Thing) { part(level, "Torch") },
	} {
		c := crypt(t)
		s := c.open()
		level := s.asset("/Crypt")
		c.patch("/Goblin", func(g *Thing) { g.Damage = 2 })
		reload(s)
		edit(level)
		c.patch("/Crypt", func(level *Thing) { level.HP = 5; place(level, "/Chest", "Torch") })
		report := must(s.store.Reload())
		if what != "" {
			holds(t, level.HP == 0, what+" is an edit")
			wantWords(t, report, "/Crypt", "unsaved edits")
			reload(s, "/Crypt")
		}
		same(t, describe(level), describe(c.open().asset("/Crypt")))
		file := must(os.ReadFile(c.file("/Crypt")))
		do(s.store.Save(level, asset.IfUnchanged()))
		same(t, must(os.ReadFile(c.file("/Crypt"))), file)
	}
}

func TestFailedReloadChangesNothing(t *testing.T) {
	c := crypt(t)
	c.make("/Shrine", func(shrine *Thing) { place(shrine, "/Goblin", "Priest") })
	s := c.open()
	level, shrine := s.instance("/Shrine"), s.asset("/Shrine")
	before, objects := describe(level)+describe(shrine), len(slices.Collect(uobject.All[Thing](s.Heap)))
	unchanged := func(words ...string) {
		t.Helper()
		_, err := s.store.Reload()
		wantWords(t, err, words...)
		same(t, describe(level)+describe(shrine), before)
		same(t, len(slices.Collect(uobject.All[Thing](s.Heap))), objects)
		wantOverrides(t, at(level, "Priest"))
	}
	c.patch("/Goblin", func(g *Thing) {
		g.HP = 1
		remove(at(g, "Hat"))
		do(uobject.Move(g.Target, part(g, "Hat2"), "Dagger"))
		g.Parts = append(g.Parts, &must(uobject.NewNamed[Probe](g, "Probe")).Thing)
	})
	onSerialize = func(p *Probe, ar *serialize.Archive) {
		if ar.IsLoading() && p.Heap() == s.Heap {
			ar.Fail(errors.New("no room"))
		}
	}
	unchanged("no room")
	onSerialize = nil
	good := must(os.ReadFile(c.file("/Goblin")))
	do(os.WriteFile(c.file("/Goblin"), good[:40], 0o666))
	unchanged("Goblin.marrow", "cut off")
	do(os.WriteFile(c.file("/Goblin"), good, 0o666))
	reload(s)
	same(t, at(level, "Priest").HP, 1)
}

func TestReloadKeepsInstancesOfADeletedPrefab(t *testing.T) {
	c := crypt(t)
	s := c.open()
	level := s.instance("/Crypt")
	do(os.Remove(c.file("/Chest")))
	wantWords(t, must(s.store.Reload()), "unresolved", "/Chest")
	holds(t, at(level, "Chest.Lock") != nil, "nothing is destroyed")
	_, err := s.store.Reload("/Chest")
	holds(t, errors.Is(err, fs.ErrNotExist), "naming it is an error")
}

func TestReloadReportsAClashAndALoss(t *testing.T) {
	c := crypt(t)
	s := c.open()
	g := s.instance("/Goblin")
	horn, feather := part(g, "Horn"), part(at(g, "Hat"), "Feather")
	g.Target = feather
	c.patch("/Goblin", func(g *Thing) { part(g, "Horn"); remove(at(g, "Hat")) })
	wantWords(t, must(s.store.Reload()), "automatic name", "Hat is no longer in /Goblin")
	holds(t, at(g, "Horn") == horn && at(g, "Feather") == feather && len(g.Parts) == 3, "the instance's objects stay")
}

func TestRevert(t *testing.T) {
	s := crypt(t).open()
	level := s.instance("/Crypt")
	fresh, guard := describe(level), at(level, "Guard")
	guard.HP, guard.Stats, guard.Bag["rope"], guard.Target = 1, Stats{8, 8}, 1, level
	do(prefab.Pin(guard, "Open"))
	for _, path := range []string{"Stats.Armor", "Bag[rope]", "Open", "Target"} {
		do(prefab.Revert(guard, path))
	}
	wantOverrides(t, guard, "HP", "Stats.Speed")
	holds(t, guard.Stats.Armor == 2 && guard.Target == at(guard, "Knife"), "they are the prefab's")

	bow := at(guard, "Bow")
	do(uobject.Move(bow, level, "Prop"))
	do(prefab.Revert(bow, "(name)"))
	same(t, at(level, "Bow"), bow)
	remove(at(guard, "Hat"))
	part(guard, "Horn")
	at(level, "Thief").HP = 1
	do(prefab.Revert(guard, ""))
	same(t, names(guard.Parts), "Knife Hat Bow")
	holds(t, at(guard, "Bow") == bow && at(level, "Thief").HP == 1, "only what is inside it")
	same(t, prefab.Of(at(guard, "Hat")), "/Crypt.Guard.Hat")
	uobject.Destroy(at(level, "Chest"))
	do(prefab.Revert(level, ""))
	same(t, describe(level), fresh)
	same(t, save(level), save(s.instance("/Crypt")))
}

func TestUndoTakesBackPinsAndFollowsAReload(t *testing.T) {
	c := crypt(t)
	s := c.open()
	g, history := s.instance("/Goblin"), undo.New(s.Heap, 100)
	step := func(edit func()) {
		do(history.Do("edit", func(tx *undo.Transaction) error {
			tx.Modify(g)
			edit()
			return nil
		}))
	}
	step(func() { do(prefab.Pin(g, "HP")) })
	do(history.Undo())
	wantOverrides(t, g)
	do(history.Redo())
	wantOverrides(t, g, "HP")
	step(func() { do(prefab.Revert(g, "HP")) })
	do(history.Undo())
	wantOverrides(t, g, "HP")

	step(func() { g.Stats.Armor, g.HP = 5, 6 })
	c.patch("/Goblin", func(g *Thing) { g.Stats, g.HP = Stats{2, 4}, 12 })
	reload(s)
	do(history.Undo())
	same(t, []int{g.Stats.Armor, g.Stats.Speed, g.HP}, []int{2, 4, 10})
	wantOverrides(t, g, "HP")
	do(history.Redo())
	same(t, g.Stats, Stats{5, 4})

	do(s.store.Adopt(g, "/Elite"))
	do(s.store.Save(g))
	do(history.Undo())
	wantOverrides(t, g, "HP") // the save's pin goes with the edit
}

func TestDeletedObjectComesBackAsThePrefabHasItNow(t *testing.T) {
	c := crypt(t)
	s := c.open()
	g := s.instance("/Goblin")
	hat := at(g, "Hat")
	do(uobject.Suspend(hat))
	same(t, names(clean(c.open().load(save(g))).Parts), "Knife -")
	c.patch("/Goblin", func(g *Thing) { at(g, "Hat").HP = 3 })
	reload(s)
	do(uobject.Resume(hat))
	holds(t, hat.HP == 3 && g.Parts[1] == hat && prefab.Of(hat) == "/Goblin.Hat", "it has followed")
	wantOverrides(t, g)
}

// Nothing can be made in a suspended object, so a whole instance waits.
func TestDeletedInstanceFollowsAtTheReloadAfterItIsBack(t *testing.T) {
	c := crypt(t)
	s := c.open()
	g := s.instance("/Goblin")
	g.Damage = 2
	do(uobject.Suspend(g))
	c.patch("/Goblin", func(g *Thing) { part(g, "Boots").HP = 3 })
	reload(s)
	do(uobject.Resume(g))
	reload(s)
	same(t, names(g.Parts), "Knife Hat Boots")
	wantOverrides(t, g, "Damage")
}
