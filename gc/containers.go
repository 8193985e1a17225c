package gc

import (
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// containers is the state of a mark among plain values: pointers to structs,
// slices, maps and what interfaces hold.
type containers struct {
	pending []container // found and not yet scanned, so that nothing recurses
	visited visits
	stale   []staleReference
	cursors map[*core.Type][]*mapCursor // spare ones
}

// A container is n values that begin at an address, or else a map.
type container struct {
	at   mem.Addr
	n    int
	elem *plan // nil for object pointers
	site site

	isMap  *part
	cursor *mapCursor // once the map is begun

	// field, unless nil, is where the slice or the map was found, and skipped is
	// how many of the slice's elements lie before at. See follow.
	field   mem.Addr
	skipped int
}

// A site is the kind of memory that a value is in.
type site uint8

const (
	inPlace site = iota
	inCopy       // a map's entry was copied there, and the next will overwrite it
	inBox        // an interface holds it, so it may also be a map's key
)

// A staleReference is a pointer or an interface, in a box, that holds a dead
// object. It waits for the end of the mark: a map can delete a key only while that is unchanged.
type staleReference struct {
	at, target mem.Addr
	part       *part
}

func (c *containers) reset(quickly bool) {
	if quickly && len(c.visited) > 8*pieceOfWork {
		c.visited = nil
	}
	clear(c.visited)
	clear(c.pending)
	clear(c.stale)
	c.pending, c.stale = c.pending[:0], c.stale[:0]
}

// scanParts traces the value at base. It reads only the value's own bytes,
// and leaves all that they point to pending.
func (m *marker) scanParts(parts []part, base mem.Addr, s site) {
	for i := range parts {
		p := &parts[i]
		a := base.Add(p.offset)
		field := a
		if s == inCopy {
			field = mem.Addr{}
		}
		switch p.kind {
		case core.Object:
			m.scanReference(p, a, p.target(a), s)
		case core.Interface:
			m.scanInterface(p, a, s)
		case core.Array:
			if p.t.Len > few && s != inCopy {
				m.pending = append(m.pending, container{at: a, n: p.t.Len, elem: p.elem, site: s})
			} else {
				m.scanValues(p.elem, a, p.t.Len, s)
			}
		case core.Pointer:
			m.enterValue(p.elem, p.target(a), inPlace)
		case core.Slice:
			m.enterSlice(p.elem, a, field)
		case core.Map:
			if entries := a.Deref(); !entries.IsNil() && m.visited.add(entries, -1, p.elem) {
				m.pending = append(m.pending, container{at: entries, isMap: p, field: field})
			}
		}
	}
}

func (m *marker) scanValues(elem *plan, first mem.Addr, n int, s site) {
	for i := range n {
		m.scanParts(elem.parts, elem.t.Index(first, i), s)
	}
}

func (m *marker) scanReference(p *part, at, target mem.Addr, s site) {
	switch {
	case m.shade(target):
	case s == inBox:
		m.stale = append(m.stale, staleReference{at, target, p})
	default:
		m.clear(staleReference{at, target, p})
	}
}

func (m *marker) scanInterface(p *part, a mem.Addr, s site) {
	held := p.t.Dynamic(a)
	if held == nil {
		return
	}
	if held.Kind == core.Object {
		m.scanReference(p, a, dataWord(a).Deref(), s)
		return
	}
	switch contents, at := p.contents(held, a); {
	case contents == nil:
	case contents.direct:
		m.scanParts(contents.parts, at, s)
	default:
		m.enterValue(contents, at, inBox)
	}
}

// enterValue queues one value. A small one is not worth remembering, and every
// cycle passes through one that is not small.
func (m *marker) enterValue(elem *plan, at mem.Addr, s site) {
	if !at.IsNil() && (elem.leaf || m.visited.add(at, 1, elem)) {
		m.pending = append(m.pending, container{at: at, n: 1, elem: elem, site: s})
	}
}

// enterSlice queues the pieces of the slice at a that are new.
func (m *marker) enterSlice(elem *plan, a, field mem.Addr) {
	list, size := *a.Slice(), elementSize(elem)
	small := elem != nil && elem.closed && list.Len <= few
	for i, piece := 0, 0; i < list.Len; i += piece {
		at := list.Data.Add(uintptr(i) * size)
		piece = firstPiece(at, list.Len-i, size)
		if small || m.visited.add(at, piece, elem) {
			m.pending = append(m.pending, container{at: at, n: piece, elem: elem, field: field, skipped: i})
		}
	}
}

func elementSize(elem *plan) uintptr {
	if elem == nil {
		return mem.PointerSize
	}
	return elem.t.Size
}

// scanContainers does a piece of work on the pending containers, and returns how much that was.
func (m *marker) scanContainers(pointers *batch) (work int) {
	for work < pieceOfWork && len(m.pending) > 0 {
		last := len(m.pending) - 1
		c := m.pending[last]
		m.pending[last], m.pending = container{}, m.pending[:last]
		if m.overFrames && !c.field.IsNil() {
			c.follow()
		}
		if c.isMap != nil {
			work += m.scanMap(c)
			continue
		}
		// The rest goes beneath what this piece leads to, which keeps the stack short.
		n := min(c.n, pieceOfWork)
		if n < c.n {
			rest := c
			rest.at, rest.n, rest.skipped = c.at.Add(uintptr(n)*elementSize(c.elem)), c.n-n, c.skipped+n
			m.pending = append(m.pending, rest)
		}
		if c.elem == nil {
			m.scanPointers(c.at, n, pointers)
		} else {
			m.scanValues(c.elem, c.at, n, c.site)
		}
		work += 1 + n
	}
	return work
}

// follow brings c up to date, since the game may have run. A slice or a map that
// has left its field is read no further: another goroutine may have it now.
//
// A slice goes on in the one that has taken its place. A map does not: it would have
// to start over, perhaps in every frame, and an interface may now hold another type.
func (c *container) follow() {
	if c.isMap != nil {
		if c.field.Deref() != c.at {
			*c = container{}
		}
		return
	}
	list := c.field.Slice()
	c.at, c.n = mem.Addr{}, max(min(c.n, list.Len-c.skipped), 0)
	if c.n > 0 {
		c.at = list.Data.Add(uintptr(c.skipped) * elementSize(c.elem))
	}
}

// clearStale sets some of the stale references to nil, and reports whether more are left.
func (m *marker) clearStale() (more bool) {
	rest := max(len(m.stale)-pieceOfWork, 0)
	for _, s := range m.stale[rest:] {
		m.clear(s)
	}
	clear(m.stale[rest:])
	m.stale = m.stale[:rest]
	return rest > 0
}

func (m *marker) clear(s staleReference) {
	switch {
	case s.part.atomic:
		if !s.at.AtomicClear(s.target) {
			return
		}
	case s.at.Deref().IsNil(): // its box is shared
		return
	case s.part.kind == core.Interface:
		*mem.At[mem.Iface](s.at) = mem.Iface{}
	default:
		s.at.SetPointer(mem.Addr{})
	}
	m.cleared++
}
