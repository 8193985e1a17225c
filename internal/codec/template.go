package codec

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
)

// A template is a prefab's file as it was when it was read, with those of the
// prefabs inside it. Instances keep theirs, whatever becomes of the files.
type template struct {
	path, file string
	data       []byte
	remarks    []Entry // see Store.Remarks
	config     *Config
	prefabs    []prefab // by the file's numbers
	size       int      // in objects, nested ones too

	opened *wire.File // until it is first laid out
	laid   *layout
}

// A prefab is a template, or the reason that there is none.
type prefab struct {
	path string
	*template
	err error
}

// A shelf keeps the templates of a store's files, until the store says that they have changed.
type shelf struct {
	heap       *core.Heap
	store      core.Assets
	templates  map[string]*template
	users      map[string][]string    // the templates that have instances of each path
	bases      map[string]*core.Class // see BaseOfUnknown
	forgotten  int                    // how often it has been told of a change
	inOnePiece chain                  // see opening
}

// A chain is the paths of the files that are being opened, each for the one before.
type chain []string

// enter adds a path, and returns the function that takes it off.
func (c *chain) enter(path string) (leave func()) {
	*c = append(*c, path)
	return func() { *c = (*c)[:len(*c)-1] }
}

// opening returns the chain of the work that is running. A load over frames has its own.
func (s *shelf) opening() *chain {
	if pace := PacerOf(s.heap); pace != nil {
		return &pace.opening
	}
	return &s.inOnePiece
}

// ErrLoop matches the error for a prefab that has an instance of itself, at any depth.
var ErrLoop = errors.New("a prefab contains itself")

func loopError(paths []string) error {
	return fmt.Errorf("%w: %s", ErrLoop, text.Safe(strings.Join(paths, " holds ")))
}

// Forget makes later instances come from the files as they are then: those at paths, or with none all.
func Forget(heap *core.Heap, paths ...string) {
	lib, _ := heap.Prefabs.(*library)
	if lib == nil {
		return
	}
	lib.forgotten++
	if len(paths) == 0 {
		lib.templates = nil
	}
	for _, path := range paths {
		lib.forget(path)
	}
}

func (s *shelf) forget(path string) {
	users := s.users[path]
	delete(s.templates, path)
	delete(s.users, path)
	for _, user := range users {
		s.forget(user)
	}
}

// template returns the template of the asset at a path that has been redirected.
func (s *shelf) template(path string) (*template, error) {
	if s.templates == nil || s.store != s.heap.Assets {
		s.store, s.templates, s.users = s.heap.Assets, map[string]*template{}, map[string][]string{}
	}
	if t := s.templates[path]; t != nil {
		return t, nil
	}
	store, hasStore := s.store.(Store)
	if !hasStore {
		return nil, errNoStore
	}
	opening, forgotten := s.opening(), s.forgotten
	if at := slices.Index(*opening, path); at >= 0 {
		return nil, loopError(append(slices.Clone((*opening)[at:]), path))
	}
	t := &template{path: path, config: store.Config()}
	defer opening.enter(path)()
	var err error
	t.data, t.file, err = store.ReadPackage(path)
	if err != nil {
		return nil, err
	}
	t.remarks = store.Remarks(path)
	if err := s.open(t); err != nil {
		return nil, fmt.Errorf("%s: %w", text.Safe(t.file), err)
	}
	// The game may have run meanwhile.
	if s.forgotten != forgotten {
		return t, nil
	}
	if other := s.templates[path]; other != nil {
		return other, nil
	}
	s.templates[path] = t
	for _, p := range t.prefabs {
		s.users[p.path] = append(s.users[p.path], path)
	}
	return t, nil
}

func (s *shelf) open(t *template) (err error) {
	defer wire.Catch(&err)
	wire.CheckDepth(len(*s.opening()), t.config.Limits.Nesting)
	t.opened, err = openFile(PacerOf(s.heap), t.data, t.config)
	if err == nil {
		t.prefabs, t.size = s.prefabsOf(t.opened, t.config.Redirects.Path)
	}
	return err
}

// nodeCost is less than any object costs to make.
const nodeCost = 128

// prefabsOf reads the prefabs that a file names, and counts its objects. It
// makes none, so a small file that nests into billions is refused at once.
func (s *shelf) prefabsOf(file *wire.File, redirect func(string) string) (prefabs []prefab, size int) {
	for _, saved := range file.Prefabs {
		p := prefab{path: redirect(saved)}
		p.template, p.err = s.template(p.path)
		if errors.Is(p.err, ErrLoop) || errors.Is(p.err, wire.ErrLimit) {
			wire.Fail(withoutFiles(p.err))
		}
		prefabs = append(prefabs, p)
	}
	var total int64
	for row := range file.Table {
		if isObject(file.Role(row)) {
			total++
		}
	}
	for _, in := range file.Instances {
		if t := prefabs[in.Prefab].template; t != nil {
			total += int64(t.size - 1)
		}
		if total > int64(file.Limits.Objects) {
			wire.Fail(wire.TooMany(file.Limits.Objects))
		}
	}
	if total*nodeCost > file.Limits.Memory {
		wire.Fail(wire.TooCostly(file.Limits.Memory))
	}
	return prefabs, int(total)
}

// withoutFiles keeps the message of a deep chain of prefabs from naming every file on the way.
func withoutFiles(err error) error {
	for len(err.Error()) > 2<<10 && errors.Unwrap(errors.Unwrap(err)) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// checkNoLoop refuses to save, as the asset at path, instances of a prefab that holds that asset.
func (s *shelf) checkNoLoop(path string, prefabs []string) {
	cleared := map[string]bool{}
	var search func(chain []string)
	search = func(chain []string) {
		last := chain[len(chain)-1]
		if last == path {
			wire.Fail(loopError(chain))
		}
		if cleared[last] {
			return
		}
		cleared[last] = true
		if t, err := s.template(last); err == nil {
			for _, p := range t.prefabs {
				search(append(chain, p.path))
			}
		}
	}
	for _, p := range prefabs {
		search([]string{path, p})
	}
}

// layout returns the template's objects in the library's classes. Their numbers
// are the same in every library.
func (t *template) layout(lib *library) *layout {
	if t.laid == nil || t.laid.lib != lib {
		laid, err := t.layOut(lib)
		if err != nil {
			wire.Fail(withoutFiles(fmt.Errorf("%s: %w", text.Safe(t.file), err)))
		}
		if t.laid == nil || t.laid.lib != lib { // or else another load has done the same meanwhile
			t.laid = laid
		}
	}
	return t.laid
}

func (t *template) layOut(lib *library) (laid *layout, err error) {
	defer wire.Catch(&err)
	file := t.opened
	t.opened = nil
	if file == nil {
		file, err = openFile(PacerOf(lib.heap), t.data, t.config)
		if err != nil {
			return nil, err
		}
	}
	yieldNames(file.Table)
	a := lib.assemble(file, t.config, t.prefabs, asTemplate)
	a.tally.addAll(t.remarks)
	a.settle()
	return a.layout, nil
}

// Member is one of a prefab's objects.
type Member struct {
	ID, Name string
	Outer    int // an index into the list; -1 for the root
	Class    *core.Class

	laid  *layout
	index int32
}

// Values returns the member's properties. link numbers each reference, which is
// to another asset if it has a path, and otherwise to the member with the id.
func (m *Member) Values(link func(id, path string) int32) []wire.Entry {
	n, lib := m.laid.nodes[m.index], m.laid.lib
	if n.form == nil {
		return nil
	}
	return lib.unpack(n.form.classCodec, n.record, func(ref int32) int32 {
		to := n.target(ref)
		if to < 0 {
			return link("", lib.tables.Imports[-1-to])
		}
		return link(m.laid.idOf(to), "")
	}).Props
}

// Members lists the objects of the prefab at path, nested ones too. The root is first.
func Members(heap *core.Heap, path string) (members []Member, err error) {
	defer wire.Catch(&err)
	lib := libraryOf(heap)
	if heap.Assets != nil {
		path = heap.Assets.Redirect(path)
	}
	t, err := lib.template(path)
	if err != nil {
		return nil, err
	}
	l := t.layout(lib)
	indices, pace := make([]int, len(l.nodes)), PacerOf(heap)
	members = make([]Member, 0, len(l.nodes))
	for i, n := range l.nodes {
		pace.Tick()
		if n.body != nil {
			indices[i] = len(members)
			members = append(members, Member{l.idOf(int32(i)), n.name, int(n.outer), n.class, l, int32(i)})
		}
	}
	for i := range members[1:] {
		members[i+1].Outer = indices[members[i+1].Outer]
	}
	return members, nil
}

// KeyStep spells a map's key as pins do, such as [rope], or returns "" for a key that no pin can name.
// The key is a t, in the terms of today's classes.
func KeyStep(heap *core.Heap, t *core.Type, key wire.Value) string {
	lib := libraryOf(heap)
	key.Type = &lib.types.of(t).Type
	return lib.keyStep(&key)
}
