package core

import (
	"fmt"
	"slices"

	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/text"
)

// Dropped keeps the values of properties that [Heap.Redefine] removed, so that
// a later call with the same Dropped can bring them back. A reload in several
// steps needs that when a property moves between a class and its parent.
type Dropped map[string]*droppedValues

// droppedValues are those of one property. Few are ever asked for, so they are indexed only then.
type droppedValues struct {
	recent   []droppedValue
	byObject map[*Header]cellValue
}

type droppedValue struct {
	object *Header
	cellValue
}

func (d Dropped) add(h *Header, name string, value cellValue) {
	values := d[name]
	if values == nil {
		values = &droppedValues{byObject: map[*Header]cellValue{}}
		d[name] = values
	}
	values.recent = appendDoubling(values.recent, droppedValue{h, value})
}

func (d Dropped) find(h *Header, name string) cellValue {
	values := d[name]
	if values == nil {
		return cellValue{}
	}
	for _, v := range values.recent {
		values.byObject[v.object] = v.cellValue
	}
	values.recent = nil
	return values.byObject[h]
}

// appendDoubling spares a long list the many copies of append, which grows one by a quarter.
func appendDoubling[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = slices.Grow(list, len(list))
	}
	return append(list, item)
}

type cellValue struct {
	t              *Type
	value, initial mem.Addr // initial is the class's default
}

// Carrier is prop.CarryCell, which this package can't import.
type Carrier func(t, old *Type, value, initial mem.Addr, heap *Heap) (carried mem.Addr, lost bool)

// A cellPlan says for each new cell which old one it comes from.
type cellPlan struct {
	old     *classShape
	sources []int // indices into old.cells; -1 for a new property
	unused  []int
}

func sameCell(a, b *Field) bool { return a.Name == b.Name && a.Type.Same(b.Type) }

func planCells(old *classShape, cells []*Field) cellPlan {
	plan := cellPlan{old: old}
	for _, f := range cells {
		at := slices.Index(old.cells, f) // a placeholder's cell is known by identity alone
		for _, name := range append([]string{f.Name}, f.Was...) {
			if at < 0 {
				at = slices.IndexFunc(old.cells, func(o *Field) bool { return o.Name == name && o.Flags&Hidden == 0 })
			}
		}
		plan.sources = append(plan.sources, at)
	}
	for i := range old.cells {
		if !slices.Contains(plan.sources, i) {
			plan.unused = append(plan.unused, i)
		}
	}
	return plan
}

// apply gives h the cells of its class, even if it returns an error.
func (plan cellPlan) apply(h *Header, dropped Dropped, carry Carrier) (err error) {
	oldCell := func(i int) cellValue {
		return cellValue{plan.old.cells[i].Type, h.cells()[i], plan.old.defaults.Object.cells()[i]}
	}
	cells := make([]mem.Addr, len(plan.sources))
	for i, source := range plan.sources {
		f := h.Class.Cells[i]
		var old cellValue
		if source >= 0 {
			old = oldCell(source)
		} else {
			old = dropped.find(h, f.Name)
			for j := 0; old.t == nil && j < len(f.Was); j++ {
				old = dropped.find(h, f.Was[j])
			}
		}
		if old.t != nil {
			var lost bool
			if cells[i], lost = carry(f.Type, old.t, old.value, old.initial, h.Heap); lost {
				err = fmt.Errorf("%s.%s holds %s that would be lost as %s; give the property a new name to start afresh", h.Path(), f.Name, text.A(old.t), text.A(f.Type))
			}
		}
		if cells[i].IsNil() {
			cells[i] = f.Type.New()
			_ = new(Copier).Copy(f.Type, cells[i], f.Of(h.Class.Defaults().Object)) // buildDefaults has copied it once
		}
	}
	for _, i := range plan.unused {
		if dropped != nil {
			dropped.add(h, plan.old.cells[i].Name, oldCell(i))
		}
	}
	h.NeedExtra().Cells = cells
	return err
}
