package gc

import (
	"math"
	"reflect"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
)

// A mapCursor is the memory in which a map is read.
type mapCursor struct {
	entries, key, value       reflect.Value
	entriesAt, keyAt, valueAt mem.Addr
	iter                      reflect.MapIter
	stuck                     bool // at a key with a NaN in it, which no store or delete can find
}

func (m *marker) takeCursor(t *core.Type, entries mem.Addr) (c *mapCursor) {
	if spare := m.cursors[t]; len(spare) > 0 {
		c, m.cursors[t] = spare[len(spare)-1], spare[:len(spare)-1]
	} else {
		c = &mapCursor{entriesAt: t.New(), keyAt: t.Key.New(), valueAt: t.Elem.New()}
		c.entries, c.key, c.value = t.Value(c.entriesAt), t.Key.Value(c.keyAt), t.Elem.Value(c.valueAt)
	}
	c.entriesAt.SetPointer(entries)
	c.iter.Reset(c.entries)
	return c
}

func (m *marker) returnCursor(t *core.Type, c *mapCursor) {
	c.iter.Reset(reflect.Value{})
	c.entries.SetZero()
	c.key.SetZero()
	c.value.SetZero()
	c.stuck = false
	if m.cursors == nil {
		m.cursors = map[*core.Type][]*mapCursor{}
	}
	m.cursors[t] = append(m.cursors[t], c)
}

// scanMap reads a piece of a map, and returns how much work that was. Go lets
// the game change the map before the next piece.
func (m *marker) scanMap(c container) (work int) {
	p := c.isMap
	if c.cursor == nil {
		if n, done := m.scanObjectMap(p, c.at); done {
			return 1 + n
		}
		c.cursor = m.takeCursor(p.t, c.at)
	}
	// The rest goes beneath what this piece leads to.
	rest := len(m.pending)
	m.pending = append(m.pending, c)
	for ; work < pieceOfWork; work += 2 {
		if !c.cursor.iter.Next() {
			m.pending[rest] = container{}
			if c.cursor.stuck {
				m.refill(p, c.cursor)
			}
			m.returnCursor(p.t, c.cursor)
			break
		}
		m.scanEntry(p, c.cursor)
	}
	return 1 + work
}

// scanObjectMap is the fast way through a map from numbers or strings to
// objects. It leaves the map to the slow way if it is large, or holds a dead object.
func (m *marker) scanObjectMap(p *part, entries mem.Addr) (n int, done bool) {
	if p.t.Elem.Kind != core.Object || len(p.elem.parts) == 0 {
		return 0, false
	}
	limit := math.MaxInt
	if m.overFrames {
		limit = 8 * pieceOfWork
	}
	return mem.EachPointerValue(p.t.Key.Go, entries, limit, m.shade)
}

func (m *marker) scanEntry(p *part, c *mapCursor) {
	if len(p.key.parts) > 0 {
		c.key.SetIterKey(&c.iter)
		if m.holdsDead(p.key, c.keyAt) {
			c.entries.SetMapIndex(c.key, reflect.Value{})
			c.stuck = c.stuck || !c.key.Equal(c.key)
			m.cleared++
			return
		}
		m.scanParts(p.key.parts, c.keyAt, inCopy)
	}
	if len(p.elem.parts) == 0 {
		return
	}
	cleared := m.cleared
	c.value.SetIterValue(&c.iter)
	m.scanParts(p.elem.parts, c.valueAt, inCopy)
	if m.cleared == cleared {
		return
	}
	c.key.SetIterKey(&c.iter)
	if c.key.Equal(c.key) {
		c.entries.SetMapIndex(c.key, c.value)
	} else {
		c.stuck = true
	}
}

// refill empties a scanned map, and puts its entries back without their dead objects.
func (m *marker) refill(p *part, c *mapCursor) {
	counted := m.cleared
	entries := prop.Entries(p.t, c.entriesAt)
	c.entries.Clear()
	for _, e := range entries {
		if !m.holdsDead(p.key, e.Key) {
			m.scanParts(p.elem.parts, e.Value, inCopy)
			c.entries.SetMapIndex(p.t.Key.Value(e.Key), p.t.Elem.Value(e.Value))
		}
	}
	m.cleared = counted
}

// holdsDead reports whether a dead object is part of a key's identity. It
// recurses no deeper than Go did to hash the key.
func (m *marker) holdsDead(key *plan, base mem.Addr) (found bool) {
	for i := 0; i < len(key.parts) && !found; i++ {
		p := &key.parts[i]
		switch a := base.Add(p.offset); p.kind {
		case core.Object:
			found = !m.table.has(a.Deref().Number()) && m.hasDied(a.Deref())
		case core.Array:
			for j := 0; j < p.t.Len && !found; j++ {
				found = m.holdsDead(p.elem, p.elem.t.Index(a, j))
			}
		case core.Interface:
			if held := p.t.Dynamic(a); held != nil {
				contents, at := p.contents(held, a)
				found = contents != nil && m.holdsDead(contents, at)
			}
		}
	}
	return found
}
