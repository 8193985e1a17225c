package record

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
)

// everything finds what goes back once [prop.Properties] has found a change,
// since unexported fields may depend on the others.
var everything = prop.Comparer{Fields: func(f *core.Field) bool { return !f.IsConcurrent() }, Closures: true}

// changes are the leaves in which a snapshot differs from its original.
type changes struct {
	leaves []leaf
	maps   []mapChange
}

type leaf struct {
	route   route
	patch   patch
	swapped bool
}

// A mapChange is a map that was replaced, or is nil on one side. Its entries are leaves of their own.
type mapChange struct {
	route         route
	replaced      bool // so others may share it, and it is copied before it is written
	wasNil, isNil bool
}

func (c *changes) areAll(swapped bool) bool {
	return len(c.leaves) > 0 && !slices.ContainsFunc(c.leaves, func(l leaf) bool { return l.swapped != swapped })
}

func (c *changes) keepChanged(root spot) bool {
	had := len(c.leaves)
	c.leaves = slices.DeleteFunc(c.leaves, func(l leaf) (same bool) {
		err := root.follow(l.route, func(s *spot) error {
			same = l.patch.isAt(s)
			return nil
		})
		return same || err != nil
	})
	return len(c.leaves) > 0 || had == 0
}

// swap goes on after a leaf that fails, and returns the first reason.
func (c *changes) swap(root spot, swapped bool) (first error) {
	root.write = true
	c.eachMap(root, (*mapChange).unshare)
	copiers := copiers{out: core.Copier{Closures: true}, in: core.Copier{Closures: true}}
	shifted := c.haveMoved(root, swapped)
	for i := range c.leaves {
		l := &c.leaves[i]
		if l.swapped == swapped {
			continue
		}
		err := errShifted
		if !shifted || !l.route.entersSlice() || l.isLeftAt(root, l.route) {
			err = root.follow(l.route, func(s *spot) error { return l.patch.swap(s, &copiers) })
		}
		if err == nil || err == errKeyDied {
			l.swapped = swapped
		} else {
			first = cmp.Or(first, err)
		}
	}
	slices.Reverse(c.leaves) // two pointers may lead to one leaf
	c.eachMap(root, func(m *mapChange, s *spot) { m.restoreNil(s, swapped) })
	return first
}

// eachMap passes over a map that is gone: its entries tell of that.
func (c *changes) eachMap(root spot, do func(*mapChange, *spot)) {
	for i := range c.maps {
		_ = root.follow(c.maps[i].route, func(s *spot) error {
			if s.t.Kind == core.Map && !s.at.IsNil() {
				do(&c.maps[i], s)
			}
			return nil
		})
	}
}

func (m *mapChange) unshare(s *spot) {
	if !m.replaced || s.at.Deref().IsNil() {
		return
	}
	entries := s.t.Value(s.at)
	copied := reflect.MakeMapWithSize(s.t.Go, entries.Len())
	for key, value := range entries.Seq2() {
		copied.SetMapIndex(key, value)
	}
	entries.Set(copied)
	m.replaced = false
}

func (m *mapChange) restoreNil(s *spot, swapped bool) {
	switch entries := s.t.Value(s.at); {
	case entries.Len() > 0 || m.wasNil == m.isNil:
	case m.wasNil == swapped:
		entries.SetZero()
	default:
		entries.Set(reflect.MakeMap(s.t.Go))
	}
}

// A finder turns the differences between a snapshot and its original into changes.
type finder struct {
	*snapshot
	changes
	part   spot
	prefix route
	copier core.Copier
	err    error
}

// changes compares s with the part that a route leads to.
func (s *snapshot) changes(root spot, to route) (changes, error) {
	f := finder{snapshot: s, prefix: slices.Clone(to), copier: core.Copier{Closures: true}}
	err := root.follow(to, func(part *spot) error {
		old, err := part.carry(part.t, &s.value)
		if err != nil {
			return err
		}
		if s.nilMap != part.inNilMap {
			f.maps = append(f.maps, mapChange{route: to[:len(to)-1], wasNil: s.nilMap, isNil: part.inNilMap})
		}
		if old != part.at { // or else neither has the entry
			f.part = *part
			diff(everything, part.reach, part.t, old, part.at, f.opens, f.add)
		}
		return f.err
	})
	return f.changes, err
}

// isOriginal reports whether d's second pointer, slice or map is still the one
// that the first was copied from. Another may be shared, and must not be written to.
func (f *finder) isOriginal(d difference) bool { return f.origins[d.A.Deref()] == d.B.Deref() }

// opens goes as deep as it safely can, so that what has not changed is not touched.
func (f *finder) opens(d difference) bool {
	switch t := d.Type; {
	case t.Kind == core.Struct:
		return !isForeignAndClosed(d.Reach, t) && !hasChangedLinks(d)
	case isLinked(d.Reach, t):
		return false
	case t.Kind == core.Interface:
		return d.Reach == core.ReachSaved
	case t.Kind == core.Map:
		f.noteMap(d)
		return true
	case t.IsList() && t.Elem.Flat:
		return false // for a patch that costs less than a leaf for each element
	}
	return d.Type.Kind == core.Array || f.isOriginal(d)
}

func (f *finder) noteMap(d difference) {
	m := mapChange{replaced: !f.isOriginal(d), wasNil: d.A.Deref().IsNil(), isNil: d.B.Deref().IsNil()}
	if m.wasNil != m.isNil || m.replaced && !everything.Equal(d.Reach, d.Type, d.A, d.B) {
		var err error
		m.route, err = f.part.routeTo(f.prefix, d.Path)
		f.err = cmp.Or(f.err, err)
		f.maps = append(f.maps, m)
	}
}

func (f *finder) add(d difference) {
	r, err := f.part.routeTo(f.prefix, d.Path)
	if err == errUnrecorded { // though a Serialize hook may save it
		return
	}
	f.err = cmp.Or(f.err, err)
	s := f.part.part(d.Reach, d.Type, d.B)
	var p patch
	switch t := d.Type; {
	case d.A.IsNil() || d.B.IsNil() || t.Marshaled() || d.Reach == core.ReachShared || isLinked(d.Reach, t):
		p, err = newValuePatch(s, d.A, r, &f.copier)
	case t.Kind == core.EventList:
		p = newEventPatch(mem.At[core.Event](d.A), mem.At[core.Event](d.B))
	case t.IsList() && t.Elem.Flat && d.canOpen() && (t.Kind == core.Array || f.isOriginal(d)):
		p = newElementsPatch(s, d.A)
	case t.Kind == core.Slice:
		p, err = newSplicePatch(s, d.A, &f.copier)
	default:
		p, err = newValuePatch(s, d.A, r, &f.copier)
	}
	f.leaves, f.err = append(f.leaves, leaf{route: r, patch: p}), cmp.Or(f.err, err)
}

// isForeignAndClosed reports whether t is another module's struct, whose unexported fields only make sense together.
func isForeignAndClosed(r core.Reach, t *core.Type) bool {
	return r.Of(t) == core.ReachForeign && len(t.Props) < len(t.Fields) && !t.HoldsMutex()
}
