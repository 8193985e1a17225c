package gc_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/marrow/marrow/gc"
	"github.com/marrow/marrow/uobject"
)

// A shadow is what the model knows of one object.
type shadow struct {
	obj             *Hooked
	weak            uobject.Weak[Hooked]
	outer           *shadow
	links           map[string]modelLink // by the field that the container uses
	roots, delay    int
	dead            bool
	begun, finished int
}

type modelLink struct {
	way container
	to  *shadow
}

type model struct {
	t         *testing.T
	random    *rand.Rand
	heap      *uobject.Heap
	collector *gc.Collector
	all, live []*shadow
	hooks     []int // the order in which they ran
}

// Each seed has a heap and a goroutine of its own, so that -race sees heaps side by side.
func TestAgainstAModel(t *testing.T) {
	for seed := range uint64(9) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			if first := runModel(t, seed); seed < 3 && !slices.Equal(first, runModel(t, seed)) {
				t.Error("the same operations ran hooks in another order")
			}
		})
	}
}

func runModel(t *testing.T, seed uint64) []int {
	m := &model{t: t, random: rand.New(rand.NewPCG(seed, 0))}
	m.heap, m.collector = newWorld(t, []gc.Option{gc.Manual(), gc.Pace(0.5, 20), gc.Stress()}[seed%3])
	for range 1000 {
		m.operate()
	}
	for _, s := range m.all {
		s.delay, s.dead = 0, true
	}
	if err := m.heap.Close(); err != nil {
		t.Fatal(err)
	}
	for _, s := range m.all {
		if s.begun != 1 || s.finished != 1 {
			t.Fatalf("%d BeginDestroy and %d FinishDestroy", s.begun, s.finished)
		}
	}
	return m.hooks
}

func (m *model) pick() *shadow { return m.live[m.random.IntN(len(m.live))] }

func (m *model) operate() {
	if len(m.live) < 3 {
		s := m.spawn(nil)
		s.roots++
		m.heap.AddRoot(s.obj)
		return
	}
	switch s, roll := m.pick(), m.random.IntN(100); {
	case roll < 15:
		m.link(s, m.spawn(nil))
	case roll < 25:
		m.link(s, m.spawn(m.pick()))
	case roll < 30:
		m.spawn(s)
	case roll < 65:
		m.link(s, m.pick())
	case roll < 67:
		s.roots++
		m.heap.AddRoot(s.obj)
	case roll < 77:
		s.roots = max(s.roots-1, 0)
		m.heap.RemoveRoot(s.obj)
	case roll < 82:
		to := m.pick()
		if err := uobject.Move(s.obj, to.obj, ""); (err != nil) != to.isIn(s) {
			m.t.Fatalf("Move: %v", err)
		} else if err == nil {
			s.outer = to
		}
	case roll < 88:
		uobject.Destroy(s.obj)
		m.kill(func(other *shadow) bool { return other.isIn(s) })
	case roll < 89:
		m.collector.Request()
	case roll < 99:
		m.collect(func() { m.collector.Step(0) })
	default:
		m.collect(func() { m.collector.Collect() })
	}
}

func (s *shadow) isIn(outer *shadow) bool { return s != nil && (s == outer || s.outer.isIn(outer)) }

func (m *model) spawn(outer *shadow) *shadow {
	var place uobject.Outer = m.heap
	if outer != nil {
		place = outer.obj
	}
	id := len(m.all)
	s := &shadow{obj: uobject.New[Hooked](place), outer: outer, links: map[string]modelLink{}, delay: max(m.random.IntN(20)-16, 0)}
	s.weak = uobject.MakeWeak(s.obj)
	s.obj.begin = func() { s.begun++; m.hooks = append(m.hooks, id) }
	s.obj.ready = func() bool { s.delay--; return s.delay < 0 }
	s.obj.finish = func() {
		if !s.dead || s.begun != 1 || s.outer != nil && s.outer.finished > 0 {
			m.t.Error("an object was finished alive, without beginning, or after its outer")
		}
		s.finished++
		m.hooks = append(m.hooks, -id)
	}
	m.all, m.live = append(m.all, s), append(m.live, s)
	return s
}

func (m *model) link(from, to *shadow) {
	way := containers[m.random.IntN(len(containers))]
	way.put(&from.obj.Box, &to.obj.Box)
	from.links[way.path[:strings.IndexAny(way.path+".", ".[")]] = modelLink{way, to}
}

func (m *model) kill(dies func(*shadow) bool) {
	m.live = slices.DeleteFunc(m.live, func(s *shadow) bool {
		s.dead = dies(s)
		return s.dead
	})
}

// distances is the oracle: the length of the shortest chain to each reachable object.
func (m *model) distances() map[*shadow]int {
	distance := map[*shadow]int{}
	var queue []*shadow
	visit := func(s *shadow, d int) {
		if s != nil && !s.dead && distance[s] == 0 {
			distance[s], queue = d, append(queue, s)
		}
	}
	for _, s := range m.live {
		if s.roots > 0 {
			visit(s, 1)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		s := queue[0]
		visit(s.outer, distance[s]+1)
		for _, l := range s.links {
			visit(l.to, distance[s]+1)
		}
	}
	return distance
}

func (m *model) collect(run func()) {
	distance, probe := m.distances(), m.pick()
	if chain := gc.WhyAlive(probe.obj); len(chain) != distance[probe] {
		m.t.Fatalf("want a chain of %d; got %v", distance[probe], chain)
	}
	// Hooks run inside the call, so the model dies first, and revives if there was no mark.
	cycle, before := m.collector.Last().Cycle, slices.Clone(m.live)
	m.kill(func(s *shadow) bool { return distance[s] == 0 })
	run()
	stats := m.collector.Last()
	if stats.Cycle == cycle {
		m.live = before
		m.kill(func(*shadow) bool { return false })
	} else if m.compareLinks(); stats.Live != len(m.live) {
		m.t.Fatalf("want %d live; got %v", len(m.live), stats)
	}
	for _, s := range m.all {
		if uobject.IsValid(s.obj) == s.dead || (s.weak.Get() == nil) != s.dead {
			m.t.Fatalf("%s: the model says dead is %v", s.obj.Path(), s.dead)
		}
	}
	if err := gc.Check(m.heap); err != nil || stats.Err != nil {
		m.t.Fatal(err, stats.Err)
	}
}

func (m *model) compareLinks() {
	for _, s := range m.live {
		for _, l := range s.links {
			if got := l.way.get(&s.obj.Box); l.to.dead && got != nil || !l.to.dead && got != &l.to.obj.Box {
				m.t.Fatalf("%s: holds %p; its target's dead is %v", l.way.name, got, l.to.dead)
			}
		}
	}
}
