package wire

import (
	"strconv"
	"strings"

	"github.com/tinylib/msgp/msgp"

	"github.com/marrow/marrow/internal/core"
)

// Instance is a prefab's instance, as its differences from the prefab.
type Instance struct {
	Root    int32 // the row that stands for the prefab's root
	Prefab  int   // an index into Header.Prefabs
	Members []Stub
	Gone    []string // the ids of the prefab's objects that the instance lacks
	Changes []Change
}

// Stub is a row that stands for one of a prefab's objects, so that references can lead to it.
type Stub struct {
	Row int32
	ID  string
}

// Change is how one object of an instance differs from the prefab's.
type Change struct {
	Object int32 // the instance's root, or one of its stubs
	// Base and Saved are rows that are no objects. Their records hold the
	// prefab's values and the instance's, and what differs is an override.
	Base, Saved int32
	Renamed     bool
	Name        string   // if Renamed; empty for an automatic one
	Outer       int32    // or NoOuter if that is the prefab's
	Pins        []string // the property paths that are overrides, whether they differ or not
}

// Role is what a row of the table of objects is for.
type Role uint8

// The roles. All rows of format 1 are Plain.
const (
	Plain        Role = iota
	InstanceRoot      // see Instance.Root
	MemberStub        // see Stub
	Values            // see Change.Base
)

// Role returns what a row is for.
func (f *File) Role(row int) Role {
	if f.roles == nil {
		return Plain
	}
	return f.roles[row]
}

// instanceCost is roughly what a load allocates for each instance, stub or change.
const instanceCost = 128

// readInstances reads the two tables that format 2 adds.
func (f *File) readInstances() {
	f.roles = allocate[Role](&f.Reader, len(f.Table))
	owners := allocate[int32](&f.Reader, len(f.Table)) // 1 + the root of the instance that may yet change each row
	f.Instances = list(&f.Reader, func() Instance { return f.instance(owners) })
	f.Whole = list(&f.Reader, f.row)
	for _, o := range f.Table {
		f.checkIsObject(o.Outer)
	}
	for _, in := range f.Instances {
		for _, c := range in.Changes {
			f.checkIsObject(c.Outer)
		}
	}
	if f.roles[0] != Plain && f.roles[0] != InstanceRoot {
		f.Corrupt("the root is a part of an instance")
	}
}

func (f *File) checkIsObject(row int32) {
	if row != NoOuter && f.roles[row] == Values {
		f.Corrupt("row %d holds a change's values, and is used as an object", row)
	}
}

func (f *File) row() int32 { return int32(f.Index(f.Objects, "object")) }

// rowAs reads a row, and gives it its only role.
func (f *File) rowAs(role Role) int32 {
	row := f.row()
	if f.roles[row] != Plain {
		f.Corrupt("row %d has two roles among the instances", row)
	}
	f.Charge(instanceCost)
	f.roles[row] = role
	return row
}

func (f *File) instance(owners []int32) (in Instance) {
	f.Expect(5)
	in.Root = f.rowAs(InstanceRoot)
	owners[in.Root] = in.Root + 1
	in.Prefab = f.Index(len(f.Prefabs), "prefab")
	in.Members = allocate[Stub](&f.Reader, f.Pairs())
	for i := range in.Members {
		in.Members[i] = Stub{f.rowAs(MemberStub), f.id()}
		owners[in.Members[i].Row] = in.Root + 1
	}
	in.Gone = list(&f.Reader, f.id)
	in.Changes = list(&f.Reader, func() Change {
		c := f.change()
		if owners[c.Object] != in.Root+1 {
			f.Corrupt("row %d is changed twice, or by an instance that it is no part of", c.Object)
		}
		owners[c.Object] = 0
		return c
	})
	return in
}

func (f *File) change() Change {
	f.Expect(6)
	c := Change{Object: f.row(), Base: f.rowAs(Values), Saved: f.rowAs(Values), Outer: NoOuter}
	if class := f.Table[c.Object].Class; f.Table[c.Base].Class != f.Table[c.Saved].Class || f.Classes[class].Name() != f.Classes[f.Table[c.Base].Class].Name() {
		f.Corrupt("the rows of a change are of different classes")
	}
	c.Renamed = !f.Nil()
	if c.Renamed {
		c.Name = f.objectName()
	}
	if !f.Nil() {
		c.Outer = f.row()
	}
	c.Pins = list(&f.Reader, f.Text)
	return c
}

// MaxID bounds an id, in bytes.
const MaxID = 1 << 16

// SpellID returns an id as a path, which does not say where one prefab ends and the next begins: Guard//Bow is Guard.Bow.
func SpellID(id string) string {
	if !strings.Contains(id, "/") {
		return id
	}
	return strings.Join(strings.FieldsFunc(id, func(r rune) bool { return r == '/' }), ".")
}

func (f *File) id() string {
	id := f.Text()
	if id == "" || len(id) > MaxID {
		f.Corrupt("an id has %d bytes", len(id))
	}
	return id
}

// appendInstances appends the two tables that format 2 adds.
func (b *Builder) appendInstances(out []byte) []byte {
	out = AppendLen(out, len(b.Instances))
	for _, in := range b.Instances {
		out = appendInts(AppendLen(out, 5), in.Root, int32(in.Prefab))
		out = AppendLen(out, 2*len(in.Members))
		for _, stub := range in.Members {
			out = msgp.AppendString(appendInts(out, stub.Row), stub.ID)
		}
		out = AppendLen(appendTexts(out, in.Gone), len(in.Changes))
		for _, c := range in.Changes {
			out = appendChange(out, c)
		}
	}
	return appendInts(AppendLen(out, len(b.Whole)), b.Whole...)
}

func appendChange(out []byte, c Change) []byte {
	out = appendInts(AppendLen(out, 6), c.Object, c.Base, c.Saved)
	if c.Renamed {
		out = msgp.AppendString(out, c.Name)
	} else {
		out = AppendNil(out)
	}
	return appendTexts(appendOuter(out, c.Outer), c.Pins)
}

func appendInts(out []byte, numbers ...int32) []byte {
	for _, n := range numbers {
		out = AppendInt(out, int64(n))
	}
	return out
}

func appendTexts(out []byte, texts []string) []byte {
	out = AppendLen(out, len(texts))
	for _, text := range texts {
		out = msgp.AppendString(out, text)
	}
	return out
}

// Prefab returns the index of a prefab's path, for [Instance.Prefab].
func (b *Builder) Prefab(path string) int {
	if b.prefabIndex[path] == 0 {
		b.prefabs = append(b.prefabs, path)
		b.prefabIndex[path] = len(b.prefabs)
	}
	return b.prefabIndex[path] - 1
}

// ImpliedIDs returns the id of each row that the header gives none: its path
// from the root if it has one, or else # and its number.
func ImpliedIDs(table []ObjectEntry) []string {
	ids := make([]string, len(table))
	var waiting []int32
	for i := range table {
		for at := int32(i); at > 0 && ids[at] == ""; at = table[at].Outer {
			waiting = append(waiting, at)
		}
		for len(waiting) > 0 {
			at := waiting[len(waiting)-1]
			waiting = waiting[:len(waiting)-1]
			ids[at] = impliedID(at, table[at], ids)
		}
	}
	return ids
}

func impliedID(row int32, o ObjectEntry, ids []string) string {
	switch {
	case o.Name == "" || o.Outer == NoOuter:
	case o.Outer == 0:
		return o.Name
	case ids[o.Outer][0] != '#' && len(ids[o.Outer])+len(o.Name) < core.MaxNameLength:
		return ids[o.Outer] + "." + o.Name
	}
	return "#" + strconv.Itoa(int(row))
}

// EncodeIDs returns [Header.IDs] for a table and the id of each row. A row whose id is empty needs none.
func EncodeIDs(table []ObjectEntry, ids []string) []byte {
	var pairs []byte
	count := 0
	for row, implied := range ImpliedIDs(table) {
		if ids[row] != "" && ids[row] != implied {
			pairs = msgp.AppendString(AppendInt(pairs, int64(row)), ids[row])
			count++
		}
	}
	if count == 0 {
		return nil
	}
	return append(AppendLen(nil, 2*count), pairs...)
}

// GivenIDs returns the ids that the header has, by row.
func (f *File) GivenIDs() map[int32]string {
	if len(f.IDs) == 0 {
		return nil
	}
	ids := map[int32]string{}
	given := &File{Header: f.Header, Reader: newReader("ids", f.IDs, f.Limits)}
	for range given.Pairs() {
		row := given.row()
		ids[row] = given.id()
	}
	given.End()
	return ids
}

// ReadIDs returns the id of each row, after [File.ReadTables]. The root's is
// empty, and so are those of stubs and of changes' values.
func (f *File) ReadIDs() []string {
	ids := ImpliedIDs(f.Table)
	for row, id := range f.GivenIDs() {
		ids[row] = id
	}
	for row := range ids {
		if role := f.Role(row); row == 0 || role == MemberStub || role == Values {
			ids[row] = ""
		}
		f.Charge(int64(len(ids[row])))
	}
	return ids
}
