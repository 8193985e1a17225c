package modeltest_test

import (
	"bytes"
	"testing"
	"testing/fstest"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

func TestAPlaceholderDoesNotOutlastTheFailedReloadThatMadeIt(t *testing.T) {
	w := newWorld(t, 0, newContent(t))
	load := func() *Unit {
		ghost, _, err := serialize.Load[Unit](bytes.NewReader(w.files[0].data), w.heap)
		w.ok(err)
		return ghost
	}
	hero := func(properties, rest string) fstest.MapFS {
		return fstest.MapFS{"hero.lua": {Data: []byte(`class("mod.Hero", "model.Unit", {` + properties + `})` + rest)}}
	}
	w.ok(w.collector.Collect().Err, w.vm.Set("haunt", load), w.vm.Load(hero(`Gold = prop("int"), Friend = prop("model.Unit")`, "")))
	if w.vm.Load(hero(`Friend = prop("model.Unit"), Gold = prop("int")`, `spawn("mod.Hero"); haunt(); error("no")`)) == nil {
		t.Fatal("the reload did not fail")
	}
	if gold, err := uobject.Get(load(), "Gold"); gold != 13 {
		t.Errorf("Gold is %v, want 13; %v", gold, err)
	}
}

func TestAMarkOverFramesLeavesTheDeadTheirOuters(t *testing.T) {
	for steps := range 12 {
		heap := uobject.NewHeap()
		root, inner := uobject.New[Unit](heap), uobject.New[Unit](heap)
		root.Slots[0] = inner
		heap.AddRoot(root)
		collector := gc.New(heap, gc.Incremental())
		for range steps {
			collector.Step(0)
		}
		outer := uobject.New[Unit](heap) // which the mark does not know
		if err := uobject.Move(inner, outer, ""); err != nil {
			t.Fatal(err)
		}
		uobject.Destroy(outer)
		for range 12 {
			collector.Step(0)
			if err := gc.Check(heap); err != nil {
				t.Fatalf("made after %d steps: %v", steps, err)
			}
		}
	}
}
