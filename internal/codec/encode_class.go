package codec

import (
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/wire"
)

// A schema is the types and classes that records are written in.
type schema struct {
	types   goTypes
	tables  *wire.Builder
	classes map[classKey]*classCodec
}

func newSchema() *schema { return &schema{goTypes{}, wire.NewBuilder(), map[classKey]*classCodec{}} }

type classKey struct {
	class    *core.Class
	saveGame bool          // only the savegame properties are written
	kept     *unknownClass // the properties that the objects keep besides
}

// A classCodec is how the objects of a class are written.
type classCodec struct {
	classKey
	props []propCodec
	index int32 // in the table of classes, or -1 until it is there
	// entry is what the table says. After props it has what a placeholder carries.
	entry wire.ClassEntry
}

type propCodec struct {
	simple    []simpleProp // the run of simple properties that begins here, if one does
	field     *core.Field
	goType    *goType
	atDefault correction
}

func (e *encoder) classCodec(key classKey) *classCodec {
	if e.class != nil && e.class.classKey == key {
		return e.class
	}
	c := e.classes[key]
	if c != nil {
		return c
	}
	e.hold.Pin(key.class)
	c = &classCodec{classKey: key, index: -1}
	unknown, _ := key.class.Placeholder.(*unknownClass)
	for _, f := range key.class.Props {
		if f.Saves() && (!key.saveGame || f.Flags&core.SaveGame != 0) && !unknown.carries(f.Name) {
			c.props = append(c.props, propCodec{field: f, goType: e.types.of(f.Type)})
		}
	}
	e.classes[key] = c
	return c
}

// addClass puts a class in the table.
func (e *encoder) addClass(c *classCodec) {
	entry := wire.ClassEntry{Chain: make([]string, len(c.class.Chain)), Props: make([]wire.Prop, len(c.props))}
	for i, base := range c.class.Chain {
		entry.Chain[i] = base.Name
	}
	e.class, e.inDefaults = c, true
	for i, p := range c.props {
		e.prop = i
		before := e.estimate
		entry.Props[i] = wire.Prop{Field: wire.Field{Name: p.field.Name, Type: &p.goType.Type}, Owner: len(p.field.Owner.Chain) - 1,
			Default: e.append(nil, p.goType, p.field.Of(c.class.Defaults().Object))}
		c.props[i].atDefault = atDefault(before, e.estimate, len(entry.Props[i].Default))
	}
	e.inDefaults, e.prop = false, len(c.props)
	if unknown, isPlaceholder := c.class.Placeholder.(*unknownClass); isPlaceholder {
		e.addUnknown(&entry, unknown)
	}
	if c.kept != nil {
		e.addKept(&entry, c.kept)
	}
	c.entry, c.index = entry, e.tables.Class(entry)
	c.findSimpleRuns()
}
