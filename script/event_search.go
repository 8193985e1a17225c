package script

import (
	"math"
	"slices"
	"sync"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/script/internal/lua"
)

// An event can vanish unannounced, when Go or Lua assigns over the struct that
// has it. It can also move, into another object or an undo history. So each trace
// looks for a binding in its home, the object where it was last seen. One that is
// astray keeps its job until a search of the whole heap has not found it either.

// That search waits until it would cost no more than this many objects, and
// some more for each binding that is astray.
const (
	freeSearch      = 4096
	searchPerAstray = 64
)

// isAstray reports whether l is missing from its home. It looks once in each trace.
func (l *link) isAstray() bool {
	if l.home == nil || l.home.header.IsOverwritten() || l.isSpent() {
		return false
	}
	vm := l.job.vm()
	if l.found != vm.traces && l.home.searched != vm.traces {
		l.home.searched = vm.traces
		search := eventSearch{vm: vm}
		search.object(l.home.header)
	}
	return l.found != vm.traces
}

func (o *object) countAstray() (n int) {
	for _, j := range o.jobs {
		if j.waitsOnlyFor((*link).isAstray) {
			n++
		}
	}
	return n
}

// forgetLostJobs lets go of the jobs whose events are gone, given how many were
// astray in the last trace. They are not ended, since Go may hold such an event
// where the collector can't see it, and it still calls them.
func (vm *VM) forgetLostJobs(astray int) {
	if vm.loading != nil || vm.heap.Len() > freeSearch+searchPerAstray*astray { // a rollback may bring an event back
		return
	}
	var owners []*object
	for h := range vm.heap.Unfreed {
		if o := luaSideOf(h); o != nil && h.Exists() && o.countAstray() > 0 {
			owners = append(owners, o)
		}
	}
	if len(owners) == 0 {
		return
	}
	vm.searchEverywhere()
	for _, o := range owners {
		o.jobs = slices.DeleteFunc(o.jobs, func(j *job) bool { return j.waitsOnlyFor((*link).isAstray) })
	}
}

func (vm *VM) searchEverywhere() {
	search := eventSearch{vm: vm}
	for h := range vm.heap.Unfreed {
		search.object(h)
	}
	if !vm.hasBoxedEvents {
		return
	}
	search.holder = nil // what only Lua holds has no home, so it is never looked for again
	var walker lua.Walker
	walker.AddState(vm.state)
	vm.eachKept(func(v lua.Value) { walker.Add(v, "") })
	walker.Run(math.MaxInt, func(host lua.Host) {
		if v, isView := host.(viewer); isView && v.base().root().step == boxed {
			root := v.base().root()
			search.all(root.boxReach, root.t, root.box)
		}
	})
}

// An eventSearch notes where it finds each link.
type eventSearch struct {
	vm      *VM
	holder  *core.Header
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
	s.holder = h
	for _, fields := range [...][]*core.Field{h.Class.Type.Fields, h.Class.Cells} {
		for _, f := range fields {
			s.all(f.Reach(), f.Type, f.Of(h))
		}
	}
}

// all searches a value and all that it leads to.
func (s *eventSearch) all(r core.Reach, t *core.Type, a mem.Addr) {
	s.value(r, t, a)
	for len(s.pending) > 0 {
		last := len(s.pending) - 1
		next := s.pending[last]
		s.pending = s.pending[:last]
		for i := range next.n {
			s.value(next.reach, next.t, next.t.Index(next.a, i))
		}
	}
}

func (s *eventSearch) note(l *link) {
	if l.found == s.vm.traces || l.home == nil || l.job.vm() != s.vm {
		return
	}
	l.found, l.home = s.vm.traces, nil
	if s.holder != nil {
		l.home = s.vm.objectOf(s.holder)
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
				s.note(l)
			}
		}
	case core.Struct:
		if t == boxType {
			s.held(mem.At[core.Box](a).Reach, t.Fields[0].Type, a)
			return
		}
		for _, f := range t.Fields {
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
		if held := t.Dynamic(a); held != nil {
			s.held(r.Held(held), t, a)
		}
	}
}

var boxType = core.TypeFor[core.Box]()

// held searches, as a place of reach r, what the interface at a holds.
func (s *eventSearch) held(r core.Reach, t *core.Type, a mem.Addr) {
	if held := t.Dynamic(a); held != nil && mayHoldEvents(held) {
		s.pending = append(s.pending, target{r, held, held.Box(t.Value(a).Elem()), 1})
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
