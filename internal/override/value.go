package override

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/marrow/marrow/internal/wire"
)

// Equal reports whether two values would load alike.
func Equal(a, b *wire.Value) bool {
	switch {
	case a.Nil != b.Nil || a.Number != b.Number || len(a.Items) != len(b.Items) || len(a.Named) != len(b.Named):
		return false
	case !bytes.Equal(a.Data, b.Data) || a.Type != b.Type && !a.Type.Equal(b.Type):
		return false
	case a.Type.Kind == wire.Map:
		return equalEntries(a, b)
	}
	for i := range a.Items {
		if !Equal(&a.Items[i], &b.Items[i]) {
			return false
		}
	}
	for i := range a.Named {
		if a.Named[i].Name != b.Named[i].Name || !Equal(&a.Named[i].Value, &b.Named[i].Value) {
			return false
		}
	}
	return true
}

func equalEntries(a, b *wire.Value) bool {
	for _, e := range alignEntries(a, b) {
		if e.values[0] == nil || e.values[1] == nil || !Equal(e.values[0], e.values[1]) {
			return false
		}
	}
	return true
}

// An entry is a map's key, or the name of a named value, with its value in each of up to three versions.
type entry struct {
	key    *wire.Value
	name   string
	values [3]*wire.Value // nil where a version lacks it
}

// alignEntries lists the keys of some maps, in the order first met.
func alignEntries(versions ...*wire.Value) []entry {
	var entries []entry
	var key []byte
	index := make(map[string]int, len(versions[0].Items)/2)
	for version, m := range versions {
		for i := 0; i < len(m.Items); i += 2 {
			key = appendIdentity(key[:0], &m.Items[i])
			at, known := index[string(key)]
			if !known {
				at = len(entries)
				index[string(key)], entries = at, append(entries, entry{key: &m.Items[i]})
			}
			entries[at].values[version] = &m.Items[i+1]
		}
	}
	return entries
}

// alignNamed is alignEntries for named values.
func alignNamed(versions ...[]wire.Entry) []entry {
	var entries []entry
	index := map[string]int{}
	for version, named := range versions {
		for i := range named {
			at, known := index[named[i].Name]
			if !known {
				at = len(entries)
				index[named[i].Name], entries = at, append(entries, entry{name: named[i].Name})
			}
			entries[at].values[version] = &named[i].Value
		}
	}
	return entries
}

// appendIdentity appends bytes that are the same for equal keys only.
func appendIdentity(b []byte, v *wire.Value) []byte {
	if v.Nil {
		return append(b, 0)
	}
	b = binary.AppendUvarint(append(b, 1), v.Number)
	b = append(binary.AppendUvarint(b, uint64(len(v.Data))), v.Data...)
	b = binary.AppendUvarint(b, uint64(len(v.Items)+len(v.Named)))
	if v.Type.Kind == wire.Interface {
		b = append(b, v.Items[0].Type.String()...)
	}
	for i := range v.Items {
		b = appendIdentity(b, &v.Items[i])
	}
	for i := range v.Named {
		b = appendIdentity(b, &v.Named[i].Value)
	}
	return b
}

// compareKeys orders plain keys as a save does, so that a merged map mostly has the bytes of a live one.
func compareKeys(a, b *wire.Value) int {
	switch {
	case a.Type.Kind == wire.Int:
		return cmp.Compare(int64(a.Number), int64(b.Number))
	case a.Type.Kind == wire.Float && a.Type.Bits == 64:
		return cmp.Compare(math.Float64frombits(a.Number), math.Float64frombits(b.Number))
	}
	return cmp.Or(cmp.Compare(a.Number, b.Number), bytes.Compare(a.Data, b.Data))
}

// TakesEdits reports whether the versions of a value are events, or slices that hold only references.
func TakesEdits(versions ...*wire.Value) bool {
	t := versions[0].Type
	if t.Kind != wire.Slice {
		return t.Kind == wire.Event
	}
	if t.Elem.Kind != wire.Interface {
		return t.Elem.Kind == wire.Object || t.Elem.Kind == wire.Weak || t.Elem.Kind == wire.Soft
	}
	holdsStruct := func(item wire.Value) bool { return !item.Nil && item.Items[0].Type.Kind != wire.Object }
	return !slices.ContainsFunc(versions, func(v *wire.Value) bool { return slices.ContainsFunc(v.Items, holdsStruct) })
}

// size returns roughly how many bytes v takes in a file.
func size(v *wire.Value) int {
	total := 1 + len(v.Data)
	for i := range v.Items {
		total += size(&v.Items[i])
	}
	return total
}
