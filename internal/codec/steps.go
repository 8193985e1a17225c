package codec

import (
	"errors"
	"io"
	"runtime"
	"time"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/wire"
)

// A Handle is a load over frames, as the game holds it. R is serialize.Report,
// and serialize.Loading is declared as a Handle, so either converts to the other.
//
// The heap holds the load but not its handle, so Go can tell when that is dropped.
type Handle[R any] struct {
	_       core.Private
	loading *Loading
	publish func(*Report, error) (*R, error)
}

// OverFrames makes l, which has not begun, a load that goes on in steps. publish words its outcome.
func OverFrames[R any](l *Loading, publish func(*Report, error) (*R, error)) *Handle[R] {
	h := &Handle[R]{loading: l, publish: publish}
	if l.done {
		return h
	}
	for _, other := range l.heap.Pending() {
		if other := other.Work.(*Loading); isClosed(other.pace.ended.given) {
			other.Cancel()
		}
	}
	l.pace = &Pacer{ended: &signal{given: make(chan struct{})}}
	l.beginHold()
	l.hold.Leave()
	l.pending = l.hold.BeginPending(l)
	if l.input != nil {
		l.input.begin(l.config, l.pace.ended)
	}
	runtime.AddCleanup(h, (*signal).give, l.pace.ended)
	return h
}

// Failed returns a load that has failed before it began.
func Failed(err error) *Loading { return &Loading{done: true, err: err, progress: 1} }

// Step works for about that long, and reports whether the load is done.
func (h *Handle[R]) Step(budget time.Duration) (done bool) {
	defer runtime.KeepAlive(h)
	return h.loading.step(budget)
}

// Progress returns how far the load has come, from 0 to 1.
func (h *Handle[R]) Progress() float64 { return h.loading.progress }

// Result finishes the load, and lets go of its objects.
func (h *Handle[R]) Result() (*core.Header, *R, error) {
	l := h.loading
	if !h.Step(noBudget) {
		report, err := h.publish(nil, errors.New("one of its own hooks asked for its result"))
		return nil, report, err
	}
	l.release()
	if l.root != nil && !l.root.Exists() { // since the load was done
		l.root, l.err = nil, l.root.CheckAlive()
	}
	report, err := h.publish(l.report, l.err)
	return l.root, report, err
}

// Cancel is [Loading.Cancel].
func (h *Handle[R]) Cancel() { h.loading.Cancel() }

var errCancelled = errors.New("it was cancelled")

// Cancel destroys the objects of a load that is not done, and lets go of those of one that is.
func (l *Loading) Cancel() {
	switch {
	case l.running: // its hook must return first
		l.cancelled = true
	case l.done:
		l.release()
	default:
		l.fail(errCancelled)
	}
}

func (l *Loading) step(budget time.Duration) (done bool) {
	if l.done || l.running {
		return l.done
	}
	l.work(budget)
	if l.isReady() {
		l.succeed()
	}
	if !l.done {
		l.progress = max(l.progress, l.measureProgress())
	}
	return l.done
}

// isReady reports whether all that is left is to show the objects.
func (l *Loading) isReady() bool { return !l.done && l.phase == len(phases) }

// work goes on with the phases, with the load's objects visible meanwhile.
func (l *Loading) work(budget time.Duration) {
	l.pace.beginStep(budget)
	if l.input != nil && !l.pace.waitFor(l.input.job) {
		return
	}
	l.pending.Enter()
	l.advance(l.pending.Leave)
}

// Hurry is for [core.PendingWork].
func (l *Loading) Hurry() {
	hasBegun := l.start == nil || l.pace.coroutine != nil
	if hasBegun {
		l.lend(noBudget)
	}
}

// lend works on the load for another that needs its assets, and reports whether that need wait no more.
func (l *Loading) lend(budget time.Duration) bool {
	if l.done || l.running {
		return true
	}
	l.work(budget)
	if l.isReady() {
		l.pending.ShowAssets()
	}
	return l.done || l.isReady()
}

// checkBetweenSteps fails if the game has taken away what the load needs.
func (l *Loading) checkBetweenSteps() {
	if err := l.heap.CanHold(l.outer); err != nil {
		wire.Fail(err)
	}
	if l.assets != nil && l.heap.Assets != core.Assets(l.assets) && l.phase <= claimPhase {
		wire.Fail(errors.New("the asset store was closed"))
	}
	if l.hold.IsOutdated() {
		wire.Fail(errors.New("it began during a reload of scripts, which then failed"))
	}
}

// awaitAssets works on the loads that are making assets which this one needs, and reports whether none is left.
// A load waits only before it has claimed any asset, so no two wait for each other.
func (l *Loading) awaitAssets() bool {
	for p := l.awaited(); p != nil; p = l.awaited() {
		if !p.Work.(*Loading).lend(l.pace.remaining()) {
			return false
		}
	}
	return true
}

func (l *Loading) awaited() *core.Pending {
	for _, path := range l.assetPaths() {
		if p := l.heap.LoaderOf(path); p != nil {
			return p
		}
	}
	return nil
}

func (l *Loading) assetPaths() (paths []string) {
	if l.asset != "" {
		paths = append(paths, l.asset)
	}
	for _, d := range l.files {
		if d.importedFrom != "" {
			paths = append(paths, d.assetPath)
		}
	}
	return paths
}

// takeLoaded makes the result the asset that was asked for, if the heap has it by now.
func (l *Loading) takeLoaded() bool {
	if l.asset == "" {
		return false
	}
	root := l.heap.Child(nil, l.asset)
	if root == nil {
		return false
	}
	l.start, l.files, l.phase = nil, nil, len(phases)
	checkLoaded(root, l.want)
	l.hold.Keep(root)
	l.root, l.report = root, &Report{}
	return true
}

// An input is a file that another goroutine reads and checks.
type input struct {
	*job
	reader io.Reader
	size   int64

	file *wire.File
	err  error
}

// BeginReading is [Load] of what r holds, for [OverFrames]. size is how much that is likely to be.
func BeginReading(r io.Reader, size int64, req Request) *Loading {
	l := newLoading(req)
	in := &input{reader: r, size: size}
	l.input = in
	l.start = func() {
		in.passOnPanic()
		if in.err != nil {
			wire.Fail(in.err)
		}
		l.addFile(in.file, nil, l.config, "", "")
		checkRoot(l.files[0].row(0).class, l.want)
	}
	return l
}

func (in *input) begin(cfg *Config, ended *signal) {
	limits, program := cfg.Limits, cfg.Stamp()
	in.job = startJob(func() {
		data, err := wire.ReadAll(cancellableReader{in.reader, ended}, in.size, limits)
		if err == nil {
			in.file, err = openWith(nil, data, limits, program)
		}
		in.err = err
	})
}

// A cancellableReader also keeps ReadAll from borrowing the memory of a bytes.Reader, which the game may reuse.
type cancellableReader struct {
	io.Reader
	ended *signal
}

func (r cancellableReader) Read(buffer []byte) (int, error) {
	if isClosed(r.ended.given) {
		return 0, errCancelled
	}
	// Go can't interrupt one copy, and a long one would hold up its collector and so the game.
	return r.Reader.Read(buffer[:min(len(buffer), 256<<10)])
}
