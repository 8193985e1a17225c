package luavm

import (
	"errors"
	"math"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// textOf is a string or a number as text. As in Lua a number has 14 digits,
// but one that is exactly an integer is never rounded.
func textOf(v lua.LValue) string {
	number, ok := v.(lua.LNumber)
	switch n := float64(number); {
	case !ok:
		return v.String()
	case n == math.Trunc(n) && math.Abs(n) <= 1<<53:
		return strconv.FormatInt(int64(n), 10)
	case math.IsInf(n, 0) || math.IsNaN(n):
		return strings.TrimPrefix(strings.ToLower(number.String()), "+")
	default:
		return strconv.FormatFloat(n, 'g', 14, 64)
	}
}

// checkText returns an argument that is a string or a number.
func checkText(L *lua.LState, n int) string {
	if number, ok := L.Get(n).(lua.LNumber); ok {
		return textOf(number)
	}
	return L.CheckString(n)
}

// numberOf returns a number, or the one that a string spells.
func (s *State) numberOf(v lua.LValue) (float64, bool) {
	if text, ok := v.(lua.LString); ok {
		return s.parseNumber(string(text), 10)
	}
	n, ok := v.(lua.LNumber)
	return float64(n), ok
}

func (s *State) parseNumber(text string, base int) (float64, bool) {
	s.Charge(len(text) / scannedPerInstruction)
	text = strings.ToLower(strings.TrimSpace(text))
	if sign, digits, hex := strings.Cut(text, "0x"); hex && (sign == "" || sign == "-" || sign == "+") && (base == 10 || base == 16) {
		text, base = sign+digits, 16
	}
	if base != 10 {
		n, err := strconv.ParseInt(text, base, 64)
		return float64(n), err == nil
	}
	n, err := strconv.ParseFloat(text, 64)
	return n, (err == nil || errors.Is(err, strconv.ErrRange)) && !strings.Contains(text, "_")
}

func (s *State) toNumber(L *lua.LState) int {
	base, value := L.OptInt(2, 10), L.CheckAny(1)
	if base < 2 || base > 36 {
		L.ArgError(2, "base out of range")
	}
	if value.Type() == lua.LTNumber && base == 10 {
		return Return(L, value)
	}
	if n, ok := s.parseNumber(lua.LVAsString(value), base); ok {
		return Return(L, s.Number(n))
	}
	return Return(L, lua.LNil)
}

func (s *State) mathLibrary() library {
	return library{
		"randomseed": func(L *lua.LState) int {
			s.seed(uint64(int64(L.CheckNumber(1))))
			return 0
		},
		"random": func(L *lua.LState) int {
			if L.GetTop() == 0 {
				return Return(L, s.Number(s.random.Float64()))
			}
			low, high := int64(1), int64(L.CheckNumber(1))
			if L.GetTop() > 1 {
				low, high = high, int64(L.CheckNumber(2))
			}
			if low > high || high-low+1 <= 0 {
				L.ArgError(L.GetTop(), "interval is empty")
			}
			return Return(L, s.Number(float64(low+s.random.Int64N(high-low+1))))
		},
	}
}
