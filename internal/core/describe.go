package core

import (
	"encoding"
	"reflect"
	"slices"
	"sync"

	"github.com/marrow/marrow/internal/mem"
)

var describing sync.Mutex

// TypeOf describes a Go type, and every type inside it.
func TypeOf(goType reflect.Type) *Type {
	if t := types.find(mem.Descriptor(goType)); t != nil {
		return t
	}
	describing.Lock()
	defer describing.Unlock()
	d := describer{fresh: map[reflect.Type]*Type{}}
	t := d.describe(goType)
	// Fields come last, since a struct takes in those of its parent, which may refer back to it.
	for len(d.structs) > 0 {
		next := d.structs[0]
		d.structs = d.structs[1:]
		d.fillFields(next)
	}
	for _, fresh := range d.fresh {
		types.add(fresh)
	}
	return t
}

type describer struct {
	fresh   map[reflect.Type]*Type
	structs []*Type
}

// machinery is never traced, copied or saved, whatever holds it.
var machinery = []reflect.Type{
	reflect.TypeFor[Header](), reflect.TypeFor[Heap](), reflect.TypeFor[Class](),
	reflect.TypeFor[Type](), reflect.TypeFor[Field](), reflect.TypeFor[Enum](),
}

// markers are the fields by which uobject's generic types are known.
var markers = map[reflect.Type]Kind{
	reflect.TypeFor[Weak](): WeakRef, reflect.TypeFor[Soft](): SoftRef, reflect.TypeFor[Event](): EventList,
}

func (d *describer) describe(g reflect.Type) *Type {
	if t := types.find(mem.Descriptor(g)); t != nil {
		return t
	}
	if t := d.fresh[g]; t != nil {
		return t
	}
	t := &Type{Go: g, Size: g.Size(), Flat: isFlat(g), bindings: new(bindings),
		word: mem.Descriptor(g), pointerWord: mem.Descriptor(pointerTo(g))}
	d.fresh[g] = t
	switch g.Kind() {
	case reflect.Bool:
		t.Kind = Bool
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		t.Kind = Int
	case reflect.Uint, reflect.Uint8, reflect.Uint16, reflect.Uint32, reflect.Uint64:
		t.Kind = Uint
	case reflect.Float32, reflect.Float64:
		t.Kind = Float
	case reflect.String:
		t.Kind = String
	case reflect.Array:
		t.Kind, t.Len, t.Elem = Array, g.Len(), d.describe(g.Elem())
	case reflect.Slice:
		t.Kind, t.Elem = Slice, d.describe(g.Elem())
	case reflect.Map:
		t.Kind, t.Key, t.Elem = Map, d.describe(g.Key()), d.describe(g.Elem())
	case reflect.Interface:
		t.Kind, t.hasMethods = Interface, g.NumMethod() > 0
	case reflect.Pointer:
		t.Kind, t.Elem = pointerKind(g.Elem()), d.describe(g.Elem())
	case reflect.Struct:
		d.describeStruct(t)
	}
	if t.mayHaveMethods() && !t.IsClass && !t.Hooked {
		t.Marshaling = marshalingOf(g)
	}
	return t
}

func pointerKind(target reflect.Type) Kind {
	switch {
	case isClassStruct(target):
		return Object
	case target.Kind() == reflect.Struct && target.NumField() == 1 && target.Field(0).Type == reflect.TypeFor[Class]():
		return ClassRef
	}
	return Pointer
}

func (d *describer) describeStruct(t *Type) {
	g := t.Go
	switch {
	case slices.Contains(machinery, g):
	case g.NumField() == 2 && markers[g.Field(1).Type] != Opaque && g.Field(0).Type.Kind() == reflect.Array:
		t.Kind, t.Elem = markers[g.Field(1).Type], d.describe(g.Field(0).Type.Elem().Elem()) // [0]*T
	default:
		t.Kind, t.IsClass = Struct, isClassStruct(g)
		t.Hooked = !t.IsClass && hasOwnSerialize(g)
		d.structs = append(d.structs, t)
	}
}

func (d *describer) fillFields(t *Type) {
	if t.Fields != nil || d.fresh[t.Go] == nil {
		return
	}
	t.Fields = []*Field{}
	for i := range t.Go.NumField() {
		declared := t.Go.Field(i)
		f := &Field{Name: declared.Name, Type: d.describe(declared.Type), Offset: declared.Offset}
		f.parseTag(declared)
		switch {
		case t.IsClass && i == 0:
			if f.Type.IsClass {
				d.fillFields(f.Type)
				t.parent, t.Fields = f.Type, append(t.Fields, f.Type.Fields...)
			}
		case declared.Anonymous && !declared.IsExported() && f.Type.Kind == Struct && !f.Type.IsClass:
			t.Fields = append(t.Fields, d.promoted(f, declared)...)
		case declared.Anonymous && !declared.IsExported() && declared.Tag.Get("uprop") == "" && f.Type.Kind == Pointer &&
			declared.Type.Elem().Kind() == reflect.Struct && hasExportedField(declared.Type.Elem()):
			f.mistake = "its exported fields read as the holder's own, but would never be saved; embed it by value, give it a name, or tag it `uprop:\"-\"`"
			fallthrough
		default:
			t.Fields = append(t.Fields, f)
		}
	}
	for _, f := range t.Fields {
		if f.Flags&Hidden == 0 {
			t.Props = append(t.Props, f)
		}
	}
}

// promoted returns the fields of an embedded unexported struct. Its exported
// ones read as the holder's own, so they are saved as such.
func (d *describer) promoted(embedded *Field, declared reflect.StructField) []*Field {
	d.fillFields(embedded.Type)
	var tagged Field
	declared.PkgPath = ""
	tagged.parseTag(declared)
	if tagged.Was != nil || tagged.Flags&Ranged != 0 {
		tagged.mistake = "was=, min= and max= do nothing on the embedded " + declared.Name + "; put them on its fields"
	}
	fields := make([]*Field, len(embedded.Type.Fields))
	for i, inner := range embedded.Type.Fields {
		f := *inner
		f.Offset += embedded.Offset
		f.Flags |= tagged.Flags &^ Ranged
		f.mistake += tagged.mistake
		fields[i] = &f
	}
	return fields
}

func isClassStruct(g reflect.Type) bool {
	for g.Kind() == reflect.Struct && g.NumField() > 0 {
		first := g.Field(0)
		if first.Type == reflect.TypeFor[Header]() {
			return true
		}
		if !first.Anonymous {
			return false
		}
		g = first.Type
	}
	return false
}

func isFlat(g reflect.Type) bool {
	switch g.Kind() {
	case reflect.Array:
		return g.Len() == 0 || isFlat(g.Elem())
	case reflect.Struct:
		for f := range g.Fields() {
			if !isFlat(f.Type) {
				return false
			}
		}
		return true
	}
	return g.Kind() <= reflect.Complex128
}

func marshalingOf(g reflect.Type) Marshaling {
	pointer := pointerTo(g)
	// Methods promoted from one field would save that field and lose the others.
	speaksForAll := func(m Method) bool {
		return g.Kind() != reflect.Struct || g.NumField() == 1 || len(m.promoters(g)) == 0
	}
	switch {
	case pointer.Implements(reflect.TypeFor[encoding.BinaryMarshaler]()) &&
		pointer.Implements(reflect.TypeFor[encoding.BinaryUnmarshaler]()) && speaksForAll(binaryMethod):
		return BinaryMarshaler
	case pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]()) &&
		pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]()) && speaksForAll(textMethod):
		return TextMarshaler
	}
	return NoMarshaler
}
