package codec

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/override"
	"github.com/marrow/marrow/internal/wire"
)

// Under KeepUnknown a placeholder stands in for each object that a file names
// and that is not there: one of a missing asset, the root of an instance whose
// prefab is missing, or one that a prefab lacks. A save writes the name again.

// A standIn is a placeholder for an instance's object. Its kept values are those of its change.
type standIn struct {
	root   *core.Header // of the instance; itself if prefab is set
	id     string
	prefab string
	gone   []string

	changed, renamed bool
	name             string
	outer            *core.Header
	pins             []string
}

// A standInRef is how an instance's root knows of a stand-in, which the game may destroy.
type standInRef struct {
	id     string
	object *core.Header
}

// standsFor returns the path of the missing object that h stands in for, or "".
func standsFor(h *core.Header) string {
	if o := originOf(h); o != nil && o.rare != nil {
		return o.standsFor
	}
	return ""
}

func standInOf(h *core.Header) *standIn {
	if o := originOf(h); o != nil && o.rare != nil {
		return o.standIn
	}
	return nil
}

func standInsOf(root *core.Header) []standInRef {
	if o := originOf(root); o != nil && o.rare != nil {
		return o.standIns
	}
	return nil
}

// standInClass returns a placeholder that has the name and the properties of a class.
func standInClass(heap *core.Heap, base *core.Class) *core.Class {
	if base.Placeholder != nil {
		return base
	}
	key := fmt.Sprintf("%p stands in", base)
	if class := heap.Placeholders.Get(key); class != nil && !class.Abstract {
		return class
	}
	class, err := heap.NewDynamicClass(base.Name, base, []*core.Field{newCarriedCell()}, func(*core.Header) error { return nil })
	if err != nil {
		wire.Fail(fmt.Errorf("the placeholder for %s: %w", base.Name, err))
	}
	class.Placeholder = &unknownClass{}
	heap.Placeholders.Put(key, class)
	return class
}

// classFor returns a class whose objects p can hold.
func (d *decoder) classFor(p *plan) *core.Class {
	if p.t == nil || p.t.Kind != core.Interface {
		return cmp.Or(p.class, rootClass())
	}
	if p.standIn == nil {
		classes := append(core.Classes(), d.load.heap.DynamicClasses()...)
		p.standIn = classes[max(slices.IndexFunc(classes, p.t.Admits), 0)]
	}
	return p.standIn
}

// standInForImport returns a placeholder, which p can hold, for an import that leads nowhere.
func (d *decoder) standInForImport(p *plan, ref int) *core.Header {
	heap, path, key := d.load.heap, d.imports[-1-ref].path, importAs{ref, d.classFor(p)}
	h := d.standIns[key]
	if h == nil {
		defer guard("PostInit")
		d.Charge(objectCost(key.class))
		h = heap.Spawn(standInClass(heap, key.class), nil, "")
		needOrigin(h).needRare().standsFor = path
		if d.standIns == nil {
			d.standIns = map[importAs]*core.Header{}
		}
		d.standIns[key] = h
	}
	if p.t == nil || p.t.Kind == core.WeakRef || p.t.Kind == core.EventList {
		d.holder.Keep(h) // as nothing else may
	}
	cause := cmp.Or(d.load.packages[packageOf(path)], errNoSuchObject)
	d.counter(Entry{Change: Placeholder, Class: p.site.class, Field: p.site.field, Path: path, Detail: fmt.Sprintf("%s: %v", path, cause)}).add(d.holder)
	return h
}

// A keptNode is what the object of a node is to keep. Its references are nodes, counted from origin.
type keptNode struct {
	kept
	origin      int32
	standIn     *standIn
	root, outer int32 // of standIn
}

// keepValues notes the unknown values of a row, and of the base that goes with it, if any.
func (f *fileAssembly) keepValues(index, row, base int32) {
	k, has := f.d.scratch.kept[row]
	was, had := f.d.scratch.kept[base]
	if !has && !had || f.purpose == asTemplate {
		return
	}
	f.kept[index] = &keptNode{kept: kept{class: cmp.Or(k.class, was.class), base: f.inNodes(was.saved), saved: f.inNodes(k.saved)}}
}

func (f *fileAssembly) inNodes(entries []wire.Entry) []wire.Entry {
	for i := range entries {
		entries[i].Relink(f.slotOf)
	}
	return entries
}

// keepsDropped reports whether a dropped node gets a stand-in. One whose id the prefab has given to another class does not.
func (f *fileAssembly) keepsDropped(index int32) bool {
	return f.config.KeepUnknown && f.purpose != asTemplate && f.dropped[index] != nil && !f.dropped[index].replaced
}

// addStandIns gives a stand-in to each of an instance's rows whose object is not there.
func (f *fileAssembly) addStandIns(in wire.Instance, isUsed []bool) {
	root := f.slots[in.Root]
	for _, stub := range append([]wire.Stub{{Row: in.Root}}, in.Members...) {
		f.pace.Tick()
		index := f.slots[stub.Row]
		if !f.keepsDropped(index) {
			continue
		}
		what, class := f.dropped[index], rootClass()
		s := &standIn{id: stub.ID}
		if stub.Row == in.Root {
			s.prefab, s.gone = what.prefab.path, in.Gone
		}
		if isUsed[index] || stub.Row == in.Root { // or else the game need not meet it
			class = f.classOf(stub.Row)
		}
		f.nodes[index].body = &body{class: standInClass(f.lib.heap, class), name: f.file.Table[stub.Row].Name}
		f.traits[index] |= own
		chain := f.file.Classes[f.file.Table[stub.Row].Class].Chain
		f.kept[index] = &keptNode{kept: kept{class: &unknownClass{chain: chain}}, standIn: s, root: root, outer: wire.NoOuter}
		detail := fmt.Sprintf("objects that %s does not have are carried", what.prefab.path)
		if what.prefab.err != nil {
			detail = fmt.Sprintf("the prefab %s: %v", what.prefab.path, what.prefab.err)
		}
		f.tally.counter(Entry{Change: Placeholder, Class: what.class, Path: what.prefab.path, Detail: detail}).Count++
	}
	for _, c := range in.Changes {
		if index := f.slots[c.Object]; f.keepsDropped(index) {
			f.keepChange(f.kept[index], c)
		}
	}
}

// keepChange gives a stand-in its change, as migrated.
func (f *fileAssembly) keepChange(k *keptNode, c wire.Change) {
	s := k.standIn
	s.changed, s.renamed, s.name, s.pins, k.outer = true, c.Renamed, c.Name, f.pinsOf(c), f.slotOf(c.Outer)
	class, extra := f.bodies[c.Saved].form.classCodec, cmp.Or(f.d.scratch.kept[c.Saved].class, f.d.scratch.kept[c.Base].class)
	k.class = f.wholeClass(class, extra)
	values := func(row int32) (entries []wire.Entry) {
		record, defaults := f.lib.valuesOf(node{body: f.bodies[row]}), f.lib.defaultsOf(class)
		for tag := range record.Props {
			if !override.Equal(&record.Props[tag].Value, &defaults.Props[tag].Value) {
				entries = append(entries, record.Props[tag])
			}
		}
		return slices.Concat(entries, f.inNodes(f.d.scratch.kept[row].saved), record.Named)
	}
	k.base, k.saved = values(c.Base), values(c.Saved)
}

// wholeClass describes a class, and the unknown properties that go with it, so that no change to the program alters it.
func (f *fileAssembly) wholeClass(c *classCodec, extra *unknownClass) *unknownClass {
	key := classKey{class: c.class, kept: extra}
	if f.wholeClasses[key] != nil {
		return f.wholeClasses[key]
	}
	whole := f.d.newUnknownClass(c.entry.Chain)
	for tag, p := range c.entry.Props {
		whole.props = append(whole.props, unknownProp{p.Field, p.Owner, f.lib.defaultsOf(c).Props[tag].Value})
	}
	if extra != nil {
		whole.props = append(whole.props, extra.props...)
	}
	if f.wholeClasses == nil {
		f.wholeClasses = map[classKey]*unknownClass{}
	}
	f.wholeClasses[key] = whole
	return whole
}

// usedNodes marks the nodes that an object refers to, or is directly inside.
func (a *assembly) usedNodes() []bool {
	isUsed := make([]bool, len(a.nodes))
	use := func(index int32) {
		if index >= 0 {
			isUsed[index] = true
		}
	}
	for _, n := range a.nodes {
		a.pace.Tick()
		if n.body != nil {
			use(n.outer)
			for ref := range n.refs {
				use(n.target(int32(ref)))
			}
		}
	}
	for _, refs := range a.plainReferences() {
		for _, index := range refs {
			use(index)
		}
	}
	return isUsed
}

// giveKept gives the object of a node what it is to keep.
func (d *decoder) giveKept(k *keptNode) {
	h, p := d.holder, d.newPlan(nil, site{class: d.holder.Class.Name}, wire.AnyObject, nil)
	object := func(ref int) *core.Header {
		switch {
		case ref < 0:
			return d.follow(p, ref)
		case ref+int(k.origin) < len(d.objects):
			return d.objects[ref+int(k.origin)]
		}
		return nil
	}
	keep(h, k.kept, object)
	if k.standIn == nil {
		return
	}
	s := new(*k.standIn)
	s.root, originOf(h).standIn = object(int(k.root)), s
	if k.outer != wire.NoOuter {
		s.outer = object(int(k.outer))
	}
	if s.root != h && s.root != nil {
		root := needOrigin(s.root).needRare()
		root.standIns = append(root.standIns, standInRef{s.id, h})
		s.root.Keep(h)
	}
}

// A savedStandIn is a stand-in that a save has given a row.
type savedStandIn struct {
	*standIn
	row         int32
	class       *classCodec
	base, saved []wire.Entry
}

// appendStandIn returns nil if the stand-in's instance can't be in the file.
func (in *instanceSaver) appendStandIn(row int, h *core.Header, s *standIn) *classCodec {
	g, k := &in.s.graph, keptBy(h)
	if !s.root.IsValid() || g.sideOf(s.root) == outside || row == 0 && s.root != h {
		return nil
	}
	if standInOf(s.root) == nil {
		if v, index := in.viewOf(s.root); v == nil || index > 0 {
			return nil
		}
	}
	class := in.standInClasses[k.class]
	if class == nil {
		class = &classCodec{entry: wire.ClassEntry{Chain: k.class.chain}}
		in.s.addKept(&class.entry, k.class)
		class.index, in.standInClasses[k.class] = in.s.tables.Class(class.entry), class
	}
	g.refTo(s.root)
	in.followStandIns(h)
	in.s.records = append(in.s.records, emptyRecord...)
	in.standIns = append(in.standIns, savedStandIn{s, int32(row), class, in.s.linkKept(k, k.base, class), in.s.linkKept(k, k.saved, class)})
	return class
}

// followStandIns puts in the file the stand-ins of the instance whose root is h.
func (in *instanceSaver) followStandIns(h *core.Header) {
	for _, s := range standInsOf(h) {
		if s.object.IsValid() {
			in.s.graph.refTo(s.object)
		}
	}
}

// finishStandIns adds the stand-ins to their instances, and returns those whose prefabs are missing.
func (in *instanceSaver) finishStandIns() (missing []*wire.Instance) {
	byRoot := map[*core.Header]*wire.Instance{}
	for _, v := range in.order {
		byRoot[v.objects[0]] = &v.Instance
	}
	for _, s := range in.standIns {
		if s.prefab != "" {
			byRoot[s.root] = &wire.Instance{Root: s.row, Prefab: in.s.tables.Prefab(s.prefab), Gone: slices.Concat(s.gone, destroyedStandIns(s.root))}
			missing = append(missing, byRoot[s.root])
		}
	}
	for _, s := range in.standIns {
		instance := byRoot[s.root]
		if s.prefab == "" {
			instance.Members = append(instance.Members, wire.Stub{Row: s.row, ID: s.id})
		}
		if !s.changed {
			continue
		}
		c := wire.Change{Object: s.row, Renamed: s.renamed, Name: s.name, Outer: wire.NoOuter, Pins: s.pins}
		if s.outer.IsValid() {
			c.Outer = in.s.rowOf(s.outer)
		}
		row := wire.ObjectEntry{Class: s.class.index, Outer: wire.NoOuter}
		c.Base, c.Saved = in.addRow(row, in.s.tables.AppendRecord(nil, s.base)), in.addRow(row, in.s.tables.AppendRecord(nil, s.saved))
		instance.Changes = append(instance.Changes, c)
	}
	return missing
}

func destroyedStandIns(root *core.Header) (ids []string) {
	for _, s := range standInsOf(root) {
		if !s.object.IsValid() {
			ids = append(ids, s.id)
		}
	}
	return ids
}
