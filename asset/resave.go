package asset

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

// ResaveOptions changes what [Store.Resave] does.
type ResaveOptions struct {
	// Folder, such as "/Items", limits the work to the assets in it and below it.
	Folder string
	// DryRun does everything but write.
	DryRun bool
	// AllowLoss also saves the assets that have values with no place in today's classes.
	AllowLoss bool
	// DropUnresolved also saves the assets with references that lead nowhere, as nil.
	DropUnresolved bool
	// Progress, if set, is called as the work goes on. Each asset counts twice: read, and written.
	Progress func(done, total int)
}

// Resaved is what became of one asset.
type Resaved struct {
	Path string
	// Report is for this asset's file alone. Its Losses are what a save drops.
	Report *serialize.Report
	// Changed says that the file was rewritten, or in a dry run that it would be.
	Changed bool
	// Err is the reason that the file was, or would be, left as it is.
	Err error
}

// Resave loads each asset of the store's last folder, through the program's
// migrations and the redirects, and saves it if that changes its bytes. A file
// keeps its metadata and compression. One that would lose something is left
// alone, with [serialize.ErrWouldLoseData], unless opts allow it.
//
// The results are sorted by path, and the error joins theirs. The work is done
// in a heap of its own, which holds all the assets at once. Loaded objects are
// neither read nor changed, and a script's classes are placeholders, which save
// back whole. Hooks run, twice for some assets in cycles. Mounts after the
// folder are left out, so a mod changes nothing in the game's files.
//
// It does not redirect the soft references in an object whose class it lacks, such as a
// script's.
func (s *Store) Resave(ctx context.Context, opts ResaveOptions) ([]Resaved, error) {
	results, err := s.resave(ctx, 0, opts)
	return results, about("resave", "", err)
}

// resave leaves each asset in its own form if to is 0.
func (s *Store) resave(ctx context.Context, to Form, opts ResaveOptions) ([]Resaved, error) {
	if err := s.checkOpen(); err != nil {
		return nil, err
	}
	at, err := s.writable()
	if err != nil {
		return nil, err
	}
	// Later mounts are left out, so that no mod leaves its mark on the folder.
	scratch, err := open(uobject.NewHeap(), func(scratch *Store) error {
		return scratch.use(s.mounts[:at+1], append(slices.Clip(s.given), ownReport))
	})
	if err != nil {
		return nil, err
	}
	r := &resave{store: scratch, mount: s.mounts[at], to: to, opts: opts, sums: map[string]fingerprint{}, failed: map[string]bool{}}
	scratch.onRead, scratch.classes = r.checkRead, s.heap
	results, err := r.run(ctx)
	return results, errors.Join(err, scratch.heap.Close())
}

// ownReport keeps the losses of a prefab from counting against the assets that have instances of it.
var ownReport = serialize.Option(codec.NewOption(func(c *codec.Config) { c.OwnReport = true }))

type resave struct {
	store       *Store
	mount       *mount
	to          Form
	opts        ResaveOptions
	done, total int

	reads  int
	sums   map[string]fingerprint // of each file, as it was first read
	failed map[string]bool
}

// checkRead keeps an asset that failed from failing the loads of its referrers,
// and a file that someone has saved meanwhile from being overwritten.
func (r *resave) checkRead(path string, data []byte) error {
	r.reads++
	sum := fingerprintOf(data)
	switch first, known := r.sums[path]; {
	case r.failed[path]:
		return errors.New("it failed to load")
	case known && first != sum:
		return errors.New("its file changed during the re-save")
	}
	r.sums[path] = sum
	return nil
}

// A rewrite is one asset on its way through a re-save.
type rewrite struct {
	Resaved
	at     location
	header wire.Header
	needs  []string // the assets that it imports, and that have yet to be put before it
	queued bool
	data   []byte
	// refusal is the encoder's error for a loss. The report says more, and so is
	// checked first; but in a cycle it comes from a second load, which may show no loss.
	refusal error
}

func (r *resave) run(ctx context.Context) ([]Resaved, error) {
	all := r.list()
	if len(all) == 0 && folderPrefix(r.opts.Folder) != "/" {
		return nil, fmt.Errorf("%s has no assets", text.Safe(r.opts.Folder))
	}
	r.readHeaders(all, BinaryForm)
	if err := r.checkRoom(all); err != nil {
		return nil, err
	}
	r.readHeaders(all, TextForm) // which may lay out their prefabs
	r.total = 2 * len(all)
	// Nothing is written until all is read, so that every migration sees the old files.
	for _, w := range importsFirst(all) {
		if err := r.step(ctx, w, r.encode); err != nil {
			return nil, err
		}
	}
	var results []Resaved
	var faults []error
	for _, w := range all {
		if err := r.step(ctx, w, r.write); err != nil {
			return results, err
		}
		results = append(results, w.Resaved)
		if w.Err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", text.Safe(w.Path), w.Err))
		}
	}
	return results, errors.Join(faults...)
}

func (r *resave) step(ctx context.Context, w *rewrite, do func(*rewrite) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	if w.Err == nil {
		w.Err = do(w)
	}
	r.done++
	if r.opts.Progress != nil {
		r.opts.Progress(r.done, r.total)
	}
	return nil
}

func (r *resave) list() (all []*rewrite) {
	for _, f := range inFolder(r.store.walk(r.mount), r.opts.Folder, foundPath) {
		all = append(all, &rewrite{at: f.location, Resaved: Resaved{Path: f.path, Err: cmp.Or(f.err, r.store.checkNotRedirected(f.path))}})
	}
	return all
}

func (r *resave) readHeaders(all []*rewrite, form Form) {
	for _, w := range all {
		if w.Err == nil && w.at.form() == form {
			w.header, w.Err = r.readHeader(w)
			w.needs = r.store.assetsOf(slices.Concat(w.header.Imports, w.header.Prefabs), w.Path)
		}
	}
}

// readHeader reads the whole file, so that the load can tell if it has changed since.
func (r *resave) readHeader(w *rewrite) (wire.Header, error) {
	data, err := w.at.read(r.store.limits)
	if err != nil {
		return wire.Header{}, err
	}
	r.sums[w.Path] = fingerprintOf(data)
	return r.store.headerIn(w.Path, w.at, data)
}

// checkRoom refuses the whole run if prefabs multiply its objects beyond reason, since the heap
// holds them all at once. A low limit is meant for one file, and so does not count here.
func (r *resave) checkRoom(all []*rewrite) error {
	limit, total := max(r.store.limits.Objects, wire.Limits{}.OrDefaults().Objects), int64(0)
	for _, w := range all {
		if w.Err != nil || w.at.form() == BinaryForm && len(w.header.Prefabs) == 0 {
			continue
		}
		summary, _ := r.store.count(w.Path) // the asset's own load has the error
		total += int64(summary.Objects)
		if total > int64(limit) {
			return fmt.Errorf("%w: a re-save holds all its assets at once, and their prefabs pass that at %s; give it a smaller Folder", wire.TooMany(limit), text.Safe(w.Path))
		}
	}
	return nil
}

// importsFirst orders assets so that, cycles aside, each load reads one file,
// and each asset is encoded before a referrer's hooks can change it.
func importsFirst(all []*rewrite) (order []*rewrite) {
	byPath := make(map[string]*rewrite, len(all))
	for _, w := range all {
		byPath[w.Path] = w
	}
	var stack []*rewrite
	push := func(w *rewrite) {
		if w != nil && !w.queued {
			w.queued = true
			stack = append(stack, w)
		}
	}
	for _, first := range all {
		push(first)
		for len(stack) > 0 {
			if w := stack[len(stack)-1]; len(w.needs) == 0 {
				order = append(order, w)
				stack = stack[:len(stack)-1]
			} else {
				push(byPath[w.needs[0]])
				w.needs = w.needs[1:]
			}
		}
	}
	return order
}

func (r *resave) encode(w *rewrite) error {
	s, before := r.store, r.reads
	root, report, err := s.decode(w.Path, w.Path)
	if err != nil {
		r.failed[w.Path] = true
		return err
	}
	s.heap.AddRoot(root)
	if read := r.reads - before; read == 1 || read > 1 && len(report.Entries) == 0 {
		w.Report = report // otherwise it tells of other files too, or went to an earlier load
	}
	if r.target(w).form() == BinaryForm && s.untyped[w.Path] != nil {
		return s.untyped[w.Path]
	}
	was := replaced{header: w.header}
	if w.at.form() == TextForm {
		was, err = s.readReplaced(w.at)
	}
	if err != nil {
		return err
	}
	cfg := codec.Configure[serialize.Archive](append(keep(was.header), s.options...)...)
	cfg.DropUnresolved = cfg.DropUnresolved || r.opts.DropUnresolved
	err = s.encode(codec.Save, core.HeaderOf(root), r.target(w).form(), was.text, cfg, func(data []byte) error {
		w.data = data
		return nil
	})
	if errors.Is(err, serialize.ErrWouldLoseData) {
		w.refusal, err = err, nil
	}
	return err
}

// target returns the file that an asset is written to.
func (r *resave) target(w *rewrite) location {
	if r.to == 0 || r.to == w.at.form() {
		return w.at
	}
	return location{r.mount, r.to.file("/" + strings.TrimSuffix(w.at.file, extensionOf(w.at.file)))}
}

func (r *resave) write(w *rewrite) error {
	if w.Report == nil {
		// With its imports loaded, a second copy has the report of this file alone.
		again, report, err := r.store.decode(w.Path, "")
		if err != nil {
			return err
		}
		uobject.Destroy(again)
		w.Report = report
	}
	if err := cmp.Or(r.checkLosses(w.Report), w.refusal); err != nil {
		return err
	}
	old, err := w.at.read(r.store.limits)
	if err == nil {
		err = r.checkRead(w.Path, old)
	}
	if err != nil || bytes.Equal(old, w.data) {
		return err
	}
	if !r.opts.DryRun {
		err = r.replace(w)
	}
	w.Changed = err == nil
	return err
}

// replace removes a file of the other form only once the new one is on disk.
func (r *resave) replace(w *rewrite) error {
	target := r.target(w)
	if err := r.store.write(w.Path, target, w.data, false, true); err != nil || target == w.at {
		return err
	}
	return os.Remove(r.mount.onDisk(w.at.file))
}

func (r *resave) checkLosses(report *serialize.Report) error {
	refused := slices.DeleteFunc(report.Losses(), func(e serialize.Entry) bool {
		if e.Change == serialize.Unresolved {
			return r.opts.DropUnresolved
		}
		return r.opts.AllowLoss
	})
	if len(refused) == 0 {
		return nil
	}
	return fmt.Errorf("%w:\n%s", serialize.ErrWouldLoseData, &serialize.Report{Entries: refused})
}
