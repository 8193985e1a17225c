package luavm

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// A scope walks one function's syntax in the compiler's order. It rewrites the
// forms that gopher-lua compiles wrongly into ones that it gets right, and
// notes the registers of locals. Names in parentheses can't clash with a
// script's.
type scope struct {
	name      string
	locals    []local
	live      []int // indices into locals, by register
	functions []*scope
	nesting   int
	line      int // the last line seen
}

type local struct{ register, lastLine int }

const endless = 1<<23 - 1 // a last line that fits beside a register in 32 bits

func (sc *scope) declare(n int) {
	for range n {
		sc.live = append(sc.live, len(sc.locals))
		sc.locals = append(sc.locals, local{len(sc.live) - 1, endless})
	}
}

func (sc *scope) enter(node ast.PositionHolder) {
	sc.line = max(sc.line, node.Line())
	if sc.nesting++; sc.nesting > MaxNesting {
		panic(&lua.CompileError{Line: sc.line, Message: "the code is nested too deeply"})
	}
}

// nested walks a block whose locals, the first n declared for it, end with it.
func (sc *scope) nested(n int, body []ast.Stmt, until ...ast.Expr) {
	outer := len(sc.live)
	sc.declare(n)
	sc.block(body)
	sc.exprs(until...)
	for _, i := range sc.live[outer:] {
		sc.locals[i].lastLine = min(sc.line, endless)
	}
	sc.live = sc.live[:outer]
}

func (sc *scope) block(body []ast.Stmt) {
	for i, stmt := range body {
		sc.enter(stmt)
		body[i] = sc.stmt(stmt)
		sc.nesting--
	}
}

func (sc *scope) stmt(stmt ast.Stmt) ast.Stmt {
	switch s := stmt.(type) {
	case *ast.AssignStmt:
		if block := throughTemporaries(s); block != nil {
			return sc.stmt(block)
		}
		sc.exprs(s.Lhs...)
		sc.exprs(s.Rhs...)
	case *ast.LocalAssignStmt:
		if len(s.Names) == 1 && len(s.Exprs) == 1 {
			if fn, ok := s.Exprs[0].(*ast.FunctionExpr); ok {
				sc.function(fn, s.Names[0], 0)
				sc.declare(1)
				if s.LastLine() == 0 {
					// "local f = function" must not see f, as "local function f" does.
					s.Exprs = append(s.Exprs, at(s, &ast.FalseExpr{}))
				}
				break
			}
		}
		sc.exprs(s.Exprs...)
		sc.declare(len(s.Names))
	case *ast.FuncDefStmt:
		if s.Name.Func != nil {
			sc.function(s.Func, dotted(s.Name.Func), 0)
		} else {
			sc.function(s.Func, dotted(s.Name.Receiver)+":"+s.Name.Method, 1)
		}
	case *ast.FuncCallStmt:
		sc.exprs(s.Expr)
	case *ast.ReturnStmt:
		sc.exprs(s.Exprs...)
	case *ast.DoBlockStmt:
		sc.nested(0, s.Stmts)
	case *ast.IfStmt:
		sc.exprs(s.Condition)
		sc.nested(0, s.Then)
		sc.nested(0, s.Else)
	case *ast.WhileStmt:
		sc.exprs(s.Condition)
		sc.loop(0, &s.Stmts)
	case *ast.RepeatStmt:
		sc.loop(0, &s.Stmts, s.Condition)
	case *ast.NumberForStmt:
		sc.exprs(s.Init, s.Limit, s.Step)
		sc.loop(4, &s.Stmts)
	case *ast.GenericForStmt:
		if block := withThreeValues(s); block != nil {
			return sc.stmt(block)
		}
		sc.exprs(s.Exprs...)
		sc.loop(3+len(s.Names), &s.Stmts)
	case *ast.GotoStmt, *ast.LabelStmt:
		panic(&lua.CompileError{Line: stmt.Line(), Message: "Lua 5.1 has no goto"})
	}
	return stmt
}

// loop walks a loop's body. A break closes upvalues only if the body's own
// block has one, not a block inside it. So a body that needs it starts
// with "local (loop); if false then return function() return (loop) end end".
func (sc *scope) loop(n int, body *[]ast.Stmt, until ...ast.Expr) {
	if breaksPastLocal(*body, false, false) {
		s := (*body)[0]
		capture := at(s, &ast.FunctionExpr{ParList: &ast.ParList{}, Stmts: []ast.Stmt{
			at(s, &ast.ReturnStmt{Exprs: []ast.Expr{at(s, &ast.IdentExpr{Value: "(loop)"})}}),
		}})
		*body = append([]ast.Stmt{
			at(s, &ast.LocalAssignStmt{Names: []string{"(loop)"}, Exprs: []ast.Expr{at(s, &ast.FalseExpr{})}}),
			at(s, &ast.IfStmt{Condition: at(s, &ast.FalseExpr{}), Then: []ast.Stmt{
				at(s, &ast.ReturnStmt{Exprs: []ast.Expr{capture}}),
			}}),
		}, *body...)
	}
	sc.nested(n, *body, until...)
}

// breaksPastLocal reports whether body leaves its loop from an inner block that
// has a local. inner is true within such blocks.
func breaksPastLocal(body []ast.Stmt, inner, declared bool) bool {
	for _, stmt := range body {
		switch s := stmt.(type) {
		case *ast.LocalAssignStmt:
			declared = declared || inner
		case *ast.BreakStmt:
			return declared
		case *ast.DoBlockStmt:
			if breaksPastLocal(s.Stmts, true, declared) {
				return true
			}
		case *ast.IfStmt:
			if breaksPastLocal(s.Then, true, declared) || breaksPastLocal(s.Else, true, declared) {
				return true
			}
		}
	}
	return false
}

func (sc *scope) function(fn *ast.FunctionExpr, name string, self int) {
	inner := &scope{name: name, nesting: sc.nesting}
	sc.functions = append(sc.functions, inner)
	inner.declare(self + len(fn.ParList.Names))
	if fn.ParList.HasVargs && lua.CompatVarArg {
		inner.declare(1) // arg
	}
	inner.block(fn.Stmts)
	sc.line = max(sc.line, fn.LastLine())
}

func (sc *scope) exprs(list ...ast.Expr) {
	for _, expr := range list {
		if expr == nil {
			continue
		}
		sc.enter(expr)
		switch e := expr.(type) {
		case *ast.NumberExpr:
			// The compiler would read 010 as octal.
			if len(e.Value) > 1 && e.Value[0] == '0' && strings.Trim(e.Value, "0123456789") == "" {
				e.Value += ".0"
			}
		case *ast.FunctionExpr:
			sc.function(e, "", 0)
		case *ast.TableExpr:
			for _, field := range e.Fields {
				if field.Key != nil {
					setSingle(field.Value, true) // or a last one is also stored as an item
				}
				sc.exprs(field.Key, field.Value)
			}
		case *ast.FuncCallExpr:
			sc.exprs(e.Func, e.Receiver)
			sc.exprs(e.Args...)
		case *ast.AttrGetExpr:
			sc.exprs(e.Object, e.Key)
		case *ast.LogicalOpExpr:
			sc.exprs(e.Lhs, e.Rhs)
		case *ast.RelationalOpExpr:
			sc.exprs(e.Lhs, e.Rhs)
		case *ast.StringConcatOpExpr:
			sc.exprs(e.Lhs, e.Rhs)
		case *ast.ArithmeticOpExpr:
			sc.exprs(e.Lhs, e.Rhs)
		case *ast.UnaryMinusOpExpr:
			sc.exprs(e.Expr)
		case *ast.UnaryNotOpExpr:
			sc.exprs(e.Expr)
		case *ast.UnaryLenOpExpr:
			sc.exprs(e.Expr)
		}
		sc.nesting--
	}
}

// valuePrefix starts the name of a temporary that holds a value to be assigned.
const valuePrefix = "(value "

// throughTemporaries rewrites an assignment that would store into a variable
// before it has read all that it needs. It returns nil for a safe one.
func throughTemporaries(s *ast.AssignStmt) ast.Stmt {
	if len(s.Lhs) == 1 && len(s.Rhs) == 1 {
		_, variable := s.Lhs[0].(*ast.IdentExpr)
		_, logical := s.Rhs[0].(*ast.LogicalOpExpr)
		if setSingle(s.Rhs[0], false); !variable || !logical {
			return nil
		}
	}
	places, values := at(s, &ast.LocalAssignStmt{}), at(s, &ast.LocalAssignStmt{Exprs: s.Rhs})
	hold := func(expr ast.Expr) ast.Expr {
		if _, constant := expr.(ast.ConstExpr); constant {
			return expr
		}
		name := fmt.Sprintf("(place %d)", len(places.Names))
		places.Names, places.Exprs = append(places.Names, name), append(places.Exprs, expr)
		return at(s, &ast.IdentExpr{Value: name})
	}
	stores := make([]ast.Stmt, len(s.Lhs))
	for i, target := range s.Lhs {
		if field, ok := target.(*ast.AttrGetExpr); ok {
			field.Object, field.Key = hold(field.Object), hold(field.Key)
		}
		name := fmt.Sprintf("%s%d)", valuePrefix, i)
		values.Names = append(values.Names, name)
		stores[len(stores)-1-i] = at(s, &ast.AssignStmt{
			Lhs: []ast.Expr{target}, Rhs: []ast.Expr{at(s, &ast.IdentExpr{Value: name})},
		})
	}
	return at(s, &ast.DoBlockStmt{Stmts: append([]ast.Stmt{places, values}, stores...)})
}

// withThreeValues rewrites "for k in next, t", whose missing values would be
// whatever their registers held. It returns nil for a safe loop.
func withThreeValues(s *ast.GenericForStmt) ast.Stmt {
	names := []string{"(next)", "(state)", "(control)"}
	switch first := s.Exprs[0].(type) {
	case *ast.FuncCallExpr:
		if len(s.Exprs) == 1 && !first.AdjustRet {
			return nil
		}
	case *ast.IdentExpr:
		if first.Value == names[0] {
			return nil
		}
	}
	values := at(s, &ast.LocalAssignStmt{Names: names, Exprs: s.Exprs})
	s.Exprs = nil
	for _, name := range names {
		s.Exprs = append(s.Exprs, at(s, &ast.IdentExpr{Value: name}))
	}
	return at(s, &ast.DoBlockStmt{Stmts: []ast.Stmt{values, s}})
}

// setSingle puts a call or "..." in parentheses, or takes it out of them.
func setSingle(expr ast.Expr, single bool) {
	switch e := expr.(type) {
	case *ast.FuncCallExpr:
		e.AdjustRet = single
	case *ast.Comma3Expr:
		e.AdjustRet = single
	}
}

// at gives a new node the line of an old one.
func at[N ast.PositionHolder](old ast.PositionHolder, node N) N {
	node.SetLine(old.Line())
	node.SetLastLine(old.Line())
	return node
}

func dotted(name ast.Expr) string {
	switch e := name.(type) {
	case *ast.IdentExpr:
		return e.Value
	case *ast.StringExpr:
		return e.Value
	case *ast.AttrGetExpr:
		return dotted(e.Object) + "." + dotted(e.Key)
	}
	return "?"
}
