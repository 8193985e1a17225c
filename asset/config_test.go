package asset_test

import (
	"bytes"
	"io/fs"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/versioning"
)

// variants returns text in the forms that editors save it in.
func variants(text string) []string {
	utf16 := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text))
	return []string{text, "\ufeff" + text, strings.ReplaceAll(text, "\n", " \r\n"), utf16}
}

func TestPackageRedirects(t *testing.T) {
	w := openDir(t.TempDir())
	sword := w.item("/Sword", 1, w.item("/Iron", 2))
	sword.Upgrade = uobject.MakeSoft[Item]("/Iron")
	check(w.Save(sword))
	door := uobject.New[Door](w.heap)
	door.Key = sword.Needs[0]
	var slot bytes.Buffer
	check(serialize.Save(&slot, door))
	check(os.Rename(w.file("/Iron"), w.file("/Steel")))

	for _, ini := range variants("[CoreRedirects]\n+PackageRedirects=(OldName=\"/Iron\",NewName=\"/Steel\")\n") {
		w.write("defaultengine.INI", ini)
		w := openDir(w.dir)
		door, _, err := serialize.Load[Door](bytes.NewReader(slot.Bytes()), w.heap)
		check(err)
		sword, steel := load[Item](t, w, "/Sword"), load[Item](t, w, "/Iron")
		if steel.Path() != "/Steel" || door.Key != steel || sword.Needs[0] != steel || sword.Upgrade.Get(w.heap) != steel {
			t.Errorf("not all references lead to /Steel, with %q", ini)
		}
		if inCode := uobject.MakeSoft[Item]("/Iron"); inCode.Get(w.heap) != steel || must(inCode.Load(w.heap)) != steel {
			t.Error("a soft reference to the old path does not lead to /Steel")
		}
		_, err = asset.Create[Item](w.Store, "/Iron")
		wantError(t, err, asset.ErrPath, "redirected to /Steel")
		equal(t, "referrers", must(w.Scan(t.Context(), asset.ScanOptions{})).Referrers("/Steel"), []string{"/Sword"})
	}
	check(os.Remove(w.file("/Steel")))
	_, _, err := asset.Load[Item](openDir(w.dir).Store, "/Iron")
	wantError(t, err, fs.ErrNotExist, "redirected to /Steel")
}

func TestBadConfigRefusesTheMount(t *testing.T) {
	w := openDir(t.TempDir(), asset.WithConfig("Game.ini", []byte("[CoreRedirects]\n+PackageRedirects=(OldName=/A,NewName=/B)")))
	w.item("/B", 1)
	for ini, says := range map[string]string{
		"[CoreRedirects]\n+PackageRedirects=(OldName=/B,NewName=/A)": "Game.ini:2",
		"[CoreRedirects]\n+PackageRedirects=(OldName=/B)":            "NewName",
		"[Core.System]\nZeroEngineVersionWarning=Maybe":              "Maybe",
	} {
		err := w.Mount(fstest.MapFS{"DefaultEngine.ini": {Data: []byte(ini)}, "C.marrow": {}}, asset.WithName("mod"))
		wantError(t, err, nil, "mod/DefaultEngine.ini:2", says)
	}
	load[Item](t, w, "/A")
	equal(t, "problems", problemPaths(must(w.Scan(t.Context(), asset.ScanOptions{}))), nil)
}

func TestRequireBuildID(t *testing.T) {
	w := openFS(fstest.MapFS{})
	for _, manifest := range variants("{\n\"BuildId\": \"41\",\n\"Modules\": {}\n}\n") {
		files := fstest.MapFS{"Game.modules": {Data: []byte(manifest)}}
		check(w.Mount(files, asset.RequireBuildID("41")))
		wantError(t, w.Mount(files, asset.RequireBuildID("42")), versioning.ErrStale, "Game.modules", `"41"`, `"42"`)
		files["Other.MODULES"] = &fstest.MapFile{Data: []byte(`{"BuildId": "40"}`)}
		wantError(t, w.Mount(files, asset.RequireBuildID("41")), versioning.ErrStale, "Other.MODULES")
	}
	wantError(t, w.Mount(fstest.MapFS{}, asset.RequireBuildID("41")), nil, "no .modules manifest", `"41"`)
	wantError(t, w.Mount(fstest.MapFS{"Game.modules": {Data: []byte("{")}}, asset.RequireBuildID("41")), nil, "Game.modules")
}
