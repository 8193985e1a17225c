package vet

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
)

// checkLiterals reports a class's struct that is made by Go alone.
func (c *checker) checkLiterals() {
	for cursor := range c.root.Preorder((*ast.CompositeLit)(nil), (*ast.CallExpr)(nil), (*ast.ValueSpec)(nil)) {
		switch node := cursor.Node().(type) {
		case *ast.CompositeLit:
			t := pointee(c.TypesInfo.TypeOf(node))
			if !isClass(t) || c.isInClassLiteral(cursor) {
				continue
			}
			address, _ := cursor.Parent().Node().(*ast.UnaryExpr)
			if address != nil && len(node.Elts) == 0 {
				c.reportLiteral(cursor.Parent(), "a literal", t, c.useNew(address, t))
			} else {
				c.reportLiteral(cursor, "a literal", t, fix{})
			}
		case *ast.CallExpr:
			name, _ := ast.Unparen(node.Fun).(*ast.Ident)
			if c.TypesInfo.Uses[name] != types.Universe.Lookup("new") || !c.TypesInfo.Types[node.Args[0]].IsType() {
				continue
			}
			if t := c.TypesInfo.TypeOf(node.Args[0]); isClass(t) {
				c.reportLiteral(cursor, "what new makes", t, c.useNew(node, t))
			}
		case *ast.ValueSpec:
			if t := c.TypesInfo.TypeOf(node.Type); node.Values == nil && isClass(t) {
				c.reportLiteral(cursor, "a variable", t, fix{})
			}
		}
	}
}

// isInClassLiteral reports whether a literal is the parent's part of another.
func (c *checker) isInClassLiteral(literal inspector.Cursor) bool {
	around := literal.Parent()
	if _, isKeyed := around.Node().(*ast.KeyValueExpr); isKeyed {
		around = around.Parent()
	}
	outer, _ := around.Node().(*ast.CompositeLit)
	return outer != nil && isClass(pointee(c.TypesInfo.TypeOf(outer)))
}

func (c *checker) reportLiteral(cursor inspector.Cursor, what string, t types.Type, f fix) {
	for around := range cursor.Enclosing((*ast.ValueSpec)(nil)) {
		if spec := around.Node().(*ast.ValueSpec); spec.Type != nil && spec.Names[0].Name == "_" {
			return // it only asserts an interface
		}
	}
	c.report(cursor.Node().Pos(), f, "%s of the class %s is no object: it has no heap and no defaults; make one with uobject.New[%[2]s](outer)", what, c.spell(t))
}

// useNew replaces an expression with uobject.New, if that package and a heap are at hand.
func (c *checker) useNew(made ast.Expr, t types.Type) fix {
	var pkg, heap string
	for scope := c.Pkg.Scope().Innermost(made.Pos()); scope != nil; scope = scope.Parent() {
		at := slices.IndexFunc(scope.Names(), func(name string) bool {
			_, found := scope.LookupParent(name, made.Pos())
			return found == scope.Lookup(name) && types.TypeString(found.Type(), nil) == "*"+module+"uobject.Heap"
		})
		if at >= 0 && heap == "" {
			heap = scope.Names()[at]
		}
		for _, name := range scope.Names() {
			if imported, is := scope.Lookup(name).(*types.PkgName); is && isPackage(imported.Imported(), "uobject") {
				pkg = name
			}
		}
	}
	if pkg == "" || heap == "" {
		return fix{}
	}
	return fix{"Make it in " + heap, made.Pos(), made.End(), fmt.Sprintf("%s.New[%s](%s)", pkg, c.spell(t), heap)}
}
