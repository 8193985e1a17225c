package script

import "github.com/marrow/marrow/internal/core"

// successors is where a load has made jobs. Those that earlier loads made in the
// same places end if it succeeds, or each reload would add one more.
type successors struct {
	started   map[*object]map[string]bool // by a timer's function, or "" for tasks
	listeners map[*core.Event]map[*object]bool
}

// runsTopOfFile reports whether the running code will run again in the next load.
// A hook will not, since it runs once for its object.
func (vm *VM) runsTopOfFile() bool { return vm.loading != nil && vm.hook == 0 }

// jobLoad is the load that a new job belongs to, or 0 if no later load is to replace it.
func (vm *VM) jobLoad() int {
	if !vm.runsTopOfFile() {
		return 0
	}
	return vm.loads
}

// earlierLoad is the load of a timer that the top of a file started before it was saved or copied.
const earlierLoad = -1

func addTo[K, V comparable](sets *map[K]map[V]bool, key K, value V) {
	if *sets == nil {
		*sets = map[K]map[V]bool{}
	}
	if (*sets)[key] == nil {
		(*sets)[key] = map[V]bool{}
	}
	(*sets)[key][value] = true
}

func (s *successors) addTask(owner *object)                      { addTo(&s.started, owner, "") }
func (s *successors) addTimer(owner *object, function string)    { addTo(&s.started, owner, function) }
func (s *successors) addHandler(e *core.Event, listener *object) { addTo(&s.listeners, e, listener) }

func (s *successors) endPredecessors(load int) {
	for owner, started := range s.started {
		for _, j := range owner.jobs {
			hasSuccessor := j.thread != nil && started[""] || j.timer != nil && started[j.timer.Function]
			if hasSuccessor && j.isFromLoadBefore(load) {
				j.end()
			}
		}
	}
	for e, listeners := range s.listeners {
		for _, b := range e.Bindings {
			l, isOurs := b.Handler.(*link)
			if isOurs && l.job.isHandler() && listeners[l.job.owner] && l.job.isFromLoadBefore(load) {
				l.job.end()
			}
		}
	}
}

func (j *job) isFromLoadBefore(load int) bool { return j.load != 0 && j.load < load }
