package document

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/textfile"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/versioning"
)

// A packer turns JSON into a file.
type packer struct {
	scanner
	top     node   // all but the objects
	objects []node // each one's label and place, the root first
	starts  []int  // where each one's value is

	types   map[string]*wire.Type
	indexes map[*wire.Type]map[string]int // of fields and members, by key
	classes map[string]*packedClass
	labels  map[string]int32

	tables   *wire.Builder // nil while defaults are read
	imported map[string]bool
	nesting  int

	references []typedReference
	lastTypes  []*wire.Type // by object, of the last reference to it that was noted
}

// Pack returns the file that source describes, which is JSON as [Document.Dump]
// writes it. An error gives the line and the cause.
func Pack(source []byte, progress Progress) (file []byte, err error) {
	source, err = textfile.Decode(source)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(source)) == 0 {
		return nil, errors.New("the file is empty")
	}
	defer wire.Catch(&err)
	p := &packer{scanner: scanner{source: string(source)}}
	p.outline()
	header := p.header()
	p.readTypes()
	p.readClasses()
	listed := header.Imports
	body := p.body(&header, listed, progress)
	if used := slices.DeleteFunc(slices.Clone(listed), func(path string) bool { return !p.imported[path] }); len(used) < len(listed) {
		body = p.body(&header, used, progress) // an edit has removed the last reference to an import
	}
	var out bytes.Buffer
	if err := wire.Write(&out, header, wire.Limits{}, body...); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

// outline checks the syntax and finds the objects, which may refer to later ones.
func (p *packer) outline() {
	p.top.kind = jsonObject
	p.members(func(key string, at int) {
		if key != "objects" {
			p.top.items = append(p.top.items, p.member(key, at))
			return
		}
		p.top.items = append(p.top.items, node{key: key, at: at})
		p.members(func(label string, at int) {
			p.objects = append(p.objects, node{key: label, at: at})
			p.starts = append(p.starts, p.pos)
			p.skip()
		})
	})
	p.peek()
	if p.pos < len(p.source) {
		p.unexpected("the end of the text")
	}
	if !slices.ContainsFunc(p.top.items, func(n node) bool { return strings.EqualFold(n.key, "marrow") }) {
		p.fail(&p.top, `the key "marrow" is missing; want JSON as marrow dump writes it`)
	}
	if format := p.top.find("marrow"); format != nil && p.int(format) != dumpFormat {
		p.fail(format, "this tool reads format %d, not %s", dumpFormat, format.text)
	}
	keys := []string{"marrow", "types", "classes", "objects"}
	for _, field := range headerFields {
		keys = append(keys, field.key)
	}
	p.fields(&p.top, keys...)
	p.numberObjects()
}

func (p *packer) numberObjects() {
	all := p.need(&p.top, "objects")
	root := slices.IndexFunc(p.objects, func(n node) bool { return n.key == rootLabel })
	if root < 0 {
		p.fail(all, "none has the label %q", rootLabel)
	}
	if limit := (wire.Limits{}).OrDefaults().Objects; len(p.objects) > limit {
		wire.Fail(wire.TooMany(limit))
	}
	p.objects[0], p.objects[root] = p.objects[root], p.objects[0]
	p.starts[0], p.starts[root] = p.starts[root], p.starts[0]
	p.labels = make(map[string]int32, len(p.objects))
	for i := range p.objects {
		p.labels[p.objects[i].key] = int32(i)
		if len(p.labels) <= i {
			p.fail(&p.objects[i], "two objects have this label; give each its own")
		}
	}
}

func (p *packer) header() (h wire.Header) {
	field := func(key string) *node { return p.need(&p.top, key) }
	h.Versions = versioning.Stamp{SavedBy: p.engine(field("savedBy")), CompatibleWith: p.engine(field("compatibleWith")),
		Object: p.int(field("objectVersion")), Licensee: p.int(field("licenseeVersion"))}
	seen := map[uuid.UUID]bool{}
	for _, n := range p.want(field("customVersions"), jsonList).items {
		p.fields(&n, "id", "name", "version", "used")
		id, err := uuid.Parse(p.text(p.need(&n, "id")))
		if err != nil {
			p.fail(n.find("id"), "want a GUID, not %s", n.find("id").describe())
		} else if seen[id] {
			p.fail(n.find("id"), "two custom versions have this GUID")
		}
		seen[id] = true
		h.Versions.Customs = append(h.Versions.Customs, versioning.CustomStamp{ID: id,
			Name: p.text(p.need(&n, "name")), Version: p.int(p.need(&n, "version")), Used: p.bool(p.need(&n, "used"))})
	}
	h.Compressed = p.bool(field("compressed"))
	h.SaveGame = p.bool(field("saveGame"))
	h.Metadata = map[string][]byte{}
	for _, n := range p.entries(field("metadata")) {
		h.Metadata[p.name(&n)] = []byte(p.text(&n))
	}
	for _, n := range p.want(field("imports"), jsonList).items {
		h.Imports = append(h.Imports, p.text(&n))
	}
	return h
}

func (p *packer) engine(n *node) versioning.Engine {
	p.fields(n, "major", "minor", "patch", "changelist", "licensee", "branch")
	part := func(key string) uint16 { return uint16(p.count(p.need(n, key), math.MaxUint16)) }
	return versioning.Engine{Major: part("major"), Minor: part("minor"), Patch: part("patch"),
		Changelist: uint32(p.count(p.need(n, "changelist"), math.MaxUint32)),
		Licensee:   p.bool(p.need(n, "licensee")), Branch: p.text(p.need(n, "branch"))}
}

// name returns the name that a member's key stands for.
func (p *packer) name(n *node) string {
	name := nameOf(n.key)
	rest, matches := strings.CutPrefix(n.key, quoteName(name))
	isNumber := strings.TrimRight(rest, "0123456789") == "#"
	if !matches || rest != "" && !isNumber {
		p.fail(n, `a name with #, $ or " in it goes in quotes of its own, as in "\"a#b\""`)
	}
	return name
}

// body fills the tables in the order that a save does, so that the bytes are
// the same. Only imports can't be replayed: a save numbers those in a map's keys ahead.
func (p *packer) body(h *wire.Header, imports []string, progress Progress) [][]byte {
	p.tables, p.imported = wire.NewBuilder(), map[string]bool{}
	for _, path := range imports {
		p.tables.Import(path)
	}
	p.references, p.lastTypes = nil, make([]*wire.Type, len(p.objects))
	classes := make([]*packedClass, len(p.objects))
	var rows, records []byte
	table, added := make([]wire.ObjectEntry, len(p.objects)), map[*packedClass]int32{}
	for i, place := range p.objects {
		progress.report("packing", i, len(p.objects))
		p.pos = p.starts[i]
		n := p.member(place.key, place.at)
		class := p.classOf(&n)
		classes[i] = class
		if _, known := added[class]; !known {
			added[class] = class.addTo(p.tables)
		}
		table[i] = wire.ObjectEntry{Class: added[class], Outer: none}
		records = p.tables.AppendRecord(records, p.object(&n, class, &table[i]))
		rows = wire.AppendObject(rows, table[i])
	}
	p.checkOuters(table)
	p.checkReferences(classes)
	return p.tables.Finish(h, len(table), rows, records)
}

func (p *packer) classOf(object *node) *packedClass {
	n := p.want(p.need(object, classKey), jsonString)
	return lookUp(&p.scanner, n, n.text, p.classes, `class under "classes"`, "")
}

func (p *packer) object(n *node, class *packedClass, row *wire.ObjectEntry) []wire.Entry {
	var named []wire.Entry
	props := make([]wire.Entry, 0, len(n.items))
	for i := range p.entries(n) {
		switch member := &n.items[i]; member.key {
		case classKey:
		case nameKey:
			row.Name = p.text(member)
			if err := core.CheckName(row.Name); err != nil {
				p.fail(member, "%v", err)
			}
		case outerKey:
			row.Outer = p.labelled(member)
		case namedKey:
			named = p.named(member)
		default:
			tag := lookUp(&p.scanner, member, member.key, class.tags, "property", class.Name())
			props = append(props, wire.Entry{Prop: tag, Value: p.value(member, class.Props[tag].Type)})
		}
	}
	slices.SortFunc(props, func(a, b wire.Entry) int { return cmp.Compare(a.Prop, b.Prop) })
	return append(props, named...)
}

func (p *packer) labelled(n *node) int32 {
	return lookUp(&p.scanner, n, p.want(n, jsonString).text, p.labels, "object's label", "")
}

func (p *packer) checkOuters(table []wire.ObjectEntry) {
	named := map[wire.ObjectEntry]bool{}
	visitor := make([]int, len(table)) // 1 + the first object whose chain of outers came here
	for i, row := range table {
		row.Class = 0
		if named[row] {
			p.fail(&p.objects[i], "another object in the same outer is named %q", row.Name)
		} else if row.Name != "" {
			named[row] = true
		}
		at := int32(i)
		for ; at != none && visitor[at] == 0; at = table[at].Outer {
			visitor[at] = i + 1
		}
		if at != none && visitor[at] == i+1 {
			p.fail(&p.objects[at], "its %s leads back to itself", outerKey)
		}
	}
}
