package gc

import (
	"iter"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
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
	entries []prop.Entry // at index/2: first its key, then its value
}

// roots walks what keeps objects alive by itself, and begins a pass over the heap.
func (w *walker) roots() {
	w.from, w.kind, w.prefix = nil, KindRoot, ""
	for _, h := range slices.SortedFunc(w.heap.Roots(), bySerial) {
		w.found(h)
	}
	w.kind = KindHeld
	for h := range w.heap.Held {
		w.found(h)
	}
	w.kind = KindScript
	if w.heap.Scripts != nil {
		w.heap.Scripts.BeginWalk()
		w.heap.Scripts.TraceRoots(w)
	}
}

// object walks the references of h.
func (w *walker) object(h *core.Header) {
	w.fields(h)
	w.kind = KindScript
	if h.Flags&core.Scripted != 0 && w.heap.Scripts != nil {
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
	w.kind, w.prefix = KindOuter, ""
	if h.Outer != nil {
		w.found(h.Outer)
	}
	w.kind = KindReported
	if h.Class.Hooks&core.AddReferences != 0 {
		if err := addReferences(h, func(obj uobject.Any) { w.Object(core.HeaderOf(obj), "") }); err != nil {
			w.errors = append(w.errors, err)
		}
	}
}

// WantsLabels, Object and Value make a walker the visitor of a script VM.
func (w *walker) WantsLabels() bool { return true }

func (w *walker) Object(h *core.Header, label string) {
	w.prefix = label
	if h != nil {
		w.found(h)
	}
}

func (w *walker) Value(r core.Reach, t *core.Type, a mem.Addr, label string) {
	w.prefix = label
	w.value(planOf(t, r), a)
}

func (w *walker) value(p *plan, a mem.Addr) {
	w.trail = append(w.trail[:0], frame{plan: p, at: a, n: 1})
	for len(w.trail) > 0 {
		f := &w.trail[len(w.trail)-1]
		if f.index == f.n {
			w.trail = w.trail[:len(w.trail)-1]
		} else if current, base := f.current(); f.index == f.n-f.unseen {
			piece := firstPiece(base, f.unseen, current.t.Size)
			f.unseen -= piece
			if !w.visited.add(base, piece, current) {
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
		return f.isMap.key, f.entries[f.index/2].Key
	}
	return f.isMap.elem, f.entries[f.index/2].Value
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

func (w *walker) entries(t *core.Type, a mem.Addr) []prop.Entry {
	if w.sorted {
		return prop.SortedEntries(t, a)
	}
	return prop.Entries(t, a)
}

// here describes the reference that found has just been told of.
func (w *walker) here(to *core.Header) Reference {
	r := Reference{From: handle.PublicObject(w.from), To: handle.PublicObject(to), Kind: w.kind}
	var path prop.Path
	if w.prefix != "" {
		path = append(path, prop.Step{Name: w.prefix})
	}
	for i := range w.trail {
		f := &w.trail[i]
		if f.isMap != nil {
			path = append(path, prop.Step{KeyType: f.isMap.t.Key, Key: f.entries[f.index/2].Key})
			if f.index%2 == 0 && r.Kind == KindField {
				r.Kind = KindKey
			}
		} else if f.indexed {
			path = append(path, prop.Step{Index: f.index})
		}
		current, _ := f.current()
		path = append(path, current.parts[f.next-1].path...)
	}
	r.Path = path.Text(w.heap)
	return r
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
