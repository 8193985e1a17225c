package document

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
)

// maxNesting is the default limit on values, which Read applies.
var maxNesting = wire.Limits{}.OrDefaults().Nesting

// A node is a JSON value that knows its place. encoding/json loses places,
// order and repeated keys, and stops at less depth than a file may have.
type node struct {
	kind  nodeKind
	at    int    // of its key, if it has one
	key   string // in the object that holds it
	text  string // of a string, without quotes, or of a number or a bool
	items []node
}

type nodeKind uint8

const (
	jsonNull nodeKind = iota
	jsonBool
	jsonNumber
	jsonString
	jsonList
	jsonObject
)

func (k nodeKind) String() string {
	return [...]string{"null", "true or false", "a number", "a string", "a list", "an object"}[k]
}

// A scanner reads JSON, and raises errors that give the line.
type scanner struct {
	source     string
	pos, depth int
	skipping   bool // nodes are checked and not kept
}

func (s *scanner) failAt(at int, format string, args ...any) {
	line, column := text.Position([]byte(s.source[:at]), at)
	wire.Fail(fmt.Errorf("line %d, column %d: %s", line, column, fmt.Sprintf(format, args...)))
}

// peek passes over spaces, and returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	for ; s.pos < len(s.source); s.pos++ {
		if c := s.source[s.pos]; c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

func (s *scanner) unexpected(want string) {
	r, size := utf8.DecodeRuneInString(s.source[s.pos:])
	switch {
	case size == 0:
		s.failAt(s.pos, "the text ends where %s should be", want)
	case r == 0 || r == utf8.RuneError:
		s.failAt(s.pos, "this is not UTF-8 text; want JSON, as marrow dump writes it")
	}
	s.failAt(s.pos, "want %s, not %q", want, r)
}

func (s *scanner) take(c byte, want string) {
	if s.peek() != c {
		s.unexpected(want)
	}
	s.pos++
}

// sequence reads what follows an opening bracket.
func (s *scanner) sequence(closing byte, each func()) {
	// One level of a value takes up to three of JSON.
	s.depth++
	if s.depth > 3*maxNesting+16 {
		s.failAt(s.pos, "brackets nest too deeply; a value may have %d levels", maxNesting)
	}
	for more := s.peek() != closing; more; {
		each()
		more = s.peek() == ','
		if more {
			comma := s.pos
			s.pos++
			if s.peek() == closing {
				s.failAt(comma, "JSON allows no comma before %q", closing)
			}
		}
	}
	if s.peek() != closing {
		s.unexpected(fmt.Sprintf("a comma or %q", closing))
	}
	s.pos++
	s.depth--
}

// members reads an object. each must read the value.
func (s *scanner) members(each func(key string, at int)) {
	s.take('{', "an object in braces")
	s.sequence('}', func() {
		if s.peek() != '"' {
			s.unexpected("a key in double quotes")
		}
		at := s.pos
		key := s.string()
		s.take(':', "a colon")
		each(key, at)
	})
}

func (s *scanner) member(key string, at int) node {
	n := s.node()
	n.key, n.at = key, at
	return n
}

func (s *scanner) skip() {
	s.skipping = true
	s.node()
	s.skipping = false
}

func (s *scanner) node() (n node) {
	keep := func(item node) {
		if !s.skipping {
			n.items = append(n.items, item)
		}
	}
	c := s.peek()
	n.at = s.pos
	switch c {
	case '{':
		n.kind = jsonObject
		s.members(func(key string, at int) { keep(s.member(key, at)) })
	case '[':
		n.kind = jsonList
		s.pos++
		s.sequence(']', func() { keep(s.node()) })
	case '"':
		n.kind, n.text = jsonString, s.string()
	default:
		n.kind, n.text = s.word()
	}
	return n
}

func (s *scanner) word() (nodeKind, string) {
	start := s.pos
	for s.pos < len(s.source) && s.source[s.pos] > ' ' && strings.IndexByte(`,:]}[{"`, s.source[s.pos]) < 0 {
		s.pos++
	}
	word := s.source[start:s.pos]
	switch {
	case word == "":
		s.unexpected("a value")
	case word == "null":
		return jsonNull, word
	case word == "true" || word == "false":
		return jsonBool, word
	case !json.Valid([]byte(word)):
		s.failAt(start, "%.40q is no JSON value; text goes in double quotes", word)
	}
	return jsonNumber, word
}

func (s *scanner) string() string {
	start, escaped := s.pos, false
	for s.pos++; s.pos < len(s.source) && s.source[s.pos] >= ' '; s.pos++ {
		if c := s.source[s.pos]; c == '\\' {
			s.pos++
			escaped = true
		} else if c == '"' {
			s.pos++
			return s.unquote(start, escaped)
		}
	}
	s.failAt(start, `the string lacks its closing quote, or holds a line break or tab that should be \n or \t`)
	return ""
}

func (s *scanner) unquote(start int, escaped bool) string {
	quoted := s.source[start:s.pos]
	if !utf8.ValidString(quoted) {
		s.failAt(start, "the string is not UTF-8; save the file as UTF-8")
	}
	if !escaped {
		return quoted[1 : len(quoted)-1]
	}
	var plain string
	if err := json.Unmarshal([]byte(quoted), &plain); err != nil {
		s.failAt(start, `%v; a backslash is written \\`, err)
	}
	return plain
}
