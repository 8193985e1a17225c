package script

import (
	"container/heap"
	"slices"
	"time"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/script/internal/lua"
)

// A job is Lua that an object keeps for later: a closure that is bound to an
// event, or a task, which is a coroutine that waits for an event or a time.
type job struct {
	owner  *object
	value  lua.Value   // the closure or the coroutine; nil once it has ended
	thread *lua.Thread // nil for a closure
	load   int         // the load that made it, or 0

	binding *core.Binding
	source  *core.Header // the object that has the event, if any
	home    *object      // the source, if the event is in its own data and not in a service
	found   int          // the latest trace that found the binding there

	wake  time.Duration
	order uint64 // among those that wake together
	slot  int    // in the timers, from 1; 0 if it is not there
}

const jobSize = 160 // with its binding

func (o *object) addJob(value lua.Value) *job {
	vm := o.class.vm
	vm.state.Allocate(jobSize)
	if len(o.jobs) == cap(o.jobs) {
		o.pruneJobs()
		o.jobs = slices.Grow(o.jobs, len(o.jobs))
	}
	j := &job{owner: o, value: value, load: vm.loadNumber()}
	o.jobs = append(o.jobs, j)
	vm.state.Tracer.Add(value) // the trace under way may be past o
	if vm.loading != nil {
		vm.loading.OnRollback(j.end)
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
		return j.value.IsNil()
	})
}

// forgetLostJobs lets go of the jobs whose events are gone. They are not ended,
// since Go may have moved such an event elsewhere, where it still calls them.
func (o *object) forgetLostJobs() {
	if o.class.vm.loading == nil { // a rollback may bring an event back
		o.jobs = slices.DeleteFunc(o.jobs, (*job).hasLostItsEvent)
	}
}

// successors is where a load has made jobs. Those that earlier loads made in the
// same places end if it succeeds, or each reload would add one more.
type successors struct {
	taskOwners map[*object]bool
	listeners  map[*core.Event]map[*object]bool
}

func (s *successors) addTask(owner *object) {
	if s.taskOwners == nil {
		s.taskOwners = map[*object]bool{}
	}
	s.taskOwners[owner] = true
}

func (s *successors) addHandler(e *core.Event, listener *object) {
	if s.listeners == nil {
		s.listeners = map[*core.Event]map[*object]bool{}
	}
	if s.listeners[e] == nil {
		s.listeners[e] = map[*object]bool{}
	}
	s.listeners[e][listener] = true
}

func (s *successors) endPredecessors(load int) {
	for owner := range s.taskOwners {
		for _, j := range owner.jobs {
			if j.thread != nil && j.isFromLoadBefore(load) {
				j.end()
			}
		}
	}
	for e, listeners := range s.listeners {
		for _, b := range e.Bindings {
			j, isJob := b.Handler.(*job)
			if isJob && j.thread == nil && listeners[j.owner] && j.isFromLoadBefore(load) {
				j.end()
			}
		}
	}
}

func (j *job) isFromLoadBefore(load int) bool { return j.load != 0 && j.load < load }

// stopWaiting takes j off its event and out of the timers.
func (j *job) stopWaiting() {
	if j.binding != nil {
		j.binding.Removed = true
		j.binding, j.source, j.home = nil, nil, nil
	}
	if j.slot > 0 {
		heap.Remove(&j.owner.class.vm.timers, j.slot-1)
	}
}

// end stops j for good. A task that is running goes on until it waits.
func (j *job) end() {
	j.stopWaiting()
	j.value = lua.Nil
	if j.thread != nil && j.thread.Status() == lua.Suspended {
		j.thread.Kill()
	}
}
