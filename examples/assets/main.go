// Assets takes a little content from the editor to the player: it makes assets
// that refer to each other, moves one, cooks a zip, and plays from that with a
// mod on top.
//
//	go run ./examples/assets [FOLDER]
//
// With an empty or new FOLDER, the files stay there for the marrow tool to look at.
package main

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/versioning"
)

type Material struct {
	uobject.Object
	Hardness int
}

type Weapon struct {
	uobject.Object
	Blade   *Material            // hard: loads with the weapon
	Upgrade uobject.Soft[Weapon] // soft: loads when asked for
}

var (
	MaterialClass = uclass.Register[Material]("game.Material", uobject.ObjectClass)
	WeaponClass   = uclass.Register[Weapon]("game.Weapon", uobject.ObjectClass)

	build = versioning.Build{MajorVersion: 1, Changelist: 1041, BuildID: "1041"}
)

func main() {
	log.SetFlags(0)
	var dir string
	if len(os.Args) > 1 {
		dir = os.Args[1]
	} else {
		dir = must(os.MkdirTemp("", "assets"))
		defer os.RemoveAll(dir)
	}
	run(os.Stdout, dir)
}

func run(out io.Writer, dir string) {
	versioning.SetProgram(versioning.Program{Build: build})
	content, mod, shipped := filepath.Join(dir, "Content"), filepath.Join(dir, "Mod"), filepath.Join(dir, "Game.zip")
	check(os.MkdirAll(dir, 0o777))
	check(os.Mkdir(content, 0o777)) // fails if there is content already, which is then safe
	check(os.Mkdir(mod, 0o777))
	author(content)
	move(out, content)
	ship(out, content, shipped)
	authorMod(mod)
	play(out, shipped)
	play(out, shipped, mod)
}

func author(content string) {
	store := must(asset.OpenDir(uobject.NewHeap(), content))
	iron := must(asset.Create[Material](store, "/Iron"))
	iron.Hardness = 4
	sword := must(asset.Create[Weapon](store, "/Weapons/Sword"))
	sword.Blade, sword.Upgrade = iron, uobject.MakeSoft[Weapon]("/Weapons/Claymore")
	claymore := must(asset.Create[Weapon](store, "/Weapons/Claymore"))
	claymore.Blade = iron
	unused := must(asset.Create[Weapon](store, "/Weapons/Prototype"))
	check(errors.Join(store.Save(iron), store.Save(sword), store.Save(claymore), store.Save(unused)))
}

// move renames a file and leaves a redirect. A re-save then writes the new path into the referrers.
func move(out io.Writer, content string) {
	check(os.Mkdir(filepath.Join(content, "Materials"), 0o777))
	check(os.Rename(filepath.Join(content, "Iron.marrow"), filepath.Join(content, "Materials", "Iron.marrow")))
	check(os.WriteFile(filepath.Join(content, "DefaultEngine.ini"), []byte(`[CoreRedirects]
+PackageRedirects=(OldName="/Iron",NewName="/Materials/Iron")
`), 0o666))

	store := must(asset.OpenDir(uobject.NewHeap(), content))
	fmt.Fprintln(out, "iron is used by", must(store.Scan(context.Background(), asset.ScanOptions{})).Referrers("/Materials/Iron"))
	for _, result := range must(store.Resave(context.Background(), asset.ResaveOptions{})) {
		if result.Changed {
			fmt.Fprintln(out, "re-saved", result.Path)
		}
	}
}

func ship(out io.Writer, content, shipped string) {
	store := must(asset.OpenDir(uobject.NewHeap(), content))
	cooked := must(store.Cook(context.Background(), shipped, asset.CookOptions{Roots: []string{"/Weapons/Sword"}}))
	fmt.Fprintln(out, "cooked", cooked.Assets, "for build", cooked.BuildID)
}

func authorMod(mod string) {
	store := must(asset.OpenDir(uobject.NewHeap(), mod))
	iron := must(asset.Create[Material](store, "/Materials/Iron"))
	iron.Hardness = 40
	check(store.Save(iron))
}

func play(out io.Writer, shipped string, mods ...string) {
	archive := must(zip.OpenReader(shipped))
	defer archive.Close()
	heap := uobject.NewHeap()
	store := must(asset.OpenFS(heap, archive, asset.WithName(shipped), asset.RequireBuildID(build.BuildID)))
	for _, mod := range mods {
		check(store.Mount(os.DirFS(mod), asset.WithName(mod)))
	}

	sword, report, err := asset.Load[Weapon](store, "/Weapons/Sword")
	check(err)
	heap.AddRoot(sword)
	for _, entry := range report.Entries {
		log.Print(entry)
	}
	fmt.Fprintf(out, "mods %d: hardness %d, with %d assets loaded\n", len(mods), sword.Blade.Hardness, heap.Len())
	upgrade := must(sword.Upgrade.Load(heap))
	fmt.Fprintf(out, "  %s has the same blade: %t\n", upgrade.Path(), upgrade.Blade == sword.Blade)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
