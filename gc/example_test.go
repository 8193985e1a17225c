package gc_test

import (
	"fmt"
	"log"
	"os"
	"time"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Level struct {
	uobject.Object
	Actors []*Actor
}

type Actor struct {
	uobject.Object
	Target *Actor
}

// A Texture can't go while a frame in flight still draws with it.
type Texture struct {
	uobject.Object
	framesInFlight int
}

func (t *Texture) BeginDestroy()               { fmt.Println("no new draws") }
func (t *Texture) ReadyForFinishDestroy() bool { return t.framesInFlight == 0 }
func (t *Texture) FinishDestroy()              { fmt.Println("released") }

var (
	_ = uclass.Register[Level]("game.Level", uobject.ObjectClass)
	_ = uclass.Register[Actor]("game.Actor", uobject.ObjectClass)
	_ = uclass.Register[Texture]("game.Texture", uobject.ObjectClass)
)

// newGame makes a rooted level with a hero in it, whose target is a boss.
func newGame() (heap *uobject.Heap, hero, boss *Actor) {
	heap = uobject.NewHeap()
	level := named[Level](heap, "Level")
	heap.AddRoot(level)
	hero, boss = named[Actor](level, "Hero"), named[Actor](heap, "Boss")
	level.Actors, hero.Target = []*Actor{hero}, boss
	return heap, hero, boss
}

func ExampleCollector_Collect() {
	heap := uobject.NewHeap()
	hero := uobject.New[Actor](heap)
	heap.AddRoot(hero)
	hero.Target = uobject.New[Actor](heap)
	uobject.New[Actor](heap) // nothing refers to this one

	uobject.Destroy(hero.Target)
	stats := gc.New(heap).Collect()
	fmt.Println(stats.Live, "live,", stats.Freed, "freed; target:", hero.Target)
	// Output: 1 live, 2 freed; target: <nil>
}

func ExampleCollector_Step() {
	heap := uobject.NewHeap()
	texture := uobject.New[Texture](heap)
	texture.framesInFlight = 3

	collector := gc.New(heap)
	for frame := range 3 {
		fmt.Println("frame", frame)
		texture.framesInFlight--
		collector.Step(time.Second)
	}
	// Output:
	// frame 0
	// no new draws
	// frame 1
	// frame 2
	// released
}

func ExampleNew() {
	heap, _, _ := newGame()
	collector := gc.New(heap, gc.Pace(2, 10_000), gc.Serial(), gc.Remember(600))
	for !collector.Step(time.Millisecond) {
	}
	fmt.Println(collector.Last().Live, "live")
	// Output: 3 live
}

func ExampleManual() {
	heap, _, boss := newGame()
	collector := gc.New(heap, gc.Manual())
	uobject.Destroy(boss)
	collector.Step(time.Millisecond)
	fmt.Println("in the fight:", heap.Len())

	collector.Request()
	for !collector.Step(time.Millisecond) {
	}
	fmt.Println("in the menu:", heap.Len())
	// Output:
	// in the fight: 3
	// in the menu: 2
}

func ExampleCollector_Recent() {
	heap, hero, _ := newGame()
	collector := gc.New(heap)
	collector.Collect()
	hero.Target = nil
	collector.Collect()
	for _, stats := range collector.Recent() {
		fmt.Println(stats.Cycle, stats.Live, stats.Freed)
	}
	// Output:
	// 1 3 0
	// 2 2 1
}

func ExampleStress() {
	heap, hero, _ := newGame()
	collector := gc.New(heap, gc.Stress())
	next := uobject.New[Actor](heap) // a Go local is no root
	collector.Step(time.Millisecond)
	fmt.Println(uobject.IsValid(next), uobject.IsValid(hero))
	// Output: false true
}

func ExampleCheck() {
	heap, hero, _ := newGame()
	next := uobject.New[Actor](heap)
	gc.New(heap).Collect()
	hero.Target = next
	fmt.Println(gc.Check(heap))
	// Output: gc: check: Level.Hero: Target holds a game.Actor that was already freed; keep objects in a traced field, a root or a Weak
}

func ExampleWhyAlive() {
	_, _, boss := newGame()
	fmt.Println(gc.WhyAlive(boss))
	// Output: root Level → Actors[0] → Target
}

func ExampleReferrers() {
	_, hero, boss := newGame()
	for _, r := range gc.Referrers(boss) {
		if err := uobject.Set(r.From, r.Path, nil); err != nil {
			log.Fatal(err)
		}
		fmt.Println("cut", r)
	}
	fmt.Println(hero.Target, gc.WhyAlive(boss))
	// Output:
	// cut Level.Hero: Target
	// <nil> unreachable
}

func ExampleReferences() {
	_, hero, _ := newGame()
	for _, r := range gc.References(hero) {
		fmt.Printf("%v %q: %s\n", r.Kind, r.Path, r.To.UObject().Path())
	}
	// Output:
	// field "Target": Boss
	// outer "": Level
}

func ExampleRoots() {
	heap, _, _ := newGame()
	fmt.Println(gc.Roots(heap))
	// Output: [root Level]
}

func ExampleTakeCensus() {
	heap, _, _ := newGame()
	for _, usage := range gc.TakeCensus(heap) {
		fmt.Println(usage.Objects, usage.Class.Name())
	}
	// Output:
	// 2 game.Actor
	// 1 game.Level
}

func ExampleWriteDOT() {
	heap, _, _ := newGame()
	if err := gc.WriteDOT(os.Stdout, heap); err != nil {
		log.Fatal(err)
	}
	// Output:
	// digraph heap {
	// 	node [shape=box];
	// 	roots [shape=ellipse];
	// 	roots -> n1 [label="root"];
	// 	n1 [label="Level\ngame.Level"];
	// 	n1 -> n2 [label="Actors[0]"];
	// 	n2 [label="Hero\ngame.Actor"];
	// 	n2 -> n3 [label="Target"];
	// 	n2 -> n1 [style=dashed];
	// 	n3 [label="Boss\ngame.Actor"];
	// }
}

type Fragile struct{ uobject.Object }

func (*Fragile) BeginDestroy() { panic("cracked") }

var _ = uclass.Register[Fragile]("game.Fragile", uobject.ObjectClass)

func ExampleOnError() {
	heap := uobject.NewHeap()
	uobject.New[Fragile](heap)

	collector := gc.New(heap, gc.OnError(func(err error) { fmt.Println("collector:", err) }))
	for range 60 {
		// Update and draw the frame, and then:
		collector.Step(time.Millisecond)
	}
	// Output: collector: BeginDestroy of Fragile#1 panicked: cracked
}
