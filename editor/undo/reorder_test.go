package undo_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/marrow/marrow/editor/undo"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Rack struct {
	uobject.Object
	Numbers []int
	Words   []string
	Crates  []Crate
	Racks   []*Rack
}

type Crate struct {
	Label   string
	Weights []int
}

var _ = uclass.Register[Rack]("undo.Rack", uobject.ObjectClass)

func TestAListThatKeepsItsLengthMayStillHaveShifted(t *testing.T) {
	heap := uobject.NewHeap()
	a, b, c := uobject.New[Rack](heap), uobject.New[Rack](heap), uobject.New[Rack](heap)
	for name, edit := range map[string]func(*Rack){
		"a number":        func(r *Rack) { r.Numbers[0] = 9 },
		"a string":        func(r *Rack) { r.Words[0] = "z" },
		"a field":         func(r *Rack) { r.Crates[0].Label = "z" },
		"an inner number": func(r *Rack) { r.Crates[0].Weights[0] = 9 },
		"an inner slice":  func(r *Rack) { r.Crates[0].Weights = []int{1, 9} },
		"a reference":     func(r *Rack) { r.Racks[0] = c },
	} {
		r, history := uobject.New[Rack](heap), undo.New(heap, 1)
		r.Numbers, r.Words, r.Racks = []int{1, 2}, []string{"a", "b"}, []*Rack{a, b}
		r.Crates = []Crate{{"a", []int{1}}, {"b", []int{2}}}
		look := func() string { return fmt.Sprint(r.Numbers, r.Words, r.Crates, r.Racks[0].Name(), r.Racks[1].Name()) }
		err := history.Do(name, func(tx *undo.Transaction) error {
			tx.Modify(r)
			edit(r)
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		slices.Reverse(r.Numbers)
		slices.Reverse(r.Words)
		slices.Reverse(r.Crates)
		slices.Reverse(r.Racks)
		want := look()
		if err := history.Undo(); err == nil || look() != want {
			t.Errorf("%s: undo gives %s, want %s and a refusal: %v", name, look(), want, err)
		}
	}
}

func TestAnElementThatWasChangedInPlaceGoesBack(t *testing.T) {
	heap := uobject.NewHeap()
	r, history := uobject.New[Rack](heap), undo.New(heap, 1)
	r.Numbers, r.Words = []int{1, 0, 0}, []string{"a", "b"}
	err := history.Do("edit", func(tx *undo.Transaction) error {
		tx.Modify(r)
		r.Numbers[0], r.Words[0] = 0, "y"
		return nil
	})
	r.Numbers[0], r.Words[0] = 5, "z"
	if err := errors.Join(err, history.Undo()); err != nil || r.Numbers[0] != 1 || r.Words[0] != "a" {
		t.Errorf("got %v and %v: %v", r.Numbers, r.Words, err)
	}
}

func TestManySiblingsComeBackInOrder(t *testing.T) {
	heap := uobject.NewHeap()
	r, history := uobject.New[Rack](heap), undo.New(heap, 1)
	for range 2000 { // more than a move looks past
		r.Racks = append(r.Racks, uobject.New[Rack](r))
	}
	want := innerNames(r)
	err := history.Do("clear", func(tx *undo.Transaction) (err error) {
		for i := 0; i < len(r.Racks) && err == nil; i += 2 {
			tx.Delete(r.Racks[i])
			err = tx.Move(r.Racks[i+1], heap, "")
		}
		return err
	})
	if err := errors.Join(err, history.Undo()); err != nil || !slices.Equal(innerNames(r), want) {
		t.Errorf("they are out of order: %v", err)
	}
}
