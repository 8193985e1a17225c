package luavm

import (
	"errors"
	"fmt"
	"strings"

	"github.com/marrow/marrow/internal/text"
	lua "github.com/yuin/gopher-lua"
)

// ErrBudget is the cause of an error that ended a call for running too long.
var ErrBudget = errors.New("script ran past its instruction budget")

// An Error is a failure to compile or run Lua.
type Error struct {
	Message   string // starts with name:line where there is one
	Traceback string // a line for each call, innermost first
	Cause     error  // the Go error or panic behind it, if any

	value lua.LValue // what pcall would return
}

func (e *Error) Error() string {
	if e.Traceback == "" {
		return e.Message
	}
	return e.Message + "\nstack traceback:\n" + e.Traceback
}

func (e *Error) Unwrap() error { return e.Cause }

func plainError(message string) *Error {
	return &Error{Message: message, value: lua.LString(message)}
}

// NewError returns an error to panic with, for a cause that names its own place.
func NewError(cause error) *Error {
	e := plainError(cause.Error())
	e.Cause = cause
	return e
}

// maxMessage stops errors that quote each other from growing without bound.
const maxMessage = 4096

// Errorf returns an error at the line that is running, to panic with.
func (s *State) Errorf(format string, args ...any) *Error {
	cause := fmt.Errorf(format, args...)
	message := cause.Error()
	if len(message) > maxMessage {
		message = strings.ToValidUTF8(message[:maxMessage], "") + "..."
	}
	e := plainError(s.Where(0) + message)
	e.Cause = errors.Unwrap(cause)
	return e
}

// Raise raises a Lua error at the line that is running.
func (s *State) Raise(format string, args ...any) { panic(s.Errorf(format, args...)) }

// Rethrow raises a Go error. One that came from Lua keeps its place and its
// traceback.
func (s *State) Rethrow(err error) {
	if e, ok := err.(*Error); ok {
		panic(e)
	}
	s.Raise("%w", err)
}

// errorValue turns what was recovered into a Lua value, and its Go cause.
func (t *Thread) errorValue(thrown any) (lua.LValue, error) {
	switch e := thrown.(type) {
	case *Error:
		return e.value, e.Cause
	case *lua.ApiError:
		if text, ok := e.Object.(lua.LString); ok {
			if rest, ok := strings.CutPrefix(string(text), builtinSource); ok {
				_, rest, _ = strings.Cut(rest, " ")
				return lua.LString(t.state.Where(0) + rest), nil
			}
		}
		return e.Object, nil
	case string:
		if e == "lua callstack overflow" {
			return lua.LString(t.state.Where(0) + "stack overflow"), nil
		}
	}
	if inner, ok := thrown.(error); ok {
		return lua.LString(t.state.Where(0) + "Go panic: " + inner.Error()), inner
	}
	return lua.LString(fmt.Sprint(t.state.Where(0), "Go panic: ", thrown)), nil
}

// newError must run before the frames are unwound.
func (t *Thread) newError(thrown any) *Error {
	if e, ok := thrown.(*Error); ok && e.Traceback != "" {
		return e
	}
	value, cause := t.errorValue(thrown)
	message := lua.LVAsString(value)
	if !lua.LVCanConvToString(value) {
		message = t.state.Where(0) + t.describeThrown(value)
	}
	return &Error{Message: message, Traceback: t.traceback(), Cause: cause, value: value}
}

func (t *Thread) describeThrown(value lua.LValue) string {
	text := "(error object is a " + value.Type().String() + " value)"
	if s := t.state; !s.describing && t.L.GetMetaField(value, "__tostring") != lua.LNil {
		s.describing = true // __tostring may throw such an object too
		_ = s.Protect(func(L *lua.LState) { text = L.ToStringMeta(value).String() })
		s.describing = false
	}
	return text
}

// scripted reports whether f runs a user's Lua.
func (f *frame) scripted() bool { return !f.Fn.IsG && f.Fn.Proto.SourceName != builtinSource }

func (f *frame) place() string {
	return fmt.Sprintf("%s:%d", f.Fn.Proto.SourceName, f.Fn.Proto.DbgSourcePositions[max(f.Pc-1, 0)])
}

// Where returns "name:line: " for a level as Lua's error counts them, or "" if
// no script runs there. Level 0 is the nearest script.
func (s *State) Where(level int) string { return s.current.Where(level) }

// Where is [State.Where] for a thread that need not be running.
func (t *Thread) Where(level int) string {
	f := t.currentFrame
	for i := 0; f != nil && (i < level || level == 0 && !f.scripted()); i++ {
		f = f.Parent
	}
	if f == nil || !f.scripted() {
		return ""
	}
	return f.place() + ": "
}

const tracebackLineCost = 20

func (t *Thread) traceback() string {
	var lines []string
	for ; t != nil; t = t.resumer {
		for f := t.currentFrame; f != nil; f = f.Parent {
			if f.scripted() {
				t.state.fuel -= tracebackLineCost // or failing would be the cheapest way to take time
				lines = append(lines, "\t"+f.place()+": in "+f.title())
			}
		}
	}
	const ends = 10
	if n := len(lines); n > 2*ends+1 {
		lines = append(append(lines[:ends], fmt.Sprintf("\t... %d more", n-2*ends)), lines[n-ends:]...)
	}
	return strings.Join(lines, "\n")
}

func (f *frame) title() string {
	if name := functionName(f.Fn.Proto); name != "" {
		return "function '" + name + "'"
	}
	if f.Fn.Proto.LineDefined == 0 {
		return "main chunk"
	}
	return fmt.Sprintf("function <%s:%d>", f.Fn.Proto.SourceName, f.Fn.Proto.LineDefined)
}

// badIndex is badOperand for what can't be indexed.
func (t *Thread) badIndex(value lua.LValue) {
	operand := constantBit
	if f := t.currentFrame; f != nil && f.scripted() {
		switch inst := f.running(); inst.op() {
		case lua.OP_GETTABLE, lua.OP_GETTABLEKS, lua.OP_SELF:
			operand = inst.b()
		default:
			operand = inst.a()
		}
	}
	t.badOperand("index", value, operand)
}

// badOperand raises "attempt to call global 'x' (a nil value)" and its kin, for
// an operand of the running instruction.
func (t *Thread) badOperand(verb string, value lua.LValue, operand int) {
	kind, name := t.operandName(value, operand)
	if name == "" {
		t.state.Raise("attempt to %s a %s value", verb, value.Type())
	}
	hint := ""
	if kind == "global" && IsNil(value) {
		hint = text.Suggest(name, StringKeys(t.state.Globals))
	}
	t.state.Raise("attempt to %s %s '%s' (a %s value)%s", verb, kind, name, value.Type(), hint)
}

// operandName finds where the running instruction got value from.
func (t *Thread) operandName(value lua.LValue, register int) (kind, name string) {
	f := t.currentFrame
	if register&constantBit != 0 || !f.scripted() {
		return "", ""
	}
	proto := f.Fn.Proto
	if held := t.reg.array[f.LocalBase+register]; held == nil || held.Type() != value.Type() {
		return "", "" // it came from a metatable
	}
	for pc := f.Pc - 2; pc >= 0; pc-- {
		if name := localName(proto, register, f.Pc-1); name != "" {
			return "local", name
		}
		inst := instruction(proto.Code[pc])
		if inst.a() != register {
			continue
		}
		switch inst.op() {
		case lua.OP_GETGLOBAL:
			return "global", proto.Constants[inst.bx()].String()
		case lua.OP_GETUPVAL:
			return "upvalue", proto.DbgUpvalues[inst.b()]
		case lua.OP_MOVE, lua.OP_MOVEN:
			return "local", localName(proto, inst.b(), pc)
		case lua.OP_GETTABLEKS, lua.OP_SELF:
			if inst.c()&constantBit != 0 {
				return "field", t.operand(f, inst.c()).String()
			}
		}
		return "", ""
	}
	return "local", localName(proto, register, f.Pc-1)
}

// StringKeys returns the keys of t that are strings.
func StringKeys(t *lua.LTable) (keys []string) {
	for key := range Pairs(t) {
		if text, ok := key.(lua.LString); ok {
			keys = append(keys, string(text))
		}
	}
	return keys
}
