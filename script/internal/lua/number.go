package lua

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

const (
	maxExact      = 1 << 53 // up to here every integer is a float64
	maxNumberText = 24
)

// appendNumber writes 14 digits as Lua does, but never rounds an exact integer.
func appendNumber(to []byte, n float64) []byte {
	switch {
	case math.Abs(n) <= maxExact && float64(int64(n)) == n:
		return strconv.AppendInt(to, int64(n), 10)
	case math.IsNaN(n):
		return append(to, "nan"...)
	case math.IsInf(n, 1):
		return append(to, "inf"...)
	case math.IsInf(n, -1):
		return append(to, "-inf"...)
	}
	return strconv.AppendFloat(to, n, 'g', 14, 64)
}

// toNumber returns a number, or the one that a string spells.
func (s *State) toNumber(v Value) (float64, bool) {
	if v.isString() {
		return s.parseNumber(v.text(), 10)
	}
	return v.AsNumber()
}

func (s *State) parseNumber(text string, base int) (float64, bool) {
	s.Charge(len(text) / scannedPerInstruction)
	text = strings.ToLower(strings.TrimSpace(text))
	sign, digits, isHex := strings.Cut(text, "0x")
	if isHex && (sign == "" || sign == "-" || sign == "+") && (base == 10 || base == 16) {
		if strings.ContainsAny(digits, "+-") {
			return 0, false
		}
		text, base = sign+digits, 16
	}
	if base != 10 {
		return parseInteger(text, base)
	}
	n, err := strconv.ParseFloat(text, 64)
	return n, (err == nil || errors.Is(err, strconv.ErrRange)) && !strings.Contains(text, "_")
}

func parseInteger(text string, base int) (float64, bool) {
	if n, err := strconv.ParseInt(text, base, 64); err == nil {
		return float64(n), true
	}
	n, err := strconv.ParseUint(text, base, 64)
	return float64(n), err == nil
}
