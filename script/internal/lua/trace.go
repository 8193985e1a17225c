package lua

import "strings"

// marks holds the number of the last trace that reached a value, for each of
// the two tracers, which may run at the same time.
type marks [2]uint32

const (
	collectorLane = iota
	censusLane
)

// A Tracer finds the userdata that Lua values reach. Once its queues have
// grown, it allocates nothing.
//
// A trace goes from Begin to End, and Lua may run between any two calls. What
// changes after it was read is noted, and Revisit queues that again. So when
// Run finishes after a Revisit, and no Lua has run in between, the trace has
// met all that its roots now reach.
type Tracer struct {
	state  *State
	lane   int
	number uint32
	active bool

	queue   []Value
	changed []Value
	weak    []weakTable

	// A large table is read in pieces, from its end: removing and compacting move
	// values down, so none can slip from the unread part to the rest.
	partial                weakTable
	entriesLeft, itemsLeft int

	census  *census // nil unless it counts memory
	touched uint32  // keeps the loads of AddAll
}

// A weakTable is a table, and its mode when it was read.
type weakTable struct {
	*Table
	weakness
}

type weakness struct{ weakKeys, weakValues bool }

func (t *Table) weakness() weakness {
	mode, _ := t.meta.event(eventMode).AsString()
	if mode == "" {
		return weakness{}
	}
	return weakness{strings.Contains(mode, "k"), strings.Contains(mode, "v")}
}

// largeTable is the size from which a table is not read whole in one go.
const largeTable = 256

func (t *Table) isLarge() bool { return len(t.list)+len(t.entries) >= largeTable }

// Begin starts a trace, and abandons any that is under way.
func (tr *Tracer) Begin() {
	tr.End()
	tr.number = max(tr.number+1, 1)
	tr.active = true
}

// End ends a trace.
func (tr *Tracer) End() {
	clear(tr.queue)
	clear(tr.changed)
	clear(tr.weak)
	tr.queue, tr.changed, tr.weak = tr.queue[:0], tr.changed[:0], tr.weak[:0]
	tr.partial, tr.active = weakTable{}, false
}

// Active reports whether a trace is under way.
func (tr *Tracer) Active() bool { return tr.active }

func (tr *Tracer) hasReached(v Value) bool { return v.marks()[tr.lane&1] == tr.number }

// Add queues a root. Outside a trace it does nothing.
func (tr *Tracer) Add(v Value) {
	if tr.active {
		tr.reach(v)
	}
}

func (tr *Tracer) reach(v Value) {
	if v.IsReference() || tr.census != nil {
		tr.enqueue(v)
	}
}

func (tr *Tracer) enqueue(v Value) {
	if !v.IsReference() {
		tr.census.countString(v)
	} else if !tr.hasReached(v) {
		v.marks()[tr.lane&1] = tr.number
		tr.queue = append(tr.queue, v)
	}
}

// AddAll is Add for a batch of references. It loads them, and then the first
// few values in each, in loops whose cache misses overlap.
func (tr *Tracer) AddAll(references []Value) {
	const few = 8
	var sum uint32
	for _, v := range references {
		sum += v.marks()[0]
		if v.bits == tagTable {
			sum += uint32(len(v.table().entries)) // which is in another cache line
		}
	}
	for _, v := range references {
		switch v.bits {
		case tagTable:
			entries := v.table().entries
			for i := range min(len(entries), few) {
				sum += entries[i].value.touch()
			}
		case tagFunction:
			for _, upvalue := range v.function().upvalues {
				sum += upvalue.touch()
			}
		}
	}
	tr.touched = sum
	for _, v := range references {
		tr.Add(v)
	}
}

// touch loads what v refers to.
func (v Value) touch() uint32 {
	if !v.IsReference() {
		return 0
	}
	return v.marks()[0]
}

// IsIdle reports whether nothing is queued.
func (tr *Tracer) IsIdle() bool { return len(tr.queue) == 0 && tr.partial.Table == nil }

// AddState queues what the State itself holds: its globals and the calls in progress.
func (tr *Tracer) AddState() {
	tr.state.eachRoot(func(root Value, _ string) {
		if root.bits == tagThread && tr.hasReached(root) {
			tr.queue = append(tr.queue, root) // it has run on since
		}
		tr.reach(root)
	})
}

func (s *State) eachRoot(add func(root Value, name string)) {
	add(s.Globals.Value(), "")
	add(s.stringMeta.Value(), "the metatable of strings")
	for t := s.current; t != nil; t = t.resumer {
		add(t.Value(), "a running script")
	}
	if s.journal != nil {
		for _, v := range s.journal.kept {
			add(v, "a value that a failed reload would restore")
		}
	}
}

// Revisit queues again what has changed since it was read, and the State's own roots.
func (tr *Tracer) Revisit() {
	tr.queue = append(tr.queue, tr.changed...)
	clear(tr.changed)
	tr.changed = tr.changed[:0]
	for i, t := range tr.weak {
		if now := t.Table.weakness(); now != t.weakness {
			tr.weak[i].weakness = now
			tr.queue = append(tr.queue, t.Value())
		}
	}
	tr.AddState()
}

// noteChange has a value read again, if it has been reached.
func (tr *Tracer) noteChange(v Value) {
	if tr.active && tr.hasReached(v) {
		tr.changed = append(tr.changed, v)
	}
}

// noteStore reports whether later stores in t may go untold. A large table tells
// of each, so that it never has to be read again.
func (tr *Tracer) noteStore(t *Table, key, value Value) (enough bool) {
	if !tr.active || !tr.hasReached(t.Value()) {
		return true
	}
	if !t.isLarge() || t.weakness() != (weakness{}) {
		tr.changed = append(tr.changed, t.Value())
		return true
	}
	tr.reach(key)
	tr.reach(value)
	return false
}

// noteInsert is told that the items of t have moved up by one.
func (tr *Tracer) noteInsert(t *Table) {
	if tr.partial.Table == t && tr.itemsLeft > 0 {
		tr.itemsLeft++
	}
}

func (tr *Tracer) noteResume(t *Thread) {
	if tr.active && !t.changed {
		t.changed = tr.hasReached(t.Value())
		tr.noteChange(t.Value())
	}
}

// A Visitor is told of each userdata that a trace reaches. It may call Add.
type Visitor interface{ Visit(Host) }

// Run reads about work values, and reports whether the queue is empty.
func (tr *Tracer) Run(work int, visitor Visitor) (done bool) {
	for work > 0 {
		if tr.partial.Table != nil {
			work -= tr.readPiece()
			continue
		}
		last := len(tr.queue) - 1
		if last < 0 {
			return true
		}
		v := tr.queue[last]
		tr.queue[last], tr.queue = Nil, tr.queue[:last]
		if tr.census != nil {
			tr.census.count(v)
		}
		work -= 1 + tr.read(v, visitor)
	}
	return tr.IsIdle()
}

// read reaches what v holds, and returns how many values that was.
func (tr *Tracer) read(v Value, visitor Visitor) int {
	switch v.bits {
	case tagUserdata:
		visitor.Visit(v.userdata().Host)
	case tagTable:
		return tr.readTable(v.table())
	case tagFunction:
		tr.reach(v.function().env.Value())
		return tr.reachAll(v.function().upvalues)
	case tagNative:
		return tr.reachAll(v.native().keep)
	case tagBox:
		tr.watch(&v.box().stamp)
		tr.reach(v.box().held)
	case tagThread:
		return tr.readThread(v.thread())
	}
	return 0
}

// watch has the next change announced.
func (tr *Tracer) watch(stamp *uint32) {
	if tr.census == nil {
		*stamp = 0
	}
}

func (tr *Tracer) reachAll(values []Value) int {
	for _, v := range values {
		tr.reach(v)
	}
	return len(values)
}

func (tr *Tracer) readThread(t *Thread) int {
	// What calls that have ended left behind would keep memory from Go's collector.
	clear(t.stack[t.top:])
	clear(t.frames[t.depth:])
	if tr.census == nil {
		t.changed = false
		if t.resumer != nil {
			tr.noteResume(t) // it will go on, and may yield before the Revisit
		}
	}
	tr.reach(t.env.Value())
	return tr.reachAll(t.stack[:t.top])
}

func (tr *Tracer) readTable(t *Table) int {
	tr.watch(&t.stamp)
	w := weakTable{Table: t}
	if t.meta != nil {
		tr.reach(t.meta.Value())
		w.weakness = t.weakness()
	}
	if w.weakness != (weakness{}) || tr.census != nil && int(t.live) < len(t.entries) {
		tr.weak = append(tr.weak, w) // the key of a removed entry is held weakly too
	}
	if t.isLarge() {
		tr.partial, tr.entriesLeft, tr.itemsLeft = w, len(t.entries), 0
		return 0
	}
	return tr.readEntries(t.entries, w.weakness) + tr.readItems(t.list, w.weakness)
}

func (tr *Tracer) readPiece() int {
	t := tr.partial
	if tr.itemsLeft == 0 {
		end := min(tr.entriesLeft, len(t.entries))
		tr.entriesLeft = max(end-largeTable, 0)
		if end > 0 {
			return tr.readEntries(t.entries[tr.entriesLeft:end], t.weakness)
		}
		tr.itemsLeft = len(t.list) // only now, since entries may have joined the list
	}
	end := min(tr.itemsLeft, len(t.list))
	tr.itemsLeft = max(end-largeTable, 0)
	if tr.itemsLeft == 0 {
		tr.partial = weakTable{}
	}
	return tr.readItems(t.list[tr.itemsLeft:end], t.weakness)
}

func (tr *Tracer) readEntries(entries []entry, w weakness) int {
	for i := range entries {
		e := &entries[i]
		if !e.key.IsReference() || !w.weakKeys && !e.value.IsNil() {
			tr.reach(e.key)
		}
		if !e.value.IsReference() || !w.weakValues {
			tr.reach(e.value)
		}
	}
	return len(entries)
}

func (tr *Tracer) readItems(items []Value, w weakness) int {
	for _, v := range items {
		if !v.IsReference() || !w.weakValues {
			tr.reach(v)
		}
	}
	return len(items)
}

// HasWeakTables reports whether the trace has met one.
func (tr *Tracer) HasWeakTables() bool { return len(tr.weak) > 0 }

// ClearWeakTables removes from weak tables what the trace has not reached. The
// trace must be complete.
func (tr *Tracer) ClearWeakTables() {
	for _, t := range tr.weak {
		for slot, e := range t.entries {
			if (t.weakKeys || e.value.IsNil()) && tr.isGone(e.key) {
				t.forget(slot)
			} else if t.weakValues && tr.isGone(e.value) {
				t.setEntry(slot, Nil)
			}
		}
		if !t.weakValues {
			continue
		}
		for i, v := range t.list {
			if tr.isGone(v) {
				t.list[i] = Nil
			}
		}
		t.dropLastNils()
	}
	tr.state.memory.sinceClearing = 0
}

func (tr *Tracer) isGone(v Value) bool {
	if !v.IsReference() || tr.hasReached(v) {
		return false
	}
	host, ok := v.AsHost().(Lasting)
	return !ok || !host.Lasts()
}
