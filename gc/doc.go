// Package gc decides when an object's life ends: it finds what no root
// reaches, runs destroy hooks, and sets references to the dead to nil. Go's
// own collector then takes the memory. docs/lifetime.md has the rules.
//
// To collect: [New], then [Collector.Collect] at once or [Collector.Step] in
// each frame. With [Incremental], a step keeps to its budget at any size.
//
// To choose when: [Pace], [Manual], [Collector.Request].
//
// To watch it: [Stats], [Collector.Last], [Collector.Recent], [Remember], [OnError].
//
// To hunt a leak: [TakeCensus] for what there is, [WhyAlive] or [BeginWhyAlive] for
// what keeps it, [Referrers] or [BeginReferrers], [References], [Roots] and
// [WriteDOT] for the graph.
//
// To test a game: [Stress], [Check].
//
// All of it belongs to the goroutine that has the heap.
//
// # Destroy hooks
//
// Each but ReadyForFinishDestroy runs once, in the same order for the same history.
// A hook may make objects, but can't revive one. If an object has had to wait,
// those that died with it are freed without it. Freeing does not zero a library's
// struct that is held by value and has a mutex or names no class, such as a
// sync.Map or a logger, since others may still be using it.
//
// # Why an incremental mark is safe
//
// A copy or an append moves a plain pointer with no write barrier to notice it.
// So a trace that the game interrupts can miss a reachable object, and its result
// is only a guess. Two things are done with the guess.
//
// The trace clears the references to objects that were destroyed before it
// began, in every object, reached or not. Those are then freed. They were dead
// already, so a reference that it misses only outlasts its object, which is safe to read.
//
// The objects that it did not reach are suspects. None dies on the guess alone.
// To confirm it, one pause counts every other object as live, and finds every
// way in which a suspect could be held by one of those, or by a root:
//
//   - The fields of the objects that the trace reached, suspended and half-loaded
//     ones too. The pause reads again each field whose type could lead to a suspect's
//     class. An interface always could, and so could a pointer to any struct that
//     Go can convert one of the class's ancestors to.
//   - Their AddReferences hooks, which are all asked again. If one fails, no suspect dies.
//   - The objects made or destroyed since the trace began, which are read whole.
//   - Roots, outers, and what an object keeps for data that no field holds. These
//     change only through the heap, which tells the trace.
//   - What loads and other work hold, which is listed again.
//   - Lua, whose VM notes what it has written since it was traced.
//
// A suspect that is found is marked from, as in any mark. Now take a chain from
// a root to a suspect that is left. Its first such suspect is held by a root or
// by a marked object, so the pause would have found it. There is no such
// chain: the suspects that are left are unreachable.
//
// They all become invalid in that same pause, by one store in the heap that
// IsValid, Weak.Get and the look-ups consult. So the game can't pick one up again
// while later steps update their headers and run their hooks.
package gc
