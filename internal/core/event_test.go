package core

import (
	"slices"
	"testing"
)

// listeners returns objects that are only as whole as weak references need.
func listeners(n int) []*Header {
	heap := new(Heap)
	list := make([]*Header, n)
	for i := range list {
		list[i] = &Header{Heap: heap, Index: heap.newSlot(), Flags: Alive}
		*heap.Slot(list[i].Index) = Slot{Object: list[i], generation: 1}
	}
	return list
}

func TestAnUnbindingComesBackInItsPlace(t *testing.T) {
	for _, size := range []int{3, 100} {
		var e Event
		crowd := listeners(size)
		for _, h := range crowd {
			e.Add(&Binding{Listener: MakeWeak(h), Function: "Hear"})
		}
		want, second := e.Named(), e.Bindings[1]

		e.UnbindForNow(crowd[1]).TakeBack()
		unbinding := e.UnbindForNow(crowd[1])
		if e.Has(second) || len(e.Named()) != size-1 {
			t.Errorf("of %d: it is still bound", size)
		}
		e.Replace(e.Unspent())
		unbinding.TakeBack()
		if !e.Has(second) || !slices.Equal(e.Named(), want) {
			t.Errorf("of %d: it is not back in its place", size)
		}

		e.UnbindForNow(crowd[1]).Confirm()
		if len(e.Unspent()) != size-1 {
			t.Errorf("of %d: it keeps its place for good", size)
		}
	}
}

func TestAListenerThatComesAndGoesLeavesNothingToSearch(t *testing.T) {
	var e Event
	crowd := listeners(1000)
	for _, h := range crowd {
		e.Add(&Binding{Listener: MakeWeak(h)})
	}
	for range 3000 {
		b := &Binding{Listener: MakeWeak(crowd[0])}
		e.Add(b)
		e.Unbind(crowd[0])
		if left := len(e.index.places[b.group()]); left != 0 || len(e.Bindings) > 2*len(crowd) {
			t.Fatalf("%d places are indexed, in a list of %d", left, len(e.Bindings))
		}
	}
}
