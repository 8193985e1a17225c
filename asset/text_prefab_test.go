package asset_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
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

// Laying out even those that are within the limits would take gigabytes.
func TestPrefabsThatDoubleAreRefusedAtOnce(t *testing.T) {
	for name, layer := range map[string]string{
		"twice":         anActor + "Parts: [A, B]\ninner: {A: {prefab: /A%02[1]d}, B: {prefab: /A%02[1]d}}",
		"with a member": anActor + "Target: A.A\ninner: {A: {prefab: /A%02[1]d}, B: {prefab: /A%02[1]d}}",
		"two prefabs":   anActor + "inner: {A: {prefab: /A%02[1]d, Health: 1}, B: {prefab: /B%02[1]d}}",
		"as a variant":  "prefab: /A%02[1]d\ninner: {In%[1]d: {prefab: /B%02[1]d}}",
	} {
		t.Run(name, func(t *testing.T) {
			texts := []string{"/A00", anActor, "/B00", anActor}
			for i := range 32 {
				texts = append(texts, fmt.Sprintf("/A%02d", i+1), fmt.Sprintf(layer, i), fmt.Sprintf("/B%02d", i+1), fmt.Sprintf(layer, i))
			}
			dir := withTexts(t, texts...).dir
			for job, run := range map[string]func(w world) error{
				"load":   func(w world) error { _, _, err := asset.Load[Actor](w.Store, "/A32"); return err },
				"new":    func(w world) error { _, _, err := prefab.New[Actor](w.heap, "/A32", ""); return err },
				"scan":   func(w world) error { _, err := must(w.Scan(t.Context(), asset.ScanOptions{})).Find("/A32"); return err },
				"cook":   func(w world) error { _, err := w.Cook(t.Context(), t.TempDir(), everything); return err },
				"resave": func(w world) error { _, err := w.Resave(t.Context(), asset.ResaveOptions{}); return err },
			} {
				if job == "scan" && name == "with a member" {
					continue // it must lay out those that are within the limits, to list them
				}
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				wantError(t, run(openDir(dir)), serialize.ErrLimit, "too many objects", "prefabs", "/A2")
				runtime.ReadMemStats(&after)
				if spent := (after.TotalAlloc - before.TotalAlloc) >> 20; spent > 200 {
					t.Errorf("%s took %d MiB", job, spent)
				}
			}
		})
	}
}

func TestInstancesOfALargePrefabInText(t *testing.T) {
	large := anActor + "Target: Part0\ninner:\n"
	for i := range 2000 {
		large += fmt.Sprintf("  Part%d: {class: game.Actor}\n", i)
	}
	const text = "class: game.Level\nActors: [A, B]\ninner:\n  A: {prefab: /Variant, Health: 3}\n  B: {prefab: /Large, inner: {Part0: {Health: 4}}}\n"
	w := withTexts(t, "/Large", large, "/Variant", "prefab: /Large", "/X", text)
	level := load[Level](t, w, "/X")
	equal(t, "health", []int{level.Actors[0].Health, level.Actors[1].Target.Health}, []int{3, 4})
	w.wantSaved(t, level, text)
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

// outline describes a level by what a player could tell, so that two heaps can be compared.
func outline(level *Level) (lines []string, actors []*Actor) {
	number := func(a *Actor) int {
		if uobject.IsValid(a) && !slices.Contains(actors, a) {
			actors = append(actors, a)
		}
		return slices.Index(actors, a)
	}
	numbers := func(list []*Actor) (all []int) {
		for _, a := range list {
			all = append(all, number(a))
		}
		return all
	}
	lines = append(lines, fmt.Sprint(numbers(level.Actors)))
	for i := 0; i < len(actors); i++ {
		a := actors[i]
		name, _, _ := strings.Cut(a.Name(), "#")
		lines = append(lines, fmt.Sprintln(name, a.Health, a.Stats, a.Team, a.Bag, a.Slots, number(a.Target), numbers(a.Parts)))
	}
	return lines, actors
}

func editAtRandom(random *rand.Rand, level *Level) {
	_, actors := outline(level)
	a, other := actors[random.IntN(len(actors))], actors[random.IntN(len(actors))]
	name, key := []string{"", "Dagger", "Hat", "Gem"}[random.IntN(4)], []string{"rope", "torch", "a b", "x]"}[random.IntN(4)]
	switch random.IntN(13) {
	case 0:
		a.Health, a.Team = random.IntN(3)+7, Team(random.IntN(3))
	case 1:
		a.Stats.Armor, a.Slots[random.IntN(3)] = random.IntN(4), random.IntN(4)
	case 2:
		a.Bag[key] = random.IntN(2)
	case 3:
		delete(a.Bag, key)
	case 4:
		a.Target = []*Actor{other, nil}[random.IntN(2)]
	case 5:
		a.Parts = slices.Insert(a.Parts, random.IntN(len(a.Parts)+1), other)
	case 6:
		a.Parts = a.Parts[min(1, len(a.Parts)):]
	case 7:
		if !strings.HasPrefix(level.Actors[0].Path(), a.Path()) {
			uobject.Destroy(a)
		}
	case 8:
		uobject.Move(a, other, name) // it may be refused
	case 9:
		if part, err := uobject.NewNamed[Actor](a, name); err == nil {
			a.Parts = append(a.Parts, part)
		}
	case 10:
		if part, _, err := prefab.New[Actor](a, "/Archer", name); err == nil {
			a.Parts = append(a.Parts, part)
		}
	case 11:
		prefab.Pin(a, []string{"Health", "Stats", "Parts", "Slots", "Bag"}[random.IntN(5)]) // so may this
	case 12:
		level.Actors = append(level.Actors, other)
	}
}

func TestRandomEditsToInstancesComeBack(t *testing.T) {
	for seed := range uint64(30) {
		random, w := rand.New(rand.NewPCG(seed, 0)), withCamp(t)
		level := load[Level](t, w, "/Camp")
		for range 3 {
			for range 6 {
				editAtRandom(random, level)
			}
			check(w.Save(level))
			want, _ := outline(level)
			saved := w.text("/Camp")
			w = openDir(w.dir)
			loaded, report, err := asset.Load[Level](w.Store, "/Camp")
			check(err)
			if len(report.Entries) == 1 && strings.Contains(report.String(), "has an automatic name") {
				break // an object whose outer is not saved has come to a name that is taken, as it would in binary
			}
			equal(t, "the report", report.String(), "")
			level = loaded
			got, _ := outline(level)
			equal(t, "the level", got, want)
			w.wantSaved(t, level, saved)
			if t.Failed() {
				t.Fatalf("seed %d wrote\n%s", seed, saved)
			}
		}
	}
}

func TestKeepUnknownInText(t *testing.T) {
	for _, c := range [][2]string{
		{"Gem: {Health: 1}", "Pearl: {Health: 1, Target: Scout}"},
		{"    prefab: /Goblin\n", "    prefab: /Mod/Goblin\n    Fangs: [1, 2]\n    inner:\n      Hat: {Size: 3}\n      Dagger: removed\n"},
		{"      Horn: {class: game.Actor", "      Horn: {class: game.Actor, Colour: red"},
		{"    Target: Scout.Hat\n", "    Target: Scout.Hat\n    Colour: red\n"},
	} {
		text := strings.Replace(camp, c[0], c[1], 1)
		w := withCamp(t)
		w.write("Camp.marrow.yaml", text)
		w = openDir(w.dir, asset.WithOptions(serialize.KeepUnknown()))
		level, _, err := asset.Load[Level](w.Store, "/Camp")
		check(err)
		w.wantSaved(t, level, text)
	}
}
