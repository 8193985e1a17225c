package serialize

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
)

const schemaHeading = "marrow schema 1"

// Schema describes, as text, all that this program can put in a file: its
// versions, its registered classes, structs and enums, and the types inside
// them. The same declarations give the same text on every platform. Commit
// one with each release, for [CheckSchema]. Of the options, [WithProgram] and
// [WithCustomVersion] apply.
func Schema(opts ...Option) []byte {
	w := schemaWriter{codecs: codecs{}, labels: map[*codec]string{}, blocks: map[string]string{}}
	w.versions(configure(opts))
	for _, class := range gameClasses() {
		w.class(class)
	}
	for _, enum := range core.Enums() {
		w.spell(w.codecs.of(enum.Type), enum.Name)
	}
	if structs := core.Structs(); len(structs) > 0 {
		w.out.WriteString("\nregistered\n")
		for _, named := range structs {
			fmt.Fprintf(&w.out, "\t%s\n", w.spell(w.codecs.of(named.Type), named.Name))
		}
	}
	for _, label := range slices.Sorted(maps.Keys(w.blocks)) {
		w.out.WriteString("\n" + w.blocks[label])
	}
	return []byte(w.out.String())
}

// A schemaWriter gives each struct, enum, interface and recursive type a block of its own, under a label.
type schemaWriter struct {
	out    strings.Builder
	codecs codecs
	labels map[*codec]string
	blocks map[string]string // by label
}

func (w *schemaWriter) versions(cfg *config) {
	stamp := cfg.stamp()
	engine := stamp.CompatibleWith // without its changelist, which every build changes
	fmt.Fprintf(&w.out, "%s\n\nversions\n\tengine %d.%d.%d\n\tobject %d\n\tlicensee %d\n",
		schemaHeading, engine.Major, engine.Minor, engine.Patch, stamp.Object, stamp.Licensee)
	for _, custom := range stamp.Customs {
		fmt.Fprintf(&w.out, "\tcustom %s %d %s\n", schemaWord(custom.Name), custom.Version, custom.ID)
	}
}

func (w *schemaWriter) class(class *core.Class) {
	parent := ""
	if class.Super != nil {
		parent = " parent=" + schemaWord(class.Super.Name)
	}
	fmt.Fprintf(&w.out, "\nclass %s%s%s%s\n", schemaWord(class.Name), parent,
		wordIf(class.Abstract, "abstract"), wordIf(class.Hooks&core.Serialize != 0, "hooked"))
	for _, f := range class.Props {
		if f.Owner == class && f.Saves() {
			spelled := w.spell(w.codecs.of(f.Type), join(class.Name, f.Name))
			fmt.Fprintf(&w.out, "\t%s %s%s\n", f.Name, spelled, wordIf(f.Flags&core.SaveGame != 0, "savegame"))
		}
	}
}

func wordIf(holds bool, word string) string {
	if holds {
		return " " + word
	}
	return ""
}

// schemaWord quotes a name that would not read back as one word.
func schemaWord(name string) string {
	if name == "" || text.Safe(name) != name || strings.ContainsAny(name, ` "#`+schemaPunctuation) {
		return strconv.Quote(name)
	}
	return name
}

// spell returns the words for a type that is met at a place.
func (w *schemaWriter) spell(c *codec, place string) string {
	if c.Kind != wire.Struct && c.Kind != wire.Enum && c.Kind != wire.Interface && !holdsItself(c) {
		return w.spellOut(c, place)
	}
	if w.labels[c] == "" {
		// A type with no name, or with another's, is known by where it is first met.
		label := c.Name
		if label == "" && c.t.Go.Name() != "" {
			label = c.t.Go.String()
		}
		if label == "" {
			label = place
		}
		for w.blocks[label] != "" || plainSchemaTypes[label] != nil {
			label += "@" + place
		}
		w.labels[c], w.blocks[label] = label, "being written"
		w.blocks[label] = w.block(c, label)
	}
	return schemaWord(w.labels[c])
}

// holdsItself reports whether c is like `type Tree []Tree`, with no struct to end its spelling.
func holdsItself(c *codec) bool {
	within := func(inner *codec) bool {
		return inner != nil && inner.t.Reaches(func(*core.Field) bool { return false }, func(t *core.Type) bool { return t == c.t })
	}
	return c.t.Go.Name() != "" && (within(c.elem) || within(c.key))
}

func (w *schemaWriter) spellOut(c *codec, place string) string {
	switch c.Kind {
	case wire.Array:
		return fmt.Sprintf("[%d]%s", c.Len, w.spell(c.elem, place))
	case wire.Slice:
		return "[]" + w.spell(c.elem, place)
	case wire.Map:
		return "map[" + w.spell(c.key, place) + "]" + w.spell(c.elem, place)
	case wire.Pointer:
		return "*" + w.spell(c.elem, place)
	}
	if slices.Contains(namingKinds, c.Kind) {
		return wire.KindNames[c.Kind] + "[" + schemaWord(c.Name) + "]"
	}
	return c.String()
}

func (w *schemaWriter) block(c *codec, label string) string {
	var b strings.Builder
	head := schemaWord(label)
	name := wordIf(c.Name != label, "name="+schemaWord(c.Name))
	switch c.Kind {
	case wire.Struct:
		fmt.Fprintf(&b, "struct %s%s%s\n", head, name, wordIf(c.Hooked, "hooked"))
		for i, f := range c.Fields {
			fmt.Fprintf(&b, "\t%s %s\n", f.Name, w.spell(c.fields[i].codec, join(label, f.Name)))
		}
	case wire.Enum:
		fmt.Fprintf(&b, "enum %s %s%s\n", head, c.Elem, name)
		for _, m := range c.Members {
			fmt.Fprintf(&b, "\t%s %d\n", schemaWord(m.Name), m.Value)
		}
	case wire.Interface:
		// Methods don't reach a file, so an interface is described by what it can hold.
		fmt.Fprintf(&b, "interface %s\n", head)
		for _, class := range gameClasses() {
			if c.t.Admits(class) {
				fmt.Fprintf(&b, "\tobject[%s]\n", schemaWord(class.Name))
			}
		}
		for _, named := range core.Structs() {
			if reflect.PointerTo(named.Type.Go).Implements(c.t.Go) {
				fmt.Fprintf(&b, "\t%s\n", w.spell(w.codecs.of(named.Type), named.Name))
			}
		}
	default:
		fmt.Fprintf(&b, "type %s %s\n", head, w.spellOut(c, label))
	}
	return b.String()
}

// gameClasses leaves out Marrow's own tools, such as the undo history: they are
// never saved, and a build may or may not link them.
func gameClasses() []*core.Class {
	return slices.DeleteFunc(core.Classes(), func(c *core.Class) bool { return c.Super != nil && strings.HasPrefix(c.Name, "marrow.") })
}
