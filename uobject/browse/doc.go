// Package browse reads a large heap a little at a time, for tools that run
// beside a game. A game itself needs only package uobject.
//
//   - Go through every object, over many frames: [Scan].
//   - List a part of an object's inner objects: [InnerPage].
//   - Read a name without storing it: [AppendName].
//   - Look at a value without copying it: [Peek].
//
// All of it belongs to the goroutine that has the heap.
package browse
