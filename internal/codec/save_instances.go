package codec

import (
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/override"
	"github.com/marrow/marrow/internal/wire"
)

// An instanceSaver is the part of a save that writes instances as their differences.
//
// A member gets a row only if something that is written refers to it. The
// others are only compared, and followed to learn which the save still reaches.
type instanceSaver struct {
	*comparer
	s *saver
	// excluded has the roots of instances that are not in the file. What it has of their objects is saved whole.
	excluded map[*core.Header]bool
	saved    map[*comparison]*savedView
	order    []*savedView
	queue    []queuedMember
	current  *savedView
	stubs    map[int]queuedMember // the graph's rows that are stubs
	newPins  map[*core.Header][]string

	standIns       []savedStandIn
	standInClasses map[*unknownClass]*classCodec
	finished       []*wire.Instance

	// The rows that follow the graph's: more stubs, and the values of changes.
	extraRows []wire.ObjectEntry
}

// A savedView is an instance of the file.
type savedView struct {
	*comparison
	wire.Instance
	saveGame bool
	changed  []savedChange
	rows     map[int32]int32 // of the stubs, by node
}

type savedChange struct {
	index int32
	change
	class               *classCodec // in the file
	keptBase, keptSaved []wire.Entry
}

type queuedMember struct {
	view  *savedView
	index int32
}

func (s *saver) newInstanceSaver() *instanceSaver {
	in := &instanceSaver{comparer: libraryOf(s.graph.heap).newComparer(s.Config, s.versions, s.hold), s: s, excluded: s.excluded,
		saved: map[*comparison]*savedView{}, stubs: map[int]queuedMember{}, newPins: map[*core.Header][]string{}, standInClasses: map[*unknownClass]*classCodec{}}
	root := s.graph.objects[0]
	in.trimsLists, s.graph.isSavedMember = true, in.isReached
	in.usable = func(v view) bool {
		top := v.objects[0]
		holdsRoot := top != root && originOf(root) != nil && originOf(root).instance == v.instance && root.IsIn(top)
		return top.IsValid() && !in.excluded[top] && !holdsRoot && s.graph.sideOf(top) == inside
	}
	in.keeps = func(h *core.Header, how strength) bool {
		// Whether a member is reached is known in the end, which spares looking ahead.
		return h.IsValid() && h.Heap == s.graph.heap && in.indexIn(in.current.comparison, h) >= 0 || s.graph.isSaved(h, how)
	}
	return in
}

// viewOf returns the instance of the file that h is a member of, or nil.
func (in *instanceSaver) viewOf(h *core.Header) (*savedView, int32) {
	c, index := in.find(h)
	if c == nil {
		return nil, 0
	}
	v := in.saved[c]
	if v == nil {
		isWhole := c.isNested() || originOf(c.objects[0]).whole
		v = &savedView{comparison: c, saveGame: in.SaveGame && !isWhole}
		in.saved[c], in.order = v, append(in.order, v)
		in.matchAll(c)
	}
	return v, index
}

// isReached reports whether h is saved as a member of an instance, with a row or without.
func (in *instanceSaver) isReached(h *core.Header) bool {
	c, index := in.find(h)
	return c != nil && c.state[index] == reachedMember
}

func (in *instanceSaver) reach(v *savedView, index int32) {
	if v.state[index] != reachedMember {
		v.state[index], in.queue = reachedMember, append(in.queue, queuedMember{v, index})
		if index == 0 { // its row has its name and its outer
			in.s.graph.refTo(v.objects[0])
			in.reachLoose(v)
		}
	}
}

// reachLoose counts as reached the objects that the prefab itself does not refer to.
func (in *instanceSaver) reachLoose(v *savedView) {
	for _, index := range v.laid.looseNodes() {
		if v.objects[index].IsValid() && in.isMember(v.comparison, index) {
			in.reach(v, index)
		}
	}
}

// compareQueued compares the members that have been reached, and those that they reach.
func (in *instanceSaver) compareQueued() {
	for len(in.queue) > 0 { // the last first, since what an object refers to lies beside it in memory
		next := in.queue[len(in.queue)-1]
		in.queue = in.queue[:len(in.queue)-1]
		in.compare(next.view, next.index)
	}
	in.holder = nil
}

func (in *instanceSaver) compare(v *savedView, index int32) {
	h, n := v.objects[index], v.laid.nodes[index]
	if in.isUnchanged(v.comparison, index) {
		for ref := range n.refs {
			if to := n.target(int32(ref)); to >= 0 {
				in.reach(v, to)
			}
		}
		return
	}
	checkAlive(h)
	in.current = v
	isSame := in.hasSameValues(v.comparison, index)
	in.queue = slices.Grow(in.queue, len(in.targets))
	for _, target := range in.targets {
		if target.node >= 0 && target.how == strong {
			in.reach(v, target.node)
		}
	}
	if isSame && v.isInPlace(index) && h.Extra.Unresolved == nil && keptBy(h) == nil {
		return
	}
	in.checkResolved(h, n)
	c := in.changeOf(v.comparison, index)
	if k := keptBy(h); k != nil {
		in.restoreEdits(v, k, &c)
	}
	if v.savesOnlySaveGame(c) {
		in.saveComponents(v, c, h, n.form)
		keepSaveGame(&c, n.form.classCodec, in.lib.defaultsOf(n.form.classCodec))
	}
	if !c.isEmpty() || keptBy(h) != nil {
		in.addChange(v, index, c)
	}
}

// checkResolved lets a member be saved if all that it failed to resolve is its prefab's, which the file need not hold.
func (in *instanceSaver) checkResolved(h *core.Header, n node) {
	for _, path := range h.Extra.Unresolved {
		if !slices.Contains(n.refs, int32(in.tables.FindImport(path))) || in.tables.FindImport(path) == 0 {
			in.s.dropUnresolved(h, path)
		}
	}
}

// savesOnlySaveGame is false for an object whose PostLoad has finished a migration, since no load will repeat that.
func (v *savedView) savesOnlySaveGame(c change) bool {
	return v.saveGame && !hasPin(c.pins, PinPostLoad)
}

// saveComponents puts in the file what h's PostInit has made, where the prefab says nothing
// of it. A load fills those by name, so no savegame property need lead to them.
func (in *instanceSaver) saveComponents(v *savedView, c change, h *core.Header, f *form) {
	for _, tag := range f.absent {
		eachReference(override.Record{Props: c.saved.Props[tag : tag+1]}, func(ref int32) {
			part := v.objectOf(ref)
			if part != nil && !v.isNode(ref) && part.Outer == h && part.ChosenName() != "" {
				in.s.graph.refTo(part)
			}
		})
	}
}

// keepSaveGame takes the overrides of other properties out of a change.
func keepSaveGame(c *change, class *classCodec, defaults override.Record) {
	for tag, p := range class.props {
		if p.field.Flags&core.SaveGame == 0 {
			c.base.Props[tag], c.saved.Props[tag] = defaults.Props[tag], defaults.Props[tag]
			c.pins = slices.DeleteFunc(slices.Clone(c.pins), func(pin string) bool { return override.IsWithin(pin, p.field.Name) })
		}
	}
}

func (in *instanceSaver) addChange(v *savedView, index int32, c change) {
	class := v.laid.nodes[index].form.classCodec
	if in.s.graph.objects[0].Flags&core.Asset != 0 {
		c.pins = withDifferences(in.lib.rules(c.pins), c)
		in.newPins[v.objects[index]] = c.pins
	}
	in.lib.rules(c.pins).Trim(c.base, c.saved, in.lib.defaultsOf(class), c.trimmed)
	eachReference(c.saved, func(ref int32) {
		if h := v.objectOf(ref); h != nil && !v.isNode(ref) {
			in.s.graph.refTo(h)
		}
	})
	saved := savedChange{index: index, change: c}
	if k := keptBy(v.objects[index]); k != nil {
		saved.class = in.s.fileClass(classKey{class.class, v.savesOnlySaveGame(c), k.class})
		saved.keptBase, saved.keptSaved = in.s.linkKept(k, k.base, saved.class), in.s.linkKept(k, k.saved, saved.class)
	}
	v.changed = append(v.changed, saved)
}

func (v *savedView) isNode(number int32) bool { return number >= 0 && int(number) < len(v.objects) }

// exclude notes the instances whose roots the pass has not reached, and reports whether there were any.
func (in *instanceSaver) exclude() (found bool) {
	for _, v := range in.order {
		if v.state[0] != reachedMember {
			in.excluded[v.objects[0]], found = true, true
		}
	}
	return found
}

// reached lists the members that the pass has reached.
func (in *instanceSaver) reached() (objects []*core.Header) {
	for _, v := range in.order {
		for index, state := range v.state {
			if state == reachedMember {
				objects = append(objects, v.objects[index])
			}
		}
	}
	return objects
}

// finish adds the rows that follow the graph's, and completes the instances but for their stubs.
func (in *instanceSaver) finish() {
	members := 0
	for _, v := range in.order {
		members += len(v.objects)
		if members > in.Limits.Objects {
			wire.Fail(wire.TooMany(in.Limits.Objects))
		}
		v.Root, v.Prefab = in.stub(v, 0), in.s.tables.Prefab(v.template.path)
		if in.SaveGame && !v.saveGame {
			in.s.tables.Whole = append(in.s.tables.Whole, v.Root)
		}
		in.findGone(v)
		for _, c := range v.changed {
			in.writeChange(v, c)
		}
		in.finished = append(in.finished, &v.Instance)
	}
	if len(in.standIns) > 0 {
		in.finished = append(in.finished, in.finishStandIns()...)
	}
}

// findGone lists what the save has not reached. A member that is inside such an object moves to the nearest that is saved.
func (in *instanceSaver) findGone(v *savedView) {
	var changed map[int32]bool
	for i, n := range v.laid.nodes {
		index := int32(i)
		switch {
		case n.body == nil:
		case v.state[index] != reachedMember && v.wasCollectedLoose(index):
		case v.state[index] != reachedMember:
			v.Gone = append(v.Gone, v.laid.idOf(index))
		case index > 0 && v.state[n.outer] != reachedMember:
			if changed == nil {
				changed = map[int32]bool{}
				for _, c := range v.changed {
					changed[c.index] = true
				}
			}
			if !changed[index] {
				defaults := in.lib.defaultsOf(n.form.classCodec)
				v.changed = append(v.changed, savedChange{index: index, change: change{base: defaults, saved: defaults, outer: wire.NoOuter}})
			}
		}
	}
	if !v.isNested() {
		v.Gone = append(v.Gone, v.instance.gone...)
	}
	v.Gone = append(v.Gone, destroyedStandIns(v.objects[0])...)
}

func (in *instanceSaver) writeChange(v *savedView, c savedChange) {
	h, n := v.objects[c.index], v.laid.nodes[c.index]
	out := wire.Change{Object: in.stub(v, c.index), Renamed: c.renamed, Name: c.name, Outer: wire.NoOuter, Pins: c.pins}
	if c.index > 0 && (c.outer != wire.NoOuter || v.state[n.outer] != reachedMember) {
		for outer := h.Outer; out.Outer == wire.NoOuter; outer = outer.Outer {
			out.Outer = in.s.rowOf(outer)
		}
	}
	if c.class == nil {
		c.class = in.s.fileClass(classKey{class: h.Class, saveGame: v.savesOnlySaveGame(c.change)})
	}
	out.Base = in.writeValues(v, c.class, n.form.classCodec, c.base, c.keptBase)
	out.Saved = in.writeValues(v, c.class, n.form.classCodec, c.saved, c.keptSaved)
	v.Changes = append(v.Changes, out)
}

// writeValues adds a row that holds some values, which are in the library's class from. kept are in the file's terms.
func (in *instanceSaver) writeValues(v *savedView, class, from *classCodec, values override.Record, kept []wire.Entry) int32 {
	var entries []wire.Entry
	defaults, tag := in.lib.defaultsOf(from), 0
	for i, entry := range values.Props {
		if i < len(from.props) && (tag == len(class.props) || class.props[tag].field != from.props[i].field) {
			continue // it is no savegame property
		}
		if !override.Equal(&entry.Value, &defaults.Props[i].Value) {
			entry.Prop = tag
			entries = append(entries, entry)
		}
		tag++
	}
	tables := in.s.tables
	record, at := wire.BeginRecord(nil)
	tables.Link = func(ref int32) int32 { return in.fileRef(v, ref) }
	for i, entry := range slices.Concat(entries, values.Named, kept) {
		if i == len(entries)+len(values.Named) {
			tables.Link = nil
		}
		record = tables.AppendEntry(record, entry)
	}
	tables.Link = nil
	record = wire.EndRecord(record, at, len(entries)+len(values.Named)+len(kept))
	in.s.cost += 3*objectCost(class.class) + int64(len(record))
	return in.addRow(wire.ObjectEntry{Class: class.index, Outer: wire.NoOuter}, record)
}

func (in *instanceSaver) fileRef(v *savedView, number int32) int32 {
	if v.isNode(number) {
		return in.stub(v, number)
	}
	if h := v.objectOf(number); h != nil && in.s.graph.mark(h).ref != 0 {
		return int32(in.s.graph.refTo(h))
	}
	return int32(in.s.tables.Import(in.tables.Imports[-1-number]))
}

func (in *instanceSaver) addRow(row wire.ObjectEntry, record []byte) int32 {
	in.extraRows = append(in.extraRows, row)
	in.s.records = append(in.s.records, record...)
	return int32(len(in.s.graph.objects) + len(in.extraRows) - 1)
}

var emptyRecord = wire.AppendLen(nil, 0)

// stub returns the row that stands for a node, added with those of its outers if need be.
func (in *instanceSaver) stub(v *savedView, index int32) int32 {
	var waiting []int32
	for at := index; at != wire.NoOuter && !v.hasStub(at); at = v.laid.nodes[at].outer {
		waiting = append(waiting, at)
	}
	for _, at := range slices.Backward(waiting) {
		n := v.laid.nodes[at]
		v.addStub(at, in.addRow(wire.ObjectEntry{Class: in.s.fileClass(classKey{class: n.class, saveGame: v.saveGame}).index, Outer: v.rows[n.outer]}, emptyRecord))
	}
	return v.rows[index]
}

func (v *savedView) hasStub(index int32) bool {
	_, has := v.rows[index]
	return has
}

func (v *savedView) addStub(index, row int32) {
	if v.rows == nil {
		v.rows = map[int32]int32{}
	}
	v.rows[index] = row
	if index > 0 {
		v.Members = append(v.Members, wire.Stub{Row: row, ID: v.laid.idOf(index)})
	}
}
