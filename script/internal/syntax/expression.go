package syntax

func (p *parser) exprs() []Expr {
	list := []Expr{p.expr()}
	for p.accept(tComma) {
		list = append(list, p.expr())
	}
	return list
}

func (p *parser) expr() Expr { return p.operators(0) }

// operators parses an expression whose operators bind tighter than limit.
func (p *parser) operators(limit int) (e Expr) {
	p.nesting.Enter(p.line)
	if op, line := p.token, p.line; op == Not || op == Minus || op == Length {
		p.advance()
		e = unary(op, p.operators(unaryPriority), line)
	} else {
		e = p.operand()
	}
	for priorities[p.token].left > limit {
		op, line := p.token, p.line
		p.advance()
		e = binary(op, e, p.operators(priorities[op].right), line)
	}
	p.nesting.Leave()
	return e
}

func (p *parser) operand() (e Expr) {
	switch p.token {
	case tNil:
		e = Nil{}
	case tTrue, tFalse:
		e = Bool(p.token == tTrue)
	case tNumber:
		e = Number(p.number)
	case tString:
		e = String(p.text)
	case tDots:
		if !p.function.Variadic {
			Fail(p.line, "cannot use '...' outside a vararg function")
		}
		p.function.UsesDots = true
		e = Dots{}
	case tOpenBrace:
		return p.table()
	case tFunction:
		p.advance()
		return p.functionBody("", p.previous.line)
	default:
		return p.suffixed()
	}
	p.advance()
	return e
}

func (p *parser) primary() Expr {
	if p.token == tName {
		return p.variable()
	}
	line := p.line
	if !p.accept(tOpenParen) {
		p.unexpected("an expression")
	}
	e := p.expr()
	p.expectClosing(tCloseParen, tOpenParen, line)
	if IsMultiple(e) {
		return Single{e}
	}
	return e
}

// suffixed parses a name or parentheses, and the fields and calls that follow.
func (p *parser) suffixed() Expr {
	e := p.primary()
	for {
		switch line := p.line; p.token {
		case tDot:
			p.advance()
			e = &Index{e, String(p.name()), line}
		case tOpenBracket:
			p.advance()
			e = &Index{e, p.expr(), line}
			p.expect(tCloseBracket)
		case tColon:
			p.advance()
			e = &Call{e, p.name(), p.arguments(), line}
		case tOpenParen, tOpenBrace, tString:
			line = p.previous.line // a long string ends on a later one
			e = &Call{e, "", p.arguments(), line}
		default:
			return e
		}
	}
}

func (p *parser) arguments() (args []Expr) {
	if p.token == tOpenBrace || p.token == tString {
		return []Expr{p.operand()}
	}
	line := p.line
	if p.token == tOpenParen && p.previous.token == tCloseParen && p.previous.line != line {
		Fail(line, "ambiguous syntax: a call or a new statement? Join the lines, or put a ';' between them")
	}
	if !p.accept(tOpenParen) {
		p.unexpected("the arguments of a call")
	}
	if p.token != tCloseParen {
		args = p.exprs()
	}
	p.expectClosing(tCloseParen, tOpenParen, line)
	return args
}

func (p *parser) table() Expr {
	t := &Table{Line: p.line}
	p.advance()
	for p.token != tCloseBrace {
		t.Fields = append(t.Fields, p.field())
		if !p.atSeparator() {
			break
		}
		for p.atSeparator() {
			p.advance()
		}
	}
	p.expectClosing(tCloseBrace, tOpenBrace, t.Line)
	return t
}

func (p *parser) atSeparator() bool { return p.token == tComma || p.token == tSemicolon }

func (p *parser) field() Field {
	f := Field{Line: p.line}
	if p.token == tName && p.following() == tAssign {
		f.Key = String(p.name())
		p.advance()
	} else if p.accept(tOpenBracket) {
		f.Key = p.expr()
		p.expect(tCloseBracket)
		p.expect(tAssign)
	}
	f.Value = p.expr()
	return f
}

// functionBody parses from the parameters on. A method has an implicit one.
func (p *parser) functionBody(name string, line int, implicit ...string) *Function {
	outer, fn := p.function, &Function{Name: name, Line: line}
	p.function = fn
	p.openFunction()
	fn.Params = p.declareAll(implicit)
	p.expect(tOpenParen)
	for more := p.token != tCloseParen; more; more = p.accept(tComma) {
		if p.accept(tDots) {
			fn.Variadic, fn.Arg = true, p.declare("arg")
			break
		}
		fn.Params = append(fn.Params, p.declare(p.name()))
	}
	p.expect(tCloseParen)
	fn.Body = p.statements()
	fn.LastLine = p.line
	p.expectClosing(tEnd, tFunction, line)
	p.closeScope()
	p.function = outer
	return fn
}
