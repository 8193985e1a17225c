package core

import (
	"errors"
	"fmt"
)

// NamedStruct is a plain struct that files can name, and so hold in an interface.
type NamedStruct struct {
	Name string
	Type *Type
}

// RegisterStruct names the plain struct t.
func RegisterStruct(name string, t *Type) (*NamedStruct, error) {
	registry.Lock()
	defer registry.Unlock()
	switch {
	case t.Kind != Struct || t.IsClass:
		return nil, fmt.Errorf("%s is no plain struct; name a struct type, without a *, that is not a class", t.Go)
	case registry.structs[name] != nil:
		return nil, fmt.Errorf("the name is taken by %s; choose another", registry.structs[name].Type.Go)
	case t.Named() != nil:
		return nil, fmt.Errorf("%s is already registered as %s; remove one call", t.Go, t.Named().Name)
	}
	if err := errors.Join(CheckTypeName(name), CheckSavable(t)); err != nil {
		return nil, err
	}
	named := &NamedStruct{name, t}
	registry.structs[name] = named
	t.named.Store(named)
	return named, nil
}

// FindStruct returns the registered struct of that name, or nil.
func FindStruct(name string) *NamedStruct {
	registry.RLock()
	defer registry.RUnlock()
	return registry.structs[name]
}

// Structs lists the registered structs by name.
func Structs() []*NamedStruct { return sortedByName(registry.structs) }
