package codec

import (
	"bytes"
	"fmt"
	"math"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/wire"
)

// A fit says whether a value was stored. If not, its destination is unchanged.
type fit uint8

const (
	fits   fit = iota
	misfit     // today's type can't hold it
	gone       // it names what no longer exists; a map or a slice drops just that entry
)

func fitsIf(stored bool) fit {
	if stored {
		return fits
	}
	return misfit
}

// field loads a value that keeps its default, and is reported, if it does not fit.
func (d *decoder) field(p *plan, a mem.Addr) bool {
	result := d.value(p, a)
	if result != fits {
		d.loseValue(p, result)
	}
	return result == fits
}

func (d *decoder) loseValue(p *plan, result fit) {
	if result == gone {
		d.goneValues++
	}
	d.lose(p, func() string {
		if result == gone {
			return d.gone
		}
		return fmt.Sprintf("the saved %s does not fit %s", p.stored, p.t)
	})
}

// value reads one whole value, whether it fits or not.
func (d *decoder) value(p *plan, a mem.Addr) fit {
	if p.converted != nil {
		d.count(p.converted)
	}
	switch p.op {
	case OpUncompiled:
		return d.value(d.compiled(p), a)
	case OpMisfit:
		d.Skip()
		return misfit
	case OpBool:
		*mem.At[bool](a) = d.Bool()
	case OpInt:
		return fitsIf(p.t.StoreInt(a, d.Int()))
	case OpInt32:
		n := d.Int()
		if int64(int32(n)) != n {
			return misfit
		}
		*mem.At[int32](a) = int32(n)
	case OpInt64:
		*mem.At[int64](a) = d.Int()
	case OpUint:
		return fitsIf(p.t.StoreUint(a, d.Uint()))
	case OpFloat32:
		*mem.At[float32](a) = d.Float32()
	case OpFloat:
		return fitsIf(p.t.StoreFloat(a, d.Float64()))
	case OpString:
		*mem.At[string](a) = d.Text()
	case OpEnum:
		return d.enum(p, a)
	case OpMarshaled:
		return d.marshaled(p, a)
	case OpRef:
		return d.reference(p, a)
	case OpSoft:
		mem.At[core.Soft](a).Path = d.redirectPath(d.Text())
	case OpClass:
		*mem.At[*core.Class](a) = d.classRef()
	case OpEvent:
		d.event(p, mem.At[core.Event](a))
	default:
		return d.container(p, a)
	}
	return fits
}

// StoreNumber stores a number as [wire.Value] holds it.
func StoreNumber(t *core.Type, a mem.Addr, stored *wire.Type, n uint64) bool {
	switch {
	case stored.Kind == wire.Int:
		return t.StoreInt(a, int64(n))
	case stored.Kind == wire.Uint:
		return t.StoreUint(a, n)
	case stored.Bits == 32:
		return t.StoreFloat(a, float64(math.Float32frombits(uint32(n))))
	}
	return t.StoreFloat(a, math.Float64frombits(n))
}

func (d *decoder) enum(p *plan, a mem.Addr) fit {
	enum := p.t.Enum()
	if !d.AtList() {
		index := d.Index(len(p.members), "member")
		member := &p.members[index]
		switch {
		case member.gone != "":
			d.gone = member.gone
			return gone
		case d.enumsByNumber:
			p.t.SetBits(a, uint64(p.stored.Members[index].Value))
			return fits
		case enum != nil:
			p.t.SetBits(a, uint64(member.value))
			return fits
		}
		return fitsIf(StoreNumber(p.t, a, p.stored.Elem, uint64(member.value)))
	}
	// It was no member: a zero value, or a set of flags.
	d.Expect(1)
	n := d.Int()
	if p.renumbered {
		if _, isMember := enum.IndexOf(n); isMember || n != 0 {
			d.gone = "a saved number is no member, and the members have been renumbered"
			return gone
		}
	}
	return fitsIf(StoreNumber(p.t, a, p.stored.Elem, uint64(n)))
}

func (d *decoder) marshaled(p *plan, a mem.Addr) fit {
	way, data := core.BinaryMarshaler, []byte(nil)
	if p.stored.Kind == wire.Text {
		way, data = core.TextMarshaler, []byte(d.Text())
	} else {
		data = bytes.Clone(d.Bytes()) // the unmarshaler might keep it
	}
	d.Charge(marshaledCost(p.t, data))
	defer d.load.pace.holdPauses()()
	defer guard("an unmarshaler")
	if err := p.t.Unmarshal(a, way, data); err != nil {
		d.gone = fmt.Sprintf("the saved %s does not fit %s: %v", p.stored, p.t, err)
		d.Charge(int64(256 + 2*len(d.gone)))
		return gone
	}
	return fits
}
