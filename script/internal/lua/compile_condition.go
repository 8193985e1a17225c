package lua

import "github.com/marrow/marrow/script/internal/syntax"

// jumpIf adds to list the jumps that are taken if the truth of e is sense.
func (c *compiler) jumpIf(sense bool, e syntax.Expr, list jumps) jumps {
	c.nesting.Enter(c.current)
	defer c.nesting.Leave()
	defer c.release(c.free)
	if k, ok := c.constant(e); ok {
		if k.IsTrue() == sense {
			list = append(list, c.emitFree(instruction{op: opJump}))
		}
		return list
	}
	switch e := e.(type) {
	case *syntax.Unary:
		if e.Op == syntax.Not {
			return c.jumpIf(!sense, e.Operand, list)
		}
	case *syntax.Binary:
		switch {
		case e.Op.IsComparison():
			return append(list, c.comparison(sense, e))
		case e.Op.IsLogical() && endsEarlyOn(e.Op) == sense:
			return c.jumpIf(sense, e.Right, c.jumpIf(sense, e.Left, list))
		case e.Op.IsLogical():
			skip := c.jumpIf(!sense, e.Left, nil)
			list = c.jumpIf(sense, e.Right, list)
			c.land(skip...)
			return list
		}
	}
	return append(list, c.emit(instruction{op: opTest, a: c.operand(e), flag: sense}))
}

// endsEarlyOn returns the truth of a left operand that settles an "and" or an "or".
func endsEarlyOn(op syntax.Token) bool { return op == syntax.Or }

// logical computes an "and" or an "or" in a register that no operand reads.
func (c *compiler) logical(to register, e *syntax.Binary) {
	done := c.keepIf(endsEarlyOn(e.Op), to, e.Left, nil)
	c.exprTo(to, e.Right)
	c.land(done...)
}

// keepIf is jumpIf, with the value of e in a register when it jumps.
func (c *compiler) keepIf(sense bool, to register, e syntax.Expr, list jumps) jumps {
	c.nesting.Enter(c.current)
	defer c.nesting.Leave()
	if b, ok := e.(*syntax.Binary); ok && b.Op.IsLogical() {
		if endsEarlyOn(b.Op) == sense {
			return c.keepIf(sense, to, b.Right, c.keepIf(sense, to, b.Left, list))
		}
		inUse := c.free
		c.reuse(to)
		skip := c.jumpIf(!sense, b.Left, nil)
		c.release(inUse)
		list = c.keepIf(sense, to, b.Right, list)
		c.land(skip...)
		return list
	}
	c.nesting.Leave() // exprTo counts this level
	c.exprTo(to, e)
	c.nesting.Enter(c.current)
	return append(list, c.emitFree(instruction{op: opTest, a: to, flag: sense}))
}

var (
	mirrored = map[syntax.Token]syntax.Token{
		syntax.Equal: syntax.Equal, syntax.Less: syntax.Greater, syntax.LessEqual: syntax.GreaterEqual,
		syntax.Greater: syntax.Less, syntax.GreaterEqual: syntax.LessEqual,
	}
	testsOfRegisters = map[syntax.Token]opcode{syntax.Equal: opEqual, syntax.Less: opLess, syntax.LessEqual: opLessEqual}
	testsOfNumber    = map[syntax.Token]opcode{
		syntax.Equal: opEqualNumber, syntax.Less: opLessK, syntax.LessEqual: opLessEqualK,
		syntax.Greater: opGreaterK, syntax.GreaterEqual: opGreaterEqualK,
	}
)

// comparison emits a test that jumps if the outcome is sense.
func (c *compiler) comparison(sense bool, e *syntax.Binary) int {
	op, left, right := e.Op, e.Left, e.Right
	if op == syntax.NotEqual {
		op, sense = syntax.Equal, !sense
	}
	if _, ok := c.constant(left); ok {
		op, left, right = mirrored[op], right, left
	}
	test := instruction{flag: sense}
	switch k, isConstant := c.constant(right); {
	case k.isNumber():
		test.op, test.a, test.k = testsOfNumber[op], c.operand(left), k
	case isConstant && op == syntax.Equal:
		test.op, test.a, test.k = opEqualK, c.operand(left), k
	case op == syntax.Greater || op == syntax.GreaterEqual:
		test.op = testsOfRegisters[mirrored[op]]
		test.b, test.a = c.twoOperands(left, right)
	default:
		test.op = testsOfRegisters[op]
		test.a, test.b = c.twoOperands(left, right)
	}
	c.current = e.Line
	return c.emit(test)
}

// comparisonTo computes a comparison as true or false.
func (c *compiler) comparisonTo(to register, e *syntax.Binary) {
	holds := c.comparison(true, e)
	c.emitFree(instruction{op: opConstant, a: to, k: False})
	done := c.emitFree(instruction{op: opJump})
	c.land(holds)
	c.emitFree(instruction{op: opConstant, a: to, k: True})
	c.land(done)
}
