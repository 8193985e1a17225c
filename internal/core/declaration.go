package core

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/marrow/marrow/internal/text"
)

const keepOut = "tag it `uprop:\"transient\"` or unexport it"

// CheckSavable returns the first reason that a t can't go into a file.
func CheckSavable(t *Type) error { return checker{}.savable(t) }

// A checker finds mistakes in declarations. It holds the types that it has entered.
type checker map[*Type]bool

// fields checks the declared fields of a struct or class, whose properties in all are props.
func (c checker) fields(declared, props []*Field) error {
	for _, f := range declared {
		if err := c.field(f, props); err != nil {
			return fmt.Errorf("field %s: %w", f.Name, err)
		}
	}
	return nil
}

func (c checker) field(f *Field, props []*Field) error {
	switch {
	case f.mistake != "":
		return errors.New(f.mistake)
	case f.Flags&Hidden != 0:
		return nil
	case f.Flags&Ranged != 0 && !holdsNumbers(f.Type):
		return fmt.Errorf("min= and max= bound numbers, and %s has none; remove them", f.Type)
	}
	for _, other := range props {
		if err := checkNames(f, other); err != nil {
			return err
		}
	}
	if !f.Loads() {
		return nil
	}
	return c.savable(f.Type)
}

func checkNames(f, other *Field) error {
	if f == other {
		return nil
	}
	where := other.Name
	if other.Owner != nil {
		where = other.Owner.Name + "." + other.Name
	}
	if f.Name == other.Name {
		return fmt.Errorf("the name is used twice, also by %s; rename one", where)
	}
	if f.Loads() && slices.Contains(other.Was, f.Name) {
		return fmt.Errorf("%s takes this name's saved value by was=; rename the field, or make it transient", where)
	}
	for _, old := range f.Was {
		if old == other.Name && other.Loads() || slices.Contains(other.Was, old) {
			return fmt.Errorf("was=%s claims a saved value that %s loads too; leave it to one of them", old, where)
		}
	}
	return nil
}

func holdsNumbers(t *Type) bool {
	for range 8 { // a type can be its own element
		if !t.HasElements() {
			break
		}
		t = t.Elem
	}
	return t.IsNumber()
}

func (c checker) savable(t *Type) error {
	if c[t] || t.Marshaling != NoMarshaler {
		return nil
	}
	c[t] = true
	if t.Kind != Struct && t.mayHaveMethods() && hasSerialize(t.Go) {
		return fmt.Errorf("the hook Serialize of %s would never be called, since it is no struct; wrap it in one, or give it a marshaler", t)
	}
	switch t.Kind {
	case Opaque:
		return fmt.Errorf("%s can't be saved; %s", text.A(t), keepOut)
	case Array, Slice, Pointer:
		return c.savable(t.Elem)
	case Map:
		if t.Key.Reaches((*Field).Loads, func(t *Type) bool { return t.Kind == Pointer }) {
			return fmt.Errorf("the keys of %s hold pointers to plain values, which lose their identity in a file; key it by value, or %s", t, keepOut)
		}
		if err := c.savable(t.Key); err != nil {
			return err
		}
		return c.savable(t.Elem)
	case WeakRef, SoftRef:
		if !t.Elem.IsClass {
			return fmt.Errorf("%s refers to %s, which is no class's struct; name one, without a *", t, t.Elem)
		}
	case Struct:
		return c.savableStruct(t)
	}
	return nil
}

func (c checker) savableStruct(t *Type) error {
	if t.IsClass {
		return fmt.Errorf("%s is a class's struct held by value, which is no object; make it a *%[1]s, or put it first if it is the parent", t)
	}
	if serializeMethod.isOn(t.Go) && (t.Hooked || !t.IsForeign()) {
		if err := serializeMethod.check(t.Go); err != nil {
			return err
		}
	}
	for _, embedded := range serializeMethod.promoters(t.Go) {
		if !t.Hooked && !embedded.IsExported() && hasSerialize(embedded.Type) {
			return fmt.Errorf("the hook Serialize of the embedded field %s is hidden by another, and would never be called; give the field an exported name", embedded.Name)
		}
	}
	if !t.Hooked && t.Size > 0 && len(t.Props) == 0 && !hasExportedField(t.Go) {
		return fmt.Errorf("%s has only unexported fields and can't be saved; give it a Serialize method or a marshaler, or %s", t, keepOut)
	}
	return c.fields(t.Fields, t.Props)
}

func hasExportedField(g reflect.Type) bool {
	return slices.ContainsFunc(reflect.VisibleFields(g), reflect.StructField.IsExported)
}
