package codec

import (
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/versioning"
)

// A file with instances has two decoders. One, whose tables are the library's,
// makes all the objects of the layout, and fills those that have bodies. The
// file's own fills the plain rows, as it does in any other file.

// laidOut is what the first of the two has.
type laidOut struct {
	layout   *layout
	node     *node // being filled
	rootName string
	placed   []placement // that have yet to begin, or end
	pins     map[int32][]string
	kept     map[int32]*keptNode
	instance *instance // of placed[0], once it has begun
	origins  []origin
	// unfinished has the nodes with something pending.
	unfinished []int32
	isStamped  bool
	imager     imager
	// existing, in a reload, has the objects that are there already.
	existing []*core.Header
}

// BeginNew returns the load that makes an instance of the prefab at path, whose name
// must be free in the outer. req.Config is left out, since the store's is used.
func BeginNew(path, name string, req Request) *Loading {
	l := &Loading{load: load{heap: req.Heap, outer: req.Outer, needsName: true}}
	l.start = func() {
		l.assets, _ = l.heap.Assets.(Store)
		if l.assets == nil {
			wire.Fail(errNoStore)
		}
		lib := libraryOf(l.heap)
		t, err := lib.template(l.assets.Redirect(path))
		if err != nil {
			wire.Fail(err)
		}
		l.config, l.store, l.types = t.config, t.config, lib.types
		laid := t.layout(lib)
		checkRoot(laid.nodes[0].class, req.Want)
		d := l.addLayout(laid)
		d.rootName, d.placed = name, []placement{{template: t, laid: laid}}
	}
	return l
}

// addLayout adds the decoder that makes a layout's objects.
func (l *load) addLayout(laid *layout) *decoder {
	lib := laid.lib
	d := lib.spare
	lib.spare = nil
	if d == nil {
		d = &decoder{File: &wire.File{}, tally: tally{}, classesNamed: map[string]*core.Class{}, config: &Config{}}
	}
	// The library's names are today's.
	*d.config = *laid.config
	d.config.Redirects = nil
	d.load, d.layout, d.rootName = l, laid, laid.nodes[0].name
	d.Follow(lib.tables, laid.config.Limits)
	d.Charge(laid.cost)
	for _, f := range laid.forms {
		d.planForm(f)
	}
	l.postInit = l.postInit || d.hooks&core.PostInit != 0
	d.imports = append(d.imports, make([]imported, len(d.Imports)-len(d.imports))...)
	if len(laid.report) > 0 {
		l.needTally().addAll(laid.report)
	}
	l.files = append(l.files, d)
	return d
}

// putBack keeps a layout's decoder for the next load, which then needs no plans.
func (d *decoder) putBack() {
	if len(d.tally) > 0 { // its plans count into this load's report
		return
	}
	for _, i := range d.layout.imports {
		d.imports[i] = imported{}
	}
	clear(d.classesNamed)
	lib := d.layout.lib
	*d = decoder{File: d.File, config: d.config, tally: d.tally, classes: d.classes, classesNamed: d.classesNamed,
		imports: d.imports, hookPlans: d.hookPlans, links: d.links[:0], laidOut: laidOut{imager: imager{image: d.imager.image}}}
	d.Header, lib.spare = wire.Header{}, d
}

func (d *decoder) planForm(f *form) {
	d.load.hold.Pin(f.class)
	d.hooks |= f.class.Hooks
	d.classes = append(d.classes, make([]*classPlan, max(f.index+1-len(d.classes), 0))...)
	if d.classes[f.index] != nil {
		return
	}
	entry := f.entry
	entry.Props = slices.Clone(entry.Props)
	c := &classPlan{stored: &entry, class: f.class, props: make([]propPlan, len(entry.Props))}
	c.hooked = f.class.Placeholder != nil || f.class.Hooks&core.Serialize != 0
	for tag := range entry.Props {
		stored := &entry.Props[tag]
		stored.At = wire.CursorAt(stored.Default)
		if tag >= len(f.props) {
			c.props[tag].carriedAs = tag - len(f.props) + 1
			continue
		}
		field := f.props[tag].field
		c.props[tag].field, c.props[tag].plan = field, d.compiled(d.newPlan(nil, site{field.Owner.Name, field.Name}, stored.Type, field.Type))
		if slices.Contains(f.absent, tag) {
			continue
		}
		c.matched = append(c.matched, tag)
		if field.Type.Reaches((*core.Field).Saves, func(t *core.Type) bool { return t.Hooked }) {
			c.changed = append(c.changed, tag) // for the hooks to run
		}
	}
	d.classes[f.index] = c
}

// addInstances lays out the file that d has opened, and adds the decoder that makes its objects.
func (l *load) addInstances(d *decoder) {
	lib, purpose := libraryOf(l.heap), asObjects
	if d.assetPath != "" {
		purpose = asAsset
		defer lib.opening().enter(d.assetPath)()
	}
	d.noteBasesOfUnknown()
	prefabs, _ := lib.prefabsOf(d.File, d.redirectPath)
	d.assembly = lib.assemble(d.File, d.config, prefabs, purpose)
	d.assembly.settle()
	d.maker = l.addLayout(d.assembly.layout)
	d.maker.assetPath, d.maker.importedFrom = d.assetPath, d.importedFrom
	d.maker.placed, d.maker.pins, d.maker.kept = d.assembly.placed, d.assembly.pins, d.assembly.kept
	d.maker.hooks |= d.hooks
}

// takeObjects gives each row the object that the other decoder has made for it.
func (d *decoder) takeObjects() {
	a, made := d.assembly, d.maker.objects
	d.objects = make([]*core.Header, len(d.Table))
	for row := range d.Table {
		d.load.pace.Tick()
		if slot := a.slots[row]; d.Role(row) != wire.Values && int(slot) < len(made) {
			d.objects[row] = made[slot]
		}
	}
	for _, row := range d.Whole {
		if h := d.objects[row]; h != nil {
			needOrigin(h).whole = true
		}
	}
	if missing := a.missingPrefabs(); missing != nil {
		d.refuseSaves(missing)
	}
}

// refuseSaves keeps a save from losing what the file has of some missing prefabs' objects.
// A level may be saved without the file's root, so the objects that lack them refuse too.
func (d *decoder) refuseSaves(missing []string) {
	a, made := d.assembly, d.maker.objects
	made[0].NeedExtra().Unresolved = missing
	if d.assetPath != "" {
		return
	}
	for _, in := range d.Instances {
		d.load.pace.Tick()
		holder := d.objects[in.Root]
		if outer := d.Table[in.Root].Outer; holder == nil && outer != wire.NoOuter {
			holder = d.objects[outer]
		}
		for _, stub := range append([]wire.Stub{{Row: in.Root}}, in.Members...) {
			if slot := a.slots[stub.Row]; holder != nil && a.isMissing(slot) && holder.NeedExtra().Unresolved == nil {
				holder.Extra.Unresolved = []string{a.dropped[slot].prefab.path}
			}
		}
	}
}

// isMissing reports whether a node has no object, and no stand-in, because a prefab could not be read.
func (a *assembly) isMissing(index int32) bool {
	what := a.dropped[index]
	return what != nil && what.prefab.err != nil && a.kept[index] == nil
}

// missingPrefabs lists the prefabs, nested ones too, that could not be read and whose objects the file names.
func (a *assembly) missingPrefabs() (paths []string) {
	for index, what := range a.dropped {
		if a.isMissing(index) {
			paths = append(paths, what.prefab.path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// followDropped is told of a plain row's reference to an object that is not there.
func (d *decoder) followDropped(ref int) {
	d.nilled++
	d.assembly.tally = d.tally
	d.assembly.reportDropped(d.assembly.slots[ref], "refers to")
	d.assembly.reportBuried(d.assembly.slots[ref], "refers to")
}

// fillNode fills the object of a node, if it has a body to be filled from.
func (d *decoder) fillNode(i int) {
	d.join(int32(i))
	d.node, d.holder = &d.layout.nodes[i], d.objects[i]
	if k := d.kept[int32(i)]; k != nil && d.holder.Exists() {
		d.giveKept(k)
	}
	if !d.holder.Exists() || d.node.form == nil {
		return
	}
	d.Cursor = wire.CursorAt(d.node.record)
	d.fillObject(i, d.holder, d.classes[d.node.form.index])
	if d.node.pending != nil {
		d.unfinished = append(d.unfinished, int32(i))
	}
}

// join makes the object of a node a member of its instance. It is called for each node in turn.
func (d *decoder) join(index int32) {
	if len(d.placed) == 0 || index < d.placed[0].start {
		return
	}
	p := &d.placed[0]
	size, at := int32(len(p.laid.nodes)), index-p.start
	if at == 0 {
		d.instance = &instance{template: p.template, objects: d.objects[p.start:][:size], gone: p.gone}
		d.origins = make([]origin, size)
	}
	if h := d.objects[index]; h != nil {
		o := &d.origins[at]
		*o = origin{instance: d.instance, index: at}
		if old := originOf(h); old != nil {
			o.whole = old.whole
			if old.rare != nil {
				o.rare = new(*old.rare)
			}
		}
		o.setPins(d.pins[index])
		h.NeedExtra().Origin = o
	}
	if at == size-1 {
		d.placed = d.placed[1:]
	}
}

// resolve turns the number that a record has for a reference into an index of d.objects, or an import.
func (d *decoder) resolve(ref int) int {
	if d.node == nil {
		return ref
	}
	return int(d.node.target(int32(ref)))
}

// stamp returns the versions that hooks see.
func (d *decoder) stamp() *versioning.Stamp {
	if d.layout != nil && !d.isStamped {
		d.Versions, d.isStamped = d.config.Stamp(), true
	}
	return &d.Versions
}
