package script

import (
	"sync"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
)

// An event can vanish unannounced, when Go or Lua assigns over the struct that
// has it. So each trace looks for a job's binding in the object where it was bound.

// hasLostItsEvent reports whether l was bound to an event in an object's own data that is no longer there.
func (l *link) hasLostItsEvent() bool {
	if l.home == nil || l.home.header.IsOverwritten() {
		return false
	}
	trace := l.job.vm().traces
	if l.home.searched != trace {
		l.home.searched = trace
		search := eventSearch{trace: trace}
		search.object(l.home.header)
	}
	return l.found != trace
}

// An eventSearch marks the links that are bound to an object's events.
type eventSearch struct {
	trace   int
	pending []target // so that a long chain costs no stack
	seen    map[target]bool
}

// A target is n values of type t that lie side by side.
type target struct {
	reach core.Reach
	t     *core.Type
	a     mem.Addr
	n     int
}

func (s *eventSearch) object(h *core.Header) {
	for _, f := range h.Class.Props {
		s.value(f.Reach(), f.Type, f.Of(h))
	}
	for len(s.pending) > 0 {
		last := len(s.pending) - 1
		next := s.pending[last]
		s.pending = s.pending[:last]
		for i := range next.n {
			s.value(next.reach, next.t, next.t.Index(next.a, i))
		}
	}
}

func (s *eventSearch) value(r core.Reach, t *core.Type, a mem.Addr) {
	if !mayHoldEvents(t) {
		return
	}
	r = r.Of(t)
	if !r.IsTraced() {
		return
	}
	switch t.Kind {
	case core.EventList:
		for _, b := range mem.At[core.Event](a).Bindings {
			if l, isOurs := b.Handler.(*link); isOurs {
				l.found = s.trace
			}
		}
	case core.Struct:
		for _, f := range t.Props {
			s.value(r.Field(t, f), f.Type, a.Add(f.Offset))
		}
	case core.Array:
		s.pending = append(s.pending, target{r, t.Elem, a, t.Len})
	case core.Slice:
		s.follow(target{r, t.Elem, a.Slice().Data, a.Slice().Len})
	case core.Pointer:
		s.follow(target{r.Behind(t), t.Elem, a.Deref(), 1})
	case core.Map:
		if s.isNew(target{r, t, a.Deref(), 0}) {
			for _, e := range prop.Entries(t, a) {
				s.pending = append(s.pending, target{r, t.Elem, e.Value, 1})
			}
		}
	case core.Interface:
		if held := t.Dynamic(a); held != nil && mayHoldEvents(held) {
			s.pending = append(s.pending, target{r.Held(held), held, held.Box(t.Value(a).Elem()), 1})
		}
	}
}

func (s *eventSearch) follow(next target) {
	if s.isNew(next) {
		s.pending = append(s.pending, next)
	}
}

// isNew ends cycles.
func (s *eventSearch) isNew(next target) bool {
	if next.a.IsNil() || s.seen[next] {
		return false
	}
	if s.seen == nil {
		s.seen = map[target]bool{}
	}
	s.seen[next] = true
	return true
}

var eventHolders sync.Map // what mayHoldEvents has found, by Go type

func mayHoldEvents(t *core.Type) bool {
	switch {
	case t.Kind == core.EventList:
		return true
	case t.Flat || t.IsScalar() || t.Kind == core.Object:
		return false
	}
	holds, found := eventHolders.Load(t.Go)
	if !found {
		holds = t.Reaches(core.AnyField, func(t *core.Type) bool { return t.Kind == core.EventList || t.Kind == core.Interface })
		eventHolders.Store(t.Go, holds)
	}
	return holds.(bool)
}
