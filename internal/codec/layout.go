package codec

import (
	"slices"
	"sort"
	"strings"

	"github.com/marrow/marrow/internal/wire"
)

// A layout is all the objects of a file, with its instances spelt out. The root is node 0.
type layout struct {
	lib    *library
	config *Config
	nodes  []node
	parts  []part            // in the order of their nodes
	byID   map[string]int32  // into parts; made at first need
	inner  map[int32][]int32 // by outer; made at first need
	loose  []int32           // see looseNodes
	// bySpelling leads from ids, as wire.SpellID has them, to nodes. It is made at first need.
	bySpelling map[string]int32
	// missing is the first prefab, at any depth, that could not be read. Its objects are not among the nodes.
	missing *prefab

	// What a load of it needs.
	forms   []*form
	imports []int32
	cost    int64
	report  []Entry
}

// A part is a row of the file: one node, or an instance's run of them.
type part struct {
	start  int32
	id     string
	nested *template // nil for a plain object
	laid   *layout   // of nested
}

func isObject(role wire.Role) bool { return role == wire.Plain || role == wire.InstanceRoot }

func (l *layout) partOf(index int32) *part {
	after := sort.Search(len(l.parts), func(i int) bool { return l.parts[i].start > index })
	return &l.parts[after-1]
}

// idOf returns the lasting id of a node.
func (l *layout) idOf(index int32) string {
	p := l.partOf(index)
	if index == p.start {
		return p.id
	}
	return p.id + "/" + p.laid.idOf(index-p.start)
}

// find returns the node with an id, unless there is none or it is gone.
func (l *layout) find(id string) (index int32, found bool) {
	if l.byID == nil {
		l.indexIDs()
	}
	if at, known := l.byID[id]; known {
		index = l.parts[at].start
		return index, l.nodes[index].body != nil
	}
	for cut := range len(id) - 1 {
		if id[cut] != '/' {
			continue
		}
		at, known := l.byID[id[:cut]]
		if !known || l.parts[at].laid == nil {
			continue
		}
		if inner, found := l.parts[at].laid.find(id[cut+1:]); found {
			index = l.parts[at].start + inner
			return index, l.nodes[index].body != nil
		}
	}
	return 0, false
}

func (l *layout) indexIDs() {
	var byID map[string]int32
	parts := l.parts
	PacerOf(l.lib.heap).asideIf(nodeCost*int64(len(parts)), func() {
		byID = make(map[string]int32, len(parts))
		for i, p := range slices.Backward(parts) {
			byID[p.id] = int32(i)
		}
	})
	l.byID = byID
}

// pathOf returns the path from the root to a node, with a dot before each name. An object without a name goes by its id.
func (l *layout) pathOf(index int32) string {
	var names []string
	for ; index > 0; index = l.nodes[index].outer {
		name := l.nodes[index].name
		if name == "" {
			id := l.idOf(index)
			name = id[strings.LastIndexByte(id, '/')+1:]
		}
		names = append(names, "."+name)
	}
	slices.Reverse(names)
	return strings.Join(names, "")
}

// tree lists a node and all that are inside it, outer before inner.
func (l *layout) tree(top int32) []int32 {
	if l.inner == nil {
		l.inner = map[int32][]int32{}
		for i, n := range l.nodes {
			if n.body != nil {
				l.inner[n.outer] = append(l.inner[n.outer], int32(i))
			}
		}
	}
	tree := []int32{top}
	for i := 0; i < len(tree); i++ {
		tree = append(tree, l.inner[tree[i]]...)
	}
	return tree
}

// looseNodes lists the nodes that no references lead to from the root, as a text may have.
func (l *layout) looseNodes() []int32 {
	if l.loose != nil {
		return l.loose
	}
	l.loose = []int32{}
	for i, isReferred := range l.referredFrom([]int32{0}, nil) {
		if !isReferred && l.nodes[i].body != nil {
			l.loose = append(l.loose, int32(i))
		}
	}
	return l.loose
}

// referredFrom marks the nodes that references lead to from roots. plain has those that no record has.
func (l *layout) referredFrom(roots []int32, plain map[int32][]int32) []bool {
	marked, queue := make([]bool, len(l.nodes)), []int32(nil)
	mark := func(index int32) {
		if index >= 0 && !marked[index] && l.nodes[index].body != nil {
			marked[index], queue = true, append(queue, index)
		}
	}
	for _, root := range roots {
		mark(root)
	}
	pace := PacerOf(l.lib.heap)
	for i := 0; i < len(queue); i++ {
		pace.Tick()
		n := l.nodes[queue[i]]
		for ref := range n.refs {
			mark(n.target(int32(ref)))
		}
		for _, index := range plain[queue[i]] {
			mark(index)
		}
	}
	return marked
}
