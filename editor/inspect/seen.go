package inspect

import (
	"errors"
	"hash/maphash"
	"slices"
	"strconv"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

var errShifted = errors.New("the game has moved or changed this element since it was shown")

// seenElement is an element of a slice as the page showed it. An index alone
// names another element once the game shifts the slice, so the page sends these
// back with an edit, one for each slice on its path.
type seenElement struct {
	List   string `json:"list"` // the slice's path
	Index  int    `json:"index"`
	Length int    `json:"length"`
	Hash   string `json:"hash"`
}

func see(listPath string, list value, i int) seenElement {
	return seenElement{listPath, i, list.len(), hashOf(list.index(i))}
}

// isStillIn reports whether the list has that element at that index. Beside an
// equal one, it can be told only while the length is the same.
func (s seenElement) isStillIn(list value) bool {
	isAt := func(i int) bool { return i >= 0 && i < list.len() && hashOf(list.index(i)) == s.Hash }
	if !list.isSlice() || !isAt(s.Index) {
		return false
	}
	return list.len() == s.Length || !isAt(s.Index-1) && !isAt(s.Index+1)
}

// checkSeen returns errShifted unless each element is where the page saw it.
func checkSeen(obj *uobject.Object, seen []seenElement) error {
	for _, s := range seen {
		err := visit(obj, s.List, false, func(p prop.Place) error {
			if !s.isStillIn(valueAt(p).unwrap()) {
				return errShifted
			}
			return nil
		})
		if err != nil {
			return errShifted
		}
	}
	return nil
}

// seeAgain returns the elements as an edit has left them, so that the next edit
// need not wait for a refresh. One that is no longer there stays as it was seen.
func seeAgain(obj *uobject.Object, seen []seenElement) []seenElement {
	again := slices.Clone(seen)
	for i, s := range seen {
		_ = visit(obj, s.List, false, func(p prop.Place) error {
			if list := valueAt(p).unwrap(); list.isSlice() && list.len() == s.Length {
				again[i] = see(s.List, list, s.Index)
			}
			return nil
		})
	}
	return again
}

var hashSeed = maphash.MakeSeed()

// hashOf tells one element from another. An object, a pointer, a slice or a map
// counts by which one it is, so the game may change what is inside it.
func hashOf(v value) string {
	var hash maphash.Hash
	hash.SetSeed(hashSeed)
	addToHash(&hash, v, 0)
	return strconv.FormatUint(hash.Sum64(), 36)
}

func addToHash(hash *maphash.Hash, v value, depth int) {
	switch {
	case depth > maxPointers:
	case v.t.Kind == core.String || v.t.Kind == core.SoftRef:
		text := *mem.At[string](v.at)
		maphash.WriteComparable(hash, len(text))
		hash.WriteString(text[:min(len(text), maxText)])
	case v.is(uclass.KindStruct):
		for _, f := range v.t.Props {
			if !isOffLimits(f) {
				addToHash(hash, v.field(f), depth+1)
			}
		}
	case v.is(uclass.KindArray):
		for i := range min(v.len(), pageSize) {
			addToHash(hash, v.index(i), depth+1)
		}
	case v.is(uclass.KindObject, uclass.KindInterface) && v.t.Held(v.at) != nil:
		maphash.WriteComparable(hash, v.t.Held(v.at).Serial) // Go gives a freed object's address to a new one
	default:
		hash.Write(v.at.Bytes(int(v.t.Size)))
	}
}
