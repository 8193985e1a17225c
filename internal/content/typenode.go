package content

import (
	"slices"
	"strconv"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/internal/yamltree"
)

// No class declares the values that a Serialize hook writes, so the text gives
// each its type: a word such as int32 or a registered name, or a mapping such as
// {slice: int32}, {array: T, len: 3}, {map: T, key: K}, {pointer: T},
// {struct: {X: T}, name: N}, {enum: {Red: 0}, of: T, name: N}, {binary: N} or
// {text: N}. In a type that leads back to itself, {up: 2} is the one two levels out.
const (
	keyType   = "type"
	keyValue  = "value"
	keyKey    = "key"
	keyLen    = "len"
	keyOf     = "of"
	keyHooked = "hooked"
	keyUp     = "up"

	// maxArray bounds the values that a type in a text can ask for without writing them.
	maxArray = 1 << 16
)

var wordTypes = func() map[string]*wire.Type {
	types := map[string]*wire.Type{"float32": {Kind: wire.Float, Bits: 32}, "float64": floatType}
	for _, kind := range []wire.Kind{wire.Bool, wire.String, wire.Object, wire.Weak, wire.Soft, wire.Interface, wire.Class, wire.Event} {
		types[wire.KindNames[kind]] = &wire.Type{Kind: kind}
	}
	for bits := 8; bits <= 64; bits *= 2 {
		types["int"+strconv.Itoa(bits)] = &wire.Type{Kind: wire.Int, Bits: bits}
		types["uint"+strconv.Itoa(bits)] = &wire.Type{Kind: wire.Uint, Bits: bits}
	}
	return types
}()

// registered returns the struct or enum that has a name today, or nil.
func (s *schema) registered(name string) *wire.Type {
	if named := core.FindStruct(s.Config.Redirects.Struct(name)); named != nil {
		return s.describer.Type(named.Type)
	}
	if enum := core.FindEnum(s.Config.Redirects.Enum(name)); enum != nil {
		return s.describer.Type(enum.Type)
	}
	return nil
}

// typeNode spells t, which is inside the outer types.
func (s *schema) typeNode(t *wire.Type, outer []*wire.Type) *node {
	kind := wire.KindNames[t.Kind]
	if at := slices.Index(outer, t); at >= 0 {
		return yamltree.NewMapping(yamltree.Pair(keyUp, number(len(outer)-at)))
	}
	if today := s.registered(t.Name); today != nil && today.Equal(t) {
		return yamltree.Text(t.Name)
	}
	inner := func(of *wire.Type) *node { return s.typeNode(of, append(outer, t)) }
	n := yamltree.NewMapping()
	add := func(key string, value *node) { n.Entries = append(n.Entries, yamltree.Pair(key, value)) }
	switch t.Kind {
	case wire.Int, wire.Uint, wire.Float:
		return yamltree.Word(t.String())
	case wire.Slice, wire.Pointer:
		add(kind, inner(t.Elem))
	case wire.Array:
		add(kind, inner(t.Elem))
		add(keyLen, number(t.Len))
	case wire.Map:
		add(kind, inner(t.Elem))
		add(keyKey, inner(t.Key))
	case wire.Binary, wire.Text:
		add(kind, yamltree.Text(t.Name))
	case wire.Struct:
		fields := yamltree.NewMapping()
		for _, f := range t.Fields {
			fields.Entries = append(fields.Entries, yamltree.Pair(f.Name, inner(f.Type)))
		}
		add(kind, fields)
		add(keyName, yamltree.Text(t.Name))
		if t.Hooked {
			add(keyHooked, yamltree.Word("true"))
		}
	case wire.Enum:
		members := yamltree.NewMapping()
		for _, m := range t.Members {
			members.Entries = append(members.Entries, entry{Key: yamltree.Text(m.Name), Value: yamltree.Word(strconv.FormatInt(m.Value, 10))})
		}
		add(kind, members)
		add(keyOf, inner(t.Elem))
		add(keyName, yamltree.Text(t.Name))
	default:
		return yamltree.Word(kind)
	}
	return n
}

// readType reads what typeNode wrote. at is the nearest node, for a part that is missing.
func (r *reader) readType(n, at *node, outer []*wire.Type) *wire.Type {
	switch {
	case n == nil:
		r.fail(at, "a part of the type is missing")
	case wordTypes[n.Value] != nil:
		return wordTypes[n.Value]
	case n.Kind == yamltree.Scalar && r.registered(n.Value) != nil:
		return r.registered(n.Value)
	case n.Get(keyUp) != nil:
		return r.outerType(n.Get(keyUp), outer)
	}
	for _, e := range n.Entries {
		if e.Key == nil {
			break
		}
		if kind := slices.Index(wire.KindNames, e.Key.Value); kind >= 0 {
			return r.readComposite(&wire.Type{Kind: wire.Kind(kind), Name: valueOf(n.Get(keyName))}, n, e.Value, outer)
		}
	}
	r.fail(n, "%s is no type, such as int32 or {slice: string}", describe(n))
	return nil
}

// outerType refuses a type that holds itself with no pointer, slice or map between.
func (r *reader) outerType(levels *node, outer []*wire.Type) *wire.Type {
	at := len(outer) - r.setting(levels, int32Type)
	if at < 0 || at >= len(outer) || !slices.ContainsFunc(outer[at:], (*wire.Type).CanBeNil) {
		r.fail(levels, "no type can hold the one %s levels up", text.Short(levels.Value))
	}
	return outer[at]
}

func (r *reader) readComposite(t *wire.Type, n, content *node, outer []*wire.Type) *wire.Type {
	inner := func(part *node) *wire.Type { return r.readType(part, n, append(outer, t)) }
	switch t.Kind {
	case wire.Slice, wire.Pointer:
		t.Elem = inner(content)
	case wire.Array:
		t.Elem, t.Len = inner(content), r.setting(n.Get(keyLen), int32Type)
		if t.Len < 0 || t.Len > maxArray {
			r.fail(n, "%w: an array under values has at most %d elements", wire.ErrLimit, maxArray)
		}
	case wire.Map:
		t.Elem, t.Key = inner(content), inner(n.Get(keyKey))
	case wire.Binary, wire.Text:
		t.Name = content.Value
	case wire.Struct:
		for _, e := range r.entriesOf(content, "a struct") {
			t.Fields = append(t.Fields, wire.Field{Name: e.Key.Value, Type: inner(e.Value)})
		}
		t.Hooked = r.setting(n.Get(keyHooked), boolType) != 0
	case wire.Enum:
		for _, e := range r.entriesOf(content, "an enum") {
			value, err := parseScalar(e.Value, int64Type)
			if err != nil {
				r.fail(e.Value, "%v", err)
			}
			t.Members = append(t.Members, wire.Member{Name: e.Key.Value, Value: int64(value.Number)})
		}
		t.Elem = inner(n.Get(keyOf))
	default:
		r.fail(n, "write the type %s as one word", wire.KindNames[t.Kind])
	}
	if !t.IsWhole() {
		r.fail(n, "this is no proper %s", wire.KindNames[t.Kind])
	}
	if r.weight(t) > maxArray*16 {
		r.fail(n, "%w: the type is too large", wire.ErrLimit)
	}
	return t
}

// weight returns how many values the zero value of t has.
func (r *reader) weight(t *wire.Type) int64 {
	if known := r.weights[t]; known > 0 {
		return known
	}
	total := int64(1)
	if t.Kind == wire.Array && t.Elem != nil {
		total += int64(t.Len) * r.weight(t.Elem)
	}
	for _, f := range t.Fields {
		total += r.weight(f.Type)
	}
	r.weights[t] = total
	return total
}
