package codec_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Link struct {
	uobject.Object
	N      int
	Next   *Link
	loaded bool
}

func (l *Link) PostLoad() error {
	l.loaded = true
	return nil
}

var _ = uclass.Register[Link]("codec.Link", uobject.ObjectClass)

func beginChain(t *testing.T, heap *uobject.Heap, links int) *codec.Loading {
	var first *Link
	source := uobject.NewHeap()
	for n := range links {
		next := first
		first = uobject.New[Link](source)
		first.N, first.Next = n, next
	}
	var file bytes.Buffer
	if err := serialize.Save(&file, first); err != nil {
		t.Fatal(err)
	}
	return codec.Begin(file.Bytes(), codec.Request{Heap: handle.Heap(heap), Want: core.TypeFor[Link](), Config: codec.Configure[serialize.Archive, serialize.Option]()})
}

func TestLoadStopsAfterAnyItemAndTheGameGoesOn(t *testing.T) {
	heap := uobject.NewHeap()
	collector := gc.New(heap)
	loading, steps := beginChain(t, heap, 100), 0
	for ; !loading.Step(1); steps++ {
		litter := uobject.New[uobject.Object](heap)
		collector.Collect()
		if uobject.IsValid(litter) {
			t.Fatal("the load kept an object of the game's")
		}
	}
	collector.Collect()
	root, _, err := loading.Result()
	if err != nil || steps < 300 {
		t.Fatalf("%d steps, and the error %v", steps, err)
	}
	want := 99
	for at := handle.PublicObject(root).(*Link); at != nil && uobject.IsValid(at) && at.loaded && at.N == want; at = at.Next {
		want--
	}
	if want != -1 {
		t.Errorf("link %d is wrong", want)
	}
}

func TestCancelDestroysOnlyTheLoadsObjects(t *testing.T) {
	heap := uobject.NewHeap()
	loading := beginChain(t, heap, 100)
	loading.Step(50)
	own := uobject.New[Link](heap)
	loading.Cancel()
	if left := slices.Collect(uobject.All[Link](heap)); len(left) != 1 || left[0] != own {
		t.Errorf("%d objects are left", len(left))
	}
}
