package uclass

import (
	"fmt"
	"reflect"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// Type describes what a property, or a part of one, holds.
type Type struct{ t core.Type }

func publicType(t *core.Type) *Type { return mem.At[Type](mem.AddrOf(t)) }

// Kind is the sort of value that a [Type] describes.
type Kind uint8

// The kinds.
const (
	KindOpaque Kind = iota // a func or a channel: only in a transient property
	KindBool
	KindInt
	KindUint
	KindFloat
	KindString
	KindArray
	KindSlice
	KindMap
	KindStruct
	KindPointer   // to a plain value, which is saved by value
	KindObject    // a strong reference
	KindInterface // holds an object or a registered struct
	KindWeak
	KindSoft
	KindClass // a *Class
	KindEvent
	KindBytes
	KindEnum
	KindMarshaled // saved through its binary or text marshaler
)

var kindNames = [...]string{"opaque", "bool", "int", "uint", "float", "string", "array", "slice", "map", "struct",
	"pointer", "object", "interface", "weak", "soft", "class", "event", "bytes", "enum", "marshaled"}

// String returns the kind's name in lower case.
func (k Kind) String() string {
	if int(k) < len(kindNames) {
		return kindNames[k]
	}
	return fmt.Sprintf("Kind(%d)", uint8(k))
}

// TypeOf describes the dynamic type of a value, such as what an interface
// property holds. It returns nil for nil.
func TypeOf(value any) *Type {
	if value == nil {
		return nil
	}
	return publicType(core.TypeOfValue(value))
}

// Kind returns the sort of value.
func (t *Type) Kind() Kind {
	switch elem := t.t.Elem; {
	case t.t.Enum() != nil:
		return KindEnum
	case t.t.Marshaled():
		return KindMarshaled
	case t.t.Kind == core.Slice && elem.Kind == core.Uint && elem.Size == 1 && elem.Enum() == nil && !elem.Marshaled():
		return KindBytes
	}
	return Kind(t.t.Kind)
}

// String names the type as messages do.
func (t *Type) String() string { return t.t.String() }

// GoType returns the Go type of the values.
func (t *Type) GoType() reflect.Type { return t.t.Go }

// Elem returns the element of an array, slice or map, the target of a
// KindPointer or the argument of an event, and otherwise nil.
func (t *Type) Elem() *Type {
	if t.t.IsTypedReference() || t.t.Kind == core.ClassRef {
		return nil
	}
	return publicType(t.t.Elem)
}

// Key returns the key of a map, and otherwise nil.
func (t *Type) Key() *Type { return publicType(t.t.Key) }

// Len returns the length of an array, and otherwise 0.
func (t *Type) Len() int { return t.t.Len }

// Properties lists the properties of a struct.
func (t *Type) Properties() []*Property { return each(t.t.Props, publicProperty) }

// Class returns the class that a strong, weak or soft reference must be of, and otherwise nil.
func (t *Type) Class() *Class { return publicClass(t.t.Class()) }

// Enum returns the enum of a KindEnum, and otherwise nil.
func (t *Type) Enum() *Enum { return publicEnum(t.t.Enum()) }
