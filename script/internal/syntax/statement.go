package syntax

// statements parses up to the end of a block, in the current scope.
func (p *parser) statements() (body []Stmt) {
	for !p.token.endsBlock() {
		if p.accept(tSemicolon) {
			continue
		}
		line := p.line
		p.nesting.Enter(line)
		body = append(body, Stmt{p.action(line), line})
		p.nesting.Leave()
	}
	if p.token != tUntil { // whose condition sees the block's locals
		p.freeLastLabels(body)
	}
	return body
}

func (p *parser) block() []Stmt {
	p.openScope()
	body := p.statements()
	p.closeScope()
	return body
}

// loopBody parses "do ... end", in which the names are variables.
func (p *parser) loopBody(opening Token, line int, names ...string) ([]*Variable, []Stmt) {
	p.expect(tDo)
	p.openLoop()
	variables := p.declareAll(names)
	body := p.statements()
	p.closeScope()
	p.expectClosing(tEnd, opening, line)
	return variables, body
}

func (p *parser) action(line int) Action {
	if p.token == tName && p.source == "goto" && p.following() == tName {
		p.advance()
		return p.addGoto(p.name(), line)
	}
	if p.token == tName || p.token == tOpenParen {
		return p.callOrAssignment()
	}
	keyword := p.lexeme
	p.advance()
	switch keyword.token {
	case tLocal:
		return p.local(line)
	case tIf:
		return p.conditional(line)
	case tFor:
		return p.forLoop(line)
	case tFunction:
		return p.functionStatement(line)
	case tReturn:
		return p.returnStatement()
	case tWhile:
		loop := &While{Condition: p.expr()}
		_, loop.Body = p.loopBody(tWhile, line)
		return loop
	case tRepeat:
		p.openLoop()
		loop := &Repeat{Body: p.statements()}
		p.expectClosing(tUntil, tRepeat, line)
		loop.Condition = p.expr()
		p.closeScope()
		return loop
	case tDo:
		block := &Do{p.block()}
		p.expectClosing(tEnd, tDo, line)
		return block
	case tBreak:
		if !p.scope.inLoop {
			Fail(line, "no loop to break")
		}
		return Break{}
	case tLabel:
		label := p.addLabel(p.name(), line)
		p.expect(tLabel)
		return label
	}
	p.lexeme = keyword
	p.unexpected("a statement")
	return nil
}

func (p *parser) names() []string {
	names := []string{p.name()}
	for p.accept(tComma) {
		names = append(names, p.name())
	}
	return names
}

func (p *parser) local(line int) Action {
	if p.accept(tFunction) {
		v := p.declare(p.name())
		return &LocalFunction{v, p.functionBody(v.Name, line)}
	}
	names := p.names()
	var values []Expr
	if p.accept(tAssign) {
		values = p.exprs()
	}
	if len(names) == 1 && len(values) == 1 {
		if fn, ok := values[0].(*Function); ok {
			fn.Name = names[0]
		}
	}
	return &Local{p.declareAll(names), values}
}

func (p *parser) conditional(line int) Action {
	choice := &If{}
	for more := true; more; more = p.accept(tElseif) {
		condition := p.expr()
		p.expect(tThen)
		choice.Branches = append(choice.Branches, Branch{condition, p.block()})
	}
	if p.accept(tElse) {
		choice.Else = p.block()
	}
	p.expectClosing(tEnd, tIf, line)
	return choice
}

func (p *parser) forLoop(line int) Action {
	names := p.names()
	if len(names) > 1 || p.token != tAssign {
		p.expect(tIn)
		loop := &GenericFor{Values: p.exprs()}
		loop.Variables, loop.Body = p.loopBody(tFor, line, names...)
		return loop
	}
	p.advance()
	loop := &NumericFor{Start: p.expr(), Step: Number(1)}
	p.expect(tComma)
	loop.Limit = p.expr()
	if p.accept(tComma) {
		loop.Step = p.expr()
	}
	variables, body := p.loopBody(tFor, line, names...)
	loop.Variable, loop.Body = variables[0], body
	return loop
}

func (p *parser) functionStatement(line int) Action {
	target := p.variable()
	name := []byte(p.previous.source)
	var implicit []string
	for implicit == nil && (p.token == tDot || p.token == tColon) {
		if p.token == tColon {
			implicit = []string{"self"}
		}
		name = append(name, p.source...)
		p.advance()
		target = &Index{target, String(p.name()), line}
		name = append(name, p.previous.source...)
	}
	p.markAssigned(target)
	return &Assign{[]Expr{target}, []Expr{p.functionBody(string(name), line, implicit...)}}
}

func (p *parser) returnStatement() Action {
	result := &Return{}
	if !p.token.endsBlock() && p.token != tSemicolon {
		result.Values = p.exprs()
	}
	p.accept(tSemicolon)
	if !p.token.endsBlock() {
		p.unexpected("the end of the block after return")
	}
	return result
}

func (p *parser) callOrAssignment() Action {
	first := p.suffixed()
	if p.token != tAssign && p.token != tComma {
		if single, ok := first.(Single); ok {
			first = single.Expr
		}
		call, ok := first.(*Call)
		if !ok {
			p.unexpected("'=' or the arguments of a call")
		}
		return call
	}
	targets := []Expr{p.assignable(first)}
	for p.accept(tComma) {
		targets = append(targets, p.assignable(p.suffixed()))
	}
	p.expect(tAssign)
	return &Assign{targets, p.exprs()}
}

// assignable checks the expression that has just been parsed.
func (p *parser) assignable(target Expr) Expr {
	if p.previous.token != tName && p.previous.token != tCloseBracket {
		p.unexpected("a variable or a field before it")
	}
	p.markAssigned(target)
	return target
}

func (p *parser) markAssigned(target Expr) {
	if v, ok := target.(*Variable); ok {
		v.Assigned = true
	}
}
