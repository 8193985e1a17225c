package lua

import (
	"math"
	"strings"
)

func (s *State) newMatcher(t *Thread) matcher {
	m := matcher{s: s, text: t.CheckString(1), pattern: t.CheckString(2)}
	s.Charge(len(m.pattern) / bytesPerInstruction)
	return m
}

func (s *State) find(t *Thread, positions bool) int {
	m := s.newMatcher(t)
	from := min(max(offset(t.optInt(3, 1), len(m.text))-1, 0), len(m.text))
	if positions && (t.Arg(4).IsTrue() || !strings.ContainsAny(m.pattern, "^$*+?.([%-")) {
		at := strings.Index(m.text[from:], m.pattern)
		if at < 0 {
			s.Charge((len(m.text) - from) / bytesPerInstruction)
			return t.Return(Nil)
		}
		s.Charge(at / bytesPerInstruction)
		return t.Return(Int(from+at+1), Int(from+at+len(m.pattern)))
	}
	m.takeAnchor()
	switch {
	case !m.search(from):
		return t.Return(Nil)
	case !positions:
		return m.pushValues(t)
	case len(m.captures) == 0:
		return t.Return(Int(m.start+1), Int(m.end))
	}
	return t.Return(Int(m.start+1), Int(m.end)) + m.pushValues(t)
}

func (s *State) gmatch(t *Thread) int {
	m, from := s.newMatcher(t), 0
	iterator := s.Func("gmatch", func(t *Thread) int {
		if !m.search(from) {
			return 0
		}
		from = max(m.end, m.start+1)
		return m.pushValues(t)
	}, String(m.text), String(m.pattern))
	s.addHeld(iterator, min(strings.Count(m.pattern, "("), MaxDepth)*spanSize)
	return t.Return(iterator)
}

func (s *State) gsub(t *Thread) int {
	m := s.newMatcher(t)
	m.takeAnchor()
	with, limit := t.Arg(3), t.optInt(4, math.MaxInt)
	if !with.isText() && !with.IsFunction() && with.bits != tagTable {
		t.typeError(3, "string/function/table")
	}
	if m.anchored {
		limit = min(limit, 1)
	}
	out := t.newBuffer()
	count, copied := 0, 0
	for from := 0; count < limit && m.search(from); count++ {
		out.write(m.text[copied:m.start])
		if with.isText() {
			m.expand(&out, with.String())
		} else {
			m.replace(&out, with)
		}
		copied, from = m.end, max(m.end, m.start+1)
	}
	out.write(m.text[copied:])
	return t.Return(out.finish(), Int(count))
}

// valueCount is the number of captures. With none, the whole match is one.
func (m *matcher) valueCount() int { return max(len(m.captures), 1) }

func (m *matcher) value(i int) Value {
	if len(m.captures) == 0 {
		return m.s.substring(m.text[m.start:m.end])
	}
	c := m.captures[i]
	if c.end == stillOpen {
		m.s.Raise("unfinished capture")
	}
	if c.end == justPosition {
		return Int(c.start + 1)
	}
	return m.s.substring(m.text[c.start:c.end])
}

func (m *matcher) pushValues(t *Thread) int {
	for i := range m.valueCount() {
		t.Push(m.value(i))
	}
	return m.valueCount()
}

// expand writes a replacement in which %1 and its kin stand for captures.
func (m *matcher) expand(out *buffer, template string) {
	for rest := template; rest != ""; rest = rest[1:] {
		var plain string
		plain, rest, _ = strings.Cut(rest, "%")
		out.write(plain)
		switch {
		case rest == "":
			return
		case rest[0] == '0':
			out.write(m.text[m.start:m.end])
		case rest[0] < '0' || rest[0] > '9':
			out.write(rest[:1])
		case int(rest[0]-'1') < m.valueCount():
			out.writeText(m.value(int(rest[0] - '1')))
		default:
			m.s.Raise("invalid capture index")
		}
	}
}

// replace writes what a table or a function gives for the match.
func (m *matcher) replace(out *buffer, with Value) {
	var result Value
	if t := out.t; with.IsFunction() {
		slot := t.top
		t.Push(with)
		m.pushValues(t)
		result = t.CallPushed(slot, 1)[0]
		t.top = slot
	} else {
		result = m.s.Index(with, m.value(0))
	}
	switch {
	case !result.IsTrue():
		out.write(m.text[m.start:m.end])
	case result.isText():
		out.writeText(result)
	default:
		m.s.Raise("invalid replacement value (a %s)", result.Type())
	}
}
