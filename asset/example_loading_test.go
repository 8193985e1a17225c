package asset_test

import (
	"fmt"
	"os"
	"time"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/uobject"
)

func ExampleBegin() {
	dir := exampleContent()
	defer os.RemoveAll(dir)
	store := must(asset.OpenDir(uobject.NewHeap(), dir))

	loading := asset.Begin[Item](store, "/Items/Sword")
	for !loading.Step(time.Millisecond) {
		// The game's frame goes here.
	}
	sword, _, err := loading.Result()
	check(err)
	fmt.Println(sword.Price, sword.Needs[0].Path())
	// Output: 120 /Materials/Iron
}
