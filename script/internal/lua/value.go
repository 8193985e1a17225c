package lua

import (
	"fmt"
	"math"
)

// A Value is any Lua value, in two words. The zero Value is nil.
//
// A number has its own mark in p. For any other value, bits is a tag, which as
// a float would be a NaN that no number has. Only nil and false have no p.
type Value struct {
	p    pointer
	bits uint64
}

// The tags. A string's also holds its length. References, which are the values
// with an identity, come last.
const (
	tagString        uint64 = 0xfffa << stringLengthBits
	tagBool          uint64 = math.MaxUint64 - 6
	tagTable         uint64 = math.MaxUint64 - 5
	tagFunction      uint64 = math.MaxUint64 - 4
	tagNative        uint64 = math.MaxUint64 - 3
	tagUserdata      uint64 = math.MaxUint64 - 2
	tagThread        uint64 = math.MaxUint64 - 1
	tagBox           uint64 = math.MaxUint64
	stringLengthBits        = 48
)

// Nil and False are Lua's nil and false.
var (
	Nil   Value
	False = Value{bits: tagBool}
)

// Number returns n as a Value.
func Number(n float64) Value {
	if n != n {
		n = math.NaN() // another NaN might be a tag
	}
	return number(n)
}

// Int returns n as a Value.
func Int(n int) Value { return number(float64(n)) }

// Bool returns b as a Value.
func Bool(b bool) Value {
	if b {
		return True
	}
	return False
}

// IsNil reports whether v is nil.
func (v Value) IsNil() bool { return v.p == nil && v.bits == 0 }

// IsTrue reports whether v is neither nil nor false.
func (v Value) IsTrue() bool { return v.p != nil }

// IsReference reports whether v is a table, a function, a userdata or a coroutine.
func (v Value) IsReference() bool { return v.bits >= tagTable }

// IsFunction reports whether v is a function, in Lua or in Go.
func (v Value) IsFunction() bool { return v.bits == tagFunction || v.bits == tagNative }

func (v Value) isString() bool { return v.bits>>stringLengthBits == tagString>>stringLengthBits }
func (v Value) isText() bool   { return v.isString() || v.isNumber() }
func (v Value) size() int      { return int(v.bits - tagString) }

// AsNumber returns v if it is a number. It converts no string.
func (v Value) AsNumber() (float64, bool) {
	if !v.isNumber() {
		return 0, false
	}
	return math.Float64frombits(v.bits), true
}

// AsString returns v if it is a string. It converts no number.
func (v Value) AsString() (string, bool) {
	if !v.isString() {
		return "", false
	}
	return v.text(), true
}

// AsTable returns v if it is a table, and otherwise nil.
func (v Value) AsTable() *Table {
	if v.bits != tagTable {
		return nil
	}
	return v.table()
}

// AsThread returns v if it is a coroutine, and otherwise nil.
func (v Value) AsThread() *Thread {
	if v.bits != tagThread {
		return nil
	}
	return v.thread()
}

// AsHost returns what v stands for if it is a userdata, and otherwise nil.
func (v Value) AsHost() Host {
	if v.bits != tagUserdata {
		return nil
	}
	return v.userdata().Host
}

// A Type is one of Lua's types.
type Type uint8

// The types.
const (
	TypeNil Type = iota
	TypeBool
	TypeNumber
	TypeString
	TypeTable
	TypeFunction
	TypeUserdata
	TypeThread
)

var typeNames = [...]string{"nil", "boolean", "number", "string", "table", "function", "userdata", "thread"}

func (t Type) String() string { return typeNames[t] }

// Type returns the type of v.
func (v Value) Type() Type {
	switch {
	case v.isNumber():
		return TypeNumber
	case v.isString():
		return TypeString
	case v.bits == tagTable:
		return TypeTable
	case v.IsFunction():
		return TypeFunction
	case v.bits == tagBool:
		return TypeBool
	case v.bits == tagUserdata:
		return TypeUserdata
	case v.bits == tagThread:
		return TypeThread
	}
	return TypeNil
}

// String is tostring without metamethods.
func (v Value) String() string {
	switch v.Type() {
	case TypeNil:
		return "nil"
	case TypeBool:
		return fmt.Sprint(v.IsTrue())
	case TypeNumber:
		var digits [maxNumberText]byte
		return string(appendNumber(digits[:0], v.float()))
	case TypeString:
		return v.text()
	case TypeUserdata:
		return v.userdata().Host.String()
	}
	return fmt.Sprintf("%s: %#x", v.Type(), v.address())
}

// RawEqual is == without metamethods.
func RawEqual(a, b Value) bool {
	if a.isNumber() && b.isNumber() {
		return a.float() == b.float()
	}
	return sameKey(a, b)
}

// sameKey is RawEqual for values that are neither NaN nor -0.
func sameKey(a, b Value) bool {
	return a.bits == b.bits && (a.p == b.p || a.isString() && a.text() == b.text())
}
