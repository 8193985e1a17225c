package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/marrow/marrow/cast"
	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

const (
	lastFloor      = 5
	restOnStairs   = 4
	itemsPerFloor  = 2
	columns, rows  = 4, 2 // of rooms
	cellW, cellH   = width / columns, height / rows
	giftsToPickOne = 3
)

// enter replaces the level. Nothing destroys the old one: no root reaches it
// any more, so the next collection frees it with all that is left there.
func (g *Game) enter(depth int) error {
	g.Level = uobject.New[Level](g)
	g.Level.Depth = depth
	rooms := g.dig()

	start := rooms[0]
	slices.SortStableFunc(rooms, func(a, b Pos) int { return start.stepsTo(a) - start.stepsTo(b) })
	far, between := rooms[len(rooms)-1], rooms[1:len(rooms)-1]
	g.Hero.Pos = start
	if depth < lastFloor {
		g.Level.Stairs = &far
		g.Say(fmt.Sprintf("Floor %d. Find the gifts (*), then the stairs (>).", depth))
	} else {
		g.Say("The last floor. Something old is waiting.")
	}
	g.lookAround()
	return errors.Join(g.addMonsters(between, far), g.addItems(between))
}

// dig makes a room in each cell of the map, and returns their centers in a random order.
func (g *Game) dig() (centers []Pos) {
	dice, floor := g.dice(), &g.Level.Floor
	fill := func(a, b Pos) {
		for y := min(a.Y, b.Y); y <= max(a.Y, b.Y); y++ {
			for x := min(a.X, b.X); x <= max(a.X, b.X); x++ {
				floor.set(Pos{x, y}, true)
			}
		}
	}
	join := func(a, b Pos) {
		fill(a, Pos{b.X, a.Y})
		fill(Pos{b.X, a.Y}, b)
	}
	for i := range columns * rows {
		w, h := 6+dice.IntN(cellW-7), 4+dice.IntN(cellH-5)
		corner := Pos{i%columns*cellW + 1 + dice.IntN(cellW-w-1), i/columns*cellH + 1 + dice.IntN(cellH-h-1)}
		fill(corner, corner.plus(Pos{w - 1, h - 1}))
		if h > 4 { // pillars, to hide behind
			floor.set(corner.plus(Pos{1, 1}), false)
			floor.set(corner.plus(Pos{w - 2, h - 2}), false)
		}
		centers = append(centers, corner.plus(Pos{w / 2, h / 2}))
	}
	sure := dice.IntN(columns) // the rows are joined here, and by chance elsewhere
	for i, center := range centers {
		if i%columns > 0 {
			join(centers[i-1], center)
		}
		if i >= columns && (i%columns == sure || dice.IntN(2) == 0) {
			join(centers[i-columns], center)
		}
	}
	dice.Shuffle(len(centers), func(i, j int) { centers[i], centers[j] = centers[j], centers[i] })
	return centers
}

// monsterKinds returns a sample of each kind of monster: the default object of a class, or a prefab.
func (g *Game) monsterKinds() (kinds []*Monster) {
	for _, class := range g.Heap().Classes() {
		if kind := cast.To[Monster](uobject.DefaultObject(class)); kind != nil {
			kinds = append(kinds, kind)
		}
	}
	if uobject.IsValid(g.Loot) {
		kinds = append(kinds, uobject.Valid(g.Loot.Monsters)...)
	}
	return kinds
}

// newMonster makes one of a kind. An instance of a prefab follows the edits to its file.
func (g *Game) newMonster(kind *Monster) (*Monster, error) {
	if !uobject.IsValid(kind) { // a default object is in no heap
		obj, err := uobject.NewOf(kind.Class(), g.Level)
		return cast.To[Monster](obj), err
	}
	m, _, err := prefab.New[Monster](g.Level, kind.Path(), "")
	if err == nil {
		m.Health = m.MaxHealth
	}
	return m, err
}

func (g *Game) addMonsters(rooms []Pos, far Pos) error {
	var errs []error
	add := func(kind *Monster, near Pos) {
		for range kind.Group {
			m, err := g.newMonster(kind)
			if m != nil {
				m.Asleep = true
				g.Place(m, near)
			}
			errs = append(errs, err)
		}
	}
	var natives []*Monster
	for _, kind := range g.monsterKinds() {
		switch {
		case !slices.Contains(kind.Floors, g.Level.Depth):
		case kind.Boss:
			add(kind, far)
		default:
			natives = append(natives, kind)
		}
	}
	if len(natives) > 0 {
		rooms = append([]Pos{far}, rooms...)
		kinds, places := g.dice().Perm(len(natives)), g.dice().Perm(len(rooms))
		for i := range 5 + g.Level.Depth {
			add(natives[kinds[i%len(kinds)]], g.spotNear(rooms[places[i%len(places)]]))
		}
	}
	return errors.Join(errs...)
}

func (g *Game) addItems(rooms []Pos) error {
	if !uobject.IsValid(g.Loot) {
		return nil
	}
	var errs []error
	add := func(def *ItemDef, p Pos, gift bool) {
		item, err := def.newItem(g.Level)
		if err == nil {
			item.Gift = gift
			err = g.Drop(item, p)
		}
		errs = append(errs, err)
	}
	dice, gifts, items := g.dice(), uobject.Valid(g.Loot.Gifts), uobject.Valid(g.Loot.Items)
	order := dice.Perm(len(rooms))
	for i, kind := range dice.Perm(len(gifts))[:min(giftsToPickOne, len(gifts))] {
		p := rooms[order[0]].plus(Pos{2*i - 2, 0})
		g.Level.Floor.set(p, true) // in case of a pillar
		add(gifts[kind], p, true)
	}
	for i, kind := range dice.Perm(len(items))[:min(itemsPerFloor, len(items))] {
		add(items[kind], g.spotNear(rooms[order[1+i]]), false)
	}
	return errors.Join(errs...)
}

func (g *Game) spotNear(center Pos) Pos {
	tiles := g.Level.Around(center, 2)
	return tiles[g.dice().IntN(len(tiles))]
}

func (def *ItemDef) checkClass() error {
	if def.Class == nil || !def.Class.IsChildOf(uclass.Of[Item]()) {
		return fmt.Errorf("%s: Class must be a dungeon.Item", def.Path())
	}
	return nil
}

func (def *ItemDef) newItem(outer uobject.Outer) (*Item, error) {
	if err := def.checkClass(); err != nil {
		return nil, err
	}
	obj, err := uobject.NewOf(def.Class, outer)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", def.Path(), err)
	}
	item := cast.To[Item](obj)
	item.Def = def
	return item, nil
}

// give puts a new item in the pack, if there is room.
func (h *Hero) give(def *ItemDef) (err error) {
	if slot := h.freeSlot(); slot >= 0 {
		h.Pack[slot], err = def.newItem(h)
	}
	return err
}
