package undo

import (
	"errors"
	"maps"
	"slices"

	"github.com/marrow/marrow/uobject"
)

// Transaction records the changes of one [History.Do], and is of no use after
// it. A call that fails, as on an object that is not valid, makes Do fail.
type Transaction struct {
	journal  *journal // nil once Do has returned
	outer    *Transaction
	first    int // its first change in journal.open
	modified map[property]bool
	err      error
}

// Modify records obj's properties: those named, which spares a copy of the
// others, or else all. Call it before changing them. It does not record the
// objects that they refer to.
func (tx *Transaction) Modify(obj uobject.Any, properties ...string) {
	if !tx.accepts(obj) {
		return
	}
	for _, name := range properties {
		tx.modify(property{obj.UObject(), name})
	}
	if len(properties) == 0 {
		for _, p := range obj.UObject().Class().Properties() {
			tx.modify(property{obj.UObject(), p.Name()})
		}
	}
}

func (tx *Transaction) modify(p property) {
	if !tx.modified[p] {
		state, err := uobject.StateOf(p.object, p.name)
		tx.modified[p] = tx.record(&edit{p, state}, err) == nil
	}
}

// Add records that obj, with all inside it, was just made, duplicated or loaded.
func (tx *Transaction) Add(obj uobject.Any) {
	if tx.accepts(obj) {
		_ = tx.record(&presence{object: obj}, nil)
	}
}

// Delete makes obj, with all inside it, invalid until the step is undone.
func (tx *Transaction) Delete(obj uobject.Any) {
	if tx.accepts(obj) {
		c := &presence{object: obj}
		_ = tx.record(c, c.reverse())
	}
}

// Move does and records a [uobject.Move]. Its error makes Do fail too.
func (tx *Transaction) Move(obj uobject.Any, outer uobject.Outer, name string) error {
	if !tx.accepts(obj) {
		return tx.err
	}
	c := &move{obj, outer, name}
	return tx.record(c, c.reverse())
}

func (tx *Transaction) accepts(obj uobject.Any) bool {
	switch {
	case tx.journal == nil:
		panic("undo: a Transaction is used after its Do has returned")
	case !uobject.IsValid(obj):
		tx.fail(errors.New("an object is not valid"))
	case obj.UObject().Heap() != tx.journal.Heap():
		tx.fail(errors.New(obj.UObject().Path() + " is in another heap"))
	default:
		return true
	}
	return false
}

func (tx *Transaction) fail(err error) {
	if tx.err == nil {
		tx.err = err
	}
}

func (tx *Transaction) record(c change, err error) error {
	if tx.fail(err); err == nil {
		tx.journal.open = append(tx.journal.open, c)
	}
	return err
}

func (tx *Transaction) rollBack() error {
	j := tx.journal
	err := reverse(j.open[tx.first:])
	forget([]step{{changes: j.open[tx.first:]}})
	j.open = slices.Delete(j.open, tx.first, len(j.open))
	return err
}

// joinOuter leaves each property one state in the step, the oldest.
func (tx *Transaction) joinOuter() {
	j := tx.journal
	kept := slices.DeleteFunc(j.open[tx.first:], func(c change) bool {
		e, isEdit := c.(*edit)
		return isEdit && tx.outer.modified[e.property]
	})
	j.open = j.open[:tx.first+len(kept)]
	maps.Copy(tx.outer.modified, tx.modified)
}
