// Tour shows Marrow in one screen: classes, casts, a collection, and a save
// from an earlier release that loads into changed classes.
package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"log"
	"strings"

	"github.com/marrow/marrow/cast"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Team uint8

const (
	Neutral Team = iota // new in this release, so Red and Blue have other numbers
	Red
	Blue
)

type Actor struct {
	uobject.Object
	Health float32 `uprop:"min=0,max=100,was=HP"`
	Target *Actor
}

func (a *Actor) BeginDestroy() { fmt.Println("  BeginDestroy:", a.Path()) }

type Pawn struct {
	Actor
	Team  Team
	Speed float32
}

type Door struct {
	Actor
	Locked bool
}

type Level struct {
	uobject.Object
	Actors []*Actor
}

var (
	ActorClass = uclass.Register[Actor]("tour.Actor", uobject.ObjectClass, uclass.CastFlag(),
		uclass.Defaults(func(a *Actor) { a.Health = 100 }))
	PawnClass  = uclass.Register[Pawn]("tour.Pawn", ActorClass, uclass.Defaults(func(p *Pawn) { p.Speed = 2.5 }))
	DoorClass  = uclass.Register[Door]("tour.Door", ActorClass)
	LevelClass = uclass.Register[Level]("tour.Level", uobject.ObjectClass)
	TeamEnum   = uclass.RegisterEnum("tour.Team", map[string]Team{"Neutral": Neutral, "Red": Red, "Blue": Blue})
)

//go:generate go run ./release1
//go:embed release1.marrow
var oldSave []byte

func main() {
	fmt.Println("Classes")
	printTree(uobject.ObjectClass)

	heap := uobject.NewHeap()
	level, err := uobject.NewNamed[Level](heap, "Hall")
	check(err)
	heap.AddRoot(level)
	hero, door := uobject.Subobject[Pawn](level, "Hero"), uobject.Subobject[Door](level, "Door")
	level.Actors, hero.Target = []*Actor{&hero.Actor, &door.Actor}, &door.Actor

	fmt.Println("\nCasts, from *Actor")
	for _, actor := range level.Actors {
		fmt.Printf("  %-9s is a Pawn: %-5t  is a Door: %t\n", actor.Path(), cast.To[Pawn](actor) != nil, cast.IsA(actor, DoorClass))
	}

	fmt.Println("\nA collection: the door is destroyed, and only two rats refer to each other")
	rat, mate := uobject.Subobject[Pawn](level, "Rat"), uobject.Subobject[Pawn](level, "Mate")
	rat.Target, mate.Target = &mate.Actor, &rat.Actor
	uobject.Destroy(door)
	stats := gc.New(heap).Collect()
	fmt.Printf("  %d live, %d freed; the hero's Target is now %v\n", stats.Live, stats.Freed, hero.Target)

	fmt.Printf("\nA save of %d bytes from the last release, with its report\n", len(oldSave))
	loadOldSave(heap)
}

func printTree(class *uclass.Class) {
	var own []string
	for _, p := range class.Properties() {
		if p.Owner() == class {
			own = append(own, p.Name()+" "+p.Type().String())
		}
	}
	name := strings.Repeat("  ", len(class.BaseChain())) + class.Name()
	fmt.Println(strings.TrimRight(fmt.Sprintf("%-18s%s", name, strings.Join(own, ", ")), " "))
	for _, subclass := range class.Subclasses() {
		printTree(subclass)
	}
}

// loadOldSave loads a file from when Health was the integer HP, pawns had Mana
// and no Speed, and there was a Turret class.
func loadOldSave(heap *uobject.Heap) {
	level, report, err := serialize.Load[Level](bytes.NewReader(oldSave), heap)
	check(err)
	for _, entry := range report.Entries {
		fmt.Println(" ", entry)
	}
	fmt.Println()
	for _, actor := range level.Actors {
		fmt.Printf("  %-13s %-12s Health %v, Target %s", actor.Path(), actor.Class(), actor.Health, actor.Target.Name())
		if pawn := cast.To[Pawn](actor); pawn != nil {
			team, _ := TeamEnum.Member(int64(pawn.Team))
			fmt.Printf(", Team %s, Speed %v", team, pawn.Speed)
		}
		fmt.Println()
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
