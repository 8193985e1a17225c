package document

import (
	"maps"
	"math"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/wire"
)

// maxTypes is the most that a file holds. It also bounds the recursion over them.
const maxTypes = 1 << 16

type packedClass struct {
	wire.ClassEntry
	tags     map[string]int
	defaults []wire.Value
}

func (c *packedClass) addTo(tables *wire.Builder) int32 {
	for tag, initial := range c.defaults {
		c.Props[tag].Default = tables.AppendValue(nil, initial)
	}
	return tables.Class(c.ClassEntry)
}

func indexOfKeys(keys []string) map[string]int {
	index := make(map[string]int, len(keys))
	for i, key := range keys {
		index[key] = i
	}
	return index
}

func (p *packer) readTypes() {
	all := p.need(&p.top, "types")
	if len(p.entries(all)) > maxTypes {
		p.fail(all, "a file holds at most %d", maxTypes)
	}
	p.types, p.indexes = maps.Clone(builtinTypes), map[*wire.Type]map[string]int{}
	for _, n := range all.items {
		if p.types[n.key] != nil {
			p.fail(&n, "the type is built in; remove this entry")
		}
		p.types[n.key] = new(wire.Type)
	}
	kinds := indexOfKeys(wire.KindNames)
	for _, n := range all.items {
		kind := p.want(p.need(&n, "kind"), jsonString)
		p.types[n.key].Kind = wire.Kind(lookUp(&p.scanner, kind, kind.text, kinds, "kind of type", ""))
		p.readType(&n, p.types[n.key])
	}
	for _, n := range all.items {
		if t := p.types[n.key]; !t.IsWhole() {
			p.fail(&n, `this is no proper %s; check its "bits", "key" and "elem"`, wire.KindNames[t.Kind])
		}
	}
	for _, n := range all.items {
		if t := p.types[n.key]; t.Kind == wire.Enum {
			for i, member := range p.entries(p.need(&n, "members")) {
				t.Members = append(t.Members, wire.Member{Name: p.schemaName(&member, p.name(&member)), Value: int64(p.number(&member, t.Elem))})
				p.indexes[t][member.key] = i
			}
		}
	}
}

// typeParts is the keys that a kind takes, besides "kind" and "name".
var typeParts = map[wire.Kind][]string{
	wire.Int: {"bits"}, wire.Uint: {"bits"}, wire.Float: {"bits"}, wire.Array: {"len", "elem"}, wire.Slice: {"elem"}, wire.Pointer: {"elem"},
	wire.Map: {"key", "elem"}, wire.Struct: {"hooked", "fields"}, wire.Enum: {"elem", "members"},
}

// readType reads all but an enum's members, which need its integer type to be complete.
func (p *packer) readType(n *node, t *wire.Type) {
	p.fields(n, append([]string{"kind", "name"}, typeParts[t.Kind]...)...)
	p.indexes[t] = map[string]int{}
	for _, part := range n.items {
		switch part.key {
		case "name":
			t.Name = p.schemaName(&part, p.text(&part))
		case "bits":
			t.Bits = int(p.count(&part, 64))
		case "len":
			t.Len = int(p.count(&part, math.MaxInt32-1))
		case "key":
			t.Key = p.typeOf(&part)
		case "elem":
			t.Elem = p.typeOf(&part)
		case "hooked":
			t.Hooked = p.bool(&part)
		case "fields":
			for i, field := range p.entries(&part) {
				t.Fields = append(t.Fields, wire.Field{Name: p.schemaName(&field, p.name(&field)), Type: p.typeOf(&field)})
				p.indexes[t][field.key] = i
			}
		}
	}
}

func (p *packer) schemaName(n *node, name string) string {
	if len(name) > wire.MaxName {
		p.fail(n, "the name has %d bytes, and the most is %d", len(name), wire.MaxName)
	}
	return name
}

func (p *packer) typeOf(n *node) *wire.Type {
	return lookUp(&p.scanner, n, p.want(n, jsonString).text, p.types, `type that is built in or under "types"`, "")
}

func (p *packer) readClasses() {
	p.classes = map[string]*packedClass{}
	for _, n := range p.entries(p.need(&p.top, "classes")) {
		p.fields(&n, "chain", "properties")
		c := &packedClass{ClassEntry: wire.ClassEntry{Chain: p.chain(p.need(&n, "chain"))}, tags: map[string]int{}}
		if c.Name() != p.name(&n) {
			p.fail(&n, "its chain must end in the class itself, not in %q", c.Name())
		}
		owners := indexOfKeys(keysOf(c.Chain, func(name string) string { return name }))
		for tag, prop := range p.entries(p.need(&n, "properties")) {
			p.fields(&prop, "owner", "type", "default")
			owner := p.want(p.need(&prop, "owner"), jsonString)
			t := p.typeOf(p.need(&prop, "type"))
			c.Props = append(c.Props, wire.Prop{Field: wire.Field{Name: p.schemaName(&prop, p.name(&prop)), Type: t},
				Owner: lookUp(&p.scanner, owner, owner.text, owners, "class in the chain", c.Name())})
			c.defaults = append(c.defaults, p.value(p.need(&prop, "default"), t))
			c.tags[prop.key] = tag
		}
		p.classes[n.key] = c
	}
}

func (p *packer) chain(n *node) (chain []string) {
	// A placeholder's chain is a known one followed by an unknown one.
	if count := len(p.want(n, jsonList).items); count == 0 || count > 4*core.MaxDepth {
		p.fail(n, "want 1 to %d classes, not %d", 4*core.MaxDepth, count)
	}
	for _, item := range n.items {
		name := p.schemaName(&item, p.text(&item))
		if err := core.CheckTypeName(name); err != nil {
			p.fail(&item, "%v", err)
		}
		chain = append(chain, name)
	}
	return chain
}

// pairKeys is [align.PairEqual] for lists of names.
func pairKeys(before, after []string) []int {
	index, partner := indexOfKeys(after), make([]int, len(before))
	for i, key := range before {
		if j, found := index[key]; found {
			partner[i] = j
		} else {
			partner[i] = none
		}
	}
	return partner
}
