// Prefabs plays a level, saves, patches the content, and loads: the player's
// changes stay, and all else follows the patch. An archer is a variant of a
// goblin, and the crypt places both. world.go streams levels in and out.
//
//	go run ./examples/prefabs [FOLDER]
//
// With a FOLDER, the saved game stays there for the marrow tool to look at.
package main

import (
	"embed"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

//go:embed content patch
var files embed.FS

func main() {
	log.SetFlags(0)
	var dir string
	if len(os.Args) > 1 {
		dir = os.Args[1]
		check(os.MkdirAll(dir, 0o777))
	} else {
		dir = must(os.MkdirTemp("", "prefabs"))
		defer os.RemoveAll(dir)
	}
	run(os.Stdout, filepath.Join(dir, "slot.marrow"))
}

func run(out io.Writer, slot string) {
	play(out, start(), slot)
	resume(out, start("patch"), slot)
}

// start is one run of the program, with some folders mounted over its content.
func start(patches ...string) *uobject.Heap {
	heap := uobject.NewHeap()
	store := must(asset.OpenFS(heap, must(fs.Sub(files, "content"))))
	for _, patch := range patches {
		check(store.Mount(must(fs.Sub(files, patch))))
	}
	return heap
}

func play(out io.Writer, heap *uobject.Heap, slot string) {
	game := newGame(heap)
	crypt, _, err := game.Enter("Crypt")
	check(err)
	show(out, "A new game", crypt)

	guard, scout := crypt.Monsters[0], crypt.Monsters[1]
	guard.Health -= 8
	guard.Target = game.Hero
	crypt.Chests[0].Open = true
	loot(game.Hero, scout)
	crypt.Monsters = slices.Delete(crypt.Monsters, 1, 2)
	uobject.Destroy(scout)
	fmt.Fprintln(out, "The player has changed", prefab.Overrides(guard), "of", prefab.Of(guard))

	check(game.Leave("Crypt"))
	_, _, err = game.Enter("Cellar")
	check(err)
	check(serialize.SaveFile(slot, game))
}

// loot moves the gear, or it would be destroyed with the victim, or leave with the level.
func loot(hero, victim *Monster) {
	for _, item := range victim.Gear {
		check(uobject.Move(item, hero, item.Name()))
		hero.Gear = append(hero.Gear, item)
	}
	victim.Gear = nil
}

func resume(out io.Writer, heap *uobject.Heap, slot string) {
	game, report, err := serialize.LoadFile[Game](slot, heap)
	check(err)
	fmt.Fprint(out, report)
	heap.AddRoot(game)
	cook := game.Levels["Cellar"].Monsters[0]
	fmt.Fprintln(out, "In the cellar, the cook's foe is loaded:", cook.Fears.Get(heap) != nil)

	crypt, report, err := game.Enter("Crypt")
	check(err)
	fmt.Fprint(out, report)
	show(out, "After the patch", crypt)
	fmt.Fprintf(out, "The cook fears %s, who hunts %s, who has the %s\n",
		cook.Fears.Get(heap).Name(), crypt.Monsters[0].Target.Name(), game.Hero.Gear[0].Name())
}

func show(out io.Writer, title string, level *Level) {
	fmt.Fprintln(out, title+":")
	for _, m := range level.Monsters {
		fmt.Fprintf(out, "  %s: health %d, armor %d, speed %d", m.Name(), m.Health, m.Stats.Armor, m.Stats.Speed)
		for _, item := range m.Gear {
			fmt.Fprint(out, ", ", item.Name())
		}
		fmt.Fprintln(out)
	}
	for _, c := range level.Chests {
		fmt.Fprintf(out, "  %s: in the %s, open %t\n", c.Name(), c.Room, c.Open)
	}
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
