package codec

import (
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/wire"
)

// Describer gives today's classes and types as a file would, for text, which has none of its own.
type Describer struct {
	e       *encoder
	goTypes map[*wire.Type]*core.Type
}

// NewDescriber returns a describer for loads with cfg.
func NewDescriber(cfg *Config) *Describer {
	e := &encoder{Config: cfg, schema: newSchema(), links: noObjects{}, inDefaults: true}
	return &Describer{e, map[*wire.Type]*core.Type{}}
}

// Type returns t as a file would describe it.
func (d *Describer) Type(t *core.Type) *wire.Type { return &d.e.types.of(t).Type }

// GoTypes returns the Go type of each that has been described, those inside others included.
func (d *Describer) GoTypes() map[*wire.Type]*core.Type {
	if len(d.goTypes) < len(d.e.types) {
		for t, described := range d.e.types {
			d.goTypes[&described.Type] = t
		}
	}
	return d.goTypes
}

// Default returns a class's default for a saved property. It may raise an error with [wire.Fail].
func (d *Describer) Default(class *core.Class, f *core.Field) wire.Value {
	class.Pin() // a marshaler may reload scripts
	defer class.Unpin()
	encoded := d.e.append(nil, d.e.types.of(f.Type), f.Of(class.Defaults().Object))
	return d.e.tables.ReadBack(d.Type(f.Type), encoded, d.e.Limits)
}

// Field returns the one of props that a saved name loads into, or nil. owners
// is the names that redirects may know their class or struct by.
func (d *Describer) Field(owners []string, name string, props []*core.Field) *core.Field {
	return d.e.match(owners, []string{name}, props, nil, nil)[0]
}

// noObjects links defaults, which refer to no object.
type noObjects struct{}

func (noObjects) isSaved(*core.Header, strength) bool       { return false }
func (noObjects) link(*core.Header, strength) (int64, bool) { return 0, false }
func (noObjects) expect(int)                                {}
func (noObjects) numberKeys([]*core.Header)                 {}
func (noObjects) rank(*core.Header) int32                   { return 0 }
