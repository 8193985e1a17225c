package wire

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/tinylib/msgp/msgp"
)

// Every value has one encoding, so that equal values have equal bytes.

// AppendNil appends a nil.
func AppendNil(b []byte) []byte { return append(b, nilMarker) }

// AppendLen appends the length of an array.
func AppendLen(b []byte, n int) []byte {
	if n < 16 {
		return append(b, 0x90|byte(n))
	}
	return msgp.AppendArrayHeader(b, uint32(n))
}

// AppendInt appends n in the fewest bytes.
func AppendInt(b []byte, n int64) []byte {
	if uint64(n) < 128 {
		return append(b, byte(n))
	}
	return appendWideInt(b, n)
}

// appendWideInt is apart so that AppendInt inlines.
func appendWideInt(b []byte, n int64) []byte {
	switch {
	case uint64(n) <= math.MaxUint8:
		return append(b, uint8Marker, byte(n))
	case uint64(n) <= math.MaxUint16:
		return append(b, uint16Marker, byte(n>>8), byte(n))
	case n > 0:
		return msgp.AppendUint64(b, uint64(n))
	}
	return msgp.AppendInt64(b, n)
}

// AppendFloat32 appends f, as an integer if that is exact and shorter.
func AppendFloat32(b []byte, f float32) []byte {
	bits := math.Float32bits(f)
	// An integer of 16 bits leaves the mantissa's last byte empty, which rules most floats out at once.
	if byte(bits) == 0 && math.Float32bits(float32(int32(f))) == bits && f >= math.MinInt16 && f <= math.MaxUint16 {
		return AppendInt(b, int64(f))
	}
	return append(b, float32Marker, byte(bits>>24), byte(bits>>16), byte(bits>>8), byte(bits))
}

// AppendFloat64 appends f, as a float32 would be if that is exact.
func AppendFloat64(b []byte, f float64) []byte {
	if float64(float32(f)) == f {
		return AppendFloat32(b, float32(f))
	}
	return binary.BigEndian.AppendUint64(append(b, float64Marker), math.Float64bits(f))
}

// AppendPacked appends the low bits of n, little-endian, as one element of a packed run.
func AppendPacked(b []byte, n uint64, bits int) []byte {
	return binary.LittleEndian.AppendUint64(b, n)[:len(b)+bits/8]
}

// BeginRecord appends room for the length of a list of tags and values, and returns where it is.
func BeginRecord(b []byte) (out []byte, at int) { return append(b, array16Marker, 0, 0), len(b) }

// EndRecord fills in the length that [BeginRecord] left room for.
func EndRecord(b []byte, at, pairs int) []byte {
	if n := 2 * pairs; n <= math.MaxUint16 {
		b[at+1], b[at+2] = byte(n>>8), byte(n)
		return b
	}
	return slices.Replace(b, at, at+3, AppendLen(nil, 2*pairs)...)
}
