package asset_test

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/uobject"
)

func ExampleText() {
	dir := must(os.MkdirTemp("", "content"))
	defer os.RemoveAll(dir)
	check(os.WriteFile(dir+"/Sword.marrow.yaml", []byte("class: game.Weapon\nDamage: 7 # too much?\n"), 0o666))

	store := must(asset.OpenDir(uobject.NewHeap(), dir, asset.Text()))
	sword, _, err := asset.Load[Weapon](store, "/Sword")
	check(err)
	sword.Damage = 6
	sword.Needs = []*Item{must(asset.Create[Item](store, "/Iron"))}
	check(store.Save(sword.Needs[0])) // Iron.marrow.yaml
	check(store.Save(sword))
	fmt.Printf("%s", must(os.ReadFile(dir+"/Sword.marrow.yaml")))
	// Output:
	// class: game.Weapon
	// Needs: [/Iron]
	// Damage: 6 # too much?
}

func ExampleStore_Convert() {
	dir := must(os.MkdirTemp("", "content"))
	defer os.RemoveAll(dir)
	store := must(asset.OpenDir(uobject.NewHeap(), dir))
	check(store.Save(must(asset.Create[Item](store, "/Iron"))))

	results, err := store.Convert(context.Background(), asset.TextForm, asset.ResaveOptions{})
	check(err)
	fmt.Println(results[0].Path, must(os.ReadDir(dir))[0].Name())
	// Output: /Iron Iron.marrow.yaml
}

func ExampleIfUnchanged() {
	dir := must(os.MkdirTemp("", "content"))
	defer os.RemoveAll(dir)
	store := must(asset.OpenDir(uobject.NewHeap(), dir, asset.Text()))
	iron := must(asset.Create[Item](store, "/Iron"))
	check(store.Save(iron))

	check(os.WriteFile(dir+"/Iron.marrow.yaml", []byte("class: game.Item\nPrice: 3\n"), 0o666))
	fmt.Println(errors.Is(store.Save(iron, asset.IfUnchanged()), asset.ErrChanged))
	// Output: true
}
