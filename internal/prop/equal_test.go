package prop_test

import (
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
