package script

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/luavm"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/uobject"
	lua "github.com/yuin/gopher-lua"
)

// costOfAllocation is what an object or a task takes from the budget.
const costOfAllocation = 50

type library = map[string]lua.LGFunction

// openLibrary installs the globals. library.d.lua describes them to editors.
func (vm *VM) openLibrary() {
	table := func(functions library) *lua.LTable {
		t := luavm.NewTable()
		vm.state.Install(t, functions)
		return t
	}
	toString := func(L *lua.LState) int { return luavm.Return(L, lua.LString(fmt.Sprint(proxy[any](L.Get(1))))) }
	vm.eventMethods = table(library{"Bind": vm.bind, "Unbind": vm.unbind, "Broadcast": vm.broadcast})
	vm.objectMeta = table(library{"__tostring": toString})
	vm.viewMeta = table(library{"__tostring": toString, "__eq": equal, "__len": func(L *lua.LState) int {
		return luavm.Return(L, vm.state.Number(float64(proxy[viewer](L.Get(1)).base().length())))
	}})
	vm.objectMeta.RawSetString("__metatable", lua.LFalse)
	vm.viewMeta.RawSetString("__metatable", lua.LFalse)

	vm.state.Install(vm.state.Globals, library{
		"class": vm.declare, "prop": vm.declareProperty, "require": vm.require,
		"start": vm.start, "wait": vm.wait, "stop": vm.stop,
		"spawn": vm.spawn, "duplicate": vm.duplicate, "move": vm.move, "destroy": vm.destroy,
		"loadasset": vm.loadAsset, "find": vm.find, "findall": vm.findAll, "has": vm.has, "copy": vm.copy,
		"findclass": func(L *lua.LState) int {
			c, err := vm.await(L.CheckString(1))
			vm.check(err)
			return luavm.Return(L, vm.classValue(c))
		},
		"isvalid": func(L *lua.LState) int {
			o := proxy[*object](L.Get(1))
			return luavm.Return(L, lua.LBool(o != nil && o.header.IsValid()))
		},
		"isa": func(L *lua.LState) int {
			base, c := vm.checkClass(L, 2), proxy[*class](L.Get(1))
			if o := proxy[*object](L.Get(1)); o != nil {
				c = o.class
			} else if c != nil {
				vm.check(vm.settleFor(c))
			}
			return luavm.Return(L, lua.LBool(c != nil && c.core.IsChildOf(base)))
		},
		"classof": func(L *lua.LState) int { return luavm.Return(L, &vm.checkObject(L, 1).class.LUserData) },
		"outerof": func(L *lua.LState) int { return luavm.Return(L, vm.object(vm.checkLive(L, 1).header.Outer)) },
		"nameof": func(L *lua.LState) int {
			return luavm.Return(L, lua.LString(handle.PublicObject(vm.checkObject(L, 1).header).UObject().Name()))
		},
	})
}

func (vm *VM) checkObject(L *lua.LState, n int) *object {
	o := proxy[*object](L.Get(n))
	if o == nil {
		vm.state.Raise("argument %d: want an object, got %s", n, describe(L.Get(n)))
	}
	return o
}

func (vm *VM) checkLive(L *lua.LState, n int) *object {
	o := vm.checkObject(L, n)
	vm.check(o.header.CheckAlive())
	return o
}

// optOuter returns nil for the top of the heap.
func (vm *VM) optOuter(L *lua.LState, n int) *core.Header {
	if luavm.IsNil(L.Get(n)) {
		return nil
	}
	return vm.checkLive(L, n).header
}

func (vm *VM) publicOuter(h *core.Header) uobject.Outer {
	if h == nil {
		return handle.PublicHeap(vm.heap)
	}
	return handle.PublicObject(h)
}

func (vm *VM) spawn(L *lua.LState) int {
	c, outer, name := vm.checkClass(L, 1), vm.optOuter(L, 2), L.OptString(3, "")
	vm.check(vm.heap.CanSpawn(c, outer))
	if name != "" {
		vm.check(vm.heap.CanName(outer, name, nil))
	}
	vm.state.Charge(costOfAllocation)
	return luavm.Return(L, vm.object(vm.heap.Spawn(c, outer, name)))
}

func (vm *VM) duplicate(L *lua.LState) int {
	original := vm.checkLive(L, 1).header
	outer, before := original.Outer, vm.heap.Newest()
	if L.GetTop() > 1 {
		outer = vm.optOuter(L, 2)
	}
	copied, err := uobject.Duplicate(handle.PublicObject(original).UObject(), vm.publicOuter(outer))
	vm.check(err)
	vm.state.Charge(costOfAllocation * int(vm.heap.Newest()-before))
	return luavm.Return(L, vm.object(core.HeaderOf(copied)))
}

func (vm *VM) move(L *lua.LState) int {
	h := vm.checkLive(L, 1).header
	vm.check(uobject.Move(handle.PublicObject(h), vm.publicOuter(vm.optOuter(L, 2)), L.OptString(3, "")))
	return 0
}

func (vm *VM) destroy(L *lua.LState) int {
	if luavm.IsNil(L.Get(1)) {
		return 0
	}
	h := vm.checkObject(L, 1).header
	isOlderThanLoad := func(inner *core.Header) bool { return inner.Serial <= vm.loading.newest }
	if vm.loading != nil && !slices.ContainsFunc(h.Tree(), isOlderThanLoad) {
		h.Destroy() // a failing load would destroy these anyway
	} else {
		vm.irrevocably(h.Destroy)
	}
	return 0
}

func (vm *VM) find(L *lua.LState) int {
	return luavm.Return(L, vm.object(vm.heap.Find(vm.optOuter(L, 2), L.CheckString(1))))
}

// loadAsset gives nil for nil, which is how an empty Soft reads.
func (vm *VM) loadAsset(L *lua.LState) int {
	if luavm.IsNil(L.Get(1)) {
		return luavm.Return(L, lua.LNil)
	}
	path := L.CheckString(1)
	vm.check(vm.settleIfFree()) // or the classes that were just declared would load as placeholders
	before := vm.heap.Newest()
	loaded, err := uobject.MakeSoft[uobject.Object](path).Load(handle.PublicHeap(vm.heap))
	vm.state.Charge(costOfAllocation * (1 + int(vm.heap.Newest()-before)))
	if err != nil {
		vm.state.Raise("loadasset %s: %w", text.Safe(path), errors.Unwrap(err))
	}
	return luavm.Return(L, vm.object(core.HeaderOf(loaded)))
}

func (vm *VM) findAll(L *lua.LState) int {
	c, outer := vm.checkClass(L, 1), vm.optOuter(L, 2)
	var found []*core.Header
	if outer == nil {
		found = slices.Collect(vm.heap.Objects())
	} else {
		found = outer.Tree()[1:]
	}
	vm.state.Charge(len(found))
	found = slices.DeleteFunc(found, func(h *core.Header) bool { return !h.Class.IsChildOf(c) })
	// Slots are reused, so their order would depend on when collections ran.
	slices.SortFunc(found, func(a, b *core.Header) int { return cmp.Compare(a.Serial, b.Serial) })
	list := luavm.NewTable()
	for _, h := range found {
		list.Append(vm.object(h))
	}
	return luavm.Return(L, list)
}

func (vm *VM) has(L *lua.LState) int {
	c, name := vm.checkObject(L, 1).class, L.CheckString(2)
	vm.check(vm.settleFor(c))
	return luavm.Return(L, lua.LBool(c.core.Prop(name) != nil || c.core.Functions[name] != nil))
}

// copy turns a view into a value of its own. It returns anything else as it is.
func (vm *VM) copy(L *lua.LState) int {
	source := proxy[viewer](L.CheckAny(1))
	if source == nil {
		return luavm.Return(L, L.Get(1))
	}
	return luavm.Return(L, source.base().copy())
}

// equal compares two views by value, or by address if Lua can't see the value.
func equal(L *lua.LState) int {
	a, b := proxy[viewer](L.Get(1)).base(), proxy[viewer](L.Get(2)).base()
	first, second := a.resolve(), b.resolve()
	if a.t.IsList() || a.t.Kind == core.Map {
		a.vm.state.Charge(a.length() * int(a.t.Elem.Size) / bytesPerInstruction)
	}
	isHandle := a.t.HoldsMutex() || a.t.Kind == core.Struct && len(a.t.Props) == 0 && !a.t.Marshaled()
	return luavm.Return(L, lua.LBool(a.t.Go == b.t.Go && (first == second || !isHandle && prop.Equal(a.t, first, second))))
}
