// Package core holds what Marrow's packages share and its users don't need.
//
// Types: type.go describes a Go type once, for defaults, tracing, saving,
// copying and scripts; tag.go and declaration.go find mistakes in it;
// boundary.go says which types belong to the game.
//
// Classes: class.go, registry.go, defaults.go, and dynamic.go for the classes
// that belong to one heap; redefine.go changes those in place.
//
// Calls: function.go, dispatch.go and event.go.
//
// Objects: header.go, heap.go, names.go and weak.go; destroy.go ends a life,
// sweep.go runs the hooks, and release.go frees; check.go verifies a heap.
//
// Values: copy.go, equal.go, assign.go, constraint.go, path.go and path_syntax.go.
//
// All raw memory access is in the unsafe*.go files.
package core
