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
func CheckSchema(name string, committed []byte, opts ...Option) error {
	return codec.About("check the schema", name, schema.Check(committed, configure(opts)))
}

// AcceptLoss makes [CheckSchema] pass over problems at these places, each
// spelled as its line of the error begins, such as "game.Enemy.HP".
func AcceptLoss(places ...string) Option {
	places = slices.Clone(places)
	return option(func(c *codec.Config) { c.Accepted = append(c.Accepted, places...) })
}
