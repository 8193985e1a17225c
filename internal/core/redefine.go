package core

import (
	"errors"
	"fmt"
	"slices"

	"github.com/marrow/marrow/internal/mem"
)

// ErrInUse is why a class can't change under work that has planned for it.
var ErrInUse = errors.New("a load, a save, a copy or the collector is using it; change it when that is done")

// A Definition is what [Heap.NewDynamicClass] takes, for a class that exists.
type Definition struct {
	Class, Super *Class
	Own          []*Field
	SetDefaults  func(*Header) error
}

// A DefinitionError is the reason that one class can't be redefined.
type DefinitionError struct {
	Class *Class
	Err   error
}

func (e *DefinitionError) Error() string { return "class " + e.Class.Name + ": " + e.Err.Error() }
func (e *DefinitionError) Unwrap() error { return e.Err }

// A Migration fills in the new cells of h, which still has its old ones. A cell
// that it leaves nil gets its default.
type Migration func(h *Header, cells []mem.Addr)

// Redefine changes dynamic classes in place, parents first, and gives their
// objects new cells where the old ones no longer match. A class keeps its
// identity and its ID, so casts stay good. migrate may be nil. On an error
// nothing has changed; undo takes the change back.
func (heap *Heap) Redefine(defs []Definition, migrate Migration) (undo func(Migration), err *DefinitionError) {
	var restores []func()
	var relaid, rebased []*Class
	restore := func() {
		for _, restoreOne := range restores {
			restoreOne()
		}
	}
	for _, d := range defs {
		c := d.Class
		oldCells, oldChain, wasDefined := c.Cells, c.Chain, c.IsDefined()
		if wasDefined {
			restores = append(restores, c.checkpoint())
		}
		if err := c.redefine(d); err != nil {
			restore()
			return nil, &DefinitionError{c, err}
		}
		if wasDefined && !slices.EqualFunc(oldCells, c.Cells, (*Field).DeclaredAlike) {
			relaid = append(relaid, c)
		}
		if wasDefined && !slices.Equal(oldChain, c.Chain) {
			rebased = append(rebased, c)
		}
	}
	heap.reindex(rebased)
	heap.replaceCells(relaid, migrate)
	return func(back Migration) {
		restore()
		heap.reindex(rebased)
		heap.replaceCells(relaid, back)
		heap.retirePlaceholders(defs)
	}, nil
}

// retirePlaceholders ends the placeholders that loads have derived from defs,
// which are being taken back, and their objects. Their cells follow those
// definitions, so a later load must not use them.
func (heap *Heap) retirePlaceholders(defs []Definition) {
	older := make(map[*Class]bool, len(defs))
	for _, d := range defs {
		older[d.Class] = true
	}
	for _, d := range defs {
		for _, c := range d.Class.Derived() {
			if c.Placeholder == nil || older[c] {
				continue
			}
			c.Abstract = true
			for _, h := range heap.Instances(c) {
				h.Destroy()
			}
		}
	}
}

// IsInUse reports whether some work relies on the dynamic class c staying as it is.
func (c *Class) IsInUse() bool { return c.pins > 0 || c.Heap.inHook }

func (c *Class) redefine(d Definition) error {
	switch {
	case c.IsDefined() && c.IsInUse():
		return ErrInUse
	case c.Type != nil && c.Type != d.Super.Type:
		return fmt.Errorf("its objects are Go %s structs, and can't become %s; restart the game to make this change", c.Type.Go, d.Super.Type.Go)
	}
	return c.define(d.Super, d.Own, d.SetDefaults)
}

// checkpoint returns a function that puts back all that define changes.
func (c *Class) checkpoint() func() {
	super, chain, props, cells, words, slot := c.Super, c.Chain, c.Props, c.Cells, c.Words, c.Slot
	byName, functions, defaults := c.byName, c.Functions, c.defaults.Load()
	return func() {
		c.Super, c.Chain, c.Props, c.Cells, c.Words, c.Slot = super, chain, props, cells, words, slot
		c.byName, c.Functions = byName, functions
		c.defaults.Store(defaults)
	}
}

func (heap *Heap) replaceCells(classes []*Class, migrate Migration) {
	for _, c := range classes {
		for _, h := range heap.Instances(c) {
			cells := make([]mem.Addr, len(c.Cells))
			if migrate != nil {
				migrate(h, cells)
			}
			for i, f := range c.Cells {
				if cells[i].IsNil() {
					cells[i] = f.Type.New()
					_ = new(Copier).Copy(f.Type, cells[i], f.Of(c.Defaults().Object)) // buildDefaults has copied it once
				}
			}
			h.NeedExtra().Cells = cells
		}
	}
}
