package prop

import (
	"reflect"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// Entry is a copy of one entry of a map.
type Entry struct{ Key, Value mem.Addr }

// Entries returns shallow copies of the entries of the map at a, in Go's random order.
func Entries(t *core.Type, a mem.Addr) []Entry {
	m := t.Value(a)
	entries := make([]Entry, 0, m.Len())
	for iter := m.MapRange(); iter.Next(); {
		e := Entry{t.Key.New(), t.Elem.New()}
		t.Key.Value(e.Key).SetIterKey(iter)
		t.Elem.Value(e.Value).SetIterValue(iter)
		entries = append(entries, e)
	}
	return entries
}

// NextEntry returns a function that gives the entries of the map at a, one at
// each call and each in the same memory. The map may change between calls.
func NextEntry(t *core.Type, a mem.Addr) func() (Entry, bool) {
	e := Entry{t.Key.New(), t.Elem.New()}
	iter, key, value := t.Value(t.Box(t.Value(a))).MapRange(), t.Key.Value(e.Key), t.Elem.Value(e.Value)
	return func() (Entry, bool) {
		if !iter.Next() {
			return Entry{}, false
		}
		key.SetIterKey(iter)
		value.SetIterValue(iter)
		return e, true
	}
}

// SortedEntries is [Entries] in the order of their keys.
func SortedEntries(t *core.Type, a mem.Addr) []Entry {
	entries := Entries(t, a)
	slices.SortFunc(entries, func(a, b Entry) int { return KeyOrder{}.Compare(t.Key, a.Key, b.Key) })
	return entries
}

// SetEntry stores an entry in the map at a, which may be nil. A nil value deletes it.
func SetEntry(t *core.Type, a, key, value mem.Addr) {
	entries := t.Value(a)
	if value.IsNil() {
		entries.SetMapIndex(t.Key.Value(key), reflect.Value{})
		return
	}
	if entries.IsNil() {
		entries.Set(reflect.MakeMap(t.Go))
	}
	entries.SetMapIndex(t.Key.Value(key), t.Elem.Value(value))
}

// MatchEntries calls visit for each entry of the map at a, until it returns
// false. It is given the key, the value, and the value in the map at b or nil,
// all in memory that the next call uses again.
func MatchEntries(t *core.Type, a, b mem.Addr, visit func(key, first, second mem.Addr) bool) {
	key, first, second := t.Key.New(), t.Elem.New(), t.Elem.New()
	var iter reflect.MapIter
	for iter.Reset(t.Value(a)); iter.Next(); {
		t.Key.Value(key).SetIterKey(&iter)
		t.Elem.Value(first).SetIterValue(&iter)
		var other mem.Addr
		if found := t.Value(b).MapIndex(t.Key.Value(key)); found.IsValid() {
			t.Elem.Value(second).Set(found)
			other = second
		}
		if !visit(key, first, other) {
			return
		}
	}
}
