package uobject

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
)

// State is a deep copy of an object's properties, all but the untraced ones.
// Held in a field, it is traced: it keeps its object alive, and those that the
// values refer to.
type State struct {
	object *Object
	values []stateValue
}

type stateValue struct {
	name string
	// box is a slice of one, which the collector enters just as it does a field.
	box any
}

// StateOf copies the named properties of a valid object, or with no names all of them.
func StateOf(obj Any, properties ...string) (*State, error) {
	h := core.HeaderOf(obj)
	if err := h.CheckAlive(); err != nil {
		return nil, fmt.Errorf("uobject: StateOf: %w", err)
	}
	fields := h.Class.Props
	if len(properties) > 0 {
		fields = nil
	}
	for _, name := range properties {
		if f := h.Class.Prop(name); f == nil {
			return nil, fmt.Errorf("uobject: StateOf %s: %w", h.Path(), prop.NoProperty(h.Class.Name, name, h.Class.Props))
		} else if !slices.Contains(fields, f) {
			fields = append(fields, f)
		}
	}
	s := &State{object: mem.At[Object](h.Addr())}
	for _, f := range fields {
		if f.Flags&core.Untraced != 0 {
			continue
		}
		// A transient property need not be one that can be copied.
		if value, err := copyOut(f, h); err == nil {
			s.values = append(s.values, value)
		} else if f.Loads() {
			return nil, fmt.Errorf("uobject: StateOf %s: %s: %w", h.Path(), f.Name, err)
		}
	}
	return s, nil
}

func newValue(f *core.Field) stateValue {
	return stateValue{f.Name, reflect.MakeSlice(reflect.SliceOf(f.Type.Go), 1, 1).Interface()}
}

func copyOut(f *core.Field, h *core.Header) (stateValue, error) {
	v := newValue(f)
	return v, new(core.Copier).CopyField(f, f.Type, v.addr(), f.Of(h))
}

func (v stateValue) addr() mem.Addr { return mem.Words(v.box).Data.Slice().Data }

// follow returns the property that v is for, and makes v a value of its type. A
// script's reload may have renamed or retyped it; if it is gone, or v no longer
// fits, the result is nil.
func (v *stateValue) follow(h *core.Header) *core.Field {
	f := h.Class.Prop(v.name)
	if f == nil {
		at := slices.IndexFunc(h.Class.Props, func(f *core.Field) bool { return slices.Contains(f.Was, v.name) })
		if at < 0 {
			return nil
		}
		f = h.Class.Props[at]
	}
	value := prop.Carry(f.Type, core.TypeOfValue(v.box).Elem, v.addr(), h.Heap)
	if value.IsNil() {
		return nil
	}
	if value != v.addr() {
		*v = newValue(f)
		f.Type.Set(v.addr(), value)
	}
	return f
}

// KeepChanged forgets the properties whose values the object still has, and
// reports whether any is left. A swap then leaves later changes to the others alone.
func (s *State) KeepChanged() bool {
	h := core.Sealed(mem.AddrOf(s.object))
	s.values = slices.DeleteFunc(s.values, func(v stateValue) bool {
		if !h.Exists() {
			return true
		}
		f := v.follow(h)
		return f == nil || prop.Identical(f.Type, v.addr(), f.Of(h))
	})
	return len(s.values) > 0
}

// Swap gives the object the values that s holds, whatever readonly, min and
// max say, and takes the object's in their place, so that a second swap takes
// the first back. The object may be suspended. Values follow a script's reload
// as the object's own did. Those that it can no longer hold are an error, and
// the others are swapped all the same.
func (s *State) Swap() error {
	h := core.Sealed(mem.AddrOf(s.object))
	if !h.Exists() {
		return errors.New("uobject: Swap: the object has died")
	}
	var errs []error
	for i := range s.values {
		if err := s.values[i].swap(h); err != nil {
			errs = append(errs, fmt.Errorf("uobject: Swap %s: %s: %w", h.Path(), s.values[i].name, err))
		}
	}
	return errors.Join(errs...)
}

func (v *stateValue) swap(h *core.Header) error {
	f := v.follow(h)
	if f == nil {
		return errors.New("the property has been removed, or can no longer hold the value")
	}
	current, err := copyOut(f, h)
	if err == nil {
		err = new(core.Copier).CopyField(f, f.Type, f.Of(h), v.addr())
	}
	if err == nil {
		*v = current
	}
	return err
}
