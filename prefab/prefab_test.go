package prefab_test

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"testing"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

func TestNewGivesThePrefabsObjectsAndNoOthers(t *testing.T) {
	s := crypt(t).open()
	level := clean(prefab.New[Thing](s.Heap, "/Crypt", "Here"))
	guard := at(level, "Guard")
	same(t, names(level.Parts), "Guard Thief Chest")
	same(t, names(guard.Parts), "Knife Hat Bow")
	same(t, []int{guard.HP, guard.Stats.Armor, guard.Stats.Speed, guard.Target.Damage}, []int{20, 2, 3, 4})
	holds(t, guard.Target == at(guard, "Knife") && at(level, "Thief").Target == at(level, "Thief.Knife"), "each refers to its own")
	holds(t, level.Target == at(level, "Chest.Lock"), "the level refers into an instance")
	same(t, s.Len(), 10)
	same(t, []string{prefab.Of(level), prefab.Of(guard.Target), prefab.Of(part(level, "New"))}, []string{"/Crypt", "/Crypt.Guard.Knife", ""})
	wantOverrides(t, guard)

	guard.Bag["coin"] = 9
	same(t, at(s.instance("/Crypt"), "Guard").Bag["coin"], 2)
}

func TestNewRefuses(t *testing.T) {
	s := crypt(t).open()
	clean(prefab.New[Thing](s.Heap, "/Goblin", "Taken"))
	_, _, err := prefab.New[Thing](s.Heap, "/Goblin", "Taken")
	wantWords(t, err, "taken")
	_, _, err = prefab.New[Boss](s.Heap, "/Goblin", "")
	wantWords(t, err, "/Goblin", "test.Boss")
	_, _, err = prefab.New[Thing](s.Heap, "/Orc", "")
	holds(t, errors.Is(err, fs.ErrNotExist), "a missing prefab does not exist")
	_, _, err = prefab.New[Thing](uobject.NewHeap(), "/Goblin", "")
	wantWords(t, err, "no asset store")
	same(t, s.Len(), 3)
}

func TestOverridesAreTheLeavesThatDiffer(t *testing.T) {
	g := crypt(t).open().instance("/Goblin")
	g.Stats.Armor, g.Slots[1], g.Tags, g.Bag["rope"], g.Bag["a b"] = 5, 1, []string{"x"}, 1, 1
	delete(g.Bag, "coin")
	part(g, "Horn")
	do(uobject.Move(at(g, "Hat"), g.Target, "Cap"))
	wantOverrides(t, g, `Bag["a b"]`, "Bag[coin]", "Bag[rope]", "Parts", "Slots[1]", "Stats.Armor", "Tags")
	wantOverrides(t, at(g, "Knife.Cap"), "(name)", "(outer)")
	wantOverrides(t, g.Target)
}

func TestOnlyFilesWithInstancesAreOfFormat2(t *testing.T) {
	c := crypt(t)
	c.patch("/Goblin", func(g *Thing) { do(uobject.Move(g.Target, g, "Dagger")) })
	same(t, []byte{must(os.ReadFile(c.file("/Goblin")))[8], must(os.ReadFile(c.file("/Archer")))[8]}, []byte{1, 2})
}

func TestSavedGameFollowsAPatch(t *testing.T) {
	c := crypt(t)
	level := c.open().instance("/Crypt")
	uobject.Destroy(at(level, "Thief"))
	at(level, "Chest").Open = true
	at(level, "Guard").Bag["key"] = 1
	part(level, "Apple").HP = 3
	file := save(level)

	again := clean(c.open().load(file))
	same(t, names(again.Parts), "Guard - Chest Apple")
	same(t, save(again), file)

	c.patch("/Crypt", func(level *Thing) {
		at(level, "Chest").Stats.Speed = 8
		do(uobject.Move(at(level, "Chest"), at(level, "Guard"), "Coffer"))
		place(level, "/Goblin", "Cook")
	})
	c.patch("/Goblin", func(g *Thing) {
		g.Stats, g.Bag["gem"] = Stats{9, 9}, 5
		part(g, "Boots")
	})
	level = clean(c.open().load(file))
	guard, chest := at(level, "Guard"), at(level, "Guard.Coffer")
	same(t, names(level.Parts), "Guard - Coffer Cook Apple")
	holds(t, chest.Open && chest.Stats.Speed == 8 && at(level, "Apple").HP == 3, "open, moved, and there")
	same(t, guard.Stats, Stats{2, 9})
	same(t, guard.Bag, map[string]int{"coin": 2, "gem": 5, "key": 1})
	same(t, names(guard.Parts), "Knife Hat Boots Bow")
	wantOverrides(t, guard, "Bag[key]")
}

func TestAnAssetsOverrideStaysOneThoughThePrefabMeetsIt(t *testing.T) {
	c := crypt(t)
	c.patch("/Goblin", func(g *Thing) { g.Stats.Armor = 2 })
	c.patch("/Archer", func(a *Thing) { wantOverrides(t, a, "Parts", "Stats.Armor") })
	c.patch("/Goblin", func(g *Thing) { g.Stats.Armor = 40 })
	same(t, c.open().instance("/Archer").Stats.Armor, 2)
}

func TestPin(t *testing.T) {
	c := crypt(t)
	g := c.open().instance("/Goblin")
	do(prefab.Pin(g, "Stats"))
	do(prefab.Pin(g, ` Bag["coin"] `))
	wantOverrides(t, g, "Bag[coin]", "Stats.Armor", "Stats.Speed")
	wantWords(t, prefab.Pin(g, "Stats.Armour"), "did you mean Armor")
	wantWords(t, prefab.Pin(g, "Parts[0]"), "as a whole")
	wantWords(t, prefab.Pin(part(g, "Own"), "HP"), "no object of a prefab")
	file := save(g)
	c.patch("/Goblin", func(g *Thing) { g.HP, g.Stats, g.Bag = 1, Stats{}, nil })
	g = clean(c.open().load(file))
	same(t, []int{g.HP, g.Stats.Speed, g.Bag["coin"]}, []int{1, 3, 2})
}

func TestAdditionsAndOverridesFollowARename(t *testing.T) {
	c := crypt(t)
	c.patch("/Archer", func(a *Thing) { part(at(a, "Hat"), "Feather"); at(a, "Hat").HP = 6 })
	c.patch("/Goblin", func(g *Thing) {
		do(uobject.Move(at(g, "Hat"), g.Target, "Hood"))
		part(g, "Hat") // its id is taken
	})
	a := c.open().instance("/Archer")
	holds(t, at(a, "Knife.Hood.Feather") != nil && at(a, "Knife.Hood").HP == 6 && at(a, "Hat").HP == 0, "they go by id")
}

func TestUnnamedObjectsKeepTheirIDs(t *testing.T) {
	c := content(t.TempDir())
	c.make("/Pile", func(pile *Thing) {
		for hp := range 3 {
			part(pile, "").HP = hp
		}
	})
	pile := c.open().instance("/Pile")
	pile.Parts[2].Open = true
	file := save(pile)
	c.patch("/Pile", func(pile *Thing) {
		remove(pile.Parts[0])
		pile.Parts[1].HP = 7
		part(pile, "")
	})
	pile = clean(c.open().load(file))
	same(t, []bool{pile.Parts[0].Open, pile.Parts[1].Open, pile.Parts[2].Open}, []bool{false, true, false})
	same(t, pile.Parts[1].HP, 7)
}

func TestWhatIsGoneStaysGoneWithAllThatIsPutInIt(t *testing.T) {
	c := crypt(t)
	g := c.open().instance("/Goblin")
	remove(at(g, "Hat"))
	file := save(g)
	c.patch("/Goblin", func(g *Thing) { g.Parts = append(g.Parts, part(at(g, "Hat"), "Feather")) })
	s := c.open()
	same(t, names(clean(s.load(file)).Parts), "Knife")
	same(t, s.Len(), 2)
}

func TestDroppedObjectIsALossOnlyIfTheSaveUsedIt(t *testing.T) {
	c := crypt(t)
	for use, play := range map[string]func(level *Thing){
		"":                  func(level *Thing) { at(level, "Guard").HP = 1 },
		"changes":           func(level *Thing) { at(level, "Guard.Hat").HP, at(level, "Thief.Hat").HP = 1, 1 },
		"refers to":         func(level *Thing) { level.Target = at(level, "Guard.Hat") },
		"puts an object in": func(level *Thing) { level.Target = must(uobject.NewNamed[Thing](at(level, "Guard.Hat"), "Pin")) },
	} {
		c.patch("/Goblin", func(g *Thing) {
			if at(g, "Hat") == nil {
				part(g, "Hat")
			}
		})
		level := c.open().instance("/Crypt")
		play(level)
		level.Damage = 5
		file := save(level)
		c.patch("/Goblin", func(g *Thing) { remove(at(g, "Hat")) })
		level, report, err := c.open().load(file)
		holds(t, err == nil && level.Damage == 5 && at(level, "Guard.Hat") == nil, "the rest loads")
		if use == "" {
			same(t, report.String(), "")
			continue
		}
		wantWords(t, report.Losses(), "Guard.Hat", use)
		holds(t, use != "changes" || len(report.Losses()) == 2, "each instance is named")
		holds(t, use != "puts an object in" || level.Target == at(level, "Guard.Pin"), "it survives in the nearest outer")
	}
}

func TestChangedClassIsDroppedAndAdded(t *testing.T) {
	c := crypt(t)
	g := c.open().instance("/Goblin")
	at(g, "Hat").HP = 5
	file := save(g)
	c.patch("/Goblin", func(g *Thing) {
		remove(at(g, "Hat"))
		g.Parts = append(g.Parts, &must(uobject.NewNamed[Boss](g, "Hat")).Thing)
	})
	g, report, _ := c.open().load(file)
	holds(t, uobject.Find[Boss](g, "Hat").HP == 0 && len(report.Losses()) == 1, "the new one is the prefab's")
}

func TestInstanceWinsAClashOfNames(t *testing.T) {
	c := crypt(t)
	c.patch("/Goblin", func(g *Thing) { part(g, "Bow").Damage = 1 })
	a, report, _ := prefab.New[Thing](c.open().Heap, "/Archer", "")
	holds(t, at(a, "Bow").Damage == 7 && len(a.Parts) == 4 && len(report.Losses()) == 0, "both are there")
	wantWords(t, report, "Bow", "automatic name")
}

func TestMovesThatWouldMakeALoop(t *testing.T) {
	c := crypt(t)
	g := c.open().instance("/Goblin")
	do(uobject.Move(at(g, "Hat"), g.Target, "Hat"))
	file := save(g)
	c.patch("/Goblin", func(g *Thing) { do(uobject.Move(g.Target, at(g, "Hat"), "Knife")) })
	holds(t, at(clean(c.open().load(file)), "Knife.Hat") != nil, "the instance wins")
}

func TestObjectThatIsCarriedToAnotherLevel(t *testing.T) {
	for _, opts := range [][]serialize.Option{nil, {serialize.SaveGame()}} {
		c := crypt(t)
		game := uobject.New[Thing](c.open().Heap)
		first, second := place(game, "/Crypt", "First"), place(game, "/Crypt", "Second")
		knife, guard := at(first, "Thief.Knife"), at(first, "Guard")
		do(uobject.Move(knife, second, "Loot"))
		do(uobject.Move(guard, second, "Guest"))
		second.Parts = append(second.Parts, knife, guard)
		same(t, []string{prefab.Of(knife), prefab.Of(guard.Target)}, []string{"", "/Archer.Knife"})
		c.patch("/Archer", func(a *Thing) { at(a, "Bow").Damage = 8 })
		for range 2 {
			game = clean(c.open().load(save(game, opts...)))
			holds(t, at(game, "First.Thief.Knife") == nil && at(game, "First.Guard") == nil, "each is there once")
			holds(t, at(game, "First.Thief").Parts[0] == at(game, "Second.Loot"), "references hold")
			same(t, []int{at(game, "Second.Loot").Damage, at(game, "Second.Guest").HP, at(game, "Second.Guest.Bow").Damage}, []int{4, 20, 8})
		}
	}
}

func TestSaveGameHoldsOnlyItsProperties(t *testing.T) {
	c := crypt(t)
	level := c.open().instance("/Crypt")
	guard := at(level, "Guard")
	guard.HP, guard.Stats.Armor = 1, 50
	uobject.Destroy(guard.Target)
	guard = at(clean(c.open().load(save(level, serialize.SaveGame()))), "Guard")
	holds(t, guard.HP == 1 && guard.Stats.Armor == 2 && guard.Target == nil && at(guard, "Knife") == nil, "the rest is the prefab's")
}

func TestPartOfAnInstanceThatIsSavedAlone(t *testing.T) {
	c := crypt(t)
	s := c.open()
	level, hero := clean(prefab.New[Thing](s.Heap, "/Crypt", "Crypt")), uobject.New[Thing](s.Heap)
	hero.Target, hero.Parts = at(level, "Guard"), []*Thing{level.Target}
	got := clean(c.open().load(save(hero)))
	same(t, []string{prefab.Of(got.Target), prefab.Of(got.Parts[0])}, []string{"/Archer", ""})
	same(t, got.Target.HP, 20)

	before := s.Len()
	holds(t, clean(s.load(save(hero, serialize.InnerOnly()))).Target == hero.Target && s.Len() == before+1, "InnerOnly makes no copy")

	hero.Target.Target = level
	got = clean(c.open().load(save(hero.Target)))
	holds(t, got.Target.Parts[0] == got, "the root may refer to the level that it is in")
}

func TestEventsWeakReferencesAndObjectKeys(t *testing.T) {
	c := crypt(t)
	c.patch("/Crypt", func(level *Thing) {
		guard := at(level, "Guard")
		do(guard.Died.BindFunction(level, "Hear"))
		guard.Watch, level.Ranks = uobject.MakeWeak(level.Target), map[*Thing]int{guard: 1, level.Target: 2}
	})
	game := uobject.New[Thing](c.open().Heap)
	level := place(game, "/Crypt", "Crypt")
	wantOverrides(t, level)
	do(at(level, "Guard").Died.BindFunction(game, "Hear"))
	level.Ranks[game], game.Watch = 3, uobject.MakeWeak(at(level, "Thief.Hat"))
	game = clean(c.open().load(save(game)))
	level, guard := at(game, "Crypt"), at(game, "Crypt.Guard")
	do(guard.Died.Broadcast(0))
	same(t, []int{game.heard, level.heard, level.Ranks[guard], level.Ranks[game]}, []int{1, 1, 1, 3})
	holds(t, guard.Watch.Get() == level.Target && game.Watch.Get() == at(level, "Thief.Hat"), "weak references hold")
}

func TestPrefabThatRefersToAnAsset(t *testing.T) {
	c := crypt(t)
	c.make("/Curse", func(*Thing) {})
	s := c.open()
	goblin := s.asset("/Goblin")
	goblin.Target = s.asset("/Curse")
	do(s.store.Save(goblin))
	s = c.open()
	a := s.instance("/Archer")
	holds(t, a.Target == s.asset("/Curse"), "the asset is loaded, and shared")
	wantOverrides(t, a)

	do(os.Remove(c.file("/Curse")))
	a, report, _ := prefab.New[Thing](c.open().Heap, "/Archer", "")
	wantWords(t, report, "unresolved", "/Curse")
	a.HP = 1
	file := save(a) // the reference is the prefab's, so nothing is lost
	c.make("/Curse", func(*Thing) {})
	holds(t, clean(c.open().load(file)).Target != nil, "it is back")
}

func TestMissingPrefabIsUnresolved(t *testing.T) {
	c := crypt(t)
	game := uobject.New[Thing](c.open().Heap)
	place(game, "/Chest", "Box").Open = true
	place(game, "/Goblin", "Pet")
	file := save(game)
	do(os.Remove(c.file("/Chest")))
	game, report, err := c.open().load(file)
	holds(t, err == nil && len(report.Entries) == 1 && report.Entries[0].Change == serialize.Unresolved, report.String())
	same(t, names(game.Parts), "- Pet")
	holds(t, errors.Is(serialize.Save(io.Discard, game), serialize.ErrWouldLoseData), "a save would lose it")

	level, report, _ := prefab.New[Thing](c.open().Heap, "/Crypt", "")
	same(t, names(level.Parts), "Guard Thief")
	wantWords(t, report, "unresolved", "/Chest")
}

func TestLoopOfPrefabsIsNamed(t *testing.T) {
	c := crypt(t)
	s := c.open()
	goblin := s.asset("/Goblin")
	place(goblin, "/Crypt", "Dream")
	wantWords(t, s.store.Save(goblin), "/Goblin holds /Crypt holds /Archer holds /Goblin")

	do(os.WriteFile(c.file("/Goblin"), must(os.ReadFile(c.file("/Archer"))), 0o666))
	_, _, err := prefab.New[Thing](c.open().Heap, "/Crypt", "")
	wantWords(t, err, "/Goblin holds /Goblin")
	_, _, err = asset.Load[Thing](c.open().store, "/Goblin")
	wantWords(t, err, "/Goblin holds /Goblin")
}

func TestOldSavesFollowAMovedPrefab(t *testing.T) {
	c := crypt(t)
	level := c.open().instance("/Crypt")
	level.HP = 4
	file := save(level)
	do(os.Rename(c.file("/Crypt"), c.file("/Tomb")))
	level = clean(c.open(asset.WithRedirects(serialize.RedirectPackage("/Crypt", "/Tomb"))).load(file))
	holds(t, level.HP == 4 && prefab.Of(level) == "/Tomb", "it is an instance of the moved asset")
}

func TestDuplicateIsAnInstance(t *testing.T) {
	s := crypt(t).open()
	level := s.instance("/Crypt")
	guard := at(level, "Guard")
	guard.Damage = 3
	do(prefab.Pin(guard, "Open"))
	twin := must(uobject.Duplicate(level, s.Heap))
	wantOverrides(t, at(twin, "Guard"), "Damage", "Open")
	same(t, save(twin), save(level))

	second := must(uobject.Duplicate(guard, level))
	same(t, prefab.Of(second.Target), "/Archer.Knife")
	wantOverrides(t, second, "Damage", "HP", "Open")
	same(t, prefab.Of(must(uobject.Duplicate(guard.Target, level))), "")
}

func TestDetachedObjectsKeepTheirIDs(t *testing.T) {
	c := crypt(t)
	level := c.open().instance("/Crypt")
	at(level, "Guard.Knife").HP = 9
	file := save(level)
	c.patch("/Crypt", func(level *Thing) {
		wantWords(t, prefab.Detach(at(level, "Guard.Knife")), "not the root")
		do(prefab.Detach(at(level, "Guard")))
		same(t, prefab.Of(at(level, "Guard.Knife")), "")
	})
	c.patch("/Goblin", func(g *Thing) { g.Target.Damage = 0 })
	knife := at(clean(c.open().load(file)), "Guard.Knife")
	same(t, []int{knife.HP, knife.Damage}, []int{9, 4})
}

func TestNewSeesWhatTheStoreHasSaved(t *testing.T) {
	s := crypt(t).open()
	old, goblin := s.instance("/Crypt"), s.asset("/Goblin")
	goblin.Damage = 6
	do(s.store.Save(goblin))
	same(t, at(s.instance("/Crypt"), "Guard").Damage, 6)
	wantOverrides(t, at(old, "Guard"))
}

func TestInstanceThatIsReachedOnlyThroughItsOwnObject(t *testing.T) {
	c := crypt(t)
	s := c.open()
	hero, level := uobject.New[Thing](s.Heap), clean(prefab.New[Thing](s.Heap, "/Crypt", "Crypt"))
	c.patch("/Chest", func(chest *Thing) { at(chest, "Lock").Target = chest })
	box := clean(prefab.New[Thing](c.open().Heap, "/Chest", "Box"))
	hero.Target, at(level, "Guard").Target = at(level, "Guard"), level
	same(t, clean(c.open().load(save(hero))).Target.Path(), "Crypt.Guard")
	thief := uobject.New[Thing](box.Heap())
	thief.Target = at(box, "Lock")
	same(t, clean(c.open().load(save(thief))).Target.Path(), "Box.Lock")
}

func TestObjectThatThePrefabDoesNotReferToIsNotRemovedByASave(t *testing.T) {
	for _, collect := range []bool{false, true} {
		c := content(t.TempDir())
		write := func(more string) {
			do(os.WriteFile(c.file("/Hall")+".yaml", []byte("class: test.Thing\n"+more+"inner:\n  Torch: {class: test.Thing}\n"), 0o666))
		}
		write("")
		s := c.open()
		hall := s.instance("/Hall")
		s.AddRoot(hall)
		if collect {
			gc.New(s.Heap).Collect()
		}
		file := save(hall)
		write("Target: Torch\n")
		holds(t, clean(c.open().load(file)).Target != nil, "a patch can still refer to it")
		reload(s)
		holds(t, hall.Target != nil, "and so can a reload")
	}
}

// A prefab remembers what an unchanged object looks like, and saves go by that.
func TestEveryKindOfChangeIsSeenAfterAnUnchangedSave(t *testing.T) {
	s := crypt(t).open()
	for path, edit := range map[string]func(chest *Thing){
		"HP":          func(chest *Thing) { chest.HP++ },
		"Open":        func(chest *Thing) { chest.Open = true },
		"Stats.Speed": func(chest *Thing) { chest.Stats.Speed++ },
		"Slots[2]":    func(chest *Thing) { chest.Slots[2]++ },
		"Tags":        func(chest *Thing) { chest.Tags = []string{} },
		"Bag[x]":      func(chest *Thing) { chest.Bag = map[string]int{"x": 0} },
		"Target":      func(chest *Thing) { chest.Target = chest },
		"Watch":       func(chest *Thing) { chest.Watch = uobject.MakeWeak(chest) },
		"Parts":       func(chest *Thing) { chest.Parts[0] = chest },
		"Died":        func(chest *Thing) { do(chest.Died.BindFunction(chest, "Hear")) },
	} {
		chest := s.instance("/Chest")
		same(t, save(chest), save(chest))
		edit(chest)
		wantOverrides(t, clean(s.load(save(chest))), path)

		level := s.instance("/Crypt")
		same(t, save(level), save(level))
		edit(at(level, "Chest"))
		wantOverrides(t, at(clean(s.load(save(level))), "Chest"), path)
	}
	for what, edit := range map[string]func(level, bow *Thing){
		"renamed":   func(_, bow *Thing) { do(uobject.Move(bow, bow.Outer(), "Sling")) },
		"moved":     func(level, bow *Thing) { do(uobject.Move(bow, level, "Bow")) },
		"destroyed": func(_, bow *Thing) { uobject.Destroy(bow) },
		"suspended": func(_, bow *Thing) { uobject.Suspend(bow) },
		"pinned":    func(_, bow *Thing) { do(prefab.Pin(bow, "Damage")) },
	} {
		level := s.instance("/Crypt")
		unchanged := save(level)
		edit(level, at(level, "Guard.Bow"))
		holds(t, !bytes.Equal(save(level), unchanged), what+" is saved")
		same(t, describe(clean(s.load(save(level)))), describe(level))
	}
}
