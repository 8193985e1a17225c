package codec

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
)

// A reloadedFile is an asset's new file, and where its nodes are in the reload.
type reloadedFile struct {
	*assetFile
	root  *core.Header
	start int32
	laid  *assembly
}

// addAsset makes an asset what its file holds.
func (p *reloadPlan) addAsset(root *core.Header) reloadedFile {
	lib := p.assembly.lib
	t, err := lib.template(root.Name())
	if err == nil {
		err = cmp.Or(p.check(t), newlyMissing(t, fileOfAsset(root)))
	}
	if err != nil {
		wire.Fail(err)
	}
	laid, err := t.assembleAsAsset(lib)
	if err == nil && laid.nodes[0].class != root.Class {
		err = fmt.Errorf("%w: its root is now %s, and %s is loaded; destroy that and load it again", errOtherClass, text.A(laid.nodes[0].class.Name), text.A(root.Class.Name))
	}
	if err != nil {
		wire.Fail(fmt.Errorf("%s: %w", text.Safe(t.file), err))
	}
	start := p.placeAsset(laid)
	for i := range laid.nodes {
		p.fileWins[start+int32(i)] = true
	}
	for h, id := range p.objectsOfAsset(root, p.replaced) {
		if !h.IsIn(root) {
			continue
		}
		if index, found := laid.find(id); found && (standInOf(h) == nil || h == root) && laid.nodes[index].class == h.Class && (h.IsValid() || h == root) {
			p.bind(start+index, h)
		} else {
			p.doomed = append(p.doomed, doomed{h, -1})
		}
	}
	return reloadedFile{&assetFile{data: t.data, missing: laid.missingPrefabs()}, root, start, laid}
}

// assembleAsAsset lays out the template's file with the pins and the instances that the asset itself has.
func (t *template) assembleAsAsset(lib *library) (a *assembly, err error) {
	defer wire.Catch(&err)
	file, err := openFile(PacerOf(lib.heap), t.data, t.config)
	if err != nil {
		return nil, err
	}
	yieldNames(file.Table)
	a = lib.assemble(file, t.config, t.prefabs, asReloaded)
	a.tally.addAll(t.remarks)
	a.settle()
	return a, nil
}

func (r *rewrite) placeAsset(laid *assembly) int32 {
	start := r.place(laid.layout)
	r.roots = append(r.roots, start)
	for _, placed := range laid.placed {
		placed.start += start
		r.placed = append(r.placed, placed)
	}
	for index, pins := range laid.pins {
		r.pins[start+index] = pins
	}
	for index, k := range laid.kept {
		k.origin, r.kept[start+index] = start, k
	}
	return start
}

// objectsOfAsset yields, oldest first, the objects that came from an asset's file or went into it, with their ids. It notes their instances.
func (r *rewrite) objectsOfAsset(root *core.Header, instances map[*instance]bool) iter.Seq2[*core.Header, string] {
	ids := fileOfAsset(root).idsByObject(r.Limits)
	own := slices.SortedFunc(maps.Keys(ids), func(a, b *core.Header) int { return cmp.Compare(a.Serial, b.Serial) })
	return func(yield func(*core.Header, string) bool) {
		for _, h := range append([]*core.Header{root}, own...) {
			if !h.Exists() {
				continue
			}
			if !yield(h, ids[h]) {
				return
			}
			for _, s := range standInsOf(h) {
				if s.object.Exists() && !yield(s.object, ids[h]+"/"+s.id) {
					return
				}
			}
			v, index := r.find(h)
			if v == nil || index > 0 || !h.IsIn(root) {
				continue
			}
			instances[v.instance] = true
			for i := int32(1); int(i) < len(v.objects); i++ {
				if r.isMember(v, i) && !yield(v.objects[i], ids[h]+"/"+v.laid.idOf(i)) {
					return
				}
			}
		}
	}
}

// giveOrigins tells assets of their new files. Members get theirs as they are filled.
func (p *reloadPlan) giveOrigins(files []reloadedFile, objects []*core.Header) {
	for _, f := range files {
		f.ids = make(map[*core.Header]string, len(f.laid.parts))
		for _, part := range f.laid.parts {
			h := objects[f.start+part.start]
			if h == nil {
				continue
			}
			if h.Extra != nil {
				h.Extra.Origin = nil
			}
			if part.start > 0 {
				f.ids[h] = part.id
			}
		}
		needOrigin(f.root).needRare().asset = f.assetFile
		f.objects = objects[f.start:][:len(f.laid.nodes)]
		p.remember(f.root)
		f.root.Extra.Unresolved = slices.Concat(f.laid.missingPrefabs(), unresolvedImports(f.root, f.laid))
	}
	for _, root := range p.nested {
		root.Extra.Origin = &origin{whole: true}
	}
}

// unresolvedImports returns those of the root's unresolved paths that its new file still refers to.
func unresolvedImports(root *core.Header, laid *assembly) []string {
	return slices.DeleteFunc(slices.Clone(root.Extra.Unresolved), func(path string) bool {
		ref := int32(laid.lib.tables.FindImport(path))
		return ref == 0 || !slices.Contains(laid.nodes[0].refs, ref)
	})
}

// newlyMissing refuses a prefab that is missing and was not at the last load.
// It is most likely a slip in a text, and would destroy the live instance.
func newlyMissing(t *template, loaded *assetFile) error {
	for _, p := range t.prefabs {
		if p.template == nil && (loaded == nil || !loaded.lacks(p.path)) {
			return fmt.Errorf("the prefab %s: %w", text.Safe(p.path), p.err)
		}
	}
	return nil
}
