package content

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/internal/yamltree"
)

// The keys of an event's binding, and of a struct in an interface.
const (
	keyTo      = "to"
	keyCall    = "call"
	keyStruct  = "struct"
	keyPointer = "pointer"
)

// errUnknownField ends a reading by today's type. The value is then read by a type that is adapted to it.
var errUnknownField = errors.New("a field is unknown")

// whole reads a value that has no base.
func (r *reader) whole(n *node, t *wire.Type) wire.Value {
	if t.Kind == wire.Struct || t.Kind == wire.Array {
		r.charge(n, t)
		return r.value(n, r.zero(t))
	}
	return r.value(n, wire.Value{Type: t, Nil: true})
}

// charge counts the values that a few letters of text can stand for, since what it leaves out is filled in.
func (r *reader) charge(at *node, t *wire.Type) {
	const valueCost = 32
	r.spent += valueCost * r.weight(t)
	if limit := r.Config.Limits.Memory; r.spent > limit {
		r.fail(at, "%w", wire.TooCostly(limit))
	}
}

// value reads a value of base's type. What a struct, a map or an array leaves out is base's.
func (r *reader) value(n *node, base wire.Value) wire.Value {
	r.Pace.Tick()
	t := base.Type
	if isScalar(t) {
		return r.scalar(n, t)
	}
	if n.IsNull() && (t.CanBeNil() || t.Kind == wire.Soft || t.Kind == wire.Event) {
		return wire.Zero(t)
	}
	switch t.Kind {
	case wire.Object, wire.Weak:
		return r.reference(n, t)
	case wire.Soft, wire.Class, wire.Binary:
		return r.word(n, t)
	case wire.Struct:
		return r.structure(n, base)
	case wire.Array, wire.Slice:
		return r.list(n, base)
	case wire.Map:
		return r.mapping(n, base)
	case wire.Pointer:
		return r.pointer(n, t)
	case wire.Event:
		return r.event(n, t)
	}
	return r.held(n, t)
}

func (r *reader) expect(n *node, kind yamltree.Kind, t *wire.Type) {
	if n.Kind != kind {
		r.fail(n, "%v", misfit(n, t))
	}
}

func (r *reader) scalar(n *node, t *wire.Type) wire.Value {
	if t.Kind == wire.Enum && memberIndex(t, n.Value) < 0 {
		renamed := *n
		renamed.Value = r.Config.Redirects.Member([]string{t.Name}, n.Value)
		n = &renamed
	}
	v, err := parseScalar(n, t)
	if err != nil && r.isDuration(t) {
		v, err = parseDuration(n, t)
	}
	if err == nil && t.Kind == wire.Text {
		err = r.checkText(v)
	}
	if err != nil {
		r.fail(n, "%v", err)
	}
	return v
}

func (s *schema) isDuration(t *wire.Type) bool {
	goType := s.describer.GoTypes()[t]
	return goType != nil && goType.Go == reflect.TypeFor[time.Duration]()
}

// checkText asks a type's unmarshaler now, while the line is known.
func (r *reader) checkText(v wire.Value) error {
	goType := r.marshaled(v.Type)
	if goType == nil || !goType.CanUnmarshal(core.TextMarshaler) {
		return nil
	}
	return guarded(func() error { return goType.Unmarshal(goType.New(), core.TextMarshaler, slices.Clone(v.Data)) })
}

func (r *reader) word(n *node, t *wire.Type) wire.Value {
	r.expect(n, yamltree.Scalar, t)
	v := wire.Value{Type: t, Data: []byte(n.Value)}
	var err error
	switch {
	case t.Kind == wire.Class:
		err = core.CheckTypeName(n.Value)
		if err == nil && r.class(n.Value) == nil {
			r.unknownClassName(n)
		}
	case t.Kind == wire.Soft:
		err = checkAssetPath(n.Value)
	case !n.Binary:
		v.Data, err = r.fromText(t, v.Data)
	}
	if err != nil {
		r.fail(n, "%v", err)
	}
	return v
}

// checkAssetPath catches the likeliest slip. The store checks the rest.
func checkAssetPath(path string) error {
	if strings.HasSuffix(path, Extension) || strings.HasSuffix(path, ".marrow") || strings.Contains(path, `\`) {
		return fmt.Errorf("%s is a file's name; write a path such as /Items/Sword", text.Short(path))
	}
	return nil
}

// fieldIndex finds a struct's field by its name, or by one that it had. It returns -1 if there is none.
func (s *schema) fieldIndex(t *wire.Type, name string) int {
	index := func(name string) int {
		return slices.IndexFunc(t.Fields, func(f wire.Field) bool { return f.Name == name })
	}
	if at := index(name); at >= 0 {
		return at
	}
	if f := s.field(t, name); f != nil {
		return index(f.Name)
	}
	return -1
}

// eachField visits the fields that n names, and returns its named values.
func (r *reader) eachField(n *node, t *wire.Type, visit func(index int, value *node)) (named *node) {
	if !n.IsNull() {
		r.expect(n, yamltree.Mapping, t)
	}
	for _, e := range r.entriesOf(n, "a struct") {
		switch at := r.fieldIndex(t, e.Key.Value); {
		case e.Key.Value == keyValues && t.Hooked:
			named = e.Value
		case at < 0:
			r.fail(e.Key, "%w", errUnknownField)
		default:
			visit(at, e.Value)
		}
	}
	return named
}

// cloneFields returns a copy of a struct's fields, which lasts until the next object is read.
func (r *reader) cloneFields(v wire.Value) []wire.Value {
	start := len(r.fieldRoom)
	r.fieldRoom = append(r.fieldRoom, v.Items...)
	return slices.Clip(r.fieldRoom[start:])
}

func (r *reader) structure(n *node, base wire.Value) wire.Value {
	v := wire.Value{Type: base.Type, Items: r.cloneFields(base)}
	named := r.eachField(n, v.Type, func(i int, field *node) { v.Items[i] = r.value(field, base.Items[i]) })
	v.Named = r.namedValues(named)
	return v
}

// namedValues reads what a Serialize hook wrote. n may be nil.
func (r *reader) namedValues(n *node) (named []wire.Entry) {
	for _, e := range r.entriesOf(n, keyValues) {
		if e.Value.IsWord(yamltree.Removed) {
			continue
		}
		r.doubt(e.Key, cmp.Or(r.property, e.Key.Value))
		value := e.Value.Get(keyValue)
		var t *wire.Type
		if spelt := e.Value.Get(keyType); spelt != nil && value != nil {
			t = r.readType(spelt, spelt, nil)
		} else {
			value, t = e.Value, r.infer([]*node{e.Value})
		}
		var v wire.Value
		r.adapting(value, t, func(t *wire.Type) { v = r.whole(value, t) })
		named = append(named, wire.Entry{Prop: wire.NamedValue, Name: e.Key.Value, Value: v})
	}
	return named
}

func isBytes(t *wire.Type) bool { return t.Elem.Kind == wire.Uint && t.Elem.Bits == 8 }

func (r *reader) list(n *node, base wire.Value) wire.Value {
	t := base.Type
	v, length := wire.Value{Type: t}, len(n.Entries)
	switch {
	case n.Binary && isBytes(t):
		v.Data, length = []byte(n.Value), len(n.Value)
	case n.Kind == yamltree.Mapping && t.Kind == wire.Array:
		v.Items = slices.Clone(base.Elements())
		r.eachIndex(n, t, func(i int, element *node) { v.Items[i] = r.value(element, v.Items[i]) })
		return v
	case n.Get(keyAdd) != nil || n.Get(keyRemove) != nil:
		r.fail(n, "add and remove are for a prefab's list of objects; write this list whole, such as [a, b]")
	default:
		r.expect(n, yamltree.List, t)
		v.Items = make([]wire.Value, length)
		for i, e := range n.Entries {
			v.Items[i] = r.whole(e.Value, t.Elem)
		}
	}
	if t.Kind == wire.Array && length != t.Len {
		r.fail(n, "want %s, and there are %d", text.Count(t.Len, "element"), length)
	}
	return v
}

// eachIndex visits the elements that a mapping such as {2: x} gives of an array.
func (r *reader) eachIndex(n *node, t *wire.Type, visit func(index int, value *node)) {
	for _, e := range r.entriesOf(n, "an array") {
		i := r.setting(e.Key, int32Type)
		if i < 0 || i >= t.Len {
			r.fail(e.Key, "the array's indices are 0 to %d", t.Len-1)
		}
		visit(i, e.Value)
	}
}

// A keyedValues is a map while it is being changed.
type keyedValues struct {
	r     *reader
	items []wire.Value // keys and values in turn; a removed value has no type
	index map[string]int
}

func (r *reader) keyed(m wire.Value) *keyedValues {
	k := &keyedValues{r, slices.Clone(m.Items), map[string]int{}}
	for i := 0; i < len(k.items); i += 2 {
		k.index[r.encoded(k.items[i])] = i + 1
	}
	return k
}

// encoded returns a text that is the same for equal values.
func (r *reader) encoded(v wire.Value) string { return string(r.tables.AppendValue(nil, v)) }

// at returns the place of a key's value, which has no type if the key is new.
func (k *keyedValues) at(key wire.Value) *wire.Value {
	encoded := k.r.encoded(key)
	if k.index[encoded] == 0 {
		k.items = append(k.items, key, wire.Value{})
		k.index[encoded] = len(k.items) - 1
	}
	return &k.items[k.index[encoded]]
}

func (k *keyedValues) value(t *wire.Type) wire.Value {
	v := wire.Value{Type: t}
	for pair := range slices.Chunk(k.items, 2) {
		if pair[1].Type != nil {
			v.Items = append(v.Items, pair...)
		}
	}
	return v
}

// eachKey visits a map's entries, and refuses two spellings of one key.
func (r *reader) eachKey(n *node, t *wire.Type, visit func(key wire.Value, e entry)) {
	r.expect(n, yamltree.Mapping, t)
	seen := make(map[string]*node, len(n.Entries))
	for _, e := range n.Entries {
		if e.Value.Missing {
			r.fail(e.Key, "%s", loneKeyMistake(e.Key))
		}
		key := r.whole(e.Key, t.Key)
		encoded := r.encoded(key)
		if first := seen[encoded]; first != nil {
			r.fail(e.Key, "the key %s is here twice, also at line %d", text.Short(e.Key.String()), first.Line)
		}
		seen[encoded] = e.Key
		visit(key, e)
	}
}

func (r *reader) mapping(n *node, base wire.Value) wire.Value {
	t, m := base.Type, r.keyed(base)
	r.eachKey(n, t, func(key wire.Value, e entry) {
		switch place := m.at(key); {
		case e.Value.IsWord(yamltree.Removed):
			if place.Type == nil {
				r.noteNeedlessKey(e.Key, base)
			}
			*place = wire.Value{}
		case place.Type == nil:
			*place = r.whole(e.Value, t.Elem)
		default:
			*place = r.value(e.Value, *place)
		}
	})
	return m.value(t)
}

// noteNeedlessKey is for a default's map. A save drops such a line.
func (r *reader) noteNeedlessKey(key *node, m wire.Value) {
	hint := r.suggestKey(key, m)
	r.noteNeedless(key, "the default of "+codec.Join(r.owner, r.property), hint)
	if hint != "" && !r.mayMigrate {
		r.skip(key, "there is no %s to remove%s", text.Short(key.Value), hint)
	}
}

// isWrapped reports whether a pointer's value stands in a list of one, so that a pointer to nil is not nil.
func isWrapped(pointer *wire.Type) bool { return pointer.Elem.CanBeNil() }

func (r *reader) pointer(n *node, t *wire.Type) wire.Value {
	if isWrapped(t) {
		if n.Kind != yamltree.List || len(n.Entries) != 1 {
			r.fail(n, "want null, or what the pointer leads to in a list of one")
		}
		n = n.Entries[0].Value
	}
	return wire.Value{Type: t, Items: []wire.Value{r.whole(n, t.Elem)}}
}

func (r *reader) event(n *node, t *wire.Type) wire.Value {
	r.expect(n, yamltree.List, t)
	v := wire.Value{Type: t}
	for _, e := range n.Entries {
		r.expect(e.Value, yamltree.Mapping, t)
		r.allowKeys(e.Value, "a binding", keyTo, keyCall)
		listener, function := e.Value.Get(keyTo), e.Value.Get(keyCall)
		if listener == nil || listener.IsNull() || function == nil {
			r.fail(e.Value, "a binding needs both to and call")
		}
		v.Items = append(v.Items, r.reference(listener, wire.Listener), r.scalar(function, wire.FunctionName))
		r.checkFunction(v.Items[len(v.Items)-2], function)
	}
	return v
}

// held reads an interface: an object's path, or a struct with its registered name.
func (r *reader) held(n *node, t *wire.Type) wire.Value {
	if n.Kind == yamltree.Scalar {
		return wire.Value{Type: t, Items: []wire.Value{r.reference(n, wire.AnyObject)}}
	}
	key := keyStruct
	if n.Get(keyPointer) != nil {
		key = keyPointer
	}
	name := n.Get(key)
	if name == nil {
		r.fail(n, "want an object's path, or a struct such as {struct: game.Fire, Damage: 3}")
	}
	named := r.registered(name.Value)
	if named == nil || named.Named() == nil {
		var names []string
		for _, s := range core.Structs() {
			names = append(names, s.Name)
		}
		r.fail(name, "no struct is registered as %s%s", describe(name), text.Suggest(name.Value, names))
	}
	var v wire.Value
	switch value := n.Get(keyValue); {
	case key == keyPointer && value != nil && value.IsNull():
		r.allowKeys(n, "a nil pointer", key, keyValue)
		return wire.Value{Type: t, Items: []wire.Value{wire.Zero(r.pointerTo(named))}}
	case named.Kind == wire.Struct:
		fields := r.heldFields(n, name)
		r.adapting(fields, named, func(t *wire.Type) { v = r.whole(fields, t) })
	case value == nil:
		r.fail(n, "%s needs a value", name.Value)
	default:
		r.allowKeys(n, name.Value, key, keyValue)
		v = r.whole(value, named)
	}
	if key == keyPointer {
		v = wire.Value{Type: r.pointerTo(v.Type), Items: []wire.Value{v}}
	}
	return wire.Value{Type: t, Items: []wire.Value{v}}
}

// heldFields returns n without the entry that names its struct. It is the same node at each call.
func (r *reader) heldFields(n, name *node) *node {
	if r.fieldsOf[n] == nil {
		r.fieldsOf[n] = n.With(slices.DeleteFunc(slices.Clone(n.Entries), func(e entry) bool { return e.Value == name }))
	}
	return r.fieldsOf[n]
}

func (r *reader) pointerTo(t *wire.Type) *wire.Type {
	if r.pointers[t] == nil {
		r.pointers[t] = &wire.Type{Kind: wire.Pointer, Elem: t}
	}
	return r.pointers[t]
}
