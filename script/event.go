package script

import (
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/script/internal/lua"
)

type eventView struct{ *view }

func (v eventView) Index(key lua.Value, _ lua.Symbol) lua.Value {
	method := v.vm.eventMethods.Get(key)
	if method.IsNil() {
		v.fail("an event has Bind, Unbind and Broadcast, and no %s", text.Safe(key.String()))
	}
	return method
}

func (v eventView) SetIndex(lua.Value, lua.Symbol, lua.Value) {
	v.fail("an event has no fields; use its Bind")
}

func (vm *VM) checkEvent(L *lua.Thread) eventView {
	v := proxy[eventView](L.Arg(1))
	if v.view == nil {
		vm.state.Raise("want an event, got %s; call its functions with a colon", describe(L.Arg(1)))
	}
	return v
}

// change lets do change the event's bindings.
func (v eventView) change(do func(*core.Event)) {
	a := v.resolve()
	v.remember(v.t, a)
	do(mem.At[core.Event](a))
	v.commit()
}

// A link is a job's binding to one event.
type link struct {
	job     *job
	binding *core.Binding
	number  int          // among the events of a waitfor, from 1; otherwise 0
	source  *core.Header // the object that has the event, if any
	home    *object      // the source, if the event is in its own data and not in a service
	found   int          // the latest trace that found the binding there
}

// isSpent reports whether the event can no longer call the job. Its object counts
// until it is freed, since its destroy hooks may broadcast.
func (l *link) isSpent() bool { return l.binding.Removed || l.source != nil && l.source.Heap == nil }

// listen binds the job to the event.
func (v eventView) listen(j *job) *link {
	vm, l := v.vm, &link{job: j, source: v.owner}
	l.binding = &core.Binding{Listener: core.MakeWeak(j.owner.header), Handler: l}
	vm.state.Debit(linkSize)
	v.change(func(e *core.Event) {
		j.links = append(j.links, l)
		e.Add(l.binding)
		if v.owner != nil && v.reach().IsTraced() {
			l.home, l.found = vm.objectOf(v.owner), vm.tracer.number
		}
		if vm.loading != nil && j.load != vm.loads {
			// An older task's progress is not undone, so it must go on waiting.
			vm.loading.afterRollback = append(vm.loading.afterRollback, func() {
				if !l.binding.Removed && !e.Has(l.binding) {
					e.Add(l.binding)
				}
			})
		}
	})
	return l
}

// checkListener counts arguments as Lua does for a method: from after the colon.
func (vm *VM) checkListener(L *lua.Thread, usage string) *object {
	o := proxy[*object](L.Arg(2))
	if o == nil {
		vm.state.Raise("argument 1: want an object, the listener, got %s; write %s", describe(L.Arg(2)), usage)
	}
	return o
}

// bind is event:Bind(listener, closure or name).
func (vm *VM) bind(L *lua.Thread) int {
	const usage = `Bind(self, fn) or Bind(self, "Name")`
	v, listener := vm.checkEvent(L), vm.checkListener(L, usage)
	vm.check(listener.header.CheckAlive())
	if name, ok := L.Arg(3).AsString(); ok {
		vm.check(vm.settleFor(listener.class))
		v.change(func(e *core.Event) {
			_, err := e.BindFunction(listener.header, name, v.t.Elem)
			if err != nil {
				vm.check(vm.settle()) // the function may be in a change that has to wait
			}
			v.check(err)
		})
		return 0
	}
	handler := L.Arg(3)
	if !handler.IsFunction() {
		vm.state.Raise("argument 2: want a function or its name, got %s; write %s", describe(L.Arg(3)), usage)
	}
	event := mem.At[core.Event](v.resolve())
	vm.state.Allocate(jobSize)
	v.listen(listener.addJob(handler))
	if vm.runsTopOfFile() {
		vm.loading.addHandler(event, listener)
	}
	return 0
}

func (vm *VM) unbind(L *lua.Thread) int {
	v, listener := vm.checkEvent(L), vm.checkListener(L, "Unbind(self)")
	unbinding := mem.At[core.Event](v.resolve()).UnbindForNow(listener.header)
	vm.onRollback(unbinding.TakeBack)
	vm.irrevocably(unbinding.Confirm)
	return 0
}

func (vm *VM) broadcast(L *lua.Thread) int {
	v := vm.checkEvent(L)
	t := v.t.Elem
	arg := t.New()
	if t.Size > 0 || L.ArgCount() > 1 {
		v.check(vm.storeShared(t, arg, L.Arg(2)))
	}
	vm.check(mem.At[core.Event](v.resolve()).Broadcast(func(b *core.Binding) error {
		vm.state.Charge(1)
		return b.Deliver(t, arg)
	}))
	return 0
}

// Handle calls the closure, or wakes the task, with an event's argument.
func (l *link) Handle(t *core.Type, arg mem.Addr) error {
	j, vm := l.job, l.job.vm()
	if vm.state == nil {
		return nil // Close did not find it: see forgetLostJobs
	}
	return vm.protect(func(*lua.Thread) {
		args := make([]lua.Value, 0, 2)
		if l.number > 0 {
			args = append(args, lua.Int(l.number))
		}
		if t.Size > 0 {
			args = append(args, vm.detach(t, arg))
		}
		if j.isHandler() {
			vm.state.Call(j.value, args...)
		} else {
			vm.check(j.resume(args...))
		}
	})
}
