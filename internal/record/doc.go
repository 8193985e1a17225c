// Package record keeps other values for an object's properties, and swaps them
// in. It is the machinery of uobject.State, and so of undo.
//
// A [Record] begins as a copy. Comparing that with the object (diff.go) gives its
// changes: for each leaf a route that leads there, and a patch that swaps it.
package record
