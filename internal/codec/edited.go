package codec

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"hash/maphash"
	"io/fs"
	"maps"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/override"
	"github.com/marrow/marrow/internal/wire"
)

// IsEdited reports whether a loaded asset has changes that its file lacks.
func IsEdited(root *core.Header, cfg *Config) (edited bool, err error) {
	file := fileOfAsset(root)
	if file == nil {
		return true, nil
	}
	hold := root.Heap.Hold()
	defer hold.Release()
	defer wire.Catch(&err)
	if file.loaded != 0 && file.loaded == file.digest(root.Heap, cfg, hold) {
		return false, nil
	}
	lib := libraryOf(root.Heap)
	r, instances := newRewrite(lib, cfg, hold), map[*instance]bool{}
	r.keeps = func(h *core.Header, _ strength) bool { return h.IsValid() && h.Heap == lib.heap } // a save writes a suspended object as nil
	live := maps.Collect(r.objectsOfAsset(root, instances))
	laid, err := file.template(lib, cfg, instances).assembleAsAsset(lib)
	if err != nil {
		return false, err
	}
	r.placeAsset(laid)
	for h, id := range live {
		if index, found := laid.find(id); found && h.IsValid() && laid.nodes[index].class == h.Class {
			r.bind(index, h)
		}
	}
	r.bind(0, root)
	for _, placed := range laid.placed {
		if h := r.existing[placed.start]; h != nil && Of(h) == "" {
			return true, nil // it has been detached
		}
	}
	referred := laid.referredFrom(laid.roots, nil)
	for i, n := range r.nodes {
		// A text may have objects that nothing refers to, and the collector takes those.
		isCollected := r.existing[i] == nil && i < len(referred) && !referred[i]
		if n.body != nil && n.form != nil && !isCollected && !r.isAsInFile(int32(i), root) {
			return true, nil
		}
	}
	return false, nil
}

// template returns the file with the prefabs that its live instances were made from, which a reload may have replaced.
func (f *assetFile) template(lib *library, cfg *Config, instances map[*instance]bool) *template {
	header, err := wire.ReadHeader(bytes.NewReader(f.data))
	if err != nil {
		wire.Fail(err)
	}
	byPath := map[string]*template{}
	for in := range instances {
		byPath[in.template.path] = in.template
	}
	t := &template{data: f.data, config: cfg}
	for _, saved := range header.Prefabs {
		p := prefab{path: cfg.Redirects.Path(saved)}
		p.template = byPath[p.path]
		if p.template == nil && !f.lacks(p.path) {
			p.template, p.err = lib.template(p.path)
		} else if p.template == nil {
			p.err = fs.ErrNotExist
		}
		t.prefabs = append(t.prefabs, p)
	}
	return t
}

func (f *assetFile) lacks(prefab string) bool { return slices.Contains(f.missing, prefab) }

func (r *rewrite) isAsInFile(index int32, root *core.Header) bool {
	h, n, lib := r.existing[index], &r.nodes[index], r.assembly.lib
	if h == nil {
		return false
	}
	// A load puts an object in the root if its outer is not saved, so that one may be anywhere.
	if _, isSaved := r.liveNode(h.Outer); index > 0 && (h.ChosenName() != n.name || h.Outer != r.existing[n.outer] && (isSaved || n.outer != 0)) {
		return false
	}
	if o := originOf(h); o != nil && !slices.Equal(o.pinned(), r.pins[index]) && !slices.Contains(o.pinned(), PinPostLoad) {
		return false
	}
	if h.Extra != nil && h.Extra.Unresolved != nil {
		*n = lib.withValues(*n, lib.withoutUnresolved(lib.valuesOf(*n), h))
	}
	_, differs := r.differences(index)
	return !differs
}

// withoutUnresolved makes nil the references that were nil in h from the start.
func (lib *library) withoutUnresolved(values override.Record, h *core.Header) override.Record {
	isUnresolved := func(ref int32) bool {
		return ref < 0 && slices.Contains(h.Extra.Unresolved, lib.tables.Imports[-1-ref])
	}
	return withoutReferences(values, isUnresolved, false)
}

// What PostLoad changes is no edit. So an asset with such a hook keeps a digest of its objects as they were after it.

var digestSeed = maphash.MakeSeed()

func (f *assetFile) digest(heap *core.Heap, cfg *Config, hold *core.Hold) (sum uint64) {
	r := newContentRecorder(heap, cfg, hold)
	for _, h := range f.objects {
		sum += r.digest(h)
	}
	return sum
}

// digest is 0 for an object that is gone, or that can't be saved.
func (r *recorder) digest(h *core.Header) uint64 {
	if !h.IsValid() {
		return 0
	}
	defer wire.Catch(new(error))
	r.depth = 0
	data := append(r.content(h), h.ChosenName()...)
	for _, target := range append(r.targets, target{object: h}, target{object: cmp.Or(h.Outer, h)}) {
		data = binary.AppendUvarint(data, target.object.Serial)
	}
	if o := originOf(h); o != nil && o.instance != nil {
		data = fmt.Append(data, o.pinned())
	}
	return maphash.Bytes(digestSeed, data)
}

// noteLoaded takes the digest of an asset that has been reloaded.
func (f *assetFile) noteLoaded(heap *core.Heap, cfg *Config) {
	if slices.ContainsFunc(f.objects, func(h *core.Header) bool { return h != nil && h.Class.Hooks&core.PostLoad != 0 }) {
		hold := heap.Hold()
		defer hold.Release()
		f.loaded = f.digest(heap, cfg, hold)
	}
}

// digests returns how many objects go into the digest of a file that is being loaded.
func (d *decoder) digests() int {
	if d.assetFile == nil || cmp.Or(d.maker, d).hooks&core.PostLoad == 0 {
		return 0
	}
	return len(d.assetFile.objects)
}

func (d *decoder) digest(i int) {
	if i == 0 {
		d.digester = newContentRecorder(d.load.heap, d.config, d.load.hold)
	}
	d.assetFile.loaded += d.digester.digest(d.assetFile.objects[i])
}
