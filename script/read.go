package script

import (
	"encoding"
	"reflect"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/script/internal/lua"
)

// maxExact is the largest integer that no other rounds to in a Lua number.
const maxExact = 1<<53 - 1

// isText reports whether Lua sees a t as the string that it marshals to.
func isText(t *core.Type) bool {
	if !t.Marshaled() || len(t.Props) > 0 {
		return false
	}
	_, ok := t.Pointer(mem.Addr{}).(encoding.TextMarshaler)
	return ok
}

// scalar returns the t at a as a Lua value, unless that takes a view.
func (vm *VM) scalar(t *core.Type, a mem.Addr) (value lua.Value, ok bool) {
	if t.Marshaling != core.NoMarshaler && isText(t) {
		text, err := t.Pointer(a).(encoding.TextMarshaler).MarshalText()
		vm.check(err)
		return lua.String(string(text)), true
	}
	switch t.Kind {
	case core.Float:
		return lua.Number(t.Float(a)), true
	case core.Int, core.Uint:
		if e := t.Enum(); e != nil {
			if i, found := e.IndexOf(t.Bits(a)); found {
				return lua.String(e.Members[i].Name), true
			}
		}
		n := t.Number(a)
		if n > maxExact || n < -maxExact {
			vm.state.Raise("the %s %d is too large for a Lua number to hold exactly", t, t.Value(a).Interface())
		}
		return lua.Number(n), true
	case core.Bool:
		return lua.Bool(*mem.At[bool](a)), true
	case core.String:
		return lua.String(*mem.At[string](a)), true
	case core.Object:
		return vm.object(t.Held(a)), true
	case core.WeakRef:
		return vm.object(mem.At[core.Weak](a).Get()), true
	case core.SoftRef:
		if path := mem.At[core.Soft](a).Path; path != "" {
			return lua.String(path), true
		}
		return lua.Nil, true
	case core.ClassRef:
		return vm.classValue(*mem.At[*core.Class](a)), true
	case core.Pointer, core.Interface:
		if a.Deref().IsNil() {
			return lua.Nil, true
		}
	case core.Opaque:
		if t.Go.Kind() == reflect.Func {
			return vm.funcValue(t.Value(t.Box(t.Value(a))), "a Go function"), true
		}
	}
	return lua.Nil, false
}

// detach returns the t at a as a Lua value that no longer depends on a. As in
// Go's assignment, its slices, maps and pointers are shared.
func (vm *VM) detach(t *core.Type, a mem.Addr) lua.Value {
	return vm.detachAs(core.ReachUnsaved, t, a)
}

// detachAs is detach for a value that the collector is to enter as it does a place of reach r.
func (vm *VM) detachAs(r core.Reach, t *core.Type, a mem.Addr) lua.Value {
	if value, ok := vm.scalar(t, a); ok {
		return value
	}
	box := t.New()
	t.Set(box, a)
	return (&view{vm: vm, step: boxed, t: t, box: box, boxReach: r}).value(box)
}

// fromAny converts any Go value. Errors call a func by name.
func (vm *VM) fromAny(value any, name string) lua.Value {
	if value == nil {
		return lua.Nil
	}
	t, v := core.TypeOfValue(value), reflect.ValueOf(value)
	if v.Kind() == reflect.Func {
		return vm.funcValue(v, name)
	}
	return vm.detach(t, t.Box(v))
}
