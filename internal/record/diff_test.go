package record

import (
	"math"
	"slices"
	"testing"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
)

type link struct {
	N           int
	Left, Right *link
}

type sheet struct {
	Stats struct{ Armor, Speed int }
	Slots [3]int
	Bag   map[string][2]int
	Odd   map[float64]int
	Rolls []int
	Next  *link
	Hint  string `uprop:"transient"`
}

func leaves(a, b sheet, opens func(difference) bool) (paths []string) {
	diff(prop.Comparer{}, core.ReachSaved, core.TypeFor[sheet](), mem.AddrOf(&a), mem.AddrOf(&b), opens, func(d difference) {
		switch path := d.Path.Brief(nil); {
		case d.A.IsNil():
			paths = append(paths, "+"+path)
		case d.B.IsNil():
			paths = append(paths, "-"+path)
		default:
			paths = append(paths, path)
		}
	})
	return paths
}

func TestDiffListsLeavesInOrder(t *testing.T) {
	a := sheet{Bag: map[string][2]int{"gem": {}, "key": {}, "rope": {}}, Rolls: []int{1, 2}, Next: &link{}}
	b := sheet{Bag: map[string][2]int{"axe": {}, "key": {}, "rope": {0, 1}}, Rolls: []int{1, 3}, Next: &link{N: 1}, Hint: "no"}
	b.Stats.Speed, b.Slots[2], b.Odd = 1, 1, map[float64]int{math.NaN(): 1}
	inPlace := func(d difference) bool { return d.Type.Kind != core.Slice && d.Type.Kind != core.Pointer }
	want := []string{"Stats.Speed", "Slots[2]", "+Bag[axe]", "-Bag[gem]", "Bag[rope][1]", "Odd", "Rolls", "Next"}
	if got := leaves(a, b, inPlace); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	want[6], want[7] = "Rolls[1]", "Next.N"
	if got := leaves(a, b, func(difference) bool { return true }); !slices.Equal(got, want) {
		t.Errorf("with all opened, got %q", got)
	}
}
