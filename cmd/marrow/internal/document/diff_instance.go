package document

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/marrow/marrow/internal/align"
	"github.com/marrow/marrow/internal/override"
	"github.com/marrow/marrow/internal/wire"
)

// instances compares two instances by their overrides. What merely follows
// the prefab is no change, though the files may hold different copies of it.
func (d *differ) instances(c couple) {
	old, new := d.old.parts[c.old].instance, d.new.parts[c.new].instance
	root := Change{Object: d.new.route(c.new), Class: d.new.class(c.new).Name()}
	d.differing(root, prefabKey, d.old.showText(d.old.prefabOf(old)), d.new.showText(d.new.prefabOf(new)))
	d.sets(root, goneKey, old.Gone, new.Gone)
	d.changes(root, d.old.parts[c.old].change, d.new.parts[c.new].change)
	isGone := indexOfKeys(new.Gone)
	for _, stub := range old.Members {
		if _, gone := isGone[stub.ID]; !gone && d.old.partner[stub.Row] == none {
			d.changes(Change{Object: d.oldName(stub.Row), Class: d.old.class(stub.Row).Name()}, d.old.parts[stub.Row].change, nil)
		}
	}
	for _, stub := range new.Members {
		var before *wire.Change
		if partner := d.new.partner[stub.Row]; partner != none {
			before = d.old.parts[partner].change
		}
		d.changes(Change{Object: d.new.route(stub.Row), Class: d.new.class(stub.Row).Name()}, before, d.new.parts[stub.Row].change)
	}
}

// oldName is what the new file calls an object of the old one, so that equal values print alike.
func (d *differ) oldName(i int32) string {
	switch {
	case d.old.partner[i] != none:
		return d.new.route(d.old.partner[i])
	case d.old.role(i) == wire.MemberStub:
		return memberLabel(d.oldName(d.old.parts[i].instance.Root), d.old.parts[i].id)
	}
	return d.old.route(i)
}

// differing reports a property of an object, unless it reads the same in both files.
func (d *differ) differing(object Change, property string, old, new []byte) bool {
	if bytes.Equal(old, new) {
		return false
	}
	object.Property, object.Old, object.New = property, old, new
	d.emit(object)
	return true
}

// sets reports the strings that only one list has.
func (d *differ) sets(object Change, property string, old, new []string) {
	for _, s := range without(old, new) {
		d.differing(object, property, d.old.showText(s), nil)
	}
	for _, s := range without(new, old) {
		d.differing(object, property, nil, d.new.showText(s))
	}
}

// without returns list, less one equal element for each of others.
func without[T comparable](list, others []T) (rest []T) {
	count := make(map[T]int, len(others))
	for _, other := range others {
		count[other]++
	}
	for _, element := range list {
		if count[element] > 0 {
			count[element]--
		} else {
			rest = append(rest, element)
		}
	}
	return rest
}

// changes compares the overrides of one object. A nil change has none.
func (d *differ) changes(object Change, old, new *wire.Change) {
	if old == nil && new == nil {
		return
	}
	before, after := listLeaves(d.old.Document, d.oldName, old), listLeaves(d.new.Document, d.new.route, new)
	reported := map[string]bool{}
	for _, path := range slices.Concat(before.paths, without(after.paths, before.paths)) {
		if d.leaves(object, path, before.byPath[path], after.byPath[path]) {
			reported[pinSpelling(path)] = true
		}
	}
	// An asset pins all that it overrides, which is not worth a second line.
	unreported := func(pins []string) []string {
		return slices.DeleteFunc(slices.Clone(pins), func(pin string) bool { return reported[pinSpelling(pin)] })
	}
	d.sets(object, pinsKey, unreported(before.pins), unreported(after.pins))
}

// leaves compares one leaf, and reports whether it has changed. A file that lacks it has the prefab's value.
func (d *differ) leaves(object Change, path string, old, new *leaf) (changed bool) {
	if old == nil {
		old = new.reverted()
	}
	if new == nil {
		new = old.reverted()
	}
	if !old.isOverride && !new.isOverride {
		return false
	}
	if !old.takesEdits || !new.takesEdits {
		return d.differing(object, path, old.saved, new.saved)
	}
	for _, element := range slices.Concat(without(new.removed, old.removed), without(old.added, new.added)) {
		changed = d.differing(object, path, []byte(element), nil)
	}
	for _, element := range slices.Concat(without(old.removed, new.removed), without(new.added, old.added)) {
		changed = d.differing(object, path, nil, []byte(element))
	}
	if !changed && bytes.Equal(old.base, new.base) { // the same edits at other places, or nil for empty
		return d.differing(object, path, old.saved, new.saved)
	}
	return changed
}

// A leaf is a value that is overridden as a whole, or a list that takes edits. Its values are as they print.
type leaf struct {
	base, saved    []byte // nil where a row lacks it
	isOverride     bool
	takesEdits     bool
	removed, added []string
}

func (l *leaf) reverted() *leaf { return &leaf{base: l.base, saved: l.base, takesEdits: l.takesEdits} }

// A leafList has the leaves of one change.
type leafList struct {
	*Document
	refer    func(int32) string
	pins     []string
	isPinned map[string]bool
	paths    []string
	byPath   map[string]*leaf
}

// pinSpelling gives a diff's path and a pin the same spelling.
var pinSpelling = strings.NewReplacer(`"`, "", " ", "", namedKey+".", "", renamedKey, "(name)", movedKey, "(outer)").Replace

func listLeaves(d *Document, refer func(int32) string, c *wire.Change) *leafList {
	l := &leafList{Document: d, refer: refer, isPinned: map[string]bool{}, byPath: map[string]*leaf{}}
	if c == nil {
		return l
	}
	l.pins = c.Pins
	for _, pin := range c.Pins {
		l.isPinned[pinSpelling(pin)] = true
	}
	if c.Renamed {
		l.add(renamedKey, &leaf{saved: d.showText(c.Name), isOverride: true})
	}
	if c.Outer != none {
		l.add(movedKey, &leaf{saved: d.showText(refer(c.Outer)), isOverride: true})
	}
	baseProps, baseNamed := splitRecord(d.record(c.Base))
	savedProps, savedNamed := splitRecord(d.record(c.Saved))
	defaults, pinned := d.defaults[d.file.Table[c.Saved].Class], pinnedProps(c.Pins)
	for tag, key := range d.propKeys(d.class(c.Saved)) {
		base, saved := findProp(baseProps, tag), findProp(savedProps, tag)
		if base != nil || saved != nil || pinned[key] {
			l.walk(key, cmp.Or(base, &defaults[tag]), cmp.Or(saved, &defaults[tag]), false)
		}
	}
	l.named("", baseNamed, savedNamed, false)
	return l
}

func (l *leafList) add(path string, found *leaf) {
	if l.byPath[path] == nil {
		l.paths = append(l.paths, path)
	}
	l.byPath[path] = found
}

// walk opens structs, arrays and maps, as a load does when it applies a change.
func (l *leafList) walk(path string, base, saved *wire.Value, isPinned bool) {
	isPinned = isPinned || l.isPinned[pinSpelling(path)]
	switch {
	case base == nil || saved == nil || len(path) > maxLabel:
		l.leaf(path, base, saved, isPinned)
	case base.Type.Kind == wire.Struct:
		for i, key := range l.keys(base.Type) {
			l.walk(path+"."+key, &base.Items[i], &saved.Items[i], isPinned)
		}
		l.named(path+".", base.Named, saved.Named, isPinned)
	case base.Type.Kind == wire.Array:
		var baseScratch, savedScratch wire.Value
		for i := range length(base) {
			l.walk(path+"["+strconv.Itoa(i)+"]", element(base, i, &baseScratch), element(saved, i, &savedScratch), isPinned)
		}
	case base.Type.Kind == wire.Map && len(base.Items)+len(saved.Items) > 0:
		baseKeys, savedKeys := l.printed(base.Items, 2, 1), l.printed(saved.Items, 2, 1)
		eachKey(baseKeys, savedKeys, func(key string, i, j int) {
			l.walk(path+"["+key+"]", mapValue(base, i), mapValue(saved, j), isPinned)
		})
	default:
		l.leaf(path, base, saved, isPinned)
	}
}

func mapValue(m *wire.Value, entry int) *wire.Value {
	if entry == none {
		return nil
	}
	return &m.Items[2*entry+1]
}

// eachKey visits the keys of two lists with their index in each, or none.
func eachKey(a, b []string, visit func(key string, i, j int)) {
	partner := pairKeys(a, b)
	for i, j := range partner {
		visit(a[i], i, j)
	}
	_, rest := align.Unpaired(partner, len(b))
	for _, j := range rest {
		visit(b[j], none, j)
	}
}

func (l *leafList) named(prefix string, base, saved []wire.Entry, isPinned bool) {
	value := func(entries []wire.Entry, i int) *wire.Value {
		if i == none {
			return nil
		}
		return &entries[i].Value
	}
	eachKey(namedKeys(base), namedKeys(saved), func(key string, i, j int) {
		path := prefix + namedKey + "." + key
		l.leaf(path, value(base, i), value(saved, j), isPinned || l.isPinned[pinSpelling(path)])
	})
}

func (l *leafList) leaf(path string, base, saved *wire.Value, isPinned bool) {
	found := &leaf{base: l.show(base, l.refer), saved: l.show(saved, l.refer)}
	found.isOverride = isPinned || !bytes.Equal(found.base, found.saved)
	found.takesEdits = !isPinned && base != nil && saved != nil && override.TakesEdits(base, saved)
	l.add(path, found)
	if !found.takesEdits {
		return
	}
	stride := 1
	if base.Type.Kind == wire.Event {
		stride = 2
	}
	was, is := l.printed(base.Items, stride, stride), l.printed(saved.Items, stride, stride)
	removed, added := align.Unpaired(keepInOrder(align.PairEqual(was, is)), len(is))
	found.removed, found.added = pick(was, removed), pick(is, added)
}

// printed returns the text of the first width items of each stride.
func (l *leafList) printed(items []wire.Value, stride, width int) (texts []string) {
	for group := range slices.Chunk(items, stride) {
		texts = append(texts, string(l.render(l.refer, func(p *dumper) {
			if width == 1 {
				p.value(&group[0])
			} else {
				p.list(group, oneLine)
			}
		})))
	}
	return texts
}
