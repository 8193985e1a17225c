package uobject

import (
	"errors"
	"fmt"
	"strings"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
)

// Weak refers to an object without keeping it alive. The zero Weak is nil. Two
// made from one object are equal, so a Weak can key a map.
type Weak[T any] struct {
	_ [0]*T
	w core.Weak
}

// MakeWeak returns a weak reference to obj.
func MakeWeak[T any, P Ptr[T]](obj *T) Weak[T] {
	return Weak[T]{w: core.MakeWeak(core.Sealed(mem.AddrOf(obj)))}
}

// Get returns the object, or nil if it is no longer valid.
func (w Weak[T]) Get() *T { return mem.At[T](mem.AddrOf(w.w.Get())) }

// String returns the object's path, or "<nil>" if it is no longer valid.
func (w Weak[T]) String() string {
	if h := w.w.Get(); h != nil {
		return h.Path()
	}
	return "<nil>"
}

// Soft refers to an asset, or to an object inside one, by its path. It keeps
// nothing alive, and loading its holder does not load the asset.
type Soft[T any] struct {
	_ [0]*T
	s core.Soft
}

// MakeSoft returns a soft reference to a path such as "/Items/Sword".
func MakeSoft[T any, P Ptr[T]](path string) Soft[T] { return Soft[T]{s: core.Soft{Path: path}} }

// Path returns the path, which is empty in the zero Soft.
func (s Soft[T]) Path() string { return s.s.Path }

// String returns the path.
func (s Soft[T]) String() string { return s.s.Path }

// Get returns the object if it is already in the heap, and otherwise nil. Like
// Load, it follows the redirects of the heap's store.
func (s Soft[T]) Get(heap *Heap) *T {
	if heap == nil {
		return nil
	}
	h := heap.h.Find(nil, s.s.Path)
	if h == nil && heap.h.Assets != nil {
		h = heap.h.Find(nil, heap.h.Assets.Redirect(s.s.Path))
	}
	return as[T](h)
}

// Load returns the object, and first loads its asset from the heap's store if need be.
func (s Soft[T]) Load(heap *Heap) (*T, error) {
	h, err := findOrLoad(heap.core(), s.s.Path)
	if err == nil && as[T](h) == nil {
		err = prop.WrongClass(h, core.TypeOfValue((*T)(nil)))
	}
	if err != nil {
		return nil, fmt.Errorf("uobject: soft reference %q: %w", s.s.Path, err)
	}
	return as[T](h), nil
}

func findOrLoad(heap *core.Heap, path string) (*core.Header, error) {
	if err := heap.CanHold(nil); err != nil {
		return nil, err
	}
	if h := heap.Find(nil, path); h != nil {
		return h, nil
	}
	switch {
	case path == "":
		return nil, errors.New("it is empty")
	case heap.Assets == nil:
		return nil, errors.New("the heap has no asset store; open one with asset.OpenDir")
	}
	pkg, inner, isInner := strings.Cut(path, ".")
	h, err := heap.Assets.LoadPackage(pkg)
	if err != nil || !isInner {
		return h, err
	}
	h = heap.Find(h, inner)
	if h == nil {
		return nil, errors.New("the asset has no such object")
	}
	return h, nil
}
