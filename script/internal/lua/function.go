package lua

import (
	"fmt"
	"maps"
	"slices"
)

// A proto is a compiled function.
type proto struct {
	code       []instruction
	parameters int32
	registers  int32
	variadic   bool
	captures   []capture // where a new closure gets its upvalues
	inner      []*proto

	source, name string
	line         int     // where it is defined; 0 for a whole chunk
	lines        []int32 // of each instruction
	locals       []local
	counted      uint32 // the last census that met it
}

// A capture names a register of the enclosing function, or one of its upvalues.
type capture struct {
	name      string
	isUpvalue bool
	index     int
}

// A local is in its register from instruction start up to end.
type local struct {
	name       string
	register   register
	start, end int
}

// A Function is a closure of Lua code.
type Function struct {
	marks
	proto    *proto
	env      *Table
	upvalues []Value
}

// A box holds a variable that closures share.
type box struct {
	marks
	stamp uint32 // see State.stamp
	held  Value
}

// newFunction makes a closure and room for a few upvalues in one allocation.
func (s *State) newFunction(p *proto, env *Table) (fn *Function) {
	n := len(p.captures)
	s.Allocate(functionSize + n*valueSize)
	switch n {
	case 1:
		both := &withRoom[Function, [1]Value]{}
		fn, both.head.upvalues = &both.head, both.room[:]
	case 2:
		both := &withRoom[Function, [2]Value]{}
		fn, both.head.upvalues = &both.head, both.room[:]
	case 3, 4:
		both := &withRoom[Function, [4]Value]{}
		fn, both.head.upvalues = &both.head, both.room[:n]
	default:
		fn = &Function{upvalues: make([]Value, n)}
	}
	fn.proto, fn.env = p, env
	return fn
}

// DefinedAt returns "name:line: " for a function in Lua, and "" for any other value.
func (v Value) DefinedAt() string {
	if v.bits != tagFunction {
		return ""
	}
	p := v.function().proto
	return fmt.Sprintf("%s:%d: ", p.source, p.line)
}

// A Func is a Go function that Lua calls. It reads its arguments from t, and
// ends with [Thread.Return] or [Thread.Yield].
type Func func(t *Thread) (results int)

// A native is a Func as a value.
type native struct {
	marks
	shortcut shortcut
	call     Func
	name     string
	keep     []Value
	holds    int // bytes that call has captured, beyond a few
}

// A shortcut names a function of the library whose common case the loop runs itself.
type shortcut uint8

const (
	noShortcut shortcut = iota
	shortcutNext
	shortcutNextItem
	shortcutFloor
	shortcutSqrt
	shortcutAbs
	shortcutMin
	shortcutMax
)

// Func wraps a Go function, which errors call name. Traces see the values in
// keep, but not those that fn captures.
func (s *State) Func(name string, fn Func, keep ...Value) Value {
	s.Allocate(nativeSize)
	return (&native{call: fn, name: name, keep: keep}).value()
}

// A Library is Go functions by name.
type Library map[string]Func

// Install puts functions in a table, in the order of their names.
func (s *State) Install(into *Table, functions Library) {
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		s.Set(into, s.Constant(name), s.Func(name, functions[name]))
	}
}
