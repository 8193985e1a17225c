package gc

import (
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/uobject"
)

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
