// Package uobject makes objects, and keeps them in heaps.
//
// To make one: [NewHeap], then [New], [NewNamed], [NewOf], [Subobject] or [Duplicate].
//
// To find one: [Find], [All], [AllOf], [AllWith], [Inner], [Component].
//
// To refer to one: a plain pointer keeps it alive; [Weak] does not; [Soft]
// holds the path of an asset that may not be loaded.
//
// To decide its life: [Heap.AddRoot], [Move], [Destroy], [IsValid], [Valid], [Heap.Close].
//
// To take a change back, as an editor does: [Suspend] and [Resume], [StateOf].
//
// To reach it by name: [Get], [Set], [Call].
//
// To call overrides in a loop: [NewVirtual]. To tell listeners: [Event].
//
// To show a large heap in a tool: package uobject/browse.
//
// Objects are ordinary Go allocations, so a stale pointer is always safe to
// read. A nil, a struct literal, a copy by value and a struct that wraps a
// pointer to an object are all "no object" to every function here. Never
// assign a whole object, as in *a = *b: that overwrites its header. A collection,
// or a Destroy of its outer, then panics with that diagnosis. gc.Check returns
// it, and so does [Heap.Close], which still frees everything.
//
// A heap and its objects belong to one goroutine at a time. Heaps share
// nothing but the registry of classes.
package uobject
