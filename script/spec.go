package script

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/script/internal/lua"
	"github.com/marrow/marrow/script/internal/reload"
)

// A functionError is a mistake in the function of that name.
type functionError struct {
	error
	name string
}

// errorf describes a mistake in the declaration, at its line or at that of the function at fault.
func (c *class) errorf(format string, args ...any) error {
	err, where := fmt.Errorf(format, args...), c.declaration.where
	if f, ok := errors.AsType[functionError](err); ok {
		where = cmp.Or(c.declaration.places[f.name], where)
	}
	return fmt.Errorf("%sclass %s: %w", where, c, err)
}

// ancestry lists the heap's classes from c up, as they are declared, and returns the Go class above them.
func (vm *VM) ancestry(c *core.Class) (chain []*class, native *core.Class, err error) {
	for c.Heap != nil {
		up := vm.class(c)
		chain = append(chain, up)
		if len(chain) > core.MaxDepth {
			return nil, nil, vm.located(&core.DefinitionError{Class: chain[0].core,
				Err: fmt.Errorf("its parents form a loop, or a chain of over %d classes", core.MaxDepth)})
		}
		if up.declaration == nil {
			c = c.Super
		} else if c, err = vm.lookUp(up.declaration.parent); err != nil {
			return nil, nil, up.errorf("its parent: %w", err)
		}
	}
	return chain, c, nil
}

// spec is the [reload.Source] of the declared classes.
func (vm *VM) spec(of *core.Class) (*reload.Spec, error) {
	c := vm.class(of)
	if c.declaration == nil {
		return nil, nil
	}
	chain, native, err := vm.ancestry(of)
	if err != nil {
		return nil, err
	}
	own, err := c.ownFields()
	if err != nil {
		return nil, err
	}
	readDefaults := func(props []*core.Field) (defaults []reload.Default, err error) {
		// Reading a view can raise an error.
		raised := vm.protect(func(*lua.Thread) { defaults, err = c.defaults(props) })
		if err := cmp.Or(raised, err, checkNames(chain, native, props)); err != nil {
			return nil, c.errorf("%w", err)
		}
		return defaults, nil
	}
	return &reload.Spec{Super: vm.findClass(c.declaration.parent), Own: own, Defaults: readDefaults}, nil
}

func (c *class) ownFields() (own []*core.Field, err error) {
	for key, entry := range c.vm.state.All(c.declaration.properties) {
		spec, _ := splitProperty(entry)
		if spec == nil {
			continue
		}
		f, err := c.vm.newField(key.String(), spec)
		if err != nil {
			return nil, fmt.Errorf("%sclass %s: property %s: %w", spec.where, c, text.Safe(key.String()), err)
		}
		own = append(own, f)
	}
	return own, nil
}

func (vm *VM) newField(name string, spec *propertySpec) (*core.Field, error) {
	if !isExported(name) || !identifier.MatchString(name) {
		return nil, errors.New("a property's name is one word, with a capital first letter")
	}
	t, err := vm.parseType(spec.typeName)
	if err != nil {
		return nil, err
	}
	f := core.NewField(name, t, spec.flags)
	if f.Flags&core.Hidden != 0 {
		return nil, errors.New(`a script's property can't have the flag "-"`)
	}
	return f, nil
}

// defaults converts the declaration's values for the class's properties.
func (c *class) defaults(props []*core.Field) (defaults []reload.Default, err error) {
	byName := fieldsByName(props)
	for key, entry := range c.vm.state.All(c.declaration.properties) {
		f := byName[key.String()]
		if f == nil {
			return nil, fmt.Errorf("%w (a new one is declared with prop)", prop.NoProperty("it", key.String(), props))
		}
		converted := f.Type.New()
		if _, value := splitProperty(entry); !value.IsNil() {
			err = c.vm.storeCopy(f.Reach(), f.Type, converted, value)
		}
		if err := cmp.Or(err, prop.Check(f, f.Reach(), f.Type, converted)); err != nil {
			return nil, fmt.Errorf("the default of %s: %w", f.Name, err)
		}
		defaults = append(defaults, reload.Default{Field: f, Value: converted})
	}
	return defaults, nil
}

func fieldsByName(fields []*core.Field) map[string]*core.Field {
	byName := make(map[string]*core.Field, len(fields))
	for _, f := range fields {
		byName[f.Name] = f
	}
	return byName
}

// checkNames keeps the properties of the first class of chain apart from its functions, inherited ones too.
func checkNames(chain []*class, native *core.Class, props []*core.Field) error {
	for _, base := range slices.Backward(chain) {
		if base.declaration == nil {
			continue
		}
		for _, name := range base.declaration.functions.StringKeys() {
			if err := chain[0].checkFunction(name, native, props); err != nil {
				return functionError{err, name}
			}
		}
	}
	for _, f := range props[len(native.Props):] {
		if native.Functions[f.Name] != nil || f.Name == "Super" {
			return fmt.Errorf("%s is taken; give the property another name", f.Name)
		}
	}
	return nil
}

// checkFunction refuses a name that would look like an override and be none.
func (c *class) checkFunction(name string, native *core.Class, props []*core.Field) error {
	isProperty := slices.ContainsFunc(props, func(f *core.Field) bool { return f.Name == name })
	switch {
	case core.IsHook(name) && !isScriptHook(name):
		return fmt.Errorf("%s is a hook, which only Go can have; let that call a function of another name", name)
	case isProperty || name == "Super":
		return fmt.Errorf("%s is a property of %s; give the function another name", name, c)
	case native.Functions[name] == nil && native.HasGoMethod(name) && !isScriptHook(name):
		return fmt.Errorf("the Go method %s can't be overridden; list it in uclass.Functions, or choose another name", name)
	}
	return nil
}
