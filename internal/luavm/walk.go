package luavm

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// A Walker finds the userdata that some Lua values reach. It goes breadth
// first, without recursion, and enters each value once however often it is run.
type Walker struct {
	// seen has a bit for each 16 bytes of memory, so neighbours share an entry
	// and the map stays in the cache. The queue keeps addresses from reuse.
	seen  map[uintptr]uint64
	queue []step
	next  int // the first step not yet taken
}

// A step is a value and how it was reached.
type step struct {
	value  lua.LValue
	parent int // in the queue; -1 for a root
	anchor int // the step on its way that is pathEnds from the root; 0 if it is no further itself
	depth  int32
	edge   edge
	label  lua.LValue
}

type edge uint8

const (
	edgeRoot  edge = iota // label is its name
	edgeField             // label is the key
	edgeKey
	edgeMetatable
	edgeEnvironment
	edgeUpvalue  // label is its index
	edgeRegister // label is its index
)

// Reset forgets what has been entered, and keeps the memory.
func (w *Walker) Reset() {
	clear(w.seen)
	clear(w.queue)
	w.queue, w.next = w.queue[:0], 0
}

// Add queues a root. Its name starts the paths that lead through it.
func (w *Walker) Add(root lua.LValue, name string) {
	if w.isNew(root) {
		w.queue = append(w.queue, step{value: root, parent: -1, edge: edgeRoot, label: lua.LString(name)})
	}
}

// AddState queues what s itself holds: its globals and the calls in progress.
func (w *Walker) AddState(s *State) {
	w.Add(s.Globals, "")
	w.Add(s.main.L.GetMetatable(lua.LString("")), "the metatable of strings")
	for t := s.current; t != nil; t = t.resumer {
		w.Add(t.L, "a running script")
	}
	if s.journal != nil {
		for _, v := range s.journal.kept {
			w.Add(v, "a value that a failed reload would restore")
		}
	}
}

// isNew reports whether v can hold a userdata and has not been queued.
// Userdata are leaves, and cheaper to report twice than to remember.
func (w *Walker) isNew(v lua.LValue) bool {
	switch v.(type) {
	case *lua.LUserData:
		return true
	case *lua.LTable, *lua.LFunction, *lua.LState:
		if w.seen == nil {
			w.seen = map[uintptr]uint64{}
		}
		unit := addressOf(v) / 16
		word, bit := w.seen[unit/64], uint64(1)<<(unit%64)
		if word&bit == 0 {
			w.seen[unit/64] = word | bit
			return true
		}
	}
	return false
}

// Run calls visit for each userdata that the queued roots reach, perhaps more
// than once. visit may call Add and Path.
func (w *Walker) Run(visit func(*lua.LUserData)) {
	for ; w.next < len(w.queue); w.next++ {
		switch v := w.queue[w.next].value.(type) {
		case *lua.LUserData:
			visit(v)
		case *lua.LTable:
			t := tableOf(v)
			w.followAll(t.array, edgeField, 1)
			for _, key := range t.keys {
				if value := t.hashed(key); value != nil {
					w.follow(value, edgeField, key)
					w.follow(key, edgeKey, nil)
				}
			}
			w.follow(t.Metatable, edgeMetatable, nil)
		case *lua.LFunction:
			for i, u := range v.Upvalues {
				w.followNumbered(u.Value(), edgeUpvalue, i)
			}
			w.follow(v.Env, edgeEnvironment, nil)
		case *lua.LState:
			// The registers hold each frame's function, locals and varargs,
			// and the body of a coroutine that has not started.
			reg := machineOf(v).reg
			w.followAll(reg.array[:reg.top], edgeRegister, 0)
			w.follow(v.Env, edgeEnvironment, nil)
		}
	}
}

// pathEnds is how many steps a long path shows at each end.
const pathEnds = 8

func (w *Walker) push(v lua.LValue, e edge, label lua.LValue) {
	from := &w.queue[w.next]
	s := step{v, w.next, from.anchor, from.depth + 1, e, label}
	if from.depth == pathEnds {
		s.anchor = w.next
	}
	w.queue = append(w.queue, s)
}

func (w *Walker) follow(v lua.LValue, e edge, label lua.LValue) {
	if w.isNew(v) {
		w.push(v, e, label)
	}
}

func (w *Walker) followNumbered(v lua.LValue, e edge, n int) {
	if w.isNew(v) {
		w.push(v, e, lua.LNumber(n))
	}
}

func (w *Walker) followAll(values []lua.LValue, e edge, first int) {
	for i, v := range values {
		w.followNumbered(v, e, first+i)
	}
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
		if parts[0] = "_G"; parts[1][0] == '.' {
			parts[0], parts[1] = "global ", parts[1][1:]
		}
	}
	return strings.Join(parts, "")
}

func (w *Walker) describe(s step) string {
	index, _ := s.label.(lua.LNumber)
	switch s.edge {
	case edgeRoot:
		return s.label.String()
	case edgeKey:
		return " (a key)"
	case edgeMetatable:
		return " (metatable)"
	case edgeEnvironment:
		return " (environment)"
	case edgeUpvalue:
		if fn := w.queue[s.parent].value.(*lua.LFunction); !fn.IsG {
			return " (upvalue " + fn.Proto.DbgUpvalues[int(index)] + ")"
		}
		return ""
	case edgeRegister:
		return describeRegister(machineOf(w.queue[s.parent].value.(*lua.LState)), int(index))
	}
	switch key := s.label.(type) {
	case lua.LString:
		if identifier.MatchString(string(key)) {
			return "." + string(key)
		}
		return fmt.Sprintf("[%q]", string(key))
	case lua.LNumber, lua.LBool:
		return "[" + key.String() + "]"
	}
	return "[a " + s.label.Type().String() + "]"
}

func describeRegister(m *machine, index int) string {
	for f := m.currentFrame; f != nil; f = f.Parent {
		if index < f.Base || !f.scripted() {
			continue
		}
		switch name := localName(f.Fn.Proto, index-f.LocalBase, max(f.Pc-1, 0)); {
		case index == f.Base:
			return " (function at " + f.place() + ")"
		case index < f.LocalBase:
			return " (... at " + f.place() + ")"
		case name != "":
			return " (local " + name + " at " + f.place() + ")"
		}
		return " (a value at " + f.place() + ")"
	}
	return " (body)"
}
