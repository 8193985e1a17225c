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
	queue []*[stepsPerBlock]step // in blocks, so that it is never copied
	count int
	next  int // the first step not yet taken
	entry int // how far that one has come, if it is a table
}

const stepsPerBlock = 256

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
		w.push(step{value: root, parent: -1, edge: edgeRoot, label: String(name)})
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
	if !v.IsReference() || w.seen[v] {
		return false
	}
	if w.seen == nil {
		w.seen = map[Value]bool{}
	}
	w.seen[v] = true
	return true
}

// Run takes about work steps, and reports whether those were all. It calls visit
// for each userdata that the queued roots reach, perhaps more than once. visit
// may call Add and Path. If Lua runs between two calls, the walk may miss what moves.
func (w *Walker) Run(work int, visit func(Host)) (done bool) {
	for ; work > 0 && !w.IsDone(); work-- {
		if w.take(w.at(w.next).value, visit) {
			w.next++
		}
	}
	return w.IsDone()
}

// IsDone reports whether nothing is queued.
func (w *Walker) IsDone() bool { return w.next == w.count }

func (w *Walker) at(i int) *step { return &w.queue[i/stepsPerBlock][i%stepsPerBlock] }

func (w *Walker) push(s step) {
	if w.count%stepsPerBlock == 0 {
		w.queue = append(w.queue, new([stepsPerBlock]step))
	}
	*w.at(w.count) = s
	w.count++
}

// take follows what v holds, or of a table the next entry, and reports whether that was all.
func (w *Walker) take(v Value, visit func(Host)) (finished bool) {
	switch v.bits {
	case tagUserdata:
		visit(v.AsHost())
	case tagTable:
		return w.followEntry(v.table())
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
	return true
}

func (w *Walker) followEntry(t *Table) (finished bool) {
	var e entry
	switch slot := w.entry - len(t.list); {
	case slot < 0:
		e = entry{Int(w.entry + 1), t.list[w.entry]}
	case slot < len(t.entries):
		e = t.entries[slot]
	default:
		w.entry = 0
		if t.meta != nil {
			w.follow(t.meta.Value(), edgeMetatable, Nil)
		}
		return true
	}
	w.entry++
	mode := t.weakness()
	if !mode.weakValues {
		w.follow(e.value, edgeField, e.key)
	}
	if !mode.weakKeys && !e.value.IsNil() {
		w.follow(e.key, edgeKey, Nil)
	}
	return false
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
	from := w.at(w.next)
	s := step{v, w.next, from.anchor, from.depth + 1, e, label}
	if from.depth == pathEnds {
		s.anchor = w.next
	}
	w.push(s)
}

var identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// Path names the variable that holds the userdata being visited, such as
// "global party.members[2]" or "global onHit (upvalue target)".
func (w *Walker) Path() string {
	var parts []string
	for i := w.next; i >= 0; i = w.at(i).parent {
		if len(parts) == pathEnds && w.at(i).anchor > 0 {
			parts, i = append(parts, " ... "), w.at(i).anchor
		}
		parts = append(parts, w.describe(w.at(i)))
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

func (w *Walker) describe(s *step) string {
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
		return w.at(s.parent).value.thread().describePlace(int32(s.label.float()))
	case edgeKept:
		return ""
	}
	switch key := s.label; {
	case key.isString() && identifier.MatchString(key.text()):
		return "." + key.text()
	case key.isString():
		return fmt.Sprintf("[%q]", key.text())
	case key.IsReference():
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
