package codec

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/versioning"
)

// Store is a heap's assets, as its loads see them.
type Store interface {
	core.Assets
	// ReadPackage returns the file of the asset at path, and its name for messages.
	ReadPackage(path string) (data []byte, file string, err error)
	// Remarks returns what reading the text of the asset at path has for the report.
	Remarks(path string) []Entry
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
	pace   *Pacer
	newest uint64 // the heap's serial when it began
	types  goTypes
	tally  tally
	assets Store   // nil if the heap has none
	store  *Config // how assets load

	// needsName is set if the root may not yield its name.
	needsName bool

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

// Loading is a load and how far it has come. It runs in one piece, unless it is given to [OverFrames].
type Loading struct {
	load
	asset string // the path of the one that was asked for
	want  *core.Type
	// start opens the first file.
	start func()
	// The next item is of this phase and this file.
	phase, file, item int
	hasClaimed        bool

	running, done bool
	root          *core.Header
	err           error

	// For a load over frames.
	pending   *core.Pending
	input     *input
	cancelled bool // by one of its hooks
	progress  float64
}

// Load makes the objects of a file, and of the assets that it needs. It returns the root.
func Load(data []byte, req Request) (*core.Header, *Report, error) {
	return Begin(func() []byte { return data }, req).Finish()
}

// Begin returns the load of the file that read gives. It does nothing yet, and
// does not call read if the asset that it is to make is loaded by then.
func Begin(read func() []byte, req Request) *Loading {
	l := newLoading(req)
	if req.Asset != "" {
		l.packages = map[string]error{req.Asset: nil}
	}
	l.start = func() {
		if err := l.open(read(), l.config, req.Asset, ""); err != nil {
			wire.Fail(err)
		}
		checkRoot(l.files[0].row(0).class, l.want)
	}
	return l
}

func newLoading(req Request) *Loading {
	l := &Loading{load: load{heap: req.Heap, outer: req.Outer, config: req.Config, types: goTypes{}}, asset: req.Asset, want: req.Want}
	if store, hasStore := l.heap.Assets.(Store); hasStore {
		l.assets, l.store = store, store.Config()
		if l.config.Redirects == nil {
			l.config.Redirects = l.store.Redirects
		}
	}
	return l
}

// Finish runs the load in one piece, so that a hold around it takes over its objects.
func (l *Loading) Finish() (*core.Header, *Report, error) {
	if l.done {
		return nil, nil, l.err
	}
	l.beginHold()
	l.advance(func() {})
	if !l.done {
		l.succeed()
	}
	l.release()
	return l.root, l.report, l.err
}

func (l *Loading) beginHold() {
	l.hold, l.newest = l.heap.Hold(), l.heap.Newest()
	if l.outer != nil && l.pace != nil {
		l.hold.Keep(l.outer)
	}
}

// advance runs the phases, then leave, and ends the load if it has failed.
func (l *Loading) advance(leave func()) {
	err := errors.New("it panicked")
	defer func() {
		l.running = false
		leave()
		if err != nil {
			l.fail(l.current().locate(err))
		}
	}()
	l.running = true
	err = l.runPhases()
}

func (l *Loading) succeed() {
	if l.root == nil && l.rewrite == nil {
		l.root = l.files[0].objects[0]
	}
	if l.root != nil && !l.root.IsValid() {
		l.fail(errors.New("a hook destroyed the root"))
		return
	}
	for _, d := range l.files {
		if d.layout != nil {
			d.putBack()
		}
	}
	l.end()
}

func (l *Loading) fail(err error) {
	l.root, l.err = nil, err
	switch r := l.rewrite; {
	case r != nil && r.committed:
		l.err = PostLoadError{err}
	case r != nil:
		r.rollBack()
		fallthrough
	default:
		l.abandon()
	}
	l.end()
	l.release()
}

func (l *Loading) abandon() {
	if l.pending != nil {
		l.pending.Abandon()
	} else {
		l.hold.Abandon()
	}
	for _, key := range l.placeholders {
		l.heap.Placeholders.Delete(key)
	}
}

// end leaves only the outcome, and the hold.
func (l *Loading) end() {
	l.done, l.progress = true, 1
	if l.pending != nil {
		l.pending.Show()
		l.pace.ended.give()
	}
	l.files, l.start, l.input, l.pending = nil, nil, nil, nil
}

func (l *Loading) release() {
	if l.hold != nil {
		l.hold.Release()
		l.hold = nil
	}
}

func checkLoaded(root *core.Header, want *core.Type) {
	if !root.Class.IsChildOf(want.Class()) {
		wire.Fail(prop.WrongClass(root, core.TypeOf(reflect.PointerTo(want.Go))))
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
func openFile(pace *Pacer, data []byte, cfg *Config) (*wire.File, error) {
	return openWith(pace, data, cfg.Limits, cfg.Stamp())
}

func openWith(pace *Pacer, data []byte, limits wire.Limits, program versioning.Stamp) (*wire.File, error) {
	var file *wire.File
	var err error
	pace.asideIf(int64(len(data)), func() { file, err = wire.Open(data, limits) })
	if err == nil {
		err = program.Check(file.Versions)
	}
	if err != nil {
		return nil, err
	}
	const bytesPerRow = 64 // once it is read
	pace.asideIf(max(file.BodySize, bytesPerRow*int64(file.Objects)), func() { err = file.ReadTables() })
	return file, err
}

// open adds a file to the load, and plans its classes. It makes no object.
func (l *load) open(data []byte, cfg *Config, assetPath, importedFrom string) (err error) {
	file, err := openFile(l.pace, data, cfg)
	if err != nil {
		return err
	}
	defer wire.Catch(&err)
	l.addFile(file, data, cfg, assetPath, importedFrom)
	return nil
}

func (l *load) addFile(file *wire.File, data []byte, cfg *Config, assetPath, importedFrom string) {
	d := l.newDecoder(file, cfg)
	d.assetPath, d.importedFrom = assetPath, importedFrom
	if assetPath != "" {
		d.data = data
		yieldNames(file.Table)
	}
	if assetPath != "" && l.assets != nil {
		d.tally.addAll(l.assets.Remarks(assetPath))
	}
	d.planClasses(func(row int) bool { return file.Role(row) == wire.Plain })
	if file.Format >= 2 {
		l.addInstances(d)
	}
	l.files = append(l.files, d)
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
