package lua

import (
	"slices"

	"github.com/marrow/marrow/script/internal/syntax"
)

func (c *compiler) assignment(a *syntax.Assign) {
	if len(a.Targets) > 1 || len(a.Values) > 1 {
		c.multipleAssignment(a)
		return
	}
	switch target := a.Targets[0].(type) {
	case *syntax.Variable:
		c.assignVariable(target, a.Values[0])
	case *syntax.Global:
		c.store(target, c.operand(a.Values[0]))
	case *syntax.Index:
		store, hasKey := c.constantKey(target.Key, opSetField, opSetItem)
		if hasKey {
			store.b, store.a = c.twoOperands(target.Object, a.Values[0])
		} else {
			var r [3]register
			c.operands(r[:], target.Object, target.Key, a.Values[0])
			store = instruction{op: opSetIndex, b: r[0], c: r[1], a: r[2]}
		}
		c.current = target.Line
		c.emit(store)
	}
}

func (c *compiler) assignVariable(v *syntax.Variable, value syntax.Expr) {
	if home, ok := c.plainLocal(v); ok && writesOnce(value) {
		c.exprTo(home, value)
	} else {
		c.store(v, c.operand(value))
	}
}

// writesOnce reports whether the code of e reads all that it needs before it
// writes its result.
func writesOnce(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.Table:
		return len(e.Fields) == 0
	case *syntax.Binary:
		return !e.Op.IsLogical()
	}
	return true
}

// store assigns a register to a variable or a global.
func (c *compiler) store(target syntax.Expr, value register) {
	switch target := target.(type) {
	case *syntax.Global:
		c.current = target.Line
		c.emit(c.named(instruction{op: opSetGlobal, a: value}, target.Name))
	case *syntax.Variable:
		switch {
		case target.Owner != c.tree:
			c.emit(instruction{op: opSetUpvalue, a: value, d: c.upvalue(target)})
		case isBoxed(target):
			c.emitFree(instruction{op: opSetBox, a: value, b: c.homes[target]})
		default:
			c.emitFree(instruction{op: opMove, a: c.homes[target], b: value})
		}
	}
}

// multipleAssignment reads every place and every value, and then stores from the right.
func (c *compiler) multipleAssignment(a *syntax.Assign) {
	stores := make([]instruction, len(a.Targets))
	for i, target := range a.Targets {
		if index, ok := target.(*syntax.Index); ok {
			stores[i] = c.place(index)
		}
	}
	values := c.exactly(len(a.Targets), a.Values)
	for i := range stores {
		stores[i].a = values.plus(i)
	}
	// Without holding, "a.Pos, b.Pos = b.Pos, a.Pos" would not swap what a host copies.
	for i, hold := range stores[:len(stores)-1] {
		if index, ok := a.Targets[i].(*syntax.Index); ok {
			hold.op = opHoldField
			if stores[i].op == opSetIndex {
				hold.op = opHold
			}
			c.current = index.Line
			c.emitFree(hold)
		}
	}
	for i, target := range slices.Backward(a.Targets) {
		if index, ok := target.(*syntax.Index); ok {
			c.current = index.Line
			c.emit(stores[i])
		} else {
			c.store(target, stores[i].a)
		}
	}
}

// place evaluates a target's object and key, and returns the store to it.
func (c *compiler) place(target *syntax.Index) instruction {
	object := c.steadyOperand(target.Object)
	store, hasKey := c.constantKey(target.Key, opSetField, opSetItem)
	if !hasKey {
		store = instruction{op: opSetIndex, c: c.steadyOperand(target.Key)}
	}
	store.b = object
	return store
}

// steadyOperand is operand, in a register that no assignment changes.
func (c *compiler) steadyOperand(e syntax.Expr) register {
	if v, ok := e.(*syntax.Variable); ok && v.Assigned {
		return c.temporary(e)
	}
	return c.operand(e)
}
