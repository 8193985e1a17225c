// Dungeon is a small roguelike for the terminal, built on Marrow. README.md
// says how to play it, and which file shows what.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/gdamore/tcell/v2"
	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/editor/inspect"
	"github.com/marrow/marrow/script"
)

var (
	seed       = flag.Uint64("seed", rand.Uint64N(1e6), "the `number` that decides the dungeon")
	botTurns   = flag.Int("bot", 0, "let a bot play this many `turns`, with no terminal")
	scriptDir  = flag.String("scripts", "", "lay the Lua in this `folder` over the built-in scripts, and reload it as it changes")
	assetDir   = flag.String("assets", "", "lay the assets in this `folder` over the built-in ones, and reload them as they change")
	saveDir    = flag.String("saves", defaultSaveDir(), "keep saves in this `folder`")
	inspecting = flag.Bool("inspect", false, "serve the inspector, and show its address")
)

func defaultSaveDir() string {
	config, _ := os.UserConfigDir() // without one, the working folder will do
	return filepath.Join(config, "marrow-dungeon")
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("dungeon: ")
	flag.Lookup("seed").DefValue = "random"
	flag.Parse()
	var err error
	switch {
	case flag.NArg() > 0:
		err = fmt.Errorf("unexpected argument %q; try -help", flag.Arg(0))
	case *botTurns < 0:
		err = fmt.Errorf("-bot %d: the number of turns must be above 0", *botTurns)
	case *botTurns > 0 && (*inspecting || *scriptDir != "" || *assetDir != ""):
		err = errors.New("-bot plays by itself with the built-in scripts; leave out -inspect, -scripts and -assets")
	case *botTurns > 0:
		err = playBot(os.Stdout, *botTurns, *seed, churn)
	default:
		err = playInTerminal()
	}
	if err != nil {
		log.Fatal(err)
	}
}

func playInTerminal() error {
	w, err := newWorld()
	if err != nil {
		return err
	}
	var assetsChanged <-chan struct{}
	if *assetDir != "" {
		watcher, err := asset.Watch(*assetDir)
		if err != nil {
			return err
		}
		defer watcher.Close()
		assetsChanged = watcher.Changes()
		if err := w.assets.MountDir(*assetDir, asset.Text()); err != nil {
			return err
		}
	}
	if err := w.start(*seed); err != nil {
		return err
	}
	u := &ui{world: w, saveDir: *saveDir}

	var scriptsChanged <-chan struct{}
	if *scriptDir != "" {
		watcher, err := script.Watch(*scriptDir)
		if err != nil {
			return err
		}
		defer watcher.Close()
		scriptsChanged = watcher.Changes()
		if w.reload(*scriptDir); w.problem == nil {
			w.report(w.start(*seed)) // so that the first floor has the folder's monsters too
		}
	}

	var inspector *inspect.Inspector // a nil one does nothing
	if *inspecting {
		inspector = inspect.New(w.heap, w.collector, nil)
		defer inspector.Close()
		if u.inspectorURL, err = serve(inspector, inspectorAddress); err != nil {
			return err
		}
	}

	if u.screen, err = tcell.NewScreen(); err == nil {
		err = u.screen.Init()
	}
	if err != nil {
		return fmt.Errorf("no terminal to play in (-bot needs none): %w", err)
	}
	defer u.screen.Fini()
	events := make(chan tcell.Event)
	go u.screen.ChannelEvents(events, nil)

	// Keys, reloads and the inspector take turns here, so one goroutine has the heap.
	for u.showHelp(); !u.quit; {
		u.draw()
		select {
		case event := <-events:
			u.handle(event)
		case <-scriptsChanged:
			w.reload(*scriptDir)
		case <-assetsChanged:
			w.reloadAssets()
		case <-inspector.Ready():
			u.unsaved = inspector.Poll() || u.unsaved
		}
	}
	return nil
}
