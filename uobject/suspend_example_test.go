package uobject_test

import (
	"fmt"

	"github.com/marrow/marrow/uobject"
)

func ExampleIsSuspended() {
	crate := uobject.New[Crate](uobject.NewHeap())
	fmt.Println(uobject.Suspend(crate), uobject.IsSuspended(crate))
	uobject.Destroy(crate)
	fmt.Println(uobject.IsSuspended(crate))
	// Output:
	// <nil> true
	// false
}
