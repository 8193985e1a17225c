package undo

import (
	"cmp"
	"errors"
	"slices"

	"github.com/marrow/marrow/uobject"
)

// Transaction records the changes of one [History.Do], and is of no use after
// it. A call that fails, as on an object that is not valid, makes Do fail.
type Transaction struct {
	journal *journal // nil once Do has returned
	outer   *Transaction
	edits   recorder
	changes []change // its moves and presences, on which no edit depends
	err     error
}

// Modify records obj's properties: those named, which spares a copy of the
// others, or else all. Call it before changing them. It does not record the
// objects that they refer to.
//
// A name may be a path inside obj, as [uobject.Set] takes it: Items[2].Count, or
// Bag["rope"] whether the map has that key or not. Only that part is then
// copied. Within one step, spell a path the same way each time.
//
// A path may end in bounds, as Items[2:3], if the step only replaces those
// elements of the slice, with any number of others. Nothing outside them is copied.
func (tx *Transaction) Modify(obj uobject.Any, properties ...string) {
	if !tx.accepts(obj) {
		return
	}
	if len(properties) == 0 {
		for _, p := range obj.UObject().Class().Properties() {
			properties = append(properties, p.Name())
		}
	}
	for _, path := range properties {
		tx.fail(tx.modify(part{obj.UObject(), path}))
	}
}

// modify records p in the enclosing transactions too, so each has all that it must take back.
func (tx *Transaction) modify(p part) error {
	for ; tx != nil; tx = tx.outer {
		if err := tx.edits.record(p); err != nil {
			return err
		}
	}
	return nil
}

// Add records that obj, with all inside it, was just made, duplicated or loaded.
// What comes into it after the step, or by [Transaction.Move], is not the step's
// own: an undo leaves that in obj's outer.
func (tx *Transaction) Add(obj uobject.Any) {
	if tx.accepts(obj) {
		tx.changes = append(tx.changes, &presence{object: obj, added: true})
	}
}

// Delete makes obj, with all inside it, invalid until the step is undone.
func (tx *Transaction) Delete(obj uobject.Any) {
	if !tx.accepts(obj) {
		return
	}
	p := &presence{object: obj, members: objectSet{}}
	p.members.addTree(obj.UObject(), func(*uobject.Object) bool { return true })
	tx.record(p, p.suspend())
}

// Move does and records a [uobject.Move]. Its error makes Do fail too.
func (tx *Transaction) Move(obj uobject.Any, outer uobject.Outer, name string) error {
	if !tx.accepts(obj) {
		return tx.err
	}
	back, err := moveFromHere(obj)
	if err == nil {
		err = uobject.Move(obj, outer, name)
	}
	tx.record(back, err)
	return err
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

func (tx *Transaction) fail(err error) { tx.err = cmp.Or(tx.err, err) }

func (tx *Transaction) record(c change, err error) {
	tx.fail(err)
	if err == nil {
		tx.changes = append(tx.changes, c)
	}
}

func (tx *Transaction) joinOuter() { tx.outer.changes = append(tx.outer.changes, tx.changes...) }

// finish returns what tx has changed.
func (tx *Transaction) finish() []change {
	tx.changes = slices.DeleteFunc(tx.changes, func(c change) bool { return subject(c) == nil })
	settleAdditions(tx.changes)
	return slices.Concat(tx.changes, tx.edits.finish())
}

func (tx *Transaction) rollBack() error {
	a := attempt{undo: true, isLast: true}
	a.run(tx.finish())
	tx.forget()
	return a.err()
}

func (tx *Transaction) forget() {
	for _, c := range tx.changes {
		c.forget()
	}
}
