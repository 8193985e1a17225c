package vet

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/marrow/marrow/cmd/marrowvet/internal/mirror"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/text"
)

// checkHooks reports hooks that forget their parents', and methods that were meant to be hooks.
// A hook with a wrong signature is a mistake in the declaration, which checkRegistrations reports.
func (c *checker) checkHooks() {
	bodies := map[types.Object]*ast.BlockStmt{}
	for decl := range each[*ast.FuncDecl](c) {
		bodies[c.TypesInfo.Defs[decl.Name]] = decl.Body
	}
	// Names are compared, since a call through an interface names no class's method.
	called := map[string]bool{}
	for _, obj := range c.TypesInfo.Uses {
		if _, isFunc := obj.(*types.Func); isFunc {
			called[obj.Name()] = true
		}
	}
	for decl := range each[*ast.FuncDecl](c) {
		method, _ := c.TypesInfo.Defs[decl.Name].(*types.Func)
		switch {
		case method == nil || decl.Recv == nil || decl.Body == nil:
		case core.IsHook(method.Name()):
			c.checkCallsParent(decl, method, bodies)
		case !called[method.Name()]:
			c.checkNearHook(decl, method)
		}
	}
}

func receiverOf(method *types.Func) types.Type { return pointee(method.Signature().Recv().Type()) }

func (c *checker) checkCallsParent(decl *ast.FuncDecl, hook *types.Func, bodies map[types.Object]*ast.BlockStmt) {
	class := receiverOf(hook)
	structs := chain(class)
	if len(structs) < 2 {
		return
	}
	parents := methodOf(structs[1], hook.Name())
	if parents == nil || !types.Identical(parents.Type(), hook.Type()) || c.mentions(decl.Body, parents.Origin(), bodies, map[types.Object]bool{}) {
		return
	}
	parent := class.Underlying().(*types.Struct).Field(0).Name()
	mend := callParent(decl, parent, hook)
	if wrong := c.findHookCall(decl.Body, hook); wrong != nil {
		mend = redirectToParent(wrong, parent, hook)
	}
	c.report(decl.Name.Pos(), mend, "%s of %s never calls its parent's, which is then skipped; call %s.%[1]s in it",
		hook.Name(), c.spell(class), parent)
}

func origin(obj types.Object) types.Object {
	if fn, is := obj.(*types.Func); is {
		return fn.Origin()
	}
	return obj
}

// mentions reports whether a body names a method, itself or through the package's other functions.
func (c *checker) mentions(body *ast.BlockStmt, method types.Object, bodies map[types.Object]*ast.BlockStmt, seen map[types.Object]bool) bool {
	onOthers := map[*ast.Ident]bool{}
	for node := range ast.Preorder(body) {
		if selector, is := node.(*ast.SelectorExpr); is && c.passesNamedField(selector.X) {
			onOthers[selector.Sel] = true
		}
		name, _ := node.(*ast.Ident)
		obj := origin(c.TypesInfo.Uses[name])
		if obj == method && !onOthers[name] {
			return true
		}
		if bodies[obj] != nil && !seen[obj] {
			seen[obj] = true
			if c.mentions(bodies[obj], method, bodies, seen) {
				return true
			}
		}
	}
	return false
}

// passesNamedField reports whether e goes through a field that is not embedded, as p.Target.Actor does.
func (c *checker) passesNamedField(e ast.Expr) bool {
	selector, _ := e.(*ast.SelectorExpr)
	if selector == nil {
		return false
	}
	field, _ := c.TypesInfo.Uses[selector.Sel].(*types.Var)
	return field != nil && !field.Embedded() || c.passesNamedField(selector.X)
}

// findHookCall returns where a hook that skips its parent's calls an older ancestor's, or itself.
func (c *checker) findHookCall(body *ast.BlockStmt, hook *types.Func) *ast.SelectorExpr {
	for node := range ast.Preorder(body) {
		if selector, is := node.(*ast.SelectorExpr); is && selector.Sel.Name == hook.Name() && !c.passesNamedField(selector.X) {
			return selector
		}
	}
	return nil
}

// redirectToParent changes that call, since with a second one the ancestor's hook would run twice.
// There is no fix unless the call is on the receiver.
func redirectToParent(call *ast.SelectorExpr, parent string, hook *types.Func) fix {
	receiver := hook.Signature().Recv().Name()
	if first, _, _ := strings.Cut(types.ExprString(call.X), "."); first != receiver {
		return fix{}
	}
	return fix{"Call the parent's hook instead", call.X.Pos(), call.X.End(), receiver + "." + parent}
}

// callParent puts the parent's hook first. There is no fix if the receiver or a parameter has no name.
func callParent(decl *ast.FuncDecl, parent string, method *types.Func) fix {
	names := []string{method.Signature().Recv().Name()}
	for param := range method.Signature().Params().Variables() {
		names = append(names, param.Name())
	}
	if slices.Contains(names, "") || slices.Contains(names, "_") {
		return fix{}
	}
	call := fmt.Sprintf("%s.%s.%s(%s)", names[0], parent, method.Name(), strings.Join(names[1:], ", "))
	switch method.Name() {
	case "PostLoad":
		call = "if err := " + call + "; err != nil {\nreturn err\n}"
	case "ReadyForFinishDestroy":
		call = "if !" + call + " {\nreturn false\n}"
	}
	at := decl.Body.Rbrace
	if len(decl.Body.List) > 0 {
		at = decl.Body.List[0].Pos()
	}
	return fix{"Call the parent's hook first", at, at, call + "\n"}
}

// checkNearHook looks at a method that nothing in its package calls.
func (c *checker) checkNearHook(decl *ast.FuncDecl, method *types.Func) {
	receiver := receiverOf(method)
	if !isClass(receiver) && !takesArchive(method) {
		return
	}
	for _, hook := range core.HookMethods {
		if !isNearly(method.Name(), hook.Name) || hasOtherPurpose(method, hook) || declares(receiver, hook.Name) {
			continue
		}
		var rename fix
		if mirror.Spell(method.Type()) == "func"+hook.Signature {
			rename = fix{"Rename it to " + hook.Name, decl.Name.Pos(), decl.Name.End(), hook.Name}
		}
		c.report(decl.Name.Pos(), rename, "%s is no hook, so Marrow never calls it; did you mean %s%s?", method.Name(), hook.Name, hook.Signature)
	}
}

func isNearly(name, hook string) bool {
	allowed := 1
	if len(hook) >= 12 {
		allowed = 2
	}
	// Unreal has IsReadyForFinishDestroy, PostInitProperties and AddReferencedObjects.
	otherForms := []string{"On" + hook, "Is" + hook, hook + "ed", hook + "ialize", hook + "Properties", strings.TrimSuffix(hook, "s") + "dObjects"}
	return text.Slips(name, hook) <= allowed || slices.Contains(otherForms, name)
}

// hasOtherPurpose reports whether a method takes or gives what the hook does not,
// as a getter Serializer or an AddReference(*Pawn) does. Other packages may call it.
func hasOtherPurpose(method *types.Func, hook core.Method) bool {
	for _, list := range []*types.Tuple{method.Signature().Params(), method.Signature().Results()} {
		for v := range list.Variables() {
			spelt := mirror.Spell(v.Type())
			if spelt != "error" && !strings.Contains(hook.Signature, spelt) {
				return true
			}
		}
	}
	return false
}

// takesArchive tells a plain struct's Serialize, the one hook that it may have.
func takesArchive(method *types.Func) bool {
	params := method.Signature().Params()
	return params.Len() == 1 && mirror.Spell(params.At(0).Type()) == "*serialize.Archive"
}

func declares(t types.Type, method string) bool {
	found, index, _ := types.LookupFieldOrMethod(t, true, nil, method)
	return found != nil && len(index) == 1
}
