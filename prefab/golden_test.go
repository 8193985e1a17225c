package prefab_test

import (
	"os"
	"slices"
	"testing"
	"time"

	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/uobject"
)

// The files in testdata were written by the first version that had their formats. Never write them again.

// played returns a level of crypt's content with one of each kind of change.
func played(s session) *Thing {
	level := clean(prefab.New[Thing](s.Heap, "/Crypt", "Crypt"))
	guard := at(level, "Guard")
	guard.HP, guard.Bag["key"], guard.Target = 3, 1, level.Target
	do(prefab.Pin(guard, "Stats.Speed"))
	do(guard.Died.BindFunction(level, "Hear"))
	uobject.Destroy(at(level, "Thief.Hat"))
	do(uobject.Move(at(level, "Thief.Knife"), guard, "Loot"))
	place(level, "/Goblin", "Pet").Open = true
	part(at(level, "Chest"), "Coin")
	return level
}

func TestGoldenFilesOfFormat2(t *testing.T) {
	s := content("testdata/format2").open()
	want := played(crypt(t).open())
	level := clean(s.load(must(os.ReadFile("testdata/format2/Played.save"))))
	same(t, describe(level), describe(want))
	wantOverrides(t, at(level, "Guard"), "Bag[key]", "Died", "HP", "Stats.Speed", "Target")
	wantOverrides(t, s.asset("/Archer"), "Parts", "Stats.Armor")

	carried := clean(s.load(must(os.ReadFile("testdata/format2/SaveGame.save"))))
	same(t, []int{carried.Parts[0].Damage, carried.Parts[1].HP}, []int{4, 20})
}

// reworked is played, with what only an asset's text has keys for.
func reworked(s session) *Thing {
	level := played(s)
	slices.Reverse(level.Parts)
	level.Tags = []string{"no", "~", "two\nlines"}
	level.Ranks = map[*Thing]int{at(level, "Guard"): 2}
	return level
}

func TestGoldenText(t *testing.T) {
	s := content("testdata/text").open()
	level := s.instance("/Reworked")
	same(t, describe(level), describe(reworked(crypt(t).open())))
	same(t, level.Ranks, map[*Thing]int{at(level, "Guard"): 2})
	at(level, "Guard").Died.Broadcast(0)
	same(t, level.heard, 1)
	wantOverrides(t, at(s.asset("/Reworked"), "Guard"), "Bag[key]", "Died", "HP", "Stats.Speed", "Target")
}

const fuseSource = `
local Fuse = class("mod.Fuse", "test.Thing", {})
function Fuse:Burn() self.HP = self.HP + 1 end
function Fuse:Blow() self.Open = true end
`

// Timers.save has a fuse that burns every second, next in half of one, and blows in 2.75.
func TestGoldenTimers(t *testing.T) {
	s, vm := scripted(content(t.TempDir()), lua(fuseSource))
	fuse := clean(s.load(must(os.ReadFile("testdata/Timers.save"))))
	do(vm.Advance(2600 * time.Millisecond))
	holds(t, fuse.HP == 3 && !fuse.Open, describe(fuse))
	do(vm.Advance(200 * time.Millisecond))
	holds(t, fuse.HP == 3 && fuse.Open, describe(fuse))
}
