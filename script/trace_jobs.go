package script

import (
	"math"
	"slices"
)

// An event can vanish unannounced, when Go or Lua assigns over the struct that
// has it. It can also move, into another object or an undo history. So each trace
// looks for a binding in its home, the object where it was last seen. One that is
// astray keeps its job until a search of the whole heap has not found it either.
//
// An event could slip past that search if the game ran meanwhile. So a mark
// over frames leaves it to the confirming pause.

// That search waits until it would cost no more than this many objects, and
// some more for each job that is astray.
const (
	freeSearch      = 4096
	searchPerAstray = 64
)

// fewJobs is the longest list that is pruned between two looks at the clock.
const fewJobs = 64

// costOfJob is the work of reading a job, in Lua values.
const costOfJob = 4

// A jobReader is the part of a trace that reads objects' jobs, a few at a time.
type jobReader struct {
	owners []*object // yet to be read
	owner  *object
	unread int // of its jobs. They are read from the end, since pruning moves them down.
	search eventSearch
	astray []*job
}

func (r *jobReader) isIdle() bool {
	return len(r.owners) == 0 && r.unread == 0 && len(r.search.pending) == 0
}

// readJobs queues what jobs hold, and notes those that are astray.
func (t *tracer) readJobs(work int) {
	r := &t.jobs
	for work = r.search.run(work); work > 0 && !r.isIdle(); work = r.search.run(work - costOfJob) {
		if r.unread > 0 {
			t.readJob()
			continue
		}
		last := len(r.owners) - 1
		r.owner, r.owners = r.owners[last], r.owners[:last]
		if len(r.owner.jobs) <= fewJobs || !t.overFrames {
			r.owner.pruneJobs()
		}
		r.unread = len(r.owner.jobs)
	}
}

// readJob reads the next job, unless a home of its events must be searched first.
func (t *tracer) readJob() {
	r, o := &t.jobs, t.jobs.owner
	r.unread = min(r.unread, len(o.jobs))
	if r.unread == 0 {
		return
	}
	j := o.jobs[r.unread-1]
	if t.beginHomeSearch(j) {
		return
	}
	if j.retire() && r.unread == len(o.jobs) {
		o.jobs = slices.Delete(o.jobs, r.unread-1, r.unread)
	}
	r.unread--
	t.vm.state.Tracer.Add(j.value)
	if j.isAstray() {
		r.astray = append(r.astray, j)
	}
}

// beginHomeSearch reports whether one of j's events has a home that this trace had yet to search.
func (t *tracer) beginHomeSearch(j *job) bool {
	for _, l := range j.links {
		if l.isUnfound() && l.home.searched != t.number && l.home.header.Heap != nil {
			l.home.searched, t.jobs.search.seen = t.number, nil
			t.jobs.search.begin(l.home.header)
			return true
		}
	}
	return false
}

// isUnfound reports whether the trace has yet to find a link that it looks for.
func (l *link) isUnfound() bool {
	return l.home != nil && l.found != l.job.vm().tracer.number && !l.home.header.IsOverwritten() && !l.isSpent()
}

func (j *job) isAstray() bool { return j.waitsOnlyFor((*link).isUnfound) }

// isWorthSearching is false during a load, whose rollback may bring an event back.
func (t *tracer) isWorthSearching(astray int) bool {
	return t.vm.loading == nil && t.vm.heap.Len() <= freeSearch+searchPerAstray*astray
}

func (t *tracer) MayHaveLostHandlers() bool {
	return len(t.jobs.astray) > 0 && t.isWorthSearching(len(t.jobs.astray))
}

// findAstray lists the jobs that are astray before a whole mark, so that it frees what they hold.
func (t *tracer) findAstray() (astray []*job) {
	for h := range t.vm.heap.Unfreed {
		o := luaSideOf(h)
		if o == nil || !h.Exists() {
			continue
		}
		for _, j := range o.jobs {
			for t.beginHomeSearch(j) {
				t.jobs.search.run(math.MaxInt)
			}
			if j.isAstray() {
				astray = append(astray, j)
			}
		}
	}
	return astray
}

// forgetLostJobs lets go of the jobs whose events are gone. They are not ended,
// since Go may hold such an event where the collector can't see it, and it still calls them.
func (vm *VM) forgetLostJobs(astray []*job) {
	if len(astray) == 0 {
		return
	}
	vm.searchEverywhere()
	pruned := map[*object]bool{}
	for _, j := range astray {
		if !pruned[j.owner] {
			pruned[j.owner] = true
			j.owner.jobs = slices.DeleteFunc(j.owner.jobs, (*job).isAstray)
		}
	}
}
