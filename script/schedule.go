package script

import (
	"container/heap"
	"errors"
	"time"

	"github.com/marrow/marrow/internal/core"
)

// Advance moves game time on, wakes the tasks whose wait is over, and fires the
// timers that are due, earliest first. A task wakes at most once, but a timer
// fires for each period that has passed. Each has a budget of its own. One that
// fails does not stop the others; the result joins their errors.
func (vm *VM) Advance(elapsed time.Duration) error {
	if vm.closed() {
		return errClosed
	}
	if elapsed < 0 {
		return errors.New("script: game time can't go back")
	}
	vm.heap.Advance(elapsed)
	var errs []error
	now, last := vm.heap.Now(), vm.waits
	for len(vm.schedule) > 0 && vm.schedule[0].wake <= now && vm.schedule[0].order <= last {
		if err := vm.schedule[0].wakeUp(); err != nil {
			errs = append(errs, err)
		}
	}
	return errors.Join(errs...)
}

func (j *job) wakeUp() error {
	switch {
	case j.owner.header.Flags&core.Suspended != 0:
		j.sleep(0) // an undo may bring its owner back
		return nil
	case j.owner.header.IsValid() && j.owner.header.IsHidden():
		j.sleep(0) // until its load is done
		return nil
	case j.timer != nil:
		return j.fire()
	case j.awaited != nil:
		return j.pollLoad()
	}
	return j.timeOut()
}

// sleep has j wake after d, and in a later Advance than any that is running.
func (j *job) sleep(d time.Duration) {
	vm := j.vm()
	vm.waits++
	j.order = vm.waits
	j.wakeAt(vm.heap.After(d))
}

func (j *job) wakeAt(when time.Duration) {
	j.wake = when
	if j.timer != nil {
		j.timer.Due = when
	}
	if j.slot > 0 {
		heap.Fix(&j.vm().schedule, j.slot-1)
	} else {
		heap.Push(&j.vm().schedule, j)
	}
}

// A schedule is the jobs that wait for a time, as a heap.
type schedule []*job

func (s schedule) Len() int { return len(s) }

func (s schedule) Less(i, j int) bool {
	return s[i].wake < s[j].wake || s[i].wake == s[j].wake && s[i].order < s[j].order
}

func (s schedule) Swap(i, j int) {
	s[i], s[j] = s[j], s[i]
	s[i].slot, s[j].slot = i+1, j+1
}

func (s *schedule) Push(j any) {
	*s = append(*s, j.(*job))
	j.(*job).slot = len(*s)
}

func (s *schedule) Pop() any {
	last := len(*s) - 1
	j := (*s)[last]
	j.slot, (*s)[last], *s = 0, nil, (*s)[:last]
	return j
}
