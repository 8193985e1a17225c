package content

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/internal/yamltree"
)

// The keys of edits to a prefab's list. Where order matters, was and now give
// the stretches of the list that changed, each with the elements around it.
const (
	keyAdd    = "add"
	keyRemove = "remove"
	keyWas    = "was"
	keyNow    = "now"
)

// An instance is an object of the text that has a prefab.
type instance struct {
	wire.Instance
	*prefabInfo
	root    *object
	stubs   map[string]int32 // by id
	changed map[int32]*object
}

func (r *reader) addInstance(obj *object) {
	if err := checkAssetPath(obj.prefab.Value); err != nil {
		r.note(obj.prefab, "%v", err)
	}
	path := obj.prefab.Value
	in := &instance{root: obj}
	in.Root, in.Prefab = r.rowOf[obj.index], r.tables.Prefab(path)
	r.instances[obj.index] = in
	r.instanceCount++
	if summary := r.Summary(path); summary.Objects > largePrefab && summary.Class != "" {
		in.prefabInfo = unlistedPrefab
		r.addNote(obj.prefab, r.Config.Redirects.Path(path), "")
		r.setClass(in.Root, summary.Class)
		return
	}
	r.listMembers(in)
	if in.members == nil {
		r.addNote(obj.prefab, r.Config.Redirects.Path(path), "")
		r.setMemberClass(in.Root, nil)
	} else {
		r.setMemberClass(in.Root, &in.members[0])
	}
}

// unlistedPrefab stands for a large one until listMembers.
var unlistedPrefab = new(prefabInfo)

func (r *reader) listMembers(in *instance) { in.prefabInfo = r.prefab(in.root.prefab.Value) }

// setMemberClass gives a row the class of a prefab's object. m is nil if there is no such object.
func (r *reader) setMemberClass(row int32, m *codec.Member) {
	if m == nil {
		r.rows[row].className = MissingClass
		return
	}
	r.setClass(row, m.Class.Name)
	r.rows[row].base = m.Class.Native()
}

func (r *reader) instanceOf(obj *object) *instance {
	return r.instances[cmp.Or(obj.instance, obj).index]
}

// stub returns the row that stands for the prefab's object at a path of the text.
func (r *reader) stub(in *instance, path string, at *node) int32 {
	r.listMembers(in)
	spelling := within(in.root.path, path)
	id := in.idOf(spelling)
	if row, known := in.stubs[id]; known {
		return row
	}
	if id == "" || len(id) > wire.MaxID {
		r.fail(at, "%s is no id of a prefab's object", describe(at))
	}
	if in.stubs == nil {
		in.stubs = map[string]int32{}
	}
	in.stubs[id] = r.addRow(in.Root, "", "")
	r.setMemberClass(in.stubs[id], in.byID[id])
	in.Members = append(in.Members, wire.Stub{Row: in.stubs[id], ID: id})
	if in.byID[id] == nil && in.members != nil {
		r.noteMissing(in, in.stubs[id], spelling, at)
	}
	return in.stubs[id]
}

type slip struct {
	in  *instance
	row int32
}

// noteMissing is for a stub of an object that the prefab lacks. Removing one is needless, and no loss unless it is a slip.
func (r *reader) noteMissing(in *instance, row int32, spelling string, at *node) {
	hint := r.suggestMember(in, spelling)
	r.addNote(at, spell(in.idOf(spelling)), hint)
	if r.inBase && hint == "" {
		if !r.inWas {
			r.noteNeedless(at, in.root.prefab.Value, "")
		}
		return
	}
	if r.inBase {
		r.slips = append(r.slips, slip{in, row})
	}
	r.skip(at, "%s has no object %s%s", text.Short(in.root.prefab.Value), text.Short(spelling), hint)
}

// reportSlips gives each an empty change, which the loader reports.
func (r *reader) reportSlips() {
	for _, s := range r.slips {
		if s.in.changed[s.row] == nil {
			r.collect(func() { r.addChange(s.in, wire.Change{Object: s.row, Outer: wire.NoOuter}, nil, nil) })
		}
	}
}

// readChange reads what the text says of an instance's root, or of one of its prefab's objects.
func (r *reader) readChange(obj *object, carried []property) {
	in := r.instanceOf(obj)
	change := wire.Change{Object: r.row(obj), Outer: wire.NoOuter}
	if other := in.changed[change.Object]; other != nil {
		r.fail(obj.Key, "line %d is about the same object of the prefab", other.Key.Line)
	}
	if obj.instance != nil {
		if in.changed == nil {
			in.changed = map[int32]*object{}
		}
		in.changed[change.Object] = obj
		r.readPlace(obj, &change)
	}
	info := r.infoOf(change.Object)
	change.Pins = make([]string, 0, len(obj.Value.Entries)+2)
	props := r.properties(obj, info, func(n *node, p *property) {
		name := p.name
		if p.tag >= 0 {
			name = info.props[p.tag].Name
		}
		pins := change.Pins // which stay as they are if this try fails
		p.base, p.value = r.override(n, p.base, &pins, name)
		change.Pins = pins
		if r.mayMigrate || !hasRemoval(n) {
			return
		}
		if today := r.prefabsValue(obj, name); today != nil {
			r.checkRemovals(n, p.base.Type, *today, "the prefab's "+name)
		}
	})
	if carried != nil {
		props, change.Pins = append(props, carried...), append(change.Pins, carriedOverrides)
	}
	named := r.namedValues(obj.Value.Get(keyValues))
	for _, e := range r.entriesOf(obj.Value.Get(keyValues), keyValues) {
		change.Pins = append(change.Pins, e.Key.Value)
	}
	if r.setting(obj.Value.Get(keyMigrated), boolType) != 0 {
		change.Pins = append(change.Pins, codec.PinPostLoad)
	}
	r.addChange(in, change, props, named)
}

func (r *reader) addChange(in *instance, change wire.Change, props []property, named []wire.Entry) {
	slices.Sort(change.Pins)
	info := r.infoOf(change.Object)
	class := r.shape(info, props, nil)
	change.Base, change.Saved = r.addRow(wire.NoOuter, "", ""), r.addRow(wire.NoOuter, "", "")
	r.rows[change.Base].Class, r.rows[change.Saved].Class = class, class
	r.writeRecord(change.Saved, props, func(p *property) *wire.Value { return &p.value }, named)
	isDefault := func(p property) bool {
		return p.tag < len(info.defaults) && p.base.Type == info.props[p.tag].Type && equal(p.base, info.defaults[p.tag])
	}
	r.writeRecord(change.Base, slices.DeleteFunc(props, isDefault), func(p *property) *wire.Value { return &p.base }, nil)
	in.Changes = append(in.Changes, change)
}

func changesItsObject(e entry) bool {
	key := e.Key.Value
	return key != keyPrefab && key != keyID && key != keyInner && key != keyVersions && key != keyMetadata
}

// readRemoval reads "Hat: removed".
func (r *reader) readRemoval(obj *object) {
	in := r.instanceOf(obj)
	r.listMembers(in)
	spelling := within(in.root.path, obj.path)
	id := in.idOf(spelling)
	if id == "" {
		r.fail(obj.Key, "%s is no id of a prefab's object", describe(obj.Key))
	}
	switch {
	case in.byID[id] != nil || in.members == nil:
	case r.suggestMember(in, spelling) == "":
		r.noteNeedless(obj.Key, in.root.prefab.Value, "")
	default:
		r.inBase = true
		defer func() { r.inBase = false }()
		r.row(obj)
	}
	in.Gone = append(in.Gone, id)
}

// readPlace reads the name and the outer that an instance gives one of the prefab's objects.
func (r *reader) readPlace(obj *object, change *wire.Change) {
	if name := obj.Value.Get(keyName); name != nil {
		change.Renamed = true
		if !name.IsNull() {
			change.Name = name.Value
			if err := core.CheckName(name.Value); err != nil {
				r.fail(name, "%v", err)
			}
		}
	}
	if outer := obj.Value.Get(keyOuter); outer != nil {
		row := int32(r.reference(outer, wire.AnyObject).Number)
		if row < 0 {
			r.fail(outer, "an outer must be in this asset")
		}
		change.Outer = row
	}
}

func isEdits(n *node) bool {
	return n.Get(keyAdd) != nil || n.Get(keyRemove) != nil || n.Get(keyWas) != nil || n.Get(keyNow) != nil
}

// takesEdits reports whether a t is merged with the prefab's, element by element.
func takesEdits(t *wire.Type) bool {
	return t.Kind == wire.Event || t.Kind == wire.Slice && slices.Contains([]wire.Kind{wire.Object, wire.Weak, wire.Soft, wire.Interface}, t.Elem.Kind)
}

func indexStep(i int) string { return "[" + strconv.Itoa(i) + "]" }

// noPath stands for a place inside an entry whose key no pin can name.
const noPath = ""

func stepTo(path, step string) string {
	if path == noPath || step == "" {
		return noPath
	}
	return path + step
}

// override reads the parts of a value that an instance sets. It returns two
// versions that are the same elsewhere, and adds the parts' paths to pins.
func (r *reader) override(n *node, initial wire.Value, pins *[]string, path string) (base, saved wire.Value) {
	t := initial.Type
	base, saved = initial, initial
	pin := func(path string) {
		if path != noPath {
			*pins = append(*pins, path)
		}
	}
	switch isMapping := n.Kind == yamltree.Mapping; {
	case t.Kind == wire.Struct:
		base.Items, saved.Items = r.cloneFields(initial), r.cloneFields(initial)
		named := r.eachField(n, t, func(i int, field *node) {
			base.Items[i], saved.Items[i] = r.override(field, initial.Items[i], pins, stepTo(path, "."+t.Fields[i].Name))
		})
		saved.Named = r.namedValues(named)
		for _, e := range r.entriesOf(named, keyValues) {
			pin(stepTo(path, "."+e.Key.Value))
		}
	case t.Kind == wire.Array && isMapping:
		base, saved = wire.Value{Type: t, Items: slices.Clone(initial.Elements())}, wire.Value{Type: t, Items: slices.Clone(initial.Elements())}
		r.eachIndex(n, t, func(i int, element *node) {
			base.Items[i], saved.Items[i] = r.override(element, base.Items[i], pins, stepTo(path, indexStep(i)))
		})
	case t.Kind == wire.Map && n.IsWord(""): // as when its last entry has been commented out
	case t.Kind == wire.Map && isMapping && len(n.Entries) == 0:
		return wire.Zero(t), wire.Value{Type: t} // no change, but that it is not nil
	case t.Kind == wire.Map && isMapping:
		return r.overrideEntries(n, initial, pins, path)
	case takesEdits(t) && isMapping:
		return r.edits(n, t)
	default:
		saved = r.whole(n, t)
		pin(path)
	}
	return base, saved
}

func (r *reader) overrideEntries(n *node, initial wire.Value, pins *[]string, path string) (base, saved wire.Value) {
	t, was, is := initial.Type, r.keyed(initial), r.keyed(initial)
	r.eachKey(n, t, func(key wire.Value, e entry) {
		value, inner, before := e.Value, stepTo(path, r.keyStep(key)), len(*pins)
		old, current := was.at(key), is.at(key)
		switch {
		case value.IsWord(yamltree.Removed):
			*old, *current = r.zero(t.Elem), wire.Value{}
		case inner == noPath:
			*old, *current = wire.Value{}, r.whole(value, t.Elem)
		default:
			*old, *current = r.override(value, r.zero(t.Elem), pins, inner)
			if len(*pins) > before || !equal(*old, *current) {
				return
			}
		}
		if inner != noPath {
			*pins = append(*pins, inner)
		}
	})
	return was.value(t), is.value(t)
}

func (r *reader) edits(n *node, t *wire.Type) (base, saved wire.Value) {
	from, to := keyRemove, keyAdd
	if n.Get(keyWas) != nil || n.Get(keyNow) != nil {
		from, to = keyWas, keyNow
	}
	r.allowKeys(n, "an edit to a list", from, to)
	read := func(list *node) wire.Value {
		if list == nil || list.IsNull() {
			return wire.Zero(t)
		}
		return r.whole(list, t)
	}
	saved = read(n.Get(to))
	r.inBase, r.inWas = true, from == keyWas
	defer func() { r.inBase, r.inWas = false, false }()
	base = read(n.Get(from))
	if !holdsReferences(base) || !holdsReferences(saved) {
		r.fail(n, "%s and %s are for objects; write a list that has structs whole", to, from)
	}
	base.Nil, saved.Nil = false, false
	return base, saved
}

// appendLeaves appends the paths of the leaves that the text of a plain object's property names.
func (r *reader) appendLeaves(paths []string, property string, n *node, t *wire.Type) []string {
	r.override(n, r.zero(t), &paths, property)
	return paths
}
