package reload

import (
	"fmt"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/internal/text"
)

// A migration carries objects' values over one redefinition, and back. An
// object keeps each value whose property keeps its name, or names it with was.
type migration struct {
	reload  *Reload
	classes map[*core.Class]*classMigration
	err     error // about the first value that would be lost
}

// A classMigration is a migration's part for the objects of one class.
type classMigration struct {
	old         []*core.Field
	oldDefaults []mem.Addr

	// These are made at the first object.
	next               []*core.Field
	sources            []int     // for each of next, its index in old, or -1
	returning          []*column // for each of next that has no source, the values from when it was removed
	removed, converted []*column

	moved    []movedObject
	byObject map[*core.Header][]mem.Addr // moved, indexed by a rollback
}

type movedObject struct {
	object   *core.Header
	oldCells []mem.Addr
}

func cellsOf(h *core.Header) []mem.Addr {
	if h.Extra == nil {
		return nil
	}
	return h.Extra.Cells
}

// namesOf lists the names under which f's values may be found, the best first.
func namesOf(f *core.Field) []string { return append([]string{f.Name}, f.Was...) }

// sourceOf returns the index of the field that f takes its value from, or -1.
func sourceOf(f *core.Field, fields []*core.Field) int {
	for _, name := range namesOf(f) {
		i := slices.IndexFunc(fields, func(other *core.Field) bool {
			return other.Name == name && other.Flags&core.Hidden == f.Flags&core.Hidden
		})
		if i >= 0 {
			return i
		}
	}
	return -1
}

func (c *classMigration) plan(class *core.Class, objects int, r *Reload) {
	c.next = class.Cells
	c.sources, c.returning = make([]int, len(c.next)), make([]*column, len(c.next))
	for i, f := range c.next {
		c.sources[i] = sourceOf(f, c.old)
		for _, name := range slices.Backward(namesOf(f)) {
			if removed := historyOf(class).removed[name]; removed != nil {
				c.returning[i] = removed
			}
		}
	}
	c.moved = make([]movedObject, 0, objects)
	for i, f := range c.old {
		values := newColumn(f, c.oldDefaults[i], r)
		switch to := slices.Index(c.sources, i); {
		case to < 0:
			c.removed = append(c.removed, values)
		case !c.next[to].Type.Same(f.Type) || c.next[to].Flags != f.Flags:
			c.converted = append(c.converted, values)
		}
	}
	for _, values := range slices.Concat(c.removed, c.converted) {
		values.entries = make([]entry, 0, objects)
	}
}

// forward is the core.Migration to the new definitions.
func (m *migration) forward(h *core.Header, cells []mem.Addr) {
	c := m.classes[h.Class]
	if c.sources == nil {
		c.plan(h.Class, len(h.Heap.Instances(h.Class)), m.reload)
	}
	old := cellsOf(h)
	c.moved = append(c.moved, movedObject{h, old})
	for _, values := range c.removed {
		values.add(h)
	}
	for _, values := range c.converted {
		values.add(h)
	}
	for i, f := range c.next {
		if source := c.sources[i]; source >= 0 {
			cells[i] = m.carry(h, f, c.old[source].Type, old[source], c.oldDefaults[source])
		} else if c.returning[i] != nil {
			cells[i] = m.bringBack(h, f, c.returning[i])
		}
	}
}

// carry returns h's value, which is a t, as one of the property f, or the nil
// address if it does not fit. That is an error, unless it was the default.
func (m *migration) carry(h *core.Header, f *core.Field, t *core.Type, value, initial mem.Addr) mem.Addr {
	if f.Type.Same(t) {
		return value
	}
	carried := prop.Carry(f.Type, t, value, h.Heap)
	if carried.IsNil() && m.err == nil && h.Exists() && !prop.Equal(t, value, initial) {
		m.err = wouldLose(h, f, t)
	}
	return carried
}

func wouldLose(h *core.Header, f *core.Field, held *core.Type) error {
	return &core.DefinitionError{Class: h.Class, Err: fmt.Errorf(
		"%s.%s holds %s that would be lost as %s; give the property a new name to start afresh", h.Path(), f.Name, text.A(held), text.A(f.Type))}
}

// bringBack returns the value that h had when the property was removed, or the nil address.
func (m *migration) bringBack(h *core.Header, f *core.Field, removed *column) mem.Addr {
	value := removed.find(h)
	switch {
	case value.IsNil():
		return value
	case removed.removedBy == m.reload: // it has only moved to another class of the chain
		return m.carry(h, f, removed.field.Type, value, removed.initial)
	}
	// Removing a property and declaring it anew is a way to change its type, so a misfit is no error.
	return prop.Carry(f.Type, removed.field.Type, removed.withoutTheDead(value), h.Heap)
}

// backward is the core.Migration to the old definitions.
func (m *migration) backward(h *core.Header, cells []mem.Addr) {
	c := m.classes[h.Class]
	if c.byObject == nil {
		c.byObject = make(map[*core.Header][]mem.Addr, len(c.moved))
		for _, moved := range c.moved {
			c.byObject[moved.object] = moved.oldCells
		}
	}
	// An object that the reload made has none. It gets the defaults, and is about to be destroyed.
	copy(cells, c.byObject[h])
}
