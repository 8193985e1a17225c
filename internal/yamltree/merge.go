package yamltree

import (
	"cmp"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/align"
)

// A conflict is what two sides want in one place. Either may want nothing.
type conflict struct{ ours, theirs []Entry }

// IsConflict reports whether e marks a conflict.
func (e Entry) IsConflict() bool { return e.written != nil && e.written.conflict != nil }

func hasConflict(n *Node) bool {
	if n.written != nil && n.written.original == n {
		return false
	}
	return slices.ContainsFunc(n.Entries, func(e Entry) bool { return e.IsConflict() || hasConflict(e.Value) })
}

// Merger joins the changes that two sides made to a base, entry by entry. The
// result is laid out as ours is, and has the comments of both.
type Merger struct {
	// Identity returns a lasting name for an entry of a mapping, which its key
	// then need not be, or "". Two entries that the sides added with one
	// identity must be equal.
	Identity func(Entry) string
	// IsReference reports whether an element of a list stands for something
	// that the list holds at most once, in no fixed place.
	IsReference func(*Node) bool
	// Conflicts counts the places that are marked.
	Conflicts int
}

// Merge merges three files whose roots are mappings. The base's may be nil.
// Print the root that it returns with the file that it returns.
func (m *Merger) Merge(base, ours, theirs *File) (*File, *Node) {
	result := *ours
	result.head = mergeComments(base.head, ours.head, theirs.head)
	result.tail = mergeComments(base.tail, ours.tail, theirs.tail)
	if result.head != ours.head || result.tail != ours.tail {
		result.Root = nil // so that it is printed even if no value changed
	}
	return &result, m.mapping(cmp.Or(base.Root, NewMapping()), ours.Root, theirs.Root)
}

// Conflict returns an entry that marks a conflict between two. One of them may be zero.
func (m *Merger) Conflict(ours, theirs Entry) Entry {
	m.Conflicts++
	c := &conflict{}
	if ours.Value != nil {
		c.ours = []Entry{ours}
	}
	if theirs.Value != nil {
		c.theirs = []Entry{theirs}
	}
	either := cmp.Or(ours, theirs)
	return Entry{Key: either.Key, Value: either.Value, written: &writtenEntry{conflict: c}}
}

// entry merges the versions of one entry, each zero if that side lacks it. The result is zero if it goes.
func (m *Merger) entry(base, ours, theirs Entry) Entry {
	if ours.Value == nil || theirs.Value == nil {
		kept := cmp.Or(ours, theirs)
		switch {
		case base.Value == nil:
			return kept
		case kept.Value == nil, Equal(base.Key, kept.Key) && sameValue(base.Value, kept.Value):
			return Entry{}
		}
		return m.Conflict(ours, theirs)
	}
	if base.Value == nil && ours.Key != nil && m.Identity(ours) != "" && !sameValue(ours.Value, theirs.Value) {
		return m.Conflict(ours, theirs)
	}
	key, agreed := pick(base.Key, ours.Key, theirs.Key)
	if !agreed {
		return m.Conflict(ours, theirs)
	}
	value := m.value(base.Value, ours.Value, theirs.Value)
	if value == nil {
		return m.Conflict(ours, theirs)
	}
	return withMergedComments(base, ours, theirs).With(key, value)
}

// pick returns the side that changed, unless both did and differently.
func pick(base, ours, theirs *Node) (picked *Node, agreed bool) {
	switch {
	case sameValue(ours, theirs), sameValue(base, theirs):
		return ours, true
	case sameValue(base, ours):
		return theirs, true
	}
	return nil, false
}

// sameValue is [Equal], but for the order of keys.
func sameValue(a, b *Node) bool {
	if a == nil || b == nil || a.Kind == Scalar || a.Kind != b.Kind || len(a.Entries) != len(b.Entries) {
		return Equal(a, b)
	}
	var byKey map[string]*Node
	for i, e := range a.Entries {
		other := b.Entries[i].Value
		if !Equal(e.Key, b.Entries[i].Key) {
			if byKey == nil {
				byKey = map[string]*Node{}
				for _, e := range b.Entries {
					byKey[e.Key.String()] = e.Value
				}
			}
			other = byKey[e.Key.String()]
		}
		if !sameValue(e.Value, other) {
			return false
		}
	}
	return true
}

// value returns nil for a conflict that is about the value as a whole.
func (m *Merger) value(base, ours, theirs *Node) *Node {
	if ours.Kind == Scalar || ours.Kind != theirs.Kind {
		picked, _ := pick(base, ours, theirs)
		return picked
	}
	hadNone := base == nil || base.IsNull()
	switch {
	case !hadNone && base.Kind != ours.Kind, hadNone && ours.Kind == List && !m.holdReferences(ours, theirs):
		picked, _ := pick(base, ours, theirs)
		return picked
	case hadNone:
		base = &Node{Kind: ours.Kind}
	}
	if ours.Kind == Mapping {
		return m.mapping(base, ours, theirs)
	}
	return m.list(base, ours, theirs)
}

func (m *Merger) holdReferences(lists ...*Node) bool {
	for _, list := range lists {
		if slices.ContainsFunc(list.Entries, func(e Entry) bool { return !m.IsReference(e.Value) }) {
			return false
		}
	}
	return true
}

func (m *Merger) identityOf(e Entry) string {
	if id := m.Identity(e); id != "" {
		return "id " + id
	}
	return "key " + e.Key.String()
}

func (m *Merger) index(n *Node) (ids []string, byID map[string]Entry) {
	ids, byID = identities(n.Entries, m.identityOf), make(map[string]Entry, len(n.Entries))
	for i, id := range ids {
		byID[id] = n.Entries[i]
	}
	return ids, byID
}

// mapping keeps our order. What only they have goes after what it follows
// there, and after what we added in the same place.
func (m *Merger) mapping(base, ours, theirs *Node) *Node {
	_, inBase := m.index(base)
	ourIDs, inOurs := m.index(ours)
	theirIDs, inTheirs := m.index(theirs)
	after, previous := map[string][]string{}, ""
	for _, id := range theirIDs {
		if inOurs[id].Value != nil {
			previous = id
		} else {
			after[previous] = append(after[previous], id)
		}
	}
	var order []string
	waiting := after[""]
	for _, id := range ourIDs {
		if inTheirs[id].Value != nil {
			order, waiting = append(order, waiting...), after[id]
		}
		order = append(order, id)
	}
	var entries []Entry
	byKey := map[string]int{}
	for _, id := range append(order, waiting...) {
		e := m.entry(inBase[id], inOurs[id], inTheirs[id])
		if e.Value == nil {
			continue
		}
		// Two entries with their own identities may have come to one key.
		key := e.Key.String()
		if at, taken := byKey[key]; taken && !e.IsConflict() && !entries[at].IsConflict() {
			entries[at] = m.Conflict(entries[at], e)
			continue
		}
		byKey[key] = len(entries)
		entries = append(entries, e)
	}
	return laidOutAs(base, ours, theirs).With(entries)
}

// laidOutAs returns ours, unless only they have changed from brackets to a block, as comments on its entries need.
func laidOutAs(base, ours, theirs *Node) *Node {
	isFlow := func(n *Node) bool { return n.written != nil && n.written.isFlow }
	if isFlow(base) && isFlow(ours) && !isFlow(theirs) {
		return theirs
	}
	return ours
}

// listChanges is what one side did to a list.
type listChanges struct {
	// became has each element of the base as it is now, or zero.
	became []Entry
	// added has the new elements before each of the base, and then those at the end.
	added [][]Entry
}

func elementText(e Entry) string { return e.Value.String() }

// changesTo takes an element that moved for one that went and one that came.
func changesTo(base []string, side *Node, pair func(before, after []string) []int) listChanges {
	partner := pair(base, identities(side.Entries, elementText))
	c := listChanges{make([]Entry, len(base)), make([][]Entry, len(base)+1)}
	next := 0
	for _, i := range align.InOrder(partner) {
		c.became[i], c.added[i] = side.Entries[partner[i]], side.Entries[next:partner[i]]
		next = partner[i] + 1
	}
	c.added[len(base)] = side.Entries[next:]
	return c
}

func (m *Merger) list(base, ours, theirs *Node) *Node {
	before := identities(base.Entries, elementText)
	if m.holdReferences(base, ours, theirs) {
		return m.references(before, base, ours, theirs)
	}
	pair := pairElements
	if mayCountPlaces(base, ours, theirs) {
		if clashInPlaces(before, identities(ours.Entries, elementText), identities(theirs.Entries, elementText)) {
			return nil
		}
		pair = pairByPlace
	}
	our, their := changesTo(before, ours, pair), changesTo(before, theirs, pair)
	counted := m.Conflicts
	var entries []Entry
	bothDropped := false
	for i := range len(before) + 1 {
		a, b := our.added[i], their.added[i]
		switch same := sameValue(&Node{Kind: List, Entries: a}, &Node{Kind: List, Entries: b}); {
		case same:
			b = nil
		case len(a) > 0 && len(b) > 0 && bothDropped:
			m.Conflicts = counted
			return nil
		}
		entries = append(append(entries, a...), b...)
		if i == len(before) {
			break
		}
		bothDropped = our.became[i].Value == nil && their.became[i].Value == nil
		if e := m.entry(base.Entries[i], our.became[i], their.became[i]); e.Value != nil {
			entries = append(entries, e)
		}
	}
	return laidOutAs(base, ours, theirs).With(entries)
}

// mayCountPlaces reports whether a list's elements may mean something by their
// places: it keeps its length, as an array does, or it holds numbers.
func mayCountPlaces(base, ours, theirs *Node) bool {
	keepsLength := len(ours.Entries) == len(base.Entries) && len(theirs.Entries) == len(base.Entries)
	return keepsLength || slices.ContainsFunc(slices.Concat(base.Entries, ours.Entries), func(e Entry) bool { return isNumber(e.Value) })
}

// clashInPlaces reports whether merging place by place could put a change where it was not meant.
func clashInPlaces(base, ours, theirs []string) bool {
	if slices.Equal(ours, theirs) {
		return false
	}
	if len(ours) != len(base) && len(theirs) != len(base) {
		return true
	}
	if !hasMoves(base, ours) && !hasMoves(base, theirs) {
		return false
	}
	for i := range min(len(base), len(ours), len(theirs)) {
		if ours[i] != base[i] && theirs[i] != base[i] && ours[i] != theirs[i] {
			return true
		}
	}
	return false
}

func hasMoves(before, after []string) bool {
	for i, j := range align.PairEqual(before, after) {
		if j != align.None && j != i {
			return true
		}
	}
	return false
}

func pairByPlace(before, after []string) []int {
	partner := slices.Repeat([]int{align.None}, len(before))
	for i := range min(len(before), len(after)) {
		partner[i] = i
	}
	return partner
}

// isNumber guesses, since there are no types.
func isNumber(n *Node) bool {
	return n.Value != "" && strings.IndexByte("0123456789-+.", n.Value[0]) >= 0
}

// references takes both sides' additions and removals, and has no conflicts.
func (m *Merger) references(before []string, base, ours, theirs *Node) *Node {
	our, their := changesTo(before, ours, align.PairEqual), changesTo(before, theirs, align.PairEqual)
	inBase, inOurs, inTheirs := count(before), count(identities(ours.Entries, elementText)), count(identities(theirs.Entries, elementText))
	var entries []Entry
	written := map[string]int{}
	add := func(e Entry) {
		text := elementText(e)
		wanted := inOurs[text]
		if wanted == inBase[text] {
			wanted = inTheirs[text]
		}
		if written[text] < wanted {
			written[text]++
			entries = append(entries, e)
		}
	}
	for i := range len(before) + 1 {
		for _, e := range slices.Concat(our.added[i], their.added[i]) {
			add(e)
		}
		if i < len(before) && our.became[i].Value != nil && their.became[i].Value != nil {
			add(withMergedComments(base.Entries[i], our.became[i], their.became[i]))
		}
	}
	return laidOutAs(base, ours, theirs).With(entries)
}

func count(texts []string) map[string]int {
	counts := make(map[string]int, len(texts))
	for _, text := range texts {
		counts[text]++
	}
	return counts
}

// withMergedComments returns ours with the changes that they made to its comments.
func withMergedComments(base, ours, theirs Entry) Entry {
	var old writtenEntry
	if base.written != nil {
		old = *base.written
	}
	if ours.written == nil || theirs.written == nil {
		return ours
	}
	w := *ours.written
	if w.inFlow == theirs.written.inFlow {
		w.above = mergeComments(old.above, w.above, theirs.written.above)
	}
	w.beside = mergeComments(old.beside, w.beside, theirs.written.beside)
	if w.beside != ours.written.beside {
		w.value = nil // its text has the old comment
	}
	if w != *ours.written {
		ours.written = &w
	}
	return ours
}

// mergeComments takes the side that changed. If both did, it keeps both: a comment is no reason for a conflict.
func mergeComments(base, ours, theirs string) string {
	same := func(a, b string) bool { return slices.Equal(strings.Fields(a), strings.Fields(b)) }
	switch {
	case same(base, theirs), same(ours, theirs):
		return ours
	case same(base, ours):
		return theirs
	}
	has := count(slices.Collect(strings.Lines(ours + base)))
	for line := range strings.Lines(theirs) {
		if has[line] == 0 {
			ours += line
		}
	}
	return ours
}
