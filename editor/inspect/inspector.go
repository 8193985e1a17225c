package inspect

import (
	"errors"
	"sync"
	"time"

	"github.com/marrow/marrow/editor/undo"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/uobject"
)

// frameShare is what Poll spends on work that can wait.
const frameShare = 2 * time.Millisecond

var (
	errNotPolled = errors.New("the game is not calling Poll: it may be busy, or stopped in a debugger")
	errClosed    = errors.New("the inspector is closed")
)

// Inspector is an [net/http.Handler] that shows and edits one heap. Its requests
// wait for [Inspector.Poll], so the heap stays with the game's goroutine. One
// that no Poll takes within five seconds fails, and is never carried out.
//
// Poll, Ready and Close do nothing on a nil *Inspector, so a game needs no
// tests for whether it is on.
type Inspector struct {
	jobs     chan *job
	ready    chan struct{}
	closed   chan struct{}
	patience time.Duration // how long a request waits for Poll

	mu    sync.Mutex     // also keeps the collector out, if an object points here
	stops []func() error // one for each Listen

	// The rest belongs to the game's goroutine.
	heap        *uobject.Heap
	collector   *gc.Collector
	history     *undo.History
	ownsHistory bool
	ids         idTable
	samples     []sample
	loaded      map[objectID]*loadedAsset // by root
	overrides   overrideMemo
	cheap       time.Duration // what a question may cost that is asked at each refresh
	deadline    time.Time     // of the Poll under way
	changed     bool          // in the Poll under way
}

// New returns an inspector for heap. It charts collector's pauses, and records
// edits in history. With a nil collector there are no pauses to chart, and with
// a nil history it makes one of 100 steps at the first edit. If the heap has an
// asset store, now or later, the page lists, edits and saves its assets.
func New(heap *uobject.Heap, collector *gc.Collector, history *undo.History) *Inspector {
	if heap == nil {
		panic("inspect: New: the heap is nil")
	}
	return &Inspector{
		jobs: make(chan *job, 64), ready: make(chan struct{}, 1), closed: make(chan struct{}), patience: 5 * time.Second,
		heap: heap, collector: collector, history: history, ownsHistory: history == nil, ids: newIDTable(),
		loaded: map[objectID]*loadedAsset{}, cheap: frameShare,
	}
}

// Poll answers the requests that wait, and reports whether they may have
// changed the heap. It never waits itself, and spreads long work over calls.
//
// Call it on the heap's goroutine, where a collection would be safe: the page
// can edit, delete, collect, and load and save assets.
func (in *Inspector) Poll() (changed bool) {
	if in == nil || in.isClosed() {
		return false
	}
	now := time.Now()
	in.takeSample(now)
	in.deadline, in.changed = now.Add(frameShare), false
	select {
	case <-in.ready:
	default:
	}
	for len(in.jobs) > 0 {
		// The clock comes second, so that a slow machine still gets something done.
		j := <-in.jobs
		j.run()
		if in.outOfTime() {
			break
		}
	}
	if len(in.jobs) > 0 {
		in.wake()
	}
	return in.changed
}

// Ready returns a channel that receives when [Inspector.Poll] has work, for a
// game that blocks on input and has no frames.
func (in *Inspector) Ready() <-chan struct{} {
	if in == nil {
		return nil
	}
	return in.ready
}

// Close stops what [Inspector.Listen] began, refuses all further requests, lets go
// of the assets that it has open, and closes the history if it is its own. Call it on the heap's goroutine.
func (in *Inspector) Close() error {
	if in == nil || in.isClosed() {
		return nil
	}
	in.mu.Lock()
	defer in.mu.Unlock()
	close(in.closed)
	if in.ownsHistory && in.history != nil {
		in.history.Close()
	}
	for _, a := range in.loaded {
		a.close()
	}
	var errs []error
	for _, stop := range in.stops {
		errs = append(errs, stop())
	}
	return errors.Join(errs...)
}

func (in *Inspector) isClosed() bool {
	select {
	case <-in.closed:
		return true
	default:
		return false
	}
}

func (in *Inspector) outOfTime() bool { return time.Now().After(in.deadline) }

func (in *Inspector) wake() {
	select {
	case in.ready <- struct{}{}:
	default:
	}
}
