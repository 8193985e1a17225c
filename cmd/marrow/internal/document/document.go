package document

import (
	"cmp"
	"maps"
	"slices"

	"github.com/marrow/marrow/internal/wire"
)

// Progress is told now and then how far a stage has come. It may be nil.
type Progress func(stage string, done, total int)

func (p Progress) report(stage string, done, total int) {
	if p != nil && done%4096 == 0 {
		p(stage, done, total)
	}
}

// none stands where an object's index could.
const none = wire.NoOuter

// Document is a file that has been read to its end and found sound.
type Document struct {
	file     *wire.File
	defaults [][]wire.Value // by class and tag
	objects  []object
	end      int // of the last record

	parts      map[int32]*part // by row
	whole      map[int32]bool
	givenIDs   map[int32]string // by the header
	namedPaths map[int32][]string

	ids       []string
	classKeys []string
	labels    []string
	typeKeys  map[*wire.Type]string
	byContent map[digest]int32
	keyLists  map[keyList][]string
	steps     map[int32]string
}

type object struct {
	record wire.Cursor
	// content covers the class, the name and all values but references.
	content digest
	// referrer is the first object that refers to this one, if it comes earlier
	// in the file, so that referrers form a tree.
	referrer int32
}

// Read checks all of a file, within the default limits. The Document shares data.
func Read(data []byte, progress Progress) (_ *Document, err error) {
	f, err := wire.Open(data, wire.Limits{})
	if err == nil {
		err = f.ReadTables()
	}
	if err != nil {
		return nil, err
	}
	defer wire.Catch(&err)
	d := &Document{file: f, objects: make([]object, len(f.Table)), keyLists: map[keyList][]string{}, steps: map[int32]string{}}
	for _, class := range f.Classes {
		defaults := make([]wire.Value, len(class.Props))
		for tag, p := range class.Props {
			defaults[tag] = f.Default(p)
		}
		d.defaults = append(d.defaults, defaults)
	}
	for i := range d.objects {
		d.objects[i].referrer = none
	}
	d.classKeys = keysOf(f.Classes, func(c wire.ClassEntry) string { return c.Name() })
	d.givenIDs = f.GivenIDs()
	d.readNamedPaths()
	d.indexInstances()
	for i := range int32(len(d.objects)) {
		progress.report("reading", int(i), len(d.objects))
		d.index(i)
	}
	f.End()
	d.end = f.Pos
	for _, in := range f.Instances {
		root := &d.objects[in.Root]
		root.content = root.content.text(d.prefabOf(&in)) + d.objects[d.valuesRow(in.Root)].content
	}
	return d, nil
}

// index reads the record of object i, which is next in the file.
func (d *Document) index(i int32) {
	o := &d.objects[i]
	o.record = d.file.Cursor
	o.content = digest(0).text(d.class(i).Name()).text(d.file.Table[i].Name)
	if !d.isOwn(i) {
		o.content = o.content.number(uint64(d.role(i))) // unlike any object's
	}
	// A change may hold only some of a list, so no route leads through one.
	note := func(ref int32) digest {
		if ref > i && d.objects[ref].referrer == none && d.role(i) == wire.Plain && d.isOwn(ref) {
			d.objects[ref].referrer = i
		}
		return 0
	}
	entries := d.record(i)
	if d.parts[i] != nil && len(entries) > 0 {
		d.file.Corrupt("row %d stands for a prefab's object, and has values", i)
	}
	for at := range entries {
		if sum := digestOf(&entries[at].Value, allLevels, note); sum != 0 {
			o.content += sum.text(entries[at].Name) // added, so that the order of properties plays no part
		}
	}
}

// record decodes an object. The limit on memory applies to each one uniqueKey, since none is kept.
func (d *Document) record(i int32) []wire.Entry {
	spent := d.file.Spent()
	d.file.Cursor = d.objects[i].record
	entries := d.file.Record(d.class(i).Props)
	d.file.Charge(spent - d.file.Spent())
	return entries
}

func (d *Document) class(i int32) *wire.ClassEntry { return &d.file.Classes[d.file.Table[i].Class] }

// Header returns the file's header.
func (d *Document) Header() wire.Header { return d.file.Header }

// ClassSize is how much of a file the objects of one class take, uncompressed.
type ClassSize struct {
	Class   string `json:"class"`
	Objects int    `json:"objects"`
	Bytes   int    `json:"bytes"`
}

// Sizes lists the classes, largest first.
func (d *Document) Sizes() []ClassSize {
	sizes := map[string]ClassSize{}
	end := d.end
	for i, o := range slices.Backward(d.objects) {
		name := d.class(int32(i)).Name()
		size := sizes[name]
		size.Class = name
		size.Bytes += end - o.record.Pos
		if d.role(int32(i)) != wire.Values {
			size.Objects++
		}
		sizes[name] = size
		end = o.record.Pos
	}
	return slices.SortedFunc(maps.Values(sizes), func(a, b ClassSize) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Class, b.Class))
	})
}

// length returns how many elements an array or a slice has.
func length(v *wire.Value) int {
	if len(v.Data) > 0 {
		return len(v.Data) / (v.Type.Elem.Bits / 8)
	}
	return len(v.Items)
}

// element returns an element of an array or a slice, in scratch if they are packed.
func element(v *wire.Value, i int, scratch *wire.Value) *wire.Value {
	if len(v.Data) == 0 {
		return &v.Items[i]
	}
	scratch.Type, scratch.Number = v.Type.Elem, v.Type.Elem.Unpack(v.Data, i)
	return scratch
}

func isList(t *wire.Type) bool { return t.Kind == wire.Array || t.Kind == wire.Slice }

func isBytes(t *wire.Type) bool {
	return t.Kind == wire.Slice && t.Elem.Kind == wire.Uint && t.Elem.Bits == 8
}

func isRef(t *wire.Type) bool { return t.Kind == wire.Object || t.Kind == wire.Weak }

func canBeNil(t *wire.Type) bool {
	switch t.Kind {
	case wire.Slice, wire.Map, wire.Pointer, wire.Object, wire.Weak, wire.Interface, wire.Class:
		return true
	}
	return false
}

// target returns the object of this file that v refers to, or none.
func target(v *wire.Value) int32 {
	if v.Type.Kind == wire.Interface && !v.Nil {
		v = &v.Items[0]
	}
	if !isRef(v.Type) || v.Nil {
		return none
	}
	return max(int32(v.Number), none)
}
