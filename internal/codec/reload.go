package codec

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
)

// Reload reads files again, and changes live objects to match. The instances
// of the prefabs at paths follow, or with no paths those of all. The assets,
// given by their roots, become what their files hold.
func Reload(heap *core.Heap, cfg *Config, paths []string, assets []*core.Header) (*Report, error) {
	Forget(heap, paths...)
	var files []reloadedFile
	report, err := rewriteWith(heap, cfg, func(r *rewrite) {
		p := &reloadPlan{rewrite: r, inUse: map[string]bool{}, same: map[[2]*template]bool{}, checked: map[*template]error{}, replaced: map[*instance]bool{}}
		for _, path := range paths {
			if _, err := r.assembly.lib.template(path); err != nil {
				wire.Fail(err)
			}
		}
		views := p.liveViews()
		for _, root := range assets {
			files = append(files, p.addAsset(root))
		}
		for _, v := range views {
			if !p.replaced[v.instance] || v.isNested() {
				p.addInstance(v, paths)
			}
		}
		r.allocated = func(objects []*core.Header) {
			p.checkImports()
			p.giveOrigins(files, objects)
		}
	})
	if err != nil && !errors.As(err, new(PostLoadError)) {
		return report, err
	}
	for _, f := range files {
		f.noteLoaded(heap, cfg)
	}
	return report, err
}

// PostLoadError is the error of a reload that has changed the objects all the same.
type PostLoadError struct{ error }

func (e PostLoadError) Unwrap() error { return e.error }

type reloadPlan struct {
	*rewrite
	inUse    map[string]bool // the paths of the prefabs that live instances have objects of
	same     map[[2]*template]bool
	checked  map[*template]error
	replaced map[*instance]bool // by the reload of their asset
	nested   []*core.Header     // the roots of the views that had left an instance
}

// liveViews lists the heap's instances, oldest first.
func (p *reloadPlan) liveViews() (views []*comparison) {
	seen := map[*template]bool{}
	var note func(*template)
	note = func(t *template) {
		if t != nil && !seen[t] {
			seen[t], p.inUse[t.path] = true, true
			for _, inner := range t.prefabs {
				note(inner.template)
			}
		}
	}
	var roots []*core.Header
	for h := range p.loading.heap.Objects() {
		if v, index, found := viewOf(h, anyView); found && index == 0 {
			roots = append(roots, h)
			note(v.template)
		}
	}
	slices.SortFunc(roots, func(a, b *core.Header) int { return cmp.Compare(a.Serial, b.Serial) })
	for _, root := range roots {
		if v, index := p.find(root); v != nil && index == 0 {
			views = append(views, v)
		}
	}
	return views
}

// isSame reports whether two templates were read from the same files.
func (p *reloadPlan) isSame(a, b *template) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	same, known := p.same[[2]*template{a, b}]
	if !known {
		same = a.path == b.path && bytes.Equal(a.data, b.data) &&
			slices.EqualFunc(a.prefabs, b.prefabs, func(x, y prefab) bool { return p.isSame(x.template, y.template) })
		p.same[[2]*template{a, b}] = same
	}
	return same
}

// check returns the reason that a prefab inside t can't be read, unless it is only missing and never was there.
func (p *reloadPlan) check(t *template) error {
	err, known := p.checked[t]
	if known {
		return err
	}
	for _, inner := range t.prefabs {
		switch {
		case err != nil:
		case inner.template != nil:
			err = p.check(inner.template)
		case p.inUse[inner.path] || !errors.Is(inner.err, fs.ErrNotExist):
			err = fmt.Errorf("the prefab %s: %w", text.Safe(inner.path), inner.err)
		}
	}
	p.checked[t] = err
	return err
}

// checkImports fails at a broken asset that the new files refer to. A load would make those references nil.
func (p *reloadPlan) checkImports() {
	for _, path := range slices.Sorted(maps.Keys(p.loading.packages)) {
		if err := p.loading.packages[path]; err != nil && !errors.Is(err, fs.ErrNotExist) {
			wire.Fail(err)
		}
	}
}

// uses reports whether t is at one of the paths, or has a prefab inside it that is.
func (t *template) uses(paths []string, cleared map[*template]bool) bool {
	if t == nil || cleared[t] {
		return false
	}
	cleared[t] = true
	return slices.Contains(paths, t.path) || slices.ContainsFunc(t.prefabs, func(p prefab) bool {
		return slices.Contains(paths, p.path) || p.uses(paths, cleared)
	})
}

// addInstance makes a live instance follow its prefab, if that has changed.
func (p *reloadPlan) addInstance(v *comparison, paths []string) {
	if len(paths) > 0 && !v.template.uses(paths, map[*template]bool{}) {
		return
	}
	lib := p.assembly.lib
	t, err := lib.template(lib.heap.Assets.Redirect(v.template.path))
	if err == nil && p.isSame(v.template, t) {
		return
	}
	if err == nil {
		err = p.check(t)
	}
	root := v.objects[0]
	if err == nil && t.layout(lib).nodes[0].class != root.Class {
		err = fmt.Errorf("%w: its root is now %s", errOtherClass, text.A(t.laid.nodes[0].class.Name))
	}
	switch {
	case err == nil:
		p.follow(v, t)
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, errOtherClass):
		detail := fmt.Sprintf("the instances of %s stay as they are: %v", v.template.path, err)
		p.tally.counter(Entry{Change: Unresolved, Class: root.Class.Name, Path: v.template.path, Detail: detail}).Count++
	default:
		wire.Fail(err)
	}
}

var errOtherClass = errors.New("an object can't change its class in place")

// follow lays out a view as an instance of t, with the overrides that it has.
func (p *reloadPlan) follow(v *comparison, t *template) {
	start := p.place(t.laid)
	placed := placement{start: start, template: t, laid: t.laid}
	p.roots = append(p.roots, start)
	p.traits[start] |= own
	members := &finder{laid: t.laid, ids: v.ids}
	slots := p.matchMembers(v, members, &placed)
	if v.isNested() {
		p.nested = append(p.nested, v.objects[0])
	} else {
		p.remove(&placed, members, v.instance.gone)
	}
	p.placed = append(p.placed, placed)
	link := func(number int32) int32 {
		switch {
		case number < 0:
			return number
		case int(number) < len(slots):
			return slots[number]
		}
		return p.nodeOutside(v.objectOf(number))
	}
	for i, n := range v.laid.nodes {
		index := int32(i)
		if n.body == nil || !p.isMember(v, index) || p.isUnchanged(v, index) || p.hasSameValues(v, index) && v.isInPlace(index) {
			continue
		}
		c := p.changeOf(v, index)
		switch {
		case c.isEmpty():
		case p.dropped[slots[i]] != nil:
			p.reportDropped(slots[i], "changes")
		default:
			c.relink(link)
			p.change(slots[i], c)
		}
	}
}

// matchMembers returns the node that each of a view's becomes.
func (p *reloadPlan) matchMembers(v *comparison, members *finder, placed *placement) (slots []int32) {
	slots = make([]int32, len(v.objects))
	for i, n := range v.laid.nodes {
		if n.body == nil {
			continue
		}
		id, isMember := v.laid.idOf(int32(i)), p.isMember(v, int32(i))
		if index, found := members.find(id); found && placed.laid.nodes[index].class == n.class {
			slots[i] = placed.start + index
		} else {
			slots[i] = p.drop(dropped{class: n.class.Name, instance: v.objects[0].Path(), prefab: prefab{path: placed.template.path}, id: id, reported: !isMember})
		}
		if isMember {
			p.bind(slots[i], v.objects[i])
		} else if !v.wasCollectedLoose(int32(i)) {
			p.remove(placed, members, []string{id})
		}
	}
	return slots
}

func (c *change) relink(link func(int32) int32) {
	for _, entries := range [][]wire.Entry{c.base.Props, c.base.Named, c.saved.Props, c.saved.Named} {
		for i := range entries {
			entries[i].Relink(link)
		}
	}
	if c.outer != wire.NoOuter {
		c.outer = link(c.outer)
	}
}
