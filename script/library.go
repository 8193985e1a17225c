package script

import (
	"cmp"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/script/internal/lua"
	"github.com/marrow/marrow/uobject"
)

// costOfAllocation is what an object or a task takes from the budget.
const costOfAllocation = 50

// openLibrary installs the globals. library.d.lua describes them to editors.
func (vm *VM) openLibrary() {
	vm.standardModules = vm.state.NewTable(0, 0)
	for _, name := range lua.Modules {
		vm.state.Set(vm.standardModules, lua.String(name), vm.state.Globals.Get(lua.String(name)))
	}
	vm.doNothing = vm.state.Func("a hook", func(*lua.Thread) int { return 0 })
	vm.eventMethods = vm.state.NewTable(0, 0)
	vm.state.Install(vm.eventMethods, lua.Library{"Bind": vm.bind, "Unbind": vm.unbind, "Broadcast": vm.broadcast})
	vm.state.Install(vm.state.Globals, lua.Library{
		"class": vm.declare, "prop": vm.declareProperty, "require": vm.require,
		"start": vm.start, "wait": vm.wait, "waitfor": vm.waitFor, "after": vm.after, "every": vm.every, "stop": vm.stop,
		"spawn": vm.spawn, "duplicate": vm.duplicate, "move": vm.move, "destroy": vm.destroy,
		"loadasset": vm.loadAsset, "find": vm.find, "findall": vm.findAll, "has": vm.has, "copy": vm.copy, "totable": vm.toTable,
		"prefabof": vm.prefabOf,
		"findclass": func(L *lua.Thread) int {
			c, err := vm.await(L.CheckString(1))
			vm.check(err)
			return L.Return(vm.classValue(c))
		},
		"isvalid": func(L *lua.Thread) int {
			o := proxy[*object](L.Arg(1))
			return L.Return(lua.Bool(o != nil && o.header.IsValid()))
		},
		"isa": func(L *lua.Thread) int {
			base, c := vm.checkClass(L, 2), proxy[*class](L.Arg(1))
			if o := proxy[*object](L.Arg(1)); o != nil {
				c = o.class
			} else if c != nil {
				vm.check(vm.settleFor(c))
			}
			return L.Return(lua.Bool(c != nil && c.core.IsChildOf(base)))
		},
		"classof": func(L *lua.Thread) int { return L.Return(vm.checkObject(L, 1).class.Value()) },
		"outerof": func(L *lua.Thread) int {
			h := vm.checkObject(L, 1).header
			vm.check(vm.checkUsable(h))
			return L.Return(vm.object(h.Outer))
		},
		"nameof": func(L *lua.Thread) int {
			return L.Return(lua.String(handle.PublicObject(vm.checkObject(L, 1).header).UObject().Name()))
		},
	})
}

func (vm *VM) checkObject(L *lua.Thread, n int) *object {
	o := proxy[*object](L.Arg(n))
	if o == nil {
		vm.state.Raise("argument %d: want an object, got %s", n, describe(L.Arg(n)))
	}
	return o
}

func (vm *VM) checkLive(L *lua.Thread, n int) *object {
	o := vm.checkObject(L, n)
	vm.check(o.header.CheckAlive())
	return o
}

// optOuter returns nil for the top of the heap.
func (vm *VM) optOuter(L *lua.Thread, n int) *core.Header {
	if L.Arg(n).IsNil() {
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

func (vm *VM) spawn(L *lua.Thread) int {
	if path, _ := L.Arg(1).AsString(); vm.isPrefabPath(path) {
		return vm.spawnPrefab(L, path)
	}
	c, outer, name := vm.checkClass(L, 1), vm.optOuter(L, 2), L.OptString(3, "")
	vm.check(vm.heap.CanSpawn(c, outer))
	if name != "" {
		vm.check(vm.heap.CanName(outer, name, nil))
	}
	vm.state.Charge(costOfAllocation)
	vm.state.Allocate(0) // checks what earlier objects have taken
	return L.Return(vm.makeObject(func() *core.Header { return vm.heap.Spawn(c, outer, name) }))
}

func (vm *VM) duplicate(L *lua.Thread) int {
	original := vm.checkLive(L, 1).header
	outer, before := original.Outer, vm.heap.Newest()
	if L.ArgCount() > 1 {
		outer = vm.optOuter(L, 2)
	}
	vm.check(vm.settleIfFree()) // or a PostInit that was just added would not run
	vm.state.Allocate(0)
	copied := vm.makeObject(func() *core.Header {
		made, err := uobject.Duplicate(handle.PublicObject(original).UObject(), vm.publicOuter(outer))
		vm.check(err)
		return core.HeaderOf(made)
	})
	vm.state.Charge(costOfAllocation * int(vm.heap.Newest()-before))
	return L.Return(copied)
}

func (vm *VM) move(L *lua.Thread) int {
	h := vm.checkLive(L, 1).header
	vm.check(uobject.Move(handle.PublicObject(h), vm.publicOuter(vm.optOuter(L, 2)), L.OptString(3, "")))
	return 0
}

func (vm *VM) destroy(L *lua.Thread) int {
	if L.Arg(1).IsNil() {
		return 0
	}
	h, place := vm.checkObject(L, 1).header, ""
	if core.Checked {
		place = strings.TrimSuffix(L.Where(0), ": ")
	}
	isOlderThanLoad := func(inner *core.Header) bool { return inner.Serial <= vm.loading.newest }
	if vm.loading == nil || !slices.ContainsFunc(h.Tree(), isOlderThanLoad) {
		h.DestroyAt(place) // a failing load would destroy these anyway
	} else {
		vm.irrevocably(func() { h.DestroyAt(place) })
	}
	return 0
}

func (vm *VM) find(L *lua.Thread) int {
	return L.Return(vm.object(vm.heap.Find(vm.optOuter(L, 2), L.CheckString(1))))
}

func (vm *VM) findAll(L *lua.Thread) int {
	c, outer := vm.checkClass(L, 1), vm.optOuter(L, 2)
	var found []*core.Header
	if outer == nil {
		vm.heap.ObjectsOf(c, func(h *core.Header) bool {
			found = append(found, h)
			return true
		})
	} else {
		found = outer.Tree()[1:]
	}
	vm.state.Charge(len(found))
	found = slices.DeleteFunc(found, func(h *core.Header) bool { return !h.Class.IsChildOf(c) })
	// Slots are reused, so their order would depend on when collections ran.
	slices.SortFunc(found, func(a, b *core.Header) int { return cmp.Compare(a.Serial, b.Serial) })
	list := vm.state.NewTable(len(found), 0)
	for _, h := range found {
		vm.state.Append(list, vm.object(h))
	}
	return L.Return(list.Value())
}

func (vm *VM) has(L *lua.Thread) int {
	c, name := vm.checkObject(L, 1).class, L.CheckString(2)
	vm.check(vm.settleFor(c))
	return L.Return(lua.Bool(c.core.Prop(name) != nil || c.core.Functions[name] != nil))
}

// copy turns a view into a value of its own. It returns anything else as it is.
func (vm *VM) copy(L *lua.Thread) int {
	source := proxy[viewer](L.CheckAny(1))
	if source == nil {
		return L.Return(L.Arg(1))
	}
	return L.Return(source.base().copy())
}
