package gc

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/uobject"
)

// A walker lists references by the marker's plans, and changes nothing. It
// can spell out where it is, but does so only when asked, so that a search of
// a large heap builds few strings. It enters a shared container only once.
type walker struct {
	heap *core.Heap
	// found is told of each object, valid or not, and of any heap.
	found func(to *core.Header)
	// sorted makes the order of a map's entries repeatable, at a cost.
	sorted bool

	from    *core.Header
	kind    Kind
	prefix  string
	trail   []frame // from the object to the current place
	visited visits
	sawMap  bool
	errors  []error
}

// A frame is a place in a run of values, or among a map's keys and values.
type frame struct {
	plan    *plan
	at      mem.Addr
	n       int
	indexed bool // the run is an array or a slice
	index   int
	next    int // part of the current value
	unseen  int // values at the end, which another run may turn out to have visited

	isMap   *part
	entries []mapEntry // at index/2: first its key, then its value
}

type mapEntry struct {
	key, value mem.Addr
	text       string
}

// roots walks what keeps objects alive by itself, and begins a pass over the heap.
func (w *walker) roots() {
	w.from, w.kind, w.prefix = nil, KindRoot, ""
	roots := make([]*core.Header, 0, len(w.heap.Roots))
	for h := range w.heap.Roots {
		roots = append(roots, h)
	}
	slices.SortFunc(roots, bySerial)
	for _, h := range roots {
		w.found(h)
	}
	w.kind = KindHeld
	for _, h := range w.heap.Held {
		w.found(h)
	}
	if w.kind = KindScript; w.heap.Scripts != nil {
		w.heap.Scripts.BeginTrace()
		w.heap.Scripts.TraceRoots(w)
	}
}

// object walks the references of h.
func (w *walker) object(h *core.Header) {
	w.fields(h)
	if w.kind = KindScript; h.Flags&core.Scripted != 0 && w.heap.Scripts != nil {
		w.heap.Scripts.TraceObject(h, w)
	}
}

// fields is object without what the script VM holds.
func (w *walker) fields(h *core.Header) {
	p := classPlanOf(h.Class)
	w.from, w.kind, w.prefix = h, KindField, ""
	w.value(p.whole, h.Addr())
	for i, cell := range p.cells {
		w.prefix = h.Class.Cells[i].Name
		w.value(cell, h.Extra.Cells[i])
	}
	if w.kind, w.prefix = KindOuter, ""; h.Outer != nil {
		w.found(h.Outer)
	}
	if w.kind = KindReported; h.Class.Hooks&core.AddReferences != 0 {
		if err := addReferences(h, func(obj uobject.Any) { w.Object(core.HeaderOf(obj), "") }); err != nil {
			w.errors = append(w.errors, err)
		}
	}
}

// WantsLabels, Object and Value make a walker the visitor of a script VM.
func (w *walker) WantsLabels() bool { return true }

func (w *walker) Object(h *core.Header, label string) {
	if w.prefix = label; h != nil {
		w.found(h)
	}
}

func (w *walker) Value(t *core.Type, a mem.Addr, label string) {
	w.prefix = label
	w.value(planOf(t, true), a)
}

func (w *walker) value(p *plan, a mem.Addr) {
	w.trail = append(w.trail[:0], frame{plan: p, at: a, n: 1})
	for len(w.trail) > 0 {
		f := &w.trail[len(w.trail)-1]
		if f.index == f.n {
			w.trail = w.trail[:len(w.trail)-1]
		} else if current, base := f.current(); f.index == f.n-f.unseen {
			piece := firstPiece(base, f.unseen, current.t.Size)
			if f.unseen -= piece; !w.visited.add(base, piece, current) {
				f.index += piece
			}
		} else if f.next == len(current.parts) {
			f.index, f.next = f.index+1, 0
		} else {
			f.next++
			w.part(&current.parts[f.next-1], base)
		}
	}
}

func (f *frame) current() (*plan, mem.Addr) {
	switch {
	case f.isMap == nil && f.index == 0:
		return f.plan, f.at
	case f.isMap == nil:
		return f.plan, f.plan.t.Index(f.at, f.index)
	case f.index%2 == 0:
		return f.isMap.key, f.entries[f.index/2].key
	}
	return f.isMap.elem, f.entries[f.index/2].value
}

func (w *walker) part(p *part, base mem.Addr) {
	switch a := base.Add(p.offset); p.kind {
	case core.Object:
		w.reference(p.target(a))
	case core.Interface:
		if held := p.t.Dynamic(a); held == nil {
			return
		} else if held.Kind == core.Object {
			w.reference(dataWord(a).Deref())
		} else if contents, at := p.contents(held, a); contents != nil {
			w.enter(frame{plan: contents, at: at, n: 1}, contents.direct || contents.leaf)
		}
	case core.Array:
		w.enter(frame{plan: p.elem, at: a, n: p.t.Len, indexed: true}, true)
	case core.Pointer:
		w.enter(frame{plan: p.elem, at: p.target(a), n: 1}, p.elem.leaf)
	case core.Slice:
		list := a.Slice()
		w.enter(frame{plan: p.elem, at: list.Data, n: list.Len, indexed: true}, p.elem.closed && list.Len <= few)
	case core.Map:
		if !a.Deref().IsNil() && w.visited.add(a.Deref(), -1, p.elem) {
			entries := w.entries(p.t, a)
			w.trail, w.sawMap = append(w.trail, frame{isMap: p, entries: entries, n: 2 * len(entries)}), true
		}
	}
}

func (w *walker) reference(target mem.Addr) {
	if h := core.Sealed(target); h != nil {
		w.found(h)
	}
}

func (w *walker) enter(f frame, small bool) {
	if !small {
		f.unseen = f.n
	}
	if !f.at.IsNil() {
		w.trail = append(w.trail, f)
	}
}

func (w *walker) entries(t *core.Type, a mem.Addr) []mapEntry {
	entries := make([]mapEntry, 0, t.Value(a).Len())
	for key, value := range t.Value(a).Seq2() {
		e := mapEntry{key: t.Key.Box(key), value: t.Elem.Box(value)}
		if w.sorted {
			e.text = w.keyText(t.Key, e.key)
		}
		entries = append(entries, e)
	}
	if w.sorted {
		slices.SortFunc(entries, func(a, b mapEntry) int { return compareText(a.text, b.text) })
	}
	return entries
}

// keyText spells a map's key as [uobject.Get] reads it, if it can read it at all.
func (w *walker) keyText(t *core.Type, a mem.Addr) string {
	var h *core.Header
	switch t.Kind {
	case core.String:
		return strconv.Quote(*mem.At[string](a))
	case core.Int: // not by a String method
		return strconv.FormatInt(t.Value(a).Int(), 10)
	case core.Uint:
		return strconv.FormatUint(t.Value(a).Uint(), 10)
	case core.Float:
		return strconv.FormatFloat(t.Value(a).Float(), 'g', -1, 64)
	case core.Object, core.Interface:
		h = t.Held(a)
	case core.WeakRef:
		if mem.At[core.Weak](a).In(w.heap) {
			h = mem.At[core.Weak](a).Get()
		}
	}
	switch {
	case h != nil && h.Owner() == w.heap:
		return strconv.Quote(h.Path())
	case t.Kind == core.Interface && t.Dynamic(a) != nil:
		if held := t.Dynamic(a); held.Flat || held.Kind == core.String {
			return w.keyText(held, held.Box(t.Value(a).Elem()))
		}
	case t.Flat:
		return fmt.Sprint(t.Value(a))
	}
	return "…"
}

// here describes the reference that found has just been told of.
func (w *walker) here(to *core.Header) Reference {
	var path strings.Builder
	path.WriteString(w.prefix)
	kind := w.kind
	for i := range w.trail {
		f := &w.trail[i]
		if f.isMap != nil {
			path.WriteString("[" + w.keyText(f.isMap.t.Key, f.entries[f.index/2].key) + "]")
			if f.index%2 == 0 && kind == KindField {
				kind = KindKey
			}
		} else if f.indexed {
			path.WriteString("[" + strconv.Itoa(f.index) + "]")
		}
		current, _ := f.current()
		path.WriteString(current.parts[f.next-1].path)
	}
	return Reference{handle.PublicObject(w.from), handle.PublicObject(to), kind, strings.TrimPrefix(path.String(), ".")}
}

// lives reports whether h is of the walker's heap, and has not died. Another heap may be running.
func (w *walker) lives(h *core.Header) bool {
	return !h.IsOverwritten() && h.Owner() == w.heap && h.Exists()
}

// living yields the objects that have not died, suspended ones among them.
func living(heap *core.Heap) iter.Seq[*core.Header] {
	return func(yield func(*core.Header) bool) {
		for h := range heap.Unfreed {
			if h.Exists() && !yield(h) {
				return
			}
		}
	}
}
