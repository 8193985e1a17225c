package core

import (
	"errors"
	"fmt"
	"path"
	"reflect"
	"runtime"
	"slices"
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
	if h.Extra != nil && h.Extra.death != nil {
		detail = " " + h.Extra.death.String()
	} else if Checked && h.isCondemned() {
		detail = " " + h.Heap.deaths.mark.String()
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

// A death says who ended some lives. Only the tag marrowcheck records them.
type death struct {
	stack  [32]uintptr
	cycle  int    // of the collection, or 0 for a Destroy
	script string // the file and line, if a script did it
	top    string // the path of what was destroyed, if it had inner objects
}

// deaths allocates records in blocks, so that a collection still allocates next to nothing.
type deaths struct {
	mark   *death // of the collection under way
	spare  []death
	extras []Extra
}

func take[T any](spare *[]T) *T {
	if len(*spare) == 0 {
		*spare = make([]T, 64)
	}
	taken := &(*spare)[0]
	*spare = (*spare)[1:]
	return taken
}

func (ds *deaths) here() *death {
	d := take(&ds.spare)
	runtime.Callers(3, d.stack[:])
	return d
}

func (ds *deaths) note(h *Header, d *death) {
	if h.Extra == nil {
		h.Extra = take(&ds.extras)
	}
	h.Extra.death = d
}

// NameMark says which collection is under way, for the objects that it ends.
func (heap *Heap) NameMark(cycle int) {
	if Checked {
		heap.deaths.mark = heap.deaths.here()
		heap.deaths.mark.cycle = cycle
	}
}

func destroyedBy(top *Header, script string) *death {
	d := top.Heap.deaths.here()
	d.script = script
	if top.Heap.Slot(top.Index).first != 0 {
		d.top = top.Path()
	}
	return d
}

func (d *death) String() string {
	by := "by a script at " + d.script
	if d.script == "" {
		by = d.gameCaller()
	}
	switch {
	case d.cycle > 0:
		return fmt.Sprintf("in collection %d, called %s", d.cycle, by)
	case d.top != "":
		return by + ", with all in " + d.top
	}
	return by
}

// gameCaller names the innermost call that is not Marrow's own.
func (d *death) gameCaller() string {
	module := strings.TrimSuffix(reflect.TypeFor[Header]().PkgPath(), "internal/core")
	frames := runtime.CallersFrames(slices.DeleteFunc(slices.Clone(d.stack[:]), func(pc uintptr) bool { return pc == 0 }))
	for {
		frame, more := frames.Next()
		inside, isOurs := strings.CutPrefix(frame.Function, module)
		if !more || !isOurs || strings.HasPrefix(inside, "examples/") || strings.HasSuffix(frame.File, "_test.go") {
			return fmt.Sprintf("by %s at %s:%d", path.Base(frame.Function), path.Base(frame.File), frame.Line)
		}
	}
}
