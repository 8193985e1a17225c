package codec

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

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

var (
	errNoStore      = errors.New("the heap has no asset store")
	errNoSuchObject = errors.New("there is no such object")
)

func (d *decoder) redirectImports() {
	d.Charge(importCost * int64(len(d.Imports)))
	d.imports = make([]imported, len(d.Imports))
	for i, saved := range d.Imports {
		d.imports[i].path = d.redirectPath(saved)
	}
}

// importCount returns how many imports d needs. The library has those of all prefabs.
func (d *decoder) importCount() int {
	if d.layout != nil {
		return len(d.layout.imports)
	}
	return len(d.imports)
}

func (d *decoder) neededImport(i int) *imported {
	if d.layout != nil {
		i = int(d.layout.imports[i])
		d.imports[i].path = d.Imports[i]
	}
	return &d.imports[i]
}

// openImports adds to the load the assets that d needs and the heap lacks.
func (d *decoder) openImports() {
	l := d.load
	if d.layout == nil {
		d.redirectImports()
	}
	for i := range d.importCount() {
		l.pace.Tick()
		path := d.neededImport(i).path
		if loaded := l.heap.Find(nil, path); loaded != nil {
			l.hold.Keep(loaded)
		}
		pkg := packageOf(path)
		if _, tried := l.packages[pkg]; !tried && strings.HasPrefix(pkg, "/") && l.heap.Child(nil, pkg) == nil {
			if l.packages == nil {
				l.packages = map[string]error{}
			}
			l.packages[pkg] = l.openPackage(pkg)
		}
	}
}

func (l *load) openPackage(path string) error {
	if l.store == nil {
		return errNoStore
	}
	data, name, err := l.assets.ReadPackage(path)
	if err != nil {
		return err
	}
	if err := l.open(data, l.store, path, name); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// redirectPath applies the store's redirects too, since it knows where its assets went.
func (d *decoder) redirectPath(path string) string {
	if d.layout != nil {
		return path
	}
	path = d.config.Redirects.Path(path)
	if d.load.store != nil && d.load.store.Redirects != d.config.Redirects {
		return d.load.store.Redirects.Path(path)
	}
	return path
}

func (d *decoder) resolveImport(i int) {
	to := d.neededImport(i)
	// An object of the file may have come to a free path that was another's at the save.
	if found := d.load.heap.Find(nil, to.path); found != nil && (strings.HasPrefix(to.path, "/") || !d.holds(found)) {
		to.object = found
		d.load.hold.Keep(found)
	}
}

// holds reports whether h is one of the objects that d has made, or inside one.
func (d *decoder) holds(h *core.Header) bool {
	d = cmp.Or(d.maker, d)
	if h.Serial <= d.load.newest {
		return false
	}
	if d.isOwn == nil {
		d.isOwn = make(map[*core.Header]bool, len(d.objects))
		for _, own := range d.objects {
			d.isOwn[own] = true
		}
	}
	for h != nil && !d.isOwn[h] {
		h = core.Sealed(mem.AddrOf(h.Outer))
	}
	return h != nil
}

// unresolved reports a reference that leads nowhere, and keeps its holder from being saved.
func (d *decoder) unresolved(p *plan, to *imported) {
	if to.holder != d.holder {
		to.holder = d.holder
		d.Charge(32)
		d.holder.NeedExtra().Unresolved = append(d.holder.NeedExtra().Unresolved, to.path)
	}
	if p.unresolved[to] == nil {
		cause := cmp.Or(d.load.packages[packageOf(to.path)], errNoSuchObject)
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
