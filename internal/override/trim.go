package override

import (
	"slices"

	"github.com/marrow/marrow/internal/wire"
)

// Up to these sizes a value is stored whole, so that a migration sees all of it.
const (
	smallProp = 1 << 10 // bytes
	smallMap  = 64      // entries
	smallList = 16      // elements
)

// Trim takes out of base and saved the large parts that are the same in both,
// which changes no merge. A property that need not be stored gets its value in defaults.
// Those with the tags in done are left alone.
func (r *Rules) Trim(base, saved, defaults Record, done []int) {
	top := r.top(false)
	for tag := range base.Props {
		if slices.Contains(done, tag) {
			continue
		}
		was, is := &base.Props[tag].Value, &saved.Props[tag].Value
		at := top.field(base.Props[tag].Name)
		if len(at.pins) > 0 || !Equal(was, is) {
			trim(at, was, is)
		} else if size(was) > smallProp {
			*was, *is = defaults.Props[tag].Value, defaults.Props[tag].Value
		}
	}
}

// trim replaces lists of items and never writes to one, since a class's defaults may share it.
func trim(at place, base, saved *wire.Value) {
	switch kind := base.Type.Kind; {
	case at.isPinned():
	case kind == wire.Struct:
		base.Items, saved.Items = slices.Clone(base.Items), slices.Clone(saved.Items)
		for i, f := range base.Type.Fields {
			trim(at.field(f.Name), &base.Items[i], &saved.Items[i])
		}
	case kind == wire.Array:
		base.Items, saved.Items = slices.Clone(base.Items), slices.Clone(saved.Items)
		for i := range min(len(base.Items), len(saved.Items)) {
			trim(at.index(i), &base.Items[i], &saved.Items[i])
		}
	case kind == wire.Map:
		trimEntries(at, base, saved)
	case len(base.Items) > smallList && TakesEdits(base, saved):
		trimList(base, saved)
	}
}

func trimEntries(at place, base, saved *wire.Value) {
	isLarge, entries := len(base.Items) > 2*smallMap, alignEntries(base, saved)
	base.Items, saved.Items = nil, nil
	for _, e := range entries {
		inner, _ := at.key(e.key)
		was, is := e.values[0], e.values[1]
		if isLarge && len(inner.pins) == 0 && isSame(was, is) {
			continue
		}
		if was != nil && is != nil {
			was, is = new(*was), new(*is)
			trim(inner, was, is)
		}
		if was != nil {
			base.Items = append(base.Items, *e.key, *was)
		}
		if is != nil {
			saved.Items = append(saved.Items, *e.key, *is)
		}
	}
}
