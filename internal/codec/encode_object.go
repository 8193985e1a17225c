package codec

import (
	"errors"
	"fmt"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/versioning"
)

// An encoder makes one pass over a graph.
type encoder struct {
	*Config
	graph
	estimate
	types    goTypes
	tables   *wire.Builder
	classes  map[*core.Class]*classCodec
	versions versioning.Stamp
	dropped  []*core.Header // the holders of unresolved references
	depth    int
	parts    [][]byte // of the records, before the one being appended to
	written  int64    // their total length
	touched  uint32   // keeps the reads of touch from being compiled away
	// inDefaults keeps hooks from being called on a default object.
	inDefaults bool

	// What is being encoded, for errors.
	holder *core.Header
	class  *classCodec
	prop   int
}

type classCodec struct {
	class *core.Class
	index int32 // in the file, or -1 until it has an object there
	props []propCodec
	// defaults has those of props, and then those of what a placeholder carries.
	defaults [][]byte
}

type propCodec struct {
	simple []simpleProp // the run of simple properties that begins here, if one does
	field  *core.Field
	goType *goType
	// What a value at its default adds to the estimate.
	cost, replays int64
}

func encode(root *core.Header, cfg *Config) (s *Snapshot, dropped []*core.Header, err error) {
	if !root.IsValid() {
		return nil, nil, errors.New("the root is not a live object")
	}
	hold := root.Heap.Hold() // a hook may collect
	defer hold.Release()
	hold.Keep(root)
	var known []*core.Header
	for {
		e := &encoder{Config: cfg, types: goTypes{}, tables: wire.NewBuilder(), classes: map[*core.Class]*classCodec{}, versions: cfg.Stamp()}
		if s, err = e.run(root, known); err != nil {
			return nil, nil, e.locate(err)
		}
		if !e.missedWeakTarget() {
			return s, e.dropped, nil
		}
		known = append(known, e.objects...)
	}
}

func (e *encoder) locate(err error) error {
	if e.holder == nil {
		return err
	}
	place := e.holder.Class.Name
	if e.class != nil && e.prop < len(e.class.props) {
		place += "." + e.class.props[e.prop].field.Name
	}
	return fmt.Errorf("%s (%s): %w", e.holder.Path(), place, err)
}

func (e *encoder) run(root *core.Header, known []*core.Header) (s *Snapshot, err error) {
	defer wire.Catch(&err)
	e.begin(root, known)
	var records []byte
	var classOf []int32
	for i := 0; i < len(e.objects); i++ {
		if i%touchAhead == 1 {
			e.touchTargets(e.objects[i:min(i+touchAhead, len(e.objects))])
		}
		records = e.appendObject(records, e.objects[i])
		classOf = append(slices.Grow(classOf, len(e.objects)-i), e.class.index)
		e.cost += int64(e.holder.Class.Defaults().Bytes) + objectCost + wire.RowCost
	}
	e.holder = nil
	s = &Snapshot{limits: e.Limits, header: wire.Header{Versions: e.versions, Metadata: e.Metadata, Compressed: e.Compress, SaveGame: e.SaveGame}}
	s.body = e.tables.Finish(&s.header, len(e.objects), e.rows(classOf), append(e.parts, records)...)
	if e.costOfLoad(s) > e.Limits.Memory {
		return nil, wire.TooCostly(e.Limits.Memory)
	}
	return s, nil
}

const touchAhead = 32

// touchTargets reads what the next objects of the current class point to, so
// that the cache misses overlap rather than come one to an object.
func (e *encoder) touchTargets(objects []*core.Header) {
	for _, p := range e.class.props {
		for i := 0; p.goType.Kind == wire.Object && i < len(objects); i++ {
			if objects[i].Class == e.class.class && objects[i].IsValid() {
				e.touch(p.field.Of(objects[i]))
			}
		}
	}
}

// touch reads the header that the pointer at a leads to.
func (e *encoder) touch(a mem.Addr) {
	if target := core.Sealed(a.Deref()); target != nil {
		e.touched += target.Index
	}
}

// rows returns the table of objects.
func (e *encoder) rows(classOf []int32) []byte {
	rows := make([]byte, 0, len(e.objects))
	root, taken := e.objects[0], map[string]bool{}
	for i, h := range e.objects {
		e.checkAlive(h)
		row := wire.ObjectEntry{Class: classOf[i], Outer: wire.NoOuter, Name: h.ChosenName()}
		if h.Flags&core.Asset != 0 {
			row.Name = "" // an asset is named by where its file is
		}
		if h.Outer != nil && e.mark(h.Outer).ref > 0 {
			row.Outer = e.mark(h.Outer).ref - 1
		} else {
			// These come to share one outer, and a load would take the name from the later of two.
			if i > 0 && root.Flags&core.Asset != 0 {
				if row.Outer = 0; e.heap.Child(root, row.Name) != nil {
					row.Name = ""
				}
			}
			if taken[row.Name] {
				row.Name = ""
			} else if row.Name != "" {
				taken[row.Name] = true
			}
		}
		if row.Name != "" {
			e.cost += wire.NameCost + int64(len(row.Name))
		}
		rows = wire.AppendObject(rows, row)
	}
	return rows
}

func (e *encoder) checkAlive(h *core.Header) {
	if !h.IsValid() {
		wire.Fail(fmt.Errorf("a hook destroyed %s while it was being saved", h.Path()))
	}
}

func (e *encoder) classCodec(class *core.Class) *classCodec {
	c := e.classes[class]
	if c == nil {
		c = &classCodec{class: class, index: -1}
		for _, f := range class.Props {
			if f.Saves() && (!e.SaveGame || f.Flags&core.SaveGame != 0) {
				c.props = append(c.props, propCodec{field: f, goType: e.types.of(f.Type)})
			}
		}
		e.classes[class] = c
	}
	return c
}

// addClass puts the class of the current object in the file.
func (e *encoder) addClass(c *classCodec) {
	entry := wire.ClassEntry{Chain: make([]string, len(c.class.Chain)), Props: make([]wire.Prop, len(c.props))}
	for i, base := range c.class.Chain {
		entry.Chain[i] = base.Name
	}
	e.inDefaults = true
	for i, p := range c.props {
		e.prop = i
		before := e.estimate
		entry.Props[i] = wire.Prop{Field: wire.Field{Name: p.field.Name, Type: &p.goType.Type}, Owner: len(p.field.Owner.Chain) - 1,
			Default: e.append(nil, p.goType, p.field.Of(c.class.Defaults().Object))}
		c.props[i].cost, c.props[i].replays = atDefault(before, e.estimate, len(entry.Props[i].Default))
	}
	e.inDefaults, e.prop = false, len(c.props)
	if unknown, isPlaceholder := c.class.Placeholder.(*unknownClass); isPlaceholder {
		e.addUnknown(&entry, unknown)
	}
	for _, p := range entry.Props {
		c.defaults, e.cost = append(c.defaults, p.Default), e.cost+2*int64(len(p.Default))
	}
	c.index = e.tables.Class(entry)
	c.findSimpleRuns()
}

func (e *encoder) appendObject(b []byte, h *core.Header) []byte {
	e.checkAlive(h)
	if e.holder = h; e.class == nil || e.class.class != h.Class {
		if e.class = e.classCodec(h.Class); e.class.index < 0 {
			e.addClass(e.class)
		}
	}
	c := e.class
	b, at := wire.BeginRecord(b)
	pairs, part := 0, len(e.parts)
	for tag := 0; tag < len(c.props); {
		if e.prop = tag; len(b) > partSize {
			b = e.nextPart(b)
		}
		p := &c.props[tag]
		if len(p.simple) > 0 {
			var written int
			b, written = e.appendSimple(b, h.Addr(), p.simple)
			tag, pairs = tag+len(p.simple), pairs+written
			continue
		}
		before := len(b)
		b = wire.AppendInt(b, int64(tag))
		value := len(b)
		if b = e.append(b, p.goType, p.field.Of(h)); string(b[value:]) == string(c.defaults[tag]) {
			b, e.cost, e.replays = b[:before], e.cost+p.cost, e.replays+p.replays
		} else {
			pairs++
		}
		tag++
	}
	e.prop = len(c.props)
	if h.Extra != nil && h.Extra.Unresolved != nil {
		e.dropUnresolvedOf(h)
	}
	if h.Class.Hooks&core.Serialize != 0 || h.Class.Placeholder != nil {
		w := &hookWriter{e: e, out: b, pairs: pairs}
		w.object(h)
		e.cost += hookCost
		b, pairs = w.out, w.pairs
	}
	if e.checkSize(b); part < len(e.parts) {
		e.parts[part] = wire.EndRecord(e.parts[part], at, pairs)
		return b
	}
	return wire.EndRecord(b, at, pairs)
}

// partSize is where the records go on in a new buffer, since growing one would copy them again and again.
const partSize = 62 << 10

func (e *encoder) nextPart(b []byte) []byte {
	e.parts, e.written = append(e.parts, b), e.written+int64(len(b))
	return make([]byte, 0, partSize+2<<10)
}

func (e *encoder) dropUnresolvedOf(h *core.Header) {
	if !e.DropUnresolved {
		wire.Fail(fmt.Errorf("%w: its reference to %s could not be resolved when it was loaded; restore that and load again, or save with DropUnresolved",
			ErrWouldLoseData, text.Safe(h.Extra.Unresolved[0])))
	}
	e.dropped = append(e.dropped, h)
}

// A hookWriter appends named values to the record of an object or a struct.
type hookWriter struct {
	e     *encoder
	out   []byte
	pairs int
	names map[string]bool
}

func (w *hookWriter) object(h *core.Header) {
	var carried []wire.Entry
	if h.Class.Placeholder != nil {
		carried = w.carriedProps(h)
	}
	if h.Class.Hooks&core.Serialize != 0 {
		w.call(h.Self())
	}
	for _, entry := range carried {
		if !w.names[entry.Name] {
			entry.Value = w.e.unload(cargoOf(h), entry.Value)
			w.out = w.e.tables.AppendEntry(w.out, entry)
			w.pairs++
		}
	}
}

func (w *hookWriter) call(target any) {
	(&Archive{versions: &w.e.versions, types: w.e.types, writer: w}).run(w.e.Config, target)
}

func (w *hookWriter) value(name string, c *goType, a mem.Addr) {
	if w.names[name] {
		wire.Fail(errors.New("the name is written twice; give each value its own"))
	}
	if w.names == nil {
		w.names = map[string]bool{}
	}
	w.names[name] = true
	before := len(w.out)
	w.out = w.e.append(wire.AppendInt(w.out, int64(w.e.tables.Tag(name, &c.Type))), c, a)
	w.e.cost += namedValueCost + int64(len(w.out)-before) // a load skips it before the hook reads it
	w.pairs++
}
