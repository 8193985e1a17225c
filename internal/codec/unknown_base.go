package codec

import (
	"fmt"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/override"
	"github.com/marrow/marrow/internal/wire"
)

// A text does not say what a class derives from, or what properties it has. If
// the class is unknown, the placeholder in a text prefab could not go where its
// instances are held, nor take their overrides. Other files make up for both.

// BaseOfUnknown returns the class that an unknown one is known to derive from, or nil.
func BaseOfUnknown(heap *core.Heap, class string) *core.Class { return libraryOf(heap).bases[class] }

// NoteBaseOfUnknown is told that an unknown class derives from base. If that is news, prefabs are read again.
func NoteBaseOfUnknown(heap *core.Heap, class string, base *core.Class) {
	lib, native := libraryOf(heap), base.Native()
	known := lib.bases[class]
	if known == nil {
		known = rootClass()
	}
	if native == known || native.Abstract || !native.IsChildOf(known) {
		return
	}
	if lib.bases == nil {
		lib.bases = map[string]*core.Class{}
	}
	lib.bases[class] = native
	Forget(heap)
}

func (d *decoder) noteBasesOfUnknown() {
	for _, c := range d.classes {
		if c.class.Placeholder != nil {
			NoteBaseOfUnknown(d.load.heap, c.class.Name, c.class)
		}
	}
}

// asClass returns one placeholder's values as those of another for the same
// class. Two files may describe a missing class in two ways.
func (lib *library) asClass(c *classCodec, values override.Record) override.Record {
	converted := override.Record{Props: slices.Clone(lib.defaultsOf(c).Props), Named: values.Named}
	for tag, p := range converted.Props {
		at := slices.IndexFunc(values.Props, func(e wire.Entry) bool { return e.Name == p.Name && e.Type.Equal(p.Type) })
		if at >= 0 {
			converted.Props[tag].Value = values.Props[at].Value
		}
	}
	return converted
}

// keepUnmatched has the object of a node carry the overrides that asClass has no place for.
func (f *fileAssembly) keepUnmatched(index int32, c wire.Change) {
	today, saved := f.nodes[index].form.classCodec, f.bodies[c.Saved].form.classCodec
	if today == saved || f.purpose != asObjects {
		return
	}
	whole := change{base: f.valuesOf(node{body: f.bodies[c.Base]}), saved: f.valuesOf(node{body: f.bodies[c.Saved]}), pins: f.pinsOf(c)}
	k := kept{class: f.d.newUnknownClass(nil)}
	for tag, p := range saved.entry.Props {
		at := slices.IndexFunc(today.entry.Props, func(other wire.Prop) bool { return other.Name == p.Name })
		switch {
		case !whole.overrides(tag):
		case at < 0:
			k.class.props = append(k.class.props, unknownProp{p.Field, len(today.entry.Chain) - 1, f.lib.defaultsOf(saved).Props[tag].Value})
			k.base, k.saved = append(k.base, whole.base.Props[tag]), append(k.saved, whole.saved.Props[tag])
		case !today.entry.Props[at].Type.Equal(p.Type):
			detail := fmt.Sprintf("the class is unknown, and the prefab has no saved %s to override", p.Type)
			f.tally.counter(Entry{Change: Lost, Class: saved.class.Name, Field: p.Name, Detail: detail}).Count++
		}
	}
	if len(k.saved) == 0 {
		return
	}
	if other := f.kept[index]; other != nil {
		k.class.props = append(k.class.props, other.class.props...)
		k.base, k.saved = append(k.base, other.base...), append(k.saved, other.saved...)
	}
	k.class = f.sharedClass(saved, k.class)
	f.kept[index] = &keptNode{kept: k}
}

// sharedClass returns one description for all objects of a class that keep the same properties, so that a save writes it once.
func (f *fileAssembly) sharedClass(of *classCodec, unknown *unknownClass) *unknownClass {
	key := fmt.Sprintf("%p", of)
	for _, p := range unknown.props {
		key += " " + p.Name
	}
	if f.sharedClasses[key] == nil {
		f.sharedClasses[key] = unknown
	}
	return f.sharedClasses[key]
}
