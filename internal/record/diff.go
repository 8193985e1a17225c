package record

import (
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
)

// difference is a leaf in which two values differ. Its path and addresses are
// good only while it is being visited.
type difference struct {
	Path  prop.Path // from the values compared
	Reach core.Reach
	Type  *core.Type
	A, B  mem.Addr // nil for a map's entry that this side lacks
}

// maxOpened is the longest path that diff goes on from, so that paths cost no more than values.
const maxOpened = 64

// diff calls visit for each leaf in which the two values of type t and reach r
// differ: fields and elements in their order, and entries in the order of their keys.
//
// opens is asked about structs, arrays, maps, two slices of one length, and
// pointers and interfaces that lead to structs of one type. Anything else is a
// leaf, as is a value that is marshaled or shared, and a map with a key that
// can't be looked up, such as NaN. In a map that is opened, nil equals empty.
func diff(c prop.Comparer, r core.Reach, t *core.Type, a, b mem.Addr, opens func(difference) bool, visit func(difference)) {
	differ{c, opens, visit}.value(difference{Reach: r, Type: t, A: a, B: b})
}

type differ struct {
	prop.Comparer
	opens func(difference) bool
	visit func(difference)
}

func (x differ) value(d difference) {
	if d.A.IsNil() || d.B.IsNil() {
		x.visit(d)
		return
	}
	if mem.SameBytes(d.A, d.B, d.Type.Size) {
		return
	}
	if !x.open(d) && !x.Equal(d.Reach, d.Type, d.A, d.B) {
		x.visit(d)
	}
}

// open compares the parts of d's values, and reports false if it is a leaf instead.
func (x differ) open(d difference) bool {
	if !d.canOpen() || !x.opens(d) {
		return false
	}
	t, r := d.Type, d.Reach.Of(d.Type)
	switch t.Kind {
	case core.Struct:
		for i, f := range t.Fields {
			if x.Counts(t, f) {
				x.value(d.part(prop.Step{Name: f.Name, Index: i}, r.Field(t, f), f.Type, d.A.Add(f.Offset), d.B.Add(f.Offset)))
			}
		}
	case core.Array, core.Slice:
		a, n := t.Elements(d.A)
		b, _ := t.Elements(d.B)
		for i := range n {
			x.value(d.part(prop.Step{Index: i}, r, t.Elem, t.Elem.Index(a, i), t.Elem.Index(b, i)))
		}
	case core.Map:
		return x.openMap(d)
	case core.Pointer:
		return x.open(difference{Path: d.Path, Reach: r.Behind(t), Type: t.Elem, A: d.A.Deref(), B: d.B.Deref()})
	case core.Interface:
		held := t.Dynamic(d.A)
		a, b := held.Box(t.Value(d.A).Elem()), held.Box(t.Value(d.B).Elem())
		return x.open(difference{Path: d.Path, Reach: r.Held(held), Type: held, A: a, B: b})
	}
	return true
}

func (d difference) canOpen() bool {
	t := d.Type
	if t.Marshaled() || d.Reach == core.ReachShared || len(d.Path) >= maxOpened {
		return false
	}
	switch t.Kind {
	case core.Struct, core.Array, core.Map:
		return true
	case core.Slice:
		return d.A.Slice().Len == d.B.Slice().Len && d.A.Slice().Len > 0
	case core.Pointer:
		return t.Elem.Kind == core.Struct && !d.A.Deref().IsNil() && !d.B.Deref().IsNil()
	case core.Interface:
		held := t.Dynamic(d.A)
		return held != nil && held == t.Dynamic(d.B) && (held.Kind == core.Struct || held.Kind == core.Pointer)
	}
	return false
}

func (d difference) part(step prop.Step, r core.Reach, t *core.Type, a, b mem.Addr) difference {
	return difference{Path: append(d.Path, step), Reach: r, Type: t, A: a, B: b}
}

type entryPair struct{ key, a, b mem.Addr }

func (x differ) openMap(d difference) bool {
	t, r := d.Type, d.Reach.Of(d.Type)
	changed := x.changedEntries(r, t, d.A, d.B)
	if slices.ContainsFunc(changed, func(e entryPair) bool { return !t.Key.Value(e.key).Equal(t.Key.Value(e.key)) }) {
		return false
	}
	slices.SortFunc(changed, func(a, b entryPair) int { return prop.KeyOrder{}.Compare(t.Key, a.key, b.key) })
	for _, e := range changed {
		x.value(d.part(prop.Step{KeyType: t.Key, Key: e.key}, r, t.Elem, e.a, e.b))
	}
	return true
}

// changedEntries copies only the entries that differ, since in a large map those are few.
func (x differ) changedEntries(r core.Reach, t *core.Type, a, b mem.Addr) (changed []entryPair) {
	common := 0
	prop.MatchEntries(t, a, b, func(key, first, second mem.Addr) bool {
		if !second.IsNil() {
			common++
		}
		if second.IsNil() || !x.Equal(r, t.Elem, first, second) {
			changed = append(changed, entryPair{shallowCopy(t.Key, key), shallowCopy(t.Elem, first), shallowCopy(t.Elem, second)})
		}
		return true
	})
	if common == t.Value(b).Len() {
		return changed
	}
	prop.MatchEntries(t, b, a, func(key, second, first mem.Addr) bool {
		if first.IsNil() {
			changed = append(changed, entryPair{key: shallowCopy(t.Key, key), b: shallowCopy(t.Elem, second)})
		}
		return true
	})
	return changed
}

// shallowCopy copies the t at a, if there is one.
func shallowCopy(t *core.Type, a mem.Addr) mem.Addr {
	if a.IsNil() {
		return a
	}
	return t.Box(t.Value(a))
}
