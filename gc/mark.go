package gc

import (
	"errors"
	"fmt"
	"math"
	"runtime"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/uobject"
)

// A marker finds the objects that the roots reach, and clears references to
// the dead on its way. It keeps its memory from one mark to the next.
type marker struct {
	heap    *core.Heap
	table   markTable
	scanner scanner
	crew    crew
	containers

	marked, cleared int
	serial          bool              // use no helpers
	unsure          bool              // a hook has failed, so the unmarked may yet be in use
	report          func(uobject.Any) // for AddReferences
}

// mark runs the atomic part of a collection, and counts the objects left unmarked.
func (m *marker) mark() (unreached int) {
	heap := m.heap
	live, newest := m.table.fill(heap), heap.Newest()
	m.marked, m.cleared, m.unsure = 0, 0, false
	m.containers.reset()

	for root := range heap.Roots() {
		m.shade(root.Addr())
	}
	for held := range heap.Held {
		m.shade(held.Addr())
	}
	if heap.Scripts != nil {
		heap.Scripts.BeginTrace()
		heap.Scripts.TraceRoots(m)
	}
	m.scan()
	m.clearStale(0)

	if heap.Newest() != newest {
		m.fail(errors.New("an AddReferences hook made an object"))
	}
	return live - m.marked
}

// destroyUnmarked ends the lives of the count unmarked objects, in the order of their slots.
func (m *marker) destroyUnmarked(count int) {
	m.heap.ExpectDeaths(count)
	for _, chunk := range m.heap.Chunks() {
		for i := range chunk {
			if slot := &chunk[i]; slot.IsLive() && m.table.isWhite(slot.Object.Addr().Number()) {
				if slot.Object.IsOverwritten() {
					panic(core.ErrOverwritten)
				}
				slot.Object.Destroy()
			}
		}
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

// isFreed tells a freed object from a default object, which has no serial.
func isFreed(h *core.Header) bool { return h.Owner() == nil && !h.IsDefault() }

// scan goes on until nothing is gray.
func (m *marker) scan() {
	var objects batch
	var loose looseEdges
	m.scanner.reset()
	table, helpers := &m.table, 0
	if table.used >= minCrewPages && !m.serial {
		helpers = min(runtime.GOMAXPROCS(0)-1, maxHelpers)
	}
	for m.scanQueues(); table.waiting() > 0; m.scanQueues() {
		if helpers > 0 && table.waiting() >= minRoundPages {
			for _, h := range m.crew.round(&m.scanner, helpers) {
				m.takeEdges(&h.scanner)
				m.scanner.long, h.long = append(m.scanner.long, h.long...), h.long[:0]
				m.scanner.unusual, h.unusual = append(m.scanner.unusual, h.unusual...), h.unusual[:0]
			}
		} else {
			table.head = m.scanner.scanPages(table.head, table.tail, &objects, &loose)
		}
		m.takeEdges(&m.scanner)
		m.scanLeftovers(&loose)
	}
}

// scanQueues reads what scripts and containers have waiting.
func (m *marker) scanQueues() {
	if m.heap.Scripts != nil {
		m.heap.Scripts.Trace(m, math.MaxInt)
	}
	m.scanContainers()
}

// takeEdges marks what a scanner's edges lead to, and clears those to the dead.
func (m *marker) takeEdges(s *scanner) {
	if s.overwritten {
		panic(core.ErrOverwritten)
	}
	for _, e := range s.edges {
		if !m.table.reach(e.target) && m.hasDied(mem.AddrAt(e.at).Deref()) {
			mem.AddrAt(e.at).SetPointer(mem.Addr{})
			m.cleared++
		}
	}
	m.marked += s.scanned
	s.edges, s.scanned = s.edges[:0], 0
}

// scanLeftovers does what scanners can't. Hooks come last, since they might move what was found by address.
func (m *marker) scanLeftovers(loose *looseEdges) {
	s := &m.scanner
	for _, at := range s.long {
		list := *mem.AddrAt(at).Slice()
		for i, piece := 0, 0; i < list.Len; i += piece {
			first := list.Data.Add(uintptr(i) * pointerSize)
			if piece = firstPiece(first, list.Len-i, pointerSize); m.visited.add(first, piece, nil) {
				m.scanPointers(first, piece, loose)
			}
		}
	}
	unusual := s.unusual
	s.long, s.unusual = s.long[:0], s.unusual[:0]
	for _, address := range unusual {
		m.scanUnusual(objectAt(address))
	}
}

func (m *marker) scanPointers(first mem.Addr, n int, loose *looseEdges) {
	for i := range n {
		if loose.add(first.Number() + uintptr(i)*pointerSize); loose.n == maxBatch || i == n-1 {
			m.scanner.flush(loose)
			m.takeEdges(&m.scanner)
		}
	}
}

// scanUnusual traces what an object holds beyond pointers and slices of them.
func (m *marker) scanUnusual(h *core.Header) {
	p := classPlanOf(h.Class)
	m.scanParts(p.others, h.Addr())
	for i, cell := range p.cells {
		m.scanParts(cell.parts, h.Extra.Cells[i])
	}
	if h.Class.Hooks&core.AddReferences != 0 {
		if err := addReferences(h, m.report); err != nil {
			m.fail(err)
		}
	}
	if h.Flags&core.Scripted != 0 && m.heap.Scripts != nil {
		m.heap.Scripts.TraceObject(h, m)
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

func (m *marker) fail(err error) {
	m.unsure = true
	m.heap.Report(fmt.Errorf("%w, so only destroyed objects were freed", err))
}

// WantsLabels, Object and Value make a marker the visitor of a script VM.
func (m *marker) WantsLabels() bool { return false }

func (m *marker) Object(h *core.Header, _ string) { m.shade(h.Addr()) }

func (m *marker) Value(r core.Reach, t *core.Type, a mem.Addr, _ string) {
	if !t.Flat {
		m.scanCopy(planOf(t, r), a)
	}
}
