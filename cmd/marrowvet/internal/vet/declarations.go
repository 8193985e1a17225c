package vet

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/marrow/marrow/cmd/marrowvet/internal/mirror"
	"github.com/marrow/marrow/internal/core"
)

// checkTags reports each mistaken uprop tag, in classes and in plain structs.
func (c *checker) checkTags() {
	for node := range each[*ast.StructType](c) {
		fields, i := c.TypesInfo.TypeOf(node).(*types.Struct), 0
		for _, declared := range node.Fields.List {
			if mistake := core.TagMistake(mirror.Field(fields.Field(i), fields.Tag(i))); mistake != "" && !isUnexportedEmbedded(fields.Field(i)) {
				c.mistakes = append(c.mistakes, mistake)
				c.report(declared.Tag.Pos(), respellFlag(declared.Tag, mistake), "field %s: %s", fields.Field(i).Name(), mistake)
			}
			i += max(len(declared.Names), 1)
		}
	}
}

// The flags of such a field apply to the fields inside it.
func isUnexportedEmbedded(f *types.Var) bool { return f.Embedded() && !f.Exported() }

var misspeltFlag = regexp.MustCompile(`^unknown uprop flag "(\w+).*did you mean (\w+)=?\?$`)

func respellFlag(tag *ast.BasicLit, mistake string) fix {
	found := misspeltFlag.FindStringSubmatch(mistake)
	start := strings.Index(tag.Value, "uprop:")
	if found == nil || !strings.Contains(tag.Value[start:], found[1]) {
		return fix{}
	}
	at := tag.Pos() + token.Pos(start+strings.Index(tag.Value[start:], found[1]))
	return fix{"Write " + found[2], at, at + token.Pos(len(found[1])), found[2]}
}

// checkClass reports what a call of uclass.Register would panic at.
func (c *checker) checkClass(call *ast.CallExpr, t types.Type) {
	if name := c.TypesInfo.Types[call.Args[0]].Value; name != nil {
		c.checkName(call.Args[0].Pos(), constant.StringVal(name), t)
	}
	if !c.checkDeclaration(call.Pos(), t) {
		return
	}
	if structs, super := chain(t), c.classIn(call.Args[1]); len(structs) > 1 && super != "" && super != keyOf(structs[1]) {
		c.report(call.Args[1].Pos(), fix{}, "%s: this is not the class of %s, which it embeds; pass that one's class", c.spell(t), c.spell(structs[1]))
	}
	for _, option := range call.Args[2:] {
		c.checkOption(option, t)
	}
}

func (c *checker) checkName(pos token.Pos, name string, t types.Type) {
	c.reportMistake(pos, t, core.CheckTypeName(name))
	if other := c.registry.Names[name]; other != "" && other != keyOf(t) {
		c.report(pos, fix{}, "%s: the name is taken by %s; choose another", c.spell(t), path.Base(other))
		return
	}
	c.registry.Names[name] = keyOf(t)
}

// checkDeclaration reports a mistake in the struct t, which is registered at pos.
func (c *checker) checkDeclaration(pos token.Pos, t types.Type) (isSound bool) {
	err := core.CheckClass(c.mirror.Describe(t))
	if err != nil {
		c.reportMistake(c.placeOf(err, t, pos), t, err)
	}
	return err == nil
}

func (c *checker) checkOption(option ast.Expr, t types.Type) {
	call, _ := ast.Unparen(option).(*ast.CallExpr)
	if call == nil {
		return
	}
	switch c.callee(call) {
	case "uclass.Defaults":
		if given := c.typeArgument(call); !isGeneric(given) && !derives(t, given) {
			c.report(call.Pos(), fix{}, "%s: Defaults takes a *%s; make it a func(*%[1]s)", c.spell(t), c.spell(given))
		}
	case "uclass.Functions":
		for _, argument := range call.Args {
			if name := c.TypesInfo.Types[argument].Value; name != nil && methodOf(t, constant.StringVal(name)) == nil {
				c.report(argument.Pos(), fix{}, "%s has no exported method %s; declare it, or take it out of Functions", c.spell(t), name)
			}
		}
	}
}

func (c *checker) reportMistake(pos token.Pos, t types.Type, err error) {
	if err != nil && !slices.ContainsFunc(c.mistakes, func(known string) bool { return strings.HasSuffix(err.Error(), known) }) {
		c.report(pos, fix{}, "%s: %v", c.spell(t), err)
	}
}

var namedPart = regexp.MustCompile(`^(?:the embedded field|the field|field|the hook) (\w+)`)

// placeOf returns the field or the method of t that an error begins with, if this package declares it.
func (c *checker) placeOf(err error, t types.Type, otherwise token.Pos) token.Pos {
	if name := namedPart.FindStringSubmatch(err.Error()); name != nil {
		if part, _, _ := types.LookupFieldOrMethod(t, true, c.Pkg, name[1]); part != nil && part.Pkg() == c.Pkg {
			return part.Pos()
		}
	}
	return otherwise
}
