package uclass

import (
	"reflect"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// Property describes an exported field of a class or of a plain struct.
type Property struct{ f core.Field }

func publicProperty(f *core.Field) *Property { return mem.At[Property](mem.AddrOf(f)) }

// Flags is a set of a property's uprop flags.
type Flags uint8

// The flags, which the package's overview explains. Untraced and Shared come with Transient.
const (
	Transient Flags = 1 << iota
	Deprecated
	SaveGame
	ReadOnly
	Untraced
	Traced
	Shared
)

// Name returns the field's name.
func (p *Property) Name() string { return p.f.Name }

// Owner returns the class that declares the property, or nil in a plain struct.
func (p *Property) Owner() *Class { return publicClass(p.f.Owner) }

// Type describes what the property holds.
func (p *Property) Type() *Type { return publicType(p.f.Type) }

// Flags returns the flags of its tag.
func (p *Property) Flags() Flags { return Flags(p.f.Flags &^ (core.Ranged | core.Hidden)) }

// Range returns the bounds of its tag. An end without one is infinite.
func (p *Property) Range() (low, high float64) { return p.f.Bounds() }

// FormerNames returns the names after was= in its tag.
func (p *Property) FormerNames() []string { return slices.Clone(p.f.Was) }

// Tag returns the field's whole struct tag, so that a tool can read keys of its
// own. A script's property has only uprop.
func (p *Property) Tag() reflect.StructTag { return p.f.Tag }
