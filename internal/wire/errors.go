package wire

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/marrow/marrow/internal/text"
)

// The errors that package serialize documents.
var (
	ErrCorrupt = errors.New("corrupt file")
	ErrLimit   = errors.New("over a limit")
)

// Limits bounds a file. Package serialize documents the fields.
type Limits struct {
	Size, Memory     int64
	Objects, Nesting int
}

// maxNesting keeps the deepest value well inside Go's smallest stack limit.
const maxNesting = 100_000

// OrDefaults fills in the limits that are not set.
func (l Limits) OrDefaults() Limits {
	return Limits{
		Size:    min(cmp.Or(l.Size, 1<<30), 1<<32-1, math.MaxInt/2+1),
		Memory:  cmp.Or(l.Memory, 2<<30),
		Objects: min(cmp.Or(l.Objects, 1<<24), 1<<30),
		Nesting: min(cmp.Or(l.Nesting, 10_000), maxNesting),
	}
}

// TooLarge is the error for passing Limits.Size.
func TooLarge(limit int64) error { return overLimit("the file is too large", "Size", limit) }

// TooCostly is the error for passing Limits.Memory.
func TooCostly(limit int64) error {
	return overLimit("loading the file takes too much memory", "Memory", limit)
}

// TooMany is the error for passing Limits.Objects.
func TooMany(limit int) error {
	return overLimit("there are too many objects", "Objects", int64(limit))
}

// TooDeep is the error for passing Limits.Nesting.
func TooDeep(limit int) error {
	return overLimit("a value nests too deeply, or plain pointers in it form a cycle", "Nesting", int64(limit))
}

func overLimit(what, name string, limit int64) error {
	return fmt.Errorf("%w: %s (Limits.%s is %d)", ErrLimit, what, name, limit)
}

// corrupt may be given names as a file has them.
func corrupt(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrCorrupt, text.Safe(fmt.Sprintf(format, args...)))
}

// Failure is the panic that carries an error from deep in a value to [Catch].
type Failure struct{ Err error }

// Fail raises err.
func Fail(err error) { panic(Failure{err}) }

// Catch, when deferred, stores the error that [Fail] raised.
func Catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case Failure:
		*err = cause.Err
	default:
		panic(cause)
	}
}
