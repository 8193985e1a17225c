package undo_test

import (
	"fmt"

	"github.com/marrow/marrow/editor/undo"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Lamp struct {
	uobject.Object
	Watts int
	Next  *Lamp
}

var _ = uclass.Register[Lamp]("example.Lamp", uobject.ObjectClass)

func ExampleHistory_Do() {
	heap := uobject.NewHeap()
	lamp := uobject.New[Lamp](heap)
	history := undo.New(heap, 100)

	err := history.Do("Add a second lamp", func(tx *undo.Transaction) error {
		second := uobject.New[Lamp](heap)
		tx.Add(second)
		tx.Modify(lamp)
		lamp.Watts, lamp.Next = 40, second
		return nil
	})
	fmt.Println(history.UndoNames(), err)

	fmt.Println(history.Undo(), lamp.Watts, lamp.Next == nil)
	fmt.Println(history.Redo(), lamp.Watts, uobject.IsValid(lamp.Next))
	// Output:
	// [Add a second lamp] <nil>
	// <nil> 0 true
	// <nil> 40 true
}

func ExampleTransaction_Delete() {
	heap := uobject.NewHeap()
	lamp := uobject.New[Lamp](heap)
	seen := uobject.MakeWeak(lamp)
	history := undo.New(heap, 100)

	err := history.Do("Delete the lamp", func(tx *undo.Transaction) error {
		tx.Delete(lamp)
		return nil
	})
	fmt.Println(err, seen.Get() == nil)
	fmt.Println(history.Undo(), seen.Get() == lamp)
	// Output:
	// <nil> true
	// <nil> true
}

func ExampleTransaction_Move() {
	heap := uobject.NewHeap()
	lamp, _ := uobject.NewNamed[Lamp](heap, "Porch")
	history := undo.New(heap, 100)

	err := history.Do("Rename", func(tx *undo.Transaction) error { return tx.Move(lamp, heap, "Hall") })
	fmt.Println(err, lamp.Name())
	fmt.Println(history.Undo(), lamp.Name())
	// Output:
	// <nil> Hall
	// <nil> Porch
}
