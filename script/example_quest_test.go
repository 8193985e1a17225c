package script_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"testing/fstest"
	"time"

	"github.com/marrow/marrow/script"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

// A quest is saved half way, and goes on after a patch.
func Example_quest() {
	const quest = `
		local Quest = class("town.Flood", "marrow.Object", { Stage = prop("string", "", "savegame") })

		function Quest:Begin()
			self.Stage = "warned"
			after(self, 60, "Flood")
		end
	`
	launch := func(source string) (*uobject.Heap, *script.VM) {
		heap := uobject.NewHeap()
		vm, err := script.New(heap)
		if err == nil {
			err = vm.Load(fstest.MapFS{"quest.lua": {Data: []byte(source)}})
		}
		if err != nil {
			log.Fatal(err)
		}
		return heap, vm
	}

	heap, vm := launch(quest + `function Quest:Flood() print("The water rises.") end`)
	var save bytes.Buffer
	err := errors.Join(
		vm.Run("console", `spawn("town.Flood", nil, "Quest"):Begin()`),
		vm.Advance(40*time.Second),
		serialize.Save(&save, uobject.Find[uobject.Object](heap, "Quest")),
	)
	if err != nil {
		log.Fatal(err)
	}

	heap, vm = launch(quest + `function Quest:Flood() print("The town was " .. self.Stage .. ", and the dam holds.") end`)
	if _, _, err := serialize.Load[uobject.Object](&save, heap); err != nil {
		log.Fatal(err)
	}
	for _, seconds := range []int{10, 20} {
		fmt.Println(seconds, "seconds after the load")
		if err := vm.Advance(10 * time.Second); err != nil {
			log.Fatal(err)
		}
	}
	// Output:
	// 10 seconds after the load
	// 20 seconds after the load
	// The town was warned, and the dam holds.
}

func ExampleVM_Tasks() {
	heap := uobject.NewHeap()
	vm, err := script.New(heap)
	if err != nil {
		log.Fatal(err)
	}
	if err := vm.Run("door.lua", `start(spawn("marrow.Object", nil, "Door"), function() wait(3) end)`); err != nil {
		log.Fatal(err)
	}
	for _, task := range vm.Tasks(nil) {
		fmt.Println("a save would drop the task of", task.Owner.UObject().Name(), "at", task.Where)
	}
	// Output: a save would drop the task of Door at door.lua:1
}

func ExampleMemoryLimit() {
	vm, err := script.New(uobject.NewHeap(), script.MemoryLimit(1<<20))
	if err != nil {
		log.Fatal(err)
	}
	err = vm.Run("mod.lua", `local hoard = {}; while true do hoard[#hoard + 1] = {} end`)
	fmt.Println(errors.Is(err, script.ErrMemory), vm.Run("next.lua", `local t = {}`))
	// Output: true <nil>
}

func ExampleLibraries() {
	vm, err := script.New(uobject.NewHeap(), script.Libraries(fstest.MapFS{
		"dice.lua":   {Data: []byte(`return { sides = 6 }`)},
		"unused.lua": {Data: []byte(`print("never run")`)},
	}))
	if err == nil {
		err = vm.Run("game.lua", `print(require("dice").sides)`)
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output: 6
}
