// Package mirror shows the types of a program's source as package reflect would
// show them at run time, so that the core's own rules can judge them.
package mirror

import (
	"go/types"
	"iter"
	"reflect"
	"strings"
	"sync"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/marrow/marrow/internal/core"
)

// A Mirror gives the same type each time for identical ones.
type Mirror struct{ made typeutil.Map }

// Describe returns the core's description of t.
func (m *Mirror) Describe(t types.Type) *core.Type { return core.TypeOf(m.of(t)) }

// actual holds the types that the core knows by identity.
var actual = func() map[string]reflect.Type {
	byName := map[string]reflect.Type{}
	for _, t := range []reflect.Type{
		reflect.TypeFor[core.Header](), reflect.TypeFor[core.Heap](), reflect.TypeFor[core.Class](), reflect.TypeFor[core.Type](),
		reflect.TypeFor[core.Field](), reflect.TypeFor[core.Enum](), reflect.TypeFor[core.Weak](), reflect.TypeFor[core.Soft](), reflect.TypeFor[core.Event](),
		reflect.TypeFor[sync.Mutex](), reflect.TypeFor[sync.RWMutex](), reflect.TypeFor[sync.Cond](), reflect.TypeFor[sync.Locker](),
	} {
		byName[t.PkgPath()+"."+t.Name()] = t
	}
	return byName
}()

func (m *Mirror) of(t types.Type) reflect.Type {
	t = types.Unalias(t)
	if known := m.made.At(t); known != nil {
		return known.(reflect.Type)
	}
	made := actual[types.TypeString(t, nil)]
	if made == nil {
		made = &sourceType{mirror: m, source: t}
	}
	m.made.Set(t, made)
	return made
}

// sourceType has only the methods that describing a type calls.
type sourceType struct {
	reflect.Type // nil
	mirror       *Mirror
	source       types.Type
}

var _ core.SourceType = (*sourceType)(nil)

var basicKinds = map[types.BasicKind]reflect.Kind{
	types.Bool: reflect.Bool, types.String: reflect.String, types.Uintptr: reflect.Uintptr,
	types.Int: reflect.Int, types.Int8: reflect.Int8, types.Int16: reflect.Int16, types.Int32: reflect.Int32, types.Int64: reflect.Int64,
	types.Uint: reflect.Uint, types.Uint8: reflect.Uint8, types.Uint16: reflect.Uint16, types.Uint32: reflect.Uint32, types.Uint64: reflect.Uint64,
	types.Float32: reflect.Float32, types.Float64: reflect.Float64, types.Complex64: reflect.Complex64, types.Complex128: reflect.Complex128,
	types.UnsafePointer: reflect.UnsafePointer,
}

func (t *sourceType) Kind() reflect.Kind {
	switch u := t.source.Underlying().(type) {
	case *types.Basic:
		return basicKinds[u.Kind()]
	case *types.Array:
		return reflect.Array
	case *types.Slice:
		return reflect.Slice
	case *types.Map:
		return reflect.Map
	case *types.Pointer:
		return reflect.Pointer
	case *types.Struct:
		return reflect.Struct
	case *types.Chan:
		return reflect.Chan
	case *types.Signature:
		return reflect.Func
	}
	return reflect.Interface
}

// Size tells only whether there is anything to store.
func (t *sourceType) Size() uintptr {
	switch t.Kind() {
	case reflect.Array:
		return uintptr(min(t.Len(), 1)) * t.Elem().Size()
	case reflect.Struct:
		var size uintptr
		for f := range t.Fields() {
			size = max(size, f.Type.Size())
		}
		return size
	}
	return 1
}

func (t *sourceType) Elem() reflect.Type {
	return t.mirror.of(t.source.Underlying().(interface{ Elem() types.Type }).Elem())
}

func (t *sourceType) Key() reflect.Type     { return t.mirror.of(t.source.Underlying().(*types.Map).Key()) }
func (t *sourceType) Len() int              { return int(t.source.Underlying().(*types.Array).Len()) }
func (t *sourceType) NumField() int         { return t.source.Underlying().(*types.Struct).NumFields() }
func (t *sourceType) NumMethod() int        { return types.NewMethodSet(t.source).Len() }
func (t *sourceType) Pointer() reflect.Type { return t.mirror.of(types.NewPointer(t.source)) }
func (t *sourceType) String() string        { return Spell(t.source) }

func (t *sourceType) Field(i int) reflect.StructField {
	fields := t.source.Underlying().(*types.Struct)
	f := Field(fields.Field(i), fields.Tag(i))
	f.Type, f.Index = t.mirror.of(fields.Field(i).Type()), []int{i}
	return f
}

// Field describes a field, but for its type.
func Field(v *types.Var, tag string) reflect.StructField {
	f := reflect.StructField{Name: v.Name(), Tag: reflect.StructTag(tag), Anonymous: v.Embedded()}
	if !v.Exported() {
		f.PkgPath = v.Pkg().Path()
	}
	return f
}

func (t *sourceType) Fields() iter.Seq[reflect.StructField] {
	return func(yield func(reflect.StructField) bool) {
		for i := 0; i < t.NumField() && yield(t.Field(i)); i++ {
		}
	}
}

func (t *sourceType) Name() string {
	if named, is := t.source.(*types.Named); is && named.Obj().Pkg() != nil {
		return strings.TrimPrefix(t.String(), named.Obj().Pkg().Name()+".")
	}
	return ""
}

func (t *sourceType) PkgPath() string {
	if named, is := t.source.(*types.Named); is && named.Obj().Pkg() != nil {
		return named.Obj().Pkg().Path()
	}
	return ""
}

func (t *sourceType) method(name string) *types.Selection {
	return types.NewMethodSet(t.source).Lookup(nil, name)
}

func (t *sourceType) Declares(name string) bool {
	method := t.method(name)
	return method != nil && len(method.Index()) == 1
}

func (t *sourceType) MethodByName(name string) (reflect.Method, bool) {
	method := t.method(name)
	if method == nil {
		return reflect.Method{}, false
	}
	signature := method.Obj().(*types.Func).Signature()
	params := []*types.Var{types.NewParam(0, nil, "", t.source)}
	for param := range signature.Params().Variables() {
		params = append(params, param)
	}
	withReceiver := types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), signature.Results(), signature.Variadic())
	return reflect.Method{Name: name, Type: t.mirror.of(withReceiver)}, true
}

func (t *sourceType) In(i int) reflect.Type {
	return t.mirror.of(t.source.(*types.Signature).Params().At(i).Type())
}

// Implements compares signatures as text, which serves for the marshalers.
func (t *sourceType) Implements(wanted reflect.Type) bool {
	for want := range wanted.Methods() {
		method := t.method(want.Name)
		if method == nil || Spell(method.Obj().Type()) != want.Type.String() {
			return false
		}
	}
	return true
}

// Spell writes a type as package reflect does: with no names of parameters, and no aliases.
func Spell(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return types.Typ[t.Kind()].Name()
	case *types.Pointer:
		return "*" + Spell(t.Elem())
	case *types.Slice:
		return "[]" + Spell(t.Elem())
	case *types.Signature:
		results := spellList(t.Results())
		if t.Results().Len() > 1 {
			results = "(" + results + ")"
		}
		return strings.TrimSpace("func(" + spellList(t.Params()) + ") " + results)
	default:
		return types.TypeString(t, (*types.Package).Name)
	}
}

func spellList(list *types.Tuple) string {
	var parts []string
	for v := range list.Variables() {
		parts = append(parts, Spell(v.Type()))
	}
	return strings.Join(parts, ", ")
}
