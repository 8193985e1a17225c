package script

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/script/internal/lua"
	"github.com/marrow/marrow/uobject"
)

// Task describes a task that a script has started and that has not ended.
type Task struct {
	Owner uobject.Any
	// Where is the file and line that it has come to, such as "quest.lua:12".
	Where string
}

// Tasks lists the tasks of an object, oldest first, or for nil those of every
// valid object. A save holds no task, so a game can put off saving, or warn,
// while there are any. Timers are saved, and are not listed.
func (vm *VM) Tasks(owner uobject.Any) []Task {
	if vm.closed() {
		return nil
	}
	owners := []*core.Header{core.HeaderOf(owner)}
	if owner == nil {
		owners = slices.Collect(vm.heap.Objects())
	}
	owners = slices.DeleteFunc(owners, func(h *core.Header) bool {
		return !h.IsValid() || h.Heap != vm.heap || luaSideOf(h) == nil
	})
	slices.SortFunc(owners, func(a, b *core.Header) int { return cmp.Compare(a.Serial, b.Serial) })
	var tasks []Task
	for _, h := range owners {
		for _, j := range luaSideOf(h).jobs {
			if j.thread != nil && !j.ended && !j.waitsOnlyFor((*link).isSpent) {
				tasks = append(tasks, Task{handle.PublicObject(h).UObject().Self(), strings.TrimSuffix(j.thread.Where(0), ": ")})
			}
		}
	}
	return tasks
}

// start is start(owner, fn, ...). The task runs at once, until it first waits.
func (vm *VM) start(L *lua.Thread) int {
	owner := vm.checkLive(L, 1)
	vm.state.Charge(costOfAllocation)
	thread := vm.state.NewThread(L.Check(2, lua.TypeFunction))
	j := owner.addJob(thread.Value())
	j.thread, thread.Owner = thread, j
	if vm.runsTopOfFile() {
		vm.loading.addTask(owner)
	}
	vm.check(j.resume(L.Args(3)...))
	return L.Return(thread.Value())
}

// stop is stop(task), stop(timer) and stop(owner, name).
func (vm *VM) stop(L *lua.Thread) int {
	if o := proxy[*object](L.Arg(1)); o != nil && L.ArgCount() > 1 {
		vm.stopTimers(o, L.CheckString(2))
		return 0
	}
	var j *job
	if thread := L.Arg(1).AsThread(); thread != nil {
		j, _ = thread.Owner.(*job)
	} else if timer := proxy[*timerHandle](L.Arg(1)); timer != nil {
		j = timer.job
	}
	if j == nil {
		vm.state.Raise("stop takes what start returned, or after or every, or an object and its timer's function")
	}
	vm.irrevocably(j.end)
	return 0
}

func (vm *VM) runningTask(L *lua.Thread) *job {
	j, ok := L.Owner.(*job)
	if !ok {
		vm.state.Raise("only a task can wait; wrap the code in start(self, function() ... end)")
	}
	return j
}

// durationOf converts seconds from 0 up.
func durationOf(v lua.Value) (time.Duration, bool) {
	const century = 100 * 365 * 24 * 3600
	seconds, isNumber := v.AsNumber()
	return time.Duration(math.Round(min(seconds, century) * 1e9)), isNumber && seconds >= 0
}

// wait is wait(), wait(seconds), wait(event), wait(event, timeout) and wait(load).
func (vm *VM) wait(L *lua.Thread) int {
	j := vm.runningTask(L)
	if proxy[eventView](L.Arg(1)).view != nil {
		return j.waitForEvents(L, L.Arg(2), L.Args(1)[:1], false)
	}
	if load := asPendingLoad(L.Arg(1)); load != nil {
		L.CheckYield()
		j.awaited = load
		j.sleep(0)
		return L.Yield(0)
	}
	d, ok := durationOf(L.Arg(1))
	if !ok && L.ArgCount() > 0 {
		vm.state.Raise("wait takes an event, a load, or seconds from 0 up")
	}
	L.CheckYield()
	j.sleep(d)
	return L.Yield(0)
}

// waitFor is waitfor(timeout, events...).
func (vm *VM) waitFor(L *lua.Thread) int {
	j := vm.runningTask(L)
	if L.ArgCount() < 2 {
		vm.state.Raise("waitfor takes seconds or nil, and then one or more events")
	}
	return j.waitForEvents(L, L.Arg(1), L.Args(2), true)
}

// waitForEvents checks all before it binds anything. With numbered, the task learns which event fired.
func (j *job) waitForEvents(L *lua.Thread, timeout lua.Value, events []lua.Value, numbered bool) int {
	vm := j.vm()
	d, isTimed := durationOf(timeout)
	if !isTimed && !timeout.IsNil() {
		vm.state.Raise("the timeout is seconds from 0 up, or nil for none")
	}
	for i, v := range events {
		event := proxy[eventView](v)
		if event.view == nil {
			vm.state.Raise("argument %d: want an event, got %s", i+2, describe(v))
		}
		event.resolve()
	}
	L.CheckYield()
	vm.state.Charge(len(events) - 1)
	for i, v := range events {
		l := proxy[eventView](v).listen(j)
		if numbered {
			l.number = i + 1
		}
	}
	if isTimed {
		j.sleep(d)
	}
	return L.Yield(0)
}

// pollLoad wakes a task if the load that it waits for is done.
func (j *job) pollLoad() error {
	vm, load := j.vm(), j.awaited
	j.sleep(0)
	if !j.owner.header.IsValid() {
		j.end()
		return nil
	}
	if load.Progress() < 1 {
		return nil
	}
	return vm.protect(func(*lua.Thread) {
		j.stopWaiting()
		vm.check(j.resume(vm.outcomeOf(load)...))
	})
}

// timeOut wakes a task whose time has come. A wait for events gives nil.
func (j *job) timeOut() error {
	if len(j.links) > 0 {
		return j.resume(lua.Nil)
	}
	return j.resume()
}

func (j *job) resume(args ...lua.Value) (err error) {
	j.stopWaiting()
	if j.owner.header.IsValid() {
		_, err = j.thread.Resume(args...)
	}
	waiting := j.slot > 0 || len(j.links) > 0
	if err == nil && !waiting && j.thread.Status() != lua.Dead && j.owner.header.Exists() {
		err = lua.NewError(errors.New(j.thread.Where(0) + "a task can't call coroutine.yield; use wait"))
	}
	if !waiting || j.ended || !j.owner.header.Exists() {
		j.end()
	}
	return err
}
