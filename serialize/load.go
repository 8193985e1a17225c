package serialize

import (
	"io"
	"io/fs"
	"os"

	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/uobject"
)

// Load reads r to its end, and makes the file's objects and those of the
// assets that it refers to. The root, which must be a T, and any other object
// whose outer is not in the file, go in outer; one whose name is taken there
// gets an automatic one. Nothing keeps them alive until the caller does.
//
// A load checks versions, makes every object (PostInit), fills them, calls
// Serialize on structs and then on objects, and last calls PostLoad, on the
// root last of all. If it fails, none of its objects stays valid.
//
// A component that PostInit makes and the file lacks is destroyed before
// PostLoad, if the saved values replace all that held it.
func Load[T any, P uobject.Ptr[T]](r io.Reader, outer uobject.Outer, opts ...Option) (*T, *Report, error) {
	root, report, err := loadRoot(r, outer, core.TypeFor[T](), configure(opts))
	return mem.At[T](mem.AddrOf(root)), codec.Publish[Report](report), codec.About("load", nameOf(r), err)
}

// LoadFile is [Load] from the file at path. The error for a missing one matches [fs.ErrNotExist].
func LoadFile[T any, P uobject.Ptr[T]](path string, outer uobject.Outer, opts ...Option) (*T, *Report, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, codec.About("load", "", err)
	}
	defer file.Close()
	return Load[T, P](file, outer, opts...)
}

func loadRoot(r io.Reader, outer uobject.Outer, want *core.Type, cfg *codec.Config) (*core.Header, *codec.Report, error) {
	heap, inside := handle.Place(outer)
	if err := heap.CanHold(inside); err != nil {
		return nil, nil, err
	}
	data, err := wire.ReadAll(r, sizeHint(r), cfg.Limits)
	if err != nil {
		return nil, nil, err
	}
	return codec.Load(data, codec.Request{Heap: heap, Outer: inside, Want: want, Config: cfg})
}

// sizeHint returns how much r is likely to hold.
func sizeHint(r io.Reader) int64 {
	switch r := r.(type) {
	case interface{ Len() int }:
		return int64(r.Len())
	case fs.File:
		info, err := r.Stat()
		if err != nil {
			return 0
		}
		start := int64(0) // a save may be the tail of a larger file
		if seeker, ok := r.(io.Seeker); ok {
			start, _ = seeker.Seek(0, io.SeekCurrent)
		}
		return info.Size() - start
	}
	return 0
}
