package asset_test

import (
	"fmt"
	"testing/fstest"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Lantern struct {
	uobject.Object
	Radius int
}

var _ = uclass.Register[Lantern]("example.Lantern", uobject.ObjectClass)

func ExampleStore_Reload() {
	file := &fstest.MapFile{Data: []byte("class: example.Lantern\nRadius: 3\n")}
	store, _ := asset.OpenFS(uobject.NewHeap(), fstest.MapFS{"Lantern.marrow.yaml": file})
	lantern, _, _ := asset.Load[Lantern](store, "/Lantern")

	file.Data = []byte("class: example.Lantern\nRadius: 5\n")
	_, err := store.Reload()
	fmt.Println(lantern.Radius, err)
	// Output: 5 <nil>
}
