package script

import (
	"cmp"

	"github.com/marrow/marrow/internal/call"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/script/internal/lua"
)

// A hook in Lua is a function of its class like any other, which sets its bit in
// the class's Hooks. The heap runs Go's hook, and then calls RunHook.

func isScriptHook(name string) bool { return core.HookNamed(name)&core.ScriptHooks != 0 }

func (t *tracer) RunHook(h *core.Header, hook core.Hooks) error {
	vm, f := t.vm, call.Find(h.Class, hook.Name())
	if f == nil || f.Override == nil || vm.closed() || hook != core.BeginDestroy && !h.IsValid() {
		return nil
	}
	outerHook, outerDying := vm.hook, vm.dying
	defer func() { vm.hook, vm.dying = outerHook, outerDying }()
	vm.hook = hook
	if hook == core.BeginDestroy {
		vm.dying = h
	}
	err := vm.protect(func(*lua.Thread) { vm.state.Call(f.Override.(*override).fn, vm.objectOf(h).Value()) })
	if err == nil || hook != core.PostInit {
		return err
	}
	if vm.initError != nil {
		*vm.initError = cmp.Or(*vm.initError, err)
	} else {
		vm.onError(err)
	}
	return nil
}

// makeObject runs work that makes an object, and raises the first error of a
// PostInit meanwhile. Then the object is destroyed, since the script never gets it.
func (vm *VM) makeObject(work func() *core.Header) lua.Value {
	var failure error
	outer := vm.initError
	vm.initError = &failure
	defer func() { vm.initError = outer }()
	h := work()
	if failure != nil {
		h.Destroy()
		vm.check(failure)
	}
	return vm.object(h)
}

// diesWithHook reports whether h, which may be nil, is dead but still whole for the
// BeginDestroy that is running: as the hook's own object, one inside it or one around it.
func (vm *VM) diesWithHook(h *core.Header) bool {
	if vm.dying == nil || h == nil || h.Heap != vm.heap || h.Exists() {
		return false
	}
	return isWithin(h, vm.dying) || isWithin(vm.dying, h)
}

func isWithin(h, outer *core.Header) bool {
	for h != nil && h != outer {
		h = h.Outer
	}
	return h != nil
}

// checkUsable is CheckAlive, but lets a BeginDestroy use what dies with it.
func (vm *VM) checkUsable(h *core.Header) error {
	if vm.diesWithHook(h) {
		return nil
	}
	return h.CheckAlive()
}
