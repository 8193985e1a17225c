package content

import (
	"errors"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/internal/yamltree"
)

// A text may have been written for classes that have since changed. What has
// no place in today's types is given a type by its looks, so that the loader
// reports it, and a migration can read it, as they would for a binary file.

// attempt returns the error that read raised.
func attempt(read func()) (err error) {
	defer wire.Catch(&err)
	read()
	return nil
}

// adapting calls read with t, and if n does not fit that for a reason that may
// be a change to the program, once more with a type that it fits.
func (r *reader) adapting(n *node, t *wire.Type, read func(*wire.Type)) {
	// Values lie inside each other, so without this the tries would double at each level.
	if adapted := r.adapted[n]; adapted != nil {
		read(adapted)
		return
	}
	err := attempt(func() { read(t) })
	if err == nil {
		return
	}
	if !errors.Is(err, errUnknownField) && !r.mayMigrate {
		wire.Fail(err)
	}
	r.adapted[n] = r.adapt(t, []*node{n})
	if r.mayMigrate {
		r.doubt(n, r.property)
	}
	read(r.adapted[n])
}

// adapt returns t, or a copy that has room for all that the nodes say.
func (r *reader) adapt(t *wire.Type, nodes []*node) *wire.Type {
	if t.CanBeNil() || t.Kind == wire.Struct {
		nodes = slices.DeleteFunc(slices.Clone(nodes), (*node).IsNull)
	}
	allAre := func(kind yamltree.Kind) bool {
		return !slices.ContainsFunc(nodes, func(n *node) bool { return n.Kind != kind })
	}
	adapted := *t
	switch {
	case len(nodes) == 0:
	case t.Kind == wire.Struct && allAre(yamltree.Mapping):
		adapted.Fields = r.adaptFields(t, nodes)
	case t.Kind == wire.Pointer && !isWrapped(t):
		adapted.Elem = r.adapt(t.Elem, nodes)
	case (t.Kind == wire.Slice || t.Kind == wire.Array || t.Kind == wire.Pointer) && allAre(yamltree.List):
		adapted.Elem = r.adapt(t.Elem, valuesIn(nodes))
		if t.Kind == wire.Array && r.mayMigrate {
			adapted.Len = len(nodes[0].Entries)
		}
	case (t.Kind == wire.Map || t.Kind == wire.Array) && allAre(yamltree.Mapping):
		adapted.Elem = r.adapt(t.Elem, valuesIn(nodes))
	case r.mayMigrate && slices.ContainsFunc(nodes, func(n *node) bool { return r.isMisfit(n, t) }):
		return r.infer(nodes)
	}
	if adapted.Elem == t.Elem && adapted.Len == t.Len && slices.Equal(adapted.Fields, t.Fields) {
		return t
	}
	return &adapted
}

// isMisfit reports whether n is of another type than t, as opposed to wrong in another way.
func (r *reader) isMisfit(n *node, t *wire.Type) bool {
	switch t.Kind {
	case wire.Object, wire.Weak:
		return n.Kind != yamltree.Scalar
	case wire.Interface, wire.Event:
		return false
	case wire.Slice:
		return n.Kind == yamltree.Scalar && !n.Binary || n.Kind == yamltree.Mapping && !isEdits(n)
	}
	return attempt(func() { r.whole(n, t) }) != nil
}

// valuesIn returns the elements or the values of the nodes, but for removals.
func valuesIn(nodes []*node) (values []*node) {
	for _, n := range nodes {
		for _, e := range n.Entries {
			if e.Key == nil || !e.Value.IsWord(yamltree.Removed) {
				values = append(values, e.Value)
			}
		}
	}
	return values
}

// byKey gathers what several mappings have under each key. It returns the first of each key too.
func byKey(mappings []*node) (keys []*node, values map[string][]*node) {
	values = map[string][]*node{}
	for _, n := range mappings {
		for _, e := range n.Entries {
			if values[e.Key.Value] == nil {
				keys = append(keys, e.Key)
			}
			values[e.Key.Value] = append(values[e.Key.Value], e.Value)
		}
	}
	return keys, values
}

func (r *reader) adaptFields(t *wire.Type, mappings []*node) []wire.Field {
	fields := slices.Clone(t.Fields)
	keys, values := byKey(mappings)
	for _, key := range keys {
		name, nodes := key.Value, values[key.Value]
		switch at, deprecated := r.fieldIndex(t, name), r.field(t, name); {
		case key.Value == keyValues && t.Hooked:
		case at >= 0:
			fields[at] = wire.Field{Name: name, Type: r.adapt(t.Fields[at].Type, nodes)}
		case deprecated != nil:
			fields = append(fields, wire.Field{Name: name, Type: r.adapt(r.describer.Type(deprecated.Type), nodes)})
		default:
			r.unknownName(key, t.String(), slices.DeleteFunc(fieldNames(t), func(name string) bool { return values[name] != nil }))
			fields = append(fields, wire.Field{Name: name, Type: r.infer(nodes)})
		}
	}
	return fields
}

// infer returns a type that all the nodes fit.
func (r *reader) infer(nodes []*node) *wire.Type {
	given := slices.DeleteFunc(slices.Clone(nodes), (*node).IsNull)
	if len(given) == 0 {
		return wire.AnyObject
	}
	if at := slices.IndexFunc(given, func(n *node) bool { return n.Kind != given[0].Kind }); at >= 0 {
		r.fail(given[at], "there is %s among values of another shape, and no property says what they should be", describe(given[at]))
	}
	var t *wire.Type
	switch given[0].Kind {
	case yamltree.Scalar:
		t = r.inferScalar(given)
	case yamltree.List:
		t = &wire.Type{Kind: wire.Slice, Elem: r.infer(valuesIn(given))}
	default:
		t = r.inferMapping(given)
	}
	if len(given) < len(nodes) && !t.CanBeNil() {
		return r.pointerTo(t)
	}
	return t
}

func (r *reader) inferScalar(nodes []*node) *wire.Type {
	if !slices.ContainsFunc(nodes, func(n *node) bool { return !r.looksLikeReference(n) }) {
		return wire.AnyObject
	}
	return inferWord(nodes...)
}

func (r *reader) looksLikeReference(n *node) bool {
	return !n.Quoted && (n.Value == rootPath || r.byPath[n.Value] != nil)
}

func inferWord(nodes ...*node) *wire.Type {
	for _, t := range []*wire.Type{boolType, int64Type, floatType} {
		misfits := slices.ContainsFunc(nodes, func(n *node) bool {
			_, err := parseScalar(n, t)
			return n.Quoted || err != nil || t == int64Type && strings.Contains(n.Value, ".")
		})
		if !misfits {
			return t
		}
	}
	return stringType
}

// maxInferredFields is where a mapping is taken for a map, whatever its keys.
const maxInferredFields = 64

// inferMapping takes keys with capitals for a struct's fields.
func (r *reader) inferMapping(mappings []*node) *wire.Type {
	keys, values := byKey(mappings)
	all := valuesIn(mappings)
	mixed := slices.ContainsFunc(all, func(n *node) bool { return n.Kind != all[0].Kind })
	if len(keys) == 0 || len(keys) > maxInferredFields || !mixed && !slices.ContainsFunc(keys, hasCapital) {
		return &wire.Type{Kind: wire.Map, Key: r.infer(keys), Elem: r.infer(all)}
	}
	t := &wire.Type{Kind: wire.Struct}
	for _, key := range keys {
		t.Fields = append(t.Fields, wire.Field{Name: key.Value, Type: r.infer(values[key.Value])})
	}
	return t
}

// rebase returns as much of a default as an adapted type can hold.
func (r *reader) rebase(v wire.Value, t *wire.Type) wire.Value {
	if v.Type == t {
		return v
	}
	rebased := r.zero(t)
	switch {
	case v.Type.Kind != t.Kind || v.Nil:
	case t.Kind == wire.Struct && v.Type.Name == t.Name:
		rebased.Items = slices.Clone(rebased.Items)
		for i := range min(len(v.Items), len(t.Fields)) {
			rebased.Items[i] = r.rebase(v.Items[i], t.Fields[i].Type)
		}
	case t.Kind == wire.Map && t.Key == v.Type.Key:
		rebased = wire.Value{Type: t, Items: slices.Clone(v.Items)}
		for i := 1; i < len(v.Items); i += 2 {
			rebased.Items[i] = r.rebase(v.Items[i], t.Elem)
		}
	}
	return rebased
}
