package content

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/internal/yamltree"
)

// A writer turns one saved file into text.
type writer struct {
	*schema
	file     *wire.File
	old      *Outline // nil for a new text
	records  [][]wire.Entry
	defaults [][]wire.Value // by class and tag
	ids      []string

	drafts  []*draft // by row
	byPath  map[string]*draft
	members map[int32]member // by the row of a stub
	gone    map[member]bool
	// taken has the spellings that can't stand for a prefab's object, since they lead elsewhere.
	taken map[spot]bool

	// For spareUnlisted.
	unlisted  map[string][]string
	spared    map[*object]bool // what the old text says of those objects
	mentioned map[string]bool  // the old text's values; made at first need
}

// A draft is an object of the new text.
type draft struct {
	key, path string
	outer     *draft
	inner     []*draft
	old       *object // nil if the old text lacks it

	// row is -1 for one of a prefab's objects.
	row     int32
	prefab  string
	change  *wire.Change
	removed bool
	// kept, if set, stands for the draft: an object that only the old text has.
	kept *entry
}

// Write returns a saved file as text. If there is an old text, only the lines
// whose values changed are other than in that. old comes from [ParseToEdit], or is nil.
//
// unlisted has the prefabs' objects that the saved file lacks only because the old
// text took away the references to them. It is for [codec.Config.AlsoSaveMembers].
func (env *Env) Write(saved []byte, old *Outline) (out []byte, unlisted map[string][]string, err error) {
	file, err := wire.Open(saved, env.Config.Limits)
	if err == nil {
		err = file.ReadTables()
	}
	if err != nil {
		return nil, nil, err
	}
	defer wire.Catch(&err)
	w := &writer{schema: newSchema(env), file: file, old: old, ids: file.ReadIDs(), drafts: make([]*draft, len(file.Table)),
		byPath: make(map[string]*draft, len(file.Table)), members: map[int32]member{}, gone: map[member]bool{}, taken: map[spot]bool{},
		unlisted: map[string][]string{}, spared: map[*object]bool{}}
	w.readRecords()
	w.draftObjects()
	w.keepUnreached()
	out, err = w.print(w.body(w.drafts[0]))
	return out, w.unlisted, err
}

func (w *writer) print(root *node) ([]byte, error) {
	old := w.old
	if old == nil {
		return new(yamltree.File).Print(root, w.Config.Limits)
	}
	// Each build has its own engine version, which alone is no reason to change a file.
	if versions := root.Find(keyVersions); versions.Value != nil && root != old.file.Root {
		entries := slices.Clone(root.Entries)
		entries[slices.Index(entries, versions)].Value = versionsNode(w.file.Versions, old.file.Root.Get(keyVersions), false)
		root = root.With(entries)
	}
	return old.file.Print(root, w.Config.Limits)
}

func (w *writer) readRecords() {
	for _, class := range w.file.Classes {
		defaults := make([]wire.Value, len(class.Props))
		for tag, p := range class.Props {
			defaults[tag] = w.file.Default(p)
		}
		w.defaults = append(w.defaults, defaults)
		w.class(class.Name()) // so that its marshaled types are known
	}
	w.records = make([][]wire.Entry, len(w.file.Table))
	for row, o := range w.file.Table {
		w.records[row] = w.file.Record(w.file.Classes[o.Class].Props)
	}
}

// draftObjects places every object, and all that instances say of their prefabs' objects.
func (w *writer) draftObjects() {
	w.drafts[0] = &draft{}
	w.byPath[""] = w.drafts[0]
	if w.old != nil {
		w.drafts[0].old = w.old.objects[0]
	}
	w.findMembers()
	for row := range w.file.Table {
		if role := w.file.Role(row); role == wire.Plain || role == wire.InstanceRoot {
			w.draft(int32(row))
		}
	}
	for i := range w.file.Instances {
		w.draftInstance(&w.file.Instances[i])
	}
	for i := range w.file.Instances {
		w.draftRemovals(&w.file.Instances[i])
	}
}

// draft returns the draft of a row, made if need be, after those of its outers.
func (w *writer) draft(row int32) *draft {
	if w.drafts[row] != nil {
		return w.drafts[row]
	}
	if m, isStub := w.members[row]; isStub {
		w.drafts[row] = w.draftMember(m)
		return w.drafts[row]
	}
	o := w.file.Table[row]
	d := &draft{row: row, outer: w.draft(max(o.Outer, 0)), key: o.Name, old: w.old.withID(w.ids[row])}
	if d.key == "" || w.byPath[joinPath(d.outer.path, d.key)] != nil {
		d.key = w.unnamedKey(d)
	}
	w.place(d)
	w.drafts[row] = d
	return d
}

func (w *writer) place(d *draft) {
	d.path = joinPath(d.outer.path, d.key)
	if len(d.path) > wire.MaxID {
		wire.Fail(fmt.Errorf("%w: in a text, an object's path has at most %d bytes", wire.ErrLimit, wire.MaxID))
	}
	w.byPath[d.path] = d
	d.outer.inner = append(d.outer.inner, d)
}

// unnamedKey returns the object's id if that can be a key, and otherwise a key that is made from it.
func (w *writer) unnamedKey(d *draft) string {
	id := w.ids[d.row]
	isFree := func(key string) bool { return w.byPath[joinPath(d.outer.path, key)] == nil }
	switch {
	case d.old != nil && isUnnamed(d.old.Key.Value) && isFree(d.old.Key.Value):
		return d.old.Key.Value
	case isUnnamed(id) && core.CheckName(strings.ReplaceAll(id, "#", "_")) == nil && isFree(id):
		return id
	}
	class := w.file.Classes[w.file.Table[d.row].Class].Name()
	for sum := fnv.New32a(); ; {
		sum.Write([]byte(id + "."))
		if key := fmt.Sprintf("%s#%08x", class[strings.LastIndexAny(class, "./")+1:], sum.Sum32()); isFree(key) {
			return key
		}
	}
}

// pathOf returns how a reference names a row.
func (w *writer) pathOf(row int32) string {
	if m, isStub := w.members[row]; isStub {
		return w.memberPath(m)
	}
	return cmp.Or(w.drafts[row].path, rootPath)
}

// oldBody returns the mapping that the old text has for an object, or nil.
func (d *draft) oldBody() *node {
	if d.old == nil || d.old.isRemoved() {
		return nil
	}
	return d.old.Value
}

// body writes an object with all that is inside it.
func (w *writer) body(d *draft) *node {
	old := d.oldBody()
	var entries []entry
	set := func(key string, value func(had *node) *node) {
		had := old.Find(key)
		entries = append(entries, had.Set(yamltree.Word(key), value(had.Value)))
	}
	setText := func(key, value string) { set(key, func(had *node) *node { return textNode(value, had) }) }
	if d.row > 0 && (w.ids[d.row] != impliedID(d.path, d.key) || old.Get(keyID) != nil) {
		setText(keyID, w.ids[d.row])
	}
	if d.prefab != "" {
		setText(keyPrefab, d.prefab)
	} else if d.row >= 0 {
		setText(keyClass, w.file.Classes[w.file.Table[d.row].Class].Name())
	}
	// A text that gives no versions is always of today's, and stays so.
	if d.row == 0 && (old == nil || old.Get(keyVersions) != nil) {
		set(keyVersions, func(had *node) *node { return versionsNode(w.file.Versions, had, had != nil) })
	}
	if d.row == 0 && len(w.file.Metadata) > 0 {
		set(keyMetadata, func(had *node) *node { return yamltree.Update(had, metadataNode(w.file.Metadata)) })
	}
	if d.change != nil {
		entries = w.appendEmpty(w.appendChange(entries, d), d.change.Saved, old)
	} else if d.prefab != "" {
		entries = w.appendEmpty(entries, d.row, old)
	} else if d.row >= 0 {
		entries = w.appendProperties(entries, d)
	}
	if inner := w.inner(d, old.Get(keyInner)); inner != nil {
		set(keyInner, func(*node) *node { return inner })
	}
	return spread(yamltree.Arrange(old, entries))
}

// spread gives each entry of a new mapping its own line, so that people can add to it and git can merge it.
func spread(n *node) *node {
	if n.Line == 0 {
		n.Spread = len(n.Entries) > 0
	}
	return n
}

// inner returns nil if there is nothing to say of the objects inside d.
func (w *writer) inner(d *draft, old *node) *node {
	var entries []entry
	for _, inner := range d.inner {
		var had entry
		if inner.old != nil {
			had = inner.old.entry
		}
		switch {
		case inner.kept != nil:
			entries = append(entries, *inner.kept)
		case inner.removed:
			entries = append(entries, had.Set(yamltree.Text(inner.key), removedNode(had.Value)))
		default:
			if body := w.body(inner); len(body.Entries) > 0 {
				entries = append(entries, had.Set(yamltree.Text(inner.key), body))
			}
		}
	}
	switch wasEmpty := old != nil && len(old.Entries) == 0; {
	case len(entries) == 0 && wasEmpty:
		return old
	case len(entries) == 0:
		return nil
	case wasEmpty:
		old = nil
	}
	return spread(yamltree.Arrange(old, entries))
}

// values returns a row's value for each property, and its named values.
func (w *writer) values(row int32) (props []wire.Value, named []wire.Entry) {
	props = slices.Clone(w.defaults[w.file.Table[row].Class])
	for _, e := range w.records[row] {
		if e.Prop == wire.NamedValue {
			named = append(named, e)
		} else {
			props[e.Prop] = e.Value
		}
	}
	return props, named
}

// oldProperty returns the entry that old has for a property, under its name or an earlier one.
func (w *writer) oldProperty(old *node, info *classInfo, name string) entry {
	if e := old.Find(name); e.Value != nil || info == nil {
		return e
	}
	for _, e := range entriesIn(old) {
		written := e.Key.Value
		if _, isCurrent := info.tags[written]; isProperty(e.Key) && !isCurrent {
			if f := w.describer.Field(info.owners, written, info.class.Props); f != nil && f.Name == name {
				return e
			}
		}
	}
	return entry{}
}

func (w *writer) appendProperties(entries []entry, d *draft) []entry {
	index, old := w.file.Table[d.row].Class, d.oldBody()
	class, defaults := &w.file.Classes[index], w.defaults[index]
	info := w.class(class.Name())
	values, named := w.values(d.row)
	for tag, p := range class.Props {
		if isCarried(p.Name) {
			entries = appendOrReplace(entries, w.uncarry(values[tag], old))
			continue
		}
		had := w.oldProperty(old, info, p.Name)
		if had.Value != nil || !equal(values[tag], defaults[tag]) || values[tag].IsUnset() && w.mayBeSetByPostInit(d, info, p.Name) {
			entries = append(entries, had.Set(yamltree.Word(p.Name), w.value(values[tag], info.todaysDefault(p, defaults[tag]), had.Value)))
		}
	}
	return w.appendNamed(entries, named, nil, old)
}

// todaysDefault returns what the parts that a text leaves out will be. The file's
// own default differs from that if a placeholder has carried it. c may be nil.
func (c *classInfo) todaysDefault(p wire.Prop, saved wire.Value) wire.Value {
	if c == nil || p.Type.Kind != wire.Struct && p.Type.Kind != wire.Map {
		return saved
	}
	if tag, found := c.tags[p.Name]; found && c.class.Heap != nil && c.props[tag].Type.Equal(p.Type) {
		return c.defaults[tag]
	}
	return saved
}

// mayBeSetByPostInit reports whether a nil must be written, because a text
// that leaves the property out gets whatever PostInit has put there.
func (w *writer) mayBeSetByPostInit(d *draft, info *classInfo, property string) bool {
	if info == nil || info.class.Prop(property) == nil {
		return false
	}
	if d.old != nil {
		return w.IsSetByPostInit(info.class.Prop(property))
	}
	// A named object may be a component, which its outer's PostInit sets up.
	for ; d != nil && d.row >= 0; d = d.outer {
		if owner := w.class(w.file.Classes[w.file.Table[d.row].Class].Name()); owner != nil && owner.class.Hooks&core.PostInit != 0 {
			return true
		}
		if isUnnamed(d.key) {
			break
		}
	}
	return false
}
