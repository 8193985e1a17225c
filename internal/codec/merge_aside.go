package codec

import (
	"math"

	"github.com/marrow/marrow/internal/override"
	"github.com/marrow/marrow/internal/wire"
)

// A level's root has a list of all its actors, so one merge can outlast a step.
// Values share nothing with the heap, so a large one is merged beside the game.

// largeRecord is the size in bytes from which that is worth it. Its values take fifty times as much.
const largeRecord = 2 << 10

func (a *assembly) isWorthAside(n node) bool {
	return len(n.record) > largeRecord && a.pace.hasBudget()
}

// valuesOf is the library's, but has a reader of its own for a large record.
func (a *assembly) valuesOf(n node) override.Record {
	if !a.isWorthAside(n) {
		return a.lib.valuesOf(n)
	}
	return a.largeValuesOf(n)
}

func (a *assembly) largeValuesOf(n node) (values override.Record) {
	c, reader := n.form.classCodec, &wire.File{}
	reader.Follow(a.lib.tables, wire.Limits{Memory: math.MaxInt64, Nesting: math.MaxInt})
	reader.Cursor = wire.CursorAt(n.record)
	defaults, props := a.lib.defaultsOf(c), c.entry.Props
	a.pace.Aside(func() { values = overDefaults(defaults, reader.Record(props), n.target) })
	return values
}

// mergeValues is merge, beside the game if that is worth it.
func (a *assembly) mergeValues(today node, c change) (override.Record, []string) {
	values := a.valuesOf(today)
	if c.isLarge || a.isWorthAside(today) {
		if merged, pins, isDone := a.mergeAside(values, c); isDone {
			return merged, pins
		}
	}
	return a.merge(a.lib.rules(c.pins), values, c)
}

// mergeAside gives up if a path needs a map's key that only the library can spell.
func (a *assembly) mergeAside(values override.Record, c change) (merged override.Record, pins []string, isDone bool) {
	needsKeys := false
	rules := &override.Rules{Pins: c.pins, Key: func(key *wire.Value) string {
		step, isPlain := plainKeyStep(key)
		needsKeys = needsKeys || !isPlain
		return step
	}}
	a.pace.Aside(func() { merged, pins = a.merge(rules, values, c) })
	return merged, pins, !needsKeys
}
