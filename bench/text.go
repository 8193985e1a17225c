package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"

	"go.yaml.in/yaml/v4"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

func init() { suites["text"] = benchText }

type textLevel struct {
	uobject.Object
	Actors []*textActor
}

type textActor struct {
	uobject.Object
	Title  string
	Health int
	Pos    struct{ X, Y, Z float32 }
	Target *textActor
}

var (
	_ = uclass.Register[textLevel]("bench.textLevel", uobject.ObjectClass)
	_ = uclass.Register[textActor]("bench.textActor", uobject.ObjectClass)
)

// levelFolder has one level, in one form.
type levelFolder struct {
	dir   string
	store *asset.Store
	level *textLevel
	size  int
}

// makeLevelFolder places n actors.
func makeLevelFolder(dir string, n int, spawn func(*textLevel, string) *textActor, opts ...asset.Option) *levelFolder {
	check(os.Mkdir(dir, 0o777))
	f := &levelFolder{dir: dir, size: n}
	f.store = must(asset.OpenDir(uobject.NewHeap(), dir, opts...))
	check(f.store.Save(must(asset.Create[textActor](f.store, "/Goblin"))))
	f.level = must(asset.Create[textLevel](f.store, "/Level"))
	for i := range n {
		actor := spawn(f.level, fmt.Sprint("Goblin", i))
		actor.Title, actor.Health = fmt.Sprint("Goblin number ", i), 1+i%100
		actor.Pos.X, actor.Pos.Y = float32(i%300)/4, float32(i/300)/4
		f.level.Actors = append(f.level.Actors, actor)
		actor.Target = f.level.Actors[i/2]
	}
	f.saveEdit()
	return f
}

func (f *levelFolder) load() {
	level, _, err := asset.Load[textLevel](must(asset.OpenDir(uobject.NewHeap(), f.dir)), "/Level")
	check(err)
	if len(level.Actors) != f.size {
		log.Panicf("%d actors of %d", len(level.Actors), f.size)
	}
}

func (f *levelFolder) saveEdit() {
	f.level.Actors[f.size/2].Health++
	check(f.store.Save(f.level))
}

// parse is the least that any reader of the text must do.
func (f *levelFolder) parse() {
	var document yaml.Node
	check(yaml.Load(must(os.ReadFile(filepath.Join(f.dir, "Level.marrow.yaml"))), &document))
}

func benchText(t *table) {
	n := scaled(100_000)
	benchLevel(t, "plain objects", n, func(level *textLevel, name string) *textActor { return uobject.Subobject[textActor](level, name) })
	benchLevel(t, "instances", n/5, func(level *textLevel, name string) *textActor {
		actor, _, err := prefab.New[textActor](level, "/Goblin", name)
		check(err)
		return actor
	})
}

func benchLevel(t *table, what string, n int, spawn func(*textLevel, string) *textActor) {
	top := must(os.MkdirTemp("", "text"))
	defer os.RemoveAll(top)
	text := makeLevelFolder(filepath.Join(top, "text"), n, spawn, asset.Text())
	small := makeLevelFolder(filepath.Join(top, "small"), n/10, spawn, asset.Text())
	binary := makeLevelFolder(filepath.Join(top, "binary"), n, spawn)
	for _, job := range []struct {
		name    string
		run     func(*levelFolder)
		toParse float64
	}{
		{"load", (*levelFolder).load, 1.5},
		{"save one edit", (*levelFolder).saveEdit, 0},
	} {
		on := func(f *levelFolder) contender { return contender{runtime.GC, func() { job.run(f) }} }
		times := turns(3, on(text), contender{runtime.GC, text.parse}, on(binary), on(small))
		name, ours := fmt.Sprintf("%s, per one of %d %s", job.name, n, what), times[0]/float64(n)
		t.add(row{name, "the YAML library's parse", job.toParse}, ours, times[1]/float64(n), nanoseconds)
		t.add(row{name, "ours, in binary", 0}, ours, times[2]/float64(n), nanoseconds)
		t.add(row{name, fmt.Sprintf("ours, per one of %d", n/10), 1.5}, ours, times[3]/float64(n/10), nanoseconds)
	}
}
