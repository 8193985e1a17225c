package codec

import (
	"fmt"

	"github.com/marrow/marrow/internal/wire"
)

// A phase is a loop over some items of each file of a load.
type phase struct {
	items func(*decoder) int
	run   func(d *decoder, item int)
	// hook names the users' code that it calls, whose panics become errors.
	hook string
	// backwards takes the last file first.
	backwards bool
	// pauses is set if it runs as the pacer's coroutine, since one item may be long.
	pauses bool
	// weight is its share of a usual load's time, for progress.
	weight float64
	// then, if set, runs once, after the last file.
	then func(*Loading)
}

// phases is a load, in order. It is filled in init because hooks lead back to it.
var phases []phase

func init() {
	objects := func(d *decoder) int { return len(d.objects) }
	phases = []phase{
		pausing((*decoder).openImports),
		pausing((*decoder).affordDefaults),
		{items: one, run: (*decoder).beginObjects, hook: "PostInit"},
		{items: objects, run: (*decoder).allocate, hook: "PostInit", weight: 0.4},
		pausing((*decoder).endObjects),
		{items: func(d *decoder) int { return len(d.families) }, run: (*decoder).findSpareParts},
		{items: (*decoder).importCount, run: (*decoder).resolveImport},
		{items: (*decoder).textRows, run: (*decoder).noteSetByPostInit},
		{items: objects, run: (*decoder).fill, pauses: true, weight: 0.4},
		once((*decoder).endRecords),
		{items: (*decoder).filledNodes, run: (*decoder).noteImage},
		{items: func(d *decoder) int { return len(d.structHooks) }, run: func(d *decoder, i int) { d.structHooks[i].run() }},
		{items: func(d *decoder) int { return len(d.objectHooks) }, run: func(d *decoder, i int) { d.objectHooks[i].run() }, weight: 0.09},
		{items: func(d *decoder) int { return len(d.pending) }, run: (*decoder).countPending},
		{items: (*decoder).textRows, run: (*decoder).keepUnnamedDefaults},
		{items: func(d *decoder) int { return len(d.unfinished) }, run: (*decoder).givePending},
		{items: func(d *decoder) int { return len(d.inheritors) }, run: (*decoder).inherit},
		{items: func(d *decoder) int { return len(d.families) }, run: (*decoder).dropSpareParts, then: (*Loading).judge},
		{items: (*decoder).postLoads, run: (*decoder).postLoad, hook: "PostLoad", backwards: true, weight: 0.1},
		{items: (*decoder).digests, run: (*decoder).digest},
	}
}

// claimPhase is the first that makes objects. Before it, the load waits for others, and claims its assets.
const claimPhase = 2

func one(*decoder) int { return 1 }

func once(run func(*decoder)) phase {
	return phase{items: one, run: func(d *decoder, _ int) { run(d) }}
}

func pausing(run func(*decoder)) phase {
	p := once(run)
	p.pauses = true
	return p
}

// current returns the file that the load has come to, if it is at one.
func (l *Loading) current() *decoder {
	switch {
	case l.start != nil || l.phase == len(phases) || l.file >= len(l.files):
		return nil
	case phases[l.phase].backwards:
		return l.files[len(l.files)-1-l.file]
	}
	return l.files[l.file]
}

// runPhases goes on until the load is ready, or the step's budget is spent.
func (l *Loading) runPhases() (err error) {
	defer wire.Catch(&err)
	l.checkBetweenSteps()
	for l.phase < len(phases) && l.runNext() && !l.cancelled {
	}
	if l.cancelled {
		return errCancelled
	}
	if l.isReady() {
		l.hold.Unpin() // the digests have pinned classes again
	}
	return nil
}

// runNext does the next piece of work, and reports whether there is time for more.
func (l *Loading) runNext() bool {
	if l.pace != nil && l.pace.coroutine != nil {
		return l.pace.resume() && l.pace.remaining() > 0
	}
	if l.start != nil {
		return l.runStart()
	}
	if l.phase == claimPhase && !l.hasClaimed {
		return l.claim()
	}
	switch p, d := &phases[l.phase], l.current(); {
	case d == nil:
		l.endPhase(p)
	case d.skipped || l.item >= p.items(d):
		l.file, l.item, d.holder = l.file+1, 0, nil
	case !l.pace.hasBudget():
		end := p.items(d)
		p.runItems(d, l.item, end)
		l.item = end
	case p.pauses:
		l.pace.start(func() { l.runPausing(p, d) })
	default:
		end := min(l.item+l.pace.stride, p.items(d))
		p.runItems(d, l.item, end)
		l.item = end
		return !l.pace.isLate()
	}
	return true
}

func (l *Loading) runStart() bool {
	if !l.awaitAssets() {
		return false
	}
	start := func() {
		l.start()
		l.start = nil
	}
	switch {
	case l.takeLoaded():
	case l.pace.hasBudget():
		l.pace.start(start)
	default:
		start()
	}
	return true
}

// claim makes the assets in the load's files its own to make, once no other load is making any of them.
func (l *Loading) claim() bool {
	if !l.awaitAssets() {
		return false
	}
	l.hasClaimed = true
	if l.takeLoaded() || l.pending == nil {
		return true
	}
	for _, path := range l.assetPaths() {
		l.pending.Claim(path)
		if loaded := l.heap.Child(nil, path); loaded != nil {
			l.hold.Keep(loaded)
		}
	}
	return true
}

func (l *Loading) runPausing(p *phase, d *decoder) {
	for l.item < p.items(d) {
		p.run(d, l.item)
		l.item++
		l.pace.Tick()
	}
}

func (l *Loading) endPhase(p *phase) {
	if p.then != nil {
		p.then(l)
	}
	l.phase, l.file = l.phase+1, 0
	if l.pace != nil {
		l.pace.slowDown()
	}
}

// measureProgress is below 1.
func (l *Loading) measureProgress() (progress float64) {
	for _, p := range phases[:l.phase] {
		progress += p.weight
	}
	if l.current() == nil {
		return progress
	}
	p, done, all := &phases[l.phase], l.item, 1
	for i, d := range l.files {
		if p.backwards {
			i = len(l.files) - 1 - i
		}
		if i < l.file {
			done += p.items(d)
		}
		all += p.items(d)
	}
	return progress + p.weight*float64(done)/float64(all)
}

func (p *phase) runItems(d *decoder, from, to int) {
	if p.hook != "" {
		defer guard(p.hook)
	}
	for item := from; item < to; item++ {
		p.run(d, item)
	}
}

// judge makes the report, and is the last point at which a load can be refused for it.
func (l *Loading) judge() {
	for _, d := range l.files {
		if d.layout != nil && len(d.tally) > 0 && !l.config.OwnReport {
			l.needTally().addAll(d.tally.report().Entries)
		}
	}
	l.report = l.tally.report()
	if losses := l.report.Losses(); l.config.Strict && len(losses) > 0 {
		wire.Fail(fmt.Errorf("%w:\n%s", ErrWouldLoseData, lines(losses)))
	}
	if l.rewrite != nil {
		l.rewrite.commit()
	}
	l.hold.Unpin() // no plan is followed from here on
}
