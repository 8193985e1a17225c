package uclass

import (
	"golang.org/x/exp/constraints"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// Enum is an integer type whose values are saved, and shown to scripts, by name.
type Enum struct{ e core.Enum }

func publicEnum(e *core.Enum) *Enum { return mem.At[Enum](mem.AddrOf(e)) }

// RegisterEnum makes the integer type E an enum. Call it in a package-level
// var: it panics if a class with an E in it is already in use.
func RegisterEnum[E constraints.Integer](name string, members map[string]E) *Enum {
	list := make([]core.Member, 0, len(members))
	for member, value := range members {
		list = append(list, core.Member{Name: member, Value: int64(value)})
	}
	e, err := core.RegisterEnum(name, core.TypeFor[E](), list)
	mustDeclare("enum", name, err)
	return publicEnum(e)
}

// Enums lists every enum, by name.
func Enums() []*Enum { return each(core.Enums(), publicEnum) }

// Name returns the name that the enum was registered under.
func (e *Enum) Name() string { return e.e.Name }

// Members lists the members' names in the order of their values.
func (e *Enum) Members() []string { return e.e.Names() }

// Value returns the value of the member of that name.
func (e *Enum) Value(member string) (value int64, found bool) { return e.e.Named(member) }

// Member returns the name of a value: the first in alphabetical order, if it has several.
func (e *Enum) Member(value int64) (name string, found bool) {
	if i, found := e.e.IndexOf(value); found {
		return e.e.Members[i].Name, true
	}
	return "", false
}
