package asset_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/versioning"
)

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// countingFS counts how often each asset's file is opened.
type countingFS struct {
	fstest.MapFS
	opens map[string]int
}

func (c countingFS) Open(name string) (fs.File, error) {
	c.opens[name]++
	return c.MapFS.Open(name)
}

// inMemory returns the files of assets, which is quicker than syncing each to disk.
func inMemory(assets ...*Item) fstest.MapFS {
	files := fstest.MapFS{}
	for _, a := range assets {
		var out bytes.Buffer
		check(serialize.Save(&out, a))
		files[a.Path()[1:]+".marrow"] = &fstest.MapFile{Data: out.Bytes()}
	}
	return files
}

func TestCycleReadsEachFileOnce(t *testing.T) {
	w := openFS(fstest.MapFS{})
	a, b, c := must(asset.Create[Item](w.Store, "/A")), must(asset.Create[Item](w.Store, "/B")), must(asset.Create[Item](w.Store, "/Sub/C"))
	part := must(uobject.NewNamed[Item](a, "Part"))
	a.Needs, b.Needs, c.Needs = []*Item{b, c, part}, []*Item{c, a}, []*Item{part, b}
	files := countingFS{inMemory(a, b, c), map[string]int{}}

	w = openFS(files)
	b = load[Item](t, w, "/B")
	a, c = load[Item](t, w, "/A"), load[Item](t, w, "/Sub/C")
	if b.Needs[0] != c || b.Needs[1] != a || a.Needs[0] != b || c.Needs[0] != a.Needs[2] || c.Needs[0].Path() != "/A.Part" {
		t.Error("the cycle is not linked as it was saved")
	}
	equal(t, "opens", files.opens, map[string]int{"A.marrow": 1, "B.marrow": 1, "Sub/C.marrow": 1})
}

func TestLongChainNeedsNoStack(t *testing.T) {
	w := openFS(fstest.MapFS{})
	chain := make([]*Item, 1500)
	for i := range chain {
		if chain[i] = must(asset.Create[Item](w.Store, fmt.Sprint("/Link", i))); i > 0 {
			chain[i].Needs = chain[i-1 : i]
		}
	}
	w = openDir(t.TempDir())
	check(os.CopyFS(w.dir, inMemory(chain...)))
	defer debug.SetMaxStack(debug.SetMaxStack(128 << 10))
	load[Item](t, w, "/Link1499")
	equal(t, "objects", w.heap.Len(), len(chain))
	equal(t, "resaved", len(must(w.Resave(t.Context(), asset.ResaveOptions{}))), len(chain))
}

func TestStoreIsNoRoot(t *testing.T) {
	w := openDir(t.TempDir())
	sword := w.item("/Sword", 1, w.item("/Iron", 2))
	if sword.Price = 99; load[Item](t, w, "/Sword") != sword {
		t.Fatal("a living asset was loaded again")
	}
	equal(t, "freed", gc.New(w.heap).Collect().Freed, 2)
	again := load[Item](t, w, "/Sword")
	equal(t, "price", again.Price, 1)
	uobject.Destroy(again)
	if third := load[Item](t, w, "/Sword"); third == again || third.Needs[0] != again.Needs[0] {
		t.Error("after Destroy, want a new sword and the same iron")
	}
}

func TestSaveGameSharesAssetsAndCopiesTheRest(t *testing.T) {
	w := openDir(t.TempDir())
	key, lock := w.item("/Key", 1), uobject.New[uobject.Object](w.heap)
	front, back := uobject.New[Door](w.heap), uobject.New[Door](w.heap)
	front.Key, back.Key, front.Lock, back.Lock, front.Next = key, key, lock, lock, back
	slot := filepath.Join(t.TempDir(), "slot.marrow")
	check(serialize.SaveFile(slot, front))
	key.Price = 2
	check(w.Save(key))

	for _, w := range []world{w, openDir(w.dir)} {
		door, report, err := serialize.LoadFile[Door](slot, w.heap)
		check(err)
		equal(t, "report", report.String(), "")
		if door.Key != load[Item](t, w, "/Key") || door.Next.Key != door.Key || door.Key.Price != 2 {
			t.Error("the doors lack the loaded asset")
		}
		if door.Lock == nil || door.Lock == lock || door.Lock != door.Next.Lock {
			t.Error("the doors don't share one new lock")
		}
	}
}

// troubles spoil the asset /Iron, each with the error that loading it then gives.
var troubles = map[string]struct {
	spoil func(w world, iron *Item)
	is    error
	says  string
}{
	"missing": {func(w world, _ *Item) { check(os.Remove(w.file("/Iron"))) }, fs.ErrNotExist, "there is no file"},
	"too new": {func(w world, iron *Item) { check(w.Save(iron, future)) }, versioning.ErrTooNew, "object version is 7 in the file and 0"},
	"damaged": {func(w world, _ *Item) { check(os.Truncate(w.file("/Iron"), 40)) }, serialize.ErrCorrupt, "cut off"},
	"not ours": {func(w world, _ *Item) { w.write("Iron.marrow", "version https://git-lfs") },
		serialize.ErrCorrupt, "not a Marrow file"},
}

func TestUnresolvedReference(t *testing.T) {
	for name, trouble := range troubles {
		t.Run(name, func(t *testing.T) {
			w := openDir(t.TempDir())
			iron := w.item("/Iron", 1)
			w.item("/Sword", 2, iron, w.item("/Wood", 3))
			trouble.spoil(w, iron)
			before := contents(w.dir)

			w = openDir(w.dir)
			_, _, err := asset.Load[Item](w.Store, "/Iron")
			wantError(t, err, trouble.is, "Iron.marrow", trouble.says)
			sword, report, err := asset.Load[Item](w.Store, "/Sword")
			check(err)
			if len(report.Entries) != 1 || report.Entries[0].Change != serialize.Unresolved || report.Entries[0].Path != "/Iron" ||
				!strings.Contains(report.String(), trouble.says) || sword.Needs[0] != nil || sword.Needs[1].Price != 3 {
				t.Fatalf("needs %v, with the report %q", sword.Needs, report)
			}
			wantError(t, w.Save(sword), serialize.ErrWouldLoseData, "/Iron")
			copied := must(uobject.Duplicate(sword, w.heap))
			check(w.Adopt(copied, "/New/Folder/Sword"))
			wantError(t, w.Save(copied), serialize.ErrWouldLoseData, "/Iron")
			equal(t, "files after the refusals", contents(w.dir), before)

			check(w.Save(sword, serialize.DropUnresolved()))
			check(w.Save(sword))
			load[Item](t, openDir(w.dir), "/Sword")
		})
	}
}

func TestFailedLoadLeavesNothing(t *testing.T) {
	w := openDir(t.TempDir())
	wheel := must(asset.Create[Wheel](w.Store, "/Wheel"))
	wheel.Broken = true
	check(w.Save(wheel))
	w.item("/Cart", 1, &wheel.Item, w.item("/Axle", 2))

	w = openDir(w.dir)
	_, _, err := asset.Load[Item](w.Store, "/Cart")
	wantError(t, err, nil, "/Cart", "Wheel.marrow", "the wheel is broken")
	_, _, err = asset.Load[Door](w.Store, "/Axle")
	wantError(t, err, nil, "game.Item", "Door")
	for obj := range uobject.All[uobject.Object](w.heap) {
		t.Errorf("%s is still valid", obj.Path())
	}
	load[Item](t, w, "/Axle")
	_, _, err = asset.Load[Door](w.Store, "/Axle")
	wantError(t, err, nil, "game.Item", "Door")
}

func TestSoftLoadsOnDemand(t *testing.T) {
	w := openDir(t.TempDir())
	chest := must(asset.Create[Item](w.Store, "/Chest"))
	chest.Needs = []*Item{must(uobject.NewNamed[Item](chest, "Gem"))}
	chest.Upgrade = uobject.MakeSoft[Item]("/Nowhere")
	check(w.Save(chest))
	sword := w.item("/Sword", 1)
	sword.Upgrade = uobject.MakeSoft[Item]("/Chest.Gem")
	check(w.Save(sword))

	w = openDir(w.dir)
	sword = load[Item](t, w, "/Sword")
	equal(t, "objects", w.heap.Len(), 1)
	gem := must(sword.Upgrade.Load(w.heap))
	if chest = load[Item](t, w, "/Chest"); gem != chest.Needs[0] {
		t.Error("the soft reference led elsewhere")
	}
	_, err := chest.Upgrade.Load(w.heap)
	wantError(t, err, fs.ErrNotExist, "/Nowhere")
}

// Shop loads its stock, and collects, in the middle of its own load.
type Shop struct {
	Item
	Rival uobject.Weak[Item]
}

var _ = uclass.Register[Shop]("game.Shop", ItemClass)

func (s *Shop) PostLoad() error {
	stock, err := s.Upgrade.Load(s.Heap())
	if err == nil {
		s.Price = stock.Price
	}
	gc.New(s.Heap()).Collect()
	return err
}

func TestHookLoadsAndCollects(t *testing.T) {
	w := openDir(t.TempDir())
	shop := must(asset.Create[Shop](w.Store, "/Shop"))
	shop.Upgrade, shop.Rival = uobject.MakeSoft[Item]("/Stock"), uobject.MakeWeak(w.item("/Rival", 1))
	check(w.Save(shop))
	w.item("/Stock", 33, &shop.Item, w.item("/Town", 2, &shop.Item))

	w = openDir(w.dir)
	town := load[Item](t, w, "/Town")
	shop = load[Shop](t, w, "/Shop")
	if town.Needs[0] != &shop.Item || shop.Price != 33 || shop.Rival.Get() == nil || w.heap.Len() != 4 {
		t.Errorf("the price is %d and the rival %v, among %d objects", shop.Price, shop.Rival.Get(), w.heap.Len())
	}
	w.heap.AddRoot(town)
	equal(t, "freed afterwards", gc.New(w.heap).Collect().Freed, 2)
	equal(t, "a re-save", outcomes(must(w.Resave(t.Context(), asset.ResaveOptions{}))),
		map[string]string{"/Rival": "same", "/Shop": "changed", "/Stock": "same", "/Town": "same"})
}

func TestAssetsInheritDefaults(t *testing.T) {
	w := openDir(t.TempDir())
	plain, dear := must(asset.Create[OldItem](w.Store, "/Plain")), must(asset.Create[OldItem](w.Store, "/Dear"))
	dear.Cost, dear.Needs = 50, []*OldItem{plain}
	check(w.Save(plain))
	check(w.Save(dear))
	item, _, err := asset.Load[Item](openDir(w.dir, renames).Store, "/Dear")
	check(err)
	equal(t, "prices", []int{item.Price, item.Needs[0].Price}, []int{50, 10})
}

var renames = asset.WithRedirects(serialize.RedirectClass("game.OldItem", "game.Item"), serialize.RedirectProperty("game.Item.Cost", "Price"))

func TestSaveKeepsTheHeaderAndSparesNewerFiles(t *testing.T) {
	w := openDir(t.TempDir())
	sword := w.item("/Sword", 1)
	check(w.Save(sword, serialize.Compress(), serialize.WithMetadata("icon", []byte("a")), serialize.WithMetadata("title", []byte("b"))))
	check(w.Save(sword, serialize.WithMetadata("title", []byte("c"))))
	header := must(serialize.ReadHeaderFile(w.file("/Sword")))
	equal(t, "metadata", header.Metadata, map[string][]byte{"icon": []byte("a"), "title": []byte("c")})
	equal(t, "compressed", header.Compressed, true)

	w.write("Sword.marrow", "<<<<<<< HEAD")
	check(w.Save(sword))
	check(w.Save(sword, future))
	check(w.Save(sword, future))
	wantError(t, w.Save(sword), versioning.ErrTooNew, "Sword.marrow")
}

func TestMounts(t *testing.T) {
	base, patch, mine := openDir(t.TempDir()), openDir(t.TempDir()), t.TempDir()
	base.item("/Sword", 1, base.item("/Iron", 2))
	patch.item("/Iron", 20)
	patch.item("/Gold", 30)

	w := openDir(base.dir)
	check(w.Mount(os.DirFS(patch.dir), asset.WithName("patch")))
	sword := load[Item](t, w, "/Sword")
	equal(t, "prices", []int{sword.Needs[0].Price, load[Item](t, w, "/Gold").Price}, []int{20, 30})
	equal(t, "file", must(must(w.Scan(t.Context(), asset.ScanOptions{})).Find("/Iron")).File, "patch/Iron.marrow")
	check(w.Save(sword))
	wantError(t, w.Save(sword.Needs[0]), asset.ErrReadOnly, "patch/Iron.marrow")

	before := contents(base.dir)
	check(w.MountDir(mine))
	check(w.Save(sword.Needs[0]))
	equal(t, "the later folder's price", load[Item](t, openDir(mine), "/Iron").Price, 20)
	equal(t, "the first folder", contents(base.dir), before)

	w = openFS(os.DirFS(base.dir))
	wantError(t, w.Save(load[Item](t, w, "/Iron")), asset.ErrReadOnly)
}

func TestLimitsApplyToImports(t *testing.T) {
	w := openDir(t.TempDir())
	large := w.item("/Large", 1)
	check(w.Save(large, serialize.WithMetadata("art", make([]byte, 5000))))
	w.item("/Small", 1, large)

	w = openDir(w.dir, asset.WithOptions(serialize.WithLimits(serialize.Limits{Size: 4000})))
	_, _, err := asset.Load[Item](w.Store, "/Large")
	wantError(t, err, serialize.ErrLimit, "Large.marrow")
	if _, report, err := asset.Load[Item](w.Store, "/Small"); err != nil || !strings.Contains(report.String(), "too large") {
		t.Errorf("error %v, report %q", err, report)
	}
}

func TestMisuse(t *testing.T) {
	w := openDir(t.TempDir())
	sword := w.item("/Sword", 1)
	must(asset.Create[Item](w.Store, "/Unsaved"))
	create := func(s *asset.Store, path string) error { _, err := asset.Create[Item](s, path); return err }
	open := func(heap *uobject.Heap, dir string) error { _, err := asset.OpenDir(heap, dir); return err }

	wantError(t, create(openDir(w.dir).Store, "/Sword"), fs.ErrExist, "Sword.marrow")
	wantError(t, create(w.Store, "/Unsaved"), fs.ErrExist)
	wantError(t, create(nil, "/A"), nil, "not open")
	wantError(t, w.Save(nil), nil)
	wantError(t, w.Save(uobject.New[Item](w.heap)), nil, "no asset")
	wantError(t, w.Save(uobject.New[Item](sword)), nil, "save /Sword")
	wantError(t, openDir(w.dir).Save(sword), nil, "not in the store's heap")
	wantError(t, w.Mount(nil), nil, "nil")
	wantError(t, open(nil, w.dir), nil, "nil")
	wantError(t, open(uobject.NewHeap(), filepath.Join(w.dir, "Typo")), fs.ErrNotExist, "Typo")
	wantError(t, open(uobject.NewHeap(), w.file("/Sword")), nil, "Sword.marrow")
	wantError(t, open(w.heap, w.dir), nil, "has a store already")

	w.Close()
	wantError(t, w.Save(sword), nil, "not open")
	next := must(asset.OpenDir(w.heap, w.dir))
	w.Close()
	wantError(t, open(w.heap, w.dir), nil, "has a store already")
	check(next.Save(sword))
	check(w.heap.Close())
	wantError(t, create(next, "/A"), nil, "closed")
}

func TestNewAssetReplacesNoFile(t *testing.T) {
	w := openDir(t.TempDir())
	created, adopted := must(asset.Create[Item](w.Store, "/Sword")), uobject.New[Item](w.heap)
	check(w.Adopt(adopted, "/Axe"))
	colleague := openDir(w.dir)
	colleague.item("/Sword", 1)
	colleague.item("/Axe", 2)
	before := contents(w.dir)

	wantError(t, w.Save(created), fs.ErrExist, "Sword.marrow", "Adopt")
	wantError(t, w.Save(adopted), fs.ErrExist, "Axe.marrow")
	equal(t, "files", contents(w.dir), before)
	check(w.Adopt(created, "/Sabre"))
	check(w.Save(created))
	check(w.Save(load[Item](t, w, "/Sword")))
}

type Browser struct {
	uobject.Object
	Store    *asset.Store    `uprop:"transient"`
	Registry *asset.Registry `uprop:"transient"`
}

var _ = uclass.Register[Browser]("game.Browser", uobject.ObjectClass)

func TestStoreInAFieldIsNeverCopied(t *testing.T) {
	w := openDir(t.TempDir())
	browser, registry := uobject.New[Browser](w.heap), must(w.Scan(t.Context(), asset.ScanOptions{}))
	check(uobject.Set(browser, "Store", w.Store))
	check(uobject.Set(browser, "Registry", registry))
	equal(t, "shared", []bool{browser.Store == w.Store, browser.Registry == registry}, []bool{true, true})
}

func TestErrorsNameFoldersAndClasses(t *testing.T) {
	w := openDir(t.TempDir())
	wantError(t, w.Mount(os.DirFS("mods/nope")), fs.ErrNotExist, "the folder given, mods/nope, does not exist")
	wantError(t, w.MountDir("nope"), fs.ErrNotExist, "the folder given, nope, does not exist")
	w.item("/A", 1)
	for _, w := range []world{w, openDir(w.dir)} {
		_, _, err := asset.Load[Door](w.Store, "/A")
		wantError(t, err, nil, "a game.Item, not a game.Door")
	}
}

func TestAMovedAssetIsAnOrdinaryObject(t *testing.T) {
	w := openDir(t.TempDir())
	moved := w.item("/A", 1)
	check(uobject.Move(moved, w.heap, "B"))
	if w.Save(moved) == nil || load[Item](t, w, "/A") == moved {
		t.Error("it is still an asset")
	}
}
