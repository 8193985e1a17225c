package reload

import (
	"maps"
	"reflect"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// A column is the values that the objects of one class had for one property.
// Once its reload has ended, it keeps no object alive.
type column struct {
	field        *core.Field
	initial      mem.Addr // the class's default
	removedBy    *Reload
	entries      []entry
	holdsObjects bool

	next     int                    // the entry that find tries first, since objects tend to come in the same order
	byObject map[core.Weak]mem.Addr // made when they don't
}

type entry struct {
	object core.Weak
	value  mem.Addr
}

func newColumn(f *core.Field, initial mem.Addr, r *Reload) *column {
	holdsObjects := f.Type.Reaches(core.AnyField, (*core.Type).HoldsObject)
	return &column{field: f, initial: initial, removedBy: r, holdsObjects: holdsObjects}
}

// add takes the value from h, which still has the property's cell.
func (c *column) add(h *core.Header) {
	c.entries = append(c.entries, entry{core.MakeWeak(h), c.field.Of(h)})
}

// find returns the nil address for an object that was made after the property was removed.
func (c *column) find(h *core.Header) mem.Addr {
	object := core.MakeWeak(h)
	if c.next < len(c.entries) && c.entries[c.next].object == object {
		c.next++
		return c.entries[c.next-1].value
	}
	if c.byObject == nil {
		c.byObject = make(map[core.Weak]mem.Addr, len(c.entries))
		for _, e := range c.entries {
			c.byObject[e.object] = e.value
		}
	}
	return c.byObject[object]
}

// withoutTheDead returns one of c's values as the collector would have left it, had it been traced.
func (c *column) withoutTheDead(value mem.Addr) mem.Addr {
	t, anyDied := c.field.Type, false
	if !c.holdsObjects {
		return value
	}
	copier := core.Copier{Remap: func(h *core.Header) *core.Header {
		if h.Exists() {
			return h
		}
		anyDied = true
		return nil
	}}
	copied := t.New()
	err := copier.CopyField(c.field, t, copied, value)
	if !anyDied || err != nil {
		// Unlike a copy, it has the closures that were bound to its events. If it
		// can't be copied, the next collection clears its dead references.
		return value
	}
	dropNilKeys(t, copied)
	return copied
}

// dropNilKeys removes the entries whose keys were dead objects, in the containers that a script can declare.
func dropNilKeys(t *core.Type, a mem.Addr) {
	switch t.Kind {
	case core.Slice:
		for i := range a.Slice().Len {
			dropNilKeys(t.Elem, t.Elem.Index(a.Slice().Data, i))
		}
	case core.Map:
		if t.Key.Kind == core.Object {
			t.Value(a).SetMapIndex(reflect.Zero(t.Key.Go), reflect.Value{})
		}
		for _, value := range t.Value(a).Seq2() {
			dropNilKeys(t.Elem, t.Elem.Box(value))
		}
	}
}

// Tidy forgets the values of removed properties whose objects have died.
func Tidy(heap *core.Heap) {
	for _, class := range heap.DynamicClasses() {
		removed := historyOf(class).removed
		for _, c := range removed {
			c.entries = slices.DeleteFunc(c.entries, func(e entry) bool { return e.object.Peek() == nil })
			c.next, c.byObject = 0, nil
		}
		maps.DeleteFunc(removed, func(_ string, c *column) bool { return len(c.entries) == 0 })
	}
}
