package asset_test

import (
	"os"
	"strings"
	"testing"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

const (
	goblin = `class: game.Actor
Health: 7
Stats: {Armor: 3, Speed: 4}
Bag: {rope: 1, coin: 2}
Slots: [1, 2, 3]
Parts: [Dagger, Hat]
inner:
  Dagger:
    class: game.Actor
    Target: .
    Parts: [Dagger.Gem]
    inner:
      Gem: {class: game.Actor}
  Hat: {class: game.Actor}
`
	archer = `prefab: /Goblin
Health: 7 # as the goblin's, for good
Stats: {Armor: 1}
Bag: {coin: removed, arrow: 0}
Slots: {1: 9}
Parts: {add: [Bow]}
inner:
  Hat: removed
  Bow: {class: game.Actor, Target: Dagger.Gem}
`
	camp = `class: game.Level
Actors: [Guard, Scout]
inner:
  Guard:
    prefab: /Archer
    Target: Scout.Hat
    Parts: {add: [Guard.Horn], remove: [Guard.Bow]}
    Died: {add: [{to: Scout, call: Cheer}]}
    inner:
      Dagger:
        Target: Guard.Bow
        inner:
          Gem: {Health: 1}
      Horn: {class: game.Actor}
  Scout:
    id: OldScout
    prefab: /Goblin
`
)

func withCamp(t *testing.T) world {
	return withTexts(t, "/Goblin", goblin, "/Archer", archer, "/Camp", camp)
}

func names(actors []*Actor) (all []string) {
	for _, a := range actors {
		all = append(all, a.Name())
	}
	return all
}

func checkCamp(t *testing.T, level *Level) {
	t.Helper()
	guard, scout := level.Actors[0], level.Actors[1]
	equal(t, "the guard", []any{guard.Health, guard.Stats, guard.Bag, guard.Slots, names(guard.Parts)},
		[]any{7, Stats{1, 4}, map[string]int{"torch": 1, "rope": 1, "arrow": 0}, [3]int{1, 9, 3}, []string{"Dagger", "Horn"}})
	dagger := guard.Parts[0]
	if guard.Target != scout.Parts[1] || dagger.Parts[0].Health != 1 || dagger.Target.Target != dagger.Parts[0] || scout.Parts[0].Target != scout {
		t.Error("a reference leads astray")
	}
}

func TestVariantsAndInstancesInText(t *testing.T) {
	w := withCamp(t)
	level := load[Level](t, w, "/Camp")
	checkCamp(t, level)
	w.wantSaved(t, level, camp)
	variant := load[Actor](t, w, "/Archer")
	equal(t, "overrides", prefab.Overrides(variant), []string{"Bag[arrow]", "Bag[coin]", "Health", "Parts", "Slots[1]", "Stats.Armor"})
	w.wantSaved(t, variant, archer)
	for _, result := range must(w.Resave(t.Context(), asset.ResaveOptions{})) {
		equal(t, result.Path+" changed", result.Changed, false)
	}
	equal(t, "hard", must(must(w.Scan(t.Context(), asset.ScanOptions{})).Find("/Camp")).Hard, []string{"/Archer", "/Goblin"})

	w.write("Key.marrow.yaml", "class: game.Door\nLock: /Camp.Guard.Dagger")
	out := t.TempDir()
	must(w.Cook(t.Context(), out, asset.CookOptions{Roots: []string{"/Key"}}))
	checkCamp(t, load[Level](t, openDir(out), "/Camp"))
	for _, form := range []asset.Form{asset.BinaryForm, asset.TextForm} {
		must(w.Convert(t.Context(), form, asset.ResaveOptions{}))
		checkCamp(t, load[Level](t, openDir(w.dir), "/Camp"))
	}
}

func TestOverridesOutlastChangesToThePrefab(t *testing.T) {
	w := withCamp(t)
	w.write("Goblin.marrow.yaml", strings.NewReplacer("Health: 7", "Health: 8", "Speed: 4", "Speed: 5", "rope: 1", "rope: 2", "Hat]", "Hat, Dagger]",
		"  Dagger:\n", "  Dagger: {class: game.Actor, id: New}\n  Knife:\n    id: Dagger\n", "[Dagger,", "[Knife,", "[Dagger.Gem]", "[Knife.Gem]",
		"Gem: {", "Gem: {id: Dagger.Gem, ").Replace(goblin))
	level := load[Level](t, w, "/Camp")
	guard := level.Actors[0]
	equal(t, "the guard", []any{guard.Health, guard.Stats, guard.Bag["rope"], names(guard.Parts)}, []any{7, Stats{1, 5}, 2, []string{"Knife", "Dagger", "Horn"}})
	equal(t, "the gem", guard.Parts[0].Parts[0].Health, 1)
	equal(t, "the stranger's target", guard.Parts[1].Target == nil, true)
	w.wantSaved(t, level, camp)
}

func TestEditsToInstancesInText(t *testing.T) {
	const scoutLine = "    prefab: /Goblin\n"
	for name, c := range map[string]struct {
		edit    func(level *Level, scout *Actor)
		changes []string
	}{
		"a field":  {func(_ *Level, s *Actor) { s.Stats.Speed = 0 }, []string{scoutLine, scoutLine + "    Stats: {Speed: 0}\n"}},
		"a pin":    {func(_ *Level, s *Actor) { check(prefab.Pin(s, "Bag[rope]")) }, []string{scoutLine, scoutLine + "    Bag: {rope: 1}\n"}},
		"a key":    {func(_ *Level, s *Actor) { delete(s.Bag, "rope") }, []string{scoutLine, scoutLine + "    Bag: {rope: removed}\n"}},
		"an array": {func(_ *Level, s *Actor) { s.Slots[2] = 0 }, []string{scoutLine, scoutLine + "    Slots: {2: 0}\n"}},
		"a member": {func(_ *Level, s *Actor) { s.Parts[0].Parts[0].Health = 2 },
			[]string{scoutLine, scoutLine + "    inner:\n      Dagger:\n        inner:\n          Gem:\n            Health: 2\n"}},
		"a removal": {func(_ *Level, s *Actor) { uobject.Destroy(s.Parts[0]); s.Parts = s.Parts[1:] },
			[]string{scoutLine, scoutLine + "    inner:\n      Dagger: removed\n"}},
		"another order": {func(_ *Level, s *Actor) { s.Parts[0], s.Parts[1] = s.Parts[1], s.Parts[0] },
			[]string{scoutLine, scoutLine + "    Parts:\n      was: [Scout.Dagger, Scout.Hat]\n      now: [Scout.Hat, Scout.Dagger]\n"}},
		"a rename and a move": {func(_ *Level, s *Actor) { check(uobject.Move(s.Parts[1], s.Parts[0], "Cap")) },
			[]string{scoutLine, scoutLine + "    inner:\n      Hat:\n        name: Cap\n        outer: Scout.Dagger\n"}},
		"a name that is used again": {func(_ *Level, s *Actor) {
			uobject.Destroy(s.Parts[0])
			s.Parts = append(s.Parts[1:], uobject.Subobject[Actor](s, "Dagger"))
		}, []string{scoutLine, scoutLine + "    Parts: {add: [Scout.Dagger]}\n    inner:\n      Dagger:\n        class: game.Actor\n      /Dagger: removed\n"}},
		"a new instance": {func(l *Level, _ *Actor) {
			chief, _, err := prefab.New[Actor](l, "/Archer", "Chief")
			check(err)
			l.Boss = chief
		}, []string{"inner:\n  Guard", "Boss: Chief\ninner:\n  Guard", scoutLine, scoutLine + "  Chief:\n    prefab: /Archer\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := withCamp(t)
			level := load[Level](t, w, "/Camp")
			c.edit(level, level.Actors[1])
			w.wantSaved(t, level, camp, c.changes...)
			again := openDir(w.dir)
			loaded := load[Level](t, again, "/Camp")
			equal(t, "the scout's parts", names(loaded.Actors[1].Parts), names(level.Actors[1].Parts))
			again.wantSaved(t, loaded, camp, c.changes...)
		})
	}
}

func TestWhatAPrefabLacksIsReportedWithItsLine(t *testing.T) {
	for _, c := range [][3]string{
		{"Gem: {Health", "Gme: {Health", "Camp.marrow.yaml:13; did you mean Dagger.Gem?"},
		{"Scout.Hat", "Scout.Hta", "Camp.marrow.yaml:6; did you mean Hat?"},
		{"      Horn:", "      Bwo: removed\n      Horn:", "Camp.marrow.yaml:14; did you mean Bow?"},
		{"prefab: /Goblin", "prefab: /Gobiln", "Camp.marrow.yaml:17; did you mean /Goblin?"},
		{"Target: Scout.Hat", "Target: /Archr", "Camp.marrow.yaml:6; did you mean /Archer?"},
	} {
		w := withCamp(t)
		w.write("Camp.marrow.yaml", strings.Replace(camp, c[0], c[1], 1))
		level, report, err := asset.Load[Level](w.Store, "/Camp")
		check(err)
		if losses := report.Losses(); len(losses) != 1 || !strings.Contains(losses[0].String(), c[2]) {
			t.Errorf("with %q the report is\n%s", c[1], report)
		}
		equal(t, "the other overrides", names(level.Actors[0].Parts), []string{"Dagger", "Horn"})
	}
}

func TestALoopOfPrefabsInText(t *testing.T) {
	w := withTexts(t, "/A", "prefab: /B", "/B", "class: game.Level\nBoss: X\ninner: {X: {prefab: /A, Health: 1}}")
	_, _, err := asset.Load[uobject.Object](w.Store, "/A")
	wantError(t, err, nil, "contains itself", "/A", "/B")
}

func TestABrokenPrefabIsNamed(t *testing.T) {
	w := withCamp(t)
	w.write("Goblin.marrow.yaml", goblin+"Tema: 1")
	_, _, err := asset.Load[Actor](w.Store, "/Archer")
	wantError(t, err, serialize.ErrCorrupt, "Goblin.marrow.yaml:15")
	check(os.Remove(w.file("/Goblin") + ".yaml"))
	_, _, err = asset.Load[Actor](w.Store, "/Archer")
	wantError(t, err, os.ErrNotExist, "/Goblin")
}

func TestAMigrationOfAVariantInText(t *testing.T) {
	w := withTexts(t, "/Cart", "class: game.Cart\nversions: {custom: {Units: 0}}\nLength: 1\nWheel: {Depth: 3}",
		"/Long", "prefab: /Cart\nversions: {custom: {Units: 0}}\nWheel: {Radius: 2}")
	cart := load[Cart](t, w, "/Long")
	equal(t, "values", []any{cart.Length, cart.Width, cart.Wheel}, []any{10, 8, Disc{20, 30}})
}

func TestAVariantOfAnUnknownClassSavesBack(t *testing.T) {
	const variant = "prefab: /Turret\nRange: 9\nSpare: Scope\ninner:\n  Gun: {Ammo: 2}\n  Scope: {class: mod.Scope}\n"
	w := withTexts(t, "/Turret", "class: mod.Turret\nRange: 3\nMain: Gun\ninner: {Gun: {class: mod.Gun}}", "/Big", variant)
	big, _, err := asset.Load[uobject.Object](w.Store, "/Big")
	check(err)
	w.wantSaved(t, big, variant)
}
