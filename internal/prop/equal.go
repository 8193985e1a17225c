package prop

import (
	"bytes"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// Equal reports whether the values at a and b would load alike. Floats compare
// by their bits, and nil differs from empty.
func Equal(t *core.Type, a, b mem.Addr) bool {
	return equal(t, a, b, comparison{core.MaxNesting, core.Transient | core.Hidden})
}

// Identical is [Equal] with the transient properties of structs too.
func Identical(t *core.Type, a, b mem.Addr) bool {
	return equal(t, a, b, comparison{core.MaxNesting, core.Untraced | core.Hidden})
}

type comparison struct {
	room    int
	ignored core.FieldFlags // in structs without a Serialize hook
}

func equal(t *core.Type, a, b mem.Addr, how comparison) bool {
	if how.room--; how.room < 0 {
		return false
	}
	if t.Marshaled() {
		first, firstErr := t.Marshal(a)
		second, secondErr := t.Marshal(b)
		return firstErr == nil && secondErr == nil && bytes.Equal(first, second)
	}
	switch t.Kind {
	case core.String:
		return *mem.At[string](a) == *mem.At[string](b)
	case core.SoftRef:
		return *mem.At[core.Soft](a) == *mem.At[core.Soft](b)
	case core.WeakRef:
		return mem.At[core.Weak](a).Peek() == mem.At[core.Weak](b).Peek()
	case core.EventList:
		return slices.Equal(mem.At[core.Event](a).Named(), mem.At[core.Event](b).Named())
	case core.Struct:
		return !slices.ContainsFunc(t.Fields, func(f *core.Field) bool {
			return (f.Flags&how.ignored == 0 || t.Hooked) && !equal(f.Type, a.Add(f.Offset), b.Add(f.Offset), how)
		})
	case core.Array, core.Slice:
		return equalElements(t, a, b, how)
	case core.Map:
		return equalEntries(t, a, b, how)
	case core.Pointer:
		a, b = a.Deref(), b.Deref()
		return a == b || !a.IsNil() && !b.IsNil() && equal(t.Elem, a, b, how)
	case core.Interface:
		held := t.Dynamic(a)
		return held == t.Dynamic(b) &&
			(held == nil || equal(held, held.Box(t.Value(a).Elem()), held.Box(t.Value(b).Elem()), how))
	}
	return bytes.Equal(a.Bytes(int(t.Size)), b.Bytes(int(t.Size)))
}

func equalElements(t *core.Type, a, b mem.Addr, how comparison) bool {
	a, n := t.Elements(a)
	b, m := t.Elements(b)
	if n != m || a.IsNil() != b.IsNil() {
		return false
	}
	if t.Elem.IsNumber() {
		return bytes.Equal(a.Bytes(n*int(t.Elem.Size)), b.Bytes(n*int(t.Elem.Size)))
	}
	for i := range n {
		if !equal(t.Elem, t.Elem.Index(a, i), t.Elem.Index(b, i), how) {
			return false
		}
	}
	return true
}

func equalEntries(t *core.Type, a, b mem.Addr, how comparison) bool {
	first, second := t.Value(a), t.Value(b)
	if first.Len() != second.Len() || first.IsNil() != second.IsNil() {
		return false
	}
	for key, value := range first.Seq2() {
		other := second.MapIndex(key)
		if !other.IsValid() || !equal(t.Elem, t.Elem.Box(value), t.Elem.Box(other), how) {
			return false
		}
	}
	return true
}
