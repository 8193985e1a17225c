package script_test

import (
	"testing"

	"github.com/marrow/marrow/asset"
)

func TestLoadAsset(t *testing.T) {
	const declare = `class("m.Bat", "game.Actor", { Wings = prop("int") }) `
	dir, first, second := t.TempDir(), newWorld(t), newWorld(t)
	store, err := asset.OpenDir(first.heap, dir)
	first.must(err)
	first.run(declare + `bat = spawn("m.Bat"); bat.Wings = 2; bat.Target = spawn("game.Actor", bat, "Ear")`)
	first.must(store.Adopt(first.actor("bat"), "/Bat"))
	first.must(store.Save(first.actor("bat")))

	second.fails(second.vm.Run("test", `loadasset("/Bat")`), "test:1: loadasset /Bat: the heap has no asset store")
	_, err = asset.OpenDir(second.heap, dir)
	second.must(err)
	second.load(declare + `a = spawn("game.Actor"); none = loadasset(a.Skin); a.Skin = "/Bat"; bat = loadasset(a.Skin)`)
	second.collect()
	second.expect(`none, classof(bat), bat.Wings, bat == loadasset("/Bat"), loadasset("/Bat.Ear")`, "nil m.Bat 2 true /Bat.Ear")
	second.fails(second.vm.Run("test", `loadasset("/Rat")`), "there is no file")
}
