package main

import (
	"fmt"
	"runtime"
	"slices"
	"testing/fstest"
	"time"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/script"
	"github.com/marrow/marrow/uobject"
)

func init() { suites["frames"] = benchFrames }

const frameBudget = time.Millisecond

func benchFrames(t *table) {
	benchDestroying(t)
	benchScriptedFrames(t)
	benchDropping(t)
	benchWholeCycle(t)
	benchAll(t)
}

// A run is what happened in some frames of a game.
type run struct {
	frames, steps []float64
	idle          []float64 // a loop that only watches the clock for as long, after each frame
	busy          []float64 // the steps that had work to do
	peaks         [2]int    // the most objects, in the second and the last quarter
	confirms      []float64
}

// play gives a collector a millisecond after each of the game's frames.
func play(heap *uobject.Heap, collector *gc.Collector, frames int, game func(frame int)) (r run) {
	collector.Collect()
	runtime.GC()
	confirmed := 0
	for frame := range frames {
		start := time.Now()
		game(frame)
		played := time.Now()
		collector.Step(frameBudget)
		step := time.Since(played)
		r.frames, r.steps = append(r.frames, float64(time.Since(start))), append(r.steps, float64(step))
		r.idle = append(r.idle, watchClock())
		if step > frameBudget/10 {
			r.busy = append(r.busy, float64(step))
		}
		if stats := collector.Last(); stats.Confirm > 0 && stats.Cycle != confirmed {
			r.confirms, confirmed = append(r.confirms, float64(stats.Confirm)), stats.Cycle
		}
		if quarter := 4 * frame / frames; quarter%2 == 1 {
			r.peaks[quarter/2] = max(r.peaks[quarter/2], heap.Len())
		}
	}
	return r
}

// watchClock shows how far the machine, and Go's own collector, overrun a budget by themselves.
func watchClock() float64 {
	start := time.Now()
	for time.Since(start) < frameBudget {
	}
	return float64(time.Since(start))
}

func (t *table) addSmoothness(name string, r run) {
	steps := slices.Clone(r.steps)
	t.add(row{name + ": Step, 99.9th percentile", "its budget", 1.25}, percentile(steps, 0.999), float64(frameBudget), nanoseconds)
	t.add(row{name + ": Step, 99.9th percentile", "a loop that only watches the clock", 0}, percentile(steps, 0.999), percentile(r.idle, 0.999), nanoseconds)
	t.add(row{name + ": Step, 99th percentile", "its budget", 0}, percentile(steps, 0.99), float64(frameBudget), nanoseconds)
	t.add(row{name + ": Step, worst", "its budget", 0}, percentile(steps, 1), float64(frameBudget), nanoseconds)
	t.note(name+": steps with work, and confirming pauses", fmt.Sprintf("%d of %d; %d", len(r.busy), len(r.steps), len(r.confirms)))
	count := func(n float64) string { return fmt.Sprintf("%.0f", n) }
	t.add(row{name + ": most objects, in the last quarter", "in the second", 1.1}, float64(r.peaks[1]), float64(r.peaks[0]), count)
}

// Each frame moves 10,000 actors, and destroys and replaces a thousandth of the objects.
func benchDestroying(t *table) {
	game := func(opts ...gc.Option) run {
		heap := uobject.NewHeap()
		s := newScene(heap, scaled(1_000_000))
		return play(heap, gc.New(heap, opts...), scaled(6000), func(frame int) {
			s.move(frame)
			s.replace(scaled(1_000_000) / 1000)
		})
	}
	whole, incremental := game(), game(gc.Incremental())
	if *plot != "" {
		check(writePlot(*plot, whole.frames, incremental.frames))
	}
	t.addSmoothness("1000000 objects, destroying", incremental)
	t.add(row{"1000000 objects, destroying: worst frame", "without Incremental", 0}, slices.Max(incremental.frames), slices.Max(whole.frames), nanoseconds)
}

const swarmSource = `
class("bench.Drone", "bench.sceneActor")
local drones, at = {}, 0
function replace(n, of)
	for _ = 1, n do
		at = at % of + 1
		if drones[at] then destroy(drones[at]) end
		local drone = spawn("bench.Drone")
		drone.memory = {friend = drones[at - 1], seen = 0}
		drones[at] = drone
	end
end
`

func benchScriptedFrames(t *table) {
	heap, n := uobject.NewHeap(), scaled(100_000)
	vm := must(script.New(heap, script.Budget(1<<40)))
	check(vm.Load(fstest.MapFS{"swarm.lua": {Data: []byte(swarmSource)}}))
	must(vm.Call("replace", n, n))
	t.addSmoothness("100000 scripted objects, destroying", play(heap, gc.New(heap, gc.Incremental()), scaled(6000), func(int) {
		must(vm.Call("replace", max(n/1000, 1), n))
	}))
}

// Each frame drops a thousandth of the objects, and makes as many.
func benchDropping(t *table) {
	for _, c := range []struct {
		name   string
		target float64
		drop   func(s *scene, n int)
	}{
		{"of one class", 0.15, (*scene).dropParts},
		{"of all classes", 0.4, (*scene).dropAll},
	} {
		heap := uobject.NewHeap()
		s, collector := newScene(heap, scaled(1_000_000)), gc.New(heap, gc.Incremental())
		game := func(int) { c.drop(s, scaled(1_000_000)/1000) }
		r := play(heap, collector, scaled(3000), game)
		// The peer finds as much garbage as a cycle does at the default pace.
		whole := turns(3, contender{func() {
			for frame := range scaled(500) {
				game(frame)
			}
		}, func() { collector.Collect() }})[0]
		allLive := turns(3, contender{run: func() { collector.Collect() }})[0]
		name := fmt.Sprintf("1000000 objects, dropping garbage %s: longest of %d pauses", c.name, len(r.confirms))
		t.add(row{name, "Collect, with that garbage", c.target}, slices.Max(r.steps), whole, nanoseconds)
		t.add(row{name, "Collect, with none", 0}, slices.Max(r.steps), allLive, nanoseconds)
	}
}

func benchWholeCycle(t *table) {
	heap := uobject.NewHeap()
	s, stepped, whole := newScene(heap, scaled(1_000_000)), gc.New(heap, gc.Incremental()), gc.New(heap)
	prepare := func() {
		s.replace(scaled(10_000))
		runtime.GC()
	}
	times := turns(7, contender{prepare, func() {
		for stepped.Request(); !stepped.Step(frameBudget); {
		}
	}}, contender{prepare, func() { whole.Collect() }})
	t.add(row{"1000000 objects: a whole incremental cycle", "Collect", 1.5}, times[0], times[1], nanoseconds)
}

func benchAll(t *table) {
	heap := uobject.NewHeap()
	newScene(heap, scaled(1_000_000))
	for range 10 {
		uobject.New[sceneEffect](heap)
	}
	objects := slices.Collect(uobject.AllOf(heap, uobject.ObjectClass))
	t.race(row{"All, 10 among 1000000", "type assertions on a slice of them all", 0}, 9, 1, func() {
		for effect := range uobject.All[sceneEffect](heap) {
			effect.playing = true
		}
	}, func() {
		for _, obj := range objects {
			if effect, is := obj.(*sceneEffect); is {
				effect.playing = true
			}
		}
	})
}

// move is a frame's own work, on four levels in turn.
func (s *scene) move(frame int) {
	for i := range 4 {
		for _, a := range s.levels[(4*frame+i)%len(s.levels)].Actors {
			if a.Target != nil && uobject.IsValid(a.Target) {
				a.Transform[0] += (a.Target.Transform[0] - a.Transform[0]) / 60
			}
			a.Transform[1]++
		}
	}
}

// dropParts gives n actors a new part in place of an old one.
func (s *scene) dropParts(n int) {
	for range n {
		level := s.levels[s.random.IntN(len(s.levels))]
		a := level.Actors[s.random.IntN(len(level.Actors))]
		part := uobject.New[scenePart](a)
		part.Owner, part.Mesh, a.Parts[0] = a, a.Parts[0].Mesh, part
	}
}

// dropAll replaces actors, with their parts, and drops a mesh and a level.
func (s *scene) dropAll(n int) {
	for range (n + objectsPerActor - 1) / objectsPerActor {
		level := s.levels[s.random.IntN(len(s.levels))]
		i := s.random.IntN(len(level.Actors))
		level.Actors[i].Target = nil
		level.Actors[i] = s.spawn(level)
	}
	uobject.New[sceneMesh](s.levels[0])
	uobject.New[sceneLevel](s.levels[0])
}
