package serialize

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/text"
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
func Load[T any, P uobject.Ptr[T]](r io.Reader, outer uobject.Outer, opts ...Option) (*T, *Report, error) {
	root, report, err := loadRoot(r, outer, core.TypeFor[T](), configure(opts))
	return mem.At[T](mem.AddrOf(root)), report, about("load", nameOf(r), err)
}

// LoadFile is [Load] from the file at path. The error for a missing one matches [fs.ErrNotExist].
func LoadFile[T any, P uobject.Ptr[T]](path string, outer uobject.Outer, opts ...Option) (*T, *Report, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, nil, about("load", "", err)
	}
	defer file.Close()
	return Load[T, P](file, outer, opts...)
}

// A load brings in one file and the assets that it needs, all phase by phase,
// so that cycles between files link and no file costs a stack frame.
type load struct {
	heap   *core.Heap
	codecs codecs
	tally  tally
	store  *config // how assets load; nil if the heap has no store

	files   []*decoder
	current *decoder
	// packages has each asset that was looked for, with the reason if it can't be had.
	packages map[string]error
	// postInit is set if a hook may have changed new objects from their defaults.
	postInit bool
	// placeholders has the keys of the classes that it has given the heap, to take back if it fails.
	placeholders []string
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

func loadRoot(r io.Reader, outer uobject.Outer, want *core.Type, cfg *config) (root *core.Header, report *Report, err error) {
	pkg, isAsset := outer.(handle.Package)
	if isAsset {
		outer = pkg.Heap
	}
	heap, inside := handle.Place(outer)
	if err := heap.CanHold(inside); err != nil {
		return nil, nil, err
	}
	data, err := wire.ReadAll(r, sizeHint(r), cfg.limits)
	if err != nil {
		return nil, nil, err
	}
	l := &load{heap: heap, codecs: codecs{}, tally: tally{}, packages: map[string]error{pkg.Path: nil}}
	defer func() {
		for i := 0; root == nil && i < len(l.placeholders); i++ {
			delete(heap.Placeholders, l.placeholders[i])
		}
	}()
	if heap.Assets != nil {
		opts, _ := heap.Assets.LoadOptions().([]Option)
		if l.store = configure(opts); cfg.redirects == nil {
			cfg.redirects = l.store.redirects
		}
	}
	first, err := l.open(data, cfg, pkg.Path)
	if err != nil {
		return nil, nil, err
	}
	if root := first.classes[first.Table[0].Class].class; !root.IsChildOf(want.Class()) {
		return nil, nil, wrongRoot(root, want)
	}
	return l.run(inside)
}

func wrongRoot(root *core.Class, want *core.Type) error {
	if want.Class() == nil {
		return fmt.Errorf("%s is not a registered class; call uclass.Register for it", want)
	}
	hint := ""
	if root.Placeholder != nil {
		hint = ", and this program can't make one; if the class was renamed, add a redirect"
	}
	return fmt.Errorf("its root is %s, not %s%s", text.A(root.Name), text.A(want.Class().Name), hint)
}

// open checks a file and plans its classes. It makes no object.
func (l *load) open(data []byte, cfg *config, assetPath string) (d *decoder, err error) {
	file, err := wire.Open(data, cfg.limits)
	if err != nil {
		return nil, err
	}
	program := cfg.stamp()
	if err := program.Check(file.Versions); err != nil {
		return nil, err
	}
	if err := file.ReadTables(); err != nil {
		return nil, err
	}
	defer wire.Catch(&err)
	d = &decoder{File: file, config: cfg, load: l, assetPath: assetPath,
		unknownVersions: unknownVersions(program, file.Versions), newerVersions: newerVersions(program, file.Versions), older: isOlder(program, file.Versions)}
	d.planClasses()
	l.files = append(l.files, d)
	return d, nil
}

func (l *load) run(outer *core.Header) (root *core.Header, report *Report, err error) {
	hold := l.heap.Hold()
	defer func() {
		if root == nil {
			err = l.locate(err)
			hold.Abandon()
		}
		hold.Release()
	}()
	defer wire.Catch(&err)
	for i := 0; i < len(l.files); i++ {
		l.openImports(l.files[i])
	}
	l.each((*decoder).affordDefaults)
	l.each(func(d *decoder) { d.allocate(outer) })
	l.each(func(d *decoder) { d.resolveImports(); d.fill() })
	l.each((*decoder).serializeStructs)
	l.each((*decoder).serializeObjects)
	report = l.tally.report()
	if losses := report.Losses(); l.files[0].strict && len(losses) > 0 {
		return nil, report, fmt.Errorf("%w:\n%s", ErrWouldLoseData, lines(losses))
	}
	first := l.files[0]
	slices.Reverse(l.files)
	l.each((*decoder).postLoad)
	if !first.objects[0].IsValid() {
		return nil, report, errors.New("a hook destroyed the root")
	}
	return first.objects[0], report, nil
}

func (l *load) each(phase func(*decoder)) {
	for _, d := range l.files {
		if l.current = d; !d.skipped {
			phase(d)
			d.holder = nil
		}
	}
	l.current = nil
}

func (l *load) locate(err error) error {
	d := l.current
	if err == nil || d == nil {
		return err
	}
	if d.holder != nil {
		err = fmt.Errorf("%s (%s): %w", d.holder.Path(), d.holder.Class.Name, err)
	}
	if d.importedFrom != "" {
		err = fmt.Errorf("%s: %w", text.Safe(d.importedFrom), err)
	}
	return err
}

// An imported is where one of a file's paths leads.
type imported struct {
	path   string
	object *core.Header
	holder *core.Header // the last to be told that it is unresolved
}

func packageOf(path string) string {
	pkg, _, _ := strings.Cut(path, ".")
	return pkg
}

// openImports adds to the load the assets that d needs and the heap lacks.
func (l *load) openImports(d *decoder) {
	d.Charge(importCost * int64(len(d.Imports)))
	d.imports = make([]imported, len(d.Imports))
	for i, saved := range d.Imports {
		d.imports[i].path = d.redirectPath(saved)
		pkg := packageOf(d.imports[i].path)
		if loaded := l.heap.Find(nil, d.imports[i].path); loaded != nil {
			l.heap.Held = append(l.heap.Held, loaded)
		}
		if _, tried := l.packages[pkg]; !tried && strings.HasPrefix(pkg, "/") && l.heap.Child(nil, pkg) == nil {
			l.packages[pkg] = l.openPackage(pkg)
		}
	}
}

func (l *load) openPackage(path string) error {
	if l.store == nil {
		return errors.New("the heap has no asset store")
	}
	data, name, err := l.heap.Assets.ReadPackage(path)
	if err != nil {
		return err
	}
	d, err := l.open(data, l.store, path)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	d.importedFrom = name
	return nil
}

// redirectPath applies the store's redirects too, since it knows where its assets went.
func (d *decoder) redirectPath(path string) string {
	if path = d.redirects.Path(path); d.load.store != nil && d.load.store.redirects != d.redirects {
		return d.load.store.redirects.Path(path)
	}
	return path
}

func (d *decoder) resolveImports() {
	heap := d.load.heap
	for i, to := range d.imports {
		// An object of the file may have come to a free path that was another's at the save.
		if found := heap.Find(nil, to.path); found != nil && (strings.HasPrefix(to.path, "/") || !d.holds(found)) {
			d.imports[i].object, heap.Held = found, append(heap.Held, found)
		}
	}
}

// holds reports whether h is one of the file's objects, which are in order of age, or inside one.
func (d *decoder) holds(h *core.Header) (found bool) {
	for ; h != nil && !found; h = core.Sealed(mem.AddrOf(h.Outer)) {
		_, found = slices.BinarySearchFunc(d.objects, h, func(a, b *core.Header) int { return cmp.Compare(a.Serial, b.Serial) })
	}
	return found
}

// unresolved reports a reference that leads nowhere, and keeps its holder from being saved.
func (d *decoder) unresolved(p *plan, to *imported) {
	if to.holder != d.holder {
		to.holder = d.holder
		d.Charge(32)
		d.holder.NeedExtra().Unresolved = append(d.holder.NeedExtra().Unresolved, to.path)
	}
	if p.unresolved[to] == nil {
		cause := d.load.packages[packageOf(to.path)]
		if cause == nil {
			cause = errors.New("there is no such object")
		}
		if p.unresolved == nil {
			p.unresolved = map[*imported]*counter{}
		}
		p.unresolved[to] = d.counter(Entry{Change: Unresolved, Class: p.site.class, Field: p.site.field, Path: to.path,
			Detail: fmt.Sprintf("%s: %v", to.path, cause)})
	}
	// No hook can claim this, since the holder's next save is refused all the same.
	d.noted++
	p.unresolved[to].add(d.holder)
}
