package browsertest

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

var screenshots = flag.String("screenshots", "", "write screenshots to this `folder`")

const patience = 20 * time.Second

// page is the inspector's page, open on a running game.
type page struct {
	*testing.T
	*game
	ctx context.Context
}

func findBrowser(t *testing.T) string {
	for _, name := range []string{cmp.Or(os.Getenv("CHROMIUM"), "chromium"), "chromium-browser", "google-chrome", "chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skip("no Chromium on PATH: install it, or name it in $CHROMIUM")
	return ""
}

func openPage(t *testing.T) *page {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findBrowser(t)), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-lcd-text", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	ctx, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	p := &page{t, startGame(t), ctx}
	messages, complaints := chromedp.Console(ctx), make(chan []string, 1)
	go func() {
		var seen []string
		for message, err := range messages {
			if err != nil {
				break
			}
			// A refused edit is logged as a failed request. A blocked load is logged under "security".
			if message.Source != "network" {
				seen = append(seen, message.Text)
			}
		}
		complaints <- seen
	}()
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		if seen := <-complaints; len(seen) > 0 {
			t.Errorf("the console says:\n%s", strings.Join(seen, "\n"))
		}
	})
	if err := chromedp.Do(ctx, chromedp.EmulateViewport(1180, 640), chromedp.Navigate(p.url)); err != nil {
		t.Fatal(err)
	}
	p.see("#connection", "live")
	return p
}

func (p *page) run(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		p.Fatal(err)
	}
}

func (p *page) waitUntil(what string, holds func() bool) {
	p.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.screenshot("failed-" + p.Name())
			p.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (p *page) waitFor(expression string) {
	p.Helper()
	p.waitUntil(expression, func() bool {
		holds, err := chromedp.Run(p.ctx, chromedp.Evaluate[bool]("Boolean("+expression+")"))
		return err == nil && holds
	})
}

// inGame waits until something holds on the game's goroutine.
func (p *page) inGame(what string, holds func() bool) {
	p.Helper()
	p.waitUntil(what, func() (result bool) {
		p.do(func() { result = holds() })
		return result
	})
}

// find returns JavaScript for the first visible match whose text or value contains text.
func find(selector, text string) string {
	return fmt.Sprintf("[...document.querySelectorAll(%q)].find(e => e.checkVisibility() && (e.value || e.textContent).includes(%q))", selector, text)
}

func (p *page) see(selector, text string) {
	p.Helper()
	p.waitFor(find(selector, text))
}

// click uses the mouse, so what is covered or hidden can't be clicked.
func (p *page) click(selector, text string) {
	p.Helper()
	var at []float64
	p.waitUntil(find(selector, text), func() bool {
		at, _ = chromedp.Run(p.ctx, chromedp.Evaluate[[]float64](`(e => {
			if (!e || e.disabled) return [];
			e.scrollIntoView({block: 'nearest'});
			const box = e.getBoundingClientRect();
			return [box.x + box.width / 2, box.y + box.height / 2];
		})(`+find(selector, text)+")"))
		return len(at) == 2
	})
	p.run(chromedp.MouseClickXY(at[0], at[1]))
}

// replace types over the text of a box.
func (p *page) replace(selector, keys string) {
	p.Helper()
	p.click(selector, "")
	p.waitFor("document.activeElement.select() ?? true")
	p.run(chromedp.KeyEvent(kb.Backspace + keys))
}

func row(path, inside string) string { return fmt.Sprintf(".row[data-path='%s'] %s", path, inside) }

// choose finds an object by searching, and selects it.
func (p *page) choose(name string) {
	p.Helper()
	p.replace("#search", name)
	p.see("#tree .node:only-child", name)
	p.click("#tree .label", name)
	p.see("#heading h3", name)
}

func (p *page) useScheme(scheme string) {
	p.Helper()
	if _, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}); err != nil {
		p.Fatal(err)
	}
}

func (p *page) screenshot(name string) {
	p.Helper()
	if *screenshots == "" {
		return
	}
	png, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
	if err == nil {
		err = os.WriteFile(filepath.Join(*screenshots, name+".png"), png, 0o666)
	}
	if err != nil {
		p.Error(err)
	}
}
