package script

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/watch"
	"github.com/marrow/marrow/internal/zipfs"
	"github.com/marrow/marrow/script/internal/lua"
)

// A file is a script or a library of the latest load.
type file struct {
	path, source string
	module       string    // the name that require takes
	chunk        lua.Value // of a script that has not started
	result       lua.Value // nil until it has finished
	isRunning    bool
	err          error
}

func sameFiles(a, b []*file) bool {
	return slices.EqualFunc(a, b, func(a, b *file) bool { return a.path == b.path && a.source == b.source })
}

// setFiles lets require find the files. A script hides a library of the same
// name, and of two scripts or two libraries the first counts.
func (vm *VM) setFiles(files, libraries []*file) {
	vm.files, vm.libraries, vm.modules = files, libraries, map[string]*file{}
	for _, f := range slices.Backward(slices.Concat(files, libraries)) {
		vm.modules[f.module] = f
	}
}

func (vm *VM) readLibraries() ([]*file, error) {
	libraries, err := readFiles(vm.librarySources)
	if err != nil {
		return nil, fmt.Errorf("script: libraries: %w", err)
	}
	return libraries, nil
}

func (vm *VM) runFile(f *file) error {
	chunk := f.chunk
	f.chunk, f.isRunning = lua.Nil, true
	f.err = vm.protect(func(*lua.Thread) {
		f.result = vm.state.Call(chunk, lua.String(f.module))
		if f.result.IsNil() {
			f.result = lua.True
		}
	})
	f.isRunning = false
	return f.err
}

// runLibrary keeps no error, so that a later require tries again.
func (vm *VM) runLibrary(f *file) {
	chunk, err := vm.state.Compile(text.Safe(f.path), f.source)
	vm.check(err)
	f.chunk = chunk
	err = vm.runFile(f)
	f.err = nil
	vm.check(err)
}

func (vm *VM) require(L *lua.Thread) int {
	name := strings.ReplaceAll(L.CheckString(1), "/", ".")
	f := cmp.Or(vm.modules[name], vm.initFile(name))
	switch {
	case f == nil && slices.Contains(lua.Modules, name):
		return L.Return(vm.standardModules.Get(lua.String(name)))
	case f == nil:
		vm.state.Raise("there is no module %s%s", text.Safe(name), text.Suggest(name, slices.Sorted(maps.Keys(vm.modules))))
	case f.isRunning:
		vm.state.Raise("%s is still running, so it can't be required; move what both files need to a third", text.Safe(f.path))
	case !f.chunk.IsNil():
		_ = vm.runFile(f) // f keeps the error
	case f.result.IsNil() && f.err == nil:
		vm.runLibrary(f)
	}
	vm.check(f.err)
	return L.Return(f.result)
}

// initFile finds a/init.lua by its long name, "a.init", or returns nil.
func (vm *VM) initFile(name string) *file {
	f := vm.modules[strings.TrimSuffix(name, ".init")]
	if f == nil || !strings.EqualFold(path.Base(f.path), "init.lua") {
		return nil
	}
	return f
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

func moduleName(file string) string {
	return strings.ReplaceAll(strings.TrimSuffix(file[:len(file)-len(".lua")], "/init"), "/", ".")
}
