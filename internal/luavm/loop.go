package luavm

import lua "github.com/yuin/gopher-lua"

// An instruction is an opcode and three operands.
type instruction uint32

func (i instruction) op() int { return int(i >> 26) }
func (i instruction) a() int  { return int(i>>18) & 0xff }
func (i instruction) b() int  { return int(i) & 0x1ff }
func (i instruction) c() int  { return int(i>>9) & 0x1ff }
func (i instruction) bx() int { return int(i) & 0x3ffff }

// stored returns the operand that an assignment takes its value from, or else
// -1. One to a global or an upvalue starts with a move.
func (i instruction) stored() int {
	switch i.op() {
	case lua.OP_SETTABLE, lua.OP_SETTABLEKS:
		return i.c()
	case lua.OP_MOVE, lua.OP_MOVEN:
		return i.b()
	}
	return -1
}

// constantBit marks an operand that names a constant, not a register.
const constantBit = 1 << 8

// running returns the instruction that a Lua frame is in the middle of.
func (f *frame) running() instruction { return instruction(f.Fn.Proto.Code[f.Pc-1]) }

func (t *Thread) operand(f *frame, n int) lua.LValue {
	if n&constantBit != 0 {
		return f.Fn.Proto.Constants[n&^constantBit]
	}
	return t.reg.array[f.LocalBase+n]
}

// loop replaces gopher-lua's. It runs until base returns or the thread yields.
func (t *Thread) loop(L *lua.LState, base *frame) {
	if t.currentFrame.Fn.IsG {
		t.state.stockLoop(L, base)
		return
	}
	for !t.run(base) {
	}
}

// run returns false after an error that a pcall above base has caught. pcall
// is an ordinary Lua frame, so a coroutine can yield across it.
func (t *Thread) run(base *frame) (finished bool) {
	defer func() {
		if finished {
			return
		}
		if catcher := t.catcher(base); catcher != nil {
			t.catch(catcher, recover())
		}
	}()
	t.execute(base)
	return true
}

func (t *Thread) catcher(base *frame) *frame {
	if t.state.fuel < 0 {
		return nil
	}
	for f := t.currentFrame; f != nil && (base == nil || f.Idx >= base.Idx); f = f.Parent {
		if f.Fn.Proto == t.state.pcall && f.Pc > 0 && f.running().op() == lua.OP_CALL {
			return f
		}
	}
	return nil
}

// catch makes pcall's "return true, f(...)" return false and the error.
func (t *Thread) catch(pcall *frame, thrown any) {
	value, _ := t.errorValue(thrown)
	t.unwind(pcall, pcall.LocalBase+pcall.running().a()-1)
	t.reg.push(lua.LFalse, value)
}

// unwind abandons the frames above keep and the registers from top up. Only
// their upvalues close: the callers' stay shared.
func (t *Thread) unwind(keep *frame, top int) {
	link := &t.uvcache
	for *link != nil && (*link).index < top {
		link = &(*link).next
	}
	for u := *link; u != nil; u = u.next {
		u.close()
	}
	*link = nil
	if t.currentFrame = keep; keep == nil {
		t.dropFrames(0)
	} else {
		t.dropFrames(keep.Idx + 1)
	}
	t.reg.setTop(top)
}

func (t *Thread) execute(base *frame) {
	s, L, reg := t.state, t.L, t.reg
	for {
		f := t.currentFrame
		inst := instruction(f.Fn.Proto.Code[f.Pc])
		f.Pc++
		if s.fuel--; s.fuel < 0 {
			s.outOfFuel()
		}
		op, a := inst.op(), f.LocalBase+inst.a()
		switch op {
		case lua.OP_GETTABLE, lua.OP_GETTABLEKS:
			reg.set(a, s.Index(reg.array[f.LocalBase+inst.b()], t.operand(f, inst.c())))
			continue
		case lua.OP_SELF:
			self := reg.array[f.LocalBase+inst.b()]
			reg.set(a, s.Index(self, t.operand(f, inst.c())))
			reg.set(a+1, self)
			continue
		case lua.OP_SETTABLE, lua.OP_SETTABLEKS:
			value := t.operand(f, inst.c())
			if proxy := proxyOf(value); proxy != nil {
				if _, ok := proxy.(Iterable); ok {
					t.holdPending(f, inst.c())
				}
			}
			s.SetIndex(reg.array[a], t.operand(f, inst.b()), value)
			continue
		case lua.OP_SETGLOBAL:
			s.SetIndex(f.Fn.Env, f.Fn.Proto.Constants[inst.bx()], reg.array[a])
			continue
		case lua.OP_SETUPVAL:
			if s.journal != nil {
				s.rememberUpvalue(f.Fn.Upvalues[inst.b()])
			}
		case lua.OP_SETLIST:
			t.setList(f, inst)
			continue
		case lua.OP_CONCAT:
			reg.set(a, t.concat(f, inst.b(), inst.c()))
			continue
		case lua.OP_ADD, lua.OP_SUB, lua.OP_MUL, lua.OP_DIV, lua.OP_MOD, lua.OP_POW:
			left, right := t.operand(f, inst.b()), t.operand(f, inst.c())
			x, leftOK := left.(lua.LNumber)
			if y, rightOK := right.(lua.LNumber); leftOK && rightOK {
				reg.set(a, s.Number(calculate(op, float64(x), float64(y))))
			} else {
				reg.set(a, t.arithmetic(inst, left, right))
			}
			continue
		case lua.OP_UNM:
			if v := t.operand(f, inst.b()); !lua.LVCanConvToString(v) && IsNil(L.GetMetaField(v, "__unm")) {
				t.badOperand("perform arithmetic on", v, inst.b())
			}
		case lua.OP_LEN:
			if v := t.operand(f, inst.b()); v.Type() != lua.LTTable && v.Type() != lua.LTString && IsNil(L.GetMetaField(v, "__len")) {
				t.badOperand("get length of", v, inst.b())
			}
		case lua.OP_FORPREP:
			s.coerceLoop(reg.array[a : a+3])
		case lua.OP_VARARG:
			s.Charge((f.LocalBase - f.Base) / 4)
		case lua.OP_CALL, lua.OP_TAILCALL:
			callee, ok := reg.array[a].(*lua.LFunction)
			if !ok && L.GetMetaField(reg.array[a], "__call") == lua.LNil {
				t.badOperand("call", reg.array[a], inst.a())
			}
			if !ok || callee.IsG {
				// Never as a tail call: Go functions need their caller's
				// frame, for its line and to yield from.
				instructions[lua.OP_CALL](L, uint32(inst), base)
				if t.yielded {
					return
				}
				continue
			}
		}
		if instructions[op](L, uint32(inst), base) == 1 {
			return
		}
	}
}

// setList stores a batch of a table constructor's items. The compiler gives no
// number to batches past the 511th, and repeats that of a full batch when a
// keyed field or a call follows it.
func (t *Thread) setList(f *frame, inst instruction) {
	a := f.LocalBase + inst.a()
	list := tableOf(t.reg.array[a].(*lua.LTable))
	items := t.reg.array[a+1 : max(t.reg.top, a+1)]
	if inst.b() != 0 {
		items = t.reg.array[a+1:][:inst.b()]
	}
	at := (inst.c() - 1) * lua.FieldsPerFlush
	switch {
	case inst.c() == 0:
		f.Pc++
		at = len(list.array)
	case len(list.array) >= at+lua.FieldsPerFlush:
		if inst.b() != 0 {
			return
		}
		at += lua.FieldsPerFlush
	}
	for i, item := range items {
		if at+i < len(list.array) {
			list.array[at+i] = item
		} else {
			list.append(item)
		}
	}
	list.absorb()
}
