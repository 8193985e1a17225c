package lua

import "github.com/marrow/marrow/internal/mem"

// A Userdata is a Go value in Lua. It is meant to be embedded in its Host.
type Userdata struct {
	marks
	Host    Host
	Numbers *Numbers // may be nil
}

// Numbers lets the loop read and write a userdata's float64 fields without
// calling its Host. It does so while the bits of Mask in *Guard are Want.
type Numbers struct {
	Fields     *[]NumberField // by Symbol
	Guard      *uint32
	Mask, Want uint32
	Base       mem.Addr
	Cells      *[]mem.Addr
}

// A NumberField is at an Offset from Base, or else in one of the Cells, counted from 1.
type NumberField struct {
	Offset uint32
	Cell   uint16
	Access Access
}

// Access is what the loop may do with a NumberField.
type Access uint8

// The kinds of access. While a journal is kept, every write goes to the Host.
const (
	ByHost Access = iota
	Read
	ReadWrite
)

// field returns nil unless the loop has that access to the field.
func (n *Numbers) field(symbol Symbol, access Access) *NumberField {
	if n == nil || int(symbol) >= len(*n.Fields) || *n.Guard&n.Mask != n.Want {
		return nil
	}
	if f := &(*n.Fields)[symbol]; f.Access >= access {
		return f
	}
	return nil
}

func (n *Numbers) at(f *NumberField) *float64 {
	if f.Cell > 0 {
		return mem.At[float64]((*n.Cells)[f.Cell-1])
	}
	return mem.At[float64](n.Base.Add(uintptr(f.Offset)))
}

// A Host gives a userdata its behaviour. Its methods raise errors. It may also
// be any of Iterable, Sorted, Holder, List, Container, Lasting and Sized.
type Host interface {
	// Index and SetIndex get the key's Symbol, or 0.
	Index(key Value, symbol Symbol) Value
	SetIndex(key Value, symbol Symbol, value Value)
	String() string
}

// A Symbol is a small number for a name that code spells out, as in obj.name,
// so that a Host can find its members in a slice. A State has one for each name.
type Symbol uint16

const maxSymbols = 4096

func (s *State) symbolOf(name string) Symbol {
	symbol := s.symbols[name]
	if symbol == 0 && len(s.symbols) < maxSymbols && len(name) <= maxSharedConstant {
		symbol = Symbol(len(s.symbols) + 1)
		s.symbols[name] = symbol
	}
	return symbol
}

// An Iterable is a Host that pairs accepts. The iterator ends with a nil key,
// and holds size bytes.
type Iterable interface {
	Iterate() (step func() (key, value Value), size int)
}

// A Sorted is an Iterable that can give its first entry for less than all of them.
type Sorted interface{ First() (key, value Value) }

// A Holder is a Host that copies some of what it is given. Hold returns what a
// later SetIndex must be given to store value as it is now.
type Holder interface {
	Hold(key, value Value) Value
}

// A List is a Host that ipairs and the table library accept. Positions count
// from 1, and the caller checks those of Insert, Remove and Swap.
type List interface {
	Len() int
	Item(at int) Value
	Insert(at int, value Value)
	Remove(at int) Value
	Swap(i, j int)
}

// A Container is a Host that has # and is compared by value.
type Container interface {
	Len() int
	Equal(other Host) bool
}

// A Lasting Host may live on where Lua can't reach it. While it Lasts, weak
// tables keep it.
type Lasting interface{ Lasts() bool }

// A Sized Host holds memory that counts against the limit.
type Sized interface{ Size() int }
