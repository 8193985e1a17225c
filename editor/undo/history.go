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
	open    *Transaction // the innermost one under way
}

// A journal is an object and a root, so that the collector traces the steps.
type journal struct {
	uobject.Object
	done, undone []step // each with the next to be taken last
	open         []change
}

var _ = uclass.Register[journal]("marrow.UndoHistory", uobject.ObjectClass)

type step struct {
	name    string
	changes []change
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

// Do runs edit as one step with a name. If edit returns an error or panics,
// what it has recorded is taken back. One that changes nothing leaves no step;
// any other ends the chance to redo. A Do inside another becomes part of it.
func (h *History) Do(name string, edit func(*Transaction) error) (err error) {
	j := h.journal
	if !uobject.IsValid(j) {
		return errClosed
	}
	tx := &Transaction{journal: j, outer: h.open, first: len(j.open), modified: map[property]bool{}}
	h.open = tx
	committed := false
	defer func() {
		if !committed && uobject.IsValid(j) {
			err = errors.Join(err, tx.rollBack())
		}
		h.open, tx.journal = tx.outer, nil
	}()
	if err := errors.Join(edit(tx), tx.err); err != nil {
		return fmt.Errorf("undo: %q: %w", name, err)
	}
	if !uobject.IsValid(j) {
		return errClosed
	}
	if committed = true; tx.outer != nil {
		tx.joinOuter()
	} else {
		h.commit(name)
	}
	return nil
}

func (h *History) commit(name string) {
	j := h.journal
	changes := slices.DeleteFunc(j.open, func(c change) bool {
		e, isEdit := c.(*edit)
		return isEdit && !e.state.KeepChanged()
	})
	if j.open = nil; len(changes) == 0 {
		return
	}
	forget(j.undone)
	j.done, j.undone = append(j.done, step{name, changes}), nil
	if len(j.done) > h.limit {
		forget(j.done[:1])
		j.done[0], j.done = step{}, j.done[1:]
	}
}

func forget(steps []step) {
	for _, s := range steps {
		for _, c := range s.changes {
			c.forget()
		}
	}
}

// Undo takes back the last step. If part of that can't be done, as when the
// game has destroyed an object since, it does the rest and returns the reason.
func (h *History) Undo() error { return h.take(&h.journal.done, &h.journal.undone) }

// Redo makes the last undone step again, with errors as [History.Undo] has them.
func (h *History) Redo() error { return h.take(&h.journal.undone, &h.journal.done) }

func (h *History) take(from, to *[]step) error {
	switch {
	case !uobject.IsValid(h.journal):
		return errClosed
	case h.open != nil:
		return errors.New("undo: a transaction is under way")
	case len(*from) == 0:
		return ErrNoStep
	}
	last := len(*from) - 1
	s := (*from)[last]
	*from, *to = slices.Delete(*from, last, last+1), append(*to, s)
	if err := reverse(s.changes); err != nil {
		return fmt.Errorf("undo: %q: %w", s.name, err)
	}
	return nil
}

// UndoNames lists the steps that can be undone, the next one first.
func (h *History) UndoNames() []string { return h.names(h.journal.done) }

// RedoNames lists the steps that can be redone, the next one first.
func (h *History) RedoNames() []string { return h.names(h.journal.undone) }

func (h *History) names(steps []step) (names []string) {
	for _, s := range slices.Backward(steps) {
		if uobject.IsValid(h.journal) {
			names = append(names, s.name)
		}
	}
	return names
}

// Clear forgets every step, and destroys the objects that only a step could have brought back.
func (h *History) Clear() {
	forget(h.journal.done)
	forget(h.journal.undone)
	h.journal.done, h.journal.undone = nil, nil
}

// Close clears the history, and takes it out of its heap.
func (h *History) Close() {
	h.Clear()
	forget([]step{{changes: h.journal.open}})
	uobject.Destroy(h.journal)
}
