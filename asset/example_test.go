package asset_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing/fstest"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

// exampleContent returns a new folder with a sword, the iron that it needs, and a stick.
func exampleContent() string {
	w := openDir(must(os.MkdirTemp("", "content")))
	w.item("/Items/Sword", 120, w.item("/Materials/Iron", 5))
	w.item("/Items/Stick", 1)
	return w.dir
}

func ExampleCreate() {
	dir := must(os.MkdirTemp("", "content"))
	defer os.RemoveAll(dir)

	store := must(asset.OpenDir(uobject.NewHeap(), dir))
	sword := must(asset.Create[Weapon](store, "/Items/Sword"))
	sword.Damage = 7
	check(store.Save(sword)) // Items/Sword.marrow

	fmt.Println(must(serialize.ReadHeaderFile(filepath.Join(dir, "Items", "Sword.marrow"))).Class)
	// Output: game.Weapon
}

func ExampleLoad() {
	dir := exampleContent()
	defer os.RemoveAll(dir)

	heap := uobject.NewHeap()
	store := must(asset.OpenDir(heap, dir))
	sword, report, err := asset.Load[Item](store, "/Items/Sword")
	check(err)
	heap.AddRoot(sword) // a store keeps nothing alive
	fmt.Println(sword.Price, sword.Needs[0].Path(), len(report.Entries))
	// Output: 120 /Materials/Iron 0
}

func ExampleOpenFS() {
	dir := exampleContent()
	defer os.RemoveAll(dir)

	heap := uobject.NewHeap()
	must(asset.OpenFS(heap, os.DirFS(dir)))
	stick := uobject.MakeSoft[Item]("/Items/Stick")
	fmt.Println(stick.Get(heap) == nil, must(stick.Load(heap)).Price)
	// Output: true 1
}

func ExampleStore_Mount() {
	dir, mod := exampleContent(), must(os.MkdirTemp("", "mod"))
	defer os.RemoveAll(dir)
	defer os.RemoveAll(mod)
	openDir(mod).item("/Materials/Iron", 50)

	store := must(asset.OpenDir(uobject.NewHeap(), dir))
	check(store.Mount(os.DirFS(mod), asset.WithName("the mod")))
	sword, _, err := asset.Load[Item](store, "/Items/Sword")
	check(err)
	fmt.Println(sword.Needs[0].Price)
	// Output: 50
}

func ExampleStore_Adopt() {
	dir := exampleContent()
	defer os.RemoveAll(dir)
	heap := uobject.NewHeap()
	store := must(asset.OpenDir(heap, dir))

	sword, _, err := asset.Load[Item](store, "/Items/Sword")
	check(err)
	sabre := must(uobject.Duplicate(sword, heap))
	check(store.Adopt(sabre, "/Items/Sabre"))
	check(store.Save(sabre))
	fmt.Println(sabre.Path(), sabre.Price)
	// Output: /Items/Sabre 120
}

func ExampleStore_Scan() {
	dir := exampleContent()
	defer os.RemoveAll(dir)
	store := must(asset.OpenDir(uobject.NewHeap(), dir))

	registry := must(store.Scan(context.Background(), asset.ScanOptions{}))
	for _, info := range registry.List("/Items") {
		fmt.Println(info.Path, info.Class, info.Hard)
	}
	fmt.Println(registry.Referrers("/Materials/Iron"))
	// Output:
	// /Items/Stick game.Item []
	// /Items/Sword game.Item [/Materials/Iron]
	// [/Items/Sword]
}

func ExampleStore_Resave() {
	dir := exampleContent()
	defer os.RemoveAll(dir)
	old := openDir(dir)
	check(old.Save(must(asset.Create[OldItem](old.Store, "/Items/Anvil"))))
	store := must(asset.OpenDir(uobject.NewHeap(), dir, asset.WithRedirects(
		serialize.RedirectClass("game.OldItem", "game.Item"), serialize.RedirectProperty("game.Item.Cost", "Price"))))

	results, err := store.Resave(context.Background(), asset.ResaveOptions{DryRun: true, AllowLoss: true})
	check(err)
	for _, result := range results {
		for _, loss := range result.Report.Losses() {
			fmt.Println(result.Path, "would lose", loss.Field)
		}
	}
	// Output: /Items/Anvil would lose Weight
}

func ExampleStore_Cook() {
	dir, out := exampleContent(), must(os.MkdirTemp("", "cooked"))
	defer os.RemoveAll(dir)
	defer os.RemoveAll(out)
	store := must(asset.OpenDir(uobject.NewHeap(), dir))

	cooked, err := store.Cook(context.Background(), out, asset.CookOptions{Roots: []string{"/Items/Sword"}, BuildID: "1041"})
	check(err)
	fmt.Println(cooked.Assets)

	_, err = asset.OpenFS(uobject.NewHeap(), os.DirFS(out), asset.RequireBuildID("1042"))
	fmt.Println(err)
	// Output:
	// [/Items/Sword /Materials/Iron]
	// asset: open: Content.modules: stale content, made by another build: its build ID is "1041", and "1042" is required
}

func ExampleWithRedirects() {
	dir := exampleContent()
	defer os.RemoveAll(dir)
	check(os.Rename(filepath.Join(dir, "Materials", "Iron.marrow"), filepath.Join(dir, "Materials", "Steel.marrow")))

	moved := serialize.RedirectPackage("/Materials/Iron", "/Materials/Steel")
	store := must(asset.OpenDir(uobject.NewHeap(), dir, asset.WithRedirects(moved)))
	sword, _, err := asset.Load[Item](store, "/Items/Sword")
	check(err)
	fmt.Println(sword.Needs[0].Path())
	// Output: /Materials/Steel
}

func ExampleRequireBuildID() {
	cooked := fstest.MapFS{"Content.modules": {Data: []byte(`{"BuildId": "1040"}`)}}
	_, err := asset.OpenFS(uobject.NewHeap(), cooked, asset.RequireBuildID("1041"))
	fmt.Println(err)
	// Output: asset: open: Content.modules: stale content, made by another build: its build ID is "1040", and "1041" is required
}

func ExampleStore_Redirects() {
	store := must(asset.OpenFS(uobject.NewHeap(), fstest.MapFS{"DefaultEngine.ini": {Data: []byte(
		"[CoreRedirects]\n+ClassRedirects=(OldName=game.Gate,NewName=game.Door)")}}))
	released := bytes.ReplaceAll(serialize.Schema(), []byte("game.Door"), []byte("game.Gate"))

	fmt.Println(serialize.CheckSchema("1.0.schema", released) == nil)
	fmt.Println(serialize.CheckSchema("1.0.schema", released, serialize.WithRedirects(store.Redirects())))
	// Output:
	// false
	// <nil>
}

func ExampleWithConfig() {
	dir := exampleContent()
	defer os.RemoveAll(dir)

	ini := []byte("[CoreRedirects]\n+PackageRedirects=(OldName=\"/Old/Twig\",NewName=\"/Items/Stick\")")
	store := must(asset.OpenDir(uobject.NewHeap(), dir, asset.WithConfig("Config/DefaultEngine.ini", ini)))
	stick, _, err := asset.Load[Item](store, "/Old/Twig")
	fmt.Println(stick.Path(), err)
	// Output: /Items/Stick <nil>
}
