package serialize

import (
	"slices"

	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/serialize/internal/schema"
)

// Schema describes, as text, all that this program can put in a file: its
// versions, its registered classes, structs and enums, and the types inside
// them. The same declarations give the same text on every platform. Commit
// one with each release, for [CheckSchema]. Of the options, [WithProgram] and
// [WithCustomVersion] apply.
func Schema(opts ...Option) []byte { return schema.Write(configure(opts)) }

// CheckSchema compares this program with the text that [Schema] gave for an
// earlier one. If a file of that program could lose data in this one, or be
// refused by it, the error matches [ErrWouldLoseData] and has a line for each
// problem, with its cure. The name is that of its file, for errors.
//
// Give it the [WithRedirects] that loads get. It does not run hooks, so a
// value that Serialize migrates needs [AcceptLoss], as a deliberate loss does.
//
// Besides a value that would not fit, it fails if:
//
//   - a class is gone or has become abstract, or a registered struct is gone;
//   - a version fell, or a custom version is gone;
//   - a Serialize hook is gone, or a field is no longer savegame;
//   - one type with a marshaler became another.
//
// An abstract class counts as though it had objects, since scripts and mods may derive from it.
//
// It can't see: a change of meaning; whether a reference that became Weak was all that kept its
// target; the values that hooks write; what a marshaler does with its bytes; an enum's numbers
// that are no member; the functions that events are bound to; assets' paths; and script
// classes. Old files, loaded with Strict in a test, cover those.
//
// A schema reads the same with CRLF, a byte order mark, or spaces for tabs, and may have
// comment lines that start with #. It has at most 16 MiB, and a type in it nests at most 100
// deep.
func CheckSchema(name string, committed []byte, opts ...Option) error {
	return codec.About("check the schema", name, schema.Check(committed, configure(opts)))
}

// AcceptLoss makes [CheckSchema] pass over problems at these places, each
// spelled as its line of the error begins, such as "game.Enemy.HP".
func AcceptLoss(places ...string) Option {
	places = slices.Clone(places)
	return option(func(c *codec.Config) { c.Accepted = append(c.Accepted, places...) })
}
