package uobject

import (
	"errors"
	"fmt"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/record"
	"github.com/marrow/marrow/internal/text"
)

// State is a deep copy of an object's properties, all but the untraced ones.
// Held in a field, it is traced: it keeps its object alive, and those that the
// values refer to.
type State struct {
	object  *Object
	records []*record.Record
	mark    core.OriginMark // of a prefab's object
}

// StateOf copies the named properties of a valid object, or with no names all
// of them. A name may be a path inside the object, as [Set] takes it, and then
// only that part is copied.
func StateOf(obj Any, properties ...string) (*State, error) {
	h := core.HeaderOf(obj)
	if err := h.CheckAlive(); err != nil {
		return nil, fmt.Errorf("uobject: StateOf: %w", err)
	}
	h.Class.Pin() // a marshaler might reload scripts
	defer h.Class.Unpin()
	if len(properties) == 0 {
		properties = make([]string, len(h.Class.Props))
		for i, f := range h.Class.Props {
			properties[i] = f.Name
		}
	}
	s := &State{object: mem.At[Object](h.Addr())}
	if origin := h.Origin(); origin != nil {
		s.mark = origin.Mark(h)
	}
	for i, path := range properties {
		if slices.Contains(properties[:i], path) {
			continue
		}
		r, err := record.New(h, path)
		if err != nil {
			return nil, fmt.Errorf("uobject: StateOf %s: %s: %w", h.Path(), text.Short(path), err)
		}
		if r != nil {
			s.records = append(s.records, r)
		}
	}
	return s, nil
}

// KeepChanged forgets all that the object still has, down to single fields,
// elements and entries, and reports whether anything is left. A swap then leaves
// later changes to the rest alone.
func (s *State) KeepChanged() bool {
	h := core.Sealed(mem.AddrOf(s.object))
	if !h.Exists() {
		s.records = nil
		return false
	}
	h.Class.Pin()
	defer h.Class.Unpin()
	s.records = slices.DeleteFunc(s.records, func(r *record.Record) bool { return !r.KeepChanged(h) })
	hasOtherPins := s.mark != nil && s.mark.KeepChanged(h)
	return len(s.records) > 0 || hasOtherPins
}

// Swap gives the object the values that s holds, whatever readonly, min and
// max say, and takes the object's in their place, so that a second swap takes
// the first back. The object may be suspended. Values follow a script's reload
// as the object's own did. Those that it can no longer hold are an error, and
// sit out that second swap; the others are swapped all the same.
func (s *State) Swap() error {
	h := core.Sealed(mem.AddrOf(s.object))
	if !h.Exists() {
		return errors.New("uobject: Swap: the object has died")
	}
	h.Class.Pin()
	defer h.Class.Unpin()
	var errs []error
	swapValues := func() {
		for _, r := range s.records {
			if err := r.Swap(h); err != nil {
				errs = append(errs, fmt.Errorf("uobject: Swap %s: %s: %w", h.Path(), r.Name, err))
			}
		}
		slices.Reverse(s.records) // their parts may overlap
	}
	if s.mark == nil {
		swapValues()
	} else if err := s.mark.Swap(h, swapValues); err != nil {
		errs = append(errs, fmt.Errorf("uobject: Swap %s: %w", h.Path(), err))
	}
	return errors.Join(errs...)
}
