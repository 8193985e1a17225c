// Package script runs Lua 5.1 on a heap. Whatever is registered with uclass is
// scriptable, with no binding code. docs/scripting.md describes the Lua side.
//
// To start: [New], with [Budget], [Output], [Random] and [OnError].
//
// To run code: [VM.Load] for a folder of scripts, [VM.Run] for one chunk.
//
// To reload: call [VM.Load] again, when a [Watcher] says that a file changed.
//
// To pass values: [VM.Set], [VM.Get] and [VM.Call]. uobject.Call and
// uobject.Virtual reach the functions of script classes.
//
// To wake scripts that wait: [VM.Advance].
//
// For completion in an editor: [VM.WriteAnnotations].
//
// A script's mistake is an error that starts with name:line and ends with a
// traceback, and the VM goes on working. The limits guard against mistakes, not
// attackers: memory is not capped, so run only scripts that you trust.
package script
