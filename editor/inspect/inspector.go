package inspect

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/marrow/marrow/editor/undo"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/uobject/browse"
)

const (
	frameShare = 2 * time.Millisecond // what Poll spends on work that can wait
	undoSteps  = 100                  // in a history of the inspector's own
)

var (
	errNotPolled = errors.New("the game is not calling Poll: it may be busy, or stopped in a debugger")
	errClosed    = errors.New("the inspector is closed")
)

// Inspector is an [http.Handler] that shows and edits one heap. Its requests
// wait for [Inspector.Poll], so the heap stays with the game's goroutine.
//
// Poll, Ready and Close do nothing on a nil *Inspector, so a game needs no
// tests for whether it is on.
type Inspector struct {
	jobs     chan *job
	ready    chan struct{}
	closed   chan struct{}
	patience time.Duration // how long a request waits for Poll

	mu      sync.Mutex // also keeps the collector out, if an object points here
	servers []*http.Server

	// The rest belongs to the game's goroutine.
	heap        *uobject.Heap
	collector   *gc.Collector
	history     *undo.History
	ownsHistory bool
	ids         idTable
	samples     []sample
	deadline    time.Time // of the Poll under way
	changed     bool      // in the Poll under way
}

// New returns an inspector for heap. It charts collector's pauses, and records
// edits in history. With a nil collector there are no pauses to chart, and with
// a nil history it keeps one of its own.
func New(heap *uobject.Heap, collector *gc.Collector, history *undo.History) *Inspector {
	if heap == nil {
		panic("inspect: New: the heap is nil")
	}
	return &Inspector{
		jobs: make(chan *job, 64), ready: make(chan struct{}, 1), closed: make(chan struct{}), patience: 5 * time.Second,
		heap: heap, collector: collector, history: history, ownsHistory: history == nil, ids: newIDTable(),
	}
}

// steps returns the history. Its own is made at the first edit, since a history
// is an object, and only looking must leave the heap as it was.
func (in *Inspector) steps() *undo.History {
	if in.history == nil {
		in.history = undo.New(in.heap, undoSteps)
	}
	return in.history
}

// Poll answers the requests that wait, and reports whether they may have
// changed the heap. It never waits itself, and spreads long work over calls.
//
// Call it on the heap's goroutine, where a collection would be safe: the page
// can edit, delete and collect.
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
		if (<-in.jobs).run(); in.outOfTime() {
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

// Close stops what [Inspector.Listen] began, refuses all further requests, and
// closes the history if it is the inspector's own. Call it on the heap's goroutine.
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
	var errs []error
	for _, server := range in.servers {
		errs = append(errs, server.Close())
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

// job is work for the game's goroutine. Either that or the request claims it,
// so an edit that was reported as not made is never made later.
type job struct {
	work    func() error
	claimed atomic.Bool
	result  chan error
}

func (j *job) run() {
	if j.claimed.Swap(true) {
		return
	}
	defer func() { // a game's own marshaler, say, must not end the game
		if cause := recover(); cause != nil {
			j.result <- fmt.Errorf("panic: %v", cause)
		}
	}()
	j.result <- j.work()
}

// onGame runs work inside a Poll, and waits for it.
func (in *Inspector) onGame(ctx context.Context, work func() error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, in.patience, errNotPolled)
	defer cancel()
	j := &job{work: work, result: make(chan error, 1)}
	for queue := in.jobs; ; {
		var cause error
		select {
		case queue <- j:
			queue = nil
			in.wake()
			continue
		case err := <-j.result:
			return err
		case <-ctx.Done():
			cause = context.Cause(ctx)
		case <-in.closed:
			cause = errClosed
		}
		if j.claimed.Swap(true) {
			return <-j.result
		}
		return cause
	}
}

// acrossFrames calls step inside Polls until it returns false.
func (in *Inspector) acrossFrames(ctx context.Context, step func() (more bool)) (err error) {
	for more := true; more && err == nil; {
		err = in.onGame(ctx, func() error {
			for more = step(); more && !in.outOfTime(); {
				more = step()
			}
			return nil
		})
	}
	return err
}

// stepSize is how many objects or keys go by between looks at the clock.
const stepSize = 512

// scan calls visit inside Polls for each object, until it returns false.
func (in *Inspector) scan(ctx context.Context, visit func(*uobject.Object) bool) error {
	from := 0
	return in.acrossFrames(ctx, func() bool {
		left := stepSize
		for position, obj := range browse.Scan(in.heap, from) {
			if left--; left < 0 {
				from = position
				return true
			}
			if !visit(obj) {
				break
			}
		}
		return false
	})
}
