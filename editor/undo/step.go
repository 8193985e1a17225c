package undo

import (
	"errors"
	"slices"

	"github.com/marrow/marrow/uobject"
)

// StepID tells a step from all others of its history, whatever their names. No step has the ID 0.
type StepID uint64

type step struct {
	id      StepID
	name    string
	changes []change // in the order that they were made
}

func (s *step) forget() {
	for _, c := range s.changes {
		c.forget()
	}
}

// An attempt is one try at undoing or redoing a list of changes.
type attempt struct {
	undo   bool
	isLast bool // so a deleted object takes its name back, or it would be lost

	progressed bool
	errs       []error
	// held has the objects whose changes met an obstacle, and around their outers at any depth.
	held, around map[*uobject.Object]bool
}

// run undoes the changes that are not undone, last first, or redoes those that are.
func (a *attempt) run(changes []change) {
	order := slices.All(changes)
	if a.undo {
		order = slices.Backward(changes)
	}
	for _, c := range order {
		if c.isUndone() != a.undo && !a.mustWait(c) {
			a.reverse(c)
		}
	}
}

func (a *attempt) reverse(c change) {
	if p, isPresence := c.(*presence); isPresence && a.isLast && uobject.IsSuspended(p.object) {
		p.makeWay()
	}
	wasUndone := c.isUndone()
	err := c.reverse()
	a.progressed = a.progressed || c.isUndone() != wasUndone
	if err != nil {
		a.errs = append(a.errs, err)
	}
	if _, isObstacle := err.(obstacle); isObstacle {
		a.hold(subject(c))
	}
}

func (a *attempt) hold(obj *uobject.Object) {
	if a.held == nil {
		a.held, a.around = map[*uobject.Object]bool{}, map[*uobject.Object]bool{}
	}
	a.held[obj] = true
	for outer := obj.Outer(); outer != nil && !a.around[outer.UObject()]; outer = outer.UObject().Outer() {
		a.around[outer.UObject()] = true
	}
}

// mustWait reports whether c has to come after a change that met an obstacle:
// it is of the same object, or would suspend an outer with that one still inside.
func (a *attempt) mustWait(c change) bool {
	if p, isPresence := c.(*presence); isPresence && !p.suspended && a.around[subject(c)] {
		a.hold(subject(c))
	}
	return a.held[subject(c)]
}

// subject returns the object that c moves, adds or deletes. It is nil if that has died, and for an edit.
func subject(c change) *uobject.Object {
	var obj uobject.Any
	switch c := c.(type) {
	case *move:
		obj = c.object
	case *presence:
		obj = c.object
	}
	if !exists(obj) {
		return nil
	}
	return obj.UObject()
}

// metObstacle reports whether another attempt might do more.
func (a *attempt) metObstacle() bool { return len(a.held) > 0 }

func (a *attempt) err() error {
	// Each property of an object that has died gives the same reason.
	return errors.Join(slices.CompactFunc(a.errs, func(x, y error) bool { return x.Error() == y.Error() })...)
}
