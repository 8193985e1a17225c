package lua

import (
	"math"

	"github.com/marrow/marrow/script/internal/syntax"
)

func (c *compiler) constant(e syntax.Expr) (Value, bool) {
	switch e := e.(type) {
	case syntax.Nil:
		return Nil, true
	case syntax.Bool:
		return Bool(bool(e)), true
	case syntax.Number:
		return Number(float64(e)), true
	case syntax.String:
		return c.state.Constant(string(e)), true
	}
	return Nil, false
}

// plainLocal returns the register of a variable that is there, and not in a box.
func (c *compiler) plainLocal(e syntax.Expr) (register, bool) {
	v, ok := e.(*syntax.Variable)
	if !ok || v.Owner != c.tree || isBoxed(v) {
		return 0, false
	}
	return c.homes[v], true
}

// release frees the registers from first on.
func (c *compiler) release(first register) { c.free = first }

// reuse lets operands use the register of their result, if it is the last temporary.
func (c *compiler) reuse(to register) {
	if to >= c.temporaries && to.plus(1) == c.free {
		c.free = to
	}
}

// temporary evaluates e in a new register. An instruction that follows pays for
// a mere constant or copy.
func (c *compiler) temporary(e syntax.Expr) register {
	to, start := c.reserve(1), len(c.code)
	c.exprTo(to, e)
	if op := c.code[start].op; len(c.code) == start+1 && (op == opConstant || op == opMove || op == opUnbox) {
		c.code[start].cost = 0
	}
	return to
}

// operand returns a register that holds the value of e.
func (c *compiler) operand(e syntax.Expr) register {
	if home, ok := c.plainLocal(e); ok {
		return home
	}
	return c.temporary(e)
}

// operands evaluates the operands of one instruction. As in Lua, a local among
// them is read last, so it shows what a call in another assigned to it.
func (c *compiler) operands(into []register, list ...syntax.Expr) {
	for _, late := range [...]bool{false, true} {
		for i, e := range list {
			v, isVariable := e.(*syntax.Variable)
			if isLocal := isVariable && v.Owner == c.tree; isLocal == late {
				into[i] = c.operand(e)
			}
		}
	}
}

func (c *compiler) twoOperands(left, right syntax.Expr) (register, register) {
	var r [2]register
	c.operands(r[:], left, right)
	return r[0], r[1]
}

// all evaluates a list in new registers, and returns how many values it has, or many.
func (c *compiler) all(list []syntax.Expr) int32 {
	for i, e := range list {
		if i == len(list)-1 && syntax.IsMultiple(e) {
			c.multiple(e, many)
			return many
		}
		c.temporary(e)
	}
	return int32(len(list))
}

// exactly evaluates a list as n values in new registers, and returns the first.
func (c *compiler) exactly(n int, list []syntax.Expr) register {
	first := c.free
	for i, e := range list {
		if i == len(list)-1 && syntax.IsMultiple(e) {
			c.multiple(e, int32(max(n-i, 0)))
		} else {
			c.exprTo(c.reserve(1), e)
		}
	}
	if missing := n - (c.free - first).index(); missing > 0 {
		c.emit(instruction{op: opNils, a: c.reserve(missing), d: int32(missing)})
	}
	c.release(first.plus(n))
	return first
}

// multiple evaluates a call or "..." as a count of values in new registers.
func (c *compiler) multiple(e syntax.Expr, count int32) {
	if call, ok := e.(*syntax.Call); ok {
		c.nesting.Enter(call.Line)
		c.call(call, opCall, count)
		c.nesting.Leave()
	} else {
		c.emit(instruction{op: opVarargs, a: c.reserve(max(int(count), 0)), d: count})
	}
}

// call leaves the results in new registers, and returns the first.
func (c *compiler) call(e *syntax.Call, op opcode, results int32) register {
	callee := c.free
	if e.Method == "" {
		c.temporary(e.Callee)
	} else {
		receiver := c.operand(e.Callee)
		c.release(callee)
		c.current = e.Line
		c.emit(c.named(instruction{op: opMethod, a: c.reserve(2), b: receiver}, e.Method))
	}
	isOpen := c.all(e.Args) == many
	c.current = e.Line
	c.emit(instruction{op: op, a: callee, b: c.free, d: results, flag: isOpen})
	c.release(callee)
	c.reserve(max(int(results), 0))
	return callee
}

// exprTo evaluates e in a register. If that is a variable's, e must be writesOnce.
func (c *compiler) exprTo(to register, e syntax.Expr) {
	c.nesting.Enter(c.current)
	defer c.nesting.Leave()
	defer c.release(c.free)
	if single, ok := e.(syntax.Single); ok {
		e = single.Expr
	}
	if b, ok := e.(*syntax.Binary); ok && b.Op.IsLogical() {
		c.logical(to, b)
		return
	}
	c.reuse(to)
	switch e := e.(type) {
	case *syntax.Variable:
		c.variable(to, e)
	case *syntax.Global:
		c.current = e.Line
		c.emit(c.named(instruction{op: opGlobal, a: to}, e.Name))
	case *syntax.Index:
		c.index(to, e)
	case *syntax.Call:
		c.moveResult(to, c.call(e, opCall, 1))
	case syntax.Dots:
		c.emit(instruction{op: opVarargs, a: to, d: 1})
	case *syntax.Unary:
		operand := c.operand(e.Operand)
		c.current = e.Line
		c.emit(instruction{op: unaryOpcodes[e.Op], a: to, b: operand})
	case *syntax.Binary:
		c.binary(to, e)
	case *syntax.Table:
		c.moveResult(to, c.constructor(e))
	case *syntax.Function:
		c.inner = append(c.inner, c.function(e, c))
		c.current = e.Line
		c.emit(instruction{op: opClosure, a: to, d: int32(len(c.inner) - 1)})
	default:
		k, _ := c.constant(e)
		c.emit(instruction{op: opConstant, a: to, k: k})
	}
}

func (c *compiler) moveResult(to, from register) {
	if to != from {
		c.emitFree(instruction{op: opMove, a: to, b: from})
	}
}

func (c *compiler) variable(to register, v *syntax.Variable) {
	switch {
	case v.Owner != c.tree && isBoxed(v):
		c.emit(instruction{op: opBoxedUpvalue, a: to, d: c.upvalue(v)})
	case v.Owner != c.tree:
		c.emit(instruction{op: opUpvalue, a: to, d: c.upvalue(v)})
	case isBoxed(v):
		c.emit(instruction{op: opUnbox, a: to, b: c.homes[v]})
	default:
		c.emit(instruction{op: opMove, a: to, b: c.homes[v]})
	}
}

// constantKey returns the instruction for a key that is a name or a position.
func (c *compiler) constantKey(key syntax.Expr, field, item opcode) (instruction, bool) {
	switch key := key.(type) {
	case syntax.String:
		return c.named(instruction{op: field}, string(key)), true
	case syntax.Number:
		k := Number(float64(key))
		if i, ok := position(k, math.MaxInt32); ok {
			return instruction{op: item, d: int32(i), k: k}, true
		}
	}
	return instruction{}, false
}

func (c *compiler) index(to register, e *syntax.Index) {
	load, hasKey := c.constantKey(e.Key, opField, opItem)
	if hasKey {
		load.b = c.operand(e.Object)
	} else {
		load.op = opIndex
		load.b, load.c = c.twoOperands(e.Object, e.Key)
	}
	load.a, c.current = to, e.Line
	c.emit(load)
}

var unaryOpcodes = map[syntax.Token]opcode{syntax.Minus: opNegate, syntax.Not: opNot, syntax.Length: opLength}

func (c *compiler) binary(to register, e *syntax.Binary) {
	switch {
	case e.Op.IsComparison():
		c.comparisonTo(to, e)
	case e.Op == syntax.Concat:
		c.concat(to, e)
	default:
		c.arithmetic(to, e)
	}
}

func (c *compiler) arithmetic(to register, e *syntax.Binary) {
	// The operators and both rows of opcodes are in the same order.
	nth := opcode(e.Op - syntax.Plus)
	left, leftIsNumber := e.Left.(syntax.Number)
	right, rightIsNumber := e.Right.(syntax.Number)
	i := instruction{op: opAddK + nth, a: to}
	switch {
	case rightIsNumber && e.Op != syntax.Power:
		i.b, i.k = c.operand(e.Left), Number(float64(right))
	case leftIsNumber && e.Op != syntax.Power && e.Op != syntax.Modulo:
		i.b, i.k, i.flag = c.operand(e.Right), Number(float64(left)), true
	default:
		i.op = opAdd + nth
		i.b, i.c = c.twoOperands(e.Left, e.Right)
	}
	c.current = e.Line
	c.emit(i)
}

// concat joins a whole chain at once.
func (c *compiler) concat(to register, e *syntax.Binary) {
	first := c.free
	for link := e; ; {
		c.temporary(link.Left)
		next, ok := link.Right.(*syntax.Binary)
		if !ok || next.Op != syntax.Concat {
			c.temporary(link.Right)
			break
		}
		link = next
	}
	c.current = e.Line
	c.emit(instruction{op: opConcat, a: to, b: first, d: int32((c.free - first).index())})
}

// itemsPerBatch is how many of a constructor's items wait in registers.
const itemsPerBatch = 50

// constructor builds a table in a new register.
func (c *compiler) constructor(e *syntax.Table) register {
	c.current = e.Line
	table := c.reserve(1)
	create := c.emit(instruction{op: opNewTable, a: table})
	items, waiting, entries := 0, 0, 0
	flush := func(count int) {
		c.emit(instruction{op: opSetItems, a: table, d: int32(count), k: Int(items)})
		items, waiting = items+waiting, 0
		c.release(table.plus(1))
	}
	for i, field := range e.Fields {
		c.current = field.Line
		switch {
		case field.Key != nil:
			c.keyedField(table, field)
			entries++
		case i == len(e.Fields)-1 && syntax.IsMultiple(field.Value):
			c.multiple(field.Value, many)
			flush(many)
			items++
		default:
			c.exprTo(c.reserve(1), field.Value)
			waiting++
		}
		if waiting == itemsPerBatch {
			flush(waiting)
		}
	}
	if waiting > 0 {
		flush(waiting)
	}
	c.code[create].d, c.code[create].k = int32(items), Int(entries)
	return table
}

func (c *compiler) keyedField(table register, field syntax.Field) {
	defer c.release(c.free)
	store, hasKey := c.constantKey(field.Key, opSetField, opSetItem)
	if hasKey {
		store.a = c.operand(field.Value)
	} else {
		store.op = opSetIndex
		store.c, store.a = c.twoOperands(field.Key, field.Value)
	}
	store.b, c.current = table, field.Line
	c.emit(store)
}
