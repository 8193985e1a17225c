package wire

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/marrow/marrow/internal/mem"
	"github.com/tinylib/msgp/msgp"
	"github.com/vmihailenco/msgpack/v5"
)

// Builder gathers the tables of a file while its values are encoded. Each
// table is in the order of first use, and equal types share one entry.
type Builder struct {
	Classes []ClassEntry
	Imports []string
	// With either of these, the file is of format 2.
	Instances []Instance
	Whole     []int32
	// Link, if set, renumbers the references that AppendValue writes.
	Link func(ref int32) int32

	types   []*Type
	indexOf map[*Type]int
	similar map[likeness][]*Type
	effort  int // spent on comparing types
	slots   []Field
	tags    map[Field]int
	imports map[string]int
	soft    map[string]bool

	prefabs     []string
	prefabIndex map[string]int // 1 + the index
}

// NewBuilder returns a Builder with empty tables.
func NewBuilder() *Builder {
	return &Builder{indexOf: map[*Type]int{}, similar: map[likeness][]*Type{}, tags: map[Field]int{},
		imports: map[string]int{}, soft: map[string]bool{}, prefabIndex: map[string]int{}}
}

func checkName(name string) string {
	if len(name) > MaxName {
		Fail(fmt.Errorf("%w: the name %.40q… has %d bytes, and the most is %d", ErrLimit, name, len(name), MaxName))
	}
	return name
}

// Type returns the index of t, after adding it and all types inside it if need be.
func (b *Builder) Type(t *Type) int {
	if index, known := b.indexOf[t]; known {
		return index
	}
	like := t.likeness()
	// Sharing only saves space, so it gives up before the time stops being linear.
	for _, other := range b.similar[like] {
		if b.effort > 1<<14+32*len(b.indexOf) {
			break
		}
		var c comparison
		same := c.equal(t, other)
		b.effort += c.steps
		if same {
			b.indexOf[t] = b.indexOf[other]
			return b.indexOf[t]
		}
	}
	index := len(b.types)
	if index == maxTypes {
		Fail(fmt.Errorf("%w: a file holds at most %d types", ErrLimit, maxTypes))
	}
	b.types, b.indexOf[t], b.similar[like] = append(b.types, t), index, append(b.similar[like], t)
	mem.Descend(len(b.types)) // a file may have a long chain of them
	for _, inner := range [...]*Type{t.Key, t.Elem} {
		if inner != nil {
			b.Type(inner)
		}
	}
	for _, f := range t.Fields {
		b.Type(f.Type)
	}
	return index
}

// Tag returns the tag for a named value.
func (b *Builder) Tag(name string, t *Type) int {
	slot := Field{name, b.types[b.Type(t)]}
	if b.tags[slot] == 0 {
		b.slots = append(b.slots, slot)
		b.tags[slot] = -len(b.slots)
	}
	return b.tags[slot]
}

// Import returns the reference to a path.
func (b *Builder) Import(path string) int {
	if b.imports[path] == 0 {
		b.Imports = append(b.Imports, path)
		b.imports[path] = -len(b.Imports)
	}
	return b.imports[path]
}

// AppendSoft appends a soft reference.
func (b *Builder) AppendSoft(out []byte, path string) []byte {
	if path != "" {
		b.soft[path] = true
	}
	return msgp.AppendString(out, path)
}

// Class adds a class whose defaults are encoded, and returns its index. Call
// it just before the record of the class's first object.
func (b *Builder) Class(c ClassEntry) int32 {
	for _, p := range c.Props {
		b.Type(p.Type)
	}
	b.Classes = append(b.Classes, c)
	return int32(len(b.Classes) - 1)
}

// AppendObject appends a row of the table of objects.
func AppendObject(out []byte, o ObjectEntry) []byte {
	if o.Outer == NoOuter && o.Name == "" {
		return AppendInt(out, int64(o.Class))
	}
	out = appendOuter(AppendInt(AppendLen(out, 3), int64(o.Class)), o.Outer)
	return msgp.AppendString(out, o.Name)
}

func appendOuter(out []byte, outer int32) []byte {
	if outer == NoOuter {
		return AppendNil(out)
	}
	return AppendInt(out, int64(outer))
}

// Finish completes h, and returns the parts of the body, given the rows and
// the records of so many objects.
func (b *Builder) Finish(h *Header, objects int, rows []byte, records ...[]byte) [][]byte {
	h.Root, h.Objects, h.Imports, h.Soft = b.Classes[0].Chain, objects, b.Imports, slices.Sorted(maps.Keys(b.soft))
	h.Format, h.Prefabs = 1, b.prefabs
	var instances []byte
	if len(b.Instances) > 0 || len(b.Whole) > 0 {
		h.Format, instances = 2, b.appendInstances(nil)
	}
	schema := b.AppendSchema(AppendLen(nil, bodyItems(h.Format)))
	return append([][]byte{AppendLen(schema, objects), rows, AppendLen(instances, objects)}, records...)
}

// AppendSchema appends the tables of types, slots and classes.
func (b *Builder) AppendSchema(out []byte) []byte {
	types, classes := make([]typeRecord, len(b.types)), make([]any, len(b.Classes))
	for i, t := range b.types {
		types[i] = b.typeRecord(t)
	}
	for i, c := range b.Classes {
		props := make([]any, len(c.Props))
		for j, p := range c.Props {
			props[j] = []any{p.Owner, checkName(p.Name), b.indexOf[p.Type], msgpack.RawMessage(p.Default)}
		}
		for _, name := range c.Chain {
			checkName(name)
		}
		classes[i] = []any{c.Chain, props}
	}
	return marshal(marshal(marshal(out, types), b.fieldRecords(b.slots)), classes)
}

type typeRecord struct {
	Kind    string `msgpack:"kind"`
	Name    string `msgpack:"name,omitempty"`
	Bits    int    `msgpack:"bits,omitempty"`
	Len     int    `msgpack:"len,omitempty"`
	Key     *int   `msgpack:"key,omitempty"`
	Elem    *int   `msgpack:"elem,omitempty"`
	Fields  []any  `msgpack:"fields,omitempty"`
	Hooked  bool   `msgpack:"hooked,omitempty"`
	Members []any  `msgpack:"members,omitempty"`
}

func (b *Builder) typeRecord(t *Type) typeRecord {
	record := typeRecord{Kind: KindNames[t.Kind], Name: checkName(t.Name), Bits: t.Bits, Len: t.Len, Fields: b.fieldRecords(t.Fields), Hooked: t.Hooked}
	if t.Key != nil {
		record.Key = new(b.indexOf[t.Key])
	}
	if t.Elem != nil {
		record.Elem = new(b.indexOf[t.Elem])
	}
	for _, m := range t.Members {
		record.Members = append(record.Members, []any{checkName(m.Name), m.Value})
	}
	return record
}

func (b *Builder) fieldRecords(fields []Field) []any {
	records := make([]any, len(fields))
	for i, f := range fields {
		records[i] = []any{checkName(f.Name), b.indexOf[f.Type]}
	}
	return records
}

// FindImport returns the reference to a path, or 0 if it has none.
func (b *Builder) FindImport(path string) int { return b.imports[path] }

// Follow makes f read what has been encoded with the tables of b, from any
// [CursorAt], with a fresh budget. Any reference to an object is allowed.
func (f *File) Follow(b *Builder, limits Limits) {
	f.Types, f.Slots, f.Classes, f.Imports, f.Objects = b.types, b.slots, b.Classes, b.Imports, math.MaxInt32
	f.section, f.Limits, f.spent = "record", limits, 0
}
