package script

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/watch"
	"github.com/marrow/marrow/internal/zipfs"
	"github.com/marrow/marrow/script/internal/lua"
	"github.com/marrow/marrow/script/internal/reload"
)

// A file is a script of the latest load.
type file struct {
	path, source string
	module       string    // the name that require takes
	chunk        lua.Value // nil once it has started
	result       lua.Value // nil until it has finished
	err          error
}

// A load is a call of Load in progress.
type load struct {
	*reload.Reload
	next          int      // no file before this one is left to start
	newest        uint64   // the serial of the last object made before it
	onCommit      []func() // what could not be taken back
	afterRollback []func() // what must outlast a failure
	successors
}

// onRollback has the load under way, if there is one, call undo if it fails.
func (vm *VM) onRollback(undo func()) {
	if vm.loading != nil {
		vm.loading.OnRollback(undo)
	}
}

// irrevocably calls do at once, or when the load under way succeeds.
func (vm *VM) irrevocably(do func()) {
	if vm.loading == nil {
		do()
	} else {
		vm.loading.onCommit = append(vm.loading.onCommit, do)
	}
}

func (vm *VM) loadNumber() int {
	if vm.loading == nil {
		return 0
	}
	return vm.loads
}

// Load runs each .lua file of the sources once, in the order of their paths,
// unless a require or a class's use needs one sooner. A file of a later source
// replaces one of the same path. Names that start with a dot or end in .d.lua
// are left out.
//
// Each call replaces the scripts of the one before, so calling it again is a
// hot reload: classes change in place, and objects keep their identity and
// values. It does nothing if no file has changed. On an error, the old code and
// values stay in force; only what Go functions did meanwhile is not undone.
func (vm *VM) Load(sources ...fs.FS) error {
	if vm.closed() {
		return errClosed
	}
	if vm.state.Running() {
		return errors.New("script: can't load while a script runs; do it between frames")
	}
	files, err := readFiles(sources)
	if err != nil {
		return fmt.Errorf("script: %w", err)
	}
	if slices.EqualFunc(files, vm.files, func(a, b *file) bool { return a.path == b.path && a.source == b.source }) {
		return nil
	}
	for _, f := range files {
		if f.chunk, err = vm.state.Compile(text.Safe(f.path), f.source); err != nil {
			return err
		}
	}
	return vm.load(files)
}

// load runs the files, all or nothing.
func (vm *VM) load(files []*file) error {
	hold := vm.heap.Hold()
	l := &load{Reload: reload.Begin(vm.heap), newest: vm.heap.Newest()}
	vm.loading = l
	vm.loads++
	vm.chunks++
	defer func() {
		vm.loading = nil
		vm.chunks--
		hold.Release()
	}()
	if err := vm.state.Atomically(func() error { return vm.runFiles(files) }); err != nil {
		l.Rollback()
		hold.Abandon()
		vm.dropUnsettled()
		for _, redo := range l.afterRollback {
			redo()
		}
		return err
	}
	l.endPredecessors(vm.loads)
	for _, commit := range l.onCommit {
		commit()
	}
	reload.Tidy(vm.heap)
	return nil
}

func isHidden(name string) bool { return len(name) > 1 && name[0] == '.' }

func isScript(name string) bool {
	name = strings.ToLower(name)
	return !isHidden(name) && strings.HasSuffix(name, ".lua") && !strings.HasSuffix(name, ".d.lua")
}

func readFiles(sources []fs.FS) ([]*file, error) {
	byPath := map[string]*file{}
	for i, source := range sources {
		if source == nil {
			return nil, fmt.Errorf("source %d of %d is nil", i+1, len(sources))
		}
		source := zipfs.Tidy(source)
		err := watch.Walk(source, func(name string, entry fs.DirEntry, err error) error {
			switch {
			case name == "." && errors.Is(err, fs.ErrNotExist):
				return text.NoFolder(text.Folder(source))
			case err != nil:
			case entry.IsDir() && isHidden(path.Base(name)):
				return fs.SkipDir
			case !entry.IsDir() && isScript(entry.Name()):
				var data []byte
				data, err = fs.ReadFile(source, name)
				byPath[name] = &file{path: name, source: string(data), module: moduleName(name)}
			}
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("read source %d of %d: %w", i+1, len(sources), err)
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b *file) int { return strings.Compare(a.path, b.path) }), nil
}

func (vm *VM) runFiles(files []*file) error {
	vm.replaceFiles(files)
	for ran := true; ran; {
		var err error
		if ran, err = vm.runNextFile(); err != nil {
			return err
		}
	}
	for _, f := range files {
		if f.err != nil { // a pcall around its require caught this
			return f.err
		}
	}
	removed := vm.removeUndeclared()
	if err := vm.settle(); err != nil {
		return err
	}
	for _, r := range removed {
		if err := r.checkUnused(); err != nil {
			return err
		}
	}
	if err := vm.loading.Commit(); err != nil {
		return lua.NewError(vm.located(err))
	}
	return nil
}

// replaceFiles keeps the old scripts' values alive, for a rollback to put back.
func (vm *VM) replaceFiles(files []*file) {
	var kept []lua.Value
	vm.eachRoot(func(root lua.Value, _, _ string) { kept = append(kept, root) })
	oldFiles, oldModules := vm.files, vm.modules
	vm.state.OnRollback(func() { vm.files, vm.modules = oldFiles, oldModules }, kept...)
	vm.files, vm.modules = files, map[string]*file{}
	for _, f := range slices.Backward(files) { // of two files with one module name, the first counts
		vm.modules[f.module] = f
	}
}

// A removal is a class that only an earlier load declared.
type removal struct {
	class *core.Class
	where string // it was declared
}

// removeUndeclared takes out the classes that only an earlier load declared.
func (vm *VM) removeUndeclared() (removed []removal) {
	classes := vm.scriptClasses()
	for _, c := range classes {
		if d := c.declaration; d.load != 0 && d.load != vm.loads {
			removed = append(removed, removal{c.core, d.where})
			c.declaration = nil
			c.enlist(nil)
			vm.irrevocably(func() {
				delete(vm.declared, c.core.Name)
				vm.removed.Put(c.core.Name, c.core)
			})
		}
	}
	if len(removed) > 0 {
		for _, c := range classes {
			c.outdated = true // so that any mention of a removed class comes to light
			vm.touch(c)
		}
	}
	return removed
}

func (r removal) checkUnused() error {
	for _, c := range reload.Family([]*core.Class{r.class}) {
		if c.IsInUse() {
			return fmt.Errorf("%sclass %s: %w", r.where, r.class.Name, core.ErrInUse)
		}
		for _, h := range c.Heap.Instances(c) {
			if h.Exists() {
				return fmt.Errorf("%sclass %s is no longer declared, but %s is one; destroy its objects first", r.where, r.class.Name, h.Path())
			}
		}
	}
	return nil
}

// nextFile returns the first file of a load that has not started, or nil.
func (vm *VM) nextFile() *file {
	for l := vm.loading; l != nil && l.next < len(vm.files); l.next++ {
		if f := vm.files[l.next]; !f.chunk.IsNil() {
			return f
		}
	}
	return nil
}

func (vm *VM) runNextFile() (ran bool, err error) {
	f := vm.nextFile()
	if f == nil {
		return false, nil
	}
	return true, vm.runFile(f)
}

func (vm *VM) runFile(f *file) error {
	chunk := f.chunk
	f.chunk = lua.Nil
	f.err = vm.protect(func(*lua.Thread) {
		f.result = vm.state.Call(chunk, lua.String(f.module))
		if f.result.IsNil() {
			f.result = lua.True
		}
	})
	return f.err
}

func moduleName(file string) string {
	return strings.ReplaceAll(strings.TrimSuffix(file[:len(file)-len(".lua")], "/init"), "/", ".")
}

func (vm *VM) require(L *lua.Thread) int {
	name := strings.ReplaceAll(L.CheckString(1), "/", ".")
	f := vm.modules[name]
	if f == nil {
		vm.state.Raise("there is no module %s%s", text.Safe(name), text.Suggest(name, slices.Sorted(maps.Keys(vm.modules))))
	}
	if !f.chunk.IsNil() {
		_ = vm.runFile(f) // f keeps the error
	}
	vm.check(f.err)
	if f.result.IsNil() {
		vm.state.Raise("%s is still running, so it can't be required; move what both files need to a third", text.Safe(f.path))
	}
	return L.Return(f.result)
}
