package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/marrow/marrow/cast"
	"github.com/marrow/marrow/uobject"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func started(t *testing.T, seed uint64) *world {
	t.Helper()
	w, err := newWorld()
	must(t, err)
	must(t, w.start(seed))
	return w
}

// duel gives a game with one open floor, and one monster to the right of the hero.
func duel(t *testing.T, class string, steps int) (*world, *Monster) {
	t.Helper()
	w := started(t, 1)
	g := w.game
	g.Level = uobject.New[Level](g)
	for i := range width * height {
		g.Level.Floor.set(Pos{i % width, i / width}, true)
	}
	g.Hero.Pos = Pos{10, 9}
	obj, err := uobject.NewOf(w.heap.FindClass(class), g.Level)
	must(t, err)
	m := cast.To[Monster](obj)
	g.Place(m, Pos{10 + steps, 9})
	t.Cleanup(func() { must(t, w.problem) })
	return w, m
}

var wait, left, right = move(Pos{}), move(Pos{-1, 0}), move(Pos{1, 0})

func TestEndingDependsOnTheSeedAlone(t *testing.T) {
	t.Chdir(t.TempDir())
	ending := func(seed uint64, upkeep func(*world, int) error) string {
		var out strings.Builder
		must(t, playBot(&out, 1200, seed, upkeep))
		return out.String()
	}
	nothing := func(*world, int) error { return nil }
	quiet, churned := ending(1, nothing), ending(1, churn)
	if quiet != churned {
		t.Errorf("without saving and collecting:\n%swith them:\n%s", quiet, churned)
	}
	if quiet == ending(2, nothing) {
		t.Error("two seeds gave one ending")
	}
	if files, _ := os.ReadDir("."); len(files) > 0 {
		t.Errorf("the bot left %v", files)
	}
}

func TestBotWinsSomeAndLosesSome(t *testing.T) {
	w, outcomes := started(t, 0), map[Outcome]int{}
	for seed := uint64(1); outcomes[Won] == 0 || outcomes[Died] == 0; seed++ {
		if seed > 10 {
			t.Fatalf("ten games ended as %v", outcomes)
		}
		must(t, w.start(seed))
		for moves := 0; w.game.playing() && moves < 3000; moves++ {
			w.do(choose(w.game))
		}
		if must(t, w.problem); w.game.playing() {
			t.Fatalf("seed %d does not end", seed)
		}
		outcomes[w.game.Outcome]++
	}
}

func TestLevelIsFreedWhenLeft(t *testing.T) {
	w := started(t, 1)
	g, old := w.game, w.game.Level
	monster, carried := old.Monsters[0], old.Items[len(old.Items)-1]
	g.Hero.Pos = carried.Pos
	must(t, g.arrive())
	g.Hero.Pos = *old.Stairs
	w.do(take)
	w.collector.Collect()
	if uobject.IsValid(old) || uobject.IsValid(monster) {
		t.Error("the old level lives")
	}
	if !uobject.IsValid(carried) || g.Level.Depth != 2 {
		t.Error("the hero did not bring the item to floor 2")
	}
}

func TestOldGameIsFreed(t *testing.T) {
	w := started(t, 1)
	before := w.collector.Collect().Live
	must(t, w.start(1))
	if after := w.collector.Collect().Live; after != before {
		t.Errorf("%d objects became %d", before, after)
	}
}

func TestAimedBlowCanBeDodged(t *testing.T) {
	for name, test := range map[string]struct {
		answer action
		damage int
	}{"stay": {wait, 9}, "step aside": {move(Pos{0, 1}), 9}, "step back": {left, 0}} {
		w, _ := duel(t, "dungeon.Ogre", 1)
		w.do(wait)
		w.do(test.answer)
		if got := w.game.Hero.MaxHealth - w.game.Hero.Health; got != test.damage {
			t.Errorf("%s: took %d, want %d", name, got, test.damage)
		}
	}
}

func TestSlimeSplitsItsHealth(t *testing.T) {
	w, slime := duel(t, "dungeon.Slime", 1)
	want := slime.Health - w.game.Hero.Power
	w.do(right)
	if foes := w.game.Foes(); len(foes) != 2 || foes[0].Health+foes[1].Health != want {
		t.Errorf("%d slimes, want two that share %d health", len(foes), want)
	}
}

func TestImpDropsWhatItStole(t *testing.T) {
	w, imp := duel(t, "dungeon.Imp", 1)
	g, scroll := w.game, w.game.Hero.Pack[1]
	w.do(wait)
	w.collector.Collect()
	if g.Hero.Pack[1] != nil {
		t.Fatal("nothing was stolen")
	}
	must(t, g.Hurt(&imp.Creature, 99))
	w.collector.Collect()
	if g.itemAt(imp.Pos) != scroll {
		t.Error("the scroll is not where the imp fell")
	}
}

func TestLootOnTheStairsIsPickedUp(t *testing.T) {
	w, _ := duel(t, "dungeon.Hound", 20)
	g, potion := w.game, w.game.Hero.Pack[0]
	g.Hero.Pack[0], g.Level.Stairs = nil, &Pos{11, 9}
	must(t, g.Drop(potion, *g.Level.Stairs))
	if w.do(right); g.Hero.Pack[0] != potion {
		t.Error("it stayed on the floor")
	}
}

func TestFightLeavesDangerToThePlayer(t *testing.T) {
	w, ogre := duel(t, "dungeon.Ogre", 4)
	g := w.game
	for range 20 {
		w.do(fight)
	}
	if g.Hero.Health < g.Hero.MaxHealth || !g.threatened(g.Hero.Pos) {
		t.Errorf("the hero has %d health, and the ogre %d and the aim %v", g.Hero.Health, ogre.Health, ogre.Aim)
	}
	w, _ = duel(t, "dungeon.Hound", 1)
	w.game.Hero.Power = 0
	for range 20 {
		w.do(fight)
	}
	if hero := w.game.Hero; !hero.isFailing() || !w.game.playing() {
		t.Errorf("a losing fight stopped at %d health", hero.Health)
	}
}

func TestExploringEndsAtAGiftAndThenTheStairs(t *testing.T) {
	w := started(t, 1)
	g := w.game
	g.Level.Monsters = nil
	for range 20 {
		w.do(wander)
	}
	if !g.isGift(g.Hero.Pos) {
		t.Fatal("the hero is on no gift")
	}
	w.do(take)
	for range 20 {
		w.do(wander)
	}
	if !g.Level.isStairs(g.Hero.Pos) || len(g.items()) > 0 {
		t.Errorf("the hero is at %v, with %d items left", g.Hero.Pos, len(g.items()))
	}
}

func TestReloadChangesALivingMonster(t *testing.T) {
	w, _ := duel(t, "dungeon.Hound", 1)
	dir := t.TempDir()
	edit := func(source string) {
		must(t, os.WriteFile(filepath.Join(dir, "beast.lua"), []byte(source), 0o644))
		w.reload(dir)
	}
	barks := func() bool {
		w.game.Log = nil
		w.do(wait)
		return len(w.game.Log) == 1 && w.game.Log[0].Text == "Woof."
	}
	const good = `local Beast = class("dungeon.Beast", "dungeon.Monster", { Recovery = prop("int", 0) })
		function Beast:Act() print("Woof.") end`
	if edit(good); !barks() {
		t.Fatalf("the new code is not in force: %v", w.problem)
	}
	if edit(good + "\nend"); w.problem == nil || !strings.Contains(w.problem.Error(), "beast.lua:3") {
		t.Errorf("a broken script gave %v", w.problem)
	}
	if !barks() {
		t.Error("play did not go on with the last good code")
	}
	edit(good) // which clears the problem, as duel checks
}
