package gc

import (
	"slices"

	"github.com/marrow/marrow/internal/core"
)

// confirm marks, in one pause, every suspect that can be reached after all.
// doc.go says why those that are left are dead.
func (m *marker) confirm(s *suspects) {
	m.containers.reset(true)
	if len(s.types) > 0 {
		m.reread(s)
	}
	m.takeAsLive(m.trace.Added()[m.added:])
	m.takeAsLive(m.trace.Destroyed()) // their hooks have yet to run, and may use what they hold
	m.held = m.heap.AppendHeld(m.held)
	if m.scripts != nil {
		m.scripts.Retrace(m)
		m.inLua = true
	}
	m.scan(never)
	for m.clearStale() {
	}
}

// reread reads again, in every object that the trace has reached, the fields that could hold a suspect.
func (m *marker) reread(s *suspects) {
	filter := suspectFilter{s.types, map[*core.Type]bool{}, map[*plan]bool{}}
	plans, wanted := map[*core.Class]*classPlan{}, uint64(0)
	for bit, classes := range m.classes {
		for _, class := range classes {
			plans[class] = filter.narrow(class)
			if !plans[class].isEmpty() {
				wanted |= 1 << bit
			}
		}
	}
	m.rereading, m.class = plans, nil
	var objects, pointers batch
	for i := range m.table.pages {
		if m.table.details[i].classes&wanted != 0 {
			m.table.listPage(i, true, &objects)
		}
		if objects.n >= minBatch || i == len(m.table.pages)-1 {
			m.scanObjects(objects.all(), &pointers)
			m.scan(never)
			objects.n = 0
		}
	}
	m.rereading, m.class = nil, nil
}

// notePages records where objects of a class lie, so that reread can pass over all other pages.
func (m *marker) notePages(run []uintptr, bit uint8) {
	var last uintptr
	for _, address := range run {
		if address>>pageShift != last {
			last = address >> pageShift
			m.table.details[m.table.find(address)].classes |= 1 << bit
		}
	}
}

// A suspectFilter tells which parts of a value could lead to a suspect, by their types.
type suspectFilter struct {
	suspects map[*core.Type]bool // the Go structs of their classes
	pointers map[*core.Type]bool // what mayHold has found
	entered  map[*plan]bool
}

// narrow returns a class's plan without the parts that can't lead to a suspect.
func (f suspectFilter) narrow(class *core.Class) *classPlan {
	whole := classPlanOf(class)
	narrow := &classPlan{bit: whole.bit}
	for _, p := range whole.whole.parts {
		if f.mayLead(&p) {
			narrow.add(p)
		}
	}
	for _, cell := range whole.cells {
		if !slices.ContainsFunc(cell.parts, func(p part) bool { return f.mayLead(&p) }) {
			cell = new(plan)
		}
		narrow.addCell(cell)
	}
	narrow.unusual = narrow.unusual || class.Hooks&core.AddReferences != 0
	return narrow
}

func (f suspectFilter) mayLead(p *part) bool {
	clear(f.entered)
	return f.search(p)
}

func (f suspectFilter) search(p *part) bool {
	switch p.kind {
	case core.Interface:
		return true
	case core.Object:
		return f.mayHold(p.t)
	}
	for _, inner := range []*plan{p.key, p.elem} {
		if inner == nil || f.entered[inner] {
			continue
		}
		f.entered[inner] = true
		for i := range inner.parts {
			if f.search(&inner.parts[i]) {
				return true
			}
		}
	}
	return false
}

// mayHold reports whether a pointer can hold a suspect: as one of its ancestors,
// or as any struct that Go lets a pointer to that ancestor be converted to.
func (f suspectFilter) mayHold(pointer *core.Type) bool {
	may, known := f.pointers[pointer]
	if known {
		return may
	}
	for t := range f.suspects {
		for _, ancestor := range t.Class().Chain {
			may = may || ancestor.Type.Go.ConvertibleTo(pointer.Elem.Go)
		}
	}
	f.pointers[pointer] = may
	return may
}
