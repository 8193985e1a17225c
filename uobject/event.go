package uobject

import (
	"errors"
	"fmt"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// Event is a multicast property whose listeners are given an A: a struct for
// several values, struct{} for none. The zero Event is ready to use.
//
// It holds its listeners weakly: a binding ends when its listener dies, and
// keeps nothing alive. Handlers may bind, unbind, destroy and collect.
type Event[A any] struct {
	_ [0]*A
	e core.Event
}

type goHandler[A any] func(A)

func (fn goHandler[A]) Handle(_ *core.Type, arg mem.Addr) error {
	fn(*mem.At[A](arg))
	return nil
}

// Bind calls handler at each broadcast for as long as listener lives, which
// may be the event's own object. A closure is not saved or duplicated, and the
// collector does not see what it captures.
func (e *Event[A]) Bind(listener Any, handler func(A)) error {
	h := core.HeaderOf(listener)
	if err := h.CheckAlive(); err != nil {
		return fmt.Errorf("uobject: bind: the listener: %w", err)
	}
	if handler == nil {
		return errors.New("uobject: bind: the handler is nil")
	}
	e.e.Add(&core.Binding{Listener: core.MakeWeak(h), Handler: goHandler[A](handler)})
	return nil
}

// BindFunction binds a function that [Call] can reach, which takes an A or
// nothing. The binding is saved and duplicated, and follows reloads; it lies
// dormant while the listener lacks the function, as a placeholder does. Binding
// the same function of the same listener again does nothing.
func (e *Event[A]) BindFunction(listener Any, function string) error {
	if _, err := e.e.BindFunction(core.HeaderOf(listener), function, core.TypeFor[A]()); err != nil {
		return fmt.Errorf("uobject: bind: %w", err)
	}
	return nil
}

// Unbind removes every binding of listener.
func (e *Event[A]) Unbind(listener Any) { e.e.Unbind(core.HeaderOf(listener)) }

// Broadcast calls the listeners in the order that they were bound. One that is
// unbound or destroyed meanwhile is skipped, and one that is bound meanwhile
// waits for the next broadcast. A listener that fails does not stop the
// others; the result joins their errors.
func (e *Event[A]) Broadcast(arg A) error {
	return e.e.Broadcast(func(b *core.Binding) error {
		if handler, ok := b.Handler.(goHandler[A]); ok {
			handler(arg)
			return nil
		}
		boxed := arg // only here, so that Go closures cost no allocation
		return b.Deliver(core.TypeFor[A](), mem.AddrOf(&boxed))
	})
}
