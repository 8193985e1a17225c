package browsertest

import (
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"

	"github.com/marrow/marrow/editor/inspect"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type (
	Stance int
	Vec    struct{ X, Y float32 }

	Level struct {
		uobject.Object
		Actors []*Actor
		Tiles  []int
	}
	Item struct {
		uobject.Object
		Weight float32
	}
	Actor struct {
		uobject.Object
		Title    string
		Health   float32 `uprop:"min=0,max=100,savegame"`
		Position Vec
		Target   *Actor
		Age      int `uprop:"readonly"`
	}
	Pawn struct {
		Actor
		Stance   Stance
		Speed    int `uprop:"min=1,max=12"`
		Flying   bool
		Seed     uint64
		Weapon   *Item
		LastSeen uobject.Weak[Actor]
		Bag      map[string]int `uprop:"min=1"`
		Route    []Vec          `uprop:"transient"`
	}
	Spark struct{ Actor }
)

func (a *Actor) Hurt(by float32) { a.Health -= by }

var (
	_          = uclass.RegisterEnum("game.Stance", map[string]Stance{"Idle": 0, "Hunting": 1, "Fleeing": 2})
	_          = uclass.RegisterStruct[Vec]("game.Vec")
	_          = uclass.Register[Level]("game.Level", uobject.ObjectClass)
	_          = uclass.Register[Item]("game.Item", uobject.ObjectClass)
	ActorClass = uclass.Register[Actor]("game.Actor", uobject.ObjectClass, uclass.CastFlag(), uclass.Abstract(), uclass.Functions("Hurt"))
	_          = uclass.Register[Pawn]("game.Pawn", ActorClass, uclass.CastFlag(), uclass.Defaults(func(p *Pawn) { p.Health, p.Speed = 100, 4 }))
	_          = uclass.Register[Spark]("game.Spark", ActorClass)
)

// game runs frames on a goroutine of its own, with the inspector under a prefix.
type game struct {
	url          string
	inspector    atomic.Pointer[inspect.Inspector]
	tasks        chan func()
	heap         *uobject.Heap
	level        *Level
	hero, goblin *Pawn
}

func named[T any, P uobject.Ptr[T]](outer uobject.Outer, name string) *T {
	obj, err := uobject.NewNamed[T, P](outer, name)
	if err != nil {
		panic(err)
	}
	return obj
}

func startGame(t *testing.T) *game {
	g := &game{heap: uobject.NewHeap(), tasks: make(chan func())}
	g.level = named[Level](g.heap, "Crypt")
	g.heap.AddRoot(g.level)
	g.hero, g.goblin = named[Pawn](g.level, "Hero"), named[Pawn](g.level, "Goblin")
	g.level.Actors, g.level.Tiles = []*Actor{&g.hero.Actor}, make([]int, 100_000)
	for range 9 {
		g.level.Actors = append(g.level.Actors, &uobject.New[Pawn](g.level).Actor)
	}
	g.goblin.Title, g.goblin.Health, g.goblin.Position, g.goblin.Stance = "Keeper of the keys", 62.5, Vec{14, 7.25}, 1
	g.goblin.Seed, g.goblin.Bag = 1<<64-59, map[string]int{"gold": 31, "keys": 3}
	g.goblin.Route = []Vec{{14, 8}, {15, 8}, {16, 9}}
	g.goblin.Weapon, g.hero.Weapon = named[Item](g.goblin, "Club"), named[Item](g.hero, "Sword")
	g.goblin.Target, g.goblin.LastSeen = &g.hero.Actor, uobject.MakeWeak(&g.hero.Actor)
	g.hero.Target = &g.goblin.Actor
	effects := named[uobject.Object](g.heap, "Effects")
	g.heap.AddRoot(effects)

	collector := gc.New(g.heap, gc.Pace(0.5, 2500))
	g.inspector.Store(inspect.New(g.heap, collector, nil))
	mux := http.NewServeMux()
	mux.HandleFunc("/debug/heap", func(w http.ResponseWriter, r *http.Request) { g.inspector.Load().ServeHTTP(w, r) })
	server := httptest.NewServer(mux)
	g.url = server.URL + "/debug/heap"

	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		defer func() { g.inspector.Load().Close() }()
		random := rand.New(rand.NewPCG(1, 2))
		for frames := time.Tick(time.Second / 60); ; {
			select {
			case task := <-g.tasks:
				task()
			case <-t.Context().Done():
				return
			case <-frames:
				g.goblin.Age++
				for range random.IntN(80) {
					uobject.New[Spark](effects)
				}
				g.inspector.Load().Poll()
				collector.Step(time.Millisecond)
			}
		}
	}()
	t.Cleanup(func() { <-stopped; server.Close() })
	return g
}

// do runs task between two frames.
func (g *game) do(task func()) {
	done := make(chan struct{})
	g.tasks <- func() { task(); close(done) }
	<-done
}
