package asset

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/redirect"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

// Store is the assets of one heap: one or more trees of files, of which the
// last to have a path wins. It keeps no object alive and no file open.
type Store struct {
	_         core.Private
	heap      *uobject.Heap
	mounts    []*mount
	given     []serialize.Option
	options   []serialize.Option // for loads and saves alike
	limits    wire.Limits
	merged    *serialize.Redirects
	redirects *redirect.Table // of merged
	buffer    *bufio.Reader
	// unsaved has, by path, the serial of each new asset that has had no file yet.
	unsaved map[string]uint64

	// sift, if set, sees each file that is read, and may refuse it.
	sift func(path string, data []byte) error
}

// OpenDir opens the assets in a folder, which must exist. Every load in the
// heap now finds them. A heap has one store at a time.
func OpenDir(heap *uobject.Heap, dir string, opts ...Option) (*Store, error) {
	return open(heap, func(s *Store) error { return s.mountDir(dir, configure(opts)) })
}

// OpenFS is [OpenDir] for files that are only read, such as an embed.FS or a
// zip.Reader. Paths start at the top of fsys: see [fs.Sub].
func OpenFS(heap *uobject.Heap, fsys fs.FS, opts ...Option) (*Store, error) {
	return open(heap, func(s *Store) error { return s.mount(&mount{fsys: fsys}, configure(opts)) })
}

func open(heap *uobject.Heap, fill func(*Store) error) (*Store, error) {
	s := &Store{heap: heap, buffer: bufio.NewReader(nil), unsaved: map[string]uint64{}}
	var err error
	switch h := handle.Heap(heap); {
	case h == nil || h.Closed:
		err = errors.New("the heap is nil or closed")
	case h.Assets != nil:
		err = errors.New("the heap has a store already; mount on that one, or close it first")
	default:
		err = fill(s)
	}
	if err != nil {
		return nil, about("open", "", err)
	}
	handle.Heap(heap).Assets = source{s}
	return s, nil
}

// Mount lays files that are only read over the store's. Their redirects join
// the store's. Assets that are loaded already stay as they are. If it fails,
// the store is unchanged.
func (s *Store) Mount(fsys fs.FS, opts ...Option) error {
	if err := s.checkOpen(); err != nil {
		return about("mount", "", err)
	}
	return about("mount", "", s.mount(&mount{fsys: fsys}, configure(opts)))
}

// MountDir is [Store.Mount] for a folder, which saves go to from now on.
func (s *Store) MountDir(dir string, opts ...Option) error {
	if err := s.checkOpen(); err != nil {
		return about("mount", "", err)
	}
	return about("mount", "", s.mountDir(dir, configure(opts)))
}

// Redirects returns the renames of all the mounts and options, as loads follow
// them, to give to [serialize.CheckSchema]. A later mount does not change the result.
func (s *Store) Redirects() *serialize.Redirects {
	if s == nil {
		return nil
	}
	return s.merged
}

// Close takes the store from its heap, which can then have another. Loaded assets stay.
func (s *Store) Close() {
	if s != nil && s.heap != nil {
		handle.Heap(s.heap).Assets, s.heap = nil, nil
	}
}

func (s *Store) checkOpen() error {
	if s == nil || s.heap == nil {
		return errors.New("the store is not open")
	}
	return handle.Heap(s.heap).CanHold(nil)
}

func (s *Store) mountDir(dir string, c *config) error {
	if dir == "" {
		return errors.New("the folder's name is empty")
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	return s.mount(&mount{fsys: os.DirFS(absolute), name: dir, dir: absolute}, c)
}

func (s *Store) mount(m *mount, c *config) error {
	if m.fsys == nil {
		return errors.New("the file system is nil")
	}
	m.name, m.directories = cmp.Or(c.name, m.name), map[string]*directory{}
	if err := m.configure(c); err != nil {
		return err
	}
	return s.use(append(slices.Clip(s.mounts), m), slices.Concat(s.given, c.archive))
}

// use gives the store its mounts and options, unless their redirects disagree.
func (s *Store) use(mounts []*mount, given []serialize.Option) error {
	var all serialize.Redirect
	*rulesOf(&all) = rulesIn(mounts)
	redirects, err := serialize.NewRedirects(all)
	if err != nil {
		return err
	}
	s.mounts, s.given, s.merged, s.redirects = mounts, given, redirects, tableOf(redirects)
	s.options = slices.Concat(given, []serialize.Option{serialize.InheritDefaults(), serialize.WithRedirects(redirects)})
	s.limits, _ = s.settings()
	return nil
}

func rulesIn(mounts []*mount) (rules []redirect.Rule) {
	for _, m := range mounts {
		rules = append(rules, m.rules...)
	}
	return rules
}

// locate returns the mount that has the asset at path. The path may come from a file.
func (s *Store) locate(path string) (*mount, error) {
	if err := checkPath(path); err != nil {
		return nil, err
	}
	for _, m := range slices.Backward(s.mounts) {
		if err := m.find(fileOf(path)); err != fs.ErrNotExist {
			return m, err
		}
	}
	missing := missingError{file: s.mounts[0].shown(fileOf(path)), mounts: len(s.mounts)}
	missing.clash = s.checkClash(path)
	return nil, missing
}

func (s *Store) checkClash(path string) error {
	for _, m := range s.mounts {
		if err := m.checkClash(fileOf(path)); err != nil {
			return err
		}
	}
	return nil
}

type missingError struct {
	file   string
	mounts int
	clash  error
}

func (e missingError) Error() string {
	message := "there is no file " + text.Safe(e.file)
	if e.mounts > 1 {
		message += ", nor one in a later mount"
	}
	if e.clash != nil {
		message += fmt.Sprintf("; letter case counts (%v)", e.clash)
	}
	return message
}

func (missingError) Unwrap() error { return fs.ErrNotExist }

// read returns the file of the asset at path, and its name for messages.
func (s *Store) read(path string) (data []byte, name string, err error) {
	m, err := s.locate(path)
	if err != nil {
		return nil, "", err
	}
	if data, err = m.read(fileOf(path), s.limits); err == nil && s.sift != nil {
		err = s.sift(path, data)
	}
	return data, m.shown(fileOf(path)), err
}

// about says what failed, and on which asset if it was one.
func about(verb, path string, err error) error {
	switch {
	case err == nil:
		return nil
	case path == "":
		return fmt.Errorf("asset: %s: %w", verb, err)
	}
	return fmt.Errorf("asset: %s %s: %w", verb, text.Safe(path), err)
}
