package gc

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/uobject"
)

// pieceOfWork is about how many references a marker reads before it can stop.
const pieceOfWork = 512

// A marker finds the objects that the roots reach, and clears references to
// the dead on its way. It works in small pieces, and keeps its memory from one mark to the next.
type marker struct {
	heap    *core.Heap
	trace   core.Trace
	scripts core.Scripts // the heap's, when the mark began
	table   markTable
	containers

	roots   reflect.MapIter
	onRoots bool
	held    [][]*core.Header // not yet shaded
	added   int              // how many of the trace's added objects are shaded
	unusual []uintptr        // scanned objects that hold more than pointers
	inLua   bool             // the VM may have values queued
	edges   []edge

	class *core.Class // the last one met, and its plan
	plan  *classPlan

	overFrames bool
	classes    [64][]*core.Class          // those met, by their plans' bits
	rereading  map[*core.Class]*classPlan // set while confirm reads only some fields

	marked, cleared int
	unsure          bool              // the unmarked may yet be in use, as when a hook has failed
	report          func(uobject.Any) // for AddReferences
	touched         uintptr           // keeps loads that only warm the cache
}

// begin readies a mark, whose table is then to be filled.
func (m *marker) begin(overFrames bool) {
	m.heap.BeginTrace(&m.trace, overFrames)
	m.table.reset(m.heap)
	m.forget()
	m.overFrames, m.scripts = overFrames, m.heap.Scripts
	m.marked, m.cleared, m.added, m.unsure = 0, 0, 0, false
	if m.scripts != nil {
		m.scripts.BeginTrace(overFrames)
	}
}

// end ends a mark. If it is complete, all that it did not reach is unreachable.
func (m *marker) end(complete bool) {
	if m.scripts != nil && m.scripts == m.heap.Scripts {
		m.scripts.EndTrace(complete)
	}
	m.forget()
}

// forget drops what would pin memory, and what a panic has left behind.
func (m *marker) forget() {
	m.containers.reset(m.overFrames)
	m.roots.Reset(reflect.Value{})
	m.scripts, m.class, m.plan, m.rereading = nil, nil, nil, nil
	m.onRoots, m.inLua, m.table.blind = false, false, false
	clear(m.held)
	m.held, m.unusual, m.edges = m.held[:0], m.unusual[:0], m.edges[:0]
	for i, classes := range m.classes {
		clear(classes)
		m.classes[i] = classes[:0]
	}
}

// queueRoots lists what keeps objects alive by itself.
func (m *marker) queueRoots() {
	m.roots.Reset(reflect.ValueOf(m.heap.Roots()))
	m.onRoots = true
	m.held = m.heap.AppendHeld(m.held)
	if m.scripts != nil {
		m.scripts.TraceRoots(m)
		m.inLua = true
	}
}

// scan goes on until nothing is left to read, or until stop says so.
func (m *marker) scan(stop func() bool) (done bool) {
	var objects, pointers batch
	for {
		switch {
		case len(m.pending) > 0:
			m.scanContainers(&pointers)
		case len(m.unusual) > 0:
			m.scanUnusuals(&pointers)
		case m.inLua:
			m.inLua = !m.scripts.Trace(m, pieceOfWork/4)
		case m.onRoots:
			m.shadeRoots()
		case len(m.held) > 0:
			m.shadeHeld()
		case m.table.hasGray() && m.rereading == nil:
			m.table.takeGray(&objects)
			m.marked += int(objects.n)
			m.scanObjects(objects.all(), &pointers)
		default:
			return true
		}
		if stop() {
			return false
		}
	}
}

func never() bool { return false }

func (m *marker) shadeRoots() {
	for i := 0; i < pieceOfWork && m.onRoots; i++ {
		m.onRoots = m.roots.Next()
		if m.onRoots {
			m.shade(mem.AddrAt(m.roots.Key().Pointer()))
		}
	}
}

func (m *marker) shadeHeld() {
	last := len(m.held) - 1
	list := m.held[last]
	piece := min(len(list), pieceOfWork)
	for _, h := range list[:piece] {
		m.shade(h.Addr())
	}
	m.held[last] = list[piece:]
	if piece == len(list) {
		m.held[last], m.held = nil, m.held[:last]
	}
}

// shade marks the object at a, which may be nil or no object. It returns false if that is dead.
func (m *marker) shade(a mem.Addr) (keep bool) {
	return a.IsNil() || m.table.reach(a.Number()) || !m.hasDied(a)
}

// hasDied touches a, which may be nil, no object, or an object of another heap
// that is running on another goroutine.
func (m *marker) hasDied(a mem.Addr) bool {
	h := core.Sealed(a)
	return h != nil && (h.Owner() == m.heap && !h.Exists() || isFreed(h))
}

func isFreed(h *core.Header) bool { return h.Owner() == nil && !h.IsDefault() }

func (m *marker) planFor(class *core.Class) *classPlan {
	if class == m.class {
		return m.plan
	}
	m.class, m.plan = class, m.rereading[class]
	if m.plan == nil {
		m.plan = classPlanOf(class)
	}
	if met := &m.classes[m.plan.bit]; m.overFrames && !slices.Contains(*met, class) {
		*met = append(*met, class)
	}
	return m.plan
}

// scanUnusuals finishes each object before it begins the next, so that only a large container waits for another step.
func (m *marker) scanUnusuals(pointers *batch) {
	for work := 0; work < pieceOfWork && len(m.unusual) > 0 && len(m.pending) == 0; {
		last := len(m.unusual) - 1
		h := objectAt(m.unusual[last])
		m.unusual = m.unusual[:last]
		m.scanUnusual(h)
		work += 8 + m.scanContainers(pointers)
	}
}

// scanUnusual traces what an object holds beyond pointers and slices of them.
func (m *marker) scanUnusual(h *core.Header) {
	if h.IsOverwritten() {
		panic(core.ErrOverwritten)
	}
	p := m.planFor(h.Class)
	m.scanParts(p.others, h.Addr(), inPlace)
	for i, cell := range p.cells {
		m.scanParts(cell.parts, h.Extra.Cells[i], inPlace)
	}
	if m.table.blind {
		return
	}
	if h.Class.Hooks&core.AddReferences != 0 && h.Exists() {
		m.askHook(h)
	}
	for target := range h.Kept {
		m.Object(target, "")
	}
}

func (m *marker) askHook(h *core.Header) {
	newest := m.heap.Newest()
	err := addReferences(h, m.report)
	if err == nil && m.heap.Newest() != newest {
		err = errors.New("an AddReferences hook made an object")
	}
	if err != nil {
		m.unsure = true
		m.heap.Report(fmt.Errorf("%w, so only destroyed objects were freed", err))
	}
}

func addReferences(h *core.Header, report func(uobject.Any)) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = core.PanicError(h, "AddReferences", cause)
		}
	}()
	h.Self().(interface{ AddReferences(func(uobject.Any)) }).AddReferences(report)
	return nil
}

// WantsLabels, Object and Value make a marker the visitor of a script VM.
func (m *marker) WantsLabels() bool { return false }

func (m *marker) Object(h *core.Header, _ string) { m.shade(h.Addr()) }

func (m *marker) Value(r core.Reach, t *core.Type, a mem.Addr, _ string) {
	if !t.Flat {
		m.scanParts(planOf(t, r).parts, a, inPlace)
	}
}
