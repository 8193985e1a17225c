package script

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/luavm"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/internal/text"
	lua "github.com/yuin/gopher-lua"
)

// An object is the one Lua value of a heap's object, and what Lua keeps for it.
type object struct {
	lua.LUserData
	header   *core.Header
	class    *class
	fields   *lua.LTable // its lower-case names; nil until one is set
	jobs     []*job
	searched int // the latest trace that looked for its events
}

// A member is what a name means on a class's objects: a property, a function,
// or with neither a Lua field.
type member struct {
	property *core.Field
	function *lua.LFunction
}

// maxMembers bounds a class's cache, which scripts that compute names could fill.
const maxMembers = 1024

// proxy returns what a userdata stands for, or the zero T for any other value.
func proxy[T any](v lua.LValue) (value T) {
	if ud, ok := v.(*lua.LUserData); ok {
		value, _ = ud.Value.(T)
	}
	return value
}

// object returns h in Lua, where the dead are nil.
func (vm *VM) object(h *core.Header) lua.LValue {
	switch {
	case !h.IsValid():
		return lua.LNil
	case h.Heap != vm.heap:
		vm.state.Raise("%s belongs to another heap", h.Path())
	case h.Flags&core.Scripted == 0:
		o := &object{header: h, class: vm.class(h.Class)}
		o.Value, o.Metatable = o, vm.objectMeta
		h.Flags |= core.Scripted
		h.NeedExtra().Script = o
	}
	return &h.Extra.Script.(*object).LUserData
}

func (o *object) String() string { return o.header.Path() }

func (o *object) member(key lua.LValue) member {
	name, ok := key.(lua.LString)
	if !ok {
		o.class.vm.state.Raise("want a property's name, got %s", describe(key))
	}
	m, ok := o.class.members[string(name)]
	if !ok {
		m = o.class.findMember(string(name))
	}
	if !o.header.IsValid() {
		o.class.vm.state.Raise("%s: %w", text.Safe(string(name)), o.header.CheckAlive())
	}
	return m
}

func isExported(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}

func (c *class) findMember(name string) (m member) {
	vm := c.vm
	vm.check(vm.settleFor(c))
	if m.property = c.core.Prop(name); m.property == nil {
		m.function = vm.function(c.core, name)
	}
	if m == (member{}) {
		names := slices.Collect(maps.Keys(c.core.Functions))
		for _, f := range c.core.Props {
			names = append(names, f.Name)
		}
		// obj.health is a slip for obj.Health, not a new Lua field.
		if isExported(name) || slices.ContainsFunc(names, func(other string) bool { return isExported(other) && strings.EqualFold(name, other) }) {
			vm.check(noMember(c.core, name, names))
		}
	}
	if len(c.members) < maxMembers && (c.core.Heap == nil || vm.isSettled()) {
		c.members[name] = m
	}
	return m
}

func noMember(c *core.Class, name string, names []string) error {
	if c.HasGoMethod(name) {
		_, err := c.Function(name)
		return err
	}
	return fmt.Errorf("%s has no property or function %s%s", c.Name, text.Safe(name), text.Suggest(name, names))
}

func (o *object) Index(key lua.LValue) lua.LValue {
	switch m := o.member(key); {
	case m.property != nil:
		a := m.property.Of(o.header)
		if value := o.class.vm.scalar(m.property.Type, a); value != nil {
			return value
		}
		return o.view(m.property).value(a)
	case m.function != nil:
		return m.function
	case o.fields != nil:
		return luavm.Get(o.fields, key)
	}
	return lua.LNil
}

func (o *object) view(f *core.Field) *view {
	v := &view{vm: o.class.vm, step: ofObject, t: f.Type, owner: o.header}
	v.enter(f)
	return v
}

func (o *object) SetIndex(key, value lua.LValue) {
	vm := o.class.vm
	switch m := o.member(key); {
	case m.property != nil:
		if f := m.property; !vm.setNumber(f, f.Of(o.header), value) {
			v := o.view(f)
			v.replace(f.Of(o.header), v.convert(value))
		}
	case m.function != nil:
		vm.state.Raise("%s is a function of %s; override it in a class", key, o.class)
	default:
		if o.fields == nil {
			o.fields = luavm.NewTable()
		}
		vm.state.Set(o.fields, key, value)
	}
}

// Hold leaves a view that goes into a Lua field a view.
func (o *object) Hold(key, value lua.LValue) lua.LValue {
	if o.member(key).property == nil {
		return value
	}
	return held(value)
}

// setNumber is the quick way to the commonest write. It does nothing, and says
// so, where anything more is needed, an error included.
func (vm *VM) setNumber(f *core.Field, a mem.Addr, value lua.LValue) bool {
	n, ok := value.(lua.LNumber)
	return ok && f.Flags&core.ReadOnly == 0 && vm.loading == nil &&
		(f.Flags&core.Ranged == 0 || prop.CheckNumber(f, float64(n)) == nil) && storePlainNumber(f.Type, a, float64(n))
}
