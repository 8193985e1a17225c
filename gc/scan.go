package gc

import (
	"math/bits"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

const (
	minBatch    = 128 // objects whose cache misses overlap
	maxBatch    = 2 * objectsPerPage
	minRun      = 8 // objects of one class that are worth a pass for each field
	pointerSize = bits.UintSize / 8
)

// A batch holds addresses. As numbers they cost no write barrier, and pin nothing.
type batch [maxBatch]uintptr

func objectAt(address uintptr) *core.Header { return mem.At[core.Header](mem.AddrAt(address)) }

// A scanner reads the pointers and the short slices of pointers of gray
// objects, which is most of a mark's time. It changes no object, marks nothing
// and calls no user's code, so several can run at once. What it finds, and what
// it leaves, the marker takes from it.
type scanner struct {
	table       *markTable
	class       *core.Class // the last one met, and its plan
	plan        *classPlan
	scanned     int
	edges       []edge    // that may lead to an object not yet reached
	long        []uintptr // the addresses of long slices, which may be shared
	unusual     []uintptr // objects that hold more
	overwritten bool      // it met such an object, and may be on a goroutine that can't panic
	touched     uintptr   // keeps loads that only warm the cache
	_           [64]byte  // so that scanners share no cache line
}

// An edge is the address of a pointer, and the pointer.
type edge struct{ at, target uintptr }

// reset forgets a plan that may be stale, and addresses that a panic has left behind.
func (s *scanner) reset() {
	*s = scanner{table: s.table, edges: s.edges[:0], long: s.long[:0], unusual: s.unusual[:0]}
}

// scanPages scans one batch from the pages at these places in the queue, and returns where it stopped.
func (s *scanner) scanPages(from, to uint, objects *batch, loose *looseEdges) (next uint) {
	n := uint(0)
	for next = from; next != to && n < minBatch; next++ {
		n = s.table.takeGray(next, objects, n)
	}
	s.scanned += int(n)
	gray := objects[:n]
	// A short loop of independent loads, so that their misses overlap.
	var flags core.Flags
	var classes uintptr // the class may be in another cache line than the flags
	var faults uintptr
	for _, address := range gray {
		faults |= objectAt(address).SealFault()
		flags |= objectAt(address).Flags
		classes |= mem.AddrOf(objectAt(address).Class).Number()
	}
	if s.touched = classes; faults != 0 {
		s.overwritten = true
		return next
	}
	// The objects of a page are of one size, so they often come in runs of one class.
	for len(gray) > 0 {
		class, n := objectAt(gray[0]).Class, 1
		for n < len(gray) && objectAt(gray[n]).Class == class {
			n++
		}
		if class != s.class {
			s.class, s.plan = class, classPlanOf(class)
		}
		s.scanRun(gray[:n], s.plan, loose)
		if s.plan.unusual || flags&core.Scripted != 0 {
			s.unusual = append(s.unusual, gray[:n]...)
		}
		gray = gray[n:]
	}
	s.flush(loose)
	return next
}

// scanRun sifts a long run one field at a time. The pointers of a short run,
// and the elements of slices, are gathered to be sifted together.
func (s *scanner) scanRun(run []uintptr, p *classPlan, loose *looseEdges) {
	for _, offset := range p.pointers {
		if len(run) >= minRun {
			s.sift(run, offset)
			continue
		}
		s.makeRoom(loose)
		for _, address := range run {
			loose.add(address + offset)
		}
	}
	for _, offset := range p.slices {
		for _, address := range run {
			list := *mem.AddrAt(address + offset).Slice()
			if list.Len > few {
				s.long = append(s.long, address+offset)
				continue
			}
			s.makeRoom(loose)
			for i := range uintptr(list.Len) {
				loose.add(list.Data.Number() + i*pointerSize)
			}
		}
	}
}

// looseEdges holds the addresses of pointers.
type looseEdges struct {
	at batch
	n  uint
}

func (l *looseEdges) add(at uintptr) {
	l.at[l.n%maxBatch] = at
	l.n++
}

// makeRoom makes room for a few more.
func (s *scanner) makeRoom(loose *looseEdges) {
	if loose.n > maxBatch-few {
		s.flush(loose)
	}
}

func (s *scanner) flush(loose *looseEdges) {
	s.sift(loose.at[:loose.n], 0)
	loose.n = 0
}

// sift looks at the pointer at an offset from each base, and keeps the edges
// that may be news. Most end here, so it does not branch on what is reached.
func (s *scanner) sift(bases []uintptr, offset uintptr) {
	s.edges = slices.Grow(s.edges, len(bases))
	pages, n, edges := s.table.pages, len(s.edges), s.edges[:cap(s.edges)]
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
	s.edges = s.edges[:n]
}
