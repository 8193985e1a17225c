package prop_test

import (
	"math"
	"slices"
	"sync"
	"testing"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Compared struct{ uobject.Object }

// A module without a class is foreign, and pointers to its types would be shared.
var _ = uclass.Register[Compared]("prop.Compared", uobject.ObjectClass)

type link struct {
	N           int
	Left, Right *link
}

func equalAs[T any](r core.Reach, a, b T) bool {
	return prop.Comparer{}.Equal(r, core.TypeFor[T](), mem.AddrOf(&a), mem.AddrOf(&b))
}

// ring returns n links, each of which points twice to the next.
func ring(n int) []link {
	links := make([]link, n)
	for i := range links {
		links[i].Left, links[i].Right = &links[(i+1)%n], &links[(i+1)%n]
	}
	return links
}

func TestEqualTakesCyclesAndSharedPointers(t *testing.T) {
	const n = 50_000 // too deep to recurse, and too long to compare pair by pair
	a, b := ring(n), ring(n+1)
	if !equalAs(core.ReachUnsaved, &a[0], &b[0]) {
		t.Error("rings that read alike differ")
	}
	b[n].N = 1
	if equalAs(core.ReachUnsaved, &a[0], &b[0]) {
		t.Error("a difference at the far end is missed")
	}
	first, second := map[string]any{}, map[string]any{}
	first["self"], second["self"] = []any{first, first}, []any{second, second}
	if !equalAs(core.ReachUnsaved, first, second) {
		t.Error("maps that hold themselves differ")
	}
}

type guarded struct {
	Mu sync.Mutex
	N  int
}

func TestEqualEntersAsFarAsReach(t *testing.T) {
	a, b := new(guarded), new(guarded)
	a.Mu.Lock()
	if !equalAs(core.ReachSaved, a, b) || equalAs(core.ReachUnsaved, a, b) || !equalAs(core.ReachUnsaved, a, a) {
		t.Error("want a saved value entered, and a service equal only to itself")
	}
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

func leaves(a, b sheet, opens func(prop.Difference) bool) (paths []string) {
	prop.Comparer{}.Diff(core.ReachSaved, core.TypeFor[sheet](), mem.AddrOf(&a), mem.AddrOf(&b), opens, func(d prop.Difference) {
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
	inPlace := func(d prop.Difference) bool { return d.Type.Kind != core.Slice && d.Type.Kind != core.Pointer }
	want := []string{"Stats.Speed", "Slots[2]", "+Bag[axe]", "-Bag[gem]", "Bag[rope][1]", "Odd", "Rolls", "Next"}
	if got := leaves(a, b, inPlace); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	want[6], want[7] = "Rolls[1]", "Next.N"
	if got := leaves(a, b, func(prop.Difference) bool { return true }); !slices.Equal(got, want) {
		t.Errorf("with all opened, got %q", got)
	}
}
