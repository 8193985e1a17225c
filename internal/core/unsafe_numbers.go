package core

// Int reads the signed integer at a.
func (t *Type) Int(a Addr) int64 {
	switch t.Size {
	case 8:
		return *(*int64)(a.p)
	case 4:
		return int64(*(*int32)(a.p))
	case 2:
		return int64(*(*int16)(a.p))
	}
	return int64(*(*int8)(a.p))
}

// Uint reads the unsigned integer at a.
func (t *Type) Uint(a Addr) uint64 {
	switch t.Size {
	case 8:
		return *(*uint64)(a.p)
	case 4:
		return uint64(*(*uint32)(a.p))
	case 2:
		return uint64(*(*uint16)(a.p))
	}
	return uint64(*(*uint8)(a.p))
}

// SetBits stores the low bits of n in the integer at a, signed or not.
func (t *Type) SetBits(a Addr, n uint64) {
	switch t.Size {
	case 8:
		*(*uint64)(a.p) = n
	case 4:
		*(*uint32)(a.p) = uint32(n)
	case 2:
		*(*uint16)(a.p) = uint16(n)
	default:
		*(*uint8)(a.p) = uint8(n)
	}
}

// Float reads the floating-point number at a.
func (t *Type) Float(a Addr) float64 {
	if t.Size == 4 {
		return float64(*(*float32)(a.p))
	}
	return *(*float64)(a.p)
}
