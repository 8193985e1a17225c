package lua

import "github.com/marrow/marrow/internal/mem"

// A frame is a call of a Lua function in progress. A Go function has none.
//
// The stack holds the function at slot, then any extra arguments of a variadic
// one, and from base its registers. The results go where the function was.
type frame struct {
	fn         *Function
	pc         *instruction // the one that is running
	slot, base int32
	want       int32 // how many results the caller takes, or many
	fromGo     bool  // its return ends execute
}

// Push adds values to the stack.
func (t *Thread) Push(values ...Value) {
	t.makeRoom(t.top + len(values))
	for _, v := range values {
		t.stack[t.top] = v
		t.top++
	}
}

// makeRoom has the stack reach up to end.
func (t *Thread) makeRoom(end int) {
	if end > len(t.stack) {
		t.growStack(end)
	}
}

func (t *Thread) growStack(end int) {
	if end > MaxValues {
		t.state.Raise("stack overflow")
	}
	grown := make([]Value, min(max(end+4, 2*len(t.stack)), MaxValues))
	copy(grown, t.stack)
	t.state.Debit((len(grown) - len(t.stack)) * valueSize) // a census now would miss values on their way here
	t.stack = grown
}

func (t *Thread) growFrames() {
	if t.depth >= MaxDepth {
		t.state.Raise("stack overflow")
	}
	grown := make([]frame, min(max(2, 2*t.depth), MaxDepth))
	copy(grown, t.frames)
	t.state.Debit((len(grown) - len(t.frames)) * frameSize)
	t.frames = grown
}

// call calls the value at slot with those above it. A Go function runs at once;
// a Lua function gets a frame, and then call returns true.
func (t *Thread) call(slot int, want int32) (isLua bool) {
	if !t.stack[slot].IsFunction() {
		t.insertCallHandler(slot)
	}
	callee := t.stack[slot]
	if callee.bits == tagFunction {
		t.enter(slot, want)
		return true
	}
	t.args = slot + 1
	count := callee.native().call(t)
	if t.state.fuel < 0 { // Go code may have swallowed the error
		t.state.outOfFuel()
	}
	if t.yielding {
		t.yielded = suspension{int32(slot), want, int32(count)}
	} else if count == 1 && want == 1 {
		t.stack[slot], t.top = t.stack[t.top-1], slot+1
	} else {
		t.deliver(t.stack[t.top-count:t.top], slot, int(want))
	}
	return false
}

// insertCallHandler makes the value at slot the first argument of its __call.
func (t *Thread) insertCallHandler(slot int) {
	callee := t.stack[slot]
	handler := t.state.metamethod(callee, eventCall)
	if !handler.IsFunction() {
		t.badCallee(callee, slot)
	}
	t.Push(Nil)
	copy(t.stack[slot+1:t.top], t.stack[slot:])
	t.stack[slot] = handler
}

// enter pushes the frame of the Lua function at slot.
func (t *Thread) enter(slot int, want int32) {
	fn := t.stack[slot].function()
	p, base := fn.proto, slot+1
	given := base + int(p.parameters)
	if p.variadic {
		base = max(t.top, given)
	}
	t.makeRoom(base + int(p.registers))
	if t.depth == len(t.frames) {
		t.growFrames()
	}
	for n := t.top; n < given; n++ {
		t.stack[n] = Nil
	}
	if p.variadic {
		for n := range int(p.parameters) {
			t.stack[base+n], t.stack[slot+1+n] = t.stack[slot+1+n], Nil
		}
	}
	f := &t.frames[t.depth]
	f.fn, f.pc, f.slot, f.base, f.want, f.fromGo = fn, &p.code[0], int32(slot), int32(base), want, false
	t.depth++
}

// tailCall is call, in place of the running function if the callee is in Lua.
func (t *Thread) tailCall(slot int) {
	if !t.call(slot, many) {
		return
	}
	caller, callee := &t.frames[t.depth-2], &t.frames[t.depth-1]
	copy(t.stack[caller.slot:], t.stack[callee.slot:callee.base+callee.fn.proto.parameters])
	caller.fn, caller.pc, caller.base = callee.fn, callee.pc, callee.base-callee.slot+caller.slot
	t.depth--
}

// returnFrom ends the running function, and reports whether Go called it.
func (t *Thread) returnFrom(f *frame, first int, i *instruction) bool {
	if i.op == opReturnOne {
		t.top = first + 1
	} else if i.d != many {
		t.top = first + int(i.d)
	}
	t.deliver(t.stack[first:t.top], int(f.slot), int(f.want))
	t.depth--
	return f.fromGo
}

// deliver puts values at slot, padded or cut to the number wanted, and the top
// after them. If they are on the stack, they are not below slot.
func (t *Thread) deliver(values []Value, slot, want int) {
	if want == many {
		want = len(values)
	}
	t.makeRoom(slot + want)
	to := t.stack[slot : slot+want]
	for n := range to {
		if n < len(values) {
			to[n] = values[n]
		} else {
			to[n] = Nil
		}
	}
	t.top = slot + want
}

func (t *Thread) varargs(f *frame) []Value { return t.stack[f.slot+1+f.fn.proto.parameters : f.base] }

func (t *Thread) copyVarargs(f *frame, to, want int) {
	values := t.varargs(f)
	t.state.Charge(len(values) / 4)
	t.deliver(values, to, want)
}

func (t *Thread) argumentTable(f *frame) Value {
	s, values := t.state, t.varargs(f)
	table := s.NewTable(len(values), 1)
	s.setItems(table, 0, values)
	s.Set(table, String("n"), Int(len(values)))
	return table.Value()
}

// AllResults asks [Thread.CallPushed] for as many results as there are.
const AllResults = many

// Top returns the height of the stack.
func (t *Thread) Top() int { return t.top }

// CallPushed calls the value that was pushed when the [Thread.Top] was slot,
// with those pushed since. The results replace them on the stack, and the slice
// is good until the thread next runs. It raises errors.
func (t *Thread) CallPushed(slot, results int) []Value {
	depth := int(t.goDepth) + t.goCalls + 1
	if depth > maxGoCalls {
		t.state.Raise("stack overflow")
	}
	mem.Descend(depth)
	args := t.args
	t.goCalls++
	if t.call(slot, int32(results)) {
		t.frames[t.depth-1].fromGo = true
		t.run(t.depth - 1)
	}
	t.goCalls--
	t.args = args
	if results != AllResults {
		t.top = slot + results
	}
	return t.stack[slot:t.top]
}

// Call calls fn with args and returns its first result. It raises errors.
func (s *State) Call(fn Value, args ...Value) Value {
	t := s.current
	slot := t.top
	t.Push(fn)
	t.Push(args...)
	result := t.CallPushed(slot, 1)[0]
	t.top = slot
	return result
}

// run executes the frames from bottom up, and lets a pcall among them catch errors.
func (t *Thread) run(bottom int) {
	for !t.attempt(bottom) {
	}
}

// attempt returns false after an error that a pcall has caught.
func (t *Thread) attempt(bottom int) (finished bool) {
	goCalls := t.goCalls
	defer func() {
		if finished {
			return
		}
		if depth := t.catcher(bottom); depth > 0 {
			t.catch(depth, recover())
			t.goCalls = goCalls
		}
	}()
	t.execute()
	return true
}

// catcher returns the depth of the innermost pcall from bottom up, or 0. pcall
// is an ordinary Lua frame, so a coroutine can yield across it.
func (t *Thread) catcher(bottom int) int {
	if t.state.fuel < 0 {
		return 0
	}
	for depth := t.depth; depth > bottom; depth-- {
		if f := &t.frames[depth-1]; f.fn.proto == t.state.pcall && f.pc.op == opCall {
			return depth
		}
	}
	return 0
}

// catch makes pcall's "return true, f(...)" return false and the error.
func (t *Thread) catch(depth int, thrown any) {
	value, _ := t.errorValue(thrown)
	f := &t.frames[depth-1]
	t.depth, t.top, t.yielding = depth, int(f.base)+f.pc.a.index()-1, false
	t.Push(False, value)
}
