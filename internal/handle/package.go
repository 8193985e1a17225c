package handle

import "github.com/marrow/marrow/uobject"

// Package is the outer that makes a load's root the asset at Path, which must be free in the heap.
type Package struct {
	*uobject.Heap
	Path string
}
