package script

import (
	"container/heap"
	"slices"
	"time"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/script/internal/lua"
)

// A job is what an object keeps for later. It is a handler, which is a closure
// bound to an event; a task, which is a coroutine that waits for events or a
// time; or a timer.
type job struct {
	owner   *object
	value   lua.Value   // the closure or the coroutine
	thread  *lua.Thread // of a task
	timer   *core.Timer
	awaited pendingLoad // by a task
	load    int         // see VM.jobLoad
	links   []*link

	wake      time.Duration
	order     uint64 // among those that wake together
	slot      int    // in the schedule, from 1; 0 if it is not there
	ended     bool
	isStalled bool // a timer whose function is missing, as has been reported

	isInherited bool // a timer from a file, an original or an earlier VM, which no script has claimed
}

// What these take from the memory limit.
const (
	jobSize  = 128
	linkSize = 128 // with its binding
)

func (j *job) vm() *VM         { return j.owner.class.vm }
func (j *job) isHandler() bool { return j.thread == nil && j.timer == nil }

func (o *object) addJob(value lua.Value) *job {
	vm := o.class.vm
	if len(o.jobs) == cap(o.jobs) {
		o.pruneJobs()
		o.jobs = slices.Grow(o.jobs, len(o.jobs))
	}
	j := &job{owner: o, value: value, load: vm.jobLoad()}
	o.jobs = append(o.jobs, j)
	vm.state.Debit(jobSize)
	if value.IsReference() {
		o.keep(value)
	}
	if vm.loading != nil {
		vm.loading.OnRollback(j.end)
	}
	return j
}

// waitsOnlyFor reports whether j waits for no time, and for events that all match.
func (j *job) waitsOnlyFor(match func(*link) bool) bool {
	for _, l := range j.links {
		if !match(l) {
			return false
		}
	}
	return len(j.links) > 0 && j.slot == 0
}

// retire ends j if it can never run again, and reports whether its owner can drop it.
func (j *job) retire() bool {
	if j.vm().loading != nil {
		return false // a rollback may bring a binding back
	}
	if j.waitsOnlyFor((*link).isSpent) || j.timer != nil && j.timer.Stopped {
		j.end()
	}
	return j.ended
}

func (o *object) pruneJobs() { o.jobs = slices.DeleteFunc(o.jobs, (*job).retire) }

// stopWaiting takes j off its events and out of the schedule.
func (j *job) stopWaiting() {
	for _, l := range j.links {
		l.binding.Removed = true
		l.source, l.home = nil, nil
	}
	clear(j.links)
	j.links, j.awaited = j.links[:0], nil
	if j.slot > 0 {
		heap.Remove(&j.vm().schedule, j.slot-1)
	}
}

// end stops j for good. A task that is running goes on until it waits.
func (j *job) end() {
	j.stopWaiting()
	j.value, j.ended = lua.Nil, true
	if j.timer != nil {
		j.timer.Stopped = true
	}
	if j.thread != nil && j.thread.Status() == lua.Suspended {
		j.thread.Kill()
	}
}
