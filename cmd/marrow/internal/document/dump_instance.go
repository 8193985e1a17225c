package document

import (
	"cmp"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/override"
	"github.com/marrow/marrow/internal/wire"
)

// The keys of instances.
const (
	prefabKey    = "$prefab"
	goneKey      = "$gone"
	membersKey   = "$members"
	labelKey     = "$label" // of a member, if it does not follow from its id
	renamedKey   = "$renamed"
	movedKey     = "$movedTo"
	pinsKey      = "$pins"
	baseKey      = "$base"
	baseClassKey = "$baseClass" // if the file has the class twice, and the values are of the other
)

// instance prints an instance's prefab, and how it differs from that.
func (p *dumper) instance(in *wire.Instance) {
	p.key(prefabKey).text(p.prefabOf(in))
	p.change(in.Root)
	if len(in.Gone) > 0 {
		p.key(goneKey).texts(in.Gone, lineEach)
	}
	members := in.Members
	if p.isBrief {
		members = slices.DeleteFunc(slices.Clone(members), func(stub wire.Stub) bool { return p.parts[stub.Row].change == nil })
	}
	if len(members) == 0 {
		return
	}
	p.key(membersKey).open('{', lineEach)
	for _, stub := range members {
		p.key(keyOfID(stub.ID)).open('{', p.parts[stub.Row].change == nil)
		if !p.isBrief {
			p.stub(in, stub)
		}
		p.change(stub.Row)
		p.close('}')
	}
	p.close('}')
}

func (p *dumper) stub(in *wire.Instance, stub wire.Stub) {
	row := p.file.Table[stub.Row]
	p.key(classKey).quote(p.classKeys[row.Class])
	if label := p.label(stub.Row); label != memberLabel(p.label(in.Root), stub.ID) {
		p.key(labelKey).quote(label)
	}
	if row.Outer == none {
		p.key(outerKey).raw("null")
	} else if row.Outer != in.Root {
		p.key(outerKey).quote(p.label(row.Outer))
	}
}

// change prints an object's overrides as its properties, and then the values that it was made from.
func (p *dumper) change(i int32) {
	c := p.parts[i].change
	if c == nil {
		return
	}
	if c.Renamed {
		p.key(renamedKey).quote(c.Name)
	}
	if c.Outer != none {
		p.key(movedKey).quote(p.refer(c.Outer))
	}
	p.overrides(c)
	if len(c.Pins) > 0 {
		p.key(pinsKey).texts(c.Pins, len(c.Pins) <= 4)
	}
	if p.isBrief {
		return
	}
	if class := p.file.Table[c.Base].Class; class != p.file.Table[i].Class {
		p.key(baseClassKey).quote(p.classKeys[class])
	}
	p.key(baseKey).open('{', lineEach)
	p.values(c.Base)
	p.close('}')
}

// overrides prints the properties that differ from the base, or that have a pin.
func (p *dumper) overrides(c *wire.Change) {
	baseProps, baseNamed := splitRecord(p.record(c.Base))
	savedProps, savedNamed := splitRecord(p.record(c.Saved))
	keys, defaults := p.propKeys(p.class(c.Saved)), p.defaults[p.file.Table[c.Saved].Class]
	pinned := pinnedProps(c.Pins)
	for _, tag := range tagsIn(baseProps, savedProps) {
		base, saved := findProp(baseProps, tag), findProp(savedProps, tag)
		isInherited := base != nil && saved != nil && override.Equal(base, saved)
		// Pack leaves out a default that is given, so one that the record has must come from the base.
		isDropped := isInherited && p.namedPaths == nil && override.Equal(saved, &defaults[tag])
		if isDropped || isInherited && !pinned[keys[tag]] {
			continue
		}
		p.key(keys[tag])
		p.value(cmp.Or(saved, &defaults[tag]))
	}
	isSame := func(a, b wire.Entry) bool { return a.Name == b.Name && override.Equal(&a.Value, &b.Value) }
	switch {
	case slices.EqualFunc(baseNamed, savedNamed, isSame):
	case len(savedNamed) == 0:
		p.key(namedKey).raw("{}")
	default:
		p.named(savedNamed)
	}
}

// tagsIn returns the tags that either record has, sorted.
func tagsIn(a, b []wire.Entry) []int {
	var tags []int
	for _, e := range slices.Concat(a, b) {
		tags = append(tags, e.Prop)
	}
	slices.Sort(tags)
	return slices.Compact(tags)
}

// pinnedProps returns the properties that some pins lead into.
func pinnedProps(pins []string) map[string]bool {
	props := make(map[string]bool, len(pins))
	for _, pin := range pins {
		if end := strings.IndexAny(pin, ".["); end >= 0 {
			pin = pin[:end]
		}
		props[pin] = true
	}
	return props
}
