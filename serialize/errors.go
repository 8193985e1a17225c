package serialize

import (
	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/wire"
)

var (
	// ErrCorrupt matches the error for a file that is cut, altered or not Marrow's.
	ErrCorrupt = wire.ErrCorrupt
	// ErrLimit matches the error for a file or a graph that is past one of the [Limits].
	ErrLimit = wire.ErrLimit
	// ErrWouldLoseData matches the error for saving an object that has an
	// unresolved reference, for a loss in a [Strict] load, and from [CheckSchema].
	ErrWouldLoseData = codec.ErrWouldLoseData
)

// nameOf returns the name of a reader or writer that has one, as a file does.
func nameOf[S any](stream S) string {
	if named, ok := any(stream).(interface{ Name() string }); ok {
		return named.Name()
	}
	return ""
}
