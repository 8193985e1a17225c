package serialize

import (
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/codec"
)

// Report says where a load found the file and the program to differ. A rename
// that was followed is no difference.
type Report struct {
	// Entries has one entry for each class and field, and for each unresolved
	// path, sorted. Where several changes apply, it is the gravest.
	Entries []Entry
}

// Entry is one difference.
type Entry struct {
	Change Change
	// Class is today's name for the class that declares the field. Field is a
	// path such as "Stats.Mana". Either is empty where it does not apply.
	Class, Field string
	// Path is what an Unresolved reference led to, or the prefab's object that the entry is about.
	Path string
	// Count is how many objects it concerns, or for UnknownVersion how many files.
	Count int
	// Detail is for people. Where objects differ, it is about the first.
	Detail string
}

// Change is a kind of difference.
type Change uint8

// The changes, least grave first.
const (
	Added          Change = iota // the field is new, and has its default
	Converted                    // the field's type changed, and its value was kept; or a text removes what is not there
	Placeholder                  // the class is unknown or abstract, or [KeepUnknown] carries something; it saves back whole
	UnknownVersion               // the file depends on a custom version that the program lacks, or has lower
	Removed                      // a saved value has no field, and no hook read it
	Lost                         // a saved value does not fit its field
	Unresolved                   // a reference leads to a path where nothing could be loaded
)

// String returns the change in lower-case words.
func (c Change) String() string { return codec.Change(c).String() }

// IsLoss reports whether the file holds something that the loaded objects don't.
func (c Change) IsLoss() bool { return c >= Removed }

// String returns the entry as one line that is safe for a terminal.
func (e Entry) String() string {
	return codec.Entry{Change: codec.Change(e.Change), Class: e.Class, Field: e.Field, Path: e.Path, Count: e.Count, Detail: e.Detail}.String()
}

// String returns a line for each entry, and so nothing for a clean report.
func (r *Report) String() string {
	if r == nil {
		return ""
	}
	lines := make([]string, len(r.Entries))
	for i, e := range r.Entries {
		lines[i] = e.String()
	}
	return strings.Join(lines, "\n")
}

// Losses returns the entries whose change [Change.IsLoss].
func (r *Report) Losses() []Entry {
	if r == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.Entries), func(e Entry) bool { return !e.Change.IsLoss() })
}
