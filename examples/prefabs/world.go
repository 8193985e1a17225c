package main

import (
	"bytes"

	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

// newGame names the game and its hero, since a level that is left refers to them by path.
func newGame(heap *uobject.Heap) *Game {
	game := must(uobject.NewNamed[Game](heap, "Game"))
	game.Hero = must(uobject.NewNamed[Monster](game, "Hero"))
	game.Levels, game.Left = map[string]*Level{}, map[string][]byte{}
	heap.AddRoot(game)
	return game
}

// Enter brings a level in, as it was left or else as its asset has it.
func (g *Game) Enter(name string) (level *Level, report *serialize.Report, err error) {
	if changes, wasLeft := g.Left[name]; wasLeft {
		level, report, err = serialize.Load[Level](bytes.NewReader(changes), g)
	} else {
		level, report, err = prefab.New[Level](g, "/"+name, name)
	}
	if err != nil {
		return nil, nil, err
	}
	g.Levels[name] = level
	delete(g.Left, name)
	return level, report, nil
}

// Leave takes a level out, and keeps what the player changed in it.
func (g *Game) Leave(name string) error {
	var changes bytes.Buffer
	if err := serialize.Save(&changes, g.Levels[name], serialize.InnerOnly()); err != nil {
		return err
	}
	g.Left[name] = changes.Bytes()
	uobject.Destroy(g.Levels[name])
	delete(g.Levels, name)
	return nil
}
