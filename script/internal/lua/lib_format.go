package lua

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

func (s *State) format(t *Thread) int {
	rest, count := t.CheckString(1), t.ArgCount()
	out := t.newBuffer()
	for arg := 1; ; {
		at := strings.IndexByte(rest, '%')
		if at < 0 {
			out.write(rest)
			return t.Return(out.finish())
		}
		out.write(rest[:at])
		spec := directive(rest[at:])
		rest = rest[at+len(spec):]
		if rest == "" {
			s.Raise("invalid option '%s' to 'format'", spec)
		}
		verb := rest[0]
		rest = rest[1:]
		if verb == '%' {
			out.reserve(1)
			out.bytes = append(out.bytes, '%')
			continue
		}
		arg++
		if arg > count {
			t.ArgError(arg, "no value")
		}
		s.formatOne(&out, arg, spec, verb)
	}
}

// directive returns the %, flags, width and precision that start text.
func directive(text string) string {
	end := 1
	skip := func(most int, set string) {
		for ; most > 0 && end < len(text) && strings.IndexByte(set, text[end]) >= 0; most-- {
			end++
		}
	}
	const digits = "0123456789"
	skip(5, "-+ #0")
	skip(2, digits)
	if strings.HasPrefix(text[end:], ".") {
		end++
		skip(2, digits)
	}
	return text[:end]
}

var quoter = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", "\\\n", "\r", `\r`, "\x00", `\000`)

func (s *State) formatOne(out *buffer, arg int, spec string, verb byte) {
	t, isPlain := out.t, spec == "%"
	var digits [maxNumberText]byte
	switch verb {
	case 'd', 'i', 'u':
		if n := int64(t.CheckNumber(arg)); isPlain {
			out.write(string(strconv.AppendInt(digits[:0], n, 10)))
		} else {
			out.write(fmt.Sprintf(spec+"d", n))
		}
	case 'o', 'x', 'X':
		out.write(fmt.Sprintf(spec+string(verb), unsigned(t.CheckNumber(arg))))
	case 'e', 'E', 'f', 'g', 'G':
		out.write(string(appendFloat(digits[:0], spec, verb, t.CheckNumber(arg))))
	case 'c':
		width, _, _ := strings.Cut(spec, ".")
		out.write(fmt.Sprintf(width+"s", oneByte(byte(t.checkInt(arg))).text()))
	case 'q':
		text := t.CheckString(arg)
		out.reserve(len(text))
		out.write(`"` + quoter.Replace(text) + `"`)
	case 's':
		if text := s.toString(t.Arg(arg)).String(); isPlain {
			out.write(text)
		} else {
			out.write(fmt.Sprintf(spec+"s", text))
		}
	default:
		s.Raise("invalid option '%s%c' to 'format'", spec, verb)
	}
}

func unsigned(n float64) uint64 {
	if n >= 1<<63 && n < 1<<64 {
		return uint64(n)
	}
	return uint64(int64(n))
}

func appendFloat(to []byte, spec string, verb byte, n float64) []byte {
	width, digits, hasPrecision := strings.Cut(spec, ".")
	if math.IsInf(n, 0) || math.IsNaN(n) {
		return append(to, fmt.Sprintf(width+"s", Number(n).String())...)
	}
	precision := 6
	if hasPrecision {
		precision, _ = strconv.Atoi(digits) // no digits mean 0
	}
	if width == "%" {
		return strconv.AppendFloat(to, n, verb, precision, 64)
	}
	return append(to, fmt.Sprintf(width+".*"+string(verb), precision, n)...)
}
