package wire

import (
	"bytes"
	"math"

	"github.com/tinylib/msgp/msgp"
)

// Value is a value of any type, for code that has no Go type to put it in.
type Value struct {
	Type *Type
	Nil  bool
	// Number is a Bool as 0 or 1, an Int with its sign extended, a Uint, the
	// bits of a Float of its own width, a reference as [File.Ref] gives it, or
	// the index of an Enum's member.
	Number uint64
	// Data is a String, Binary, Text, Soft or Class, or the elements of an
	// Array or Slice if they are packed.
	Data []byte
	// Items is elements that are not packed; keys and values in turn; a
	// Struct's fields; what a Pointer or an Interface holds; an Event's
	// listeners and functions in turn; or the Int of an Enum that is no member.
	Items []Value
	Named []Entry // of a hooked Struct
}

// Entry is a property or a named value.
type Entry struct {
	Prop int // the property's tag, or NamedValue
	Name string
	Value
}

// NamedValue is the Prop of an Entry that a Serialize hook wrote.
const NamedValue = -1

// RawEnum is the type in which the number of an Enum that is no member is written.
var RawEnum = &Type{Kind: Int, Bits: 64}

// Record reads an object's properties that differ from their defaults, and
// its named values; with no props, those of a hooked struct.
func (f *File) Record(props []Prop) []Entry {
	entries, last := allocate[Entry](&f.Reader, f.Pairs()), -1
	for i := range entries {
		if tag := f.Tag(last, len(props)); tag >= 0 {
			entries[i], last = Entry{tag, props[tag].Name, f.Value(props[tag].Type)}, tag
		} else {
			entries[i] = Entry{NamedValue, f.Slots[-1-tag].Name, f.Value(f.Slots[-1-tag].Type)}
		}
	}
	return entries
}

// Default reads a property's default, and leaves the reader where it was.
func (f *File) Default(p Prop) Value {
	back, objects, imports := f.Cursor, f.Objects, f.Imports
	f.Cursor, f.Objects, f.Imports = p.At, 0, nil // defaults hold no objects
	v := f.Value(p.Type)
	f.Cursor, f.Objects, f.Imports = back, objects, imports
	return v
}

// Value reads a t. The result shares nothing with the file's bytes.
func (f *File) Value(t *Type) Value {
	v := Value{Type: t}
	switch t.Kind {
	case Slice, Map, Pointer, Object, Weak, Interface, Class:
		if v.Nil = f.Nil(); v.Nil {
			return v
		}
	}
	switch t.Kind {
	case Bool:
		if f.Bool() {
			v.Number = 1
		}
	case Int, Uint, Float:
		v.Number = f.number(t)
	case String, Text, Soft, Class:
		v.Data = f.keep(f.textBytes())
	case Binary:
		v.Data = f.keep(f.Bytes())
	case Object, Weak:
		v.Number = uint64(f.Ref())
	case Enum:
		if f.AtList() {
			f.Expect(1)
			v.Items = f.values(1, RawEnum)
		} else {
			v.Number = uint64(f.Index(len(t.Members), "member"))
		}
	case Event:
		if v.Items = f.values(2*f.Pairs(), Listener, FunctionName); len(v.Items) == 0 {
			v.Items = nil
		}
	default:
		f.Enter()
		f.container(&v)
		f.Depth--
	}
	return v
}

func (f *File) container(v *Value) {
	switch t := v.Type; t.Kind {
	case Array, Slice:
		if n, packed := f.Run(t); len(packed) > 0 {
			v.Data = f.keep(packed)
		} else {
			v.Items = f.values(n, t.Elem)
		}
	case Map:
		v.Items = f.values(2*f.Pairs(), t.Key, t.Elem)
	case Pointer:
		f.Expect(1)
		v.Items = f.values(1, t.Elem)
	case Interface:
		held := AnyObject
		if f.AtList() {
			f.Expect(2)
			held = f.HeldType()
		}
		v.Items = f.values(1, held)
	case Struct:
		f.Expect(t.Items())
		v.Items = allocate[Value](&f.Reader, len(t.Fields))
		for i, field := range t.Fields {
			v.Items[i] = f.Value(field.Type)
		}
		if t.Hooked {
			v.Named = f.Record(nil)
		}
	}
}

// HeldType reads the type of what an interface holds, other than an object.
func (f *File) HeldType() *Type {
	t := f.TypeRef()
	if t.Named() == nil {
		f.Corrupt("an interface holds a %s", t)
	}
	return t
}

// Named returns the struct that t is or points to, if an interface could hold a t.
func (t *Type) Named() *Type {
	if t.Kind == Pointer {
		t = t.Elem
	}
	if t.Kind == Struct || t.Kind == Binary || t.Kind == Text {
		return t
	}
	return nil
}

// values reads n values whose types are taken in turn.
func (f *File) values(n int, types ...*Type) []Value {
	items := allocate[Value](&f.Reader, n)
	for i := range items {
		items[i] = f.Value(types[i%len(types)])
	}
	return items
}

func (f *File) keep(data []byte) []byte {
	f.Charge(int64(len(data)))
	return bytes.Clone(data)
}

func (f *File) number(t *Type) (n uint64) {
	switch {
	case t.Kind == Float && t.Bits == 32:
		return uint64(math.Float32bits(f.Float32()))
	case t.Kind == Float:
		return math.Float64bits(f.Float64())
	case t.Kind == Int:
		n = uint64(f.Int())
	default:
		n = f.Uint()
	}
	if !t.Holds(n) {
		f.Corrupt("a number is too large for %s", t)
	}
	return n
}

// Holds reports whether the Int or Uint t can hold n, given as [Value.Number] has it.
func (t *Type) Holds(n uint64) bool {
	spare := 64 - t.Bits
	if t.Kind == Int {
		return int64(n)<<spare>>spare == int64(n)
	}
	return n<<spare>>spare == n
}

// Relink replaces each reference in v with what link makes of it.
func (v *Value) Relink(link func(ref int32) int32) {
	if (v.Type.Kind == Object || v.Type.Kind == Weak) && !v.Nil {
		v.Number = uint64(link(int32(v.Number)))
	}
	for i := range v.Items {
		v.Items[i].Relink(link)
	}
	for i := range v.Named {
		v.Named[i].Relink(link)
	}
}

// AppendRecord appends what [File.Record] reads.
func (b *Builder) AppendRecord(out []byte, entries []Entry) []byte {
	out, at := BeginRecord(out)
	for _, e := range entries {
		out = b.AppendEntry(out, e)
	}
	return EndRecord(out, at, len(entries))
}

// AppendEntry appends a tag and a value.
func (b *Builder) AppendEntry(out []byte, e Entry) []byte {
	if e.Prop == NamedValue {
		e.Prop = b.Tag(e.Name, e.Type)
	}
	return b.AppendValue(AppendInt(out, int64(e.Prop)), e.Value)
}

// AppendValue appends v, which must be as [File.Value] would give it, but that
// numbers need not be packed.
func (b *Builder) AppendValue(out []byte, v Value) []byte {
	switch t := v.Type; {
	case v.Nil:
		return AppendNil(out)
	case t.Kind == Bool:
		return msgp.AppendBool(out, v.Number != 0)
	case t.Kind == Uint:
		return msgp.AppendUint64(out, v.Number)
	case t.Kind == Float && t.Bits == 32:
		return AppendFloat32(out, math.Float32frombits(uint32(v.Number)))
	case t.Kind == Float:
		return AppendFloat64(out, math.Float64frombits(v.Number))
	case (t.Kind == Object || t.Kind == Weak) && b.Link != nil:
		return AppendInt(out, int64(b.Link(int32(v.Number))))
	case t.Kind == Int, t.Kind == Object, t.Kind == Weak, t.Kind == Enum && v.Items == nil:
		return AppendInt(out, int64(v.Number))
	case t.Kind == String, t.Kind == Text, t.Kind == Class:
		return msgp.AppendStringFromBytes(out, v.Data)
	case t.Kind == Soft:
		return b.AppendSoft(out, string(v.Data))
	case t.Kind == Binary, len(v.Data) > 0:
		return msgp.AppendBytes(out, v.Data)
	case (t.Kind == Array || t.Kind == Slice) && t.Packs(len(v.Items)):
		out = msgp.AppendBytesHeader(out, uint32(len(v.Items)*t.Elem.Bits/8))
		for _, item := range v.Items {
			out = AppendPacked(out, item.Number, t.Elem.Bits)
		}
		return out
	case t.Kind == Interface && v.Items[0].Type.Kind != Object:
		out = AppendInt(AppendLen(out, 2), int64(b.Type(v.Items[0].Type)))
	case t.Kind == Struct:
		out = AppendLen(out, t.Items())
	case t.Kind != Interface:
		out = AppendLen(out, len(v.Items))
	}
	for _, item := range v.Items {
		out = b.AppendValue(out, item)
	}
	if v.Type.Kind == Struct && v.Type.Hooked {
		out = b.AppendRecord(out, v.Named)
	}
	return out
}
