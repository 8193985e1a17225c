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
	"github.com/marrow/marrow/internal/luavm"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/watch"
	"github.com/marrow/marrow/internal/zipfs"
	lua "github.com/yuin/gopher-lua"
)

// A file is a script of the latest load.
type file struct {
	path, source string
	module       string         // the name that require takes
	chunk        *lua.LFunction // nil once it has started
	result       lua.LValue     // nil until it has finished
	err          error
}

// A load is a call of Load in progress.
type load struct {
	next          int    // no file before this one is left to start
	newest        uint64 // the serial of the last object made before it
	dropped       core.Dropped
	onCommit      []func() // what could not be taken back
	afterRollback []func() // what must outlast a failure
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
	hold := vm.heap.Hold()
	vm.loading = &load{newest: vm.heap.Serial, dropped: core.Dropped{}}
	vm.loads++
	vm.chunks++
	defer func() {
		vm.loading = nil
		vm.chunks--
		hold.Release()
	}()
	if err := vm.state.Atomically(func() error { return vm.runFiles(files) }); err != nil {
		hold.Abandon()
		vm.dropUnsettled()
		for _, redo := range vm.loading.afterRollback {
			redo()
		}
		return err
	}
	for _, commit := range vm.loading.onCommit {
		commit()
	}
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
	vm.rememberScripts()
	vm.files = files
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
	if err := vm.removeUndeclared(); err != nil {
		return err
	}
	return vm.settle()
}

// rememberScripts has a failing load put the files and the declarations back.
func (vm *VM) rememberScripts() {
	var kept []lua.LValue
	vm.eachRoot(func(root lua.LValue, _ string) { kept = append(kept, root) })
	files, classes, defined := vm.files, maps.Clone(vm.heap.Classes), map[*class]*declaration{}
	for _, c := range vm.declared {
		defined[c] = c.defined
	}
	vm.state.OnRollback(func() {
		for name, c := range vm.declared {
			c.defined, c.core.Abstract = defined[c], classes[name] == nil
		}
		vm.files, vm.heap.Classes = files, classes
	}, kept...)
}

// removeUndeclared takes out the classes that only an earlier load declared.
func (vm *VM) removeUndeclared() error {
	removed := map[*core.Class]*declaration{}
	for _, c := range vm.declared {
		if d := c.declaration; d != nil && d.load != 0 && d.load != vm.loads {
			removed[c.core], c.declaration = d, nil
			c.enlist(nil)
		}
	}
	if len(removed) == 0 {
		return nil
	}
	for _, c := range vm.declared {
		c.defined = nil // so that any mention of a removed class comes to light
	}
	vm.touch()
	if err := vm.settle(); err != nil {
		return err
	}
	for h := range vm.heap.Unfreed {
		for _, base := range h.Class.Chain {
			if d := removed[base]; d != nil && h.Exists() {
				return fmt.Errorf("%sclass %s is no longer declared, but %s is one; destroy its objects first", d.where, base.Name, h.Path())
			}
		}
	}
	return nil
}

// runNextFile runs the first file of a load that has not started, if there is one.
func (vm *VM) runNextFile() (ran bool, err error) {
	for l := vm.loading; l != nil && l.next < len(vm.files); l.next++ {
		if f := vm.files[l.next]; f.chunk != nil {
			return true, vm.runFile(f)
		}
	}
	return false, nil
}

func (vm *VM) runFile(f *file) error {
	chunk := f.chunk
	f.chunk = nil
	f.err = vm.protect(func(*lua.LState) {
		if f.result = vm.state.Call(chunk, lua.LString(f.module)); luavm.IsNil(f.result) {
			f.result = lua.LTrue
		}
	})
	return f.err
}

func moduleName(file string) string {
	return strings.ReplaceAll(strings.TrimSuffix(file[:len(file)-len(".lua")], "/init"), "/", ".")
}

func (vm *VM) require(L *lua.LState) int {
	name := strings.ReplaceAll(L.CheckString(1), "/", ".")
	at := slices.IndexFunc(vm.files, func(f *file) bool { return f.module == name })
	if at < 0 {
		var names []string
		for _, f := range vm.files {
			names = append(names, f.module)
		}
		vm.state.Raise("there is no module %s%s", text.Safe(name), text.Suggest(name, names))
	}
	f := vm.files[at]
	if f.chunk != nil {
		_ = vm.runFile(f) // f keeps the error
	}
	if vm.check(f.err); f.result == nil {
		vm.state.Raise("%s is still running, so it can't be required; move what both files need to a third", text.Safe(f.path))
	}
	return luavm.Return(L, f.result)
}
