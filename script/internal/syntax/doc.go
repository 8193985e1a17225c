// Package syntax parses Lua 5.1 into a tree whose names are resolved.
//
// Start at [Parse]. Beyond Lua 5.1 it takes goto and labels as Lua 5.2 has
// them, though goto remains a valid name. It also takes a few slips that
// scripts in use rely on: empty statements, doubled separators in a table, a
// call in parentheses as a statement, and an exponent with no digits.
package syntax

import (
	"fmt"

	"github.com/marrow/marrow/internal/mem"
)

// MaxNesting is how deep statements and expressions may nest.
const MaxNesting = 1000

// An Error is a mistake in source code.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%d: %s", e.Line, e.Message) }

// Fail panics with an *Error, for [Catch] to recover.
func Fail(line int, format string, args ...any) {
	panic(&Error{line, fmt.Sprintf(format, args...)})
}

// Catch, when deferred, stores in err the error of a call of [Fail].
func Catch(err *error) {
	switch thrown := recover().(type) {
	case nil:
	case *Error:
		*err = thrown
	default:
		panic(thrown)
	}
}

// Nesting counts the levels that a recursive walk has entered.
type Nesting int

// Enter fails past [MaxNesting].
func (n *Nesting) Enter(line int) {
	*n++
	if *n > MaxNesting {
		Fail(line, "the code is nested too deeply")
	}
	mem.Descend(int(*n))
}

// Leave undoes Enter.
func (n *Nesting) Leave() { *n-- }
