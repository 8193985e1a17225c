package script

import (
	"math"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/script/internal/lua"
)

// An eventSearch notes where it finds each link. It can stop after any small piece, and the game may then run.
type eventSearch struct {
	vm      *VM
	holder  *core.Header
	pending []target // so that a long chain costs no stack
	seen    map[visit]bool

	parts     map[*core.Type][]part // of classes' structs
	last      *core.Type
	lastParts []part
}

// A part is a place in a struct, or in a struct within that, which may hold events.
type part struct {
	reach  core.Reach
	t      *core.Type
	offset uintptr
}

// A target is a value to search, or the rest of a list, a map or an event.
type target struct {
	reach core.Reach
	t     *core.Type
	a     mem.Addr

	isBegun   bool
	next      int // of a list or an event
	nextEntry func() (prop.Entry, bool)
	entries   mem.Addr // the map that nextEntry reads
}

// A visit is n values of type t that lie side by side.
type visit struct {
	reach core.Reach
	t     *core.Type
	a     mem.Addr
	n     int
}

// valuesPerPiece is how many elements or bindings a search reads before it can stop.
const valuesPerPiece = 16

// searchEverywhere searches every object and all that Lua holds, in one go.
func (vm *VM) searchEverywhere() {
	s := eventSearch{vm: vm}
	for h := range vm.heap.Unfreed {
		s.begin(h)
		s.run(math.MaxInt)
	}
	if !vm.hasBoxedEvents {
		return
	}
	s.holder = nil // what only Lua holds has no home, so it is never looked for again
	var walker lua.Walker
	walker.AddState(vm.state)
	vm.eachKept(func(v lua.Value) { walker.Add(v, "") })
	walker.Run(math.MaxInt, func(host lua.Host) {
		if v, isView := host.(viewer); isView && v.base().root().step == boxed {
			root := v.base().root()
			s.value(root.boxReach, root.t, root.box)
			s.run(math.MaxInt)
		}
	})
}

// begin starts on an object. The one before must be finished.
func (s *eventSearch) begin(h *core.Header) {
	s.holder = h
	for _, p := range s.partsOf(h.Class.Type) {
		s.enter(p.reach, p.t, h.Addr().Add(p.offset))
	}
	for _, f := range h.Class.Cells {
		s.value(f.Reach(), f.Type, f.Of(h))
	}
}

func (s *eventSearch) partsOf(t *core.Type) []part {
	if t == s.last {
		return s.lastParts
	}
	parts, known := s.parts[t]
	if !known {
		for _, f := range t.Fields {
			parts = appendParts(parts, f.Reach(), f.Type, f.Offset)
		}
		if s.parts == nil {
			s.parts = map[*core.Type][]part{}
		}
		s.parts[t] = parts
	}
	s.last, s.lastParts = t, parts
	return parts
}

func appendParts(parts []part, r core.Reach, t *core.Type, offset uintptr) []part {
	if !mayHoldEvents(t) {
		return parts
	}
	r = r.Of(t)
	switch {
	case !r.IsTraced():
	case t.Kind == core.Struct && t != boxType:
		for _, f := range t.Fields {
			parts = appendParts(parts, r.Field(t, f), f.Type, offset+f.Offset)
		}
	default:
		parts = append(parts, part{r, t, offset})
	}
	return parts
}

// run reads about work values, and returns how much of work is left. It is done if that is above 0.
func (s *eventSearch) run(work int) (left int) {
	for work > 0 && len(s.pending) > 0 {
		last := len(s.pending) - 1
		next := s.pending[last]
		s.pending[last], s.pending = target{}, s.pending[:last]
		if next.isBegun {
			s.resume(next)
		} else {
			s.value(next.reach, next.t, next.a)
		}
		work -= valuesPerPiece
	}
	return work
}

// resume reads a piece, and puts the rest beneath what that leads to. It finds
// a slice or a map in its field again: one that has left may belong to another goroutine.
func (s *eventSearch) resume(rest target) {
	from := rest.next
	rest.next += valuesPerPiece
	switch t := rest.t; t.Kind {
	case core.EventList:
		bindings := mem.At[core.Event](rest.a).Bindings
		if rest.next < len(bindings) {
			s.pending = append(s.pending, rest)
		}
		for i := from; i < min(rest.next, len(bindings)); i++ {
			if l, isOurs := bindings[i].Handler.(*link); isOurs {
				s.note(l)
			}
		}
	case core.Map:
		if rest.a.Deref() != rest.entries {
			return
		}
		if e, found := rest.nextEntry(); found {
			s.pending = append(s.pending, rest)
			s.value(rest.reach, t.Elem, e.Value)
		}
	default:
		first, n := t.Elements(rest.a)
		if rest.next < n {
			s.pending = append(s.pending, rest)
		}
		for i := from; i < min(rest.next, n); i++ {
			s.value(rest.reach, t.Elem, t.Elem.Index(first, i))
		}
	}
}

func (s *eventSearch) note(l *link) {
	trace := s.vm.tracer.number
	if l.found == trace || l.home == nil || l.job.vm() != s.vm {
		return
	}
	l.found = trace
	if s.holder == nil {
		l.home = nil
	} else if s.holder.Heap != nil && !s.holder.IsOverwritten() {
		l.home = s.vm.objectOf(s.holder)
	}
}

// value reads a value's own bytes, and leaves all else pending.
func (s *eventSearch) value(r core.Reach, t *core.Type, a mem.Addr) {
	var room [4]part
	for _, p := range appendParts(room[:0], r, t, 0) {
		s.enter(p.reach, p.t, a.Add(p.offset))
	}
}

// enter is value for one part.
func (s *eventSearch) enter(r core.Reach, t *core.Type, a mem.Addr) {
	if t.Kind == core.EventList && len(mem.At[core.Event](a).Bindings) == 0 {
		return
	}
	whole := target{reach: r, t: t, a: a, isBegun: true}
	switch t.Kind {
	case core.Struct: // a box
		s.held(mem.At[core.Box](a).Reach, t.Fields[0].Type, a)
	case core.EventList, core.Array:
		s.pending = append(s.pending, whole)
	case core.Slice:
		if s.isNew(visit{r, t.Elem, a.Slice().Data, a.Slice().Len}) {
			s.pending = append(s.pending, whole)
		}
	case core.Pointer:
		if s.isNew(visit{r.Behind(t), t.Elem, a.Deref(), 1}) {
			s.pending = append(s.pending, target{reach: r.Behind(t), t: t.Elem, a: a.Deref()})
		}
	case core.Map:
		if s.isNew(visit{r, t, a.Deref(), 0}) {
			whole.entries, whole.nextEntry = a.Deref(), prop.NextEntry(t, a)
			s.pending = append(s.pending, whole)
		}
	case core.Interface:
		if held := t.Dynamic(a); held != nil {
			s.held(r.Held(held), t, a)
		}
	}
}

var boxType = core.TypeFor[core.Box]()

// held searches, as a place of reach r, what the interface at a holds.
func (s *eventSearch) held(r core.Reach, t *core.Type, a mem.Addr) {
	if held := t.Dynamic(a); held != nil && mayHoldEvents(held) {
		s.pending = append(s.pending, target{reach: r, t: held, a: held.Box(t.Value(a).Elem())})
	}
}

// isNew ends cycles.
func (s *eventSearch) isNew(v visit) bool {
	if v.a.IsNil() || s.seen[v] {
		return false
	}
	if s.seen == nil {
		s.seen = map[visit]bool{}
	}
	s.seen[v] = true
	return true
}

func mayHoldEvents(t *core.Type) bool {
	switch {
	case t.Kind == core.EventList || t.Kind == core.Interface:
		return true
	case t.Flat || t.IsScalar() || t.Kind == core.Object:
		return false
	}
	return leadsToEvents(t)
}

var leadsToEvents = core.PerType(func(t *core.Type) bool {
	return t.Reaches(core.AnyField, func(t *core.Type) bool { return t.Kind == core.EventList || t.Kind == core.Interface })
})
