package script_test

import (
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"strings"
	"testing/fstest"
	"time"

	"github.com/marrow/marrow/script"
	"github.com/marrow/marrow/uobject"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	heap := uobject.NewHeap()
	vm, err := script.New(heap)
	check(err)
	defer vm.Close()
	hero := uobject.New[Pawn](heap)
	check(vm.Set("hero", hero))
	check(vm.Run("intro", `hero.Speed = 3; hero:Hurt(25)`))
	fmt.Println(hero.Speed, hero.Health)
	fmt.Println(vm.Run("typo", `hero.Helth = 1`))
	// Output:
	// 3 75
	// typo:1: game.Pawn has no property or function Helth; did you mean Health?
	// stack traceback:
	// 	typo:1: in main chunk
}

func ExampleNew() {
	vm, err := script.New(uobject.NewHeap(), script.Budget(1000), script.Output(os.Stdout),
		script.Random(rand.NewPCG(1, 2)), script.OnError(func(err error) { fmt.Println(err) }))
	check(err)
	fmt.Println(errors.Is(vm.Run("spin", `while true do end`), script.ErrBudget))
	check(vm.Run("next", `print("still here")`))
	// Output:
	// true
	// still here
}

func ExampleVM_Load() {
	heap := uobject.NewHeap()
	vm, err := script.New(heap)
	check(err)
	source := &fstest.MapFile{Data: []byte(`
		local Goblin = class("mod.Goblin", "game.Actor", { Gold = prop("int", 3) })
		function Goblin:Speak() return "I have " .. self.Gold end`)}
	scripts := fstest.MapFS{"goblin.lua": source}
	check(vm.Load(scripts))
	goblin, err := uobject.NewOf(heap.FindClass("mod.Goblin"), heap)
	check(err)
	check(uobject.Set(goblin, "Gold", 7))
	fmt.Println(uobject.Call(goblin, "Speak"))

	source.Data = []byte(strings.Replace(string(source.Data), "I have", "Me gots", 1))
	check(vm.Load(scripts))
	fmt.Println(uobject.Call(goblin, "Speak"))
	// Output:
	// [I have 7] <nil>
	// [Me gots 7] <nil>
}

func ExampleVM_Call() {
	vm, err := script.New(uobject.NewHeap())
	check(err)
	check(vm.Run("rules", `rooms = 4; function monsters(depth) return rooms * depth, { "rat", "bat" } end`))
	fmt.Println(vm.Get("rooms"))
	fmt.Println(vm.Call("monsters", 2))
	// Output:
	// 4 <nil>
	// [8 [rat bat]] <nil>
}

func ExampleVM_Advance() {
	vm, err := script.New(uobject.NewHeap())
	check(err)
	check(vm.Run("bomb", `bomb = spawn("game.Actor"); start(bomb, function() wait(1.5); print("boom") end)`))
	for range 2 {
		fmt.Println("tick")
		check(vm.Advance(time.Second))
	}
	// Output:
	// tick
	// tick
	// boom
}

func ExampleVM_WriteAnnotations() {
	vm, err := script.New(uobject.NewHeap())
	check(err)
	var file strings.Builder
	check(vm.WriteAnnotations(&file))
	_, pawn, _ := strings.Cut(file.String(), "---@class game.Pawn")
	pawn, _, _ = strings.Cut(pawn, "\n\n")
	fmt.Println("---@class game.Pawn" + pawn)
	// Output:
	// ---@class game.Pawn: game.Actor
	// ---@field Speed number
}

func ExampleWatch() {
	vm, err := script.New(uobject.NewHeap())
	check(err)
	watcher, err := script.Watch("scripts")
	check(err)
	defer watcher.Close()
	for range time.Tick(time.Second / 60) {
		select {
		case <-watcher.Changes():
			if err := vm.Load(os.DirFS("scripts")); err != nil {
				log.Print(err) // the old scripts stay in force
			}
		default:
		}
		check(vm.Advance(time.Second / 60))
	}
}
