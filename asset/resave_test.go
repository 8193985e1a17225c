package asset_test

import (
	"context"
	"os"
	"testing"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

// outcomes gives for each asset whether it changed or failed, and the fields that it loses.
func outcomes(results []asset.Resaved) map[string]string {
	all := map[string]string{}
	for _, r := range results {
		switch all[r.Path] = "same"; {
		case r.Err != nil:
			all[r.Path] = "failed"
		case r.Changed:
			all[r.Path] = "changed"
		}
		for _, loss := range r.Report.Losses() {
			all[r.Path] += " " + loss.Field
		}
	}
	return all
}

func TestResaveMigratesOnce(t *testing.T) {
	w := openDir(t.TempDir())
	wheel := must(asset.Create[Wheel](w.Store, "/Parts/Wheel"))
	wheel.Size = 7
	check(w.Save(wheel, serialize.WithCustomVersion(units, 0), serialize.Compress(), serialize.WithMetadata("icon", []byte("o"))))
	w.item("/Cart", 1, &wheel.Item)
	wheel.Size = -1 // an unsaved edit
	before, objects := contents(w.dir), w.heap.Len()

	want := map[string]string{"/Cart": "same", "/Parts/Wheel": "changed"}
	equal(t, "dry run", outcomes(must(w.Resave(t.Context(), asset.ResaveOptions{DryRun: true}))), want)
	equal(t, "files after the dry run", contents(w.dir), before)
	equal(t, "real run", outcomes(must(w.Resave(t.Context(), asset.ResaveOptions{}))), want)
	equal(t, "second run", outcomes(must(w.Resave(t.Context(), asset.ResaveOptions{Folder: "/Parts"}))), map[string]string{"/Parts/Wheel": "same"})
	equal(t, "the heap", []int{wheel.Size, w.heap.Len()}, []int{-1, objects})

	equal(t, "size", load[Wheel](t, openDir(w.dir), "/Parts/Wheel").Size, 70)
	header := must(serialize.ReadHeaderFile(w.file("/Parts/Wheel")))
	equal(t, "header", []any{header.Compressed, string(header.Metadata["icon"]), header.Versions.Customs[0].Version}, []any{true, "o", 1})
	_, err := w.Resave(t.Context(), asset.ResaveOptions{Folder: "/Prats"})
	wantError(t, err, nil, "/Prats has no assets")
}

func TestResaveBlamesTheRightFileInACycle(t *testing.T) {
	for _, path := range []string{"/A", "/Z"} {
		w := openDir(t.TempDir())
		old, clean := must(asset.Create[OldItem](w.Store, path)), must(asset.Create[OldItem](w.Store, "/M"))
		old.Cost, old.Weight, old.Needs = 5, 9, []*OldItem{clean}
		check(w.Save(old))
		other := openDir(w.dir, renames)
		item := other.item("/M", 1)
		loaded, _, err := asset.Load[Item](other.Store, path)
		check(err)
		item.Needs = []*Item{loaded}
		check(other.Save(item))
		before := contents(w.dir)

		results, err := other.Resave(t.Context(), asset.ResaveOptions{})
		wantError(t, err, serialize.ErrWouldLoseData, path, "Weight")
		equal(t, "refused", outcomes(results), map[string]string{path: "failed Weight", "/M": "same"})
		equal(t, "files", contents(w.dir), before)
		equal(t, "allowed", outcomes(must(other.Resave(t.Context(), asset.ResaveOptions{AllowLoss: true}))),
			map[string]string{path: "changed Weight", "/M": "same"})
		equal(t, "price without the redirects", load[Item](t, openDir(w.dir), "/M").Needs[0].Price, 5)
	}
}

func TestResaveLeavesHoldersOfUnresolvedReferences(t *testing.T) {
	for name, trouble := range troubles {
		t.Run(name, func(t *testing.T) {
			w := openDir(t.TempDir())
			iron := w.item("/Iron", 1)
			w.item("/Armoury", 1, w.item("/Sword", 2, iron))
			trouble.spoil(w, iron)
			before := contents(w.dir)

			results, err := w.Resave(t.Context(), asset.ResaveOptions{AllowLoss: true})
			wantError(t, err, serialize.ErrWouldLoseData, "/Sword", trouble.says)
			equal(t, "outcomes", []string{outcomes(results)["/Armoury"], outcomes(results)["/Sword"]}, []string{"same", "failed Needs"})
			equal(t, "files", contents(w.dir), before)
			results, _ = w.Resave(t.Context(), asset.ResaveOptions{DropUnresolved: true})
			equal(t, "dropped", outcomes(results)["/Sword"], "changed Needs")
			equal(t, "the spoilt file", contents(w.dir)["Iron.marrow"], before["Iron.marrow"])
		})
	}
}

func TestResaveGoesOnAfterAFailedHook(t *testing.T) {
	w := openDir(t.TempDir())
	wheel := must(asset.Create[Wheel](w.Store, "/Wheel"))
	wheel.Broken = true
	check(w.Save(wheel))
	w.item("/Cart", 1, &wheel.Item)
	w.item("/Road", 1)
	results, err := w.Resave(t.Context(), asset.ResaveOptions{})
	wantError(t, err, nil, "the wheel is broken")
	equal(t, "outcomes", outcomes(results), map[string]string{"/Cart": "failed Needs", "/Road": "same", "/Wheel": "failed"})
}

func TestResaveBakesInItsOwnRedirectsOnly(t *testing.T) {
	w, mod := openDir(t.TempDir()), openDir(t.TempDir())
	sword := w.item("/Sword", 1, w.item("/Iron", 2))
	sword.Upgrade = uobject.MakeSoft[Item]("/Iron")
	check(w.Save(sword))
	check(os.Rename(w.file("/Iron"), w.file("/Steel")))
	mod.item("/Sword", 99)
	mod.item("/Mithril", 99)

	w = openDir(w.dir, asset.WithRedirects(serialize.RedirectPackage("/Iron", "/Steel")))
	check(w.Mount(os.DirFS(mod.dir), asset.WithRedirects(serialize.RedirectPackage("/Steel", "/Mithril"))))
	must(w.Resave(t.Context(), asset.ResaveOptions{}))
	sword = load[Item](t, openDir(w.dir), "/Sword")
	equal(t, "sword", []any{sword.Price, sword.Needs[0].Path(), sword.Upgrade.Path()}, []any{1, "/Steel", "/Steel"})
}

func TestResaveStopsAndSparesAFileChangedMeanwhile(t *testing.T) {
	w := openDir(t.TempDir())
	sword := w.item("/Sword", 1)
	ctx, cancel := context.WithCancel(t.Context())
	_, err := w.Resave(ctx, asset.ResaveOptions{Progress: func(int, int) { cancel() }})
	wantError(t, err, context.Canceled)

	_, err = w.Resave(t.Context(), asset.ResaveOptions{Progress: func(done, _ int) {
		if done == 1 {
			sword.Price = 2
			check(w.Save(sword))
		}
	}})
	wantError(t, err, nil, "changed during")
	equal(t, "price", load[Item](t, openDir(w.dir), "/Sword").Price, 2)
}

func TestResaveKeepsUnknownClassesWhole(t *testing.T) {
	w := openDir(t.TempDir())
	turret := must(asset.Create[Weapon](w.Store, "/Turret"))
	turret.Damage, turret.Needs = 8, []*Item{w.item("/Iron", 1)}
	check(w.Save(turret))

	withoutMod := openDir(w.dir, asset.WithRedirects(serialize.RedirectClass("game.Weapon", "mod.Turret")))
	equal(t, "outcomes", outcomes(must(withoutMod.Resave(t.Context(), asset.ResaveOptions{}))), map[string]string{"/Iron": "same", "/Turret": "changed"})
	equal(t, "chain", must(must(withoutMod.Scan(t.Context(), asset.ScanOptions{})).Find("/Turret")).BaseChain[1:], []string{"game.Item", "mod.Turret"})
	turret = load[Weapon](t, openDir(w.dir, asset.WithRedirects(serialize.RedirectClass("mod.Turret", "game.Weapon"))), "/Turret")
	equal(t, "turret", []any{turret.Damage, turret.Needs[0].Path()}, []any{8, "/Iron"})
}

// Geode grows its gem only once it is loaded.
type Geode struct{ Item }

func (g *Geode) PostLoad() error {
	if uobject.Find[Item](g, "Gem") == nil {
		uobject.Subobject[Item](g, "Gem")
	}
	return nil
}

var _ = uclass.Register[Geode]("game.Geode", ItemClass)

func TestResaveKeepsAReferenceThatResolvesLate(t *testing.T) {
	w := openDir(t.TempDir())
	geode := must(asset.Create[Geode](w.Store, "/Geode"))
	geode.Needs = []*Item{w.item("/Crown", 1, uobject.Subobject[Item](geode, "Gem"))}
	check(w.Save(geode))
	before := contents(w.dir)

	_, err := w.Resave(t.Context(), asset.ResaveOptions{AllowLoss: true})
	wantError(t, err, serialize.ErrWouldLoseData, "/Crown", "/Geode.Gem")
	equal(t, "files", contents(w.dir), before)
}
