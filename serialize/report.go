package serialize

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/text"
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
	// Path is what an Unresolved reference led to.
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
	Converted                    // the field's type changed, and its value was kept
	Placeholder                  // the class is unknown or abstract; its objects save back whole
	UnknownVersion               // the file depends on a custom version that the program lacks, or has lower
	Removed                      // a saved value has no field, and no hook read it
	Lost                         // a saved value does not fit its field
	Unresolved                   // a reference leads to a path where nothing could be loaded
)

var changeNames = []string{"added", "converted", "placeholder", "unknown version", "removed", "lost", "unresolved"}

// String returns the change in lower-case words.
func (c Change) String() string {
	if int(c) >= len(changeNames) {
		return fmt.Sprintf("change %d", c)
	}
	return changeNames[c]
}

// IsLoss reports whether the file holds something that the loaded objects don't.
func (c Change) IsLoss() bool { return c >= Removed }

// String returns the entry as one line that is safe for a terminal.
func (e Entry) String() string {
	unit := "object"
	if e.Change == UnknownVersion {
		unit = "file"
	}
	if e.Count != 1 {
		unit += "s"
	}
	line := fmt.Sprintf("%s: %s (%d %s)", e.Change, text.Safe(e.Detail), e.Count, unit)
	if e.Class == "" {
		return line
	}
	return text.Safe(join(e.Class, e.Field)) + ": " + line
}

func join(outer, inner string) string {
	if outer == "" || inner == "" {
		return outer + inner
	}
	return outer + "." + inner
}

// String returns a line for each entry, and so nothing for a clean report.
func (r *Report) String() string {
	if r == nil {
		return ""
	}
	return lines(r.Entries)
}

func lines(entries []Entry) string {
	all := make([]string, len(entries))
	for i, e := range entries {
		all[i] = e.String()
	}
	return strings.Join(all, "\n")
}

// Losses returns the entries whose change [Change.IsLoss].
func (r *Report) Losses() []Entry {
	if r == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.Entries), func(e Entry) bool { return !e.Change.IsLoss() })
}

// A counter is an entry while a load is under way.
type counter struct {
	Entry
	last *core.Header
}

func (c *counter) add(holder *core.Header) {
	if c.last != holder {
		c.last = holder
		c.Count++
	}
}

// A tally holds a load's counters, each under its entry without count and detail.
type tally map[Entry]*counter

func (t tally) counter(e Entry) *counter {
	key := e
	if e.Change != UnknownVersion {
		key.Detail = ""
	}
	if t[key] == nil {
		t[key] = &counter{Entry: e}
	}
	return t[key]
}

func (t tally) report() *Report {
	var entries []Entry
	for _, c := range t {
		if c.Count > 0 {
			entries = append(entries, c.Entry)
		}
	}
	place := func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.Field, b.Field), cmp.Compare(a.Path, b.Path))
	}
	slices.SortFunc(entries, func(a, b Entry) int {
		return cmp.Or(place(a, b), cmp.Compare(b.Change, a.Change), cmp.Compare(a.Detail, b.Detail))
	})
	return &Report{slices.CompactFunc(entries, func(a, b Entry) bool { return a.Class != "" && place(a, b) == 0 })}
}
