package content

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/internal/yamltree"
)

// Each function here gets old, the node that the text had for the value, or
// nil. It returns old itself if that still says the value, and keeps what it can of it otherwise.

// longBytes is where a list of bytes is written in base64.
const longBytes = 32

// whole writes a value that has no base.
func (w *writer) whole(v wire.Value, old *node) *node {
	if v.Type.Kind == wire.Struct || v.Type.Kind == wire.Array {
		return w.value(v, w.zero(v.Type), old)
	}
	return w.value(v, wire.Value{Type: v.Type, Nil: true}, old)
}

// value writes v. A struct or a map names only what differs from base, and what old names.
func (w *writer) value(v, base wire.Value, old *node) *node {
	t := v.Type
	isEmpty := t.Kind == wire.Soft && len(v.Data) == 0 || t.Kind == wire.Event && len(v.Items) == 0
	switch {
	case (v.Nil || isEmpty) && old != nil && old.IsNull():
		return old
	case v.Nil:
		return yamltree.Null()
	case isScalar(t) && spells(old, v):
		return old
	case isScalar(t):
		return cmp.Or(asDuration(v, old), scalarNode(v))
	}
	switch t.Kind {
	case wire.Object, wire.Weak:
		return w.reference(v, old)
	case wire.Soft, wire.Class:
		return textNode(string(v.Data), old)
	case wire.Binary:
		return w.binary(v, old)
	case wire.Struct:
		return yamltree.Arrange(old, w.fields(v, base, old))
	case wire.Array, wire.Slice:
		return w.list(v, base, old)
	case wire.Map:
		return w.mapping(v, base, old)
	case wire.Pointer:
		return w.pointer(v, old)
	case wire.Event:
		return w.event(v, old)
	}
	return w.held(v.Items[0], old)
}

// textNode writes text that must not be taken for null.
func textNode(value string, old *node) *node {
	if old != nil && old.Kind == yamltree.Scalar && old.Value == value && !old.IsNull() {
		return old
	}
	if value == rootPath {
		return yamltree.Word(value)
	}
	return yamltree.Text(value)
}

func (w *writer) reference(v wire.Value, old *node) *node {
	switch ref := int64(v.Number); {
	case v.Nil:
		return yamltree.Null()
	case ref >= 0:
		return textNode(w.pathOf(int32(ref)), old)
	case !strings.HasPrefix(w.file.Imports[-1-ref], "/"):
		wire.Fail(fmt.Errorf("a text can't refer to %s, which is outside it and in no asset", w.file.Imports[-1-ref]))
	}
	return textNode(w.file.Imports[-1-int64(v.Number)], old)
}

func (w *writer) binary(v wire.Value, old *node) *node {
	if old != nil && old.Kind == yamltree.Scalar {
		had, err := []byte(old.Value), error(nil)
		if !old.Binary {
			had, err = w.fromText(v.Type, had)
		}
		if err == nil && string(had) == string(v.Data) {
			return old
		}
	}
	if written, ok := w.asText(v); ok && !yamltree.Text(string(written)).Binary {
		return yamltree.Text(string(written))
	}
	return yamltree.Bytes(v.Data)
}

// oldField returns the entry that old has for a field, under its name or an earlier one.
func (w *writer) oldField(old *node, t *wire.Type, name string) entry {
	if e := old.Find(name); e.Value != nil || old == nil || old.Kind != yamltree.Mapping {
		return e
	}
	for _, e := range old.Entries {
		if !slices.ContainsFunc(t.Fields, func(f wire.Field) bool { return f.Name == e.Key.Value }) {
			if f := w.field(t, e.Key.Value); f != nil && f.Name == name {
				return e
			}
		}
	}
	return entry{}
}

func (w *writer) fields(v, base wire.Value, old *node) (entries []entry) {
	for i, f := range v.Type.Fields {
		if had := w.oldField(old, v.Type, f.Name); had.Value != nil || !equal(v.Items[i], base.Items[i]) {
			entries = append(entries, had.Set(yamltree.Word(f.Name), w.value(v.Items[i], base.Items[i], had.Value)))
		}
	}
	return w.appendNamed(entries, v.Named, nil, old)
}

// appendNamed adds the key "values", if a Serialize hook wrote any or an instance removes any.
func (w *writer) appendNamed(entries []entry, named []wire.Entry, removed []string, outer *node) []entry {
	if len(named)+len(removed) == 0 {
		return entries
	}
	old := outer.Find(keyValues)
	var values []entry
	for _, e := range named {
		had := old.Value.Find(e.Name)
		values = append(values, had.Set(yamltree.Text(e.Name), w.namedValue(e.Value, had.Value)))
	}
	for _, name := range removed {
		had := old.Value.Find(name)
		values = append(values, had.Set(yamltree.Text(name), removedNode(had.Value)))
	}
	return append(entries, old.Set(yamltree.Word(keyValues), yamltree.Arrange(old.Value, values)))
}

func removedNode(old *node) *node {
	if old.IsWord(yamltree.Removed) {
		return old
	}
	return yamltree.Word(yamltree.Removed)
}

// namedValue leaves out the type where the value's looks give it.
func (w *writer) namedValue(v wire.Value, old *node) *node {
	hadType, hadValue := old.Find(keyType), old.Find(keyValue)
	if hadType.Value == nil && isScalar(v.Type) {
		n := w.whole(v, old)
		if v.Type.Kind == wire.String && !n.Quoted && n != old {
			n = &node{Value: n.Value, Quoted: true} // or it could be taken for an object's path
		}
		// A bare word that was written by hand is as good a number of any size.
		if inferWord(n).Equal(v.Type) || old != nil && inferWord(n).IsNumber() && v.Type.IsNumber() {
			return n
		}
	}
	return yamltree.Arrange(old, []entry{
		hadType.Set(yamltree.Word(keyType), yamltree.Update(hadType.Value, w.typeNode(v.Type, nil))),
		hadValue.Set(yamltree.Word(keyValue), w.whole(v, hadValue.Value)),
	})
}

func (w *writer) list(v, base wire.Value, old *node) *node {
	t := v.Type
	wasList, wasBinary := old != nil && old.Kind == yamltree.List, old != nil && old.Binary
	switch {
	case isBytes(t) && wasBinary && old.Value == string(v.Data):
		return old
	case isBytes(t) && (wasBinary || len(v.Data) > longBytes && !wasList):
		return yamltree.Bytes(v.Data)
	}
	elements := v.Elements()
	if t.Kind == wire.Array && old != nil && old.Kind == yamltree.Mapping {
		initial := base.Elements()
		return w.indexed(t, old, func(i int, had *node) *node {
			if had == nil && equal(elements[i], initial[i]) {
				return nil
			}
			return w.value(elements[i], initial[i], had)
		})
	}
	return w.elements(len(elements), t.Elem, old, func(i int, had *node) *node { return w.whole(elements[i], had) })
}

// elements writes a list of n elements of type t, and pairs them with old's.
func (w *writer) elements(n int, t *wire.Type, old *node, write func(i int, had *node) *node) *node {
	fresh := make([]*node, n)
	for i := range fresh {
		fresh[i] = write(i, nil)
	}
	list := yamltree.NewList(fresh...)
	if old == nil || old.Kind != yamltree.List {
		return list
	}
	identity := func(e entry) string { return w.identity(e.Value, t) }
	return old.WithElements(list.Entries, identity, func(had entry, i int) *node { return write(i, had.Value) })
}

// identity returns a text that is the same for the ways in which one value may be written.
func (w *writer) identity(n *node, t *wire.Type) string {
	switch {
	case t.CanBeNil() && n.IsNull():
		return ""
	case isScalar(t):
		v, err := parseScalar(n, t)
		if err != nil && t.Kind == wire.Int {
			v, err = parseDuration(n, t)
		}
		if err == nil {
			return "=" + scalarNode(v).Value
		}
	case t.Kind == wire.Struct && n.Kind == yamltree.Mapping:
		var parts strings.Builder
		for _, f := range t.Fields {
			if field := n.Get(f.Name); field != nil && !(isScalar(f.Type) && spells(field, w.zero(f.Type))) {
				fmt.Fprintf(&parts, "%s%q", f.Name, w.identity(field, f.Type))
			}
		}
		return parts.String()
	case n.Kind == yamltree.Scalar:
		return "=" + n.Value
	}
	return n.String()
}

// indexed writes some elements of an array, as {2: x}. write returns nil for one that is left out.
func (w *writer) indexed(t *wire.Type, old *node, write func(i int, had *node) *node) *node {
	had := w.byIdentity(old, int64Type)
	var entries []entry
	for i := range t.Len {
		e := had["="+strconv.Itoa(i)]
		if value := write(i, e.Value); value != nil {
			entries = append(entries, e.Set(number(i), value))
		}
	}
	return yamltree.Arrange(old, entries)
}

// byIdentity indexes the entries of a mapping whose keys are of type t.
func (w *writer) byIdentity(old *node, t *wire.Type) map[string]entry {
	if old == nil || old.Kind != yamltree.Mapping {
		return nil
	}
	entries := make(map[string]entry, len(old.Entries))
	for _, e := range old.Entries {
		entries[w.identity(e.Key, t)] = e
	}
	return entries
}

// entries writes a map. For each key of v or base, write gets the two values,
// either of which may be nil, and returns nil to leave the key out.
func (w *writer) entries(v, base wire.Value, old *node, write func(key wire.Value, value, initial *wire.Value, had *node) *node) *node {
	t := v.Type
	had, inBase, seen := w.byIdentity(old, t.Key), map[string]*wire.Value{}, map[string]bool{}
	identify := func(key wire.Value) string { return w.identity(w.whole(key, nil), t.Key) }
	for i := 0; i < len(base.Items); i += 2 {
		inBase[identify(base.Items[i])] = &base.Items[i+1]
	}
	var entries []entry
	add := func(id string, key wire.Value, value *wire.Value) {
		seen[id] = true
		if n := write(key, value, inBase[id], had[id].Value); n != nil {
			entries = append(entries, had[id].With(w.whole(key, had[id].Key), n))
		}
	}
	for i := 0; i < len(v.Items); i += 2 {
		id := identify(v.Items[i])
		if seen[id] {
			wire.Fail(fmt.Errorf("a map has two keys that are both written as %s", w.whole(v.Items[i], nil)))
		}
		add(id, v.Items[i], &v.Items[i+1])
	}
	for i := 0; i < len(base.Items); i += 2 {
		if id := identify(base.Items[i]); !seen[id] {
			add(id, base.Items[i], nil)
		}
	}
	return yamltree.Arrange(old, entries)
}

// entriesIn returns those of a mapping, and none for anything else.
func entriesIn(n *node) []entry {
	if n == nil || n.Kind != yamltree.Mapping {
		return nil
	}
	return n.Entries
}

func (w *writer) mapping(v, base wire.Value, old *node) *node {
	return w.entries(v, base, old, func(_ wire.Value, value, initial *wire.Value, had *node) *node {
		switch {
		case value == nil:
			return removedNode(had)
		case had.IsWord(yamltree.Removed):
			had = nil
		}
		switch {
		case initial == nil:
			return w.whole(*value, had)
		case had == nil && equal(*value, *initial):
			return nil
		}
		return w.value(*value, *initial, had)
	})
}

func (w *writer) pointer(v wire.Value, old *node) *node {
	if isWrapped(v.Type) {
		if old == nil || old.Kind != yamltree.List || len(old.Entries) != 1 {
			return yamltree.NewList(w.whole(v.Items[0], nil))
		}
		return old.With([]entry{old.Entries[0].With(nil, w.whole(v.Items[0], old.Entries[0].Value))})
	}
	if old != nil && old.IsNull() {
		old = nil
	}
	return w.whole(v.Items[0], old)
}

func (w *writer) event(v wire.Value, old *node) *node {
	return w.elements(len(v.Items)/2, v.Type, old, func(i int, had *node) *node {
		listener, function := had.Find(keyTo), had.Find(keyCall)
		return yamltree.Arrange(had, []entry{
			listener.Set(yamltree.Word(keyTo), w.reference(v.Items[2*i], listener.Value)),
			function.Set(yamltree.Word(keyCall), w.whole(v.Items[2*i+1], function.Value)),
		})
	})
}

// held writes what an interface holds.
func (w *writer) held(v wire.Value, old *node) *node {
	if v.Type.Kind == wire.Object {
		return w.reference(v, old)
	}
	key, name := keyStruct, v.Type.Named().Name
	w.registered(name) // so that its fields' types are known
	if v.Type.Kind == wire.Pointer {
		key = keyPointer
		if !v.Nil {
			v = v.Items[0]
		}
	}
	had := old.Find(key)
	entries := []entry{had.Set(yamltree.Word(key), textNode(name, had.Value))}
	if v.Type.Kind == wire.Struct {
		return yamltree.Arrange(old, append(entries, w.fields(v, w.zero(v.Type), old)...))
	}
	had = old.Find(keyValue)
	return yamltree.Arrange(old, append(entries, had.Set(yamltree.Word(keyValue), w.whole(v, had.Value))))
}
