package prefab_test

import (
	"fmt"
	"os"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/uobject"
)

// goblins returns a heap whose store has "/Goblin", with a knife.
func goblins() (heap *uobject.Heap, store *asset.Store, cleanUp func()) {
	dir := must(os.MkdirTemp("", "prefab"))
	heap = uobject.NewHeap()
	store = must(asset.OpenDir(heap, dir))
	goblin := must(asset.Create[Thing](store, "/Goblin"))
	goblin.HP, goblin.Target = 10, must(uobject.NewNamed[Thing](goblin, "Knife"))
	do(store.Save(goblin))
	return heap, store, func() { os.RemoveAll(dir) }
}

func ExampleNew() {
	heap, store, cleanUp := goblins()
	defer cleanUp()

	archer, _, _ := prefab.New[Thing](heap, "/Goblin", "")
	archer.Stats.Armor = 2
	do(store.Adopt(archer, "/Archer"))
	do(store.Save(archer)) // a variant

	guard, _, _ := prefab.New[Thing](heap, "/Archer", "Guard")
	fmt.Println(guard.HP, guard.Stats.Armor, guard.Target.Path())
	// Output: 10 2 Guard.Knife
}

func ExampleOf() {
	heap, _, cleanUp := goblins()
	defer cleanUp()

	goblin, _, _ := prefab.New[Thing](heap, "/Goblin", "")
	fmt.Println(prefab.Of(goblin), prefab.Of(goblin.Target))
	// Output: /Goblin /Goblin.Knife
}

func ExampleOverrides() {
	heap, _, cleanUp := goblins()
	defer cleanUp()

	goblin, _, _ := prefab.New[Thing](heap, "/Goblin", "")
	goblin.Stats.Armor, goblin.Bag = 2, map[string]int{"rope": 1}
	fmt.Println(prefab.Overrides(goblin))
	// Output: [Bag[rope] Stats.Armor]
}

func ExamplePin() {
	heap, store, cleanUp := goblins()
	defer cleanUp()

	pinned, _, _ := prefab.New[Thing](heap, "/Goblin", "")
	plain, _, _ := prefab.New[Thing](heap, "/Goblin", "")
	do(prefab.Pin(pinned, "HP"))

	goblin, _, _ := asset.Load[Thing](store, "/Goblin")
	goblin.HP = 12
	do(store.Save(goblin))
	must(store.Reload())
	fmt.Println(pinned.HP, plain.HP)
	// Output: 10 12
}

func ExampleRevert() {
	heap, _, cleanUp := goblins()
	defer cleanUp()

	goblin, _, _ := prefab.New[Thing](heap, "/Goblin", "")
	goblin.HP = 1
	uobject.Destroy(goblin.Target)
	do(prefab.Revert(goblin, ""))
	fmt.Println(goblin.HP, uobject.IsValid(goblin.Target))
	// Output: 10 true
}

func ExampleDetach() {
	heap, _, cleanUp := goblins()
	defer cleanUp()

	goblin, _, _ := prefab.New[Thing](heap, "/Goblin", "")
	do(prefab.Detach(goblin))
	fmt.Printf("%d %q\n", goblin.HP, prefab.Of(goblin))
	// Output: 10 ""
}
