package lua

import "github.com/marrow/marrow/script/internal/syntax"

func (c *compiler) statements(body []syntax.Stmt) {
	for _, statement := range body {
		c.current = statement.Line
		c.nesting.Enter(statement.Line)
		c.action(statement.Action)
		c.nesting.Leave()
		c.free = c.temporaries
	}
}

func (c *compiler) block(body []syntax.Stmt) {
	outer := c.enterScope()
	c.statements(body)
	c.leaveScope(outer)
}

func (c *compiler) action(action syntax.Action) {
	switch a := action.(type) {
	case *syntax.Call:
		c.call(a, opCall, 0)
	case *syntax.Local:
		c.declare(c.exactly(len(a.Variables), a.Values), a.Variables...)
	case *syntax.LocalFunction:
		c.localFunction(a)
	case *syntax.Assign:
		c.assignment(a)
	case *syntax.Do:
		c.block(a.Body)
	case *syntax.If:
		c.conditional(a)
	case *syntax.Return:
		c.returnStatement(a.Values)
	case syntax.Break:
		c.breaks = append(c.breaks, c.emit(instruction{op: opJump}))
	case *syntax.Goto:
		if c.gotos == nil {
			c.gotos = map[*syntax.Label]jumps{}
		}
		c.gotos[a.Label] = append(c.gotos[a.Label], c.emit(instruction{op: opLoop}))
	case *syntax.Label:
		if c.labels == nil {
			c.labels = map[*syntax.Label]int{}
		}
		c.labels[a] = len(c.code)
	default:
		c.loop(action)
	}
}

func (c *compiler) localFunction(a *syntax.LocalFunction) {
	home := c.reserve(1)
	if isBoxed(a.Variable) {
		c.emitFree(instruction{op: opConstant, a: home})
		c.declare(home, a.Variable)
		c.assignVariable(a.Variable, a.Function)
		return
	}
	c.homes[a.Variable] = home // a closure is stored before it captures, so it can capture itself
	c.exprTo(home, a.Function)
	c.declare(home, a.Variable)
}

func (c *compiler) conditional(a *syntax.If) {
	var done jumps
	for i, branch := range a.Branches {
		skip := c.jumpIf(false, branch.Condition, nil)
		c.block(branch.Body)
		if i < len(a.Branches)-1 || len(a.Else) > 0 {
			done = append(done, c.emit(instruction{op: opJump}))
		}
		c.land(skip...)
	}
	c.block(a.Else)
	c.land(done...)
}

func (c *compiler) returnStatement(values []syntax.Expr) {
	if len(values) == 1 {
		if call, ok := values[0].(*syntax.Call); ok {
			c.emitFree(instruction{op: opReturn, a: c.call(call, opTailCall, many), d: many})
			return
		}
		if !syntax.IsMultiple(values[0]) {
			c.emit(instruction{op: opReturnOne, a: c.operand(values[0])})
			return
		}
	}
	first := c.free
	c.emit(instruction{op: opReturn, a: first, d: c.all(values)})
}

func (c *compiler) loop(action syntax.Action) {
	outer, outerBreaks := c.enterScope(), c.breaks
	c.breaks = nil
	switch a := action.(type) {
	case *syntax.While:
		start := len(c.code)
		c.breaks = c.jumpIf(false, a.Condition, nil)
		c.block(a.Body)
		c.aim(jumps{c.emit(instruction{op: opLoop})}, start)
	case *syntax.Repeat:
		start := len(c.code)
		c.statements(a.Body)
		c.breaks = c.jumpIf(true, a.Condition, c.breaks)
		c.aim(jumps{c.emit(instruction{op: opLoop})}, start)
	case *syntax.NumericFor:
		c.numericFor(a)
	case *syntax.GenericFor:
		c.genericFor(a)
	}
	c.land(c.breaks...)
	c.breaks = outerBreaks
	c.leaveScope(outer)
}

func (c *compiler) numericFor(a *syntax.NumericFor) {
	line, counter := c.current, c.free
	for _, e := range []syntax.Expr{a.Start, a.Limit, a.Step} {
		c.exprTo(c.reserve(1), e)
	}
	c.current = line
	prepare := c.emit(instruction{op: opForPrepare, a: counter})
	c.loopBody(a.Body, a.Variable)
	c.land(prepare)
	op := opFor
	if step, ok := a.Step.(syntax.Number); ok && step > 0 {
		op = opForUp
	}
	c.current = line
	c.aim(jumps{c.emit(instruction{op: op, a: counter})}, prepare+1)
}

func (c *compiler) genericFor(a *syntax.GenericFor) {
	line := c.current
	iterator := c.exactly(3, a.Values)
	prepare := c.emit(instruction{op: opJump})
	c.loopBody(a.Body, a.Variables...)
	c.land(prepare)
	c.reserve(3) // for the call
	c.current = line
	c.emit(instruction{op: opIterate, a: iterator, d: int32(len(a.Variables))})
	c.aim(jumps{c.emitFree(instruction{op: opIterated, a: iterator})}, prepare+1)
}

func (c *compiler) loopBody(body []syntax.Stmt, variables ...*syntax.Variable) {
	outer := c.enterScope()
	c.declare(c.reserve(len(variables)), variables...)
	c.statements(body)
	c.leaveScope(outer)
}
