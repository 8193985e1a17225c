package uobject_test

import (
	"fmt"

	"github.com/marrow/marrow/uobject"
)

func ExampleMoveBack() {
	heap := uobject.NewHeap()
	shelf, _ := uobject.NewNamed[Crate](heap, "Shelf")
	first := uobject.Subobject[Crate](shelf, "First")
	uobject.Subobject[Crate](shelf, "Second")

	was := uobject.PositionOf(first)
	fmt.Println(uobject.Move(first, heap, "Loose"), uobject.MoveBack(first, was))
	for crate := range uobject.Inner(shelf) {
		fmt.Println(crate.UObject().Path())
	}
	// Output:
	// <nil> <nil>
	// Shelf.First
	// Shelf.Second
}

func ExampleIsSuspended() {
	crate := uobject.New[Crate](uobject.NewHeap())
	fmt.Println(uobject.Suspend(crate), uobject.IsSuspended(crate))
	uobject.Destroy(crate)
	fmt.Println(uobject.IsSuspended(crate))
	// Output:
	// <nil> true
	// false
}
