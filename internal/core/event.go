package core

import (
	"errors"
	"fmt"
	"slices"

	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/text"
)

// Event is the data of a uobject.Event. Its list is only appended to or
// replaced, so a broadcast goes on safely with the one that it began with.
type Event struct {
	Bindings []*Binding
}

// Binding is one listener of an event. Those with a Function are saved and duplicated.
type Binding struct {
	Listener Weak
	Function string
	Handler  Handler // a Go or Lua closure, if there is no Function
	Removed  bool
}

// Handler is a closure that listens to an event.
type Handler interface {
	Handle(t *Type, arg mem.Addr) error
}

// IsLive reports whether b is still to be called.
func (b *Binding) IsLive() bool { return !b.Removed && Sealed(mem.AddrOf(b.Listener.Get())) != nil }

// isSpent reports whether b can never be called again. One of a suspended listener may be.
func (b *Binding) isSpent() bool { return b.Removed || b.Listener.Peek() == nil }

// Add appends a binding. Before the list grows it sheds the dead, so an event
// that never fires stays small.
func (e *Event) Add(b *Binding) {
	if len(e.Bindings) == cap(e.Bindings) {
		e.Prune()
	}
	e.Bindings = append(e.Bindings, b)
}

// Prune drops the bindings that are spent.
func (e *Event) Prune() {
	live := slices.DeleteFunc(slices.Clone(e.Bindings), (*Binding).isSpent)
	if e.Bindings = nil; len(live) > 0 {
		e.Bindings = append(make([]*Binding, 0, 2*len(live)), live...)
	}
}

// BindFunction binds a function of the listener, unless that is bound already.
// arg is the type of the event's argument.
func (e *Event) BindFunction(listener *Header, name string, arg *Type) error {
	if err := listener.CheckAlive(); err != nil {
		return err
	}
	f, err := listener.Class.Function(name)
	if err != nil {
		return err
	}
	if !f.CanHandle(arg) {
		return fmt.Errorf("%s.%s must take %s, or nothing", listener.Class.Name, name, text.A(arg))
	}
	binding := Binding{Listener: MakeWeak(listener), Function: name}
	if !slices.ContainsFunc(e.Bindings, func(b *Binding) bool {
		return b.Listener == binding.Listener && b.Function == name && !b.Removed
	}) {
		e.Add(&binding)
	}
	return nil
}

// Unbind removes every binding of the listener.
func (e *Event) Unbind(listener *Header) {
	weak := MakeWeak(listener)
	for _, b := range e.Bindings {
		b.Removed = b.Removed || b.Listener == weak
	}
}

// Broadcast calls deliver for each binding that was there at the start and is
// live at its turn, and joins the errors.
func (e *Event) Broadcast(deliver func(*Binding) error) error {
	var errs []error
	stale := false
	for _, b := range e.Bindings {
		if !b.IsLive() {
			stale = stale || b.isSpent()
		} else if err := deliver(b); err != nil {
			errs = append(errs, err)
		}
	}
	if stale {
		e.Prune()
	}
	if len(errs) == 1 {
		return errs[0]
	}
	return errors.Join(errs...)
}

// Deliver calls the live binding b with the t at arg.
func (b *Binding) Deliver(t *Type, arg mem.Addr) error {
	if b.Handler != nil {
		return b.Handler.Handle(t, arg)
	}
	listener := b.Listener.Get()
	f, err := listener.Class.Function(b.Function)
	if err != nil {
		return fmt.Errorf("the listener %s: %w", listener.Path(), err)
	}
	return f.Handle(listener, t, arg)
}

// NamedBinding is a binding as files and copies see it.
type NamedBinding struct {
	Listener *Header
	Function string
}

// Named lists the bindings by function name whose listeners are valid or suspended.
func (e *Event) Named() (named []NamedBinding) {
	for _, b := range e.Bindings {
		if b.Function != "" && !b.isSpent() {
			named = append(named, NamedBinding{b.Listener.Peek(), b.Function})
		}
	}
	return named
}

// SetNamed replaces the bindings by function name, and keeps the closures. It
// never writes to the old list, which a shallow copy of e may share.
func (e *Event) SetNamed(named []NamedBinding) {
	e.Bindings = slices.DeleteFunc(slices.Clone(e.Bindings), func(b *Binding) bool { return b.Function != "" })
	for _, b := range named {
		e.Bindings = append(e.Bindings, &Binding{Listener: MakeWeak(b.Listener), Function: b.Function})
	}
}
