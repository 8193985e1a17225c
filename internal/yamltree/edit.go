package yamltree

import (
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/align"
)

// Update returns old, changed to say what fresh says. Whatever says so
// already stays as it was written, and so does the order of a mapping's keys.
// old may be nil.
func Update(old, fresh *Node) *Node {
	switch {
	case old == nil || old.Kind != fresh.Kind:
		return fresh
	case old.Kind == Scalar && !Equal(old, fresh):
		return fresh
	case old.Kind == Scalar:
		return old
	case old.Kind == List:
		return old.WithElements(fresh.Entries, func(e Entry) string { return e.Value.String() }, func(old Entry, i int) *Node {
			return Update(old.Value, fresh.Entries[i].Value)
		})
	}
	had := make(map[string]Entry, len(old.Entries))
	for _, e := range old.Entries {
		had[e.Key.String()] = e
	}
	entries := make([]Entry, len(fresh.Entries))
	for i, e := range fresh.Entries {
		entries[i] = had[e.Key.String()].Set(e.Key, Update(had[e.Key.String()].Value, e.Value))
	}
	return Arrange(old, entries)
}

// Set returns e with a value, and with key unless its own is equal. e may be zero.
func (e Entry) Set(key, value *Node) Entry {
	if Equal(e.Key, key) {
		key = e.Key
	}
	return e.With(key, value)
}

// Arrange returns a mapping of the entries. Those that were made from old's
// keep their order, and each of the others goes before the next that was. old
// may be nil, or no mapping.
func Arrange(old *Node, entries []Entry) *Node {
	if old == nil || old.Kind != Mapping {
		return NewMapping(entries...)
	}
	if slices.EqualFunc(old.Entries, entries, func(a, b Entry) bool { return a.written == b.written }) {
		return old.With(entries)
	}
	place := make(map[*writtenEntry]int, len(old.Entries))
	for i, e := range old.Entries {
		place[e.written] = i
	}
	runs, from := make([][]Entry, len(old.Entries)), 0
	for i, e := range entries {
		if at, isOld := place[e.written]; isOld && e.written != nil && runs[at] == nil {
			runs[at], from = entries[from:i+1], i+1
		}
	}
	var kept keptEntries
	for at, run := range runs {
		if run == nil {
			kept.drop(old.Entries[at])
		}
		kept.add(run...)
	}
	kept.add(entries[from:]...)
	return old.With(kept.entries)
}

// WithElements returns the list n with the fresh elements. One that has the
// same identity as an old one, or that takes an old one's place, keeps that
// one's comments, and gets the value that update gives for the two.
func (n *Node) WithElements(fresh []Entry, identity func(Entry) string, update func(old Entry, i int) *Node) *Node {
	partner := pairElements(identities(n.Entries, identity), identities(fresh, identity))
	oldOf := make([]int, len(fresh)) // 1 + an index
	for i, j := range partner {
		if j != align.None {
			oldOf[j] = i + 1
		}
	}
	var kept keptEntries
	passed := 0
	dropUpTo := func(end int) {
		for ; passed < end; passed++ {
			if partner[passed] == align.None {
				kept.drop(n.Entries[passed])
			}
		}
	}
	for j, e := range fresh {
		if i := oldOf[j] - 1; i >= 0 {
			dropUpTo(i)
			e = n.Entries[i].With(nil, update(n.Entries[i], j))
		}
		kept.add(e)
	}
	dropUpTo(len(partner))
	return n.With(kept.entries)
}

func identities(entries []Entry, identity func(Entry) string) []string {
	all := make([]string, len(entries))
	for i, e := range entries {
		all[i] = identity(e)
	}
	return all
}

// pairElements pairs equal elements, and then runs that were replaced by as many.
func pairElements(before, after []string) []int {
	partner := align.PairElements(before, after)
	align.EachGap(partner, len(after), func(gone, come []int) {
		if len(gone) == len(come) {
			for k, i := range gone {
				partner[i] = come[k]
			}
		}
	})
	return partner
}

// keptEntries gathers the entries of a changed list or mapping, in order.
type keptEntries struct {
	entries []Entry
	// orphaned is the comments that stood above dropped entries. They may be a
	// heading, so they stay if the next entry has no comment of its own.
	orphaned string
	column   int
}

func (k *keptEntries) add(entries ...Entry) {
	for _, e := range entries {
		if k.orphaned != "" {
			if strings.Contains(e.above(), "#") {
				k.orphaned = setApart(k.orphaned)
			}
			e = e.withAbove(k.orphaned+e.above(), k.column)
			k.orphaned = ""
		}
		k.entries = append(k.entries, e)
	}
}

// setApart returns the comments that a blank line parts from the entry below them.
func setApart(above string) string {
	end := strings.LastIndex(above, "\n\n")
	if end < 0 || !strings.Contains(above[:end], "#") {
		return ""
	}
	return above[:end+len("\n\n")]
}

func (k *keptEntries) drop(e Entry) {
	if strings.Contains(e.above(), "#") && !e.written.inFlow {
		k.orphaned += e.above()
		k.column = e.written.column
	}
}

func (e Entry) above() string {
	if e.written == nil {
		return ""
	}
	return e.written.above
}

func (e Entry) withAbove(above string, column int) Entry {
	w := writtenEntry{column: column}
	if e.written != nil {
		w = *e.written
	}
	w.above = above
	e.written = &w
	return e
}

// Replace returns n with each scalar, keys included, replaced by what replace gives for it.
func Replace(n *Node, replace func(*Node) *Node) *Node {
	if n == nil {
		return nil
	}
	if n.Kind == Scalar {
		return replace(n)
	}
	entries := make([]Entry, len(n.Entries))
	for i, e := range n.Entries {
		entries[i] = e.With(Replace(e.Key, replace), Replace(e.Value, replace))
	}
	return n.With(entries)
}
