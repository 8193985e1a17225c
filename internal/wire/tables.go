package wire

import (
	"math"
	"slices"

	"github.com/marrow/marrow/internal/core"
)

// maxTypes bounds the table of types, and so the recursion over one.
const maxTypes = 1 << 16

// File is an opened file. After [File.ReadTables] its Reader is at the first
// object's record, and the others follow in order.
type File struct {
	Header
	Reader
	Types   []*Type
	Slots   []Field // the tag -1-i is a named value with the name and type of Slots[i]
	Classes []ClassEntry
	Table   []ObjectEntry // the root is first
	// Format 2 adds these.
	Instances []Instance
	Whole     []int32 // the rows that are saved whole, even under SaveGame

	roles  []Role // by row; nil in format 1
	packed []byte
}

// ClassEntry is a class as it was when the file was saved.
type ClassEntry struct {
	Chain []string // root first, itself last
	Props []Prop   // by tag
}

// Name returns the class's own name.
func (c *ClassEntry) Name() string { return c.Chain[len(c.Chain)-1] }

// Prop is a class's property.
type Prop struct {
	Field
	Owner   int    // the index in the chain of the class that declares it
	Default []byte // encoded
	At      Cursor // of Default, in a file that was read
}

// ObjectEntry is an object's row in the table.
type ObjectEntry struct {
	Class int32
	Outer int32  // or NoOuter
	Name  string // empty for an automatic one
}

// What reading a file charges to its budget.
const (
	RowCost      = 28  // an ObjectEntry, and its place in checkOuters
	NameCost     = 384 // an object's name: here, and in the heap that it is loaded into
	MetadataCost = 192 // an entry, besides its bytes
)

// NoOuter marks an object whose outer is not in the file.
const NoOuter = -1

// ReadTables reads and checks all of the body that comes before the objects' records.
func (f *File) ReadTables() (err error) {
	if f.Objects > f.Limits.Objects {
		return TooMany(f.Limits.Objects)
	}
	if f.data, err = f.Body(); err != nil {
		return err
	}
	defer Catch(&err)
	f.Expect(bodyItems(f.Format))
	f.readTypes()
	f.Slots = f.fields()
	f.Classes = list(&f.Reader, f.class)
	f.Table = list(&f.Reader, f.object)
	if len(f.Table) != f.Objects || !slices.Equal(f.Classes[f.Table[0].Class].Chain, f.Root) {
		f.Corrupt("the table of objects disagrees with the header")
	}
	f.checkOuters()
	if f.Format >= 2 {
		f.readInstances()
	}
	f.Expect(f.Objects)
	return nil
}

func bodyItems(format int) int {
	if format >= 2 {
		return 7
	}
	return 5
}

func (f *File) readTypes() {
	n := f.Len()
	if n > maxTypes {
		f.Corrupt("it has %d types, and the most is %d", n, maxTypes)
	}
	f.Types = allocate[*Type](&f.Reader, n)
	for i, types := 0, allocate[Type](&f.Reader, n); i < n; i++ {
		f.Types[i] = &types[i]
	}
	for _, t := range f.Types {
		f.readType(t)
	}
	for i, t := range f.Types {
		if !t.IsWhole() {
			f.Corrupt("type %d is no proper %s", i, KindNames[t.Kind])
		}
	}
}

func (f *File) readType(t *Type) {
	for range f.mapLen() {
		switch string(f.textBytes()) {
		case "kind":
			name := f.Text()
			if !slices.Contains(KindNames, name) {
				f.Corrupt("%.40q is no kind of type", name)
			}
			t.Kind = Kind(slices.Index(KindNames, name))
		case "name":
			t.Name = f.name()
		case "bits":
			t.Bits = f.Index(65, "width")
		case "len":
			t.Len = f.Index(math.MaxInt32, "length")
		case "key":
			t.Key = f.TypeRef()
		case "elem":
			t.Elem = f.TypeRef()
		case "fields":
			t.Fields = f.fields()
		case "hooked":
			t.Hooked = f.Bool()
		case "members":
			t.Members = list(&f.Reader, func() Member { f.Expect(2); return Member{f.name(), f.Int()} })
		default:
			f.Skip()
		}
	}
}

// IsWhole reports whether t has all that its kind needs.
func (t *Type) IsWhole() bool {
	switch t.Kind {
	case Int, Uint:
		return t.Bits == 8 || t.Bits == 16 || t.Bits == 32 || t.Bits == 64
	case Float:
		return t.Bits == 32 || t.Bits == 64
	case Array, Slice, Pointer:
		return t.Elem != nil
	case Map:
		return t.Key != nil && t.Elem != nil
	case Enum:
		return t.Elem != nil && (t.Elem.Kind == Int || t.Elem.Kind == Uint)
	}
	return true
}

// MaxName bounds the name of a type, class, field or member, which messages repeat.
const MaxName = 4096

func (f *File) name() string {
	name := f.Text()
	if len(name) > MaxName {
		f.Corrupt("a name has %d bytes, and the most is %d", len(name), MaxName)
	}
	return name
}

// TypeRef reads an index into the table of types.
func (f *File) TypeRef() *Type { return f.Types[f.Index(len(f.Types), "type")] }

func (f *File) fields() []Field {
	return list(&f.Reader, func() Field { f.Expect(2); return Field{f.name(), f.TypeRef()} })
}

func (f *File) class() (c ClassEntry) {
	f.Expect(2)
	c.Chain = list(&f.Reader, f.name)
	// A placeholder's chain is a known one followed by an unknown one.
	if len(c.Chain) == 0 || len(c.Chain) > 4*core.MaxDepth || slices.ContainsFunc(c.Chain, func(name string) bool { return core.CheckTypeName(name) != nil }) {
		f.Corrupt("a base chain is empty, too long, or holds what is no name")
	}
	c.Props = list(&f.Reader, func() Prop {
		f.Expect(4)
		p := Prop{Owner: f.Index(len(c.Chain), "class of the chain"), Field: Field{f.name(), f.TypeRef()}}
		p.At = f.Cursor
		f.Skip()
		p.Default = f.data[p.At.Pos:f.Pos]
		return p
	})
	return c
}

func (f *File) object() ObjectEntry {
	if !f.AtList() {
		return ObjectEntry{Class: int32(f.Index(len(f.Classes), "class")), Outer: NoOuter}
	}
	f.Expect(3)
	o := ObjectEntry{Class: int32(f.Index(len(f.Classes), "class")), Outer: NoOuter}
	if !f.Nil() {
		o.Outer = int32(f.Index(f.Objects, "object"))
	}
	o.Name = f.objectName()
	return o
}

func (f *File) objectName() string {
	name := f.Text()
	if name != "" && core.CheckName(name) != nil {
		f.Corrupt("%v", core.CheckName(name))
	}
	return name
}

func (f *File) checkOuters() {
	named := map[ObjectEntry]bool{}
	walk := allocate[int32](&f.Reader, len(f.Table)) // 1 + the first object whose chain of outers came here
	for i, o := range f.Table {
		if o.Name != "" {
			f.Charge(NameCost)
			o.Class = 0
			if named[o] {
				f.Corrupt("two objects in one outer are named %q", o.Name)
			}
			named[o] = true
		}
		at := int32(i)
		for ; at != NoOuter && walk[at] == 0; at = f.Table[at].Outer {
			walk[at] = int32(i) + 1
		}
		if at != NoOuter && walk[at] == int32(i)+1 {
			f.Corrupt("object %d is inside itself", at)
		}
	}
}

// Ref reads a reference that is not nil: an object's index, or -1 less an import's.
func (f *File) Ref() int {
	ref := f.Int()
	if ref >= int64(f.Objects) || ref < -int64(len(f.Imports)) {
		f.Corrupt("%d is no object or import", ref)
	}
	if f.roles != nil && ref >= 0 {
		f.checkIsObject(int32(ref))
	}
	return int(ref)
}

// Tag reads the tag of a named value, or of one of so many properties. Those
// of properties must rise, so after is the last one read, or -1.
func (f *File) Tag(after, props int) int {
	if tag := int(f.peek()); tag > after && tag < min(props, 128) {
		f.Pos++
		return tag
	}
	tag := f.Int()
	if tag >= int64(props) || tag < -int64(len(f.Slots)) || tag >= 0 && tag <= int64(after) {
		f.Corrupt("%d is no tag here", tag)
	}
	return int(tag)
}

// Run reads the start of an Array or Slice that is not nil: its length, and its elements if they are packed.
func (f *File) Run(t *Type) (n int, packed []byte) {
	if t.Elem.IsNumber() && f.AtBytes() {
		packed = f.Bytes()
		n = len(packed) / (t.Elem.Bits / 8)
		if n*(t.Elem.Bits/8) != len(packed) {
			f.Corrupt("%d bytes are no whole number of %s", len(packed), t.Elem)
		}
	} else {
		n = f.Len()
	}
	if t.Kind == Array && n != t.Len {
		f.Corrupt("a %s has %d elements", t, n)
	}
	return n, packed
}

// Items returns the length of the array that holds a Struct.
func (t *Type) Items() int {
	if t.Hooked {
		return len(t.Fields) + 1
	}
	return len(t.Fields)
}
