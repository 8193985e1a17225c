package gc

import "fmt"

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

// Serial keeps the mark on the calling goroutine. By default a large heap's
// mark borrows up to three more, which read objects but never call hooks. Use
// it on a server whose cores each have a world to run.
func Serial() Option { return Option{func(c *Collector) { c.marker.serial = true }} }

// Stress makes every [Collector.Step] a whole collection, and runs [Check]
// before each. An object that is kept only where the collector can't see then
// dies in the first frame, and not once in a while. It is for tests.
func Stress() Option { return Option{func(c *Collector) { c.stress = true }} }

// History sets how many collections [Collector.Recent] remembers: 32 by default, and at least 1.
func History(collections int) Option {
	return Option{func(c *Collector) { c.history = max(collections, 1) }}
}
