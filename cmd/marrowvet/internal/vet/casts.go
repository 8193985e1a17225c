package vet

import (
	"go/ast"
	"go/types"
	"path"
	"slices"
)

// checkCasts reports a cast or a test of class whose answer is known from the types.
func (c *checker) checkCasts() {
	for call := range each[*ast.CallExpr](c) {
		switch c.callee(call) {
		case "cast.To":
			c.checkTo(call)
		case "cast.IsA":
			c.checkClassTest(call, true)
		case "cast.IsExactly":
			c.checkClassTest(call, false)
		}
	}
}

// classOfPointer returns the class's struct that e points to, or nil if its type does not tell.
func (c *checker) classOfPointer(e ast.Expr) types.Type {
	t := c.TypesInfo.TypeOf(e)
	if _, isPointer := t.Underlying().(*types.Pointer); !isPointer || !isClass(pointee(t)) || isGeneric(t) {
		return nil
	}
	return pointee(t)
}

func (c *checker) checkTo(call *ast.CallExpr) {
	from, to := c.classOfPointer(call.Args[0]), c.typeArgument(call)
	if from == nil || !isClass(to) || isGeneric(to) || derives(from, to) || derives(to, from) {
		return
	}
	c.report(call.Pos(), fix{}, "this cast can never succeed, since neither %s nor %s derives from the other; cast to a class above or below %[1]s",
		c.spell(from), c.spell(to))
}

func (c *checker) checkClassTest(call *ast.CallExpr, takesSubclasses bool) {
	from := c.classOfPointer(call.Args[0])
	if from == nil {
		return
	}
	class := c.classIn(call.Args[1])
	ancestors, isKnown := c.registry.Registered[class]
	if !isKnown || slices.Contains(ancestors, keyOf(from)) || takesSubclasses && slices.Contains(chainOfKeys(from), class) {
		return
	}
	c.report(call.Pos(), fix{}, "this is never true, since %s does not derive from %s; ask about a class below %[2]s", path.Base(class), c.spell(from))
}
