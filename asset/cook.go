package asset

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/atomicfile"
	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/redirect"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/versioning"
)

// CookOptions says what [Store.Cook] ships.
type CookOptions struct {
	// Roots is the paths of assets, or of folders for all that is in them: "/" is everything.
	Roots []string
	// BuildID goes into the manifest. If it is empty, the ID is the one that the
	// program's Build.version pins, or else a hash of the cooked content.
	BuildID string
	// Progress, if set, is called after each asset is written.
	Progress func(done, total int)
}

// Cooked says what [Store.Cook] wrote.
type Cooked struct {
	BuildID string
	// Assets is their paths, sorted.
	Assets []string
	// Size is the bytes in all the files.
	Size int64
	// Warnings has a line for each redirect that is not followed, and for each
	// asset that was saved with changelist 0.
	Warnings []string
}

// Cook writes the roots, and all that their hard and soft references lead to,
// compressed, to the folder out, or to a zip if out ends in ".zip". With them
// go the store's redirects and a manifest, so the result loads by itself. The
// same files give the same bytes. It loads nothing. Text ships as binary,
// and so needs its classes; binary assets need none.
//
// If references are broken or too new, the error lists them all. After any
// error out is as it was. A folder or a zip is replaced only if it holds
// nothing but what an earlier Cook wrote, and a folder must be outside the store.
//
// End a root with / if it is a folder and an asset has the same path. Beside the assets go
// DefaultEngine.ini, with the redirects and no other setting, since saves may hold old names;
// and Content.modules, with the build ID and the list of files.
//
//   - The same files, redirects and build ID give the same bytes, with one version of Marrow
//     and of its zstd package.
//   - A reference to a missing, damaged or too-new asset, or to an object that the asset's file
//     lacks, fails the cook. So do names that clash in letter case. The error lists each with
//     its referrer, and earlier output stays as it was.
//   - An asset saved with changelist 0 gives a warning, unless the ini file has
//     ZeroEngineVersionWarning=0 under [Core.System].
//   - Re-save first if a class's default soft reference has changed: the cook sees only the
//     default that is in the file.
func (s *Store) Cook(ctx context.Context, out string, opts CookOptions) (*Cooked, error) {
	if err := s.checkOpen(); err != nil {
		return nil, about("cook", "", err)
	}
	c := &cook{store: s, opts: opts, byPath: map[string]*cookedAsset{}}
	c.result.Warnings = s.redirects.Skipped()
	codec.Forget(handle.Heap(s.heap)) // a text is typed by its prefabs as they are on disk now
	s.forgetSummaries()
	err := c.gather(ctx)
	if err == nil {
		err = s.writeOutput(out, func(put atomicfile.Put) error { return c.write(ctx, put) })
	}
	if err != nil {
		return nil, about("cook", "", err)
	}
	return &c.result, nil
}

type cook struct {
	store  *Store
	opts   CookOptions
	byPath map[string]*cookedAsset
	assets []*cookedAsset
	faults []error
	result Cooked
}

// A cookedAsset is an asset that is to be cooked.
type cookedAsset struct {
	path string
	location
	// wanted is the references to it, and to objects inside it.
	wanted  []reference
	prefabs []string
	err     error
}

type reference struct {
	from string // empty for a root
	to   string
}

func (r reference) fault(err error) error {
	if r.from == "" {
		return fmt.Errorf("root %s: %w", text.Safe(r.to), err)
	}
	return fmt.Errorf("%s refers to %s: %w", text.Safe(r.from), text.Safe(r.to), err)
}

func (c *cook) want(from, path string) {
	path = c.store.redirects.Path(path)
	asset := c.byPath[packageOf(path)]
	if asset == nil {
		asset = &cookedAsset{path: packageOf(path)}
		c.byPath[asset.path] = asset
		c.assets = append(c.assets, asset)
	}
	asset.wanted = append(asset.wanted, reference{from, path})
}

// gather follows references through headers, so that most faults are found before anything is written.
func (c *cook) gather(ctx context.Context) error {
	if len(c.opts.Roots) == 0 {
		return errors.New(`there are no roots; name the assets that the game loads by path, or "/" for all`)
	}
	c.wantRoots()
	if err := c.countRoots(ctx); err != nil {
		return err
	}
	_, program := c.store.settings()
	for i := 0; i < len(c.assets); i++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		c.assets[i].err = c.follow(c.assets[i], program)
	}
	slices.SortFunc(c.assets, func(a, b *cookedAsset) int { return cmp.Compare(a.path, b.path) })
	prefabs := map[string][]string{}
	for _, asset := range c.assets {
		prefabs[asset.path] = asset.prefabs
	}
	loops := findLoops(prefabs)
	names := spellings{}
	for _, asset := range c.assets {
		if loop := loops[asset.path]; loop != nil {
			asset.err = asset.about(loop)
		}
		if asset.err == nil {
			asset.err = names.add(asset.path)
		}
		c.addFaults(asset)
	}
	return errors.Join(c.faults...)
}

// countRoots refuses a text that has too many objects before any is read, since its prefabs may be almost as large.
func (c *cook) countRoots(ctx context.Context) error {
	for _, asset := range c.assets {
		if err := ctx.Err(); err != nil {
			return err
		}
		at, err := c.store.locate(asset.path)
		if err != nil || at.form() == BinaryForm {
			continue
		}
		if _, err := c.store.count(asset.path); errors.Is(err, wire.ErrLimit) {
			return asset.wanted[0].fault(at.about(err))
		}
	}
	return nil
}

func (c *cook) addFaults(asset *cookedAsset) {
	if asset.err != nil {
		for _, r := range slices.Compact(asset.wanted) {
			c.faults = append(c.faults, r.fault(asset.err))
		}
	}
}

func (c *cook) wantRoots() {
	var all []found
	for _, root := range c.opts.Roots {
		if _, err := c.store.locate(packageOf(c.store.redirects.Path(root))); err == nil || !strings.HasPrefix(root, "/") {
			c.want("", root)
			continue
		}
		if all == nil {
			all = c.store.walk(c.store.mounts...)
		}
		files := inFolder(all, root, foundPath)
		for _, f := range files {
			if f.err != nil {
				c.faults = append(c.faults, reference{to: root}.fault(f.err))
			} else {
				c.want("", f.path)
			}
		}
		if len(files) == 0 && strings.HasSuffix(root, "/") {
			c.faults = append(c.faults, reference{to: root}.fault(errors.New("the folder has no assets")))
		} else if len(files) == 0 {
			c.want("", root) // which will say why it is no asset
		}
	}
}

func (c *cook) follow(asset *cookedAsset, program versioning.Stamp) (err error) {
	asset.location, err = c.store.locate(asset.path)
	if err != nil {
		return err
	}
	h, err := c.store.header(asset.path, asset.location)
	if err != nil {
		return err
	}
	if err := program.Check(h.Versions); err != nil {
		return asset.about(err)
	}
	asset.prefabs = c.store.assetsOf(slices.Clone(h.Prefabs), "")
	for _, path := range slices.Concat(h.Imports, h.Prefabs, h.Soft) {
		c.want(asset.path, path)
	}
	return nil
}

func (c *cook) write(ctx context.Context, output atomicfile.Put) error {
	manifest, sum := versioning.Manifest{Modules: map[string]string{}}, sha256.New()
	put := func(module, file string, data []byte) error {
		fmt.Fprintf(sum, "%s\x00%d\x00", file, len(data))
		sum.Write(data)
		manifest.Modules[module] = file
		c.result.Size += int64(len(data))
		return output(file, data)
	}
	for i, asset := range c.assets {
		if err := ctx.Err(); err != nil {
			return err
		}
		var data []byte
		data, asset.err = c.compress(asset)
		c.addFaults(asset)
		if len(c.faults) == 0 {
			if err := put(asset.path, BinaryForm.file(asset.path), data); err != nil {
				return err
			}
		}
		c.result.Assets = append(c.result.Assets, asset.path)
		if c.opts.Progress != nil {
			c.opts.Progress(i+1, len(c.assets))
		}
	}
	if len(c.faults) > 0 {
		return errors.Join(c.faults...)
	}
	// The files keep the names that they were saved with, and so do players' saves.
	if rules := rulesIn(c.store.mounts); len(rules) > 0 {
		data, err := redirect.Encode(rules)
		if err == nil {
			err = put("CoreRedirects", configFile, data)
		}
		if err != nil {
			return err
		}
	}
	c.result.BuildID = cmp.Or(c.opts.BuildID, versioning.CurrentProgram().Build.BuildID, fmt.Sprintf("%.16x", sum.Sum(nil)))
	manifest.BuildID = c.result.BuildID
	data, err := manifest.Encode()
	if err != nil {
		return err
	}
	c.result.Size += int64(len(data))
	return output(manifestFile, data)
}

// compress checks an asset's file, and returns it as it ships.
func (c *cook) compress(asset *cookedAsset) ([]byte, error) {
	data, err := c.store.readWire(asset.path, asset.location)
	if err != nil {
		return nil, err
	}
	if err := c.store.untyped[asset.path]; err != nil {
		return nil, err
	}
	file, err := wire.Open(data, c.store.limits)
	if err == nil {
		err = file.ReadTables()
	}
	if err == nil && !file.Compressed {
		data, err = compressed(file)
	}
	if err != nil {
		return nil, asset.about(err)
	}
	c.checkInner(asset, file)
	if file.Versions.SavedBy.Changelist == 0 && c.store.warnsOfZero() {
		c.result.Warnings = append(c.result.Warnings, asset.path+" was saved with changelist 0, so no build can tell whether it is too new")
	}
	return data, nil
}

func compressed(file *wire.File) ([]byte, error) {
	body, err := file.Body()
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	header := file.Header
	header.Compressed = true
	err = wire.Write(&out, header, file.Limits, body)
	return out.Bytes(), err
}

// checkInner finds the references to objects that the asset's file lacks.
func (c *cook) checkInner(asset *cookedAsset, file *wire.File) {
	var index map[wire.ObjectEntry]int32
	for _, r := range asset.wanted {
		_, inner, isInner := strings.Cut(r.to, ".")
		if !isInner {
			continue
		}
		if index == nil {
			index = map[wire.ObjectEntry]int32{}
			for i, o := range slices.Backward(c.objectsOf(asset, file)) {
				if i > 0 && o.Name != "" {
					// An object with no outer in the file is loaded into the root.
					index[wire.ObjectEntry{Outer: max(o.Outer, 0), Name: o.Name}] = int32(i)
				}
			}
		}
		at := int32(0)
		for name := range strings.SplitSeq(inner, ".") {
			at = index[wire.ObjectEntry{Outer: at, Name: name}]
			if at == 0 {
				c.faults = append(c.faults, r.fault(asset.about(errors.New("it has no such object"))))
				break
			}
		}
	}
}

func (s *Store) warnsOfZero() bool {
	for _, m := range slices.Backward(s.mounts) {
		if m.warnOfZero != nil {
			return *m.warnOfZero
		}
	}
	return true
}

// objectsOf returns the names and outers of an asset's objects, those of its instances included.
func (c *cook) objectsOf(asset *cookedAsset, file *wire.File) []wire.ObjectEntry {
	if len(file.Instances) == 0 {
		return file.Table
	}
	members, err := codec.Members(handle.Heap(c.store.heap), asset.path)
	if err != nil {
		return file.Table // the prefab's own fault is reported
	}
	objects := make([]wire.ObjectEntry, len(members))
	for i, m := range members {
		objects[i] = wire.ObjectEntry{Outer: int32(m.Outer), Name: m.Name}
	}
	return objects
}
