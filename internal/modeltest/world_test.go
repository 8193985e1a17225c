package modeltest_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/marrow/marrow/asset"
	"github.com/marrow/marrow/editor/undo"
	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/script"
	"github.com/marrow/marrow/serialize"
	"github.com/marrow/marrow/uobject"
)

var seeds = flag.Uint64("seeds", 40, "how many seeds the model test tries")

// A world is a real heap beside its model.
type world struct {
	*testing.T
	model
	rng       *rand.Rand
	heap      *uobject.Heap
	vm        *script.VM
	collector *gc.Collector
	history   *undo.History

	files         []file
	pending       []*pendingLoad
	version, last int // of the scripts in force, and the last number used for anything
	depth         int // of hooks
	inStep        bool
	log           []string
	happened      map[string]int // how often each kind of thing has happened
}

// A file is a save or a prefab, and what it should load as.
type file struct {
	data   []byte
	prefab string
	root   *record
}

// content is what every world starts with: a folder of assets, and files to load.
type content struct {
	dir   string
	files []file
}

func TestFeaturesTogetherAgreeWithAModel(t *testing.T) {
	content, happened, passed := newContent(t), map[string]int{}, 0
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			w := newWorld(t, seed, content)
			for range 180 {
				w.act()
				w.check()
			}
			w.checkNothingLeaks()
			passed++
			for what, n := range w.happened {
				happened[what] += n
			}
		})
	}
	t.Log(happened)
	for _, what := range []string{"step", "delete", "undo", "redo", "collect", "reloaded", "not reloaded", "load", "instance"} {
		if passed >= 20 && (happened[what] == 0 || happened[what+" in a hook"] == 0) {
			t.Errorf("%q never happened, or never in a hook", what)
		}
	}
	for _, what := range []string{"streamed", "cancel", "lost its outer"} {
		if passed >= 20 && happened[what] == 0 {
			t.Errorf("%q never happened", what)
		}
	}
}

// newContent makes, in a heap of its own, the save of a ghost and a prefab with a part.
func newContent(t *testing.T) content {
	w := &world{T: t, heap: uobject.NewHeap()}
	dir, holder := t.TempDir(), uobject.New[Unit](w.heap)
	vm, vmErr := script.New(w.heap)
	store, storeErr := asset.OpenDir(w.heap, dir)
	w.ok(vmErr, storeErr)
	var data bytes.Buffer
	w.ok(vm.Set("holder", holder), vm.Run("content", contentScript))
	w.ok(serialize.Save(&data, holder.Slots[0]), store.Adopt(holder.Slots[1], "/Hero"), store.Save(holder.Slots[1]))

	hero := newRecord(nil, true) // the ghost and the prefab agree in all that the model follows
	hero.numbers["Gold"], hero.references["Friend"] = 13, newRecord(nil, false)
	return content{dir, []file{{data: data.Bytes(), root: hero}, {prefab: "/Hero", root: hero}}}
}

func newWorld(t *testing.T, seed uint64, content content) *world {
	heap := uobject.NewHeap()
	w := &world{T: t, rng: rand.New(rand.NewPCG(seed, 10)), heap: heap, files: slices.Clone(content.files), happened: map[string]int{}}
	w.last = 100 // above the numbers in files, so that every edit is a change
	w.history = undo.New(heap, historyLimit)
	options := []gc.Option{gc.Pace(0, 1), gc.OnError(func(err error) { t.Error(err) })}
	if seed%2 == 1 {
		options = append(options, gc.Incremental())
	}
	w.collector = gc.New(heap, options...)
	w.root = newRecord(uobject.New[Unit](heap), false)
	w.records = []*record{w.root}
	heap.AddRoot(w.root.unit)
	_, err := asset.OpenFS(heap, os.DirFS(content.dir))
	w.ok(err)
	w.vm, err = script.New(heap)
	w.ok(err)
	w.ok(w.vm.Set("root", w.root.unit), w.vm.Set("hook", func() { onHook() }), w.vm.Load(scripts(w.rng, 0, succeeds)))
	t.Cleanup(func() {
		onHook, refuseLoad = func() {}, false
		if t.Failed() {
			t.Log("after:\n" + strings.Join(w.log[max(0, len(w.log)-40):], "\n"))
		}
	})
	return w
}

func (w *world) ok(errs ...error) {
	w.Helper()
	if err := errors.Join(errs...); err != nil {
		w.Fatal(err)
	}
}

func (w *world) note(what string, details ...any) {
	if w.depth > 0 {
		w.happened[what+" in a hook"]++
	} else {
		w.happened[what]++
	}
	w.log = append(w.log, strings.Repeat("    ", w.depth)+strings.TrimSpace(fmt.Sprintln(append([]any{what}, details...)...)))
}

// check compares all that the root reaches. The rest may be collected at any time.
func (w *world) check() {
	w.ok(gc.Check(w.heap))
	w.noteLostOuters()
	for _, r := range w.root.reached(func(r *record) bool { return !r.dead }) {
		if uobject.IsValid(r.unit) != r.isValid() || uobject.IsSuspended(r.unit) == r.isValid() {
			w.Fatalf("%s: want valid %v, and otherwise suspended", r.unit.Path(), r.isValid())
		}
		if r.isValid() {
			w.checkValues(r)
		}
	}
	for _, r := range w.records {
		if r.dead && (uobject.IsValid(r.unit) || uobject.IsSuspended(r.unit)) {
			w.Fatalf("%s should be dead", r.unit.Path())
		}
	}
	root := w.root.unit
	heard := root.Heard
	w.ok(root.Rung.Broadcast(1))
	if root.Heard != heard+1 || root.Version != w.version {
		w.Fatalf("the scripts heard %d broadcasts at version %d, want 1 at %d", root.Heard-heard, root.Version, w.version)
	}
	if got := [2]int{len(w.history.UndoNames()), len(w.history.RedoNames())}; got != [2]int{len(w.done), len(w.undone)} {
		w.Fatalf("the history has %v steps, want %d and %d", got, len(w.done), len(w.undone))
	}
}

func (w *world) checkValues(r *record) {
	for _, path := range r.paths(numberPaths) {
		got, err := uobject.Get(r.unit, path)
		if isAbsent := err != nil && strings.Contains(err.Error(), "has no key"); isAbsent {
			got, err = 0, nil
		}
		if err != nil || fmt.Sprint(got) != fmt.Sprint(r.numbers[path]) {
			w.Fatalf("%s.%s is %v, want %d; %v", r.unit.Path(), path, got, r.numbers[path], err)
		}
	}
	for _, path := range r.paths(referencePaths) {
		got, want := w.reference(r.unit, path), r.references[path]
		switch {
		case want == nil && got == nil, want != nil && got == want.unit:
		case want != nil && want.dead && got == nil: // a collection has cleared it
		default:
			w.Fatalf("%s.%s leads to the wrong object", r.unit.Path(), path)
		}
	}
	if r != w.root {
		w.ok(r.unit.Rung.Broadcast(1))
	}
}

func (w *world) reference(unit *Unit, path string) *Unit {
	got, err := uobject.Get(unit, path)
	w.ok(err)
	return got.(*Unit)
}

func (w *world) checkNothingLeaks() {
	for len(w.pending) > 0 {
		w.cancelLoad(w.pending[0])
	}
	w.history.Close()
	w.root.unit.Slots, w.root.unit.Pack = [2]*Unit{}, nil
	w.ok(w.collector.Collect().Err, gc.Check(w.heap))
	if w.heap.Len() != 2 {
		w.Errorf("%d objects are left, want the root and the scripts' keeper", w.heap.Len())
	}
	w.ok(w.heap.Close())
}
