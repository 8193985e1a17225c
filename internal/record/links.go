package record

import (
	"reflect"
	"slices"

	"github.com/marrow/marrow/internal/core"
)

// Some values have parts that point to each other: a queue, a grid, a tree whose
// nodes know their parents. A part that went back alone would point to copies of
// the others, so such a value goes back whole.

// isLinked reports whether the parts of a value may point to each other.
func isLinked(r core.Reach, t *core.Type) bool {
	switch {
	case t.Flat || r == core.ReachShared:
		return false
	case r == core.ReachSaved:
		return hasBackPointers(t)
	}
	return isRecursive(t)
}

var isRecursive = core.PerType(func(t *core.Type) bool {
	return t.Reaches(everything.Fields, func(part *core.Type) bool {
		return part.HasElements() && part.Elem.Reaches(everything.Fields, is(part))
	})
})

// hasBackPointers reports whether a saved t has a struct with an unsaved pointer to itself or to what holds it.
var hasBackPointers = core.PerType(func(t *core.Type) bool {
	return t.Reaches((*core.Field).Loads, func(part *core.Type) bool {
		return !part.Marshaled() && slices.ContainsFunc(part.Fields, func(f *core.Field) bool { return pointsBack(part, f) })
	})
})

func pointsBack(holder *core.Type, f *core.Field) bool {
	if f.Loads() || f.IsConcurrent() || f.Flags&core.Shared != 0 {
		return false
	}
	return f.Type.Reaches(everything.Fields, func(t *core.Type) bool {
		if t.Kind == core.Interface {
			return t.Go.NumMethod() > 0 && reflect.PointerTo(holder.Go).Implements(t.Go)
		}
		return t.Kind == core.Pointer && t.Elem.Reaches((*core.Field).Loads, is(holder))
	})
}

func is(want *core.Type) func(*core.Type) bool {
	return func(t *core.Type) bool { return t == want }
}

// hasChangedLinks reports whether a struct has changed in fields that may lead
// into each other, as a queue's head and tail do, or back to the struct.
func hasChangedLinks(d difference) bool {
	t, r := d.Type, d.Reach.Of(d.Type)
	var links []*core.Field
	for _, f := range t.Fields {
		if isLinked(r.Field(t, f), f.Type) {
			links = append(links, f)
		}
	}
	if len(links) == 1 && r == core.ReachSaved && !isLinked(r, t) {
		return false // that field can go back alone
	}
	return slices.ContainsFunc(links, func(f *core.Field) bool {
		return !everything.Equal(r.Field(t, f), f.Type, d.A.Add(f.Offset), d.B.Add(f.Offset))
	})
}

// aroundLinks shortens a route that ends inside a linked value, so that it leads to all of that.
func (s spot) aroundLinks(r route) route {
	if !s.endsInLinks(r) {
		return r
	}
	for hops := range r {
		if s.endsInLinks(r[:hops]) {
			return r[:hops]
		}
	}
	return r
}

func (s spot) endsInLinks(r route) (linked bool) {
	_ = s.follow(r, func(end *spot) error { // the caller has just followed it
		linked = isLinked(end.reach, end.t)
		return nil
	})
	return linked
}
