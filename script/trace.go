package script

import (
	"github.com/marrow/marrow/internal/core"
	lua "github.com/yuin/gopher-lua"
)

// tracer is the VM as the collector sees it.
type tracer struct{ vm *VM }

func (t tracer) BeginTrace() {
	t.vm.walker.Reset()
	t.vm.traces++
}

func (t tracer) TraceRoots(visitor core.Visitor) {
	w := &t.vm.walker
	w.AddState(t.vm.state)
	t.vm.eachRoot(w.Add)
	t.walk(visitor)
	if l := t.vm.loading; l != nil {
		l.Trace(visitor)
	}
}

// eachRoot lists the Lua values that the loaded scripts consist of.
func (vm *VM) eachRoot(add func(root lua.LValue, name string)) {
	for _, f := range vm.files {
		add(f.result, "module "+f.module)
	}
	for _, c := range vm.scriptClasses() {
		for _, d := range []*declaration{c.defined, c.declaration} {
			if d != nil {
				add(d.functions, "class "+c.core.Name)
				add(d.properties, "class "+c.core.Name)
			}
		}
	}
}

func (t tracer) TraceObject(h *core.Header, visitor core.Visitor) {
	o, w := h.Extra.Script.(*object), &t.vm.walker
	if o.fields == nil && len(o.jobs) == 0 {
		return
	}
	if o.fields != nil {
		w.Add(o.fields, "self")
	}
	o.pruneJobs()
	o.forgetLostJobs()
	for _, j := range o.jobs {
		if j.thread != nil {
			w.Add(j.value, "task")
		} else {
			w.Add(j.value, "handler")
		}
	}
	t.walk(visitor)
}

func (t tracer) walk(visitor core.Visitor) {
	t.vm.walker.Run(func(ud *lua.LUserData) {
		label := ""
		if visitor.WantsLabels() {
			label = t.vm.walker.Path()
		}
		switch p := ud.Value.(type) {
		case *object:
			visitor.Object(p.header, label)
		case viewer:
			root := p.base()
			for root.parent != nil {
				root = root.parent
			}
			if root.step == ofObject {
				visitor.Object(root.owner, label)
			} else if root.traced != t.vm.traces {
				root.traced = t.vm.traces
				visitor.Value(root.boxReach, root.t, root.box, label)
			}
		}
	})
}

func (t tracer) Release(h *core.Header) {
	o := h.Extra.Script.(*object)
	for _, j := range o.jobs {
		j.end()
	}
	o.fields, o.jobs = nil, nil
}
