package serialize

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
)

var (
	// ErrCorrupt matches the error for a file that is cut, altered or not Marrow's.
	ErrCorrupt = wire.ErrCorrupt
	// ErrLimit matches the error for a file or a graph that is past one of the [Limits].
	ErrLimit = wire.ErrLimit
	// ErrWouldLoseData matches the error for saving an object that has an
	// unresolved reference, for a loss in a [Strict] load, and from [CheckSchema].
	ErrWouldLoseData = errors.New("data would be lost")
)

// about says what failed, and on which file if it has a name.
func about(verb, file string, err error) error {
	switch {
	case err == nil:
		return nil
	case file == "":
		return fmt.Errorf("serialize: %s: %w", verb, err)
	}
	return fmt.Errorf("serialize: %s %s: %w", verb, text.Safe(file), err)
}

// nameOf returns the name of a reader or writer that has one, as a file does.
func nameOf[S any](stream S) string {
	if named, ok := any(stream).(interface{ Name() string }); ok {
		return named.Name()
	}
	return ""
}

// guard, when deferred around users' code, turns its panic into a failure.
// The values of a file reach that code, and data never causes a panic.
func guard(hook string) {
	switch cause := recover().(type) {
	case nil:
	case wire.Failure:
		panic(cause)
	default:
		wire.Fail(fmt.Errorf("%s panicked%s: %v", hook, panicSite(), cause))
	}
}

func panicSite() string {
	stack := make([]uintptr, 16)
	frames := runtime.CallersFrames(stack[:runtime.Callers(3, stack)])
	for more := true; more; {
		var frame runtime.Frame
		if frame, more = frames.Next(); !strings.HasPrefix(frame.Function, "runtime.") {
			return fmt.Sprintf(" at %s:%d", filepath.Base(frame.File), frame.Line)
		}
	}
	return ""
}
