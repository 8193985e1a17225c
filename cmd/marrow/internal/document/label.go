package document

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/marrow/marrow/internal/wire"
)

const (
	rootLabel = "root"
	// maxLabel keeps a deep tree of names from making the text quadratic.
	maxLabel = 200
)

// A keySet hands out keys for a JSON object, each one once.
type keySet map[string]int

func (taken keySet) unique(base string) string {
	key := base
	for taken[key] > 0 {
		taken[base]++
		key = base + "#" + strconv.Itoa(taken[base])
	}
	taken[key] = 1
	return key
}

// forName returns a key from which nameOf recovers name, whatever its bytes.
func (taken keySet) forName(name string) string { return taken.unique(quoteName(name)) }

func quoteName(name string) string {
	if !utf8.ValidString(name) || strings.ContainsAny(name, `#$"`) {
		return strconv.Quote(name)
	}
	return name
}

func nameOf(key string) string {
	if quoted, err := strconv.QuotedPrefix(key); err == nil && key[0] == '"' {
		name, _ := strconv.Unquote(quoted)
		return name
	}
	name, _, _ := strings.Cut(key, "#")
	return name
}

func keysOf[T any](items []T, name func(T) string) []string {
	keys, taken := make([]string, len(items)), keySet{}
	for i, item := range items {
		keys[i] = taken.forName(name(item))
	}
	return keys
}

// A keyList names a type or a class, whose keys are worked out once.
type keyList struct {
	t     *wire.Type
	class *wire.ClassEntry
}

// keys returns those of a struct's fields or an enum's members.
func (d *Document) keys(t *wire.Type) []string {
	keys, known := d.keyLists[keyList{t: t}]
	if !known {
		if t.Kind == wire.Enum {
			keys = keysOf(t.Members, func(m wire.Member) string { return m.Name })
		} else {
			keys = keysOf(t.Fields, func(f wire.Field) string { return f.Name })
		}
		d.keyLists[keyList{t: t}] = keys
	}
	return keys
}

func (d *Document) propKeys(class *wire.ClassEntry) []string {
	keys, known := d.keyLists[keyList{class: class}]
	if !known {
		keys = keysOf(class.Props, func(p wire.Prop) string { return p.Name })
		d.keyLists[keyList{class: class}] = keys
	}
	return keys
}

func namedKeys(named []wire.Entry) []string {
	return keysOf(named, func(e wire.Entry) string { return e.Name })
}

// builtinTypes need no entry under "types".
var builtinTypes = func() map[string]*wire.Type {
	types := map[string]*wire.Type{}
	for kind := range wire.Kind(len(wire.KindNames)) {
		for _, bits := range []int{0, 8, 16, 32, 64} {
			t := &wire.Type{Kind: kind, Bits: bits}
			needsOnlyKind := slices.Contains([]wire.Kind{wire.Bool, wire.String, wire.Interface, wire.Class, wire.Event}, kind)
			if t.IsNumber() && t.IsWhole() || needsOnlyKind && bits == 0 {
				types[t.String()] = t
			}
		}
	}
	return types
}()

// typeKey returns what the JSON calls t: its Go spelling, numbered if two share one.
func (d *Document) typeKey(t *wire.Type) string {
	if d.typeKeys == nil {
		d.typeKeys = map[*wire.Type]string{}
		taken := keySet{}
		for key := range builtinTypes {
			taken.unique(key)
		}
		for _, t := range d.file.Types {
			key := strings.ToValidUTF8(fmt.Sprintf("%.*s", maxLabel, t), "?")
			if !t.Equal(builtinTypes[key]) {
				key = taken.unique(key)
			}
			d.typeKeys[t] = key
		}
	}
	return d.typeKeys[t]
}

// onlyWith returns the only object with this content, or none.
func (d *Document) onlyWith(content digest) int32 {
	if d.byContent == nil {
		d.byContent = make(map[digest]int32, len(d.objects))
		for i, o := range d.objects {
			if _, seen := d.byContent[o.content]; seen {
				i = none
			}
			d.byContent[o.content] = int32(i)
		}
	}
	if i, found := d.byContent[content]; found {
		return i
	}
	return none
}

// label returns what the JSON calls an object. No label depends on an
// index, so adding an object leaves the others' uniqueKey.
func (d *Document) label(i int32) string {
	if d.labels == nil {
		d.labels = make([]string, len(d.objects))
		taken := make(keySet, len(d.objects))
		d.labels[0] = taken.unique(rootLabel)
		d.labelByContent(taken)
		d.labelByPath(taken)
	}
	return d.labels[i]
}

// labelByContent labels the objects without a name, by their ids if they have any.
// Those that are alike are told apart by their referrers.
func (d *Document) labelByContent(taken keySet) {
	marks := make([]digest, len(d.objects))
	for i := int32(1); int(i) < len(marks); i++ {
		o := &d.objects[i]
		marks[i] = o.content
		if o.referrer != none && d.onlyWith(o.content) == none {
			marks[i] = o.content.number(uint64(marks[o.referrer]))
		}
		if d.file.Table[i].Name != "" || !d.isOwn(i) {
			continue
		}
		class := d.class(i).Name()
		class = class[strings.LastIndexByte(class, '.')+1:]
		switch id := d.givenIDs[i]; {
		case id == "":
			d.labels[i] = taken.unique(class + marks[i].suffix())
		case strings.HasPrefix(id, class+"#") && len(id) <= maxLabel && utf8.ValidString(id):
			d.labels[i] = taken.unique(id)
		default:
			d.labels[i] = taken.unique(class + digest(0).text(id).suffix())
		}
	}
}

func (d digest) suffix() string { return "#" + fmt.Sprintf("%08x", uint64(d)>>32) }

// labelByPath labels each named object after its outer, and each member after its instance.
func (d *Document) labelByPath(taken keySet) {
	var chain []int32
	for i := range int32(len(d.objects)) {
		if d.role(i) == wire.Values {
			continue
		}
		chain = chain[:0]
		for at := i; at != none && d.labels[at] == ""; at = d.parentOf(at) {
			d.labels[at] = "?" // ends a loop of an instance's root that is inside its own member
			chain = append(chain, at)
		}
		for _, at := range slices.Backward(chain) {
			d.labels[at] = taken.unique(d.pathOf(at))
		}
	}
}

func (d *Document) parentOf(i int32) int32 {
	if d.role(i) == wire.MemberStub {
		return d.parts[i].instance.Root
	}
	return d.file.Table[i].Outer
}

// pathOf needs the label of the object's parent.
func (d *Document) pathOf(i int32) string {
	shorten := func(s string) string {
		if len(s) > maxLabel {
			return digest(0).text(s).suffix()
		}
		return s
	}
	switch parent := d.parentOf(i); {
	case parent == none:
		return d.file.Table[i].Name
	case d.role(i) == wire.MemberStub:
		return memberLabel(shorten(d.labels[parent]), shorten(d.parts[i].id))
	default:
		return shorten(d.labels[parent]) + "." + d.file.Table[i].Name
	}
}
