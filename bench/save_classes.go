package main

import (
	"fmt"
	"math/rand/v2"

	"github.com/marrow/marrow/bench/plain"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type faction uint8

// savedUnit is plain.Unit as a class.
type savedUnit struct {
	uobject.Object
	Title, Model       string
	Health             float32
	Speed              float64
	Level              int32
	Experience         int64
	Hostile            bool
	Team               faction
	Position, Velocity plain.Vec
	Items              []int32
	Target             *savedUnit
}

// patchedUnit is savedUnit after a patch that renamed the class, and
// reordered, renamed, widened, removed and added fields.
type patchedUnit struct {
	uobject.Object
	Target             *patchedUnit
	Position, Velocity plain.Vec
	Title, Model       string
	HitPoints          float64 `uprop:"was=Health"`
	Level              int64
	Experience         int64
	Hostile            bool
	Team               faction
	Items              []int32
	Armor              float32
}

type savedWorld struct {
	uobject.Object
	Units []*savedUnit
}

type patchedWorld struct {
	uobject.Object
	Units []*patchedUnit
}

type terrain struct {
	uobject.Object
	Texture []byte
	Heights []float32
}

var (
	_              = uclass.RegisterEnum("bench.faction", map[string]faction{"None": 0, "Red": 1, "Green": 2, "Blue": 3})
	savedUnitClass = uclass.Register[savedUnit]("bench.savedUnit", uobject.ObjectClass, uclass.Defaults(func(u *savedUnit) { u.set(usualUnit()) }))
	_              = uclass.Register[patchedUnit]("bench.patchedUnit", uobject.ObjectClass, uclass.Defaults(func(u *patchedUnit) {
		usual := usualUnit()
		u.Title, u.Model, u.HitPoints, u.Level, u.Experience = usual.Title, usual.Model, float64(usual.Health), int64(usual.Level), usual.Experience
		u.Team, u.Velocity, u.Armor = faction(usual.Team), usual.Velocity, 5
	}))
	_ = uclass.Register[savedWorld]("bench.savedWorld", uobject.ObjectClass)
	_ = uclass.Register[patchedWorld]("bench.patchedWorld", uobject.ObjectClass)
	_ = uclass.Register[terrain]("bench.terrain", uobject.ObjectClass)

	afterPatch = serialize.WithRedirects(must(serialize.NewRedirects(
		serialize.RedirectClass("bench.savedUnit", "bench.patchedUnit"),
		serialize.RedirectClass("bench.savedWorld", "bench.patchedWorld"))))
)

func (u *savedUnit) set(p plain.Unit) {
	u.Title, u.Model, u.Health, u.Speed, u.Level, u.Experience = p.Title, p.Model, p.Health, p.Speed, p.Level, p.Experience
	u.Hostile, u.Team, u.Position, u.Velocity, u.Items = p.Hostile, faction(p.Team), p.Position, p.Velocity, p.Items
}

// usualUnit has the class's defaults.
func usualUnit() plain.Unit {
	return plain.Unit{Title: "Goblin", Model: "models/goblin", Health: 100, Speed: 3.6, Level: 1, Experience: 250, Team: 1, Velocity: plain.Vec{Z: -9.8}}
}

// movedUnit is at its defaults but for its place and its target.
func movedUnit(random *rand.Rand, units int) plain.Unit {
	u := usualUnit()
	u.Position, u.Target = randomVec(random), 1+random.Int32N(int32(units))
	return u
}

// variedUnit has no field at zero or at its default.
func variedUnit(random *rand.Rand, units int) plain.Unit {
	u := movedUnit(random, units)
	u.Title, u.Model = fmt.Sprintf("Unit %06d", random.IntN(1e6)), fmt.Sprintf("models/unit%02d", random.IntN(100))
	u.Health, u.Speed, u.Level, u.Experience = 100*random.Float32(), 10*random.Float64(), 2+random.Int32N(60), 1000+random.Int64N(1e6)
	u.Hostile, u.Team, u.Velocity = true, uint8(2+random.IntN(2)), randomVec(random)
	for range 1 + random.IntN(6) {
		u.Items = append(u.Items, random.Int32N(1000))
	}
	return u
}

func randomVec(random *rand.Rand) plain.Vec {
	return plain.Vec{X: 1000 * random.Float32(), Y: 1000 * random.Float32(), Z: 1000 * random.Float32()}
}

// twinWorlds returns the same n units as objects and as plain structs.
func twinWorlds(n int, unit func(*rand.Rand, int) plain.Unit) (*savedWorld, *plain.World) {
	random, heap := rand.New(rand.NewPCG(1, 2)), uobject.NewHeap()
	ours, theirs := uobject.New[savedWorld](heap), &plain.World{Units: make([]plain.Unit, n)}
	for range n {
		ours.Units = append(ours.Units, uobject.New[savedUnit](heap))
	}
	for i, u := range ours.Units {
		theirs.Units[i] = unit(random, n)
		u.set(theirs.Units[i])
		u.Target = ours.Units[theirs.Units[i].Target-1]
	}
	return ours, theirs
}
