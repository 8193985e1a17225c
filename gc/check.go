package gc

import (
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/uobject"
)

// Check returns what is wrong with a heap's tables, or nil.
func Check(heap *uobject.Heap) error { return handle.Heap(heap).Check() }
