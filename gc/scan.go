package gc

import (
	"math/bits"
	"slices"

	"github.com/marrow/marrow/internal/core"
)

const (
	minBatch    = 128 // objects whose cache misses overlap
	maxBatch    = 2 * objectsPerPage
	pointerSize = bits.UintSize / 8
)

// A batch holds addresses. As numbers they cost no write barrier, and pin nothing.
type batch [maxBatch]uintptr

func objectAt(address uintptr) *core.Header { return core.At[core.Header](core.AddrAt(address)) }

// A scanner reads the pointers and the short slices of pointers of gray
// objects, which is most of a mark's time. It changes no object, marks nothing
// and calls no user's code, so several can run at once. What it finds, and what
// it leaves, the marker takes from it.
type scanner struct {
	table   *markTable
	scanned int
	edges   []edge    // that may lead to an object not yet reached
	long    []uintptr // the addresses of long slices, which may be shared
	unusual []uintptr // objects that hold more
	touched uintptr   // keeps loads that only warm the cache
	_       [64]byte  // so that scanners share no cache line
}

// An edge is the address of a pointer, and the pointer.
type edge struct{ at, target uintptr }

// scanPages scans the gray objects of the pages at these places in the queue.
func (s *scanner) scanPages(from, to uint, objects, elements *batch) (next uint) {
	n := uint(0)
	for next = from; next != to && n < minBatch; next++ {
		n = s.table.takeGray(next, objects, n)
	}
	s.scanned += int(n)
	gray := objects[:n]
	// A short loop of independent loads, so that their misses overlap.
	var flags core.Flags
	var classes uintptr // the class may be in another cache line than the flags
	for _, address := range gray {
		flags |= objectAt(address).Flags
		classes |= core.AddrOf(objectAt(address).Class).Number()
	}
	s.touched = classes
	// The objects of a page are of one size, so they come in runs of one class.
	for len(gray) > 0 {
		class, n := objectAt(gray[0]).Class, 1
		for n < len(gray) && objectAt(gray[n]).Class == class {
			n++
		}
		run, p := gray[:n], classPlanOf(class)
		for _, offset := range p.pointers {
			s.sift(run, offset)
		}
		for _, offset := range p.slices {
			s.siftSlices(run, offset, elements)
		}
		if p.unusual || flags&core.Scripted != 0 {
			s.unusual = append(s.unusual, run...)
		}
		gray = gray[n:]
	}
	return next
}

// sift looks at the pointer at an offset from each base, and keeps the edges
// that may be news. Most end here, so it does not branch on what is reached.
func (s *scanner) sift(bases []uintptr, offset uintptr) {
	s.edges = slices.Grow(s.edges, len(bases))
	pages, n, edges := s.table.pages, len(s.edges), s.edges[:cap(s.edges)]
	for _, base := range bases {
		target := core.AddrAt(base + offset).Deref().Number()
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

// siftSlices is sift for a slice of pointers at an offset from each base.
func (s *scanner) siftSlices(bases []uintptr, offset uintptr, elements *batch) {
	n := uint(0)
	for _, base := range bases {
		list := *core.AddrAt(base + offset).Slice()
		if list.Len > few {
			s.long = append(s.long, base+offset)
			continue
		}
		if n > maxBatch-few {
			s.sift(elements[:n], 0)
			n = 0
		}
		for i := range uintptr(list.Len) {
			elements[n%maxBatch] = list.Data.Number() + i*pointerSize
			n++
		}
	}
	s.sift(elements[:n], 0)
}
