package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/serialize"
)

// playBot makes a number of moves, over as many games as they last, and prints
// how each ended. upkeep follows every move, and must not change what is printed.
func playBot(out io.Writer, moves int, seed uint64, upkeep func(w *world, move int) error) error {
	w, err := newWorld()
	if err != nil {
		return err
	}
	if err := w.start(seed); err != nil {
		return err
	}
	for move := range moves {
		if !w.game.playing() {
			fmt.Fprintf(out, "seed %d: %s\n", w.game.Seed, w.game.summary())
			w.report(w.start(w.game.Seed + 1))
		}
		w.do(choose(w.game))
		if err := errors.Join(w.problem, upkeep(w, move)); err != nil {
			return fmt.Errorf("seed %d, turn %d: %w", w.game.Seed, w.game.Turn, err)
		}
	}
	state := sha256.New()
	if err := serialize.Save(state, w.game); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "seed %d: %s\nstate %x\n", w.game.Seed, w.game.summary(), state.Sum(nil)[:8])
	return err
}

// churn collects often, and now and then goes on from a save.
func churn(w *world, move int) error {
	if move%3 == 0 {
		if err := errors.Join(w.collector.Collect().Err, gc.Check(w.heap)); err != nil {
			return err
		}
	}
	if move%17 != 0 {
		return nil
	}
	var file bytes.Buffer
	if err := serialize.Save(&file, w.game); err != nil {
		return err
	}
	g, _, err := serialize.Load[Game](&file, w.heap, serialize.Strict())
	if err != nil {
		return err
	}
	return w.play(g)
}

// patience is the turn at which the bot gives up dodging. Two foes that aim by turns could keep it at that for ever.
const patience = 1500

// choose plays as a careful beginner would: it dodges, drinks when hurt, reads
// scrolls at a crowd and takes the nearest gift.
func choose(g *Game) action {
	hero, foes := g.Hero, g.Foes()
	careful := g.Turn < patience
	if careful && g.threatened(hero.Pos) {
		for _, step := range directions {
			if p := hero.Pos.plus(step); g.IsFree(p) && !g.threatened(p) {
				return move(step)
			}
		}
	}
	hard := len(foes) > 2 && !foes[2].Asleep || slices.ContainsFunc(foes, func(m *Monster) bool { return m.Boss })
	for slot, item := range hero.Pack {
		if !item.exists() {
			continue
		}
		potion := item.Def.Name() == "Potion"
		if potion && hero.Health <= hero.MaxHealth-item.Def.Amount ||
			!potion && hard && hero.Pos.stepsTo(foes[0].Pos) == 1 && foes[0].Stunned == 0 {
			return useItem(slot)
		}
	}

	if len(foes) > 0 && g.isWorthAwaiting(foes[0]) {
		return move(Pos{})
	}

	isFoe := func(p Pos) bool { return g.Level.Seen.at(p) && g.CreatureAt(p) != nil }
	step, found := g.Level.walk(hero.Pos, anywhere, func(p Pos) bool { return isFoe(p) || g.isGift(p) })
	if !found {
		step, _ = g.explore()
	}
	switch next := hero.Pos.plus(step); {
	case g.isGift(hero.Pos), !found && g.Level.isStairs(hero.Pos):
		return take
	case careful && g.IsFree(next) && g.threatened(next):
		return move(Pos{})
	}
	return move(step)
}
