package codec

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/override"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/internal/wire"
)

// A file that was made from text loads like any other, but for this. What the
// text leaves out is today's default, so it is never reported as added, and
// no migration may change it.

// A placeholder carries in these properties the lines of a text that no known class can read.
const (
	CarriedText      = "marrow.text"      // an object's own properties
	CarriedOverrides = "marrow.overrides" // an instance's, which must not replace its prefab's
)

// fromText is what a decoder keeps for such a file.
type fromText struct {
	named map[int32][]string // by row, the property paths that the text names; read at first need
	// migrated has what the file's migrations make of each class's defaults.
	migrated map[*classPlan]*core.Header
}

func (d *decoder) isFromText() bool { return len(d.Named) > 0 }

// textRows returns how many rows the rules for text apply to.
func (d *decoder) textRows() int {
	if !d.isFromText() {
		return 0
	}
	return len(d.Table)
}

// plainObject returns the live object that a row fills, or nil.
func (d *decoder) plainObject(row int) *core.Header {
	if h := d.objects[row]; d.Role(row) == wire.Plain && h.IsValid() {
		return h
	}
	return nil
}

// noteSetByPostInit tells the store of the properties that the text left out
// and PostInit filled in. If the game clears one, a save must then say so.
func (d *decoder) noteSetByPostInit(row int) {
	h, c := d.plainObject(row), d.classes[d.Table[row].Class]
	if h == nil || d.load.assets == nil {
		return
	}
	for _, f := range c.leftOut {
		if !f.Type.Value(f.Of(h)).IsZero() {
			d.load.assets.NoteSetByPostInit(f)
		}
	}
}

// keepUnnamedDefaults takes back what a migration did to the defaults that a
// row's text leaves out. What it derived from named values stays.
func (d *decoder) keepUnnamedDefaults(row int) {
	h, c := d.plainObject(row), d.classes[d.Table[row].Class]
	if h == nil || !d.older || !c.hooked && len(c.changed) == 0 {
		return
	}
	if d.migrated == nil {
		d.fromText = fromText{d.ReadNamed(), map[*classPlan]*core.Header{}}
	}
	if d.migrated[c] == nil {
		d.migrated[c] = d.migrateDefaults(c)
	}
	r := restorer{d.load.heap, d.named[int32(row)]}
	for _, f := range c.class.Props {
		if f.Saves() {
			r.restore(f.Type, f.Name, f.Of(h), f.Of(d.migrated[c]), f.Of(c.class.Defaults().Object))
		}
	}
}

// migrateDefaults loads an object of which the text says nothing.
func (d *decoder) migrateDefaults(c *classPlan) *core.Header {
	h, err := d.loadEmpty(c, core.NewScratchHeap())
	if err != nil { // Serialize may rely on what PostInit makes
		h, err = d.loadEmpty(c, new(core.Heap))
	}
	if err != nil { // or on values that only a real object has
		return c.class.Defaults().Object
	}
	return h
}

func (d *decoder) loadEmpty(c *classPlan, heap *core.Heap) (h *core.Header, err error) {
	cursor, quiet, holder := d.Cursor, d.quiet, d.holder
	structs, objects := len(d.structHooks), len(d.objectHooks)
	removed := make([]int, len(c.counters)) // Stored takes an object off these
	for i, counter := range c.counters {
		removed[i] = counter.Count
	}
	defer func() {
		d.Cursor, d.quiet, d.holder = cursor, quiet, holder
		d.structHooks, d.objectHooks = d.structHooks[:structs], d.objectHooks[:objects]
		for i, counter := range c.counters {
			counter.Count = removed[i]
		}
	}()
	defer wire.Catch(&err)
	defer guard("PostInit")
	h = heap.Spawn(c.class, nil, "")
	d.Cursor, d.quiet, d.holder = wire.CursorAt(emptyRecord), true, h
	d.fillObject(0, h, c)
	for _, hook := range slices.Concat(d.structHooks[structs:], d.objectHooks[objects:]) {
		hook.run()
	}
	return h, nil
}

// A restorer gives one object its defaults again.
type restorer struct {
	heap  *core.Heap
	named []string
}

// restore sets to initial the unnamed parts of the value at a that are as they are in migrated.
func (r restorer) restore(t *core.Type, path string, a, migrated, initial mem.Addr) {
	if slices.Contains(r.named, path) || equal(t, migrated, initial) {
		return
	}
	hasNamedPart := slices.ContainsFunc(r.named, func(named string) bool { return override.IsWithin(named, path) })
	switch {
	case !hasNamedPart && equal(t, a, migrated):
		if err := (&core.Copier{Afresh: true}).Copy(t, a, initial); err != nil {
			wire.Fail(err)
		}
	case t.Marshaled():
	case t.Kind == core.Struct:
		for _, f := range t.Props {
			if f.Saves() {
				r.restore(f.Type, path+"."+f.Name, a.Add(f.Offset), migrated.Add(f.Offset), initial.Add(f.Offset))
			}
		}
	case t.Kind == core.Array:
		for i := range t.Len {
			r.restore(t.Elem, path+prop.Path{{Index: i}}.Brief(r.heap), t.Elem.Index(a, i), t.Elem.Index(migrated, i), t.Elem.Index(initial, i))
		}
	case t.Kind == core.Map:
		r.restoreEntries(t, path, t.Value(a), t.Value(migrated), initial)
	}
}

func (r restorer) restoreEntries(t *core.Type, path string, m, migrated reflect.Value, initial mem.Addr) {
	for _, e := range prop.Entries(t, initial) {
		key := t.Key.Value(e.Key)
		if is, was := m.MapIndex(key), migrated.MapIndex(key); is.IsValid() && was.IsValid() {
			value := t.Elem.Box(is)
			r.restore(t.Elem, path+prop.Path{{KeyType: t.Key, Key: e.Key}}.Brief(r.heap), value, t.Elem.Box(was), e.Value)
			m.SetMapIndex(key, t.Elem.Value(value))
		}
	}
}

// unreached returns the asset's objects that have the ids in [Config.AlsoSave] and [Config.AlsoSaveMembers], in the order of their age.
func unreached(root *core.Header, cfg *Config) (objects []*core.Header, err error) {
	if len(cfg.AlsoSave)+len(cfg.AlsoSaveMembers) == 0 {
		return nil, nil
	}
	defer wire.Catch(&err)
	for h, id := range fileOfAsset(root).idsByObject(cfg.Limits) {
		if cfg.AlsoSave[id] && h.IsValid() && h.IsIn(root) {
			objects = append(objects, h)
		}
		objects = appendMembers(objects, h, cfg.AlsoSaveMembers[id])
	}
	objects = appendMembers(objects, root, cfg.AlsoSaveMembers[""])
	slices.SortFunc(objects, func(a, b *core.Header) int { return cmp.Compare(a.Serial, b.Serial) })
	return objects, nil
}

// appendMembers appends the live objects of an instance that have the ids.
func appendMembers(objects []*core.Header, root *core.Header, ids []string) []*core.Header {
	if len(ids) == 0 || !root.IsValid() {
		return objects
	}
	v, _, found := viewOf(root, func(v view) bool { return v.objects[0] == root })
	if !found {
		return objects
	}
	slices.Sort(ids)
	for i, h := range v.objects {
		if _, wanted := slices.BinarySearch(ids, v.template.laid.idOf(int32(i))); wanted && h.IsValid() && h.IsIn(root) {
			objects = append(objects, h)
		}
	}
	return objects
}
