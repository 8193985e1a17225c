package wire

import "slices"

// ReadBack returns as a tree a value without references that was encoded with b's tables.
func (b *Builder) ReadBack(t *Type, encoded []byte, limits Limits) Value {
	return (&File{Reader: newReader("default", encoded, limits), Types: b.types, Slots: b.slots}).Value(t)
}

// CanBeNil reports whether a value of t may be written as nil.
func (t *Type) CanBeNil() bool {
	switch t.Kind {
	case Slice, Map, Pointer, Object, Weak, Interface, Class:
		return true
	}
	return false
}

// Zero returns the value that has nothing in it. A marshaled one has no bytes, which its type may refuse.
func Zero(t *Type) Value {
	v := Value{Type: t, Nil: t.CanBeNil()}
	switch t.Kind {
	case Struct:
		v.Items = make([]Value, len(t.Fields))
		for i, f := range t.Fields {
			v.Items[i] = Zero(f.Type)
		}
	case Array:
		if t.Packs(t.Len) {
			v.Data = make([]byte, t.Len*t.Elem.Bits/8)
		} else {
			v.Items = slices.Repeat([]Value{Zero(t.Elem)}, t.Len)
		}
	case Enum:
		return EnumValue(t, 0)
	}
	return v
}

// EnumValue returns the value of an Enum that has a number, whether or not that is a member.
func EnumValue(t *Type, number int64) Value {
	if at := slices.IndexFunc(t.Members, func(m Member) bool { return m.Value == number }); at >= 0 {
		return Value{Type: t, Number: uint64(at)}
	}
	return Value{Type: t, Items: []Value{{Type: RawEnum, Number: uint64(number)}}}
}

// Elements returns those of an Array or a Slice, packed or not.
func (v Value) Elements() []Value {
	if len(v.Data) == 0 {
		return v.Items
	}
	elem := v.Type.Elem
	elements := make([]Value, len(v.Data)/(elem.Bits/8))
	for i := range elements {
		elements[i] = Value{Type: elem, Number: elem.Unpack(v.Data, i)}
	}
	return elements
}

// IsUnset reports whether v is nil, or an event with no bindings.
func (v Value) IsUnset() bool { return v.Nil || v.Type.Kind == Event && len(v.Items) == 0 }
