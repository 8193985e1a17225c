// Package handle converts between the public types and the core ones that they
// wrap. Each public type is a struct whose only field is its core type, so the
// pointers are the same, nil included.
package handle

import (
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

// Class returns what c wraps.
func Class(c *uclass.Class) *core.Class { return mem.At[core.Class](mem.AddrOf(c)) }

// PublicClass returns the wrapper of c.
func PublicClass(c *core.Class) *uclass.Class { return mem.At[uclass.Class](mem.AddrOf(c)) }

// PublicType returns the wrapper of t.
func PublicType(t *core.Type) *uclass.Type { return mem.At[uclass.Type](mem.AddrOf(t)) }

// Heap returns what heap wraps.
func Heap(heap *uobject.Heap) *core.Heap { return mem.At[core.Heap](mem.AddrOf(heap)) }

// PublicHeap returns the wrapper of heap.
func PublicHeap(heap *core.Heap) *uobject.Heap { return mem.At[uobject.Heap](mem.AddrOf(heap)) }

// PublicObject returns h as its most derived type. [core.HeaderOf] goes the other way.
func PublicObject(h *core.Header) uobject.Any {
	if h == nil {
		return nil
	}
	return h.Self().(uobject.Any)
}

// Place splits an outer into its heap and its object, as [core.Heap.CanHold] takes them.
func Place(outer uobject.Outer) (*core.Heap, *core.Header) {
	if h := core.HeaderOf(outer); h != nil {
		return h.Heap, h
	}
	heap, _ := outer.(*uobject.Heap)
	return Heap(heap), nil
}
