package codec

import (
	"bytes"
	"cmp"
	"errors"
	"reflect"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/wire"
)

// A mapBuffer holds a map's entries where they have addresses.
type mapBuffer struct {
	keys, values mem.Addr
	order        []int
}

// entries copies the entries of the map at a. Put the buffer in c.spare when done.
func (c *goType) entries(a mem.Addr) *mapBuffer {
	m, buffer := c.t.Value(a), c.spare
	if c.spare = nil; buffer == nil || cap(buffer.order) < m.Len() {
		run := func(t *core.Type) mem.Addr {
			return core.TypeOf(reflect.SliceOf(t.Go)).MakeSlice(mem.AddrOf(new(mem.SliceHeader)), m.Len())
		}
		buffer = &mapBuffer{run(c.t.Key), run(c.t.Elem), make([]int, 0, m.Len())}
	}
	buffer.order = buffer.order[:0]
	for iter, i := m.MapRange(), 0; i < cap(buffer.order) && iter.Next(); i++ {
		c.t.Key.Value(c.t.Key.Index(buffer.keys, i)).SetIterKey(iter)
		c.t.Elem.Value(c.t.Elem.Index(buffer.values, i)).SetIterValue(iter)
		buffer.order = append(buffer.order, i)
	}
	return buffer
}

func (e *encoder) appendMap(b []byte, c *goType, a mem.Addr) []byte {
	buffer, key := c.entries(a), c.t.Key
	if !isPlain(key) {
		e.numberKeys(c.key, buffer)
	}
	compare := func(i, j int) int { return e.compare(key, key.Index(buffer.keys, i), key.Index(buffer.keys, j)) }
	slices.SortFunc(buffer.order, compare)
	b = wire.AppendLen(b, 2*len(buffer.order))
	e.cost += mapCost(c.t, len(buffer.order))
	for n, i := range buffer.order {
		if n > 0 && key.Kind != core.String && compare(buffer.order[n-1], i) == 0 {
			wire.Fail(errors.New("two keys of a map are the same in all that is saved of them"))
		}
		hooks := e.hooks
		b = e.append(b, c.key, key.Index(buffer.keys, i))
		b = e.append(b, c.elem, c.t.Elem.Index(buffer.values, i))
		if e.checkSize(b); e.hooks > hooks {
			e.cost += hookCost + freshCost(key) + freshCost(c.t.Elem)
		}
	}
	c.spare = buffer
	return b
}

// numberKeys drops the entries whose keys refer to an object that is not
// saved, and numbers the other keys' objects, oldest first. A load keeps that order of age.
func (e *encoder) numberKeys(key *goType, buffer *mapBuffer) {
	var fresh []*core.Header
	buffer.order = slices.DeleteFunc(buffer.order, func(i int) (gone bool) {
		before := len(fresh)
		e.walk(key, key.t.Index(buffer.keys, i), func(h *core.Header, how strength) {
			if e.Strict && how == strong && (h == nil || h.Serial == 0) {
				wire.Fail(errNoObject)
			}
			if gone = gone || !e.isSaved(h, how); !gone && e.mark(h).ref == 0 {
				fresh = append(fresh, h)
			}
		})
		if gone {
			fresh = fresh[:before]
		}
		return gone
	})
	e.numberByAge(fresh)
}

func (e *encoder) numberByAge(fresh []*core.Header) {
	slices.SortFunc(fresh, func(a, b *core.Header) int {
		return cmp.Or(cmp.Compare(e.pathTo(a), e.pathTo(b)), cmp.Compare(a.Serial, b.Serial))
	})
	for _, h := range fresh {
		e.refTo(h)
	}
}

// compare orders two keys by what is saved of them.
func (e *encoder) compare(t *core.Type, a, b mem.Addr) int {
	if t.Marshaled() {
		return bytes.Compare(marshal(t, a), marshal(t, b))
	}
	switch t.Kind {
	case core.String, core.SoftRef:
		return cmp.Compare(*mem.At[string](a), *mem.At[string](b))
	case core.Int:
		return cmp.Compare(t.Int(a), t.Int(b))
	case core.Bool, core.Uint:
		return cmp.Compare(t.Uint(a), t.Uint(b))
	case core.Float:
		return cmp.Compare(t.Float(a), t.Float(b))
	case core.Array:
		for i := range t.Len {
			if order := e.compare(t.Elem, t.Elem.Index(a, i), t.Elem.Index(b, i)); order != 0 {
				return order
			}
		}
	case core.Struct:
		for _, f := range t.Fields {
			if !f.Saves() && !t.Hooked {
				continue
			}
			if order := e.compare(f.Type, a.Add(f.Offset), b.Add(f.Offset)); order != 0 {
				return order
			}
		}
	case core.Object:
		return e.compareObjects(t.Held(a), t.Held(b))
	case core.WeakRef:
		return e.compareObjects(mem.At[core.Weak](a).Get(), mem.At[core.Weak](b).Get())
	case core.ClassRef:
		return cmp.Compare(className(*mem.At[*core.Class](a)), className(*mem.At[*core.Class](b)))
	case core.Pointer:
		if a, b = a.Deref(), b.Deref(); a.IsNil() || b.IsNil() {
			return cmp.Compare(a.Number(), b.Number())
		}
		e.enter()
		defer func() { e.depth-- }()
		return e.compare(t.Elem, a, b)
	case core.Interface:
		return e.compareHeld(t, a, b)
	}
	return 0
}

func className(c *core.Class) string {
	if c == nil {
		return ""
	}
	return c.Name
}

func (e *encoder) compareObjects(a, b *core.Header) int {
	rank := func(h *core.Header) (ref int32, serial uint64) {
		if !h.IsValid() || h.Heap != e.heap {
			return 0, 0
		}
		return e.mark(h).ref, h.Serial
	}
	refA, serialA := rank(a)
	refB, serialB := rank(b)
	return cmp.Or(cmp.Compare(refA, refB), cmp.Compare(serialA, serialB))
}

func (e *encoder) compareHeld(t *core.Type, a, b mem.Addr) int {
	name := func(held *core.Type) string {
		if held == nil || held.Kind == core.Object {
			return ""
		}
		return e.heldType(held).String()
	}
	held := t.Dynamic(a)
	if order := cmp.Compare(name(held), name(t.Dynamic(b))); order != 0 || name(held) == "" {
		return cmp.Or(order, e.compareObjects(t.Held(a), t.Held(b)))
	}
	return e.compare(held, held.Box(t.Value(a).Elem()), held.Box(t.Value(b).Elem()))
}
