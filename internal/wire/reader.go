package wire

import (
	"encoding/binary"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"strings"

	"github.com/tinylib/msgp/msgp"
)

// MessagePack's markers, where this package reads or writes them itself.
const (
	nilMarker     = 0xc0
	float32Marker = 0xca
	float64Marker = 0xcb
	uint8Marker   = 0xcc
	uint16Marker  = 0xcd
	array16Marker = 0xdc
)

// Reader reads MessagePack items within limits.
type Reader struct {
	Cursor
	Limits Limits

	section string
	spent   int64
	texts   strings.Builder
	words   []uint64
}

// Cursor is a reader's place. To come back to an item, keep it and assign it later.
type Cursor struct {
	Pos, Depth int
	data       []byte
	// promised sums the lengths of all arrays so far. Each item needs a byte of
	// its own, so nested arrays can't each claim the whole file.
	promised int
}

// CursorAt returns the place at which some bytes begin.
func CursorAt(data []byte) Cursor { return Cursor{data: data} }

func newReader(section string, data []byte, limits Limits) Reader {
	return Reader{Cursor: CursorAt(data), section: section, Limits: limits.OrDefaults()}
}

// Corrupt fails with ErrCorrupt and the reader's place.
func (r *Reader) Corrupt(format string, args ...any) {
	Fail(corrupt("at byte %d of the %s: %s", r.Pos, r.section, fmt.Sprintf(format, args...)))
}

// Charge takes bytes that are about to be allocated, or as much work, from the budget.
func (r *Reader) Charge(bytes int64) {
	r.spent += bytes
	if r.spent > r.Limits.Memory {
		r.overBudget()
	}
}

// Spent returns what has been charged so far.
func (r *Reader) Spent() int64 { return r.spent }

//go:noinline
func (r *Reader) overBudget() { Fail(TooCostly(r.Limits.Memory)) }

// Enter goes one level into a value. The caller lowers Depth when it leaves.
func (r *Reader) Enter() {
	r.Depth++
	CheckDepth(r.Depth, r.Limits.Nesting)
}

// CheckDepth is called at each level of a value, on the way in.
func CheckDepth(depth, limit int) {
	if depth > limit {
		tooDeep(limit)
	}
	if runtime.GOARCH == "wasm" && depth%128 == 0 {
		runtime.Gosched() // the host's stack is small, and a switch of goroutines empties it
	}
}

//go:noinline
func tooDeep(limit int) { Fail(TooDeep(limit)) }

// End checks that all has been read.
func (r *Reader) End() {
	if r.Pos != len(r.data) {
		r.Corrupt("%d bytes are left over", len(r.data)-r.Pos)
	}
}

// peek returns the next byte, or at the end one that MessagePack never uses.
func (r *Reader) peek() byte {
	if uint(r.Pos) < uint(len(r.data)) {
		return r.data[r.Pos]
	}
	return 0xc1
}

// advance takes what one of msgp's functions returned.
func (r *Reader) advance(rest []byte, err error) {
	if err != nil {
		r.Corrupt("%v", err)
	}
	r.Pos = len(r.data) - len(rest)
}

// Nil reads a nil if one is next.
func (r *Reader) Nil() bool {
	if r.peek() != nilMarker {
		return false
	}
	r.Pos++
	return true
}

// AtNil reports whether a nil is next.
func (r *Reader) AtNil() bool { return r.peek() == nilMarker }

// AtList reports whether an array is next.
func (r *Reader) AtList() bool { c := r.peek(); return c&0xf0 == 0x90 || c&0xfe == array16Marker }

// AtBytes reports whether a bin is next.
func (r *Reader) AtBytes() bool { c := r.peek(); return c >= 0xc4 && c <= 0xc6 }

// Bool reads a bool.
func (r *Reader) Bool() bool {
	c := r.peek()
	if c&0xfe != 0xc2 {
		r.Corrupt("a bool is missing")
	}
	r.Pos++
	return c&1 != 0
}

// Int reads an integer.
func (r *Reader) Int() int64 {
	if c := int8(r.peek()); c >= -32 {
		r.Pos++
		return int64(c)
	}
	if rest := r.data[r.Pos:]; len(rest) >= 5 && rest[0]-uint8Marker <= 2 { // 1, 2 or 4 bytes, with no branch to mispredict
		size := 1 << (rest[0] - uint8Marker)
		r.Pos += 1 + size
		return int64(binary.BigEndian.Uint32(rest[1:]) >> (32 - 8*size))
	}
	n, rest, err := msgp.ReadInt64Bytes(r.data[r.Pos:])
	r.advance(rest, err)
	return n
}

// Uint reads an integer that is not negative.
func (r *Reader) Uint() uint64 {
	if c := r.peek(); c < 0x80 {
		r.Pos++
		return uint64(c)
	}
	n, rest, err := msgp.ReadUint64Bytes(r.data[r.Pos:])
	r.advance(rest, err)
	return n
}

// Index reads an integer from 0 up to but not including n.
func (r *Reader) Index(n int, what string) int {
	i := r.Int()
	if i < 0 || i >= int64(n) {
		r.Corrupt("%d is no %s", i, what)
	}
	return int(i)
}

// Float32 reads a float32 or an integer.
func (r *Reader) Float32() float32 {
	if rest := r.data[r.Pos:]; len(rest) >= 5 && rest[0] == float32Marker {
		r.Pos += 5
		return math.Float32frombits(binary.BigEndian.Uint32(rest[1:]))
	}
	return float32(r.Int())
}

// Float64 reads a float of either width or an integer.
func (r *Reader) Float64() float64 {
	if c := r.peek(); c != float64Marker && c != float32Marker {
		return float64(r.Int())
	}
	f, rest, err := msgp.ReadFloat64Bytes(r.data[r.Pos:])
	r.advance(rest, err)
	return f
}

func (r *Reader) textBytes() []byte {
	if c := r.peek(); c&0xe0 == 0xa0 && int(c&0x1f) < len(r.data)-r.Pos {
		start := r.Pos + 1
		r.Pos = start + int(c&0x1f)
		return r.data[start:r.Pos]
	}
	text, rest, err := msgp.ReadStringZC(r.data[r.Pos:])
	r.advance(rest, err)
	return text
}

// Text reads a str.
func (r *Reader) Text() string {
	text := r.textBytes()
	r.Charge(int64(len(text)))
	if len(text) > blockSize/16 || len(text) == 0 {
		return string(text)
	}
	if r.texts.Cap()-r.texts.Len() < len(text) {
		r.texts.Reset()
		r.texts.Grow(blockSize)
	}
	r.texts.Write(text)
	return r.texts.String()[r.texts.Len()-len(text):]
}

// blockSize is the size of the allocations that short strings and slices share, and so the most that one keeps alive.
const blockSize = 512

// FewWords is the most that [Reader.Words] gives.
const FewWords = blockSize / 64

// Words returns the first of n zero words, for a short slice without pointers.
func (r *Reader) Words(n int) *uint64 {
	if len(r.words) < n {
		r.words = make([]uint64, blockSize/8)
	}
	first := &r.words[0]
	r.words = r.words[n:]
	return first
}

// Bytes reads a bin. The result is part of the file, so copy what is kept.
func (r *Reader) Bytes() []byte {
	data, rest, err := msgp.ReadBytesZC(r.data[r.Pos:])
	r.advance(rest, err)
	return data
}

// Len reads the length of an array.
func (r *Reader) Len() int {
	if c := r.peek(); c&0xf0 == 0x90 {
		r.Pos++
		return int(c & 0x0f)
	}
	n, rest, err := msgp.ReadArrayHeaderBytes(r.data[r.Pos:])
	r.advance(rest, err)
	return r.promise(n)
}

func (r *Reader) mapLen() int {
	n, rest, err := msgp.ReadMapHeaderBytes(r.data[r.Pos:])
	r.advance(rest, err)
	return r.promise(n)
}

func (r *Reader) promise(n uint32) int {
	if int64(n) > int64(len(r.data)-max(r.promised, r.Pos)) {
		r.Corrupt("%d items can't fit in what is left", n)
	}
	r.promised += int(n)
	return int(n)
}

// Expect reads the length of an array that must have n items.
func (r *Reader) Expect(n int) {
	if found := r.Len(); found != n {
		r.Corrupt("an array has %d items, not %d", found, n)
	}
}

// Pairs reads the length of an array of pairs, and returns how many there are.
func (r *Reader) Pairs() int {
	n := r.Len()
	if n%2 != 0 {
		r.Corrupt("an array of pairs has %d items", n)
	}
	return n / 2
}

// Skip passes over one item, however deep, without recursion.
func (r *Reader) Skip() {
	for left := 1; left > 0; left-- {
		r.Charge(1)
		switch c := r.peek(); {
		case int8(c) >= -32:
			r.Pos++
		case r.AtList():
			left += r.Len()
		case c&0xf0 == 0x80 || c&0xfe == 0xde:
			left += 2 * r.mapLen()
		default:
			r.advance(msgp.Skip(r.data[r.Pos:]))
		}
	}
}

// list reads an array whose items each reads.
func list[T any](r *Reader, each func() T) []T {
	n := r.Len()
	if n == 0 {
		return nil
	}
	items := allocate[T](r, n)
	for i := range items {
		items[i] = each()
	}
	return items
}

func allocate[T any](r *Reader, n int) []T {
	r.Charge(int64(n) * int64(reflect.TypeFor[T]().Size()))
	return make([]T, n)
}
