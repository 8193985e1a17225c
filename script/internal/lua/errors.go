package lua

import (
	"errors"
	"fmt"
	"strings"
)

// An Error is a failure to compile or run Lua.
type Error struct {
	Message   string // starts with name:line where there is one
	Traceback string // a line for each call, innermost first
	Cause     error  // the Go error or panic behind it, if any

	value Value // what pcall would return
}

func (e *Error) Error() string {
	if e.Traceback == "" {
		return e.Message
	}
	return e.Message + "\nstack traceback:\n" + e.Traceback
}

func (e *Error) Unwrap() error { return e.Cause }

func plainError(message string) *Error { return &Error{Message: message, value: String(message)} }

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
		s.Charge(len(message) / scannedPerInstruction)
		message = strings.ToValidUTF8(message[:maxMessage], "") + "..."
	}
	e := plainError(s.Where(0) + message)
	e.Cause = errors.Unwrap(cause)
	s.Debit(len(e.Message)) // a script can keep it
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
func (t *Thread) errorValue(thrown any) (Value, error) {
	if e, ok := thrown.(*Error); ok {
		return e.value, e.Cause
	}
	cause, _ := thrown.(error)
	return String(fmt.Sprint(t.Where(0), "Go panic: ", thrown)), cause
}

// newError must run before the frames are dropped.
func (t *Thread) newError(thrown any) *Error {
	if e, ok := thrown.(*Error); ok && e.Traceback != "" {
		return e
	}
	value, cause := t.errorValue(thrown)
	e := &Error{Traceback: t.traceback(), Cause: cause, value: value}
	if value.isText() {
		e.Message = value.String()
	} else {
		e.Message = t.Where(0) + t.state.describeThrown(value)
	}
	return e
}

func (s *State) describeThrown(value Value) string {
	text := "(error object is a " + value.Type().String() + " value)"
	if !s.describing && (value.bits == tagUserdata || !s.metamethod(value, eventToString).IsNil()) {
		s.describing = true // __tostring may throw such an object too
		_ = s.Protect(func(*Thread) { text = s.toString(value).String() })
		s.describing = false
	}
	return text
}

// isScripted reports whether f runs a user's Lua.
func (f *frame) isScripted() bool { return f.fn.proto.source != builtinSource }

func (f *frame) place() string {
	p := f.fn.proto
	return fmt.Sprintf("%s:%d", p.source, p.lines[p.indexOf(f.pc)])
}

// frameAt returns the frame at a level as error counts them for the running Go
// function. It is nil for a level that is in Go, or past the first call.
func (t *Thread) frameAt(level int) *frame {
	for depth := t.depth; depth > 0 && level > 0; depth-- {
		f := &t.frames[depth-1]
		if level == 1 {
			return f
		}
		level--
		if f.fromGo && depth > 1 && t.frames[depth-2].pc.isCall() {
			level-- // a Go function is between the two
		}
	}
	return nil
}

// Where returns "name:line: " for a level as Lua's error counts them, or "" if
// no script runs there. Level 0 is the nearest script.
func (s *State) Where(level int) string { return s.current.Where(level) }

// Where is [State.Where] for a thread that need not be running.
func (t *Thread) Where(level int) string {
	f := t.frameAt(level)
	for depth := t.depth; level == 0 && depth > 0 && (f == nil || !f.isScripted()); depth-- {
		f = &t.frames[depth-1]
	}
	if f == nil || !f.isScripted() {
		return ""
	}
	return f.place() + ": "
}

const tracebackLineCost = 20

func (t *Thread) traceback() string {
	var frames []*frame
	for ; t != nil; t = t.resumer {
		for depth := t.depth; depth > 0; depth-- {
			if f := &t.frames[depth-1]; f.isScripted() {
				t.state.owe(tracebackLineCost) // or failing would be the cheapest way to take time
				frames = append(frames, f)
			}
		}
	}
	const ends = 10
	var lines []string
	for i, f := range frames {
		if len(frames) <= 2*ends+1 || i < ends || i >= len(frames)-ends {
			lines = append(lines, "\t"+f.place()+": in "+f.fn.proto.title())
		} else if i == ends {
			lines = append(lines, fmt.Sprintf("\t... %d more", len(frames)-2*ends))
		}
	}
	return strings.Join(lines, "\n")
}

func (p *proto) title() string {
	if p.name != "" {
		return "function '" + p.name + "'"
	}
	if p.line == 0 {
		return "main chunk"
	}
	return fmt.Sprintf("function <%s:%d>", p.source, p.line)
}
