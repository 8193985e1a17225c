package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"runtime"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

func init() { suites["prefabs"] = benchPrefabs }

type prefabVector struct{ X, Y, Z float32 }

type prefabPart struct {
	uobject.Object
	Mesh          string
	Offset        prefabVector
	Damage, Range int32
	Owner         *prefabMonster
}

type prefabMonster struct {
	uobject.Object
	Title              string
	Position, Rotation prefabVector
	Health             int32
	Stats              struct{ Armor, Speed, Sight int32 }
	Tags               []string
	Weapon             *prefabPart
	Parts              []*prefabPart
}

type prefabLevel struct {
	uobject.Object
	Actors []*prefabMonster
}

var (
	_ = uclass.Register[prefabPart]("bench.prefabPart", uobject.ObjectClass)
	_ = uclass.Register[prefabMonster]("bench.prefabMonster", uobject.ObjectClass)
	_ = uclass.Register[prefabLevel]("bench.prefabLevel", uobject.ObjectClass)
)

// A prefabGame has a level of placed goblins, which has been played: one in a
// hundred is changed, killed or added.
type prefabGame struct {
	dir    string
	heap   *uobject.Heap
	store  *asset.Store
	goblin *prefabMonster
	level  *prefabLevel
	saved  []byte
}

func made[T any](obj *T, _ *serialize.Report, err error) *T { return must(obj, err) }

func newPrefabGame(placed int) *prefabGame {
	g := &prefabGame{dir: must(os.MkdirTemp("", "prefabs")), heap: uobject.NewHeap()}
	g.store = must(asset.OpenDir(g.heap, g.dir))
	g.goblin = must(asset.Create[prefabMonster](g.store, "/Goblin"))
	g.goblin.Title, g.goblin.Health, g.goblin.Stats.Speed, g.goblin.Tags = "Goblin", 30, 3, []string{"enemy", "small"}
	for i, name := range []string{"Knife", "Hat", "Boots"} {
		part := must(uobject.NewNamed[prefabPart](g.goblin, name))
		part.Mesh, part.Offset, part.Damage, part.Owner = "Meshes/"+name, prefabVector{0.5, float32(i), 0}, int32(4-i), g.goblin
		g.goblin.Parts = append(g.goblin.Parts, part)
	}
	g.goblin.Weapon = g.goblin.Parts[0]
	check(g.store.Save(g.goblin))
	level := must(asset.Create[prefabLevel](g.store, "/Level"))
	for i := range placed {
		goblin := made(prefab.New[prefabMonster](level, "/Goblin", fmt.Sprint("Goblin", i)))
		goblin.Position = prefabVector{float32(i%200) * 1.7, 0, float32(i/200) * 1.7}
		level.Actors = append(level.Actors, goblin)
	}
	check(g.store.Save(level))
	g.heap.Close()
	g.heap = uobject.NewHeap()
	g.store = must(asset.OpenDir(g.heap, g.dir))
	g.goblin = made(asset.Load[prefabMonster](g.store, "/Goblin"))
	g.level = made(prefab.New[prefabLevel](g.heap, "/Level", ""))
	g.play()
	g.saved = saveInto(new(bytes.Buffer), g.level)
	return g
}

func (g *prefabGame) play() {
	for i, placed := 0, len(g.level.Actors); i < placed; i += 100 {
		switch goblin := g.level.Actors[i]; i / 100 % 3 {
		case 0:
			goblin.Health, goblin.Position.X = 7, goblin.Position.X+0.3
		case 1:
			uobject.Destroy(goblin)
		case 2:
			added := made(prefab.New[prefabMonster](g.level, "/Goblin", ""))
			added.Position = goblin.Position
			g.level.Actors = append(g.level.Actors, added)
		}
	}
}

// loading returns a contender that loads a file into the game's heap, which has used the level before.
func (g *prefabGame) loading(file []byte) contender {
	var loaded *prefabLevel
	collector := gc.New(g.heap, gc.Manual())
	g.heap.AddRoot(g.level)
	g.heap.AddRoot(g.goblin)
	return contender{
		func() {
			collector.Collect()
			runtime.GC()
		},
		func() {
			loaded = made(serialize.Load[prefabLevel](bytes.NewReader(file), g.heap))
			mustMatch("a level", len(loaded.Actors) == len(g.level.Actors))
		},
	}
}

// firstLoading is loading in a new process, which reads the level's own file too.
func (g *prefabGame) firstLoading(file []byte) contender {
	return collected(func() {
		heap := uobject.NewHeap()
		must(asset.OpenDir(heap, g.dir))
		made(serialize.Load[prefabLevel](bytes.NewReader(file), heap))
	})
}

func (g *prefabGame) saving(level *prefabLevel) contender {
	var buffer bytes.Buffer
	return collected(func() { saveInto(&buffer, level) })
}

// firstSaving saves a level that has just been loaded in a new process.
func (g *prefabGame) firstSaving(file []byte) contender {
	var level *prefabLevel
	var buffer bytes.Buffer
	return contender{
		func() {
			heap := uobject.NewHeap()
			must(asset.OpenDir(heap, g.dir))
			level = made(serialize.Load[prefabLevel](bytes.NewReader(file), heap))
			runtime.GC()
		},
		func() { saveInto(&buffer, level) },
	}
}

func (g *prefabGame) reloading() contender {
	return contender{
		func() {
			g.goblin.Stats.Armor++
			check(g.store.Save(g.goblin))
			runtime.GC()
		},
		func() {
			must(g.store.Reload())
			if g.level.Actors[1].Stats.Armor != g.goblin.Stats.Armor {
				log.Panic("the level did not follow")
			}
		},
	}
}

// whole returns the played level as ordinary objects, in a heap of its own.
func (g *prefabGame) whole() *prefabLevel {
	heap := uobject.NewHeap()
	must(asset.OpenDir(heap, g.dir))
	level := made(serialize.Load[prefabLevel](bytes.NewReader(g.saved), heap))
	check(prefab.Detach(level))
	for _, actor := range level.Actors {
		if prefab.Of(actor) != "" {
			check(prefab.Detach(actor))
		}
	}
	return loadFrom[prefabLevel](saveInto(new(bytes.Buffer), level))
}

func benchPrefabs(t *table) {
	n := scaled(20_000)
	large, small := newPrefabGame(n), newPrefabGame(n/10)
	defer os.RemoveAll(large.dir)
	defer os.RemoveAll(small.dir)
	benchNewInstance(t, small, n/4)

	whole := large.whole()
	wholeFile := saveInto(new(bytes.Buffer), whole)
	name := func(what string) string { return fmt.Sprintf("%s, %d placed instances", what, n) }
	growth := func(what string, times []float64) {
		t.add(row{name(what), fmt.Sprintf("ours, with %d", n/10), 15}, times[0], times[len(times)-1], nanoseconds)
	}
	times := turns(15, large.saving(large.level), large.saving(whole), small.saving(small.level))
	t.add(row{name("save, 1% played"), "a whole save", 0.5}, times[0], times[1], nanoseconds)
	growth("save", times)
	times = turns(5, large.firstSaving(large.saved), large.firstSaving(wholeFile))
	t.add(row{name("save, the level's first"), "a whole save", 0.5}, times[0], times[1], nanoseconds)
	t.add(row{name("size, 1% played"), "a whole save", 0.05}, float64(len(large.saved)), float64(len(wholeFile)), byteSize)

	times = turns(11, large.loading(large.saved), large.loading(wholeFile), small.loading(small.saved))
	t.add(row{name("load, the level used before"), "a whole load", 1.25}, times[0], times[1], nanoseconds)
	growth("load", times)
	times = turns(5, large.firstLoading(large.saved), large.firstLoading(wholeFile), small.firstLoading(small.saved))
	t.add(row{name("load, the level's first use"), "a whole load", 0}, times[0], times[1], nanoseconds)
	growth("first load", times)

	gc.New(large.heap).Collect()
	gc.New(small.heap).Collect()
	growth("Reload of the goblin", turns(5, large.reloading(), small.reloading()))
}

func benchNewInstance(t *table, g *prefabGame, n int) {
	var heap *uobject.Heap
	var goblin *prefabMonster
	prepare := func() {
		heap = uobject.NewHeap()
		must(asset.OpenDir(heap, g.dir))
		goblin = made(prefab.New[prefabMonster](heap, "/Goblin", ""))
		check(prefab.Detach(goblin))
		goblin = made(serialize.Load[prefabMonster](bytes.NewReader(saveInto(new(bytes.Buffer), goblin)), heap))
		runtime.GC()
	}
	times := turns(15,
		contender{prepare, func() {
			for range n {
				made(prefab.New[prefabMonster](heap, "/Goblin", ""))
			}
		}},
		contender{prepare, func() {
			for range n {
				must(uobject.Duplicate(goblin, heap))
			}
		}})
	t.add(row{"prefab.New, four objects", "Duplicate of plain objects", 1}, times[0]/float64(n), times[1]/float64(n), nanoseconds)
}
