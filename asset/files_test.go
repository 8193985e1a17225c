package asset_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/serialize"
)

func TestOneOfTwoFirstSavesWins(t *testing.T) {
	for range 20 {
		dir := t.TempDir()
		var savers sync.WaitGroup
		var errs [2]error
		worlds := []world{openDir(dir), openDir(dir)}
		items := []*Item{must(asset.Create[Item](worlds[0].Store, "/Items/New")), must(asset.Create[Item](worlds[1].Store, "/Items/New"))}
		for i, w := range worlds {
			items[i].Price = i
			savers.Go(func() { errs[i] = w.Save(items[i]) })
		}
		savers.Wait()
		winner := load[Item](t, openDir(dir), "/Items/New").Price
		if errs[winner] != nil || !errors.Is(errs[1-winner], fs.ErrExist) {
			t.Fatalf("the file is number %d's, and the errors are %v", winner, errs)
		}
	}
}

func TestAModFollowsAMovedAsset(t *testing.T) {
	game, mod := openDir(t.TempDir()), openDir(t.TempDir())
	game.item("/Sword", 1, game.item("/Metals/Steel", 2))
	mod.item("/Iron", 3)
	game.write("DefaultEngine.ini", "[CoreRedirects]\n+PackageRedirects=(OldName=/Iron,NewName=/Metals/Steel)")

	w := openDir(game.dir)
	check(w.MountDir(mod.dir))
	steel := load[Item](t, w, "/Sword").Needs[0]
	equal(t, "what the sword needs", []any{steel.Path(), steel.Price}, []any{"/Metals/Steel", 3})
	r := must(w.Scan(t.Context(), asset.ScanOptions{}))
	equal(t, "listed", paths(r.List("/")), []string{"/Metals/Steel", "/Sword"})
	equal(t, "file", must(r.Find("/Iron")).File, mod.file("/Iron"))
	equal(t, "problems", problemPaths(r), nil)

	steel.Price = 4
	check(w.Save(steel))
	must(w.Resave(t.Context(), asset.ResaveOptions{}))
	equal(t, "the mod's files", len(contents(mod.dir)), 2)
	out := t.TempDir()
	must(w.Cook(t.Context(), out, everything))
	equal(t, "cooked", load[Item](t, openDir(out), "/Metals/Steel").Price, 4)

	openDir(mod.dir).item("/Metals/Steel", 5)
	w = openDir(game.dir)
	check(w.Mount(os.DirFS(mod.dir)))
	equal(t, "with both in the mod", load[Item](t, w, "/Iron").Price, 5)
	equal(t, "problems", problemPaths(must(w.Scan(t.Context(), asset.ScanOptions{}))), []string{"/Iron"})
}

func zipOf(data []byte, names ...string) *zip.Reader {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range names {
		entry := must(archive.Create(name))
		if strings.HasSuffix(name, ".marrow") {
			must(entry.Write(data))
		}
	}
	check(archive.Close())
	return must(zip.NewReader(bytes.NewReader(out.Bytes()), int64(out.Len())))
}

func TestZipsAsToolsWriteThem(t *testing.T) {
	data := inMemory(openDir(t.TempDir()).item("/A", 7))["A.marrow"].Data
	for name, entries := range map[string][]string{
		"backslashes":       {`Items\`, `Items\Rare\`, `Items\Rare\A.marrow`},
		"not UTF-8":         {"Entw\x81rfe/", "Entw\x81rfe/x.txt", "Items/\x81.txt", "Items/\x82.txt", "Items/Rare/A.marrow"},
		"repeated":          {"readme", "readme", "Items", "Items/Rare/A.marrow", "Items/Rare/A.marrow"},
		"from another root": {"./", "./Items/Rare/A.marrow", "../x"},
	} {
		w := openFS(zipOf(data, entries...))
		r := must(w.Scan(t.Context(), asset.ScanOptions{}))
		equal(t, name, paths(r.List("/")), []string{"/Items/Rare/A"})
		equal(t, name+": problems", problemPaths(r), nil)
		equal(t, name+": price", load[Item](t, w, "/Items/Rare/A").Price, 7)
	}

	problems := must(openFS(zipOf(data, "K\x84se.marrow")).Scan(t.Context(), asset.ScanOptions{})).Problems()
	wantError(t, problems[0].Err, asset.ErrPath, "not UTF-8")
}

func TestAFolderInAZipWithBackslashes(t *testing.T) {
	data := inMemory(openDir(t.TempDir()).item("/A", 7))["A.marrow"].Data
	const file = `Game\Content\Items\A.marrow`
	for _, entries := range [][]string{{file}, {`Game\Content\`, file}, {`Game\Content\Items\`, file}} {
		game := must(fs.Sub(zipOf(data, entries...), "Game"))
		w := openFS(must(fs.Sub(game, "Content")))
		equal(t, "assets", paths(must(w.Scan(t.Context(), asset.ScanOptions{})).List("/")), []string{"/Items/A"})
		equal(t, "price", load[Item](t, w, "/Items/A").Price, 7)
	}
}

func TestSkippedRedirectsAreListed(t *testing.T) {
	w := openDir(t.TempDir(), asset.WithConfig("Game.ini", []byte(
		"[CoreRedirects]\n+ClassRedirects=(OldName=game.Item,NewName=game.Door,InstanceOnly=true)\n[Core.System]\nZeroEngineVersionWarning=0")))
	w.item("/A", 1)
	skipped := w.Redirects().Skipped()
	if len(skipped) != 1 || !strings.HasPrefix(skipped[0], "Game.ini:2: ") {
		t.Errorf("skipped %q", skipped)
	}
	equal(t, "warnings", must(w.Cook(t.Context(), t.TempDir(), everything)).Warnings, skipped)
	equal(t, "with no redirects", (*serialize.Redirects)(nil).Skipped(), nil)
}

func TestIfUnchanged(t *testing.T) {
	w := openDir(t.TempDir())
	sword := must(asset.Create[Item](w.Store, "/Sword"))
	check(w.Save(sword, asset.IfUnchanged()))
	check(w.Save(sword, asset.IfUnchanged()))

	other := openDir(w.dir, asset.WithOptions(asset.IfUnchanged()))
	theirs := load[Item](t, other, "/Sword")
	theirs.Price = 2
	check(other.Save(theirs))
	wantError(t, w.Save(sword, asset.IfUnchanged()), asset.ErrChanged, "Sword.marrow")
	equal(t, "the price in the file", load[Item](t, openDir(w.dir), "/Sword").Price, 2)

	check(w.Save(sword))
	wantError(t, other.Save(theirs), asset.ErrChanged)
	check(os.Remove(w.file("/Sword")))
	wantError(t, w.Save(sword, asset.IfUnchanged()), asset.ErrChanged, "gone")
	equal(t, "files", len(contents(w.dir)), 1)
}
