package core

import (
	"encoding"

	"github.com/marrow/marrow/internal/mem"
)

// Marshal encodes the value at a by the type's own method.
func (t *Type) Marshal(a mem.Addr) ([]byte, error) {
	if t.Marshaling == BinaryMarshaler {
		return t.Pointer(a).(encoding.BinaryMarshaler).MarshalBinary()
	}
	return t.Pointer(a).(encoding.TextMarshaler).MarshalText()
}

// CanUnmarshal reports whether t reads what was marshaled in the given way.
func (t *Type) CanUnmarshal(way Marshaling) (can bool) {
	if way == BinaryMarshaler {
		_, can = t.Pointer(mem.Addr{}).(encoding.BinaryUnmarshaler)
	} else {
		_, can = t.Pointer(mem.Addr{}).(encoding.TextUnmarshaler)
	}
	return can
}

// Unmarshal replaces the value at a with what data encodes. On an error it is unchanged.
func (t *Type) Unmarshal(a mem.Addr, way Marshaling, data []byte) (err error) {
	fresh := t.New()
	if way == BinaryMarshaler {
		err = t.Pointer(fresh).(encoding.BinaryUnmarshaler).UnmarshalBinary(data)
	} else {
		err = t.Pointer(fresh).(encoding.TextUnmarshaler).UnmarshalText(data)
	}
	if err == nil {
		t.Set(a, fresh)
	}
	return err
}
