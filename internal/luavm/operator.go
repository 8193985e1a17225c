package luavm

import (
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// gopher-lua's own operators write numbers as Go does, read "010" as octal, and
// don't say which variable was nil.

func calculate(op int, x, y float64) float64 {
	switch op {
	case lua.OP_ADD:
		return x + y
	case lua.OP_SUB:
		return x - y
	case lua.OP_MUL:
		return x * y
	case lua.OP_DIV:
		return x / y
	case lua.OP_MOD:
		return x - float64(math.Floor(x/y)*y) // never fused, so every machine agrees
	}
	return math.Pow(x, y)
}

var arithmeticEvents = [...]string{
	lua.OP_ADD: "__add", lua.OP_SUB: "__sub", lua.OP_MUL: "__mul", lua.OP_DIV: "__div", lua.OP_MOD: "__mod", lua.OP_POW: "__pow",
}

// arithmetic serves operands that are not both numbers.
func (t *Thread) arithmetic(inst instruction, left, right lua.LValue) lua.LValue {
	x, leftOK := t.state.numberOf(left)
	y, rightOK := t.state.numberOf(right)
	if leftOK && rightOK {
		return t.state.Number(calculate(inst.op(), x, y))
	}
	handler := t.handler(arithmeticEvents[inst.op()], left, right)
	if IsNil(handler) && leftOK {
		t.badOperand("perform arithmetic on", right, inst.c())
	} else if IsNil(handler) {
		t.badOperand("perform arithmetic on", left, inst.b())
	}
	return t.state.Call(handler, left, right)
}

func (t *Thread) handler(event string, left, right lua.LValue) lua.LValue {
	if handler := t.L.GetMetaField(left, event); !IsNil(handler) {
		return handler
	}
	return t.L.GetMetaField(right, event)
}

// concat joins the registers from first to last, starting at the right.
func (t *Thread) concat(f *frame, first, last int) lua.LValue {
	right := t.operand(f, last)
	for last > first {
		from := last
		for from > first && lua.LVCanConvToString(right) && lua.LVCanConvToString(t.operand(f, from-1)) {
			from--
		}
		if from < last {
			right, last = t.state.join(t.reg.array[f.LocalBase+from:f.LocalBase+last], right), from
			continue
		}
		last--
		left := t.operand(f, last)
		handler := t.handler("__concat", left, right)
		if IsNil(handler) && lua.LVCanConvToString(left) {
			t.badOperand("concatenate", right, last+1)
		} else if IsNil(handler) {
			t.badOperand("concatenate", left, last)
		}
		right = t.state.Call(handler, left, right)
	}
	return right
}

func (s *State) join(values []lua.LValue, last lua.LValue) lua.LValue {
	parts, size := make([]string, 0, 8), 0
	for _, v := range values {
		parts = append(parts, textOf(v))
	}
	parts = append(parts, textOf(last))
	for _, part := range parts {
		size = min(size+len(part), MaxString+1)
	}
	s.chargeString(size)
	return lua.LString(strings.Join(parts, ""))
}

// coerceLoop turns the strings among a numeric for's three values into numbers.
func (s *State) coerceLoop(values []lua.LValue) {
	for i, v := range values {
		if _, isText := v.(lua.LString); isText {
			if n, ok := s.numberOf(v); ok {
				values[i] = s.Number(n)
			}
		}
	}
}

// holdPending is called before a store from register. If that is part of a
// multiple assignment, it lets the proxies of the stores to come take their
// values first, or "a.Pos, b.Pos = b.Pos, a.Pos" would not swap.
func (t *Thread) holdPending(f *frame, register int) {
	proto := f.Fn.Proto
	var loaded lua.LValue // a key whose constant does not fit in the instruction
	for pc, left := f.Pc, storesAfter(proto, register, f.Pc-1); left > 0; pc++ {
		inst := instruction(proto.Code[pc])
		if inst.op() == lua.OP_LOADK {
			loaded = proto.Constants[inst.bx()]
		}
		if inst.stored() < 0 {
			continue
		}
		if left--; inst.op() == lua.OP_SETTABLE || inst.op() == lua.OP_SETTABLEKS {
			if holder, ok := proxyOf(t.operand(f, inst.a())).(Holder); ok {
				if loaded == nil {
					loaded = t.operand(f, inst.b())
				}
				t.reg.array[f.LocalBase+inst.c()] = holder.Hold(loaded, t.operand(f, inst.c()))
			}
		}
		loaded = nil
	}
}
