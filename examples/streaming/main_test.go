package main

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/marrow/marrow/gc"
)

func TestRun(t *testing.T) {
	var out strings.Builder
	if err := run(&out, 10, 200); err != nil {
		t.Fatal(err)
	}
	want := regexp.MustCompile(`^Regions of 41 objects.*\nFrame times.*\nin one piece( +[\d.]+ ms){4}\nover frames( +[\d.]+ ms){4}\n$`)
	if !want.MatchString(out.String()) {
		t.Errorf("got:\n%s", &out)
	}
}

// With no time at all for loads, the player outruns each, and others are cancelled half way.
func TestFelledTreesStayFelledAndMemoryStaysFlat(t *testing.T) {
	const trees = 20
	dir := t.TempDir()
	if err := writeContent(dir, trees); err != nil {
		t.Fatal(err)
	}
	for _, loadBudget := range []time.Duration{0, budget, noBudget} {
		w, err := play(dir, 300, loadBudget, gc.Incremental(), gc.Pace(0, 1))
		if err != nil {
			t.Fatal(err)
		}
		if most := (2*goesAt - 1) * (2*goesAt - 1) * trees * (1 + fruitsPerTree); w.mostObjects > most {
			t.Errorf("there were %d objects at once, and the regions in reach have %d", w.mostObjects, most)
		}
		missing := 0
		for x := -radius; x <= radius; x++ {
			for y := -radius; y <= radius; y++ {
				w.world.request(Cell{x, y})
				region, err := w.world.RegionAt(Cell{x, y})
				if err != nil {
					t.Fatal(err)
				}
				missing += trees - len(region.Trees)
			}
		}
		if missing != w.felled || missing == 0 {
			t.Errorf("%d trees are missing, and %d were felled", missing, w.felled)
		}
		if err := gc.Check(w.world.Heap()); err != nil {
			t.Error(err)
		}
	}
}
