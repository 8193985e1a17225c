package syntax

import (
	"fmt"
	"strings"
)

type parser struct {
	scanner  scanner
	lexeme          // the next to be taken
	previous lexeme // the last that was
	function *Function
	nesting  Nesting
	scopes
}

// Parse returns a chunk as a variadic function. Its error is an *Error.
func Parse(source string) (chunk *Function, err error) {
	defer Catch(&err)
	p := &parser{scanner: newScanner(source), function: &Function{Variadic: true}}
	p.visible = map[string]*Variable{}
	p.advance()
	p.openFunction()
	p.function.Body = p.statements()
	if p.token != tEOF {
		p.unexpected("a statement")
	}
	p.closeScope()
	p.function.LastLine = p.line
	return p.function, nil
}

func (p *parser) advance() { p.previous, p.lexeme = p.lexeme, p.scanner.next() }

// following returns the token after the next.
func (p *parser) following() Token {
	ahead := p.scanner
	return ahead.next().token
}

// accept takes the next token if it is the given one.
func (p *parser) accept(token Token) bool {
	if p.token != token {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(token Token) {
	if !p.accept(token) {
		p.unexpected("'" + spellings[token] + "'")
	}
}

// expectClosing is expect, for a token that matches one on an earlier line.
func (p *parser) expectClosing(token, opening Token, line int) {
	if p.token != token && p.line != line {
		p.unexpected(fmt.Sprintf("'%s' to close the '%s' at line %d", spellings[token], spellings[opening], line))
	}
	p.expect(token)
}

func (p *parser) name() string {
	if !p.accept(tName) {
		p.unexpected("a name")
	}
	return strings.Clone(p.previous.source) // or the name would keep the whole source in memory
}

func (p *parser) unexpected(wanted string) {
	if p.token == tEOF {
		Fail(p.line, "syntax error at the end of the file: expected %s", wanted)
	}
	Fail(p.line, "syntax error near %.40q: expected %s", p.source, wanted)
}
