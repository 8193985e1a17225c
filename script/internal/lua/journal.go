package lua

import "slices"

// A journal is how to take back what Atomically's body has done so far. It
// copies a table once, before its first change, so it is never larger than
// what has changed was.
type journal struct {
	undo   []func()
	kept   []Value // what a rollback would bring back
	copies map[*Table]*Table
}

// Atomically runs body. If it fails, every change that Lua made to older
// tables, metatables and upvalues is undone, along with what was given to
// OnRollback. Calls don't nest.
func (s *State) Atomically(body func() error) error {
	j := &journal{copies: map[*Table]*Table{}}
	s.journal = j
	s.stamp = max(s.stamp+1, 1)
	defer func() { s.journal = nil }()
	err := body()
	if err != nil {
		s.journal = nil
		for _, undo := range slices.Backward(j.undo) {
			undo()
		}
	}
	return err
}

// Journaling reports whether Atomically is running.
func (s *State) Journaling() bool { return s.journal != nil }

// OnRollback has a failing Atomically call undo, and keeps some values
// reachable until it ends. Outside of Atomically it does nothing.
func (s *State) OnRollback(undo func(), keep ...Value) {
	if j := s.journal; j != nil {
		j.undo, j.kept = append(j.undo, undo), append(j.kept, keep...)
	}
}

func (s *State) remember(t *Table) {
	if s.journal == nil || s.journal.copies[t] != nil {
		return
	}
	old := &Table{live: t.live, filter: t.filter, meta: t.meta, list: slices.Clone(t.list), entries: slices.Clone(t.entries)}
	s.journal.copies[t] = old
	s.OnRollback(func() {
		s.Tracer.noteChange(t.Value())
		t.live, t.filter, t.meta, t.list, t.entries = old.live, old.filter, old.meta, old.list, old.entries
		t.reindex()
	}, old.Value())
}

// beforeStore must precede the store of one value in a table.
func (s *State) beforeStore(t *Table, key, value Value) {
	if t.stamp != s.stamp {
		s.announceStore(t, key, value)
	}
}

func (s *State) announceStore(t *Table, key, value Value) {
	s.remember(t)
	if s.Tracer.noteStore(t, key, value) {
		t.stamp = s.stamp
	}
}

// beforeChange must precede any other change that gives a table new values.
func (s *State) beforeChange(t *Table) {
	if t.stamp != s.stamp {
		s.remember(t)
		s.Tracer.noteChange(t.Value())
		t.stamp = s.stamp
	}
}

// setBox assigns to an upvalue.
func (s *State) setBox(b *box, value Value) {
	if old := b.held; s.journal != nil {
		s.OnRollback(func() { s.setBox(b, old) }, old)
	}
	s.Tracer.noteChange(b.value())
	b.stamp, b.held = s.stamp, value
}

// setOwnBox assigns to a local that closures share. That is the progress of a
// coroutine, which no rollback undoes.
func (s *State) setOwnBox(b *box, value Value) {
	if s.journal == nil {
		s.setBox(b, value)
		return
	}
	s.Tracer.Add(value)
	b.held = value
}
