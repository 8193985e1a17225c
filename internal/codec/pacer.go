package codec

import (
	"errors"
	"math"
	"runtime"
	"sync"
	"time"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/wire"
)

// A Pacer keeps the steps of one load to their budgets.
//
// Work that can't be cut into items, such as a merge or one huge slice, runs as
// a coroutine: on a goroutine of its own, but only while Step waits for it, so
// it may use the heap. It calls Tick in its loops, which pauses it once the
// budget is spent. If the load ends meanwhile, the coroutine exits from there
// while the game runs. So no deferred call above a Tick may touch the heap.
//
// A nil Pacer is that of a load in one piece.
type Pacer struct {
	began  time.Time // of this step
	budget time.Duration

	// The clock is read after so many ticks or items, fewer if they are slow.
	stride, left int
	lastLook     time.Duration

	coroutine *coroutine
	mayPause  bool // the coroutine is running; see also holdPauses
	awaited   *job // by the coroutine
	opening   chain

	ended *signal
}

const (
	noBudget   time.Duration = math.MaxInt64
	maxStride                = 16
	slowStride               = 20 * time.Microsecond
)

// A signal is given once, from any goroutine.
type signal struct {
	given chan struct{}
	once  sync.Once
}

func (s *signal) give() { s.once.Do(func() { close(s.given) }) }

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// PacerOf returns the pacer of the load that the heap is working on, or nil.
func PacerOf(heap *core.Heap) *Pacer {
	if l, isRunning := heap.RunningLoad().(*Loading); isRunning {
		return l.pace
	}
	return nil
}

func (p *Pacer) beginStep(budget time.Duration) {
	p.began, p.budget, p.lastLook = time.Now(), budget, 0
	p.slowDown()
}

// slowDown is for when the next items may take far longer than the last.
func (p *Pacer) slowDown() { p.stride, p.left = 1, 1 }

// hasBudget reports whether this step may end before the load does.
func (p *Pacer) hasBudget() bool { return p != nil && p.budget != noBudget }

func (p *Pacer) remaining() time.Duration {
	if !p.hasBudget() {
		return noBudget
	}
	return max(p.budget-time.Since(p.began), 0)
}

// isLate reads the clock, and sets the next stride.
func (p *Pacer) isLate() bool {
	now := time.Since(p.began)
	if now-p.lastLook < slowStride {
		p.stride = min(2*p.stride, maxStride)
	} else {
		p.stride = 1
	}
	p.lastLook, p.left = now, p.stride
	return now >= p.budget
}

// Tick marks a point at which the game may run. It is cheap.
func (p *Pacer) Tick() {
	if p != nil && p.mayPause {
		p.tick()
	}
}

func (p *Pacer) tick() {
	p.left--
	if p.left <= 0 && p.isLate() {
		p.pause()
	}
}

// Aside runs work, which must use nothing of the heap's, beside the game. It returns when that is done.
func (p *Pacer) Aside(work func()) {
	if !p.hasBudget() || !p.mayPause {
		work()
		return
	}
	job := startJob(work)
	p.awaited = job
	p.pause()
	job.passOnPanic()
}

// asideAbove is the size in bytes from which copying or checking them is worth a goroutine.
const asideAbove = 64 << 10

// asideIf is Aside for work on so many bytes.
func (p *Pacer) asideIf(bytes int64, work func()) {
	if bytes > asideAbove {
		p.Aside(work)
	} else {
		work()
	}
}

// holdPauses is for work that the game must not interrupt, such as its own hooks. It returns the function that ends that.
func (p *Pacer) holdPauses() func() {
	if p == nil || !p.mayPause {
		return func() {}
	}
	p.mayPause = false
	return func() { p.mayPause = true }
}

// A job is a function that runs on another goroutine.
type job struct {
	done  chan struct{}
	cause any // of its panic
}

func startJob(work func()) *job {
	j := &job{done: make(chan struct{})}
	go func() {
		defer close(j.done)
		j.cause = wire.Failure{Err: errors.New("code that it called ended its goroutine")}
		defer func() {
			if cause := recover(); cause != nil {
				j.cause = cause
			}
		}()
		work()
		j.cause = nil
	}()
	return j
}

func (j *job) passOnPanic() {
	if j.cause != nil {
		panic(j.cause)
	}
}

const (
	// timerSlack is how late a timer may be.
	timerSlack = 2 * time.Millisecond
	// patience is how long a short step watches a job, so that a small file does not cost a frame.
	patience = 250 * time.Microsecond
)

// waitFor reports whether the job is done, or gets done within the budget.
func (p *Pacer) waitFor(j *job) bool {
	if runtime.GOARCH == "wasm" {
		runtime.Gosched() // there, the job runs only if it is let
	}
	switch remaining := p.remaining(); {
	case isClosed(j.done):
	case remaining == noBudget:
		<-j.done
	case remaining > timerSlack || runtime.GOARCH == "wasm": // where files are read only while all goroutines wait
		select {
		case <-j.done:
		case <-time.After(max(remaining-timerSlack, time.Millisecond)):
		}
	default:
		for began := time.Now(); !isClosed(j.done) && time.Since(began) < min(remaining, patience); {
		}
	}
	return isClosed(j.done)
}

type coroutine struct {
	*job
	resumed, paused chan struct{}
}

var errDropped = errors.New("it was dropped without Result or Cancel")

// start makes work the coroutine. It runs from the next resume.
func (p *Pacer) start(work func()) {
	c := &coroutine{resumed: make(chan struct{}), paused: make(chan struct{})}
	p.coroutine = c
	c.job = startJob(func() {
		p.awaitResume(c)
		work()
	})
}

// resume runs the coroutine until the budget is spent, and reports whether it has ended.
func (p *Pacer) resume() (done bool) {
	c := p.coroutine
	defer func() { p.mayPause = false }()
	for p.awaited == nil || p.waitFor(p.awaited) {
		p.awaited, p.mayPause = nil, true
		select {
		case c.resumed <- struct{}{}:
		case <-c.done:
			wire.Fail(errDropped)
		}
		select {
		case <-c.paused:
		case <-c.done:
			p.coroutine = nil
			c.passOnPanic()
			return true
		}
		if p.remaining() == 0 {
			break
		}
	}
	return false
}

func (p *Pacer) pause() {
	c := p.coroutine
	c.paused <- struct{}{}
	p.awaitResume(c)
}

func (p *Pacer) awaitResume(c *coroutine) {
	select {
	case <-c.resumed:
	case <-p.ended.given:
		runtime.Goexit()
	}
}
