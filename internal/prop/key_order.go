package prop

import (
	"bytes"
	"cmp"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// KeyOrder is the one order of a map's keys. The zero KeyOrder tells all keys
// apart, and puts older objects first. It never follows a pointer to a plain value.
type KeyOrder struct {
	// Objects, if set, orders references. Either may be nil.
	Objects func(a, b *core.Header) int
	// Saved, if set, makes keys equal that a file can't tell apart, and follows
	// pointers as a file does. It panics with a marshaler's error, or with [core.ErrTooDeep].
	Saved func(error)

	depth int
}

// Compare orders the two keys of type t at a and b.
func (o KeyOrder) Compare(t *core.Type, a, b mem.Addr) int {
	if t.Marshaled() && o.Saved != nil {
		return bytes.Compare(o.marshal(t, a), o.marshal(t, b))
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
		return o.compareArrays(t, a, b)
	case core.Struct:
		return o.compareStructs(t, a, b)
	case core.Object:
		return o.compareObjects(t.Held(a), t.Held(b))
	case core.WeakRef:
		return o.compareObjects(mem.At[core.Weak](a).Get(), mem.At[core.Weak](b).Get())
	case core.ClassRef:
		return cmp.Compare(className(a), className(b))
	case core.Pointer:
		return o.comparePointers(t, a.Deref(), b.Deref())
	case core.Interface:
		return o.compareHeld(t, a, b)
	}
	if o.Saved != nil {
		return 0
	}
	return bytes.Compare(a.Bytes(int(t.Size)), b.Bytes(int(t.Size)))
}

func (o KeyOrder) marshal(t *core.Type, a mem.Addr) []byte {
	data, err := t.Marshal(a)
	if err != nil {
		o.Saved(err)
	}
	return data
}

func (o KeyOrder) compareArrays(t *core.Type, a, b mem.Addr) (order int) {
	for i := 0; i < t.Len && order == 0; i++ {
		order = o.Compare(t.Elem, t.Elem.Index(a, i), t.Elem.Index(b, i))
	}
	return order
}

func (o KeyOrder) compareStructs(t *core.Type, a, b mem.Addr) int {
	for _, f := range t.Fields {
		if o.Saved != nil && !f.Saves() && !t.Hooked {
			continue
		}
		if order := o.Compare(f.Type, a.Add(f.Offset), b.Add(f.Offset)); order != 0 {
			return order
		}
	}
	return 0
}

func (o KeyOrder) compareObjects(a, b *core.Header) int {
	if o.Objects != nil {
		return o.Objects(a, b)
	}
	return cmp.Compare(serialOf(a), serialOf(b))
}

func serialOf(h *core.Header) uint64 {
	if h == nil {
		return 0
	}
	return h.Serial
}

func (o KeyOrder) comparePointers(t *core.Type, a, b mem.Addr) int {
	if o.Saved == nil || a.IsNil() || b.IsNil() {
		return cmp.Compare(a.Number(), b.Number())
	}
	o.depth++
	if o.depth > core.MaxNesting {
		o.Saved(core.ErrTooDeep)
	}
	mem.Descend(o.depth)
	return o.Compare(t.Elem, a, b)
}

// compareHeld puts nil and objects first, and then plain values by the names of their types.
func (o KeyOrder) compareHeld(t *core.Type, a, b mem.Addr) int {
	held := t.Dynamic(a)
	switch order := cmp.Compare(heldName(held), heldName(t.Dynamic(b))); {
	case order != 0:
		return order
	case heldName(held) == "":
		return o.compareObjects(t.Held(a), t.Held(b))
	case held != t.Dynamic(b): // two packages have a type of that name
		return cmp.Compare(mem.AddrOf(held).Number(), mem.AddrOf(t.Dynamic(b)).Number())
	}
	return o.Compare(held, held.Box(t.Value(a).Elem()), held.Box(t.Value(b).Elem()))
}

func heldName(held *core.Type) string {
	switch {
	case held == nil || held.Kind == core.Object:
		return ""
	case held.Kind == core.Pointer:
		return "*" + held.Elem.String()
	}
	return held.String()
}

func className(a mem.Addr) string {
	if c := *mem.At[*core.Class](a); c != nil {
		return c.Name
	}
	return ""
}
