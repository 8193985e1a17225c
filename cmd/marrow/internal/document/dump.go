package document

import (
	"cmp"
	"io"
	"maps"
	"slices"

	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/versioning"
)

// dumpFormat is the version of the JSON.
const dumpFormat = 1

// Keys that stand beside those of properties and fields, which never start with a $.
const (
	classKey = "$class"
	nameKey  = "$name"
	outerKey = "$outer"
	namedKey = "$named"
	idKey    = "$id"
	wholeKey = "$whole"
)

// A dumper prints the parts of a document.
type dumper struct {
	printer
	*Document
	refer   func(object int32) string
	isBrief bool // leave out what only Pack needs
}

// Dump writes the file as JSON, from which [Pack] makes the same bytes.
func (d *Document) Dump(w io.Writer, progress Progress) (err error) {
	defer wire.Catch(&err)
	p := &dumper{printer: printer{w: w}, Document: d, refer: d.label}
	p.open('{', lineEach)
	p.key("marrow").int(dumpFormat)
	for _, field := range headerFields {
		p.key(field.key)
		field.print(p, &d.file.Header)
	}
	if d.file.Format >= 2 {
		p.key("prefabs").texts(d.file.Prefabs, lineEach)
	}
	p.types()
	p.key("classes").open('{', lineEach)
	for i, key := range d.classKeys {
		p.key(key)
		p.classEntry(i)
	}
	p.close('}')
	p.key("objects").open('{', lineEach)
	for i, row := range d.file.Table {
		progress.report("writing", i, len(d.objects))
		if !d.isOwn(int32(i)) {
			continue
		}
		p.key(d.label(int32(i))).open('{', lineEach)
		p.key(classKey).quote(d.classKeys[row.Class])
		p.objectMembers(int32(i))
		p.close('}')
	}
	p.close('}')
	if d.namedPaths != nil {
		p.fromText()
	}
	if d.file.Format >= 2 || d.namedPaths != nil {
		p.order()
	}
	p.close('}')
	p.raw("\n")
	p.flush()
	return nil
}

var headerFields = []struct {
	key   string
	print func(*dumper, *wire.Header)
}{
	{"savedBy", func(p *dumper, h *wire.Header) { p.engine(h.Versions.SavedBy) }},
	{"compatibleWith", func(p *dumper, h *wire.Header) { p.engine(h.Versions.CompatibleWith) }},
	{"objectVersion", func(p *dumper, h *wire.Header) { p.int(int64(h.Versions.Object)) }},
	{"licenseeVersion", func(p *dumper, h *wire.Header) { p.int(int64(h.Versions.Licensee)) }},
	{"customVersions", func(p *dumper, h *wire.Header) { p.customs(h.Versions.Customs) }},
	{"compressed", func(p *dumper, h *wire.Header) { p.bool(h.Compressed) }},
	{"saveGame", func(p *dumper, h *wire.Header) { p.bool(h.SaveGame) }},
	{"metadata", func(p *dumper, h *wire.Header) { p.metadata(h.Metadata) }},
	{"imports", func(p *dumper, h *wire.Header) { p.texts(h.Imports, lineEach) }},
}

func (p *dumper) engine(e versioning.Engine) {
	p.open('{', oneLine)
	p.key("major").uint(uint64(e.Major))
	p.key("minor").uint(uint64(e.Minor))
	p.key("patch").uint(uint64(e.Patch))
	p.key("changelist").uint(uint64(e.Changelist))
	p.key("licensee").bool(e.Licensee)
	p.key("branch").text(e.Branch)
	p.close('}')
}

func (p *dumper) customs(customs []versioning.CustomStamp) {
	p.open('[', lineEach)
	for _, c := range customs {
		p.next()
		p.open('{', oneLine)
		p.key("id").quote(c.ID.String())
		p.key("name").text(c.Name)
		p.key("version").int(int64(c.Version))
		p.key("used").bool(c.Used)
		p.close('}')
	}
	p.close(']')
}

func (p *dumper) metadata(metadata map[string][]byte) {
	p.open('{', lineEach)
	for _, name := range slices.Sorted(maps.Keys(metadata)) {
		p.key(quoteName(name)).text(string(metadata[name]))
	}
	p.close('}')
}

func (p *dumper) types() {
	p.key("types").open('{', lineEach)
	byKey := func(a, b *wire.Type) int { return cmp.Compare(p.typeKey(a), p.typeKey(b)) }
	for _, t := range slices.SortedFunc(slices.Values(p.file.Types), byKey) {
		if key := p.typeKey(t); builtinTypes[key] == nil {
			p.key(key)
			p.typeEntry(t)
		}
	}
	p.close('}')
}

func (p *dumper) typeEntry(t *wire.Type) {
	p.open('{', t.Kind != wire.Struct && t.Kind != wire.Enum)
	p.key("kind").quote(wire.KindNames[t.Kind])
	if t.Name != "" {
		p.key("name").text(t.Name)
	}
	if t.Bits != 0 {
		p.key("bits").int(int64(t.Bits))
	}
	if t.Kind == wire.Array {
		p.key("len").int(int64(t.Len))
	}
	if t.Key != nil {
		p.key("key").quote(p.typeKey(t.Key))
	}
	if t.Elem != nil {
		p.key("elem").quote(p.typeKey(t.Elem))
	}
	if t.Hooked {
		p.key("hooked").bool(true)
	}
	switch t.Kind {
	case wire.Struct:
		p.key("fields").open('{', lineEach)
		for i, key := range p.keys(t) {
			p.key(key).quote(p.typeKey(t.Fields[i].Type))
		}
		p.close('}')
	case wire.Enum:
		p.key("members").open('{', lineEach)
		for i, key := range p.keys(t) {
			p.key(key)
			p.number(t.Elem, uint64(t.Members[i].Value))
		}
		p.close('}')
	}
	p.close('}')
}

func (p *dumper) classEntry(index int) {
	class := &p.file.Classes[index]
	ownerKeys := keysOf(class.Chain, func(name string) string { return name })
	p.open('{', lineEach)
	p.key("chain").texts(class.Chain, oneLine)
	p.key("properties").open('{', lineEach)
	for tag, key := range p.propKeys(class) {
		p.key(key).open('{', oneLine)
		p.key("owner").quote(ownerKeys[class.Props[tag].Owner])
		p.key("type").quote(p.typeKey(class.Props[tag].Type))
		p.key("default")
		p.value(&p.defaults[index][tag])
		p.close('}')
	}
	p.close('}')
	p.close('}')
}

// objectMembers prints all that the file says of an object, but its class.
func (p *dumper) objectMembers(i int32) {
	row := p.file.Table[i]
	if row.Name != "" {
		p.key(nameKey).quote(row.Name)
	}
	if row.Outer != none {
		p.key(outerKey).quote(p.refer(row.Outer))
	}
	if id := p.givenIDs[i]; id != "" && !p.isBrief {
		p.key(idKey).text(id)
	}
	if p.whole[i] {
		p.key(wholeKey).bool(true)
	}
	if part := p.parts[i]; part != nil {
		p.instance(part.instance)
	} else {
		p.values(i)
	}
}

// values prints the record of a row.
func (p *dumper) values(i int32) {
	keys := p.propKeys(p.class(i))
	props, named := splitRecord(p.record(i))
	for at := range props {
		p.key(keys[props[at].Prop])
		p.value(&props[at].Value)
	}
	p.named(named)
}

// splitRecord parts an object's properties from what its Serialize hook wrote. It reuses entries.
func splitRecord(entries []wire.Entry) (props, named []wire.Entry) {
	props = entries[:0]
	for _, e := range entries {
		if e.Prop == wire.NamedValue {
			named = append(named, e)
		} else {
			props = append(props, e)
		}
	}
	return props, named
}
