package uclass

import (
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// Class describes a class. There is one *Class for each, so they compare with ==.
type Class struct{ c core.Class }

// CastFlags is a set of cast flags: one bit for each class that asked for one.
type CastFlags uint64

func (c *Class) core() *core.Class { return mem.At[core.Class](mem.AddrOf(c)) }

func publicClass(c *core.Class) *Class { return mem.At[Class](mem.AddrOf(c)) }

// Name returns the name that the class was registered under.
func (c *Class) Name() string { return c.c.Name }

// String returns the name.
func (c *Class) String() string { return c.c.Name }

// Super returns the parent, or nil for the root class.
func (c *Class) Super() *Class { return publicClass(c.c.Super) }

// BaseChain lists the ancestors, root first, and last the class itself.
func (c *Class) BaseChain() []*Class { return each(c.c.Chain, publicClass) }

// IsChildOf reports whether c is base or derives from it. It is false for nil.
func (c *Class) IsChildOf(base *Class) bool { return c.core().IsChildOf(base.core()) }

// CastFlag returns the class's own bit, or 0 if it has none.
func (c *Class) CastFlag() CastFlags { return CastFlags(c.c.Flag) }

// HasAnyCastFlag reports whether the class or an ancestor has one of the flags.
func (c *Class) HasAnyCastFlag(flags CastFlags) bool { return CastFlags(c.c.Words[0])&flags != 0 }

// IsAbstract reports whether the class was registered with [Abstract].
func (c *Class) IsAbstract() bool { return c.c.Abstract }

// IsScript reports whether a script declared the class, for one heap.
func (c *Class) IsScript() bool { return c.c.Heap != nil && c.c.Placeholder == nil }

// IsPlaceholder reports whether the class stands in for one that a file holds and the program lacks.
func (c *Class) IsPlaceholder() bool { return c.c.Placeholder != nil }

// Subclasses lists the Go classes whose parent is c, by name.
func (c *Class) Subclasses() []*Class {
	return slices.DeleteFunc(Classes(), func(sub *Class) bool { return sub.Super() != c })
}

// Properties lists the properties in the order declared, inherited ones first.
func (c *Class) Properties() []*Property { return each(c.c.Props, publicProperty) }

// Property returns the property of that name, own or inherited, or nil.
func (c *Class) Property(name string) *Property { return publicProperty(c.c.Prop(name)) }
