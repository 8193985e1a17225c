package luavm

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// What one instruction of the budget buys: bytes that are copied, and bytes or
// entries that are looked at one by one.
const (
	bytesPerInstruction   = 256
	scannedPerInstruction = 8
)

// chargeString pays for building a string, and refuses one that is too long.
func (s *State) chargeString(size int) {
	if size > MaxString {
		s.Raise("string is too long (the limit is %d MiB)", MaxString>>20)
	}
	s.Charge(size / bytesPerInstruction)
}

func (s *State) write(out *strings.Builder, text string) {
	if size := out.Len() + len(text); size > MaxString {
		s.chargeString(size)
	}
	s.Charge(1 + len(text)/bytesPerInstruction)
	out.WriteString(text)
}

// offset turns a position that may count from the end into one from 1.
func offset(position, length int) int {
	if position < 0 {
		return max(position+length+1, 0)
	}
	return position
}

// clamp keeps a huge number huge, where a conversion would depend on the machine.
func clamp(n lua.LNumber) int { return int(min(max(n, -math.MaxInt32), math.MaxInt32)) }

func optPosition(L *lua.LState, n, otherwise int) int {
	if IsNil(L.Get(n)) {
		return otherwise
	}
	return clamp(L.CheckNumber(n))
}

func (s *State) stringLibrary() library {
	// Case changes only ASCII letters, and leaves other bytes alone.
	shift := func(from, to byte) lua.LGFunction {
		return func(L *lua.LState) int {
			text := []byte(checkText(L, 1))
			s.Charge(len(text) / scannedPerInstruction)
			for i, c := range text {
				if c-from < 26 {
					text[i] = c - from + to
				}
			}
			return Return(L, lua.LString(text))
		}
	}
	return library{
		"lower":  shift('A', 'a'),
		"upper":  shift('a', 'A'),
		"format": s.format,
		"find":   func(L *lua.LState) int { return s.find(L, true) },
		"match":  func(L *lua.LState) int { return s.find(L, false) },
		"gmatch": s.gmatch,
		"gsub":   s.gsub,
		"len":    func(L *lua.LState) int { return Return(L, s.Number(float64(len(checkText(L, 1))))) },
		"sub": func(L *lua.LState) int {
			text := checkText(L, 1)
			last := min(offset(optPosition(L, 3, -1), len(text)), len(text))
			first := min(max(offset(clamp(L.CheckNumber(2)), len(text)), 1), last+1)
			return Return(L, lua.LString(text[first-1:last]))
		},
		"reverse": func(L *lua.LState) int {
			text := []byte(checkText(L, 1))
			s.Charge(len(text) / scannedPerInstruction)
			slices.Reverse(text)
			return Return(L, lua.LString(text))
		},
		"rep": func(L *lua.LState) int {
			text, count := checkText(L, 1), float64(L.CheckNumber(2))
			if !(count >= 1) || text == "" {
				return Return(L, lua.LString(""))
			}
			s.chargeString(int(min(float64(len(text))*math.Floor(count), MaxString+1)))
			return Return(L, lua.LString(strings.Repeat(text, int(count))))
		},
		"byte": func(L *lua.LState) int {
			text := checkText(L, 1)
			first := offset(optPosition(L, 2, 1), len(text))
			last := min(offset(optPosition(L, 3, first), len(text)), len(text))
			first = max(first, 1)
			count := max(last-first+1, 0)
			if count > MaxValues/4 {
				s.Raise("string slice too long")
			}
			s.Charge(count)
			for i := range count {
				Return(L, s.Number(float64(text[first-1+i])))
			}
			return count
		},
	}
}

var (
	directive = regexp.MustCompile(`^%[-+ #0]{0,5}\d{0,2}(\.\d{0,2})?`)
	quoter    = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", "\\\n", "\r", `\r`, "\x00", `\000`)
)

func (s *State) format(L *lua.LState) int {
	var out strings.Builder
	rest := checkText(L, 1)
	for arg := 2; ; arg++ {
		at := strings.IndexByte(rest, '%')
		if at < 0 {
			s.write(&out, rest)
			return Return(L, lua.LString(out.String()))
		}
		s.write(&out, rest[:at])
		spec := directive.FindString(rest[at:])
		if rest = rest[at+len(spec):]; rest == "" {
			s.Raise("invalid option '%s' to 'format'", spec)
		}
		if rest[0] == '%' {
			out.WriteByte('%')
			arg--
		} else {
			s.write(&out, s.formatOne(L, arg, spec, rest[0]))
		}
		rest = rest[1:]
	}
}

func (s *State) formatOne(L *lua.LState, arg int, spec string, verb byte) string {
	switch verb {
	case 'd', 'i', 'u':
		return fmt.Sprintf(spec+"d", int64(L.CheckNumber(arg)))
	case 'o', 'x', 'X':
		return fmt.Sprintf(spec+string(verb), uint64(int64(L.CheckNumber(arg))))
	case 'e', 'E', 'f', 'g', 'G':
		if n := L.CheckNumber(arg); math.IsInf(float64(n), 0) || math.IsNaN(float64(n)) {
			width, _, _ := strings.Cut(spec, ".")
			return fmt.Sprintf(width+"s", textOf(n))
		}
		if !strings.Contains(spec, ".") {
			spec += ".6"
		}
		return fmt.Sprintf(spec+string(verb), float64(L.CheckNumber(arg)))
	case 'c':
		return string([]byte{byte(L.CheckInt(arg))})
	case 'q':
		return `"` + quoter.Replace(checkText(L, arg)) + `"`
	case 's':
		return fmt.Sprintf(spec+"s", toString(L, L.CheckAny(arg)))
	}
	panic(s.Errorf("invalid option '%s%c' to 'format'", spec, verb))
}

func (s *State) find(L *lua.LState, positions bool) int {
	m := s.newMatcher(L)
	from := min(max(offset(optPosition(L, 3, 1), len(m.text))-1, 0), len(m.text))
	if positions && (L.ToBool(4) || !strings.ContainsAny(m.pattern, "^$*+?.([%-")) {
		at := strings.Index(m.text[from:], m.pattern)
		if at < 0 {
			s.Charge((len(m.text) - from) / bytesPerInstruction)
			return Return(L, lua.LNil)
		}
		s.Charge(at / bytesPerInstruction)
		return Return(L, lua.LNumber(from+at+1), lua.LNumber(from+at+len(m.pattern)))
	}
	m.takeAnchor()
	switch {
	case !m.search(from):
		return Return(L, lua.LNil)
	case !positions:
		return Return(L, m.values()...)
	case len(m.captures) == 0:
		return Return(L, lua.LNumber(m.start+1), lua.LNumber(m.end))
	}
	return Return(L, lua.LNumber(m.start+1), lua.LNumber(m.end)) + Return(L, m.values()...)
}

func (s *State) gmatch(L *lua.LState) int {
	m, from := s.newMatcher(L), 0
	return Return(L, s.Func(func(L *lua.LState) int {
		if !m.search(from) {
			return 0
		}
		from = max(m.end, m.start+1)
		return Return(L, m.values()...)
	}))
}

func (s *State) gsub(L *lua.LState) int {
	m := s.newMatcher(L)
	m.takeAnchor()
	L.CheckTypes(3, lua.LTString, lua.LTNumber, lua.LTTable, lua.LTFunction)
	with, limit := L.Get(3), optPosition(L, 4, math.MaxInt)
	if m.anchored {
		limit = min(limit, 1)
	}
	var out strings.Builder
	count, copied := 0, 0
	for from := 0; count < limit && m.search(from); count++ {
		s.write(&out, m.text[copied:m.start])
		s.replace(&out, m, with)
		copied, from = m.end, max(m.end, m.start+1)
	}
	s.write(&out, m.text[copied:])
	return Return(L, lua.LString(out.String()), lua.LNumber(count))
}

func (s *State) replace(out *strings.Builder, m *matcher, with lua.LValue) {
	whole, values := m.text[m.start:m.end], m.values()
	var result lua.LValue
	switch with.(type) {
	case *lua.LTable:
		result = s.Index(with, values[0])
	case *lua.LFunction:
		result = s.Call(with, values...)
	default:
		for rest := textOf(with); rest != ""; rest = rest[1:] {
			var plain string
			plain, rest, _ = strings.Cut(rest, "%")
			s.write(out, plain)
			switch {
			case rest == "":
				return
			case rest[0] == '0':
				s.write(out, whole)
			case rest[0] < '0' || rest[0] > '9':
				s.write(out, rest[:1])
			case int(rest[0]-'1') < len(values):
				s.write(out, textOf(values[rest[0]-'1']))
			default:
				s.Raise("invalid capture index")
			}
		}
		return
	}
	switch {
	case lua.LVIsFalse(result):
		s.write(out, whole)
	case lua.LVCanConvToString(result):
		s.write(out, textOf(result))
	default:
		s.Raise("invalid replacement value (a %s)", result.Type())
	}
}
