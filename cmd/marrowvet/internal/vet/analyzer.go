// Package vet is the analyzer of marrowvet. Each kind of finding has a file.
package vet

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/marrow/marrow/cmd/marrowvet/internal/mirror"
	"github.com/marrow/marrow/internal/core"
)

// Analyzer finds mistakes in the use of Marrow.
var Analyzer = &analysis.Analyzer{
	Name:      "marrowvet",
	Doc:       "find mistakes in the use of Marrow's classes, casts, hooks and collector",
	Run:       run,
	FactTypes: []analysis.Fact{new(registry)},
}

const module = "github.com/marrow/marrow/"

// A checker looks at one package.
type checker struct {
	*analysis.Pass
	root     inspector.Cursor
	mirror   mirror.Mirror
	registry registry
	silenced map[token.Position]bool // by file and line
	mistakes []string                // in tags, already reported
}

func run(pass *analysis.Pass) (any, error) {
	c := &checker{Pass: pass, silenced: map[token.Position]bool{}}
	usesMarrow := c.importRegistries() || isPackage(pass.Pkg, "uobject")
	isTestMain := strings.HasSuffix(pass.Pkg.Path(), ".test") // go test writes that package
	if !usesMarrow || isTestMain {
		return nil, nil
	}
	c.root = inspector.New(pass.Files).Root()
	c.readSilencers()
	c.findGamePackages()
	c.checkTags()
	c.checkRegistrations()
	if !isMarrows(pass.Pkg) {
		c.checkCasts()
		c.checkHooks()
		c.checkLiterals()
		c.checkHiddenFields()
		c.checkHiddenStores()
	}
	return nil, nil
}

func (c *checker) line(pos token.Pos) token.Position {
	at := c.Fset.Position(pos)
	return token.Position{Filename: at.Filename, Line: at.Line}
}

func (c *checker) readSilencers() {
	hasCode := map[token.Position]bool{}
	for node := range c.root.Preorder((*ast.Ident)(nil), (*ast.BasicLit)(nil)) {
		hasCode[c.line(node.Node().Pos())] = true
	}
	for _, file := range c.Files {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				if !strings.HasPrefix(strings.TrimLeft(comment.Text, "/ "), "marrowvet:ignore") {
					continue
				}
				at := c.line(comment.Pos())
				if !hasCode[at] {
					at.Line = c.line(group.End()).Line + 1
				}
				c.silenced[at] = true
			}
		}
	}
}

// findGamePackages tells the core which packages it would count as the game's
// at run time: those of this module, and those that register a class.
func (c *checker) findGamePackages() {
	core.AddGamePackage(c.Pkg.Path())
	core.AddGamePackage(module + "uobject")
	for _, pkg := range c.registry.GamePackages {
		core.AddGamePackage(pkg)
	}
	seen := map[*types.Package]bool{}
	var visit func(*types.Package)
	visit = func(pkg *types.Package) {
		if seen[pkg] || c.Module == nil || !strings.HasPrefix(pkg.Path()+"/", c.Module.Path+"/") {
			return
		}
		seen[pkg] = true
		core.AddGamePackage(pkg.Path())
		for _, imported := range pkg.Imports() {
			visit(imported)
		}
	}
	visit(c.Pkg)
}

// A fix is one edit, and what it does. The zero fix is none.
type fix struct {
	message    string
	start, end token.Pos
	text       string
}

func (c *checker) report(pos token.Pos, f fix, format string, args ...any) {
	if c.silenced[c.line(pos)] {
		return
	}
	finding := analysis.Diagnostic{Pos: pos, Message: fmt.Sprintf(format, args...)}
	if f.message != "" {
		edit := analysis.TextEdit{Pos: f.start, End: f.end, NewText: []byte(f.text)}
		finding.SuggestedFixes = []analysis.SuggestedFix{{Message: f.message, TextEdits: []analysis.TextEdit{edit}}}
	}
	c.Report(finding)
}

// each yields the package's nodes of one type.
func each[N ast.Node](c *checker) func(func(N, inspector.Cursor) bool) {
	return func(yield func(N, inspector.Cursor) bool) {
		var kind N
		for cursor := range c.root.Preorder(kind) {
			if !yield(cursor.Node().(N), cursor) {
				return
			}
		}
	}
}

func isPackage(pkg *types.Package, name string) bool { return pkg != nil && pkg.Path() == module+name }

// isMarrows reports whether a package is a part of the library, and not a program that uses it.
func isMarrows(pkg *types.Package) bool {
	inside, is := strings.CutPrefix(pkg.Path(), module)
	return is && !strings.HasPrefix(inside, "examples/") && !strings.Contains(inside, "testdata/")
}

// callee returns the name of the function of Marrow's that a call calls, such as "cast.To", or "".
func (c *checker) callee(call *ast.CallExpr) string {
	fn, _ := typeutil.Callee(c.TypesInfo, call).(*types.Func)
	if fn == nil || fn.Pkg() == nil || fn.Signature().Recv() != nil || !isPackage(fn.Pkg(), fn.Pkg().Name()) {
		return ""
	}
	return fn.Pkg().Name() + "." + fn.Name()
}

// isBuiltin reports whether e is a call of the built-in function of that name.
func (c *checker) isBuiltin(e ast.Expr, name string) bool {
	call, isCall := e.(*ast.CallExpr)
	return isCall && typeutil.Callee(c.TypesInfo, call) == types.Universe.Lookup(name)
}

// typeArgument returns the first type argument of a call of a generic function.
func (c *checker) typeArgument(call *ast.CallExpr) types.Type {
	for fun := call.Fun; ; {
		switch f := fun.(type) {
		case *ast.ParenExpr:
			fun = f.X
		case *ast.IndexExpr:
			fun = f.X
		case *ast.IndexListExpr:
			fun = f.X
		case *ast.SelectorExpr:
			fun = f.Sel
		default:
			return types.Unalias(c.TypesInfo.Instances[fun.(*ast.Ident)].TypeArgs.At(0))
		}
	}
}

// spell writes a type as this package would.
func (c *checker) spell(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == c.Pkg {
			return ""
		}
		return pkg.Name()
	})
}
