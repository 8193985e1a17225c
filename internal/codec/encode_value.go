package codec

import (
	"fmt"
	"slices"

	"github.com/tinylib/msgp/msgp"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
)

// append appends the value at a.
func (e *encoder) append(b []byte, c *goType, a mem.Addr) []byte {
	switch c.Kind {
	case wire.Bool:
		return msgp.AppendBool(b, *mem.At[bool](a))
	case wire.Int:
		return wire.AppendInt(b, c.t.Int(a))
	case wire.Uint:
		return msgp.AppendUint64(b, c.t.Uint(a))
	case wire.Float:
		if c.Bits == 32 {
			return wire.AppendFloat32(b, *mem.At[float32](a))
		}
		return wire.AppendFloat64(b, *mem.At[float64](a))
	case wire.String:
		return e.appendText(b, *mem.At[string](a))
	case wire.Enum:
		return appendEnum(b, c.t, a)
	case wire.Binary:
		data := marshal(c.t, a)
		e.cost += marshaledCost(c.t, data)
		return msgp.AppendBytes(b, data)
	case wire.Text:
		data := marshal(c.t, a)
		e.cost += marshaledCost(c.t, data) + int64(len(data))
		return msgp.AppendStringFromBytes(b, data)
	case wire.Object:
		if e.Strict {
			checkIsObject(a.Deref())
		}
		return e.appendRef(b, core.Sealed(a.Deref()), strong)
	case wire.Weak:
		return e.appendRef(b, mem.At[core.Weak](a).Get(), weak)
	case wire.Soft:
		e.cost += int64(len(mem.At[core.Soft](a).Path))
		return e.tables.AppendSoft(b, mem.At[core.Soft](a).Path)
	case wire.Class:
		if class := *mem.At[*core.Class](a); class != nil {
			return e.appendText(b, class.Name)
		}
		return wire.AppendNil(b)
	case wire.Event:
		return e.appendEvent(b, mem.At[core.Event](a))
	case wire.Slice, wire.Map, wire.Pointer, wire.Interface:
		if a.Deref().IsNil() { // the first word of each
			return wire.AppendNil(b)
		}
	}
	e.enter()
	e.checkSize(b)
	switch c.Kind {
	case wire.Struct:
		b = e.appendStruct(b, c, a)
	case wire.Array, wire.Slice:
		b = e.appendRun(b, c, a)
	case wire.Map:
		b = e.appendMap(b, c, a)
	case wire.Pointer:
		e.cost += freshCost(c.t.Elem)
		b = e.append(wire.AppendLen(b, 1), c.elem, a.Deref())
	default:
		b = e.appendInterface(b, c.t, a)
	}
	e.depth--
	return b
}

func appendEnum(b []byte, t *core.Type, a mem.Addr) []byte {
	value := t.Bits(a)
	if index, isMember := t.Enum().IndexOf(value); isMember {
		return wire.AppendInt(b, int64(index))
	}
	return wire.AppendInt(wire.AppendLen(b, 1), value)
}

func (e *encoder) appendText(b []byte, text string) []byte {
	e.cost += int64(len(text))
	return msgp.AppendString(b, text)
}

func (e *encoder) enter() {
	e.depth++
	wire.CheckDepth(e.depth, e.Limits.Nesting)
}

func (e *encoder) checkSize(b []byte) {
	if e.written+int64(len(b)) > e.Limits.Size {
		e.tooLarge()
	}
}

// tooLarge is apart so that checkSize inlines.
//
//go:noinline
func (e *encoder) tooLarge() { wire.Fail(wire.TooLarge(e.Limits.Size)) }

func marshal(t *core.Type, a mem.Addr) []byte {
	defer guard("a marshaler")
	data, err := t.Marshal(a)
	if err != nil {
		wire.Fail(err)
	}
	return data
}

func (e *encoder) appendRef(b []byte, h *core.Header, how strength) []byte {
	if ref, saved := e.links.link(h, how); saved {
		return wire.AppendInt(b, ref)
	}
	return wire.AppendNil(b)
}

var errNoObject = fmt.Errorf("%w: it refers to a struct literal or a copy, which is no object; make one with uobject.New", ErrWouldLoseData)

// checkIsObject refuses a pointer that would be saved as nil, though it is neither nil nor to a dead object.
func checkIsObject(target mem.Addr) {
	if h := core.Sealed(target); !target.IsNil() && (h == nil || h.Serial == 0) {
		wire.Fail(errNoObject)
	}
}

func (e *encoder) appendEvent(b []byte, event *core.Event) []byte {
	named := slices.DeleteFunc(event.Named(), func(binding core.NamedBinding) bool {
		return e.isObsolete(binding) || !e.links.isSaved(binding.Listener, weak)
	})
	b = wire.AppendLen(b, 2*len(named))
	for _, binding := range named {
		e.cost += bindingCost
		b = e.appendText(e.appendRef(b, binding.Listener, weak), binding.Function)
	}
	return b
}

// isObsolete reports whether a binding is to a function that a script's reload has removed. No load would take it.
func (e *encoder) isObsolete(b core.NamedBinding) bool {
	class := b.Listener.Class
	return class.Heap == b.Listener.Heap && class.Placeholder == nil && class.Functions[b.Function] == nil
}

func (e *encoder) appendStruct(b []byte, c *goType, a mem.Addr) []byte {
	b = wire.AppendLen(b, c.Items())
	for _, f := range c.fields {
		if f.Kind == wire.Float && f.Bits == 32 { // as in vectors, the commonest structs
			b = wire.AppendFloat32(b, *mem.At[float32](a.Add(f.offset)))
		} else {
			b = e.append(b, f.goType, a.Add(f.offset))
		}
	}
	if !c.Hooked {
		return b
	}
	e.cost, e.hooks = e.cost+hookCost, e.hooks+1
	b, at := wire.BeginRecord(b)
	w := &hookWriter{e: e, out: b}
	if !e.inDefaults {
		w.call(c.t.Pointer(a))
	}
	return wire.EndRecord(w.out, at, w.pairs)
}

func (e *encoder) appendRun(b []byte, c *goType, a mem.Addr) []byte {
	first, n := c.t.Elements(a)
	elem := c.t.Elem
	if c.Kind == wire.Slice {
		e.cost += sliceCost(c.t, n)
	} else if c.Elem.Kind != wire.Struct && !liesAs(elem, c.Elem) {
		e.cost += freshCost(c.t) // to put back if an element does not fit
	}
	if c.Packs(n) {
		return e.appendPacked(b, c, first, n)
	}
	b = wire.AppendLen(b, n)
	if c.Elem.Kind == wire.Int { // too few to pack, and so to check
		for i := range n {
			b = wire.AppendInt(b, elem.Int(elem.Index(first, i)))
		}
		return b
	}
	if c.Elem.Kind == wire.Object && n > touchAhead {
		e.links.expect(n)
	}
	for i := range n {
		if i%elementsPerTick == 0 && !e.inDefaults { // others would find the class half described
			e.pace.Tick()
		}
		if c.Elem.Kind == wire.Object && i%touchAhead == 0 {
			e.touchElements(elem, first, i, n)
		}
		b = e.append(b, c.elem, elem.Index(first, i))
		e.checkSize(b) // many strings can share their bytes
	}
	return b
}

func (e *encoder) appendPacked(b []byte, c *goType, first mem.Addr, n int) []byte {
	elem, size := c.t.Elem, int64(n)*int64(c.Elem.Bits/8)
	if size > e.Limits.Size {
		wire.Fail(wire.TooLarge(e.Limits.Size))
	}
	b = msgp.AppendBytesHeader(b, uint32(size))
	if liesAs(elem, c.Elem) {
		return append(b, first.Bytes(int(size))...)
	}
	for i := range n {
		bits := elem.Uint(elem.Index(first, i))
		if elem.Kind == core.Int {
			bits = uint64(elem.Int(elem.Index(first, i)))
		}
		b = wire.AppendPacked(b, bits, c.Elem.Bits)
	}
	return b
}

func (e *encoder) appendInterface(b []byte, t *core.Type, a mem.Addr) []byte {
	held := t.Dynamic(a)
	if held.Kind == core.Object {
		if e.Strict {
			checkIsObject(mem.At[mem.Iface](a).Data)
		}
		return e.appendRef(b, t.Held(a), strong)
	}
	c, hooks := e.heldType(held), e.hooks
	b = wire.AppendInt(wire.AppendLen(b, 2), int64(e.tables.Type(&c.Type)))
	e.cost += boxCost(held)
	b = e.append(b, c, held.Box(t.Value(a).Elem()))
	if e.hooks > hooks {
		e.cost += hookCost
	}
	return b
}

// heldType returns the type for what an interface holds, other than an object.
func (e *encoder) heldType(held *core.Type) *goType {
	if held.Named() == nil && (held.Kind != core.Pointer || held.Elem.Named() == nil) {
		wire.Fail(fmt.Errorf("an interface holds %s, and only objects and structs named with uclass.RegisterStruct can be saved in one", text.A(held.Go.String())))
	}
	return e.types.of(held)
}
