package script

import (
	"cmp"
	"maps"
	"slices"

	"github.com/marrow/marrow/internal/call"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/script/internal/lua"
)

// A class is the one Lua value of a Go class or a script class.
type class struct {
	lua.Userdata
	vm      *VM
	core    *core.Class
	members memberCache

	// Of a script class: what a script last said, and what is in force. They
	// differ until settle, and are nil once a reload has removed the class.
	declaration, defined *declaration
	touched              bool // it is in VM.unsettled
	outdated             bool // more than its functions may have changed
}

// A declaration is one call of class(...), with the functions added since.
type declaration struct {
	parent     string
	properties *lua.Table
	functions  *lua.Table
	where      string            // "name:line: "
	places     map[string]string // where each function was added
	load       int               // 0 outside a load
}

// A propertySpec is the result of prop(...), but for the default, which is
// kept beside it in a table so that the collector sees it.
type propertySpec struct {
	lua.Userdata
	opaque
	typeName, flags, where string
}

// Size is what the spec takes from the memory limit.
func (p *propertySpec) Size() int { return specSize + len(p.typeName) + len(p.flags) + len(p.where) }

const specSize = 112

// class returns the Lua side of c. That of a heap's class is kept in the class, to be freed with it.
func (vm *VM) class(c *core.Class) *class {
	found, _ := c.Script.(*class)
	if c.Heap == nil {
		found = vm.goClasses[c]
	}
	if found != nil && found.vm == vm {
		return found
	}
	found = &class{vm: vm, core: c}
	found.Host = found
	if c.Heap == nil {
		vm.goClasses[c] = found
	} else {
		c.Script = found
	}
	return found
}

func (vm *VM) classValue(c *core.Class) lua.Value {
	if c == nil {
		return lua.Nil
	}
	if c.Heap != nil && c.Heap != vm.heap {
		vm.state.Raise("the class %s belongs to another heap", c.Name)
	}
	return vm.class(c).Value()
}

func (c *class) String() string { return c.core.Name }

// Lasts keeps a class in weak tables, since its name always leads to it.
func (c *class) Lasts() bool { return true }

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
func (vm *VM) checkClass(L *lua.Thread, n int) *core.Class {
	c := proxy[*class](L.Arg(n))
	if c == nil {
		name, ok := L.Arg(n).AsString()
		if !ok {
			vm.state.Raise("argument %d: want a class or its name, got %s", n, describe(L.Arg(n)))
		}
		_, err := vm.await(name)
		vm.check(err)
		found, err := vm.lookUp(name)
		vm.check(err)
		c = vm.class(found)
	}
	vm.check(vm.settleFor(c))
	return c.core
}

// declare is class(name, parent, properties).
func (vm *VM) declare(L *lua.Thread) int {
	name := L.CheckString(1)
	d := &declaration{properties: vm.state.NewTable(0, 0), functions: vm.state.NewTable(0, 0),
		places: map[string]string{}, where: vm.state.Where(0), load: vm.loadNumber()}
	if !L.Arg(3).IsNil() {
		d.properties = L.CheckTable(3)
	}
	if parent := proxy[*class](L.Arg(2)); parent != nil {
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
	return L.Return(c.Value())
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
func (vm *VM) declareProperty(L *lua.Thread) int {
	spec := &propertySpec{opaque: opaque{vm, "a property's description"}, flags: L.OptString(3, ""), where: vm.state.Where(0)}
	if c := proxy[*class](L.Arg(1)); c != nil {
		spec.typeName = c.core.Name
	} else {
		spec.typeName = L.CheckString(1)
	}
	spec.Host = spec
	vm.state.Allocate(spec.Size())
	pair := vm.state.NewTable(0, 2)
	vm.state.Set(pair, lua.String("spec"), spec.Value())
	vm.state.Set(pair, lua.String("default"), L.Arg(2))
	return L.Return(pair.Value())
}

// splitProperty returns a nil spec for a plain value, which is a new default.
func splitProperty(v lua.Value) (spec *propertySpec, value lua.Value) {
	if pair := v.AsTable(); pair != nil {
		if spec := proxy[*propertySpec](pair.Get(lua.String("spec"))); spec != nil {
			return spec, pair.Get(lua.String("default"))
		}
	}
	return nil, v
}

// classDefault is the reason that a view of a default refuses writes, which would reach only a copy.
var classDefault = &core.Field{Name: "a class's default"}

// Index gives Super, a function as this class has it, or a copy of a default.
func (c *class) Index(key lua.Value, symbol lua.Symbol) lua.Value {
	vm, name := c.vm, key.String()
	if !vm.isSettled() || c.core.Abstract {
		vm.check(vm.settleFor(c))
	}
	if name == "Super" {
		return vm.classValue(c.core.Super)
	}
	if c.members.find(symbol) == nil && isScriptHook(name) && c.core.Functions[name] == nil {
		return vm.doNothing // for Super.PostLoad(self), where no script above has one; Go's has run already
	}
	m := c.member(name, symbol)
	switch f := m.property; {
	case m.function.IsTrue():
		return m.function
	case f != nil:
		box := f.Of(c.core.NewDefault())
		return (&view{vm: vm, step: boxed, t: f.Type, box: box, boxReach: f.Reach(), readOnly: classDefault}).value(box)
	}
	return lua.Nil
}

// SetIndex adds a function to a script class.
func (c *class) SetIndex(key lua.Value, _ lua.Symbol, value lua.Value) {
	vm, d := c.vm, c.declaration
	name, isName := key.AsString()
	switch {
	case d == nil:
		vm.state.Raise("%s is no script class; derive one from it with class(...)", c)
	case !isName || !value.IsFunction():
		vm.state.Raise("only functions can be added to %s; properties and defaults go in class(...)", c)
	case d == c.defined:
		vm.check(c.checkFunction(name, c.core.Native(), c.core.Props))
	}
	vm.state.Set(d.functions, key, value)
	if d != c.defined {
		d.places[name] = vm.state.Where(0)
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
	for key, fn := range c.vm.state.All(c.defined.functions) {
		name := key.String()
		base := call.Find(c.core, name)
		if base == nil {
			base = &call.Function{Name: name, Owner: c.core}
		}
		c.core.Hooks |= core.HookNamed(name)
		c.core.Functions[name] = base.Overridden(&override{c.vm, c.core.Name + "." + name, fn})
	}
}

// scriptClasses lists vm.declared by name.
func (vm *VM) scriptClasses() (classes []*class) {
	for _, name := range slices.Sorted(maps.Keys(vm.declared)) {
		classes = append(classes, vm.declared[name])
	}
	return classes
}
