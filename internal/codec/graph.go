package codec

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
)

// A graph decides which objects go into a file, and numbers them as they are met.
type graph struct {
	e       *encoder
	heap    *core.Heap
	objects []*core.Header
	home    *core.Header // the root's outermost object
	// marks mirrors the heap's table, but only the chunks that the save touches.
	marks  []*[core.ChunkSize]mark
	newest uint64 // the heap's serial when the save began
	// isSavedMember is set once the save has met an instance, whose members need no rows.
	isSavedMember func(*core.Header) bool

	// A weak reference is saved if its target is, which the first one finds out by looking ahead.
	lookedAhead bool
	known       []*core.Header // what an earlier pass saved
	// waiting has the map entries that are saved only if a weak key's target is.
	waiting map[*core.Header][]func()
	refused []*core.Header // the targets of weak references that were written as nil
}

type mark struct {
	ref       int32 // 1 + the object's index, or its import's reference, or 0
	side      side
	reachable bool // as looking ahead has found
}

// has reports whether h is in the file, or is one of its imports, so far.
func (g *graph) has(h *core.Header) bool {
	return g.mark(h).ref != 0 || g.isSavedMember != nil && g.isSavedMember(h)
}

// A side says whether an object can go into the file.
type side uint8

const (
	undecided side = iota
	inside
	outside // written as a path
)

// begin numbers the root. known is what an earlier pass saved.
func (g *graph) begin(e *encoder, root *core.Header, known []*core.Header) {
	*g = graph{e: e, heap: root.Heap, home: root.Outermost(), newest: root.Heap.Newest(), known: known}
	g.mark(root).side = inside
	g.refTo(root)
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

// sideOf remembers its answer for all of h's outers, so that a deep tree is climbed once.
func (g *graph) sideOf(h *core.Header) side {
	top := h
	for g.mark(top).side == undecided && top.Outer != nil {
		top = top.Outer
		if top.IsOverwritten() { // its outers may form a cycle
			wire.Fail(core.ErrOverwritten)
		}
	}
	m := g.mark(top)
	if m.side == undecided {
		m.side = inside
		if g.e.InnerOnly || g.isOtherAsset(top) || standsFor(top) != "" {
			m.side = outside
		}
	}
	for ; h != top; h = h.Outer {
		g.mark(h).side = m.side
	}
	return m.side
}

func (g *graph) isOtherAsset(top *core.Header) bool {
	return top.Flags&core.Asset != 0 && top != g.home
}

func hasPath(h *core.Header) bool {
	if standsFor(h) != "" {
		return true
	}
	for h != nil && h.Flags&core.Named != 0 {
		h = h.Outer
	}
	return h == nil
}

// pathTo returns the path that h is written as, or "" if it goes in the file.
func (g *graph) pathTo(h *core.Header) string {
	if g.sideOf(h) == inside {
		return ""
	}
	if !hasPath(h) {
		wire.Fail(fmt.Errorf("it refers to %s, which is outside the file and so is saved as its path, but that has an automatic name in it; name each object of the path", h.Path()))
	}
	return pathOf(h)
}

func pathOf(h *core.Header) string {
	if path := standsFor(h); path != "" {
		return path
	}
	return h.Path()
}

func (g *graph) isSaved(h *core.Header, how strength) bool {
	switch {
	case !h.IsValid():
		if h != nil && how == strong && g.e.Strict {
			g.checkNotUnloaded(h)
		}
		return false
	case h.Heap != g.heap && how == strong:
		wire.Fail(fmt.Errorf("it refers to %s of another heap", text.A(h.Class.Name)))
	case h.Heap != g.heap, h.IsHidden():
		return false
	case how == strong, g.has(h):
		return true
	case g.sideOf(h) == outside:
		return hasPath(h)
	case h.Serial > g.newest: // a hook made it, and would make another in each pass
		return true
	}
	g.lookAhead()
	if !g.mark(h).reachable {
		g.refused = append(g.refused, h)
	}
	return g.mark(h).reachable
}

// checkNotUnloaded refuses a reference into a destroyed asset: its file may well still be there.
func (g *graph) checkNotUnloaded(dead *core.Header) {
	if top := dead.Outermost(); g.isOtherAsset(top) && !top.Exists() {
		wire.Fail(fmt.Errorf("%w: it refers to %s, which was destroyed, and would be saved as nil; load that again and assign it, or assign nil",
			ErrWouldLoseData, text.Safe(dead.Path())))
	}
}

func (g *graph) link(h *core.Header, how strength) (ref int64, saved bool) {
	isCommon := how == strong && h.IsValid() && h.Heap == g.heap && !h.IsHidden()
	if !isCommon && !g.isSaved(h, how) {
		return 0, false
	}
	return g.refTo(h), true
}

// refTo returns the reference to h, which is saved.
func (g *graph) refTo(h *core.Header) int64 {
	m := g.mark(h)
	if m.ref == 0 {
		m.ref = g.number(h)
	}
	if m.ref > 0 {
		return int64(m.ref - 1)
	}
	return int64(m.ref)
}

func (g *graph) number(h *core.Header) int32 {
	if g.sideOf(h) == outside {
		return int32(g.e.tables.Import(g.pathTo(h)))
	}
	if len(g.objects) >= g.e.Limits.Objects {
		wire.Fail(wire.TooMany(g.e.Limits.Objects))
	}
	g.objects = append(g.objects, h)
	return int32(len(g.objects))
}

func (g *graph) expect(n int) {
	g.objects = slices.Grow(g.objects, min(n, max(g.heap.Len()-len(g.objects), 0)))
}

// numberKeys numbers the oldest first. A load keeps that order of age, so a second save matches the first.
func (g *graph) numberKeys(objects []*core.Header) {
	fresh := slices.DeleteFunc(objects, func(h *core.Header) bool { return g.mark(h).ref != 0 })
	slices.SortFunc(fresh, func(a, b *core.Header) int {
		return cmp.Or(cmp.Compare(g.pathTo(a), g.pathTo(b)), cmp.Compare(a.Serial, b.Serial))
	})
	for _, h := range fresh {
		g.refTo(h)
	}
}

func (g *graph) rank(h *core.Header) int32 {
	if h.Heap != g.heap {
		return 0
	}
	return g.mark(h).ref
}

// missedWeakTarget reports whether looking ahead missed an object that a weak
// reference leads to, as it does those that only a hook writes. The pass must then be made again.
func (g *graph) missedWeakTarget() bool {
	return slices.ContainsFunc(g.refused, g.has)
}

// lookAhead marks the objects that saved properties reach.
func (g *graph) lookAhead() {
	if g.lookedAhead {
		return
	}
	g.lookedAhead, g.waiting = true, map[*core.Header][]func(){}
	e, depth := g.e, g.e.depth
	e.depth, e.walkEntry = 0, g.walkEntry
	var queue []*core.Header
	reach := func(h *core.Header, how strength) {
		if how == strong && h.IsValid() && h.Heap == g.heap && !h.IsHidden() && !g.mark(h).reachable && g.sideOf(h) == inside {
			g.mark(h).reachable, queue = true, append(queue, h)
		}
	}
	reach(g.objects[0], strong)
	for _, h := range g.known {
		reach(h, strong)
	}
	for i := 0; i < len(queue); i++ {
		for _, resume := range g.waiting[queue[i]] {
			resume()
		}
		for _, p := range e.classCodec(classKey{class: queue[i].Class, saveGame: e.SaveGame}).props {
			e.walk(p.goType, p.field.Of(queue[i]), reach)
		}
	}
	e.depth, e.walkEntry, g.waiting = depth, nil, nil
}

// walkEntry leaves out an entry that may yet be dropped for its key. It comes
// back to it once the key's target is reached, or a chain of them would take a pass each.
func (g *graph) walkEntry(c *goType, key, value mem.Addr, visit visitor) (later bool) {
	var awaited *core.Header
	dropped := false
	g.e.walk(c.key, key, func(h *core.Header, how strength) {
		switch {
		case how == strong:
			dropped = dropped || !h.IsValid()
		case !h.IsValid() || h.Heap != g.heap:
			dropped = true
		case g.sideOf(h) == outside:
			dropped = dropped || !hasPath(h)
		case !g.mark(h).reachable:
			awaited = h
		}
	})
	switch {
	case dropped:
	case awaited != nil:
		g.waiting[awaited] = append(g.waiting[awaited], func() { g.walkEntry(c, key, value, visit) })
		return true
	default:
		g.e.walk(c.key, key, visit)
		g.e.walk(c.elem, value, visit)
	}
	return false
}
