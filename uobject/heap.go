package uobject

import (
	"fmt"
	"maps"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/uclass"
)

// Heap is a world of objects. It belongs to one goroutine at a time.
type Heap struct{ h core.Heap }

// NewHeap returns an empty heap.
func NewHeap() *Heap { return new(Heap) }

func (heap *Heap) core() *core.Heap { return mem.At[core.Heap](mem.AddrOf(heap)) }

func (*Heap) isOuter() {}

// AddRoot keeps obj, and all that it reaches, alive. Roots are counted: two
// adds need two removes. It ignores what is not valid, and panics on an object
// of another heap.
func (heap *Heap) AddRoot(obj Any) {
	h := core.HeaderOf(obj)
	if !h.IsValid() {
		return
	}
	if h.Heap != &heap.h {
		panic(fmt.Errorf("uobject: AddRoot: %s belongs to another heap; add it to its own", h.Path()))
	}
	heap.h.AddRoot(h)
}

// RemoveRoot undoes one AddRoot. It does nothing if obj is no root.
func (heap *Heap) RemoveRoot(obj Any) { heap.h.RemoveRoot(core.HeaderOf(obj)) }

// Len counts the objects that are not yet freed, destroyed ones among them.
func (heap *Heap) Len() int { return heap.h.Len() }

// Close destroys and frees every object, with hooks in the collector's order,
// and then the heap takes no more. It does not wait for ReadyForFinishDestroy.
// The error lists the hooks that panicked, the objects that were not ready, and
// whether an assignment had overwritten any.
func (heap *Heap) Close() error { return heap.h.Close() }

// FindClass returns the heap's script class of that name, or else the Go class, or nil.
func (heap *Heap) FindClass(name string) *uclass.Class {
	return mem.At[uclass.Class](mem.AddrOf(heap.h.FindClass(name)))
}

// Classes lists the Go classes by name, and then the heap's script classes by name.
func (heap *Heap) Classes() []*uclass.Class {
	classes := uclass.Classes()
	for _, name := range slices.Sorted(maps.Keys(heap.h.Classes)) {
		classes = append(classes, heap.FindClass(name))
	}
	return classes
}
