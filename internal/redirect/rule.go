package redirect

import (
	"fmt"
	"strings"

	"github.com/marrow/marrow/internal/text"
)

// Kind says what a [Rule] renames.
type Kind uint8

// The kinds of rule.
const (
	Class Kind = iota
	Struct
	Enum
	Function
	Property
	Package

	member // of an enum; only in a Table
)

var kindNames = [...]string{"class", "struct", "enum", "function", "property", "package", "enum member"}

// String returns the kind as a word for messages.
func (k Kind) String() string {
	if int(k) < len(kindNames) {
		return kindNames[k]
	}
	return fmt.Sprintf("kind %d", k)
}

func (k Kind) isType() bool { return k == Class || k == Struct || k == Enum }

// Rule is one redirect, as its author wrote it.
type Rule struct {
	Kind Kind
	// Old and New are "Mod.Name" for a type, "Mod.Owner.Name" for a property or
	// function, and a path for a package; "/Script/" may come before Mod. Old
	// may leave out the first parts, to match any, and New too, to keep them.
	Old, New string
	// Values renames an enum's members, with or without a New.
	Values map[string]string
	// Substring makes the rule replace Old wherever it is in a name.
	Substring bool
	// Wildcard makes "..." at either end of Old stand for any text, which is kept.
	Wildcard bool
	// Source is "file:line", for errors. It may be empty.
	Source string
	// Skipped, if set, is the reason that a line of a file is not followed.
	// Such a rule has only its Source besides.
	Skipped string
}

const wildcard = "..."

// isPartial reports whether the rule replaces a part of a name.
func (r *Rule) isPartial() bool { return r.Substring || r.Wildcard }

// A rename is a rule, or one of its Values, in the form that lookups use.
type rename struct {
	old, new string
	scope    scope
	rule     *Rule
	// atStart and atEnd tie a partial rename to that end of a name.
	atStart, atEnd bool
	// implied marks an enum's Values under its new name, which yield to a rule
	// written for that name.
	implied bool
	// writtenOld and writtenNew are the names as the author wrote them.
	writtenOld, writtenNew string
}

func (r *rename) names() string { return text.Safe(r.writtenOld) + " to " + text.Safe(r.writtenNew) }

func (r *rename) String() string {
	if r.rule.Source == "" {
		return r.names()
	}
	return r.names() + " (" + text.Safe(r.rule.Source) + ")"
}

func (r *Rule) errorf(format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	if r.Source == "" {
		return err
	}
	return fmt.Errorf("%s: %w", text.Safe(r.Source), err)
}

// replaceIn applies a partial rename. Where the new text contains the old, it
// leaves the new alone, or a name saved after the rename would grow at every load.
func (r *rename) replaceIn(name string) string {
	grows := strings.Contains(r.new, r.old)
	switch {
	case r.atStart:
		module := ""
		if r.rule.Kind.isType() && !strings.Contains(r.old, ".") {
			module = name[:strings.LastIndexByte(name, '.')+1]
		}
		rest, found := strings.CutPrefix(name[len(module):], r.old)
		if !found || grows && strings.HasPrefix(name[len(module):], r.new) {
			return name
		}
		if strings.Contains(r.new, ".") {
			return r.new + rest
		}
		return module + r.new + rest
	case r.atEnd:
		rest, found := strings.CutSuffix(name, r.old)
		if !found || grows && strings.HasSuffix(name, r.new) {
			return name
		}
		return rest + r.new
	case grows:
		return strings.NewReplacer(r.new, r.new, r.old, r.new).Replace(name)
	}
	return strings.ReplaceAll(name, r.old, r.new)
}
