package codec

import (
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/wire"
)

// isPlain reports whether a t is sure to hold no reference.
func isPlain(t *core.Type) bool { return t.Flat || t.Kind == core.String || t.Marshaled() }

// A visitor is told of a reference that is not nil. h is nil if it leads to no object.
type visitor func(h *core.Header, how strength)

// walk visits the saved references in the value at a, without calling any hook.
func (e *encoder) walk(c *goType, a mem.Addr, visit visitor) {
	switch {
	case isPlain(c.t):
	case c.Kind == wire.Object && !a.Deref().IsNil():
		visit(c.t.Held(a), strong)
	case c.Kind == wire.Weak && *mem.At[core.Weak](a) != core.Weak{}:
		visit(mem.At[core.Weak](a).Get(), weak)
	case c.Kind == wire.Struct, c.Kind == wire.Array,
		(c.Kind == wire.Slice || c.Kind == wire.Map || c.Kind == wire.Pointer || c.Kind == wire.Interface) && !a.Deref().IsNil():
		e.steps++
		if e.steps > e.Limits.Size { // shared pointers can make a small value huge
			wire.Fail(wire.TooLarge(e.Limits.Size))
		}
		e.enter()
		e.walkContainer(c, a, visit)
		e.depth--
	}
}

func (e *encoder) walkContainer(c *goType, a mem.Addr, visit visitor) {
	switch c.Kind {
	case wire.Struct:
		for _, f := range c.fields {
			e.walk(f.goType, a.Add(f.offset), visit)
		}
	case wire.Array, wire.Slice:
		first, n := c.t.Elements(a)
		for i := 0; i < n && !isPlain(c.t.Elem); i++ {
			e.walk(c.elem, c.t.Elem.Index(first, i), visit)
		}
	case wire.Pointer:
		e.walk(c.elem, a.Deref(), visit)
	case wire.Interface:
		if held := c.t.Dynamic(a); held.Kind == core.Object {
			visit(c.t.Held(a), strong)
		} else {
			e.walk(e.heldType(held), held.Box(c.t.Value(a).Elem()), visit)
		}
	case wire.Map:
		if !isPlain(c.t.Key) || !isPlain(c.t.Elem) {
			e.walkMap(c, a, visit)
		}
	}
}

func (e *encoder) walkMap(c *goType, a mem.Addr, visit visitor) {
	buffer, inUse := c.entries(a, nil), false
	for _, i := range buffer.order {
		key, value := c.t.Key.Index(buffer.keys, i), c.t.Elem.Index(buffer.values, i)
		if e.walkEntry == nil {
			e.walk(c.key, key, visit)
			e.walk(c.elem, value, visit)
		} else if e.walkEntry(c, key, value, visit) {
			inUse = true
		}
	}
	if !inUse {
		c.spare = buffer
	}
}
