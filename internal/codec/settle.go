package codec

import (
	"fmt"
	"maps"
	"slices"
	"sort"

	"github.com/marrow/marrow/internal/override"
	"github.com/marrow/marrow/internal/wire"
)

// settle ends an assembly: it decides what is gone, and leaves a tree of
// outers, with one object to a name and no reference to what is not there.
func (a *assembly) settle() {
	order := a.outersFirst()
	a.removeInner(order)
	a.resolveNames()
	a.clearReferences()
	a.nodes, a.report = a.nodes[:a.size], a.tally.report().Entries
}

// outersFirst orders the nodes so that each comes after its outer.
func (a *assembly) outersFirst() []int32 {
	const unseen, climbing, listed = 0, 1, 2
	order, state := make([]int32, 0, len(a.nodes)), make([]uint8, len(a.nodes))
	var chain []int32
	for i := 0; i < len(a.nodes); i++ {
		a.pace.Tick()
		at := int32(i)
		for chain = chain[:0]; at != wire.NoOuter && state[at] == unseen; at = a.nodes[at].outer {
			state[at], chain = climbing, append(chain, at)
		}
		if at != wire.NoOuter && state[at] == climbing {
			a.cutLoop(chain[slices.Index(chain, at):])
			for _, again := range chain {
				state[again] = unseen
			}
			i--
			continue
		}
		for _, index := range slices.Backward(chain) {
			state[index], order = listed, append(order, index)
		}
	}
	return order
}

// cutLoop mends a loop of outers, as when an instance has moved A into B, and
// its prefab B into A. The instance wins, and B goes to the instance's root.
func (a *assembly) cutLoop(loop []int32) {
	if a.file != nil {
		a.file.Charge(int64(len(a.nodes)))
	}
	for _, index := range loop {
		if a.traits[index]&(own|placedHere) != 0 || int(index) >= a.size {
			continue
		}
		after := sort.Search(len(a.placed), func(i int) bool { return a.placed[i].start > index })
		if after > 0 && !slices.Contains(loop, a.placed[after-1].start) {
			a.nodes[index].outer = a.placed[after-1].start
			a.traits[index] |= placedHere
			return
		}
	}
	wire.Fail(fmt.Errorf("%w: an object of an instance is inside itself", wire.ErrCorrupt))
}

// removeInner makes gone what an instance lacks, and all that is inside what is
// gone. But an object that the file added or changed, and still refers to,
// moves to the nearest outer that is there.
func (a *assembly) removeInner(order []int32) {
	hasOrphans := a.spreadGone(order, func(int32) bool { return true })
	if !hasOrphans {
		return
	}
	referred := a.referredFrom(a.roots, a.plainReferences())
	a.spreadGone(order, func(index int32) bool { return referred[index] })
	for _, index := range order {
		a.pace.Tick()
		n := &a.nodes[index]
		if n.outer != wire.NoOuter && a.nodes[n.outer].body == nil {
			n.outer = a.nodes[n.outer].outer
			a.traits[index] |= moved
		}
	}
}

func (a *assembly) spreadGone(order []int32, survives func(orphan int32) bool) (hasOrphans bool) {
	for _, index := range order {
		a.pace.Tick()
		n := &a.nodes[index]
		switch {
		case n.body == nil:
		case a.traits[index]&removed != 0:
			n.body = nil
		case n.outer == wire.NoOuter || a.nodes[n.outer].body != nil:
		case a.traits[index]&(own|changed) != 0 && (index == 0 || survives(index)):
			hasOrphans = true
			a.reportDropped(n.outer, "puts an object in")
		case a.traits[n.outer]&(removed|wasBuried) != 0:
			a.bury(index)
		default:
			n.body = nil
		}
	}
	return hasOrphans
}

func (a *assembly) bury(index int32) {
	a.buried[index], a.nodes[index].body = a.nodes[index].body, nil
	a.traits[index] |= wasBuried
	if a.traits[index]&(own|changed) != 0 {
		a.reportBuried(index, "has changed or added")
	}
}

// plainReferences reads, by node, the references of the objects that the file's own decoder fills.
func (a *assembly) plainReferences() map[int32][]int32 {
	file := a.file
	if file == nil || a.purpose.recordsAll() {
		return nil
	}
	start := file.Cursor
	defer func() { file.Cursor = start }()
	refs := map[int32][]int32{}
	for row, o := range file.Table {
		a.pace.Tick()
		if file.Role(row) != wire.Plain {
			file.Skip()
			continue
		}
		for _, entry := range file.Record(file.Classes[o.Class].Props) {
			entry.Relink(func(ref int32) int32 {
				if ref >= 0 {
					refs[a.slots[row]] = append(refs[a.slots[row]], a.slots[ref])
				}
				return ref
			})
		}
	}
	return refs
}

// resolveNames gives an automatic name to the prefab's object where the file has put another of its name.
func (a *assembly) resolveNames() {
	type name struct {
		outer int32
		name  string
	}
	isNamed := func(n node) bool { return n.body != nil && n.name != "" && n.outer != wire.NoOuter }
	contested := make([]bool, len(a.nodes))
	for i, n := range a.nodes {
		a.pace.Tick()
		if t := a.traits[i]; t&chosen != 0 && isNamed(n) && (t&(placedHere|moved) != 0 || a.traits[n.outer]&inInstance != 0) {
			contested[n.outer] = true
		}
	}
	taken := map[name]bool{}
	for _, isChosen := range []bool{true, false} {
		for i, n := range a.nodes {
			a.pace.Tick()
			if n.outer == wire.NoOuter || !contested[n.outer] || !isNamed(n) || (a.traits[i]&chosen != 0) != isChosen {
				continue
			}
			if taken[name{n.outer, n.name}] {
				a.yieldName(int32(i))
			} else if isChosen {
				taken[name{n.outer, n.name}] = true
			}
		}
	}
}

func (a *assembly) yieldName(index int32) {
	n := a.nodes[index]
	detail := fmt.Sprintf("an instance has another object named %s in that place, so this one has an automatic name", n.name)
	a.tally.counter(Entry{Change: Converted, Class: n.class.Name, Path: n.name, Detail: detail}).Count++
	a.rename(index, "")
}

// clearReferences takes what is gone out of the records, and sums up what a load of them needs.
func (a *assembly) clearReferences() {
	forms, imports := make([]bool, len(a.lib.forms)), make([]bool, len(a.lib.tables.Imports))
	need := func(ref int32) {
		if ref < 0 && !imports[-1-ref] {
			imports[-1-ref], a.imports = true, append(a.imports, -1-ref)
		}
	}
	for i := range a.nodes {
		a.pace.Tick()
		n := &a.nodes[i]
		if n.body == nil || n.form == nil {
			continue
		}
		for ref := range n.refs {
			if to := n.target(int32(ref)); to >= 0 && a.nodes[to].body == nil {
				*n = a.lib.withValues(*n, withoutReferences(a.valuesOf(*n), a.isGone, true))
				break
			}
		}
		for _, to := range n.refs {
			need(to)
		}
		if !forms[n.form.index] {
			forms[n.form.index], a.forms = true, append(a.forms, n.form)
		}
		a.cost += objectCost(n.class)
	}
	for _, index := range slices.Sorted(maps.Keys(a.kept)) {
		k := a.kept[index]
		eachReference(override.Record{Props: slices.Concat(k.base, k.saved, k.edits.base, k.edits.saved)}, need)
	}
}

// isGone is asked of the references that a record has.
func (a *assembly) isGone(ref int32) bool {
	if ref < 0 || a.nodes[ref].body != nil {
		return false
	}
	a.reportDropped(ref, "refers to")
	return true
}

// withoutReferences returns values in which some references are nil. An entry
// goes with its key and a binding with its listener; with shrink, so does a slice's element.
func withoutReferences(values override.Record, isGone func(int32) bool, shrink bool) override.Record {
	r := relinker{shrink: shrink, link: func(ref int, _ strength) (int, bool) {
		if isGone(int32(ref)) {
			return 0, false
		}
		return ref, true
	}}
	values = override.Record{Props: slices.Clone(values.Props), Named: slices.Clone(values.Named)}
	for _, entries := range [][]wire.Entry{values.Props, values.Named} {
		for i := range entries {
			entries[i].Value, _ = r.relink(entries[i].Value)
		}
	}
	return values
}
