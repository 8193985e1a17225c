package codec

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/marrow/marrow/internal/override"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
)

// An assembly is a layout that is being put together from plain objects,
// templates and instances' changes. The three-way merge is here and in settle.go,
// for loads and reloads alike.
type assembly struct {
	*layout
	purpose purpose
	pace    *Pacer
	tally   tally
	traits  []traits // by node
	roots   []int32
	size    int // of nodes, without the dropped ones that follow
	placed  []placement
	pins    map[int32][]string
	dropped map[int32]*dropped
	buried  map[int32]*body // what each such node had, until it is reported
	kept    map[int32]*keptNode

	// For a file.
	file  *wire.File
	slots []int32 // each row's node
}

// A purpose is what a file is laid out for.
type purpose uint8

const (
	asObjects  purpose = iota
	asAsset            // its overrides are pinned
	asTemplate         // its plain objects get records too
	asReloaded         // both
)

func (p purpose) pinsOverrides() bool { return p == asAsset || p == asReloaded }
func (p purpose) recordsAll() bool    { return p == asTemplate || p == asReloaded }

// traits is what an assembly knows of a node.
type traits uint8

const (
	inInstance traits = 1 << iota
	own               // the file added it
	changed           // an instance has overrides in it
	placedHere        // its name or its outer is the file's choice
	moved             // its outer has gone
	removed           // an instance lacks it
	wasBuried         // it is inside one that is removed

	// chosen marks the nodes that are where no prefab put them.
	chosen = own | placedHere | moved
)

// A placement is an instance's run of nodes.
type placement struct {
	start    int32
	template *template
	laid     *layout
	label    string   // names it in the report
	gone     []string // ids that the prefab does not have today
}

// dropped is an object that a file names, and that its prefab does not have.
type dropped struct {
	class    string
	instance string // its label
	prefab   prefab
	id       string
	replaced bool // by one of another class
	reported bool
}

// A change is [wire.Change] with its values migrated, and nodes in place of rows.
type change struct {
	base, saved override.Record
	pins        []string
	isLarge     bool // see merge_aside.go
	renamed     bool
	name        string
	outer       int32 // or wire.NoOuter
	// pending, if it has a body, has what replaces the prefab's pending values.
	pending node
	trimmed []int // the tags of the lists that hold only their edits already
}

// The pins that are no property's.
const (
	pinName  = "(name)"
	pinOuter = "(outer)"
)

func (lib *library) newAssembly(cfg *Config, purpose purpose) *assembly {
	return &assembly{layout: &layout{lib: lib, config: cfg}, purpose: purpose, pace: PacerOf(lib.heap),
		tally: tally{}, pins: map[int32][]string{}, dropped: map[int32]*dropped{}, buried: map[int32]*body{}, kept: map[int32]*keptNode{}}
}

func (a *assembly) add(n node, t traits) int32 {
	a.nodes, a.traits = append(a.nodes, n), append(a.traits, t)
	return int32(len(a.nodes) - 1)
}

// place adds the nodes of a layout, and returns the first.
func (a *assembly) place(laid *layout) int32 {
	start := int32(len(a.nodes))
	a.nodes, a.traits = slices.Grow(a.nodes, len(laid.nodes)), slices.Grow(a.traits, len(laid.nodes))
	for _, n := range laid.nodes {
		a.pace.Tick()
		a.add(node{n.body, n.origin + start, n.outer + start}, inInstance)
	}
	a.nodes[start].outer = wire.NoOuter
	a.missing = cmp.Or(a.missing, laid.missing)
	if !a.config.OwnReport {
		a.tally.addAll(laid.report)
	}
	return start
}

// drop adds a node for an object that a prefab lacks, so that references to it can be told apart.
func (a *assembly) drop(what dropped) int32 {
	index := a.add(node{outer: wire.NoOuter}, inInstance)
	a.dropped[index] = &what
	return index
}

func (a *assembly) rename(index int32, name string) {
	if n := &a.nodes[index]; n.name != name {
		n.body = new(*n.body)
		n.name = name
	}
}

// change merges an instance's overrides into a node.
func (a *assembly) change(index int32, c change) {
	today := a.nodes[index]
	values, pins := a.mergeValues(today, c)
	c.pins = pins
	if c.renamed && c.name == today.name {
		c.pins = withPins(c.pins, pinName)
	}
	if c.outer != wire.NoOuter && c.outer == today.outer {
		c.pins = withPins(c.pins, pinOuter)
	}
	if c.pending.body != nil {
		today.body = today.withoutPending()
	}
	merged := a.lib.withValues(today, values)
	if c.pending.body != nil {
		merged.takePending(c.pending)
	}
	if absent := today.form.absent; len(absent) > 0 {
		merged.form = a.lib.form(today.form.classCodec, slices.DeleteFunc(slices.Clone(absent), c.overrides))
	}
	if c.renamed {
		merged.name = c.name
	}
	if c.outer != wire.NoOuter {
		merged.outer = c.outer
	}
	if c.renamed || c.outer != wire.NoOuter {
		a.traits[index] |= placedHere
	}
	a.nodes[index] = merged
	a.traits[index] |= changed
	if len(c.pins) > 0 && a.purpose != asTemplate {
		a.pins[index] = c.pins
	}
}

// merge returns today's values with the overrides of c, and the pins that keep those. It uses nothing of the heap's but rules.
func (a *assembly) merge(rules *override.Rules, today override.Record, c change) (merged override.Record, pins []string) {
	if a.purpose.pinsOverrides() {
		c.pins = withDifferences(rules, c)
	}
	merged = rules.Merge(today, c.base, c.saved)
	if a.purpose == asObjects {
		c.pins = withHidden(rules, c, today, merged)
	}
	return merged, c.pins
}

// overrides reports whether the change has anything to say of a property.
func (c *change) overrides(tag int) bool {
	prop := &c.saved.Props[tag]
	return !override.Equal(&c.base.Props[tag].Value, &prop.Value) ||
		slices.ContainsFunc(c.pins, func(pin string) bool { return override.IsWithin(pin, prop.Name) })
}

// withDifferences returns the pins that keep all of a change's overrides.
func withDifferences(rules *override.Rules, c change) []string {
	var pins []string
	for _, leaf := range rules.Differences(c.base, c.saved) {
		if !leaf.Edited {
			pins = append(pins, leaf.Path)
		}
	}
	if c.renamed {
		pins = append(pins, pinName)
	}
	if c.outer != wire.NoOuter {
		pins = append(pins, pinOuter)
	}
	return withPins(c.pins, pins...)
}

// withHidden adds pins for the overrides that today's prefab happens to agree
// with. Otherwise the next patch, or a mod that comes back, would take them away.
func withHidden(rules *override.Rules, c change, today, merged override.Record) []string {
	overrides := slices.DeleteFunc(rules.Differences(c.base, c.saved), func(leaf override.Leaf) bool { return leaf.Edited })
	if len(overrides) == 0 {
		return c.pins
	}
	isShown := map[string]bool{}
	for _, leaf := range rules.Differences(today, merged) {
		isShown[leaf.Path] = true
	}
	var hidden []string
	for _, leaf := range overrides {
		if !isShown[leaf.Path] {
			hidden = append(hidden, leaf.Path)
		}
	}
	return withPins(c.pins, hidden...)
}

// reportDropped tells, once, of a dropped object that the file had a use for.
func (a *assembly) reportDropped(index int32, use string) {
	what := a.dropped[index]
	if what == nil || what.reported || what.prefab.err != nil { // the missing prefab is in the report
		return
	}
	what.reported = true
	path := Join(what.instance, wire.SpellID(what.id))
	detail := fmt.Sprintf("%s is no longer in %s as %s, and the file %s it", path, what.prefab.path, text.A(what.class), use)
	a.tally.counter(Entry{Change: Lost, Class: what.class, Path: path, Detail: detail}).Count++
}

// reportBuried tells, once, of an object that the file had a use for, and that a patch has put inside one which the instance lacks.
func (a *assembly) reportBuried(index int32, use string) {
	b := a.buried[index]
	if b == nil {
		return
	}
	delete(a.buried, index)
	detail := fmt.Sprintf("%s is now inside an object that the instance lacks, and the file %s it", cmp.Or(b.name, text.A(b.class.Name)), use)
	a.tally.counter(Entry{Change: Lost, Class: b.class.Name, Path: b.name, Detail: detail}).Count++
}
