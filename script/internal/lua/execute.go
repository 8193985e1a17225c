package lua

import "github.com/marrow/marrow/script/internal/syntax"

// execute runs the thread until it yields, or a function that Go called returns.
func (t *Thread) execute() {
	for {
		i := t.runCommonCases()
		if i == nil {
			return
		}
		if t.state.fuel < 0 {
			t.state.outOfFuel()
		}
		f := &t.frames[t.depth-1]
		a := int(f.base) + i.a.index()
		switch i.op {
		case opCall, opTailCall:
			if !i.flag {
				t.top = int(f.base) + i.b.index()
			}
			if i.op == opTailCall && t.stack[a].bits != tagNative {
				t.tailCall(a)
			} else {
				t.call(a, i.d)
			}
			if t.yielding {
				return
			}
		case opIterate:
			t.iterate(a, i.d)
			if t.yielding {
				return
			}
		case opReturn, opReturnOne:
			if t.returnFrom(f, a, i) {
				return
			}
		case opSetItems:
			if i.d != many {
				t.top = a + 1 + int(i.d)
			}
			t.state.setItems(t.stack[a].table(), int(i.k.float()), t.stack[a+1:t.top])
		default:
			t.top = int(f.base + f.fn.proto.registers)
			t.executeOne(f, a, i)
		}
	}
}

// executeOne runs an instruction that stays in its frame. A metamethod may move
// the stack and the frames, so neither f nor a pointer to a register outlasts one.
func (t *Thread) executeOne(f *frame, a int, i *instruction) {
	s, r := t.state, &t.stack[f.base]
	var result Value
	switch i.op {
	case opField, opMethod:
		if o := r.at(i.b); o.bits == tagUserdata {
			result = o.userdata().Host.Index(i.k, s.symbolAt(i))
		} else {
			result = s.field(*o, i)
		}
	case opSetField:
		if o := r.at(i.b); o.bits == tagUserdata {
			o.userdata().Host.SetIndex(i.k, s.symbolAt(i), *r.at(i.a))
		} else {
			s.setField(*o, i, *r.at(i.a))
		}
		return
	case opGlobal:
		result = s.field(f.fn.env.Value(), i)
	case opSetGlobal:
		s.setField(f.fn.env.Value(), i, *r.at(i.a))
		return
	case opIndex:
		result = s.Index(*r.at(i.b), *r.at(i.c))
	case opSetIndex:
		s.SetIndex(*r.at(i.b), *r.at(i.c), *r.at(i.a))
		return
	case opItem:
		result = s.Index(*r.at(i.b), i.k)
	case opSetItem:
		s.SetIndex(*r.at(i.b), i.k, *r.at(i.a))
		return
	case opHold:
		result = hold(*r.at(i.b), *r.at(i.c), *r.at(i.a))
	case opHoldField:
		result = hold(*r.at(i.b), i.k, *r.at(i.a))

	case opNewBox:
		s.Allocate(boxSize)
		result = (&box{stamp: s.stamp, held: *r.at(i.a)}).value()
	case opSetBox:
		s.setOwnBox(r.at(i.b).box(), *r.at(i.a))
		return
	case opSetUpvalue:
		s.setBox(f.fn.upvalues[i.d].box(), *r.at(i.a))
		return
	case opNewTable:
		result = s.NewTable(int(i.d), int(i.k.float())).Value()
	case opClosure:
		t.closure(f, a, f.fn.proto.inner[i.d])
		return
	case opVarargs:
		t.copyVarargs(f, a, int(i.d))
		return
	case opArgumentTable:
		result = t.argumentTable(f)

	case opAdd, opSubtract, opMultiply, opDivide, opModulo, opPower:
		result = t.arithmetic(syntax.Plus+syntax.Token(i.op-opAdd), operand{*r.at(i.b), i.b}, operand{*r.at(i.c), i.c})
	case opAddK, opSubtractK, opMultiplyK, opDivideK, opModuloK:
		left, right := operand{*r.at(i.b), i.b}, operand{i.k, noRegister}
		if i.flag {
			left, right = right, left
		}
		result = t.arithmetic(syntax.Plus+syntax.Token(i.op-opAddK), left, right)
	case opNegate:
		result = t.negate(operand{*r.at(i.b), i.b})
	case opLength:
		result = t.length(operand{*r.at(i.b), i.b})
	case opConcat:
		result = t.concat(int(f.base), i.b, int(i.d))
	case opForPrepare:
		t.prepareLoop(t.stack[a : a+3])
		f.pc = i.skip(i.d)
		return
	default:
		if s.test(i.op, *r.at(i.a), *r.at(i.b), i.k) == i.flag {
			t.frames[t.depth-1].pc = i.skip(i.d)
		}
		return
	}
	t.stack[a] = result
}

func (s *State) symbolAt(i *instruction) Symbol {
	if i.symbol == 0 {
		i.symbol = s.symbolOf(i.k.text())
	}
	return i.symbol
}

func hold(object, key, value Value) Value {
	if holder, ok := object.AsHost().(Holder); ok {
		return holder.Hold(key, value)
	}
	return value
}

func (s *State) test(op opcode, a, b, k Value) bool {
	switch op {
	case opEqual:
		return s.equal(a, b)
	case opEqualK:
		return sameKey(a, k)
	case opLess:
		return s.less(a, b)
	case opLessEqual:
		return s.lessEqual(a, b)
	case opLessK:
		return s.less(a, k)
	case opLessEqualK:
		return s.lessEqual(a, k)
	case opGreaterK:
		return s.less(k, a)
	}
	return s.lessEqual(k, a)
}

func (t *Thread) closure(f *frame, a int, p *proto) {
	fn := t.state.newFunction(p, f.fn.env)
	t.stack[a] = fn.value()
	for n, from := range p.captures {
		if from.isUpvalue {
			fn.upvalues[n] = f.fn.upvalues[from.index]
		} else {
			fn.upvalues[n] = t.stack[int(f.base)+from.index]
		}
	}
}

// prepareLoop is opForPrepare for a start, a limit and a step that are not all numbers.
func (t *Thread) prepareLoop(values []Value) {
	for n, name := range [...]string{"initial value", "limit", "step"} {
		converted, ok := t.state.toNumber(values[n])
		if !ok {
			t.state.Raise("'for' %s must be a number", name)
		}
		values[n] = Number(converted)
	}
	values[0] = number(values[0].float() - values[2].float())
}

// iterate calls the iterator of a generic for, which is at a.
func (t *Thread) iterate(a int, want int32) {
	copy(t.stack[a+3:a+6], t.stack[a:a+3])
	t.top = a + 6
	t.call(a+3, want)
}
