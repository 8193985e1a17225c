package asset_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/uobject"
)

func (w world) edit(path, old, new string) {
	w.write(path+".marrow.yaml", strings.Replace(w.text(path), old, new, 1))
}

func (w world) reload(t *testing.T) {
	t.Helper()
	if report, err := w.Reload(); err != nil || report.String() != "" {
		t.Fatalf("reload: error %v, report %q", err, report)
	}
}

func TestInstancesFollowTheirTexts(t *testing.T) {
	w := withCamp(t)
	open := load[Level](t, w, "/Camp")
	running, _, err := prefab.New[Level](w.heap, "/Camp", "Running")
	check(err)
	running.Actors[0].Stats.Speed = 9
	w.edit("/Goblin", "Armor: 3, Speed: 4", "Armor: 6, Speed: 5")
	w.reload(t)
	equal(t, "stats", []Stats{open.Actors[0].Stats, running.Actors[0].Stats, running.Actors[1].Stats}, []Stats{{1, 5}, {1, 9}, {6, 5}})
	w.wantSaved(t, open, camp)

	w.edit("/Camp", "Health: 1", "Health: 2")
	w.reload(t)
	equal(t, "the gems", []int{open.Actors[0].Parts[0].Parts[0].Health, running.Actors[0].Parts[0].Parts[0].Health}, []int{2, 2})
}

func TestABrokenTextChangesNothing(t *testing.T) {
	w := withCamp(t)
	level := load[Level](t, w, "/Camp")
	w.write("Sword.marrow.yaml", "class: game.Item\nPrice: [")
	for _, c := range [][4]string{
		{"/Goblin", "Speed: 4", "Speed: fast", "Goblin.marrow.yaml:3"},
		{"/Archer", "Slots", "\tSlots", "Archer.marrow.yaml:5"},
		{"/Camp", "Target: Guard.Bow", "Sword: /Sword", "Sword.marrow.yaml:2"},
		{"/Camp", "prefab: /Goblin", "prefab: /Gobiln", "Camp.marrow.yaml:17; did you mean /Goblin?"},
	} {
		w.edit("/Camp", "Health: 1", "Health: 2")
		w.edit(c[0], c[1], c[2])
		_, err := w.Reload()
		wantError(t, err, nil, c[3])
		checkCamp(t, level)
		w.edit(c[0], c[2], c[1])
		w.edit("/Camp", "Health: 2", "Health: 1")
	}
}

// None of these is an edit, though each makes the live objects differ from what the text says.
func TestATextThatWasOnlyLoadedReloads(t *testing.T) {
	for name, text := range map[string]string{
		"a part from PostInit": "class: game.Tank\nHealth: 1\n",
		"an unreached object":  "class: game.Actor\nHealth: 1\ninner: {Spare: {class: game.Actor}}\n",
		"an unknown property":  "class: game.Actor\nHealth: 1\nColour: red\n",
		"a variant of a tank":  "prefab: /Tank\nHealth: 1\n",
	} {
		w := withTexts(t, "/A", text, "/Tank", "class: game.Tank")
		a, _, err := asset.Load[Actor](w.Store, "/A")
		check(err)
		parts, collector := len(a.Parts), gc.New(w.heap)
		w.heap.AddRoot(a)
		for health := 2; health <= 3; health++ {
			collector.Collect()
			w.edit("/A", fmt.Sprint(health-1), fmt.Sprint(health))
			report, err := w.Reload()
			if err != nil || a.Health != health || len(uobject.Valid(a.Parts)) != parts {
				t.Errorf("%s: it has %d health and the parts %v; %v, %v", name, a.Health, a.Parts, err, report)
			}
		}
	}
}

func TestAReloadGivesLines(t *testing.T) {
	w := withCamp(t)
	load[Level](t, w, "/Camp")
	w.edit("/Camp", "Gem:", "Gme:")
	if report := must(w.Reload()); !strings.Contains(report.String(), "Camp.marrow.yaml:13; did you mean Dagger.Gem?") {
		t.Errorf("the report is %q", report)
	}
}

func TestAReferenceMayBeWrittenBeforeItsTarget(t *testing.T) {
	w := withTexts(t, "/A", "class: game.Actor\n")
	a := load[Actor](t, w, "/A")
	w.edit("/A", "\n", "\nSword: /Sword\n")
	if report := must(w.Reload()); !strings.Contains(report.String(), "A.marrow.yaml:2") {
		t.Errorf("the report is %q", report)
	}
	w.write("Sword.marrow.yaml", "class: game.Item")
	w.reload(t)
	equal(t, "the sword", a.Sword.Path(), "/Sword")
	check(w.Save(a))
}

func TestACookReadsPrefabsAgain(t *testing.T) {
	w := withCamp(t)
	load[Level](t, w, "/Camp")
	w.edit("/Archer", "  Bow:", "  Quiver: {class: game.Actor}\n  Bow:")
	w.edit("/Camp", "      Horn:", "      Quiver: {Health: 3}\n      Horn:")
	out := t.TempDir()
	must(w.Cook(t.Context(), out, everything))
	shipped := openDir(out)
	equal(t, "health", uobject.Find[Actor](load[Level](t, shipped, "/Camp"), "Guard.Quiver").Health, 3)
}
