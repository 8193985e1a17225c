package undo

import (
	"errors"
	"strings"

	"github.com/marrow/marrow/uobject"
)

// A change is one thing that a step did. It knows whether it is undone, so one
// that was refused is never taken the wrong way later.
type change interface {
	isUndone() bool
	// reverse undoes the change, or redoes it if it is undone.
	reverse() error
	// forget is called when the change can no longer be reversed.
	forget()
}

// An obstacle is the reason for a refusal that may pass, such as a name that is taken.
type obstacle struct{ error }

func (o obstacle) Unwrap() error { return o.error }

// obstacleUnlessDead makes err an obstacle, unless the object that it is about
// has died. A collection may have made that nil.
func obstacleUnlessDead(err error, about uobject.Outer) error {
	obj, _ := about.(uobject.Any)
	if _, isHeap := about.(*uobject.Heap); isHeap || exists(obj) {
		return obstacle{err}
	}
	return err
}

func exists(obj uobject.Any) bool { return uobject.IsValid(obj) || uobject.IsSuspended(obj) }

// An edit is a change to one property, or to a part of one.
type edit struct {
	state         *uobject.State // nil if it has ended with no change
	ended, undone bool
}

// end keeps only what has changed so far.
func (e *edit) end() {
	if !e.ended && !e.state.KeepChanged() {
		e.state = nil
	}
	e.ended = true
}

func (e *edit) isUndone() bool { return e.undone }
func (e *edit) forget()        {}

func (e *edit) reverse() error {
	e.undone = !e.undone // the state itself remembers which of its values it could not swap
	return e.state.Swap()
}

// A move holds the position that its object is not in.
type move struct {
	object   uobject.Any
	position position
	outer    uobject.Outer // of that position
	undone   bool
}

// moveFromHere returns the move that brings obj back to where it is now.
func moveFromHere(obj uobject.Any) (*move, error) {
	o := obj.UObject()
	if o.Outer() == nil && strings.HasPrefix(o.Path(), "/") {
		return nil, errors.New(o.Path() + " is an asset, which no move could put back")
	}
	return &move{object: obj, position: positionOf(obj), outer: outerOrHeap(obj)}, nil
}

func (m *move) isUndone() bool { return m.undone }
func (m *move) forget()        {}

func (m *move) reverse() error {
	if !uobject.IsValid(m.object) {
		return obstacleUnlessDead(errors.New("an object that was moved is no longer valid"), m.object)
	}
	back, err := moveFromHere(m.object)
	if err != nil {
		return err
	}
	if err := moveBack(m.object, m.position); err != nil {
		return obstacleUnlessDead(err, m.outer)
	}
	back.undone = !m.undone
	*m = *back
	return nil
}
