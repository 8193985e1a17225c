package lua

// These are the common cases of reading and writing a table. Each is small enough
// to be inlined in the loop, and gives nil or false where it can't be sure.

// cached returns the value of the field that i names, if that is where i last found it.
func (t *Table) cached(i *instruction) *Value {
	if uint(i.d) < uint(len(t.entries)) {
		if e := &t.entries[i.d]; e.key == i.k && !e.value.IsNil() {
			return &e.value
		}
	}
	return nil
}

// cachedIndex returns the __index of the metatable t, if it is a table and where it was last found.
func (t *Table) cachedIndex() *Table {
	if uint(t.indexSlot) < uint(len(t.entries)) {
		if e := &t.entries[t.indexSlot]; e.key == eventIndex && e.value.bits == tagTable {
			return e.value.table()
		}
	}
	return nil
}

// mayHave is false if t lacks the field that i names.
func (t *Table) mayHave(i *instruction) bool { return t.filter>>(i.bit%64)&1 != 0 }

// listed returns the item of the list at a key, unless it is nil.
func (t *Table) listed(key *Value) *Value {
	n := int(key.float())
	if float64(n) != key.float() {
		return nil
	}
	return t.listedAt(n - 1)
}

// listedAt is listed for an index from 0.
func (t *Table) listedAt(index int) *Value {
	if uint(index) < uint(len(t.list)) && !t.list[index].IsNil() {
		return &t.list[index]
	}
	return nil
}

func (t *Table) itemAfter(position float64) *Value {
	if float64(int(position)) != position {
		return nil
	}
	return t.listedAt(int(position))
}

// entryAfter returns the entry that follows a key, if next last returned that key.
func (t *Table) entryAfter(key *Value) *entry {
	at := int(t.cursor) + 1
	if at < len(t.entries) && t.entries[at-1].key == *key && !key.IsNil() && !t.entries[at].value.IsNil() {
		return &t.entries[at]
	}
	return nil
}

// mayStore reports whether v can go in t with nothing removed, and nobody told.
func (s *State) mayStore(t *Table, v *Value) bool {
	return !v.IsNil() && (t.stamp == s.stamp || !v.IsReference() && s.journal == nil)
}

// hasRoomForItem reports whether an item can be appended with no more ado.
func (t *Table) hasRoomForItem() bool {
	return len(t.list) < cap(t.list) && t.meta == nil && t.filter&otherKeys == 0
}

// hasRoomForEntry reports whether an entry can be added with no growing, indexing or compacting.
func (t *Table) hasRoomForEntry() bool {
	n := len(t.entries)
	return n < cap(t.entries) && n < maxUnindexed && int(t.live) == n
}

// addInRoom adds the field that i names, after hasRoomForEntry.
func (t *Table) addInRoom(i *instruction, v *Value) {
	t.entries = t.entries[:len(t.entries)+1]
	t.entries[len(t.entries)-1] = entry{i.k, *v}
	t.live++
	t.filter |= 1 << (i.bit % 64)
}
