package script

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/luavm"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/internal/text"
	lua "github.com/yuin/gopher-lua"
)

// Declarations take effect together, when their chunk or load ends or when a
// script first needs one. That lets classes name each other in any order.

// settleFor makes c ready for use.
func (vm *VM) settleFor(c *class) error {
	if c.core.Heap == nil {
		return nil
	}
	if err := vm.settle(); err != nil {
		return err
	}
	return c.checkDeclared()
}

// checkDeclared refuses a class that was removed, or whose script failed.
func (c *class) checkDeclared() error {
	if c.core.Heap != nil && c.core.Abstract && c.declaration == nil {
		return fmt.Errorf("the class %s is no longer declared", c)
	}
	return nil
}

// settle puts the declarations in force. While they don't fit together, it runs
// the files that a load has yet to reach, which may declare what is missing.
func (vm *VM) settle() error {
	for vm.stale {
		err := vm.define()
		if err == nil {
			vm.linkFunctions()
		} else if ran, fileErr := vm.runNextFile(); fileErr != nil {
			return fileErr
		} else if !ran {
			return luavm.NewError(err)
		}
	}
	return nil
}

// await is lookUp, for a class that a later file of the load may declare.
func (vm *VM) await(name string) (*core.Class, error) {
	for {
		c, err := vm.lookUp(name)
		if err == nil {
			return c, nil
		}
		if ran, fileErr := vm.runNextFile(); !ran || fileErr != nil {
			return nil, cmp.Or(fileErr, err)
		}
	}
}

// dropUnsettled forgets the declarations that are not in force.
func (vm *VM) dropUnsettled() {
	for name, c := range vm.declared {
		if c.declaration != nil && c.defined == nil {
			delete(vm.declared, name) // the next try may give it another Go struct
		}
		c.declaration = c.defined
	}
	vm.linkFunctions()
}

// A functionError is a mistake in the function of that name.
type functionError struct {
	error
	name string
}

// errorf describes a mistake in the declaration, at its line or at that of the function at fault.
func (c *class) errorf(format string, args ...any) error {
	err, where := fmt.Errorf(format, args...), c.declaration.where
	if f, ok := errors.AsType[functionError](err); ok {
		where = cmp.Or(c.declaration.places[f.name], where)
	}
	return fmt.Errorf("%sclass %s: %w", where, c, err)
}

// ancestry lists the declared classes from c up, and the class that the last derives from.
func (vm *VM) ancestry(c *class) (chain []*class, base *core.Class, err error) {
	for up := c; len(chain) <= core.MaxDepth; {
		chain = append(chain, up)
		if base, err = vm.lookUp(up.declaration.parent); err != nil {
			return nil, nil, up.errorf("its parent: %w", err)
		}
		if up = vm.class(base); up.declaration == nil {
			return chain, base, nil
		}
	}
	return nil, nil, c.errorf("its parents form a loop, or a chain of over %d classes", core.MaxDepth)
}

// outdated lists, parents first, the classes that are newly declared or derive from one that is.
func (vm *VM) outdated() (list []*class, err error) {
	listed := map[*class]bool{}
	for _, c := range vm.scriptClasses() {
		if c.declaration == nil {
			continue
		}
		chain, _, err := vm.ancestry(c)
		if err != nil {
			return nil, err
		}
		for i, changed := len(chain)-1, false; i >= 0; i-- {
			if changed = changed || chain[i].declaration != chain[i].defined; changed && !listed[chain[i]] {
				list, listed[chain[i]] = append(list, chain[i]), true
			}
		}
	}
	return list, nil
}

// define changes every outdated class, or none.
func (vm *VM) define() error {
	classes, err := vm.outdated()
	if err != nil || len(classes) == 0 {
		return err
	}
	defs := make([]core.Definition, len(classes))
	for i, c := range classes {
		if defs[i], err = vm.definition(c); err != nil {
			return err
		}
	}
	var dropped core.Dropped
	if vm.loading != nil {
		dropped = vm.loading.dropped
	}
	undo, failure := vm.heap.Redefine(defs, dropped, prop.CarryCell)
	if failure != nil {
		if c := vm.class(failure.Class); c.declaration != nil {
			return c.errorf("%w", failure.Err)
		}
		return failure
	}
	vm.state.OnRollback(undo)
	for _, c := range classes {
		c.enlist(c.declaration)
	}
	return nil
}

// enlist puts d in force. With nil it takes the class out of its heap; Go may
// still hold it, so it becomes abstract.
func (c *class) enlist(d *declaration) {
	heap := c.vm.heap
	if c.defined, c.core.Abstract = d, d == nil; d == nil {
		delete(heap.Classes, c.core.Name)
		return
	}
	if heap.Classes == nil {
		heap.Classes = map[string]*core.Class{}
	}
	heap.Classes[c.core.Name] = c.core
}

func (vm *VM) definition(c *class) (def core.Definition, err error) {
	def.Class = c.core
	if def.Super, err = vm.lookUp(c.declaration.parent); err != nil {
		return def, err
	}
	for key, entry := range luavm.Pairs(c.declaration.properties) {
		spec, _ := splitProperty(entry)
		if spec == nil {
			continue
		}
		name := key.String()
		t, err := vm.parseType(spec.typeName)
		if !isExported(name) || !identifier.MatchString(name) {
			err = errors.New("a property's name is one word, with a capital first letter")
		}
		if err != nil {
			return def, fmt.Errorf("%sclass %s: property %s: %w", spec.where, c, text.Safe(name), err)
		}
		def.Own = append(def.Own, core.NewField(name, t, spec.flags))
	}
	def.SetDefaults = func(h *core.Header) (err error) {
		// Reading a view can raise an error.
		raised := vm.protect(func(*lua.LState) { err = cmp.Or(c.setDefaults(h), c.checkNames()) })
		return cmp.Or(raised, err)
	}
	return def, nil
}

func (c *class) setDefaults(h *core.Header) error {
	for key, entry := range luavm.Pairs(c.declaration.properties) {
		spec, value := splitProperty(entry)
		f := c.core.Prop(key.String())
		switch {
		case f == nil && spec != nil:
			return fmt.Errorf(`%s: a script's property can't have the flag "-"`, key)
		case f == nil:
			return fmt.Errorf("%w (a new one is declared with prop)", prop.NoProperty("it", key.String(), c.core.Props))
		}
		var err error
		if f.Type.Value(f.Of(h)).SetZero(); !luavm.IsNil(value) {
			err = c.vm.store(f.Type, f.Of(h), value, f)
		}
		if err = cmp.Or(err, prop.CheckRange(f, f.Type, f.Of(h))); err != nil {
			return fmt.Errorf("the default of %s: %w", f.Name, err)
		}
	}
	return nil
}

// checkNames keeps properties and functions apart, along the whole chain.
func (c *class) checkNames() error {
	for _, base := range c.core.Chain {
		names := []string{}
		if d := c.vm.class(base).declaration; d != nil {
			names = luavm.StringKeys(d.functions)
		}
		for _, name := range names {
			if err := checkFunction(c.core, name); err != nil {
				return functionError{err, name}
			}
		}
	}
	for _, f := range c.core.Cells {
		if c.core.Native().Functions[f.Name] != nil || f.Name == "Super" {
			return fmt.Errorf("%s is taken; give the property another name", f.Name)
		}
	}
	return nil
}
