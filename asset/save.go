package asset

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/marrow/marrow/internal/atomicfile"
	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/content"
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
	case handle.Heap(s.heap).Occupant(nil, path) != nil:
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
// the form, metadata and compression that it had, and opts add to those. In a
// text, only the lines whose values changed are rewritten, and it takes
// [serialize.DropUnresolved] to drop one that the load passed over. A file that
// a newer program has saved meanwhile is not replaced, and the first save of a
// new asset replaces none. To keep any other change to the file, see [IfUnchanged].
func (s *Store) Save(asset uobject.Any, opts ...serialize.Option) error {
	h, err := s.own(asset)
	switch {
	case err != nil:
	case h.Flags&core.Asset != 0:
		return about("save", h.Name(), s.save(h, opts))
	case h.Outermost().Flags&core.Asset != 0:
		err = fmt.Errorf("%s is only a part of an asset; save %s", h.Path(), h.Outermost().Name())
	default:
		err = fmt.Errorf("%s is no asset; make it with Create, or give it a path with Adopt", h.Path())
	}
	return about("save", "", err)
}

func (s *Store) save(asset *core.Header, opts []serialize.Option) error {
	path := asset.Name()
	isNew := s.unsaved[path] == asset.Serial
	target, old, err := s.chooseFile(path, isNew)
	if err != nil {
		return err
	}
	var was replaced
	if old.mount != nil {
		was, err = s.checkReplaceable(old, opts)
	}
	if err != nil {
		return err
	}
	cfg := codec.Configure[serialize.Archive](slices.Concat(keep(was.header), s.options, opts)...)
	if was.text != nil {
		if err := s.checkNothingSkipped(path, cfg); err != nil {
			return err
		}
	}
	return s.encode(codec.SaveAsset, asset, target.form(), was.text, cfg, func(data []byte) error {
		return s.write(path, target, data, isNew, cfg.IfUnchanged)
	})
}

// chooseFile returns the file to write for path, and the one that the asset has now, if any.
func (s *Store) chooseFile(path string, isNew bool) (target, old location, err error) {
	at, err := s.writable()
	if err == nil {
		err = s.checkUsable(path)
	}
	if err != nil {
		return target, old, err
	}
	old, err = s.locate(path)
	switch folder := s.mounts[at]; {
	case errors.Is(err, fs.ErrNotExist):
		return location{folder, s.newForm.file(path)}, location{}, nil
	case err != nil:
	case isNew:
		err = old.about(errMadeMeanwhile)
	case old.mount == folder:
		target = old
	case slices.Index(s.mounts, old.mount) > at:
		err = old.about(fmt.Errorf("it is %w, and would hide the saved file", ErrReadOnly))
	default:
		target = location{folder, old.form().file(path)}
	}
	return target, old, err
}

var errMadeMeanwhile = fmt.Errorf("%w, made since this new asset was; give this one another path with Adopt", fs.ErrExist)

// write makes data the file of the asset at path.
func (s *Store) write(path string, target location, data []byte, isNew, ifUnchanged bool) error {
	name, write := target.mount.onDisk(target.file), atomicfile.Bytes(data)
	err := withFolders(name, func() error {
		switch {
		case isNew:
			return atomicfile.Create(name, write)
		case ifUnchanged:
			return atomicfile.WriteIf(name, write, func() error { return s.checkUnchanged(path) })
		}
		return atomicfile.Write(name, write)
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
	s.forgetSkipped(path)
	s.forgetSummaries()
	return nil
}

// replaced is what a save keeps of the file that it replaces.
type replaced struct {
	header wire.Header
	text   *content.Outline // nil for a binary file
}

func (s *Store) readReplaced(old location) (was replaced, err error) {
	if old.form() == BinaryForm {
		was.header, err = old.header(s.buffer)
		return was, err
	}
	was.text, err = s.readToEdit(old)
	if err == nil {
		was.header, err = was.text.Header(s.config().Stamp())
	}
	return was, err
}

// checkReplaceable refuses a file that a newer program has saved.
func (s *Store) checkReplaceable(old location, opts []serialize.Option) (replaced, error) {
	was, err := s.readReplaced(old)
	if old.form() == BinaryForm && errors.Is(err, serialize.ErrCorrupt) {
		return replaced{}, nil // saving is how it is mended
	}
	if err != nil {
		return was, err
	}
	if err := s.config().Stamp().Check(was.header.Versions); err != nil && s.config(opts...).Stamp().Check(was.header.Versions) != nil {
		return was, old.about(err)
	}
	return was, nil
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
