package document

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/marrow/marrow/internal/wire"
)

// Change is one difference between two files.
type Change struct {
	// Kind is "added", "removed" or "changed".
	Kind string `json:"change"`
	// Object is the object's path, or how it is reached. It is empty for a
	// change to a class, and Class is too for one to the header.
	Object string `json:"object,omitempty"`
	Class  string `json:"class,omitempty"`
	// Property leads to the value, as in Stats.Resist["fire"]. It is empty for a whole object.
	Property string          `json:"property,omitempty"`
	Old      json.RawMessage `json:"old,omitempty"`
	New      json.RawMessage `json:"new,omitempty"`
}

// A differ reports what differs between counterparts.
type differ struct {
	*matcher
	report  func(Change) error
	classes map[[2]int32]*classPair

	// What is being compared.
	holder couple
	path   []step
	// While probing, a difference is only noted.
	probing, differs bool
}

// A classPair is a class in each file that counterparts have.
type classPair struct {
	newTag, oldTag []int // by the other's tag
	newDefaults    []int // the old tags whose default has changed
}

// Diff calls report for each change, until that returns an error: first those
// to the header and to classes, then those to objects. A property is compared
// by its value, whether that comes from the object or from its file's default.
func Diff(old, new *Document, progress Progress, report func(Change) error) (err error) {
	defer wire.Catch(&err)
	d := &differ{matcher: match(old, new, progress), report: report, classes: map[[2]int32]*classPair{}}
	d.headers()
	d.schemas()
	for i := range int32(len(old.objects)) {
		if old.isOwn(i) && !d.areComparable(couple{i, d.old.partner[i]}) {
			d.emit(Change{Object: old.route(i), Class: old.class(i).Name(), Old: old.summary(i)})
		}
	}
	for j := range int32(len(new.objects)) {
		progress.report("comparing", int(j), len(new.objects))
		switch c := (couple{d.new.partner[j], j}); {
		case !new.isOwn(j): // it is compared with its instance
		case d.areComparable(c):
			d.objects(c)
		default:
			d.emit(Change{Object: new.route(j), Class: new.class(j).Name(), New: new.summary(j)})
		}
	}
	return nil
}

// areComparable is false for an instance and a plain object, since neither file has all the instance's values.
func (d *differ) areComparable(c couple) bool {
	return c.old != none && c.new != none && d.old.role(c.old) == d.new.role(c.new)
}

// summary returns an object on one line.
func (d *Document) summary(i int32) []byte {
	return d.render(d.route, func(p *dumper) {
		p.open('{', oneLine)
		p.objectMembers(i)
		p.close('}')
	})
}

func (d *differ) emit(c Change) {
	switch {
	case c.Old == nil:
		c.Kind = "added"
	case c.New == nil:
		c.Kind = "removed"
	default:
		c.Kind = "changed"
	}
	if err := d.report(c); err != nil {
		wire.Fail(err)
	}
}

// texts reports c with what print gives for each side, unless that is the same.
func (d *differ) texts(c Change, print func(p *dumper, isOld bool)) {
	c.Old = d.old.render(d.old.route, func(p *dumper) { print(p, true) })
	c.New = d.new.render(d.new.route, func(p *dumper) { print(p, false) })
	if !bytes.Equal(c.Old, c.New) {
		d.emit(c)
	}
}

func either[T any](isOld bool, old, new T) T {
	if isOld {
		return old
	}
	return new
}

func (d *differ) headers() {
	for _, field := range headerFields {
		if field.key != "imports" && field.key != "metadata" { // imports show in the references to them
			d.texts(Change{Property: field.key}, func(p *dumper, _ bool) { field.print(p, &p.file.Header) })
		}
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(d.old.file.Metadata)), maps.Keys(d.new.file.Metadata))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		d.texts(Change{Property: "metadata." + quoteName(name)}, func(p *dumper, _ bool) {
			if value, present := p.file.Metadata[name]; present {
				p.text(string(value))
			}
		})
	}
}

// schemas compares the classes that both files have.
func (d *differ) schemas() {
	name := func(c wire.ClassEntry) string { return c.Name() }
	for i, j := range pairKeys(keysOf(d.old.file.Classes, name), keysOf(d.new.file.Classes, name)) {
		if j == none {
			continue
		}
		old, new := &d.old.file.Classes[i], &d.new.file.Classes[j]
		pair := d.classPair(int32(i), int32(j))
		d.texts(Change{Class: new.Name(), Property: "$chain"}, func(p *dumper, isOld bool) { p.texts(either(isOld, old, new).Chain, oneLine) })
		property := func(key string, oldTag, newTag int) {
			d.texts(Change{Class: new.Name(), Property: key}, func(p *dumper, isOld bool) {
				if tag := either(isOld, oldTag, newTag); tag != none {
					initial := &p.defaults[either(isOld, i, j)][tag]
					p.open('{', oneLine)
					p.key("type").text(initial.Type.String())
					p.key("default")
					p.value(initial)
					p.close('}')
				}
			})
		}
		for tag, key := range d.old.propKeys(old) {
			property(key, tag, pair.newTag[tag])
		}
		for tag, key := range d.new.propKeys(new) {
			if pair.oldTag[tag] == none {
				property(key, none, tag)
			}
		}
	}
}

func (d *differ) classPair(i, j int32) *classPair {
	pair := d.classes[[2]int32{i, j}]
	if pair != nil {
		return pair
	}
	old, new := &d.old.file.Classes[i], &d.new.file.Classes[j]
	pair = &classPair{newTag: d.pairProps(old, new), oldTag: pairKeys(d.new.propKeys(new), d.old.propKeys(old))}
	for oldTag, newTag := range pair.newTag {
		if newTag != none && d.probe(&d.old.defaults[i][oldTag], &d.new.defaults[j][newTag]) {
			pair.newDefaults = append(pair.newDefaults, oldTag)
		}
	}
	d.classes[[2]int32{i, j}] = pair
	return pair
}

func (d *differ) objects(c couple) {
	d.holder = c
	oldRow, newRow := d.old.file.Table[c.old], d.new.file.Table[c.new]
	d.rows(c)
	if d.new.role(c.new) == wire.InstanceRoot {
		d.instances(c)
		return
	}
	oldProps, oldNamed := splitRecord(d.old.record(c.old))
	newProps, newNamed := splitRecord(d.new.record(c.new))
	pair := d.classPair(oldRow.Class, newRow.Class)
	oldKeys, newKeys := d.old.propKeys(d.old.class(c.old)), d.new.propKeys(d.new.class(c.new))
	// A property that neither record has can differ only by its default.
	tags := append(make([]int, 0, 32), pair.newDefaults...)
	for i := range oldProps {
		tags = append(tags, oldProps[i].Prop)
	}
	for i := range newProps {
		if tag := pair.oldTag[newProps[i].Prop]; tag != none {
			tags = append(tags, tag)
		} else {
			d.part(step{field: newKeys[newProps[i].Prop]}, nil, &newProps[i].Value)
		}
	}
	slices.Sort(tags)
	for _, tag := range slices.Compact(tags) {
		old, new := findProp(oldProps, tag), findProp(newProps, pair.newTag[tag])
		if old == nil {
			old = &d.old.defaults[oldRow.Class][tag]
		}
		if new == nil && pair.newTag[tag] != none {
			new = &d.new.defaults[newRow.Class][pair.newTag[tag]]
		}
		d.part(step{field: oldKeys[tag]}, old, new)
	}
	d.named(oldNamed, newNamed)
}

// rows compares what the tables of objects say.
func (d *differ) rows(c couple) {
	old, new := d.old.file.Table[c.old], d.new.file.Table[c.new]
	text := func(s string) *wire.Value { return &wire.Value{Type: wire.FunctionName, Data: []byte(s)} }
	outer := func(i int32) *wire.Value { return &wire.Value{Type: wire.AnyObject, Nil: i == none, Number: uint64(i)} }
	if before, after := d.old.file.Classes[old.Class].Name(), d.new.file.Classes[new.Class].Name(); before != after {
		d.part(step{field: classKey}, text(before), text(after))
	}
	if old.Name != new.Name {
		d.part(step{field: nameKey}, text(old.Name), text(new.Name))
	}
	if d.old.givenIDs[c.old] != d.new.givenIDs[c.new] {
		before, _ := d.old.id(c.old)
		after, _ := d.new.id(c.new)
		d.part(step{field: idKey}, text(before), text(after))
	}
	if d.old.whole[c.old] != d.new.whole[c.new] {
		object := Change{Object: d.new.route(c.new), Class: d.new.class(c.new).Name()}
		d.differing(object, wholeKey, strconv.AppendBool(nil, d.old.whole[c.old]), strconv.AppendBool(nil, d.new.whole[c.new]))
	}
	if !d.areCounterparts(old.Outer, new.Outer) {
		d.part(step{field: outerKey}, outer(old.Outer), outer(new.Outer))
	}
}

// areCounterparts reports whether two rows are one object, or both none.
func (m *matcher) areCounterparts(old, new int32) bool {
	if old == none || new == none {
		return old == new
	}
	return m.old.partner[old] == new
}

// change reports the value at the current path. Either side may lack it.
func (d *differ) change(old, new *wire.Value) {
	d.differs = true
	if d.probing {
		return
	}
	path := spell(d.path)
	refersToObject := old != nil && target(old) != none || new != nil && target(new) != none
	if refersToObject && d.old.isToldByObject(d.holder.old, path, old) && d.new.isToldByObject(d.holder.new, path, new) {
		return
	}
	c := Change{Object: d.new.route(d.holder.new), Class: d.new.class(d.holder.new).Name(), Property: strings.TrimPrefix(path, ".")}
	c.Old = d.old.show(old, d.old.route)
	c.New = d.new.show(new, d.new.route)
	if bytes.Equal(c.Old, c.New) && target(old) != none {
		// Two objects that are reached in the same way are told apart by their labels.
		c.Old = d.old.show(old, d.old.label)
		c.New = d.new.show(new, d.new.label)
	}
	d.emit(c)
}

// isToldByObject reports whether v is missing or nil, or is the first reference to an
// object that only this file has. That object is reported, so the reference need not be.
func (s *side) isToldByObject(holder int32, path string, v *wire.Value) bool {
	if v == nil || v.Nil {
		return true
	}
	i := target(v)
	return i != none && s.partner[i] == none && s.objects[i].referrer == holder && s.stepsTo(i) == path
}
