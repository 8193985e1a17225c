package syntax

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// A lexeme is one token of the source.
type lexeme struct {
	token  Token
	source string // as written
	text   string // of a string, without its quotes and escapes
	number float64
	line   int // where it ends
}

type scanner struct {
	source string
	at     int
	line   int
}

func newScanner(source string) scanner {
	s := scanner{source: source, line: 1}
	if strings.HasPrefix(source, "#") { // as in #!/usr/bin/lua
		s.skipLine()
	}
	return s
}

func isDigit(c byte) bool    { return c-'0' < 10 }
func isHexDigit(c byte) bool { return isDigit(c) || (c|0x20)-'a' < 6 }
func isLetter(c byte) bool   { return (c|0x20)-'a' < 26 || c == '_' }
func isInName(c byte) bool   { return isLetter(c) || isDigit(c) }
func isNewline(c byte) bool  { return c == '\n' || c == '\r' }

func (s *scanner) atEnd() bool { return s.at >= len(s.source) }

// peek returns the byte that is n ahead, or 0 past the end.
func (s *scanner) peek(n int) byte {
	if s.at+n >= len(s.source) {
		return 0
	}
	return s.source[s.at+n]
}

func (s *scanner) skipWhile(accept func(byte) bool) {
	for !s.atEnd() && accept(s.source[s.at]) {
		s.at++
	}
}

func (s *scanner) skipLine() { s.skipWhile(func(c byte) bool { return !isNewline(c) }) }

// skipNewline passes \n, \r, or a pair of both.
func (s *scanner) skipNewline() {
	if isNewline(s.peek(1)) && s.peek(1) != s.peek(0) {
		s.at++
	}
	s.at++
	s.line++
}

func (s *scanner) skipSpaceAndComments() {
	for {
		switch c := s.peek(0); {
		case isNewline(c):
			s.skipNewline()
		case c == ' ' || c == '\t' || c == '\f' || c == '\v':
			s.at++
		case c == '-' && s.peek(1) == '-':
			s.at += 2
			if level, ok := s.longBracket('['); ok {
				s.longText(level, "comment")
			} else {
				s.skipLine()
			}
		default:
			return
		}
	}
}

func (s *scanner) next() (l lexeme) {
	lastLine := s.line
	s.skipSpaceAndComments()
	start := s.at
	level, isLong := s.longBracket('[')
	switch c := s.peek(0); {
	case s.atEnd():
		return lexeme{token: tEOF, line: lastLine}
	case isLetter(c):
		s.skipWhile(isInName)
		l.token = tName
		if keyword, ok := bySpelling[s.source[start:s.at]]; ok {
			l.token = keyword
		}
	case isDigit(c) || c == '.' && isDigit(s.peek(1)):
		l.token, l.number = tNumber, s.number()
	case c == '"' || c == '\'':
		l.token, l.text = tString, s.quotedText(c)
	case isLong:
		l.token, l.text = tString, s.longText(level, "string")
	default:
		l.token = s.symbol()
	}
	l.source, l.line = s.source[start:s.at], s.line
	return l
}

func (s *scanner) symbol() Token {
	longest := 1
	if strings.IndexByte(".=~<>:", s.peek(0)) >= 0 {
		longest = min(len("..."), len(s.source)-s.at)
	}
	for size := longest; size > 0; size-- {
		if token, ok := bySpelling[s.source[s.at:s.at+size]]; ok {
			s.at += size
			return token
		}
	}
	Fail(s.line, "syntax error near %q: Lua has no such symbol", string([]rune(s.source[s.at:min(s.at+4, len(s.source))])[:1]))
	return tEOF
}

func (s *scanner) number() float64 {
	start, exponent := s.at, ""
	if s.peek(0) == '0' && s.peek(1)|0x20 == 'x' {
		if !isHexDigit(s.peek(2)) {
			Fail(s.line, "malformed number near %q", s.source[start:start+2])
		}
		s.at += 2
		s.skipWhile(isHexDigit)
		exponent = "p0" // Go requires one
	} else {
		s.skipDecimal()
	}
	n, err := strconv.ParseFloat(s.source[start:s.at]+exponent, 64)
	if errors.Is(err, strconv.ErrSyntax) {
		return math.NaN() // an exponent with no digits
	}
	return n
}

func (s *scanner) skipDecimal() {
	s.skipWhile(isDigit)
	if s.peek(0) == '.' {
		s.at++
		s.skipWhile(isDigit)
	}
	if s.peek(0)|0x20 == 'e' {
		s.at++
		if s.peek(0) == '+' || s.peek(0) == '-' {
			s.at++
		}
		s.skipWhile(isDigit)
	}
}

func (s *scanner) quotedText(quote byte) string {
	var text []byte
	for s.at++; s.peek(0) != quote; {
		switch c := s.peek(0); {
		case s.atEnd() || isNewline(c):
			Fail(s.line, "unfinished string")
		case c == '\\':
			s.at++
			text = append(text, s.escape())
		default:
			text = append(text, c)
			s.at++
		}
	}
	s.at++
	return string(text)
}

// escape reads what follows a backslash.
func (s *scanner) escape() byte {
	c := s.peek(0)
	if isNewline(c) {
		s.skipNewline()
		return '\n'
	}
	if isDigit(c) {
		var code byte
		for digits := 0; digits < 3 && isDigit(s.peek(0)); digits++ {
			code = 10*code + s.peek(0) - '0'
			s.at++
		}
		return code
	}
	s.at++
	if i := strings.IndexByte("abfnrtv", c); i >= 0 {
		return "\a\b\f\n\r\t\v"[i]
	}
	return c
}

// longBracket reports whether two of bracket come next, and how many = are between them.
func (s *scanner) longBracket(bracket byte) (level int, ok bool) {
	if s.peek(0) != bracket {
		return 0, false
	}
	for s.peek(1+level) == '=' {
		level++
	}
	return level, s.peek(1+level) == bracket
}

func (s *scanner) longText(level int, what string) string {
	firstLine := s.line
	s.at += level + 2
	if isNewline(s.peek(0)) {
		s.skipNewline()
	}
	var text []byte
	for !s.atEnd() {
		if closing, ok := s.longBracket(']'); ok && closing == level {
			s.at += level + 2
			return string(text)
		}
		if isNewline(s.peek(0)) {
			s.skipNewline()
			text = append(text, '\n')
		} else {
			text = append(text, s.peek(0))
			s.at++
		}
	}
	Fail(firstLine, "unfinished long %s", what)
	return ""
}
