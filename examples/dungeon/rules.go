package main

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/marrow/marrow/cast"
	"github.com/marrow/marrow/uobject"
)

// The exported methods here are what scripts build on.

const logLength = 20

func (g *Game) dice() *rand.Rand { return rand.New(&g.Dice) }

// whole reports whether there is a game to show: the inspector can delete any part.
func (g *Game) whole() bool {
	return uobject.IsValid(g) && uobject.IsValid(g.Hero) && uobject.IsValid(g.Level)
}

func (g *Game) playing() bool { return g.whole() && g.Outcome == Playing }

// Say adds a sentence to the log.
func (g *Game) Say(text string) {
	g.Log = append(g.Log[max(len(g.Log)-logLength, 0):], Message{g.Turn, text})
}

// CreatureAt returns who stands on a tile, or nil.
func (g *Game) CreatureAt(p Pos) *Creature {
	if g.Hero.Pos == p {
		return &g.Hero.Creature
	}
	for _, m := range g.Level.Monsters {
		if uobject.IsValid(m) && m.Pos == p {
			return &m.Creature
		}
	}
	return nil
}

// IsFree reports whether a creature could step on a tile.
func (g *Game) IsFree(p Pos) bool { return g.Level.Floor.at(p) && g.CreatureAt(p) == nil }

// Foes lists the monsters that the hero sees, nearest first.
func (g *Game) Foes() []*Monster {
	eye := g.Hero.Pos
	foes := slices.DeleteFunc(uobject.Valid(g.Level.Monsters), func(m *Monster) bool { return !g.Level.Sees(eye, m.Pos) })
	slices.SortStableFunc(foes, func(a, b *Monster) int { return eye.stepsTo(a.Pos) - eye.stepsTo(b.Pos) })
	return foes
}

// threatened reports whether a monster is about to strike a tile.
func (g *Game) threatened(p Pos) bool {
	return slices.ContainsFunc(g.Level.Monsters, func(m *Monster) bool { return uobject.IsValid(m) && slices.Contains(m.Aim, p) })
}

// Attack deals one blow. A sleeper takes double.
func (g *Game) Attack(attacker, target *Creature) error {
	damage := max(attacker.Power-target.Armor, 1)
	if m := cast.To[Monster](target); m != nil && m.Asleep {
		damage *= 2
	}
	if attacker == &g.Hero.Creature {
		g.Say(fmt.Sprintf("You hit the %s for %d.", target.Look.Title, damage))
	} else if target == &g.Hero.Creature {
		g.Say(fmt.Sprintf("The %s hits you for %d.", attacker.Look.Title, damage))
	} else {
		g.Say(fmt.Sprintf("The %s hits the %s!", attacker.Look.Title, target.Look.Title))
	}
	return g.Hurt(target, damage)
}

// Hurt takes health away, whatever the armor.
func (g *Game) Hurt(target *Creature, damage int) error {
	if !uobject.IsValid(target) {
		return nil
	}
	target.Health = max(target.Health-damage, 0)
	m := cast.To[Monster](target)
	if m == nil {
		if target.Health == 0 && g.Outcome == Playing {
			g.Outcome = Died
		}
		return nil
	}
	m.Asleep = false
	if wounded.Of(m)(m); m.Health > 0 {
		return nil
	}
	g.Say("The " + m.Look.Title + " dies.")
	g.Hero.Kills++
	uobject.Destroy(m)
	return g.Slain.Broadcast(m.Pos)
}

// Approach moves a monster one step towards a tile, around others if it can.
func (g *Game) Approach(m *Monster, target Pos) {
	goal := func(p Pos) bool { return p == target }
	nearAndFree := func(p Pos) bool { return p.stepsTo(target) <= m.Pos.stepsTo(target)+2 && g.IsFree(p) }
	step, found := g.Level.walk(m.Pos, nearAndFree, goal)
	if !found {
		step, _ = g.Level.walk(m.Pos, anywhere, goal)
	}
	if g.IsFree(m.Pos.plus(step)) {
		m.Pos = m.Pos.plus(step)
	}
}

// Flee moves a monster one step away from the hero, and reports whether it could.
func (g *Game) Flee(m *Monster) bool {
	for _, i := range g.dice().Perm(len(directions)) {
		if p := m.Pos.plus(directions[i]); g.IsFree(p) && p.stepsTo(g.Hero.Pos) > m.Pos.stepsTo(g.Hero.Pos) {
			m.Pos = p
			return true
		}
	}
	return false
}

// Place puts a new monster on the free tile nearest to near, or destroys it if
// there is none within three.
func (g *Game) Place(m *Monster, near Pos) bool {
	free := slices.DeleteFunc(g.Level.Around(near, 3), func(p Pos) bool { return !g.IsFree(p) || !g.Level.Sees(near, p) })
	if len(free) == 0 {
		uobject.Destroy(m)
		return false
	}
	m.Pos = slices.MinFunc(free, func(a, b Pos) int { return near.stepsTo(a) - near.stepsTo(b) })
	g.Level.Monsters = append(g.Level.Monsters, m)
	return true
}

// Drop lays an item on the floor.
func (g *Game) Drop(item *Item, p Pos) error {
	if err := uobject.Move(item, g.Level, ""); err != nil {
		return err
	}
	item.Pos = p
	g.Level.Items = append(g.Level.Items, item)
	return nil
}

// endTurn lets the monsters answer what the hero did.
func (g *Game) endTurn() {
	for _, m := range uobject.Valid(g.Level.Monsters) {
		switch {
		case !g.playing() || !uobject.IsValid(m): // an earlier monster's doing
		case m.Asleep:
			m.Asleep = !g.Level.Sees(m.Pos, g.Hero.Pos) || g.dice().IntN(3) > 0
		case m.Stunned > 0:
			m.Stunned--
		default:
			act.Of(m)(m)
		}
	}
	if g.whole() {
		g.lookAround()
	}
	g.Turn++
}

func (g *Game) lookAround() {
	for y, row := range g.Level.view(g.Hero.Pos) {
		for x, lit := range row {
			g.Level.Seen[y][x] = g.Level.Seen[y][x] || lit
		}
	}
}
