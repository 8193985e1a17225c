package lua

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Walker finds the userdata that some Lua values reach, and can say how. It
// goes breadth first, and enters each value once however often it is run.
type Walker struct {
	seen  map[Value]bool
	queue []step
	next  int // the first step not yet taken
}

// A step is a value and how it was reached.
type step struct {
	value  Value
	parent int // in the queue; -1 for a root
	anchor int // the step on its way that is pathEnds from the root; 0 if it is no further itself
	depth  int32
	edge   edge
	label  Value
}

type edge uint8

const (
	edgeRoot  edge = iota // label is its name
	edgeField             // label is the key
	edgeKey
	edgeMetatable
	edgeEnvironment
	edgeUpvalue // label is its name
	edgeStack   // label is its index
	edgeKept    // by a Go function
)

// Add queues a root. Its name starts the paths that lead through it.
func (w *Walker) Add(root Value, name string) {
	if w.isNew(root) {
		w.queue = append(w.queue, step{value: root, parent: -1, edge: edgeRoot, label: String(name)})
	}
}

// AddState queues what s itself holds: its globals and the calls in progress.
func (w *Walker) AddState(s *State) { s.eachRoot(w.Add) }

// isNew reports whether v can hold a userdata and has not been queued. A
// userdata is always new, so that each of its holders is reported.
func (w *Walker) isNew(v Value) bool {
	if v.bits == tagUserdata {
		return true
	}
	if !v.isReference() || w.seen[v] {
		return false
	}
	if w.seen == nil {
		w.seen = map[Value]bool{}
	}
	w.seen[v] = true
	return true
}

// Run calls visit for each userdata that the queued roots reach, perhaps more
// than once. visit may call Add and Path.
func (w *Walker) Run(visit func(Host)) {
	for ; w.next < len(w.queue); w.next++ {
		switch v := w.queue[w.next].value; v.bits {
		case tagUserdata:
			visit(v.AsHost())
		case tagTable:
			w.followTable(v.table())
		case tagFunction:
			for i, upvalue := range v.function().upvalues {
				w.follow(upvalue, edgeUpvalue, String(v.function().proto.captures[i].name))
			}
			w.follow(v.function().env.Value(), edgeEnvironment, Nil)
		case tagNative:
			for _, kept := range v.native().keep {
				w.follow(kept, edgeKept, Nil)
			}
		case tagThread:
			for i, held := range v.thread().stack[:v.thread().top] {
				w.follow(held, edgeStack, Int(i))
			}
			w.follow(v.thread().env.Value(), edgeEnvironment, Nil)
		}
	}
}

func (w *Walker) followTable(t *Table) {
	mode := t.weakness()
	for key, value := range t.All() {
		if !mode.weakValues {
			w.follow(value, edgeField, key)
		}
		if !mode.weakKeys {
			w.follow(key, edgeKey, Nil)
		}
	}
	if t.meta != nil {
		w.follow(t.meta.Value(), edgeMetatable, Nil)
	}
}

// pathEnds is how many steps a long path shows at each end.
const pathEnds = 8

func (w *Walker) follow(v Value, e edge, label Value) {
	if v.bits == tagBox {
		v = v.box().held
	}
	if !w.isNew(v) {
		return
	}
	from := &w.queue[w.next]
	s := step{v, w.next, from.anchor, from.depth + 1, e, label}
	if from.depth == pathEnds {
		s.anchor = w.next
	}
	w.queue = append(w.queue, s)
}

var identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// Path names the variable that holds the userdata being visited, such as
// "global party.members[2]" or "global onHit (upvalue target)".
func (w *Walker) Path() string {
	var parts []string
	for i := w.next; i >= 0; i = w.queue[i].parent {
		if len(parts) == pathEnds && w.queue[i].anchor > 0 {
			parts, i = append(parts, " ... "), w.queue[i].anchor
		}
		parts = append(parts, w.describe(w.queue[i]))
	}
	slices.Reverse(parts)
	if parts[0] == "" && len(parts) > 1 {
		parts[0] = "_G"
		if name, isName := strings.CutPrefix(parts[1], "."); isName {
			parts[0], parts[1] = "global ", name
		}
	}
	return strings.Join(parts, "")
}

func (w *Walker) describe(s step) string {
	switch s.edge {
	case edgeRoot:
		return s.label.text()
	case edgeKey:
		return " (a key)"
	case edgeMetatable:
		return " (metatable)"
	case edgeEnvironment:
		return " (environment)"
	case edgeUpvalue:
		return " (upvalue " + s.label.text() + ")"
	case edgeStack:
		return w.queue[s.parent].value.thread().describePlace(int32(s.label.float()))
	case edgeKept:
		return ""
	}
	switch key := s.label; {
	case key.isString() && identifier.MatchString(key.text()):
		return "." + key.text()
	case key.isString():
		return fmt.Sprintf("[%q]", key.text())
	case key.isReference():
		return "[a " + key.Type().String() + "]"
	}
	return "[" + s.label.String() + "]"
}

// describePlace names a place on the stack.
func (t *Thread) describePlace(index int32) string {
	for depth := t.depth; depth > 0; depth-- {
		f := &t.frames[depth-1]
		if index < f.slot || !f.isScripted() {
			continue
		}
		if index == f.slot {
			return " (function at " + f.place() + ")"
		}
		if index < f.base {
			return " (... at " + f.place() + ")"
		}
		if p := f.fn.proto; index < f.base+p.registers {
			if name := p.localName(register(0).plus(int(index-f.base)), p.indexOf(f.pc)); name != "" {
				return " (local " + name + " at " + f.place() + ")"
			}
		}
		return " (a value at " + f.place() + ")"
	}
	return " (body)"
}
