package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/versioning"
)

const slotCount = 3

// slot is the path of a save file.
type slot string

func slotIn(dir string, number int) slot {
	return slot(filepath.Join(dir, fmt.Sprintf("slot%d.marrow", number)))
}

// describe gives a line for the menu from the header alone: no object is made.
func (s slot) describe() (line string, empty bool) {
	header, err := serialize.ReadHeaderFile(string(s))
	if err == nil {
		err = header.Check()
	}
	if err != nil {
		return explain(err), errors.Is(err, fs.ErrNotExist)
	}
	return fmt.Sprintf("%s  %s", header.Metadata["time"], header.Metadata["summary"]), false
}

func explain(err error) string {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "empty"
	case errors.Is(err, serialize.ErrCorrupt):
		return "damaged"
	case errors.Is(err, versioning.ErrTooNew):
		return "saved by a newer version of the game"
	}
	return err.Error()
}

func (s slot) save(g *Game) error {
	if !g.whole() {
		return errors.New("the game has no hero or no level")
	}
	if err := os.MkdirAll(filepath.Dir(string(s)), 0o755); err != nil {
		return err
	}
	return serialize.SaveFile(string(s), g, serialize.Compress(),
		serialize.DropUnresolved(), // the player was told of these at the load
		serialize.WithMetadata("summary", []byte(g.summary())),
		serialize.WithMetadata("time", []byte(time.Now().Format("Jan _2 15:04"))))
}

// load leaves the current game alone if it fails. Its losses are what the file
// holds and today's game has no place for, such as a script's removed prop.
func (s slot) load(w *world) (losses []serialize.Entry, err error) {
	g, report, err := serialize.LoadFile[Game](string(s), w.heap)
	if err != nil {
		return nil, err
	}
	if !g.whole() {
		uobject.Destroy(g)
		return nil, errors.New("the save has no hero or no level")
	}
	return report.Losses(), w.play(g)
}

func (g *Game) summary() string {
	state := fmt.Sprintf("health %d/%d", g.Hero.Health, g.Hero.MaxHealth)
	switch g.Outcome {
	case Won:
		state = "won with " + state
	case Died:
		state = "died"
	}
	return fmt.Sprintf("floor %d, turn %d, %d kills, %s", g.Level.Depth, g.Turn, g.Hero.Kills, state)
}
