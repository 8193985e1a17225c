package gc

import (
	"math/bits"

	"github.com/marrow/marrow/internal/core"
)

// A markTable holds a few bits for each living object, found by its address
// alone, so that following an edge never touches its target. It is a hash
// table of pages, filled afresh for each mark because Go reuses addresses.
//
// An object is white until it is reached, then gray until it is scanned. Pages,
// not objects, wait to be scanned: a page gathers gray objects while it waits,
// so that memory is read in runs even if edges are random.
type markTable struct {
	pages     []page
	details   []pageDetails // apart, since most edges need only pages
	used      int
	displaced int // pages that are not at their first choice

	queue      []uint32 // a ring of the pages that have gray objects
	head, tail uint
}

type page struct {
	number  uintptr // 0 in a free entry
	reached bitmap
}

type pageDetails struct {
	unscanned     bitmap
	plus8, plus16 bitmap // where in its granule an object begins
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

// find returns the index of an address's page, or of the free entry where it
// belongs. Its first choice is its own number: Go's heap is nearly contiguous,
// so that is seldom taken, and neighbours stay neighbours.
func (t *markTable) find(address uintptr) uintptr {
	number, mask := address>>pageShift, uintptr(len(t.pages)-1)
	i := number & mask
	for t.pages[i].number != number && t.pages[i].number != 0 {
		i = (i + (number*0x9E3779B1>>12 | 1)) & mask
	}
	return i
}

func (t *markTable) isWhite(address uintptr) bool {
	i := t.find(address)
	return !t.pages[i].reached.has(address) && t.details[i].unscanned.has(address)
}

// reach makes a white object gray. It returns false if the table has no object at that address.
func (t *markTable) reach(address uintptr) (present bool) {
	i := t.find(address)
	reached, details := t.pages[i].reached.word(address), &t.details[i]
	if *reached&bit(address) != 0 {
		return true
	}
	if !details.unscanned.has(address) {
		return false
	}
	*reached |= bit(address)
	if !details.queued {
		details.queued, t.queue[t.tail&uint(len(t.queue)-1)] = true, uint32(i)
		t.tail++
	}
	return true
}

// waiting counts the pages that have gray objects.
func (t *markTable) waiting() uint { return t.tail - t.head }

// takeGray adds to the n objects of a batch the gray ones of the page at a place in the queue.
func (t *markTable) takeGray(place uint, objects *batch, n uint) uint {
	i := t.queue[place&uint(len(t.queue)-1)]
	p, details := &t.pages[i], &t.details[i]
	details.queued = false
	for w := range p.reached {
		gray, plus8, plus16 := p.reached[w]&details.unscanned[w], details.plus8[w], details.plus16[w]
		details.unscanned[w] &^= gray
		for base := p.number<<pageShift + uintptr(w)<<wordShift; gray != 0; gray &= gray - 1 {
			g := uint(bits.TrailingZeros64(gray)) % 64
			objects[n%maxBatch] = base + uintptr(g)<<granuleShift + uintptr(plus8>>g&1*8+plus16>>g&1*16)
			n++
		}
	}
	return n
}

// fill enters every living object of the heap as white, and counts them.
func (t *markTable) fill(heap *core.Heap) (count int) {
	if t.pages == nil || len(t.pages) > 16*t.used+16 {
		t.allocate(16)
	}
	clear(t.pages)
	clear(t.details)
	t.used, t.displaced, t.head, t.tail = 0, 0, 0, 0
	for _, chunk := range heap.Chunks() {
		for s := range chunk {
			slot := &chunk[s]
			if !slot.IsLive() {
				continue
			}
			address := slot.Object.Addr().Number()
			i := address >> pageShift & uintptr(len(t.pages)-1)
			if t.pages[i].number != address>>pageShift {
				i = t.add(address)
			}
			details, b := &t.details[i], bit(address)
			*details.unscanned.word(address) |= b
			*details.plus8.word(address) |= b & -uint64(address>>3&1)
			*details.plus16.word(address) |= b & -uint64(address>>4&1)
			count++
		}
	}
	return count
}

func (t *markTable) allocate(size int) {
	*t = markTable{pages: make([]page, size), details: make([]pageDetails, size), queue: make([]uint32, size)}
}

// add returns the index of an address's page, which it enters if need be.
func (t *markTable) add(address uintptr) uintptr {
	i := t.find(address)
	if t.pages[i].number == 0 {
		if t.crowded() {
			t.grow()
			return t.add(address)
		}
		t.pages[i].number = address >> pageShift
		t.used++
		if i != address>>pageShift&uintptr(len(t.pages)-1) {
			t.displaced++
		}
	}
	return i
}

// crowded lets a large table grow early, since every edge to a displaced page takes the slow way.
func (t *markTable) crowded() bool {
	return 8*t.used >= 7*len(t.pages) || t.displaced > 64+t.used/16 && len(t.pages) < 4*t.used
}

func (t *markTable) grow() {
	old := *t
	t.allocate(2 * len(old.pages))
	for i, p := range old.pages {
		if p.number != 0 {
			to := t.add(p.number << pageShift)
			t.details[to] = old.details[i]
		}
	}
}
