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
// The class can't be found by name until [Class.SetListed].
func (heap *Heap) NewDynamicClass(name string, super *Class, own []*Field, setDefaults func(*Header) error) (*Class, error) {
	c := &Class{Name: name, Heap: heap}
	if err := c.define(super, own, setDefaults); err != nil {
		return nil, err
	}
	return c, nil
}

// ForwardClass returns an abstract class of the heap that has only a name, so that
// properties can refer to it before [Heap.Redefine] gives it the rest.
func (heap *Heap) ForwardClass(name string) *Class {
	return &Class{Name: name, Heap: heap, Abstract: true, Want: 1} // with a Mask of 0, nothing is one
}

// IsDefined reports whether the dynamic class c has more than a name.
func (c *Class) IsDefined() bool { return c.defaults.Load() != nil }

// SetListed lets the heap find the script class c by name and make its objects, or ends that.
func (c *Class) SetListed(listed bool) {
	c.Abstract = !listed
	if !listed {
		delete(c.Heap.Classes, c.Name)
		return
	}
	if c.Heap.Classes == nil {
		c.Heap.Classes = map[string]*Class{}
	}
	c.Heap.Classes[c.Name] = c
}

// Derived lists, oldest first, the listed classes and the placeholders whose parent is the dynamic class c.
func (c *Class) Derived() []*Class {
	derived := slices.SortedFunc(c.derived.All, parentsFirst)
	return slices.DeleteFunc(derived, func(d *Class) bool { return d.Super != c || d.Abstract })
}

func parentsFirst(a, b *Class) int { return cmp.Or(len(a.Chain)-len(b.Chain), cmp.Compare(a.id, b.id)) }

// define gives a dynamic class its parent, fields and defaults.
func (c *Class) define(super *Class, own []*Field, setDefaults func(*Header) error) error {
	if super.Heap != nil && super.Heap != c.Heap {
		return fmt.Errorf("its parent %s belongs to another heap", super.Name)
	}
	if err := c.link(super, own); err != nil {
		return err
	}
	if super.Heap != nil {
		super.derived.Put(c.id, c)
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
	classes := slices.AppendSeq(slices.Collect(maps.Values(heap.Classes)), heap.Placeholders.All)
	slices.SortFunc(classes, parentsFirst)
	return classes
}

// NewField returns a property for a dynamic class, with flags as a uprop tag
// has them. A mistake in those is an error when the class is defined.
func NewField(name string, t *Type, flags string) *Field {
	f := &Field{Name: name, Type: t}
	f.parseTag(reflect.StructField{Name: name, Tag: reflect.StructTag("uprop:" + strconv.Quote(flags))})
	return f
}

// DeclaredAlike reports whether f and other have the same name, type and tag.
func (f *Field) DeclaredAlike(other *Field) bool {
	return f.Name == other.Name && f.Type.Same(other.Type) && f.Flags == other.Flags &&
		slices.Equal(f.Was, other.Was) && f.Min == other.Min && f.Max == other.Max && f.mistake == other.mistake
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
