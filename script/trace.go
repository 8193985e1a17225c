package script

import (
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/script/internal/lua"
)

// tracer is the VM as its heap and the collector see it: see [core.Scripts].
type tracer struct {
	vm         *VM
	visitor    core.Visitor // during a call
	number     int          // of the trace, from VM.traces
	overFrames bool
	holdings   holdings
	owners     []uint32 // the slots of objects whose Lua values are yet to be queued
	boxes      []*view  // the Go values that it has met, which change unannounced

	jobs       jobReader
	wereAstray int // jobs, in the last trace

	walker     lua.Walker
	walkNumber int
}

func (t *tracer) BeginTrace(overFrames bool) {
	t.EndTrace(false)
	t.vm.traces++
	t.number, t.overFrames, t.jobs.search.vm = t.vm.traces, overFrames, t.vm
	if !overFrames && t.isWorthSearching(t.wereAstray) {
		t.vm.forgetLostJobs(t.findAstray())
	}
	if t.walker.IsDone() {
		t.walker = lua.Walker{}
	}
	t.vm.state.Tracer.Begin()
}

func (t *tracer) BeginWalk() {
	t.vm.traces++
	t.walkNumber, t.walker = t.vm.traces, lua.Walker{}
}

func (t *tracer) TraceRoots(visitor core.Visitor) {
	if visitor.WantsLabels() {
		t.walker.AddState(t.vm.state)
		t.vm.eachRoot(func(root lua.Value, kind, name string) { t.walker.Add(root, kind+name) })
	} else {
		t.vm.state.Tracer.AddState()
		t.addRoots()
	}
	if l := t.vm.loading; l != nil {
		l.Trace(visitor)
	}
}

func (t *tracer) addRoots() {
	add := func(root lua.Value, _, _ string) { t.vm.state.Tracer.Add(root) }
	t.vm.eachModule(add)
	for _, c := range t.vm.declared {
		c.eachTable(add)
	}
}

// eachRoot lists, in a fixed order, the Lua values that the loaded scripts consist of.
func (vm *VM) eachRoot(add func(root lua.Value, kind, name string)) {
	vm.eachModule(add)
	for _, c := range vm.scriptClasses() {
		c.eachTable(add)
	}
}

func (vm *VM) eachModule(add func(root lua.Value, kind, name string)) {
	for _, files := range [...][]*file{vm.files, vm.libraries} {
		for _, f := range files {
			add(f.result, "module ", f.module)
		}
	}
	add(vm.standardModules.Value(), "the standard library", "")
}

func (c *class) eachTable(add func(root lua.Value, kind, name string)) {
	for _, d := range [...]*declaration{c.defined, c.declaration} {
		if d != nil {
			add(d.functions.Value(), "class ", c.core.Name)
			add(d.properties.Value(), "class ", c.core.Name)
		}
	}
}

// eachValue lists the Lua values that live as long as o.
func (o *object) eachValue(add func(v lua.Value, name string)) {
	if o.fields != nil {
		add(o.fields.Value(), "self")
	}
	for _, j := range o.jobs {
		if j.thread != nil {
			add(j.value, "task")
		} else if j.isHandler() {
			add(j.value, "handler")
		}
	}
}

// eachKept lists every Lua value that the VM keeps, for a count of its memory.
func (vm *VM) eachKept(add func(lua.Value)) {
	vm.eachRoot(func(root lua.Value, _, _ string) { add(root) })
	for h := range vm.heap.Unfreed {
		if o := luaSideOf(h); o != nil {
			add(o.Value())
			o.eachValue(func(v lua.Value, _ string) { add(v) })
		}
	}
}

func (t *tracer) TraceObject(h *core.Header, visitor core.Visitor) {
	if !visitor.WantsLabels() {
		t.owners = append(t.owners, h.Index)
		return
	}
	o := luaSideOf(h)
	o.pruneJobs()
	o.eachValue(t.walker.Add)
}

// ownersPerBatch is how many objects are read side by side, so that their cache misses overlap.
const ownersPerBatch = 64

// readOwners queues what a batch of objects hold.
func (t *tracer) readOwners() {
	values := make([]lua.Value, 0, ownersPerBatch*referencesPerHolding)
	rest := max(len(t.owners)-ownersPerBatch, 0)
	outdated := make([]*holding, 0, ownersPerBatch)
	for _, slot := range t.owners[rest:] {
		if h := t.holdings.at(slot); h.owner != nil {
			outdated = append(outdated, h)
		}
	}
	for _, h := range outdated {
		h.update()
	}
	for _, slot := range t.owners[rest:] {
		h := t.holdings.at(slot)
		if o := h.owner; o != nil {
			if o.fields != nil {
				values = append(values, o.fields.Value())
			}
			if len(o.jobs) > 0 {
				t.jobs.owners = append(t.jobs.owners, o)
			}
		}
		for i := 0; i < len(h.references) && h.references[i].IsReference(); i++ {
			values = append(values, h.references[i])
		}
	}
	t.owners = t.owners[:rest]
	t.vm.state.Tracer.AddAll(values)
}

func (t *tracer) Trace(visitor core.Visitor, work int) (done bool) {
	if visitor.WantsLabels() {
		return t.walker.Run(work, func(host lua.Host) { report(host, visitor, t.walkNumber, t.walker.Path()) })
	}
	t.visitor = visitor
	tr := &t.vm.state.Tracer
	switch {
	case !tr.IsIdle():
	case !t.jobs.isIdle():
		t.readJobs(work)
	case len(t.owners) > 0:
		t.readOwners()
	}
	return tr.Run(work, t) && len(t.owners) == 0 && t.jobs.isIdle()
}

// Visit reports what a userdata holds.
func (t *tracer) Visit(host lua.Host) {
	if box := report(host, t.visitor, t.number, ""); box != nil {
		t.boxes = append(t.boxes, box)
	}
}

// report returns the view that holds a Go value, if host is the first in this trace to lead to it.
func report(host lua.Host, visitor core.Visitor, trace int, label string) *view {
	switch p := host.(type) {
	case *object:
		visitor.Object(p.header, label)
	case viewer:
		root := p.base().root()
		if root.step == ofObject {
			visitor.Object(root.owner, label)
		} else if root.traced != trace && !root.t.Flat {
			root.traced = trace
			visitor.Value(root.boxReach, root.t, root.box, label)
			return root
		}
	}
	return nil
}

func (t *tracer) Retrace(visitor core.Visitor) {
	if t.MayHaveLostHandlers() {
		t.vm.forgetLostJobs(t.jobs.astray)
		t.jobs.astray = nil
	}
	t.vm.state.Tracer.Revisit()
	t.addRoots()
	for _, v := range t.boxes {
		visitor.Value(v.boxReach, v.t, v.box, "")
	}
	if l := t.vm.loading; l != nil {
		l.Trace(visitor)
	}
}

func (t *tracer) HasWeakTables() bool { return t.vm.state.Tracer.HasWeakTables() }

func (t *tracer) EndTrace(complete bool) {
	if complete {
		t.vm.state.Tracer.ClearWeakTables()
	}
	if t.vm.state.Tracer.Active() {
		t.wereAstray, t.jobs = len(t.jobs.astray), jobReader{}
	}
	t.vm.state.Tracer.End()
	clear(t.boxes)
	t.boxes, t.owners, t.visitor = t.boxes[:0], t.owners[:0], nil
}

func (t *tracer) Release(h *core.Header) {
	o := h.Extra.Script.(*object)
	for _, j := range o.jobs {
		j.end()
	}
	if h.Flags&core.Scripted != 0 {
		*t.holdings.at(h.Index) = holding{}
	}
	o.fields, o.isInHolding, o.jobs, o.views = nil, false, nil, nil
}
