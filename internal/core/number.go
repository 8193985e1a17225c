package core

import (
	"math"

	"github.com/marrow/marrow/internal/mem"
)

// Bits reads the integer at a, signed or not, as the key of an enum's members.
func (t *Type) Bits(a mem.Addr) int64 {
	if t.Kind == Uint {
		return int64(t.Uint(a))
	}
	return t.Int(a)
}

// Number reads the integer or float at a, rounding above 2^53.
func (t *Type) Number(a mem.Addr) float64 {
	switch t.Kind {
	case Int:
		return float64(t.Int(a))
	case Uint:
		return float64(t.Uint(a))
	}
	return t.Float(a)
}

// IsNumber reports whether t is stored as an integer or a float.
func (t *Type) IsNumber() bool { return t.Kind == Int || t.Kind == Uint || t.Kind == Float }

// StoreInt stores n in the number at a if it fits exactly.
func (t *Type) StoreInt(a mem.Addr, n int64) bool {
	switch t.Kind {
	case Int:
		if spare := 64 - 8*t.Size; n<<spare>>spare != n {
			return false
		}
		t.SetBits(a, uint64(n))
		return true
	case Uint:
		return n >= 0 && t.StoreUint(a, uint64(n))
	}
	f := float64(n)
	return f < 1<<63 && int64(f) == n && t.storeExactFloat(a, f)
}

// StoreUint stores n in the number at a if it fits exactly.
func (t *Type) StoreUint(a mem.Addr, n uint64) bool {
	switch t.Kind {
	case Uint:
		if spare := 64 - 8*t.Size; n<<spare>>spare != n {
			return false
		}
		t.SetBits(a, n)
		return true
	case Int:
		return n <= math.MaxInt64 && t.StoreInt(a, int64(n))
	}
	f := float64(n)
	return f < 1<<64 && uint64(f) == n && t.storeExactFloat(a, f)
}

// StoreFloat stores f in the number at a if it fits exactly. A float32 takes
// the nearest value of anything within its range.
func (t *Type) StoreFloat(a mem.Addr, f float64) bool {
	switch {
	case t.Kind == Float && t.Size == 8:
		*mem.At[float64](a) = f
		return true
	case t.Kind == Float:
		if math.Abs(f) > math.MaxFloat32 && !math.IsInf(f, 0) {
			return false
		}
		*mem.At[float32](a) = float32(f)
		return true
	case f != math.Trunc(f) || f < -(1<<63) || f >= 1<<64:
		return false
	case f < 0:
		return t.StoreInt(a, int64(f))
	}
	return t.StoreUint(a, uint64(f))
}

func (t *Type) storeExactFloat(a mem.Addr, f float64) bool {
	return (t.Size == 8 || float64(float32(f)) == f) && t.StoreFloat(a, f)
}

// Int reads the signed integer at a.
func (t *Type) Int(a mem.Addr) int64 {
	switch t.Size {
	case 8:
		return *mem.At[int64](a)
	case 4:
		return int64(*mem.At[int32](a))
	case 2:
		return int64(*mem.At[int16](a))
	}
	return int64(*mem.At[int8](a))
}

// Uint reads the unsigned integer at a.
func (t *Type) Uint(a mem.Addr) uint64 {
	switch t.Size {
	case 8:
		return *mem.At[uint64](a)
	case 4:
		return uint64(*mem.At[uint32](a))
	case 2:
		return uint64(*mem.At[uint16](a))
	}
	return uint64(*mem.At[uint8](a))
}

// SetBits stores the low bits of n in the integer at a, signed or not.
func (t *Type) SetBits(a mem.Addr, n uint64) {
	switch t.Size {
	case 8:
		*mem.At[uint64](a) = n
	case 4:
		*mem.At[uint32](a) = uint32(n)
	case 2:
		*mem.At[uint16](a) = uint16(n)
	default:
		*mem.At[uint8](a) = uint8(n)
	}
}

// Float reads the floating-point number at a.
func (t *Type) Float(a mem.Addr) float64 {
	if t.Size == 4 {
		return float64(*mem.At[float32](a))
	}
	return *mem.At[float64](a)
}
