package script_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/marrow/marrow/uobject"
)

// TestReloadsAgainstAModel moves properties along a chain of classes, removes
// them and puts them back, in reloads that use each class as they go, collect,
// and often fail. An object never loses a number that it was given.
func TestReloadsAgainstAModel(t *testing.T) {
	const classes, properties = 3, 5
	type slot struct{ object, property int }
	for seed := range uint64(10) {
		w, r := newWorld(t), rand.New(rand.NewPCG(seed, 10))
		values := map[slot]int{}
		var inForce []int // for each property, the class that declares it; classes stands for none
		for round := range 40 {
			declaredBy := make([]int, properties)
			for p := range declaredBy {
				declaredBy[p] = r.IntN(classes + 1)
			}
			var sources []string
			for c := range classes {
				var props strings.Builder
				for _, p := range r.Perm(properties) {
					if declaredBy[p] == c {
						fmt.Fprintf(&props, "P%d = prop(%q), ", p, []string{"int", "number", "int16"}[r.IntN(3)])
					}
				}
				parent := []string{"game.Actor", "m.C0", "m.C1"}[c]
				source := fmt.Sprintf(`class("m.C%d", %q, {%s}); o%[1]d = o%[1]d or spawn("m.C%[1]d") `, c, parent, &props)
				sources = append(sources, source+[]string{"", `spawn("m.C0")`, `spawn("m.C2"); collect()`}[r.IntN(3)])
			}
			written, writes := maps.Clone(values), fmt.Sprintf("-- round %d\n", round)
			if s := (slot{r.IntN(classes), r.IntN(properties)}); declaredBy[s.property] <= s.object {
				written[s] = 1 + r.IntN(99)
				writes += fmt.Sprintf("o%d.P%d = %d ", s.object, s.property, written[s])
			}
			if round > 0 && r.IntN(3) == 0 {
				w.fails(w.vm.Load(files(append(sources, writes+"error('half')")...)), "half")
			} else {
				w.load(append(sources, writes)...)
				values, inForce = written, declaredBy
			}
			w.collect()
			for c := range classes {
				for p := range properties {
					got, err := uobject.Get(w.actor(fmt.Sprint("o", c)), fmt.Sprint("P", p))
					has, want := inForce[p] <= c, fmt.Sprint(values[slot{c, p}])
					if has != (err == nil) || has && fmt.Sprint(got) != want {
						t.Fatalf("seed %d, round %d: o%d.P%d is %v, %v; want %s", seed, round, c, p, got, err, want)
					}
				}
			}
		}
	}
}
