package browsertest

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/marrow/marrow/uobject"
)

func TestAStalledGame(t *testing.T) {
	browser := openPage(t)
	browser.scene("the old panel is locked at once", func(p *page) {
		p.click("#tree .label", "Crypt")
		p.press(kb.ArrowRight)
		p.click("#tree .label", "Goblin")
		p.see("#heading h3", "Goblin")
		deleteX, deleteY := p.centre("#delete")
		flyingX, flyingY := p.centre(row("Flying", "input"))
		heroX, heroY := p.centre("#tree .node:has(+ .selected) .label")
		resume := p.stall()
		p.run(chromedp.MouseClickXY(heroX, heroY), chromedp.MouseClickXY(flyingX, flyingY), chromedp.MouseClickXY(deleteX, deleteY))
		p.see("#rows", "Waiting for the game")
		resume()
		p.see("#heading h3", "Hero")
		p.expect("no change", func() bool { return uobject.IsValid(p.goblin) && !p.goblin.Flying && uobject.IsValid(p.hero) })
	})
	browser.scene("edits that wait too long are dropped", func(p *page) {
		forge := p.chooseForge()
		resume := p.stall()
		p.replace(heat, "70"+kb.Enter)
		p.replace(row("Ratio", "input"), "0.5"+kb.Enter)
		p.see("#connection.bad", "")
		p.see(row("Heat", ".problem"), "")
		p.see(row("Ratio", ".problem"), "")
		p.seeExactly(heat, "100")
		resume()
		p.see("#connection", "live")
		p.expect("no change", func() bool { return forge.Heat == 100 && forge.Ratio == 0 })
	})
	browser.scene("a panic spoils only its row", func(p *page) {
		p.choose("Goblin")
		var forge *Forge
		p.do(func() {
			forge = named[Forge](p.heap, "Powder")
			forge.Fuse.Lit = true
			p.heap.AddRoot(forge)
		})
		p.choose("Powder")
		p.see(row("Fuse", ".bad"), "panic: bang")
		p.replace(heat, "70"+kb.Enter)
		p.expect("70", func() bool { return forge.Heat == 70 })
	})
}
