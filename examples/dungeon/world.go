package main

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/script"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

//go:embed assets scripts
var content embed.FS

func embedded(dir string) fs.FS {
	sub, _ := fs.Sub(content, dir) // fails only for a malformed name
	return sub
}

// world is a heap with its scripts, assets and collector. It outlasts the games played in it.
type world struct {
	heap      *uobject.Heap
	vm        *script.VM
	assets    *asset.Store
	collector *gc.Collector
	game      *Game
	problem   error // the latest failure of a script or an action
}

func newWorld() (w *world, err error) {
	w = &world{heap: uobject.NewHeap()}
	w.collector = gc.New(w.heap)
	if w.assets, err = asset.OpenFS(w.heap, embedded("assets")); err != nil {
		return nil, err
	}
	if w.vm, err = script.New(w.heap, script.Random(w), script.Output(w), script.OnError(w.report)); err != nil {
		return nil, err
	}
	return w, w.vm.Load(embedded("scripts")) // before any asset or save, which name their classes
}

// Uint64 lets Lua's math.random roll the dice that are saved with the game.
func (w *world) Uint64() uint64 { return w.game.Dice.Uint64() }

// Write sends Lua's print to the log.
func (w *world) Write(line []byte) (int, error) {
	w.game.Say(strings.TrimSpace(string(line)))
	return len(line), nil
}

func (w *world) report(err error) {
	if err != nil {
		w.problem = err
	}
}

// start begins a new game.
func (w *world) start(seed uint64) error {
	loot, _, err := asset.Load[Loot](w.assets, "/Loot")
	if err != nil {
		return err
	}
	g := uobject.New[Game](w.heap)
	g.Seed, g.Dice, g.Loot = seed, *rand.NewPCG(seed, seed), loot
	g.Hero = uobject.Subobject[Hero](g, "Hero")
	for _, def := range uobject.Valid(loot.Kit) {
		err = errors.Join(err, g.Hero.give(def))
	}
	return errors.Join(err, g.enter(1), w.play(g))
}

// play puts a new or loaded game in place of the current one.
func (w *world) play(g *Game) error {
	uobject.Destroy(w.game)
	w.game = g
	w.heap.AddRoot(g)
	return errors.Join(uobject.Move(g, w.heap, "Game"), w.vm.Set("game", g))
}

// do plays an action, unless the game is over.
func (w *world) do(a action) {
	if w.game.playing() {
		w.report(a(w.game))
	}
}

// reload lays a folder over the built-in scripts. If it fails, the old code stays in force.
func (w *world) reload(dir string) {
	if w.problem = w.vm.Load(embedded("scripts"), os.DirFS(dir)); w.problem == nil {
		w.game.Say("Scripts loaded.")
	}
}

// reloadAssets brings the items and monsters in play up to date with their files. If it fails, nothing changes.
func (w *world) reloadAssets() {
	report, err := w.assets.Reload()
	w.problem = cmp.Or(err, firstSlip(report), w.game.Loot.check())
	const done = "Assets loaded."
	log := w.game.Log
	isSaid := len(log) > 0 && log[len(log)-1] == Message{w.game.Turn, done}
	if w.problem == nil && !isSaid {
		w.game.Say(done)
	}
}

// firstSlip returns the first thing that a load lost or did not know, or nil.
func firstSlip(report *serialize.Report) error {
	if report == nil {
		return nil
	}
	for _, e := range report.Entries {
		if e.Change.IsLoss() || e.Change == serialize.Placeholder {
			return fmt.Errorf("%s: %s", cmp.Or(e.Field, e.Path, e.Class), e.Detail)
		}
	}
	return nil
}

// check finds what loads well, but that the game can't use.
func (l *Loot) check() error {
	if !uobject.IsValid(l) {
		return nil
	}
	var errs []error
	for _, def := range uobject.Valid(slices.Concat(l.Items, l.Gifts, l.Kit)) {
		errs = append(errs, def.checkClass(), def.Look.check(def))
	}
	for _, m := range uobject.Valid(slices.Clone(l.Monsters)) {
		errs = append(errs, m.Look.check(m))
	}
	return cmp.Or(errs...)
}
