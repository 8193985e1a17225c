package asset

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/serialize"
)

// Reload reads assets again, in place. A loaded asset stays the same Go values,
// so references to it hold, and becomes what its file says. Live instances of
// it follow, at any depth of nesting, and keep their overrides.
//
// With no paths it takes every file that has changed. A loaded asset that has
// unsaved edits, or whose file is gone, is then left as it is, and is in the report.
//
// It is all or nothing until PostLoad, which runs only on the objects that are new.
func (s *Store) Reload(paths ...string) (report *serialize.Report, err error) {
	if err := s.checkOpen(); err != nil {
		return nil, about("reload", "", err)
	}
	// Loads over frames have read the old files, so their objects must follow too.
	heap := handle.Heap(s.heap)
	heap.HurryLoads()
	heap.Reveal(func() { report, err = s.reload(paths) })
	return report, err
}

func (s *Store) reload(paths []string) (*serialize.Report, error) {
	r := &reload{Store: s, sums: map[string]fingerprint{}}
	var err error
	if len(paths) == 0 {
		err = r.findChanged()
	} else {
		err = r.take(paths)
	}
	if err != nil {
		return nil, about("reload", "", err)
	}
	s.forgetSummaries()
	found, err := codec.Reload(handle.Heap(s.heap), s.config(), r.paths, r.roots)
	if err == nil || errors.As(err, new(codec.PostLoadError)) {
		maps.Copy(s.loaded, r.sums)
		for path := range r.sums {
			delete(s.misfits, path)
		}
	}
	report := codec.Publish[serialize.Report](found)
	for path := range r.sums {
		s.noteUntaken(path, report)
	}
	s.addPlaces(report)
	for _, path := range slices.Sorted(maps.Keys(s.notes)) {
		err = s.withPlace(path, err)
	}
	r.noteMissingTargets(report)
	if report != nil {
		report.Entries = append(report.Entries, r.left...)
	}
	return report, about("reload", "", err)
}

type reload struct {
	*Store
	paths []string
	roots []*core.Header
	sums  map[string]fingerprint // of the roots' files
	left  []serialize.Entry
}

// loadedRoot returns the asset at path if it is loaded and has had a file.
func (s *Store) loadedRoot(path string) *core.Header {
	root := handle.Heap(s.heap).Child(nil, path)
	if root == nil || root.Flags&core.Asset == 0 || s.unsaved[path] == root.Serial {
		return nil
	}
	return root
}

func (s *Store) fingerprintAt(path string) (fingerprint, error) {
	at, err := s.locate(path)
	if err != nil {
		return 0, err
	}
	data, err := at.read(s.limits)
	return fingerprintOf(data), err
}

func (r *reload) take(paths []string) error {
	for _, path := range paths {
		path = r.redirects.Path(path)
		sum, err := r.fingerprintAt(path)
		if err != nil {
			return fmt.Errorf("%s: %w", text.Safe(path), err)
		}
		r.paths = append(r.paths, path)
		_, isTaken := r.sums[path]
		if root := r.loadedRoot(path); root != nil && !isTaken {
			r.roots, r.sums[path] = append(r.roots, root), sum
		}
	}
	return nil
}

func (r *reload) findChanged() error {
	for _, path := range slices.Sorted(maps.Keys(r.loaded)) {
		root := r.loadedRoot(path)
		if root == nil {
			continue
		}
		sum, err := r.fingerprintAt(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			r.leave(root, serialize.Unresolved, "its file is gone")
		case err != nil:
			return err
		case sum == r.loaded[path] && !r.hasGainedTarget(path):
		case r.isEdited(root):
			r.leave(root, serialize.Lost, "its file has changed, but it has unsaved edits; save it, or name it to Reload")
		default:
			r.roots, r.sums[path] = append(r.roots, root), sum
		}
	}
	return nil
}

func (r *reload) leave(root *core.Header, change serialize.Change, why string) {
	detail := root.Name() + " stays as it is: " + why
	r.left = append(r.left, serialize.Entry{Change: change, Class: root.Class.Name, Path: root.Name(), Count: 1, Detail: detail})
}

// isEdited reports whether a loaded asset has changes that its file lacks. One that can't be saved has.
func (s *Store) isEdited(root *core.Header) bool {
	edited, err := codec.IsEdited(root, s.config())
	return edited || err != nil || s.unsaved[root.Name()] == root.Serial
}
