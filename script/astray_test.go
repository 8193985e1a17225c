package script_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/marrow/marrow/editor/undo"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/uobject"
)

func TestAHandlerFollowsItsEventAnywhere(t *testing.T) {
	for name, move := range map[string]func(*world, *Knight) (back func()){
		"another object": func(w *world, k *Knight) func() {
			other := uobject.New[Knight](w.heap)
			w.heap.AddRoot(other)
			other.Rack, k.Rack = k.Rack, nil
			return func() { k.Rack, other.Rack = other.Rack, nil }
		},
		"a history": func(w *world, k *Knight) func() {
			history := undo.New(w.heap, 10)
			w.must(history.Do("clear", func(tx *undo.Transaction) error {
				tx.Modify(k)
				k.Rack = nil
				return nil
			}))
			return func() { w.must(history.Undo()) }
		},
		"Lua": func(w *world, k *Knight) func() {
			rack := k.Rack
			w.must(w.vm.Set("rack", rack))
			k.Rack = nil
			return func() { k.Rack = rack }
		},
	} {
		w := newWorld(t)
		k := newKnight(w)
		w.run("listen(k.Rack[1].Broken)")
		back := move(w, k)
		w.collect()
		w.collect()
		back()
		w.collect()
		if err := k.Rack[0].Broken.Broadcast(struct{}{}); err != nil {
			t.Errorf("moved to %s: %v", name, err)
		}
	}
}

func TestAHandlerSurvivesItsEventHoppingDuringAMark(t *testing.T) {
	for hop := range 40 {
		w := newWorld(t)
		k, other := newKnight(w), uobject.New[Knight](w.heap)
		w.heap.AddRoot(other)
		w.run(`listen(k.Rack[1].Broken); crowd = {}; for i = 1, 5000 do crowd[i] = spawn("game.Actor") end`)
		k.Rack, other.Rack = nil, k.Rack
		c := gc.New(w.heap, gc.Incremental())
		for step := 0; !c.Step(0); step++ {
			if step == hop {
				k.Rack, other.Rack = other.Rack, nil
			}
		}
		w.must(append(k.Rack, other.Rack...)[0].Broken.Broadcast(struct{}{}))
	}
}

func TestLostHandlersAreFreedInALargeHeap(t *testing.T) {
	w := newWorld(t)
	newKnight(w)
	w.run(`crowd = {}; for i = 1, 10000 do crowd[i] = spawn("game.Actor") end
		for i = 1, 500 do listen(k.Shield.Broken) end; k.Shield = {}`)
	if freed := w.collect() + w.collect(); freed != 500 {
		t.Errorf("%d were freed", freed)
	}
}

func TestASearchThroughLuaGoesInSteps(t *testing.T) {
	w := newWorld(t)
	w.run(`all = {}; for i = 1, 20000 do all[i] = {spawn("game.Actor", nil, "A" .. i)} end`)
	search, steps := gc.BeginWhyAlive(uobject.Find[Actor](w.heap, "A20000")), 0
	for ; !search.Step(0); steps++ {
		if steps == 10 {
			w.collect()
		}
	}
	if why := search.Result().String(); steps < 100 || !strings.Contains(why, "global all[20000][1]") {
		t.Errorf("%d steps found %s", steps, why)
	}
}

// collectInSteps counts the steps of a requested collection, each the smallest possible.
func collectInSteps(c *gc.Collector) (steps int) {
	for c.Request(); !c.Step(0); {
		steps++
	}
	return steps
}

func TestAnIncrementalCollectorFreesLostHandlers(t *testing.T) {
	for _, crowd := range []string{"0", "10000"} {
		w := newWorld(t)
		newKnight(w)
		w.run(`crowd = {}; for i = 1, ` + crowd + ` do crowd[i] = spawn("game.Actor") end
			for i = 1, 500 do listen(k.Shield.Broken) end; listen(k.Spare.Broken)`)
		c, before := gc.New(w.heap, gc.Incremental()), w.heap.Len()
		collectInSteps(c)
		w.run("k.Shield = {}")
		collectInSteps(c)
		if freed := before - w.heap.Len(); freed != 500 {
			t.Errorf("among %s, %d were freed", crowd, freed)
		}
	}
}

func TestHandlersAndTheirEventsAreReadInSteps(t *testing.T) {
	const n = 50_000
	for name, grow := range map[string]func(*world, *Knight){
		"a slice": func(_ *world, k *Knight) { k.Rack = append(make([]Shield, n), k.Rack...) },
		"a map": func(_ *world, k *Knight) {
			for i := range n {
				k.ByName[strconv.Itoa(i)] = Shield{}
			}
		},
		"handlers": func(w *world, _ *Knight) {
			w.run(`for i = 1, ` + strconv.Itoa(n) + ` do k.Shield.Broken:Bind(k, print) end`)
		},
	} {
		w := newWorld(t)
		k := newKnight(w)
		w.run("listen(k.Rack[2].Broken)")
		grow(w, k)
		c := gc.New(w.heap, gc.Incremental())
		if steps := collectInSteps(c); steps < n/512 || c.Last().Cycle != 1 || w.heap.Len() != 2 {
			t.Errorf("%s: %d steps left %d objects: %v", name, steps, w.heap.Len(), c.Last())
		}
	}
}

func TestAHandlerSurvivesItsEventHoppingAtEveryStep(t *testing.T) {
	w := newWorld(t)
	k, other := newKnight(w), uobject.New[Knight](w.heap)
	w.heap.AddRoot(other)
	w.run(`listen(k.Rack[1].Broken)`)
	k.Rack = append(make([]Shield, 2000), k.Rack[0])
	c := gc.New(w.heap, gc.Incremental())
	for range 10 {
		for c.Request(); !c.Step(0); {
			k.Rack, other.Rack = other.Rack, k.Rack
		}
	}
	w.must(append(k.Rack, other.Rack...)[2000].Broken.Broadcast(struct{}{}))
}
