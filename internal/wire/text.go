package wire

import (
	"maps"
	"slices"
)

// EncodeNamed returns [Header.Named] for the property paths that a text names in each row.
func EncodeNamed(named map[int32][]string) []byte {
	out := AppendLen(nil, 2*len(named))
	for _, row := range slices.Sorted(maps.Keys(named)) {
		out = appendTexts(AppendInt(out, int64(row)), named[row])
	}
	return out
}

// ReadNamed returns what [EncodeNamed] was given.
func (f *File) ReadNamed() map[int32][]string {
	given := &File{Header: f.Header, Reader: newReader("named paths", f.Named, f.Limits)}
	named := map[int32][]string{}
	for range given.Pairs() {
		row := given.row()
		named[row] = list(&given.Reader, given.Text)
	}
	given.End()
	f.Charge(given.Spent())
	return named
}
