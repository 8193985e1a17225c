package asset_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

var badPaths = []string{"", "/", "Sword", "/Items/", "//Sword", "/../Sword", "/Items/./Sword", "/Sword.marrow", "/Sword.Blade",
	`/Items\Sword`, "/C:/Sword", "/What?", "/A#1", "/A\x00", "/A\nB", "/A\u202eB", "/\xff", "/Sword ", "/ Items/Sword",
	"/con", "/Items/NUL", "/Aux/Sword", "/Com1", "/LPT²", "/E\u0301pe\u0301e", "/" + strings.Repeat("a", 249), strings.Repeat("/a", 513)}

func TestPaths(t *testing.T) {
	w := openDir(t.TempDir())
	for _, path := range badPaths {
		_, err := asset.Create[Item](w.Store, path)
		wantError(t, err, asset.ErrPath)
		_, _, err = asset.Load[Item](w.Store, path)
		wantError(t, err, asset.ErrPath)
		if strings.ContainsAny(err.Error(), "\x00\n\u202e") {
			t.Errorf("the error is not safe to print: %q", err)
		}
	}
	for _, path := range []string{"/Épée", "/剣/Long Sword (2)", "/Console", "/Com", "/Com10", "/Items", "/Items/Items", "/" + strings.Repeat("a", 248)} {
		w.item(path, 1)
		equal(t, "path", load[Item](t, openDir(w.dir), path).Path(), path)
	}
}

func FuzzPath(f *testing.F) {
	for _, path := range append(badPaths, "/Items/Sword") {
		f.Add(path)
	}
	f.Fuzz(func(t *testing.T, path string) {
		if _, err := asset.Create[Item](openFS(fstest.MapFS{}).Store, path); err == nil && !(fs.ValidPath(path[1:]) && filepath.IsLocal(path[1:])) {
			t.Errorf("%q was accepted", path)
		}
	})
}

func TestCaseClashes(t *testing.T) {
	w := openDir(t.TempDir())
	rival := must(asset.Create[Item](w.Store, "/ITEMS/Axe"))
	w.item("/Items/Épée", 1)
	wantError(t, w.Save(rival), asset.ErrPath, "ITEMS", "Items")
	for _, w := range []world{w, openDir(w.dir)} {
		for _, path := range []string{"/Items/épée", "/items/Bow"} {
			_, err := asset.Create[Item](w.Store, path)
			wantError(t, err, asset.ErrPath, "Windows or macOS")
		}
	}
}

// caseBlindFS finds /Items/Sword by any spelling, as Windows and macOS do.
type caseBlindFS struct{ files fs.FS }

func (c caseBlindFS) Open(name string) (fs.File, error) {
	return c.files.Open(strings.NewReplacer("items", "Items", "sword", "Sword").Replace(strings.ToLower(name)))
}

func TestCaseCountsOnEverySystem(t *testing.T) {
	w := openDir(t.TempDir())
	w.item("/Items/Sword", 1)
	for _, w := range []world{w, openFS(caseBlindFS{os.DirFS(w.dir)})} {
		load[Item](t, w, "/Items/Sword")
		for _, path := range []string{"/Items/SWORD", "/items/Sword"} {
			_, _, err := asset.Load[Item](w.Store, path)
			wantError(t, err, fs.ErrNotExist, "letter case")
		}
	}
}

func TestFilesThatComeAndGo(t *testing.T) {
	w := openDir(t.TempDir())
	w.item("/First", 1)
	other := openDir(w.dir)
	load[Item](t, other, "/First")
	w.item("/Second", 2)
	uobject.Destroy(load[Item](t, other, "/Second"))
	check(os.Remove(w.file("/Second")))
	other.item("/Second", 3)
}

func TestNoPathLeavesTheStore(t *testing.T) {
	outside := openDir(t.TempDir())
	outside.item("/Secret", 1)
	check(os.Mkdir(filepath.Join(outside.dir, "Content"), 0o777))
	w := openDir(filepath.Join(outside.dir, "Content"))

	// No Create gives these paths, but a file can hold any.
	forger := uobject.NewHeap()
	holder := uobject.New[Item](forger)
	for _, path := range []string{"/../Secret", `/..\Secret`, "/" + filepath.ToSlash(outside.dir) + "/Secret"} {
		target := handle.Heap(forger).Spawn(handle.Class(ItemClass), nil, path)
		holder.Needs = append(holder.Needs, target.Self().(*Item))
	}
	check(serialize.SaveFile(w.file("/Holder"), holder))
	holder, report, err := asset.Load[Item](w.Store, "/Holder")
	check(err)
	equal(t, "unresolved", strings.Count(report.String(), "bad asset path"), len(holder.Needs))
	equal(t, "objects", w.heap.Len(), 1)

	unsaved := must(asset.Create[Item](w.Store, "/Out/New"))
	if err := os.Symlink(outside.dir, filepath.Join(w.dir, "Out")); err != nil {
		t.Skip(err)
	}
	check(os.Symlink(outside.file("/Secret"), w.file("/Link")))
	for _, path := range []string{"/Out/Secret", "/Link"} {
		_, _, err := asset.Load[Item](w.Store, path)
		wantError(t, err, nil, "symbolic link")
	}
	wantError(t, w.Save(unsaved), nil, "symbolic link")
	equal(t, "problems", problemPaths(must(w.Scan(t.Context(), asset.ScanOptions{}))), []string{"/Link", "/Out"})
}
