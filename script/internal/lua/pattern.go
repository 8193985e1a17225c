package lua

import (
	"strings"

	"github.com/marrow/marrow/internal/mem"
)

// A matcher runs a Lua pattern by backtracking. Every step is charged to the
// budget, so no pattern can hang.
type matcher struct {
	s             *State
	text, pattern string
	anchored      bool
	start, end    int // of the last match
	captures      []span
	depth         int
}

// A span is a capture.
type span struct{ start, end int }

// Values of span.end that are no offset.
const (
	stillOpen    = -1
	justPosition = -2
)

func (m *matcher) takeAnchor() { m.pattern, m.anchored = strings.CutPrefix(m.pattern, "^") }

// search finds the first match that starts at or after from.
func (m *matcher) search(from int) bool {
	first := m.firstItem()
	for m.start = from; m.start <= len(m.text); m.start++ {
		if first != "" {
			m.skipTo(first)
		}
		m.captures, m.depth = m.captures[:0], 0
		if m.match(m.start, m.pattern) {
			return true
		}
		if m.anchored {
			break
		}
	}
	return false
}

// firstItem returns what the first byte of every match must match, or "" if that is not plain to see.
func (m *matcher) firstItem() string {
	p := strings.TrimLeft(m.pattern, "(")
	if m.anchored || len(p) < 2 || strings.IndexByte(")$[", p[0]) >= 0 || p[0] == '%' && classBits[p[1]] == 0 {
		return ""
	}
	item, rest := m.cutItem(p)
	if rest != "" && isRepetition(rest[0]) && rest[0] != '+' {
		return ""
	}
	return item
}

// skipTo moves the start of the search to the next byte that item matches, or to the end.
func (m *matcher) skipTo(item string) {
	from := m.start
	for m.start < len(m.text) && !accepts(item, m.text[m.start]) {
		m.start++
	}
	m.s.Charge((m.start - from) / 4)
}

// match reports whether the rest of the pattern, p, matches at an offset.
func (m *matcher) match(at int, p string) bool {
	m.depth++
	if m.depth > MaxDepth {
		m.s.Raise("pattern too complex")
	}
	mem.Descend(m.depth)
	ok := m.sequence(at, p)
	m.depth--
	return ok
}

func (m *matcher) sequence(at int, p string) bool {
	for at >= 0 {
		m.s.Charge(1)
		switch {
		case len(p) > 1 && isOrdinary[p[0]] && !isRepetition(p[1]):
			if at == len(m.text) || m.text[at] != p[0] {
				return false
			}
			at, p = at+1, p[1:]
		case p == "" || p == "$":
			m.end = at
			return p == "" || at == len(m.text)
		case strings.HasPrefix(p, "()"):
			return m.open(span{at, justPosition}, p[2:])
		case p[0] == '(':
			return m.open(span{at, stillOpen}, p[1:])
		case p[0] == ')':
			return m.close(at, p[1:])
		case strings.HasPrefix(p, "%b"):
			if len(p) < 4 {
				m.s.Raise("unbalanced pattern")
			}
			at, p = m.balanced(at, p[2], p[3]), p[4:]
		case strings.HasPrefix(p, "%f"):
			if !strings.HasPrefix(p, "%f[") {
				m.s.Raise("missing '[' after '%%f' in pattern")
			}
			var set string
			set, p = m.cutItem(p[2:])
			if accepts(set, m.byteAt(at-1)) || !accepts(set, m.byteAt(at)) {
				return false
			}
		case len(p) > 1 && p[0] == '%' && p[1]-'0' < 10:
			at, p = m.again(at, int(p[1])-'1'), p[2:]
		default:
			var item string
			item, p = m.cutItem(p)
			if p != "" && isRepetition(p[0]) {
				return m.repeat(at, item, p[0], p[1:])
			}
			if !m.acceptsAt(item, at) {
				return false
			}
			at++
		}
	}
	return false
}

// isOrdinary tells the bytes that match only themselves.
var isOrdinary = func() (ordinary [256]bool) {
	for c := range ordinary {
		ordinary[c] = strings.IndexByte("$()%.[", byte(c)) < 0
	}
	return ordinary
}()

func isRepetition(c byte) bool { return c == '*' || c == '+' || c == '-' || c == '?' }

func (m *matcher) repeat(at int, item string, kind byte, rest string) bool {
	if kind == '-' {
		for ; !m.match(at, rest); at++ {
			if !m.acceptsAt(item, at) {
				return false
			}
		}
		return true
	}
	end := at
	most := len(m.text)
	if kind == '?' {
		most = min(most, at+1)
	}
	for end < most && accepts(item, m.text[end]) {
		m.chargeSet(item)
		end++
	}
	m.s.Charge((end - at) / 4)
	if kind == '+' {
		at++
	}
	next, isKnown := m.nextByte(rest)
	for ; end >= at; end-- {
		if (!isKnown || m.byteAt(end) == next) && m.match(end, rest) {
			return true
		}
	}
	return false
}

// nextByte returns the byte that a match of p must begin with, if that is plain to see.
func (m *matcher) nextByte(p string) (next byte, isKnown bool) {
	if last := len(m.captures) - 1; last >= 0 && m.captures[last].end == stillOpen {
		p = strings.TrimPrefix(p, ")")
	}
	if p == "" || !isOrdinary[p[0]] || len(p) > 1 && isRepetition(p[1]) {
		return 0, false
	}
	return p[0], true
}

func (m *matcher) open(c span, rest string) bool {
	m.captures = append(m.captures, c)
	if m.match(c.start, rest) {
		return true
	}
	m.captures = m.captures[:len(m.captures)-1]
	return false
}

func (m *matcher) close(at int, rest string) bool {
	for i := len(m.captures) - 1; i >= 0; i-- {
		if m.captures[i].end == stillOpen {
			m.captures[i].end = at
			if m.match(at, rest) {
				return true
			}
			m.captures[i].end = stillOpen
			return false
		}
	}
	panic(m.s.Errorf("invalid pattern capture"))
}

// balanced returns the offset after a bracketed run, or -1.
func (m *matcher) balanced(at int, left, right byte) int {
	if at == len(m.text) || m.text[at] != left {
		return -1
	}
	for i, depth := at+1, 1; i < len(m.text); i++ {
		m.s.Charge(1)
		if m.text[i] == right {
			depth--
			if depth == 0 {
				return i + 1
			}
		} else if m.text[i] == left {
			depth++
		}
	}
	return -1
}

// again returns the offset after another copy of a capture, or -1.
func (m *matcher) again(at, index int) int {
	if index < 0 || index >= len(m.captures) || m.captures[index].end == stillOpen {
		m.s.Raise("invalid capture index")
	}
	c := m.captures[index]
	if c.end == justPosition {
		return -1
	}
	m.s.Charge((c.end - c.start) / bytesPerInstruction)
	if !strings.HasPrefix(m.text[at:], m.text[c.start:c.end]) {
		return -1
	}
	return at + c.end - c.start
}

// cutItem splits off what matches one byte: x, %x or [set].
func (m *matcher) cutItem(p string) (item, rest string) {
	switch p[0] {
	case '%':
		if len(p) == 1 {
			m.s.Raise("malformed pattern (ends with '%%')")
		}
		return p[:2], p[2:]
	case '[':
		first := 1
		if strings.HasPrefix(p, "[^") {
			first = 2
		}
		for i := first; i < len(p); i++ {
			if p[i] == '%' {
				i++
			} else if p[i] == ']' && i > first {
				m.chargeSet(p[:i+1])
				return p[:i+1], p[i+1:]
			}
		}
		m.s.Raise("malformed pattern (missing ']')")
	}
	return p[:1], p[1:]
}

func (m *matcher) byteAt(i int) byte {
	if i < 0 || i >= len(m.text) {
		return 0
	}
	return m.text[i]
}

func (m *matcher) acceptsAt(item string, at int) bool {
	m.chargeSet(item)
	return at < len(m.text) && accepts(item, m.text[at])
}

// chargeSet pays for one look through an item, if that is an unusually long set.
func (m *matcher) chargeSet(item string) {
	const longSet = 64
	if len(item) > longSet {
		m.s.Charge(len(item) / longSet)
	}
}

func accepts(item string, c byte) bool {
	switch len(item) {
	case 1:
		return item[0] == c || item[0] == '.'
	case 2:
		return inClass(item[1], c)
	}
	set, negated := strings.CutPrefix(item[1:len(item)-1], "^")
	return inSet(set, c) != negated
}

func inSet(set string, c byte) (found bool) {
	for set != "" && !found {
		switch {
		case set[0] == '%' && len(set) > 1:
			found, set = inClass(set[1], c), set[2:]
		case len(set) > 2 && set[1] == '-':
			found, set = set[0] <= c && c <= set[2], set[3:]
		default:
			found, set = set[0] == c, set[1:]
		}
	}
	return found
}

// classBits has a bit for each letter that names a class. classesOf has, for
// each byte, the bits of the classes that it is in.
var classBits, classesOf = func() (bits, classes [256]uint16) {
	for i, class := range []byte("acdlpsuwxz") {
		bits[class], bits[class&^lowerBit] = 1<<i, 1<<i
		for c := range classes {
			if isInClass(class, byte(c)) {
				classes[c] |= 1 << i
			}
		}
	}
	return bits, classes
}()

const lowerBit = 0x20

// inClass matches what follows a %. A capital letter is the opposite class.
func inClass(class, c byte) bool {
	if classBits[class] == 0 {
		return class == c
	}
	return (classesOf[c]&classBits[class] != 0) == (class&lowerBit != 0)
}

func isInClass(class, c byte) bool {
	letter, digit := (c|lowerBit)-'a' < 26, c-'0' < 10
	switch class {
	case 'a':
		return letter
	case 'c':
		return c < ' ' || c == 0x7f
	case 'd':
		return digit
	case 'l':
		return c-'a' < 26
	case 'p':
		return c > ' ' && c < 0x7f && !letter && !digit
	case 's':
		return c == ' ' || c-'\t' < 5
	case 'u':
		return c-'A' < 26
	case 'w':
		return letter || digit
	case 'x':
		return digit || (c|lowerBit)-'a' < 6
	}
	return c == 0
}
