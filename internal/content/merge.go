package content

import (
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/internal/yamltree"
	"github.com/marrow/marrow/versioning"
)

// Version is one side of a merge, or its base.
type Version struct {
	Name string // for errors
	Data []byte
}

// Merged is the result of [Merge].
type Merged struct {
	Data []byte
	// Conflicts counts the places that are marked in Data.
	Conflicts int
}

// Merge joins the changes that two branches made to a text, object by object
// and property by property. It needs no classes. The base is empty if both
// added the file. A conflict is marked as git does, with markSize characters.
func Merge(base, ours, theirs Version, markSize int) (*Merged, error) {
	var sides [3]*Outline
	for i, v := range []Version{base, ours, theirs} {
		file, err := yamltree.ParseToEdit(v.Name, v.Data, wire.Limits{})
		if err != nil {
			return nil, err
		}
		sides[i] = &Outline{file: file}
		if i > 0 || file.Root != nil {
			sides[i] = outline(file, wire.Limits{})
			if err := sides[i].Check(); err != nil {
				return nil, err
			}
		}
	}
	m := &merge{base: sides[0], ours: sides[1], theirs: sides[2], ids: map[*node]string{}}
	m.Identity = func(e entry) string { return m.ids[e.Key] }
	m.IsReference = m.isReference
	return m.run(markSize)
}

type merge struct {
	yamltree.Merger
	base, ours, theirs *Outline
	ids                map[*node]string // by an object's key
}

func (m *merge) run(markSize int) (*Merged, error) {
	for _, side := range []*Outline{m.base, m.ours, m.theirs} {
		for _, obj := range side.objects {
			if obj.id != "" {
				m.ids[obj.Key] = obj.id
			}
		}
	}
	places := m.movedObjects()
	base, ours, theirs := m.prepare(m.base, places), m.prepare(m.ours, places), m.prepare(m.theirs, places)
	m.agreeOnEngine(base, ours, theirs)
	file, root := m.Merge(base, ours, theirs)
	root = m.checkVersions(root, base.Root, ours.Root, theirs.Root)
	root = m.settleIDs(root, "", map[string]bool{})
	var data []byte
	var err error
	if m.Conflicts > 0 {
		data, err = file.PrintConflicts(root, markSize)
	} else {
		data, err = file.Print(root, wire.Limits{})
	}
	return &Merged{data, m.Conflicts}, err
}

// isReference knows an object's path, an asset's path and an event's binding.
// A list with a null in it has slots, whose places count.
func (m *merge) isReference(n *node) bool {
	if n.Kind != yamltree.Scalar {
		return n.Get(keyTo) != nil && n.Get(keyCall) != nil
	}
	return strings.HasPrefix(n.Value, "/") || slices.ContainsFunc([]*Outline{m.base, m.ours, m.theirs}, func(side *Outline) bool {
		if side.objects == nil {
			return false
		}
		// In a variant, any word could be one of the prefab's objects.
		holder := side.holder(n.Value)
		return holder != nil && (holder.outer != nil || n.Value == rootPath)
	})
}

// An outerName is the same in each version of a text: the id of the text's own
// object, and the path from that to one of its prefab's objects.
type outerName struct{ id, within string }

func outerOf(obj *object) outerName {
	if in := obj.outer.instance; in != nil {
		return outerName{in.id, within(in.path, obj.outer.path)}
	}
	return outerName{id: obj.outer.id}
}

func (o *Outline) find(name outerName) *object {
	own := o.withID(name.id)
	if own == nil || name.within == "" {
		return own
	}
	return o.byPath[joinPath(own.path, name.within)]
}

// movedObjects returns, by id, the new outer of each object that one side has moved.
func (m *merge) movedObjects() map[string]outerName {
	places := map[string]outerName{}
	for _, obj := range m.base.objects {
		ours, theirs := m.ours.withID(obj.id), m.theirs.withID(obj.id)
		switch {
		case obj.id == "":
		case ours != nil && outerOf(ours) != outerOf(obj):
			if theirs == nil || outerOf(theirs) == outerOf(obj) || outerOf(theirs) == outerOf(ours) {
				places[obj.id] = outerOf(ours)
			}
		case theirs != nil && outerOf(theirs) != outerOf(obj):
			places[obj.id] = outerOf(theirs)
		}
	}
	return places
}

// prepare returns a version with the moves of both sides, so that each
// object meets its other versions. A move to an outer that this version lacks stays undone.
func (m *merge) prepare(side *Outline, places map[string]outerName) *yamltree.File {
	file := *side.file
	if side.objects == nil {
		return &file
	}
	inner := make([][]*object, len(side.objects))
	outers := make([]*object, len(side.objects))
	for _, obj := range side.objects {
		outers[obj.index] = obj.outer
	}
	for _, obj := range side.objects[1:] {
		if place, isMoved := places[obj.id]; isMoved {
			if outer := side.find(place); outer != nil && !outer.isRemoved() && !isInside(outer, obj, outers) {
				outers[obj.index] = outer
			}
		}
	}
	for _, obj := range side.objects[1:] {
		inner[outers[obj.index].index] = append(inner[outers[obj.index].index], obj)
	}
	file.Root = rebuild(side.objects[0], inner)
	return &file
}

func isInside(obj, outer *object, outers []*object) bool {
	for obj != nil && obj != outer {
		obj = outers[obj.index]
	}
	return obj != nil
}

// rebuild returns an object's text with the given objects inside it.
func rebuild(obj *object, inner [][]*object) *node {
	had := obj.Value.Find(keyInner)
	if had.Value == nil && len(inner[obj.index]) == 0 {
		return obj.Value
	}
	var entries []entry
	for _, child := range inner[obj.index] {
		entries = append(entries, child.With(child.Key, rebuild(child, inner)))
	}
	if len(entries) == 0 && len(had.Value.Entries) == 0 {
		return obj.Value
	}
	return withEntry(obj.Value, keyInner, spread(yamltree.Arrange(had.Value, entries)))
}

// withEntry returns a mapping with a key's value replaced or added, or removed if it is nil.
func withEntry(body *node, key string, value *node) *node {
	if body.Kind != yamltree.Mapping {
		body = yamltree.NewMapping()
	}
	entries, had := slices.Clone(body.Entries), body.Find(key)
	switch at := slices.Index(entries, had); {
	case value == nil && at >= 0:
		entries = slices.Delete(entries, at, at+1)
	case value == nil:
	case at >= 0:
		entries[at] = had.With(had.Key, value)
	case key == keyID:
		entries = slices.Insert(entries, 0, yamltree.Pair(key, value))
	default:
		entries = append(entries, yamltree.Pair(key, value))
	}
	return body.With(entries)
}

// settleIDs gives a line for its id to each object whose path has become
// another, and marks an object that has come to be in two places.
func (m *merge) settleIDs(body *node, path string, seen map[string]bool) *node {
	inner := body.Find(keyInner)
	if inner.Value == nil || inner.IsConflict() {
		return body
	}
	entries := slices.Clone(inner.Value.Entries)
	for i, e := range entries {
		if e.IsConflict() {
			continue
		}
		id, at := m.ids[e.Key], joinPath(path, e.Key.Value)
		value := m.settleIDs(e.Value, at, seen)
		if id != "" && id != impliedID(at, e.Key.Value) && value.Get(keyID) == nil {
			value = withEntry(value, keyID, yamltree.Text(id))
		}
		entries[i] = e.With(e.Key, value)
		if seen[id] && id != "" {
			entries[i] = m.Conflict(entry{}, entries[i])
		}
		seen[id] = true
	}
	return withEntry(body, keyInner, inner.Value.With(entries))
}

// agreeOnEngine gives every version the newer side's engine, which each save changes.
func (m *merge) agreeOnEngine(files ...*yamltree.File) {
	engine := func(file *yamltree.File) versioning.Engine {
		e, _ := versioning.ParseEngine(valueOf(file.Root.Get(keyVersions).Get(keyEngine)))
		return e
	}
	newest := slices.MaxFunc(files[1:], func(a, b *yamltree.File) int { return engine(a).Compare(engine(b)) }).Root.Get(keyVersions)
	for _, file := range files {
		versions := file.Root.Get(keyVersions)
		if versions == nil || newest == nil || newest.Get(keyEngine) == nil {
			continue
		}
		for _, key := range engineKeys {
			if !yamltree.Equal(versions.Get(key), newest.Get(key)) {
				versions = withEntry(versions, key, newest.Get(key))
			}
		}
		file.Root = withEntry(file.Root, keyVersions, versions)
	}
}

// checkVersions marks the versions if the sides differ in one that both have.
// The merge would mix values that have been migrated with values that have not.
func (m *merge) checkVersions(root, base, ours, theirs *node) *node {
	a, b := ours.Find(keyVersions), theirs.Find(keyVersions)
	if a.Value == nil || b.Value == nil || yamltree.Equal(base, ours) || yamltree.Equal(base, theirs) || !m.differInVersions() {
		return root
	}
	entries := slices.Clone(root.Entries)
	if at := slices.IndexFunc(entries, func(e entry) bool { return e.Key.Value == keyVersions }); !entries[at].IsConflict() {
		entries[at] = m.Conflict(a, b)
	}
	return root.With(entries)
}

func (m *merge) differInVersions() bool {
	ours, _ := m.ours.Header(versioning.Stamp{})
	theirs, _ := m.theirs.Header(versioning.Stamp{})
	a, b := ours.Versions, theirs.Versions
	isAhead := func(a, b versioning.Stamp) bool {
		return slices.ContainsFunc(a.Customs, func(c versioning.CustomStamp) bool {
			return c.Used && !slices.ContainsFunc(b.Customs, func(other versioning.CustomStamp) bool {
				return (other.ID == c.ID || other.Name == c.Name) && other.Version >= c.Version
			})
		})
	}
	return a.Object != b.Object || a.Licensee != b.Licensee || isAhead(a, b) || isAhead(b, a)
}
