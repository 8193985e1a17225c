package prefab_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/editor/undo"
	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

const (
	goblinText = "class: test.Thing\nHP: 7\nParts: [Sword]\ninner:\n  Sword: {class: test.Thing, Damage: 5}"
	chestText  = "{class: test.Thing, Parts: [Chest.Gem], inner: {Gem: {class: test.Thing}}}"
	levelText  = "class: test.Thing\nParts: [Guard, Chest]\ninner:\n  Guard: {prefab: /Goblin}\n  Chest: " + chestText
)

// write takes names and texts in turn. An empty text removes the file.
func (c content) write(files ...string) content {
	for i := 0; i < len(files); i += 2 {
		name := filepath.Join(string(c), files[i]+".marrow.yaml")
		if files[i+1] == "" {
			do(os.Remove(name))
		} else {
			do(os.WriteFile(name, []byte(files[i+1]+"\n"), 0o644))
		}
	}
	return c
}

func textLevel(t *testing.T) content {
	return content(t.TempDir()).write("Goblin", goblinText, "Level", levelText)
}

func wantRefusal(t *testing.T, root uobject.Any, opts ...serialize.Option) {
	t.Helper()
	if err := serialize.Save(new(bytes.Buffer), root, opts...); !errors.Is(err, serialize.ErrWouldLoseData) {
		t.Errorf("saving gave %v, want a refusal", err)
	}
}

func TestDetachedObjectsKeepTheirIDsInText(t *testing.T) {
	for _, form := range []asset.Form{asset.TextForm, asset.BinaryForm} {
		c := textLevel(t).write("Variant", "prefab: /Level")
		played := c.open().instance("/Variant")
		at(played, "Guard.Sword").HP = 3
		must(c.open().store.Convert(context.Background(), form, asset.ResaveOptions{}))
		for path, instance := range map[string]func(*Thing) *Thing{
			"/Level":   func(root *Thing) *Thing { return at(root, "Guard") },
			"/Variant": func(root *Thing) *Thing { return root },
		} {
			c.patch(path, func(root *Thing) { do(prefab.Detach(instance(root))) })
		}
		must(c.open().store.Convert(context.Background(), asset.TextForm, asset.ResaveOptions{}))
		same(t, describe(clean(c.open().load(save(played)))), describe(played))
	}
}

func TestMissingNestedPrefabLosesNoChange(t *testing.T) {
	for _, broken := range []string{"", "class: [test.Thing"} {
		c := textLevel(t).write("Variant", "prefab: /Level")
		game := uobject.New[Thing](c.open().Heap)
		do(uobject.Move(game, game.Heap(), "Game"))
		at(place(game, "/Variant", "Level"), "Guard.Sword").HP = 2
		file := save(game)
		c.write("Goblin", broken)

		loaded, report, err := c.open().load(file)
		do(err)
		same(t, len(report.Entries), 1)
		wantWords(t, report, "unresolved", "/Goblin")
		wantRefusal(t, loaded)
		wantRefusal(t, at(loaded, "Level"), serialize.InnerOnly())
		save(loaded, serialize.DropUnresolved())

		loaded, _, err = c.open().load(file, serialize.KeepUnknown())
		file = save(must(loaded, err))
		c.write("Goblin", goblinText)
		same(t, describe(clean(c.open().load(file))), describe(game))
	}
}

func TestSavesFollowObjectsIntoOtherPrefabs(t *testing.T) {
	for name, patch := range map[string][]string{
		"a variant is placed":        {"Archer", "prefab: /Goblin", "Level", strings.Replace(levelText, "/Goblin", "/Archer", 1)},
		"the level is a variant":     {"Base", levelText, "Level", "prefab: /Base"},
		"the goblin is a variant":    {"Base", goblinText, "Goblin", "prefab: /Base"},
		"the chest is made a prefab": {"Chest", strings.Replace(chestText, "Chest.", "", 1), "Level", strings.Replace(levelText, chestText, "{prefab: /Chest}", 1)},
	} {
		for _, objects := range [][2]string{{"Guard.Sword", "Chest.Gem"}, {"Chest.Gem", "Guard.Sword"}} {
			t.Run(name, func(t *testing.T) {
				c := textLevel(t)
				s := c.open()
				level := s.instance("/Level")
				uobject.Destroy(at(level, objects[0]))
				at(level, objects[1]).HP = 3
				want, before := describe(level), save(level)
				c.write(patch...)
				same(t, describe(clean(c.open().load(before))), want)
				reload(s)
				same(t, describe(level), want)
				after := save(level)
				c.write("Goblin", goblinText, "Level", levelText)
				same(t, describe(clean(c.open().load(after))), want)
			})
		}
	}
}

func TestTwoIDsSpeltAlikeStayTwoObjects(t *testing.T) {
	c := textLevel(t)
	c.derive("/Knight", "/Goblin", func(k *Thing) {
		do(uobject.Move(at(k, "Sword"), k, "Spare"))
		part(k, "Sword")
	})
	knight := c.open().instance("/Knight")
	remove(at(knight, "Spare"))
	at(knight, "Sword").HP = 1
	c.write("Goblin", "class: test.Thing")
	loaded, _, err := c.open().load(save(knight))
	same(t, at(must(loaded, err), "Sword").HP, 1)
}

func TestOverrideOutlastsAPatchThatAgreesWithIt(t *testing.T) {
	c := textLevel(t)
	s := c.open()
	live := s.instance("/Level")
	at(live, "Guard").HP = 50
	do(uobject.Move(at(live, "Guard.Sword"), at(live, "Guard"), "Blade"))
	file := save(live)
	for _, patched := range []string{"HP: 50\nParts: [Blade]\ninner: {Blade: {id: Sword, class: test.Thing}}", "HP: 40\nParts: [Sword]\ninner: {Sword: {class: test.Thing}}"} {
		c.write("Goblin", "class: test.Thing\n"+patched)
		reload(s)
		loaded := clean(c.open().load(file))
		for _, level := range []*Thing{live, loaded} {
			same(t, at(level, "Guard").HP, 50)
			same(t, names(at(level, "Guard").Parts), "Blade")
		}
		file = save(loaded)
	}
}

func TestReloadReportsADroppedObjectThatAnOutsiderHolds(t *testing.T) {
	for _, open := range []func(session, string) *Thing{session.instance, session.asset} {
		c := textLevel(t)
		s := c.open()
		hero := uobject.New[Thing](s.Heap)
		hero.Target = at(open(s, "/Level"), "Chest.Gem")
		c.write("Level", "class: test.Thing")
		losses := must(s.store.Reload()).Losses()
		same(t, len(losses), 1)
		wantWords(t, losses, "Chest.Gem", "Target")
	}
}

func TestSaveGameKeepsAComponentThatTheTextLeavesOut(t *testing.T) {
	t.Cleanup(func() { onPostInit = nil })
	onPostInit = func(p *Probe) { p.Target = uobject.Subobject[Thing](p, "Eye") }
	c := content(t.TempDir()).write("Probe", "class: test.Probe")
	probe := c.open().instance("/Probe")
	probe.Target.HP = 9
	for range 2 {
		probe = clean(c.open().load(save(probe, serialize.SaveGame())))
		same(t, probe.Target.HP, 9)
	}
}

func TestUndoTakesBackDetach(t *testing.T) {
	for _, path := range []string{"Guard", ""} {
		s := textLevel(t).open()
		level := s.instance("/Level")
		sword, root := at(level, "Guard.Sword"), cmp.Or(at(level, path), level)
		do(prefab.Pin(sword, "Damage"))
		before, history := save(level), undo.New(s.Heap, 4)
		do(history.Do("detach", func(tx *undo.Transaction) error {
			tx.Modify(root)
			return prefab.Detach(root)
		}))
		after := save(level)
		for range 2 {
			do(history.Undo())
			same(t, prefab.Of(sword), "/Level.Guard.Sword")
			same(t, save(level), before)
			do(history.Redo())
			same(t, prefab.Of(sword), "")
			same(t, save(level), after)
		}
	}
}

func TestTextPrefabOfAScriptThatIsOff(t *testing.T) {
	for _, opts := range [][]serialize.Option{nil, {keepUnknown}} {
		c := content(t.TempDir()).write("Orc", "class: mod.Orc\nHP: 7\nRage: 2",
			"Camp", "class: test.Thing\nParts: [Plain, Chief]\ninner:\n  Plain: {prefab: /Orc}\n  Chief: {prefab: /Orc, Rage: 9}")
		on, _ := scripted(c, orcSource(1, ""))
		camp := on.instance("/Camp")
		untouched := save(camp)
		do(uobject.Set(at(camp, "Plain"), "Rage", 4))
		do(uobject.Set(place(camp, "/Orc", "Spawned"), "Rage", 5))
		at(camp, "Plain").HP = 2
		for _, file := range [][]byte{untouched, save(camp)} {
			want := clean(on.load(file))
			for range 2 {
				off, report, err := c.open().load(file, opts...)
				same(t, len(must(report, err).Losses()), 0)
				same(t, describe(off), describe(want))
				file = save(off)
			}
			got := clean(on.load(file))
			same(t, describe(got)+rages(got), describe(want)+rages(want))
		}
	}
}

func TestEditsToAModsListSaveBack(t *testing.T) {
	const modded = "class: test.Thing\nParts: [Guard, Ring, Chest, Urn]\ninner:\n  Guard: {prefab: /Goblin}\n  Chest: " + chestText +
		"\n  Ring: {class: test.Thing}\n  Urn: {class: test.Thing}"
	for _, addsCoin := range []bool{false, true} {
		c := textLevel(t).write("Level", modded)
		level := c.open().instance("/Level")
		level.Target = at(level, "Ring")
		level.Parts = []*Thing{at(level, "Urn"), at(level, "Guard"), nil, at(level, "Chest")}
		c.write("Level", levelText)
		file := play(t, c.open(), save(level), func(*Thing) {})
		file = play(t, c.open(), file, func(level *Thing) {
			if addsCoin {
				part(level, "Coin")
			}
		})
		c.write("Level", modded)
		got := clean(c.open().load(file))
		same(t, got.Target, at(got, "Ring"))
		if addsCoin {
			same(t, names(uobject.Valid(got.Parts)), "Guard Chest Urn Coin")
		} else {
			same(t, names(got.Parts), "Urn Guard - Chest")
		}
	}
}

func TestPatchThatMovesAnObjectIntoADestroyedOneIsReported(t *testing.T) {
	for use, play := range map[string]func(game, guard *Thing){
		"":          func(_, _ *Thing) {},
		"refers to": func(game, guard *Thing) { game.Target = guard },
		"added":     func(_, guard *Thing) { part(guard, "Gift") },
	} {
		c := textLevel(t)
		game := uobject.New[Thing](c.open().Heap)
		level := place(game, "/Level", "Level")
		remove(at(level, "Chest"))
		play(game, at(level, "Guard"))
		c.write("Level", "class: test.Thing\nParts: [Chest]\ninner:\n  Chest: {class: test.Thing, Parts: [Chest.Guard], inner: {Guard: {id: Guard, prefab: /Goblin}}}")
		_, report, err := c.open().load(save(game))
		same(t, len(must(report, err).Losses()) > 0, use != "")
		wantWords(t, report, use)
	}
}

func TestTimersAreNoListedOverride(t *testing.T) {
	c := content(t.TempDir()).write("Orc", "class: mod.Orc")
	s, _ := scripted(c, lua(`local Orc = class("mod.Orc", "test.Thing", {})
		function Orc:Roar() end
		function Orc:PostInit() every(self, 10, "Roar") end`))
	wantOverrides(t, s.instance("/Orc"))
}
