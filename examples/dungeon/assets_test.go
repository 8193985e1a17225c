package main

import (
	"testing"

	"github.com/marrow/marrow/asset"
)

// catalog is what the files in assets/ must come to, each with what its prefab gives it.
var catalog = []struct {
	name   string // of the asset, and of its class in scripts/items.lua
	look   Look
	amount int
	found  int // its share of the loot; none for a gift
}{
	{"Potion", Look{"potion", "heal 12", "!", "red"}, 12, 2},
	{"Bolt", Look{"bolt", "12 to the nearest", "?", "yellow"}, 12, 1},
	{"Fire", Look{"fire", "6 to all in sight", "?", "orange"}, 6, 1},
	{"Frost", Look{"frost", "stun all for 5", "?", "lightblue"}, 5, 1},
	{"Blade", Look{"blade", "+2 power", "*", "white"}, 2, 0},
	{"Mail", Look{"mail", "+1 armor", "*", "lightblue"}, 1, 0},
	{"Heart", Look{"heart", "+8 max, full heal", "*", "red"}, 8, 0},
	{"Fang", Look{"fang", "kills heal 1", "*", "violet"}, 1, 0},
	{"Ember", Look{"ember", "kills burst for 3", "*", "orange"}, 3, 0},
}

func TestAssets(t *testing.T) {
	w := started(t, 1)
	listed := map[*ItemDef]int{}
	for _, def := range w.game.Loot.Items {
		listed[def]++
	}
	for _, entry := range catalog {
		def, _, err := asset.Load[ItemDef](w.assets, "/Items/"+entry.name)
		must(t, err)
		if def.Look != entry.look || def.Amount != entry.amount || listed[def] != entry.found || def.Class.Name() != "dungeon."+entry.name {
			t.Errorf("%s differs from the catalog", def.Path())
		}
	}
}
