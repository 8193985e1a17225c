package document

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/marrow/marrow/internal/wire"
)

// numbersPerLine is how many numbers of a list share a line.
const numbersPerLine = 16

func (p *dumper) value(v *wire.Value) {
	switch t := v.Type; {
	case v.Nil:
		p.raw("null")
	case t.Kind == wire.Bool:
		p.bool(v.Number != 0)
	case t.IsNumber():
		p.number(t, v.Number)
	case t.Kind == wire.Enum && v.Items == nil:
		p.quote(p.keys(t)[v.Number])
	case t.Kind == wire.Enum:
		p.nonMember(t, v.Items[0].Number)
	case isRef(t):
		p.reference(int32(v.Number))
	case t.Kind == wire.Binary:
		p.binary(t, v.Data)
	case isList(t):
		p.elements(v)
	case t.Kind == wire.Map && hasTextKeys(v):
		p.open('{', lineEach)
		for i := 0; i < len(v.Items); i += 2 {
			p.key(string(v.Items[i].Data))
			p.value(&v.Items[i+1])
		}
		p.close('}')
	case t.Kind == wire.Map, t.Kind == wire.Event:
		p.pairs(v.Items)
	case t.Kind == wire.Struct:
		p.structure(v)
	case t.Kind == wire.Pointer && canBeNil(t.Elem):
		p.list(v.Items, oneLine) // or a pointer to nil would look nil itself
	case t.Kind == wire.Pointer, t.Kind == wire.Interface && isRef(v.Items[0].Type):
		p.value(&v.Items[0])
	case t.Kind == wire.Interface:
		p.typed(&v.Items[0])
	default:
		p.text(string(v.Data))
	}
}

// usualNaN returns the bits that Go's math.NaN has at a width.
func usualNaN(bits int) uint64 {
	if bits == 32 {
		return 0x7fc00000
	}
	return 0x7ff8000000000001
}

func floatOf(bits uint64, width int) float64 {
	if width == 32 {
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

func (p *dumper) number(t *wire.Type, n uint64) {
	f := floatOf(n, t.Bits)
	switch size := math.Abs(f); {
	case t.Kind == wire.Int:
		p.int(int64(n))
	case t.Kind == wire.Uint:
		p.uint(n)
	case math.IsNaN(f) && n != usualNaN(t.Bits):
		p.quote(fmt.Sprintf("NaN:%x", n))
	case math.IsNaN(f) || math.IsInf(f, 0):
		p.quote(fmt.Sprint(f))
	case size != 0 && (size < 1e-6 || size >= 1e21):
		p.out = strconv.AppendFloat(p.out, f, 'e', -1, t.Bits)
	default:
		p.out = strconv.AppendFloat(p.out, f, 'f', -1, t.Bits)
	}
}

// nonMember prints a number that is no member of its enum. Quotes would make it a name.
func (p *dumper) nonMember(t *wire.Type, n uint64) {
	if t.Elem.Kind == wire.Int {
		p.out = strconv.AppendInt(p.out, int64(n), 10)
	} else {
		p.out = strconv.AppendUint(p.out, n, 10)
	}
}

func (p *dumper) reference(ref int32) {
	if ref >= 0 {
		p.quote(p.refer(ref))
		return
	}
	p.open('{', oneLine)
	p.key("import").text(p.file.Imports[-1-ref])
	p.close('}')
}

// A textual is a type that is saved in its binary form, and that people know by its text.
type textual interface {
	MarshalBinary() ([]byte, error)
	UnmarshalBinary([]byte) error
	MarshalText() ([]byte, error)
	UnmarshalText([]byte) error
}

var textuals = map[string]func() textual{
	"time.Time": func() textual { return new(time.Time) },
	"uuid.UUID": func() textual { return new(uuid.UUID) },
}

func binaryOf(value textual, text []byte) ([]byte, error) {
	if err := value.UnmarshalText(text); err != nil {
		return nil, err
	}
	return value.MarshalBinary()
}

func (p *dumper) binary(t *wire.Type, data []byte) {
	if fresh := textuals[t.Name]; fresh != nil {
		if value := fresh(); value.UnmarshalBinary(data) == nil {
			text, _ := value.MarshalText()
			if back, err := binaryOf(fresh(), text); err == nil && bytes.Equal(back, data) {
				p.quote(string(text))
				return
			}
		}
	}
	p.open('{', oneLine)
	p.key("base64").base64(data)
	p.close('}')
}

func (p *dumper) elements(v *wire.Value) {
	if isBytes(v.Type) && len(v.Items) == 0 {
		p.base64(v.Data)
		return
	}
	if !v.Type.Elem.IsNumber() {
		p.list(v.Items, lineEach)
		return
	}
	var scratch wire.Value
	p.open('[', length(v) <= numbersPerLine)
	for i := range length(v) {
		if i%numbersPerLine == 0 {
			p.next()
		} else {
			p.raw(", ")
		}
		p.number(v.Type.Elem, element(v, i, &scratch).Number)
	}
	p.close(']')
}

func (p *dumper) list(items []wire.Value, how layout) {
	p.open('[', how)
	for i := range items {
		p.next()
		p.value(&items[i])
	}
	p.close(']')
}

func hasTextKeys(v *wire.Value) bool {
	for i := 0; i < len(v.Items); i += 2 {
		if !utf8.Valid(v.Items[i].Data) {
			return false
		}
	}
	return v.Type.Key.Kind == wire.String
}

func (p *dumper) pairs(items []wire.Value) {
	p.open('[', lineEach)
	for pair := range slices.Chunk(items, 2) {
		p.next()
		p.list(pair, layoutOf(&pair[1]))
	}
	p.close(']')
}

// layoutOf gives one line to a value without parts, and to a small struct of such.
func layoutOf(v *wire.Value) layout {
	hasParts := func(v wire.Value) bool { return len(v.Items)+len(v.Named) > 0 || isList(v.Type) && len(v.Data) > 0 }
	if v.Type.Kind == wire.Struct {
		return layout(len(v.Items) <= 4 && len(v.Named) == 0 && !slices.ContainsFunc(v.Items, hasParts))
	}
	return layout(!hasParts(*v))
}

func (p *dumper) structure(v *wire.Value) {
	p.open('{', layoutOf(v))
	for i, key := range p.keys(v.Type) {
		p.key(key)
		p.value(&v.Items[i])
	}
	p.named(v.Named)
	p.close('}')
}

func (p *dumper) named(entries []wire.Entry) {
	if len(entries) == 0 {
		return
	}
	p.key(namedKey).open('{', lineEach)
	for i, key := range namedKeys(entries) {
		p.key(key)
		p.typed(&entries[i].Value)
	}
	p.close('}')
}

func (p *dumper) typed(v *wire.Value) {
	p.open('{', layoutOf(v))
	p.key("type").quote(p.typeKey(v.Type))
	p.key("value")
	p.value(v)
	p.close('}')
}
