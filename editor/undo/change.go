package undo

import (
	"errors"
	"slices"
	"strings"

	"github.com/marrow/marrow/uobject"
)

// A change is its own inverse, so undo and redo are the same code.
type change interface {
	reverse() error
	// forget is called when the change can no longer be reversed.
	forget()
}

// reverse takes changes back, last first, and leaves them in the order that takes that back.
func reverse(changes []change) error {
	slices.Reverse(changes)
	var errs []error
	for _, c := range changes {
		if err := c.reverse(); err != nil {
			errs = append(errs, err)
		}
	}
	// Each property of an object that has died gives the same reason.
	return errors.Join(slices.CompactFunc(errs, func(a, b error) bool { return a.Error() == b.Error() })...)
}

type property struct {
	object *uobject.Object
	name   string
}

// An edit is a change to one property.
type edit struct {
	property
	state *uobject.State
}

func (e *edit) reverse() error { return e.state.Swap() }
func (e *edit) forget()        {}

// A presence is an object's coming or going.
type presence struct {
	object    uobject.Any
	suspended bool
}

func (p *presence) reverse() error {
	toggle := uobject.Suspend
	if p.suspended {
		toggle = uobject.Resume
	}
	err := toggle(p.object)
	if err == nil {
		p.suspended = !p.suspended
	}
	return err
}

func (p *presence) forget() {
	if p.suspended && !uobject.IsValid(p.object) {
		uobject.Destroy(p.object)
	}
}

// A move holds the place that its object is not in.
type move struct {
	object uobject.Any
	outer  uobject.Outer
	name   string
}

func (m *move) reverse() error {
	if !uobject.IsValid(m.object) {
		return errors.New("an object that was moved is no longer valid")
	}
	o := m.object.UObject()
	here := move{m.object, o.Heap(), o.Name()}
	if o.Outer() != nil {
		here.outer = o.Outer()
	} else if strings.HasPrefix(o.Path(), "/") {
		return errors.New(o.Path() + " is an asset, which no move could put back")
	}
	if strings.Contains(here.name, "#") { // only an automatic name has one
		here.name = ""
	}
	err := uobject.Move(m.object, m.outer, m.name)
	if err == nil {
		*m = here
	}
	return err
}

func (m *move) forget() {}
