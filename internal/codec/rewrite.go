package codec

import (
	"bytes"
	"fmt"
	"math"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/override"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
)

// A rewrite is a load of a layout into objects that are mostly there already.
// It sets only what differs, and can take all back until PostLoad.
type rewrite struct {
	*assembly
	*comparer
	loading  *Loading
	existing []*core.Header // by node
	// outside has the nodes of objects that others only refer to.
	outside map[*core.Header]int32
	nodeOf  map[*core.Header]int32 // made at first need
	// fileWins marks the nodes that take their name from any other object that has it.
	fileWins map[int32]bool

	movers []int32
	doomed []doomed
	// allocated is told of the objects of all nodes.
	allocated func(objects []*core.Header)
	undo      []func()
	committed bool
}

// A doomed is an object that a rewrite ends.
type doomed struct {
	object *core.Header
	node   int32 // that stands for it; -1 if all that is inside it goes too
}

// rewriteWith has plan lay out what objects are to become, and then makes it so.
func rewriteWith(heap *core.Heap, cfg *Config, plan func(*rewrite)) (*Report, error) {
	l := &Loading{load: load{heap: heap, config: cfg, store: cfg}}
	l.assets, _ = heap.Assets.(Store)
	l.start = func() {
		r := newRewrite(libraryOf(heap), cfg, l.hold)
		r.loading, l.rewrite, l.types = l, r, r.assembly.lib.types
		plan(r)
		r.begin()
	}
	_, report, err := l.Finish()
	return report, err
}

func newRewrite(lib *library, cfg *Config, hold *core.Hold) *rewrite {
	return &rewrite{assembly: lib.newAssembly(cfg, asObjects), comparer: lib.newComparer(cfg, new(cfg.Stamp()), hold),
		outside: map[*core.Header]int32{}, fileWins: map[int32]bool{}}
}

// bind says which object a node is.
func (r *rewrite) bind(index int32, h *core.Header) {
	r.existing = append(r.existing, make([]*core.Header, len(r.nodes)-len(r.existing))...)
	r.existing[index] = h
	r.hold.Keep(h)
}

// nodeOutside returns a node for an object that stays as it is.
func (r *rewrite) nodeOutside(h *core.Header) int32 {
	index, known := r.outside[h]
	if !known {
		index = r.add(node{body: &body{class: h.Class}, outer: wire.NoOuter}, 0)
		r.outside[h], r.roots = index, append(r.roots, index)
		r.bind(index, h)
	}
	return index
}

// begin settles the layout, and gives the load what is left to do.
func (r *rewrite) begin() {
	if len(r.nodes) == 0 {
		r.loading.needTally().addAll(r.tally.report().Entries)
		return
	}
	r.size = len(r.nodes)
	r.existing = append(r.existing, make([]*core.Header, r.size-len(r.existing))...)
	for i, n := range r.nodes {
		if n.outer != wire.NoOuter && r.existing[i] == nil && r.existing[n.outer] != nil && !r.existing[n.outer].IsValid() {
			r.traits[i] |= removed // nothing can be made in a suspended object
		}
	}
	r.settle()
	for i, h := range r.existing {
		if h != nil && r.nodes[i].body == nil {
			r.doomed, r.existing[i] = append(r.doomed, doomed{h, int32(i)}), nil
		}
	}
	for i, h := range r.existing {
		if h != nil && r.nodes[i].form != nil {
			r.narrow(int32(i))
		}
	}
	r.holder = nil
	r.reportSurvivors()
	r.reportReferrers()
	r.rememberOrigins()
	r.freeNames()
	r.report = r.tally.report().Entries
	d := r.loading.addLayout(r.layout)
	d.existing, d.placed, d.pins, d.kept = r.existing, r.placed, r.pins, r.kept
}

// differences returns the values of a node that its object does not have. With
// any, it has all the named values, since the hook that reads one reads them all.
func (r *rewrite) differences(index int32) (entries []wire.Entry, differs bool) {
	n, h, lib := r.nodes[index], r.existing[index], r.assembly.lib
	r.record(h, n.form.classCodec)
	isSame := bytes.Equal(r.bytes, n.record)
	for ref := 0; isSame && ref < len(r.targets); ref++ {
		to, target := n.target(int32(ref)), r.targets[ref].object
		isSame = to < 0 && r.importOf(target) == to || to >= 0 && r.existing[to] == target
	}
	if isSame {
		return nil, false
	}
	live := lib.unpack(n.form.classCodec, r.bytes, func(ref int32) int32 { return r.numberOfLive(r.targets[ref].object) })
	wanted := lib.valuesOf(n)
	compared := lib.unpack(n.form.classCodec, n.record, func(ref int32) int32 { return r.numberOfNode(n.target(ref)) })
	for tag := range wanted.Props {
		if !slices.Contains(n.form.absent, tag) && !override.Equal(&live.Props[tag].Value, &compared.Props[tag].Value) {
			entries = append(entries, wanted.Props[tag])
		}
	}
	live.Props, compared.Props = nil, nil
	if len(entries) == 0 && live.Equal(compared) {
		return nil, false
	}
	if h.Class.Placeholder != nil { // what it carries is replaced as a whole
		entries = slices.DeleteFunc(entries, func(e wire.Entry) bool { return e.Prop >= len(n.form.props) })
		entries = append(entries, wanted.Props[len(n.form.props):]...)
	}
	return append(entries, wanted.Named...), true
}

// numberOfLive gives an object one number, though it may have two nodes and a path.
func (r *rewrite) numberOfLive(h *core.Header) int32 {
	r.hold.Keep(h) // a rollback may need it
	if ref := r.importOf(h); ref != 0 {
		return ref
	}
	if index, known := r.liveNode(h); known {
		return index
	}
	return math.MaxInt32
}

func (r *rewrite) liveNode(h *core.Header) (index int32, known bool) {
	if r.nodeOf == nil {
		r.nodeOf = make(map[*core.Header]int32, len(r.existing))
		for i, object := range r.existing {
			r.nodeOf[object] = int32(i)
		}
		delete(r.nodeOf, nil)
	}
	index, known = r.nodeOf[h]
	return index, known
}

func (r *rewrite) numberOfNode(ref int32) int32 {
	if ref < 0 || r.existing[ref] == nil {
		return ref
	}
	return r.numberOfLive(r.existing[ref])
}

// narrow leaves in a node only what its object has to be given.
func (r *rewrite) narrow(index int32) {
	n, h, lib := &r.nodes[index], r.existing[index], r.assembly.lib
	entries, differs := r.differences(index)
	narrowed := &body{class: n.class, name: n.name}
	if differs {
		r.remember(h)
		h.NeedExtra().Unresolved = slices.DeleteFunc(slices.Clone(h.Extra.Unresolved), func(path string) bool {
			return r.fileWins[index] || slices.Contains(n.refs, int32(lib.tables.FindImport(path)))
		})
		if len(h.Extra.Unresolved) == 0 {
			h.Extra.Unresolved = nil
		}
		all := make([]int, len(n.form.props))
		for tag := range all {
			all[tag] = tag
		}
		narrowed.form = lib.form(n.form.classCodec, all)
		narrowed.record, narrowed.refs = lib.pack(entries)
		if !slices.Contains(r.forms, narrowed.form) {
			r.forms = append(r.forms, narrowed.form)
		}
	}
	*n = node{body: narrowed, outer: n.outer}
}

// remember has a rollback put back h's fields. A load replaces slices, maps and pointers, so a shallow copy will do.
func (r *rewrite) remember(h *core.Header) {
	for _, f := range slices.Concat(h.Class.Type.Fields, h.Class.Cells) {
		if f.Loads() || f.Cell > 0 || h.Class.Hooks&core.Serialize != 0 && f.Reach().Of(f.Type).IsTraced() && !f.Type.IsService() {
			old := f.Type.Box(f.Type.Value(f.Of(h)))
			r.undo = append(r.undo, func() { f.Type.Set(f.Of(h), old) })
		}
	}
	unresolved := h.NeedExtra().Unresolved
	r.undo = append(r.undo, func() { h.Extra.Unresolved = unresolved })
}

func (r *rewrite) rememberOrigins() {
	origins := make([]core.Origin, len(r.existing))
	for i, h := range r.existing {
		if h != nil {
			origins[i] = h.Origin()
		}
	}
	r.undo = append(r.undo, func() {
		for i, h := range r.existing {
			if h != nil && h.Origin() != origins[i] {
				h.Extra.Origin = origins[i]
			}
		}
	})
}

// reportSurvivors tells of the objects that an instance has added inside one that goes.
func (r *rewrite) reportSurvivors() {
	for _, d := range r.doomed {
		for _, inner := range d.object.AppendInner(nil) {
			if _, isReferred := r.outside[inner]; isReferred && d.node >= 0 {
				r.reportDropped(d.node, "puts an object in")
			}
		}
	}
}

// reportReferrers tells of the objects that go while something that is not rewritten refers to them.
func (r *rewrite) reportReferrers() {
	if len(r.doomed) == 0 {
		return
	}
	isRewritten, paths := map[*core.Header]bool{}, map[*core.Header]string{}
	for i, h := range r.existing {
		isRewritten[h] = isRewritten[h] || r.traits[i]&inInstance != 0
	}
	for _, d := range r.doomed {
		isRewritten[d.object] = true
		if what := r.dropped[d.node]; d.object.IsValid() && (what == nil || !what.reported) {
			paths[d.object] = d.object.Path()
		}
	}
	for h := range r.loading.heap.Objects() {
		if isRewritten[h] {
			continue
		}
		prop.VisitReferences(h, (*core.Field).Saves, func(f *core.Field, target *core.Header) {
			if path, goes := paths[target]; goes && !h.IsIn(target) {
				detail := fmt.Sprintf("%s is no longer in its file, and %s.%s refers to it", path, h.Path(), f.Name)
				r.tally.counter(Entry{Change: Lost, Class: target.Class.Name, Path: path, Detail: detail}).Count++
				delete(paths, target)
			}
		})
	}
}

// freeNames takes the objects that go, or go elsewhere, out of the way of the others.
func (r *rewrite) freeNames() {
	for _, d := range r.doomed {
		if d.object.IsValid() {
			d.object.Move(d.object.Outer, "")
		}
	}
	isInPlace := make([]bool, len(r.nodes))
	for i, h := range r.existing {
		n := r.nodes[i]
		if !h.IsValid() || n.outer == wire.NoOuter {
			continue
		}
		isInPlace[i] = h.Outer == r.existing[n.outer] && h.ChosenName() == n.name
		switch {
		case isInPlace[i]:
			continue
		case h.Outer == r.existing[n.outer]:
			h.Move(h.Outer, "")
		default:
			h.Move(nil, "")
		}
		r.movers = append(r.movers, int32(i))
	}
	for i, n := range r.nodes {
		if n.body == nil || n.name == "" || n.outer == wire.NoOuter || r.existing[n.outer] == nil || isInPlace[i] {
			continue
		}
		switch other := r.loading.heap.Occupant(r.existing[n.outer], n.name); {
		case other == nil:
		case r.fileWins[int32(i)]:
			other.Move(other.Outer, "")
		default:
			r.yieldName(int32(i))
		}
	}
}

// placeMovers runs once the new objects are there.
func (r *rewrite) placeMovers(objects []*core.Header) {
	for _, index := range r.movers {
		h, n := objects[index], r.nodes[index]
		at := n.outer
		for at != wire.NoOuter && (!objects[at].IsValid() || objects[at].IsIn(h)) {
			at = r.nodes[at].outer
		}
		if at == wire.NoOuter || !h.IsValid() {
			wire.Fail(fmt.Errorf("%s would be inside itself, or inside an object that is gone", text.A(n.class.Name)))
		}
		if other := h.Heap.Occupant(objects[at], n.name); other != nil { // a new object's PostInit made it
			other.Move(other.Outer, "")
		}
		h.Move(objects[at], n.name)
	}
	if r.allocated != nil {
		r.allocated(objects)
	}
}

// commit ends the objects that go. What an instance has added to one moves to the nearest that stays.
func (r *rewrite) commit() {
	r.committed = true
	isDoomed := make(map[*core.Header]bool, len(r.doomed))
	for _, d := range r.doomed {
		isDoomed[d.object] = true
	}
	for _, d := range r.doomed {
		for _, inner := range d.object.AppendInner(nil) {
			if isDoomed[inner] || d.node < 0 {
				continue
			}
			outer, name := d.object, inner.ChosenName()
			for isDoomed[outer] {
				outer = outer.Outer
			}
			if inner.Heap.Occupant(outer, name) != nil {
				name = ""
			}
			inner.Move(outer, name)
		}
	}
	for _, d := range r.doomed {
		d.object.Destroy()
	}
}

// rollBack puts back values and origins. The load's hold puts back names and outers.
func (r *rewrite) rollBack() {
	for _, undo := range slices.Backward(r.undo) {
		undo()
	}
}
