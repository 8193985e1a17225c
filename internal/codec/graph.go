package codec

import (
	"fmt"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
)

// A graph decides which objects go into a file, and numbers them as they are met.
type graph struct {
	heap    *core.Heap
	objects []*core.Header
	home    *core.Header // the root's outermost object
	// marks mirrors the heap's table, but only the chunks that the save touches.
	marks    []*[core.ChunkSize]mark
	newest   uint64         // the heap's serial when the save began
	known    []*core.Header // what an earlier pass saved
	surveyed bool
	// waiting has, during the survey, the map entries that are saved only if a weak key's target is.
	waiting map[*core.Header][]func()
	steps   int64
	refused []*core.Header // the targets of weak references that were written as nil
}

type mark struct {
	ref     int32 // 1 + the object's index, or its import's reference, or 0
	zone    zone
	reached bool // by the survey
}

type zone uint8

const (
	unzoned zone = iota
	inside
	outside // written as a path
)

type strength bool

const (
	strong strength = false
	weak   strength = true
)

// begin numbers the root. known is what an earlier pass saved.
func (e *encoder) begin(root *core.Header, known []*core.Header) {
	e.heap, e.home, e.newest = root.Heap, root.Outermost(), root.Heap.Newest()
	e.mark(root).zone, e.known = inside, known
	e.refTo(root)
}

func (g *graph) mark(h *core.Header) *mark {
	chunk := int(h.Index / core.ChunkSize)
	if chunk >= len(g.marks) || g.marks[chunk] == nil {
		g.addChunk(chunk)
	}
	return &g.marks[chunk][h.Index%core.ChunkSize]
}

func (g *graph) addChunk(chunk int) {
	if chunk >= len(g.marks) {
		g.marks = append(g.marks, make([]*[core.ChunkSize]mark, chunk+1-len(g.marks))...)
	}
	g.marks[chunk] = new([core.ChunkSize]mark)
}

// zoneOf remembers its answer for all of h's outers, so that a deep tree is climbed once.
func (e *encoder) zoneOf(h *core.Header) zone {
	top := h
	for e.mark(top).zone == unzoned && top.Outer != nil {
		if top = top.Outer; top.IsOverwritten() { // its outers may form a cycle
			wire.Fail(core.ErrOverwritten)
		}
	}
	m := e.mark(top)
	if m.zone == unzoned {
		if m.zone = inside; e.InnerOnly || top.Flags&core.Asset != 0 && top != e.home {
			m.zone = outside
		}
	}
	for ; h != top; h = h.Outer {
		e.mark(h).zone = m.zone
	}
	return m.zone
}

func hasPath(h *core.Header) bool {
	for h != nil && h.Flags&core.Named != 0 {
		h = h.Outer
	}
	return h == nil
}

// pathTo returns the path that h is written as, or "" if it goes in the file.
func (e *encoder) pathTo(h *core.Header) string {
	if e.zoneOf(h) == inside {
		return ""
	}
	if !hasPath(h) {
		wire.Fail(fmt.Errorf("it refers to %s, which is outside the file and so is saved as its path, but that has an automatic name in it; name each object of the path", h.Path()))
	}
	return h.Path()
}

// isSaved reports whether a reference to h is written as anything but nil.
func (e *encoder) isSaved(h *core.Header, how strength) bool {
	if h != nil && h.Heap == e.heap && how == strong {
		return h.Flags&core.Alive != 0
	}
	switch {
	case !h.IsValid():
		return false
	case h.Heap != e.heap && how == strong:
		wire.Fail(fmt.Errorf("it refers to %s of another heap", text.A(h.Class.Name)))
	case h.Heap != e.heap:
		return false
	case e.mark(h).ref != 0:
		return true
	case e.zoneOf(h) == outside:
		return hasPath(h)
	case h.Serial > e.newest: // a hook made it, and would make another in each pass
		return true
	}
	if e.survey(); !e.mark(h).reached {
		e.refused = append(e.refused, h)
	}
	return e.mark(h).reached
}

// refTo returns the reference to h, which is saved.
func (e *encoder) refTo(h *core.Header) int64 {
	m := e.mark(h)
	if m.ref == 0 {
		m.ref = e.number(h)
	}
	if m.ref > 0 {
		return int64(m.ref - 1)
	}
	return int64(m.ref)
}

func (e *encoder) number(h *core.Header) int32 {
	if path := e.pathTo(h); path != "" {
		return int32(e.tables.Import(path))
	}
	if len(e.objects) >= e.Limits.Objects {
		wire.Fail(wire.TooMany(e.Limits.Objects))
	}
	e.objects = append(e.objects, h)
	return int32(len(e.objects))
}

// missedWeakTarget reports whether the survey missed an object that a weak
// reference leads to, as it does those that only a hook writes. The pass must then be made again.
func (g *graph) missedWeakTarget() bool {
	return slices.ContainsFunc(g.refused, func(h *core.Header) bool { return g.mark(h).ref != 0 })
}

// survey finds, without calling any hook, the objects that saved properties reach.
func (e *encoder) survey() {
	if e.surveyed {
		return
	}
	depth, queue := e.depth, []*core.Header{e.objects[0]}
	e.surveyed, e.depth, e.mark(queue[0]).reached = true, 0, true
	reach := func(h *core.Header, how strength) {
		if how == strong && h.IsValid() && h.Heap == e.heap && !e.mark(h).reached && e.zoneOf(h) == inside {
			e.mark(h).reached, queue = true, append(queue, h)
		}
	}
	for _, h := range e.known {
		reach(h, strong)
	}
	e.waiting = map[*core.Header][]func(){}
	for i := 0; i < len(queue); i++ {
		for _, resume := range e.waiting[queue[i]] {
			resume()
		}
		for _, p := range e.classCodec(queue[i].Class).props {
			e.walk(p.goType, p.field.Of(queue[i]), reach)
		}
	}
	e.depth, e.waiting = depth, nil
}

// isPlain reports whether a t is sure to hold no reference.
func isPlain(t *core.Type) bool { return t.Flat || t.Kind == core.String || t.Marshaled() }

// walk visits each reference in the value at a that is not nil. h is nil for one that leads to no object.
func (e *encoder) walk(c *goType, a mem.Addr, visit func(h *core.Header, how strength)) {
	switch {
	case isPlain(c.t):
	case c.Kind == wire.Object && !a.Deref().IsNil():
		visit(c.t.Held(a), strong)
	case c.Kind == wire.Weak && *mem.At[core.Weak](a) != core.Weak{}:
		visit(mem.At[core.Weak](a).Get(), weak)
	case c.Kind == wire.Struct, c.Kind == wire.Array,
		(c.Kind == wire.Slice || c.Kind == wire.Map || c.Kind == wire.Pointer || c.Kind == wire.Interface) && !a.Deref().IsNil():
		if e.steps++; e.steps > e.Limits.Size { // shared pointers can make a small value huge
			wire.Fail(wire.TooLarge(e.Limits.Size))
		}
		e.enter()
		e.walkContainer(c, a, visit)
		e.depth--
	}
}

func (e *encoder) walkContainer(c *goType, a mem.Addr, visit func(*core.Header, strength)) {
	switch c.Kind {
	case wire.Struct:
		for _, f := range c.fields {
			e.walk(f.goType, a.Add(f.offset), visit)
		}
	case wire.Array, wire.Slice:
		first, n := c.t.Elements(a)
		for i := 0; i < n && !isPlain(c.t.Elem); i++ {
			e.walk(c.elem, c.t.Elem.Index(first, i), visit)
		}
	case wire.Pointer:
		e.walk(c.elem, a.Deref(), visit)
	case wire.Interface:
		if held := c.t.Dynamic(a); held.Kind == core.Object {
			visit(c.t.Held(a), strong)
		} else {
			e.walk(e.heldType(held), held.Box(c.t.Value(a).Elem()), visit)
		}
	case wire.Map:
		if !isPlain(c.t.Key) || !isPlain(c.t.Elem) {
			e.walkMap(c, a, visit)
		}
	}
}

func (e *encoder) walkMap(c *goType, a mem.Addr, visit func(*core.Header, strength)) {
	buffer, inUse := c.entries(a), false
	for _, i := range buffer.order {
		inUse = e.walkEntry(c, c.t.Key.Index(buffer.keys, i), c.t.Elem.Index(buffer.values, i), visit) || inUse
	}
	if !inUse {
		c.spare = buffer
	}
}

// walkEntry leaves out an entry that may yet be dropped for its key. The survey
// comes back to it if it reaches the key's target, or a chain of them would take a pass each.
func (e *encoder) walkEntry(c *goType, key, value mem.Addr, visit func(*core.Header, strength)) (waits bool) {
	var awaited *core.Header
	dropped := false
	e.walk(c.key, key, func(h *core.Header, how strength) {
		switch {
		case how == strong:
			dropped = dropped || !h.IsValid()
		case !h.IsValid() || h.Heap != e.heap || e.waiting == nil:
			dropped = true
		case e.zoneOf(h) == outside:
			dropped = dropped || !hasPath(h)
		case !e.mark(h).reached:
			awaited = h
		}
	})
	switch {
	case dropped:
	case awaited != nil:
		e.waiting[awaited] = append(e.waiting[awaited], func() { e.walkEntry(c, key, value, visit) })
		return true
	default:
		e.walk(c.key, key, visit)
		e.walk(c.elem, value, visit)
	}
	return false
}
