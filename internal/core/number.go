package core

import "math"

// Bits reads the integer at a, signed or not, as the key of an enum's members.
func (t *Type) Bits(a Addr) int64 {
	if t.Kind == Uint {
		return int64(t.Uint(a))
	}
	return t.Int(a)
}

// Number reads the integer or float at a, rounding above 2^53.
func (t *Type) Number(a Addr) float64 {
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
func (t *Type) StoreInt(a Addr, n int64) bool {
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
func (t *Type) StoreUint(a Addr, n uint64) bool {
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
func (t *Type) StoreFloat(a Addr, f float64) bool {
	switch {
	case t.Kind == Float && t.Size == 8:
		*At[float64](a) = f
		return true
	case t.Kind == Float:
		if math.Abs(f) > math.MaxFloat32 && !math.IsInf(f, 0) {
			return false
		}
		*At[float32](a) = float32(f)
		return true
	case f != math.Trunc(f) || f < -(1<<63) || f >= 1<<64:
		return false
	case f < 0:
		return t.StoreInt(a, int64(f))
	}
	return t.StoreUint(a, uint64(f))
}

func (t *Type) storeExactFloat(a Addr, f float64) bool {
	return (t.Size == 8 || float64(float32(f)) == f) && t.StoreFloat(a, f)
}
