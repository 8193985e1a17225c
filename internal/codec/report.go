package codec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/text"
)

// Report, Entry and Change mirror the types that package serialize documents.
type (
	Report struct{ Entries []Entry }
	Entry  struct {
		Change       Change
		Class, Field string
		Path         string
		Count        int
		Detail       string
	}
	Change uint8
)

// The changes, least grave first.
const (
	Added Change = iota
	Converted
	Placeholder
	UnknownVersion
	Removed
	Lost
	Unresolved
)

// Publish returns r as an R, which is serialize.Report. It keeps nil.
func Publish[R ~struct{ Entries []E }, E ~struct {
	Change       C
	Class, Field string
	Path         string
	Count        int
	Detail       string
}, C ~uint8](r *Report) *R {
	if r == nil {
		return nil
	}
	var entries []E
	for _, e := range r.Entries {
		entries = append(entries, E{C(e.Change), e.Class, e.Field, e.Path, e.Count, e.Detail})
	}
	return &R{entries}
}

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
	return text.Safe(Join(e.Class, e.Field)) + ": " + line
}

// Join puts a dot between two parts of a name, either of which may be empty.
func Join(outer, inner string) string {
	if outer == "" || inner == "" {
		return outer + inner
	}
	return outer + "." + inner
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
	return slices.DeleteFunc(slices.Clone(r.Entries), func(e Entry) bool { return !e.Change.IsLoss() })
}

// A counter is an entry while a load is under way.
type counter struct {
	Entry
	last *core.Header
	// classRefs counts the objects that refer to a placeholder's class. It is reported if the class has no objects itself.
	classRefs *counter
}

func (c *counter) referrers() *counter {
	if c.classRefs == nil {
		c.classRefs = &counter{Entry: c.Entry}
		c.classRefs.Count = 0
	}
	return c.classRefs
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

// addAll counts the entries of another report.
func (t tally) addAll(entries []Entry) {
	for _, e := range entries {
		count := e.Count
		e.Count = 0
		t.counter(e).Count += count
	}
}

func (t tally) report() *Report {
	if len(t) == 0 {
		return &Report{}
	}
	var entries []Entry
	for _, c := range t {
		if c.Count == 0 && c.classRefs != nil {
			c = c.classRefs
		}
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
