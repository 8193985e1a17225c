package gc

import (
	"math/bits"

	"github.com/marrow/marrow/internal/mem"
)

// visits remembers containers, which can be shared and form cycles.
type visits map[visit]struct{}

type visit struct {
	at, shape uintptr
	n         int
}

// add reports whether the container is new. n is -1 for a map, and elem may be nil for object pointers.
func (v *visits) add(at mem.Addr, n int, elem *plan) bool {
	key := visit{at: at.Number(), n: n}
	if elem != nil {
		key.shape = mem.AddrOf(elem.t).Number() + uintptr(elem.reach)
	}
	if *v == nil {
		*v = visits{}
	}
	before := len(*v)
	(*v)[key] = struct{}{}
	return len(*v) > before
}

// shortRun is the most elements of a slice that are visited as one piece wherever they lie.
const shortRun = 256

// firstPiece returns how many of the n elements at first to visit as one. It
// cuts at aligned addresses, so that slices of one array, such as all its
// suffixes, have most pieces in common and don't cost their summed lengths.
func firstPiece(first mem.Addr, n int, size uintptr) int {
	if n <= shortRun {
		return n
	}
	index := uint(first.Number() / size)
	if index%shortRun != 0 {
		return int(shortRun - index%shortRun)
	}
	return 1 << min(bits.TrailingZeros(index), bits.Len(uint(n))-1)
}
