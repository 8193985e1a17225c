package asset

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
	"github.com/marrow/marrow/versioning"
)

// ErrReadOnly matches the error for writing to a store that has no folder, or
// for saving an asset that a later mount would hide.
var ErrReadOnly = errors.New("read-only")

// Create makes a T that is the asset at path. It has no file until
// [Store.Save]. If the path has an asset already, loaded or not, the error
// matches [fs.ErrExist].
func Create[T any, P uobject.Ptr[T]](s *Store, path string) (*T, error) {
	if err := s.checkFree(path); err != nil {
		return nil, about("create", path, err)
	}
	heap, class := handle.Heap(s.heap), core.TypeFor[T]().Class()
	if class == nil {
		return nil, about("create", path, fmt.Errorf("%s is not a registered class; call uclass.Register for it", core.TypeFor[T]()))
	}
	if err := heap.CanSpawn(class, nil); err != nil {
		return nil, about("create", path, err)
	}
	h := heap.Spawn(class, nil, path)
	s.unsaved[path] = h.Serial
	return mem.At[T](h.Addr()), nil
}

// Adopt is [Create] for an object that exists, such as a duplicate or one of a
// script's class: it moves obj to the top of the heap, as the asset at path.
// If obj was another asset, that one's file stays.
func (s *Store) Adopt(obj uobject.Any, path string) error {
	h, err := s.own(obj)
	if err == nil {
		err = s.checkFree(path)
	}
	if err == nil {
		h.Move(nil, path)
		s.unsaved[path] = h.Serial
	}
	return about("adopt", path, err)
}

func (s *Store) own(obj uobject.Any) (*core.Header, error) {
	if err := s.checkOpen(); err != nil {
		return nil, err
	}
	h := core.HeaderOf(obj)
	if err := h.CheckAlive(); err != nil {
		return nil, err
	}
	if h.Heap != handle.Heap(s.heap) {
		return nil, fmt.Errorf("%s is not in the store's heap", h.Path())
	}
	return h, nil
}

func (s *Store) checkFree(path string) error {
	if err := s.checkOpen(); err != nil {
		return err
	}
	switch m, err := s.locate(path); {
	case err == nil:
		return m.about(fileOf(path), fs.ErrExist)
	case !errors.Is(err, fs.ErrNotExist):
		return err
	case handle.Heap(s.heap).Child(nil, path) != nil:
		return fmt.Errorf("it was created and is not yet saved: %w", fs.ErrExist)
	}
	return s.checkUsable(path)
}

// checkUsable returns the reason that a file written for path could not be loaded everywhere.
func (s *Store) checkUsable(path string) error {
	if err := s.checkNotRedirected(path); err != nil {
		return err
	}
	return s.checkClash(path)
}

func (s *Store) checkNotRedirected(path string) error {
	if current := s.redirects.Path(path); current != path {
		return badPath("it is redirected to %s", text.Safe(current))
	}
	return nil
}

// Save writes an asset to the store's last folder, atomically. The file keeps
// the metadata and compression that it had, and opts add to those. A file that
// a newer program has saved meanwhile is not replaced, and the first save of a
// new asset replaces none.
func (s *Store) Save(asset uobject.Any, opts ...serialize.Option) error {
	h, err := s.own(asset)
	switch {
	case err != nil:
	case h.Flags&core.Asset != 0:
		return about("save", h.Name(), s.save(asset, h.Name(), opts))
	case h.Outermost().Flags&core.Asset != 0:
		err = fmt.Errorf("%s is only a part of an asset; save %s", h.Path(), h.Outermost().Name())
	default:
		err = fmt.Errorf("%s is no asset; make it with Create, or give it a path with Adopt", h.Path())
	}
	return about("save", "", err)
}

func (s *Store) save(asset uobject.Any, path string, opts []serialize.Option) error {
	at, err := s.writable()
	if err != nil {
		return err
	}
	if err := s.checkUsable(path); err != nil {
		return err
	}
	file, kept := fileOf(path), []serialize.Option(nil)
	switch holder, err := s.locate(path); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return err
	case s.unsaved[path] == core.HeaderOf(asset).Serial:
		return holder.about(file, fmt.Errorf("%w, made since this new asset was; give this one another path with Adopt", fs.ErrExist))
	case slices.Index(s.mounts, holder) > at:
		return holder.about(file, fmt.Errorf("it is %w, and would hide the saved file", ErrReadOnly))
	default:
		if kept, err = s.checkReplaceable(holder, file, opts); err != nil {
			return err
		}
	}
	m := s.mounts[at]
	target, opts := m.onDisk(file), slices.Concat(kept, s.options, opts)
	if err := withFolders(target, func() error { return serialize.SaveFile(target, asset, opts...) }); err != nil {
		return err
	}
	m.wrote(file)
	delete(s.unsaved, path)
	return nil
}

// checkReplaceable returns the options that keep what an old file's header has.
func (s *Store) checkReplaceable(m *mount, file string, opts []serialize.Option) ([]serialize.Option, error) {
	old, err := m.header(file, s.buffer)
	if errors.Is(err, serialize.ErrCorrupt) {
		return nil, nil // saving is how it is mended
	} else if err != nil {
		return nil, err
	}
	check := func(_ wire.Limits, program versioning.Stamp) error { return program.Check(old.Versions) }
	if err := check(s.settings()); err != nil && check(s.settings(opts...)) != nil {
		return nil, m.about(file, err)
	}
	return keep(old), nil
}

func keep(old wire.Header) (opts []serialize.Option) {
	for key, value := range old.Metadata {
		opts = append(opts, serialize.WithMetadata(key, value))
	}
	if old.Compressed {
		opts = append(opts, serialize.Compress())
	}
	return opts
}

// writable returns the index of the mount that saves go to.
func (s *Store) writable() (int, error) {
	for i, m := range slices.Backward(s.mounts) {
		if m.dir != "" {
			return i, nil
		}
	}
	return 0, fmt.Errorf("the store is %w; give it a folder with MountDir", ErrReadOnly)
}
