package core

import (
	"errors"
	"fmt"
	"path"
	"reflect"
	"runtime"
	"strings"
)

// ErrNoObject is the error for a nil, a literal or a copy where an object is needed.
var ErrNoObject = errors.New("no object: it is nil, a struct literal or a copy, or was overwritten by one; make objects with uobject.New")

// CheckAlive returns an error unless h is a valid object. It says how a dead one died.
func (h *Header) CheckAlive() error {
	switch {
	case h == nil:
		return ErrNoObject
	case h.IsOverwritten():
		return ErrOverwritten
	case h.IsValid():
		return nil
	}
	return fmt.Errorf("%s is not alive: %s", h.Path(), h.whyNotAlive())
}

func (h *Header) whyNotAlive() string {
	detail := ""
	if h.Extra != nil && h.Extra.death != "" {
		detail = " " + h.Extra.death
	} else if Checked && h.isCondemned() {
		detail = " " + h.Heap.markName
	}
	switch {
	case h.IsDefault():
		return "it is a default object, which is only to be read"
	case h.Flags&Unreached != 0 || h.isCondemned():
		return "it was collected as unreachable" + detail + " (see Heap.AddRoot)"
	case h.Flags&Suspended != 0:
		return "it is suspended"
	}
	return "it was destroyed" + detail + " (AddRoot does not prevent that)"
}

// NameMark says which collection is under way, for the objects that it ends.
func (heap *Heap) NameMark(cycle int) {
	if Checked {
		heap.markName = fmt.Sprintf("in collection %d, called %s", cycle, gameCaller())
	}
}

func destroyedBy(top *Header, place string) string {
	caller := "by a script at " + place
	if place == "" {
		caller = gameCaller()
	}
	if top.Heap.Slot(top.Index).first == 0 {
		return caller
	}
	return fmt.Sprintf("%s, with all in %s", caller, top.Path())
}

// gameCaller names the innermost call that is not Marrow's own.
func gameCaller() string {
	module := strings.TrimSuffix(reflect.TypeFor[Header]().PkgPath(), "internal/core")
	stack := make([]uintptr, 64)
	frames := runtime.CallersFrames(stack[:runtime.Callers(2, stack)])
	for {
		frame, more := frames.Next()
		inside, isOurs := strings.CutPrefix(frame.Function, module)
		if !more || !isOurs || strings.HasPrefix(inside, "examples/") || strings.HasSuffix(frame.File, "_test.go") {
			return fmt.Sprintf("by %s at %s:%d", path.Base(frame.Function), path.Base(frame.File), frame.Line)
		}
	}
}
