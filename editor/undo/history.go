package undo

import (
	"errors"
	"fmt"
	"slices"

	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

// History is a heap's steps that can be undone and redone. It keeps alive the
// objects that they need, and belongs to the goroutine that has the heap.
type History struct {
	journal *journal
	limit   int
	lastID  StepID
}

// A journal is an object and a root, so that the collector traces the steps.
type journal struct {
	uobject.Object
	// A step that an obstacle stopped half way is on top of both.
	done, undone stack
	open         *Transaction // the innermost one under way
}

var _ = uclass.Register[journal]("marrow.UndoHistory", uobject.ObjectClass)

// A stack has the next step to be taken last.
type stack []*step

func (s stack) top() *step {
	if len(s) == 0 {
		return nil
	}
	return s[len(s)-1]
}

func (s stack) topID() StepID {
	if len(s) == 0 {
		return 0
	}
	return s.top().id
}

func (s *stack) pop() { *s = slices.Delete(*s, len(*s)-1, len(*s)) }

func (s *stack) forget() {
	for _, step := range *s {
		step.forget()
	}
	*s = nil
}

// ErrNoStep is what Undo and Redo return when there is no step to take.
var ErrNoStep = errors.New("undo: there is no step to take")

var errClosed = errors.New("undo: the history is closed")

// New returns an empty history that keeps the last limit steps. It panics if limit is below 1.
func New(heap *uobject.Heap, limit int) *History {
	if limit < 1 {
		panic(fmt.Sprintf("undo: a limit of %d steps keeps nothing; give at least 1", limit))
	}
	j := uobject.New[journal](heap)
	heap.AddRoot(j)
	return &History{journal: j, limit: limit}
}

func (h *History) isClosed() bool { return !uobject.IsValid(h.journal) }

// Do runs edit as one step with a name. If edit returns an error or panics,
// what it has recorded is taken back. One that changes nothing leaves no step;
// any other ends the chance to redo. A Do inside another becomes part of it.
func (h *History) Do(name string, edit func(*Transaction) error) error {
	return h.Continue(0, name, edit)
}

// Continue is [History.Do], but if the step id is the next to undo and there is
// none to redo, edit becomes part of it, and the step keeps its ID and name.
// That makes one step of a drag, or of a key that is held down.
func (h *History) Continue(id StepID, name string, edit func(*Transaction) error) (err error) {
	if h.isClosed() {
		return errClosed
	}
	j := h.journal
	tx := &Transaction{journal: j, outer: j.open}
	j.open = tx
	succeeded := false
	defer func() {
		if !succeeded && !h.isClosed() {
			err = errors.Join(err, tx.rollBack())
		}
		j.open = tx.outer
		*tx = Transaction{}
	}()
	if err := errors.Join(edit(tx), tx.err); err != nil {
		return fmt.Errorf("undo: %q: %w", name, err)
	}
	if h.isClosed() {
		return errClosed
	}
	succeeded = true
	if tx.outer != nil {
		tx.joinOuter()
	} else if changes := tx.finish(); len(changes) > 0 {
		h.commit(id, name, changes)
	}
	return nil
}

func (h *History) commit(id StepID, name string, changes []change) {
	j := h.journal
	last := j.done.top()
	if last != nil && last.id == id && len(j.undone) == 0 {
		last.changes = append(last.changes, changes...)
		return
	}
	if last != nil && last == j.undone.top() {
		j.undone.pop() // the rest of it can still be undone
	}
	j.undone.forget()
	h.lastID++
	j.done = append(j.done, &step{h.lastID, name, changes})
	for len(j.done) > h.limit {
		j.done[0].forget()
		j.done[0], j.done = nil, j.done[1:]
	}
}

// Undo takes back the last step. If part of that can't be done, it does the
// rest and returns the reason. When the reason may pass, as when the game has
// taken a name or suspended an outer, the step stays the next to undo, and can be
// tried again. When it can't, as when an object has died, the step counts as undone.
func (h *History) Undo() error { return h.take(&h.journal.done, &h.journal.undone, true) }

// Redo makes the last undone step again, with errors as [History.Undo] has them.
func (h *History) Redo() error { return h.take(&h.journal.undone, &h.journal.done, false) }

func (h *History) take(from, to *stack, undo bool) error {
	s := from.top()
	switch {
	case h.isClosed():
		return errClosed
	case h.journal.open != nil:
		return errors.New("undo: a transaction is under way")
	case s == nil:
		return ErrNoStep
	}
	a := attempt{undo: undo}
	a.run(s.changes)
	finished := !a.metObstacle()
	if finished {
		from.pop()
	}
	if (finished || a.progressed) && to.top() != s {
		*to = append(*to, s)
	}
	if err := a.err(); err != nil {
		return fmt.Errorf("undo: %q: %w", s.name, err)
	}
	return nil
}

// Next returns the steps that Undo and Redo would take, or 0 where there is none.
func (h *History) Next() (undo, redo StepID) {
	if h.isClosed() {
		return 0, 0
	}
	return h.journal.done.topID(), h.journal.undone.topID()
}

// UndoNames lists the steps that can be undone, the next one first.
func (h *History) UndoNames() []string { return h.names(h.journal.done) }

// RedoNames lists the steps that can be redone, the next one first.
func (h *History) RedoNames() []string { return h.names(h.journal.undone) }

func (h *History) names(steps stack) (names []string) {
	if h.isClosed() {
		return nil
	}
	for _, s := range slices.Backward(steps) {
		names = append(names, s.name)
	}
	return names
}

// Clear forgets every step, and destroys the objects that only a step could have brought back.
func (h *History) Clear() {
	h.journal.done.forget()
	h.journal.undone.forget()
}

// Close clears the history, and takes it out of its heap.
func (h *History) Close() {
	h.Clear()
	for tx := h.journal.open; tx != nil; tx = tx.outer {
		tx.forget()
	}
	uobject.Destroy(h.journal)
}
