package gc

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/uobject"
)

const (
	batchSize   = 32  // objects whose cache misses overlap
	maxEdges    = 512 // pointers gathered before they are looked up
	maxPointers = 128 // of one object, on the fast path
	pointerSize = bits.UintSize / 8
)

// A marker finds the objects that the roots reach, and clears references to
// the dead on its way. It keeps its memory from one mark to the next.
type marker struct {
	heap  *core.Heap
	table markTable
	// gray is the objects that are marked and not yet scanned. As numbers they
	// cost no write barrier, and pin nothing afterwards.
	gray []uintptr
	containers

	epoch           uint64
	marked, cleared int
	unsure          bool              // a hook has failed, so the unmarked may yet be in use
	report          func(uobject.Any) // for AddReferences
	touched         uintptr           // keeps the loads that only warm the cache
}

// mark runs the atomic part of a collection, and counts the objects left unmarked.
func (m *marker) mark() (unreached int) {
	heap := m.heap
	heap.InHook = true
	defer func() { heap.InHook = false }()
	live, newest := m.table.fill(heap), heap.Serial
	m.epoch, m.gray, m.marked, m.cleared, m.unsure = core.Epoch.Load(), m.gray[:0], 0, 0, false
	m.containers.reset()

	for root := range heap.Roots {
		m.shade(root.Addr())
	}
	for _, held := range heap.Held {
		m.shade(held.Addr())
	}
	if heap.Scripts != nil {
		heap.Scripts.BeginTrace()
		heap.Scripts.TraceRoots(m)
	}
	for m.scanContainers(); len(m.gray) > 0; m.scanContainers() {
		m.scanObjects()
	}
	m.clearStale(0)

	if heap.Serial != newest {
		m.fail(errors.New("an AddReferences hook made an object"))
	}
	if cap(m.gray) > 4*live+4096 {
		m.gray = nil
	}
	return live - m.marked
}

// destroyUnmarked ends the lives of the count unmarked objects, in the order of their slots.
func (m *marker) destroyUnmarked(count int) {
	m.heap.Doomed = slices.Grow(m.heap.Doomed, count)
	for _, chunk := range m.heap.Chunks {
		for i := range chunk {
			if slot := &chunk[i]; slot.IsLive() && m.table.state(slot.Object.Addr().Number()) == unmarked {
				slot.Object.Destroy()
			}
		}
	}
}

// shade marks the object at a, which may be nil or no object. It returns false if that is dead.
func (m *marker) shade(a core.Addr) (keep bool) {
	address := a.Number()
	if address == 0 {
		return true
	}
	word, shift := m.table.word(address), stateShift(address)
	switch *word >> shift & 3 {
	case unmarked:
		*word &^= 1 << shift
		m.gray = append(m.gray, address)
	case dead:
		return false
	case absent:
		return !isFreed(a)
	}
	return true
}

func (m *marker) isDead(a core.Addr) bool {
	state := m.table.state(a.Number())
	return state == dead || state == absent && isFreed(a)
}

// isFreed reads only what is safe while a's own heap runs on another goroutine.
func isFreed(a core.Addr) bool {
	h := core.Sealed(a)
	return h != nil && h.Owner() == nil && h.Serial != 0 // a default object has no serial
}

// scanObjects empties the gray stack, a batch at a time. Each pass over a
// batch is a short loop of independent loads, so that their misses overlap.
func (m *marker) scanObjects() {
	var (
		objects [batchSize]*core.Header
		plans   [batchSize]*classPlan
		edges   edgeBuffer
	)
	for len(m.gray) > 0 {
		n := min(len(m.gray), batchSize)
		batch, touched := m.gray[len(m.gray)-n:], uintptr(0)
		m.gray, m.marked = m.gray[:len(m.gray)-n], m.marked+n
		for i, address := range batch {
			objects[i] = core.At[core.Header](core.AddrAt(address))
			touched += uintptr(objects[i].Flags) + core.AddrOf(objects[i].Class).Number()
		}
		unusual := false
		for i, h := range objects[:n] {
			p, _ := h.Class.Trace.Load().(*classPlan)
			if !p.isFor(h.Class, m.epoch) {
				p = classPlanOf(h.Class)
			}
			plans[i], touched = p, touched+h.Addr().Add(p.last).Deref().Number()
			unusual = unusual || p.unusual || h.Flags&core.Scripted != 0
		}
		m.touched = touched
		m.gather(&edges, objects[:n], plans[:n])
		for i := 0; i < n && unusual; i++ {
			m.scanUnusual(objects[i], plans[i])
		}
	}
}

// An edgeBuffer holds the addresses of pointers that are not nil.
type edgeBuffer [maxEdges]uintptr

// put stores an edge at index n, and counts it unless it is nil. It has no
// branch, since which pointers are nil is hard to predict.
func (edges *edgeBuffer) put(n uint, edge core.Addr) uint {
	edges[n%maxEdges] = edge.Number()
	target := edge.Deref().Number()
	return n + uint((target|-target)>>(bits.UintSize-1))
}

// gather follows the pointers and the slices of pointers of a batch.
func (m *marker) gather(edges *edgeBuffer, objects []*core.Header, plans []*classPlan) {
	n := uint(0)
	for i, h := range objects {
		if n > maxEdges-maxPointers {
			m.follow(edges[:n])
			n = 0
		}
		for _, offset := range plans[i].pointers {
			n = edges.put(n, h.Addr().Add(offset))
		}
	}
	for i, h := range objects {
		for _, offset := range plans[i].slices {
			list := h.Addr().Add(offset).Slice()
			if list.Len > few && !m.firstVisit(list.Data, list.Len, nil) {
				continue
			}
			for j := range uintptr(list.Len) {
				if n == maxEdges {
					m.follow(edges[:n])
					n = 0
				}
				n = edges.put(n, list.Data.Add(j*pointerSize))
			}
		}
	}
	m.follow(edges[:n])
}

// follow is shade for many edges, with no branch on whether a target is marked already.
func (m *marker) follow(edges []uintptr) {
	top, odd := len(m.gray), 0
	gray := slices.Grow(m.gray, len(edges))[:top+len(edges)]
	pages, states := m.table.pages, m.table.states
	for _, edge := range edges {
		address := core.AddrAt(edge).Deref().Number()
		word := &states[entry(pages, address>>pageShift)*wordsPerPage+address>>wordShift%wordsPerPage]
		shift := stateShift(address)
		state := *word >> shift
		if state&marked == 0 {
			edges[odd] = edge
			odd++
			continue
		}
		*word &^= 1 << shift
		gray[top] = address
		top += int(state & 1)
	}
	m.gray = gray[:top]
	for _, edge := range edges[:odd] {
		if a := core.AddrAt(edge); m.isDead(a.Deref()) {
			a.SetPointer(core.Addr{})
			m.cleared++
		}
	}
}

// scanUnusual traces what an object holds beyond pointers and slices of them.
func (m *marker) scanUnusual(h *core.Header, p *classPlan) {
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
	m.heap.Errors = append(m.heap.Errors, fmt.Errorf("%w, so only destroyed objects were freed", err))
}

// WantsLabels, Object and Value make a marker the visitor of a script VM.
func (m *marker) WantsLabels() bool { return false }

func (m *marker) Object(h *core.Header, _ string) { m.shade(h.Addr()) }

func (m *marker) Value(t *core.Type, a core.Addr, _ string) {
	if !t.Flat {
		m.scanCopy(planOf(t, true), a)
	}
}
