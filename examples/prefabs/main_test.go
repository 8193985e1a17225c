package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/marrow/marrow/gc"
)

func TestRun(t *testing.T) {
	const want = `A new game:
  Guard: health 20, armor 2, speed 3, Dagger, Bow
  Scout: health 7, armor 1, speed 3, Dagger
  Chest: in the hall, open false
The player has changed [Health Target] of /Crypt.Guard
In the cellar, the cook's foe is loaded: false
After the patch:
  Guard: health 12, armor 2, speed 5, Dagger, Bow
  Sniper: health 7, armor 2, speed 5, Dagger, Bow
  Chest: in the vault, open true
The cook fears Guard, who hunts Hero, who has the Dagger
`
	var out strings.Builder
	run(&out, filepath.Join(t.TempDir(), "slot.marrow"))
	if out.String() != want {
		t.Errorf("got:\n%s\nwant:\n%s", &out, want)
	}
}

func TestComingBackMakesNoCopies(t *testing.T) {
	heap := start()
	game := newGame(heap)
	collector := gc.New(heap)
	for visit := range 3 {
		crypt, report, err := game.Enter("Crypt")
		if err != nil || len(report.Entries) > 0 {
			t.Fatal(err, report)
		}
		guard := crypt.Monsters[0]
		if guard.Health != 20-visit || visit > 0 && (guard.Target != game.Hero || len(guard.Gear) > 0) {
			t.Errorf("visit %d: the guard has health %d, the target %v and the gear %v", visit, guard.Health, guard.Target, guard.Gear)
		}
		guard.Health--
		guard.Target, game.Hero.Target = game.Hero, guard
		loot(game.Hero, guard)
		check(game.Leave("Crypt"))
		collector.Collect()
		if heap.Len() != 4 || game.Hero.Target != nil {
			t.Errorf("visit %d: %d objects, want the game, the hero and two items; the hero's target is %v", visit, heap.Len(), game.Hero.Target)
		}
	}
}
