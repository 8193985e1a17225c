package main

import (
	"math/rand/v2"

	"github.com/marrow/marrow/cast"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

type sceneLevel struct {
	uobject.Object
	Actors []*sceneActor
}

type sceneActor struct {
	uobject.Object
	Transform [10]float32
	Target    *sceneActor
	Parts     []*scenePart
	Health    int
}

type scenePart struct {
	uobject.Object
	Offset [3]float32
	Owner  *sceneActor
	Mesh   *sceneMesh
}

type sceneMesh struct {
	uobject.Object
	File string
}

type sceneIndex struct {
	uobject.Object
	ByID map[int]*sceneMesh
}

// A sceneEffect has destroy hooks.
type sceneEffect struct {
	uobject.Object
	playing, loaded bool
}

func (e *sceneEffect) BeginDestroy()  { e.playing = false }
func (e *sceneEffect) FinishDestroy() { e.loaded = false }

type graphNode struct {
	uobject.Object
	Payload [4]float32
	Next    *graphNode
	Edges   [3]*graphNode
}

type (
	redNode   struct{ graphNode }
	greenNode struct{ graphNode }
	blueNode  struct{ graphNode }
)

var (
	_ = uclass.Register[sceneLevel]("bench.sceneLevel", uobject.ObjectClass)
	_ = uclass.Register[sceneActor]("bench.sceneActor", uobject.ObjectClass)
	_ = uclass.Register[scenePart]("bench.scenePart", uobject.ObjectClass)
	_ = uclass.Register[sceneMesh]("bench.sceneMesh", uobject.ObjectClass)
	_ = uclass.Register[sceneIndex]("bench.sceneIndex", uobject.ObjectClass)
	_ = uclass.Register[sceneEffect]("bench.sceneEffect", uobject.ObjectClass)

	graphNodeClass = uclass.Register[graphNode]("bench.graphNode", uobject.ObjectClass)
	// Classes of one size share pages, which breaks up the runs that a mark likes.
	graphNodeKinds = []*uclass.Class{
		graphNodeClass,
		uclass.Register[redNode]("bench.redNode", graphNodeClass),
		uclass.Register[greenNode]("bench.greenNode", graphNodeClass),
		uclass.Register[blueNode]("bench.blueNode", graphNodeClass),
	}
)

// A graph is a heap in which every object is reachable.
type graph interface {
	// replace destroys about n objects that others refer to, and makes as many.
	replace(n int)
}

var shapes = []struct {
	name  string
	build func(heap *uobject.Heap, objects int) graph
}{
	{"scene", func(heap *uobject.Heap, n int) graph { return newScene(heap, n) }},
	{"random", func(heap *uobject.Heap, n int) graph { return newTangle(heap, n, 3, graphNodeClass) }},
}

// A scene is levels of actors. Each actor has three parts, which share meshes,
// and every other actor has a target in its level.
type scene struct {
	random *rand.Rand
	levels []*sceneLevel
	meshes [64]*sceneMesh
}

const (
	objectsPerActor = 4
	actorsPerLevel  = 2500
)

func newScene(heap *uobject.Heap, objects int) *scene {
	s := &scene{random: rand.New(rand.NewPCG(1, 2))}
	for i := range s.meshes {
		s.meshes[i] = uobject.New[sceneMesh](heap)
		heap.AddRoot(s.meshes[i])
	}
	for left := objects / objectsPerActor; left > 0; left -= actorsPerLevel {
		level := uobject.New[sceneLevel](heap)
		heap.AddRoot(level)
		for range min(left, actorsPerLevel) {
			level.Actors = append(level.Actors, s.spawn(level))
		}
		s.levels = append(s.levels, level)
	}
	return s
}

func (s *scene) spawn(level *sceneLevel) *sceneActor {
	a := uobject.New[sceneActor](level)
	a.Parts = make([]*scenePart, objectsPerActor-1)
	for i := range a.Parts {
		a.Parts[i] = uobject.New[scenePart](a)
		a.Parts[i].Owner, a.Parts[i].Mesh = a, s.meshes[s.random.IntN(len(s.meshes))]
	}
	if len(level.Actors) > 0 && s.random.IntN(2) == 0 {
		a.Target = level.Actors[s.random.IntN(len(level.Actors))]
	}
	return a
}

func (s *scene) replace(n int) {
	for range (n + objectsPerActor - 1) / objectsPerActor {
		level := s.levels[s.random.IntN(len(s.levels))]
		i := s.random.IntN(len(level.Actors))
		uobject.Destroy(level.Actors[i])
		level.Actors[i] = s.spawn(level)
	}
}

// A tangle is nodes with up to three edges each to random nodes, and one more that
// runs through all of them in a random order.
type tangle struct {
	random *rand.Rand
	heap   *uobject.Heap
	root   *graphNode
	fresh  []*graphNode // made by the last replace
}

func newTangle(heap *uobject.Heap, objects, edges int, classes ...*uclass.Class) *tangle {
	g := &tangle{random: rand.New(rand.NewPCG(3, 4)), heap: heap}
	nodes := make([]*graphNode, objects)
	for i := range nodes {
		nodes[i] = cast.To[graphNode](must(uobject.NewOf(classes[g.random.IntN(len(classes))], heap)))
	}
	g.random.Shuffle(objects, func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
	for i, node := range nodes {
		node.Next = nodes[(i+1)%objects]
		for e := range edges {
			node.Edges[e] = nodes[g.random.IntN(objects)]
		}
	}
	g.root = nodes[0]
	heap.AddRoot(g.root)
	return g
}

// replace takes the next n nodes of the ring, which lie anywhere in memory.
// First it points the cleared edges at the last newcomers, so that the graph stays random.
func (g *tangle) replace(n int) {
	for node := range uobject.All[graphNode](g.heap) {
		for e, target := range node.Edges {
			if target == nil {
				node.Edges[e] = g.fresh[g.random.IntN(len(g.fresh))]
			}
		}
	}
	g.fresh = g.fresh[:0]
	last := g.root
	for range n {
		old, fresh := last.Next, uobject.New[graphNode](g.heap)
		fresh.Next, fresh.Edges, last.Next = old.Next, old.Edges, fresh
		uobject.Destroy(old)
		last, g.fresh = fresh, append(g.fresh, fresh)
	}
	g.heap.RemoveRoot(g.root)
	g.root = last
	g.heap.AddRoot(last)
}
