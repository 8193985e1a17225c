package uclass_test

import (
	"fmt"
	"strings"

	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Actor struct {
	uobject.Object
	Health float32 `uprop:"min=0,max=100,was=HP"`
	Target *Actor
	Seen   uobject.Weak[Actor]
	Route  []int `uprop:"transient"`
}

type Pawn struct {
	Actor
	Team Team
}

type Team uint8

const (
	Red Team = iota
	Blue
)

var (
	ActorClass = uclass.Register[Actor]("game.Actor", uobject.ObjectClass, uclass.CastFlag(),
		uclass.Defaults(func(a *Actor) { a.Health = 100 }))
	PawnClass = uclass.Register[Pawn]("game.Pawn", ActorClass)
	TeamEnum  = uclass.RegisterEnum("game.Team", map[string]Team{"Red": Red, "Blue": Blue})
)

func ExampleRegister() {
	type Door struct {
		Actor
		Open bool
	}
	doorClass := uclass.Register[Door]("game.Door", ActorClass)
	fmt.Println(doorClass.BaseChain(), doorClass.IsChildOf(ActorClass))
	// Output: [marrow.Object game.Actor game.Door] true
}

func ExampleDefaults() {
	type Spawner struct {
		Actor
		Spawns *uclass.Class
	}
	uclass.Register[Spawner]("game.Spawner", ActorClass,
		uclass.Defaults(func(s *Spawner) { s.Spawns = uclass.Of[Pawn]() }))
	spawner := uobject.New[Spawner](uobject.NewHeap())
	fmt.Println(spawner.Health, spawner.Spawns)
	// Output: 100 game.Pawn
}

func ExampleAbstract() {
	type Shape struct{ uobject.Object }
	shapeClass := uclass.Register[Shape]("game.Shape", uobject.ObjectClass, uclass.Abstract())
	_, err := uobject.NewOf(shapeClass, uobject.NewHeap())
	fmt.Println(err)
	// Output: uobject: new object: game.Shape is abstract; make one of its subclasses
}

func ExampleCastFlag() {
	type Sound struct{ uobject.Object }
	soundClass := uclass.Register[Sound]("game.Sound", uobject.ObjectClass, uclass.CastFlag())
	either := ActorClass.CastFlag() | soundClass.CastFlag()
	fmt.Println(PawnClass.HasAnyCastFlag(either), uobject.ObjectClass.HasAnyCastFlag(either))
	// Output: true false
}

func ExampleRegisterEnum() {
	type Weather int
	weather := uclass.RegisterEnum("game.Weather", map[string]Weather{"Sun": 0, "Rain": 1, "Fog": 5})
	fmt.Println(weather.Members())
	fmt.Println(weather.Member(5))
	// Output:
	// [Sun Rain Fog]
	// Fog true
}

func ExampleRegisterStruct() {
	type Poison struct{ PerSecond int }
	uclass.RegisterStruct[Poison]("game.Poison")
	var effect any = Poison{3}
	fmt.Println(uclass.TypeOf(effect))
	// Output: game.Poison
}

func ExampleOf() {
	fmt.Println(uclass.Of[Pawn](), uclass.Of[Pawn]().Super())
	// Output: game.Pawn game.Actor
}

func ExampleFind() {
	fmt.Println(uclass.Find("game.Pawn") == PawnClass, uclass.Find("game.Ghost") == nil)
	// Output: true true
}

func ExampleClasses() {
	for _, class := range uclass.Classes() {
		if class.Property("Team") != nil {
			fmt.Println(class)
		}
	}
	// Output: game.Pawn
}

func ExampleClass_Properties() {
	for _, p := range PawnClass.Properties() {
		fmt.Println(p.Owner(), p.Name(), p.Type().Kind(), p.Type(), p.Flags()&uclass.Transient != 0)
	}
	// Output:
	// game.Actor Health float float32 false
	// game.Actor Target object *game.Actor false
	// game.Actor Seen weak Weak[game.Actor] false
	// game.Actor Route slice []int true
	// game.Pawn Team enum game.Team false
}

type Bell struct{ uobject.Object }

func (b *Bell) Ring(times int) string { return strings.Repeat("dong ", times) }

func ExampleFunctions() {
	class := uclass.Register[Bell]("game.Bell", uobject.ObjectClass, uclass.Functions("Ring"))
	results, err := uobject.Call(uobject.New[Bell](uobject.NewHeap()), "Ring", 2)
	fmt.Println(class.Functions(), results, err)
	// Output: [Ring] [dong dong ] <nil>
}
