package codec

import (
	"errors"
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
	// then, if set, runs once, after the last file.
	then func(*Loading)
}

// phases is a load, in order. It is filled in init because hooks lead back to it.
var phases []phase

func init() {
	objects := func(d *decoder) int { return len(d.objects) }
	phases = []phase{
		once((*decoder).openImports),
		once((*decoder).affordDefaults),
		{items: one, run: (*decoder).beginObjects, hook: "PostInit"},
		{items: objects, run: (*decoder).allocate, hook: "PostInit"},
		once((*decoder).endObjects),
		{items: func(d *decoder) int { return len(d.families) }, run: (*decoder).findSpareParts},
		{items: (*decoder).importCount, run: (*decoder).resolveImport},
		{items: (*decoder).textRows, run: (*decoder).noteSetByPostInit},
		{items: objects, run: (*decoder).fill},
		once((*decoder).endRecords),
		{items: func(d *decoder) int { return len(d.structHooks) }, run: func(d *decoder, i int) { d.structHooks[i].run() }},
		{items: func(d *decoder) int { return len(d.objectHooks) }, run: func(d *decoder, i int) { d.objectHooks[i].run() }},
		{items: func(d *decoder) int { return len(d.pending) }, run: (*decoder).countPending},
		{items: (*decoder).textRows, run: (*decoder).keepUnnamedDefaults},
		{items: func(d *decoder) int { return len(d.unfinished) }, run: (*decoder).givePending},
		{items: func(d *decoder) int { return len(d.inheritors) }, run: (*decoder).inherit},
		{items: func(d *decoder) int { return len(d.families) }, run: (*decoder).dropSpareParts, then: (*Loading).judge},
		{items: (*decoder).postLoads, run: (*decoder).postLoad, hook: "PostLoad", backwards: true},
		{items: (*decoder).digests, run: (*decoder).digest, then: (*Loading).succeed},
	}
}

func one(*decoder) int { return 1 }

func once(run func(*decoder)) phase {
	return phase{items: one, run: func(d *decoder, _ int) { run(d) }}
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

func (l *Loading) runPhases(items int) (err error) {
	defer wire.Catch(&err)
	if l.start != nil {
		l.start()
		l.start = nil
	}
	for items > 0 && l.phase < len(phases) {
		p, d := &phases[l.phase], l.current()
		switch {
		case d == nil:
			if p.then != nil {
				p.then(l)
			}
			l.phase, l.file = l.phase+1, 0
		case d.skipped || l.item >= p.items(d):
			l.file, l.item, d.holder = l.file+1, 0, nil
		default:
			n := min(items, p.items(d)-l.item)
			p.runItems(d, l.item, l.item+n)
			l.item, items = l.item+n, items-n
		}
	}
	return nil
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

func (l *Loading) succeed() {
	l.done = true
	if l.rewrite == nil {
		l.root = l.files[0].objects[0]
		if !l.root.IsValid() {
			wire.Fail(errors.New("a hook destroyed the root"))
		}
	}
	for _, d := range l.files {
		if d.layout != nil {
			d.putBack()
		}
	}
	l.files = nil
}
