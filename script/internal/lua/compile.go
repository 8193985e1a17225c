package lua

import (
	"fmt"
	"math"
	"slices"

	"github.com/marrow/marrow/internal/textfile"
	"github.com/marrow/marrow/script/internal/syntax"
)

// Compile turns source into a function, which errors call name. Its own errors
// are of type *Error.
func (s *State) Compile(name, source string) (Value, error) {
	p, err := s.compile(name, source)
	if err != nil {
		return Nil, plainError(fmt.Sprintf("%s:%v", name, err))
	}
	s.Debit(p.size()) // so that a host can always run code that frees memory
	return (&Function{proto: p, env: s.Globals}).value(), nil
}

func (s *State) compile(name, source string) (p *proto, err error) {
	decoded, err := textfile.Decode([]byte(source))
	if err != nil {
		return nil, &syntax.Error{Line: 1, Message: err.Error()}
	}
	chunk, err := syntax.Parse(string(decoded))
	if err != nil {
		return nil, err
	}
	defer syntax.Catch(&err)
	u := &unit{state: s, source: name, homes: map[*syntax.Variable]register{}}
	return u.function(chunk, nil), nil
}

// Short constants are shared, so that comparing their addresses usually settles
// whether they are equal.
const (
	maxSharedConstant  = 64
	maxSharedConstants = 1 << 14
)

// Constant is String, for a name that scripts are likely to spell out.
func (s *State) Constant(name string) Value {
	if len(name) == 1 {
		return oneByte(name[0])
	}
	if len(name) > maxSharedConstant {
		return String(name)
	}
	if shared, ok := s.constants[name]; ok {
		return String(shared)
	}
	if len(s.constants) >= maxSharedConstants {
		s.resetConstants()
	}
	s.constants[name] = name
	return String(name)
}

func (s *State) resetConstants() {
	s.constants = map[string]string{eventIndex.text(): eventIndex.text()}
}

// A unit is one chunk being compiled.
type unit struct {
	state   *State
	source  string
	nesting syntax.Nesting
	homes   map[*syntax.Variable]register
}

// A compiler makes the code of one function.
type compiler struct {
	*unit
	*proto
	outer    *compiler
	tree     *syntax.Function
	upvalues map[*syntax.Variable]int

	current     int      // the line for the next instruction
	free        register // the first that is not in use
	temporaries register // the first that is no variable's
	inScope     []int    // indices into locals

	breaks jumps
	labels map[*syntax.Label]int
	gotos  map[*syntax.Label]jumps
}

// jumps are instructions that wait to be told where to go.
type jumps []int

const maxRegisters = 4000

func (u *unit) function(tree *syntax.Function, outer *compiler) *proto {
	p := &proto{source: u.source, name: tree.Name, line: tree.Line, variadic: tree.Variadic, parameters: int32(len(tree.Params))}
	c := &compiler{unit: u, proto: p, outer: outer, tree: tree, current: tree.Line}
	c.emit(instruction{op: opStart})
	c.declare(c.reserve(len(tree.Params)), tree.Params...)
	if tree.Arg != nil && tree.Arg.Used {
		op := opArgumentTable
		if tree.UsesDots {
			op = opConstant // nil, as in Lua 5.1
		}
		home := c.reserve(1)
		c.emitFree(instruction{op: op, a: home})
		c.declare(home, tree.Arg)
	}
	c.statements(tree.Body)
	c.current = tree.LastLine
	c.emit(instruction{op: opReturn})
	c.leaveScope(scope{})
	for label, waiting := range c.gotos {
		c.aim(waiting, c.labels[label])
	}
	p.code, p.lines = slices.Clone(p.code), slices.Clone(p.lines) // without the spare room
	p.registers = max(p.registers, 1)
	return p
}

// emit adds an instruction that costs one from the budget, as does a whole row of copies.
func (c *compiler) emit(i instruction) int {
	const longestRow = 256
	n := len(c.code)
	if joinsRow := n%longestRow > 0 && i.isCopy() && c.code[n-1].isCopy(); !joinsRow {
		i.cost = 1
	}
	return c.emitFree(i)
}

// emitFree adds an instruction that a neighbour pays for.
func (c *compiler) emitFree(i instruction) int {
	if len(c.code) == math.MaxInt32 {
		syntax.Fail(c.current, "the function is too long")
	}
	c.code, c.lines = append(c.code, i), append(c.lines, int32(c.current))
	return len(c.code) - 1
}

// named fills in the field or the global that an instruction names.
func (c *compiler) named(i instruction, name string) instruction {
	i.k, i.bit = c.state.Constant(name), uint8(filterBit(name))
	return i
}

func (c *compiler) aim(list jumps, target int) {
	for _, at := range list {
		c.code[at].d = int32(target - at - 1)
	}
}

// land has the jumps go to the next instruction.
func (c *compiler) land(list ...int) { c.aim(list, len(c.code)) }

// reserve takes n registers, and returns the first.
func (c *compiler) reserve(n int) register {
	first := c.free
	if first.index()+n > maxRegisters {
		syntax.Fail(c.current, "the function needs over %d variables and values at once", maxRegisters)
	}
	c.free = first.plus(n)
	c.registers = max(c.registers, int32(c.free.index()))
	return first
}

func isBoxed(v *syntax.Variable) bool { return v.Captured && v.Assigned }

// declare makes the values in the registers from first on variables.
func (c *compiler) declare(first register, variables ...*syntax.Variable) {
	for i, v := range variables {
		home := first.plus(i)
		c.homes[v] = home
		if isBoxed(v) {
			c.emitFree(instruction{op: opNewBox, a: home})
		}
		c.inScope = append(c.inScope, len(c.locals))
		c.locals = append(c.locals, local{name: v.Name, register: home, start: len(c.code)})
	}
	c.temporaries = c.free
}

// A scope is the state to return to when a block ends.
type scope struct {
	free    register
	inScope int
}

func (c *compiler) enterScope() scope { return scope{c.free, len(c.inScope)} }

func (c *compiler) leaveScope(s scope) {
	for _, i := range c.inScope[s.inScope:] {
		c.locals[i].end = len(c.code)
	}
	c.free, c.temporaries, c.inScope = s.free, s.free, c.inScope[:s.inScope]
}

// upvalue returns the index of an outer function's variable among this one's upvalues.
func (c *compiler) upvalue(v *syntax.Variable) int32 {
	if index, ok := c.upvalues[v]; ok {
		return int32(index)
	}
	from := capture{name: v.Name, index: c.homes[v].index()}
	if v.Owner != c.outer.tree {
		from.isUpvalue, from.index = true, int(c.outer.upvalue(v))
	}
	if len(c.captures) == maxUpvalues {
		syntax.Fail(c.current, "the function uses over %d variables of outer functions", maxUpvalues)
	}
	if c.upvalues == nil {
		c.upvalues = map[*syntax.Variable]int{}
	}
	c.upvalues[v] = len(c.captures)
	c.captures = append(c.captures, from)
	return int32(len(c.captures) - 1)
}

const maxUpvalues = 255
