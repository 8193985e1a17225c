package main

import (
	"math/rand/v2"

	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

// Game is one descent, and the root of a save. All that decides what happens
// next is reached from here, the dice included.
type Game struct {
	uobject.Object
	Seed    uint64 `uprop:"readonly"`
	Dice    rand.PCG
	Turn    int `uprop:"readonly"`
	Outcome Outcome
	Hero    *Hero
	Level   *Level
	Loot    *Loot // an asset, so a save holds only its path
	Log     []Message
	Slain   uobject.Event[Pos] // where a monster fell
}

// Outcome says whether a game has ended, and how.
type Outcome int

const (
	Playing Outcome = iota
	Won
	Died
)

// Message is a line of the log.
type Message struct {
	Turn int
	Text string
}

// Level is one floor, and the outer of all that is on it. An outer does not
// keep its inner objects alive: the two lists do.
type Level struct {
	uobject.Object
	Depth    int `uprop:"min=1,max=5"`
	Floor    Grid[bool]
	Seen     Grid[bool]
	Stairs   *Pos // nil on the last floor
	Monsters []*Monster
	Items    []*Item
}

// Look is how something is shown.
type Look struct {
	Title, Hint  string
	Glyph, Color string // a colour is a CSS name
}

// Creature is whatever can be hit.
type Creature struct {
	uobject.Object
	Look      Look
	Pos       Pos
	Health    int `uprop:"min=0,max=999,was=HP"`
	MaxHealth int `uprop:"min=1,max=999"`
	Power     int `uprop:"min=0,max=99"`
	Armor     int `uprop:"min=0,max=99"`
}

// Heal gives health back, up to the maximum.
func (c *Creature) Heal(amount int) { c.Health = min(c.Health+amount, c.MaxHealth) }

const packSize = 5

// Hero is the player.
type Hero struct {
	Creature
	Pack  [packSize]*Item
	Gifts []*Item
	Kills int

	oldPotions int // see migrate.go
}

// Monster is the parent of the classes in scripts/monsters.lua. A level is
// stocked from their defaults, so a new class appears with no change to Go.
type Monster struct {
	Creature
	Floors  []int // the depths at which it lives
	Group   int   `uprop:"min=1,max=9"` // how many come together
	Boss    bool  // one waits at the far end, in place of the stairs
	Asleep  bool
	Stunned int   `uprop:"min=0"` // turns that it will miss
	Aim     []Pos // the tiles that it strikes next turn
}

// Act takes the turn of a monster that is awake.
func (m *Monster) Act() {}

// Wounded follows a blow, even one that leaves no health.
func (m *Monster) Wounded() {}

// Item is the parent of the classes in scripts/items.lua.
type Item struct {
	uobject.Object
	Def  *ItemDef
	Pos  Pos
	Gift bool // used when taken, and the level's other gifts vanish
}

// Use reports whether the item did anything, and so is spent.
func (i *Item) Use() bool { return false }

// ItemDef is an asset: what all items of one kind share.
type ItemDef struct {
	uobject.Object
	Look   Look
	Class  *uclass.Class // the script class of its items
	Amount int           `uprop:"min=0,max=99"`
}

// Loot is the asset that lists what can be found. Twice listed is twice as likely.
type Loot struct {
	uobject.Object
	Items, Gifts []*ItemDef
	Kit          []*ItemDef // what a hero starts with
	Monsters     []*Monster // prefabs, which live on their Floors beside the scripts' classes
}

var (
	_ = uclass.RegisterEnum("dungeon.Outcome", map[string]Outcome{"Playing": Playing, "Won": Won, "Died": Died})

	_ = uclass.Register[Game]("dungeon.Game", uobject.ObjectClass,
		uclass.Functions("Say", "Attack", "Hurt", "CreatureAt", "Foes", "IsFree", "Approach", "Flee", "Place", "Drop"))
	_ = uclass.Register[Level]("dungeon.Level", uobject.ObjectClass, uclass.Functions("Sees", "Line", "Around"))
	_ = uclass.Register[ItemDef]("dungeon.ItemDef", uobject.ObjectClass)
	_ = uclass.Register[Loot]("dungeon.Loot", uobject.ObjectClass)
	_ = uclass.Register[Item]("dungeon.Item", uobject.ObjectClass, uclass.Functions("Use"))

	creatureClass = uclass.Register[Creature]("dungeon.Creature", uobject.ObjectClass,
		uclass.Abstract(), uclass.Functions("Heal"))
	_ = uclass.Register[Hero]("dungeon.Hero", creatureClass, uclass.Defaults(func(h *Hero) {
		h.Look = Look{Title: "you", Glyph: "@", Color: "white"}
		h.Health, h.MaxHealth, h.Power = 24, 24, 3
	}))
	monsterClass = uclass.Register[Monster]("dungeon.Monster", creatureClass, uclass.CastFlag(),
		uclass.Functions("Act", "Wounded"), uclass.Defaults(func(m *Monster) { m.MaxHealth, m.Group = 1, 1 }))

	// A plain m.Act() would never reach Lua. These do.
	act     = uobject.NewVirtual("Act", (*Monster).Act)
	wounded = uobject.NewVirtual("Wounded", (*Monster).Wounded)
	use     = uobject.NewVirtual("Use", (*Item).Use)
)

// PostInit starts a monster at the full health that its class gives it.
func (m *Monster) PostInit() { m.Health = m.MaxHealth }

// exists reports whether there is an item to show and use. Its asset may have
// been deleted in the inspector, or be missing when a save is loaded.
func (i *Item) exists() bool { return uobject.IsValid(i) && uobject.IsValid(i.Def) }
