package asset

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/versioning"
)

// Info is what an asset's header says, with redirects followed.
type Info struct {
	Path string
	// File names the file for people, with its mount's name before it.
	File string
	// Class is the root's class, and BaseChain that one's ancestors and then itself.
	Class     string
	BaseChain []string
	// Hard is the assets that load with this one and the prefabs that it has instances
	// of, and Soft those that its soft references name. Both are sorted, and may hold paths where nothing is.
	Hard, Soft []string
	// Prefabs is the assets that it has instances of, sorted.
	Prefabs  []string
	Versions versioning.Stamp
	Metadata map[string][]byte
	Objects  int
	// Size is the bytes after the header, uncompressed.
	Size       int64
	Compressed bool
}

// Problem is something wrong with a file or a folder of a store.
type Problem struct {
	Path string
	// Err names the file and the cause.
	Err error
}

// Registry is the headers of a store's assets at one moment. It never changes,
// so any goroutine may read it; none may change an [Info].
type Registry struct {
	_         core.Private
	listed    []*Info
	byPath    map[string]*Info
	hidden    map[string]error
	referrers map[string][]string
	problems  []Problem
	current   func(path string) string
}

// ScanOptions changes what [Store.Scan] does.
type ScanOptions struct {
	// Progress, if set, is called after each file.
	Progress func(done, total int)
}

// Scan reads the header of every asset, or all of a text, and loads none. A file
// that is too new, damaged or badly named hides only itself: see [Registry.Problems].
//
// Damage after a file's header shows only when it is loaded or cooked. Files and folders whose
// names begin with a dot are ignored.
func (s *Store) Scan(ctx context.Context, opts ScanOptions) (*Registry, error) {
	if err := s.checkOpen(); err != nil {
		return nil, about("scan", "", err)
	}
	files := s.walk(s.mounts...)
	r := &Registry{byPath: make(map[string]*Info, len(files)), hidden: map[string]error{},
		referrers: make(map[string][]string, len(files)), current: s.redirects.Path}
	_, program := s.settings()
	infos, errs := make([]*Info, len(files)), make([]error, len(files))
	prefabs := map[string][]string{}
	for i, f := range files {
		if err := ctx.Err(); err != nil {
			return nil, about("scan", "", err)
		}
		infos[i], errs[i] = s.describe(f, program)
		if errs[i] == nil && len(infos[i].Prefabs) > 0 {
			prefabs[f.path] = infos[i].Prefabs
		}
		if opts.Progress != nil {
			opts.Progress(i+1, len(files))
		}
	}
	loops := findLoops(prefabs)
	names := make(spellings, len(files))
	for i, f := range files {
		err := errs[i]
		if err == nil && loops[f.path] != nil {
			err = f.about(loops[f.path])
		}
		r.add(f.path, infos[i], err)
		if err == nil {
			if err := names.add(f.path); err != nil {
				r.problems = append(r.problems, Problem{f.path, f.about(err)})
			}
		}
	}
	return r, nil
}

// describe returns an Info if the header can be read, and an error if the asset can't be loaded.
func (s *Store) describe(f found, program versioning.Stamp) (*Info, error) {
	if f.err != nil {
		return nil, f.err
	}
	if err := s.checkNotRedirected(f.path); err != nil {
		return nil, f.about(err)
	}
	h, err := s.header(f.path, f.location)
	if err != nil {
		return nil, err
	}
	info := &Info{Path: f.path, File: f.String(), Hard: s.assetsOf(slices.Concat(h.Imports, h.Prefabs), f.path), Soft: s.assetsOf(h.Soft, f.path),
		Versions: h.Versions, Metadata: h.Metadata, Objects: h.Objects, Size: h.BodySize, Compressed: h.Compressed}
	info.Prefabs = s.assetsOf(slices.Clone(h.Prefabs), "")
	info.BaseChain = s.baseChain(h)
	info.Class = info.BaseChain[len(info.BaseChain)-1]
	if err := program.Check(h.Versions); err != nil {
		return info, f.about(err)
	}
	return info, nil
}

// assetsOf turns the paths of objects, in place, into those of their assets other than self.
func (s *Store) assetsOf(paths []string, self string) []string {
	for i, path := range paths {
		paths[i] = packageOf(s.redirects.Path(path))
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == self })
}

// baseChain prefers the program's own ancestors for a class, as a load does.
func (s *Store) baseChain(h wire.Header) []string {
	chain := make([]string, 0, len(h.Root))
	for _, saved := range slices.Backward(h.Root) {
		name := s.redirects.Class(saved)
		class := handle.Heap(s.heap).FindClass(name)
		if class == nil {
			chain = append(chain, name)
			continue
		}
		for ; class != nil; class = class.Super {
			chain = append(chain, class.Name)
		}
		break
	}
	slices.Reverse(chain)
	return chain
}

func (r *Registry) add(path string, info *Info, err error) {
	if err != nil {
		r.hidden[path] = err
		r.problems = append(r.problems, Problem{path, err})
	} else {
		r.listed = append(r.listed, info)
	}
	if info == nil {
		return
	}
	r.byPath[path] = info
	for _, targets := range [...][]string{info.Hard, info.Soft} {
		for _, target := range targets {
			if known := r.referrers[target]; len(known) == 0 || known[len(known)-1] != path {
				r.referrers[target] = append(known, path)
			}
		}
	}
}

// List returns the assets in a folder such as "/Items", and in those below it, sorted by path.
func (r *Registry) List(folder string) []*Info {
	return slices.Clone(inFolder(r.listed, folder, func(info *Info) string { return info.Path }))
}

// OfClass returns the assets of the class with this name or of one derived from it, sorted by path.
func (r *Registry) OfClass(name string) (assets []*Info) {
	for _, info := range r.listed {
		if slices.Contains(info.BaseChain, name) {
			assets = append(assets, info)
		}
	}
	return assets
}

// Find returns the asset at path, or the reason that it is not listed. For one
// that is too new it returns both, if the header is in a format that it knows.
func (r *Registry) Find(path string) (*Info, error) {
	current := r.current(path)
	info, err := r.byPath[current], r.hidden[current]
	if info == nil && err == nil {
		err = checkPath(current)
		if err == nil {
			err = fmt.Errorf("%w%s", fs.ErrNotExist, r.suggest(current))
		}
	}
	return info, about("find", path, err)
}

// suggest looks only at the paths that sort beside path, so that many misses stay cheap.
func (r *Registry) suggest(path string) string {
	at, _ := slices.BinarySearchFunc(r.listed, path, func(info *Info, path string) int { return cmp.Compare(info.Path, path) })
	var near []string
	for _, info := range r.listed[max(at-16, 0):min(at+16, len(r.listed))] {
		near = append(near, info.Path)
	}
	return text.Suggest(path, near)
}

// Referrers returns the sorted paths of the assets that refer to path, hard or
// soft, whether or not anything is there. Too-new ones are among them, so that
// no asset looks unused while one needs it. [Info] has the other direction.
func (r *Registry) Referrers(path string) []string { return slices.Clone(r.referrers[r.current(path)]) }

// Problems returns, sorted by path, all that is hidden from listings and why.
// It also has the listed assets whose names clash on Windows or macOS.
func (r *Registry) Problems() []Problem { return slices.Clone(r.problems) }
