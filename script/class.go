package script

import (
	"cmp"
	"maps"
	"slices"

	"github.com/marrow/marrow/internal/call"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/luavm"
	"github.com/marrow/marrow/internal/text"
	lua "github.com/yuin/gopher-lua"
)

// A class is the one Lua value of a Go class or a script class.
type class struct {
	lua.LUserData
	vm      *VM
	core    *core.Class
	members map[string]member // a cache

	// Of a script class: what a script last said, and what is in force. They
	// differ until settle, and are nil once a reload has removed the class.
	declaration, defined *declaration
	touched              bool // it is in VM.unsettled
	outdated             bool // more than its functions may have changed
}

// A declaration is one call of class(...), with the functions added since.
type declaration struct {
	parent     string
	properties *lua.LTable
	functions  *lua.LTable
	where      string            // "name:line: "
	places     map[string]string // where each function was added
	load       int               // 0 outside a load
}

// A propertySpec is the result of prop(...), but for the default, which is
// kept beside it in a table so that the collector sees it.
type propertySpec struct{ typeName, flags, where string }

// class returns the Lua side of c. That of a heap's class is kept in the class, to be freed with it.
func (vm *VM) class(c *core.Class) *class {
	found, _ := c.Script.(*class)
	if c.Heap == nil {
		found = vm.goClasses[c]
	}
	if found != nil && found.vm == vm {
		return found
	}
	found = &class{vm: vm, core: c, members: map[string]member{}}
	found.Value, found.Metatable = found, vm.objectMeta
	if c.Heap == nil {
		vm.goClasses[c] = found
	} else {
		c.Script = found
	}
	return found
}

func (vm *VM) classValue(c *core.Class) lua.LValue {
	if c == nil {
		return lua.LNil
	}
	if c.Heap != nil && c.Heap != vm.heap {
		vm.state.Raise("the class %s belongs to another heap", c.Name)
	}
	return &vm.class(c).LUserData
}

func (c *class) String() string { return c.core.Name }

// An unknownName is the error for a class that nothing has declared so far.
type unknownName struct{ name, message string }

func (e *unknownName) Error() string { return e.message }

// findClass finds a class by name, even one that is declared and not yet defined, or returns nil.
func (vm *VM) findClass(name string) *core.Class {
	if c := vm.declared[name]; c != nil && c.declaration != nil {
		return c.core
	}
	return vm.heap.FindClass(name)
}

// lookUp is findClass, with an error for nil.
func (vm *VM) lookUp(name string) (*core.Class, error) {
	if c := vm.findClass(name); c != nil {
		return c, nil
	}
	return nil, &unknownName{name, "there is no class " + text.Safe(name) + text.Suggest(name, vm.classNames())}
}

// classNames lists the candidates for a spelling hint.
func (vm *VM) classNames() (names []string) {
	if vm.mayRetry {
		return nil // or each mention of a later file's class would cost a look at all classes
	}
	for _, c := range core.Classes() {
		names = append(names, c.Name)
	}
	for name, c := range vm.declared {
		if c.declaration != nil {
			names = append(names, name)
		}
	}
	return names
}

// checkClass takes a class or its name, and returns it ready for use.
func (vm *VM) checkClass(L *lua.LState, n int) *core.Class {
	c := proxy[*class](L.Get(n))
	if c == nil {
		name, ok := L.Get(n).(lua.LString)
		if !ok {
			vm.state.Raise("argument %d: want a class or its name, got %s", n, describe(L.Get(n)))
		}
		_, err := vm.await(string(name))
		vm.check(err)
		found, err := vm.lookUp(string(name))
		vm.check(err)
		c = vm.class(found)
	}
	vm.check(vm.settleFor(c))
	return c.core
}

// declare is class(name, parent, properties).
func (vm *VM) declare(L *lua.LState) int {
	name := L.CheckString(1)
	d := &declaration{properties: L.OptTable(3, luavm.NewTable()), functions: luavm.NewTable(),
		places: map[string]string{}, where: vm.state.Where(0), load: vm.loadNumber()}
	if parent := proxy[*class](L.Get(2)); parent != nil {
		d.parent = parent.core.Name
	} else {
		d.parent = L.CheckString(2)
	}
	vm.check(core.CheckTypeName(name))
	c := vm.declared[name]
	switch {
	case vm.chunks == 0:
		vm.state.Raise("classes are declared while scripts load, not later")
	case core.FindClass(name) != nil:
		vm.state.Raise("%s is a Go class; choose another name", name)
	case c == nil:
		c = vm.class(vm.classToDeclare(name))
		vm.declared[name] = c
	case d.load != 0 && c.declaration != nil && c.declaration.load == d.load:
		vm.state.Raise("%s is declared twice; %sdeclares it too", name, c.declaration.where)
	}
	c.declaration, c.outdated = d, true
	vm.touch(c)
	return luavm.Return(L, &c.LUserData)
}

// classToDeclare returns the class of that name that an earlier VM left, or
// that a reload removed, or else a new one.
func (vm *VM) classToDeclare(name string) *core.Class {
	if c := cmp.Or(vm.heap.FindClass(name), vm.removed.Get(name)); c != nil {
		vm.removed.Delete(name)
		return c
	}
	return vm.heap.ForwardClass(name)
}

// declareProperty is prop(type, default, flags).
func (vm *VM) declareProperty(L *lua.LState) int {
	spec := &propertySpec{flags: L.OptString(3, ""), where: vm.state.Where(0)}
	if c := proxy[*class](L.Get(1)); c != nil {
		spec.typeName = c.core.Name
	} else {
		spec.typeName = L.CheckString(1)
	}
	pair := luavm.NewTable()
	pair.RawSetString("spec", &lua.LUserData{Value: spec, Metatable: lua.LNil})
	pair.RawSetString("default", L.Get(2))
	return luavm.Return(L, pair)
}

// splitProperty returns a nil spec for a plain value, which is a new default.
func splitProperty(v lua.LValue) (spec *propertySpec, value lua.LValue) {
	if pair, ok := v.(*lua.LTable); ok {
		if spec := proxy[*propertySpec](pair.RawGetString("spec")); spec != nil {
			return spec, pair.RawGetString("default")
		}
	}
	return nil, v
}

// classDefault is the reason that a view of a default refuses writes, which would reach only a copy.
var classDefault = &core.Field{Name: "a class's default"}

// Index gives Super, a function as this class has it, or a copy of a default.
func (c *class) Index(key lua.LValue) lua.LValue {
	vm, name := c.vm, key.String()
	vm.check(vm.settleFor(c))
	if name == "Super" {
		return vm.classValue(c.core.Super)
	}
	m, ok := c.members[name]
	if !ok {
		m = c.findMember(name)
	}
	switch f := m.property; {
	case m.function != nil:
		return m.function
	case f != nil:
		box := f.Of(c.core.NewDefault())
		return (&view{vm: vm, step: boxed, t: f.Type, box: box, boxReach: f.Reach(), readOnly: classDefault}).value(box)
	}
	return lua.LNil
}

// SetIndex adds a function to a script class.
func (c *class) SetIndex(key, value lua.LValue) {
	vm, d := c.vm, c.declaration
	name, isName := key.(lua.LString)
	switch {
	case d == nil:
		vm.state.Raise("%s is no script class; derive one from it with class(...)", c)
	case !isName || value.Type() != lua.LTFunction:
		vm.state.Raise("only functions can be added to %s; properties and defaults go in class(...)", c)
	case d == c.defined:
		vm.check(c.checkFunction(string(name), c.core.Native(), c.core.Props))
	}
	vm.state.Set(d.functions, key, value)
	if d != c.defined {
		d.places[string(name)] = vm.state.Where(0)
	}
	vm.touch(c)
	if vm.chunks == 0 {
		vm.check(vm.settle())
	}
}

// addOverrides puts the functions that are in force over those that the class has inherited.
func (c *class) addOverrides() {
	if c.defined == nil {
		return
	}
	for key, fn := range luavm.Pairs(c.defined.functions) {
		name := key.String()
		base := call.Find(c.core, name)
		if base == nil {
			base = &call.Function{Name: name, Owner: c.core}
		}
		c.core.Functions[name] = base.Overridden(&override{c.vm, c.core.Name + "." + name, fn.(*lua.LFunction)})
	}
}

// scriptClasses lists vm.declared by name.
func (vm *VM) scriptClasses() (classes []*class) {
	for _, name := range slices.Sorted(maps.Keys(vm.declared)) {
		classes = append(classes, vm.declared[name])
	}
	return classes
}
