package browsertest

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/marrow/marrow/uobject"
)

var heat = row("Heat", "[type=text]")

func TestTypingInAChangingGame(t *testing.T) {
	browser := openPage(t)
	browser.scene("a refresh leaves the caret alone", func(p *page) {
		forge := p.chooseForge()
		p.replace(heat, "70"+kb.Enter)
		p.inGame("70", func() bool { return forge.Heat == 70 })
		p.do(func() { forge.Heat = 69 })
		p.see(row("Heat", ".now"), "now 69")
		p.press(kb.Backspace + "5" + kb.Enter)
		p.expect("75", func() bool { return forge.Heat == 75 })
	})
	browser.scene("the value that the box had is sent too", func(p *page) {
		forge := p.chooseForge()
		p.click(heat, "100")
		p.do(func() { forge.Heat = 9 })
		p.see(row("Heat", ".now"), "now 9")
		p.screenshot("now")
		p.replace(heat, "100"+kb.Enter)
		p.expect("100", func() bool { return forge.Heat == 100 })
	})
	browser.scene("a refusal stays at its row", func(p *page) {
		forge := p.chooseForge()
		p.replace(heat, "5000"+kb.Tab)
		p.see(row("Heat", ".problem"), "5000 is out of range: Heat is from 0 to 1000")
		p.seeExactly(heat, "100")
		p.replace(row("Ratio", "input"), "0.71"+kb.Enter)
		p.see(row("Ratio", ".problem"), "0.71 is out of range")
		p.screenshot("problems")
		p.replace(row("Ratio", "input"), "0.5"+kb.Enter)
		p.expect("the good edit", func() bool { return forge.Ratio == 0.5 && forge.Heat == 100 })
		p.seeAll(".problem span", "5000 is out of range: Heat is from 0 to 1000")
	})
	browser.scene("Back stores nothing, and a click elsewhere does", func(p *page) {
		forge := p.chooseForge()
		p.replace(heat, "12")
		p.eval("history.back()")
		p.see("#rows", "Choose an object")
		p.expect("100", func() bool { return forge.Heat == 100 })
		p.eval("history.forward()")
		p.see("#heading h3", "Smithy")
		p.replace(heat, "123")
		p.click("#heading h3", "")
		p.expect("123", func() bool { return forge.Heat == 123 })
	})
	browser.scene("Ctrl+Z works after Enter", func(p *page) {
		forge := p.chooseForge()
		p.replace(heat, "70"+kb.Enter)
		p.shortcut("z", control)
		p.see("#redo", "Redo: Set Heat")
		p.seeExactly(heat, "100")
		p.expect("100", func() bool { return forge.Heat == 100 })
	})
	browser.scene("a held key moves a slider in one step", func(p *page) {
		forge := p.chooseForge()
		p.run(chromedp.Focus(chromedp.CSS(row("Heat", "[type=range]"))))
		for range 40 {
			p.press(kb.ArrowRight)
			time.Sleep(30 * time.Millisecond)
		}
		p.expect("140", func() bool { return forge.Heat == 140 })
		p.seeExactly(heat, "140")
		p.click("#undo", "Heat")
		p.expect("100", func() bool { return forge.Heat == 100 })
		p.seeExactly(row("Heat", "[type=range]"), "100")
	})
	browser.scene("durations have units", func(p *page) {
		forge := p.chooseForge()
		p.replace(row("Cooldown", "input"), "90s"+kb.Tab)
		p.seeExactly(row("Cooldown", "input"), "1m30s")
		p.replace(row("Cooldown", "input"), "5"+kb.Enter)
		p.see(row("Cooldown", ".problem"), "give a unit")
		p.expect("90 seconds", func() bool { return forge.Cooldown == 90*time.Second })
	})
	browser.scene("plus adds no empty key", func(p *page) {
		forge := p.chooseForge()
		p.click(row("Stock", "[title='Add to']"), "")
		p.see(row("Stock", ".problem"), "type the new key")
		p.press("iron" + kb.Enter)
		p.expect("only iron", func() bool { return maps.Equal(forge.Stock, map[string]int{"iron": 0}) })
	})
}

func TestListsInAChangingGame(t *testing.T) {
	browser := openPage(t)
	browser.scene("an edit of a shifted element is refused", func(p *page) {
		forge := p.chooseForge()
		p.click(row("Queue", ".twist"), "")
		p.replace(row("Queue[1]", "input"), "25")
		p.do(func() { forge.Queue = forge.Queue[1:] })
		p.see(row("Queue[1]", ".now"), "now 30")
		p.press(kb.Enter)
		p.see(row("Queue[1]", ".problem"), "moved or changed")
		p.expect("no change", func() bool { return slices.Equal(forge.Queue, []int{20, 30, 40}) })
		p.replace(row("Queue[0]", "input"), "70"+kb.Enter+kb.Backspace+"5"+kb.Enter)
		p.expect("75", func() bool { return slices.Equal(forge.Queue, []int{75, 30, 40}) })
	})
	browser.scene("the removal of a shifted element is refused", func(p *page) {
		forge := p.chooseForge()
		p.click(row("Queue", ".twist"), "")
		x, y := p.centre(row("Queue[1]", "[title=Remove]"))
		p.run(chromedp.MouseEvent("mousePressed", x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
		p.do(func() { forge.Queue = forge.Queue[1:] })
		p.settle()
		p.run(chromedp.MouseEvent("mouseReleased", x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
		p.see(row("Queue[1]", ".problem"), "moved or changed")
		p.expect("no change", func() bool { return slices.Equal(forge.Queue, []int{20, 30, 40}) })
	})
	browser.scene("a double click removes one", func(p *page) {
		forge := p.chooseForge()
		p.click(row("Queue", ".twist"), "")
		x, y := p.centre(row("Queue[1]", "[title=Remove]"))
		p.run(chromedp.MouseClickXY(x, y))
		p.seeExactly(row("Queue[1]", "input"), "30")
		p.run(chromedp.MouseClickXY(x, y, chromedp.ClickCount(2)))
		p.expect("one gone", func() bool { return slices.Equal(forge.Queue, []int{10, 30, 40}) })
	})
	browser.scene("an element that never rests is edited when the user insists", func(p *page) {
		forge := p.chooseForge()
		p.everyFrame(func() { forge.Jobs[0].Age++ })
		p.click(row("Jobs", ".twist"), "")
		p.click(row("Jobs[0]", ".twist"), "")
		p.replace(row("Jobs[0].Size", "input"), "8")
		p.settle()
		p.press(kb.Enter)
		p.click(row("Jobs[0].Size", ".problem button"), "anyway")
		p.expect("8", func() bool { return forge.Jobs[0].Size == 8 })
	})
	browser.scene("skip to goes to that very object", func(p *page) {
		p.do(func() {
			crowd := named[Level](p.heap, "Crowd")
			p.heap.AddRoot(crowd)
			for range 4000 {
				crowd.Actors = append(crowd.Actors, &uobject.New[Pawn](crowd).Actor)
			}
		})
		p.click("#tree .label", "Crowd")
		p.press(kb.ArrowRight)
		p.everyFrame(func() { p.level.Tiles = append(p.level.Tiles, 0) })
		p.replace("#tree .pager input", "3,001"+kb.Enter)
		p.see("#tree .pager", "3,001–3,050")
		p.click("#tree .label", "Crypt")
		p.see("#heading h3", "Crypt")
		p.click(row("Tiles", ".twist"), "")
		p.replace("#rows .pager input", "3,0")
		p.settle()
		p.press("01" + kb.Enter)
		p.see("#rows .pager + .row", "3001")
	})
}

func TestTheHistoryInAChangingGame(t *testing.T) {
	browser := openPage(t)
	browser.scene("undo takes the step that it names", func(p *page) {
		forge := p.chooseForge()
		p.replace(heat, "70"+kb.Enter)
		p.see("#undo", "Set Heat")
		p.eval("Object.defineProperty(document, 'hidden', {value: true, configurable: true})") // as a tab in the background is
		time.Sleep(300 * time.Millisecond)
		id, err := chromedp.Run(p.ctx, chromedp.Evaluate[string]("location.hash.match(/\\d+/)[0]"))
		if err != nil {
			p.Fatal(err)
		}
		otherTab, err := http.Post(p.url+"?call=edit", "", strings.NewReader(`{"id": `+id+`, "path": "Ratio", "action": "set", "text": "0.5"}`))
		if err != nil {
			p.Fatal(err)
		}
		otherTab.Body.Close()
		p.click("#undo", "Set Heat")
		p.see("#error", "no longer the next")
		p.eval("delete document.hidden")
		p.see("#undo", "Set Ratio")
		p.expect("both edits", func() bool { return forge.Heat == 70 && forge.Ratio == 0.5 })
	})
	browser.scene("clearing asks before it destroys", func(p *page) {
		p.choose("Goblin")
		p.click("#delete", "")
		p.see("#rows", "This object is gone")
		p.click("#forget", "")
		p.see("#question", "Goblin, Club")
		p.screenshot("question")
		p.click("#question-no", "")
		p.expect("that it is kept", func() bool { return uobject.IsSuspended(p.goblin) })
		p.click("#undo", "Delete Goblin")
		p.see("#heading h3", "Goblin")
		p.click("#redo", "Delete Goblin")
		p.see("#rows", "This object is gone")
		p.click("#forget", "")
		p.click("#question-yes", "")
		p.expect("that it is destroyed", func() bool { return !uobject.IsSuspended(p.goblin) && !uobject.IsValid(p.goblin) })
	})
}
