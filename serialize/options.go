package serialize

import (
	"bytes"

	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/versioning"
)

// Option changes one save or load. One that is for the other direction does
// nothing, so a game can keep one list for both.
type Option codec.Option

func option(apply func(*codec.Config)) Option { return Option(codec.NewOption(apply)) }

func configure(opts []Option) *codec.Config { return codec.Configure[Archive](opts...) }

// InnerOnly saves only the root and the objects inside it. Any other that they
// refer to is written as its path, which a load looks up in its heap; one with
// an automatic name in its path is an error.
func InnerOnly() Option { return option(func(c *codec.Config) { c.InnerOnly = true }) }

// SaveGame saves only the properties of classes that are tagged savegame, each
// one whole, and what Serialize hooks write. The tag does nothing inside a plain struct.
//
// A load of such a file still makes new objects, whose other properties are at their defaults
// or their prefabs' values.
func SaveGame() Option { return option(func(c *codec.Config) { c.SaveGame = true }) }

// DropUnresolved saves as nil the references that a load could not resolve.
// In a text asset it also drops the lines that the load passed over.
// Once that has succeeded, later saves of those objects don't need it.
func DropUnresolved() Option { return option(func(c *codec.Config) { c.DropUnresolved = true }) }

// Compress saves all but the header compressed with zstd. A load needs no option.
func Compress() Option { return option(func(c *codec.Config) { c.Compress = true }) }

// WithMetadata saves a value, such as a title or a thumbnail, in the header,
// where [ReadHeader] finds it. Give it once for each key. A header holds 64 MiB at most.
func WithMetadata(key string, value []byte) Option {
	value = bytes.Clone(value)
	return option(func(c *codec.Config) {
		if c.Metadata == nil {
			c.Metadata = map[string][]byte{}
		}
		c.Metadata[key] = value
	})
}

// InheritDefaults loads a property that was saved at its old default, and that
// Serialize leaves alone, as today's default.
//
// Renumbering an enum makes no new default.
func InheritDefaults() Option { return option(func(c *codec.Config) { c.InheritDefaults = true }) }

// Strict makes a load fail with [ErrWouldLoseData] if its report has a loss.
// No PostLoad has run by then, and the report is returned with the error.
//
// It makes a save fail likewise at a pointer to a struct literal or a copy,
// which is no object, or to a destroyed asset. Those are otherwise saved as nil.
// A collection makes a reference to a destroyed asset nil, and then no save can tell.
func Strict() Option { return option(func(c *codec.Config) { c.Strict = true }) }

// KeepUnknown lets a game be played with a mod switched off. The load carries,
// and later saves write back, the properties that a class lacks, the values that
// no Serialize hook reads, and the overrides of objects that a prefab lacks. A
// placeholder stands in for such an object, and for an asset or a prefab that is
// missing. The report has these as [Placeholder], which is no loss.
//
// A field that a plain struct lacks, or a value that does not fit, is still a loss.
//
// It does not keep edits to a list of a mod's objects if that list is inside a struct.
func KeepUnknown() Option { return option(func(c *codec.Config) { c.KeepUnknown = true }) }

// WithRedirects makes a load, or [CheckSchema], follow renames. Without it a
// load takes the redirects of its heap's asset store.
func WithRedirects(r *Redirects) Option {
	return option(func(c *codec.Config) {
		if r != nil {
			c.Redirects = r.table
		}
	})
}

// WithProgram makes one call act as if [versioning.SetProgram] had been given
// p, so that a test can write an old file and then migrate it.
func WithProgram(p versioning.Program) Option { return option(func(c *codec.Config) { c.Program = p }) }

// WithCustomVersion makes one call act as if version were the latest of
// custom; with -1, as if it were not registered.
func WithCustomVersion(custom *versioning.Custom, version int) Option {
	return option(func(c *codec.Config) {
		if c.Customs == nil {
			c.Customs = map[*versioning.Custom]int{}
		}
		c.Customs[custom] = version
	})
}

// Limits bounds each file that is saved or loaded. Past a limit the error is
// [ErrLimit]. A field left at zero has its default.
//
// A damaged file within Size is always ErrCorrupt. Size is at most 1 GiB on 32-bit platforms,
// and Objects at most 2^30.
//
// A save adds up the Memory that the same program would need to load its file, a little
// generously, and fails if that is past the limit. So a file that can't be loaded does not
// replace one that can. Changed or unknown classes can take more. Each Serialize call counts as
// 320 bytes, so for millions of small values, such as tiles, put the hook on what holds them.
//
// The header, with its metadata, holds at most 64 MiB. A file is read whole before it is
// loaded. Short strings and short slices of numbers from one load share blocks of 512 bytes,
// and a block lives as long as anything in it.
type Limits struct {
	// Size is the most bytes in the file, and in its body once uncompressed:
	// 1 GiB by default, and under 4 GiB.
	Size int64
	// Memory is roughly the most bytes that a load allocates besides the file
	// itself, not counting what hooks allocate: 2 GiB by default. A save fails
	// if a load of its file would.
	Memory int64
	// Objects is the most objects: 16,777,216 by default.
	Objects int
	// Nesting is how deep plain values may lie in each other: 10,000 by
	// default, and 100,000 at most. References to objects don't nest.
	Nesting int
}

// WithLimits replaces the default limits.
func WithLimits(l Limits) Option { return option(func(c *codec.Config) { c.Limits = wire.Limits(l) }) }
