package inspect

import (
	"encoding"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/uclass"
)

const (
	maxText    = 4096 // bytes; a longer text is cut, and can't be edited
	maxSummary = 80
)

var errNoText = errors.New("it has no form as text")

func isDuration(t *core.Type) bool { return t.Go == reflect.TypeFor[time.Duration]() }

// text returns a value that has no parts as parse reads it. Others give errNoText.
func (v value) text() (string, error) {
	switch v.kind() {
	case uclass.KindBool:
		return strconv.FormatBool(*mem.At[bool](v.at)), nil
	case uclass.KindInt, uclass.KindUint, uclass.KindFloat:
		return v.number(), nil
	case uclass.KindString, uclass.KindSoft:
		return *mem.At[string](v.at), nil
	case uclass.KindEnum:
		if i, found := v.t.Enum().IndexOf(v.t.Bits(v.at)); found {
			return v.t.Enum().Members[i].Name, nil
		}
		return v.number(), nil
	case uclass.KindClass:
		if class := *mem.At[*core.Class](v.at); class != nil {
			return class.Name, nil
		}
		return "", nil
	case uclass.KindMarshaled:
		return v.marshal()
	}
	return "", errNoText
}

func (v value) number() string {
	switch {
	case isDuration(v.t):
		return mem.At[time.Duration](v.at).String()
	case v.t.Kind == core.Int:
		return strconv.FormatInt(v.t.Int(v.at), 10)
	case v.t.Kind == core.Uint:
		return strconv.FormatUint(v.t.Uint(v.at), 10)
	}
	n, format := v.t.Float(v.at), byte('g')
	if size := math.Abs(n); size >= 1e-4 && size < 1e15 {
		format = 'f'
	}
	return strconv.FormatFloat(n, format, -1, v.t.Go.Bits())
}

func (v value) marshal() (text string, err error) {
	copied := v.t.Box(v.reflected()) // the method may change its receiver
	marshaler, can := v.t.Pointer(copied).(encoding.TextMarshaler)
	if !can {
		return "", errNoText
	}
	err = catchPanic(func() error {
		data, err := marshaler.MarshalText()
		text = string(data)
		return err
	})
	return text, err
}

// parse reads what value.text writes, into a new t.
func parse(heap *core.Heap, t *core.Type, text string) (mem.Addr, error) {
	trimmed := strings.TrimSpace(text)
	switch {
	case t.Kind == core.ClassRef:
		class := heap.FindClass(trimmed)
		if class == nil && trimmed != "" {
			return mem.Addr{}, fmt.Errorf("there is no class %q", text)
		}
		return mem.AddrOf(&class), nil
	case t.Kind == core.SoftRef || t.Enum() != nil:
		return prop.Convert(heap, t, trimmed)
	case prop.TakesText(t):
		return prop.Convert(heap, t, text)
	}
	n, err := parseNumber(t, trimmed)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return mem.Addr{}, fmt.Errorf("%s does not fit %s", cut(trimmed, maxSummary), t)
	case err != nil && isDuration(t):
		return mem.Addr{}, fmt.Errorf("want a duration such as 1.5s or 2m30s, got %q", cut(text, maxSummary))
	case err != nil:
		return mem.Addr{}, fmt.Errorf("want %s, got %q", t, cut(text, maxSummary))
	}
	return prop.Convert(heap, t, n)
}

// parseNumber reads a bool too. A duration without a unit is in nanoseconds.
func parseNumber(t *core.Type, text string) (any, error) {
	if duration, err := time.ParseDuration(text); err == nil && isDuration(t) {
		return duration, nil
	}
	switch t.Kind {
	case core.Bool:
		return strconv.ParseBool(text)
	case core.Int:
		return strconv.ParseInt(text, 10, t.Go.Bits())
	case core.Uint:
		return strconv.ParseUint(text, 10, t.Go.Bits())
	case core.Float:
		return strconv.ParseFloat(text, t.Go.Bits())
	}
	return nil, strconv.ErrSyntax
}

// summary returns the beginning of a value, for one line.
func (in *Inspector) summary(v value, depth int) string {
	v = v.unwrap()
	text, err := v.text()
	switch {
	case err == nil && v.is(uclass.KindString):
		return strconv.Quote(cut(text, maxSummary))
	case err == nil:
		return cut(text, maxSummary)
	case v.isReference() && v.target() != nil:
		return in.link(v.target()).Name
	case v.isReference(), v.is(uclass.KindPointer) && v.isNil():
		return "nil"
	case v.is(uclass.KindMap):
		return fmt.Sprintf("%d keys", v.len())
	case !v.isList() && !v.is(uclass.KindStruct):
		return "(" + v.kind().String() + ")"
	case depth == 0:
		return "…"
	case v.isList():
		return "[" + joinSome(v.len(), func(i int) string { return in.summary(v.index(i), depth-1) }) + "]"
	}
	return "{" + joinSome(len(v.t.Props), func(i int) string {
		f := v.t.Props[i]
		if f.Flags&core.Transient != 0 {
			return f.Name + ": …"
		}
		return f.Name + ": " + in.summary(v.field(f), depth-1)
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
