// Package lua compiles and runs Lua 5.1 within bounds. It knows nothing of
// objects.
//
//   - Start, and call from Go: [New], [State.Compile], [State.Protect], [State.Call].
//   - Values and tables: [Value], [Table.Get], [State.Set], [State.All].
//   - Go functions and values in Lua: [State.Func], [Userdata], [Host].
//   - Coroutines: [State.NewThread], [Thread.Resume], [Thread.Yield].
//   - All or nothing: [State.Atomically].
//   - What Lua can reach: [Tracer] for a collector, [Walker] for a person.
//
// A function is compiled to instructions on registers (compile*.go), which are
// a window on its thread's stack. loop.go runs the common case of each
// instruction without calling anything, and leaves the rest to execute.go.
// Calls between Lua functions use the thread's own frames, not Go's stack, so a
// suspended coroutine is only those frames and its values.
//
// A closure gets a copy of each variable that it uses. A variable that is also
// assigned to lives in a box, and the copies are of the box.
//
// Errors are panics of *[Error], which Protect, Resume and pcall recover. Go's
// collector frees all memory; memory.go only keeps count of it.
package lua
