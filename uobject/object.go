package uobject

import (
	"path"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/uclass"
)

// Object is the header that every class embeds, directly or through its parent.
type Object struct{ h core.Header }

// ObjectClass is the root of every base chain.
var ObjectClass = uclass.Register[Object]("marrow.Object", nil)

// Any is an object of any class.
type Any interface {
	// UObject returns the header, whose methods no property can shadow.
	UObject() *Object
	Outer
}

// Ptr is a pointer to a class's struct. Go infers it, so calls name only T.
type Ptr[T any] interface {
	*T
	Any
}

// Outer is where an object lives: a [*Heap], or another object.
type Outer interface{ isOuter() }

func (*Object) isOuter() {}

// place splits an outer into its heap and its object. Both are nil if it is neither.
func place(outer Outer) (*core.Heap, *core.Header) {
	if heap, isHeap := outer.(*Heap); isHeap {
		return heap.core(), nil
	}
	if h := core.HeaderOf(outer); h != nil {
		return h.Heap, h
	}
	return nil, nil
}

func public(h *core.Header) Any {
	if h == nil {
		return nil
	}
	return h.Self().(Any)
}

func (o *Object) header() *core.Header { return core.Sealed(o.h.Addr()) }

// UObject returns o.
func (o *Object) UObject() *Object { return o }

// Class returns the most derived class, or nil if o is no object.
func (o *Object) Class() *uclass.Class {
	if o.header() == nil {
		return nil
	}
	return mem.At[uclass.Class](mem.AddrOf(o.h.Class))
}

// Name returns the name, which is unique in the object's outer. Without a
// chosen one it is like "Pawn#12", made when first asked for and never saved.
// An asset's is the last part of its path.
func (o *Object) Name() string {
	switch {
	case o.header() == nil:
		return ""
	case o.h.Flags&core.Asset != 0:
		return path.Base(o.h.Name())
	}
	return o.h.Name()
}

// Path returns the names from the top of the heap down, joined by dots:
// "Level.Hero.Sword", or in an asset "/Items/Sword.Blade".
func (o *Object) Path() string { return o.header().Path() }

// Heap returns the object's heap, or nil once it is freed.
func (o *Object) Heap() *Heap {
	if o.header() == nil {
		return nil
	}
	return mem.At[Heap](mem.AddrOf(o.h.Heap))
}

// Self returns the object as a pointer to its most derived Go type.
func (o *Object) Self() Any { return public(o.header()) }

// Outer returns the object that this one is inside, or nil at the top of the heap.
func (o *Object) Outer() Any {
	if o.header() == nil {
		return nil
	}
	return public(core.Sealed(mem.AddrOf(o.h.Outer)))
}

// IsValid reports whether obj is an object that has been neither destroyed nor collected.
func IsValid(obj Any) bool { return core.HeaderOf(obj).IsValid() }

// Valid returns a new list of the valid objects in list. The list itself keeps
// a destroyed object until the next collection, and then a nil.
func Valid[R Any](list []R) []R {
	return slices.DeleteFunc(slices.Clone(list), func(obj R) bool { return !IsValid(obj) })
}

// Destroy makes obj and all objects inside it invalid, at once and for good.
// The next collection runs their hooks and sets references to them to nil.
func Destroy(obj Any) { core.HeaderOf(obj).Destroy() }
