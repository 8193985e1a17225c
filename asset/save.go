package asset

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/marrow/marrow/internal/atomicfile"
	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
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
	switch at, err := s.locate(path); {
	case err == nil:
		return at.about(fs.ErrExist)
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
// new asset replaces none. To keep any other change to the file, see [IfUnchanged].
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
	isNew := s.unsaved[path] == core.HeaderOf(asset).Serial
	target, kept, err := s.prepareSave(path, isNew, opts)
	if err != nil {
		return err
	}
	cfg := codec.Configure[serialize.Archive](slices.Concat(kept, s.options, opts)...)
	return codec.SaveAsset(core.HeaderOf(asset), cfg, func(snapshot *codec.Snapshot) error {
		var out bytes.Buffer
		if err := snapshot.Write(&out); err != nil {
			return err
		}
		return s.write(path, target, out.Bytes(), isNew, cfg.IfUnchanged)
	})
}

// prepareSave returns the file to write for path, and the options that keep what the old one has.
func (s *Store) prepareSave(path string, isNew bool, opts []serialize.Option) (location, []serialize.Option, error) {
	at, err := s.writable()
	if err == nil {
		err = s.checkUsable(path)
	}
	if err != nil {
		return location{}, nil, err
	}
	old, err := s.locate(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return location{s.mounts[at], fileOf(path)}, nil, nil
	case err != nil:
		return location{}, nil, err
	case isNew:
		return location{}, nil, old.about(errMadeMeanwhile)
	case slices.Index(s.mounts, old.mount) > at:
		return location{}, nil, old.about(fmt.Errorf("it is %w, and would hide the saved file", ErrReadOnly))
	}
	kept, err := s.checkReplaceable(old, opts)
	if old.mount == s.mounts[at] {
		return old, kept, err
	}
	return location{s.mounts[at], fileOf(path)}, kept, err
}

var errMadeMeanwhile = fmt.Errorf("%w, made since this new asset was; give this one another path with Adopt", fs.ErrExist)

// write makes data the file of the asset at path.
func (s *Store) write(path string, target location, data []byte, isNew, ifUnchanged bool) error {
	name, content := target.mount.onDisk(target.file), atomicfile.Bytes(data)
	err := withFolders(name, func() error {
		switch {
		case isNew:
			return atomicfile.Create(name, content)
		case ifUnchanged:
			return atomicfile.WriteIf(name, content, func() error { return s.checkUnchanged(path) })
		}
		return atomicfile.Write(name, content)
	})
	if isNew && errors.Is(err, fs.ErrExist) {
		err = errMadeMeanwhile
	}
	if err != nil {
		return target.about(err)
	}
	target.mount.wrote(target.file)
	s.loaded[path] = fingerprintOf(data)
	delete(s.unsaved, path)
	return nil
}

// checkReplaceable returns the options that keep what an old file's header has.
func (s *Store) checkReplaceable(old location, opts []serialize.Option) ([]serialize.Option, error) {
	header, err := old.header(s.buffer)
	if errors.Is(err, serialize.ErrCorrupt) {
		return nil, nil // saving is how it is mended
	}
	if err != nil {
		return nil, err
	}
	_, program := s.settings()
	_, asAsked := s.settings(opts...)
	if err := program.Check(header.Versions); err != nil && asAsked.Check(header.Versions) != nil {
		return nil, old.about(err)
	}
	return keep(header), nil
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
