package modeltest_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing/fstest"

	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Unit struct {
	uobject.Object
	Stats struct{ HP, Speed int }
	Motto Motto
	Bag   map[string]int
	Slots [2]*Unit
	Pack  *Pack
	Rung  uobject.Event[int]

	Heard, Version int // the scripts' own
}

// A Pack would pass for a service, if it were not saved.
type Pack struct {
	Mu   sync.Mutex `uprop:"-"`
	Item *Unit
}

// A Motto runs a hook while its object is half loaded.
type Motto struct{ text string }

var _ = uclass.Register[Unit]("model.Unit", uobject.ObjectClass)

// onHook is called by every hook. Some have no way to their heap, so tests here can't run in parallel.
var onHook = func() {}

// refuseLoad makes PostLoad fail.
var refuseLoad bool

func (u *Unit) PostInit() {
	u.Pack, u.Motto = new(Pack), Motto{"onward"}
	onHook()
}

func (u *Unit) BeginDestroy() { onHook() }

func (u *Unit) PostLoad() error {
	onHook()
	if refuseLoad {
		return errRefused
	}
	return nil
}

var errRefused = errors.New("refused on purpose")

func (m Motto) MarshalText() ([]byte, error) { return []byte(m.text), nil }

func (m *Motto) UnmarshalText(text []byte) error {
	m.text = string(text)
	onHook()
	return nil
}

// The paths that the model follows. Those of scripted classes come last.
var (
	numberPaths    = []string{"Stats.HP", "Stats.Speed", "Bag[gem]", "Bag[key]", "Gold"}
	referencePaths = []string{"Slots[0]", "Slots[1]", "Pack.Item", "Friend"}
)

// A fate is how a reload is meant to end.
type fate int

const (
	succeeds fate = iota
	fails
	dropsFriendAndFails
)

// scripts returns a version of the game's scripts, with its properties in another order each time.
func scripts(rng *rand.Rand, version int, end fate) fstest.MapFS {
	properties := []string{`Gold = prop("int")`, `Friend = prop("model.Unit")`, `Mana = prop("model.Unit")`, `Luck = prop("int", 7)`}
	properties = properties[:2+rng.IntN(3)]
	if end == dropsFriendAndFails {
		properties[1] = `Foe = prop("string")`
	}
	rng.Shuffle(len(properties), func(i, j int) { properties[i], properties[j] = properties[j], properties[i] })
	hero := fmt.Sprintf(`
		local Hero = class("mod.Hero", "model.Unit", {%s})
		function Hero:Hear%d() root.Heard = root.Heard + 1 end
		hook()
		keeper = keeper or spawn(Hero)
		root.Rung:Bind(keeper, "Hear%[2]d")
		root.Version = %d
		hook()`, strings.Join(properties, ", "), version%3, version)
	knight := fmt.Sprintf(`class("mod.Knight", "mod.Hero", {Rank%d = prop("int")}); spawn("mod.Knight"); hook()`, version%2)
	if end != succeeds {
		knight += `; root.Rung:Unbind(keeper); root.Rung:Broadcast(1); hook(); error("refused on purpose")`
	}
	return fstest.MapFS{"hero.lua": {Data: []byte(hero)}, "knight.lua": {Data: []byte(knight)}}
}

// contentScript makes an object of a class that the heap under test never has, and a hero.
const contentScript = `
	class("mod.Hero", "model.Unit", {Gold = prop("int"), Friend = prop("model.Unit")})
	local Ghost = class("gone.Ghost", "mod.Hero", {Chill = prop("int"), Haunts = prop("model.Unit")})
	function Ghost:Wail() end
	local ghost = spawn(Ghost)
	ghost.Gold, ghost.Chill, ghost.Haunts, ghost.Friend = 13, 5, spawn("model.Unit"), spawn("model.Unit")
	ghost.Rung:Bind(ghost, "Wail")
	local hero = spawn("mod.Hero")
	hero.Gold, hero.Friend = 13, spawn("model.Unit", hero)
	holder.Slots[1], holder.Slots[2] = ghost, hero`
