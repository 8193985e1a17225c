package core

import (
	"bytes"
	"slices"
)

// Equal reports whether the values at a and b would load alike. Floats compare
// by their bits, and nil differs from empty.
func (t *Type) Equal(a, b Addr) bool {
	return t.equal(a, b, comparison{MaxNesting, Transient | Hidden})
}

// Identical is [Type.Equal] with the transient properties of structs too.
func (t *Type) Identical(a, b Addr) bool {
	return t.equal(a, b, comparison{MaxNesting, Untraced | Hidden})
}

type comparison struct {
	room    int
	ignored FieldFlags // in structs without a Serialize hook
}

func (t *Type) equal(a, b Addr, how comparison) bool {
	if how.room--; how.room < 0 {
		return false
	}
	if t.Marshaled() {
		first, firstErr := t.Marshal(a)
		second, secondErr := t.Marshal(b)
		return firstErr == nil && secondErr == nil && bytes.Equal(first, second)
	}
	switch t.Kind {
	case String:
		return *At[string](a) == *At[string](b)
	case SoftRef:
		return *At[Soft](a) == *At[Soft](b)
	case WeakRef:
		return At[Weak](a).Peek() == At[Weak](b).Peek()
	case EventList:
		return slices.Equal(At[Event](a).Named(), At[Event](b).Named())
	case Struct:
		return !slices.ContainsFunc(t.Fields, func(f *Field) bool {
			return (f.Flags&how.ignored == 0 || t.Hooked) && !f.Type.equal(a.Add(f.Offset), b.Add(f.Offset), how)
		})
	case Array, Slice:
		return t.equalElements(a, b, how)
	case Map:
		return t.equalEntries(a, b, how)
	case Pointer:
		a, b = a.Deref(), b.Deref()
		return a == b || !a.IsNil() && !b.IsNil() && t.Elem.equal(a, b, how)
	case Interface:
		held := t.Dynamic(a)
		return held == t.Dynamic(b) &&
			(held == nil || held.equal(held.Box(t.Value(a).Elem()), held.Box(t.Value(b).Elem()), how))
	}
	return bytes.Equal(a.Bytes(int(t.Size)), b.Bytes(int(t.Size)))
}

func (t *Type) equalElements(a, b Addr, how comparison) bool {
	a, n := t.Elements(a)
	b, m := t.Elements(b)
	if n != m || a.IsNil() != b.IsNil() {
		return false
	}
	if t.Elem.IsNumber() {
		return bytes.Equal(a.Bytes(n*int(t.Elem.Size)), b.Bytes(n*int(t.Elem.Size)))
	}
	for i := range n {
		if !t.Elem.equal(t.Elem.Index(a, i), t.Elem.Index(b, i), how) {
			return false
		}
	}
	return true
}

func (t *Type) equalEntries(a, b Addr, how comparison) bool {
	first, second := t.Value(a), t.Value(b)
	if first.Len() != second.Len() || first.IsNil() != second.IsNil() {
		return false
	}
	for key, value := range first.Seq2() {
		other := second.MapIndex(key)
		if !other.IsValid() || !t.Elem.equal(t.Elem.Box(value), t.Elem.Box(other), how) {
			return false
		}
	}
	return true
}
