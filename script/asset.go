package script

import (
	"errors"
	"reflect"
	"strings"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/script/internal/lua"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

// beforeLoading returns a function that charges for the objects made since.
func (vm *VM) beforeLoading() (charge func()) {
	vm.check(vm.settleIfFree()) // or the classes that were just declared would load as placeholders
	before := vm.heap.Newest()
	return func() { vm.state.Charge(costOfAllocation * (1 + int(vm.heap.Newest()-before))) }
}

// loadAsset gives nil for nil, which is how an empty Soft reads.
func (vm *VM) loadAsset(L *lua.Thread) int {
	if L.Arg(1).IsNil() {
		return L.Return(lua.Nil)
	}
	path := L.CheckString(1)
	charge := vm.beforeLoading()
	loaded, err := uobject.MakeSoft[uobject.Object](path).Load(handle.PublicHeap(vm.heap))
	charge()
	if err != nil {
		vm.state.Raise("loadasset %s: %w", text.Safe(path), errors.Unwrap(err))
	}
	return L.Return(vm.object(core.HeaderOf(loaded)))
}

// isPrefabPath lets a class come first, since its name may start with a slash too.
func (vm *VM) isPrefabPath(name string) bool {
	if !strings.HasPrefix(name, "/") {
		return false
	}
	c, err := vm.await(name)
	vm.check(err)
	return c == nil
}

// spawnPrefab is spawn(path, outer, name).
func (vm *VM) spawnPrefab(L *lua.Thread, path string) int {
	outer, name := vm.optOuter(L, 2), L.OptString(3, "")
	vm.state.Allocate(0)
	charge := vm.beforeLoading()
	return L.Return(vm.makeObject(func() *core.Header {
		instance, _, err := prefab.New[uobject.Object](vm.publicOuter(outer), path, name)
		charge()
		vm.check(err)
		return core.HeaderOf(instance)
	}))
}

func (vm *VM) prefabOf(L *lua.Thread) int {
	if path := prefab.Of(handle.PublicObject(vm.checkLive(L, 1).header)); path != "" {
		return L.Return(lua.String(path))
	}
	return L.Return(lua.Nil)
}

// A pendingLoad is a *serialize.Loading of any class, which the game steps.
type pendingLoad interface{ Progress() float64 }

// asPendingLoad returns nil for a value that is none.
func asPendingLoad(v lua.Value) pendingLoad {
	source := proxy[structView](v)
	if source.view == nil || source.t.Go.PkgPath() != reflect.TypeFor[serialize.Report]().PkgPath() {
		return nil
	}
	load, _ := source.t.Pointer(source.resolve()).(pendingLoad)
	return load
}

// outcomeOf returns the root object of a load that is done, or nil and the error.
func (vm *VM) outcomeOf(load pendingLoad) []lua.Value {
	results := reflect.ValueOf(load).MethodByName("Result").Call(nil)
	if err, _ := results[2].Interface().(error); err != nil {
		return []lua.Value{lua.Nil, lua.String(err.Error())}
	}
	return []lua.Value{vm.object(core.HeaderOf(results[0].Interface()))}
}
