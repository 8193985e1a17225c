package uobject

import (
	"iter"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/uclass"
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

// All yields each valid T of the heap, subclasses included. The loop may make
// and destroy objects; new ones are not yielded.
//
// It costs what it finds, but for the first call on a heap, which reads every
// object. The order is the same for the same history, but is not the order of
// age, and a save does not keep it.
func All[T any, P Ptr[T]](heap *Heap) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		class := core.TypeOfValue((*T)(nil)).Class()
		heap.each(class, func(h *core.Header) bool { return yield(mem.At[T](h.Addr())) })
	}
}

// AllOf is [All] for a class that is known only at run time, such as a script's.
func AllOf(heap *Heap, class *uclass.Class) iter.Seq[Any] {
	return func(yield func(Any) bool) {
		heap.each(mem.At[core.Class](mem.AddrOf(class)), func(h *core.Header) bool { return yield(public(h)) })
	}
}

// AllWith is [All] for the objects whose most derived Go type has the interface I.
func AllWith[I any](heap *Heap) iter.Seq[I] {
	return func(yield func(I) bool) {
		hasIt := func(c *core.Class) bool {
			_, has := c.Type.Pointer(mem.Addr{}).(I)
			return has
		}
		if heap != nil {
			heap.h.ObjectsWith(core.TypeFor[I](), hasIt, func(h *core.Header) bool { return yield(h.Self().(I)) })
		}
	}
}

func (heap *Heap) each(class *core.Class, yield func(*core.Header) bool) {
	if heap != nil {
		heap.h.ObjectsOf(class, yield)
	}
}

// Component returns the first valid T directly inside owner, in the order of [Inner], or nil.
func Component[T any, P Ptr[T]](owner Any) *T {
	return as[T](core.HeaderOf(owner).Component(core.TypeOfValue((*T)(nil)).Class()))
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
