package codec

import (
	"errors"
	"fmt"
	"math"

	"github.com/marrow/marrow/internal/core"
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
	// NoteSetByPostInit is told of a property that a text leaves out and PostInit has filled in.
	NoteSetByPostInit(*core.Field)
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
	heap   *core.Heap
	outer  *core.Header
	config *Config
	hold   *core.Hold
	newest uint64 // the heap's serial when it began
	types  goTypes
	tally  tally
	assets Store   // nil if the heap has none
	store  *Config // how assets load

	files []*decoder
	// packages has each asset that was looked for, with the reason if it can't be had.
	packages map[string]error
	// postInit is set if a hook may have changed new objects from their defaults.
	postInit bool
	// placeholders has the keys of the classes that it has given the heap, to take back if it fails.
	placeholders []string
	report       *Report
	rewrite      *rewrite // if it loads into objects that are there
}

// Loading is a load that can stop after any object, and go on later. Until
// [Loading.Result] or [Loading.Cancel] the collector keeps its objects, and
// until PostLoad their classes can't be redefined.
type Loading struct {
	load
	// start opens the first file, in the first step.
	start func()
	// The next item is of this phase and this file.
	phase, file, item int

	done bool
	root *core.Header
	err  error
}

// Load makes the objects of a file, and of the assets that it needs. It returns the root.
func Load(data []byte, req Request) (*core.Header, *Report, error) { return Begin(data, req).finish() }

// Begin is [Load] in steps. It does nothing yet.
func Begin(data []byte, req Request) *Loading {
	l := newLoading(req)
	l.start = func() {
		l.packages = map[string]error{req.Asset: nil}
		if err := l.open(data, l.config, req.Asset, ""); err != nil {
			wire.Fail(err)
		}
		checkRoot(l.files[0].row(0).class, req.Want)
	}
	return l
}

func newLoading(req Request) *Loading {
	l := &Loading{load: load{heap: req.Heap, outer: req.Outer, config: req.Config, types: goTypes{}}}
	if store, hasStore := l.heap.Assets.(Store); hasStore {
		l.assets, l.store = store, store.Config()
		if l.config.Redirects == nil {
			l.config.Redirects = l.store.Redirects
		}
	}
	return l
}

// Step does at most so many items of work, most of which are one object's
// part in one phase. Between steps the heap is the game's.
func (l *Loading) Step(items int) (done bool) {
	if !l.done {
		l.advance(items)
		if l.hold != nil {
			l.hold.Leave()
		}
	}
	return l.done
}

// Result finishes the load, and lets go of its objects.
func (l *Loading) Result() (*core.Header, *Report, error) {
	l.Step(math.MaxInt)
	l.release()
	return l.root, l.report, l.err
}

// finish is Result for a load that runs in one piece, so that a hold around it takes over its objects.
func (l *Loading) finish() (*core.Header, *Report, error) {
	l.advance(math.MaxInt)
	l.release()
	return l.root, l.report, l.err
}

// Cancel destroys the objects of a load that is not done.
func (l *Loading) Cancel() {
	if !l.done {
		l.fail(errors.New("it was cancelled"))
	}
	l.release()
}

// advance leaves the hold entered, unless the load has failed.
func (l *Loading) advance(items int) {
	if l.hold == nil {
		l.hold, l.newest = l.heap.Hold(), l.heap.Newest()
	} else {
		l.hold.Enter()
	}
	err := errors.New("it panicked")
	defer func() {
		if err != nil {
			l.fail(l.current().locate(err))
		}
	}()
	if l.hold.IsOutdated() {
		err = errors.New("it began during a reload of scripts, which then failed")
		return
	}
	err = l.runPhases(items)
}

func (l *Loading) fail(err error) {
	l.root, l.err, l.done = nil, err, true
	if r := l.rewrite; r != nil && r.committed {
		l.err = PostLoadError{err}
		l.release()
		return
	} else if r != nil {
		r.rollBack()
	}
	if l.hold != nil {
		l.hold.Abandon()
	}
	for _, key := range l.placeholders {
		l.heap.Placeholders.Delete(key)
	}
	l.release()
}

func (l *Loading) release() {
	if l.hold != nil {
		l.hold.Release()
		l.hold = nil
	}
}

func checkRoot(root *core.Class, want *core.Type) {
	if !root.IsChildOf(want.Class()) {
		wire.Fail(wrongRoot(root, want))
	}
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

// openFile checks a file and its versions, and reads its tables.
func openFile(data []byte, cfg *Config) (*wire.File, error) {
	file, err := wire.Open(data, cfg.Limits)
	if err != nil {
		return nil, err
	}
	if err := cfg.Stamp().Check(file.Versions); err != nil {
		return nil, err
	}
	return file, file.ReadTables()
}

// open adds a file to the load, and plans its classes. It makes no object.
func (l *load) open(data []byte, cfg *Config, assetPath, importedFrom string) (err error) {
	file, err := openFile(data, cfg)
	if err != nil {
		return err
	}
	defer wire.Catch(&err)
	d := l.newDecoder(file, cfg)
	d.assetPath, d.importedFrom = assetPath, importedFrom
	if assetPath != "" {
		d.data = data
		yieldNames(file.Table)
	}
	d.planClasses(func(row int) bool { return file.Role(row) == wire.Plain })
	if file.Format >= 2 {
		l.addInstances(d)
	}
	l.files = append(l.files, d)
	return nil
}

func (l *load) newDecoder(file *wire.File, cfg *Config) *decoder {
	program := cfg.Stamp()
	return &decoder{File: file, config: cfg, load: l, tally: l.needTally(), inherits: cfg.InheritDefaults,
		unknownVersions: unknownVersions(program, file.Versions), newerVersions: newerVersions(program, file.Versions), older: isOlder(program, file.Versions)}
}

func (l *load) needTally() tally {
	if l.tally == nil {
		l.tally = tally{}
	}
	return l.tally
}

// locate adds to an error the place that d, which may be nil, had come to.
func (d *decoder) locate(err error) error {
	if d == nil || err == nil {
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
