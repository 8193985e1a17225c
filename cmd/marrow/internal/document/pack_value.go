package document

import (
	"slices"

	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
)

// value reads what dumper.value wrote.
func (p *packer) value(n *node, t *wire.Type) wire.Value {
	v := wire.Value{Type: t}
	if n.kind == jsonNull && canBeNil(t) {
		v.Nil = true
		return v
	}
	switch t.Kind {
	case wire.Bool:
		if p.bool(n) {
			v.Number = 1
		}
	case wire.Int, wire.Uint, wire.Float:
		v.Number = p.number(n, t)
	case wire.String, wire.Text, wire.Soft, wire.Class:
		v.Data = []byte(p.text(n))
	case wire.Binary:
		v.Data = p.binary(n, t)
	case wire.Enum:
		p.enum(n, &v)
	case wire.Object, wire.Weak:
		v.Number = uint64(p.reference(n, t))
	case wire.Event:
		v.Items = p.pairs(n, wire.Listener, wire.FunctionName)
	default:
		p.nesting++
		if p.nesting > maxNesting {
			p.fail(n, "the value has more than %d levels", maxNesting)
		}
		p.container(n, &v)
		p.nesting--
	}
	return v
}

func (p *packer) container(n *node, v *wire.Value) {
	switch t := v.Type; t.Kind {
	case wire.Array, wire.Slice:
		p.elements(n, v)
	case wire.Map:
		p.mapping(n, v)
	case wire.Struct:
		p.structure(n, v)
	case wire.Pointer:
		if canBeNil(t.Elem) {
			n = &p.tuple(n, 1, "[value], since it is behind a pointer")[0]
		}
		v.Items = []wire.Value{p.value(n, t.Elem)}
	case wire.Interface:
		if n.kind != jsonObject || n.find("import") != nil {
			v.Items = []wire.Value{p.value(n, wire.AnyObject)}
			return
		}
		v.Items = []wire.Value{p.typed(n)}
		if v.Items[0].Type.Named() == nil {
			p.fail(n, "an interface holds an object or a struct, not %s", text.A(text.Safe(v.Items[0].Type.String())))
		}
	}
}

func (p *packer) binary(n *node, t *wire.Type) []byte {
	if fresh := textuals[t.Name]; fresh != nil && n.kind == jsonString {
		data, err := binaryOf(fresh(), []byte(n.text))
		if err != nil {
			p.fail(n, "%s is no %s: %.200s", n.describe(), t.Name, text.Safe(err.Error()))
		}
		return data
	}
	if n.kind != jsonObject {
		p.fail(n, `want {"base64": "..."}, not %s`, n.describe())
	}
	return []byte(p.text(n))
}

func (p *packer) enum(n *node, v *wire.Value) {
	t := v.Type
	if n.kind != jsonNumber {
		v.Number = uint64(lookUp(&p.scanner, n, p.want(n, jsonString).text, p.indexes[t], "member", t.Name))
		return
	}
	number := p.number(n, t.Elem)
	if member := slices.IndexFunc(t.Members, func(m wire.Member) bool { return m.Value == int64(number) }); member >= 0 {
		v.Number = uint64(member)
	} else {
		v.Items = []wire.Value{{Type: wire.RawEnum, Number: number}}
	}
}

func (p *packer) reference(n *node, t *wire.Type) int {
	switch {
	case p.tables == nil:
		p.fail(n, "a default holds no object; want null")
	case n.kind == jsonString:
		target := p.labelled(n)
		p.noteReference(n, t, target)
		return int(target)
	case n.kind != jsonObject:
		p.fail(n, `want an object's label, {"import": "/Path"} or null, not %s`, n.describe())
	}
	p.fields(n, "import")
	path := p.text(p.need(n, "import"))
	if path == "" {
		p.fail(n, "the path is empty; want null for no object")
	}
	p.imported[path] = true
	return p.tables.Import(path)
}

func (p *packer) elements(n *node, v *wire.Value) {
	t := v.Type
	if isBytes(t) && n.kind != jsonList {
		v.Data = p.base64(n)
		return
	}
	items := p.want(n, jsonList).items
	if t.Kind == wire.Array && len(items) != t.Len {
		p.fail(n, "want %s, not %d", text.Count(t.Len, "element"), len(items))
	}
	if t.Packs(len(items)) {
		for i := range items {
			v.Data = wire.AppendPacked(v.Data, p.number(&items[i], t.Elem), t.Elem.Bits)
		}
		return
	}
	v.Items = make([]wire.Value, len(items))
	for i := range items {
		v.Items[i] = p.value(&items[i], t.Elem)
	}
}

func (p *packer) tuple(n *node, size int, form string) []node {
	if n.kind != jsonList || len(n.items) != size {
		p.fail(n, "want %s", form)
	}
	return n.items
}

func (p *packer) pairs(n *node, first, second *wire.Type) (items []wire.Value) {
	for i := range p.want(n, jsonList).items {
		pair := p.tuple(&n.items[i], 2, "a pair in square brackets")
		items = append(items, p.value(&pair[0], first), p.value(&pair[1], second))
	}
	return items
}

func (p *packer) mapping(n *node, v *wire.Value) {
	t := v.Type
	if t.Key.Kind == wire.String && n.kind != jsonList {
		for i, entry := range p.entries(n) {
			v.Items = append(v.Items, wire.Value{Type: t.Key, Data: []byte(entry.key)}, p.value(&n.items[i], t.Elem))
		}
		return
	}
	v.Items = p.pairs(n, t.Key, t.Elem)
	if len(n.items) < 2 {
		return
	}
	scratch, seen := wire.NewBuilder(), make(map[string]bool, len(n.items))
	for i := range n.items {
		key := string(scratch.AppendValue(nil, v.Items[2*i]))
		if seen[key] && !hasHook(v.Items[2*i]) {
			p.fail(&n.items[i], "the map has this key twice; remove one")
		}
		seen[key] = true
	}
}

// hasHook reports whether v holds a hooked struct. Two such keys may differ in what the hook left out.
func hasHook(v wire.Value) bool { return v.Type.Hooked || slices.ContainsFunc(v.Items, hasHook) }

func (p *packer) structure(n *node, v *wire.Value) {
	t := v.Type
	v.Items = make([]wire.Value, len(t.Fields))
	for i := range p.entries(n) {
		if member := &n.items[i]; member.key == namedKey && t.Hooked {
			v.Named = p.named(member)
		} else {
			field := lookUp(&p.scanner, member, member.key, p.indexes[t], "field", t.Name)
			v.Items[field] = p.value(member, t.Fields[field].Type)
		}
	}
	for i := range v.Items {
		if v.Items[i].Type == nil {
			p.fail(n, "the field %q is missing", t.Fields[i].Name)
		}
	}
}

func (p *packer) named(n *node) (entries []wire.Entry) {
	for i := range p.entries(n) {
		member := &n.items[i]
		entries = append(entries, wire.Entry{Prop: wire.NamedValue, Name: p.schemaName(member, p.name(member)), Value: p.typed(member)})
	}
	return entries
}

func (p *packer) typed(n *node) wire.Value {
	p.fields(n, "type", "value")
	return p.value(p.need(n, "value"), p.typeOf(p.need(n, "type")))
}
