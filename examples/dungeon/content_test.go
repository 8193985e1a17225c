package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/marrow/marrow/asset"
)

// testdata/v1 was saved when the items were binary assets.
func TestASaveFromBeforeTextLoads(t *testing.T) {
	w := started(t, 1)
	losses, err := slotIn("testdata/v1", 1).load(w)
	must(t, err)
	if gifts := w.game.Hero.Gifts; len(losses) > 0 || len(gifts) == 0 || gifts[0].Def.Look.Glyph != "*" {
		t.Fatalf("it lost %v, and has the gifts %v", losses, gifts)
	}
	w.do(wait)
	must(t, w.problem)
}

func TestADesignerEditsTheRunningGame(t *testing.T) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, embedded("assets")))
	must(t, os.Mkdir(filepath.Join(dir, "Monsters"), 0o755))
	w, err := newWorld()
	must(t, err)
	must(t, w.assets.MountDir(dir))
	must(t, w.start(1))
	watcher, err := asset.Watch(dir)
	if err != nil {
		t.Skip(err)
	}
	defer watcher.Close()
	// save replaces a part of a file, or makes one, and lets the game see that.
	save := func(name, old, new string) {
		t.Helper()
		file := filepath.Join(dir, name+".marrow.yaml")
		text, _ := os.ReadFile(file)
		must(t, os.WriteFile(file, []byte(strings.Replace(string(text), old, new, 1)), 0o644))
		select {
		case <-watcher.Changes():
		case <-time.After(10 * time.Second):
			t.Fatal("no change was reported")
		}
		w.reloadAssets()
	}

	fire := w.game.Hero.Pack[1].Def
	save("Items/Scroll", `"?"`, `"~"`)
	if w.problem != nil || fire.Look.Glyph != "~" || fire.Look.Title != "fire" {
		t.Fatalf("the scroll looks like %v; %v", fire.Look, w.problem)
	}
	save("Items/Scroll", `Glyph: "~"`, `Glpyh: "="`)
	if w.problem == nil || !strings.Contains(w.problem.Error(), "Scroll.marrow.yaml:3") || fire.Look.Glyph != "~" {
		t.Fatalf("after a slip the scroll looks like %v; %v", fire.Look, w.problem)
	}
	save("Items/Scroll", "Glpyh", "Glyph")
	must(t, w.problem)

	for _, c := range [][3]string{
		{"dungeon.Potion", "dungeon.Potoin", "Potion.marrow.yaml:2: Class: there is no class dungeon.Potoin; did you mean dungeon.Potion?"},
		{"dungeon.Potion", "dungeon.Rat", "/Items/Potion: Class must be a dungeon.Item"},
		{"Color: red", "Color: rde", `/Items/Potion: the Color "rde"`},
		{"Amount", "Strength", "Strength: "},
	} {
		save("Items/Potion", c[0], c[1])
		if w.problem == nil || !strings.Contains(w.problem.Error(), c[2]) {
			t.Errorf("with %s the problem is %v", c[1], w.problem)
		}
		save("Items/Potion", c[1], c[0])
		must(t, w.problem)
	}
	if said := slices.DeleteFunc(slices.Clone(w.game.Log), func(m Message) bool { return m.Text != "Assets loaded." }); len(said) != 1 {
		t.Errorf("the log is %v", w.game.Log)
	}

	save("Monsters/Brute", "", "class: dungeon.Rat\nLook: {Title: brute, Glyph: R}\nFloors: [2]\nMaxHealth: 9\n")
	save("Monsters/Chief", "", "prefab: /Monsters/Brute\nLook: {Title: chief}\nBoss: true\nGroup: 1\n")
	save("Loot", "Monsters: []", "Monsters: [/Monsters/Chief]")
	must(t, w.problem)
	must(t, w.game.enter(2))
	at := slices.IndexFunc(w.game.Level.Monsters, func(m *Monster) bool { return m.Look.Title == "chief" })
	if at < 0 {
		t.Fatal("the floor has no chief")
	}
	chief := w.game.Level.Monsters[at]
	save("Monsters/Brute", "Glyph: R", "Glyph: B")
	if w.problem != nil || chief.Look.Glyph != "B" || chief.Health != 9 {
		t.Errorf("the chief looks like %v, and has %d health; %v", chief.Look, chief.Health, w.problem)
	}

	saved := slotIn(t.TempDir(), 1)
	must(t, saved.save(w.game))
	losses, err := saved.load(w)
	if err != nil || len(losses) > 0 || w.game.Level.Monsters[at].Look.Title != "chief" {
		t.Errorf("a save lost %v; %v", losses, err)
	}
}
