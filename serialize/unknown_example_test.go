package serialize_test

import (
	"bytes"
	"fmt"
	"testing/fstest"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

func ExampleKeepUnknown() {
	// A save that refers to an asset of a mod.
	modded := uobject.NewHeap()
	hero := uobject.New[Node](modded)
	hero.Next = must(asset.Create[Node](must(asset.OpenFS(modded, fstest.MapFS{})), "/Mod/Wand"))
	var file, again bytes.Buffer
	_ = serialize.Save(&file, hero)

	hero, report, _ := serialize.Load[Node](bytes.NewReader(file.Bytes()), uobject.NewHeap(), serialize.KeepUnknown())
	fmt.Println(hero.Next.Class().IsPlaceholder(), len(report.Losses()))
	_ = serialize.Save(&again, hero)
	fmt.Println(bytes.Equal(again.Bytes(), file.Bytes()))
	// Output:
	// true 0
	// true
}
