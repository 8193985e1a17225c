package browsertest

import (
	"math"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/marrow/marrow/editor/inspect"
	"github.com/marrow/marrow/uobject"
)

func TestEditing(t *testing.T) {
	p := openPage(t)
	p.choose("Goblin")
	p.see(row("Seed", "input"), "18446744073709551557")
	p.replace(row("Seed", "input"), "18446744073709551615"+kb.Enter)
	p.inGame("the exact seed", func() bool { return p.goblin.Seed == math.MaxUint64 })
	p.click("#undo", "Undo: Set Seed of Goblin")
	p.see(row("Seed", "input"), "18446744073709551557")
	p.click("#redo", "Redo: Set Seed")
	p.see(row("Seed", "input"), "18446744073709551615")

	p.replace(row("Health", "[type=text]"), "101"+kb.Enter)
	p.see("#error", "Health is from 0 to 100")
	p.see(row("Health", "[type=text]"), "62.5")
	p.screenshot("refused")
	p.click(row("Health", "[type=range]"), "")
	p.inGame("the slider's middle", func() bool { return p.goblin.Health == 50 })
	p.click(row("Flying", "input"), "")
	p.inGame("flying", func() bool { return p.goblin.Flying })
	p.run(chromedp.Focus(chromedp.CSS(row("Stance", "select"))), chromedp.KeyEvent(kb.ArrowDown))
	p.inGame("the next stance", func() bool { return p.goblin.Stance == 2 })

	p.click(row("Position", ".twist"), "")
	p.replace(row("Position.Y", "input"), "-3.5"+kb.Tab)
	p.inGame("the position", func() bool { return p.goblin.Position == Vec{14, -3.5} })
	p.replace(row("Bag", ".key"), "rope"+kb.Enter)
	p.replace(row(`Bag["rope"]`, "input"), "2"+kb.Enter)
	p.click(row(`Bag["gold"]`, "[title=Remove]"), "")
	p.inGame("rope for gold", func() bool { return len(p.goblin.Bag) == 2 && p.goblin.Bag["rope"] == 2 })

	p.click(row("Weapon", "[title=Pick]"), "")
	p.waitFor("document.querySelectorAll('#picker .node').length === 2")
	p.screenshot("picker")
	p.click("#picker .label", "Sword")
	p.inGame("the hero's sword", func() bool { return p.goblin.Weapon == p.hero.Weapon })

	p.click("#delete", "")
	p.see("#rows", "This object is gone")
	p.inGame("the deletion", func() bool { return !uobject.IsValid(p.goblin) })
	p.click("#undo", "Undo: Delete Goblin")
	p.see(row("Weapon", ".link"), "Sword")
}

func TestTypingSurvivesTheGamesChanges(t *testing.T) {
	p := openPage(t)
	p.choose("Goblin")
	p.replace(row("Title", "input"), "half a wo")
	p.do(func() { p.goblin.Title, p.goblin.Speed = "the game's", 11 })
	p.see(row("Speed", "input"), "11")
	p.see(row("Title", "input"), "half a wo")
	p.run(chromedp.KeyEvent(kb.Escape))
	p.see(row("Title", "input"), "the game's")
}

func TestNamesAndValuesStayText(t *testing.T) {
	p := openPage(t)
	const markup = `<img src=x onerror="alert(1)">`
	p.do(func() {
		p.goblin.Title, p.goblin.Bag = markup, map[string]int{markup: 1}
		if err := uobject.Move(p.goblin, p.level, markup); err != nil {
			t.Error(err)
		}
	})
	p.choose(markup)
	p.click(row("Bag", ".twist"), "")
	p.replace(row("Speed", "[type=text]"), "<img>"+kb.Enter)
	p.see("#error", "<img")
	p.click("#trace", "")
	for _, selector := range []string{row("Title", "input"), ".row .name", ".stop"} {
		p.see(selector, "<img")
	}
	p.waitFor("document.images.length === 0")
}

func TestThePageOutlivesTheGame(t *testing.T) {
	p := openPage(t)
	p.choose("Goblin")
	p.do(func() { p.inspector.Load().Close() })
	p.see("#connection.bad", "closed")
	p.do(func() { p.inspector.Store(inspect.New(p.heap, nil, nil)) })
	p.see("#rows", "Choose an object")
	p.see("#last-collection", "no collector")
	p.choose("Hero")
}

func TestBrowsing(t *testing.T) {
	p := openPage(t)
	p.useScheme("dark")
	p.click("#tree .label", "Crypt")
	p.click(row("Tiles", ".twist"), "")
	p.replace("#rows .pager input", "99940"+kb.Enter)
	p.see("#rows .pager", "99,940–99,989 of 100,000")
	p.click("#rows [aria-label='Next page']", "")
	p.see(row("Tiles[99999]", ""), "99999")
	p.click(row("Actors", ".twist"), "")
	p.screenshot("paged")
	p.click(row("Actors[0]", ".link"), "Hero")
	p.see("#tree .selected", "Hero")
	p.run(chromedp.Evaluate[chromedp.Void]("history.back()"))
	p.see("#heading h3", "Crypt")
	p.click("#tree .label", "Hero")
	p.run(chromedp.KeyEvent(kb.ArrowDown + kb.ArrowRight))
	p.see("#heading h3", "Goblin")
	p.see("#tree .node", "Club")

	p.click(row("Bag", ".twist"), "")
	p.replace(row("Speed", "[type=text]"), "7"+kb.Enter)
	p.see("#undo", "Speed")
	p.click("#trace", "")
	p.see("#why", "An edit holds it")
	p.click("#forget", "")
	p.waitFor("document.querySelector('#undo').disabled")
	p.click("#collect", "")
	p.waitFor("document.querySelectorAll('#pause-chart rect').length >= 2 && document.querySelector('#live-chart polyline').points.length >= 2")
	p.click("#trace", "")
	p.waitFor(`[...document.querySelectorAll('.chain .link, .chain .arrow')].map(e => e.textContent).join() === ',Crypt,Actors[0],Hero,Target,Goblin'`)
	if *screenshots != "" {
		time.Sleep(15 * time.Second) // for the charts to fill
		p.screenshot("inspector")
	}

	p.click("#heading .link", "game.Pawn")
	p.see("#class-details .crumbs", "marrow.Object›game.Actor›game.Pawn")
	p.see("#class-tree .node", "game.Actorabstractcast flag")
	p.see("#class-details .row", "Hurt()")
	p.screenshot("classes")
	p.click("#class-tree .label", "game.Item")
	p.click("#instances", "")
	p.waitFor("document.querySelectorAll('#tree .node').length === 2")
	p.see("#tree", "in Crypt.Goblin")
}
