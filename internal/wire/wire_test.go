package wire_test

import (
	"bytes"
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/versioning"
)

type (
	list   = []any
	record = map[string]any
)

func TestNumbersTakeTheFewestBytes(t *testing.T) {
	for shift := range 64 {
		for _, n := range []int64{1<<shift - 1, 1 << shift, -1 << shift, -1<<shift - 1} {
			var want bytes.Buffer
			if err := msgpack.NewEncoder(&want).EncodeInt(n); err != nil || !bytes.Equal(wire.AppendInt(nil, n), want.Bytes()) {
				t.Errorf("%d is % x, want % x (%v)", n, wire.AppendInt(nil, n), want.Bytes(), err)
			}
		}
	}
	for f, size := range map[float64]int{1: 1, -32768: 3, 65535: 3, 65536: 5, 0.5: 5, math.Copysign(0, -1): 5, math.Inf(1): 5, 0.1: 9, 1e300: 9} {
		if got := wire.AppendFloat64(nil, f); len(got) != size {
			t.Errorf("%v is % x, want %d bytes", f, got, size)
		}
	}
}

func TestEqualTypesShareAnEntry(t *testing.T) {
	tree := func(bits, unrolled int) *wire.Type {
		root := &wire.Type{Kind: wire.Struct}
		for at := root; unrolled >= 0; unrolled-- {
			next := root
			if unrolled > 0 {
				next = &wire.Type{Kind: wire.Struct}
			}
			at.Fields = []wire.Field{{Name: "Next", Type: &wire.Type{Kind: wire.Pointer, Elem: next}}, {Name: "N", Type: &wire.Type{Kind: wire.Int, Bits: bits}}}
			at = next
		}
		return root
	}
	b := wire.NewBuilder()
	if first := b.Type(tree(8, 0)); b.Type(tree(8, 3)) != first || b.Type(tree(16, 0)) == first {
		t.Error("recursive types share an entry if and only if they say the same")
	}
}

// read writes a file with another encoder's body, and reads all of it back as trees.
func read(header wire.Header, body list) (records [][]wire.Entry, err error) {
	encoded, err := msgpack.Marshal(body)
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	if err := wire.Write(&data, header, wire.Limits{}, encoded); err != nil {
		return nil, err
	}
	f, err := wire.Open(data.Bytes(), wire.Limits{})
	if err == nil {
		err = f.ReadTables()
	}
	if err != nil {
		return nil, err
	}
	defer wire.Catch(&err)
	for _, row := range f.Table {
		records = append(records, f.Record(f.Classes[row.Class].Props))
	}
	f.End()
	return records, nil
}

func TestMalformedBodiesAreCorrupt(t *testing.T) {
	const types, slots, classes, rows, records = 0, 1, 2, 3, 4
	header := wire.Header{Root: []string{"a.A"}, Objects: 2}
	sound := func() list {
		return list{
			list{record{"kind": "int", "bits": 8, "later": list{record{"a": 1}}}, record{"kind": "object"}, record{"kind": "array", "len": 2, "elem": 0}},
			list{list{"named", 2}},
			list{list{list{"a.A"}, list{list{0, "N", 0, 0}, list{0, "Ref", 1, nil}}}},
			list{0, list{0, 0, "Inner"}},
			list{list{0, -5, 1, 1}, list{-1, []byte{1, 2}}},
		}
	}
	got, err := read(header, sound())
	if err != nil || int64(got[0][0].Number) != -5 || got[0][1].Name != "Ref" || !reflect.DeepEqual(got[1][0].Data, []byte{1, 2}) {
		t.Fatalf("the sound file gave %v, %v", got, err)
	}
	for _, c := range []struct {
		part  int
		value any
		cause string
	}{
		{types, list{record{"kind": "complex"}}, "no kind"},
		{types, list{record{"kind": "int", "bits": 7}}, "no proper int"},
		{types, list{record{"kind": "map", "elem": 0}}, "no proper map"},
		{types, list{record{"kind": "enum", "elem": 0}}, "no proper enum"},
		{types, list{record{"kind": "slice", "elem": 1}}, "1 is no type"},
		{types, msgpack.RawMessage{0xdd, 0xff, 0xff, 0xff, 0xff}, "can't fit"},
		{slots, list{list{strings.Repeat("n", wire.MaxName+1), 0}}, "a name has"},
		{classes, list{list{list{}, list{}}}, "base chain"},
		{classes, list{list{list{"a\x1b"}, list{}}}, "base chain"},
		{classes, list{list{list{"b.B"}, list{}}}, "disagrees"},
		{rows, list{0}, "disagrees"},
		{rows, list{0, 1}, "1 is no class"},
		{rows, list{list{0, 1, ""}, list{0, 0, ""}}, "inside itself"},
		{rows, list{list{0, nil, "A"}, list{0, nil, "A"}}, "two objects"},
		{rows, list{0, list{0, nil, "/Asset"}}, "no name"},
		{records, list{list{}}, "not 2"},
		{records, list{list{}, list{0}}, "pairs"},
		{records, list{list{}, list{0, 1, 0, 1}}, "no tag"},
		{records, list{list{}, list{-2, 1}}, "no tag"},
		{records, list{list{}, list{0, 200}}, "too large"},
		{records, list{list{}, list{1, 2}}, "no object"},
		{records, list{list{}, list{1, -1}}, "no object"},
		{records, list{list{}, list{-1, []byte{1}}}, "has 1 elements"},
		{records, msgpack.RawMessage{0x92, 0x90, 0x90, 0}, "left over"},
	} {
		body := sound()
		body[c.part] = c.value
		if _, err := read(header, body); !errors.Is(err, wire.ErrCorrupt) || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("the error is %v, want one with %q", err, c.cause)
		}
	}
	header.Versions.Customs = make([]versioning.CustomStamp, 2)
	if _, err := read(header, sound()); !errors.Is(err, wire.ErrCorrupt) {
		t.Errorf("one custom version twice gave %v", err)
	}
}

func TestHeaderCountsAgainstTheBudget(t *testing.T) {
	var data bytes.Buffer
	if err := wire.Write(&data, wire.Header{Root: []string{"a.A"}, Objects: 1, Soft: make([]string, 1<<18)}, wire.Limits{}, []byte{0}); err != nil {
		t.Fatal(err)
	}
	if _, err := wire.Open(data.Bytes(), wire.Limits{Memory: 1 << 20}); !errors.Is(err, wire.ErrLimit) {
		t.Errorf("the error is %v", err)
	}
}
