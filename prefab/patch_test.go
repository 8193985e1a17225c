package prefab_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/marrow/marrow/asset"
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
