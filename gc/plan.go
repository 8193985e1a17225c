package gc

import (
	"slices"
	"sync"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
)

// A plan lists the parts of a type that can lead to objects, with nested
// structs laid out flat. It never changes once compiled.
type plan struct {
	t     *core.Type
	reach core.Reach
	parts []part
	epoch uint64

	direct bool // an interface holds it in its data word
	leaf   bool // all its parts are object pointers, and they are few
	closed bool // as leaf, but interfaces may be among them
}

// A part is one place in a value.
type part struct {
	kind      core.Kind
	atomic    bool // an atomic.Pointer
	boxed     bool // the interface in a core.Box
	reach     core.Reach
	offset    uintptr
	path      prop.Path // from the value
	t         *core.Type
	key, elem *plan
}

// few is how many references are cheaper to trace again than to remember as traced.
const few = 32

// plans caches by reach, and then by type.
var plans [core.ReachShared + 1]sync.Map

func planOf(t *core.Type, r core.Reach) *plan {
	epoch := core.Epoch.Load()
	if p, found := plans[r].Load(t); found && p.(*plan).epoch == epoch {
		return p.(*plan)
	}
	if shared := core.TypeOf(t.Go); shared != t { // a narrowed copy would pin its heap in the cache
		return planOf(shared, r)
	}
	p := compiler{map[subject]*plan{}, epoch}.plan(subject{t, r})
	plans[r].Store(t, p)
	return p
}

// A subject is a type, in a place of some reach.
type subject struct {
	t     *core.Type
	reach core.Reach
}

// inside calls visit for each thing that tracing enters from s.
func (s subject) inside(visit func(inner subject, f *core.Field)) {
	t, r := s.t, s.reach.Of(s.t)
	if pointer, _ := s.atomicPointer(); pointer.t != nil {
		visit(pointer, nil)
		return
	}
	if t.Flat || !r.IsTraced() {
		return
	}
	switch t.Kind {
	case core.Map:
		visit(subject{t.Key, r}, nil)
		visit(subject{t.Elem, r}, nil)
	case core.Array, core.Slice:
		visit(subject{t.Elem, r}, nil)
	case core.Pointer:
		if atomic, _ := t.Elem.AtomicPointee(); atomic == nil { // which is safe to read, whoever shares it
			r = r.Behind(t)
		}
		visit(subject{t.Elem, r}, nil)
	case core.Struct:
		for _, f := range t.Fields {
			visit(subject{f.Type, r.Field(t, f)}, f)
		}
	}
}

// atomicPointer returns the pointer in an atomic.Pointer, which no file holds, and its offset.
func (s subject) atomicPointer() (pointer subject, offset uintptr) {
	pointer.t, offset = s.t.AtomicPointee()
	if s.reach != core.ReachSaved {
		pointer.reach = s.reach
	}
	return pointer, offset
}

// leadsToObjects reports whether tracing s could find an object.
func (s subject) leadsToObjects(seen map[subject]bool) bool {
	switch {
	case !s.reach.IsTraced() || seen[s]:
		return false
	case s.t.Kind == core.Object || s.t.Kind == core.Interface:
		return true
	}
	seen[s] = true
	found := false
	s.inside(func(inner subject, _ *core.Field) { found = found || inner.leadsToObjects(seen) })
	return found
}

type compiler struct {
	begun map[subject]*plan // so that a recursive type refers to its own plan
	epoch uint64
}

func (c compiler) plan(s subject) *plan {
	if p := c.begun[s]; p != nil {
		return p
	}
	p := &plan{t: s.t, reach: s.reach, epoch: c.epoch, direct: mem.IsDirect(s.t.Go)}
	c.begun[s] = p
	p.parts = c.appendParts(nil, s, 0, nil)
	p.leaf, p.closed = len(p.parts) <= few, len(p.parts) <= few
	for _, part := range p.parts {
		p.leaf = p.leaf && part.kind == core.Object
		p.closed = p.closed && (part.kind == core.Object || part.kind == core.Interface)
	}
	return p
}

func (c compiler) appendParts(parts []part, s subject, offset uintptr, path prop.Path) []part {
	if !s.leadsToObjects(map[subject]bool{}) {
		return parts
	}
	t := s.t
	if pointer, at := s.atomicPointer(); pointer.t != nil {
		parts = c.appendParts(parts, pointer, offset+at, path)
		parts[len(parts)-1].atomic = true
		return parts
	}
	switch {
	case t == core.TypeFor[core.Box]():
		parts = append(parts, part{kind: core.Interface, boxed: true, offset: offset, path: path, t: t.Fields[0].Type})
	case t.Kind == core.Struct:
		s.inside(func(field subject, f *core.Field) {
			parts = c.appendParts(parts, field, offset+f.Offset, append(slices.Clip(path), prop.Step{Name: f.Name}))
		})
	case t.Kind == core.Array && t.Len <= 8 && t.Elem.Kind == core.Object:
		for i := range t.Len {
			parts = c.appendParts(parts, subject{t.Elem, s.reach}, offset+uintptr(i)*t.Elem.Size, append(slices.Clip(path), prop.Step{Index: i}))
		}
	default:
		p := part{kind: t.Kind, reach: s.reach, offset: offset, path: path, t: t}
		s.inside(func(inner subject, _ *core.Field) { p.key, p.elem = p.elem, c.plan(inner) })
		parts = append(parts, p)
	}
	return parts
}

// target returns the pointer that a part holds at a.
func (p *part) target(a mem.Addr) mem.Addr {
	if p.atomic {
		return a.AtomicDeref()
	}
	return a.Deref()
}

// contents returns the plan and the address of the plain value that an
// interface at a holds, whose type is held. The plan is nil if it has no parts.
func (p *part) contents(held *core.Type, a mem.Addr) (*plan, mem.Addr) {
	if held.Flat || held.Kind == core.String {
		return nil, a
	}
	r := p.reach.Held(held)
	if p.boxed {
		r = mem.At[core.Box](a).Reach
	}
	contents, data := planOf(held, r), dataWord(a)
	switch {
	case len(contents.parts) == 0:
		return nil, a
	case contents.direct:
		return contents, data
	}
	return contents, data.Deref()
}

func dataWord(iface mem.Addr) mem.Addr { return mem.AddrOf(&mem.At[mem.Iface](iface).Data) }
