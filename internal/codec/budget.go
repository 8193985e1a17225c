package codec

import (
	"slices"

	"github.com/marrow/marrow/internal/wire"
)

// affordDefaults refuses, before any object is made, a file whose own defaults would pass the budget.
func (d *decoder) affordDefaults() {
	if d.layout != nil {
		return
	}
	fits := func(need float64) bool { return need <= float64(d.Limits.Memory-d.Spent()) }
	if fits(d.costOfDefaults()) {
		return
	}
	// That was a quick upper bound. A load that would fit must not be refused for it.
	d.remeasureDefaults()
	if !fits(d.costOfDefaults() - d.costOfOverridden()) {
		wire.Fail(wire.TooCostly(d.Limits.Memory))
	}
}

// costOfDefaults supposes that no object has values of its own. It is a float since a file could overflow an integer.
func (d *decoder) costOfDefaults() (cost float64) {
	for _, c := range d.classes {
		for _, tag := range d.replays(c) {
			cost += float64(c.props[tag].cost) * float64(c.objects)
		}
	}
	return cost
}

// remeasureDefaults reads each default again, since the first time paid for plans and counters too.
func (d *decoder) remeasureDefaults() {
	d.quiet = true
	for _, c := range d.classes {
		d.holder = c.oldDefaults
		for _, tag := range d.replays(c) {
			p, spent := &c.props[tag], d.Spent()
			d.readDefault(c.stored.Props[tag], p.plan, p.field.Of(c.oldDefaults))
			p.cost = d.Spent() - spent
		}
	}
	d.quiet, d.holder, d.structHooks = false, nil, nil
}

// costOfOverridden returns what of costOfDefaults is not spent, since the objects have values of their own.
func (d *decoder) costOfOverridden() (cost float64) {
	start := d.Cursor
	for _, row := range d.Table {
		d.load.pace.Tick()
		c := d.classes[row.Class]
		for pairs, last := d.Pairs(), -1; pairs > 0; pairs-- {
			tag := d.Tag(last, len(c.props))
			if _, replayed := slices.BinarySearch(d.replays(c), tag); replayed {
				cost += float64(c.props[tag].cost)
			}
			last = max(last, tag)
			d.Skip()
		}
	}
	d.Cursor = start
	return cost
}
