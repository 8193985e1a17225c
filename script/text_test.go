package script_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/uobject"
)

func TestScriptClassesInText(t *testing.T) {
	const declare = `
		local Bat = class("m.Bat", "game.Actor", { Wings = prop("int", 2), Calls = prop("map[string]int", { eek = 1 }),
			Mate = prop("m.Bat"), Cry = prop("string"), Woke = prop("Event[int]") })
		function Bat:Flap() self.Wings = self.Wings + 1 end `
	texts := map[string]string{
		"Bat":     "class: m.Bat\nCalls: {ook: 2} # loud\nMate: Twin\nCry: no\nWoke: [{to: Twin, call: Flap}]\ninner:\n  Twin: {class: m.Bat, Wings: 3}\n",
		"Vampire": "prefab: /Bat\nWings: 2\ninner:\n  Twin: {Calls: {eek: removed}}\n",
	}
	dir := t.TempDir()
	open := func() (*world, *asset.Store) {
		w := newWorld(t)
		store, err := asset.OpenDir(w.heap, dir)
		w.must(err)
		w.load(declare)
		w.run(`v = loadasset("/Vampire")`)
		w.expect(`v.Wings, v.Calls.eek, v.Calls.ook, v.Cry, v.Mate.Wings, v.Mate.Calls.eek`, "2 1 2 no 3 nil")
		return w, store
	}
	for name, text := range texts {
		if err := os.WriteFile(filepath.Join(dir, name+".marrow.yaml"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	w, store := open()
	results, err := store.Resave(t.Context(), asset.ResaveOptions{})
	w.must(err)
	for _, result := range results {
		if result.Changed {
			text, _ := os.ReadFile(filepath.Join(dir, result.Path+".marrow.yaml"))
			t.Errorf("a re-save wrote\n%s", text)
		}
	}

	w.run(`after(v, 5, "Flap")`)
	w.must(store.Save(uobject.Find[uobject.Object](w.heap, "/Vampire")))
	for _, form := range []asset.Form{asset.BinaryForm, asset.TextForm} {
		_, err = store.Convert(t.Context(), form, asset.ResaveOptions{})
		w.must(err)
		w, store = open()
		w.pass(5 * time.Second)
		w.expect(`v.Wings`, "3")
	}
}
