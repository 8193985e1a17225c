package gc

import "github.com/marrow/marrow/internal/core"

// suspects is what a mark has not reached.
type suspects struct {
	count   int // of those that are older than the mark
	lasting int // of those, how many the mark before did not reach either
	types   map[*core.Type]bool
	last    *core.Type
	page    int // how far they are listed
	newest  uint64
}

func (s *suspects) reset(heap *core.Heap) {
	clear(s.types)
	*s = suspects{types: s.types, newest: heap.Newest()}
}

// shadeAdded takes as live some of the objects that the heap has told the
// trace of, up to a limit, and reports whether there were any.
func (m *marker) shadeAdded(limit int) (found bool) {
	from := m.added
	m.added = min(from+pieceOfWork, limit)
	m.takeAsLive(m.trace.Added()[from:m.added])
	return m.added > from
}

// takeAsLive marks objects that may have been made, or have died, since the table was filled.
func (m *marker) takeAsLive(objects []*core.Header) {
	for _, h := range objects {
		address := h.Addr().Number()
		switch {
		case m.table.reach(address):
		case m.table.isFull():
			m.unsure = true
		default:
			m.table.details[m.table.addPage(address)].enter(address)
			m.table.objects++
			m.table.reach(address)
		}
	}
}

// listSuspects tells the heap of some of the objects that are still white, and reports whether more are left.
//
// A mark over frames may have missed them only because a reference moved. So it
// reads them too, to clear their references to the dead.
func (m *marker) listSuspects(s *suspects) (more bool) {
	if m.marked == m.table.objects {
		return false
	}
	var objects, pointers batch
	for end := min(s.page+pieceOfWork, len(m.table.pages)); s.page < end && objects.n < minBatch; s.page++ {
		m.table.listPage(s.page, false, &objects)
	}
	m.table.blind = true
	m.warm(objects.all())
	for _, address := range objects.all() {
		if h := objectAt(address); h.Exists() {
			s.add(h, m.trace.Suspect(h))
		}
	}
	if m.overFrames && m.trace.HasDead() {
		m.scanObjects(objects.all(), &pointers)
	}
	return s.page < len(m.table.pages)
}

func (s *suspects) add(h *core.Header, again bool) {
	if h.Class.Type != s.last {
		if s.types == nil {
			s.types = map[*core.Type]bool{}
		}
		s.last, s.types[h.Class.Type] = h.Class.Type, true
	}
	if h.Serial > s.newest {
		return
	}
	s.count++
	if again {
		s.lasting++
	}
}
