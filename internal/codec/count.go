package codec

import (
	"fmt"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/wire"
)

// A scope is the property or field being loaded, of the innermost object or
// struct that has a hook. That hook can still claim what was lost of it.
type scope struct {
	hook  *hookReader
	index int
}

func (s scope) isClaimed() bool {
	for ; s.hook != nil; s = s.hook.within {
		if slices.Contains(s.hook.claimed, s.index) {
			return true
		}
	}
	return false
}

type pendingCount struct {
	counter *counter
	holder  *core.Header
	scope   scope
}

func (d *decoder) counter(e Entry) *counter {
	d.Charge(int64(512 + len(e.Field) + len(e.Detail)))
	return d.tally.counter(e)
}

func (d *decoder) added(at site) *counter {
	return d.counter(Entry{Change: Added, Class: at.class, Field: at.field, Detail: "it has its default"})
}

func (d *decoder) removed(at site, stored *wire.Type) *counter {
	return d.counter(Entry{Change: Removed, Class: at.class, Field: at.field, Detail: fmt.Sprintf("the saved %s was skipped", stored)})
}

// lose counts a value that p could not take. why is called for the first only.
func (d *decoder) lose(p *plan, why func() string) {
	if p.lost == nil {
		p.lost = d.counter(Entry{Change: Lost, Class: p.site.class, Field: p.site.field})
	}
	if p.lost.Detail == "" && !d.quiet {
		p.lost.Detail = why()
	}
	d.count(p.lost)
}

func (d *decoder) count(c *counter) {
	d.noted++
	if c.Change.IsLoss() {
		d.losses++
	}
	switch next := (pendingCount{c, d.holder, d.scope}); {
	case d.quiet:
	case d.scope.hook == nil || c.Change == Added || c.Change == Placeholder:
		c.add(d.holder)
	case len(d.pending) == 0 || d.pending[len(d.pending)-1] != next:
		d.Charge(int64(64 + d.Depth))
		d.pending = append(d.pending, next)
	}
}

// countPending counts a change, unless a hook has claimed it.
func (d *decoder) countPending(i int) {
	if p := d.pending[i]; !p.scope.isClaimed() {
		p.counter.add(p.holder)
	}
}
