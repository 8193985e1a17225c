// Package script runs Lua 5.1 on a heap. Whatever is registered with uclass is
// scriptable, with no binding code. docs/scripting.md describes the Lua side.
//
// To start: [New], with [Budget], [MemoryLimit], [Libraries], [Output], [Random] and [OnError].
//
// To run code: [VM.Load] for a folder of scripts, [VM.Run] for one chunk.
//
// To reload: call [VM.Load] again, when a [Watcher] says that a file changed.
//
// To pass values: [VM.Set], [VM.Get] and [VM.Call]. uobject.Call and
// uobject.Virtual reach the functions of script classes.
//
// To wake scripts that wait, and fire timers: [VM.Advance]. [VM.Tasks] tells what a save would drop.
//
// For completion in an editor: [VM.WriteAnnotations].
//
// A script's mistake is an error that starts with name:line and ends with a
// traceback, and the VM goes on working. docs/scripting.md says what a script
// can still do to its host within the limits.
package script
