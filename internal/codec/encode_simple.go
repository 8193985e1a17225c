package codec

import (
	"slices"

	"github.com/tinylib/msgp/msgp"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/wire"
)

// A simpleProp is a bool, a number, an enum, a string or a vector of float32. Most
// properties are, and they can be compared with their default before they are
// encoded, in a loop that is much shorter than the general one.
type simpleProp struct {
	kind    wire.Kind // Struct for a vector
	tag     byte
	offset  uintptr
	t       *core.Type
	initial mem.Addr
	replays int64
}

func (c *classCodec) findSimpleRuns() {
	first := 0
	for tag, p := range c.props {
		if tag > 127 || p.field.Cell > 0 || !isSimple(p.goType) {
			first = tag + 1
			continue
		}
		c.props[first].simple = append(c.props[first].simple,
			simpleProp{p.goType.Kind, byte(tag), p.field.Offset, p.field.Type, p.field.Of(c.class.Defaults().Object), p.atDefault.replays})
	}
}

func isSimple(c *goType) bool { return c.IsScalar() || c.Kind == wire.Enum || isVector(c) }

// isVector reports whether a struct is a few saved float32s and nothing else.
func isVector(c *goType) bool {
	return c.Kind == wire.Struct && !c.Hooked && len(c.fields) <= 4 && uintptr(4*len(c.fields)) == c.t.Size &&
		!slices.ContainsFunc(c.fields, func(f goField) bool { return f.Kind != wire.Float || f.Bits != 32 })
}

// isSameVector compares bits, so that -0 differs from 0 and a NaN equals itself.
func isSameVector(a, b mem.Addr, size uintptr) bool {
	for at := uintptr(0); at < size; at += 4 {
		if *mem.At[uint32](a.Add(at)) != *mem.At[uint32](b.Add(at)) {
			return false
		}
	}
	return true
}

// appendSimple appends those of props that differ from their defaults, and counts them.
func (e *encoder) appendSimple(b []byte, object mem.Addr, props []simpleProp) (out []byte, pairs int) {
	pairs = len(props)
	for i := range props {
		p := &props[i]
		a := object.Add(p.offset)
		switch p.kind {
		case wire.String:
			if text := *mem.At[string](a); text != *mem.At[string](p.initial) {
				b = e.appendText(append(b, p.tag), text)
				e.checkSize(b)
				continue
			}
		case wire.Struct:
			if !isSameVector(a, p.initial, p.t.Size) {
				b = wire.AppendLen(append(b, p.tag), int(p.t.Size/4))
				for at := uintptr(0); at < p.t.Size; at += 4 {
					b = wire.AppendFloat32(b, *mem.At[float32](a.Add(at)))
				}
				continue
			}
		default:
			bits := p.t.Uint(a)
			if bits == p.t.Uint(p.initial) {
				break
			}
			b = append(b, p.tag)
			switch {
			case p.kind == wire.Int:
				b = wire.AppendInt(b, p.t.Int(a))
			case p.kind == wire.Bool:
				b = msgp.AppendBool(b, bits != 0)
			case p.kind == wire.Enum:
				b = appendEnum(b, p.t, a)
			case p.kind == wire.Uint:
				b = msgp.AppendUint64(b, bits)
			case p.t.Size == 4:
				b = wire.AppendFloat32(b, *mem.At[float32](a))
			default:
				b = wire.AppendFloat64(b, *mem.At[float64](a))
			}
			continue
		}
		pairs--
		e.replays += p.replays
	}
	return b, pairs
}
