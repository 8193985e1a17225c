package lua

import "unsafe"

// All of the package's pointer arithmetic and conversions are here. Each
// conversion of a Value is right only for the tag that its caller has checked.

type pointer = unsafe.Pointer

// The addresses of these mark a number, and stand in where a value has no memory.
var numberMark, presentMark byte

func (v Value) isNumber() bool      { return v.p == pointer(&numberMark) }
func (v Value) table() *Table       { return (*Table)(v.p) }
func (v Value) function() *Function { return (*Function)(v.p) }
func (v Value) native() *native     { return (*native)(v.p) }
func (v Value) userdata() *Userdata { return (*Userdata)(v.p) }
func (v Value) thread() *Thread     { return (*Thread)(v.p) }
func (v Value) box() *box           { return (*box)(v.p) }
func (v Value) address() uintptr    { return uintptr(v.p) }
func (v Value) firstByte() byte     { return *(*byte)(v.p) }
func (v Value) text() string        { return unsafe.String((*byte)(v.p), v.size()) }

// marks is the first field of everything that a reference points to.
func (v Value) marks() *marks { return (*marks)(v.p) }

// number is Number for the result of arithmetic, whose NaNs never look like tags.
func number(n float64) Value { return Value{pointer(&numberMark), *(*uint64)(pointer(&n))} }

func (v *Value) float() float64 { return *(*float64)(pointer(&v.bits)) }

// setNumber is *v = number(n), with no write barrier where there was a number already.
func (v *Value) setNumber(n float64) {
	v.changeNumber(n)
	if v.p != pointer(&numberMark) {
		v.p = pointer(&numberMark)
	}
}

// changeNumber is setNumber for a v that is a number already.
func (v *Value) changeNumber(n float64) { *(*float64)(pointer(&v.bits)) = n }

// True is Lua's true.
var True = Value{pointer(&presentMark), tagBool}

// String returns s as a Value. It shares the bytes.
func String(s string) Value {
	if s == "" {
		return Value{pointer(&presentMark), tagString}
	}
	return Value{pointer(unsafe.StringData(s)), tagString | uint64(len(s))}
}

// sharedString views bytes as a string. No script may see it while they can change.
func sharedString(bytes []byte) Value {
	return String(unsafe.String(unsafe.SliceData(bytes), len(bytes)))
}

// Value returns t as a Value.
func (t *Table) Value() Value { return Value{pointer(t), tagTable} }

// Value returns u as a Value.
func (u *Userdata) Value() Value { return Value{pointer(u), tagUserdata} }

// Value returns t as a Value.
func (t *Thread) Value() Value { return Value{pointer(t), tagThread} }

func (f *Function) value() Value { return Value{pointer(f), tagFunction} }
func (n *native) value() Value   { return Value{pointer(n), tagNative} }
func (b *box) value() Value      { return Value{pointer(b), tagBox} }

// A register is the distance in bytes of a value from the first of its frame.
type register uint16

const oneRegister = register(unsafe.Sizeof(Value{}))

// at returns a register of the frame that starts with v. The compiler sizes
// each frame to hold all that its code names, and a call makes room for it.
func (v *Value) at(r register) *Value { return (*Value)(unsafe.Add(pointer(v), r)) }

// skip returns the instruction n further on. Code ends with a return, and the
// compiler makes no jump that leaves it.
func (i *instruction) skip(n int32) *instruction {
	return (*instruction)(unsafe.Add(pointer(i), int(n)*int(unsafe.Sizeof(*i))))
}

// indexOf returns the position of one of p's instructions.
func (p *proto) indexOf(i *instruction) int {
	return int((uintptr(pointer(i)) - uintptr(pointer(&p.code[0]))) / unsafe.Sizeof(*i))
}
