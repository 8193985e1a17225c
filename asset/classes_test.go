package asset_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/versioning"
)

type Item struct {
	uobject.Object
	Price   int
	Needs   []*Item
	Upgrade uobject.Soft[Item]
}

type Weapon struct {
	Item
	Damage int
}

type Door struct {
	uobject.Object
	Key  *Item
	Lock *uobject.Object
	Next *Door
}

// OldItem is an Item as an earlier program had it; redirects join the two.
type OldItem struct {
	uobject.Object
	Cost   int
	Weight int
	Needs  []*OldItem
}

// Wheel's Size was in centimetres before version 1 of units.
type Wheel struct {
	Item
	Size   int
	Broken bool
}

func (w *Wheel) Serialize(ar *serialize.Archive) {
	ar.UsingCustomVersion(units)
	if ar.IsLoading() && ar.CustomVersion(units) < 1 {
		w.Size *= 10
	}
}

func (w *Wheel) PostLoad() error {
	if w.Broken {
		return errors.New("the wheel is broken")
	}
	return nil
}

var (
	units = versioning.RegisterCustom(versioning.GUID(1, 2, 3, 4), 1, "Units")

	ItemClass = uclass.Register[Item]("game.Item", uobject.ObjectClass, uclass.Defaults(func(i *Item) { i.Price = 10 }))
	_         = uclass.Register[Weapon]("game.Weapon", ItemClass)
	_         = uclass.Register[Wheel]("game.Wheel", ItemClass)
	_         = uclass.Register[Door]("game.Door", uobject.ObjectClass)
	_         = uclass.Register[OldItem]("game.OldItem", uobject.ObjectClass, uclass.Defaults(func(i *OldItem) { i.Cost = 3 }))

	future = serialize.WithProgram(versioning.Program{Object: 7})
)

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// world is a heap with its store.
type world struct {
	*asset.Store
	heap *uobject.Heap
	dir  string
}

func openDir(dir string, opts ...asset.Option) world {
	heap := uobject.NewHeap()
	return world{must(asset.OpenDir(heap, dir, opts...)), heap, dir}
}

func openFS(fsys fs.FS, opts ...asset.Option) world {
	heap := uobject.NewHeap()
	return world{Store: must(asset.OpenFS(heap, fsys, opts...)), heap: heap}
}

// item creates and saves an Item.
func (w world) item(path string, price int, needs ...*Item) *Item {
	item := must(asset.Create[Item](w.Store, path))
	item.Price, item.Needs = price, needs
	check(w.Save(item))
	return item
}

func (w world) file(path string) string {
	return filepath.Join(w.dir, filepath.FromSlash(path)+".marrow")
}

func (w world) write(name, content string) {
	name = filepath.Join(w.dir, filepath.FromSlash(name))
	check(os.MkdirAll(filepath.Dir(name), 0o777))
	check(os.WriteFile(name, []byte(content), 0o666))
}

// load loads an asset whose report must be clean.
func load[T any, P uobject.Ptr[T]](t *testing.T, w world, path string) *T {
	t.Helper()
	root, report, err := asset.Load[T, P](w.Store, path)
	if err != nil || report.String() != "" {
		t.Fatalf("load %s: error %v, report %q", path, err, report)
	}
	return root
}

// wantError checks that err matches target, if that is not nil, and says each of parts.
func wantError(t *testing.T, err, target error, parts ...string) {
	t.Helper()
	if err == nil || target != nil && !errors.Is(err, target) {
		t.Fatalf("got the error %v, want %v with %q", err, target, parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("the error lacks %q: %v", part, err)
		}
	}
}

// contents returns everything in a folder, by name; a folder's content is "/".
func contents(dir string) map[string]string {
	all := map[string]string{}
	check(fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if all[name] = "/"; err == nil && !entry.IsDir() {
			all[name] = string(must(os.ReadFile(filepath.Join(dir, name))))
		}
		return err
	}))
	return all
}
