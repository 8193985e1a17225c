package codec

import (
	"slices"

	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/redirect"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/versioning"
)

// Config is what the options of package serialize come to.
type Config struct {
	InnerOnly, SaveGame, DropUnresolved, Compress bool
	InheritDefaults, Strict, KeepUnknown          bool
	OwnReport                                     bool // the report leaves out what the file's prefabs have to say
	RandomIDs                                     bool // for an asset that is saved as text
	IfUnchanged                                   bool // for package asset

	// AlsoSave has the ids of objects in an asset that are saved though nothing refers to them, as a text's may be.
	AlsoSave map[string]bool
	// AlsoSaveMembers is the same for the objects of prefabs, by the id of their instance.
	AlsoSaveMembers map[string][]string

	Metadata  map[string][]byte
	Redirects *redirect.Table
	Limits    wire.Limits
	Program   versioning.Program
	Customs   map[*versioning.Custom]int
	Accepted  []string // by the schema check

	serialize func(target any, ar *Archive) // calls the hook of an object or a struct
}

// Option is what serialize.Option is declared as, so either converts to the other.
type Option struct{ apply func(*Config) }

// NewOption returns the option that makes a change.
func NewOption(apply func(*Config)) Option { return Option{apply} }

// Configure applies options to the defaults. A is serialize.Archive, which is
// declared as [Archive], and which hooks name but this package can't import.
func Configure[A any, O ~struct{ apply func(*Config) }](opts ...O) *Config {
	c := &Config{Program: versioning.CurrentProgram()}
	c.serialize = func(target any, ar *Archive) {
		target.(interface{ Serialize(*A) }).Serialize(mem.At[A](mem.AddrOf(ar)))
	}
	for _, opt := range opts {
		if apply := Option(opt).apply; apply != nil {
			apply(c)
		}
	}
	c.Limits = c.Limits.OrDefaults()
	return c
}

// Stamp returns the versions of the program, as the options have changed them.
func (c *Config) Stamp() versioning.Stamp {
	stamp := c.Program.Stamp()
	for custom, version := range c.Customs {
		if at := indexOfCustom(&stamp, custom); at >= 0 && version < 0 {
			stamp.Customs = slices.Delete(stamp.Customs, at, at+1)
		} else if at >= 0 {
			stamp.Customs[at].Version = version
		}
	}
	return stamp
}

func indexOfCustom(stamp *versioning.Stamp, custom *versioning.Custom) int {
	id := custom.ID()
	return slices.IndexFunc(stamp.Customs, func(c versioning.CustomStamp) bool { return c.ID == id })
}
