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

	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/redirect"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/internal/zipfs"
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
	texts
	// unsaved has, by path, the serial of each new asset that has had no file yet.
	unsaved map[string]uint64
	// loaded has, by path, the file that each asset was last loaded from or saved to.
	loaded map[string]fingerprint
	// moved has, by mount and today's path, the old path under which a mod has an asset.
	moved map[*mount]map[string]string

	// onRead, if set, sees each file that is read, and may refuse it.
	onRead func(path string, data []byte) error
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
	s := &Store{heap: heap, texts: newTexts(heap), buffer: bufio.NewReader(nil), unsaved: map[string]uint64{}, loaded: map[string]fingerprint{}}
	var err error
	switch h := handle.Heap(heap); {
	case h == nil || h.IsClosed():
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
// the store's, and a file at a path that is redirected overrides the asset that
// moved. Assets that are loaded already stay as they are. If it fails, the
// store is unchanged.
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
//
// Each mount's DefaultEngine.ini is read when it is mounted. A path that is redirected can't
// hold an asset, but for a mod's.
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
	m.fsys = zipfs.Tidy(m.fsys)
	m.name = cmp.Or(c.name, m.name)
	m.directories = map[string]*directory{}
	if err := m.configure(c); err != nil {
		return err
	}
	if err := s.use(append(slices.Clip(s.mounts), m), slices.Concat(s.given, c.archive)); err != nil {
		return err
	}
	if c.text {
		s.newForm = TextForm
	}
	return nil
}

// use gives the store its mounts and options, unless their redirects disagree.
func (s *Store) use(mounts []*mount, given []serialize.Option) error {
	var all serialize.Redirect
	*rulesOf(&all) = rulesIn(mounts)
	redirects, err := serialize.NewRedirects(all)
	if err != nil {
		return err
	}
	s.mounts, s.given = mounts, given
	s.merged, s.redirects = redirects, tableOf(redirects)
	s.options = slices.Concat(given, []serialize.Option{serialize.InheritDefaults(), serialize.WithRedirects(redirects)})
	s.limits, _ = s.settings()
	codec.Forget(handle.Heap(s.heap))
	s.forgetSummaries()
	s.moved = map[*mount]map[string]string{}
	if s.redirects.MovesPaths() {
		s.walk(mounts[1:]...) // fills in moved
	}
	return nil
}

func rulesIn(mounts []*mount) (rules []redirect.Rule) {
	for _, m := range mounts {
		rules = append(rules, m.rules...)
	}
	return rules
}

func (s *Store) pacer() *codec.Pacer { return codec.PacerOf(handle.Heap(s.heap)) }

// read returns the file of the asset at path in the wire format, and its name for messages.
func (s *Store) read(path string) (data []byte, name string, err error) {
	at, err := s.locate(path)
	if err != nil {
		return nil, "", err
	}
	var sum fingerprint
	limits := s.limits
	s.pacer().Aside(func() {
		data, err = at.read(limits)
		sum = fingerprintOf(data)
	})
	if err == nil && s.onRead != nil {
		err = s.onRead(path, data)
	}
	if err != nil {
		return nil, "", err
	}
	converted, err := s.toWire(path, at, data)
	if err != nil {
		return nil, "", err
	}
	s.noteRead(path, sum)
	return converted, at.String(), nil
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
