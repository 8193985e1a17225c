package gc

import (
	"iter"
	"maps"
	"math"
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
	// foundFake, if set, is told of each struct literal or copy that a field holds in place of an object.
	foundFake func(*core.Header)
	// sorted makes the order of a map's entries repeatable, at a cost.
	sorted bool

	from    *core.Header
	kind    Kind
	label   string  // a script's words for the place
	trail   []frame // from the object to the current place
	visited visits
	sawMap  bool
	inLua   bool // the script VM may have values queued
	errors  []error
}

// A frame is a place in a run of values, or in a map.
type frame struct {
	plan    *plan
	at      mem.Addr
	name    string // of a script's property
	n       int
	indexed bool // the run is an array or a slice
	index   int  // in a map, 0 at the entry's key and 1 at its value
	next    int  // part of the current value
	unseen  int  // values at the end, which another run may turn out to have visited

	isMap     *part
	entry     prop.Entry
	nextEntry func() (prop.Entry, bool)
}

// roots walks what keeps objects alive by itself, and begins a pass over the heap.
func (w *walker) roots() {
	w.beginRoots()
	w.advanceScripts(math.MaxInt)
}

// beginRoots is roots, but leaves the scripts' to advanceScripts.
func (w *walker) beginRoots() {
	w.from, w.kind, w.label = nil, KindRoot, ""
	for _, h := range slices.SortedFunc(maps.Keys(w.heap.Roots()), bySerial) {
		w.found(h)
	}
	w.kind = KindHeld
	for _, h := range slices.Concat(w.heap.AppendHeld(nil)...) {
		w.found(h)
	}
	w.kind = KindScript
	if w.heap.Scripts != nil {
		w.heap.Scripts.BeginWalk()
		w.heap.Scripts.TraceRoots(w)
		w.inLua = true
	}
}

// stepScripts walks a few of the script VM's values, and returns the work that is then left.
func (w *walker) stepScripts(work int) (left int) {
	const values, cost = 8, 32 // a label takes far longer than a field
	w.advanceScripts(values)
	return work - cost
}

// advanceScripts walks about work of the values that the script VM has queued.
func (w *walker) advanceScripts(work int) {
	w.inLua = w.inLua && w.heap.Scripts != nil && !w.heap.Scripts.Trace(w, work)
}

// object walks the references of h.
func (w *walker) object(h *core.Header) {
	w.fields(h)
	w.beginScriptState()
	w.advanceScripts(math.MaxInt)
}

// fields is object without what the script VM holds.
func (w *walker) fields(h *core.Header) {
	w.begin(h)
	w.advance(math.MaxInt)
	w.others()
}

// begin queues the properties of h for advance.
func (w *walker) begin(h *core.Header) {
	p := classPlanOf(h.Class)
	w.from, w.kind, w.label, w.trail = h, KindField, "", w.trail[:0]
	for i, cell := range slices.Backward(p.cells) {
		w.trail = append(w.trail, frame{plan: cell, at: h.Extra.Cells[i], name: h.Class.Cells[i].Name, n: 1})
	}
	w.trail = append(w.trail, frame{plan: p.whole, at: h.Addr(), n: 1})
}

// others walks the outer of the current object, and what its hook reports.
func (w *walker) others() {
	h := w.from
	w.kind = KindOuter
	if h.Outer != nil {
		w.found(h.Outer)
	}
	w.kind = KindReported
	for target := range h.Kept {
		w.found(target)
	}
	if h.Class.Hooks&core.AddReferences != 0 {
		if err := addReferences(h, func(obj uobject.Any) { w.Object(core.HeaderOf(obj), "") }); err != nil {
			w.errors = append(w.errors, err)
		}
	}
}

func (w *walker) beginScriptState() {
	w.kind = KindScript
	if w.from.Flags&core.Scripted != 0 && w.heap.Scripts != nil {
		w.heap.Scripts.TraceObject(w.from, w)
		w.inLua = true
	}
}

// WantsLabels, Object and Value make a walker the visitor of a script VM.
func (w *walker) WantsLabels() bool { return true }

func (w *walker) Object(h *core.Header, label string) {
	w.label = label
	if h != nil {
		w.found(h)
	}
}

func (w *walker) Value(r core.Reach, t *core.Type, a mem.Addr, label string) {
	w.label, w.trail = label, append(w.trail, frame{plan: planOf(t, r), at: a, n: 1})
	w.advance(math.MaxInt)
}

// advance takes at most so many steps along the trail, and returns how many it did not need.
func (w *walker) advance(steps int) (left int) {
	for ; steps > 0 && len(w.trail) > 0; steps-- {
		f := &w.trail[len(w.trail)-1]
		if f.index == f.n {
			if !f.takeEntry() {
				w.trail = w.trail[:len(w.trail)-1]
			}
			continue
		}
		switch current, base := f.current(); {
		case f.index == f.n-f.unseen:
			piece := firstPiece(base, f.unseen, current.t.Size)
			f.unseen -= piece
			if !w.visited.add(base, piece, current) {
				f.index += piece
			}
		case f.next == len(current.parts):
			f.index, f.next = f.index+1, 0
		default:
			f.next++
			w.part(&current.parts[f.next-1], base)
		}
	}
	return steps
}

// takeEntry moves on to a map's next entry, if the frame is in a map that has one.
func (f *frame) takeEntry() (found bool) {
	if f.isMap != nil {
		f.entry, found = f.nextEntry()
		f.index, f.n = 0, 2
	}
	return found
}

func (f *frame) current() (*plan, mem.Addr) {
	switch {
	case f.isMap == nil && f.index == 0:
		return f.plan, f.at
	case f.isMap == nil:
		return f.plan, f.plan.t.Index(f.at, f.index)
	case f.index == 0:
		return f.isMap.key, f.entry.Key
	}
	return f.isMap.elem, f.entry.Value
}

func (w *walker) part(p *part, base mem.Addr) {
	switch a := base.Add(p.offset); p.kind {
	case core.Object:
		w.reference(p.target(a))
	case core.Interface:
		w.enterInterface(p, a)
	case core.Array:
		w.enter(frame{plan: p.elem, at: a, n: p.t.Len, indexed: true}, true)
	case core.Pointer:
		w.enter(frame{plan: p.elem, at: p.target(a), n: 1}, p.elem.leaf)
	case core.Slice:
		list := a.Slice()
		w.enter(frame{plan: p.elem, at: list.Data, n: list.Len, indexed: true}, p.elem.closed && list.Len <= few)
	case core.Map:
		if !a.Deref().IsNil() && w.visited.add(a.Deref(), -1, p.elem) {
			w.trail, w.sawMap = append(w.trail, frame{isMap: p, nextEntry: w.entries(p.t, a)}), true
		}
	}
}

func (w *walker) enterInterface(p *part, a mem.Addr) {
	held := p.t.Dynamic(a)
	if held == nil {
		return
	}
	if held.Kind == core.Object {
		w.reference(dataWord(a).Deref())
		return
	}
	contents, at := p.contents(held, a)
	if contents == nil {
		return
	}
	if contents.direct { // by the next step, the interface itself may hold another type
		at = mem.AddrOf(new(at.Deref()))
	}
	w.enter(frame{plan: contents, at: at, n: 1}, contents.direct || contents.leaf)
}

func (w *walker) reference(target mem.Addr) {
	if h := core.Sealed(target); h != nil {
		w.found(h)
	} else if w.foundFake != nil && !target.IsNil() {
		w.foundFake(mem.At[core.Header](target))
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

// entries returns a function that gives the entries of the map at a, one at each call.
func (w *walker) entries(t *core.Type, a mem.Addr) func() (prop.Entry, bool) {
	if !w.sorted {
		return prop.NextEntry(t, a)
	}
	rest := prop.SortedEntries(t, a)
	return func() (e prop.Entry, found bool) {
		if len(rest) > 0 {
			e, rest, found = rest[0], rest[1:], true
		}
		return e, found
	}
}

// here describes the reference that found has just been told of.
func (w *walker) here(to *core.Header) Reference {
	r := Reference{From: handle.PublicObject(w.from), To: handle.PublicObject(to), Kind: w.kind}
	var path prop.Path
	if w.label != "" {
		path = append(path, prop.Step{Name: w.label})
	}
	for i := range w.trail {
		f := &w.trail[i]
		if f.next == 0 { // a script's property that waits its turn
			continue
		}
		if f.name != "" {
			path = append(path, prop.Step{Name: f.name})
		}
		if f.isMap != nil {
			path = append(path, prop.Step{KeyType: f.isMap.t.Key, Key: f.entry.Key})
			if f.index == 0 && r.Kind == KindField {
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
