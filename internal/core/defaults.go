package core

import (
	"errors"
	"fmt"
	"slices"

	"github.com/marrow/marrow/internal/mem"
)

// Defaults is a class's default object, and what it takes to copy it.
type Defaults struct {
	Object *Header // never changed once published
	Bytes  int     // what one instance allocates

	shared []*Field // the fields of the struct that a plain copy would share
}

// building is held while users' Defaults functions run, so that each runs once.
// One class's may read another's defaults.
var building mem.NestingLock

// Defaults returns the class's defaults, built at first use.
func (c *Class) Defaults() *Defaults {
	if d := c.defaults.Load(); d != nil {
		return d
	}
	return c.firstUse()
}

func (c *Class) declareDefaults(setters []Setter) error {
	for _, s := range setters {
		base := c.Type
		for base != nil && base != s.For {
			base = base.parent
		}
		if s.Set == nil {
			return errors.New("the function given to Defaults is nil; pass one, or leave the option out")
		}
		if base == nil {
			return fmt.Errorf("Defaults takes a *%s; make it a func(*%s)", s.For.Go, c.Type.Go)
		}
		c.setters = append(c.setters, s.Set)
	}
	return nil
}

func (c *Class) firstUse() *Defaults {
	if c.Super != nil {
		c.Super.Defaults()
	}
	building.Do(c.buildOnce)
	return c.defaults.Load()
}

func (c *Class) buildOnce() {
	if c.setting {
		panic(fmt.Errorf("uclass: the defaults of %s need themselves, since a Defaults function makes one or reads its default object; %s", c.Name, useSubobject))
	}
	if c.defaults.Load() != nil {
		return
	}
	c.bindEnums()
	if err := c.buildDefaults(c.runSetters); err != nil {
		panic(fmt.Errorf("uclass: the defaults of %s: %w", c.Name, err))
	}
}

const useSubobject = "make components in PostInit with uobject.Subobject"

func (c *Class) runSetters(h *Header) error {
	c.setting = true
	defer func() { c.setting = false }()
	for _, set := range c.setters {
		set(h)
	}
	return nil
}

// buildDefaults starts from the parent's defaults, lets set change them, and publishes the result.
func (c *Class) buildDefaults(set func(*Header) error) error {
	h := mem.At[Header](c.clone(mem.Addr{}))
	if c.Super != nil {
		inherited := c.Super.Defaults()
		c.Super.Type.Set(h.Addr(), inherited.Object.Addr())
		inherited.finishCopy(h)
	}
	h.seal, h.Class = ^h.Addr().Number(), c
	for len(h.cells()) < len(c.Cells) {
		h.NeedExtra().Cells = append(h.cells(), c.Cells[len(h.cells())].Type.New())
	}
	if err := set(h); err != nil {
		return err
	}
	if Sealed(h.Addr()) == nil || h.Class != c {
		return errors.New("the whole struct was overwritten, and its parent's defaults with it; set fields one by one")
	}
	d := &Defaults{Object: h, Bytes: int(c.Type.Size)}
	for _, f := range slices.Concat(c.Type.Fields, c.Cells) {
		if err := d.adopt(f); err != nil {
			return fmt.Errorf("field %s: %w", f.Name, err)
		}
	}
	c.defaults.Store(d)
	return nil
}

// adopt gives the default object its own copy of a field, and notes what instances need.
func (d *Defaults) adopt(f *Field) error {
	value := f.Of(d.Object)
	if f.Cell > 0 {
		d.Bytes += int(f.Type.Size)
	}
	if f.Type.Flat || f.Type.Kind == String || f.Type.Value(value).IsZero() {
		return nil
	}
	holdsObject := false
	copier := Copier{Remap: func(h *Header) *Header { holdsObject = true; return h }}
	if err := copier.CopyField(f, f.Type, value, value); err != nil {
		return err
	}
	if holdsObject || copier.Stray != nil {
		return errors.New("defaults hold no objects; " + useSubobject)
	}
	d.Bytes += copier.Bytes
	if f.Cell == 0 && copier.Containers > 0 {
		d.shared = append(d.shared, f)
	}
	return nil
}

// NewDefault returns a copy of the default object, in no heap.
func (c *Class) NewDefault() *Header {
	d := c.Defaults()
	h := mem.At[Header](c.clone(d.Object.Addr()))
	d.finishCopy(h)
	return h
}

// finishCopy turns a plain copy of the default object into one that shares nothing with it.
func (d *Defaults) finishCopy(h *Header) {
	h.seal = ^h.Addr().Number()
	if len(d.shared) > 0 || h.Extra != nil {
		d.copyContainers(h)
	}
}

func (d *Defaults) copyContainers(h *Header) {
	var copier Copier
	// adopt has copied these very values, so no copy can fail.
	for _, f := range d.shared {
		_ = copier.CopyField(f, f.Type, f.Of(h), f.Of(d.Object))
	}
	h.Extra = nil
	if cells := h.Class.Cells; len(cells) > 0 {
		h.Extra = &Extra{Cells: make([]mem.Addr, len(cells))}
		for i, f := range cells {
			h.Extra.Cells[i] = f.Type.New()
			_ = copier.Copy(f.Type, f.Of(h), f.Of(d.Object))
		}
	}
}
