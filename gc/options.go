package gc

import (
	"errors"
	"fmt"
)

// Option is a setting for [New].
type Option struct{ apply func(*Collector) }

// Pace makes [Collector.Step] begin a collection once the objects made and
// destroyed since the last one number growth times those that survived it, and
// at least floor. The default is Pace(0.5, 1024). It panics on a negative value.
func Pace(growth float64, floor int) Option {
	if !(growth >= 0) || floor < 0 {
		panic(fmt.Errorf("gc: Pace(%v, %d): both must be 0 or more", growth, floor))
	}
	return Option{func(c *Collector) { c.growth, c.floor = growth, floor }}
}

// Manual makes [Collector.Step] begin a collection only after
// [Collector.Request], for a game that chooses when it can afford the mark.
func Manual() Option { return Option{func(c *Collector) { c.manual = true }} }

// Incremental spreads the mark over frames too, so that [Collector.Step] keeps to its budget.
//
// A game that destroys what it kills then never pauses. Objects that were only
// dropped die in one short pause, once there are enough of them, or after
// [Collector.Request] or a removed root. No reachable object ever dies. The
// price is that a reference to a destroyed object which the game copies during
// a mark may last until the next one.
func Incremental() Option { return Option{func(c *Collector) { c.incremental = true }} }

// Serial does nothing, since a mark always stays on the calling goroutine.
func Serial() Option { return Option{} }

// Stress makes every [Collector.Step] a whole collection, and runs [Check]
// before each. An object that is kept only where the collector can't see then
// dies in the first frame, and not once in a while. It is for tests.
//
// With [Incremental], one collection follows another, over frames. Check runs
// before each, and a whole mark checks each verdict before any object dies.
func Stress() Option { return Option{func(c *Collector) { c.stress = true }} }

// Remember sets how many collections [Collector.Recent] remembers: 32 by default, and at least 1.
func Remember(collections int) Option {
	return Option{func(c *Collector) { c.history = max(collections, 1) }}
}

// OnError sets what is done with an error that [Collector.Step] can't return,
// such as a hook's panic. Each is reported once, and is in [Stats] too. The
// default is log.Print. It panics on nil.
func OnError(report func(error)) Option {
	if report == nil {
		panic(errors.New("gc: OnError: the function is nil"))
	}
	return Option{func(c *Collector) { c.onError = report }}
}
