package browsertest

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type (
	// Fuse panics when it is shown, once it is lit.
	Fuse struct{ Lit bool }
	Job  struct{ Size, Age int }

	Forge struct {
		uobject.Object
		Heat                   int           `uprop:"min=0,max=1000"`
		Ratio                  float32       `uprop:"max=0.7"`
		Cooldown               time.Duration `uprop:"min=0"`
		Fuse                   Fuse
		Queue                  []int
		Jobs                   []Job
		Stock                  map[string]int
		SecondsSinceLastRepair *Vec `uprop:"readonly,transient,traced"`
	}
)

func (f Fuse) MarshalText() ([]byte, error) {
	if f.Lit {
		panic("bang")
	}
	return []byte("cold"), nil
}

func (*Fuse) UnmarshalText([]byte) error { return nil }

var _ = uclass.Register[Forge]("game.Forge", uobject.ObjectClass)

// scene runs a test on a new game, in the browser that is open already.
func (p *page) scene(name string, test func(*page)) {
	if *screenshots != "" { // a failure's picture is named after its test, slash and all
		os.MkdirAll(filepath.Join(*screenshots, "failed-"+p.Name()), 0o777)
	}
	p.Run(name, func(t *testing.T) {
		scene := &page{t, startGame(t), p.ctx}
		defer scene.run(chromedp.Navigate("about:blank")) // so that the game's server can close
		scene.run(chromedp.EmulateViewport(1280, 720), chromedp.Navigate(scene.url))
		scene.see("#connection", "live")
		test(scene)
	})
}

// chooseForge adds a forge to the game, and selects it.
func (p *page) chooseForge() (forge *Forge) {
	p.Helper()
	p.do(func() {
		forge = named[Forge](p.heap, "Smithy")
		forge.Heat, forge.Queue, forge.Jobs = 100, []int{10, 20, 30, 40}, []Job{{Size: 1}}
		p.heap.AddRoot(forge)
	})
	p.choose("Smithy")
	return forge
}

// everyFrame runs task on the game's goroutine, as often as its frames, until the test ends.
func (p *page) everyFrame(task func()) {
	go func() {
		for range time.Tick(time.Second / 60) {
			select {
			case p.tasks <- task:
			case <-p.Context().Done():
				return
			}
		}
	}()
}

// stall keeps the game from its next frame until resume is called, while its server goes on.
func (p *page) stall() (resume func()) {
	resumed := make(chan struct{})
	p.tasks <- func() {
		select {
		case <-resumed:
		case <-p.Context().Done():
		}
	}
	return func() { close(resumed) }
}

func (p *page) press(keys string) {
	p.Helper()
	p.run(chromedp.KeyEvent(keys))
}

const control = 2 // among the modifiers of a key event

// shortcut presses a key that types nothing, whereas press always types it.
func (p *page) shortcut(key string, modifiers int64) {
	p.Helper()
	for _, kind := range []input.DispatchKeyEventType{"rawKeyDown", "keyUp"} {
		if _, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kind, Key: key, Modifiers: modifiers}); err != nil {
			p.Fatal(err)
		}
	}
}

func (p *page) eval(script string) {
	p.Helper()
	p.run(chromedp.Evaluate[chromedp.Void](script))
}

// centre returns the middle of an element, once it is there.
func (p *page) centre(selector string) (x, y float64) {
	p.Helper()
	p.see(selector, "")
	at, err := chromedp.Run(p.ctx, chromedp.Evaluate[[]float64](
		"(box => [box.x + box.width / 2, box.y + box.height / 2])("+find(selector, "")+".getBoundingClientRect())"))
	if err != nil {
		p.Fatal(err)
	}
	return at[0], at[1]
}

// seeExactly waits for a box to hold just this text.
func (p *page) seeExactly(selector, text string) {
	p.Helper()
	p.waitFor(fmt.Sprintf("%s?.value === %q", find(selector, ""), text))
}

// seeAll waits for the matches to be just these, with their texts joined by commas.
func (p *page) seeAll(selector, texts string) {
	p.Helper()
	p.waitFor(fmt.Sprintf("[...document.querySelectorAll(%q)].map(e => e.textContent).join() === %q", selector, texts))
}

// settle waits until the page has made two more rounds of requests, so all that it had to send has been answered.
func (p *page) settle() {
	p.Helper()
	p.eval("performance.clearResourceTimings()")
	p.waitFor("performance.getEntriesByType('resource').filter(e => e.name.endsWith('call=status') && e.responseStatus === 200).length >= 2")
}

// expect checks something on the game's goroutine, once the page has settled.
func (p *page) expect(what string, holds func() bool) {
	p.Helper()
	p.settle()
	var held bool
	p.do(func() { held = holds() })
	if !held {
		p.Fatalf("want %s", what)
	}
}
