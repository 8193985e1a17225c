package call

import (
	"fmt"
	"reflect"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// Function is a method that can be called by name, as one class has it.
type Function struct {
	Name      string
	Owner     *core.Class   // the class that first lists it
	Method    reflect.Value // the most derived Go method; its first argument is the receiver
	Signature *Signature    // nil, like Method, if only scripts define it
	Override  Override      // set if a script's code comes before Method

	code mem.Addr // the func value that a Virtual returns; made at first use for an Override
}

// Override is a script's code for a function.
type Override interface {
	// Call runs it with a frame's arguments, and fills the results.
	Call(h *core.Header, frame *Frame) error
	// CallUntyped runs a function that has no Signature.
	CallUntyped(h *core.Header, args []any) ([]any, error)
	// Stub returns a func value, of the type of f's method, that runs it.
	Stub(f *Function) mem.Addr
	// Report takes an error that the caller has no way to return.
	Report(error)
}

// Find returns the class's function of that name, own or inherited, or nil.
func Find(c *core.Class, name string) *Function {
	f, _ := c.Functions[name].(*Function)
	return f
}

// Declare adds the named methods to the functions of a Go class that is being registered.
func Declare(c *core.Class, names []string) error {
	for _, name := range names {
		if c.Functions[name] != nil {
			continue
		}
		f, err := methodOf(c, name)
		if err != nil {
			return err
		}
		c.Functions[name] = f
	}
	return nil
}

func methodOf(c *core.Class, name string) (*Function, error) {
	method, found := reflect.PointerTo(c.Type.Go).MethodByName(name)
	if !found {
		return nil, fmt.Errorf("function %s: *%s has no exported method of that name; declare it, or take it out of Functions", name, c.Type.Go)
	}
	return &Function{Name: name, Owner: c, Method: method.Func, Signature: SignatureOf(method.Type, 1), code: mem.CodeOf(method.Func)}, nil
}

// Inherit returns f as a Go subclass has it, which may override the method.
func (f *Function) Inherit(c *core.Class) (core.Function, error) {
	own, err := methodOf(c, f.Name)
	if err != nil {
		return nil, err
	}
	if !own.Signature.equal(f.Signature) {
		return nil, fmt.Errorf("function %s: it is a %s, so it hides and does not override %s; give it the same parameters and results",
			f.Name, own.Method.Type(), f.Method.Type())
	}
	own.Owner = f.Owner
	return own, nil
}

// Overridden returns f with a script's code in front.
func (f Function) Overridden(by Override) *Function {
	f.Override, f.code = by, mem.Addr{}
	return &f
}

// Call runs f on the valid object h, with checked arguments.
func (f *Function) Call(h *core.Header, args []any) ([]any, error) {
	s := f.Signature
	if s == nil {
		return f.Override.CallUntyped(h, args)
	}
	frame, err := s.frameOf(h.Heap, args)
	if err != nil {
		return nil, fmt.Errorf("%s.%s: %w", h.Class.Name, f.Name, err)
	}
	if f.Override != nil {
		if err := f.Override.Call(h, frame); err != nil {
			return nil, err
		}
	} else {
		err = frame.Call(f.Method, h)
	}
	results := make([]any, len(s.Out))
	for i, t := range s.Out {
		results[i] = t.Value(frame.Results[i]).Interface()
	}
	return results, err
}

// CanHandle reports whether f takes nothing, or some values of an event's argument.
func (f *Function) CanHandle(arg *core.Type) bool {
	s := f.Signature
	if s == nil || len(s.In) == 0 {
		return true
	}
	return len(s.In) == 1 && mayTake(s.In[0], arg)
}

// mayTake reports whether some values of arg can be passed as a param.
func mayTake(param, arg *core.Type) bool {
	switch {
	case arg.Go.AssignableTo(param.Go), arg.Kind == core.Interface:
		return true
	case arg.Kind == core.Object:
		return param.Kind == core.Object || param.Kind == core.Interface
	}
	return param.IsNumber() && arg.IsNumber()
}

// Handle runs f on the valid object h, for an event whose argument is the t at arg.
func (f *Function) Handle(h *core.Header, t *core.Type, arg mem.Addr) error {
	takesArgument := t.Size > 0
	if f.Signature != nil {
		takesArgument = len(f.Signature.In) > 0
	}
	var args []any
	if takesArgument {
		args = []any{t.Value(arg).Interface()}
		if held := core.HeaderOf(args[0]); held != nil && !held.IsValid() {
			args[0] = nil // as it will be after the next collection
		}
	}
	_, err := f.Call(h, args)
	return err
}
