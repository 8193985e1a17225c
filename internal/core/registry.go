package core

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/marrow/marrow/internal/mem"
)

var registry = struct {
	sync.RWMutex
	classes   map[string]*Class
	enums     map[string]*Enum
	structs   map[string]*NamedStruct
	flagsUsed int
}{classes: map[string]*Class{}, enums: map[string]*Enum{}, structs: map[string]*NamedStruct{}}

// Epoch counts the Go classes registered. A new one can change which types are foreign.
var Epoch atomic.Uint64

// Spec is what the options of a class ask for.
type Spec struct {
	CastFlag, Abstract bool
	Functions          []func(*Class) error // each adds some to Class.Functions
	Defaults           []Setter
}

// Setter sets defaults on the struct of type For at the start of an object.
type Setter struct {
	For *Type
	Set func(*Header)
}

// Register adds the Go class T. Only the root class has no super.
func Register[T any](name string, super *Class, spec Spec) (*Class, error) {
	return register(&Class{Name: name, Type: TypeFor[T](), Abstract: spec.Abstract, clone: clone[T]}, super, spec)
}

func clone[T any](from mem.Addr) mem.Addr {
	object := new(T)
	if !from.IsNil() {
		*object = *mem.At[T](from)
	}
	return mem.AddrOf(object)
}

func register(c *Class, super *Class, spec Spec) (*Class, error) {
	registry.Lock()
	defer registry.Unlock()
	if err := checkPlace(c, super); err != nil {
		return nil, err
	}
	own := c.Type.Fields
	if super != nil {
		own = own[len(super.Type.Fields):]
	}
	AddGamePackage(c.Type.Go.PkgPath())
	err := c.link(super, own)
	if err == nil {
		c.Hooks, err = classHooks(c.Type.Go)
	}
	if err == nil {
		err = errors.Join(checker{}.fields(own, c.Props), c.declareFunctions(spec.Functions), c.declareDefaults(spec.Defaults))
	}
	if err != nil {
		return nil, err
	}
	if spec.CastFlag {
		if registry.flagsUsed == 64 {
			return nil, errors.New("all 64 cast flags are taken; leave out CastFlag, and casts will use the base chain, as fast")
		}
		c.takeFlag(1 << registry.flagsUsed)
		registry.flagsUsed++
	}
	for _, f := range own {
		f.Owner = c
	}
	c.hashAncestors()
	registry.classes[c.Name] = c
	c.Type.class.Store(c)
	Epoch.Add(1)
	return c, nil
}

// checkPlace checks a class's name, and its parent against its struct.
func checkPlace(c *Class, super *Class) error {
	t := c.Type
	if err := CheckTypeName(c.Name); err != nil {
		return err
	}
	switch {
	case registry.classes[c.Name] != nil:
		return fmt.Errorf("the name is taken by %s; choose another", registry.classes[c.Name].Type.Go)
	case !t.IsClass: // checkStruct says why
	case t.Class() != nil:
		return fmt.Errorf("%s is already the class %s; declare a new struct that embeds it", t.Go, t.Class().Name)
	case super == nil && (t.parent != nil || len(registry.classes) > 0):
		return errors.New("super is nil; pass the parent's class, such as uobject.ObjectClass")
	case super != nil && (super.Type != t.parent || super.Heap != nil):
		return fmt.Errorf("field %s: the first field of %s is not the struct of its super, %s; embed %s there, or pass the class of what it embeds",
			t.Go.Field(0).Name, t.Go, super.Name, super.Type.Go)
	}
	return checkStruct(t)
}

// checkStruct checks that t begins as a class's struct must.
func checkStruct(t *Type) error {
	switch {
	case t.Go.Kind() != reflect.Struct:
		return fmt.Errorf("%s is no struct; name the class's struct type, without a *", t.Go)
	case !t.IsClass && t.Go.NumField() > 0:
		return fmt.Errorf("field %s: the first field of %s must be its parent, embedded by value, such as uobject.Object", t.Go.Field(0).Name, t.Go)
	case !t.IsClass:
		return fmt.Errorf("%s has no parent; embed one, such as uobject.Object, as its first field", t.Go)
	case strings.Contains(string(t.Go.Field(0).Tag), "uprop:"):
		return fmt.Errorf("field %s: it is the parent, on which uprop flags do nothing; tag the parent's own fields", t.Go.Field(0).Name)
	}
	return checkHeaderMethods(t.Go)
}

// checkHeaderMethods makes sure that UObject, and with it Name and the rest, speak of the object itself.
func checkHeaderMethods(g reflect.Type) error {
	for f := range g.Fields() {
		if f.Name == "UObject" {
			return errors.New("field UObject: it hides the method that makes the struct an object; rename it")
		}
		if f.Index[0] > 0 && f.Anonymous && headerMethod.isOn(f.Type) {
			return fmt.Errorf("field %s: it is embedded, so another object's methods could be taken for this one's; give the field a name", f.Name)
		}
	}
	return nil
}

// CheckTypeName checks the name of a class, an enum or a struct.
func CheckTypeName(name string) error {
	odd := func(r rune) bool { return !unicode.IsPrint(r) || r == ' ' }
	if name == "" || !utf8.ValidString(name) || strings.ContainsFunc(name, odd) {
		return errors.New(`a name must be printable text without spaces, such as "game.Actor"`)
	}
	return nil
}

// FindClass returns the Go class of that name, or nil.
func FindClass(name string) *Class {
	registry.RLock()
	defer registry.RUnlock()
	return registry.classes[name]
}

// Classes lists the Go classes by name.
func Classes() []*Class { return sortedByName(registry.classes) }

func sortedByName[T any](byName map[string]T) []T {
	registry.RLock()
	defer registry.RUnlock()
	values := make([]T, 0, len(byName))
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		values = append(values, byName[name])
	}
	return values
}
