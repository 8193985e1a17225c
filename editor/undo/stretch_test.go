package undo_test

import (
	"slices"
	"testing"

	"github.com/marrow/marrow/editor/undo"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type train struct {
	uobject.Object
	Loads  []int
	Spare  *[]int
	Wagons []*train
	Times  map[string]int
}

var _ = uclass.Register[train]("stretch.Train", uobject.ObjectClass)

func newTrain() (*train, *undo.History) {
	heap := uobject.NewHeap()
	t := uobject.New[train](heap)
	heap.AddRoot(t)
	t.Loads, t.Spare = []int{1, 2, 3}, &[]int{1, 2, 3}
	return t, undo.New(heap, 10)
}

func TestAStretchOfASliceIsUndone(t *testing.T) {
	for bounds, next := range map[string][]int{
		"[1:2]": {1, 3}, "[3:3]": {1, 2, 3, 4}, "[0:0]": {0, 1, 2, 3}, "[ 0 : 2 ]": {7, 8, 9, 3}, "[0:3]": nil, "[2:3]": {1, 2, 5},
	} {
		tr, history := newTrain()
		err := history.Do("edit", func(tx *undo.Transaction) error {
			tx.Modify(tr, "Loads"+bounds, "Spare"+bounds)
			tr.Loads, *tr.Spare = slices.Clone(next), slices.Clone(next)
			return nil
		})
		if err != nil || history.Undo() != nil || !slices.Equal(tr.Loads, []int{1, 2, 3}) || !slices.Equal(*tr.Spare, tr.Loads) {
			t.Errorf("%s: %v; undone, they are %v and %v", bounds, err, tr.Loads, *tr.Spare)
		}
		if history.Redo() != nil || !slices.Equal(tr.Loads, next) || !slices.Equal(*tr.Spare, next) {
			t.Errorf("%s: redone, they are %v and %v", bounds, tr.Loads, *tr.Spare)
		}
	}
}

func TestAStretchKeepsWhatItHeldAlive(t *testing.T) {
	tr, history := newTrain()
	wagon := uobject.New[train](tr)
	tr.Wagons = []*train{tr, wagon}
	err := history.Do("remove", func(tx *undo.Transaction) error {
		tx.Modify(tr, "Wagons[1:2]")
		tr.Wagons = tr.Wagons[:1:1]
		gc.New(tr.Heap()).Collect()
		return nil
	})
	if err != nil || history.Undo() != nil || !slices.Equal(tr.Wagons, []*train{tr, wagon}) || !uobject.IsValid(wagon) {
		t.Errorf("got %v and %v", err, tr.Wagons)
	}
}

func TestBoundsAreCheckedAndAreAKeyInAMap(t *testing.T) {
	tr, history := newTrain()
	for path, fits := range map[string]bool{"Loads[2:4]": false, "Loads[2:1]": false, "Loads[-1:1]": false, "Loads[1:1]": true, "Loads[0:2]": true, "Times[12:30]": true} {
		err := history.Do("nothing", func(tx *undo.Transaction) error {
			tx.Modify(tr, path)
			return nil
		})
		if (err == nil) != fits || len(history.UndoNames()) > 0 {
			t.Errorf("%s: %v, with the steps %q", path, err, history.UndoNames())
		}
	}
}

func TestAStateOfAStretchSwaps(t *testing.T) {
	tr, _ := newTrain()
	state, err := uobject.StateOf(tr, "Loads[0:1]")
	tr.Loads = tr.Loads[1:]
	if err != nil || state.Swap() != nil || !slices.Equal(tr.Loads, []int{1, 2, 3}) {
		t.Errorf("got %v and %v", err, tr.Loads)
	}
}
