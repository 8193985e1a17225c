package vet

import (
	"go/ast"
	"go/types"
)

// checkCasts reports a cast between classes of which neither derives from the other.
func (c *checker) checkCasts() {
	for call := range each[*ast.CallExpr](c) {
		if c.callee(call) != "cast.To" {
			continue
		}
		to, argument := c.typeArgument(call), c.TypesInfo.TypeOf(call.Args[0])
		if _, isPointer := argument.Underlying().(*types.Pointer); !isPointer {
			continue
		}
		from := pointee(argument)
		if !isClass(from) || !isClass(to) || isGeneric(from) || isGeneric(to) || derives(from, to) || derives(to, from) {
			continue
		}
		c.report(call.Pos(), fix{}, "this cast can never succeed, since neither %s nor %s derives from the other; cast to a class above or below %[1]s",
			c.spell(from), c.spell(to))
	}
}
