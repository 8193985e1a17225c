package codec

import (
	"bytes"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/override"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/versioning"
)

// A comparer compares instances with their templates.
type comparer struct {
	*recorder
	views   map[viewKey]*comparison
	last    *comparison
	usable  func(view) bool
	imports map[*core.Header]int32 // the library's reference to each object's path, or 0
	// trimsLists makes changes that hold only the edits of a long list.
	trimsLists bool
	imager     imager
}

// A comparison is what a comparer knows of one view.
type comparison struct {
	view
	laid  *layout
	state []memberState
	// matched marks the members that are known to match their images.
	matched []bool
	// foreign has the other objects that members refer to. Their numbers follow those of the nodes.
	foreign       []*core.Header
	foreignNumber map[*core.Header]int32
	imported      map[int32]*core.Header
}

type memberState uint8

const (
	unknownState memberState = iota
	notMember
	member
	reachedMember // by a save
)

func (lib *library) newComparer(cfg *Config, versions *versioning.Stamp, hold *core.Hold) *comparer {
	c := &comparer{recorder: lib.newRecorder(cfg, versions, hold), usable: anyView,
		views: map[viewKey]*comparison{}, imports: map[*core.Header]int32{}}
	c.keeps = func(h *core.Header, _ strength) bool { return h.Exists() && h.Heap == lib.heap }
	c.imager.isImport = func(ref int32, h *core.Header) bool {
		return h.IsValid() && h.Heap == lib.heap && c.importOf(h) == ref
	}
	return c
}

// find returns the comparison that h is a member of, or nil.
func (c *comparer) find(h *core.Header) (*comparison, int32) {
	o := originOf(h)
	if o == nil || o.instance == nil {
		return nil, 0
	}
	o.instance.template.layout(c.lib)
	v, index, found := viewOf(h, c.usable)
	if !found {
		return nil, 0
	}
	if c.last == nil || c.last.viewKey != v.viewKey {
		if c.views[v.viewKey] == nil {
			c.views[v.viewKey] = &comparison{view: v, laid: v.template.laid, state: make([]memberState, len(v.objects)), matched: make([]bool, len(v.objects))}
		}
		c.last = c.views[v.viewKey]
	}
	c.last.state[index] = max(c.last.state[index], member)
	return c.last, index
}

// isMember reports whether the object of a node is still inside the view.
func (c *comparer) isMember(v *comparison, index int32) bool {
	if v.state[index] != unknownState {
		return v.state[index] >= member
	}
	v.state[index] = notMember
	if !v.has(index) {
		return false
	}
	h, outer := v.objects[index], v.laid.nodes[index].outer
	if outer >= 0 && v.state[outer] >= member && h.Outer == v.objects[outer] {
		v.state[index] = member
	} else {
		c.find(h)
	}
	return v.state[index] >= member
}

// indexIn returns the node of h in v, or -1 if it is no member.
func (c *comparer) indexIn(v *comparison, h *core.Header) int32 {
	o := originOf(h)
	if o == nil || o.instance != v.instance || !o.claim(h) {
		return -1
	}
	index := o.index - v.start
	if index < 0 || int(index) >= len(v.objects) || !c.isMember(v, index) {
		return -1
	}
	return index
}

func (c *comparer) importOf(h *core.Header) int32 {
	ref, known := c.imports[h]
	if !known {
		if len(c.tables.Imports) > 0 && hasPath(h) {
			ref = int32(c.tables.FindImport(pathOf(h)))
		}
		c.imports[h] = ref
	}
	return ref
}

// hasSameValues records a member, and reports whether that is plainly the
// template's record. If not, the values may yet be equal.
func (c *comparer) hasSameValues(v *comparison, index int32) bool {
	h, n := v.objects[index], v.laid.nodes[index]
	c.record(h, n.form.classCodec)
	for ref := range c.targets {
		c.targets[ref].node = c.indexIn(v, c.targets[ref].object)
	}
	if !bytes.Equal(c.bytes, n.record) {
		return false
	}
	for ref, target := range c.targets {
		to := n.target(int32(ref))
		if to < 0 && c.importOf(target.object) != to || to >= 0 && target.node != to {
			return false
		}
	}
	if n.image == "" && !h.HasHadTimers() {
		n.image = string(c.imager.take(v.laid.nodes, v.objects, index))
	}
	return true
}

// changeOf returns the change of the member that was recorded last. Its references are numbers of v.
func (c *comparer) changeOf(v *comparison, index int32) change {
	h, n := v.objects[index], v.laid.nodes[index]
	out := change{pins: originOf(h).pinned(), outer: wire.NoOuter}
	number := func(ref int32) int32 {
		if node := c.targets[ref].node; node >= 0 {
			return node
		}
		return c.numberOf(v, c.targets[ref].object)
	}
	if c.trimsLists && len(n.refs) > longList && h.Extra.Unresolved == nil && keptBy(h) == nil {
		c.lib.unpackTrimmed(&out, n, c.bytes, number)
	} else {
		out.base, out.saved = c.lib.valuesOf(n), c.lib.unpack(n.form.classCodec, c.bytes, number)
	}
	if h.Extra.Unresolved != nil {
		out.base = c.lib.withoutUnresolved(out.base, h)
	}
	if index == 0 {
		return out
	}
	out.name = h.ChosenName()
	out.renamed = out.name != n.name || slices.Contains(out.pins, pinName)
	if h.Outer != v.objects[n.outer] || slices.Contains(out.pins, pinOuter) {
		out.outer = c.numberOfObject(v, h.Outer)
	}
	return out
}

// wasCollectedLoose reports whether an object has gone only because its prefab does not refer to it. The game has not removed that one.
func (v *comparison) wasCollectedLoose(index int32) bool {
	_, isLoose := slices.BinarySearch(v.laid.looseNodes(), index)
	return isLoose && v.objects[index] != nil && v.objects[index].Flags&core.Unreached != 0
}

// isInPlace reports whether a member has no override but for its values.
func (v *comparison) isInPlace(index int32) bool {
	h, n := v.objects[index], v.laid.nodes[index]
	return len(originOf(h).pinned()) == 0 && (index == 0 || h.Outer == v.objects[n.outer] && h.ChosenName() == n.name)
}

// numberOf returns the number that a reference to h has in v's values.
func (c *comparer) numberOf(v *comparison, h *core.Header) int32 {
	if index := c.indexIn(v, h); index >= 0 {
		return index
	}
	ref := c.importOf(h)
	if ref == 0 {
		return c.numberOfObject(v, h)
	}
	if v.imported == nil {
		v.imported = map[int32]*core.Header{}
	}
	v.imported[ref] = h
	return ref
}

// numberOfObject is numberOf, but never gives an import.
func (c *comparer) numberOfObject(v *comparison, h *core.Header) int32 {
	if index := c.indexIn(v, h); index >= 0 {
		return index
	}
	if v.foreignNumber[h] == 0 {
		if v.foreignNumber == nil {
			v.foreignNumber = map[*core.Header]int32{}
		}
		v.foreignNumber[h], v.foreign = int32(len(v.objects)+len(v.foreign)), append(v.foreign, h)
	}
	return v.foreignNumber[h]
}

// objectOf returns the object with one of v's numbers; nil for an import that no member has been seen to refer to.
func (v *comparison) objectOf(number int32) *core.Header {
	switch {
	case number < 0:
		return v.imported[number]
	case int(number) < len(v.objects):
		return v.objects[number]
	}
	return v.foreign[int(number)-len(v.objects)]
}

// isEmpty reports whether the change has no override.
func (c *change) isEmpty() bool {
	return len(c.pins) == 0 && !c.renamed && c.outer == wire.NoOuter && c.base.Equal(c.saved)
}

// eachReference visits the references in some values.
func eachReference(values override.Record, visit func(ref int32)) {
	for _, entries := range [][]wire.Entry{values.Props, values.Named} {
		for i := range entries {
			entries[i].Relink(func(ref int32) int32 {
				visit(ref)
				return ref
			})
		}
	}
}
