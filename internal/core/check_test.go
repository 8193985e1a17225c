package core

import (
	"strings"
	"testing"
)

func TestCheckComparesTheHeapsCounts(t *testing.T) {
	for want, heap := range map[string]*Heap{
		"lists 1 objects, but has 0": {count: 1},
		"lists 1 roots, but has 0":   {roots: map[*Header]int{new(Header): 1}},
		"lists 1 names, but has 0":   {names: map[nameKey]*Header{{name: "A"}: new(Header)}},
	} {
		if err := heap.Check(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	heap := new(Heap)
	heap.doomed = []*Header{{Heap: heap}}
	if err := heap.Check(); err == nil || !strings.Contains(err.Error(), "lists 1 dead objects, but has 0") {
		t.Errorf("got %v", err)
	}
}
