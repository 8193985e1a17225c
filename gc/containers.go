package gc

import (
	"reflect"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// containers is the state of a mark among plain values: pointers to structs,
// slices, maps and what interfaces hold.
type containers struct {
	pending []container // found and not yet scanned, so that nothing recurses
	visited visits
	stale   []staleReference
	cursors map[*core.Type]*mapCursor
}

// A container is n values that begin at an address, or else a map.
type container struct {
	at    mem.Addr
	n     int
	elem  *plan
	isMap *part
}

// A staleReference is a pointer or an interface that holds a dead object.
type staleReference struct {
	at, target mem.Addr
	part       *part
}

func (c *containers) reset() {
	clear(c.visited)
	c.pending, c.stale = c.pending[:0], c.stale[:0]
}

// scanParts traces the value at base. It reads only the value's own bytes,
// and leaves all that they point to pending.
func (m *marker) scanParts(parts []part, base mem.Addr) {
	for i := range parts {
		p := &parts[i]
		switch a := base.Add(p.offset); p.kind {
		case core.Object:
			m.scanReference(p, a, p.target(a))
		case core.Interface:
			m.scanInterface(p, a)
		case core.Array:
			m.scanRun(p.elem, a, p.t.Len)
		case core.Pointer:
			if target := p.target(a); !target.IsNil() {
				m.enter(p.elem, target, 1, p.elem.leaf)
			}
		case core.Slice:
			if list := a.Slice(); list.Len > 0 {
				m.enter(p.elem, list.Data, list.Len, p.elem.closed && list.Len <= few)
			}
		case core.Map:
			if entries := a.Deref(); !entries.IsNil() && m.visited.add(entries, -1, p.elem) {
				m.pending = append(m.pending, container{at: entries, isMap: p})
			}
		}
	}
}

func (m *marker) scanRun(elem *plan, first mem.Addr, n int) {
	for i := range n {
		m.scanParts(elem.parts, elem.t.Index(first, i))
	}
}

func (m *marker) scanReference(p *part, at, target mem.Addr) {
	if !m.shade(target) {
		m.stale = append(m.stale, staleReference{at, target, p})
	}
}

func (m *marker) scanInterface(p *part, a mem.Addr) {
	held := p.t.Dynamic(a)
	if held == nil {
		return
	}
	if held.Kind == core.Object {
		m.scanReference(p, a, dataWord(a).Deref())
	} else if contents, at := p.contents(held, a); contents != nil && contents.direct {
		m.scanParts(contents.parts, at)
	} else if contents != nil {
		m.enter(contents, at, 1, contents.leaf)
	}
}

// enter queues a container. A small one is not worth remembering, and every
// cycle passes through one that is not small.
func (m *marker) enter(elem *plan, first mem.Addr, n int, small bool) {
	for i, piece := 0, 0; i < n; i += piece {
		at := elem.t.Index(first, i)
		if piece = firstPiece(at, n-i, elem.t.Size); small || m.visited.add(at, piece, elem) {
			m.pending = append(m.pending, container{at: at, n: piece, elem: elem})
		}
	}
}

func (m *marker) scanContainers() {
	for last := len(m.pending) - 1; last >= 0; last = len(m.pending) - 1 {
		c := m.pending[last]
		m.pending[last], m.pending = container{}, m.pending[:last]
		if c.isMap != nil {
			m.scanMap(c.isMap, c.at)
		} else {
			m.scanRun(c.elem, c.at, c.n)
		}
	}
}

// clearStale sets to nil the stale references from that index on. Most wait
// for the end of the mark: what an interface holds may also be a map's key,
// which can be deleted only while it is unchanged.
func (m *marker) clearStale(from int) {
	for _, s := range m.stale[from:] {
		switch {
		case s.part.atomic:
			if !s.at.AtomicClear(s.target) {
				continue
			}
		case s.at.Deref().IsNil(): // its container is shared
			continue
		case s.part.kind == core.Interface:
			*mem.At[mem.Iface](s.at) = mem.Iface{}
		default:
			s.at.SetPointer(mem.Addr{})
		}
		m.cleared++
	}
	clear(m.stale[from:])
	m.stale = m.stale[:from]
}

// scanCopy traces a value whose memory is about to be reused, and reports whether it changed it.
func (m *marker) scanCopy(p *plan, a mem.Addr) (changed bool) {
	from := len(m.stale)
	m.scanParts(p.parts, a)
	if changed = len(m.stale) > from; changed {
		m.clearStale(from)
	}
	return changed
}

// A mapCursor is the memory in which maps of one type are read.
type mapCursor struct {
	entries, key, value       reflect.Value
	entriesAt, keyAt, valueAt mem.Addr
	iter                      reflect.MapIter
}

func (m *marker) cursor(t *core.Type) *mapCursor {
	c := m.cursors[t]
	if c == nil {
		c = &mapCursor{entriesAt: t.New(), keyAt: t.Key.New(), valueAt: t.Elem.New()}
		c.entries, c.key, c.value = t.Value(c.entriesAt), t.Key.Value(c.keyAt), t.Elem.Value(c.valueAt)
		if m.cursors == nil {
			m.cursors = map[*core.Type]*mapCursor{}
		}
		m.cursors[t] = c
	}
	return c
}

func (m *marker) scanMap(p *part, entries mem.Addr) {
	c := m.cursor(p.t)
	c.entriesAt.SetPointer(entries)
	stuck := false // at a key with a NaN in it, which no store or delete can find
	for c.iter.Reset(c.entries); c.iter.Next(); {
		if len(p.key.parts) > 0 {
			if c.key.SetIterKey(&c.iter); m.holdsDead(p.key, c.keyAt) {
				c.entries.SetMapIndex(c.key, reflect.Value{})
				stuck = stuck || !c.key.Equal(c.key)
				m.cleared++
				continue
			}
			m.scanCopy(p.key, c.keyAt)
		}
		if len(p.elem.parts) == 0 {
			continue
		}
		if c.value.SetIterValue(&c.iter); m.scanCopy(p.elem, c.valueAt) {
			if c.key.SetIterKey(&c.iter); c.key.Equal(c.key) {
				c.entries.SetMapIndex(c.key, c.value)
			} else {
				stuck = true
			}
		}
	}
	if stuck {
		m.refill(p, c)
	}
	c.iter.Reset(reflect.Value{})
	c.entries.SetZero()
	c.key.SetZero()
	c.value.SetZero()
}

// refill empties a scanned map, and puts its entries back without their dead objects.
func (m *marker) refill(p *part, c *mapCursor) {
	counted := m.cleared
	var kept [][2]mem.Addr
	for k, v := range c.entries.Seq2() {
		if key, value := p.t.Key.Box(k), p.t.Elem.Box(v); !m.holdsDead(p.key, key) {
			m.scanCopy(p.elem, value)
			kept = append(kept, [2]mem.Addr{key, value})
		}
	}
	c.entries.Clear()
	for _, entry := range kept {
		c.entries.SetMapIndex(p.t.Key.Value(entry[0]), p.t.Elem.Value(entry[1]))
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
			found = m.hasDied(a.Deref())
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
