package lua

import "math"

// runCommonCases runs the thread until an instruction needs more than its
// common case, and returns that one undone. It returns nil once a function that
// Go called has returned.
//
// It calls nothing that is not inlined, so its few variables stay in the
// processor's registers. That is why it is long, and repeats itself.
func (t *Thread) runCommonCases() *instruction {
	s := t.state
	f := &t.frames[t.depth-1]
	r := &t.stack[f.base]
	i, fuel := f.pc, s.fuel
	for {
		i = i.skip(1)
		fuel -= int64(i.cost)
		switch i.op {
		case opMove:
			*r.at(i.a) = *r.at(i.b)
			continue
		case opConstant:
			*r.at(i.a) = i.k
			continue
		case opNils:
			for n := register(0); n < register(i.d)*oneRegister; n += oneRegister {
				*r.at(i.a + n) = Value{}
			}
			continue

		case opUnbox:
			*r.at(i.a) = r.at(i.b).box().held
			continue
		case opSetBox:
			if b := r.at(i.b).box(); b.stamp == s.stamp {
				b.held = *r.at(i.a)
				continue
			}
		case opUpvalue:
			*r.at(i.a) = f.fn.upvalues[i.d]
			continue
		case opBoxedUpvalue:
			*r.at(i.a) = f.fn.upvalues[i.d].box().held
			continue
		case opSetUpvalue:
			if b := f.fn.upvalues[i.d].box(); b.stamp == s.stamp {
				b.held = *r.at(i.a)
				continue
			}
		case opGlobal:
			if field := f.fn.env.cached(i); field != nil {
				*r.at(i.a) = *field
				continue
			}
		case opSetGlobal:
			env, v := f.fn.env, r.at(i.a)
			if field := env.cached(i); field != nil && s.mayStore(env, v) {
				*field = *v
				continue
			}

		case opMethod:
			*r.at(i.a + oneRegister) = *r.at(i.b)
			fallthrough
		case opField:
			var meta *Table
			if o := r.at(i.b); o.bits == tagTable {
				if field := o.table().cached(i); field != nil {
					*r.at(i.a) = *field
					continue
				}
				if o.table().mayHave(i) {
					break
				}
				meta = o.table().meta
			} else if o.isString() {
				meta = s.stringMeta
			} else {
				if o.bits == tagUserdata {
					numbers := o.userdata().Numbers
					if field := numbers.field(i.symbol, Read); field != nil && !math.IsNaN(*numbers.at(field)) { // a NaN might be a tag
						r.at(i.a).setNumber(*numbers.at(field))
						continue
					}
				}
				break
			}
			if meta == nil {
				*r.at(i.a) = Value{}
				continue
			}
			if class := meta.cachedIndex(); class != nil {
				if field := class.cached(i); field != nil {
					*r.at(i.a) = *field
					continue
				}
			}
		case opSetField:
			o, v := r.at(i.b), r.at(i.a)
			if o.bits == tagUserdata && v.isNumber() && s.journal == nil {
				numbers := o.userdata().Numbers
				if field := numbers.field(i.symbol, ReadWrite); field != nil {
					*numbers.at(field) = v.float()
					continue
				}
			}
			if o.bits != tagTable || !s.mayStore(o.table(), v) {
				break
			}
			if field := o.table().cached(i); field != nil {
				*field = *v
				continue
			}
			if table := o.table(); table.meta == nil && !table.mayHave(i) && table.hasRoomForEntry() {
				table.addInRoom(i, v)
				continue
			}
		case opIndex:
			if o := r.at(i.b); o.bits == tagTable {
				if item := o.table().listed(r.at(i.c)); item != nil {
					*r.at(i.a) = *item
					continue
				}
			}
		case opItem:
			if o := r.at(i.b); o.bits == tagTable {
				if item := o.table().listedAt(int(i.d)); item != nil {
					*r.at(i.a) = *item
					continue
				}
			}
		case opSetIndex:
			o, v := r.at(i.b), r.at(i.a)
			if o.bits != tagTable || !s.mayStore(o.table(), v) {
				break
			}
			if item := o.table().listed(r.at(i.c)); item != nil {
				*item = *v
				continue
			}
			if table, n := o.table(), len(o.table().list); r.at(i.c).float() == float64(n+1) && table.hasRoomForItem() {
				table.list = table.list[:n+1]
				table.list[n] = *v
				continue
			}
		case opSetItem:
			if o, v := r.at(i.b), r.at(i.a); o.bits == tagTable && s.mayStore(o.table(), v) {
				if item := o.table().listedAt(int(i.d)); item != nil {
					*item = *v
					continue
				}
			}
		case opHold, opHoldField:
			if r.at(i.a).bits != tagUserdata {
				continue
			}

		case opAdd:
			if x, y := r.at(i.b), r.at(i.c); x.isNumber() && y.isNumber() {
				r.at(i.a).setNumber(x.float() + y.float())
				continue
			}
		case opSubtract:
			if x, y := r.at(i.b), r.at(i.c); x.isNumber() && y.isNumber() {
				r.at(i.a).setNumber(x.float() - y.float())
				continue
			}
		case opMultiply:
			if x, y := r.at(i.b), r.at(i.c); x.isNumber() && y.isNumber() {
				r.at(i.a).setNumber(x.float() * y.float())
				continue
			}
		case opDivide:
			if x, y := r.at(i.b), r.at(i.c); x.isNumber() && y.isNumber() {
				r.at(i.a).setNumber(x.float() / y.float())
				continue
			}
		case opModulo:
			if x, y := r.at(i.b), r.at(i.c); x.isNumber() && y.isNumber() {
				if q := x.float() / y.float(); q >= 0 && q < maxExact {
					r.at(i.a).setNumber(x.float() - float64(float64(int64(q))*y.float()))
					continue
				}
			}
		case opAddK:
			if x := r.at(i.b); x.isNumber() {
				r.at(i.a).setNumber(x.float() + i.k.float())
				continue
			}
		case opSubtractK:
			if x := r.at(i.b); x.isNumber() {
				if i.flag {
					r.at(i.a).setNumber(i.k.float() - x.float())
				} else {
					r.at(i.a).setNumber(x.float() - i.k.float())
				}
				continue
			}
		case opMultiplyK:
			if x := r.at(i.b); x.isNumber() {
				r.at(i.a).setNumber(x.float() * i.k.float())
				continue
			}
		case opDivideK:
			if x := r.at(i.b); x.isNumber() {
				if i.flag {
					r.at(i.a).setNumber(i.k.float() / x.float())
				} else {
					r.at(i.a).setNumber(x.float() / i.k.float())
				}
				continue
			}
		case opModuloK:
			if x := r.at(i.b); x.isNumber() {
				if q := x.float() / i.k.float(); q >= 0 && q < maxExact {
					r.at(i.a).setNumber(x.float() - float64(float64(int64(q))*i.k.float()))
					continue
				}
			}
		case opNegate:
			if x := r.at(i.b); x.isNumber() {
				r.at(i.a).setNumber(-x.float())
				continue
			}
		case opNot:
			if r.at(i.b).IsTrue() {
				*r.at(i.a) = False
			} else {
				*r.at(i.a) = True
			}
			continue
		case opLength:
			if x := r.at(i.b); x.bits == tagTable && x.table().meta == nil {
				r.at(i.a).setNumber(float64(len(x.table().list)))
				continue
			} else if x.isString() {
				r.at(i.a).setNumber(float64(x.size()))
				continue
			}

		case opJump:
			i = i.skip(i.d)
			continue
		case opLoop:
			if fuel >= 0 {
				i = i.skip(i.d)
				continue
			}
		case opTest:
			if r.at(i.a).IsTrue() == i.flag {
				i = i.skip(i.d)
			}
			continue
		case opEqual:
			x, y := r.at(i.a), r.at(i.b)
			equal := *x == *y
			if x.isNumber() && y.isNumber() {
				equal = x.float() == y.float()
			} else if !equal && x.bits == y.bits && (x.bits != tagTable || x.table().meta != nil) {
				break
			}
			if equal == i.flag {
				i = i.skip(i.d)
			}
			continue
		case opEqualK:
			x := r.at(i.a)
			equal := *x == i.k
			if !equal && x.bits == i.k.bits && x.isString() && x.firstByte() == i.k.firstByte() {
				break
			}
			if equal == i.flag {
				i = i.skip(i.d)
			}
			continue
		case opEqualNumber:
			if x := r.at(i.a); (x.isNumber() && x.float() == i.k.float()) == i.flag {
				i = i.skip(i.d)
			}
			continue
		case opLess:
			if x, y := r.at(i.a), r.at(i.b); x.isNumber() && y.isNumber() {
				if (x.float() < y.float()) == i.flag {
					i = i.skip(i.d)
				}
				continue
			}
		case opLessEqual:
			if x, y := r.at(i.a), r.at(i.b); x.isNumber() && y.isNumber() {
				if (x.float() <= y.float()) == i.flag {
					i = i.skip(i.d)
				}
				continue
			}
		case opLessK:
			if x := r.at(i.a); x.isNumber() {
				if (x.float() < i.k.float()) == i.flag {
					i = i.skip(i.d)
				}
				continue
			}
		case opLessEqualK:
			if x := r.at(i.a); x.isNumber() {
				if (x.float() <= i.k.float()) == i.flag {
					i = i.skip(i.d)
				}
				continue
			}
		case opGreaterK:
			if x := r.at(i.a); x.isNumber() {
				if (x.float() > i.k.float()) == i.flag {
					i = i.skip(i.d)
				}
				continue
			}
		case opGreaterEqualK:
			if x := r.at(i.a); x.isNumber() {
				if (x.float() >= i.k.float()) == i.flag {
					i = i.skip(i.d)
				}
				continue
			}

		case opForPrepare:
			if x := r.at(i.a); x.isNumber() && x.at(oneRegister).isNumber() && x.at(2*oneRegister).isNumber() {
				x.changeNumber(x.float() - x.at(2*oneRegister).float())
				i = i.skip(i.d)
				continue
			}
		case opForUp:
			if x := r.at(i.a); fuel >= 0 {
				if n := x.float() + x.at(2*oneRegister).float(); n <= x.at(oneRegister).float() {
					x.changeNumber(n)
					x.at(3 * oneRegister).setNumber(n)
					i = i.skip(i.d)
				}
				continue
			}
		case opFor:
			if x := r.at(i.a); fuel >= 0 {
				limit, step := x.at(oneRegister).float(), x.at(2*oneRegister).float()
				if n := x.float() + step; step > 0 && n <= limit || step <= 0 && n >= limit {
					x.changeNumber(n)
					x.at(3 * oneRegister).setNumber(n)
					i = i.skip(i.d)
				}
				continue
			}
		case opIterate:
			x := r.at(i.a)
			if x.bits != tagNative || x.at(oneRegister).bits != tagTable || i.d > 2 || fuel < 0 {
				break
			}
			kind, table, control := x.native().shortcut, x.at(oneRegister).table(), x.at(2*oneRegister)
			if kind != shortcutNext && kind != shortcutNextItem {
				break
			}
			var item *Value
			if isPosition := control.isNumber() && (kind == shortcutNextItem || control.float() > 0); isPosition {
				item = table.itemAfter(control.float())
			}
			if item != nil {
				control.changeNumber(control.float() + 1)
				*x.at(4 * oneRegister) = *item
			} else if e := table.entryAfter(control); e != nil && kind == shortcutNext {
				table.cursor++
				*control, *x.at(4 * oneRegister) = e.key, e.value
			} else {
				break
			}
			*x.at(3 * oneRegister) = *control
			i = i.skip(1 + i.skip(1).d)
			continue
		case opIterated:
			if x := r.at(i.a); !x.at(3 * oneRegister).IsNil() {
				*x.at(2 * oneRegister) = *x.at(3 * oneRegister)
				i = i.skip(i.d)
			}
			continue

		case opCall:
			callee := r.at(i.a)
			if i.flag || fuel < 0 {
				break
			}
			if callee.bits == tagFunction {
				fn := callee.function()
				p, base := fn.proto, f.base+int32(i.a/oneRegister)+1
				if p.variadic || int(base+p.registers) > len(t.stack) || uint(t.depth) >= uint(len(t.frames)) {
					break
				}
				for missing := i.b - i.a - oneRegister; missing < register(p.parameters)*oneRegister; missing += oneRegister {
					*callee.at(oneRegister + missing) = Value{}
				}
				f.pc = i
				f = &t.frames[t.depth]
				f.fn, f.slot, f.base, f.want, f.fromGo = fn, base-1, base, i.d, false
				t.depth++
				r, i = callee.at(oneRegister), &p.code[0]
				continue
			}
			if callee.bits != tagNative || i.d != 1 || i.b == i.a+oneRegister || !callee.at(oneRegister).isNumber() {
				break
			}
			x := callee.at(oneRegister).float()
			switch kind := callee.native().shortcut; kind {
			case shortcutFloor:
				if x > 0 && x < maxExact {
					callee.setNumber(float64(int64(x)))
					continue
				}
			case shortcutSqrt:
				callee.setNumber(math.Sqrt(x))
				continue
			case shortcutAbs:
				callee.setNumber(math.Abs(x))
				continue
			case shortcutMin, shortcutMax:
				if i.b == i.a+3*oneRegister && callee.at(2*oneRegister).isNumber() {
					if y := callee.at(2 * oneRegister).float(); kind == shortcutMin && y < x || kind == shortcutMax && y > x {
						x = y
					}
					callee.setNumber(x)
					continue
				}
			}
		case opReturnOne:
			if f.want > 1 {
				break
			}
			t.stack[f.slot] = *r.at(i.a)
			t.top = int(f.slot) + 1
			goto returned
		case opReturn:
			if i.d == many || f.want > i.d {
				break
			}
			for n := range i.d {
				t.stack[f.slot+n] = *r.at(i.a + register(n)*oneRegister)
			}
			t.top = int(f.slot + i.d)
			goto returned
		}
		f.pc, s.fuel = i, fuel
		return i

	returned:
		t.depth--
		if f.fromGo {
			s.fuel = fuel
			return nil
		}
		f = &t.frames[t.depth-1]
		r, i = &t.stack[f.base], f.pc
	}
}
