package serialize_test

import (
	"fmt"
	"strings"

	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Lantern struct {
	uobject.Object
	Fuel  float32
	Wicks []uint8 `uprop:"savegame"`
}

var _ = uclass.Register[Lantern]("shop.Lantern", uobject.ObjectClass)

func ExampleSchema() {
	for block := range strings.SplitSeq(string(serialize.Schema()), "\n\n") {
		if strings.HasPrefix(block, "class shop.Lantern") {
			fmt.Println(block)
		}
	}
	// Output:
	// class shop.Lantern parent=marrow.Object
	// 	Fuel float32
	// 	Wicks []uint8 savegame
}

// What Schema gave at the last release. A game would read it from a committed file.
const lanternRelease = `marrow schema 1
class marrow.Object
class shop.Lantern parent=marrow.Object
	Oil float32
	Wicks []int32 savegame
`

func ExampleCheckSchema() {
	fmt.Println(serialize.CheckSchema("1.0.schema", []byte(lanternRelease)))
	// Output:
	// serialize: check the schema 1.0.schema: data would be lost:
	// shop.Lantern.Oil: the field is gone; if it is now Fuel, tag that `uprop:"was=Oil"`
	// shop.Lantern.Wicks: []int32 became []uint8: not every int32 fits; keep the type, or convert the value with Archive.Stored
	// If a loss is meant, or a Serialize hook migrates the value, accept it, as with serialize.AcceptLoss("shop.Lantern.Oil")
}

func ExampleAcceptLoss() {
	redirects, err := serialize.NewRedirects(serialize.RedirectProperty("shop.Lantern.Oil", "Fuel"))
	if err != nil {
		panic(err)
	}
	err = serialize.CheckSchema("1.0.schema", []byte(lanternRelease), serialize.WithRedirects(redirects),
		serialize.AcceptLoss("shop.Lantern.Wicks")) // no wick was ever above 255
	fmt.Println(err)
	// Output: <nil>
}
