package script

import (
	"container/heap"
	"errors"
	"math"
	"time"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/script/internal/lua"
)

// Advance moves game time on, and wakes the tasks whose wait is over, earliest
// first. Each wakes at most once, with a budget of its own. One that fails ends
// and does not stop the others; the result joins their errors.
func (vm *VM) Advance(elapsed time.Duration) error {
	if vm.closed() {
		return errClosed
	}
	if elapsed < 0 {
		return errors.New("script: game time can't go back")
	}
	vm.now = vm.after(elapsed)
	var errs []error
	for now, last := vm.now, vm.waits; len(vm.timers) > 0 && vm.timers[0].wake <= now && vm.timers[0].order <= last; {
		if j := vm.timers[0]; j.owner.header.Flags&core.Suspended != 0 {
			j.stopWaiting()
			j.sleep(0) // an undo may bring its owner back
		} else if err := j.resume(); err != nil {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

func (vm *VM) after(d time.Duration) time.Duration { return vm.now + min(d, math.MaxInt64-vm.now) }

// start is start(owner, fn, ...). The task runs at once, until it first waits.
func (vm *VM) start(L *lua.Thread) int {
	owner := vm.checkLive(L, 1)
	vm.state.Charge(costOfAllocation)
	thread := vm.state.NewThread(L.Check(2, lua.TypeFunction))
	j := owner.addJob(thread.Value())
	j.thread, thread.Owner = thread, j
	if vm.loading != nil {
		vm.loading.addTask(owner)
	}
	vm.check(j.resume(L.Args(3)...))
	return L.Return(thread.Value())
}

func (vm *VM) stop(L *lua.Thread) int {
	j, ok := L.Check(1, lua.TypeThread).AsThread().Owner.(*job)
	if !ok {
		vm.state.Raise("stop takes what start returned")
	}
	vm.irrevocably(j.end)
	return 0
}

// wait is wait(seconds) and wait(event).
func (vm *VM) wait(L *lua.Thread) int {
	j, ok := vm.state.Current().Owner.(*job)
	if !ok {
		vm.state.Raise("only a task can wait; wrap the code in start(self, function() ... end)")
	}
	event := proxy[eventView](L.Arg(1))
	seconds, isNumber := L.Arg(1).AsNumber()
	if event.view != nil {
		event.resolve() // any error comes before the yield
	} else if L.ArgCount() > 0 && !(isNumber && seconds >= 0) {
		vm.state.Raise("wait takes an event, or seconds from 0 up")
	}
	L.CheckYield()
	if event.view != nil {
		event.listen(j)
		return L.Yield(0)
	}
	const century = 100 * 365 * 24 * 3600
	j.sleep(time.Duration(math.Round(min(seconds, century) * 1e9)))
	return L.Yield(0)
}

func (j *job) sleep(d time.Duration) {
	vm := j.owner.class.vm
	vm.waits++
	j.wake, j.order = vm.after(d), vm.waits
	heap.Push(&vm.timers, j)
}

func (j *job) resume(args ...lua.Value) (err error) {
	j.stopWaiting()
	if j.owner.header.IsValid() {
		_, err = j.thread.Resume(args...)
	}
	waiting := j.slot > 0 || j.binding != nil
	if err == nil && !waiting && j.thread.Status() != lua.Dead && j.owner.header.Exists() {
		err = lua.NewError(errors.New(j.thread.Where(0) + "a task can't call coroutine.yield; use wait"))
	}
	if !waiting || j.value.IsNil() || !j.owner.header.Exists() {
		j.end()
	}
	return err
}

// timers is the tasks that wait for a time, as a heap.
type timers []*job

func (t timers) Len() int { return len(t) }

func (t timers) Less(i, j int) bool {
	return t[i].wake < t[j].wake || t[i].wake == t[j].wake && t[i].order < t[j].order
}

func (t timers) Swap(i, j int) {
	t[i], t[j] = t[j], t[i]
	t[i].slot, t[j].slot = i+1, j+1
}

func (t *timers) Push(j any) {
	*t = append(*t, j.(*job))
	j.(*job).slot = len(*t)
}

func (t *timers) Pop() any {
	last := len(*t) - 1
	j := (*t)[last]
	j.slot, (*t)[last], *t = 0, nil, (*t)[:last]
	return j
}
