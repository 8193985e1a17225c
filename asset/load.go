package asset

import (
	"fmt"

	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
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
	if root := loaded[T, P](s, path); root != nil {
		return root, &serialize.Report{}, nil
	}
	r := s.request(path, core.TypeFor[T]())
	root, found, err := r.loading.Finish()
	report, err := r.publish(found, err)
	return mem.At[T](mem.AddrOf(root)), report, err
}

var loadAny = Load[uobject.Object]

// loaded spares the commonest Load the making of a request.
func loaded[T any, P uobject.Ptr[T]](s *Store, path string) *T {
	if s.checkOpen() != nil {
		return nil
	}
	path = s.redirects.Path(path)
	if h := handle.Heap(s.heap).Child(nil, path); h == nil || h.Flags&core.Asset == 0 {
		return nil
	}
	return uobject.Find[T, P](s.heap, path)
}

// Begin is [Load] over frames. All who ask for one asset get the same object,
// and cancelling one request harms no other. Files are read on other
// goroutines, so an [fs.FS] that the store has mounted must allow that.
func Begin[T any, P uobject.Ptr[T]](s *Store, path string) *serialize.Loading[T] {
	r := s.request(path, core.TypeFor[T]())
	return (*serialize.Loading[T])(codec.OverFrames(r.loading, r.publish))
}

// A request is the load of one asset, and what its messages need.
type request struct {
	store       *Store
	asked, path string // before and after redirects
	file        string // once it has been read
	loading     *codec.Loading
}

func (s *Store) request(path string, want *core.Type) *request {
	r := &request{store: s, asked: path, path: path}
	err := s.checkOpen()
	if err == nil {
		r.path = s.redirects.Path(path)
		err = checkPath(r.path)
	}
	if err != nil {
		r.loading = codec.Failed(err)
	} else {
		r.begin(r.path, want)
	}
	return r
}

// begin is to load the file as the asset at a path, or with "" as ordinary objects.
func (r *request) begin(as string, want *core.Type) {
	read := func() []byte {
		data, file, err := r.store.read(r.path)
		if err != nil {
			wire.Fail(err)
		}
		r.file = file
		delete(r.store.misfits, as)
		return data
	}
	r.loading = codec.Begin(read, codec.Request{Heap: handle.Heap(r.store.heap), Asset: as, Want: want, Config: r.store.config()})
}

func (r *request) publish(found *codec.Report, err error) (*serialize.Report, error) {
	report, err := r.addFile(found, err)
	if err != nil && r.path != r.asked {
		err = fmt.Errorf("redirected to %s: %w", text.Safe(r.path), err)
	}
	return report, about("load", r.asked, err)
}

// addFile adds to an outcome what is known of the file, if that was read.
func (r *request) addFile(found *codec.Report, err error) (*serialize.Report, error) {
	report := codec.Publish[serialize.Report](found)
	if r.file == "" {
		return report, err
	}
	r.store.noteUntaken(r.path, report)
	r.store.addPlaces(report)
	return report, codec.About("load", r.file, r.store.withPlace(r.path, err))
}

// decode loads the file of the asset at path, as the asset at another, or with "" as ordinary objects.
func (s *Store) decode(path, as string) (*uobject.Object, *serialize.Report, error) {
	r := &request{store: s, path: path}
	r.begin(as, core.TypeFor[uobject.Object]())
	root, found, err := r.loading.Finish()
	report, err := r.addFile(found, err)
	return mem.At[uobject.Object](mem.AddrOf(root)), report, err
}
