package script

import (
	"container/heap"
	"slices"
	"time"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/luavm"
	lua "github.com/yuin/gopher-lua"
)

// A job is Lua that an object keeps for later: a closure that is bound to an
// event, or a task, which is a coroutine that waits for an event or a time.
type job struct {
	owner  *object
	value  lua.LValue    // the closure or the coroutine; nil once it has ended
	thread *luavm.Thread // nil for a closure
	load   int           // the load that made it, or 0

	binding *core.Binding
	source  *core.Header // the object that has the event, if any

	wake  time.Duration
	order uint64 // among those that wake together
	slot  int    // in the timers, from 1; 0 if it is not there
}

func (o *object) addJob(value lua.LValue) *job {
	vm := o.class.vm
	if len(o.jobs) == cap(o.jobs) {
		o.pruneJobs()
		o.jobs = slices.Grow(o.jobs, len(o.jobs))
	}
	j := &job{owner: o, value: value, load: vm.loadNumber()}
	o.jobs = append(o.jobs, j)
	if j.load != 0 {
		vm.state.OnRollback(j.end)
	}
	return j
}

// pruneJobs drops what can never run again. An event's object counts until it
// is freed, since its destroy hooks may broadcast.
func (o *object) pruneJobs() {
	if o.class.vm.loading != nil {
		return // a rollback may bring a binding back
	}
	o.jobs = slices.DeleteFunc(o.jobs, func(j *job) bool {
		if j.binding != nil && (j.binding.Removed || j.source != nil && j.source.Heap == nil) {
			j.end()
		}
		return j.value == nil
	})
}

// supersede ends, if the load succeeds, the owner's jobs that an earlier load
// made and that match. Else each reload would add one more.
func (j *job) supersede(match func(old *job) bool) {
	if j.load == 0 {
		return
	}
	for _, old := range j.owner.jobs {
		if old.load != 0 && old.load != j.load && old.value != nil && match(old) {
			j.owner.class.vm.irrevocably(old.end)
		}
	}
}

// irrevocably calls do at once, or when the load under way succeeds.
func (vm *VM) irrevocably(do func()) {
	if vm.loading == nil {
		do()
	} else {
		vm.loading.onCommit = append(vm.loading.onCommit, do)
	}
}

// stopWaiting takes j off its event and out of the timers.
func (j *job) stopWaiting() {
	if j.binding != nil {
		j.binding.Removed, j.binding, j.source = true, nil, nil
	}
	if j.slot > 0 {
		heap.Remove(&j.owner.class.vm.timers, j.slot-1)
	}
}

// end stops j for good. A task that is running goes on until it waits.
func (j *job) end() {
	j.stopWaiting()
	if j.value = nil; j.thread != nil && j.thread.Status() == "suspended" {
		j.thread.Kill()
	}
}
