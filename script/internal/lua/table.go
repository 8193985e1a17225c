package lua

import (
	"iter"
	"math"
	"slices"
)

// A Table is a list of the values at 1, 2, 3..., and entries for all other
// keys in the order of their insertion. The zero Table is empty.
//
// The list grows only at its end, so t[1e6] costs one entry, and it never ends
// with nil, so its length is a border. A removed entry keeps its key and its
// place, since next may be at it, until such entries outnumber the rest.
type Table struct {
	marks
	stamp     uint32 // see State.stamp
	live      int32  // entries that have a value
	cursor    int32  // the entry that next last returned
	indexSlot int32  // the entry where __index was last found
	filter    uint64 // has the filterBit of each key
	meta      *Table
	list      []Value
	entries   []entry
	index     *hashIndex // nil up to maxUnindexed entries
}

type entry struct{ key, value Value }

// NewTable returns an empty table with room for some items and entries. A small
// table and its room are one allocation.
func (s *State) NewTable(items, entries int) (t *Table) {
	items, entries = items+items%2, entries+entries%2
	s.Allocate(tableSize + items*valueSize + entries*entrySize)
	switch {
	case items == 0 && entries == 0:
		t = &Table{}
	case items == 0 && entries == 2:
		both := &withRoom[Table, [2]entry]{}
		t, both.head.entries = &both.head, both.room[:0]
	case items == 0 && entries == 4:
		both := &withRoom[Table, [4]entry]{}
		t, both.head.entries = &both.head, both.room[:0]
	case entries == 0 && items == 2:
		both := &withRoom[Table, [2]Value]{}
		t, both.head.list = &both.head, both.room[:0]
	case entries == 0 && items == 4:
		both := &withRoom[Table, [4]Value]{}
		t, both.head.list = &both.head, both.room[:0]
	default:
		t = &Table{list: make([]Value, 0, items), entries: make([]entry, 0, entries)}
	}
	t.stamp = s.stamp
	return t
}

type withRoom[Head, Room any] struct {
	head Head
	room Room
}

// Len is #t without metamethods.
func (t *Table) Len() int { return len(t.list) }

// position returns a key's index from 0, if it is a whole number from 1 to n.
func position(key Value, n int) (int, bool) {
	f := math.Float64frombits(key.bits) // NaN or 0 for what is no number
	i := int(f)
	return i - 1, uint(i-1) < uint(n) && float64(i) == f
}

// Get is rawget.
func (t *Table) Get(key Value) Value {
	if i, ok := position(key, len(t.list)); ok {
		return t.list[i]
	}
	if slot := t.find(key); slot >= 0 {
		return t.entries[slot].value
	}
	return Nil
}

// Item is Get for a whole number.
func (t *Table) Item(at int) Value {
	if uint(at-1) < uint(len(t.list)) {
		return t.list[at-1]
	}
	return t.Get(Int(at))
}

// Set is rawset.
func (s *State) Set(t *Table, key, value Value) {
	s.beforeStore(t, key, value)
	if i, ok := position(key, len(t.list)+1); ok {
		s.setItem(t, i, value)
	} else if slot := t.find(key); slot >= 0 {
		t.setEntry(slot, value)
	} else {
		s.addEntry(t, key, value)
	}
}

// Append sets t[#t+1].
func (s *State) Append(t *Table, value Value) {
	s.beforeStore(t, Nil, value)
	s.setItem(t, len(t.list), value)
}

func (s *State) setItem(t *Table, i int, value Value) {
	if i < len(t.list) {
		t.list[i] = value
		t.trim()
	} else if !value.IsNil() {
		s.reserveItems(t, i+1)
		t.list = t.list[:i+1] // clearing a weak table may just have shortened it
		t.list[i] = value
		t.forgetItem(i + 1)
		s.absorb(t)
	}
}

// reserveItems makes room for a list of n.
func (s *State) reserveItems(t *Table, n int) {
	if n > cap(t.list) {
		t.list = regrown(s, t.list, n, valueSize)
		t.dropLastNils() // the allocation may have cleared a weak table
	}
}

// regrown moves a table's list or entries to where there is room for n.
func regrown[E any](s *State, old []E, n, size int) []E {
	room := max(n, 4, 2*len(old))
	if s.config.MemoryLimit > 0 && len(old) > 1024 {
		room = max(n, len(old)+len(old)/4) // so that a script can use most of its limit
	}
	s.Allocate((room - cap(old)) * size)
	grown := make([]E, len(old), room)
	copy(grown, old)
	if len(old) <= 4 {
		clear(old) // it may be part of the table's own memory
	}
	return grown
}

func (t *Table) dropLastNils() {
	n := len(t.list)
	for n > 0 && t.list[n-1].IsNil() {
		n--
	}
	t.list = t.list[:n]
}

// trim is dropLastNils, and gives up most of the room of a list that has shrunk.
func (t *Table) trim() {
	t.dropLastNils()
	if n := len(t.list); cap(t.list) > 1024 && n < cap(t.list)/8 {
		t.list = append(make([]Value, 0, 2*n), t.list...)
	}
}

// absorb moves to the list the entries that now follow it.
func (s *State) absorb(t *Table) {
	for t.filter&otherKeys != 0 {
		slot := t.find(Int(len(t.list) + 1))
		if slot < 0 || t.entries[slot].value.IsNil() {
			return
		}
		if len(t.list) == cap(t.list) {
			s.reserveItems(t, len(t.list)+1)
			continue // that may have cleared a weak table
		}
		t.list = append(t.list, t.entries[slot].value)
		t.forget(slot)
	}
}

// setItems stores a constructor's items, nils too, from index first on.
func (s *State) setItems(t *Table, first int, items []Value) {
	s.beforeChange(t)
	end := first + len(items)
	s.reserveItems(t, end)
	for i := len(t.list); i < end; i++ {
		t.forgetItem(i + 1)
	}
	t.list = t.list[:max(end, len(t.list))]
	copy(t.list[first:], items)
	s.absorb(t)
	t.dropLastNils()
}

func (t *Table) setEntry(slot int, value Value) {
	e := &t.entries[slot]
	if !e.value.IsNil() {
		t.live--
	}
	if !value.IsNil() {
		t.live++
		t.index.noteLive(slot)
	}
	e.value = value
}

// forget removes an entry and its key.
func (t *Table) forget(slot int) {
	t.setEntry(slot, Nil)
	t.entries[slot].key = Nil
}

// forgetItem removes the entry, if there is one, of a key that joins the list.
func (t *Table) forgetItem(at int) {
	if t.filter&otherKeys == 0 {
		return
	}
	if slot := t.find(Int(at)); slot >= 0 {
		t.forget(slot)
	}
}

// addEntry adds a key that t does not have.
func (s *State) addEntry(t *Table, key, value Value) {
	if key.IsNil() {
		s.Raise("table index is nil")
	}
	if key.isNumber() && math.IsNaN(key.float()) {
		s.Raise("table index is NaN")
	}
	if value.IsNil() {
		return
	}
	if len(t.entries) > 2*int(t.live)+8 {
		t.compact()
	}
	if len(t.entries) == cap(t.entries) {
		t.entries = regrown(s, t.entries, len(t.entries)+1, entrySize+2*bucketSize)
	}
	key = asKey(key)
	t.entries = append(t.entries, entry{key, value})
	t.live++
	t.filter |= filterOf(key)
	t.indexLast()
}

// compact drops the removed entries.
func (t *Table) compact() {
	t.entries = slices.DeleteFunc(t.entries, func(e entry) bool { return e.value.IsNil() })
	if n := len(t.entries); cap(t.entries) > 8*n+64 {
		t.entries = append(make([]entry, 0, 2*n), t.entries...)
	}
	t.filter = 0
	for _, e := range t.entries {
		t.filter |= filterOf(e.key)
	}
	t.reindex()
}

// next is Lua's next: the list, then the entries. It also counts the empty
// places that it passed.
func (t *Table) next(after Value) (key, value Value, skipped int) {
	item, slot := len(t.list), 0
	if i, ok := position(after, len(t.list)); ok {
		item = i + 1
	} else if after.IsNil() {
		item = 0
	} else if int(t.cursor) < len(t.entries) && t.entries[t.cursor].key == after {
		slot = int(t.cursor) + 1
	} else {
		slot = t.find(after) + 1 // 0 for an item that was cleared from the end
	}
	for ; item < len(t.list); item++ {
		if !t.list[item].IsNil() {
			return Int(item + 1), t.list[item], skipped
		}
		skipped++
	}
	if slot == 0 {
		slot = t.firstLive()
	}
	for ; slot < len(t.entries); slot++ {
		if e := t.entries[slot]; !e.value.IsNil() {
			t.cursor = int32(slot)
			return e.key, e.value, skipped
		}
		skipped++
	}
	return Nil, Nil, skipped
}

// All iterates over t in the order of next. The empty places that it passes come off the budget.
func (s *State) All(t *Table) iter.Seq2[Value, Value] {
	return func(yield func(key, value Value) bool) {
		for after := Nil; ; {
			key, value, skipped := t.next(after)
			s.owe(skipped / scannedPerInstruction)
			if key.IsNil() || !yield(key, value) {
				return
			}
			after = key
		}
	}
}

// StringKeys returns the keys of t that are strings.
func (t *Table) StringKeys() (keys []string) {
	for _, e := range t.entries {
		if e.key.isString() && !e.value.IsNil() {
			keys = append(keys, e.key.text())
		}
	}
	return keys
}

// CopyReferences copies the values of t's entries that are references, and reports whether all fit. A large table never does.
func (t *Table) CopyReferences(to []Value) (fit bool) {
	if t.isLarge() {
		return false
	}
	for _, e := range t.entries {
		if !e.value.IsReference() {
			continue
		}
		if len(to) == 0 {
			return false
		}
		to[0], to = e.value, to[1:]
	}
	return true
}
