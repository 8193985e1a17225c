package inspect

import (
	"encoding"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

const (
	maxText     = 4096 // bytes; a longer text is cut, and can't be edited
	maxSummary  = 80
	maxPointers = 8 // followed in a row, since they can form a cycle
)

// value is a property or a part of one, in place.
type value struct {
	reflect.Value
	t *uclass.Type
}

func (v value) field(p *uclass.Property) value { return value{v.FieldByName(p.Name()), p.Type()} }

func (v value) index(i int) value { return value{v.Index(i), v.t.Elem()} }

func (v value) is(kinds ...uclass.Kind) bool {
	for _, kind := range kinds {
		if v.t.Kind() == kind {
			return true
		}
	}
	return false
}

func (v value) isList() bool { return v.is(uclass.KindArray, uclass.KindSlice, uclass.KindBytes) }

// unwrap goes through interfaces that hold plain values, and through plain
// pointers in saved properties. Other pointers may lead to what another
// goroutine owns.
func (v value) unwrap(saved bool) value {
	for range maxPointers {
		switch {
		case v.is(uclass.KindPointer) && !v.IsNil() && saved:
			v = value{v.Elem(), v.t.Elem()}
		case v.is(uclass.KindInterface) && !v.isReference():
			v = value{v.Elem(), uclass.TypeOf(v.Interface())}
		default:
			return v
		}
	}
	return v
}

// isReference reports whether v holds an object, or is empty and might.
func (v value) isReference() bool {
	return v.is(uclass.KindObject, uclass.KindWeak) ||
		v.is(uclass.KindInterface) && (v.IsNil() || uclass.TypeOf(v.Interface()).Kind() == uclass.KindObject)
}

// target returns what a reference holds, or nil.
func (v value) target() uobject.Any {
	pointer := v.Value
	if v.is(uclass.KindWeak) {
		pointer = v.MethodByName("Get").Call(nil)[0]
	} else if v.is(uclass.KindInterface) {
		pointer = v.Elem()
	}
	if !pointer.IsValid() || pointer.IsNil() {
		return nil
	}
	return pointer.Interface().(uobject.Any)
}

// text returns a value that has no parts as parse reads it, if there is such a form.
func (v value) text() (text string, ok bool) {
	switch v.t.Kind() {
	case uclass.KindBool:
		return strconv.FormatBool(v.Bool()), true
	case uclass.KindInt, uclass.KindUint:
		return v.integer(), true
	case uclass.KindFloat:
		format := byte('g')
		if size := math.Abs(v.Float()); size >= 1e-4 && size < 1e15 {
			format = 'f'
		}
		return strconv.FormatFloat(v.Float(), format, -1, v.Type().Bits()), true
	case uclass.KindString:
		return v.String(), true
	case uclass.KindEnum:
		if name, found := v.t.Enum().Member(v.Convert(reflect.TypeFor[int64]()).Int()); found {
			return name, true
		}
		return v.integer(), true
	case uclass.KindSoft:
		return v.Interface().(interface{ Path() string }).Path(), true
	case uclass.KindClass:
		if v.IsNil() {
			return "", true
		}
		return v.Interface().(*uclass.Class).Name(), true
	case uclass.KindMarshaled:
		copied := reflect.New(v.Type()) // the method may want a pointer
		copied.Elem().Set(v.Value)
		if marshaler, can := copied.Interface().(encoding.TextMarshaler); can {
			data, err := marshaler.MarshalText()
			return string(data), err == nil
		}
	}
	return "", false
}

func (v value) integer() string {
	if v.CanInt() {
		return strconv.FormatInt(v.Int(), 10)
	}
	return strconv.FormatUint(v.Uint(), 10)
}

// summary returns the beginning of a value, for one line.
func (in *Inspector) summary(v value, saved bool, depth int) string {
	v = v.unwrap(saved)
	if text, ok := v.text(); ok && v.is(uclass.KindString) {
		return strconv.Quote(cut(text, maxSummary))
	} else if ok {
		return cut(text, maxSummary)
	}
	switch {
	case v.isReference() && v.target() != nil:
		return in.link(v.target()).Name
	case v.isReference(), v.is(uclass.KindPointer) && v.IsNil():
		return "nil"
	case v.is(uclass.KindMap):
		return fmt.Sprintf("%d keys", v.Len())
	case !v.isList() && !v.is(uclass.KindStruct):
		return "(" + v.t.Kind().String() + ")"
	case depth == 0:
		return "…"
	case v.isList():
		return "[" + joinSome(v.Len(), func(i int) string { return in.summary(v.index(i), saved, depth-1) }) + "]"
	}
	properties := v.t.Properties()
	return "{" + joinSome(len(properties), func(i int) string {
		p := properties[i]
		if p.Flags()&uclass.Transient != 0 {
			return p.Name() + ": …"
		}
		return p.Name() + ": " + in.summary(v.field(p), saved, depth-1)
	}) + "}"
}

func joinSome(n int, part func(int) string) string {
	var parts []string
	for length := 0; len(parts) < n; length += len(parts[len(parts)-1]) + len(", ") {
		if length > maxSummary {
			return strings.Join(parts, ", ") + ", …"
		}
		parts = append(parts, part(len(parts)))
	}
	return strings.Join(parts, ", ")
}

func cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
