package uobject_test

import (
	"fmt"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Stats struct {
	Rolls []int `uprop:"min=1,max=20"`
	Seed  int   `uprop:"readonly"`
}

type Actor struct {
	uobject.Object
	Health float32 `uprop:"min=0,max=100"`
	Target *Actor
	Seen   uobject.Weak[Actor]
	Stats  Stats
}

type Lamp struct {
	uobject.Object
	Lumens int
}

type Car struct {
	Actor
	Light *Lamp
}

func (c *Car) PostInit() { c.Light = uobject.Subobject[Lamp](c, "Light") }

var (
	ActorClass = uclass.Register[Actor]("game.Actor", uobject.ObjectClass,
		uclass.Defaults(func(a *Actor) { a.Health = 100 }))
	LampClass = uclass.Register[Lamp]("game.Lamp", uobject.ObjectClass)
	CarClass  = uclass.Register[Car]("game.Car", ActorClass)
)

func ExampleNew() {
	heap := uobject.NewHeap()
	hero := uobject.New[Actor](heap)
	fmt.Println(hero.Name(), hero.Class(), hero.Health, heap.Len())
	// Output: Actor#1 game.Actor 100 1
}

func ExampleNewNamed() {
	level, _ := uobject.NewNamed[uobject.Object](uobject.NewHeap(), "Level")
	hero, _ := uobject.NewNamed[Actor](level, "Hero")
	_, err := uobject.NewNamed[Lamp](level, "Hero")
	fmt.Println(hero.Path())
	fmt.Println(err)
	// Output:
	// Level.Hero
	// uobject: new object Hero: the name is taken by the game.Actor at Level.Hero
}

func ExampleNewOf() {
	obj, err := uobject.NewOf(uclass.Find("game.Car"), uobject.NewHeap())
	fmt.Printf("%T %v\n", obj, err)
	// Output: *uobject_test.Car <nil>
}

func ExampleSubobject() {
	car := uobject.New[Car](uobject.NewHeap()) // its PostInit calls Subobject
	fmt.Println(car.Light.Path(), car.Light.Outer() == car)
	// Output: Car#1.Light true
}

func ExampleDefaultObject() {
	fmt.Println(uobject.Get(uobject.DefaultObject(CarClass), "Health"))
	// Output: 100 <nil>
}

func ExampleDuplicate() {
	heap := uobject.NewHeap()
	car := uobject.New[Car](heap)
	car.Target, car.Light.Lumens = uobject.New[Actor](heap), 900
	twin, _ := uobject.Duplicate(car, heap)
	fmt.Println(twin.Light.Lumens, twin.Light == car.Light, twin.Target == car.Target)
	// Output: 900 false true
}

func ExampleMove() {
	heap := uobject.NewHeap()
	level, hero := uobject.New[uobject.Object](heap), uobject.New[Actor](heap)
	lamp := uobject.New[Lamp](level)
	err := uobject.Move(lamp, hero, "Torch")
	uobject.Destroy(level)
	fmt.Println(lamp.Path(), uobject.IsValid(lamp), err)
	// Output: Actor#2.Torch true <nil>
}

func ExampleDestroy() {
	car := uobject.New[Car](uobject.NewHeap())
	uobject.Destroy(car)
	fmt.Println(uobject.IsValid(car), uobject.IsValid(car.Light))
	// Output: false false
}

func ExampleIsValid() {
	fmt.Println(uobject.IsValid(uobject.New[Actor](uobject.NewHeap())), uobject.IsValid(&Actor{}), uobject.IsValid(nil))
	// Output: true false false
}

func ExampleMakeWeak() {
	foe := uobject.New[Actor](uobject.NewHeap())
	seen := uobject.MakeWeak(foe)
	fmt.Println(seen.Get() == foe)
	uobject.Destroy(foe)
	fmt.Println(seen.Get() == nil)
	// Output:
	// true
	// true
}

func ExampleMakeSoft() {
	lamp := uobject.MakeSoft[Lamp]("/Props/Lamp")
	fmt.Println(lamp.Path(), lamp.Get(uobject.NewHeap()) == nil)
	// Output: /Props/Lamp true
}

func ExampleWeak_String() {
	foe := uobject.New[Actor](uobject.NewHeap())
	fmt.Println(uobject.MakeWeak(foe), uobject.Weak[Actor]{})
	// Output: Actor#1 <nil>
}

func ExampleSoft_String() {
	fmt.Println(uobject.MakeSoft[Lamp]("/Props/Lamp"))
	// Output: /Props/Lamp
}

func ExampleFind() {
	heap := uobject.NewHeap()
	taxi, _ := uobject.NewNamed[Car](heap, "Taxi")
	fmt.Println(uobject.Find[Lamp](heap, "Taxi.Light") == taxi.Light, uobject.Find[Actor](taxi, "Light") == nil)
	// Output: true true
}

func ExampleAll() {
	heap := uobject.NewHeap()
	uobject.New[Actor](heap)
	uobject.New[Car](heap)
	for actor := range uobject.All[Actor](heap) {
		fmt.Println(actor.Name())
	}
	// Output:
	// Actor#1
	// Car#2
}

func ExampleInner() {
	for part := range uobject.Inner(uobject.New[Car](uobject.NewHeap())) {
		fmt.Println(part.UObject().Name())
	}
	// Output: Light
}

func ExampleGet() {
	hero := uobject.New[Actor](uobject.NewHeap())
	hero.Stats.Rolls = []int{4, 11, 17}
	fmt.Println(uobject.Get(hero, "Stats.Rolls[2]"))
	fmt.Println(uobject.Get(hero, "Helth"))
	// Output:
	// 17 <nil>
	// <nil> uobject: get Helth of Actor#1: game.Actor has no property Helth; did you mean Health?
}

func ExampleSet() {
	hero := uobject.New[Actor](uobject.NewHeap())
	fmt.Println(uobject.Set(hero, "Health", 40))
	fmt.Println(uobject.Set(hero, "Health", 140))
	// Output:
	// <nil>
	// uobject: set Health of Actor#1: 140 is out of range: Health is from 0 to 100
}

func ExampleHeap_AddRoot() {
	heap := uobject.NewHeap()
	hero, stray := uobject.New[Actor](heap), uobject.New[Actor](heap)
	heap.AddRoot(hero)
	gc.New(heap).Collect()
	fmt.Println(uobject.IsValid(hero), uobject.IsValid(stray))
	// Output: true false
}

func ExampleHeap_Close() {
	heap := uobject.NewHeap()
	car := uobject.New[Car](heap)
	heap.AddRoot(car)
	fmt.Println(heap.Close(), heap.Len(), uobject.IsValid(car))
	// Output: <nil> 0 false
}

func ExampleValid() {
	heap := uobject.NewHeap()
	squad := []*uobject.Object{uobject.New[uobject.Object](heap), nil, uobject.New[uobject.Object](heap)}
	uobject.Destroy(squad[0])
	fmt.Println(len(uobject.Valid(squad)), "of", len(squad))
	// Output: 1 of 3
}
