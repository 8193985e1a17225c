package codec

import (
	"fmt"
	"math"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/override"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/internal/wire"
)

// A library holds one heap's prefabs. It keeps each of their objects as a record
// in today's classes, and all records in one schema. So an object is as its
// prefab has it if its record has the same bytes, and no prefab needs live objects.
//
// When a script class changes, the heap gets a new library.
type library struct {
	heap *core.Heap
	*schema
	*shelf
	dynamic  []classState
	forms    map[formKey]*form
	defaults map[*classCodec]override.Record
	reader   *wire.File
	spare    *decoder // with the plans of the last load
	keys     keyPrinter
}

// A classState is what a library relies on of a script class or a placeholder.
type classState struct {
	class, found *core.Class // found is what its name led to
	defaults     *core.Defaults
}

// libraryOf returns the library that fits the heap's classes.
func libraryOf(heap *core.Heap) *library {
	old, _ := heap.Prefabs.(*library)
	if old != nil && old.isCurrent() {
		return old
	}
	lib := &library{heap: heap, schema: newSchema(), shelf: &shelf{heap: heap},
		forms: map[formKey]*form{}, defaults: map[*classCodec]override.Record{}, reader: &wire.File{}}
	if old != nil {
		lib.shelf = old.shelf
	}
	heap.Prefabs = lib
	return lib
}

func (lib *library) isCurrent() bool {
	return !slices.ContainsFunc(lib.dynamic, func(s classState) bool {
		return s.class.Defaults() != s.defaults || lib.heap.FindClass(s.class.Name) != s.found
	})
}

// A form is a class, less the properties that a prefab's file has no value for.
// As in any load, those keep what PostInit gives them.
type form struct {
	*classCodec
	absent     []int // tags, rising
	index      int
	imageSteps []imageStep
	plain      []bool // see isPlain
}

type formKey struct {
	class  *classCodec
	absent string
}

func (lib *library) form(c *classCodec, absent []int) *form {
	key := formKey{class: c}
	if len(absent) > 0 {
		key.absent = fmt.Sprint(absent)
	}
	f := lib.forms[key]
	if f == nil {
		f = &form{classCodec: c, absent: absent, index: len(lib.forms), imageSteps: imageSteps(c)}
		lib.forms[key] = f
	}
	return f
}

// A body is an object of a prefab, apart from where it is. Many nodes may share one.
type body struct {
	class *core.Class
	name  string
	form  *form // nil if the object is not filled from record
	// record has 0 for its first reference, 1 for the next, and so on. refs says
	// where they lead: to a node, or below 0 to one of the library's imports.
	record []byte
	refs   []int32
	// pending, if set, has the last of refs for its own.
	pending *pending
	image   string // see image.go
}

// A node is an object's place in a layout. Its body is nil if the object is gone.
type node struct {
	*body
	origin int32 // the node that the body's refs count from
	outer  int32 // or wire.NoOuter
}

// target returns where the node's reference of that number leads.
func (n node) target(ref int32) int32 {
	to := n.refs[ref]
	if to < 0 {
		return to
	}
	return n.origin + to
}

// defaultsOf returns the record of a class's default object. Nothing may write to it.
func (lib *library) defaultsOf(c *classCodec) override.Record {
	record, known := lib.defaults[c]
	if !known {
		for tag, p := range c.entry.Props {
			record.Props = append(record.Props, wire.Entry{Prop: tag, Name: p.Name, Value: lib.read(p.Default).Value(p.Type)})
		}
		lib.defaults[c] = record
	}
	return record
}

// read returns a reader of the library's own bytes. They were within some limits when they were made.
func (lib *library) read(data []byte) *wire.File {
	lib.reader.Follow(lib.tables, wire.Limits{Memory: math.MaxInt64, Nesting: math.MaxInt})
	lib.reader.Cursor = wire.CursorAt(data)
	return lib.reader
}

// unpack returns the values of a record, with its references renumbered by link.
func (lib *library) unpack(c *classCodec, record []byte, link func(int32) int32) override.Record {
	defaults := lib.defaultsOf(c) // first, since it uses the same reader
	return overDefaults(defaults, lib.read(record).Record(c.entry.Props), link)
}

func overDefaults(defaults override.Record, entries []wire.Entry, link func(int32) int32) override.Record {
	values := override.Record{Props: slices.Clone(defaults.Props)}
	for _, entry := range entries {
		entry.Relink(link)
		if entry.Prop == wire.NamedValue {
			values.Named = append(values.Named, entry)
		} else {
			values.Props[entry.Prop] = entry
		}
	}
	return values
}

func (lib *library) valuesOf(n node) override.Record {
	return lib.unpack(n.form.classCodec, n.record, n.target)
}

// withValues returns n with other values, whose references count from node 0.
func (lib *library) withValues(n node, values override.Record) node {
	defaults := lib.defaultsOf(n.form.classCodec)
	var entries []wire.Entry
	for tag := range values.Props {
		if !override.Equal(&values.Props[tag].Value, &defaults.Props[tag].Value) {
			entries = append(entries, values.Props[tag])
		}
	}
	b := &body{class: n.class, name: n.name, form: n.form}
	b.record, b.refs = lib.pack(append(entries, values.Named...))
	b.takePending(n)
	return node{body: b, outer: n.outer}
}

func (lib *library) pack(entries []wire.Entry) (record []byte, refs []int32) {
	lib.tables.Link = func(ref int32) int32 {
		refs = append(refs, ref)
		return int32(len(refs) - 1)
	}
	defer func() { lib.tables.Link = nil }()
	record = lib.tables.AppendRecord(nil, entries)
	return record, refs
}

// rules returns the rules of a merge with these pins.
func (lib *library) rules(pins []string) *override.Rules {
	return &override.Rules{Pins: pins, Key: lib.keyStep}
}

// A keyPrinter turns saved keys into Go values, so that they are spelt as in any other path.
type keyPrinter struct {
	d     *decoder
	plans map[*wire.Type]*plan // nil for a key that has no lasting path
}

// plainKeyStep spells a string or an integer. It needs no library, so any goroutine may call it.
func plainKeyStep(key *wire.Value) (step string, isPlain bool) {
	var spelt prop.Step
	switch key.Type.Kind {
	case wire.String:
		spelt = prop.Step{KeyType: core.TypeFor[string](), Key: mem.AddrOf(new(string(key.Data)))}
	case wire.Int:
		spelt = prop.Step{KeyType: core.TypeFor[int64](), Key: mem.AddrOf(new(int64(key.Number)))}
	default:
		return "", false
	}
	return prop.Path{spelt}.Brief(nil), true
}

func (lib *library) keyStep(key *wire.Value) string {
	if step, isPlain := plainKeyStep(key); isPlain {
		return step
	}
	k := &lib.keys
	if k.d == nil {
		k.d, k.plans = NewPlanner(&Config{}).d, map[*wire.Type]*plan{}
	}
	k.d.Follow(lib.tables, wire.Limits{}.OrDefaults())
	p, known := k.plans[key.Type]
	if !known {
		if t := lib.goTypeOfKey(key.Type); t != nil {
			p = k.d.newPlan(nil, site{}, key.Type, t)
		}
		k.plans[key.Type] = p
	}
	if p == nil {
		return ""
	}
	value := p.t.New()
	k.d.Cursor = wire.CursorAt(lib.tables.AppendValue(nil, *key))
	k.d.value(p, value)
	return prop.Path{{KeyType: p.t, Key: value}}.Brief(lib.heap)
}

func (lib *library) goTypeOfKey(key *wire.Type) *core.Type {
	isFleeting := func(t *core.Type) bool {
		return t.HoldsObject() || t.Kind == core.Pointer || t.Kind == core.ClassRef || t.Hooked
	}
	for t, described := range lib.types {
		if &described.Type == key && (t.Marshaled() || !t.Reaches(core.AnyField, isFleeting)) {
			return t
		}
	}
	return nil
}
