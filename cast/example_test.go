package cast_test

import (
	"fmt"

	"github.com/marrow/marrow/cast"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Actor struct {
	uobject.Object
	Health int
}

type Pawn struct {
	Actor
	Speed float32
}

type Door struct{ Actor }

func (*Actor) Greet() string { return "..." }
func (*Pawn) Greet() string  { return "hello" }

var (
	ActorClass = uclass.Register[Actor]("game.Actor", uobject.ObjectClass, uclass.CastFlag())
	PawnClass  = uclass.Register[Pawn]("game.Pawn", ActorClass, uclass.CastFlag())
	DoorClass  = uclass.Register[Door]("game.Door", ActorClass)
)

func ExampleTo() {
	actor := &uobject.New[Pawn](uobject.NewHeap()).Actor
	if pawn := cast.To[Pawn](actor); pawn != nil {
		pawn.Speed = 3
	}
	fmt.Println(cast.To[Pawn](actor).Speed, cast.To[Door](actor) == nil)
	// Output: 3 true
}

func ExampleIsA() {
	pawn := uobject.New[Pawn](uobject.NewHeap())
	fmt.Println(cast.IsA(pawn, ActorClass), cast.IsA(pawn, uclass.Find("game.Door")))
	// Output: true false
}

func ExampleIsExactly() {
	pawn := uobject.New[Pawn](uobject.NewHeap())
	fmt.Println(cast.IsExactly(pawn, PawnClass), cast.IsExactly(pawn, ActorClass))
	// Output: true false
}

func ExampleInterface() {
	actor := &uobject.New[Pawn](uobject.NewHeap()).Actor
	greeter, _ := cast.Interface[interface{ Greet() string }](actor)
	fmt.Println(actor.Greet(), greeter.Greet())
	// Output: ... hello
}
