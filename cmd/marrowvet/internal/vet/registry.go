package vet

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/core"
)

// A registry is what a package, and all that it imports, declares and registers.
// Only packages that lead to uobject have one.
type registry struct {
	Registered   map[string]bool   // by the key of the struct
	Waiting      map[string]bool   // classes that some importer has yet to register
	Variables    map[string]string // the struct whose class each package-level variable holds
	GamePackages []string          // that declare a registered class
}

func (*registry) AFact()         {}
func (*registry) String() string { return "classes" }

func keyOf(t types.Type) string {
	if named, is := types.Unalias(t).(*types.Named); is && named.Obj().Pkg() != nil {
		return nameOf(named.Obj()) // the same for each instance of a generic struct
	}
	return t.String()
}

func nameOf(obj types.Object) string { return obj.Pkg().Path() + "." + obj.Name() }

func (c *checker) importRegistries() (found bool) {
	c.registry = registry{Registered: map[string]bool{}, Waiting: map[string]bool{}, Variables: map[string]string{}}
	for _, pkg := range c.Pkg.Imports() {
		var imported registry
		if c.ImportPackageFact(pkg, &imported) {
			found = true
			maps.Copy(c.registry.Registered, imported.Registered)
			maps.Copy(c.registry.Waiting, imported.Waiting)
			maps.Copy(c.registry.Variables, imported.Variables)
			c.registry.GamePackages = append(c.registry.GamePackages, imported.GamePackages...)
		}
	}
	return found
}

// checkRegistrations checks each registration, and reports the classes that have none.
func (c *checker) checkRegistrations() {
	c.noteVariables()
	registers := false
	for call := range each[*ast.CallExpr](c) {
		switch c.callee(call) {
		case "uclass.Register":
			registers = true
			if t := c.typeArgument(call); !isGeneric(t) && len(call.Args) >= 2 {
				c.noteRegistered(t)
				c.checkClass(call, t)
			}
		case "uclass.RegisterStruct":
			if t := c.typeArgument(call); !isGeneric(t) {
				err := core.CheckSavable(c.mirror.Describe(t))
				c.reportMistake(call.Pos(), t, err)
			}
		}
	}
	c.noteHelpers()
	c.checkUnregistered(registers)
	slices.Sort(c.registry.GamePackages)
	c.registry.GamePackages = slices.Compact(c.registry.GamePackages)
	c.ExportPackageFact(&c.registry)
}

func (c *checker) noteRegistered(t types.Type) {
	c.registry.Registered[keyOf(t)] = true
	if named, is := t.(*types.Named); is && named.Obj().Pkg() != nil {
		c.registry.GamePackages = append(c.registry.GamePackages, named.Obj().Pkg().Path())
	}
}

// noteHelpers takes a class to be registered if it is given to a generic
// function of the game's that returns a class or nothing, as a wrapper of Register would.
func (c *checker) noteHelpers() {
	for name, instance := range c.TypesInfo.Instances {
		fn, _ := c.TypesInfo.Uses[name].(*types.Func)
		if fn == nil || isMarrows(fn.Pkg()) {
			continue
		}
		if results := fn.Signature().Results(); results.Len() > 0 && results.At(0).Type().String() != "*"+module+"uclass.Class" {
			continue
		}
		for t := range instance.TypeArgs.Types() {
			if isClass(t) {
				c.noteRegistered(t)
			}
		}
	}
}

func (c *checker) noteVariables() {
	for _, initializer := range c.TypesInfo.InitOrder {
		if class := c.classIn(initializer.Rhs); class != "" {
			c.registry.Variables[nameOf(initializer.Lhs[0])] = class
		}
	}
}

// classIn returns the key of the struct whose class an expression gives, or "" if that is not known.
func (c *checker) classIn(e ast.Expr) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.CallExpr:
		if name := c.callee(e); (name == "uclass.Register" || name == "uclass.Of") && !isGeneric(c.typeArgument(e)) {
			return keyOf(c.typeArgument(e))
		}
	case *ast.SelectorExpr:
		return c.classIn(e.Sel)
	case *ast.Ident:
		if v, is := c.TypesInfo.Uses[e].(*types.Var); is && v.Kind() == types.PackageVar {
			return c.registry.Variables[nameOf(v)]
		}
	}
	return ""
}

// checkUnregistered reports a class where it is declared, unless another package may register it:
// it is exported, from one that registers nothing. Such a class is reported in each program that lacks it.
func (c *checker) checkUnregistered(registers bool) {
	isProgram := c.Pkg.Name() == "main"
	for spec := range each[*ast.TypeSpec](c) {
		t := c.TypesInfo.Defs[spec.Name].Type()
		if spec.Assign.IsValid() || !isClass(t) || c.registry.Registered[keyOf(t)] || c.silenced[c.line(spec.Pos())] {
			continue
		}
		if registers || isProgram || !spec.Name.IsExported() {
			c.report(spec.Pos(), fix{}, "the class %s is never registered; add var %[1]sClass = uclass.Register[%[1]s](%q, its parent's class)",
				spec.Name, c.Pkg.Name()+"."+spec.Name.Name)
		} else {
			c.registry.Waiting[keyOf(t)] = true
		}
	}
	for _, key := range slices.Sorted(maps.Keys(c.registry.Waiting)) {
		if isProgram && !c.registry.Registered[key] && !isTestMain(c.Pkg) {
			c.report(c.Files[0].Name.Pos(), fix{}, "the class %s is never registered in this program; call uclass.Register for it", key)
		}
	}
}

func isTestMain(pkg *types.Package) bool { return strings.HasSuffix(pkg.Path(), ".test") }
