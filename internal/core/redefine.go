package core

import (
	"fmt"
	"slices"

	"github.com/marrow/marrow/internal/mem"
)

// ForwardClass returns an abstract class of the heap that has only a name, so that
// properties can refer to it before [Heap.Redefine] gives it the rest.
func (heap *Heap) ForwardClass(name string) *Class {
	return &Class{Name: name, Heap: heap, Abstract: true, Want: 1} // with a Mask of 0, nothing is one
}

// Definition is all that [Heap.NewDynamicClass] takes, for a class that exists.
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

// classShape is what define sets.
type classShape struct {
	super        *Class
	chain        []*Class
	props, cells []*Field
	words        [64]uint64
	slot         uint8
	byName       map[string]*Field
	functions    map[string]Function
	defaults     *Defaults
}

func (c *Class) shape() *classShape {
	return &classShape{c.Super, c.Chain, c.Props, c.Cells, c.Words, c.Slot, c.byName, c.Functions, c.defaults.Load()}
}

func (c *Class) restore(s *classShape) {
	c.Super, c.Chain, c.Props, c.Cells, c.Words, c.Slot = s.super, s.chain, s.props, s.cells, s.words, s.slot
	c.byName, c.Functions = s.byName, s.functions
	c.defaults.Store(s.defaults)
	for i, f := range c.Cells {
		f.Cell = i + 1
	}
}

// A redefinition remembers what it has changed.
type redefinition struct {
	heap   *Heap
	carry  Carrier
	newest uint64 // the serial of the last object made before it
	before map[*Class]*classShape
	moved  []movedCells
}

type movedCells struct {
	object *Header
	old    []mem.Addr
}

// Redefine changes dynamic classes in place, with the classes derived from
// them and all their instances. Parents come first in defs. A class keeps its
// identity and its ID, so casts stay as they were. An instance keeps each value
// whose property keeps its name, or names it with was. If the property can no
// longer hold it, that is an error, unless it was the default.
//
// On an error nothing has changed. undo takes the change back, and destroys
// the instances of classes that had no definition before.
func (heap *Heap) Redefine(defs []Definition, dropped Dropped, carry Carrier) (undo func(), err *DefinitionError) {
	r := &redefinition{heap: heap, carry: carry, newest: heap.Serial, before: map[*Class]*classShape{}}
	reparented := false
	for _, d := range slices.Concat(defs, heap.dependents(defs)) {
		c := d.Class
		reparented = reparented || c.Super != nil && c.Super != d.Super
		if c.Type != nil && c.Type != d.Super.Type {
			err = &DefinitionError{c, fmt.Errorf("its objects are Go %s structs, and can't become %s; restart the game to make this change", c.Type.Go, d.Super.Type.Go)}
			break
		}
		r.before[c] = c.shape()
		if cause := c.define(d.Super, d.Own, d.SetDefaults); cause != nil {
			err = &DefinitionError{c, cause}
			break
		}
	}
	if err == nil {
		err = r.migrate(reparented, dropped)
	}
	if err != nil {
		r.undo()
		return nil, err
	}
	return r.undo, nil
}

// dependents defines again, as they are, the other classes that derive from those of defs.
func (heap *Heap) dependents(defs []Definition) (more []Definition) {
	listed := map[*Class]bool{}
	for _, d := range defs {
		listed[d.Class] = true
	}
	for _, c := range heap.DynamicClasses() {
		if listed[c] || !slices.ContainsFunc(c.Chain, func(base *Class) bool { return listed[base] }) {
			continue
		}
		old := c.shape()
		more = append(more, Definition{c, c.Super, c.Cells[len(c.Super.Cells):], func(h *Header) error {
			old.lendDefaults(h)
			return nil
		}})
	}
	return more
}

// lendDefaults gives the new default object h each old default that still fits.
// A placeholder's are its file's, and it must save them back as they came.
func (s *classShape) lendDefaults(h *Header) {
	for _, f := range h.Class.Type.Fields {
		f.Type.Set(f.Of(h), f.Of(s.defaults.Object))
	}
	for i, source := range planCells(s, h.Class.Cells).sources {
		if f := h.Class.Cells[i]; source >= 0 && s.cells[source].Type.Same(f.Type) {
			f.Type.Set(f.Of(h), s.defaults.Object.cells()[source])
		}
	}
}

// Unfreed yields the dead objects too, since their hooks have yet to run.
func (heap *Heap) Unfreed(yield func(*Header) bool) {
	for index := uint32(1); index < heap.Used; index++ {
		if h := heap.Slot(index).Object; h != nil && !h.IsOverwritten() && !yield(h) {
			return
		}
	}
}

func (r *redefinition) migrate(reparented bool, dropped Dropped) *DefinitionError {
	plans := map[*Class]cellPlan{}
	if reparented { // any class may refer to an object whose ancestors have changed
		for _, c := range r.heap.Classes {
			plans[c] = planCells(c.shape(), c.Cells)
		}
	}
	for c, old := range r.before {
		if old.defaults != nil && (reparented || !slices.EqualFunc(old.cells, c.Cells, sameCell)) {
			plans[c] = planCells(old, c.Cells)
		}
	}
	if len(plans) == 0 {
		return nil
	}
	for h := range r.heap.Unfreed {
		if plan, changed := plans[h.Class]; changed {
			r.moved = appendDoubling(r.moved, movedCells{h, h.cells()})
			if err := plan.apply(h, dropped, r.carry); err != nil && h.Exists() {
				return &DefinitionError{h.Class, err}
			}
		}
	}
	return nil
}

func (r *redefinition) undo() {
	back := map[*Class]cellPlan{}
	for c, old := range r.before {
		if old.defaults != nil {
			back[c] = planCells(c.shape(), old.cells)
			c.restore(old)
		}
	}
	for _, m := range r.moved {
		m.object.NeedExtra().Cells = m.old
	}
	for h := range r.heap.Unfreed {
		if plan, ok := back[h.Class]; ok && h.Serial > r.newest {
			_ = plan.apply(h, nil, r.carry) // a value that no longer fits gets its default
		} else if !ok && r.before[h.Class] != nil {
			h.Destroy()
		}
	}
}
