package vet

import (
	"encoding/json"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/marrow/marrow/internal/core"
)

// A registry is what a package, and all that it imports, declares and registers.
// Only packages that lead to uobject have one.
type registry struct {
	Registered   map[string][]string // by the key of the struct: its chain of keys
	Names        map[string]string   // the struct that has each name of a class
	Waiting      map[string]bool     // classes that some importer has yet to register
	Variables    map[string]string   // the struct whose class each package-level variable holds
	Helpers      map[string]bool     // generic functions and types that register a type argument
	GamePackages []string            // that declare a registered class
}

func (*registry) AFact()         {}
func (*registry) String() string { return "classes" }

// GobEncode writes JSON, which sorts maps' keys. The same fact must give the same bytes.
func (r *registry) GobEncode() ([]byte, error) { return json.Marshal(r) }

func (r *registry) GobDecode(data []byte) error { return json.Unmarshal(data, r) }

func keyOf(t types.Type) string {
	if named, is := types.Unalias(t).(*types.Named); is && named.Obj().Pkg() != nil {
		return nameOf(named.Obj()) // the same for each instance of a generic struct
	}
	return t.String()
}

func chainOfKeys(t types.Type) (keys []string) {
	for _, ancestor := range chain(t) {
		keys = append(keys, keyOf(ancestor))
	}
	return keys
}

func nameOf(obj types.Object) string { return obj.Pkg().Path() + "." + obj.Name() }

func (c *checker) importRegistries() (found bool) {
	c.registry = registry{
		Registered: map[string][]string{}, Names: map[string]string{},
		Waiting: map[string]bool{}, Variables: map[string]string{}, Helpers: map[string]bool{},
	}
	for _, pkg := range c.Pkg.Imports() {
		var imported registry
		if c.ImportPackageFact(pkg, &imported) {
			found = true
			maps.Copy(c.registry.Registered, imported.Registered)
			maps.Copy(c.registry.Waiting, imported.Waiting)
			maps.Copy(c.registry.Names, imported.Names)
			maps.Copy(c.registry.Helpers, imported.Helpers)
			maps.Copy(c.registry.Variables, imported.Variables)
			c.registry.GamePackages = append(c.registry.GamePackages, imported.GamePackages...)
		}
	}
	return found
}

// checkRegistrations checks each registration, and reports the classes that have none.
func (c *checker) checkRegistrations() {
	c.noteVariables()
	c.findHelpers()
	checked := map[string]bool{}
	for call := range each[*ast.CallExpr](c) {
		switch c.callee(call) {
		case "uclass.Register":
			if t := c.typeArgument(call); !isGeneric(t) && len(call.Args) >= 2 {
				checked[t.String()] = true
				c.checkClass(call, t)
			}
		case "uclass.RegisterStruct":
			if t := c.typeArgument(call); !isGeneric(t) {
				err := core.CheckSavable(c.mirror.Describe(t))
				c.reportMistake(call.Pos(), t, err)
			}
		}
	}
	registers := false
	for name := range each[*ast.Ident](c) {
		for _, t := range c.registeredBy(name) {
			if !isClass(t) {
				continue
			}
			registers = registers || !c.isInTest(name)
			c.noteRegistered(t)
			if !isGeneric(t) && !checked[t.String()] {
				checked[t.String()] = true
				c.checkDeclaration(name.Pos(), t)
			}
		}
	}
	c.checkUnregistered(registers)
	slices.Sort(c.registry.GamePackages)
	c.registry.GamePackages = slices.Compact(c.registry.GamePackages)
	c.ExportPackageFact(&c.registry)
}

func (c *checker) noteRegistered(t types.Type) {
	c.registry.Registered[keyOf(t)] = chainOfKeys(t)
	if named, is := t.(*types.Named); is && named.Obj().Pkg() != nil {
		c.registry.GamePackages = append(c.registry.GamePackages, named.Obj().Pkg().Path())
	}
}

// registeredBy returns the type arguments of a name, if it is uclass.Register or a helper.
func (c *checker) registeredBy(name *ast.Ident) (arguments []types.Type) {
	obj := c.TypesInfo.Uses[name]
	if obj == nil || obj.Pkg() == nil || nameOf(obj) != module+"uclass.Register" && !c.registry.Helpers[nameOf(obj)] {
		return nil
	}
	for t := range c.TypesInfo.Instances[name].TypeArgs.Types() {
		arguments = append(arguments, types.Unalias(t))
	}
	return arguments
}

// findHelpers notes the generic code that hands a type parameter to uclass.Register, or to another helper.
// A method's type parameters are its receiver's, so the helper is then that type.
func (c *checker) findHelpers() {
	for known := -1; known < len(c.registry.Helpers); {
		known = len(c.registry.Helpers)
		for decl, cursor := range each[*ast.FuncDecl](c) {
			fn, _ := c.TypesInfo.Defs[decl.Name].(*types.Func)
			switch {
			case fn == nil || !c.registersTypeParameter(cursor):
			case decl.Recv != nil:
				c.registry.Helpers[keyOf(receiverOf(fn))] = true
			default:
				c.registry.Helpers[nameOf(fn)] = true
			}
		}
	}
}

func (c *checker) registersTypeParameter(decl inspector.Cursor) bool {
	for name := range decl.Preorder((*ast.Ident)(nil)) {
		for _, t := range c.registeredBy(name.Node().(*ast.Ident)) {
			if _, isParameter := t.(*types.TypeParam); isParameter {
				return true
			}
		}
	}
	return false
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
		if spec.Assign.IsValid() || !isClass(t) || c.registry.Registered[keyOf(t)] != nil || c.silenced[c.line(spec.Pos())] {
			continue
		}
		if registers || isProgram || !spec.Name.IsExported() || c.isInTest(spec) {
			c.report(spec.Pos(), fix{}, "the class %s is never registered; add var %[1]sClass = uclass.Register[%[1]s](%q, its parent's class)",
				spec.Name, c.Pkg.Name()+"."+spec.Name.Name)
		} else {
			c.registry.Waiting[keyOf(t)] = true
		}
	}
	for _, key := range slices.Sorted(maps.Keys(c.registry.Waiting)) {
		if isProgram && c.registry.Registered[key] == nil {
			c.report(c.Files[0].Name.Pos(), fix{}, "the class %s is never registered in this program; call uclass.Register for it", key)
		}
	}
}

func (c *checker) isInTest(node ast.Node) bool {
	return strings.HasSuffix(c.Fset.Position(node.Pos()).Filename, "_test.go")
}
