package main

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

func init() { suites["stream"] = benchStream }

// A streamedLevel has its actors inside it, and each actor its parts.
type streamedLevel struct {
	uobject.Object
	Actors  []*streamedActor
	Heights []float32
	Labels  []string
}

type streamedActor struct {
	savedUnit
	Parts []*savedUnit
}

var (
	_ = uclass.Register[streamedLevel]("bench.streamedLevel", uobject.ObjectClass)
	_ = uclass.Register[streamedActor]("bench.streamedActor", savedUnitClass)
)

const streamedPerActor = 4

// A way is one load of a level, in one piece and over frames.
type way struct {
	name  string
	load  func(*asset.Store, *uobject.Heap) (*streamedLevel, *serialize.Report, error)
	begin func(*asset.Store, *uobject.Heap) *serialize.Loading[streamedLevel]
}

func benchStream(t *table) {
	dir := must(os.MkdirTemp("", "stream"))
	defer os.RemoveAll(dir)
	actors := scaled(80_000) / streamedPerActor
	saved, played := writeLevels(dir, actors)
	for _, w := range []way{
		fromFile("a saved level", saved),
		fromAsset("an asset", "/Level"),
		fromPrefab("a prefab, read for the first time", "/Level"),
		fromAsset("an asset of instances", "/Placed"),
		fromFile("a saved instance with kills", played),
		fromAsset("a text asset", "/Text/Level"),
	} {
		benchWay(t, dir, fmt.Sprintf("%d objects from %s", actors*streamedPerActor, w.name), w, actors*9/10)
	}
	benchWay(t, dir, "one object with huge slices", fromAsset("", "/Terrain"), 0)
}

func fromFile(name string, file []byte) way {
	return way{name,
		func(_ *asset.Store, heap *uobject.Heap) (*streamedLevel, *serialize.Report, error) {
			return serialize.Load[streamedLevel](bytes.NewReader(file), heap)
		},
		func(_ *asset.Store, heap *uobject.Heap) *serialize.Loading[streamedLevel] {
			return serialize.Begin[streamedLevel](bytes.NewReader(file), heap)
		}}
}

func fromAsset(name, path string) way {
	return way{name,
		func(store *asset.Store, _ *uobject.Heap) (*streamedLevel, *serialize.Report, error) {
			return asset.Load[streamedLevel](store, path)
		},
		func(store *asset.Store, _ *uobject.Heap) *serialize.Loading[streamedLevel] {
			return asset.Begin[streamedLevel](store, path)
		}}
}

func fromPrefab(name, path string) way {
	return way{name,
		func(_ *asset.Store, heap *uobject.Heap) (*streamedLevel, *serialize.Report, error) {
			return prefab.New[streamedLevel](heap, path, "")
		},
		func(_ *asset.Store, heap *uobject.Heap) *serialize.Loading[streamedLevel] {
			return prefab.Begin[streamedLevel](heap, path, "")
		}}
}

// benchWay steps with no pause between frames, so the total includes the wait for the other goroutine.
func benchWay(t *table, dir, name string, w way, leastActors int) {
	var heap *uobject.Heap
	var store *asset.Store
	prepare := func() {
		heap = uobject.NewHeap()
		store = must(asset.OpenDir(heap, dir))
		runtime.GC()
	}
	verify := func(level *streamedLevel, _ *serialize.Report, err error) {
		mustMatch(name, len(must(level, err).Actors) >= leastActors)
	}
	var steps, worst []float64
	overFrames := contender{prepare, func() {
		loading, longest := w.begin(store, heap), 0.0
		for done := false; !done; {
			start := time.Now()
			done = loading.Step(frameBudget)
			step := float64(time.Since(start))
			longest = max(longest, step)
			if step > float64(frameBudget/2) || done { // the others only wait for a file
				steps = append(steps, step)
			}
		}
		worst = append(worst, longest)
		verify(loading.Result())
	}}
	addSteps := func(name string) {
		t.add(row{name + ": Step, 99th percentile", "its budget", 1.25}, percentile(steps, 0.99), float64(frameBudget), nanoseconds)
		t.add(row{name + ": a load's worst Step, median", "its budget", 2}, percentile(worst, 0.5), float64(frameBudget), nanoseconds)
		t.add(row{name + ": Step, worst of all loads", "its budget", 2}, percentile(worst, 1), float64(frameBudget), nanoseconds)
		steps, worst = nil, nil
	}
	times := turns(5, overFrames, contender{prepare, func() { verify(w.load(store, heap)) }})
	t.add(row{name + ": in all", "the load in one piece", 1.25}, times[0], times[1], nanoseconds)
	addSteps(name)

	// Go's collector takes its share of any goroutine that allocates. This shows how much of a long step that is.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	turns(5, overFrames)
	addSteps(name + ", Go's collector off")
}

// writeLevels fills a folder with assets, and returns a plain save of the level and that of a played instance.
func writeLevels(dir string, actors int) (saved, played []byte) {
	random, heap := rand.New(rand.NewPCG(1, 2)), uobject.NewHeap()
	store := must(asset.OpenDir(heap, dir))
	furnish := func(actor *streamedActor) *streamedActor {
		actor.set(variedUnit(random, 1))
		for i := range streamedPerActor - 1 {
			part := uobject.Subobject[savedUnit](actor, fmt.Sprint("Part", i))
			part.set(movedUnit(random, 1))
			actor.Parts, part.Target = append(actor.Parts, part), &actor.savedUnit
		}
		return actor
	}
	check(store.Save(furnish(must(asset.Create[streamedActor](store, "/Actor")))))
	level, placed := must(asset.Create[streamedLevel](store, "/Level")), must(asset.Create[streamedLevel](store, "/Placed"))
	for i := range actors {
		name := fmt.Sprint("Actor", i)
		level.Actors = append(level.Actors, furnish(uobject.Subobject[streamedActor](level, name)))
		instance, _, err := prefab.New[streamedActor](placed, "/Actor", name)
		must(instance, err).Position = randomVec(random)
		placed.Actors = append(placed.Actors, instance)
	}
	check(store.Save(level))
	check(store.Save(placed))
	saved = saveInto(new(bytes.Buffer), level)

	check(store.Adopt(must(uobject.Duplicate(level, heap)), "/Text/Level"))
	check(store.Save(uobject.Find[streamedLevel](heap, "/Text/Level")))
	must(store.Convert(context.Background(), asset.TextForm, asset.ResaveOptions{Folder: "/Text"}))

	running, _, err := prefab.New[streamedLevel](heap, "/Level", "")
	var survivors []*streamedActor
	for i, actor := range must(running, err).Actors {
		if i%20 == 19 {
			uobject.Destroy(actor)
			continue
		}
		if i%5 == 0 {
			actor.Health /= 2
		}
		survivors = append(survivors, actor)
	}
	running.Actors = survivors
	played = saveInto(new(bytes.Buffer), running)

	ground := must(asset.Create[streamedLevel](store, "/Terrain"))
	for i := range scaled(1_000_000) {
		ground.Heights = append(ground.Heights, random.Float32(), random.Float32(), random.Float32(), random.Float32())
		ground.Labels = append(ground.Labels, fmt.Sprint("tile", i%1000))
	}
	check(store.Save(ground))
	return saved, played
}
