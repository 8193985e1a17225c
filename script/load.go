package script

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/script/internal/lua"
	"github.com/marrow/marrow/script/internal/reload"
)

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
	libraries, err := vm.readLibraries()
	if err != nil {
		return err
	}
	if sameFiles(files, vm.files) && sameFiles(libraries, vm.libraries) {
		return nil
	}
	for _, f := range files {
		if f.chunk, err = vm.state.Compile(text.Safe(f.path), f.source); err != nil {
			return err
		}
	}
	return vm.load(files, libraries)
}

// load runs the files, all or nothing.
func (vm *VM) load(files, libraries []*file) error {
	vm.heap.HurryLoads() // they have planned for the classes as they are
	hold, followDefaults := vm.heap.Hold(), codec.WatchDefaults(vm.heap)
	l := &load{Reload: reload.Begin(vm.heap), newest: vm.heap.Newest()}
	vm.loading = l
	vm.loads++
	vm.chunks++
	defer func() {
		vm.loading = nil
		vm.chunks--
		hold.Release()
	}()
	if err := vm.state.Atomically(func() error { return vm.runFiles(files, libraries) }); err != nil {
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
	return followDefaults()
}

func (vm *VM) runFiles(files, libraries []*file) error {
	vm.replaceFiles(files, libraries)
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
func (vm *VM) replaceFiles(files, libraries []*file) {
	var kept []lua.Value
	vm.eachRoot(func(root lua.Value, _, _ string) { kept = append(kept, root) })
	oldFiles, oldLibraries := vm.files, vm.libraries
	vm.state.OnRollback(func() { vm.setFiles(oldFiles, oldLibraries) }, kept...)
	vm.setFiles(files, libraries)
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
