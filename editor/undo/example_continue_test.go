package undo_test

import (
	"fmt"

	"github.com/marrow/marrow/editor/undo"
	"github.com/marrow/marrow/uobject"
)

func ExampleHistory_Continue() {
	heap := uobject.NewHeap()
	lamp := uobject.New[Lamp](heap)
	history := undo.New(heap, 100)

	var drag undo.StepID
	for range 3 {
		_ = history.Continue(drag, "Brighten", func(tx *undo.Transaction) error {
			tx.Modify(lamp, "Watts")
			lamp.Watts += 10
			return nil
		})
		drag, _ = history.Next()
	}
	fmt.Println(history.UndoNames(), lamp.Watts)
	fmt.Println(history.Undo(), lamp.Watts)
	// Output:
	// [Brighten] 30
	// <nil> 0
}
