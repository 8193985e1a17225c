package asset_test

import (
	"context"
	"io/fs"
	"os"
	"testing"
	"testing/fstest"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/versioning"
)

func paths(infos []*asset.Info) (all []string) {
	for _, info := range infos {
		all = append(all, info.Path)
	}
	return all
}

func problemPaths(r *asset.Registry) (all []string) {
	for _, p := range r.Problems() {
		all = append(all, p.Path)
	}
	return all
}

func TestRegistry(t *testing.T) {
	w := openDir(t.TempDir())
	iron := w.item("/Items2/Iron", 1)
	ore := must(uobject.NewNamed[Item](iron, "Ore"))
	sword := must(asset.Create[Weapon](w.Store, "/Items/Sharp/Sword"))
	sword.Needs, sword.Upgrade = []*Item{iron, ore}, uobject.MakeSoft[Item]("/Missing.Part")
	check(w.Save(sword, serialize.WithMetadata("title", []byte("Sword"))))
	check(w.Save(must(asset.Create[OldItem](w.Store, "/Items/Old"))))
	check(w.Save(must(asset.Create[Door](w.Store, "/Door"))))

	w = openDir(w.dir, renames)
	var calls [][2]int
	r := must(w.Scan(t.Context(), asset.ScanOptions{Progress: func(done, total int) { calls = append(calls, [2]int{done, total}) }}))
	equal(t, "progress", calls, [][2]int{{1, 4}, {2, 4}, {3, 4}, {4, 4}})
	equal(t, "objects", w.heap.Len(), 0)
	for _, folder := range []string{"/Items", "/Items/", "Items"} {
		equal(t, folder, paths(r.List(folder)), []string{"/Items/Old", "/Items/Sharp/Sword"})
	}
	equal(t, "all", len(r.List("/")), 4)
	equal(t, "items", paths(r.OfClass("game.Item")), []string{"/Items/Old", "/Items/Sharp/Sword", "/Items2/Iron"})
	equal(t, "weapons", paths(r.OfClass("game.Weapon")), []string{"/Items/Sharp/Sword"})

	info := must(r.Find("/Items/Sharp/Sword"))
	equal(t, "info", []any{info.Class, info.Hard, info.Soft, string(info.Metadata["title"]), info.File},
		[]any{"game.Weapon", []string{"/Items2/Iron"}, []string{"/Missing"}, "Sword", w.file(info.Path)})
	equal(t, "hard referrers", r.Referrers("/Items2/Iron"), []string{info.Path})
	equal(t, "soft referrers", r.Referrers("/Missing"), []string{info.Path})
	_, err := r.Find("/Items/Odl")
	wantError(t, err, fs.ErrNotExist, "did you mean /Items/Old")
}

func TestOneBadFileHidesOnlyItself(t *testing.T) {
	w := openDir(t.TempDir())
	good := w.item("/Good", 1)
	check(w.Save(w.item("/New", 1, good), future))
	w.item("/Moved", 1)
	data := string(must(os.ReadFile(w.file("/Good"))))
	for name, content := range map[string]string{"Cut.marrow": data[:30], "Empty.marrow": "", "Good.v2.marrow": data, "Loud.MARROW": data,
		"notes.txt": "", "LICENSE": "", ".git/A.marrow": "", "._Good.marrow": ""} {
		w.write(name, content)
	}

	r := must(openDir(w.dir, asset.WithRedirects(serialize.RedirectPackage("/Moved", "/Good"))).Scan(t.Context(), asset.ScanOptions{}))
	equal(t, "listed", paths(r.List("/")), []string{"/Good"})
	equal(t, "by class", paths(r.OfClass("game.Item")), []string{"/Good"})
	equal(t, "problems", problemPaths(r), []string{"/Cut", "/Empty", "/Good.v2", "/Loud.MARROW", "/Moved", "/New"})
	equal(t, "referrers", r.Referrers("/Good"), []string{"/New"})
	info, err := r.Find("/New")
	wantError(t, err, versioning.ErrTooNew, "New.marrow", "object version is 7")
	equal(t, "version", info.Versions.Object, 7)
	_, err = r.Find("/Cut")
	wantError(t, err, serialize.ErrCorrupt, "Cut.marrow")

	equal(t, "a newer program's list", paths(must(openDir(w.dir, asset.WithOptions(future)).Scan(t.Context(), asset.ScanOptions{})).List("/")), []string{"/Good", "/Moved", "/New"})
}

func TestClashesMadeOnLinux(t *testing.T) {
	file := inMemory(openDir(t.TempDir()).item("/A", 1))["A.marrow"]
	w := openFS(fstest.MapFS{"Items/A.marrow": file, "items/B.marrow": file, "C.marrow": file, "c.marrow": file})
	equal(t, "problems", problemPaths(must(w.Scan(t.Context(), asset.ScanOptions{}))), []string{"/c", "/items/B"})
	_, err := w.Cook(t.Context(), t.TempDir(), everything)
	wantError(t, err, asset.ErrPath, `"/c.marrow" and "/C.marrow"`, `"/items" and "/Items"`)
}

func TestScanCanBeCancelled(t *testing.T) {
	w := openDir(t.TempDir())
	w.item("/A", 1)
	w.item("/B", 1)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := w.Scan(ctx, asset.ScanOptions{Progress: func(int, int) { cancel() }})
	wantError(t, err, context.Canceled)
}
