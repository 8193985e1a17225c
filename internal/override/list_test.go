package override

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/marrow/marrow/internal/wire"
)

var listType = &wire.Type{Kind: wire.Slice, Elem: wire.AnyObject}

// list makes a slice of references, in which 0 is nil.
func list(numbers []int) *wire.Value {
	v := &wire.Value{Type: listType}
	for _, n := range numbers {
		v.Items = append(v.Items, wire.Value{Type: wire.AnyObject, Number: uint64(n), Nil: n == 0})
	}
	return v
}

func numbers(items []wire.Value) (all []int) {
	for _, item := range items {
		all = append(all, int(item.Number))
	}
	return all
}

func TestListsTakeBothSidesEdits(t *testing.T) {
	for _, c := range []struct {
		name                     string
		today, base, saved, want []int
	}{
		{"both append", []int{1, 2, 3}, []int{1, 2}, []int{1, 2, 9}, []int{1, 2, 3, 9}},
		{"both append the same", []int{1, 3}, []int{1}, []int{1, 3}, []int{1, 3}},
		{"both remove", []int{2, 3}, []int{1, 2, 3}, []int{1, 2}, []int{2}},
		{"a hole stays in its place", []int{7, 1, 2, 3}, []int{1, 2, 3}, []int{1, 0, 3}, []int{7, 1, 0, 3}},
		{"the anchor is gone", []int{1, 3}, []int{1, 2, 3}, []int{1, 9, 2, 3}, []int{1, 9, 3}},
		{"what was moved is gone", []int{1, 2}, []int{1, 2, 3}, []int{3, 1, 2}, []int{1, 2}},
		{"the prefab's order", []int{3, 2, 1}, []int{1, 2, 3}, []int{1, 2, 3, 9}, []int{3, 2, 1, 9}},
		{"edits alone", []int{1, 2, 3}, []int{2}, []int{9}, []int{1, 3, 9}},
	} {
		if got := numbers(mergeList(list(c.today), list(c.base), list(c.saved))); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestTrimmedEditsGiveTheListBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 2000 {
		spread := 1 + round%2*1000
		var base []int
		for i := range 20 + random.IntN(200) {
			base = append(base, (i+1)*spread)
		}
		for range round % 3 {
			base[random.IntN(len(base))] = []int{0, base[0]}[random.IntN(2)]
		}
		saved, edits := slices.Clone(base), random.IntN(6)
		for range edits {
			switch at, last := random.IntN(len(saved)), len(saved)-1; random.IntN(5) {
			case 0:
				saved[at] = 0
			case 1:
				saved = slices.Delete(saved, at, at+1)
			case 2:
				saved[at], saved = saved[last], saved[:last]
			case 3:
				saved = slices.Insert(saved, at, random.IntN(300)*spread)
			case 4:
				saved[at], saved[last] = saved[last], saved[at]
			}
		}
		was, is := list(base), list(saved)
		trimList(was, is)
		if got := numbers(mergeList(list(base), was, is)); !slices.Equal(got, saved) {
			t.Fatalf("round %d: got %v, want %v", round, got, saved)
		}
		if len(is.Items) > 5+12*edits {
			t.Fatalf("round %d: %d edits take %d elements", round, edits, len(is.Items))
		}
	}
}
