package prefab_test

import (
	"fmt"
	"os"
	"time"

	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/uobject"
)

func ExampleBegin() {
	dir := must(os.MkdirTemp("", "content"))
	defer os.RemoveAll(dir)
	content(dir).make("/Crypt", func(crypt *Thing) { part(crypt, "Chest") })
	heap := content(dir).open().Heap

	loading := prefab.Begin[Thing](heap, "/Crypt", "Crypt")
	for !loading.Step(time.Millisecond) {
		if uobject.Find[Thing](heap, "Crypt") != nil {
			fmt.Println("never: it is hidden until it is done")
		}
	}
	crypt, _, err := loading.Result()
	fmt.Println(prefab.Of(crypt.Parts[0]), err)
	// Output: /Crypt.Chest <nil>
}
