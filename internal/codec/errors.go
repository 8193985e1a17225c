package codec

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
)

// ErrWouldLoseData is the error that package serialize documents.
var ErrWouldLoseData = errors.New("data would be lost")

// About says what failed, and on which file if it has a name.
func About(verb, file string, err error) error {
	switch {
	case err == nil:
		return nil
	case file == "":
		return fmt.Errorf("serialize: %s: %w", verb, err)
	}
	return fmt.Errorf("serialize: %s %s: %w", verb, text.Safe(file), err)
}

// guard, when deferred around users' code, turns its panic into a failure.
// The values of a file reach that code, and data never causes a panic.
func guard(hook string) {
	switch cause := recover().(type) {
	case nil:
	case wire.Failure:
		panic(cause)
	default:
		wire.Fail(hookPanic{fmt.Errorf("%s panicked%s: %v", hook, panicSite(), cause)})
	}
}

type hookPanic struct{ error }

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
