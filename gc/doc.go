// Package gc decides when an object's life ends: it finds what no root
// reaches, runs destroy hooks, and sets references to the dead to nil. Go's
// own collector then takes the memory. docs/lifetime.md has the rules.
//
// To collect: [New], then [Collector.Collect] at once or [Collector.Step] in
// each frame.
//
// To choose when: [Pace], [Manual], [Collector.Request]; and on how many
// threads: [Serial].
//
// To watch it: [Stats], [Collector.Last], [Collector.Recent], [Remember], [OnError].
//
// To hunt a leak: [TakeCensus] for what there is, [WhyAlive] for what keeps
// it, [Referrers], [References], [Roots] and [WriteDOT] for the graph.
//
// To test a game: [Stress], [Check].
//
// All of it belongs to the goroutine that has the heap.
package gc
