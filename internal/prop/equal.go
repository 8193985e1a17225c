package prop

import (
	"bytes"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// Comparer compares two values as far as [core.Reach] enters them; what is
// shared is equal only to itself. Floats compare by their bits, and nil differs
// from empty. The zero Comparer asks whether the two would load alike.
type Comparer struct {
	// Fields, if set, chooses the fields of structs that count, in place of those
	// that load. In a struct with a Serialize hook all count, since it may save any.
	Fields func(*core.Field) bool
	// Closures makes two events differ if the second lacks a closure of the first.
	Closures bool
}

// Properties compares the transient properties of structs too.
var Properties = Comparer{Fields: func(f *core.Field) bool { return f.Flags&core.Hidden == 0 && !f.IsConcurrent() }}

// Equal reports whether the saved values at a and b would load alike.
func Equal(t *core.Type, a, b mem.Addr) bool { return Comparer{}.Equal(core.ReachSaved, t, a, b) }

// Equal reports whether the two values of type t and reach r are equal. It takes
// linear time, whatever cycles and shared pointers they have.
func (c Comparer) Equal(r core.Reach, t *core.Type, a, b mem.Addr) bool {
	e := equality{Comparer: c}
	equal := e.value(r, t, a, b)
	for equal && len(e.pending) > 0 {
		last := len(e.pending) - 1
		next := e.pending[last]
		e.pending = e.pending[:last]
		equal = e.contents(next.reach, next.t, next.a, next.b)
	}
	return equal
}

// Counts reports whether the field f of a struct is compared.
func (c Comparer) Counts(holder *core.Type, f *core.Field) bool {
	switch {
	case f.Name == "_" || f.Type.Go.PkgPath() == "sync": // whether a lock is held is no part of a value
		return false
	case holder.Hooked:
		return f.Flags&(core.Untraced|core.Shared) == 0
	case c.Fields != nil:
		return c.Fields(f)
	}
	return f.Loads()
}

const (
	fewContainers = 64  // so many are compared before any is remembered, which spares most values a map
	maxRecursion  = 100 // deeper containers wait in a list, so that a long chain costs no stack
)

// An equality is one comparison under way.
type equality struct {
	Comparer
	entered, depth int
	pending        []pair
	// alike joins the containers that are taken to be equal into sets, each led by one of them.
	alike map[container]container
}

type pair struct {
	reach core.Reach
	t     *core.Type
	a, b  mem.Addr
}

// A container is what a pointer, a map, or a slice of n elements leads to.
type container struct {
	t  *core.Type
	at mem.Addr
	n  int
}

func (e *equality) value(r core.Reach, t *core.Type, a, b mem.Addr) bool {
	if r == core.ReachShared && t.Kind != core.String {
		return mem.SameBytes(a, b, t.Size)
	}
	if t.Marshaled() {
		return mem.SameBytes(a, b, t.Size) || marshalAlike(t, a, b)
	}
	r = r.Of(t)
	switch t.Kind {
	case core.String:
		return *mem.At[string](a) == *mem.At[string](b)
	case core.SoftRef:
		return *mem.At[core.Soft](a) == *mem.At[core.Soft](b)
	case core.WeakRef:
		return mem.At[core.Weak](a).Peek() == mem.At[core.Weak](b).Peek()
	case core.EventList:
		return e.events(mem.At[core.Event](a), mem.At[core.Event](b))
	case core.Struct:
		return e.fields(r, t, a, b)
	case core.Array:
		return e.run(r, t.Elem, a, b, t.Len)
	case core.Object:
		return a.Deref() == b.Deref() || isNilOrDead(t, a) && isNilOrDead(t, b)
	case core.Interface:
		return e.enter(r, t, a, b) || isNilOrDead(t, a) && isNilOrDead(t, b)
	case core.Pointer, core.Slice, core.Map:
		return e.enter(r, t, a, b)
	}
	return mem.SameBytes(a, b, t.Size)
}

// isNilOrDead treats a reference to a dead object as nil, since a mark over
// frames may have cleared it in one of two copies, and not yet in the other.
func isNilOrDead(t *core.Type, a mem.Addr) bool {
	h := t.Held(a)
	return a.Deref().IsNil() || h != nil && !h.IsDefault() && !h.Exists()
}

func marshalAlike(t *core.Type, a, b mem.Addr) bool {
	first, firstErr := t.Marshal(a)
	second, secondErr := t.Marshal(b)
	return firstErr == nil && secondErr == nil && bytes.Equal(first, second)
}

func (e *equality) events(a, b *core.Event) bool {
	isLost := func(binding *core.Binding) bool {
		return binding.Function == "" && binding.IsBound() && !b.Has(binding)
	}
	if e.Closures && slices.ContainsFunc(a.Bindings, isLost) {
		return false
	}
	return slices.Equal(a.Named(), b.Named())
}

func (e *equality) fields(r core.Reach, t *core.Type, a, b mem.Addr) bool {
	for _, f := range t.Fields {
		if e.Counts(t, f) && !e.value(r.Field(t, f), f.Type, a.Add(f.Offset), b.Add(f.Offset)) {
			return false
		}
	}
	return true
}

func (e *equality) run(r core.Reach, t *core.Type, a, b mem.Addr, n int) bool {
	if mem.SameBytes(a, b, uintptr(n)*t.Size) {
		return true
	}
	for i := range n {
		if !e.value(r, t, t.Index(a, i), t.Index(b, i)) {
			return false
		}
	}
	return true
}

// enter compares two pointers, slices, maps or interfaces, unless it has met them before.
func (e *equality) enter(r core.Reach, t *core.Type, a, b mem.Addr) bool {
	switch {
	case a.Deref().IsNil() || b.Deref().IsNil():
		return a.Deref() == b.Deref()
	case t.Kind == core.Slice && a.Slice().Len != b.Slice().Len:
		return false
	case mem.SameBytes(a, b, t.Size):
		return true
	case t.Kind != core.Interface && !e.join(containerAt(t, a), containerAt(t, b)):
		return true
	case e.depth == maxRecursion:
		e.pending = append(e.pending, pair{r, t, t.Box(t.Value(a)), t.Box(t.Value(b))})
		return true
	}
	e.depth++
	equal := e.contents(r, t, a, b)
	e.depth--
	return equal
}

func containerAt(t *core.Type, a mem.Addr) container {
	if t.Kind == core.Slice {
		return container{t, a.Deref(), a.Slice().Len}
	}
	return container{t: t, at: a.Deref()}
}

// join takes two containers to be equal from now on, and reports whether that is news.
// Sets, unlike pairs, keep two cycles of different lengths from taking quadratic time.
func (e *equality) join(a, b container) (isNew bool) {
	e.entered++
	if e.entered <= fewContainers {
		return true
	}
	if e.alike == nil {
		e.alike = map[container]container{}
	}
	a, b = e.leader(a), e.leader(b)
	if a != b {
		e.alike[a] = b
	}
	return a != b
}

func (e *equality) leader(c container) container {
	leader := c
	for next, found := e.alike[leader]; found; next, found = e.alike[leader] {
		leader = next
	}
	for c != leader {
		next := e.alike[c]
		e.alike[c] = leader
		c = next
	}
	return leader
}

func (e *equality) contents(r core.Reach, t *core.Type, a, b mem.Addr) bool {
	switch t.Kind {
	case core.Pointer:
		if r.Behind(t) == core.ReachShared {
			return a.Deref() == b.Deref()
		}
		return e.value(r.Behind(t), t.Elem, a.Deref(), b.Deref())
	case core.Slice:
		return e.run(r, t.Elem, a.Deref(), b.Deref(), a.Slice().Len)
	case core.Map:
		return e.entries(r, t, a, b)
	}
	held := t.Dynamic(a)
	if held != t.Dynamic(b) {
		return false
	}
	return e.value(r.Held(held), held, held.Box(t.Value(a).Elem()), held.Box(t.Value(b).Elem()))
}

func (e *equality) entries(r core.Reach, t *core.Type, a, b mem.Addr) bool {
	if t.Value(a).Len() != t.Value(b).Len() {
		return false
	}
	equal := true
	MatchEntries(t, a, b, func(_, first, second mem.Addr) bool {
		equal = !second.IsNil() && e.value(r, t.Elem, first, second)
		return equal
	})
	return equal
}
