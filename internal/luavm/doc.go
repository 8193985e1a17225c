// Package luavm is gopher-lua, made to run Lua 5.1 correctly and within
// bounds. It knows nothing of objects.
//
// It keeps gopher-lua's parser, compiler, values and most of its instructions,
// and drives them with a loop of its own. The loop counts instructions, catches
// errors, yields, and indexes tables and proxies.
//
//   - Start, and call from Go: [New], [State.Compile], [State.Protect].
//   - Tables: [Get], [State.Set] and [Next]. Never use LTable's own methods for
//     number keys: they don't know that sparse ones live in the hash part.
//   - Go values in Lua: [Proxy], [Iterable], [List].
//   - Coroutines: [State.NewThread], [Thread.Resume], [State.Yield].
//   - All or nothing: [State.Atomically].
//   - What Lua can reach: [Walker].
//
// unsafe.go mirrors private parts of gopher-lua v1.1.2. [New] compares the
// mirrors with the linked version, and fails if they differ.
package luavm
