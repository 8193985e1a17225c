package content

import (
	"math"
	"slices"

	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/internal/yamltree"
)

// Overrides are read without the prefab's values. Only a removal needs them, to tell whether it removes anything.

// hasRemoval reports whether a value may remove something from a map or a list.
func hasRemoval(n *node) (found bool) {
	n.Scalars(func(n *node) { found = found || n.IsWord(yamltree.Removed) || n.IsWord(keyRemove) })
	return found
}

// prefabsValue returns a property of the prefab's object that obj changes, or nil if that is not known.
// Its references are numbered as the text's, if the text has named their targets by now.
func (r *reader) prefabsValue(obj *object, name string) *wire.Value {
	in := r.instanceOf(obj)
	r.listMembers(in)
	if in.members == nil {
		return nil
	}
	m := &in.members[0]
	if obj.instance != nil {
		m = in.byID[in.idOf(within(in.root.path, obj.path))]
	}
	if m == nil || m.Class.Placeholder != nil {
		return nil
	}
	props := m.Values(func(id, path string) int32 { return r.numberOf(in, id, path) })
	at := slices.IndexFunc(props, func(p wire.Entry) bool { return p.Name == name })
	if at < 0 {
		return nil
	}
	return &props[at].Value
}

// numberOf returns the text's number for a prefab's reference, or one that the text has for nothing.
func (r *reader) numberOf(in *instance, id, path string) int32 {
	row, isNamed := in.stubs[id]
	switch {
	case path != "":
		at := slices.IndexFunc(r.tables.Imports, func(written string) bool { return r.Config.Redirects.Path(written) == path })
		row, isNamed = int32(-1-at), at >= 0
	case id == in.members[0].ID:
		return in.Root
	}
	if !isNamed {
		return math.MaxInt32
	}
	return row
}

// checkRemovals reports what an override, which has been read as a t, removes from today in vain.
func (r *reader) checkRemovals(n *node, t *wire.Type, today wire.Value, holder string) {
	if n.Kind != yamltree.Mapping || t.Kind != today.Type.Kind {
		return
	}
	switch {
	case t.Kind == wire.Struct:
		r.eachField(n, t, func(i int, field *node) {
			if i < len(today.Items) {
				r.checkRemovals(field, t.Fields[i].Type, today.Items[i], holder+"."+t.Fields[i].Name)
			}
		})
	case t.Kind == wire.Array:
		elements := today.Elements()
		r.eachIndex(n, t, func(i int, element *node) { r.checkRemovals(element, t.Elem, elements[i], holder+indexStep(i)) })
	case t.Kind == wire.Map:
		entries := r.keyed(today)
		r.eachKey(n, t, func(key wire.Value, e entry) {
			switch value := *entries.at(key); {
			case value.Type != nil:
				r.checkRemovals(e.Value, t.Elem, value, holder+r.keyStep(key))
			case e.Value.IsWord(yamltree.Removed):
				r.noteNeedless(e.Key, holder, r.suggestKey(e.Key, today))
			default:
				r.checkRemovals(e.Value, t.Elem, r.zero(t.Elem), holder+r.keyStep(key))
			}
		})
	case takesEdits(t) && n.Get(keyRemove) != nil:
		r.checkRemovedElements(n, t, today, holder)
	}
}

func (r *reader) checkRemovedElements(edits *node, t *wire.Type, today wire.Value, holder string) {
	type identity struct {
		isNil  bool
		number uint64
		text   string // a binding's function, or a soft reference's path
	}
	identify := func(element []wire.Value) identity {
		v := element[0]
		if v.Type.Kind == wire.Interface && !v.Nil {
			v = v.Items[0]
		}
		return identity{v.Nil, v.Number, r.Config.Redirects.Path(string(element[len(element)-1].Data))}
	}
	has := map[identity]bool{}
	for element := range slices.Chunk(today.Items, stride(t)) {
		has[identify(element)] = true
	}
	removed, _ := r.edits(edits, t)
	for i, e := range edits.Get(keyRemove).Entries {
		id := identify(removed.Items[i*stride(t):][:stride(t)])
		row := int64(id.number)
		isReported := row >= 0 && r.rows[row].className == MissingClass // as an object that the prefab lacks
		if !has[id] && !isReported {
			r.noteNeedless(e.Value, holder, "")
		}
	}
}
