package gc

import (
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/uobject"
)

// Referrers lists every strong reference to obj in its heap, roots first, from
// reachable objects and unreachable ones alike. obj may be destroyed: these are
// then the references that the next collection clears. A container that objects
// or scripts share may be listed only under its first holder.
func Referrers(obj uobject.Any) (list []Reference) {
	target := core.HeaderOf(obj)
	if target == nil || target.Heap == nil {
		return nil
	}
	w := &walker{heap: target.Heap}
	w.found = func(to *core.Header) {
		if to == target {
			list = append(list, w.here(to))
		}
	}
	w.roots()
	for h := range living(w.heap) {
		start := len(list)
		w.sawMap = false
		if w.object(h); w.sawMap {
			slices.SortStableFunc(list[start:], func(a, b Reference) int { return compareText(a.Path, b.Path) })
		}
	}
	return list
}

// References lists the strong references from obj to living objects of its heap, in the order of its fields.
func References(obj uobject.Any) (list []Reference) {
	h := core.HeaderOf(obj)
	if !h.Exists() {
		return nil
	}
	w := lister(h.Heap, &list)
	if h.Flags&core.Scripted != 0 {
		w.roots() // what globals hold is not obj's, though its closures can see them
		list, w.visited = nil, nil
	}
	w.object(h)
	return list
}

// Roots lists where a mark begins: the objects given to AddRoot, oldest first,
// then those that are held, and those that scripts' globals keep.
func Roots(heap *uobject.Heap) (list []Reference) {
	lister(handle.Heap(heap), &list).roots()
	return list
}

// lister returns a walker that appends each reference to a living object to list.
func lister(heap *core.Heap, list *[]Reference) *walker {
	w := &walker{heap: heap, sorted: true}
	w.found = func(to *core.Header) {
		if w.lives(to) {
			*list = append(*list, w.here(to))
		}
	}
	return w
}
