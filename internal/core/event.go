package core

import "slices"

// Event is the data of a uobject.Event.
type Event struct {
	Bindings []Binding
}

// Binding is one listener of an event. Those with a Function are saved and duplicated.
type Binding struct {
	Listener Weak
	Function string
	Handler  any // a Go or Lua closure, if there is no Function
}

// NamedBinding is a binding as files and copies see it.
type NamedBinding struct {
	Listener *Header
	Function string
}

// Named lists the bindings by function name whose listeners live.
func (e *Event) Named() (named []NamedBinding) {
	for _, b := range e.Bindings {
		if listener := b.Listener.Get(); listener != nil && b.Function != "" {
			named = append(named, NamedBinding{listener, b.Function})
		}
	}
	return named
}

// SetNamed replaces the bindings by function name, and keeps the closures. It
// never writes to the old list, which a shallow copy of e may share.
func (e *Event) SetNamed(named []NamedBinding) {
	e.Bindings = slices.DeleteFunc(slices.Clone(e.Bindings), func(b Binding) bool { return b.Function != "" })
	for _, b := range named {
		e.Bindings = append(e.Bindings, Binding{Listener: MakeWeak(b.Listener), Function: b.Function})
	}
}
