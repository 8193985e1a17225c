package script

import (
	_ "embed"
	"fmt"
	"io"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/marrow/marrow/internal/call"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/script/internal/lua"
)

//go:embed library.d.lua
var libraryAnnotations string

// WriteAnnotations describes to the Lua language server (LuaLS) the built-in
// functions, the globals given to [VM.Set], and every enum and class. Write it
// to a file such as marrow.d.lua among the scripts, which [VM.Load] skips.
func (vm *VM) WriteAnnotations(w io.Writer) error {
	if vm.closed() {
		return errClosed
	}
	a := annotator{seen: map[*core.Type]bool{}}
	a.WriteString(libraryAnnotations)
	for _, e := range core.Enums() {
		members := e.Names()
		for i, name := range members {
			members[i] = strconv.Quote(name)
		}
		fmt.Fprintf(&a, "\n---@alias %s %s\n", typeName(e.Name), strings.Join(append(members, "integer"), "|"))
	}
	for _, c := range handle.PublicHeap(vm.heap).Classes() {
		a.class(handle.Class(c))
	}
	for _, name := range slices.Sorted(maps.Keys(vm.globalTypes)) {
		described := a.describe(vm.globalTypes[name])
		if o := proxy[*object](vm.state.Globals.Get(lua.String(name))); o != nil {
			described = typeName(o.class.String())
		}
		if luaName.MatchString(name) {
			fmt.Fprintf(&a, "\n---@type %s\n_G.%s = nil\n", described, name)
		}
	}
	for i := 0; i < len(a.structs); i++ { // the list grows meanwhile
		fmt.Fprintf(&a, "\n---@class %s\n", typeName(a.structs[i].String()))
		a.fields(a.structs[i].Props)
	}
	_, err := io.WriteString(w, a.String())
	return err
}

var (
	luaName    = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	oddInNames = regexp.MustCompile(`[^\pL\pN_.]`)
)

func typeName(name string) string { return oddInNames.ReplaceAllString(name, "_") }

type annotator struct {
	strings.Builder
	structs []*core.Type
	seen    map[*core.Type]bool // the structs listed, and the types being described
}

func (a *annotator) class(c *core.Class) {
	name, inherited := typeName(c.Name), 0
	if fmt.Fprintf(a, "\n---@class %s", name); c.Super != nil {
		inherited = len(c.Super.Props)
		a.WriteString(": " + typeName(c.Super.Name))
	}
	a.WriteString("\n")
	if c.Super == nil {
		a.WriteString("---@field Super any # of a class, which is annotated as its objects are\n")
	}
	a.fields(c.Props[inherited:])
	for _, function := range slices.Sorted(maps.Keys(c.Functions)) {
		if f := call.Find(c, function); f.Owner == c && identifier.MatchString(function) {
			fmt.Fprintf(a, "---@field %s %s\n", function, a.function(f.Signature, "self: "+name))
		}
	}
}

func (a *annotator) fields(props []*core.Field) {
	for _, f := range props {
		fmt.Fprintf(a, "---@field %s %s", f.Name, a.describe(f.Type))
		if f.Flags&core.ReadOnly != 0 {
			a.WriteString(" # readonly")
		} else if f.Flags&core.Ranged != 0 {
			fmt.Fprintf(a, " # from %v to %v", f.Min, f.Max)
		}
		a.WriteString("\n")
	}
}

func (a *annotator) function(s *call.Signature, params ...string) string {
	if s == nil {
		return "fun(" + params[0] + ", ...): any"
	}
	for i, t := range s.In {
		if s.Variadic && i == len(s.In)-1 {
			params = append(params, "...: "+a.describe(t.Elem))
		} else {
			params = append(params, fmt.Sprintf("arg%d: %s", i+1, a.describe(t)))
		}
	}
	described, separator := "fun("+strings.Join(params, ", ")+")", ": "
	for _, t := range s.Out {
		described, separator = described+separator+a.describe(t), ", "
	}
	return described
}

func (a *annotator) describe(t *core.Type) string {
	switch {
	case t.Enum() != nil:
		return typeName(t.Enum().Name)
	case isText(t) || t.Kind == core.String || t.Kind == core.SoftRef:
		return "string"
	case t.Kind == core.Struct:
		if !a.seen[t] {
			a.seen[t], a.structs = true, append(a.structs, t)
		}
		return typeName(t.String())
	case a.seen[t]:
		return "any" // a type that contains itself
	}
	a.seen[t] = true
	defer delete(a.seen, t)
	switch t.Kind {
	case core.Bool:
		return "boolean"
	case core.Int, core.Uint:
		return "integer"
	case core.Float:
		return "number"
	case core.Array, core.Slice:
		return a.describe(t.Elem) + "[]"
	case core.Map:
		return "table<" + a.describe(t.Key) + ", " + a.describe(t.Elem) + ">"
	case core.Pointer:
		return a.describe(t.Elem)
	case core.ClassRef:
		return "marrow.Class"
	case core.EventList:
		return "marrow.Event<" + a.describe(t.Elem) + ">"
	case core.Object, core.WeakRef:
		if c := t.Class(); c != nil {
			return typeName(c.Name)
		}
	}
	if t.Go.Kind() == reflect.Func {
		return a.function(call.SignatureOf(t.Go, 0))
	}
	return "any"
}
