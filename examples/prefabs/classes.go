package main

import (
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Item struct {
	uobject.Object
	Damage int
}

type Stats struct{ Armor, Speed int }

type Monster struct {
	uobject.Object
	Health int
	Stats  Stats
	Gear   []*Item
	Target *Monster              // in the same level, or the hero
	Fears  uobject.Soft[Monster] // in any level
}

type Chest struct {
	uobject.Object
	Room string
	Open bool
}

type Level struct {
	uobject.Object
	Monsters []*Monster
	Chests   []*Chest
}

type Game struct {
	uobject.Object
	Hero   *Monster
	Levels map[string]*Level // those that are loaded
	Left   map[string][]byte // the changes to those that are not
}

var (
	ItemClass    = uclass.Register[Item]("game.Item", uobject.ObjectClass)
	MonsterClass = uclass.Register[Monster]("game.Monster", uobject.ObjectClass)
	ChestClass   = uclass.Register[Chest]("game.Chest", uobject.ObjectClass)
	LevelClass   = uclass.Register[Level]("game.Level", uobject.ObjectClass)
	GameClass    = uclass.Register[Game]("game.Game", uobject.ObjectClass)
)
