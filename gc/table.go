package gc

import "github.com/marrow/marrow/internal/core"

// A markTable holds two bits for each object, found by its address alone, so
// that following an edge never touches its target. It is a hash table of
// pages, filled afresh for each mark because Go reuses addresses.
type markTable struct {
	pages     []uintptr // page numbers; 0 for a free entry
	states    []uint32  // wordsPerPage for each entry
	used      int
	displaced int // pages that are not at their first choice
}

const (
	pageShift    = 13
	granuleShift = 5 // no two objects begin in the same 32 bytes
	wordShift    = granuleShift + 4
	wordsPerPage = 1 << (pageShift - wordShift)
)

// The states of an address.
const (
	absent   = 0b00 // no object of this heap, or a freed one
	dead     = 0b01
	marked   = 0b10
	unmarked = 0b11
)

func stateShift(address uintptr) uintptr { return address >> (granuleShift - 1) & 30 }

// entry returns the index of a page, or of the free entry where it belongs.
// Its first choice is its own number: Go's heap is nearly contiguous, so that
// is seldom taken, and neighbours stay neighbours.
func entry(pages []uintptr, page uintptr) uintptr {
	mask := uintptr(len(pages) - 1)
	i := page & mask
	for pages[i] != page && pages[i] != 0 {
		i = (i + (page*0x9E3779B1>>12 | 1)) & mask
	}
	return i
}

// word returns where an address has its state. A free entry's words say absent.
func (t *markTable) word(address uintptr) *uint32 {
	return &t.states[entry(t.pages, address>>pageShift)*wordsPerPage+address>>wordShift%wordsPerPage]
}

func (t *markTable) state(address uintptr) uint32 { return *t.word(address) >> stateShift(address) & 3 }

// fill enters every object of the heap as unmarked or dead, and counts the unmarked.
func (t *markTable) fill(heap *core.Heap) (live int) {
	if t.pages == nil || len(t.pages) > 16*t.used+16 {
		t.allocate(16)
	}
	clear(t.pages)
	clear(t.states)
	t.used, t.displaced = 0, 0
	var page uintptr
	var words *[wordsPerPage]uint32
	for _, chunk := range heap.Chunks {
		for i := range chunk {
			slot := &chunk[i]
			address := slot.Object.Addr().Number()
			if address == 0 {
				continue
			}
			if address>>pageShift != page {
				page = address >> pageShift
				words = t.add(page)
			}
			state := uint32(dead)
			if slot.IsLive() {
				state = unmarked
				live++
			}
			words[address>>wordShift%wordsPerPage] |= state << stateShift(address)
		}
	}
	return live
}

func (t *markTable) allocate(size int) {
	*t = markTable{pages: make([]uintptr, size), states: make([]uint32, size*wordsPerPage)}
}

// add returns the words of a page, which it enters if need be.
func (t *markTable) add(page uintptr) *[wordsPerPage]uint32 {
	i := entry(t.pages, page)
	if t.pages[i] == 0 {
		if t.crowded() {
			t.grow()
			return t.add(page)
		}
		t.pages[i] = page
		t.used++
		if i != page&uintptr(len(t.pages)-1) {
			t.displaced++
		}
	}
	return (*[wordsPerPage]uint32)(t.states[i*wordsPerPage:])
}

// crowded lets a large table grow early, since each displaced page costs its edges a mispredicted branch.
func (t *markTable) crowded() bool {
	return 4*t.used >= 3*len(t.pages) || t.displaced > 64+t.used/16 && len(t.pages) < 4*t.used
}

func (t *markTable) grow() {
	old := *t
	t.allocate(2 * len(old.pages))
	for i, page := range old.pages {
		if page != 0 {
			copy(t.add(page)[:], old.states[i*wordsPerPage:])
		}
	}
}
