package script

import (
	"cmp"
	"errors"
	"fmt"
	"maps"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/script/internal/lua"
	"github.com/marrow/marrow/script/internal/reload"
)

// Declarations take effect together, when their chunk or load ends or when a
// script first needs one. That lets classes name each other in any order.

// touch notes that c's declaration has changed.
func (vm *VM) touch(c *class) {
	if c.touched {
		return
	}
	c.touched = true
	vm.unsettled = append(vm.unsettled, c)
	for _, member := range reload.Family([]*core.Class{c.core}) {
		vm.class(member).members.clear()
	}
}

func (vm *VM) isSettled() bool { return len(vm.unsettled) == 0 }

// settleFor makes c ready for use.
func (vm *VM) settleFor(c *class) error {
	if c.core.Heap == nil {
		return nil
	}
	err := vm.settle()
	if errors.Is(err, core.ErrInUse) && !c.core.Abstract {
		return nil // a hook is running, so c serves as it is until the work that called the hook is done
	}
	return cmp.Or(err, c.checkDeclared())
}

// settleIfFree is settle, but leaves for later a change to a class that is in use.
func (vm *VM) settleIfFree() error {
	if err := vm.settle(); !errors.Is(err, core.ErrInUse) {
		return err
	}
	return nil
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
	for !vm.isSettled() {
		vm.mayRetry = vm.nextFile() != nil
		err := vm.define()
		vm.mayRetry = false
		if err == nil {
			return nil
		}
		if errors.Is(err, core.ErrInUse) {
			return lua.NewError(err)
		}
		ran, fileErr := vm.runNextFile()
		if missing, ok := errors.AsType[*unknownName](err); ok && fileErr == nil {
			_, fileErr = vm.await(missing.name)
		}
		if fileErr != nil {
			return fileErr
		}
		if !ran {
			return lua.NewError(err)
		}
	}
	return nil
}

// await returns the class of that name, which a later file of the load may
// declare. It is nil if none does.
func (vm *VM) await(name string) (*core.Class, error) {
	for vm.findClass(name) == nil {
		if ran, err := vm.runNextFile(); !ran || err != nil {
			return nil, err
		}
	}
	return vm.findClass(name), nil
}

// define changes every class that is outdated, or none.
func (vm *VM) define() error {
	var touched, outdated []*core.Class
	for _, c := range vm.unsettled {
		touched = append(touched, c.core)
		if c.outdated && c.declaration != nil {
			outdated = append(outdated, c.core)
		}
	}
	if err := vm.redefine(outdated); err != nil {
		return vm.located(err)
	}
	for _, c := range outdated {
		vm.class(c).enlist(vm.class(c).declaration)
	}
	vm.linkFunctions(reload.Family(touched))
	return nil
}

// redefine is a part of the load under way, or else a small reload of its own.
func (vm *VM) redefine(classes []*core.Class) error {
	if vm.loading != nil {
		return vm.loading.Define(classes, vm.spec)
	}
	r := reload.Begin(vm.heap)
	err := r.Define(classes, vm.spec)
	if err == nil {
		err = r.Commit()
	}
	if err != nil {
		r.Rollback()
	}
	return err
}

// located puts the line of a class's declaration before an error about it.
func (vm *VM) located(err error) error {
	if failure, ok := err.(*core.DefinitionError); ok && vm.class(failure.Class).declaration != nil {
		return vm.class(failure.Class).errorf("%w", failure.Err)
	}
	return err
}

// dropUnsettled forgets the declarations that are not in force.
func (vm *VM) dropUnsettled() {
	for name, c := range vm.declared {
		c.declaration = c.defined
		if c.defined == nil {
			delete(vm.declared, name) // the next try may give it another Go struct
		}
	}
	vm.linkFunctions(vm.heap.DynamicClasses())
}

// linkFunctions ends a settle. It gives each class, parents first, its parent's functions and its own.
func (vm *VM) linkFunctions(classes []*core.Class) {
	for _, c := range vm.unsettled {
		c.touched, c.outdated = false, false
	}
	vm.unsettled = nil
	for _, c := range classes {
		vm.class(c).members.clear()
		if c.IsDefined() {
			c.Functions, c.Hooks = maps.Clone(c.Super.Functions), c.Super.Hooks
			vm.class(c).addOverrides()
		}
	}
}

// enlist puts d in force. With nil it takes the class out of its heap; Go may
// still hold it, so it becomes abstract.
func (c *class) enlist(d *declaration) {
	defined, wasListed := c.defined, !c.core.Abstract
	c.vm.onRollback(func() {
		c.defined = defined
		c.core.SetListed(wasListed)
	})
	c.defined = d
	c.core.SetListed(d != nil)
}
