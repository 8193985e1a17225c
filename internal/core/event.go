package core

import (
	"errors"
	"fmt"
	"slices"

	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/text"
)

// Event is the data of a uobject.Event.
type Event struct {
	// Bindings is only to be read. Each place in its array is written once, so
	// a broadcast under way, or a shallow copy of the event, keeps the list it had.
	Bindings []*Binding
	index    *bindingIndex // of that array; nil for a short one
}

// Binding is one listener of an event. Those with a Function are saved and duplicated.
type Binding struct {
	Listener Weak
	Function string
	Handler  Handler // a Go or Lua closure, if there is no Function
	Removed  bool    // only an Unbinding may clear it again

	mayReturn bool // it is in an Unbinding that is still open
}

// Handler is a closure that listens to an event.
type Handler interface {
	Handle(t *Type, arg mem.Addr) error
}

// IsLive reports whether b is still to be called.
func (b *Binding) IsLive() bool {
	listener := Sealed(mem.AddrOf(b.Listener.Get()))
	return !b.Removed && listener != nil && !listener.IsHidden()
}

// IsBound reports whether b is live, or will be when its listener is resumed.
func (b *Binding) IsBound() bool { return !b.Removed && b.Listener.Peek() != nil }

// isSpent reports whether b can never be called again.
func (b *Binding) isSpent() bool { return !b.IsBound() && !b.mayReturn }

// Add appends a binding. Before the list grows it sheds the dead, so an event
// that never fires stays small.
func (e *Event) Add(b *Binding) {
	n := len(e.Bindings)
	isFull := n == cap(e.Bindings)
	if isFull || e.Bindings[:n+1][n] != nil { // a shallow copy may have taken the next place
		e.Replace(append(e.Unspent(), b))
		return
	}
	e.Bindings = append(e.Bindings, b)
}

// Replace gives e a list of its own with these bindings.
func (e *Event) Replace(bindings []*Binding) {
	*e = Event{}
	if len(bindings) == 0 {
		return
	}
	e.Bindings = append(make([]*Binding, 0, 2*len(bindings)-1), bindings...)
	if cap(e.Bindings) > shortList {
		e.index = new(bindingIndex)
	}
}

// CopyBindings returns those that are bound, for another event. Bindings by name
// are made anew, but a closure's is shared, so that unbinding it ends it everywhere.
func CopyBindings(bindings []*Binding) (copies []*Binding) {
	for _, b := range bindings {
		switch {
		case !b.IsBound():
		case b.Function == "":
			copies = append(copies, b)
		default:
			copies = append(copies, &Binding{Listener: b.Listener, Function: b.Function})
		}
	}
	return copies
}

// Unspent returns a new list of the bindings that may yet be called.
func (e *Event) Unspent() []*Binding {
	return slices.DeleteFunc(slices.Clone(e.Bindings), (*Binding).isSpent)
}

// Has reports whether b is among e's bindings, and not removed.
func (e *Event) Has(b *Binding) bool {
	return b != nil && e.find(b.group(), func(other *Binding) bool { return other == b }) != nil
}

// BindFunction binds a function of the listener, and returns the new binding,
// or nil if that is bound already. arg is the type of the event's argument.
func (e *Event) BindFunction(listener *Header, name string, arg *Type) (*Binding, error) {
	if err := listener.CheckAlive(); err != nil {
		return nil, err
	}
	f, err := listener.Class.Function(name)
	if err != nil {
		return nil, err
	}
	if !f.CanHandle(arg) {
		return nil, fmt.Errorf("%s.%s must take %s, or nothing", listener.Class.Name, name, text.A(arg))
	}
	b := &Binding{Listener: MakeWeak(listener), Function: name}
	if e.find(b.group(), func(other *Binding) bool { return other.Function == name }) != nil {
		return nil, nil
	}
	e.Add(b)
	return b, nil
}

// Unbind removes every binding of the listener.
func (e *Event) Unbind(listener *Header) { e.remove(MakeWeak(listener), func(*Binding) {}) }

// An Unbinding is an Unbind that can be taken back. Its bindings keep their
// places in the list until one of its methods ends it.
type Unbinding struct {
	removed []*Binding
	index   *bindingIndex
}

// UnbindForNow is [Event.Unbind] for work that may yet fail.
func (e *Event) UnbindForNow(listener *Header) Unbinding {
	u := Unbinding{index: e.index}
	e.remove(MakeWeak(listener), func(b *Binding) {
		b.mayReturn = true
		u.removed = append(u.removed, b)
	})
	return u
}

// Confirm makes u final.
func (u Unbinding) Confirm() {
	for _, b := range u.removed {
		b.mayReturn = false
	}
}

// TakeBack binds again what u removed.
func (u Unbinding) TakeBack() {
	for _, b := range u.removed {
		b.Removed, b.mayReturn = false, false
	}
	if u.index != nil {
		*u.index = bindingIndex{} // it had dropped them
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
		e.Replace(e.Unspent())
	}
	if len(errs) == 1 {
		return errs[0]
	}
	return errors.Join(errs...)
}

// Deliver calls the live binding b with the t at arg. A binding lies dormant
// while its listener lacks the function: the listener is a placeholder, or a
// reload has removed the function.
func (b *Binding) Deliver(t *Type, arg mem.Addr) error {
	if b.Handler != nil {
		return b.Handler.Handle(t, arg)
	}
	listener := b.Listener.Get()
	f := listener.Class.Functions[b.Function]
	if f == nil {
		return nil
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
		if b.Function != "" && b.IsBound() {
			named = append(named, NamedBinding{b.Listener.Peek(), b.Function})
		}
	}
	return named
}

// SetNamed replaces the bindings by function name, and keeps the closures.
func (e *Event) SetNamed(named []NamedBinding) {
	bindings := slices.DeleteFunc(e.Unspent(), func(b *Binding) bool { return b.Function != "" })
	for _, b := range named {
		bindings = append(bindings, &Binding{Listener: MakeWeak(b.Listener), Function: b.Function})
	}
	e.Replace(bindings)
}
