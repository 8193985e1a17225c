package serialize_test

import (
	"bytes"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

// A drawer draws types, changes to them, and values.
type drawer struct{ *rand.Rand }

var leafTypes = []any{false, "", int8(0), int32(0), int64(0), uint8(0), uint16(0), uint64(0), float32(0), 0.0}

func (d drawer) kind(depth int) reflect.Type {
	switch d.IntN(3 + 4*min(depth, 1)) {
	case 3:
		return reflect.SliceOf(d.kind(depth - 1))
	case 4:
		return reflect.MapOf(reflect.TypeOf(leafTypes[d.IntN(8)]), d.kind(depth-1))
	case 5:
		return reflect.PointerTo(d.record(depth - 1))
	case 6:
		return d.record(depth - 1)
	}
	return reflect.TypeOf(leafTypes[d.IntN(len(leafTypes))])
}

func (d drawer) record(depth int) reflect.Type {
	fields := make([]reflect.StructField, 1+d.IntN(4))
	for i := range fields {
		fields[i] = reflect.StructField{Name: fmt.Sprint("F", i), Type: d.kind(depth)}
	}
	return reflect.StructOf(fields)
}

func (d drawer) change(t reflect.Type) reflect.Type {
	switch t.Kind() {
	case reflect.Slice:
		return reflect.SliceOf(d.retype(t.Elem()))
	case reflect.Map:
		return reflect.MapOf(d.retype(t.Key()), d.retype(t.Elem()))
	case reflect.Pointer:
		return reflect.PointerTo(d.change(t.Elem()))
	case reflect.Struct:
		var fields []reflect.StructField
		for f := range t.Fields() {
			switch next := (reflect.StructField{Name: f.Name, Type: d.retype(f.Type)}); d.IntN(8) {
			case 0: // removed
			case 1:
				next.Name, next.Tag = f.Name+"Renamed", reflect.StructTag(`uprop:"was=`+f.Name+`"`)
				fallthrough
			default:
				fields = append(fields, next)
			}
		}
		if len(fields) == 0 || d.IntN(4) == 0 {
			fields = append(fields, reflect.StructField{Name: "Added", Type: d.kind(1)})
		}
		d.Shuffle(len(fields), func(i, j int) { fields[i], fields[j] = fields[j], fields[i] })
		return reflect.StructOf(fields)
	}
	return t
}

func (d drawer) retype(t reflect.Type) reflect.Type {
	if d.IntN(5) == 0 {
		return reflect.TypeOf(leafTypes[d.IntN(8)+2*d.IntN(2)])
	}
	return d.change(t)
}

func (d drawer) value(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	if d.IntN(5) == 0 {
		return v
	}
	switch t.Kind() {
	case reflect.Bool:
		v.SetBool(true)
	case reflect.String:
		v.SetString(fmt.Sprint(d.IntN(3)))
	case reflect.Slice:
		n := []int{0, 1, 2, 16}[d.IntN(4)]
		v.Set(reflect.MakeSlice(t, n, n))
		for i := range min(n, 2) {
			v.Index(n - 1 - i).Set(d.value(t.Elem()))
		}
	case reflect.Map:
		v.Set(reflect.MakeMap(t))
		for range d.IntN(3) {
			v.SetMapIndex(d.value(t.Key()), d.value(t.Elem()))
		}
	case reflect.Pointer:
		v.Set(d.value(t.Elem()).Addr())
	case reflect.Struct:
		for _, field := range v.Fields() {
			field.Set(d.value(field.Type()))
		}
	case reflect.Float32, reflect.Float64:
		v.SetFloat([]float64{1, -3, 0.1, 300, 1 << 40, 1e300}[d.IntN(4+t.Bits()/32)])
	default:
		v.Set(reflect.ValueOf([]int64{1, 2, 100, -1, 200, 1<<24 + 1, math.MaxInt64}[d.IntN(7)]).Convert(t))
	}
	return v
}

// A model is the rules for loading into a changed type, written plainly.
type model struct{ lost bool }

// convert returns what from becomes where the value would otherwise be initial.
func (m *model) convert(from, initial reflect.Value) (v reflect.Value, fits bool) {
	t := initial.Type()
	v, fits = reflect.New(t).Elem(), true
	inner := func(from, initial reflect.Value) reflect.Value {
		v, fitted := m.convert(from, initial)
		fits = fits && fitted
		return v
	}
	switch {
	case exactly(from) != nil && exactly(v) != nil:
		v.Set(from.Convert(t))
		rounds := from.CanFloat() && v.CanFloat()
		fits = rounds && math.Abs(from.Float()) <= math.MaxFloat32 || !exactly(v).IsInf() && exactly(v).Cmp(exactly(from)) == 0
	case from.Kind() != t.Kind():
		fits = false
	case t.Kind() == reflect.Bool, t.Kind() == reflect.String:
		v.Set(from)
	case t.Kind() == reflect.Struct:
		v.Set(initial)
		taken := 0
		for f, field := range v.Fields() {
			if old := from.FieldByName(f.Name[:2]); old.IsValid() {
				taken++
				if value, fitted := m.convert(old, field); fitted {
					field.Set(value)
				} else {
					m.lost = true
				}
			}
		}
		m.lost = m.lost || taken < from.NumField()
	case from.IsNil():
	case t.Kind() == reflect.Pointer && initial.IsNil():
		v.Set(inner(from.Elem(), reflect.Zero(t.Elem())).Addr())
	case t.Kind() == reflect.Pointer:
		v.Set(inner(from.Elem(), initial.Elem()).Addr())
	case t.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(t, 0, 0))
		for _, item := range from.Seq2() {
			v.Set(reflect.Append(v, inner(item, reflect.Zero(t.Elem()))))
		}
	default:
		v.Set(reflect.MakeMap(t))
		for key, item := range from.Seq2() {
			v.SetMapIndex(inner(key, reflect.Zero(t.Key())), inner(item, reflect.Zero(t.Elem())))
		}
	}
	return v, fits
}

func exactly(v reflect.Value) *big.Float {
	switch {
	case v.CanInt():
		return new(big.Float).SetInt64(v.Int())
	case v.CanUint():
		return new(big.Float).SetUint64(v.Uint())
	case v.CanFloat():
		return big.NewFloat(v.Float())
	}
	return nil
}

// modelClass gives a new heap a class with the fields and the values of defaults.
func modelClass(defaults reflect.Value) *core.Class {
	heap := handle.Heap(uobject.NewHeap())
	var fields []*core.Field
	for f := range defaults.Type().Fields() {
		fields = append(fields, core.NewField(f.Name, core.TypeOf(f.Type), f.Tag.Get("uprop")))
	}
	class := must(heap.NewDynamicClass("model.Thing", handle.Class(NodeClass), fields, func(h *core.Header) error {
		for i, f := range fields {
			f.Type.Value(f.Of(h)).Set(defaults.Field(i))
		}
		return nil
	}))
	heap.Classes = map[string]*core.Class{class.Name: class}
	return class
}

func cell(n *Node, i int) reflect.Value {
	h := core.HeaderOf(n)
	return h.Class.Cells[i].Type.Value(h.Class.Cells[i].Of(h))
}

func TestChangedSchemasAgreeWithAModel(t *testing.T) {
	outcomes := map[bool]int{}
	for seed := range uint64(600) {
		d := drawer{rand.New(rand.NewPCG(seed, 1))}
		oldDefaults := d.value(d.record(3))
		newDefaults, inherit := d.value(d.change(oldDefaults.Type())), seed%3 == 0
		class := modelClass(oldDefaults)
		root := node(handle.PublicHeap(class.Heap), 0)
		var wants []reflect.Value
		var m model
		for range 3 {
			n, saved := must(uobject.NewOf(handle.PublicClass(class), root)).(*Node), d.value(oldDefaults.Type())
			for i := range saved.NumField() {
				if d.IntN(2) == 0 {
					saved.Field(i).Set(oldDefaults.Field(i))
				}
				cell(n, i).Set(saved.Field(i))
			}
			want, _ := m.convert(saved, newDefaults)
			for f, field := range want.Fields() {
				if old := saved.FieldByName(f.Name[:2]); inherit && old.IsValid() && reflect.DeepEqual(old.Interface(), oldDefaults.FieldByName(f.Name[:2]).Interface()) {
					field.Set(newDefaults.FieldByName(f.Name))
				}
			}
			root.Kids, wants = append(root.Kids, n), append(wants, want)
		}

		// The file passes through a program that lacks the class.
		file := save(t, root)
		placeholders, _ := load[Node](t, file)
		sameBytes(t, save(t, placeholders), file)
		var opts []serialize.Option
		if inherit {
			opts = append(opts, serialize.InheritDefaults())
		}
		got, report, err := serialize.Load[Node](bytes.NewReader(file), handle.PublicHeap(modelClass(newDefaults).Heap), opts...)
		same(t, err, nil)
		for n, want := range wants {
			for i := range want.NumField() {
				same(t, cell(got.Kids[n], i).Interface(), want.Field(i).Interface())
			}
		}
		same(t, len(report.Losses()) > 0, m.lost)
		if outcomes[m.lost]++; t.Failed() {
			t.Fatalf("seed %d:\nfrom %s\n  to %s\n%s", seed, oldDefaults.Type(), newDefaults.Type(), report)
		}
	}
	holds(t, outcomes[true] > 100 && outcomes[false] > 100, fmt.Sprint("many changes lose data, and many do not: ", outcomes))
}
