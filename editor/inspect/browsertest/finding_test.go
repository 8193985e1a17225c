package browsertest

import (
	"bytes"
	"fmt"
	"testing"
	"testing/fstest"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/marrow/marrow/editor/inspect"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/script"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

// try runs task on the game's goroutine, and ends the test if it fails.
func (p *page) try(task func() error) {
	p.Helper()
	var err error
	p.do(func() { err = task() })
	if err != nil {
		p.Fatal(err)
	}
}

func loadLua(vm *script.VM, source string) error {
	return vm.Load(fstest.MapFS{"main.lua": {Data: []byte(source)}})
}

func TestFindingThings(t *testing.T) {
	browser := openPage(t)
	browser.scene("the keyboard reaches results", func(p *page) {
		p.shortcut("/", 0)
		p.press("crypt.pawn#4" + kb.Enter)
		p.see("#heading h3", "Pawn#4")
		p.replace("#search", "is:game.Item"+kb.ArrowDown)
		p.see("#heading h3", "Club")
		p.press(kb.ArrowDown)
		p.see("#heading h3", "Sword")
		p.press(kb.ArrowUp + kb.ArrowUp)
		p.waitFor("document.activeElement.id === 'search'")
		p.choose("Goblin")
		p.click(row("Weapon", "[title=Pick]"), "")
		p.press("sw" + kb.Enter)
		p.expect("the sword", func() bool { return p.goblin.Weapon == p.hero.Weapon })
	})
	browser.scene("Back and reloading keep the view and the search", func(p *page) {
		p.choose("Goblin")
		p.click("#heading .link", "game.Pawn")
		p.see("#class-details h3", "game.Pawn")
		p.run(chromedp.Reload())
		p.see("#class-details h3", "game.Pawn")
		p.click("#instances", "")
		p.seeExactly("#search", "is:game.Pawn")
		p.eval("history.back()")
		p.see("#class-details h3", "game.Pawn")
		p.eval("history.back()")
		p.seeExactly("#search", "Goblin")
		p.run(chromedp.Reload())
		p.see("#tree .node:only-child", "Goblin")
		p.see("#heading h3", "Goblin")
	})
	browser.scene("classes are filtered and sorted", func(p *page) {
		p.click("#show-classes", "")
		p.replace("#class-filter", "GAME.")
		p.seeAll("#class-tree .clip", "game.Actor,game.Pawn,game.Spark,game.Forge,game.Item,game.Level")
		p.replace("#class-filter", "e")
		p.run(chromedp.Focus(chromedp.CSS("#class-order")), chromedp.KeyEvent(kb.ArrowDown))
		p.seeAll("#class-tree .node:nth-child(-n+3) .clip", "game.Spark,game.Pawn,game.Item")
		p.click("#class-tree .label", "game.Pawn")
		p.see("#class-details .row", "Hurt()func(float32)")
		p.screenshot("by-count")
	})
	browser.scene("inner objects are one row among the holders", func(p *page) {
		p.do(func() {
			for range 79 {
				p.level.Actors = append(p.level.Actors, &uobject.New[Pawn](p.goblin).Actor)
			}
			p.level.Actors[len(p.level.Actors)-1].Target = &p.goblin.Actor
		})
		p.choose("Goblin")
		p.click("#trace", "")
		p.seeAll(".referrer .clip", "Target,Target,as outer")
		p.see(".referrer", "80 inner objects")
	})
	browser.scene("the chart tells the confirming pause from steps", func(p *page) {
		var collector *gc.Collector
		var heap *uobject.Heap
		p.do(func() {
			heap = uobject.NewHeap()
			collector = gc.New(heap, gc.Incremental(), gc.Pace(0.5, 500))
			p.inspector.Swap(inspect.New(heap, collector, nil)).Close()
		})
		p.everyFrame(func() {
			for range 50 {
				uobject.New[Spark](heap)
			}
			collector.Step(time.Millisecond)
		})
		p.see("#pause-legend", "confirming pause")
		p.waitFor("document.querySelector('#pause-chart rect.step + rect.confirm')?.textContent.includes('suspects')")
		p.screenshot("pauses")
	})
	browser.scene("script classes read as their source does", func(p *page) {
		const source = `class("mod.%[1]s", "game.Pawn", {}) class("mod.Imp", "mod.%[1]s", { Spoke = prop("Event[string]") })`
		var vm *script.VM
		p.try(func() (err error) {
			vm, err = script.New(p.heap)
			if err != nil {
				return err
			}
			return loadLua(vm, fmt.Sprintf(source, "Fiend"))
		})
		p.click("#show-classes", "")
		p.click("#class-tree .label", "mod.Imp")
		p.see("#class-details .row", "SpokeEvent[string]")
		p.see("#class-details .crumbs", "mod.Fiend›mod.Imp")
		p.try(func() error { return loadLua(vm, fmt.Sprintf(source, "Devil")) })
		p.see("#class-details .crumbs", "mod.Devil›mod.Imp")
	})
	browser.scene("a placeholder is not the class that took its name", func(p *page) {
		p.try(func() error { return addImps(p.heap) })
		p.choose("OldImp")
		p.click("#heading .link", "mod.Imp")
		p.see("#class-details .line", "mod.Impplaceholder")
		p.click("#instances", "")
		p.see("#tree .node:only-child", "OldImp")
		p.choose("NewImp")
		p.click("#heading .link", "mod.Imp")
		p.see("#class-details .line", "mod.Impscript")
		p.click("#instances", "")
		p.see("#tree .node:only-child", "NewImp")
	})
}

// addImps loads an imp while its class is unknown, and then declares the class and makes another.
func addImps(heap *uobject.Heap) error {
	makeImp := func(heap *uobject.Heap, name string) (uobject.Any, error) {
		vm, err := script.New(heap)
		if err == nil {
			err = loadLua(vm, `class("mod.Imp", "game.Item", {})`)
		}
		if err != nil {
			return nil, err
		}
		imp, err := uobject.NewOf(heap.FindClass("mod.Imp"), heap)
		if err != nil {
			return nil, err
		}
		heap.AddRoot(imp)
		return imp, uobject.Move(imp, heap, name)
	}
	saved, err := makeImp(uobject.NewHeap(), "OldImp")
	if err != nil {
		return err
	}
	var file bytes.Buffer
	if err := serialize.Save(&file, saved); err != nil {
		return err
	}
	old, _, err := serialize.Load[Item](&file, heap)
	if err != nil {
		return err
	}
	heap.AddRoot(old)
	_, err = makeImp(heap, "NewImp")
	return err
}

// fitsItsWidth checks that nothing scrolls sideways, and that no property's name is cut.
func (p *page) fitsItsWidth() {
	p.Helper()
	p.waitFor(`![...document.querySelectorAll('html, body, header, main, .middle, .row .name .clip')].some(e => e.scrollWidth > e.clientWidth)`)
}

func TestLayout(t *testing.T) {
	browser := openPage(t)
	for _, width := range []int64{1280, 390} {
		browser.scene(fmt.Sprint(width), func(p *page) {
			p.run(chromedp.EmulateViewport(width, 800))
			p.chooseForge()
			p.replace(heat, "70"+kb.Enter)
			p.see("#undo", "Heat")
			p.replace(row("Ratio", "input"), "9"+kb.Enter)
			p.see(row("Ratio", ".problem"), "")
			p.click(row("Queue", ".twist"), "")
			p.see(row("Queue[0]", ""), "")
			p.see(row("SecondsSinceLastRepair", ".tag"), "traced")
			p.fitsItsWidth()
			p.screenshot(fmt.Sprint("objects-", width))
			p.click("#heading .link", "game.Forge")
			p.see("#class-details h3", "game.Forge")
			p.fitsItsWidth()
			p.screenshot(fmt.Sprint("classes-", width))
		})
	}
}
