package core

import (
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/marrow/marrow/internal/mem"
)

// Kind is how a value lies in memory.
type Kind uint8

// The kinds. Numbers of every width share one, and differ in [Type.Size].
const (
	Opaque Kind = iota // a func, a channel, a complex number, or the runtime's own machinery
	Bool
	Int
	Uint
	Float
	String
	Array
	Slice
	Map
	Struct
	Pointer   // to a plain value
	Object    // a pointer to a class's struct
	Interface // an Iface
	WeakRef   // a Weak
	SoftRef   // a Soft
	ClassRef  // a *Class
	EventList // an Event
)

// Marshaling says which pair of encoding methods stands for a type's contents.
type Marshaling uint8

// The pairs of methods, in rising order of preference.
const (
	NoMarshaler Marshaling = iota
	TextMarshaler
	BinaryMarshaler
)

// Type is the one description of a Go type. It never changes once published,
// but for what is registered against it.
type Type struct {
	Kind Kind
	Size uintptr
	Go   reflect.Type
	// Elem is a container's element, a pointer's target, the class's struct
	// of an Object, WeakRef or SoftRef, or an EventList's argument.
	Elem *Type
	Key  *Type
	Len  int

	// Fields is all that a struct holds, with the fields of a class's parents
	// and of embedded unexported structs in place. Props is its properties.
	Fields, Props []*Field

	Flat       bool // holds no pointer of any sort
	IsClass    bool // a struct that begins with the object header
	Hooked     bool // a plain struct with a Serialize method
	Marshaling Marshaling

	// Narrowed, if set, is the class of one heap that a reference must be of.
	// Only copies made by [Type.Narrow] have it.
	Narrowed *Class

	word, pointerWord mem.Addr // the runtime's descriptors of T and *T
	hasMethods        bool
	parent            *Type // of a class's struct
	*bindings
}

// bindings is what has been registered against a type.
type bindings struct {
	class atomic.Pointer[Class]
	enum  atomic.Pointer[Enum]
	named atomic.Pointer[NamedStruct]
	inUse atomic.Bool // as a plain integer, so it can no longer become an enum
}

// Field is a field of a struct, or a property of a class.
type Field struct {
	Name   string
	Type   *Type
	Offset uintptr
	Cell   int // if above 0, the value is in the object's cell of this number, not in its struct
	Flags  FieldFlags
	Was    []string
	Tag    reflect.StructTag
	// Min and Max count only with the flag Ranged. An open end is infinite.
	Min, Max float64
	Owner    *Class // the class that declares it; nil in a plain struct

	mistake string // in its tag: raised only if a class comes to depend on it
}

// FieldFlags are a field's uprop flags.
type FieldFlags uint16

// The flags of a field.
const (
	Transient FieldFlags = 1 << iota
	Deprecated
	SaveGame
	ReadOnly
	Untraced
	Traced
	Shared
	Ranged
	Hidden // unexported or tagged "-": no property
)

// Loads reports whether a file can fill f.
func (f *Field) Loads() bool { return f.Flags&(Transient|Hidden) == 0 }

// Saves reports whether f goes into a file.
func (f *Field) Saves() bool { return f.Flags&(Transient|Hidden|Deprecated) == 0 }

// Of returns the address of f in an object.
func (f *Field) Of(h *Header) mem.Addr {
	if f.Cell > 0 {
		return h.Extra.Cells[f.Cell-1]
	}
	return h.Addr().Add(f.Offset)
}

// TypeFor describes T.
func TypeFor[T any]() *Type { return TypeOf(reflect.TypeFor[T]()) }

// TypeOfValue describes the dynamic type of v, which is not nil.
func TypeOfValue(v any) *Type {
	if t := types.find(mem.Words(v).Word); t != nil {
		return t
	}
	return TypeOf(reflect.TypeOf(v))
}

// Class returns the class of a class's struct, or the one that a reference
// must be of. It is nil until that class is registered.
func (t *Type) Class() *Class {
	switch {
	case t.Narrowed != nil:
		return t.Narrowed
	case t.IsTypedReference():
		return t.Elem.class.Load()
	}
	return t.class.Load()
}

// Narrow returns a copy of a reference type that admits only class c.
func (t *Type) Narrow(c *Class) *Type {
	narrowed := *t
	narrowed.Narrowed = c
	return &narrowed
}

// Enum returns the enum that t is registered as, or nil.
func (t *Type) Enum() *Enum { return t.enum.Load() }

// Named returns the name that a struct is registered under, or nil.
func (t *Type) Named() *NamedStruct { return t.named.Load() }

// IsRegisteredStruct reports whether t is a registered struct or a pointer to one, which an interface can save.
func (t *Type) IsRegisteredStruct() bool {
	return t.Named() != nil || t.Kind == Pointer && t.Elem.Named() != nil
}

// Marshaled reports whether t is saved through its encoding methods.
func (t *Type) Marshaled() bool { return t.Marshaling != NoMarshaler && t.Enum() == nil }

// IsScalar reports whether a t has no parts that Marrow knows: it is a number, a bool, a string or opaque.
func (t *Type) IsScalar() bool { return t.Kind < Array }

// IsList reports whether t is an array or a slice.
func (t *Type) IsList() bool { return t.Kind == Array || t.Kind == Slice }

// HoldsPartsInPlace reports whether t is a struct or an array, whose parts lie in its own memory.
func (t *Type) HoldsPartsInPlace() bool { return t.Kind == Struct || t.Kind == Array }

// HasElements reports whether t leads to plain values of the type Elem: it is a list, a map or a plain pointer.
func (t *Type) HasElements() bool { return t.IsList() || t.Kind == Map || t.Kind == Pointer }

// IsTypedReference reports whether t is a strong, weak or soft reference, whose Elem is a class's struct.
func (t *Type) IsTypedReference() bool {
	return t.Kind == Object || t.Kind == WeakRef || t.Kind == SoftRef
}

// HoldsObject reports whether a t can refer to a loaded object, strongly or weakly.
func (t *Type) HoldsObject() bool {
	return t.Kind == Object || t.Kind == Interface || t.Kind == WeakRef
}

// mayHaveMethods reports whether t is of a kind that Go lets declare methods, and is not one of Marrow's references.
func (t *Type) mayHaveMethods() bool { return t.Kind <= Struct }

// Prop returns the struct's property of that name, or nil.
func (t *Type) Prop(name string) *Field {
	for _, f := range t.Props {
		if f.Name == name {
			return f
		}
	}
	return nil
}

// String names t as files and messages do: by its registered name, if it has one.
func (t *Type) String() string {
	switch {
	case t.Kind == Object && t.Class() != nil:
		return "*" + t.Class().Name
	case t.Kind == WeakRef && t.Class() != nil:
		return "Weak[" + t.Class().Name + "]"
	case t.Kind == SoftRef && t.Class() != nil:
		return "Soft[" + t.Class().Name + "]"
	case t.Enum() != nil:
		return t.Enum().Name
	case t.Named() != nil:
		return t.Named().Name
	case t.Kind == Slice && t.Go.Name() == "":
		return "[]" + t.Elem.String()
	case t.Kind == Map && t.Go.Name() == "":
		return "map[" + t.Key.String() + "]" + t.Elem.String()
	}
	return t.Go.String()
}

// Reaches reports whether match holds for t or for a type inside it, entering
// only the fields that through admits, and no other object.
func (t *Type) Reaches(through func(*Field) bool, match func(*Type) bool) bool {
	seen := map[*Type]bool{}
	var search func(*Type) bool
	search = func(t *Type) bool {
		if seen[t] {
			return false
		}
		seen[t] = true
		if match(t) {
			return true
		}
		switch t.Kind {
		case Array, Slice, Pointer:
			return search(t.Elem)
		case Map:
			return search(t.Key) || search(t.Elem)
		}
		for _, f := range t.Fields {
			if through(f) && search(f.Type) {
				return true
			}
		}
		return false
	}
	return search(t)
}

// PerType returns find with its answers remembered. It is never asked about a
// narrowed copy, which would keep that copy's heap in memory.
func PerType[V any](find func(*Type) V) func(*Type) V {
	var answers sync.Map
	return func(t *Type) V {
		answer, found := answers.Load(t.word)
		if !found {
			answer, _ = answers.LoadOrStore(t.word, find(TypeOf(t.Go)))
		}
		return answer.(V)
	}
}

// AnyField admits every field to [Type.Reaches].
func AnyField(*Field) bool { return true }

// Admits reports whether a pointer, weak reference or interface of type t can hold an object of class c.
func (t *Type) Admits(c *Class) bool {
	if t.Kind == Interface {
		return (t.Narrowed == nil || c.IsChildOf(t.Narrowed)) && reflect.PointerTo(c.Type.Go).Implements(t.Go)
	}
	return c.IsChildOf(t.Class())
}

// Same compares types that may be narrowed copies.
func (t *Type) Same(other *Type) bool {
	return t == other || t != nil && other != nil && t.Go == other.Go && t.Narrowed == other.Narrowed &&
		t.Elem.Same(other.Elem) && t.Key.Same(other.Key)
}
