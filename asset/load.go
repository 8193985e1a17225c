package asset

import (
	"fmt"

	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

// Load returns the asset at path, or at the path that it is redirected to.
// While that object lives the result is the same, with a clean report;
// otherwise Load reads it, and every asset it needs that is not loaded. Nothing
// keeps them alive until the caller does.
//
// The error matches [fs.ErrNotExist], [versioning.ErrTooNew] or
// [serialize.ErrCorrupt] if that is the cause. The same trouble with an asset
// that it refers to is no error: the reference is nil, and in the report.
func Load[T any, P uobject.Ptr[T]](s *Store, path string) (*T, *serialize.Report, error) {
	if err := s.checkOpen(); err != nil {
		return nil, nil, about("load", path, err)
	}
	current := s.redirects.Path(path)
	root, report, err := load[T, P](s, current)
	if err != nil && current != path {
		err = fmt.Errorf("redirected to %s: %w", text.Safe(current), err)
	}
	return root, report, about("load", path, err)
}

var loadAny = Load[uobject.Object]

func load[T any, P uobject.Ptr[T]](s *Store, path string) (*T, *serialize.Report, error) {
	if h := handle.Heap(s.heap).Child(nil, path); h != nil && h.Flags&core.Asset != 0 {
		if root := uobject.Find[T, P](s.heap, path); root != nil {
			return root, &serialize.Report{}, nil
		}
		return nil, nil, prop.WrongClass(h, core.TypeOfValue((*T)(nil)))
	}
	return decode[T, P](s, path, path)
}

// decode loads the file of the asset at path, as the asset at another, or with "" as ordinary objects.
func decode[T any, P uobject.Ptr[T]](s *Store, path, as string) (*T, *serialize.Report, error) {
	data, name, err := s.read(path)
	if err != nil {
		return nil, nil, err
	}
	root, report, err := codec.Load(data, codec.Request{Heap: handle.Heap(s.heap), Asset: as, Want: core.TypeFor[T](), Config: s.config()})
	published := codec.Publish[serialize.Report](report)
	s.addPlaces(published)
	err = s.withPlace(path, err)
	return mem.At[T](mem.AddrOf(root)), published, codec.About("load", name, err)
}
