package inspect

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/uobject/browse"
)

// job is work for the game's goroutine. Either that or the request claims it,
// so an edit that was reported as not made is never made later.
type job struct {
	work     func() error
	deadline time.Time
	claimed  atomic.Bool
	result   chan error
}

func (j *job) run() {
	if j.claimed.Swap(true) {
		return
	}
	// When a stopped process goes on, Poll may come before the request's timer.
	if time.Now().After(j.deadline) {
		j.result <- errNotPolled
		return
	}
	j.result <- catchPanic(j.work)
}

// catchPanic keeps a game's own marshaler, say, from ending the game.
func catchPanic(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return work()
}

// onGame runs work inside a Poll, and waits for it.
func (in *Inspector) onGame(ctx context.Context, work func() error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, in.patience, errNotPolled)
	defer cancel()
	deadline, _ := ctx.Deadline()
	j := &job{work: work, deadline: deadline, result: make(chan error, 1)}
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

// inTurns runs work inside Polls, though it is one long call: work calls pause
// often, which may wait for the next Poll. After an error from that, it must leave the heap alone.
//
// The game's goroutine waits while work runs on another. iter.Pull would do the same, but not for a game that locks its thread.
func (in *Inspector) inTurns(ctx context.Context, work func(pause func() error) error) error {
	resume, paused, result := make(chan error), make(chan struct{}), make(chan error, 1)
	pause := func() error {
		paused <- struct{}{}
		return <-resume
	}
	go func() {
		defer close(paused)
		err := <-resume
		if err == nil {
			err = catchPanic(func() error { return work(pause) })
		}
		result <- err
	}()
	turn := func(cause error) (more bool) {
		resume <- cause
		_, more = <-paused
		return more
	}
	cause := in.acrossFrames(ctx, func() bool { return turn(nil) })
	for more := cause != nil; more; {
		more = turn(cause)
	}
	return <-result
}

// stepSize is how many objects or keys go by between looks at the clock.
const stepSize = 512

// scan calls visit inside Polls for each object, until it returns false.
func (in *Inspector) scan(ctx context.Context, visit func(*uobject.Object) bool) error {
	from := 0
	return in.acrossFrames(ctx, func() bool {
		left := stepSize
		for position, obj := range browse.Scan(in.heap, from) {
			left--
			if left < 0 {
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
