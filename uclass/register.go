package uclass

import (
	"fmt"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// Option is something that [Register] is told about a class.
type Option struct{ apply func(*core.Spec) }

// Register makes the struct T a class, under the name that files will hold.
// Call it in a package-level var: Go then registers super first. A base chain
// holds at most 48 classes. Register panics on a mistake in the declaration.
//
// The exported fields of an embedded unexported struct count as the holder's own; embedding a
// pointer to such a struct is refused, unless it is tagged -, since they would not be saved. A
// property may shadow a method of the header, such as Name; obj.UObject().Name() still reaches
// it.
func Register[T any](name string, super *Class, opts ...Option) *Class {
	var spec core.Spec
	for _, opt := range opts {
		if opt.apply != nil {
			opt.apply(&spec)
		}
	}
	c, err := core.Register[T](name, super.core(), spec)
	mustDeclare("class", name, err)
	return publicClass(c)
}

func mustDeclare(what, name string, err error) {
	if err != nil {
		panic(fmt.Errorf("uclass: %s %q: %w", what, name, err))
	}
}

// Defaults sets the values that instances start with, over the parent's. It
// runs once, at the class's first use, and can name a subclass with [Of].
// Instances get deep copies. Defaults hold no objects: make those in PostInit.
func Defaults[T any](set func(*T)) Option {
	setter := core.Setter{For: core.TypeFor[T]()}
	if set != nil {
		setter.Set = func(h *core.Header) { set(mem.At[T](h.Addr())) }
	}
	return Option{func(spec *core.Spec) { spec.Defaults = append(spec.Defaults, setter) }}
}

// CastFlag gives the class one of the 64 cast flags, which its subclasses
// inherit. [Class.HasAnyCastFlag] then tests for several classes at once.
func CastFlag() Option { return Option{func(spec *core.Spec) { spec.CastFlag = true }} }

// Abstract forbids instances of the class itself. Subclasses don't inherit it.
func Abstract() Option { return Option{func(spec *core.Spec) { spec.Abstract = true }} }

// Struct is a plain struct that has a name in files.
type Struct struct{ named core.NamedStruct }

// RegisterStruct names the plain struct S. Only an S or *S that is saved
// inside an interface needs it.
func RegisterStruct[S any](name string) *Struct {
	named, err := core.RegisterStruct(name, core.TypeFor[S]())
	mustDeclare("struct", name, err)
	return mem.At[Struct](mem.AddrOf(named))
}

// Name returns the name that files hold.
func (s *Struct) Name() string { return s.named.Name }

// Type describes the struct.
func (s *Struct) Type() *Type { return publicType(s.named.Type) }

// Of returns the class of the struct T, or nil if it is not registered.
func Of[T any]() *Class {
	if t := core.TypeFor[T](); t.IsClass {
		return publicClass(t.Class())
	}
	return nil
}

// Find returns the Go class of that name, or nil. A heap's FindClass also knows its script classes.
func Find(name string) *Class { return publicClass(core.FindClass(name)) }

// Classes lists every Go class, by name.
func Classes() []*Class { return each(core.Classes(), publicClass) }

func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, v := range list {
		converted[i] = convert(v)
	}
	return converted
}
