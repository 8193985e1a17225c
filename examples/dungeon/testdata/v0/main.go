// This is the game's first schema, and the program that wrote slot1.marrow:
//
//	go run ./testdata/v0 testdata/v0/slot1.marrow
package main

import (
	"log"
	"math/rand/v2"
	"os"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/versioning"
)

type Pos struct{ X, Y int16 } // now int

type Game struct { // now has an Outcome, a Log and an event too
	uobject.Object
	Seed  uint64
	Dice  rand.PCG
	Turn  int
	Hero  *Hero
	Level *Level
	Loot  *Loot
}

type Level struct {
	uobject.Object
	Depth       int
	Floor, Seen [18][52]bool
	Stairs      *Pos
	Monsters    []*Monster
}

type Hero struct { // now a Creature, which holds the first four
	uobject.Object
	Pos           Pos
	HP, MaxHealth int // HP is now Health
	Power         int
	Potions       int // now items in a Pack
}

type Monster struct {
	uobject.Object
	Pos Pos
	HP  int
}

type Bat struct{ Monster } // now a Lua class

type Loot struct{ uobject.Object }

var (
	_ = versioning.RegisterCustom(versioning.GUID(0x6d617272, 0x6f772064, 0x756e6765, 0x6f6e0001), 0, "dungeon")

	_            = uclass.Register[Game]("dungeon.Game", uobject.ObjectClass)
	_            = uclass.Register[Level]("dungeon.Level", uobject.ObjectClass)
	_            = uclass.Register[Hero]("dungeon.Hero", uobject.ObjectClass)
	_            = uclass.Register[Loot]("dungeon.Loot", uobject.ObjectClass)
	monsterClass = uclass.Register[Monster]("dungeon.Monster", uobject.ObjectClass)
	_            = uclass.Register[Bat]("dungeon.Bat", monsterClass)
)

func main() {
	heap := uobject.NewHeap()
	store, err := asset.OpenDir(heap, "testdata/v0")
	if err != nil {
		log.Fatal(err)
	}
	g := uobject.New[Game](heap)
	g.Seed, g.Dice, g.Turn = 7, *rand.NewPCG(7, 7), 212
	if g.Loot, err = asset.Create[Loot](store, "/Loot"); err != nil { // only its path is saved
		log.Fatal(err)
	}

	g.Hero = uobject.Subobject[Hero](g, "Hero")
	g.Hero.Pos, g.Hero.HP, g.Hero.MaxHealth, g.Hero.Power, g.Hero.Potions = Pos{3, 4}, 17, 30, 5, 3

	g.Level = uobject.New[Level](g)
	g.Level.Depth, g.Level.Stairs = 2, &Pos{12, 4}
	for y := 1; y < 9; y++ {
		for x := 1; x < 15; x++ {
			g.Level.Floor[y][x] = x > 1 && x < 14 && y > 1 && y < 8
			g.Level.Seen[y][x] = true
		}
	}
	bat := uobject.New[Bat](g.Level)
	bat.Pos, bat.HP = Pos{9, 5}, 4
	g.Level.Monsters = []*Monster{&bat.Monster}

	err = serialize.SaveFile(os.Args[1], g, serialize.WithMetadata("summary", []byte("floor 2, turn 212, health 17/30")))
	if err != nil {
		log.Fatal(err)
	}
}
