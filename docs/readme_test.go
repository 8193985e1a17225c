package docs_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/marrow/marrow/cast"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Actor struct {
	uobject.Object
	Health float32 `uprop:"min=0,max=100,was=HP"` // old files call it HP
	Target *Actor
}

type Pawn struct{ Actor }

var (
	ActorClass = uclass.Register[Actor]("game.Actor", uobject.ObjectClass)
	PawnClass  = uclass.Register[Pawn]("game.Pawn", ActorClass)
)

func Example() {
	dir, err := os.MkdirTemp("", "saves")
	check(err)
	defer os.RemoveAll(dir)
	slot := filepath.Join(dir, "slot1.marrow")

	heap := uobject.NewHeap()
	hero, rival := uobject.New[Pawn](heap), uobject.New[Pawn](heap)
	heap.AddRoot(hero)
	hero.Target = &rival.Actor
	fmt.Println(cast.To[Pawn](hero.Target) == rival) // true: a downcast from a *Actor

	uobject.Destroy(rival)
	gc.New(heap).Collect() // frees all that no root reaches, and sets hero.Target to nil

	check(serialize.SaveFile(slot, hero))
	again, report, err := serialize.LoadFile[Pawn](slot, heap) // report lists all that differed
	check(err)
	fmt.Println(hero.Target == nil, again.Class() == PawnClass, len(report.Entries))
	// Output:
	// true
	// true true 0
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
