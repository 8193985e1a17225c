package lua

import "strings"

// What one instruction of the budget buys: bytes that are copied, and bytes or
// entries that are looked at one by one.
const (
	bytesPerInstruction   = 256
	scannedPerInstruction = 8
)

func (s *State) checkStringSize(size int) {
	if size > MaxString {
		s.Raise("string is too long (the limit is %d MiB)", MaxString>>20)
	}
}

// chargeString pays for building a string, and refuses one that is too long.
func (s *State) chargeString(size int) {
	s.checkStringSize(size)
	s.Charge(size / bytesPerInstruction)
	s.Allocate(size)
}

// everyByte holds each string of one byte.
var everyByte = func() (all [256]byte) {
	for i := range all {
		all[i] = byte(i)
	}
	return all
}()

func oneByte(c byte) Value { return sharedString(everyByte[c:][:1]) }

// substring returns part of a string. Under a memory limit it is a copy, or a
// short one could keep a long one in memory uncounted.
func (s *State) substring(part string) Value {
	if len(part) == 1 {
		return oneByte(part[0])
	}
	if s.config.MemoryLimit > 0 {
		s.Charge(len(part) / bytesPerInstruction)
		s.Allocate(len(part))
		part = strings.Clone(part)
	}
	return String(part)
}

// A buffer builds a string for a Go function that has read its arguments.
type buffer struct {
	t     *Thread
	bytes []byte
	slot  int // where the stack shows the bytes to a census; 0 while they are few
}

const maxSpareBuffer = 4096

func (t *Thread) newBuffer() buffer {
	b := buffer{t: t, bytes: t.state.spareBuffer}
	t.state.spareBuffer = nil
	return b
}

func (b *buffer) write(text string) {
	b.t.state.Charge(1 + len(text)/bytesPerInstruction)
	b.reserve(len(text))
	b.bytes = append(b.bytes, text...)
}

// writeText writes a string or a number.
func (b *buffer) writeText(v Value) {
	if v.isString() {
		b.write(v.text())
		return
	}
	var digits [maxNumberText]byte
	b.write(string(appendNumber(digits[:0], v.float())))
}

func (b *buffer) reserve(n int) {
	if n > cap(b.bytes)-len(b.bytes) {
		b.grow(len(b.bytes) + min(n, MaxString+1))
	}
}

func (b *buffer) grow(size int) {
	t := b.t
	t.state.checkStringSize(size)
	room := min(max(size, 2*cap(b.bytes), 256), MaxString)
	t.state.Allocate(room - cap(b.bytes))
	b.bytes = append(make([]byte, 0, room), b.bytes...)
	if room <= maxSpareBuffer {
		return
	}
	if b.slot == 0 {
		b.slot = t.top
		t.Push(Nil)
	}
	t.stack[b.slot] = sharedString(b.bytes[:room])
}

// finish returns the string. The buffer can't be used again.
func (b *buffer) finish() Value {
	s := b.t.state
	if b.slot == 0 {
		s.spareBuffer = b.bytes[:0]
	} else {
		b.t.stack[b.slot] = Nil
	}
	s.Allocate(len(b.bytes))
	return String(string(b.bytes))
}
