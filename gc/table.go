package gc

import (
	"math/bits"

	"github.com/marrow/marrow/internal/core"
)

// A markTable holds a few bits for each living object, found by its address
// alone, so that following an edge never touches its target. It is a hash
// table of pages, filled afresh for each mark because Go reuses addresses.
// No object in it is freed while it is in use, so its addresses stay good.
//
// An object is white until it is reached, then gray until it is scanned. Pages,
// not objects, wait to be scanned: a page gathers gray objects while it waits,
// so that memory is read in runs even if edges are random.
type markTable struct {
	pages     []page
	details   []pageDetails // apart, since most edges need only pages
	used      int
	displaced int // pages that are not at their first choice
	objects   int
	blind     bool // reach marks nothing, so a scan only clears references

	queue      []uint32 // a ring of the pages that have gray objects
	head, tail uint

	emptied, filled int // how far fill has come, in pages and then in chunks of the heap
	chunks          int // where it ends: the heap tells the trace of newer objects, and may grow faster than fill reads
}

type page struct {
	number  uintptr // 0 in a free entry
	reached bitmap
}

type pageDetails struct {
	unscanned     bitmap
	plus8, plus16 bitmap // where in its granule an object begins
	classes       uint64 // the bits of the classes scanned here: see classPlan.bit
	queued        bool
}

// A bitmap has a bit for each granule of a page.
type bitmap [objectsPerPage / 64]uint64

const (
	pageShift      = 13
	granuleShift   = 5 // no two objects begin in the same 32 bytes
	wordShift      = granuleShift + 6
	objectsPerPage = 1 << (pageShift - granuleShift)
)

func (b *bitmap) word(address uintptr) *uint64 { return &b[address>>wordShift%uintptr(len(b))] }

func (b *bitmap) has(address uintptr) bool { return *b.word(address)&bit(address) != 0 }

func bit(address uintptr) uint64 { return 1 << (address >> granuleShift % 64) }

// firstChoice is a page's own number: Go's heap is nearly contiguous,
// so that is seldom taken, and neighbours stay neighbours.
func (t *markTable) firstChoice(address uintptr) uintptr {
	return address >> pageShift & uintptr(len(t.pages)-1)
}

// find returns the index of an address's page, or of the free entry where it belongs.
func (t *markTable) find(address uintptr) uintptr {
	number, mask := address>>pageShift, uintptr(len(t.pages)-1)
	i := t.firstChoice(address)
	for t.pages[i].number != number && t.pages[i].number != 0 {
		i = (i + (number*0x9E3779B1>>12 | 1)) & mask
	}
	return i
}

func (t *markTable) has(address uintptr) bool {
	i := t.find(address)
	return t.pages[i].reached.has(address) || t.details[i].unscanned.has(address)
}

// reach makes a white object gray, unless t is blind. It returns false if the table has no object at that address.
func (t *markTable) reach(address uintptr) (present bool) {
	i := t.find(address)
	reached, details := t.pages[i].reached.word(address), &t.details[i]
	if *reached&bit(address) != 0 {
		return true
	}
	present = details.unscanned.has(address)
	if !present || t.blind {
		return present
	}
	*reached |= bit(address)
	if !details.queued {
		details.queued, t.queue[t.tail&uint(len(t.queue)-1)] = true, uint32(i)
		t.tail++
	}
	return true
}

func (t *markTable) hasGray() bool { return t.tail != t.head }

// takeGray fills a batch with gray objects, which then count as scanned.
func (t *markTable) takeGray(objects *batch) {
	for objects.n = 0; t.hasGray() && objects.n < minBatch; t.head++ {
		i := int(t.queue[t.head&uint(len(t.queue)-1)])
		p, details := &t.pages[i], &t.details[i]
		details.queued = false
		for w := range p.reached {
			gray := p.reached[w] & details.unscanned[w]
			details.unscanned[w] &^= gray
			t.list(i, w, gray, objects)
		}
	}
}

// listPage adds to a batch the objects of a page that were reached, or else those that were not.
func (t *markTable) listPage(i int, reached bool, objects *batch) {
	for w, chosen := range t.pages[i].reached {
		if !reached {
			chosen = t.details[i].unscanned[w] &^ chosen
		}
		t.list(i, w, chosen, objects)
	}
}

// list adds to a batch the chosen objects of one word of a page's bitmaps.
func (t *markTable) list(i, w int, chosen uint64, objects *batch) {
	base, plus8, plus16 := t.pages[i].number<<pageShift+uintptr(w)<<wordShift, t.details[i].plus8[w], t.details[i].plus16[w]
	for ; chosen != 0; chosen &= chosen - 1 {
		g := uint(bits.TrailingZeros64(chosen)) % 64
		objects.add(base + uintptr(g)<<granuleShift + uintptr(plus8>>g&1*8+plus16>>g&1*16))
	}
}

// reset readies the table for fill.
func (t *markTable) reset(heap *core.Heap) {
	t.chunks = len(heap.Chunks())
	switch {
	case t.pages == nil || len(t.pages) > 16*t.used+16:
		t.allocate(max(16, 1<<bits.Len(uint(heap.Len()/32)))) // a guess at objects of 256 bytes
	case t.isFull(): // with objects made during the last mark, which may be gone by now and yet come again
		t.allocate(2 * len(t.pages))
	default:
		*t = markTable{pages: t.pages, details: t.details, queue: t.queue, chunks: t.chunks}
	}
}

func (t *markTable) allocate(size int) {
	*t = markTable{pages: make([]page, size), details: make([]pageDetails, size), queue: make([]uint32, size), emptied: size, chunks: t.chunks}
}

// fill does a small part of entering every living object as white, and reports whether more is left.
func (t *markTable) fill(heap *core.Heap) (more bool) {
	if t.emptied < len(t.pages) {
		end := min(t.emptied+pieceOfWork/2, len(t.pages))
		clear(t.pages[t.emptied:end])
		clear(t.details[t.emptied:end])
		t.emptied = end
		return true
	}
	if t.filled == t.chunks {
		return false
	}
	chunk := heap.Chunks()[t.filled]
	for i := range chunk {
		if !chunk[i].IsLive() {
			continue
		}
		address := chunk[i].Object.Addr().Number()
		place := t.firstChoice(address)
		if t.pages[place].number != address>>pageShift {
			place = t.addPage(address)
			if t.isCrowded() { // moving the pages would be a long pause, so start over
				t.allocate(2 * len(t.pages))
				return true
			}
		}
		t.details[place].enter(address)
		t.objects++
	}
	t.filled++
	return true
}

// isCrowded leaves room for the objects that are made during a mark: about a quarter, or
// an eighth of a small table. A large table grows early, since every edge to a displaced page takes the slow way.
func (t *markTable) isCrowded() bool {
	room := max(len(t.pages)/4-32, len(t.pages)/8)
	return t.used >= len(t.pages)-room || t.displaced > 64+t.used/16 && len(t.pages) < 4*t.used
}

func (t *markTable) isFull() bool { return 16*t.used >= 15*len(t.pages) }

// enter adds an object as white.
func (d *pageDetails) enter(address uintptr) {
	w, b := address>>wordShift%uintptr(len(d.unscanned)), bit(address)
	d.unscanned[w] |= b
	d.plus8[w] |= b & -uint64(address>>3&1)
	d.plus16[w] |= b & -uint64(address>>4&1)
}

// addPage returns the index of an address's page, which it adds if need be. The table must not be full.
func (t *markTable) addPage(address uintptr) uintptr {
	i := t.find(address)
	if t.pages[i].number == 0 {
		t.pages[i].number = address >> pageShift
		t.used++
		if i != t.firstChoice(address) {
			t.displaced++
		}
	}
	return i
}
