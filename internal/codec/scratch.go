package codec

import (
	"bytes"
	"errors"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/internal/wire"
)

// A migration is a loader's plans and the classes' Serialize hooks, which work
// on objects. So rows are brought up to date by loading them into a heap of
// their own, and recording the result.

// A scratch is the objects of such a load.
type scratch struct {
	heap    *core.Heap
	lib     *library
	refs    map[*core.Header]int32 // each object's row, or its import in the library
	imports map[importAs]*core.Header
	kept    map[int32]kept // by row
	places  []int32        // by row: the row that gives it a name and an outer
}

// An importAs is an object that stands for an import where one of that class is wanted.
type importAs struct {
	ref   int
	class *core.Class
}

// A migrated is a file's rows in the library's terms.
type migrated struct {
	// bodies has nil for a row that was not asked for. It goes on past the file's rows, if hooks made objects.
	bodies   []*body
	outers   []int32 // of those objects
	d        *decoder
	recorder *recorder // that made the bodies
}

// migrate returns the bodies of the rows that hold changes' values, and with plain of the plain rows too.
func (lib *library) migrate(file *wire.File, cfg *Config, plain bool) migrated {
	start := file.Cursor
	defer func() { file.Cursor = start }()
	m, err := lib.tryMigrate(file, cfg, plain, core.NewScratchHeap())
	if errors.As(err, new(hookPanic)) { // Serialize may rely on what PostInit makes
		file.Cursor = start
		m, err = lib.tryMigrate(file, cfg, plain, new(core.Heap))
	}
	if err != nil {
		wire.Fail(err)
	}
	return m
}

func (lib *library) tryMigrate(file *wire.File, cfg *Config, plain bool, heap *core.Heap) (m migrated, err error) {
	l := &newLoading(Request{Heap: lib.heap, Config: cfg}).load
	l.types = lib.types
	if paced, isRunning := lib.heap.RunningLoad().(*Loading); isRunning {
		l.hold, l.pace = paced.hold, paced.pace // a hold of its own could not be left between steps
	} else {
		l.hold = lib.heap.Hold()
		defer l.hold.Release()
	}
	d := l.newDecoder(file, cfg)
	d.scratch = &scratch{heap: heap, lib: lib, refs: map[*core.Header]int32{}, imports: map[importAs]*core.Header{}}
	defer func() { err = d.locate(err) }()
	defer wire.Catch(&err)
	d.fillScratch(plain)
	return d.recordScratch(plain), nil
}

func (d *decoder) fillScratch(plain bool) {
	s, isBase := d.scratch, make([]bool, len(d.Table))
	s.places = make([]int32, len(d.Table))
	for row := range s.places {
		s.places[row] = int32(row)
	}
	for _, in := range d.Instances {
		for _, c := range in.Changes {
			isBase[c.Base], s.places[c.Base], s.places[c.Saved] = true, c.Object, c.Object
		}
	}
	d.planClasses(func(row int) bool { return d.isMigrated(row, plain) && !isBase[row] })
	d.affordDefaults()
	d.redirectImports()
	d.countClasses()
	d.objects = make([]*core.Header, len(d.Table))
	for row := range d.Table {
		d.load.pace.Tick()
		if !d.isMigrated(row, plain) {
			d.Skip()
			continue
		}
		// What the prefab once held is no loss, and an override never inherits.
		d.quiet, d.inherits = isBase[row], d.config.InheritDefaults && d.Role(row) == wire.Plain
		d.holder = d.scratchObject(int32(row))
		d.fillObject(row, d.holder, d.classes[d.Table[row].Class])
		d.storeLinks()
	}
	d.End()
	for _, hook := range slices.Concat(d.structHooks, d.objectHooks) {
		d.load.pace.Tick()
		hook.run()
	}
	for i := range d.pending {
		d.load.pace.Tick()
		d.countPending(i)
	}
	for row := range d.textRows() {
		d.load.pace.Tick()
		if plain {
			d.keepUnnamedDefaults(row)
		}
	}
	for i := range d.inheritors {
		d.load.pace.Tick()
		d.inherit(i)
	}
	d.holder = nil
}

func (d *decoder) isMigrated(row int, plain bool) bool {
	return d.Role(row) == wire.Values || plain && d.Role(row) == wire.Plain
}

// scratchObject returns the object of a row, made at first need. Only a hook could ask for its outer or its name.
func (d *decoder) scratchObject(row int32) *core.Header {
	s := d.scratch
	waiting := make([]int32, 0, 8)
	for at := row; at != wire.NoOuter && d.objects[at] == nil; at = d.Table[s.places[at]].Outer {
		waiting = append(waiting, at)
	}
	for _, at := range slices.Backward(waiting) {
		class, place := d.classes[d.Table[at].Class].class, d.Table[s.places[at]]
		var outer *core.Header
		if place.Outer != wire.NoOuter && d.objects[place.Outer].IsValid() {
			outer = d.objects[place.Outer]
		}
		if d.hooks&(core.Serialize|core.PostInit) == 0 || s.places[at] != at {
			place.Name = ""
		}
		d.objects[at] = s.place(class, outer, place.Name)
		s.refs[d.objects[at]] = at
	}
	return d.objects[row]
}

func (s *scratch) place(class *core.Class, outer *core.Header, name string) *core.Header {
	defer guard("PostInit")
	if name == "" {
		return s.heap.Spawn(class, outer, "")
	}
	if _, taken := s.refs[s.heap.Child(outer, name)]; taken {
		name = ""
	}
	return s.heap.Place(class, outer, name)
}

// scratchImport returns an object that stands for an import, and that p can hold.
func (d *decoder) scratchImport(p *plan, ref int) *core.Header {
	s, key := d.scratch, importAs{ref, d.classFor(p)}
	if s.imports[key] == nil {
		d.Charge(objectCost(key.class))
		s.imports[key] = s.place(key.class, nil, "")
		s.refs[s.imports[key]] = int32(s.lib.tables.Import(d.imports[-1-ref].path))
	}
	return s.imports[key]
}

// recordScratch turns the loaded objects into bodies.
func (d *decoder) recordScratch(plain bool) migrated {
	s, m := d.scratch, migrated{bodies: make([]*body, len(d.Table)), d: d}
	r := s.lib.newRecorder(d.config, new(d.config.Stamp()), d.load.hold)
	r.pace, m.recorder = d.load.pace, r
	r.keeps = func(h *core.Header, _ strength) bool { return h.IsValid() && h.Heap == s.heap }
	refOf := func(h *core.Header) int32 {
		if _, known := s.refs[h]; !known { // a hook made it
			s.refs[h], d.objects = int32(len(d.objects)), append(d.objects, h)
		}
		return s.refs[h]
	}
	forms := map[*classPlan]*form{}
	for row := 0; row < len(d.objects); row++ {
		d.load.pace.Tick()
		h := d.objects[row]
		if row < len(d.Table) && !d.isMigrated(row, plain) {
			continue
		}
		d.holder = h
		checkAlive(h)
		c := r.codec(h.Class)
		left := pendingOf(h) // before Serialize runs again
		r.record(h, c)
		b := &body{class: h.Class, record: bytes.Clone(r.bytes), refs: make([]int32, len(r.targets))}
		for i, target := range r.targets {
			d.load.pace.Tick()
			b.refs[i] = refOf(target.object)
		}
		b.pending = left
		for i := 0; left != nil && i < len(left.targets); i++ {
			b.refs = append(b.refs, refOf(left.targets[i]))
		}
		if row >= len(d.Table) {
			b.name, b.form = h.ChosenName(), s.lib.form(c, nil)
			m.bodies, m.outers = append(m.bodies, b), append(m.outers, s.outerRow(h, refOf))
			continue
		}
		plan := d.classes[d.Table[row].Class]
		if forms[plan] == nil {
			forms[plan] = s.lib.form(c, absentTags(plan, c))
		}
		b.name, b.form, m.bodies[row] = d.Table[row].Name, forms[plan], b
	}
	d.holder = nil
	return m
}

// outerRow returns the row of the outer of an object that a hook made.
func (s *scratch) outerRow(h *core.Header, refOf func(*core.Header) int32) int32 {
	if h.Outer == nil {
		return wire.NoOuter
	}
	row := max(refOf(h.Outer), wire.NoOuter)
	if row >= 0 && int(row) < len(s.places) {
		return s.places[row]
	}
	return row
}

// absentTags lists the properties of c that no saved one loads.
func absentTags(plan *classPlan, c *classCodec) (absent []int) {
	for tag, p := range c.props {
		if !slices.ContainsFunc(plan.props, func(saved propPlan) bool { return saved.field == p.field }) {
			absent = append(absent, tag)
		}
	}
	return absent
}

// renamePin returns today's path for a pin of a saved class, or "" if the property has gone.
func (d *decoder) renamePin(c *classPlan, pin string) string {
	if renamed, known := c.pins[pin]; known {
		return renamed
	}
	if c.pins == nil {
		c.pins = map[string]string{}
	}
	d.Charge(int64(64 + len(c.props)))
	c.pins[pin] = pin
	path, err := prop.ParsePath(pin)
	if err != nil {
		return pin
	}
	tag := slices.IndexFunc(c.stored.Props, func(p wire.Prop) bool { return p.Name == path[0].Name })
	switch {
	case tag < 0: // a named value
	case c.props[tag].carriedAs > 0, c.props[tag].field == nil && d.config.KeepUnknown:
	case c.props[tag].field == nil:
		c.pins[pin] = ""
	default:
		path[0].Name = c.props[tag].field.Name
		d.renameFields(c.props[tag].plan, path[1:])
		c.pins[pin] = path.Text(nil)
	}
	return c.pins[pin]
}

func (d *decoder) renameFields(p *plan, path prop.Path) {
	for i := 0; i < len(path) && p != nil; i++ {
		if d.compiled(p).op != OpStruct {
			p = p.elem
			continue
		}
		at := slices.IndexFunc(p.stored.Fields, func(f wire.Field) bool { return f.Name == path[i].Name })
		if at < 0 || p.fields[at].plan == nil {
			return
		}
		path[i].Name, p = p.fields[at].name, p.fields[at].plan
	}
}
