package uobject_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"

	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type Gun struct {
	uobject.Object
	Ammo  int8
	Fired uobject.Event[int]
}

func (g *Gun) Sound() string          { return "bang" }
func (g *Gun) Load(rounds int8)       { g.Ammo += rounds }
func (g *Gun) Take(other *Gun)        { g.Ammo += other.Ammo }
func (g *Gun) Jam() (int, error)      { return 7, io.ErrNoProgress }
func (g *Gun) Count(names ...any) int { return len(names) }
func (g *Gun) Unlisted()              {}

type Laser struct{ Gun }

func (l *Laser) Sound() string { return "pew" }

var (
	GunClass   = uclass.Register[Gun]("armory.Gun", uobject.ObjectClass, uclass.Functions("Sound", "Load", "Take", "Jam", "Count"))
	LaserClass = uclass.Register[Laser]("armory.Laser", GunClass)
)

func ExampleCall() {
	gun := &uobject.New[Laser](uobject.NewHeap()).Gun
	fmt.Println(uobject.Call(gun, "Sound"))
	fmt.Println(uobject.Call(gun, "Load", 300))
	// Output:
	// [pew] <nil>
	// [] armory.Laser.Load: argument 1: 300 does not fit int8 exactly
}

func ExampleNewVirtual() {
	sound := uobject.NewVirtual("Sound", (*Gun).Sound)
	heap := uobject.NewHeap()
	for _, gun := range []*Gun{uobject.New[Gun](heap), &uobject.New[Laser](heap).Gun} {
		fmt.Println(sound.Of(gun)(gun))
	}
	// Output:
	// bang
	// pew
}

func TestCallChecksItsArguments(t *testing.T) {
	heap := uobject.NewHeap()
	gun, dead := uobject.New[Gun](heap), uobject.New[Gun](heap)
	uobject.Destroy(dead)
	for want, call := range map[string][]any{
		"did you mean Sound?":                 {gun, "Suond"},
		"list the method in uclass.Functions": {gun, "Unlisted"},
		"want 1 argument, got 0":              {gun, "Load"},
		"want int8, got string":               {gun, "Load", "3"},
		"argument 1: Gun#2 is not alive":      {gun, "Take", dead},
		"belongs to another heap":             {gun, "Take", uobject.New[Gun](uobject.NewHeap())},
		"call Sound: Gun#2 is not alive":      {dead, "Sound"},
		"no object":                           {&Gun{}, "Sound"},
	} {
		if _, err := uobject.Call(call[0].(uobject.Any), call[1].(string), call[2:]...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if results, err := uobject.Call(gun, "Jam"); !errors.Is(err, io.ErrNoProgress) || len(results) != 1 || results[0] != 7 {
		t.Errorf("Jam gave %v, %v", results, err)
	}
	for n := range 3 {
		if results, err := uobject.Call(gun, "Count", []any{nil, gun}[:n]...); err != nil || results[0] != n {
			t.Errorf("Count of %d gave %v, %v", n, results, err)
		}
	}
}

func TestVirtualIsSharedAndAllocatesNothing(t *testing.T) {
	sound := uobject.NewVirtual("Sound", (*Gun).Sound)
	var worlds sync.WaitGroup
	for range 4 {
		worlds.Go(func() {
			if gun := &uobject.New[Laser](uobject.NewHeap()).Gun; sound.Of(gun)(gun) != "pew" {
				t.Error("the override was missed")
			}
		})
	}
	worlds.Wait()
	gun := uobject.New[Gun](uobject.NewHeap())
	if n := testing.AllocsPerRun(100, func() { sound.Of(gun)(gun) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestVirtualRefusesAnotherSignature(t *testing.T) {
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, "virtual function Load: it is a func(") {
			t.Error(got)
		}
	}()
	uobject.NewVirtual("Load", (*Gun).Sound).Of(uobject.New[Gun](uobject.NewHeap()))
}
