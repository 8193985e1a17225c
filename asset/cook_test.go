package asset_test

import (
	"archive/zip"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/internal/redirect"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/versioning"
)

var everything = asset.CookOptions{Roots: []string{"/"}}

// eachOutput runs a test for a folder and for a zip, neither of which exists.
func eachOutput(t *testing.T, test func(t *testing.T, out string)) {
	for _, name := range []string{"Game", "Game.zip"} {
		t.Run(name, func(t *testing.T) { test(t, filepath.Join(t.TempDir(), "Ship", name)) })
	}
}

func cookedFS(t *testing.T, out string) fs.FS {
	if !strings.HasSuffix(out, ".zip") {
		return os.DirFS(out)
	}
	archive := must(zip.OpenReader(out))
	t.Cleanup(func() { archive.Close() })
	return archive
}

func TestCookedContentStandsAlone(t *testing.T) {
	eachOutput(t, func(t *testing.T, out string) {
		w := openDir(t.TempDir())
		anvil := must(asset.Create[OldItem](w.Store, "/Old/Anvil"))
		anvil.Cost = 77
		check(w.Save(anvil))
		iron := w.item("/Iron", 2)
		iron.Needs = []*Item{must(uobject.NewNamed[Item](iron, "Ore"))}
		check(w.Save(iron))
		sword := w.item("/Items/Sword", 1, iron.Needs[0])
		sword.Upgrade = uobject.MakeSoft[Item]("/Old/Anvil")
		check(w.Save(sword, serialize.WithMetadata("icon", []byte("/"))))
		w.item("/Unused", 1)
		check(os.Rename(w.file("/Iron"), w.file("/Steel")))
		w.write("DefaultEngine.ini", "[CoreRedirects]\n+PackageRedirects=(OldName=/Iron,NewName=/Steel)\n[Online]\nPassword=hunter2\n")

		cooked := must(openDir(w.dir, renames).Cook(t.Context(), out, asset.CookOptions{Roots: []string{"/Items"}}))
		equal(t, "assets", cooked.Assets, []string{"/Items/Sword", "/Old/Anvil", "/Steel"})
		check(os.RemoveAll(w.dir))

		files := cookedFS(t, out)
		game := openFS(files, asset.RequireBuildID(cooked.BuildID))
		sword = load[Item](t, game, "/Items/Sword")
		equal(t, "references", []any{sword.Needs[0].Path(), must(sword.Upgrade.Load(game.heap)).Price}, []any{"/Steel.Ore", 77})
		registry := must(game.Scan(t.Context(), asset.ScanOptions{}))
		equal(t, "listed", paths(registry.List("/")), cooked.Assets)
		info := must(registry.Find("/Items/Sword"))
		equal(t, "header", []any{info.Compressed, string(info.Metadata["icon"])}, []any{true, "/"})
		if ini := string(must(fs.ReadFile(files, "DefaultEngine.ini"))); strings.Contains(ini, "hunter2") {
			t.Errorf("more than redirects was shipped:\n%s", ini)
		}
	})
}

func TestCookKeepsEveryKindOfRedirect(t *testing.T) {
	const ini = `[CoreRedirects]
+ClassRedirects=(OldName="/Script/game.A",NewName="B")
+StructRedirects=(OldName="game.S",NewName="game.T")
+EnumRedirects=(OldName="game.E",ValueChanges=(("E::X","Y"),("Ä","Ö")))
+FunctionRedirects=(OldName="game.B.F",NewName="G")
+PropertyRedirects=(OldName="game.B.P",NewName="Q")
+PackageRedirects=(OldName="/Old (1), x/",NewName="/New;/",MatchSubstring=true)
`
	rules := func(data []byte) []redirect.Rule { return must(redirect.Parse("", data)) }
	w, out := openDir(t.TempDir(), asset.WithConfig("Game.ini", []byte(ini))), t.TempDir()
	w.item("/A", 1)
	must(w.Cook(t.Context(), out, everything))
	equal(t, "rules", rules([]byte(contents(out)["DefaultEngine.ini"])), rules([]byte(ini)))
}

func TestCookIsRepeatable(t *testing.T) {
	eachOutput(t, func(t *testing.T, out string) {
		w := openDir(t.TempDir())
		b := w.item("/B", 1, w.item("/A", 2))
		w.item("/Sub/C", 3)
		first := must(w.Cook(t.Context(), out, everything))
		before := contents(filepath.Dir(out))

		elsewhere := t.TempDir()
		check(os.CopyFS(elsewhere, os.DirFS(w.dir)))
		equal(t, "result", must(openDir(elsewhere).Cook(t.Context(), out, asset.CookOptions{Roots: []string{"/Sub/", "/B", "/B"}})), first)
		equal(t, "output", contents(filepath.Dir(out)), before)

		b.Price++
		check(w.Save(b))
		if must(w.Cook(t.Context(), out, everything)).BuildID == first.BuildID {
			t.Error("other content has the same ID")
		}
		defer versioning.SetProgram(versioning.CurrentProgram())
		versioning.SetProgram(versioning.Program{Build: versioning.Build{BuildID: "pinned"}})
		equal(t, "ID", must(w.Cook(t.Context(), out, asset.CookOptions{Roots: []string{"/A"}})).BuildID, "pinned")
		equal(t, "what is left", paths(must(openFS(cookedFS(t, out)).Scan(t.Context(), asset.ScanOptions{})).List("/")), []string{"/A"})
	})
}

func TestBrokenReferenceFailsTheCook(t *testing.T) {
	eachOutput(t, func(t *testing.T, out string) {
		for _, trouble := range troubles {
			w := openDir(t.TempDir())
			iron := w.item("/Iron", 1)
			w.item("/Sword", 2, iron)
			axe := w.item("/Axe", 3)
			axe.Upgrade = uobject.MakeSoft[Item]("/Iron")
			check(w.Save(axe))
			must(w.Cook(t.Context(), out, everything))
			before := contents(filepath.Dir(out))

			trouble.spoil(w, iron)
			_, err := w.Cook(t.Context(), out, asset.CookOptions{Roots: []string{"/Sword", "/Axe"}})
			wantError(t, err, trouble.is, "/Sword refers to /Iron", "/Axe refers to /Iron", trouble.says)
			equal(t, "output", contents(filepath.Dir(out)), before)
		}
	})
}

func TestLateFailureLeavesNoOutput(t *testing.T) {
	eachOutput(t, func(t *testing.T, out string) {
		w := openDir(t.TempDir())
		w.item("/A", 1)
		ctx, cancel := context.WithCancel(t.Context())
		w.item("/Sword", 2, must(uobject.NewNamed[Item](w.item("/Iron", 1), "Unsaved")))
		data := must(os.ReadFile(w.file("/A")))
		data[len(data)-8] ^= 1
		w.write("Z.marrow", string(data))

		_, err := w.Cook(ctx, out, everything)
		wantError(t, err, serialize.ErrCorrupt, "/Sword refers to /Iron.Unsaved", "Z.marrow")
		_, err = w.Cook(ctx, out, asset.CookOptions{Roots: []string{"/"}, Progress: func(int, int) { cancel() }})
		wantError(t, err, context.Canceled)
		equal(t, "output", contents(filepath.Dir(filepath.Dir(out))), map[string]string{".": "/"})
	})
}

func TestCookRefusals(t *testing.T) {
	w := openDir(t.TempDir())
	w.item("/Items/A", 1)
	cook := func(out string, roots ...string) error {
		_, err := w.Cook(t.Context(), out, asset.CookOptions{Roots: roots})
		return err
	}
	out := openDir(t.TempDir())
	wantError(t, cook(out.dir), nil, "no roots")
	wantError(t, cook(out.dir, "/Item"), fs.ErrNotExist, "root /Item")
	wantError(t, cook(out.dir, "/Item/"), nil, "no assets")
	wantError(t, cook(out.dir, "Items/A"), asset.ErrPath)

	check(cook(out.dir, "/"))
	out.write("Items/notes.txt", "mine")
	source, before := contents(w.dir), contents(out.dir)
	wantError(t, cook(out.dir, "/"), nil, "Items/notes.txt")
	wantError(t, cook(filepath.Join(out.dir, "Items", "notes.txt"), "/"), nil, "it is a file")
	wantError(t, cook(w.dir, "/"), nil, "inside the store")
	wantError(t, cook(filepath.Join(w.dir, "Cooked"), "/"), nil, "inside the store")
	wantError(t, cook(filepath.Dir(w.dir), "/"), nil, "no cook wrote")
	equal(t, "source", contents(w.dir), source)
	equal(t, "output", contents(out.dir), before)
}

func TestZeroChangelistWarning(t *testing.T) {
	w, out := openDir(t.TempDir()), t.TempDir()
	w.item("/Local", 1)
	check(w.Save(w.item("/Built", 1), serialize.WithProgram(versioning.Program{Build: versioning.Build{Changelist: 5}})))
	for setting, warnings := range map[string]int{"": 1, "ZeroEngineVersionWarning=1": 1, "ZeroEngineVersionWarning=0": 0, "zeroengineversionwarning = False": 0} {
		for _, ini := range variants("[Core.System]\n" + setting + "\n") {
			w.write("DefaultEngine.ini", ini)
			got := must(openDir(w.dir).Cook(t.Context(), out, everything)).Warnings
			if len(got) != warnings || warnings > 0 && !strings.Contains(got[0], "/Local") {
				t.Errorf("with %q the warnings are %q", ini, got)
			}
		}
	}
}

func TestCookSparesAZipThatNoCookWrote(t *testing.T) {
	w, out := openDir(t.TempDir()), openDir(t.TempDir())
	w.item("/A", 1)
	w.item("/B", 2)
	var source strings.Builder
	archive := zip.NewWriter(&source)
	check(archive.AddFS(os.DirFS(w.dir)))
	check(archive.Close())
	out.write("Source.zip", source.String())
	out.write("Notes.zip", "mine")
	before := contents(out.dir)

	for name, says := range map[string]string{"Source.zip": "A.marrow, which no cook wrote", "Notes.zip": "no earlier cook's zip"} {
		_, err := w.Cook(t.Context(), filepath.Join(out.dir, name), asset.CookOptions{Roots: []string{"/A"}})
		wantError(t, err, nil, name, says)
	}
	equal(t, "files", contents(out.dir), before)
	out.write("Empty.zip", "")
	must(w.Cook(t.Context(), filepath.Join(out.dir, "Empty.zip"), everything))
}
