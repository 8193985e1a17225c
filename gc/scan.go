package gc

import (
	"runtime"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// This file reads objects' pointers and short slices of pointers, which is most
// of a mark's time. It works on batches, so that cache misses overlap.

const (
	minBatch = 128
	maxBatch = 2 * objectsPerPage
	minRun   = 8 // objects of one class that are worth a pass for each field
)

// A batch holds addresses. As numbers they cost no write barrier, and pin
// nothing, so none outlasts the step that found it.
type batch struct {
	at [maxBatch]uintptr
	n  uint
}

func (b *batch) add(address uintptr) {
	b.at[b.n%maxBatch] = address
	b.n++
}

func (b *batch) all() []uintptr { return b.at[:b.n] }

func objectAt(address uintptr) *core.Header { return mem.At[core.Header](mem.AddrAt(address)) }

// scanObjects traces a batch of objects by their plans, and queues those that hold more than pointers.
func (m *marker) scanObjects(objects []uintptr, pointers *batch) {
	flags := m.warm(objects)
	if m.rereading == nil { // the heap tells the trace of each move
		m.meetOuters(objects)
	}
	if flags&core.Scripted != 0 && m.scripts != nil && m.rereading == nil && !m.table.blind {
		m.queueScripted(objects)
	}
	// The objects of a page are of one size, so they often come in runs of one class.
	for len(objects) > 0 {
		class, n := objectAt(objects[0]).Class, 1
		for n < len(objects) && objectAt(objects[n]).Class == class {
			n++
		}
		run, p := objects[:n], m.planFor(class)
		m.scanRun(run, p, pointers)
		if p.unusual || flags&core.Keeping != 0 && m.rereading == nil {
			m.unusual = append(m.unusual, run...)
		}
		if m.overFrames && m.rereading == nil {
			m.notePages(run, p.bit)
		}
		objects = objects[n:]
	}
	m.flush(pointers)
}

func (m *marker) queueScripted(objects []uintptr) {
	for _, address := range objects {
		if h := objectAt(address); h.Flags&core.Scripted != 0 {
			m.scripts.TraceObject(h, m)
		}
	}
	m.inLua = true
}

var outerOffset = core.OuterOffset()

// meetOuters clears nothing. An object that died during the mark may have a dead outer, which freeing needs.
func (m *marker) meetOuters(objects []uintptr) {
	m.sift(objects, outerOffset)
	for _, e := range m.edges {
		m.table.reach(e.target)
	}
	m.edges = m.edges[:0]
}

// warm reads the headers in a short loop of independent loads, and returns all their flags.
func (m *marker) warm(objects []uintptr) (flags core.Flags) {
	var classes uintptr // the class may be in another cache line than the flags
	var faults uintptr
	for _, address := range objects {
		faults |= objectAt(address).SealFault()
		flags |= objectAt(address).Flags
		classes |= mem.AddrOf(objectAt(address).Class).Number()
	}
	m.touched = classes
	if faults != 0 {
		panic(core.ErrOverwritten)
	}
	if flags&core.Suspect != 0 && !m.table.blind {
		for _, address := range objects {
			objectAt(address).Acquit()
		}
	}
	return flags
}

// scanRun sifts a long run one field at a time. The pointers of a short run,
// and the elements of slices, are gathered to be sifted together.
func (m *marker) scanRun(run []uintptr, p *classPlan, pointers *batch) {
	for _, offset := range p.pointers {
		if len(run) >= minRun {
			m.sift(run, offset)
			continue
		}
		m.makeRoom(pointers)
		for _, address := range run {
			pointers.add(address + offset)
		}
	}
	for _, offset := range p.slices {
		for _, address := range run {
			field := mem.AddrAt(address + offset)
			list := *field.Slice()
			if list.Len > few {
				m.enterSlice(nil, field, field)
				continue
			}
			m.makeRoom(pointers)
			for i := range uintptr(list.Len) {
				pointers.add(list.Data.Number() + i*mem.PointerSize)
			}
		}
	}
}

// scanPointers traces n object pointers that lie side by side.
func (m *marker) scanPointers(first mem.Addr, n int, pointers *batch) {
	for i := range uintptr(n) {
		m.makeRoom(pointers)
		pointers.add(first.Number() + i*mem.PointerSize)
	}
	m.flush(pointers)
	runtime.KeepAlive(first)
}

// makeRoom makes room for a few more addresses of pointers.
func (m *marker) makeRoom(pointers *batch) {
	if pointers.n > maxBatch-few {
		m.flush(pointers)
	}
}

func (m *marker) flush(pointers *batch) {
	m.sift(pointers.all(), 0)
	pointers.n = 0
	for _, e := range m.edges {
		if !m.table.reach(e.target) && m.hasDied(mem.AddrAt(e.at).Deref()) {
			mem.AddrAt(e.at).SetPointer(mem.Addr{})
			m.cleared++
		}
	}
	m.edges = m.edges[:0]
}

// An edge is the address of a pointer, and the pointer.
type edge struct{ at, target uintptr }

// sift looks at the pointer at an offset from each base, and keeps the edges
// that may be news. Most end here, so it does not branch on what is reached.
func (m *marker) sift(bases []uintptr, offset uintptr) {
	m.edges = slices.Grow(m.edges, len(bases))
	pages, n, edges := m.table.pages, len(m.edges), m.edges[:cap(m.edges)]
	for _, base := range bases {
		target := mem.AddrAt(base + offset).Deref().Number()
		if target == 0 {
			continue
		}
		p := &pages[int(target>>pageShift)&(len(pages)-1)]
		edges[n] = edge{base + offset, target}
		if p.number != target>>pageShift {
			n++
			continue
		}
		n += int(^*p.reached.word(target) >> (target >> granuleShift % 64) & 1)
	}
	m.edges = m.edges[:n]
}
