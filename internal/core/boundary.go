package core

import (
	"path"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/marrow/marrow/internal/mem"
)

// gameModules holds the path of each module that registers a class.
var gameModules sync.Map

// linkedModules maps the path of each of the program's modules to whether it is the main one.
var linkedModules = sync.OnceValue(func() map[string]bool {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return nil
	}
	return modulesOf(info)
})

func modulesOf(info *debug.BuildInfo) map[string]bool {
	modules := map[string]bool{info.Main.Path: true}
	for _, dep := range info.Deps {
		// "go run main.go" names no main module, and lists it as a dependency without a version.
		modules[dep.Path] = info.Main.Path == "" && dep.Version == "(devel)"
	}
	return modules
}

// moduleOf returns the module that declares a package, or "main" for the main one.
func moduleOf(pkg string, modules map[string]bool) string {
	pkg = strings.TrimSuffix(pkg, "_test")
	for prefix := pkg; prefix != "." && prefix != "/"; prefix = path.Dir(prefix) {
		if isMain, linked := modules[prefix]; isMain {
			return "main"
		} else if linked {
			return prefix
		}
	}
	// The standard library, or a program built without module information:
	// a host, an owner and a repository are then the best guess.
	parts := strings.SplitN(pkg, "/", 4)
	return strings.Join(parts[:min(len(parts), 3)], "/")
}

// AddGamePackage counts the module of a package as the game's.
func AddGamePackage(pkg string) { gameModules.Store(moduleOf(pkg, linkedModules()), true) }

// IsForeign reports whether t is declared by the standard library or by a
// module that has registered no class so far.
func (t *Type) IsForeign() bool {
	if t.Go.PkgPath() == "" {
		return false
	}
	_, isGame := gameModules.Load(moduleOf(t.Go.PkgPath(), linkedModules()))
	return !isGame
}

// isUnknownToGame reports whether t is another module's, and has no place for the game's
// objects. An interface is judged by what it holds.
func (t *Type) isUnknownToGame() bool { return t.Kind != Interface && t.IsForeign() && !t.namesClass() }

// namesClass reports whether t spells out a place for the game's objects: a
// pointer to one, or a type of the game's that is or holds an interface.
func (t *Type) namesClass() bool {
	isInterface := func(t *Type) bool { return t.Kind == Interface }
	return t.Reaches(AnyField, func(t *Type) bool {
		return t.Kind == Object || t.Go.PkgPath() != "" && !t.IsForeign() && t.Reaches(AnyField, isInterface)
	})
}

// HoldsMutex reports whether t is a struct with a mutex, or a pointer to one,
// among the fields that it holds by value.
func (t *Type) HoldsMutex() bool {
	switch {
	case isMutex(t), t.Kind == Pointer && isMutex(t.Elem):
		return true
	case t.Kind == Array:
		return t.Elem.HoldsMutex()
	}
	return slices.ContainsFunc(t.Fields, func(f *Field) bool { return f.Type.HoldsMutex() })
}

// A Cond and a Locker each stand for a mutex that is made elsewhere.
var mutexes = []reflect.Type{
	reflect.TypeFor[sync.Mutex](), reflect.TypeFor[sync.RWMutex](), reflect.TypeFor[sync.Cond](), reflect.TypeFor[sync.Locker](),
}

func isMutex(t *Type) bool { return slices.Contains(mutexes, t.Go) }

// IsService reports whether a pointer to t leads to something that other
// goroutines or other code own: a connection, a logger, a texture. Unless it
// is saved, such a pointer is shared and never followed.
func (t *Type) IsService() bool {
	return t.Kind == Opaque || t.Kind == Struct && t.HoldsMutex() || t.isUnknownToGame()
}

// Private, as a blank first field, makes one of Marrow's own structs a service,
// so that a game's field that points to it is never traced or copied through.
type Private [0]sync.Mutex

// AtomicPointee returns the type of the pointer in an atomic.Pointer, and its
// offset, or nil for any other type.
func (t *Type) AtomicPointee() (pointer *Type, offset uintptr) {
	held, offset := mem.AtomicPointer(t.Go)
	if held == nil {
		return nil, 0
	}
	return TypeOf(held), offset
}
