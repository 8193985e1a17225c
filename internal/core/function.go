package core

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/text"
)

// Function is a method that can be called by name, as one class has it. Package
// call implements it, so that only programs which list functions link that code.
type Function interface {
	// Inherit returns the function as a Go subclass has it.
	Inherit(c *Class) (Function, error)
	// Call runs it on the valid object h, with checked arguments.
	Call(h *Header, args []any) ([]any, error)
	// CanHandle reports whether it takes nothing, or some values of an event's argument.
	CanHandle(arg *Type) bool
	// Handle runs it on the valid object h, for an event whose argument is the t at arg.
	Handle(h *Header, t *Type, arg mem.Addr) error
}

// declareFunctions gives a Go class its parent's functions, and then its own.
func (c *Class) declareFunctions(own []func(*Class) error) error {
	c.Functions = map[string]Function{}
	if c.Super != nil {
		for _, name := range slices.Sorted(maps.Keys(c.Super.Functions)) {
			f, err := c.Super.Functions[name].Inherit(c)
			if err != nil {
				return err
			}
			c.Functions[name] = f
		}
	}
	for _, declare := range own {
		if err := declare(c); err != nil {
			return err
		}
	}
	return nil
}

// HasGoMethod reports whether the class's struct has the method, listed or not.
func (c *Class) HasGoMethod(name string) bool {
	_, found := reflect.PointerTo(c.Type.Go).MethodByName(name)
	return found
}

// Function returns the function of that name, own or inherited.
func (c *Class) Function(name string) (Function, error) {
	if f := c.Functions[name]; f != nil {
		return f, nil
	}
	hint := text.Suggest(name, slices.Collect(maps.Keys(c.Functions)))
	if c.HasGoMethod(name) {
		hint = "; list the method in uclass.Functions"
	}
	return nil, fmt.Errorf("%s has no function %s%s", c.Name, text.Safe(name), hint)
}
