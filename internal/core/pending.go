package core

import (
	"maps"
	"slices"
	"sort"

	"github.com/marrow/marrow/internal/mem"
)

// A Pending is the heap's side of a load that goes on over frames. The objects
// that are made while it is entered are hidden while it is not: they are valid,
// and their names are taken, but no look-up, listing, event or save finds them.
//
// They are known by their serials, so that Show changes none of them.
type Pending struct {
	Work PendingWork
	hold *Hold

	entered     bool
	outer       *Pending // the one that was making objects when this one was entered
	showsAssets bool
}

// PendingWork is a load, as other work on its heap sees it.
type PendingWork interface {
	// Hurry does all that is left but showing the objects, if the load has begun to use classes or files.
	Hurry()
	Cancel()
}

// pendingLoads is a heap's loads over frames.
type pendingLoads struct {
	pending  []*Pending
	spans    []span              // by rising serial; empty while nothing is pending
	claims   map[string]*Pending // by the path of each asset that one is to make
	revealed bool
}

// A span is the serials above after, up to the next span's.
type span struct {
	after uint64
	maker *Pending // nil for the game
}

// BeginPending starts to hide what a hold, which has been left, makes from now on.
func (hold *Hold) BeginPending(work PendingWork) *Pending {
	p := &Pending{Work: work, hold: hold}
	hold.heap.pending = append(hold.heap.pending, p)
	return p
}

// Pending lists the heap's loads over frames, oldest first.
func (heap *Heap) Pending() []*Pending { return slices.Clone(heap.pending) }

// Enter enters the hold, and makes the load's objects visible until Leave.
func (p *Pending) Enter() {
	heap := p.hold.heap
	p.hold.Enter()
	p.entered, p.outer = true, heap.maker()
	heap.beginSpan(p)
}

// Leave undoes Enter.
func (p *Pending) Leave() {
	p.hold.Leave()
	p.hold.heap.beginSpan(p.outer)
	p.entered, p.outer = false, nil
}

// maker returns the load that new objects belong to, or nil.
func (heap *Heap) maker() *Pending {
	if len(heap.spans) == 0 {
		return nil
	}
	return heap.spans[len(heap.spans)-1].maker
}

func (heap *Heap) beginSpan(maker *Pending) {
	if last := len(heap.spans) - 1; last >= 0 && heap.spans[last].after == heap.newest {
		heap.spans = heap.spans[:last] // it has no objects
	}
	if heap.maker() != maker {
		heap.spans = append(heap.spans, span{heap.newest, maker})
	}
}

// RunningLoad returns the load over frames that is at work, unless some other work has begun inside it.
func (heap *Heap) RunningLoad() PendingWork {
	if p := heap.maker(); p != nil && p.hold == heap.running {
		return p.Work
	}
	return nil
}

// Show makes all the objects of a load that has been left visible, and ends it. The hold goes on.
func (p *Pending) Show() {
	heap := p.hold.heap
	heap.pending = slices.DeleteFunc(heap.pending, func(other *Pending) bool { return other == p })
	maps.DeleteFunc(heap.claims, func(_ string, claimer *Pending) bool { return claimer == p })
	old := heap.spans
	heap.spans = old[:0]
	for _, s := range old {
		if s.maker == p {
			s.maker = nil
		}
		if s.maker != heap.maker() {
			heap.spans = append(heap.spans, s)
		}
	}
	clear(old[len(heap.spans):])
}

// ShowAssets makes the load's assets visible ahead of its other objects, since others need them.
func (p *Pending) ShowAssets() { p.showsAssets = true }

// Abandon is [Hold.Abandon], but spares the assets that have been shown.
func (p *Pending) Abandon() {
	if p.showsAssets {
		p.hold.made = slices.DeleteFunc(slices.Clone(p.hold.made), p.isInOwnAsset)
	}
	p.hold.Abandon()
}

func (p *Pending) isInOwnAsset(h *Header) bool {
	top := h.Outermost()
	return top.Flags&Asset != 0 && p.hold.heap.makerOf(top) == p
}

// Claim says that the load is going to make the asset at path.
func (p *Pending) Claim(path string) {
	heap := p.hold.heap
	if heap.claims == nil {
		heap.claims = map[string]*Pending{}
	}
	if heap.claims[path] == nil {
		heap.claims[path] = p
	}
}

// LoaderOf returns the load that must go on before the asset at path can be had, or nil.
func (heap *Heap) LoaderOf(path string) *Pending {
	if len(heap.pending) == 0 {
		return nil
	}
	p := heap.claims[path]
	if h := heap.Occupant(nil, path); h != nil {
		p = heap.makerOf(h)
	}
	if p == nil || p.entered || p.showsAssets {
		return nil
	}
	return p
}

// HurryLoads calls Hurry on each load, so that classes or files can change.
func (heap *Heap) HurryLoads() {
	for _, p := range heap.Pending() {
		p.Work.Hurry()
	}
}

// Reveal runs work with no object hidden.
func (heap *Heap) Reveal(work func()) {
	was := heap.revealed
	defer func() { heap.revealed = was }()
	heap.revealed = true
	work()
}

func (heap *Heap) makerOf(h *Header) *Pending {
	next := sort.Search(len(heap.spans), func(i int) bool { return heap.spans[i].after >= h.Serial })
	if next == 0 {
		return nil
	}
	return heap.spans[next-1].maker
}

// IsHidden reports whether h, which exists, belongs to a load that is between two steps.
func (h *Header) IsHidden() bool { return len(h.Heap.spans) > 0 && h.Heap.hides(h) }

// hides looks at outers too, since a reload may put new objects in a hidden one.
func (heap *Heap) hides(h *Header) bool {
	for ; h != nil && h.Serial > heap.spans[0].after && !heap.revealed; h = Sealed(mem.AddrOf(h.Outer)) {
		if p := heap.makerOf(h); p != nil {
			return !p.entered && !(p.showsAssets && p.isInOwnAsset(h))
		}
	}
	return false
}

// Visible returns the slot's object if it is valid, has its header and is not hidden.
func (s *Slot) Visible() *Header {
	if h := s.Object; h.IsValid() && h.SealFault() == 0 && !h.IsHidden() {
		return h
	}
	return nil
}
