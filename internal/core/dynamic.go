package core

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
)

// NewDynamicClass makes a class that belongs to the heap. Its instances are
// Go structs of its nearest Go ancestor, with each of the own fields in a
// cell. setDefaults changes the default object, which starts as the parent's.
// The class can't be found by name until it is put in [Heap.Classes].
func (heap *Heap) NewDynamicClass(name string, super *Class, own []*Field, setDefaults func(*Header) error) (*Class, error) {
	c := &Class{Name: name, Heap: heap}
	if err := c.define(super, own, setDefaults); err != nil {
		return nil, err
	}
	return c, nil
}

// define gives a dynamic class its parent, fields and defaults.
func (c *Class) define(super *Class, own []*Field, setDefaults func(*Header) error) error {
	if super.Heap != nil && super.Heap != c.Heap {
		return fmt.Errorf("its parent %s belongs to another heap", super.Name)
	}
	if err := c.link(super, own); err != nil {
		return err
	}
	c.Type, c.clone, c.Hooks = super.Type, super.clone, super.Hooks
	c.Multiplier, c.Ancestors = super.Multiplier, super.Ancestors
	c.Functions = maps.Clone(super.Functions)
	for _, f := range own {
		c.Cells = append(c.Cells, f)
		f.Cell, f.Owner = len(c.Cells), c
	}
	if err := (checker{}).fields(own, c.Props); err != nil {
		return err
	}
	return c.buildDefaults(setDefaults)
}

// FindClass returns the heap's script class of that name, or else the Go class, or nil.
func (heap *Heap) FindClass(name string) *Class {
	if c := heap.Classes[name]; c != nil {
		return c
	}
	return FindClass(name)
}

// DynamicClasses lists the script classes and the placeholders, parents first.
func (heap *Heap) DynamicClasses() []*Class {
	classes := slices.AppendSeq(slices.Collect(maps.Values(heap.Classes)), maps.Values(heap.Placeholders))
	slices.SortFunc(classes, func(a, b *Class) int { return cmp.Or(len(a.Chain)-len(b.Chain), cmp.Compare(a.id, b.id)) })
	return classes
}

// NewField returns a property for a dynamic class, with flags as a uprop tag
// has them. A mistake in those is an error when the class is defined.
func NewField(name string, t *Type, flags string) *Field {
	f := &Field{Name: name, Type: t}
	f.parseTag(reflect.StructField{Name: name, Tag: reflect.StructTag("uprop:" + strconv.Quote(flags))})
	return f
}

// Container returns the slice type of elem, or with a key the map type. Unlike
// TypeOf, it keeps what they are narrowed to.
func Container(key, elem *Type) *Type {
	var t Type
	if key == nil {
		t = *TypeOf(reflect.SliceOf(elem.Go))
	} else {
		t = *TypeOf(reflect.MapOf(key.Go, elem.Go))
	}
	if t.Key == key && t.Elem == elem {
		return TypeOf(t.Go)
	}
	t.Key, t.Elem = key, elem
	return &t
}
