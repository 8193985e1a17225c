package main

import (
	"errors"
	"slices"

	"github.com/marrow/marrow/uobject"
)

// An action is one thing that the player, or the bot, does.
type action func(*Game) error

// move steps, attacks what is in the way, or with no step waits.
func move(step Pos) action {
	return func(g *Game) (err error) {
		to := g.Hero.Pos.plus(step)
		switch foe := g.CreatureAt(to); {
		case step == Pos{}:
		case foe != nil:
			err = g.Attack(&g.Hero.Creature, foe)
		case g.Level.Floor.at(to):
			g.Hero.Pos = to
			err = g.arrive()
		default:
			return nil // a wall costs no turn
		}
		g.endTurn()
		return err
	}
}

// useItem uses what is in a slot of the pack.
func useItem(slot int) action {
	return func(g *Game) error {
		if item := g.Hero.Pack[slot]; item.exists() && use.Of(item)(item) {
			uobject.Destroy(item) // the collector empties the slot
			g.endTurn()
		}
		return nil
	}
}

// take takes the gift or the stairs under the hero.
func take(g *Game) error {
	if gift := g.itemAt(g.Hero.Pos); gift != nil && gift.Gift {
		g.Hero.Gifts = append(g.Hero.Gifts, gift)
		err := g.pickUp(gift)
		for _, other := range g.items() {
			if other.Gift {
				uobject.Destroy(other)
			}
		}
		g.Say("The " + gift.Def.Look.Title + " is yours. The other gifts crumble.")
		use.Of(gift)(gift)
		return err
	}
	if g.Level.isStairs(g.Hero.Pos) {
		g.Hero.Heal(restOnStairs)
		g.Say("You catch your breath on the stairs.")
		return g.enter(g.Level.Depth + 1)
	}
	g.Say("There is no gift here, and no stairs.")
	return nil
}

// arrive looks at all that is on the hero's tile: an imp drops its loot anywhere.
func (g *Game) arrive() (err error) {
	for _, item := range g.items() {
		switch look, slot := item.Def.Look, g.Hero.freeSlot(); {
		case item.Pos != g.Hero.Pos:
		case item.Gift:
			g.Say("Enter takes the " + look.Title + ": " + look.Hint + ". You get only one gift.")
		case slot < 0:
			g.Say("Your pack has no room for the " + look.Title + ".")
		default:
			g.Say("You pick up the " + look.Title + ".")
			g.Hero.Pack[slot] = item
			err = errors.Join(err, g.pickUp(item))
		}
	}
	if g.Level.isStairs(g.Hero.Pos) {
		g.Say("Enter takes the stairs. There is no way back.")
		if slices.ContainsFunc(g.items(), func(i *Item) bool { return i.Gift }) {
			g.Say("You have not taken a gift on this floor.")
		}
	}
	return err
}

// pickUp also changes the item's outer: an object keeps its outer alive, so
// one potion would otherwise keep the whole level that it was found on.
func (g *Game) pickUp(item *Item) error {
	g.Level.Items = slices.DeleteFunc(g.Level.Items, func(other *Item) bool { return other == item })
	return uobject.Move(item, g.Hero, "")
}

func (h *Hero) freeSlot() int {
	return slices.IndexFunc(h.Pack[:], func(item *Item) bool { return !item.exists() })
}

func (l *Level) isStairs(p Pos) bool { return l.Stairs != nil && *l.Stairs == p }

// items lists what lies on the floor.
func (g *Game) items() []*Item {
	return slices.DeleteFunc(slices.Clone(g.Level.Items), func(item *Item) bool { return !item.exists() })
}

func (g *Game) itemAt(p Pos) *Item {
	for _, item := range g.Level.Items {
		if item.exists() && item.Pos == p {
			return item
		}
	}
	return nil
}
