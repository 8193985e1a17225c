package wire

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strconv"
)

// Kind is how a value is encoded.
type Kind uint8

// The kinds, in the order of [KindNames].
const (
	Bool Kind = iota
	Int
	Uint
	Float
	String
	Array
	Slice
	Map
	Pointer
	Struct
	Enum
	Binary // what MarshalBinary gave
	Text   // what MarshalText gave
	Object
	Weak
	Soft
	Interface
	Class
	Event
)

// KindNames is how files spell the kinds.
var KindNames = []string{"bool", "int", "uint", "float", "string", "array", "slice", "map", "pointer", "struct",
	"enum", "binary", "text", "object", "weak", "soft", "interface", "class", "event"}

// Type is a type as a file describes it. It may lead back to itself.
type Type struct {
	Kind Kind
	Bits int // of an Int, Uint or Float
	Len  int // of an Array
	// Name is that of a Struct, Enum, Binary or Text, or the class that an Object, Weak or Soft is declared with.
	Name      string
	Key, Elem *Type // the Elem of an Enum is its integer type
	Fields    []Field
	Hooked    bool // a Struct whose fields are followed by named values
	Members   []Member
}

// Field is a struct's field, or what a tag for a named value stands for.
type Field struct {
	Name string
	Type *Type
}

// Member is one name of an enum. An unsigned value keeps its bits.
type Member struct {
	Name  string
	Value int64
}

// The types of the parts of interfaces and events.
var (
	AnyObject    = &Type{Kind: Object}
	Listener     = &Type{Kind: Weak}
	FunctionName = &Type{Kind: String}
)

// IsNumber reports whether t is an Int, Uint or Float.
func (t *Type) IsNumber() bool { return t.Kind >= Int && t.Kind <= Float }

// IsScalar reports whether t is a Bool, a number or a String.
func (t *Type) IsScalar() bool { return t.Kind == Bool || t.IsNumber() || t.Kind == String }

// Packs reports whether n elements of an Array or Slice are written as one bin.
func (t *Type) Packs(n int) bool {
	return t.Elem.IsNumber() && (n >= 16 || t.Elem.Kind == Uint && t.Elem.Bits == 8)
}

// Unpack returns element i of a packed run of the number t: an Int with its sign extended, a Float as its bits.
func (t *Type) Unpack(packed []byte, i int) uint64 {
	var word [8]byte
	copy(word[:], packed[i*t.Bits/8:][:t.Bits/8])
	n := binary.LittleEndian.Uint64(word[:])
	if t.Kind == Int {
		return uint64(int64(n) << (64 - t.Bits) >> (64 - t.Bits))
	}
	return n
}

// String spells t as Go would, to a few levels.
func (t *Type) String() string { return t.spell(6) }

func (t *Type) spell(room int) string {
	if room--; room < 0 {
		return "…"
	}
	switch t.Kind {
	case Int, Uint, Float:
		return KindNames[t.Kind] + strconv.Itoa(t.Bits)
	case Array:
		return "[" + strconv.Itoa(t.Len) + "]" + t.Elem.spell(room)
	case Slice:
		return "[]" + t.Elem.spell(room)
	case Map:
		return "map[" + t.Key.spell(room) + "]" + t.Elem.spell(room)
	case Pointer:
		return "*" + t.Elem.spell(room)
	case Object:
		return "*" + t.Name
	case Weak:
		return "Weak[" + t.Name + "]"
	case Soft:
		return "Soft[" + t.Name + "]"
	}
	return cmp.Or(t.Name, KindNames[t.Kind])
}

// Equal reports whether t and other say the same, at every level.
func (t *Type) Equal(other *Type) bool { return new(comparison).equal(t, other) }

// A comparison merges the types that it assumes to be equal, so that recursive ones end and shared ones are compared once.
type comparison struct {
	merged map[*Type]*Type
	steps  int
}

func (c *comparison) find(t *Type) *Type {
	root := t
	for c.merged[root] != nil {
		root = c.merged[root]
	}
	for t != root {
		next := c.merged[t]
		c.merged[t], t = root, next
	}
	return root
}

// equal does not recurse, since a file's chain of types may be longer than a browser's stack.
func (c *comparison) equal(first, second *Type) bool {
	pending := append(make([][2]*Type, 0, 16), [2]*Type{first, second})
	for len(pending) > 0 {
		last := len(pending) - 1
		t, other := c.find(pending[last][0]), c.find(pending[last][1])
		pending = pending[:last]
		if t == other {
			continue
		}
		if t == nil || other == nil {
			return false
		}
		if c.merged == nil {
			c.merged = map[*Type]*Type{}
		}
		c.merged[t], c.steps = other, c.steps+1+len(t.Fields)+len(t.Members)
		if !t.isLike(other) {
			return false
		}
		pending = append(pending, [2]*Type{t.Elem, other.Elem}, [2]*Type{t.Key, other.Key})
		for i, f := range t.Fields {
			pending = append(pending, [2]*Type{f.Type, other.Fields[i].Type})
		}
	}
	return true
}

// isLike compares all but the types inside two types.
func (t *Type) isLike(other *Type) bool {
	return t.Kind == other.Kind && t.Bits == other.Bits && t.Len == other.Len && t.Name == other.Name && t.Hooked == other.Hooked &&
		slices.Equal(t.Members, other.Members) && slices.EqualFunc(t.Fields, other.Fields, func(a, b Field) bool { return a.Name == b.Name })
}

// A likeness is the same for equal types, and costs little whatever a file says of them.
type likeness struct {
	kinds, innermostBits int
	name                 string
}

func (t *Type) likeness() (l likeness) {
	for room := 4; t != nil && room > 0; t, room = t.Elem, room-1 {
		l = likeness{l.kinds<<5 | int(t.Kind) + 1, t.Bits, cmp.Or(l.name, t.Name)}
	}
	return l
}
