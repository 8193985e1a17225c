package main

import (
	"fmt"
	"time"

	"github.com/marrow/marrow/cast"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Actor struct {
	uobject.Object
	Health int
	Target *Actor
}

var _ = uclass.Register[Actor]("game.Actor", uobject.ObjectClass, uclass.Defaults(func(a *Actor) { a.Health = 100 }))

func main() {
	heap := uobject.NewHeap()
	hero := uobject.New[Actor](heap)
	heap.AddRoot(hero)
	hero.Target, _ = uobject.Duplicate(hero, heap)
	collector := gc.New(heap)
	collector.Step(time.Millisecond)
	fmt.Println(cast.To[Actor](hero).Health, collector.Collect(), gc.WhyAlive(hero.Target))
}
