package core

import (
	"slices"

	"github.com/marrow/marrow/internal/mem"
)

// A [Copier] keeps two sorts of link: references to objects, and unsaved pointers within a value.

func (c *Copier) remapReference(t *Type, a mem.Addr) {
	switch t.Kind {
	case Object:
		if h := t.Held(a); h != nil {
			a.SetPointer(c.remap(h).Addr())
		} else if !a.Deref().IsNil() {
			c.Stray = t
		}
	case WeakRef:
		if h := mem.At[Weak](a).Get(); h != nil {
			*mem.At[Weak](a) = MakeWeak(c.remap(h))
		}
	case EventList:
		if c.Closures {
			mem.At[Event](a).Replace(CopyBindings(mem.At[Event](a).Bindings))
			return
		}
		named := c.remapBindings(mem.At[Event](a).Named())
		*mem.At[Event](a) = Event{}
		mem.At[Event](a).SetNamed(named)
	}
}

func (c *Copier) remap(h *Header) *Header {
	if c.Remap == nil {
		return h
	}
	return c.Remap(h)
}

func (c *Copier) remapBindings(named []NamedBinding) []NamedBinding {
	for i := range named {
		named[i].Listener = c.remap(named[i].Listener)
	}
	return named
}

// isTree reports whether a value is in a saved place, where it may not share its parts.
func (c *Copier) isTree(r Reach) bool { return r == ReachSaved || c.unsavable }

// reuse points the pointer at a to the copy of an unsaved value, if it has one already.
func (c *Copier) reuse(r Reach, from original, a mem.Addr) (found bool) {
	if c.isTree(r) {
		return false
	}
	copied, found := c.copies[from]
	if found {
		a.SetPointer(copied)
	}
	return found
}

// note remembers the copy of an unsaved value, for reuse.
func (c *Copier) note(r Reach, from original, copied mem.Addr) {
	if !c.isTree(r) {
		c.remember(from, copied)
	}
}

func (c *Copier) remember(from original, copied mem.Addr) {
	if c.copies == nil {
		c.copies = map[original]mem.Addr{}
	}
	c.copies[from] = copied
}

func (c *Copier) noteOrigin(copied, from mem.Addr) {
	if c.Origins != nil {
		c.Origins[copied] = from
	}
}

// noteParts remembers the structs that lie within a value, such as the cells of
// a grid, so that unsaved pointers to them come to lead into its copy.
func (c *Copier) noteParts(r Reach, t *Type, dst, src mem.Addr) {
	switch {
	case !c.hasLinkableParts(r, t):
	case t.Kind == Array:
		c.noteRun(r, t.Elem, dst, src, t.Len)
	default:
		c.remember(original{t: t, at: src}, dst)
		for _, f := range t.Fields {
			c.noteParts(r.Field(t, f), f.Type, dst.Add(f.Offset), src.Add(f.Offset))
		}
	}
}

func (c *Copier) noteRun(r Reach, t *Type, dst, src mem.Addr, n int) {
	if !c.hasLinkableParts(r, t) {
		return
	}
	for i := range n {
		c.noteParts(r, t, t.Index(dst, i), t.Index(src, i))
	}
}

func (c *Copier) hasLinkableParts(r Reach, t *Type) bool {
	if t.Flat || !t.HoldsPartsInPlace() || r == ReachShared || c.unsavable {
		return false
	}
	return r != ReachSaved || hasUnsavedPointers(t)
}

// hasUnsavedPointers spares most saved values the cost of remembering their parts.
var hasUnsavedPointers = PerType(func(t *Type) bool {
	mayPoint := func(t *Type) bool { return t.Kind == Pointer || t.Kind == Interface }
	isUnsavedPointer := func(f *Field) bool { return !f.Loads() && f.Type.Reaches(AnyField, mayPoint) }
	return t.Reaches((*Field).Loads, func(t *Type) bool { return !t.Marshaled() && slices.ContainsFunc(t.Fields, isUnsavedPointer) })
})
