package main

import "slices"

// wander explores until there is something to decide.
func wander(g *Game) error {
	if len(g.Foes()) > 0 {
		g.refuse("You can't explore with a monster in sight; f fights it.")
	}
	for health, steps := g.Hero.Health, 0; steps < width*height; steps++ {
		if !g.playing() || len(g.Foes()) > 0 || g.Hero.Health < health {
			break
		}
		step, found := g.explore()
		if !found {
			break
		}
		if err := move(step)(g); err != nil || !g.playing() || g.Level.isStairs(g.Hero.Pos) || g.isGift(g.Hero.Pos) {
			return err
		}
	}
	return nil
}

// explore gives the next step towards a gift, else loot or the unseen, else the stairs.
func (g *Game) explore() (step Pos, found bool) {
	isNew := func(p Pos) bool { return !g.Level.Seen.at(p) || g.itemAt(p) != nil && g.Hero.freeSlot() >= 0 }
	for _, goal := range []func(Pos) bool{g.isGift, isNew, g.Level.isStairs} {
		if step, found = g.Level.walk(g.Hero.Pos, anywhere, goal); found {
			break
		}
	}
	return step, found
}

// isGift reports whether the hero knows of a gift on a tile.
func (g *Game) isGift(p Pos) bool {
	item := g.itemAt(p)
	return item != nil && item.Gift && g.Level.Seen.at(p)
}

// fight takes one step towards the nearest monster, or strikes it. It leaves
// danger to the player, so that a key held down does not end the game.
func fight(g *Game) error {
	foes := g.Foes()
	if len(foes) == 0 {
		g.refuse("There is nobody to fight.")
		return nil
	}
	step, _ := g.Level.walk(g.Hero.Pos, anywhere, func(p Pos) bool { return p == foes[0].Pos })
	switch next := g.Hero.Pos.plus(step); {
	case g.threatened(g.Hero.Pos), g.IsFree(next) && g.threatened(next):
		g.refuse("Mind the red tiles: move by hand.")
	case g.Hero.isFailing():
		g.refuse("You are too hurt to charge: move by hand.")
	case g.isWorthAwaiting(foes[0]):
		return move(Pos{})(g)
	default:
		return move(step)(g)
	}
	return nil
}

// isWorthAwaiting reports whether a step to m would give it the first blow. It
// is false now and then, since a monster may never come.
func (g *Game) isWorthAwaiting(m *Monster) bool {
	return g.Turn%4 > 0 && g.Hero.Pos.stepsTo(m.Pos) == 2 && !m.Asleep && m.Stunned == 0 && len(m.Aim) == 0
}

func (h *Hero) isFailing() bool { return h.Health*3 <= h.MaxHealth }

// refuse says why a key did nothing, once in a turn.
func (g *Game) refuse(reason string) {
	if !slices.Contains(g.Log, Message{g.Turn, reason}) {
		g.Say(reason)
	}
}
