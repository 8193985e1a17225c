package content

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/internal/yamltree"
)

// Result is a text in the wire format.
type Result struct {
	Data []byte
	// Notes has the places of what a load may report.
	Notes []Note
	// Untyped, if set, says why Data can't ship: a class is unknown, so its values are still text.
	Untyped error
	// Skipped, if set, gives the first line that a load passes over and a save would drop, and why.
	Skipped string
	// Doubts has the places of values that only a migration or a Serialize hook may take. Name is the class's.
	Doubts []Note
	// Needless has a report's entries for the removals of what is not there, with their places.
	Needless []codec.Entry
	// Unheld has the ids of the objects that no strong reference leads to, such as one that only listens to an event.
	Unheld map[string]bool
}

// Note gives the place of a name that is unknown or of another asset's path, and a hint at its spelling.
type Note struct {
	Name, Place string
	// Property is the one that refers to another asset. Such a path has a note for each.
	Property string
}

// A reader turns one text into the wire format.
type reader struct {
	*Outline
	*schema
	tables *wire.Builder
	// mayMigrate is set if the text has older versions than the program.
	mayMigrate bool

	rows          []row
	rowOf         []int32 // by the index of an object of the outline; one of a prefab's gets its row at first need
	isHeld        []bool  // by the same index
	records       []byte
	shapes        map[shapeKey]int32
	instances     []*instance // by the index of an object of the outline
	instanceCount int
	// inBase is set while reading references that a prefab holds, and this text may not.
	inBase bool
	inWas  bool // and those only give an order
	// slips are the removals of objects that a prefab lacks, but has one like.
	slips []slip
	// needless has the index in Needless of each such removal, by what it names.
	needless map[string]int

	named     map[int32][]string
	pointers  map[*wire.Type]*wire.Type
	weights   map[*wire.Type]int64
	adapted   map[*node]*wire.Type
	fieldsOf  map[*node]*node
	spent     int64
	noted     map[string]bool
	owner     string // the class of the object that is being read
	hints     int
	seenNotes map[Note]bool // with no Place
	property  string        // the one that is being read
	// Room that each object uses again, for its properties and its structs' fields.
	scratch   []property
	fieldRoom []wire.Value
	Result
}

type row struct {
	wire.ObjectEntry
	id   string
	info *classInfo // nil if the class is unknown
	// If it is, className is what the file calls it, and base the class that references to it ask for.
	className  string
	base       *core.Class
	start, end int // of its record
}

// Read turns a text into the wire format. The error lists each mistake with its line.
func (env *Env) Read(o *Outline) (*Result, error) {
	program := env.Config.Stamp()
	header, err := o.Header(program)
	if err != nil {
		return nil, err
	}
	// A newer program's text may not fit these classes, and that is no mistake.
	if err := program.Check(header.Versions); err != nil {
		return nil, fmt.Errorf("%s: %w", text.Safe(o.file.Name), err)
	}
	r := &reader{Outline: o, schema: newSchema(env), tables: wire.NewBuilder(), mayMigrate: isOlder(header.Versions, program),
		shapes: map[shapeKey]int32{}, instances: make([]*instance, len(o.objects)), named: map[int32][]string{},
		pointers: map[*wire.Type]*wire.Type{}, weights: map[*wire.Type]int64{}, noted: map[string]bool{}, seenNotes: map[Note]bool{}, needless: map[string]int{},
		adapted: map[*node]*wire.Type{}, fieldsOf: map[*node]*node{}}
	o.found = nil
	r.collect(r.addRows)
	if len(o.found) == 0 {
		r.readObjects()
	}
	if len(o.found) == 0 {
		r.collect(func() { r.finish(header) })
	}
	if err := o.err(); err != nil {
		return nil, err
	}
	r.Unheld = r.unheld()
	return &r.Result, nil
}

// collect adds the mistake that read raises to the others.
func (r *reader) collect(read func()) {
	err := attempt(read)
	if _, hasPlace := errors.AsType[*yamltree.Mistake](err); err != nil && !hasPlace {
		err = fmt.Errorf("%s: %w", text.Safe(r.file.Name), err)
	}
	if err != nil {
		r.add(err)
	}
}

func (r *reader) addRow(outer int32, name, id string) int32 {
	r.rows = append(r.rows, row{ObjectEntry: wire.ObjectEntry{Class: -1, Outer: outer, Name: name}, id: id})
	return int32(len(r.rows) - 1)
}

// addRows numbers the text's own objects, so that references can lead ahead.
func (r *reader) addRows() {
	expected := len(r.objects)
	for _, obj := range r.objects {
		if obj.class == nil {
			expected += 2 // for a change's values
		}
	}
	r.rows, r.rowOf = make([]row, 0, expected), make([]int32, len(r.objects))
	r.records, r.isHeld = make([]byte, 0, 32*expected), make([]bool, len(r.objects))
	for _, obj := range r.objects {
		r.Pace.Tick()
		if obj.instance != nil {
			continue
		}
		outer, name := int32(wire.NoOuter), ""
		if obj.outer != nil {
			outer = r.row(obj.outer)
			if !isUnnamed(obj.Key.Value) {
				name = obj.Key.Value
				r.noteClash(obj)
			}
		}
		r.rowOf[obj.index] = r.addRow(outer, name, obj.id)
		if obj.prefab != nil {
			r.addInstance(obj)
		} else {
			r.setClass(r.rowOf[obj.index], obj.class.Value)
		}
	}
}

func (r *reader) row(obj *object) int32 {
	if obj.instance != nil {
		return r.stub(r.instances[obj.instance.index], obj.path, obj.Key)
	}
	return r.rowOf[obj.index]
}

// readObjects takes unknown classes last, when the references to their objects have been seen.
func (r *reader) readObjects() {
	var unknown []*object
	for _, obj := range r.objects {
		r.Pace.Tick()
		r.collect(func() {
			switch {
			case obj.isRemoved():
				r.readRemoval(obj)
			case obj.class == nil && !slices.ContainsFunc(obj.Value.Entries, changesItsObject):
			case r.rows[r.row(obj)].info == nil:
				unknown = append(unknown, obj)
			default:
				r.readObject(obj, nil)
			}
		})
	}
	for _, obj := range unknown {
		r.Pace.Tick()
		r.collect(func() { r.readUnknown(obj) })
	}
	r.reportSlips()
}

func (r *reader) setClass(row int32, name string) {
	r.rows[row].info, r.rows[row].className = r.class(name), name
	if r.rows[row].info == nil {
		r.rows[row].base = codec.BaseOfUnknown(r.Prefabs, name)
	}
}

// infoOf returns a row's class, or one that stands in for it.
func (r *reader) infoOf(row int32) *classInfo {
	if o := r.rows[row]; o.info == nil {
		return r.unknownClass(o.className, o.base)
	}
	return r.rows[row].info
}

// readObject adds the carried properties, if any, to those that the text names.
func (r *reader) readObject(obj *object, carried []property) {
	if obj.class == nil {
		r.readChange(obj, carried)
		return
	}
	info := r.infoOf(r.row(obj))
	r.writePlain(obj, info, append(r.properties(obj, info, r.readProperty), carried...))
}

// A property is one that an object's text names.
type property struct {
	tag  int // among today's; -1 if it has none
	name string
	// base is the default, or in a change what the edits start from.
	base, value wire.Value
}

// properties reads those that an object names. The result lasts until the next call.
func (r *reader) properties(obj *object, info *classInfo, read func(n *node, p *property)) []property {
	r.scratch, r.fieldRoom, r.owner = r.scratch[:0], r.fieldRoom[:0], info.class.Name
	defer func() { r.property = "" }()
	for _, e := range obj.Value.Entries {
		name := e.Key.Value
		if !isProperty(e.Key) {
			r.checkOwnKey(obj, e.Key)
			continue
		}
		count := len(r.scratch)
		r.property = name
		err := attempt(func() {
			r.scratch = append(r.scratch, r.findProperty(obj, info, name, e))
			p := &r.scratch[len(r.scratch)-1]
			r.adapting(e.Value, p.base.Type, func(t *wire.Type) {
				p.base = r.rebase(p.base, t)
				read(e.Value, p)
			})
		})
		if err != nil {
			r.scratch = r.scratch[:count]
			r.add(aboutProperty(err, name))
		}
	}
	return r.scratch
}

// aboutProperty puts a property's name before the cause of a mistake, unless that has it.
func aboutProperty(err error, name string) error {
	if mistake, ok := err.(*yamltree.Mistake); ok && !strings.Contains(mistake.Err.Error(), "property "+name) {
		mistake.Err = fmt.Errorf("%s: %w", text.Short(name), mistake.Err)
	}
	return err
}

func (r *reader) checkOwnKey(obj *object, key *node) {
	switch key.Value {
	case keyVersions, keyMetadata:
		if obj.outer != nil {
			r.note(key, "only the root has %s", key.Value)
		}
	case keyMigrated:
		if obj.class != nil {
			r.note(key, "only an instance takes %s", key.Value)
		}
	case keyName, keyOuter:
		if obj.instance == nil {
			r.note(key, "only one of a prefab's objects takes %s; a property begins with a capital", key.Value)
		}
	}
}

func (r *reader) findProperty(obj *object, info *classInfo, name string, e entry) property {
	if tag, found := info.tags[name]; found {
		return property{tag: tag, name: name, base: info.defaults[tag]}
	}
	f := r.describer.Field(info.owners, name, info.class.Props)
	switch {
	case f == nil && info.class.Prop(name) != nil && !r.mayMigrate:
		r.fail(e.Key, "the property %s of %s is not saved, so a text can't set it", name, info.class.Name)
	case f == nil:
		r.checkMisplaced(obj, info, e)
		unused := slices.Clone(ownKeys)
		if hasCapital(e.Key) {
			unused = nil
		}
		for _, p := range info.props {
			unused = append(unused, p.Name)
		}
		r.unknownName(e.Key, info.class.Name, slices.DeleteFunc(unused, func(name string) bool { return obj.Value.Get(name) != nil }))
		return property{tag: -1, name: name, base: r.zero(r.infer([]*node{e.Value}))}
	case !f.Saves():
		return property{tag: -1, name: name, base: r.zero(r.describer.Type(f.Type))}
	case obj.Value.Get(f.Name) != nil || slices.ContainsFunc(r.scratch, func(p property) bool { return p.tag == info.tags[f.Name] }):
		r.fail(e.Key, "it is an old name of %s, which is given too; remove one", f.Name)
	}
	return property{tag: info.tags[f.Name], name: name, base: info.defaults[info.tags[f.Name]]}
}

func (r *reader) readProperty(n *node, p *property) { p.value = r.value(n, p.base) }

func (r *reader) writePlain(obj *object, info *classInfo, props []property) {
	row := r.rowOf[obj.index]
	var named []wire.Entry
	if values := obj.Value.Get(keyValues); values != nil {
		r.collect(func() { named = r.namedValues(values) })
	}
	if r.mayMigrate && len(r.found) == 0 {
		for _, p := range props {
			if p.tag >= 0 {
				r.named[row] = r.appendLeaves(r.named[row], info.props[p.tag].Name, obj.Value.Get(p.name), p.value.Type)
			}
		}
	}
	r.rows[row].Class = r.shape(info, props, r.leftToPostInit(obj, info, props))
	r.writeRecord(row, props, func(p *property) *wire.Value { return &p.value }, named)
}

func (r *reader) writeRecord(row int32, props []property, value func(*property) *wire.Value, named []wire.Entry) {
	if full := r.records; len(full) > 64<<10 && cap(full)-len(full) < 4<<10 { // growing copies it all
		r.Pace.Aside(func() { r.records = slices.Grow(full, len(full)) })
	}
	out, start := wire.BeginRecord(r.records)
	for i := range props {
		out = r.tables.AppendValue(wire.AppendInt(out, int64(props[i].tag)), *value(&props[i]))
	}
	for _, e := range named {
		out = r.tables.AppendEntry(out, e)
	}
	r.records = wire.EndRecord(out, start, len(props)+len(named))
	r.rows[row].start, r.rows[row].end = start, len(r.records)
	if limit := r.Config.Limits.Size; int64(len(r.records)) > limit {
		r.records = nil
		wire.Fail(wire.TooLarge(limit))
	}
}

func (r *reader) finish(header wire.Header) {
	table, ids := make([]wire.ObjectEntry, len(r.rows)), make([]string, len(r.rows))
	rows := make([]byte, 0, 16*len(r.rows))
	records := make([]byte, 0, len(r.records)+len(r.rows))
	for i, row := range r.rows {
		r.Pace.Tick()
		if row.Class < 0 {
			row.Class = r.shape(r.infoOf(int32(i)), nil, nil)
		}
		table[i], ids[i] = row.ObjectEntry, row.id
		rows = wire.AppendObject(rows, row.ObjectEntry)
		if row.end == 0 {
			records = wire.AppendLen(records, 0)
		}
		records = append(records, r.records[row.start:row.end]...)
	}
	r.tables.Instances = make([]wire.Instance, 0, r.instanceCount)
	for _, in := range r.instances {
		r.Pace.Tick()
		if in != nil {
			r.tables.Instances = append(r.tables.Instances, in.Instance)
		}
	}
	body := r.tables.Finish(&header, len(table), rows, records)
	var out bytes.Buffer
	r.Pace.Aside(func() {
		header.Root, header.IDs = r.tables.Classes[table[0].Class].Chain, wire.EncodeIDs(table, ids)
		header.Named = wire.EncodeNamed(r.named)
		if err := wire.Write(&out, header, r.Config.Limits, body...); err != nil {
			wire.Fail(err)
		}
	})
	r.Data = out.Bytes()
}

// reference reads a path: from the root, or to another asset.
func (r *reader) reference(n *node, t *wire.Type) wire.Value {
	r.expect(n, yamltree.Scalar, t)
	if strings.HasPrefix(n.Value, "/") {
		if err := checkAssetPath(n.Value); err != nil {
			r.fail(n, "%v", err)
		}
		r.noteImport(n)
		return wire.Value{Type: t, Number: uint64(r.tables.Import(n.Value))}
	}
	obj := r.holder(n.Value)
	if obj == nil {
		r.fail(n, "there is no object %s%s", describe(n), r.suggestObject(n.Value))
	}
	var row int32
	switch isExact := obj.path == n.Value || obj.id == n.Value || n.Value == rootPath; {
	case !isExact:
		row = r.stub(r.instances[obj.index], n.Value, n)
	case obj.isRemoved() && !r.inBase:
		r.fail(n, "%s is removed at line %d", text.Short(n.Value), obj.Key.Line)
	default:
		row = r.row(obj)
	}
	r.checkTarget(n, t, obj, &r.rows[row])
	if t.Kind == wire.Object {
		r.hold(obj)
	}
	return wire.Value{Type: t, Number: uint64(row)}
}

// checkTarget holds an object to the class that a reference to it is declared with.
func (r *reader) checkTarget(n *node, t *wire.Type, obj *object, target *row) {
	if t.Name == "" {
		return
	}
	switch declared := r.class(t.Name); {
	case declared == nil:
	case target.info == nil:
		if target.base == nil || declared.class.IsChildOf(target.base) {
			target.base = declared.class
		}
		if obj.class == nil && target.className != MissingClass {
			codec.NoteBaseOfUnknown(r.Prefabs, target.className, declared.class)
		}
	case obj.class != nil && !r.mayMigrate && !target.info.class.IsChildOf(declared.class):
		r.fail(n, "%s is %s, and this wants %s", text.Short(n.Value), text.A(target.info.class.Name), text.A(t.Name))
	}
}

// checkFunction refuses a near miss. The loader reports any other function that is unknown.
func (r *reader) checkFunction(listener wire.Value, function *node) {
	row := int64(listener.Number)
	if row < 0 || r.rows[row].info == nil || r.mayMigrate {
		return
	}
	info := r.rows[row].info
	if info.class.Functions[r.Config.Redirects.Function(info.owners, function.Value)] != nil {
		return
	}
	var names []string
	for name := range info.class.Functions {
		names = append(names, name)
	}
	if hint := text.Suggest(function.Value, names); hint != "" {
		r.fail(function, "%s has no function %s%s", info.class.Name, text.Short(function.Value), hint)
	}
	if info.class.Placeholder == nil {
		r.skip(function, "%s has no function %s", info.class.Name, text.Short(function.Value))
	}
}
