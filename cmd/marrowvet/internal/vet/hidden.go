package vet

import (
	"go/ast"
	"go/types"
	"reflect"
	"regexp"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/marrow/marrow/internal/core"
)

// This file finds objects in places that the collector does not trace, by the
// collector's own rule: core.Reach. A field whose type shows them is reported
// itself. One that holds any value is reported where an object is put in.

// A place is a type as a class's field reaches it.
type place struct {
	source  types.Type
	reach   core.Reach
	channel bool // it is inside one
}

func (p place) isHidden() bool { return p.channel || !p.reach.IsTraced() }

func (p place) advice() string {
	if p.channel {
		return "in a channel, where the collector can't see it; report it from AddReferences, or hold it in a traced field too"
	}
	return "behind a mutex or in another module's type, where the collector does not look; tag the field `uprop:\"traced\"`, or report it from AddReferences"
}

// field returns the place of a struct's field. There is none if a tag says not to look there.
func (c *checker) field(p place, i int) (inner place, found bool) {
	fields, holder := p.source.Underlying().(*types.Struct), c.mirror.Describe(p.source)
	f := core.NewField(fields.Field(i).Name(), c.mirror.Describe(fields.Field(i).Type()), reflect.StructTag(fields.Tag(i)).Get("uprop"))
	if !fields.Field(i).Exported() && !fields.Field(i).Embedded() {
		f.Flags |= core.Hidden
	}
	return place{fields.Field(i).Type(), p.reach.Of(holder).Field(holder, f), p.channel}, f.Flags&(core.Untraced|core.Shared) == 0
}

// inside lists the places directly within p.
func (c *checker) inside(p place) (places []place) {
	t := c.mirror.Describe(p.source)
	if named, is := types.Unalias(p.source).(*types.Named); is && named.Obj().Pkg() != nil && isMarrows(named.Obj().Pkg()) {
		return nil
	}
	r := p.reach.Of(t)
	switch u := p.source.Underlying().(type) {
	case *types.Struct:
		for i := range u.NumFields() {
			if inner, found := c.field(p, i); found {
				places = append(places, inner)
			}
		}
	case *types.Chan:
		places = append(places, place{u.Elem(), r, true})
	case *types.Map:
		places = append(places, place{u.Key(), r, p.channel}, place{u.Elem(), r, p.channel})
	case interface{ Elem() types.Type }:
		places = append(places, place{u.Elem(), r.Behind(t), p.channel})
	}
	return places
}

func isReference(t types.Type) bool {
	if types.IsInterface(t) {
		return methodOf(t, "UObject") != nil
	}
	_, isPointer := t.Underlying().(*types.Pointer)
	return isPointer && isClass(pointee(t))
}

// findReference returns a place within p that holds an object, and that is hidden or not.
func (c *checker) findReference(p place, hidden bool, seen map[place]bool) (at place, found bool) {
	if isReference(p.source) {
		return p, p.isHidden() == hidden
	}
	if seen[p] || isGeneric(p.source) {
		return p, false
	}
	seen[p] = true
	for _, inner := range c.inside(p) {
		if at, found := c.findReference(inner, hidden, seen); found {
			return at, true
		}
	}
	return p, false
}

func hasAddReferences(class types.Type) bool { return methodOf(class, "AddReferences") != nil }

func (c *checker) checkHiddenFields() {
	for spec := range each[*ast.TypeSpec](c) {
		class := c.TypesInfo.Defs[spec.Name].Type()
		if _, isStruct := spec.Type.(*ast.StructType); !isStruct || !isClass(class) || isGeneric(class) || hasAddReferences(class) {
			continue
		}
		fields := class.Underlying().(*types.Struct)
		for i := 1; i < fields.NumFields(); i++ {
			p, looks := c.field(place{source: class, reach: core.ReachSaved}, i)
			if at, found := c.findReference(p, true, map[place]bool{}); looks && found {
				c.report(fields.Field(i).Pos(), fix{}, "%s.%s holds a %s %s", spec.Name, fields.Field(i).Name(), c.spell(at.source), at.advice())
			}
		}
	}
}

var storingMethod = regexp.MustCompile(`^(Push|Insert|Store|LoadOrStore|Swap|CompareAndSwap|Put|Add|Set|Enqueue|Append)`)

func (c *checker) checkHiddenStores() {
	for cursor := range c.root.Preorder((*ast.CallExpr)(nil), (*ast.AssignStmt)(nil), (*ast.SendStmt)(nil)) {
		switch node := cursor.Node().(type) {
		case *ast.SendStmt:
			c.checkStore(node.Chan, node.Value)
		case *ast.AssignStmt:
			for i := range min(len(node.Lhs), len(node.Rhs)) {
				values := []ast.Expr{node.Rhs[i]}
				if c.isBuiltin(node.Rhs[i], "append") {
					values = slices.Clone(node.Rhs[i].(*ast.CallExpr).Args[1:])
				}
				if index, is := node.Lhs[i].(*ast.IndexExpr); is {
					values = append(values, index.Index)
				}
				c.checkContext(node.Lhs[i], node.Rhs[i])
				if p, _, found := c.locate(node.Lhs[i]); found && p.isHidden() {
					c.checkStore(node.Lhs[i], values...)
				}
			}
		case *ast.CallExpr:
			if method, is := node.Fun.(*ast.SelectorExpr); is && storingMethod.MatchString(method.Sel.Name) {
				c.checkStore(method.X, node.Args...)
			}
		}
	}
}

// checkStore reports an object among the values, if all that the container can hold is hidden.
func (c *checker) checkStore(container ast.Expr, values ...ast.Expr) {
	p, class, found := c.locate(container)
	if !found || hasAddReferences(class) || isReference(p.source) {
		return
	}
	if _, reportedAtField := c.findReference(p, true, map[place]bool{}); reportedAtField {
		return
	}
	// A pointer or a channel is traced itself, and what counts is its inside.
	if inner := c.inside(p); len(inner) == 1 {
		p = inner[0]
	}
	p.reach = p.reach.Of(c.mirror.Describe(p.source))
	if at := slices.IndexFunc(values, c.holdsObject); at >= 0 && p.isHidden() {
		advice := p.advice()
		if name := pointee(p.source).String(); name == "sync.Map" || name == "sync.Pool" {
			advice = "in a " + name + ", where the collector can't see it; report it from AddReferences, or hold it in a traced field too"
		}
		c.report(values[at].Pos(), fix{}, "%s puts an object %s", types.ExprString(container), advice)
	}
}

func (c *checker) holdsObject(value ast.Expr) bool {
	_, found := c.findReference(place{source: c.TypesInfo.TypeOf(value), reach: core.ReachSaved}, false, map[place]bool{})
	return found
}

// checkContext reports an object that a field is to hold by way of context.WithValue.
func (c *checker) checkContext(field, value ast.Expr) {
	call, _ := value.(*ast.CallExpr)
	if call == nil || len(call.Args) != 3 {
		return
	}
	fn := typeutil.StaticCallee(c.TypesInfo, call)
	if fn == nil || fn.FullName() != "context.WithValue" || !c.holdsObject(call.Args[2]) {
		return
	}
	if p, class, found := c.locate(field); found && p.reach != core.ReachTraced && !hasAddReferences(class) {
		c.report(call.Args[2].Pos(), fix{}, "%s puts an object %s", types.ExprString(field), p.advice())
	}
}

// locate returns the place that an expression names within an object, and that object's class.
func (c *checker) locate(e ast.Expr) (p place, class types.Type, found bool) {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		p, class, found = c.locate(e.X)
		if !found || len(c.inside(p)) == 0 {
			return p, class, false
		}
		inner := c.inside(p)
		p = inner[len(inner)-1] // a map's value comes after its key
	case *ast.SelectorExpr:
		selection := c.TypesInfo.Selections[e]
		if selection == nil || selection.Kind() != types.FieldVal || isGeneric(selection.Recv()) {
			break
		}
		class = pointee(selection.Recv())
		if isClass(class) {
			p, found = place{source: class, reach: core.ReachSaved}, true
		} else {
			p, class, found = c.locate(e.X)
		}
		for _, i := range selection.Index() {
			if found {
				p, found = c.member(p, i)
			}
		}
	}
	return p, class, found
}

// member is field, through a pointer if p is one.
func (c *checker) member(p place, i int) (inner place, found bool) {
	if t := c.mirror.Describe(p.source); t.Kind == core.Object {
		p = place{source: pointee(p.source), reach: core.ReachSaved}
	} else if t.Kind == core.Pointer {
		p = place{pointee(p.source), p.reach.Behind(t), p.channel}
	}
	if _, isStruct := p.source.Underlying().(*types.Struct); !isStruct {
		return p, false
	}
	return c.field(p, i)
}
