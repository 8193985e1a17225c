package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"slices"

	"github.com/marrow/marrow/cast"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

func init() { suites["cast"] = benchCasts }

// A sweep goes once over the objects, and returns a sum that its peer must match.
type sweep func([]uobject.Any) int

func benchCasts(t *table) {
	mixes := []struct {
		name    string
		classes []*uclass.Class
		target  float64
	}{
		{"one class", unitClasses[:1], 1},
		{"all hits, 8 classes", unitClasses, 0.6},
		{"mixed, 16 classes", slices.Concat(unitClasses, propClasses), 0.6},
		{"all misses, 8 classes", propClasses, 1},
	}
	for _, n := range []int{1024, scaled(1_000_000)} {
		for _, mix := range mixes {
			objects, name := spawnMix(mix.classes, n), fmt.Sprintf("%s, %d objects", mix.name, n)
			raceSweeps(t, row{"To: " + name, "assertion and accessor", mix.target}, objects, sumByTo, sumByAccessor)
			raceSweeps(t, row{"To: " + name, "type switch", 0}, objects, sumByTo, sumBySwitch)
			raceSweeps(t, row{"IsA: " + name, "interface assertion", 1}, objects, counterOf(unitClass), countByAssertion)
			if len(mix.classes) == 1 {
				raceSweeps(t, row{"To: " + name, "exact-type assertion (the floor)", 0}, objects, sumByTo, sumByExactType)
			}
		}
	}
	benchDepths(t)
}

func benchDepths(t *table) {
	flagged, unflagged := depthClasses[1], depthClasses[2]
	for _, depth := range []int{2, 8, 24} {
		objects, name := spawnMix(depthClasses[depth:depth+1], 1024), fmt.Sprintf("IsA at depth %d", depth)
		raceSweeps(t, row{name + ", by flag", "super walk", 0}, objects, counterOf(flagged), walkerTo(flagged))
		raceSweeps(t, row{name + ", by chain", "super walk", 0}, objects, counterOf(unflagged), walkerTo(unflagged))
		raceSweeps(t, row{name + ", by chain", "interface assertion", 1}, objects, counterOf(unflagged), countDepth2)
	}
	shallow := spawnMix(depthClasses[2:3], 1024)
	raceSweeps(t, row{"IsA at depth 24", "IsA at depth 2", 1.05}, spawnMix(depthClasses[24:], 1024),
		counterOf(unflagged), func([]uobject.Any) int { return countByIsA(shallow, unflagged) })
}

func spawnMix(classes []*uclass.Class, n int) []uobject.Any {
	heap, random := uobject.NewHeap(), rand.New(rand.NewPCG(1, 2))
	objects := make([]uobject.Any, n)
	for i := range objects {
		objects[i] = must(uobject.NewOf(classes[random.IntN(len(classes))], heap))
		if u := cast.To[unit](objects[i]); u != nil {
			u.Health = 1 + i%7
		}
	}
	return objects
}

func raceSweeps(t *table, r row, objects []uobject.Any, ours, peer sweep) {
	if a, b := ours(objects), peer(objects); a != b {
		log.Panicf("%s: ours gives %d, the peer %d", r.name, a, b)
	}
	passes := max(1, scaled(1_000_000)/len(objects))
	repeat := func(s sweep) func() {
		return func() {
			for range passes {
				s(objects)
			}
		}
	}
	t.race(r, 21, passes*len(objects), repeat(ours), repeat(peer))
}

func sumByTo(objects []uobject.Any) (sum int) {
	for _, obj := range objects {
		if u := cast.To[unit](obj); u != nil {
			sum += u.Health
		}
	}
	return sum
}

func sumByAccessor(objects []uobject.Any) (sum int) {
	for _, obj := range objects {
		if u, ok := obj.(hasUnit); ok {
			sum += u.asUnit().Health
		}
	}
	return sum
}

func sumBySwitch(objects []uobject.Any) (sum int) {
	for _, obj := range objects {
		switch u := obj.(type) {
		case *unit0:
			sum += u.Health
		case *unit1:
			sum += u.Health
		case *unit2:
			sum += u.Health
		case *unit3:
			sum += u.Health
		case *unit4:
			sum += u.Health
		case *unit5:
			sum += u.Health
		case *unit6:
			sum += u.Health
		case *unit7:
			sum += u.Health
		}
	}
	return sum
}

func sumByExactType(objects []uobject.Any) (sum int) {
	for _, obj := range objects {
		if u, ok := obj.(*unit0); ok {
			sum += u.Health
		}
	}
	return sum
}

func counterOf(class *uclass.Class) sweep {
	return func(objects []uobject.Any) int { return countByIsA(objects, class) }
}

//go:noinline
func countByIsA(objects []uobject.Any, class *uclass.Class) (n int) {
	for _, obj := range objects {
		if cast.IsA(obj, class) {
			n++
		}
	}
	return n
}

func countByAssertion(objects []uobject.Any) (n int) {
	for _, obj := range objects {
		if _, ok := obj.(hasUnit); ok {
			n++
		}
	}
	return n
}

func countDepth2(objects []uobject.Any) (n int) {
	for _, obj := range objects {
		if _, ok := obj.(interface{ isDepth2() }); ok {
			n++
		}
	}
	return n
}

func walkerTo(class *uclass.Class) sweep {
	return func(objects []uobject.Any) (n int) {
		for _, obj := range objects {
			for c := obj.UObject().Class(); c != nil; c = c.Super() {
				if c == class {
					n++
					break
				}
			}
		}
		return n
	}
}
