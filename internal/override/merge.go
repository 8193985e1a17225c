package override

import (
	"slices"

	"github.com/marrow/marrow/internal/wire"
)

// Merge returns today's record with the overrides that lead from base to saved.
// The result shares values with all three.
func (r *Rules) Merge(today, base, saved Record) Record {
	top := r.top(false)
	merged := Record{slices.Clone(today.Props), mergeNamed(top, today.Named, base.Named, saved.Named)}
	for tag := range merged.Props {
		prop := &merged.Props[tag]
		at := top.field(prop.Name)
		if len(at.pins) > 0 || !Equal(&base.Props[tag].Value, &saved.Props[tag].Value) {
			prop.Value = merge(at, &prop.Value, &base.Props[tag].Value, &saved.Props[tag].Value)
		}
	}
	return merged
}

func merge(at place, today, base, saved *wire.Value) wire.Value {
	switch kind := saved.Type.Kind; {
	case at.isPinned():
		return *saved
	case kind == wire.Struct:
		merged := wire.Value{Type: saved.Type, Items: make([]wire.Value, len(saved.Items))}
		for i, f := range saved.Type.Fields {
			merged.Items[i] = merge(at.field(f.Name), &today.Items[i], &base.Items[i], &saved.Items[i])
		}
		merged.Named = mergeNamed(at, today.Named, base.Named, saved.Named)
		return merged
	case kind == wire.Array:
		merged, was, is := slices.Clone(today.Elements()), base.Elements(), saved.Elements()
		for i := range merged {
			merged[i] = merge(at.index(i), &merged[i], &was[i], &is[i])
		}
		return wire.Value{Type: saved.Type, Items: merged}
	case kind == wire.Map:
		return container(mergeEntries(at, today, base, saved), today, base, saved)
	case Equal(base, saved):
		return *today
	case TakesEdits(today, base, saved):
		return container(mergeList(today, base, saved), today, base, saved)
	}
	return *saved
}

// container returns a merged map or list. If it is empty, whether it is nil is merged too.
func container(items []wire.Value, today, base, saved *wire.Value) wire.Value {
	isNil := today.Nil
	if base.Nil != saved.Nil || len(today.Items) > 0 { // or else being empty is the prefab's doing
		isNil = saved.Nil
	}
	return wire.Value{Type: saved.Type, Items: items, Nil: isNil && len(items) == 0}
}

// choose merges a leaf that any version may lack.
func choose(at place, today, base, saved *wire.Value) *wire.Value {
	if !at.isPinned() && isSame(base, saved) {
		return today
	}
	return saved
}

func isSame(a, b *wire.Value) bool {
	if a == nil || b == nil {
		return a == b
	}
	return Equal(a, b)
}

func mergeNamed(at place, today, base, saved []wire.Entry) (merged []wire.Entry) {
	if len(today)+len(saved) == 0 {
		return nil
	}
	for _, e := range alignNamed(today, base, saved) {
		if value := choose(at.field(e.name), e.values[0], e.values[1], e.values[2]); value != nil {
			merged = append(merged, wire.Entry{Prop: wire.NamedValue, Name: e.name, Value: *value})
		}
	}
	return merged
}

func mergeEntries(at place, today, base, saved *wire.Value) (items []wire.Value) {
	entries := alignEntries(today, base, saved)
	slices.SortStableFunc(entries, func(a, b entry) int { return compareKeys(a.key, b.key) })
	for _, e := range entries {
		inner, _ := at.key(e.key)
		if value := mergeEntry(inner, e.values[0], e.values[1], e.values[2]); value != nil {
			items = append(items, *e.key, *value)
		}
	}
	return items
}

func mergeEntry(at place, today, base, saved *wire.Value) *wire.Value {
	if base == nil && len(at.pins) > 0 {
		base = saved // text has no base, and names the parts that it sets
	}
	switch {
	case today != nil && base != nil && saved != nil:
		return new(merge(at, today, base, saved))
	case saved != nil && len(at.pins) > 0:
		return saved
	}
	return choose(at, today, base, saved)
}
