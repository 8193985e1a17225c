package core

import (
	"fmt"
	"reflect"
)

// Function is a method that can be called by name, as one class has it.
type Function struct {
	Name   string
	Owner  *Class        // the class that first lists it
	Method reflect.Value // the most derived Go method; its first argument is the receiver
}

// declareFunctions binds the inherited and the newly listed functions to the class's own method set.
func (c *Class) declareFunctions(names []string) error {
	owners := map[string]*Class{}
	for _, name := range names {
		owners[name] = c
	}
	if c.Super != nil {
		for name, f := range c.Super.Functions {
			owners[name] = f.Owner
		}
	}
	c.Functions = make(map[string]*Function, len(owners))
	for name, owner := range owners {
		method, found := reflect.PointerTo(c.Type.Go).MethodByName(name)
		if !found {
			return fmt.Errorf("function %s: *%s has no exported method of that name; declare it, or take it out of Functions", name, c.Type.Go)
		}
		c.Functions[name] = &Function{Name: name, Owner: owner, Method: method.Func}
	}
	return nil
}
