package core

import (
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
)

// gameModules holds the path of each module that registers a class.
var gameModules sync.Map

// linkedModules lists the program's modules, longest path first, and last its main one.
var linkedModules = sync.OnceValue(func() []string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return []string{""}
	}
	paths := []string{info.Main.Path}
	for _, dep := range info.Deps {
		paths = append(paths, dep.Path)
	}
	slices.SortFunc(paths, func(a, b string) int { return len(b) - len(a) })
	return append(paths, info.Main.Path)
})

// moduleOf returns the module that declares a package.
func moduleOf(pkg string) string {
	pkg = strings.TrimSuffix(pkg, "_test")
	modules := linkedModules()
	if pkg == "main" {
		return modules[len(modules)-1]
	}
	for _, path := range modules {
		if pkg == path || strings.HasPrefix(pkg, path+"/") {
			return path
		}
	}
	// The standard library, or a program built without module information:
	// a host, an owner and a repository are then the best guess.
	parts := strings.SplitN(pkg, "/", 4)
	return strings.Join(parts[:min(len(parts), 3)], "/")
}

// IsForeign reports whether t is declared by the standard library or by a
// module that has registered no class so far.
func (t *Type) IsForeign() bool {
	if t.Go.PkgPath() == "" {
		return false
	}
	_, isGame := gameModules.Load(moduleOf(t.Go.PkgPath()))
	return !isGame
}

// NamesClass reports whether a reference to an object is spelled out inside t.
func (t *Type) NamesClass() bool {
	return t.Reaches(AnyField, func(t *Type) bool { return t.Kind == Object })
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

func isMutex(t *Type) bool {
	return t.Go == reflect.TypeFor[sync.Mutex]() || t.Go == reflect.TypeFor[sync.RWMutex]()
}

// IsService reports whether a pointer to t leads to something that other
// goroutines or other code own: a connection, a logger, a texture. Unless it
// is saved, such a pointer is shared and never followed.
func (t *Type) IsService() bool {
	return t.Kind == Opaque || t.Kind == Struct && t.HoldsMutex() || t.IsForeign() && !t.NamesClass()
}

// Private, as a blank first field, makes one of Marrow's own structs a service,
// so that a game's field that points to it is never traced or copied through.
type Private [0]sync.Mutex

// AtomicPointee returns the type of the pointer in an atomic.Pointer, and its
// offset, or nil for any other type.
func (t *Type) AtomicPointee() (pointer *Type, offset uintptr) {
	if t.Kind != Struct || t.Go.PkgPath() != "sync/atomic" || !strings.HasPrefix(t.Go.Name(), "Pointer[") {
		return nil, 0
	}
	return t.Fields[0].Type.Elem, t.Fields[len(t.Fields)-1].Offset // it begins with a [0]*T
}
