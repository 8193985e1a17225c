package script

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"maps"
	"math"
	"math/rand/v2"
	"os"

	"github.com/marrow/marrow/internal/call"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/script/internal/lua"
	"github.com/marrow/marrow/uobject"
)

// ErrBudget is wrapped by the error of a call that ran past its [Budget].
var ErrBudget = lua.ErrBudget

// ErrMemory is wrapped by the error of a call that ran past the [MemoryLimit].
var ErrMemory = lua.ErrMemory

var errClosed = errors.New("script: the VM or its heap is closed")

// VM is a heap's Lua world. It belongs to the heap's goroutine.
type VM struct {
	_       core.Private
	heap    *core.Heap
	state   *lua.State
	onError func(error)

	eventMethods, standardModules *lua.Table
	doNothing                     lua.Value
	natives                       map[*call.Function]lua.Value
	globalTypes                   map[string]*core.Type // of what Set was given, for annotations

	goClasses map[*core.Class]*class
	declared  map[string]*class        // by scripts
	removed   core.WeakClasses[string] // by reloads; one that comes back is the same class to whoever still holds it
	unsettled []*class                 // whose declarations have changed since settle
	mayRetry  bool                     // settle will try again after an error, which nobody will see
	chunks    int                      // calls of Run and Load in progress

	files, libraries []*file // by path
	librarySources   []fs.FS
	modules          map[string]*file
	loading          *load
	loads            int

	schedule schedule
	waits    uint64

	dying     *core.Header // whose BeginDestroy is running
	hook      core.Hooks   // the innermost that is running, or 0
	initError *error       // where the error of a PostInit goes, while a script makes an object

	hasBoxedEvents bool // Lua has been given a Go value of its own that could hold an event

	tracer tracer
	traces int // rises with each trace and each walk
}

// Option is a setting for [New].
type Option struct{ apply func(*settings) }

type settings struct {
	lua.Config
	onError   func(error)
	libraries []fs.FS
}

// Budget sets how many Lua instructions one call from Go may run, with all that
// it calls. The default is ten million.
func Budget(instructions int64) Option {
	return Option{func(s *settings) { s.Budget = instructions }}
}

// MemoryLimit caps what scripts can keep in Lua: tables, strings, closures,
// coroutines and compiled code. An allocation past it is an error that matches
// [ErrMemory], and the VM goes on working. Garbage does not count, and the limit
// may be passed by a sixteenth before that is noticed. The default is no limit.
//
// The memory of objects and their properties is Go's, and is not capped.
func MemoryLimit(bytes int64) Option {
	if bytes <= 0 {
		bytes = -1 // so that New refuses it
	}
	return Option{func(s *settings) { s.MemoryLimit = min(bytes, math.MaxInt64/2) }}
}

// Libraries adds a folder of modules that run only when a script requires them.
// [New] reads the files, and each [VM.Load] reads them again. A script hides a
// library of the same name, and a later folder replaces an earlier one's files.
func Libraries(folder fs.FS) Option {
	return Option{func(s *settings) { s.libraries = append(s.libraries, folder) }}
}

// Output sets where print writes. The default is standard output.
func Output(w io.Writer) Option { return Option{func(s *settings) { s.Output = w }} }

// Random makes math.random draw from the game's own generator, until a script
// calls math.randomseed. The default is a generator with a fixed seed. If loading a
// save replaces the game's generator, pass a source that forwards to the current one.
func Random(source rand.Source) Option { return Option{func(s *settings) { s.Random = source }} }

// OnError sets what is done with an error that no caller can return: that of a
// Lua override, called through uobject.Virtual, of a function with no error
// result, or that of a PostInit when Go makes the object. The default is log.Print.
func OnError(report func(error)) Option { return Option{func(s *settings) { s.onError = report }} }

// New gives the heap a VM. A heap has one at a time.
func New(heap *uobject.Heap, opts ...Option) (*VM, error) {
	s := settings{Config: lua.Config{Budget: 10_000_000, Output: os.Stdout}, onError: func(err error) { log.Print(err) }}
	for _, opt := range opts {
		if opt.apply != nil {
			opt.apply(&s)
		}
	}
	vm := &VM{heap: handle.Heap(heap), onError: s.onError, librarySources: s.libraries, natives: map[*call.Function]lua.Value{},
		globalTypes: map[string]*core.Type{}, goClasses: map[*core.Class]*class{}, declared: map[string]*class{}}
	var err error
	switch {
	case heap == nil || vm.heap.IsClosed():
		err = errors.New("the heap is nil or closed")
	case vm.heap.Scripts != nil:
		err = errors.New("the heap has a VM already; close that one first")
	case s.Budget <= 0:
		err = errors.New("the budget must be above 0")
	case s.MemoryLimit < 0:
		err = errors.New("the memory limit must be above 0")
	case s.Output == nil || s.onError == nil:
		err = errors.New("an option was given nil")
	}
	if err != nil {
		return nil, fmt.Errorf("script: %w", err)
	}
	libraries, err := vm.readLibraries()
	if err != nil {
		return nil, err
	}
	vm.setFiles(nil, libraries)
	s.Roots = vm.eachKept
	vm.state, vm.tracer.vm = lua.New(s.Config), vm
	vm.openLibrary()
	vm.heap.Scripts = &vm.tracer
	vm.scheduleTimers()
	return vm, nil
}

func (vm *VM) closed() bool { return vm.state == nil || vm.heap.IsClosed() }

// protect runs body, which may raise errors, with a budget.
func (vm *VM) protect(body func(*lua.Thread)) error {
	if vm.closed() {
		return errClosed
	}
	return vm.state.Protect(body)
}

// check raises err in Lua, unless it is nil.
func (vm *VM) check(err error) {
	if err != nil {
		vm.state.Rethrow(err)
	}
}

// Run runs source as a chunk, which errors call name. As in plain Lua, what it
// did before an error stays done; [VM.Load] is all or nothing.
func (vm *VM) Run(name, source string) error {
	if vm.closed() {
		return errClosed
	}
	chunk, err := vm.state.Compile(text.Safe(name), source)
	if err != nil {
		return err
	}
	vm.chunks++
	err = vm.protect(func(*lua.Thread) { vm.state.Call(chunk) })
	vm.chunks--
	if vm.chunks > 0 {
		return err
	}
	if err == nil {
		err = vm.settle()
	}
	if !vm.isSettled() {
		vm.dropUnsettled()
	}
	return err
}

// Set makes value a global, and so a root of the collector. It takes whatever a
// property can hold, and funcs. The value is copied as Go's assignment copies
// it: pass a pointer to see what scripts write.
func (vm *VM) Set(global string, value any) error {
	err := vm.protect(func(*lua.Thread) {
		vm.state.Set(vm.state.Globals, lua.String(global), vm.fromAny(value, global))
		delete(vm.globalTypes, global)
		if value != nil {
			vm.globalTypes[global] = core.TypeOfValue(value)
		}
	})
	if err != nil {
		return fmt.Errorf("script: set %s: %w", text.Safe(global), err)
	}
	return nil
}

// Get returns a global. A number is a float64, an object its most derived Go
// type, a list a []any, and any other table a map[string]any.
func (vm *VM) Get(global string) (value any, err error) {
	err = vm.protect(func(*lua.Thread) {
		vm.check(vm.storeShared(anyType, mem.AddrOf(&value), vm.state.Globals.Get(lua.String(global))))
	})
	if err != nil {
		return nil, fmt.Errorf("script: get %s: %w", text.Safe(global), err)
	}
	return value, nil
}

// Call calls a global function. It takes arguments as [VM.Set] takes values,
// and gives results as [VM.Get] gives them.
func (vm *VM) Call(function string, args ...any) ([]any, error) {
	if vm.closed() {
		return nil, errClosed
	}
	fn := vm.state.Globals.Get(lua.String(function))
	if !fn.IsFunction() {
		return nil, fmt.Errorf("script: there is no global function %s%s",
			text.Safe(function), text.Suggest(function, vm.state.Globals.StringKeys()))
	}
	return (&override{vm, function, fn}).CallUntyped(nil, args)
}

// Close ends all coroutines and handlers, and lets go of all that Lua held.
// Script classes keep their properties and objects, but lose their functions.
// Timers stay with their objects, for the next VM.
// It fails only if a script is running.
func (vm *VM) Close() error {
	if vm.state == nil {
		return nil
	}
	if vm.state.Running() {
		return errors.New("script: a VM can't be closed while it runs")
	}
	for h := range vm.heap.Unfreed {
		if o := luaSideOf(h); o != nil {
			for _, j := range o.jobs {
				j.timer = nil // it stays with its object
			}
			vm.tracer.Release(h)
			h.Flags, h.Extra.Script = h.Flags&^core.Scripted, nil
		}
	}
	for _, c := range vm.heap.DynamicClasses() {
		c.Functions, c.Hooks, c.Script = maps.Clone(c.Super.Functions), c.Super.Hooks, nil
	}
	*vm = VM{heap: vm.heap, onError: vm.onError}
	vm.heap.Scripts = nil
	return nil
}
