package browsertest

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/uobject"
)

// content is a folder of assets, as a program other than the game sees it.
type content string

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (c content) store() *asset.Store { return must(asset.OpenDir(uobject.NewHeap(), string(c))) }

func (c content) tomb() (*Level, *asset.Store) {
	store := c.store()
	tomb, _, err := asset.Load[Level](store, "/Levels/Tomb")
	return must(tomb, err), store
}

// addContent gives the game a store, and opens its level.
func (p *page) addContent() content {
	p.Helper()
	c := content(p.TempDir())
	store := c.store()
	archer := must(asset.Create[Pawn](store, "/Monsters/Archer"))
	archer.Title, archer.Bag, archer.Weapon = "Archer", map[string]int{"arrows": 12}, named[Item](archer, "Bow")
	err := errors.Join(store.Save(archer), store.Save(must(asset.Create[Level](store, "/Levels/Tomb"))), store.Save(must(asset.Create[Item](store, "/Items/Key"))))
	if err != nil {
		p.Fatal(err)
	}
	p.do(func() { must(asset.OpenDir(p.heap, string(c))) })
	p.click("#show-assets", "")
	p.seeAll("#asset-list .label > :first-child", "/Items/Key,/Levels/Tomb,/Monsters/Archer")
	p.replace("#asset-filter", "tomb"+kb.Enter)
	p.see("#heading .bar", "In the asset/Levels/Tomb")
	return c
}

// placeGuard places an archer in the open level, and selects it.
func (p *page) placeGuard() {
	p.Helper()
	p.click(row("Actors", "button"), "place")
	p.seeAll("#picker .label > :first-child", "/Monsters/Archer")
	p.replace("#picker-name", "Guard")
	p.click("#picker .label", "Archer")
	p.click(row("Actors[0]", ".link"), "Guard")
	p.see("#prefab", "/Monsters/Archer")
}

func TestADesignersLoop(t *testing.T) {
	browser := openPage(t)
	speed := row("Speed", "[type=text]")
	browser.scene("place, override, pin, revert and save", func(p *page) {
		c := p.addContent()
		p.placeGuard()
		p.see("#heading .tag", "unsaved")
		p.see("#unsaved-count", "1")
		p.replace(speed, "9"+kb.Enter)
		p.see(row("Speed", "[data-override=changed]"), "")
		p.click(row("Flying", "input"), "")
		p.click(row("Flying", "[title=Revert]"), "")
		p.see(row("Flying", "[data-override=same]"), "")
		p.click(row("Title", "[title=Pin]"), "")
		p.see(row("Title", "[data-override=pinned]"), "")
		p.click("#undo", "Pin Title of Guard")
		p.see(row("Title", "[data-override=same]"), "")
		p.click("#redo", "Pin Title of Guard")
		p.see(row("Title", "[data-override=pinned]"), "")
		p.click("#save", "")
		p.waitFor("document.querySelector('#unsaved-count').hidden && !document.querySelector('#heading .tag')")
		tomb, _ := c.tomb()
		if got := prefab.Overrides(tomb.Actors[0]); !slices.Equal(got, []string{"Speed", "Title"}) {
			p.Errorf("the file overrides %v", got)
		}
	})
	browser.scene("an instance leads to its prefab, and follows its save", func(p *page) {
		p.addContent()
		p.placeGuard()
		p.click(row("Weapon", ".link"), "Bow")
		p.click("#prefab", "/Monsters/Archer.Bow")
		p.see("#heading .bar", "In the asset/Monsters/Archer")
		p.replace(row("Weight", "input"), "2.5")
		p.shortcut("s", control)
		p.settle()
		p.eval("history.back()")
		p.see("#prefab", "/Monsters/Archer.Bow")
		p.seeExactly(row("Weight", "input"), "2.5")
		p.see(row("Weight", "[data-override=same]"), "")
	})
	browser.scene("nothing is lost without a question", func(p *page) {
		c := p.addContent()
		p.placeGuard()
		theirs, store := c.tomb()
		theirs.Tiles = []int{7}
		if err := store.Save(theirs); err != nil {
			p.Fatal(err)
		}
		for button, question := range map[string]string{"#save": "Another program", "#close": "unsaved changes", "#reload": "Reloading drops"} {
			p.click(button, "")
			p.see("#question", question)
			p.click("#question-no", "")
		}
		p.settle()
		p.see("#unsaved-count", "1")
		if tomb, _ := c.tomb(); len(tomb.Tiles) != 1 {
			p.Fatal("their change is gone")
		}
		p.click("#save", "")
		p.click("#question-yes", "Overwrite")
		p.waitFor("document.querySelector('#unsaved-count').hidden")
		if tomb, _ := c.tomb(); len(tomb.Actors) != 1 {
			p.Error("ours was not saved")
		}
	})
	browser.scene("an open asset holds its instances", func(p *page) {
		p.run(chromedp.EmulateViewport(1280, 660))
		p.useScheme("dark")
		defer p.useScheme("light")
		p.addContent()
		p.placeGuard()
		p.click(row("Bag", ".twist"), "")
		p.replace(row(`Bag["arrows"]`, "input"), "3"+kb.Tab)
		p.replace(row("Health", "[type=text]"), "62.5"+kb.Tab)
		p.click(row("Speed", "[title=Pin]"), "")
		p.see("#heading summary", "3 overrides")
		p.click("#forget", "")
		p.waitFor("document.querySelector('#undo').disabled")
		p.click("#collect", "")
		p.settle()
		p.click("#trace", "")
		p.seeAll(".chain .root, .chain .link, .chain .arrow", "held by a load or the inspector,,Tomb,Actors[0],Guard")
		if *screenshots != "" {
			time.Sleep(15 * time.Second) // for the charts to fill
			p.screenshot("manual")
		}
	})
	for _, width := range []int64{1280, 390} {
		browser.scene(fmt.Sprint("it fits in ", width), func(p *page) {
			p.run(chromedp.EmulateViewport(width, 800))
			p.addContent()
			p.placeGuard()
			p.click(row("Bag", ".twist"), "")
			p.replace(row(`Bag["arrows"]`, "input"), "3"+kb.Enter)
			p.see("#heading summary", "1 override")
			p.click(row("Title", "[title=Pin]"), "")
			p.click("#heading summary", "2 overrides")
			p.seeAll(".chip", "Bag[arrows] ↺,Title ↺")
			p.fitsItsWidth()
			p.screenshot(fmt.Sprint("instance-", width))
			p.click("#show-assets", "")
			p.see("#asset-list .node", "/Levels/Tombopenunsaved")
			p.fitsItsWidth()
			p.screenshot(fmt.Sprint("assets-", width))
		})
	}
}
