package main

import (
	"fmt"
	"reflect"
	"runtime"
	"testing"

	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

func init() { suites["spawn"] = benchSpawn }

type projectile struct {
	uobject.Object
	Position, Velocity [3]float32
	Damage             int
	Sprite             string
	Owner              *projectile
}

var _ = uclass.Register[projectile]("bench.projectile", uobject.ObjectClass,
	uclass.Defaults(func(p *projectile) { p.Damage, p.Sprite = 10, "arrow" }))

// Both sides keep what they make, as a game does, and start from a collected Go heap.
func benchSpawn(t *table) {
	kept := make([]*projectile, scaled(100_000))
	var heap *uobject.Heap
	var level *uobject.Object
	reset := func() {
		clear(kept)
		heap = uobject.NewHeap()
		level = uobject.New[uobject.Object](heap)
		runtime.GC()
	}
	spawnIn := func(outer uobject.Outer) {
		for i := range kept {
			kept[i] = uobject.New[projectile](outer)
		}
	}
	ours, inside := contender{reset, func() { spawnIn(heap) }}, contender{reset, func() { spawnIn(level) }}
	peer := contender{reset, func() {
		for i := range kept {
			kept[i] = new(projectile)
			kept[i].Damage, kept[i].Sprite = 10, "arrow"
		}
	}}
	times := turns(41, ours, inside, peer)
	n := float64(len(kept))
	t.add(row{"New", "new of the same struct", 2}, times[0]/n, times[2]/n, nanoseconds)
	t.add(row{"New inside an object", "new of the same struct", 2}, times[1]/n, times[2]/n, nanoseconds)
	// What else Go's heap holds decides how many of its collections fall inside each side's run.
	for _, mebibytes := range []int{4, 8, 12, 64} {
		ballast := make([]byte, mebibytes<<20)
		times := turns(41, ours, peer)
		runtime.KeepAlive(ballast)
		name := fmt.Sprintf("New, beside %d MiB of other data", mebibytes)
		t.add(row{name, "new of the same struct", 2}, times[0]/n, times[1]/n, nanoseconds)
	}
	allocations := testing.AllocsPerRun(len(kept), func() { kept[0] = uobject.New[projectile](heap) })
	t.add(row{"allocations of a New", "the goal", 1}, allocations, 1, func(n float64) string { return fmt.Sprint(n) })
	t.add(row{"the header", "the goal", 1}, float64(reflect.TypeFor[uobject.Object]().Size()), 56, byteSize)
}
