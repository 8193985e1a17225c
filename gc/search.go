package gc

import (
	"cmp"
	"slices"
	"time"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/uobject"
)

// WhyAlive returns a shortest chain of references from a root to obj. It is
// empty if obj has died, or if the next collection would free it.
func WhyAlive(obj uobject.Any) Chain { return BeginWhyAlive(obj).Result() }

// Search is a [WhyAlive] that goes on over frames, for a tool beside a running game.
//
// Each reference of its chain was there when it was read. If the game moves
// references meanwhile, the search may miss a chain, as a person reading a
// changing list may miss a line.
type Search struct {
	_      core.Private
	target *core.Header
	walker walker
	chain  Chain
	tries  int
	stage  func() // does the next piece of work; nil once the search is done

	// The search goes breadth first. It notes only who found whom, and spells out the few steps that matter afterwards.
	seen    []uint64 // a bit for each slot
	queue   [][]finding
	count   int
	next    int                        // the finding whose object is being read
	firstOf int                        // the first finding from that object
	known   map[*core.Header]Reference // the steps that can't be walked again alone
	path    []*core.Header             // the objects of the chain that are yet to be explained, the root last
}

// A finding is an object, and the place in the queue of the one that holds it. A root holds itself.
type finding struct {
	object *core.Header
	parent int
}

const (
	findingsPerBlock = 1024 // so that the queue is never copied
	maxTries         = 3
)

// BeginWhyAlive returns a search that has yet to do its work.
func BeginWhyAlive(obj uobject.Any) *Search {
	s := &Search{target: core.HeaderOf(obj)}
	s.stage = s.start
	return s
}

// Step searches for about as long as budget, and reports whether the search is done.
func (s *Search) Step(budget time.Duration) (done bool) {
	for start := time.Now(); s.stage != nil; {
		if !s.target.Exists() {
			s.finish(nil)
			break
		}
		s.stage()
		if time.Since(start) >= budget {
			break
		}
	}
	return s.stage == nil
}

// Result finishes the search if need be, and returns its chain.
func (s *Search) Result() Chain {
	s.Step(noLimit)
	return s.chain
}

func (s *Search) finish(chain Chain) { *s = Search{chain: chain} }

func (s *Search) at(i int) *finding { return &s.queue[i/findingsPerBlock][i%findingsPerBlock] }

func (s *Search) start() {
	*s = Search{target: s.target, tries: s.tries + 1, known: map[*core.Header]Reference{}, next: -1}
	s.walker = walker{heap: s.target.Heap, found: s.note}
	s.walker.beginRoots()
	s.stage = s.spread
}

func (s *Search) note(to *core.Header) {
	w := &s.walker
	if !w.lives(to) || s.path != nil {
		return
	}
	word, bit := int(to.Index/64), uint64(1)<<(to.Index%64)
	if word >= len(s.seen) {
		s.seen = append(s.seen, make([]uint64, int(w.heap.Slots()/64)+1-len(s.seen))...)
	}
	if s.seen[word]&bit != 0 {
		return
	}
	s.seen[word] |= bit
	if s.count%findingsPerBlock == 0 {
		s.queue = append(s.queue, make([]finding, findingsPerBlock))
	}
	parent := s.next
	if w.from == nil {
		parent = s.count
	}
	*s.at(s.count) = finding{to, parent}
	if w.kind == KindScript || w.from == nil {
		s.known[to] = w.here(to)
	}
	if to == s.target {
		s.path = s.pathTo(s.count)
	}
	s.count++
}

func (s *Search) pathTo(i int) []*core.Header {
	path := []*core.Header{s.at(i).object}
	for s.at(i).parent != i {
		i = s.at(i).parent
		path = append(path, s.at(i).object)
	}
	return path
}

// spread reads a piece of the queue's objects.
func (s *Search) spread() {
	w := &s.walker
	for work := pieceOfWork; work > 0 && s.path == nil; work-- {
		if w.inLua {
			work = w.stepScripts(work)
			continue
		}
		if len(w.trail) == 0 {
			s.next++
			if s.next == s.count {
				s.finish(nil)
				return
			}
			if !w.lives(s.at(s.next).object) {
				continue
			}
			s.firstOf, w.sawMap = s.count, false
			w.begin(s.at(s.next).object)
		}
		work = w.advance(work)
		if len(w.trail) == 0 && w.lives(w.from) {
			w.others()
			s.sortFindings()
			w.beginScriptState()
		}
	}
	if s.path != nil {
		// From the root down, no step lies in a container that an earlier one entered: that would be a shorter chain.
		w.visited, w.trail, s.stage = nil, nil, s.explain
	}
}

// sortFindings orders what was found in a small map, so that the answer is the same each time.
func (s *Search) sortFindings() {
	if !s.walker.sawMap || s.count-s.firstOf > 4*findingsPerBlock {
		return
	}
	var found []*core.Header
	for i := s.firstOf; i < s.count; i++ {
		found = append(found, s.at(i).object)
	}
	slices.SortFunc(found, bySerial)
	for i, h := range found {
		s.at(s.firstOf + i).object = h
	}
}

// explain begins to spell out the next step of the chain.
func (s *Search) explain() {
	if len(s.path) == 0 {
		s.finish(s.chain)
		return
	}
	w, to := &s.walker, s.path[len(s.path)-1]
	s.path = s.path[:len(s.path)-1]
	if r, known := s.known[to]; known {
		s.chain = append(s.chain, r)
		return
	}
	from := core.HeaderOf(s.chain[len(s.chain)-1].To)
	if !w.lives(from) {
		s.tryAgain()
		return
	}
	var best *Reference
	w.found = func(h *core.Header) {
		if h != to {
			return
		}
		if r := w.here(to); best == nil || cmp.Or(cmp.Compare(r.Kind, best.Kind), compareText(r.Path, best.Path)) < 0 {
			best = &r
		}
	}
	w.begin(from)
	s.stage = func() {
		if w.advance(pieceOfWork) == 0 {
			return
		}
		if w.lives(from) {
			w.others()
		}
		if best == nil {
			s.tryAgain()
			return
		}
		s.chain, s.stage = append(s.chain, *best), s.explain
	}
}

// tryAgain starts over, since a step of the chain has gone.
func (s *Search) tryAgain() {
	s.stage = s.start
	if s.tries == maxTries {
		s.finish(nil)
	}
}
