package uobject

import (
	"iter"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// Find returns the valid T at a path below outer, or nil. With a heap as
// outer, the path is one that [Object.Path] gives. Use [Object] for any class.
func Find[T any, P Ptr[T]](outer Outer, path string) *T {
	heap, inside := place(outer)
	if heap == nil {
		return nil
	}
	return as[T](heap.Find(inside, path))
}

// as returns h as a T, or nil if it is none.
func as[T any](h *core.Header) *T {
	if h == nil || !h.Class.IsChildOf(core.TypeOfValue((*T)(nil)).Class()) {
		return nil
	}
	return mem.At[T](h.Addr())
}

// All yields each valid T of the heap, subclasses included, in a repeatable
// order. The loop may make and destroy objects; new ones are not yielded.
func All[T any, P Ptr[T]](heap *Heap) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		if heap == nil {
			return
		}
		class := core.TypeOfValue((*T)(nil)).Class()
		for h := range heap.h.Objects() {
			if h.Class.IsChildOf(class) && !yield(mem.At[T](h.Addr())) {
				return
			}
		}
	}
}

// Inner yields the valid objects directly inside outer: for an object, in the
// order that they came there. The loop may make, move and destroy objects.
func Inner(outer Outer) iter.Seq[Any] {
	return func(yield func(Any) bool) {
		heap, inside := place(outer)
		visit := func(h *core.Header) bool { return !h.IsValid() || h.Outer != inside || yield(public(h)) }
		if inside == nil && heap != nil {
			heap.Objects()(visit)
		}
		for _, h := range inside.AppendInner(nil) {
			if !visit(h) {
				return
			}
		}
	}
}
