package main

import (
	"bytes"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gdamore/tcell/v2"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

func newUI(t *testing.T) *ui {
	screen := tcell.NewSimulationScreen("")
	must(t, screen.Init())
	t.Cleanup(screen.Fini)
	screen.SetSize(screenW, screenH)
	return &ui{world: started(t, 1), screen: screen, saveDir: t.TempDir()}
}

// typed presses keys, and returns the screen.
func (u *ui) typed(keys string) string {
	for _, key := range keys {
		u.handle(tcell.NewEventKey(tcell.KeyRune, key, 0))
	}
	u.draw()
	var text strings.Builder
	for y := range screenH {
		for x := range screenW {
			cell, _, _ := u.screen.Get(x, y)
			text.WriteString(cell)
		}
		text.WriteByte('\n')
	}
	return text.String()
}

func (u *ui) expect(t *testing.T, keys string, wants ...string) {
	t.Helper()
	screen := u.typed(keys)
	for _, want := range wants {
		if !strings.Contains(screen, want) {
			t.Fatalf("after %q, no %q in\n%s", keys, want, screen)
		}
	}
}

func read(t *testing.T, s slot) []byte {
	data, err := os.ReadFile(string(s))
	must(t, err)
	return data
}

func TestNothingIsLostWithoutAYes(t *testing.T) {
	u := newUI(t)
	u.expect(t, ".S1", "Saved.")
	first := read(t, slotIn(u.saveDir, 1))
	u.expect(t, ".S1", "Replace this save?", "floor 1, turn 1,")
	if u.typed("1"); !bytes.Equal(first, read(t, slotIn(u.saveDir, 1))) {
		t.Error("the slot was replaced")
	}
	for _, keys := range []string{"q", "N", "L1"} {
		u.expect(t, keys, "not saved")
		u.expect(t, "n", "turn 2 ")
	}
	u.expect(t, "L2", "slot is empty")
	u.typed(" ")
	u.expect(t, "L1y", "Loaded.", "turn 1 ")
	u.expect(t, "..S1yL", "floor 1, turn 3,")
}

func TestBadSlotsSaySo(t *testing.T) {
	u := newUI(t)
	u.typed("S1")
	good, before := read(t, slotIn(u.saveDir, 1)), u.game
	must(t, os.WriteFile(string(slotIn(u.saveDir, 1)), good[:len(good)-1], 0o644))
	must(t, os.WriteFile(string(slotIn(u.saveDir, 2)), []byte("not a save"), 0o644))
	must(t, serialize.SaveFile(string(slotIn(u.saveDir, 3)), u.game, serialize.WithCustomVersion(saveVersion, saveVersion.Latest()+1)))

	u.expect(t, "L", "2  damaged", "3  saved by a newer")
	u.expect(t, "1", "Not loaded: damaged") // its header is sound
	u.expect(t, " L3", "Not loaded: saved by a newer")
	u.expect(t, " S2", "Replace this save?")
	if u.game != before || !u.game.playing() {
		t.Error("a failed load ended the game")
	}
}

func TestPartialLoadSaysSo(t *testing.T) {
	u := newUI(t)
	must(t, u.assets.Adopt(u.game.Hero.Pack[0].Def, "/Items/FromAMod"))
	u.typed("S1")
	later := newUI(t)
	later.saveDir = u.saveDir
	later.expect(t, "L1", "Loaded in part", "/Items/FromAMod")
	later.expect(t, " 1S2", "Saved.")
}

func TestFirstSchemaMigrates(t *testing.T) {
	u := newUI(t)
	dir := u.saveDir
	u.saveDir = "testdata/v0"
	u.expect(t, "L", "floor 2, turn 212")
	migrated := []string{"Health 17/30", "Power 5", "3 potion", "b bat       4 hp"}
	u.expect(t, "1", migrated...)
	if u.dialog != nil {
		t.Fatal(u.dialog.lines)
	}
	u.saveDir = dir
	u.expect(t, "S1L1", migrated...)
	if n := len(uobject.Valid(u.game.Hero.Pack[:])); n != 3 {
		t.Errorf("%d potions after a second load, want 3", n)
	}
	u.game.Hero.Pos = *u.game.Level.Stairs
	u.expect(t, ">", "Floor 3 of")
	if must(t, u.problem); len(u.game.Level.Items) == 0 {
		t.Error("the next floor has no loot")
	}
}

func TestDeletedHeroComesBack(t *testing.T) {
	u := newUI(t)
	hero := u.game.Hero
	must(t, uobject.Suspend(hero))
	u.expect(t, ".x1>", "is gone")
	u.expect(t, "S1", "Not saved")
	must(t, uobject.Resume(hero))
	u.expect(t, " ", "Health 24/24", "turn 0 ")
}

// The inspector edits with Set, and deletes with Suspend and later Destroy.
func TestGameSurvivesAnyEdit(t *testing.T) {
	paths := []string{
		"Pos.X", "Pos.Y", "Health", "MaxHealth", "Power", "Depth", "Stairs", "Stairs.X", "Aim", "Stunned", "Amount",
		"Look.Glyph", "Look.Title", "Look.Color", "Def", "Class", "Gift", "Loot", "Level", "Hero", "Log",
		"Pack[0]", "Items", "Items[0]", "Gifts", "Kit[0]", "Monsters[0]",
	}
	values := []any{nil, 0, 1, 5, -1, 999, 1<<31 - 1, -1 << 31, "", "\x1b[2J\n", true, monsterClass, []Pos{{-1, 99}}}
	dice := rand.New(rand.NewPCG(1, 1))
	var u *ui
	edits := 0
	for round := range 600 {
		if round%40 == 0 {
			u = newUI(t)
		}
		objects := slices.Collect(uobject.All[uobject.Object](u.heap))
		pick := func() *uobject.Object { return objects[dice.IntN(len(objects))] }
		for range 60 {
			value := append(values, pick())[dice.IntN(len(values)+1)]
			if uobject.Set(pick(), paths[dice.IntN(len(paths))], value) == nil {
				edits++
			}
		}
		switch dice.IntN(6) {
		case 0:
			uobject.Destroy(pick())
		case 1:
			must(t, uobject.Suspend(pick()))
		case 2:
			if g := u.game; g.whole() && g.Level.Stairs != nil {
				g.Hero.Pos = *g.Level.Stairs
			}
		}
		u.typed("")
		u.typed(">" + string("hjkl.x12"[dice.IntN(8)]))
		if !u.game.playing() {
			u.expect(t, "N", "Floor 1 of")
		}
	}
	if edits < 600 {
		t.Errorf("only %d edits were taken", edits)
	}
}

func TestEveryHintFitsTheSideBar(t *testing.T) {
	for _, entry := range catalog {
		if line := "1 " + entry.look.Title + ": " + entry.look.Hint; len(line) > screenW-sideX {
			t.Errorf("%q is cut", line)
		}
	}
}
