package document

import (
	"cmp"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/wire"
)

// A packedObject is an entry of "objects", or of an instance's members.
type packedObject struct {
	label       string
	at, start   int   // where its key and its value are
	class       *node // what its $class holds
	rows        [rowKinds]int32
	*packedPart // nil for a plain object, which is parsed only when its turn comes
}

func (o *packedObject) row() int32 { return o.rows[objectRow] }

func (o *packedObject) place() *node { return &node{key: o.label, at: o.at} }

func (o *packedObject) isMember() bool { return o.packedPart != nil && o.instance.root != o }

func (o *packedObject) has(kind rowKind) bool {
	return kind == objectRow || o.packedPart != nil && o.isChanged
}

// A row is an entry of the file's table of objects.
type row struct {
	*packedObject
	kind rowKind
}

// findObject notes the object that is next in the text.
func (p *packer) findObject(label string, at int) {
	o := &packedObject{label: label, at: at, start: p.pos}
	isInstance := false
	p.members(func(key string, at int) {
		isInstance = isInstance || key == prefabKey
		if key == classKey {
			o.class = new(p.member(key, at))
		} else {
			p.skip()
		}
	})
	p.objects = append(p.objects, o)
	if isInstance {
		p.findInstance(o)
	}
}

func (p *packer) parse(o *packedObject) *node {
	p.pos = o.start
	return new(p.member(o.label, o.at))
}

func (p *packer) numberObjects() {
	all := p.need(&p.top, "objects")
	p.labels = make(map[string]*packedObject, len(p.objects))
	for _, o := range p.objects {
		if p.labels[o.label] != nil {
			p.fail(o.place(), "two objects have this label; give each its own")
		}
		p.labels[o.label] = o
	}
	if root := p.labels[rootLabel]; root == nil || root.isMember() {
		p.fail(all, "none has the label %q", rootLabel)
	}
	p.orderRows()
	p.orderInstances()
	if limit := (wire.Limits{}).OrDefaults().Objects; len(p.rows) > limit {
		wire.Fail(wire.TooMany(limit))
	}
}

func (p *packer) classOf(r row) *packedClass {
	if r.class == nil {
		p.fail(r.place(), "the key %q is missing", classKey)
	}
	class := p.classNamed(r.class)
	if r.kind == objectRow || r.node.find(baseClassKey) == nil {
		return class
	}
	other := p.classNamed(r.node.find(baseClassKey))
	if other.Name() != class.Name() {
		p.fail(r.node.find(baseClassKey), "want a class of the same name as %s", classKey)
	}
	return other
}

func (p *packer) classNamed(n *node) *packedClass {
	return lookUp(&p.scanner, n, p.want(n, jsonString).text, p.classes, `class under "classes"`, "")
}

// classIndex adds a class to the file's table, unless it is there.
func (p *packer) classIndex(class *packedClass) int32 {
	index, known := p.classIndexes[class]
	if !known {
		index = class.addTo(p.tables)
		p.classIndexes[class] = index
	}
	return index
}

// appendRow reads row i into the table, and appends its record.
func (p *packer) appendRow(records []byte, i int) []byte {
	r := p.rows[i]
	class := p.classOf(r)
	p.table[i] = wire.ObjectEntry{Class: p.classIndex(class), Outer: none}
	switch {
	case r.packedPart == nil:
		n := p.parse(r.packedObject)
		p.identity(n, i)
		return p.tables.AppendRecord(records, p.values(n, class, plainKeys))
	case r.kind == baseRow:
		return p.tables.AppendRecord(records, p.base(r.node, class))
	case r.kind == savedRow:
		return p.tables.AppendRecord(records, p.saved(r.packedObject, class))
	}
	if r.isMember() {
		p.table[i].Outer = p.outerOfMember(r.packedObject)
	} else {
		p.identity(r.node, i)
	}
	return wire.AppendLen(records, 0)
}

// plainKeys is what a plain object may have besides its values.
var plainKeys = []string{classKey, nameKey, outerKey, idKey, wholeKey}

// identity reads the name, the outer and the id of row i.
func (p *packer) identity(n *node, i int) {
	for at := range n.items {
		switch member := &n.items[at]; member.key {
		case nameKey:
			p.table[i].Name = p.objectName(member)
		case outerKey:
			p.table[i].Outer = p.labelled(member)
		case idKey:
			if i == 0 {
				p.fail(member, "the root has no id")
			}
			p.ids[i] = p.id(member, p.text(member))
		case wholeKey:
			p.isWhole[i] = p.bool(member)
		}
	}
}

func (p *packer) objectName(n *node) string {
	name := p.text(n)
	if err := core.CheckName(name); err != nil {
		p.fail(n, "%v", err)
	}
	return name
}

func (p *packer) id(n *node, id string) string {
	if id == "" || len(id) > wire.MaxID {
		p.fail(n, "an id has 1 to %d bytes, not %d", wire.MaxID, len(id))
	}
	return id
}

// values reads an object's properties and named values, and passes over some other keys.
func (p *packer) values(n *node, class *packedClass, otherKeys []string) []wire.Entry {
	var named []wire.Entry
	props := make([]wire.Entry, 0, len(n.items))
	for i := range p.entries(n) {
		switch member := &n.items[i]; {
		case member.key == namedKey:
			named = p.named(member)
		case strings.HasPrefix(member.key, "$"):
			p.checkKey(member, otherKeys)
		default:
			tag := lookUp(&p.scanner, member, member.key, class.tags, "property", class.Name())
			props = append(props, wire.Entry{Prop: tag, Value: p.value(member, class.Props[tag].Type)})
		}
	}
	slices.SortFunc(props, func(a, b wire.Entry) int { return cmp.Compare(a.Prop, b.Prop) })
	return append(props, named...)
}

func (p *packer) labelled(n *node) int32 {
	return lookUp(&p.scanner, n, p.want(n, jsonString).text, p.labels, "object's label", "").row()
}

func (p *packer) checkOuters() {
	named := map[wire.ObjectEntry]bool{}
	visitor := make([]int, len(p.table)) // 1 + the first object whose chain of outers came here
	for i, row := range p.table {
		place := wire.ObjectEntry{Outer: row.Outer, Name: row.Name}
		if named[place] {
			p.fail(p.rows[i].place(), "another object in the same outer is named %q", row.Name)
		}
		if row.Name != "" {
			named[place] = true
		}
		at := int32(i)
		for ; at != none && visitor[at] == 0; at = p.table[at].Outer {
			visitor[at] = i + 1
		}
		if at != none && visitor[at] == i+1 {
			p.fail(p.rows[at].place(), "its %s leads back to itself", outerKey)
		}
	}
}

// encodeIDs returns the header's ids. Two objects with one id would get each other's overrides.
func (p *packer) encodeIDs() []byte {
	if !slices.ContainsFunc(p.ids, func(id string) bool { return id != "" }) {
		return nil
	}
	owners := map[string]int{}
	for i, implied := range wire.ImpliedIDs(p.table) {
		if i == 0 || p.rows[i].kind != objectRow || p.rows[i].isMember() {
			continue
		}
		id := cmp.Or(p.ids[i], implied)
		if other, taken := owners[id]; taken {
			p.fail(p.rows[i].place(), "%.80q has the id %.80q too; give one of them another %s", p.rows[other].label, id, idKey)
		}
		owners[id] = i
	}
	return wire.EncodeIDs(p.table, p.ids)
}
