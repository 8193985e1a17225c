package core

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
)

// Enum is an integer type with named members.
type Enum struct {
	Name    string
	Type    *Type
	Members []Member // by value, then by name

	byName  map[string]int
	byValue map[int64]int
}

// Member is one name of an enum. An unsigned value keeps its bits.
type Member struct {
	Name  string
	Value int64
}

// RegisterEnum names the integer type t and its members.
func RegisterEnum(name string, t *Type, members []Member) (*Enum, error) {
	registry.Lock()
	defer registry.Unlock()
	switch {
	case t.Kind == Opaque:
		return nil, fmt.Errorf("%s is a uintptr, which can't be saved; base it on another integer type", t.Go)
	case t.Go.PkgPath() == "":
		return nil, fmt.Errorf("every %s would become this enum; declare a type of its own, such as `type Team uint8`", t.Go)
	case registry.enums[name] != nil:
		return nil, fmt.Errorf("the name is taken by %s; choose another", registry.enums[name].Type.Go)
	case t.Enum() != nil:
		return nil, fmt.Errorf("%s is already the enum %s; remove one call", t.Go, t.Enum().Name)
	case t.inUse.Load():
		return nil, fmt.Errorf("a class has already used %s as a plain number; register the enum in a package-level var", t.Go)
	case slices.ContainsFunc(members, func(m Member) bool { return m.Name == "" }):
		return nil, errors.New("a member has an empty name; give it one")
	}
	if err := CheckTypeName(name); err != nil {
		return nil, err
	}
	slices.SortFunc(members, func(a, b Member) int { return cmp.Or(cmp.Compare(a.Value, b.Value), cmp.Compare(a.Name, b.Name)) })
	e := &Enum{Name: name, Type: t, Members: members, byName: map[string]int{}, byValue: map[int64]int{}}
	for i, m := range slices.Backward(members) { // so that the first of several names wins
		e.byName[m.Name], e.byValue[m.Value] = i, i
	}
	registry.enums[name] = e
	t.enum.Store(e)
	return e, nil
}

// Named returns the value of the member of that name.
func (e *Enum) Named(name string) (value int64, found bool) {
	if i, found := e.byName[name]; found {
		return e.Members[i].Value, true
	}
	return 0, false
}

// IndexOf returns the position in Members of the first with that value.
func (e *Enum) IndexOf(value int64) (index int, found bool) {
	if uint64(value) < uint64(len(e.Members)) && e.Members[value].Value == value &&
		(value == 0 || e.Members[value-1].Value != value) {
		return int(value), true
	}
	index, found = e.byValue[value]
	return index, found
}

// Names lists the members' names, by value.
func (e *Enum) Names() []string {
	names := make([]string, len(e.Members))
	for i, m := range e.Members {
		names[i] = m.Name
	}
	return names
}

// FindEnum returns the enum of that name, or nil.
func FindEnum(name string) *Enum {
	registry.RLock()
	defer registry.RUnlock()
	return registry.enums[name]
}

// Enums lists the enums by name.
func Enums() []*Enum { return sortedByName(registry.enums) }

// bindEnums fixes which of the integers in a class's properties are enums.
func (c *Class) bindEnums() {
	c.Type.Reaches(func(f *Field) bool { return f.Flags&Hidden == 0 }, func(t *Type) bool {
		t.inUse.Store(true)
		return false
	})
}
