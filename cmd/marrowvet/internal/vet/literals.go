package vet

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"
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
				c.reportLiteral(cursor.Parent(), "a literal", t, c.useNew(address, node.Type))
			} else {
				c.reportLiteral(cursor, "a literal", t, fix{})
			}
		case *ast.CallExpr:
			c.checkAllocation(node, cursor)
		case *ast.ValueSpec:
			if t := classByValue(c.TypesInfo.TypeOf(node.Type)); t != nil && node.Values == nil {
				c.reportLiteral(cursor, "a variable", t, fix{})
			}
		}
	}
}

// checkAllocation looks at a call, which may be of new or make.
func (c *checker) checkAllocation(call *ast.CallExpr, cursor inspector.Cursor) {
	if len(call.Args) == 0 || !c.TypesInfo.Types[call.Args[0]].IsType() {
		return
	}
	made := c.TypesInfo.TypeOf(call.Args[0])
	slice, isSlice := made.Underlying().(*types.Slice)
	switch {
	case c.isBuiltin(call, "new") && isClass(made):
		c.reportLiteral(cursor, "what new makes", made, c.useNew(call, call.Args[0]))
	case c.isBuiltin(call, "make") && isSlice && isClass(slice.Elem()):
		c.reportLiteral(cursor, "an element", slice.Elem(), fix{})
	}
}

// classByValue returns the class whose struct t is, or is an array of, or else nil.
func classByValue(t types.Type) types.Type {
	if t == nil || isClass(t) {
		return t
	}
	if array, isArray := t.Underlying().(*types.Array); isArray && array.Len() > 0 {
		return classByValue(array.Elem())
	}
	return nil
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

// isOnlyForItsType reports whether a value is made to assert an interface, or to ask about its type.
func (c *checker) isOnlyForItsType(value inspector.Cursor) bool {
	for around := range value.Enclosing((*ast.ValueSpec)(nil), (*ast.CallExpr)(nil), (*ast.FuncLit)(nil)) {
		switch node := around.Node().(type) {
		case *ast.ValueSpec:
			return node.Names[0].Name == "_"
		case *ast.CallExpr:
			fn := typeutil.Callee(c.TypesInfo, node)
			if fn != nil && fn.Pkg() != nil && (fn.Pkg().Path() == "unsafe" || nameOf(fn) == "reflect.TypeOf") {
				return true
			}
		case *ast.FuncLit:
			return false
		}
	}
	return false
}

func (c *checker) reportLiteral(cursor inspector.Cursor, what string, t types.Type, f fix) {
	if c.isOnlyForItsType(cursor) {
		return
	}
	c.report(cursor.Node().Pos(), f, "%s of the class %s is no object: it has no heap and no defaults; make one with uobject.New[%[2]s](outer)", what, c.spell(t))
}

// useNew replaces an expression with uobject.New, if that package and a heap are at hand.
func (c *checker) useNew(made, class ast.Expr) fix {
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
	return fix{"Make it in " + heap, made.Pos(), made.End(), fmt.Sprintf("%s.New[%s](%s)", pkg, types.ExprString(class), heap)}
}
