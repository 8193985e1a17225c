package uclass_test

import (
	"fmt"

	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Lantern struct {
	uobject.Object
	Fuel float32 `uprop:"min=0" help:"Minutes of light left"`
}

var LanternClass = uclass.Register[Lantern]("example.Lantern", uobject.ObjectClass)

func ExampleProperty_Tag() {
	fmt.Println(LanternClass.Property("Fuel").Tag().Get("help"))
	// Output: Minutes of light left
}
