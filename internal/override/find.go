package override

import (
	"slices"

	"github.com/marrow/marrow/internal/wire"
)

// Lists returns, by path, a record's lists that take edits and are not pinned.
// The caller may assign to them, since the record gets its own copy of all that they are inside.
func (r *Rules) Lists(record Record) map[string]*wire.Value {
	lists, top := listsByPath{}, r.top(true)
	for tag := range record.Props {
		lists.find(top.field(record.Props[tag].Name), &record.Props[tag].Value)
	}
	return lists
}

type listsByPath map[string]*wire.Value

func (l listsByPath) find(at place, v *wire.Value) {
	switch kind := v.Type.Kind; {
	case at.isPinned():
	case TakesEdits(v):
		l[at.path] = v
	case kind == wire.Struct:
		v.Items = slices.Clone(v.Items)
		for i, f := range v.Type.Fields {
			l.find(at.field(f.Name), &v.Items[i])
		}
	case kind == wire.Array && !v.Type.Elem.IsScalar():
		v.Items = slices.Clone(v.Items)
		for i := range v.Items {
			l.find(at.index(i), &v.Items[i])
		}
	case kind == wire.Map && !v.Type.Elem.IsScalar():
		v.Items = slices.Clone(v.Items)
		for i := 0; i < len(v.Items); i += 2 {
			if inner, hasPath := at.key(&v.Items[i]); hasPath {
				l.find(inner, &v.Items[i+1])
			}
		}
	}
}
