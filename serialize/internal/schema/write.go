// Package schema writes what a program can put in a file as text, and checks
// a later program against that text.
package schema

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
)

const schemaHeading = "marrow schema 1"

// Write returns the schema of this program.
func Write(cfg *codec.Config) []byte {
	w := schemaWriter{Planner: codec.NewPlanner(cfg), labels: map[*core.Type]string{}, blocks: map[string]string{}}
	w.versions(cfg)
	for _, class := range gameClasses() {
		w.class(class)
	}
	for _, enum := range core.Enums() {
		w.spell(enum.Type, enum.Name)
	}
	if structs := core.Structs(); len(structs) > 0 {
		w.out.WriteString("\nregistered\n")
		for _, named := range structs {
			fmt.Fprintf(&w.out, "\t%s\n", w.spell(named.Type, named.Name))
		}
	}
	for _, label := range slices.Sorted(maps.Keys(w.blocks)) {
		w.out.WriteString("\n" + w.blocks[label])
	}
	return []byte(w.out.String())
}

// A schemaWriter gives each struct, enum, interface and recursive type a block of its own, under a label.
type schemaWriter struct {
	out strings.Builder
	*codec.Planner
	labels map[*core.Type]string
	blocks map[string]string // by label
}

func (w *schemaWriter) versions(cfg *codec.Config) {
	stamp := cfg.Stamp()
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
			spelled := w.spell(f.Type, codec.Join(class.Name, f.Name))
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
func (w *schemaWriter) spell(t *core.Type, place string) string {
	c := w.Describe(t)
	if c.Kind != wire.Struct && c.Kind != wire.Enum && c.Kind != wire.Interface && !holdsItself(t) {
		return w.spellOut(t, place)
	}
	if w.labels[t] == "" {
		// A type with no name, or with another's, is known by where it is first met.
		label := c.Name
		if label == "" && t.Go.Name() != "" {
			label = t.Go.String()
		}
		if label == "" {
			label = place
		}
		for w.blocks[label] != "" || plainSchemaTypes[label] != nil {
			label += "@" + place
		}
		w.labels[t], w.blocks[label] = label, "being written"
		w.blocks[label] = w.block(t, label)
	}
	return schemaWord(w.labels[t])
}

// holdsItself reports whether t is like `type Tree []Tree`, with no struct to end its spelling.
func holdsItself(t *core.Type) bool {
	within := func(inner *core.Type) bool {
		return inner != nil && inner.Reaches(func(*core.Field) bool { return false }, func(found *core.Type) bool { return found == t })
	}
	isContainer := t.Kind == core.Array || t.Kind == core.Slice || t.Kind == core.Map || t.Kind == core.Pointer
	return isContainer && !t.Marshaled() && t.Go.Name() != "" && (within(t.Elem) || within(t.Key))
}

func (w *schemaWriter) spellOut(t *core.Type, place string) string {
	c := w.Describe(t)
	switch c.Kind {
	case wire.Array:
		return fmt.Sprintf("[%d]%s", c.Len, w.spell(t.Elem, place))
	case wire.Slice:
		return "[]" + w.spell(t.Elem, place)
	case wire.Map:
		return "map[" + w.spell(t.Key, place) + "]" + w.spell(t.Elem, place)
	case wire.Pointer:
		return "*" + w.spell(t.Elem, place)
	}
	if slices.Contains(namingKinds, c.Kind) {
		return wire.KindNames[c.Kind] + "[" + schemaWord(c.Name) + "]"
	}
	return c.String()
}

func (w *schemaWriter) block(t *core.Type, label string) string {
	c := w.Describe(t)
	var b strings.Builder
	head := schemaWord(label)
	name := wordIf(c.Name != label, "name="+schemaWord(c.Name))
	switch c.Kind {
	case wire.Struct:
		fmt.Fprintf(&b, "struct %s%s%s\n", head, name, wordIf(c.Hooked, "hooked"))
		for _, f := range c.Fields {
			fmt.Fprintf(&b, "\t%s %s\n", f.Name, w.spell(t.Prop(f.Name).Type, codec.Join(label, f.Name)))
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
			if t.Admits(class) {
				fmt.Fprintf(&b, "\tobject[%s]\n", schemaWord(class.Name))
			}
		}
		for _, named := range core.Structs() {
			if reflect.PointerTo(named.Type.Go).Implements(t.Go) {
				fmt.Fprintf(&b, "\t%s\n", w.spell(named.Type, named.Name))
			}
		}
	default:
		fmt.Fprintf(&b, "type %s %s\n", head, w.spellOut(t, label))
	}
	return b.String()
}

// gameClasses leaves out Marrow's own tools, such as the undo history: they are
// never saved, and a build may or may not link them.
func gameClasses() []*core.Class {
	return slices.DeleteFunc(core.Classes(), func(c *core.Class) bool { return c.Super != nil && strings.HasPrefix(c.Name, "marrow.") })
}
