package main

import (
	"errors"
	"flag"
	"os"
	"testing"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/script"
	"github.com/marrow/marrow/uobject"
)

var update = flag.Bool("update", false, "write assets/ from the catalog")

// catalog stands in for an editor: assets/ is made from it, and the game reads only those files.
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

func writeAssets(t *testing.T, dir string) {
	must(t, errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o755)))
	heap := uobject.NewHeap()
	vm, err := script.New(heap)
	must(t, err)
	must(t, vm.Load(embedded("scripts")))
	store, err := asset.OpenDir(heap, dir)
	must(t, err)
	loot, err := asset.Create[Loot](store, "/Loot")
	must(t, err)
	for _, entry := range catalog {
		def, err := asset.Create[ItemDef](store, "/Items/"+entry.name)
		must(t, err)
		def.Look, def.Amount, def.Class = entry.look, entry.amount, heap.FindClass("dungeon."+entry.name)
		must(t, store.Save(def))
		for range entry.found {
			loot.Items = append(loot.Items, def)
		}
		if entry.found == 0 {
			loot.Gifts = append(loot.Gifts, def)
		}
		if entry.name == "Potion" || entry.name == "Fire" {
			loot.Kit = append(loot.Kit, def)
		}
	}
	must(t, store.Save(loot))
}

func TestAssets(t *testing.T) {
	if *update {
		writeAssets(t, "assets")
		return
	}
	w := started(t, 1)
	listed := map[*ItemDef]int{}
	for _, def := range w.game.Loot.Items {
		listed[def]++
	}
	for _, entry := range catalog {
		def, _, err := asset.Load[ItemDef](w.assets, "/Items/"+entry.name)
		must(t, err)
		if def.Look != entry.look || def.Amount != entry.amount || listed[def] != entry.found || def.Class.Name() != "dungeon."+entry.name {
			t.Errorf("%s differs from the catalog: run go generate", def.Path())
		}
	}
}
