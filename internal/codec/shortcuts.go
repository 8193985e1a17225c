package codec

import (
	"bytes"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/override"
	"github.com/marrow/marrow/internal/wire"
)

// Unpacking a record into values is the slow part of a merge. These two ways
// round it are for what a large level has most of, and change no result.

// longList is how many references make it worth reading a list as bare numbers.
const longList = 16

// split returns the bytes of each property of a record, its default if the record lacks it, and then those of the named values.
func (lib *library) split(props [][]byte, c *classCodec, record []byte) (all [][]byte, named []byte, namedCount int) {
	props = props[:0]
	for _, p := range c.entry.Props {
		props = append(props, p.Default)
	}
	r := lib.read(record)
	for pairs := r.Pairs(); pairs > 0; pairs-- {
		pair := r.Pos
		tag := r.Int()
		if tag < 0 {
			return props, record[pair:], pairs
		}
		value := r.Pos
		r.Skip()
		props[tag] = record[value:r.Pos]
	}
	return props, nil, 0
}

// joinRecord is the reverse of split.
func joinRecord(c *classCodec, props [][]byte, named []byte, namedCount int) []byte {
	size := 3 + len(named)
	for _, value := range props {
		size += 1 + len(value)
	}
	record, at := wire.BeginRecord(make([]byte, 0, size))
	pairs := namedCount
	for tag, value := range props {
		if !bytes.Equal(value, c.entry.Props[tag].Default) {
			record, pairs = append(wire.AppendInt(record, int64(tag)), value...), pairs+1
		}
	}
	return wire.EndRecord(append(record, named...), at, pairs)
}

// unpackTrimmed gives a change the values of a node and of a live record, with only the edits of their slices of objects.
func (lib *library) unpackTrimmed(c *change, n node, live []byte, number func(int32) int32) {
	class := n.form.classCodec
	base, baseNamed, baseCount := lib.split(nil, class, n.record)
	saved, savedNamed, savedCount := lib.split(nil, class, live)
	var lists [][2]wire.Value
	for tag, p := range class.entry.Props {
		isList := p.Type.Kind == wire.Slice && p.Type.Elem.Kind == wire.Object
		if !isList || hasPin(c.pins, p.Name) || lib.read(saved[tag]).AtNil() || lib.read(base[tag]).AtNil() || lib.read(base[tag]).Len() <= longList {
			continue
		}
		was, is := override.TrimReferences(lib.references(base[tag], n.target), lib.references(saved[tag], number))
		c.trimmed, lists = append(c.trimmed, tag), append(lists, [2]wire.Value{listOf(p.Type, was), listOf(p.Type, is)})
		base[tag], saved[tag] = p.Default, p.Default
	}
	c.base = lib.unpack(class, joinRecord(class, base, baseNamed, baseCount), n.target)
	c.saved = lib.unpack(class, joinRecord(class, saved, savedNamed, savedCount), number)
	for i, tag := range c.trimmed {
		c.base.Props[tag].Value, c.saved.Props[tag].Value = lists[i][0], lists[i][1]
	}
}

func (lib *library) references(list []byte, link func(int32) int32) []int32 {
	r := lib.read(list)
	refs := make([]int32, r.Len())
	for i := range refs {
		refs[i] = override.NilReference
		if !r.Nil() {
			refs[i] = link(int32(r.Int()))
		}
	}
	return refs
}

func listOf(t *wire.Type, refs []int32) wire.Value {
	list := wire.Value{Type: t, Items: make([]wire.Value, len(refs))}
	for i, ref := range refs {
		list.Items[i] = wire.Value{Type: t.Elem, Nil: true}
		if ref != override.NilReference {
			list.Items[i] = wire.Value{Type: t.Elem, Number: uint64(ref)}
		}
	}
	return list
}

// changePlainValues merges a change that touches only properties without
// references, such as a placed monster's position. It reports false for any other.
func (f *fileAssembly) changePlainValues(index int32, c wire.Change) (done bool) {
	lib, today, base, saved := f.lib, &f.nodes[index], f.bodies[c.Base], f.bodies[c.Saved]
	class := today.form.classCodec
	switch {
	case f.config.KeepUnknown, c.Renamed, c.Outer != wire.NoOuter:
		return false
	case saved.form.classCodec != class, !slices.Equal(base.refs, saved.refs):
		return false
	case today.pending != nil, base.pending != nil, saved.pending != nil:
		return false
	}
	was, wasNamed, _ := lib.split(f.spare[0], class, base.record)
	is, isNamed, _ := lib.split(f.spare[1], class, saved.record)
	merged, named, namedCount := lib.split(f.spare[2], class, today.record)
	f.spare = [3][][]byte{was, is, merged}
	pins, pinsMet := f.pinsOf(c), 0
	rules := lib.rules(pins)
	for tag, p := range class.entry.Props {
		before := pinsMet
		for _, pin := range rules.Pins {
			if override.IsWithin(pin, p.Name) {
				pinsMet++
			}
		}
		if pinsMet == before && bytes.Equal(was[tag], is[tag]) {
			continue
		}
		if !today.form.isPlain(tag) || slices.Contains(today.form.absent, tag) {
			return false
		}
		if !f.purpose.pinsOverrides() && bytes.Equal(merged[tag], was[tag]) { // the prefab has not changed it
			merged[tag] = is[tag]
			continue
		}
		record := func(value []byte) override.Record {
			return override.Record{Props: []wire.Entry{{Name: p.Name, Value: lib.read(value).Value(p.Type)}}}
		}
		var values override.Record
		values, pins = f.merge(rules, record(merged[tag]), change{base: record(was[tag]), saved: record(is[tag]), pins: pins, outer: wire.NoOuter})
		merged[tag] = lib.tables.AppendValue(nil, values.Props[0].Value)
	}
	if pinsMet < len(rules.Pins) || !bytes.Equal(wasNamed, isNamed) {
		return false
	}
	today.body = &body{class: today.class, name: today.name, form: today.form, refs: today.refs, record: joinRecord(class, merged, named, namedCount)}
	f.traits[index] |= changed
	if len(pins) > 0 && f.purpose != asTemplate {
		f.pins[index] = pins
	}
	return true
}

// isPlain reports whether a property is sure to hold no reference.
func (f *form) isPlain(tag int) bool {
	if f.plain == nil {
		f.plain = make([]bool, len(f.entry.Props))
		for i, p := range f.props {
			f.plain[i] = !p.field.Type.Reaches((*core.Field).Saves, func(t *core.Type) bool {
				return t.Hooked || t.HoldsObject() || t.Kind == core.WeakRef || t.Kind == core.Interface || t.Kind == core.EventList
			})
		}
	}
	return f.plain[tag]
}
