package codec

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
)

// assemble lays out a file, whose prefabs have been read. It has yet to be settled.
func (lib *library) assemble(file *wire.File, cfg *Config, prefabs []prefab, purpose purpose) *assembly {
	a := lib.newAssembly(cfg, purpose)
	a.file, a.roots = file, []int32{0}
	f := &fileAssembly{assembly: a, prefabs: prefabs, sharedClasses: map[string]*unknownClass{}, migrated: lib.migrate(file, cfg, purpose.recordsAll())}
	a.tally.addAll(f.d.tally.report().Entries)
	a.slots = make([]int32, len(f.bodies))
	f.addRows()
	a.size = len(a.nodes)
	for _, in := range file.Instances {
		f.pace.Tick()
		f.findMembers(in)
	}
	f.linkRows()
	for _, in := range file.Instances {
		f.pace.Tick()
		f.applyChanges(in)
	}
	if cfg.KeepUnknown && purpose != asTemplate && len(a.dropped) > 0 {
		isUsed := a.usedNodes()
		for _, in := range file.Instances {
			f.addStandIns(in, isUsed)
		}
		a.size = len(a.nodes)
	}
	return a
}

type fileAssembly struct {
	*assembly
	migrated
	prefabs       []prefab
	placements    map[int32]int // by the row of an instance's root; it lacks those whose prefab is missing
	spare         [3][][]byte   // for changePlainValues
	wholeClasses  map[classKey]*unknownClass
	sharedClasses map[string]*unknownClass
	digester      *recorder // of the scratch heap
}

// addRows gives nodes to the rows that are objects.
func (f *fileAssembly) addRows() {
	file := f.file
	var ids []string
	if f.purpose.recordsAll() {
		f.pace.asideIf(nodeCost*int64(len(file.Table)), func() { ids = file.ReadIDs() })
	}
	prefabOf := make(map[int32]prefab, len(file.Instances))
	for _, in := range file.Instances {
		f.pace.Tick()
		prefabOf[in.Root] = f.prefabs[in.Prefab]
	}
	f.makeRoom(len(ids))
	f.placements = make(map[int32]int, len(file.Instances))
	for row, b := range f.bodies {
		f.pace.Tick()
		p := part{start: int32(len(f.nodes))}
		switch {
		case row >= len(file.Table):
			p.id = "#made" + strconv.Itoa(row-len(file.Table))
			f.add(node{body: b}, own)
		case file.Role(row) == wire.InstanceRoot:
			p.nested = prefabOf[int32(row)].template
			p.laid = f.addInstance(int32(row), prefabOf[int32(row)])
		case file.Role(row) != wire.Plain:
			continue
		case b == nil:
			f.add(node{body: &body{class: f.classOf(int32(row)), name: file.Table[row].Name}}, own)
		default:
			f.add(node{body: b}, own)
		}
		if row < len(ids) {
			p.id = ids[row]
		}
		f.slots[row] = p.start
		if ids != nil {
			f.parts = append(f.parts, p)
		}
	}
}

// makeRoom spares the copies that growing takes, each of which could outlast a step.
func (f *fileAssembly) makeRoom(parts int) {
	nodes, instances := len(f.bodies), len(f.file.Instances)
	for _, in := range f.file.Instances {
		if t := f.prefabs[in.Prefab].template; t != nil {
			nodes += t.size
		}
	}
	f.pace.asideIf(nodeCost*int64(nodes), func() {
		f.nodes, f.traits = make([]node, 0, nodes), make([]traits, 0, nodes)
		f.parts, f.placed = make([]part, 0, parts), make([]placement, 0, instances)
	})
}

func (f *fileAssembly) classOf(row int32) *core.Class {
	return f.d.classes[f.file.Table[row].Class].class
}

// addInstance returns the prefab's layout, or nil if it is missing.
func (f *fileAssembly) addInstance(row int32, p prefab) *layout {
	label := f.label(row, p)
	if p.template == nil {
		class := f.classOf(row).Name
		f.missing = cmp.Or(f.missing, new(p))
		if f.keepsDropped(f.drop(dropped{class: class, instance: label, prefab: p})) {
			return nil
		}
		if row == 0 {
			wire.Fail(fmt.Errorf("its root is an instance of %s: %w", text.Safe(p.path), p.err))
		}
		f.tally.counter(Entry{Change: Unresolved, Class: class, Path: p.path, Detail: fmt.Sprintf("the prefab %s: %v", p.path, p.err)}).Count++
		return nil
	}
	laid := p.layout(f.lib)
	f.file.Charge(int64(len(laid.nodes)) * nodeCost / 4)
	start := f.place(laid)
	f.placements[row] = len(f.placed)
	f.placed = append(f.placed, placement{start: start, template: p.template, laid: laid, label: label})
	f.rename(start, f.file.Table[row].Name)
	f.traits[start] |= own
	return laid
}

// label names an instance by the last names of its path in the file.
func (f *fileAssembly) label(row int32, p prefab) string {
	if row == 0 {
		return cmp.Or(f.file.Table[0].Name, p.path)
	}
	label := ""
	for at, room := row, 4; at > 0 && room > 0; at, room = f.file.Table[at].Outer, room-1 {
		if name := f.file.Table[at].Name; name != "" {
			label = Join(name, label)
		} else if at == row {
			label = p.path + "#" + strconv.Itoa(int(row))
		}
	}
	return label
}

// findMembers gives nodes to an instance's stubs, and removes what it lacks.
func (f *fileAssembly) findMembers(in wire.Instance) {
	at, isPlaced := f.placements[in.Root]
	if !isPlaced {
		for _, stub := range in.Members {
			f.pace.Tick()
			f.slots[stub.Row] = f.drop(dropped{class: f.classOf(stub.Row).Name, prefab: f.prefabs[in.Prefab], id: stub.ID})
		}
		return
	}
	if len(in.Members) == 0 && len(in.Gone) == 0 {
		return
	}
	placed := &f.placed[at]
	members := &finder{laid: placed.laid, ids: idsIn(in)}
	for _, stub := range in.Members {
		f.pace.Tick()
		class := f.classOf(stub.Row).Name
		index, found := members.find(stub.ID)
		if found && index > 0 && placed.laid.nodes[index].class.Name == class {
			f.slots[stub.Row] = placed.start + index
			continue
		}
		what := dropped{class: class, instance: placed.label, prefab: f.prefabs[in.Prefab], id: stub.ID, replaced: found}
		if missing := placed.laid.missing; missing != nil && !found { // it may well be one of that prefab's
			what.prefab = *missing
		}
		f.slots[stub.Row] = f.drop(what)
	}
	f.remove(placed, members, in.Gone)
	if f.purpose.pinsOverrides() && !f.config.KeepUnknown && placed.laid.missing == nil { // so that saving an asset cleans up
		placed.gone = nil
	}
}

// remove takes out of an instance the objects with these ids.
func (a *assembly) remove(p *placement, members *finder, ids []string) {
	for _, id := range ids {
		a.pace.Tick()
		if index, found := members.find(id); found && index > 0 {
			a.traits[p.start+index] |= removed
		} else {
			p.gone = append(p.gone, id)
		}
	}
}

// linkRows turns the rows in outers and references into nodes.
func (f *fileAssembly) linkRows() {
	for row, b := range f.bodies {
		f.pace.Tick()
		if b != nil {
			for i, ref := range b.refs {
				b.refs[i] = f.slotOf(ref)
			}
		}
		slot, outer := f.slots[row], int32(wire.NoOuter)
		switch {
		case row >= len(f.file.Table):
			outer = f.outers[row-len(f.file.Table)]
		case isObject(f.file.Role(row)), f.file.Role(row) == wire.MemberStub && f.dropped[slot] != nil:
			outer = f.file.Table[row].Outer
		default:
			continue
		}
		if outer == wire.NoOuter && row > 0 && f.purpose != asObjects {
			outer = 0
		}
		f.nodes[slot].outer = f.slotOf(outer)
		f.keepValues(slot, int32(row), wire.NoOuter)
	}
}

// slotOf returns the node of a row. It keeps an import, and wire.NoOuter.
func (f *fileAssembly) slotOf(ref int32) int32 {
	switch {
	case ref < 0:
		return ref
	case int(ref) < len(f.file.Table):
		ref = f.d.scratch.places[ref] // a hook may have made an object refer to itself
	}
	return f.slots[ref]
}

func (f *fileAssembly) applyChanges(in wire.Instance) {
	for _, c := range in.Changes {
		f.pace.Tick()
		index, saved := f.slots[c.Object], node{body: f.bodies[c.Saved]}
		if n := f.nodes[index]; n.body != nil && n.class.Name != saved.class.Name { // it is the root
			label := f.placed[f.placements[in.Root]].label
			index = f.drop(dropped{class: saved.class.Name, instance: label, prefab: f.prefabs[in.Prefab], replaced: true})
		}
		if f.dropped[index] != nil {
			if !f.keepsDropped(index) {
				f.reportDropped(index, "changes")
			}
			continue
		}
		done := f.changePlainValues(index, c)
		if !done {
			f.applyChange(index, c, c.Object == in.Root)
		}
	}
}

// applyChange merges a change into a node, whose object keeps what the merge has no place for.
func (f *fileAssembly) applyChange(index int32, c wire.Change, isRoot bool) {
	change := f.changeOf(c, index, isRoot)
	f.keepValues(index, c.Saved, c.Base)
	f.keepUnmatched(index, c)
	if f.config.KeepUnknown && f.purpose == asObjects {
		f.keepEdits(index, f.lib.hiddenEdits(f.valuesOf(f.nodes[index]), change))
	}
	f.change(index, change)
}

func (f *fileAssembly) changeOf(c wire.Change, index int32, isRoot bool) change {
	base, saved := node{body: f.bodies[c.Base]}, node{body: f.bodies[c.Saved]}
	out := change{base: f.valuesOf(base), saved: f.valuesOf(saved), isLarge: f.isWorthAside(saved), pins: f.pinsOf(c), outer: wire.NoOuter}
	if !isRoot {
		out.renamed, out.name, out.outer = c.Renamed, c.Name, f.slotOf(c.Outer)
	}
	isFinished := f.finishMigration(f.nodes[index], c, &out)
	if isFinished {
		base.body, saved.body = base.withoutPending(), saved.withoutPending()
	}
	if slices.Contains(out.pins, PinPostLoad) || !base.pending.isSame(saved.pending) {
		out.pending = saved
	}
	if today := f.nodes[index].form.classCodec; today != saved.form.classCodec {
		out.base, out.saved = f.lib.asClass(today, out.base), f.lib.asClass(today, out.saved)
	}
	return out
}

func (f *fileAssembly) pinsOf(c wire.Change) (pins []string) {
	for _, pin := range c.Pins {
		if renamed := f.d.renamePin(f.d.classes[f.file.Table[c.Saved].Class], pin); renamed != "" {
			pins = append(pins, renamed)
		}
	}
	slices.Sort(pins)
	return slices.Compact(pins)
}
