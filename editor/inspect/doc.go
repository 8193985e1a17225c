// Package inspect shows a running game's heap in a browser: a tree of objects
// with search, their properties to edit with undo, the assets and their
// overrides, the classes, charts of the collector, and why an object is alive.
// docs/inspector.md is its manual.
//
// To begin: [New], and [Inspector.Close] at the end.
//
// To serve it: [Inspector.Listen], or mount the [Inspector] as a handler.
//
// To let it see the heap: [Inspector.Poll] in each frame, or when
// [Inspector.Ready] says so.
package inspect
