package document

import (
	"bytes"

	"errors"
	"math"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/marrow/marrow/internal/textfile"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/versioning"
)

// A packer turns JSON into a file.
type packer struct {
	scanner
	top       node // all but the objects
	objects   []*packedObject
	labels    map[string]*packedObject
	instances []*packedInstance
	rows      []row

	types   map[string]*wire.Type
	indexes map[*wire.Type]map[string]int // of fields and members, by key
	classes map[string]*packedClass
	nesting int

	output
}

// output is what one pass over the rows makes.
type output struct {
	tables       *wire.Builder // nil while defaults are read
	classIndexes map[*packedClass]int32
	imported     map[string]bool
	references   []typedReference

	// By row:
	table     []wire.ObjectEntry
	ids       []string
	isWhole   []bool
	lastTypes []*wire.Type // of the last reference to it that was noted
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
		p.members(p.findObject)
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
	keys := []string{"marrow", "prefabs", fromTextKey, orderKey, "types", "classes", "objects"}
	for _, field := range headerFields {
		keys = append(keys, field.key)
	}
	p.fields(&p.top, keys...)
	p.numberObjects()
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
	h.Imports = p.texts(field("imports"))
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
	count := len(p.rows)
	p.output = output{
		tables:       wire.NewBuilder(),
		classIndexes: map[*packedClass]int32{},
		imported:     map[string]bool{},
		table:        make([]wire.ObjectEntry, count),
		ids:          make([]string, count),
		isWhole:      make([]bool, count),
		lastTypes:    make([]*wire.Type, count),
	}
	for _, path := range imports {
		p.tables.Import(path)
	}
	p.orderSchema()
	var rows, records []byte
	for i := range p.rows {
		progress.report("packing", i, count)
		records = p.appendRow(records, i)
		rows = wire.AppendObject(rows, p.table[i])
	}
	p.checkOuters()
	p.checkReferences()
	p.addInstances()
	h.IDs = p.encodeIDs()
	h.Named = p.encodeNamedPaths()
	return p.tables.Finish(h, count, rows, records)
}
