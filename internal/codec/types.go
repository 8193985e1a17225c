package codec

import (
	"encoding/binary"
	"reflect"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/wire"
)

// A goType is a Go type as files describe it.
type goType struct {
	wire.Type
	t         *core.Type
	key, elem *goType
	fields    []goField
	savable   bool       // checked already
	spare     *mapBuffer // kept from the last map of this type
}

type goField struct {
	offset uintptr
	*goType
}

// goTypes lasts for one call, since what is registered can change between calls.
type goTypes map[*core.Type]*goType

var plainKinds = map[core.Kind]wire.Kind{
	core.Bool: wire.Bool, core.Int: wire.Int, core.Uint: wire.Uint, core.Float: wire.Float, core.String: wire.String,
	core.Array: wire.Array, core.Slice: wire.Slice, core.Map: wire.Map, core.Struct: wire.Struct,
	core.Pointer: wire.Pointer, core.Object: wire.Object, core.Interface: wire.Interface,
	core.WeakRef: wire.Weak, core.SoftRef: wire.Soft, core.ClassRef: wire.Class, core.EventList: wire.Event,
}

// checked is of for a type that no registration has checked.
func (all goTypes) checked(t *core.Type) *goType {
	if c := all[t]; c != nil && c.savable {
		return c
	}
	if err := core.CheckSavable(t); err != nil {
		wire.Fail(err)
	}
	all.of(t).savable = true
	return all[t]
}

func (all goTypes) of(t *core.Type) *goType {
	if c := all[t]; c != nil {
		return c
	}
	c := &goType{t: t, Type: wire.Type{Kind: plainKinds[t.Kind]}}
	all[t] = c
	switch {
	case t.Enum() != nil:
		c.Kind, c.Name, c.Elem = wire.Enum, t.Enum().Name, &wire.Type{Kind: c.Kind, Bits: bitsOf(t)}
		for _, m := range t.Enum().Members {
			c.Members = append(c.Members, wire.Member(m))
		}
	case t.Marshaling == core.BinaryMarshaler:
		c.Kind, c.Name = wire.Binary, StructName(t)
	case t.Marshaling == core.TextMarshaler:
		c.Kind, c.Name = wire.Text, StructName(t)
	case t.IsNumber():
		c.Bits = bitsOf(t)
	case t.Kind == core.Map:
		c.key = all.of(t.Key)
		c.Key = &c.key.Type
		fallthrough
	case t.Kind == core.Array, t.Kind == core.Slice, t.Kind == core.Pointer:
		c.elem = all.of(t.Elem)
		c.Len, c.Elem = t.Len, &c.elem.Type
	case t.Kind == core.Struct:
		c.Name, c.Hooked = StructName(t), t.Hooked
		for _, f := range t.Props {
			if f.Saves() {
				field := all.of(f.Type)
				c.fields, c.Fields = append(c.fields, goField{f.Offset, field}), append(c.Fields, wire.Field{Name: f.Name, Type: &field.Type})
			}
		}
	case (t.Kind == core.Object || t.Kind == core.WeakRef || t.Kind == core.SoftRef) && t.Class() != nil:
		c.Name = t.Class().Name
	}
	return c
}

// bitsOf gives int and uint 64 bits, so that files are the same on every platform.
func bitsOf(t *core.Type) int {
	if kind := t.Go.Kind(); kind == reflect.Int || kind == reflect.Uint {
		return 64
	}
	return 8 * int(t.Size)
}

// StructName returns the registered name, or else the Go name, by which redirects can name the type.
func StructName(t *core.Type) string {
	if t.Go.Name() == "" && t.Named() == nil {
		return ""
	}
	return t.String()
}

var littleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1

// liesAs reports whether a run of t is, byte for byte, a packed run of the stored number.
func liesAs(t *core.Type, stored *wire.Type) bool {
	return t.IsNumber() && plainKinds[t.Kind] == stored.Kind && 8*int(t.Size) == stored.Bits && (littleEndian || t.Size == 1)
}
