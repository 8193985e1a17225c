package redirect

import (
	"fmt"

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
	// Source is "file:line", for errors. It may be empty.
	Source string
}

// A rename is a rule, or one of its Values, in the form that lookups use.
type rename struct {
	old, new string
	rule     *Rule
	// implied marks an enum's Values under its new name, which yield to a rule
	// written for that name.
	implied bool
	// label is the old and new name as the author wrote them.
	label [2]string
}

func (r *rename) String() string {
	s := text.Safe(r.label[0]) + " to " + text.Safe(r.label[1])
	if r.rule.Source != "" {
		s += " (" + text.Safe(r.rule.Source) + ")"
	}
	return s
}

func (r *Rule) errorf(format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	if r.Source == "" {
		return err
	}
	return fmt.Errorf("%s: %w", text.Safe(r.Source), err)
}
