// Scripting is a fight whose monsters are written in Lua.
//
//	go run ./examples/scripting
//	go run ./examples/scripting -watch examples/scripting/scripts
//
// With -watch it plays a round each second until it is interrupted, and reloads
// the scripts whenever one is saved.
package main

import (
	"embed"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"time"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/script"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

// Fighter is all that Go knows of a monster.
type Fighter struct {
	uobject.Object
	Health int `uprop:"min=0,max=100"`
	Target *Fighter
	Died   uobject.Event[*Fighter]
}

// Act takes a turn. Scripts override it.
func (f *Fighter) Act(round int) {}

// Hurt takes health away, and destroys a fighter that has none left.
func (f *Fighter) Hurt(damage int) error {
	if f.Health = max(f.Health-damage, 0); f.Health > 0 {
		return nil
	}
	defer uobject.Destroy(f)
	return f.Died.Broadcast(f)
}

var (
	_   = uclass.Register[Fighter]("arena.Fighter", uobject.ObjectClass, uclass.Functions("Act", "Hurt"))
	act = uobject.NewVirtual("Act", (*Fighter).Act)
)

//go:embed scripts
var embedded embed.FS

type game struct {
	heap      *uobject.Heap
	vm        *script.VM
	collector *gc.Collector
	round     int
}

func newGame(scripts fs.FS, out io.Writer) (*game, error) {
	heap := uobject.NewHeap()
	vm, err := script.New(heap, script.Output(out), script.OnError(func(err error) { fmt.Fprintln(out, err) }))
	if err != nil {
		return nil, err
	}
	if err := vm.Load(scripts); err != nil {
		return nil, err
	}
	_, err = vm.Call("begin")
	return &game{heap: heap, vm: vm, collector: gc.New(heap)}, err
}

func (g *game) playRound() error {
	g.round++
	for f := range uobject.All[Fighter](g.heap) {
		act.Of(f)(f, g.round)
	}
	g.collector.Collect()
	return g.vm.Advance(time.Second)
}

func play(out io.Writer) error {
	scripts, err := fs.Sub(embedded, "scripts")
	if err != nil {
		return err
	}
	g, err := newGame(scripts, out)
	for err == nil && g.round < 6 {
		err = g.playRound()
	}
	return err
}

func watch(dir string) error {
	g, err := newGame(os.DirFS(dir), os.Stdout)
	if err != nil {
		return err
	}
	watcher, err := script.Watch(dir)
	if err != nil {
		return err
	}
	defer watcher.Close()
	for clock := time.Tick(time.Second); ; {
		select {
		case <-watcher.Changes():
			err = g.vm.Load(os.DirFS(dir))
		case <-clock:
			err = g.playRound()
		}
		if err != nil {
			log.Print(err) // the game goes on, with the scripts that it had
		}
	}
}

func main() {
	dir := flag.String("watch", "", "play the scripts in this `folder`, and reload them as they change")
	flag.Parse()
	if *dir != "" {
		log.Fatal(watch(*dir))
	}
	if err := play(os.Stdout); err != nil {
		log.Fatal(err)
	}
}
