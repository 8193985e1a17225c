// Release1 is the tour's game as it was one release earlier. It wrote release1.marrow.
package main

import (
	"log"

	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Team uint8

type Actor struct {
	uobject.Object
	HP     int32
	Target *Actor
}

type Pawn struct {
	Actor
	Team Team
	Mana int
}

type Turret struct {
	Actor
	Range float32
}

type Level struct {
	uobject.Object
	Actors []*Actor
}

var (
	ActorClass = uclass.Register[Actor]("tour.Actor", uobject.ObjectClass, uclass.Defaults(func(a *Actor) { a.HP = 50 }))
	_          = uclass.Register[Pawn]("tour.Pawn", ActorClass)
	_          = uclass.Register[Turret]("tour.Turret", ActorClass)
	_          = uclass.Register[Level]("tour.Level", uobject.ObjectClass)
	_          = uclass.RegisterEnum("tour.Team", map[string]Team{"Red": 0, "Blue": 1})
)

func main() {
	level := uobject.Subobject[Level](uobject.New[uobject.Object](uobject.NewHeap()), "Crypt")
	knight, thief := uobject.Subobject[Pawn](level, "Knight"), uobject.Subobject[Pawn](level, "Thief")
	turret := uobject.Subobject[Turret](level, "Turret")
	knight.HP, knight.Team, knight.Mana, knight.Target = 40, 1, 7, &thief.Actor
	thief.Target, turret.Target, turret.Range = &turret.Actor, &knight.Actor, 12
	level.Actors = []*Actor{&knight.Actor, &thief.Actor, &turret.Actor}
	if err := serialize.SaveFile("release1.marrow", level); err != nil {
		log.Fatal(err)
	}
}
