package codec

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
)

// Store is a heap's assets, as its loads see them.
type Store interface {
	core.Assets
	// ReadPackage returns the file of the asset at path, and its name for messages.
	ReadPackage(path string) (data []byte, file string, err error)
	// Config returns how assets load. Nothing may change it.
	Config() *Config
}

// Request says where and how a file is loaded.
type Request struct {
	Heap  *core.Heap
	Outer *core.Header // nil for the top of the heap
	// Asset, if set, is a free path at which the root becomes an asset.
	Asset  string
	Want   *core.Type // the struct of a class that the root must be of
	Config *Config
}

// A load brings in one file and the assets that it needs, all phase by phase,
// so that cycles between files link and no file costs a stack frame.
type load struct {
	hold   *core.Hold
	heap   *core.Heap
	types  goTypes
	tally  tally
	store  *Config // how assets load; nil if the heap has no store
	assets Store

	files   []*decoder
	current *decoder
	// packages has each asset that was looked for, with the reason if it can't be had.
	packages map[string]error
	// postInit is set if a hook may have changed new objects from their defaults.
	postInit bool
	// placeholders has the keys of the classes that it has given the heap, to take back if it fails.
	placeholders []string
}

// Load makes the objects of a file, and of the assets that it needs. It returns the root.
func Load(data []byte, req Request) (root *core.Header, report *Report, err error) {
	heap, cfg, want := req.Heap, req.Config, req.Want
	l := &load{heap: heap, types: goTypes{}, tally: tally{}, packages: map[string]error{req.Asset: nil}}
	defer func() {
		for i := 0; root == nil && i < len(l.placeholders); i++ {
			heap.Placeholders.Delete(l.placeholders[i])
		}
	}()
	if store, hasStore := heap.Assets.(Store); hasStore {
		l.store, l.assets = store.Config(), store
		if cfg.Redirects == nil {
			cfg.Redirects = l.store.Redirects
		}
	}
	first, err := l.open(data, cfg, req.Asset)
	if err != nil {
		return nil, nil, err
	}
	if root := first.classes[first.Table[0].Class].class; !root.IsChildOf(want.Class()) {
		return nil, nil, wrongRoot(root, want)
	}
	return l.run(req.Outer)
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
func (l *load) open(data []byte, cfg *Config, assetPath string) (d *decoder, err error) {
	file, err := wire.Open(data, cfg.Limits)
	if err != nil {
		return nil, err
	}
	program := cfg.Stamp()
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
	l.hold = hold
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
	if losses := report.Losses(); l.files[0].config.Strict && len(losses) > 0 {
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
			l.hold.Keep(loaded)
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
	data, name, err := l.assets.ReadPackage(path)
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
	if path = d.config.Redirects.Path(path); d.load.store != nil && d.load.store.Redirects != d.config.Redirects {
		return d.load.store.Redirects.Path(path)
	}
	return path
}

func (d *decoder) resolveImports() {
	heap := d.load.heap
	for i, to := range d.imports {
		// An object of the file may have come to a free path that was another's at the save.
		if found := heap.Find(nil, to.path); found != nil && (strings.HasPrefix(to.path, "/") || !d.holds(found)) {
			d.imports[i].object = found
			d.load.hold.Keep(found)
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
