package content

import (
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/override"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/internal/yamltree"
)

// A member is one of a prefab's objects, in an instance.
type member struct {
	*wire.Instance
	id string
}

// A spot is a path within the instance whose root is at a row.
type spot struct {
	root     int32
	spelling string
}

// findMembers indexes the stubs, and notes where the text's own objects stand among them.
func (w *writer) findMembers() {
	for i := range w.file.Instances {
		in := &w.file.Instances[i]
		for _, stub := range in.Members {
			w.members[stub.Row] = member{in, stub.ID}
		}
		for _, id := range in.Gone {
			w.gone[member{in, id}] = true
		}
	}
	for _, o := range w.file.Table {
		if o.Name == "" || o.Outer == wire.NoOuter {
			continue
		}
		if m, isStub := w.members[o.Outer]; isStub {
			w.taken[spot{m.Root, spell(m.id) + "." + o.Name}] = true
		} else if w.file.Role(int(o.Outer)) == wire.InstanceRoot {
			w.taken[spot{o.Outer, o.Name}] = true
		}
	}
}

// memberKeys returns the keys that lead from an instance to one of its prefab's objects.
func (w *writer) memberKeys(m member) []string {
	spelling := spell(m.id)
	keys := strings.Split(spelling, ".")
	isClear := w.prefab(w.file.Prefabs[m.Prefab]).idOf(spelling) == m.id
	for i, key := range keys {
		isClear = isClear && key != "" && !w.taken[spot{m.Root, strings.Join(keys[:i+1], ".")}]
	}
	if !isClear {
		return []string{exactID + m.id}
	}
	return keys
}

func (w *writer) memberPath(m member) string {
	return joinPath(w.draft(m.Root).path, strings.Join(w.memberKeys(m), "."))
}

// draftMember returns the draft for one of a prefab's objects, made if need be, with those on the way to it.
func (w *writer) draftMember(m member) *draft {
	root := w.draft(m.Root)
	d := root
	for _, key := range w.memberKeys(m) {
		next := w.byPath[joinPath(d.path, key)]
		if next == nil {
			next = &draft{key: key, outer: d, row: -1}
			if d.old != nil {
				if had := w.old.byPath[joinPath(d.old.path, key)]; had != nil && had.instance != nil {
					next.old = had
				}
			}
			w.place(next)
		}
		d = next
	}
	return d
}

func (w *writer) draftInstance(in *wire.Instance) {
	root := w.draft(in.Root)
	root.prefab = w.file.Prefabs[in.Prefab]
	for i := range in.Changes {
		w.draft(in.Changes[i].Object).change = &in.Changes[i]
	}
}

func (w *writer) draftRemovals(in *wire.Instance) {
	w.spareUnlisted(in)
	// Outers come first. What was inside a removed object goes without saying.
	for _, id := range slices.Sorted(slices.Values(in.Gone)) {
		m := member{in, id}
		if w.gone[m] && !w.gone[w.outerOf(m)] {
			w.draftRemoval(m)
		}
	}
}

// outerOf returns the zero member for the instance's root, and if the prefab lacks m.
func (w *writer) outerOf(m member) member {
	prefab := w.prefab(w.file.Prefabs[m.Prefab])
	if known := prefab.byID[m.id]; known != nil && known.Outer > 0 {
		return member{m.Instance, prefab.members[known.Outer].ID}
	}
	return member{}
}

// draftRemoval uses the exact id if the usual key is needed to lead to something else.
func (w *writer) draftRemoval(m member) {
	root, keys := w.draft(m.Root), w.memberKeys(m)
	for i := range keys {
		if d := w.byPath[joinPath(root.path, strings.Join(keys[:i+1], "."))]; d != nil && (d.removed || i == len(keys)-1) {
			w.taken[spot{m.Root, spell(m.id)}] = true
		}
	}
	w.draftMember(m).removed = true
}

func (w *writer) appendChange(entries []entry, d *draft) []entry {
	change, old := d.change, d.oldBody()
	if change.Renamed && d.row < 0 && !(change.Name == "" && w.hadLostItsName(d)) {
		had := old.Find(keyName)
		entries = append(entries, had.Set(yamltree.Word(keyName), nameNode(change.Name, had.Value)))
	}
	if change.Outer != wire.NoOuter && d.row < 0 {
		had := old.Find(keyOuter)
		entries = append(entries, had.Set(yamltree.Word(keyOuter), textNode(w.pathOf(change.Outer), had.Value)))
	}
	if slices.Contains(change.Pins, codec.PinPostLoad) {
		had := old.Find(keyMigrated)
		entries = append(entries, had.Set(yamltree.Word(keyMigrated), w.whole(wire.Value{Type: boolType, Number: 1}, had.Value)))
	}
	class := &w.file.Classes[w.file.Table[change.Saved].Class]
	info, pins := w.class(class.Name()), pinSet(slices.Sorted(slices.Values(change.Pins)))
	base, baseNamed := w.values(change.Base)
	saved, savedNamed := w.values(change.Saved)
	for tag, p := range class.Props {
		if !pins.reach(p.Name) && equal(base[tag], saved[tag]) {
			continue
		}
		if isCarried(p.Name) {
			entries = appendOrReplace(entries, w.uncarry(saved[tag], old))
			continue
		}
		had := w.oldProperty(old, info, p.Name)
		if n := w.override(saved[tag], base[tag], pins, p.Name, had.Value); n != nil {
			entries = append(entries, had.Set(yamltree.Word(p.Name), n))
		}
	}
	if info == nil && !slices.ContainsFunc(class.Props, func(p wire.Prop) bool { return isCarried(p.Name) }) {
		entries = appendUnread(entries, old)
	}
	return w.appendNamedOverrides(entries, savedNamed, baseNamed, pins.has, old)
}

// appendEmpty keeps the structs and maps of which an instance's old text names no part. row has its class.
func (w *writer) appendEmpty(entries []entry, row int32, old *node) []entry {
	for _, e := range entriesIn(old) {
		isEmpty := e.Value.IsWord("") || e.Value.Kind == yamltree.Mapping && len(e.Value.Entries) == 0
		if !isEmpty || yamltree.NewMapping(entries...).Get(e.Key.Value) != nil {
			continue
		}
		hasParts := func(p wire.Prop) bool {
			return p.Name == e.Key.Value && (p.Type.Kind == wire.Struct || p.Type.Kind == wire.Map)
		}
		if slices.ContainsFunc(w.file.Classes[w.file.Table[row].Class].Props, hasParts) {
			entries = append(entries, e)
		}
	}
	return entries
}

// hadLostItsName reports whether the old text gave the name of a prefab's object to one of its own, as the new does.
func (w *writer) hadLostItsName(d *draft) bool {
	id, isExact := strings.CutPrefix(d.key, exactID)
	if !isExact || d.oldBody().Get(keyName) != nil {
		return false
	}
	rival := w.byPath[joinPath(d.outer.path, spell(id))]
	return rival != nil && rival.row >= 0 && rival.old != nil && rival.old.path == rival.path
}

// appendUnread keeps what old sets on a placeholder from a binary prefab, which had no room to carry it.
func appendUnread(entries []entry, old *node) []entry {
	written := yamltree.NewMapping(entries...)
	for _, e := range entriesIn(old) {
		if isProperty(e.Key) && written.Get(e.Key.Value) == nil {
			entries = append(entries, e)
		}
	}
	return entries
}

func nameNode(name string, old *node) *node {
	if name == "" {
		return yamltree.Update(old, yamltree.Null())
	}
	return textNode(name, old)
}

// A pinSet is property paths, sorted.
type pinSet []string

func (p pinSet) has(path string) bool {
	_, found := slices.BinarySearch(p, path)
	return found && path != noPath
}

// reach reports whether any pin is at path or inside it.
func (p pinSet) reach(path string) bool {
	at, _ := slices.BinarySearch(p, path)
	for ; path != noPath && at < len(p) && strings.HasPrefix(p[at], path); at++ {
		if override.IsWithin(p[at], path) {
			return true
		}
	}
	return false
}

func (w *writer) appendNamedOverrides(entries []entry, saved, base []wire.Entry, isPinned func(name string) bool, old *node) []entry {
	find := func(named []wire.Entry, name string) int {
		return slices.IndexFunc(named, func(e wire.Entry) bool { return e.Name == name })
	}
	changed := slices.DeleteFunc(slices.Clone(saved), func(e wire.Entry) bool {
		at := find(base, e.Name)
		return !isPinned(e.Name) && at >= 0 && equal(base[at].Value, e.Value)
	})
	var removed []string
	for _, e := range base {
		if find(saved, e.Name) < 0 {
			removed = append(removed, e.Name)
		}
	}
	return w.appendNamed(entries, changed, removed, old)
}

// override writes the parts of v that are pinned or differ from base. It returns nil if there are none.
func (w *writer) override(v, base wire.Value, pins pinSet, path string, old *node) *node {
	t := v.Type
	switch isPinned := pins.has(path); {
	case !pins.reach(path) && equal(v, base):
		return nil
	case v.Nil && old == nil && w.isGone(base):
		return nil
	case t.Kind == wire.Struct:
		return w.overrideFields(v, base, pins, path, old)
	case t.Kind == wire.Array && !isPinned:
		return w.overrideElements(v, base, pins, path, old)
	case t.Kind == wire.Map && !v.Nil:
		return w.overrideEntries(v, base, pins, path, old)
	case takesEdits(t) && !isPinned && holdsReferences(v) && holdsReferences(base):
		return w.edits(v, base, old)
	}
	hadParts := old != nil && old.Kind == yamltree.Mapping && (t.Kind == wire.Array || takesEdits(t))
	if hadParts || t.Kind == wire.Map && old.IsWord("") {
		old = nil
	}
	return w.whole(v, old)
}

// part takes a step into a value. Each part of one that is pinned whole counts as pinned.
func (p pinSet) part(path, step string) (pinSet, string) {
	if !p.has(path) {
		return p, stepTo(path, step)
	}
	return pinSet{path}, path
}

func (w *writer) overrideFields(v, base wire.Value, pins pinSet, path string, old *node) *node {
	var entries []entry
	for i, f := range v.Type.Fields {
		had := w.oldField(old, v.Type, f.Name)
		pins, path := pins.part(path, "."+f.Name)
		if n := w.override(v.Items[i], base.Items[i], pins, path, had.Value); n != nil {
			entries = append(entries, had.Set(yamltree.Word(f.Name), n))
		}
	}
	isPinned := func(name string) bool { return pins.has(path) || pins.has(stepTo(path, "."+name)) }
	return mappingOrNil(old, w.appendNamedOverrides(entries, v.Named, base.Named, isPinned, old), pins.has(path))
}

// overrideElements writes an array whole if each of its elements is an override.
func (w *writer) overrideElements(v, base wire.Value, pins pinSet, path string, old *node) *node {
	is, was := v.Elements(), base.Elements()
	isWhole := old == nil || old.Kind != yamltree.Mapping
	for i := range is {
		isWhole = isWhole && pins.has(stepTo(path, indexStep(i)))
	}
	if isWhole {
		return w.whole(v, old)
	}
	return w.indexed(v.Type, old, func(i int, had *node) *node {
		return w.override(is[i], was[i], pins, stepTo(path, indexStep(i)), had)
	})
}

func (w *writer) overrideEntries(v, base wire.Value, pins pinSet, path string, old *node) *node {
	n := w.entries(v, base, old, func(key wire.Value, value, initial *wire.Value, had *node) *node {
		pins, path := pins.part(path, w.keyStep(key))
		switch {
		case value == nil:
			return removedNode(had)
		case had.IsWord(yamltree.Removed):
			had = nil
		}
		switch {
		case initial != nil && path != noPath:
			return w.override(*value, *initial, pins, path, had)
		case initial != nil && equal(*value, *initial):
			return nil
		case path != noPath && pins.reach(path) && !pins.has(path):
			return w.override(*value, w.zero(value.Type), pins, path, had)
		}
		return w.whole(*value, had)
	})
	// A removal is pinned even after the prefab has dropped the key itself.
	entries := slices.Clone(n.Entries)
	for _, e := range entriesIn(old) {
		if key, err := parseScalar(e.Key, v.Type.Key); err == nil && e.Value.IsWord(yamltree.Removed) && isScalar(key.Type) &&
			pins.has(stepTo(path, w.keyStep(key))) && !slices.ContainsFunc(entries, func(kept entry) bool { return kept.Key == e.Key }) {
			entries = append(entries, e)
		}
	}
	return mappingOrNil(old, entries, base.Nil)
}

// holdsReferences reports whether a list of interfaces has no struct in it, and so is merged by its elements.
func holdsReferences(list wire.Value) bool {
	return !slices.ContainsFunc(list.Items, func(v wire.Value) bool {
		return v.Type.Kind == wire.Interface && !v.Nil && v.Items[0].Type.Kind != wire.Object
	})
}

// edits writes how a list differs from the prefab's: as add and remove if those say it exactly.
func (w *writer) edits(v, base wire.Value, old *node) *node {
	from, to := keyRemove, keyAdd
	removed, added, isExact := w.removedAndAdded(base, v)
	if !isExact {
		from, to, removed, added = keyWas, keyNow, base, v
	} else {
		removed = w.withoutGone(removed, old.Get(keyRemove))
	}
	var entries []entry
	for i, list := range []wire.Value{added, removed} {
		key := []string{to, from}[i]
		if had := old.Find(key); len(list.Items) > 0 {
			entries = append(entries, had.Set(yamltree.Word(key), w.whole(list, had.Value)))
		}
	}
	if !isExact {
		slices.Reverse(entries)
	}
	return mappingOrNil(old, entries, false)
}

func mappingOrNil(old *node, entries []entry, isNeeded bool) *node {
	if len(entries) == 0 && !isNeeded {
		return nil
	}
	return yamltree.Arrange(old, entries)
}

// isGone reports whether v refers to an object that its instance removes. A
// load clears such a reference and takes it out of lists, so the text need not.
func (w *writer) isGone(v wire.Value) bool {
	if v.Type.Kind == wire.Interface && !v.Nil {
		v = v.Items[0]
	}
	isReference := (v.Type.Kind == wire.Object || v.Type.Kind == wire.Weak) && !v.Nil
	return isReference && w.gone[w.members[int32(v.Number)]]
}

// withoutGone keeps the gone objects that old, which may be nil, names all the same.
func (w *writer) withoutGone(list wire.Value, old *node) wire.Value {
	named := map[string]bool{}
	if old != nil {
		old.Scalars(func(n *node) { named[n.Value] = true })
	}
	kept := wire.Value{Type: list.Type}
	for element := range slices.Chunk(list.Items, stride(list.Type)) {
		if !w.isGone(element[0]) || named[w.whole(element[0], nil).Value] {
			kept.Items = append(kept.Items, element...)
		}
	}
	return kept
}

// stride returns how many items make one element of a list.
func stride(list *wire.Type) int {
	if list.Kind == wire.Event {
		return 2
	}
	return 1
}

// removedAndAdded returns what only base has, and what only saved has.
// They are exact if the rest keeps its order, and the additions are new and come last.
func (w *writer) removedAndAdded(base, saved wire.Value) (removed, added wire.Value, isExact bool) {
	stride := stride(base.Type)
	identities := func(list wire.Value) (all []string, count map[string]int) {
		count = map[string]int{}
		for element := range slices.Chunk(list.Items, stride) {
			id := w.whole(element[0], nil).String() + " " + string(element[stride-1].Data)
			all = append(all, id)
			count[id]++
		}
		return all, count
	}
	was, inBase := identities(base)
	is, inSaved := identities(saved)
	removed, added = wire.Value{Type: base.Type}, wire.Value{Type: base.Type}
	var stayed []string
	for i, id := range was {
		if inSaved[id] > 0 {
			stayed = append(stayed, id)
		} else {
			removed.Items = append(removed.Items, base.Items[i*stride:(i+1)*stride]...)
		}
	}
	if len(stayed) > len(is) || !slices.Equal(stayed, is[:len(stayed)]) {
		return removed, added, false
	}
	added.Items = saved.Items[len(stayed)*stride:]
	return removed, added, !slices.ContainsFunc(is[len(stayed):], func(id string) bool { return inBase[id] > 0 })
}
