package script

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/marrow/marrow/internal/call"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/script/internal/lua"
)

// A timerHandle is what after and every return. It keeps nothing alive.
type timerHandle struct {
	lua.Userdata
	opaque
	job *job
}

// Size is what the handle takes from the memory limit, once its timer has ended.
func (*timerHandle) Size() int { return jobSize }

// after is after(owner, seconds, name).
func (vm *VM) after(L *lua.Thread) int {
	delay, ok := durationOf(L.Arg(2))
	if !ok {
		vm.state.Raise("after takes an object, seconds from 0 up, and a function's name")
	}
	return vm.startTimer(L, delay, 0)
}

// every is every(owner, seconds, name).
func (vm *VM) every(L *lua.Thread) int {
	period, ok := durationOf(L.Arg(2))
	if !ok || period < core.MinPeriod {
		vm.state.Raise("every takes an object, seconds from %v up, and a function's name", core.MinPeriod.Seconds())
	}
	// Rounded down as time.Second/60 is, or 60 periods of 1/60 would take over a second.
	if seconds, _ := L.Arg(2).AsNumber(); float64(period) > seconds*1e9+0.01 {
		period--
	}
	return vm.startTimer(L, period, period)
}

func (vm *VM) startTimer(L *lua.Thread, delay, period time.Duration) int {
	owner := vm.checkLive(L, 1)
	name, isName := L.Arg(3).AsString()
	if !isName || L.ArgCount() > 3 {
		vm.state.Raise(`a timer is saved, so it takes only a function's name, such as "Flood"; for a closure or arguments, start a task`)
	}
	vm.check(vm.settleFor(owner.class))
	_, err := owner.header.Class.Function(name)
	vm.check(err)
	f := call.Find(owner.header.Class, name)
	if f.Signature != nil && f.Signature.CheckCount(0) != nil {
		vm.state.Raise("a timer can't call %s.%s, which takes arguments", owner.class, name)
	}
	vm.state.Charge(costOfAllocation)
	vm.state.Allocate(jobSize)

	j := owner.claimTimer(f.Name, period)
	if j == nil {
		timer := &core.Timer{Function: f.Name, Period: period, TopLevel: vm.runsTopOfFile()}
		owner.header.AddTimer(timer)
		j = owner.runTimer(timer, delay)
	}
	handle := &timerHandle{opaque: opaque{vm, "a timer"}, job: j}
	handle.Host = handle
	if vm.runsTopOfFile() {
		vm.loading.addTimer(owner, name)
	}
	return L.Return(handle.Value())
}

// claimTimer returns the repeating timer that o came with, if code that runs again
// for each load asks for its like. Otherwise each save and load would add one more.
func (o *object) claimTimer(function string, period time.Duration) (found *job) {
	vm := o.class.vm
	if period == 0 || vm.hook != core.PostLoad && !vm.runsTopOfFile() {
		return nil
	}
	vm.state.Charge(len(o.jobs) / jobsPerInstruction)
	for _, j := range o.jobs {
		if !j.isInherited || j.timer.Stopped || j.timer.Function != function || j.timer.Period != period {
			continue
		}
		if j.timer.TopLevel == vm.runsTopOfFile() {
			found = j
			break
		}
		found = cmp.Or(found, j) // the code that starts it may have moved
	}
	if found != nil {
		found.claim()
	}
	return found
}

func (j *job) claim() {
	vm, load, wasTopLevel := j.vm(), j.load, j.timer.TopLevel
	vm.onRollback(func() { j.isInherited, j.load, j.timer.TopLevel = true, load, wasTopLevel })
	j.isInherited = false
	if vm.runsTopOfFile() {
		j.load, j.timer.TopLevel = vm.loads, true
	}
}

const jobsPerInstruction = 16

func (o *object) runTimer(timer *core.Timer, delay time.Duration) *job {
	j := o.addJob(lua.Nil)
	j.timer = timer
	j.sleep(delay)
	return j
}

func (t *tracer) Schedule(h *core.Header, timer *core.Timer) {
	j := t.vm.objectOf(h).runTimer(timer, max(timer.Due-h.Heap.Now(), 0))
	j.isInherited, j.load = true, 0
	if timer.TopLevel {
		j.load = earlierLoad
	}
}

// scheduleTimers starts the timers that were loaded, or left, while the heap had no VM.
func (vm *VM) scheduleTimers() {
	for h := range vm.heap.Unfreed {
		for _, timer := range h.Timers() {
			if h.Exists() && !timer.Stopped {
				vm.tracer.Schedule(h, timer)
			}
		}
	}
}

func (vm *VM) stopTimers(o *object, function string) {
	vm.state.Charge(len(o.jobs))
	for _, j := range o.jobs {
		if j.timer != nil && j.timer.Function == function {
			vm.irrevocably(j.end)
		}
	}
}

// fire calls the function of a timer that is due.
func (j *job) fire() error {
	vm, h, timer := j.vm(), j.owner.header, j.timer
	if timer.Stopped || !h.IsValid() {
		j.end()
		return nil
	}
	if h.Class.Functions[timer.Function] == nil {
		j.stall()
		return nil
	}
	j.isStalled = false
	if timer.Period > 0 && j.wake <= math.MaxInt64-timer.Period {
		j.wakeAt(j.wake + timer.Period) // it keeps its order, so this Advance may fire it again
	} else {
		j.end()
	}
	err := vm.protect(func(*lua.Thread) { vm.state.Call(vm.function(h.Class, timer.Function), j.owner.Value()) })
	if behind := vm.heap.Now() - j.wake; err != nil && !j.ended && behind >= 0 {
		j.wakeAt(j.wake + behind - behind%timer.Period) // catching up would only repeat the error
		j.wakeAt(j.wake + min(timer.Period, math.MaxInt64-j.wake))
	}
	return err
}

// stall keeps a timer due until a reload brings its function back, or its
// placeholder is saved and loaded where the class is known.
func (j *job) stall() {
	j.sleep(0)
	h := j.owner.header
	if j.isStalled || h.Class.Placeholder != nil {
		return
	}
	j.isStalled = true
	j.vm().onError(fmt.Errorf("script: a timer of %s waits for the function %s, which %s no longer has",
		h.Path(), text.Short(j.timer.Function), h.Class.Name))
}
