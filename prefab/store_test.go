package prefab_test

import (
	"bytes"
	"context"
	"path/filepath"
	"testing"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/serialize"
)

func TestResaveCleansUpAfterADroppedObject(t *testing.T) {
	c := crypt(t)
	resave := func(opts asset.ResaveOptions) (changed, refused []string) {
		results, _ := c.open().store.Resave(context.Background(), opts)
		for _, r := range results {
			if r.Err != nil {
				refused = append(refused, r.Path)
			} else if r.Changed {
				changed = append(changed, r.Path)
			}
		}
		return changed, refused
	}
	c.patch("/Archer", func(a *Thing) { at(a, "Hat").HP = 2 })
	resave(asset.ResaveOptions{})
	changed, refused := resave(asset.ResaveOptions{})
	holds(t, changed == nil && refused == nil, "a second re-save changes nothing")

	c.patch("/Goblin", func(g *Thing) { remove(at(g, "Hat")) })
	_, refused = resave(asset.ResaveOptions{DryRun: true})
	same(t, refused, []string{"/Archer"}) // and not the level, which only places it
	_, refused = resave(asset.ResaveOptions{AllowLoss: true})
	same(t, refused, nil)
	same(t, at(c.open().instance("/Crypt"), "Guard").Stats.Armor, 2)
}

func TestCookedContentTakesOldSaves(t *testing.T) {
	c, out := crypt(t), filepath.Join(t.TempDir(), "cooked")
	level := played(c.open())
	var file bytes.Buffer
	do(must(serialize.Capture(level, serialize.Compress())).Save(&file))
	cooked := must(c.open().store.Cook(context.Background(), out, asset.CookOptions{Roots: []string{"/Crypt"}}))
	same(t, cooked.Assets, []string{"/Archer", "/Chest", "/Crypt", "/Goblin"})
	same(t, describe(clean(content(out).open().load(file.Bytes()))), describe(level))
}
