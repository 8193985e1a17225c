package lua

import "math"

// These methods serve a Func. Arguments count from 1, and must be read before
// anything is pushed.

// Args returns the arguments from the first'th on. They alias the stack.
func (t *Thread) Args(first int) []Value { return t.stack[min(t.args+first-1, t.top):t.top] }

// ArgCount returns the number of arguments.
func (t *Thread) ArgCount() int { return t.top - t.args }

// Arg returns an argument, or nil past the last.
func (t *Thread) Arg(n int) Value {
	if at := t.args + n - 1; at < t.top {
		return t.stack[at]
	}
	return Nil
}

// Return pushes results and counts them.
func (t *Thread) Return(results ...Value) int {
	t.Push(results...)
	return len(results)
}

// ArgError raises an error about an argument.
func (t *Thread) ArgError(n int, problem string) {
	t.state.Raise("bad argument #%d to '%s' (%s)", n, t.stack[t.args-1].native().name, problem)
}

func (t *Thread) typeError(n int, want string) {
	got := "no value"
	if n <= t.ArgCount() {
		got = t.Arg(n).Type().String()
	}
	t.ArgError(n, want+" expected, got "+got)
}

// CheckAny returns an argument that is there, even if nil.
func (t *Thread) CheckAny(n int) Value {
	if n > t.ArgCount() {
		t.ArgError(n, "value expected")
	}
	return t.Arg(n)
}

// Check returns an argument of that type.
func (t *Thread) Check(n int, want Type) Value {
	v := t.Arg(n)
	if v.Type() != want {
		t.typeError(n, want.String())
	}
	return v
}

// CheckTable returns an argument that is a table.
func (t *Thread) CheckTable(n int) *Table {
	v := t.Arg(n)
	if v.bits != tagTable {
		t.typeError(n, "table")
	}
	return v.table()
}

// CheckNumber returns an argument that is a number, or a string that spells one.
func (t *Thread) CheckNumber(n int) float64 {
	v := t.Arg(n)
	if v.isNumber() {
		return v.float()
	}
	converted, ok := t.state.toNumber(v)
	if !ok {
		t.typeError(n, "number")
	}
	return converted
}

// checkInt keeps a huge number huge, where a conversion would depend on the machine.
func (t *Thread) checkInt(n int) int {
	const most = math.MaxInt / 2
	switch f := t.CheckNumber(n); {
	case f > -most && f < most:
		return int(f)
	case f > 0:
		return most
	}
	return -most
}

func (t *Thread) optInt(n, otherwise int) int {
	if t.Arg(n).IsNil() {
		return otherwise
	}
	return t.checkInt(n)
}

// CheckString returns an argument that is a string or a number.
func (t *Thread) CheckString(n int) string {
	v := t.Arg(n)
	if v.isString() {
		return v.text()
	}
	if !v.isNumber() {
		t.typeError(n, "string")
	}
	return v.String()
}

// OptString is CheckString for an argument that may be nil.
func (t *Thread) OptString(n int, otherwise string) string {
	if t.Arg(n).IsNil() {
		return otherwise
	}
	return t.CheckString(n)
}
