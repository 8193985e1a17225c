package inspect

import (
	"cmp"
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"

	"github.com/marrow/marrow/uclass"
)

// keyPage is one page of a map's keys, in order.
type keyPage struct {
	entries *reflect.MapIter
	keyType reflect.Type
	offset  int
	keys    []reflect.Value
}

// fill reads the keys across frames, which Go allows even if the game changes
// the map meanwhile, and orders the copies on the request's goroutine.
func (p *keyPage) fill(ctx context.Context, in *Inspector) error {
	var batches []reflect.Value // so that no frame pays for growing one slice
	err := in.acrossFrames(ctx, func() bool {
		batch := reflect.MakeSlice(reflect.SliceOf(p.keyType), stepSize, stepSize)
		n := 0
		for ; n < stepSize && p.entries.Next(); n++ {
			batch.Index(n).SetIterKey(p.entries)
		}
		batches = append(batches, batch.Slice(0, n))
		return n == stepSize
	})
	if err != nil {
		return err
	}
	wanted, full := p.offset+pageSize, false
	trim := func() {
		slices.SortFunc(p.keys, compareKeys)
		p.keys = p.keys[:min(len(p.keys), wanted)]
	}
	for _, batch := range batches {
		for i := range batch.Len() {
			if key := batch.Index(i); !full || compareKeys(key, p.keys[wanted-1]) < 0 {
				p.keys = append(p.keys, key)
			}
		}
		if len(p.keys)/2 >= wanted {
			trim()
			full = true
		}
	}
	trim()
	p.keys = p.keys[min(len(p.keys), p.offset):]
	return nil
}

// compareKeys orders keys without following any pointer in them.
func compareKeys(a, b reflect.Value) (order int) {
	switch kind := a.Kind(); {
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	case kind == reflect.String:
		return cmp.Compare(a.String(), b.String())
	case kind == reflect.Bool:
		return cmp.Compare(strconv.FormatBool(a.Bool()), strconv.FormatBool(b.Bool()))
	case kind == reflect.Pointer, kind == reflect.Chan:
		return cmp.Compare(a.Pointer(), b.Pointer())
	case kind == reflect.Array:
		for i := 0; i < a.Len() && order == 0; i++ {
			order = compareKeys(a.Index(i), b.Index(i))
		}
	case kind == reflect.Struct:
		for i := 0; i < a.NumField() && order == 0; i++ {
			order = compareKeys(a.Field(i), b.Field(i))
		}
	case kind == reflect.Interface && (a.IsNil() || b.IsNil() || a.Elem().Type() != b.Elem().Type()):
		return cmp.Compare(heldType(a), heldType(b))
	case kind == reflect.Interface:
		return compareKeys(a.Elem(), b.Elem())
	}
	return order
}

func heldType(v reflect.Value) string {
	if v.IsNil() {
		return ""
	}
	return v.Elem().Type().String()
}

// keyStep returns a key as a property path has it, if a path can.
func (in *Inspector) keyStep(key value) (step string, ok bool) {
	text, ok := key.text()
	switch {
	case key.isReference() && key.target() != nil && in.link(key.target()).ID != 0:
		text, ok = key.target().UObject().Path(), true
	case key.is(uclass.KindStruct, uclass.KindArray) && isNumeric(key.t):
		data, err := json.Marshal(key.Interface())
		again := reflect.New(key.Type())
		text, ok = string(data), err == nil && json.Unmarshal(data, again.Interface()) == nil && again.Elem().Equal(key.Value)
	case key.is(uclass.KindClass):
		ok = false
	case key.is(uclass.KindBool, uclass.KindInt, uclass.KindUint, uclass.KindFloat):
		return "[" + text + "]", true
	}
	if !ok || len(text) > maxText {
		return "", false
	}
	return "[" + strconv.Quote(text) + "]", true
}

// isNumeric reports whether t's properties and elements are all numbers or bools.
func isNumeric(t *uclass.Type) bool {
	switch t.Kind() {
	case uclass.KindBool, uclass.KindInt, uclass.KindUint, uclass.KindFloat, uclass.KindEnum:
		return true
	case uclass.KindArray:
		return isNumeric(t.Elem())
	case uclass.KindStruct:
		return !slices.ContainsFunc(t.Properties(), func(p *uclass.Property) bool { return !isNumeric(p.Type()) })
	}
	return false
}
