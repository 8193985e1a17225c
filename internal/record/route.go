package record

import (
	"errors"
	"fmt"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
)

// A route is a [prop.Path] that is kept for later. Unlike a path, it is traced, may
// name unexported fields, and never leaves its object.
type route []hop

type hop struct {
	name    string
	index   int      // of an element, or of the field that has the name
	length  int      // that the list had
	key     core.Box // the key, or a map with that key alone, which the collector deletes as it does the original
	keyed   keying
	inSlice bool
}

type keying uint8

const (
	noKey keying = iota
	plainKey
	keyInMap
)

var (
	errPartGone   = errors.New("what would hold the value is not there")
	errShifted    = errors.New("the list has changed since, and the place of the value in it is not known")
	errUnrecorded = errors.New("the part is never recorded")
	errKeyDied    = errors.New("the key has died")
)

// A spot is a value on a route.
type spot struct {
	heap     *core.Heap
	reach    core.Reach
	t        *core.Type
	at       mem.Addr // nil for an entry that its map lacks; a visit may add or delete one by setting it
	write    bool     // what a visit changes is kept
	shifted  bool     // a list on the way has another length than it had
	shrunk   bool     // it is shorter, so this is likely another element
	inNilMap bool
}

func spotOf(h *core.Header, f *core.Field) spot {
	return spot{heap: h.Heap, reach: f.Reach(), t: f.Type, at: f.Of(h)}
}

func (s spot) part(r core.Reach, t *core.Type, at mem.Addr) spot {
	s.reach, s.t, s.at, s.inNilMap = r, t, at, false
	return s
}

// copy returns a deep copy of a value, or of no value, that could lie at s.
func (s spot) copy(c *core.Copier, value mem.Addr) (core.Box, error) {
	if value.IsNil() {
		return core.Box{}, nil
	}
	box := core.NewBox(s.reach, s.t)
	return box, c.CopyAs(s.reach, s.t, box.Addr(), value)
}

// carry returns the value in a box as a t, which a script's reload may have changed.
func (s spot) carry(t *core.Type, box *core.Box) (mem.Addr, error) {
	if box.Addr().IsNil() {
		return mem.Addr{}, nil
	}
	value := prop.Carry(t, box.Type(), box.Addr(), s.heap)
	if value.IsNil() {
		return value, errNoPlace
	}
	if value != box.Addr() {
		*box = core.NewBox(s.reach, t)
		t.Set(box.Addr(), value)
	}
	return box.Addr(), nil
}

// holds reports whether s has a value, or lacks one if that is nil.
func (s spot) holds(c prop.Comparer, value mem.Addr) bool {
	if value.IsNil() || s.at.IsNil() {
		return value == s.at
	}
	return c.Equal(s.reach, s.t, value, s.at)
}

// follow calls visit with the spot that a route leads to.
func (s *spot) follow(r route, visit func(*spot) error) error {
	if len(r) == 0 {
		return visit(s)
	}
	mem.Descend(len(r))
	return s.inside(func(holder spot) error {
		return holder.enter(r[0], func(next *spot) error { return next.follow(r[1:], visit) })
	})
}

// routeTo returns the route along a path from s, after a prefix.
func (s spot) routeTo(prefix route, path prop.Path) (route, error) {
	r := append(make(route, 0, len(prefix)+len(path)), prefix...)
	var extend func(*spot) error
	extend = func(s *spot) error {
		if len(path) == 0 {
			return nil
		}
		mem.Descend(len(path))
		return s.inside(func(holder spot) error {
			next, err := holder.hopFor(path[0])
			if err != nil {
				return err
			}
			r, path = append(r, next), path[1:]
			return holder.enter(next, extend)
		})
	}
	err := extend(&s)
	return r, err
}

// inside calls visit with what is behind any pointers and interfaces at s.
func (s spot) inside(visit func(spot) error) error {
	t, r := s.t, s.reach.Of(s.t)
	switch {
	case s.at.IsNil(), (t.Kind == core.Pointer || t.Kind == core.Interface) && s.at.Deref().IsNil():
		return errPartGone
	case t.Kind == core.Pointer:
		return s.part(r.Behind(t), t.Elem, s.at.Deref()).inside(visit)
	case t.Kind == core.Interface:
		held := t.Dynamic(s.at)
		copied := held.Box(t.Value(s.at).Elem())
		err := s.part(r.Held(held), held, copied).inside(visit)
		if err == nil && s.write {
			t.Value(s.at).Set(held.Value(copied))
		}
		return err
	}
	return visit(s.part(r, t, s.at))
}

func (s spot) hopFor(step prop.Step) (hop, error) {
	t := s.t
	switch {
	case t.Kind == core.Object || t.Kind == core.WeakRef:
		return hop{}, errors.New("the path leads into another object; record that one")
	case s.reach == core.ReachShared:
		return hop{}, errUnrecorded
	case t.Kind == core.Struct && step.Name != "":
		return fieldHop(t, step)
	case t.IsList() && step.Name == "":
		_, n := t.Elements(s.at)
		if i := step.AsIndex(); i < 0 || i >= n {
			return hop{}, fmt.Errorf("there is no element %s among %d", prop.Path{step}.Tail(), n)
		}
		return hop{index: step.AsIndex(), length: n, inSlice: t.Kind == core.Slice}, nil
	case t.Kind != core.Map || step.Name != "":
		return hop{}, fmt.Errorf("there is no %q in %s", prop.Path{step}.Tail(), t)
	}
	key, err := step.KeyOf(s.heap, t, s.at)
	if err != nil {
		return hop{}, err
	}
	if t.Key.Flat || t.Key.Kind == core.String {
		next := hop{keyed: plainKey, key: core.NewBox(s.reach, t.Key)}
		t.Key.Set(next.key.Addr(), key)
		return next, nil
	}
	next := hop{keyed: keyInMap, key: core.NewBox(s.reach, t)}
	prop.SetEntry(t, next.key.Addr(), key, t.Elem.New())
	return next, nil
}

// fieldHop takes the field's index from a step of [diff], which may be of an unexported one.
func fieldHop(t *core.Type, step prop.Step) (hop, error) {
	at := step.Index
	if at >= len(t.Fields) || t.Fields[at].Name != step.Name {
		at = slices.Index(t.Fields, t.Prop(step.Name))
	}
	switch {
	case at < 0:
		return hop{}, prop.NoProperty(t.String(), step.Name, t.Props)
	case t.Fields[at].IsConcurrent():
		return hop{}, errUnrecorded
	}
	return hop{name: step.Name, index: at}, nil
}

// enter calls visit with one field, element or entry of the value at s.
func (s spot) enter(h hop, visit func(*spot) error) error {
	switch t := s.t; {
	case h.name != "" && t.Kind == core.Struct:
		return s.enterField(h, visit)
	case h.keyed != noKey && t.Kind == core.Map:
		return s.enterEntry(h, visit)
	case h.name == "" && h.keyed == noKey && t.IsList():
		first, n := t.Elements(s.at)
		if h.index < 0 || h.index >= n {
			return errShifted
		}
		next := s.part(s.reach, t.Elem, t.Elem.Index(first, h.index))
		next.shifted, next.shrunk = s.shifted || n != h.length, s.shrunk || n < h.length
		return visit(&next)
	}
	return errNoPlace
}

func (s spot) enterField(h hop, visit func(*spot) error) error {
	if h.index >= len(s.t.Fields) || s.t.Fields[h.index].Name != h.name { // an interface holds another type now
		return errPartGone
	}
	f := s.t.Fields[h.index]
	next := s.part(s.reach.Field(s.t, f), f.Type, s.at.Add(f.Offset))
	return visit(&next)
}

func (s spot) enterEntry(h hop, visit func(*spot) error) error {
	t, keyType, key := s.t, h.key.Type(), h.key.Addr()
	if h.keyed == keyInMap {
		entries := prop.Entries(keyType, key)
		if len(entries) == 0 {
			return errKeyDied
		}
		keyType, key = keyType.Key, entries[0].Key
	}
	key = prop.Carry(t.Key, keyType, key, s.heap)
	if key.IsNil() {
		return errNoPlace
	}
	next := s.part(s.reach, t.Elem, mem.Addr{})
	next.inNilMap = s.at.Deref().IsNil()
	if found := t.Value(s.at).MapIndex(t.Key.Value(key)); found.IsValid() {
		next.at = t.Elem.Box(found)
	}
	err := visit(&next)
	if err == nil && s.write {
		prop.SetEntry(t, s.at, key, next.at)
	}
	return err
}
