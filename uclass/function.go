package uclass

import (
	"maps"
	"slices"

	"github.com/marrow/marrow/internal/call"
	"github.com/marrow/marrow/internal/core"
)

// Functions makes these methods callable by name and from Lua. Subclasses
// inherit them, and may override them.
func Functions(methods ...string) Option {
	declare := func(c *core.Class) error { return call.Declare(c, methods) }
	return Option{func(spec *core.Spec) { spec.Functions = append(spec.Functions, declare) }}
}

// Functions lists by name what can be called on the class's objects: the
// methods given to [Functions], inherited ones too, and a script's functions.
func (c *Class) Functions() []string { return slices.Sorted(maps.Keys(c.c.Functions)) }
