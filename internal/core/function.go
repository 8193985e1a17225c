package core

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/marrow/marrow/internal/text"
)

// Function is a method that can be called by name, as one class has it.
type Function struct {
	Name      string
	Owner     *Class        // the class that first lists it
	Method    reflect.Value // the most derived Go method; its first argument is the receiver
	Signature *Signature    // nil, like Method, if only scripts define it
	Override  Override      // set if a script's code comes before Method

	code Addr // the func value that a Dispatch returns; made at first use for an Override
}

// Override is a script's code for a function.
type Override interface {
	// Call runs it with a frame's arguments, and fills the results.
	Call(h *Header, frame *Frame) error
	// CallUntyped runs a function that has no Signature.
	CallUntyped(h *Header, args []any) ([]any, error)
	// Report takes an error that the caller has no way to return.
	Report(error)
}

// Signature is the parameters and results of a Go function.
type Signature struct {
	In, Out  []*Type // without the receiver, and without a last error
	Variadic bool
	Fails    bool // its last result is an error
}

// SignatureOf describes a func type, leaving out its first skip parameters.
func SignatureOf(fn reflect.Type, skip int) *Signature {
	s := &Signature{Variadic: fn.IsVariadic()}
	for i := skip; i < fn.NumIn(); i++ {
		s.In = append(s.In, TypeOf(fn.In(i)))
	}
	for out := range fn.Outs() {
		s.Out = append(s.Out, TypeOf(out))
	}
	if n := len(s.Out); n > 0 && s.Out[n-1].Go == reflect.TypeFor[error]() {
		s.Out, s.Fails = s.Out[:n-1], true
	}
	return s
}

func (s *Signature) equal(other *Signature) bool {
	return slices.Equal(s.In, other.In) && slices.Equal(s.Out, other.Out) && s.Variadic == other.Variadic && s.Fails == other.Fails
}

// CheckCount returns an error unless the function takes n arguments.
func (s *Signature) CheckCount(n int) error {
	switch {
	case s.Variadic && n < len(s.In)-1:
		return fmt.Errorf("want %d or more arguments, got %d", len(s.In)-1, n)
	case !s.Variadic && n != len(s.In):
		return fmt.Errorf("want %s, got %d", text.Count(len(s.In), "argument"), n)
	}
	return nil
}

// Frame is memory for one call's arguments and results. A callee reads all of
// the first before it runs and writes the second after, so calls inside it may
// use the same frame.
type Frame struct {
	*Signature
	Args, Results []Addr
}

// NewFrame allocates a frame of zeros.
func (s *Signature) NewFrame() *Frame {
	frame := &Frame{Signature: s}
	for _, t := range s.In {
		frame.Args = append(frame.Args, t.New())
	}
	for _, t := range s.Out {
		frame.Results = append(frame.Results, t.New())
	}
	return frame
}

// Invoker returns a way to call fn with the frame. With method, fn takes the
// object first.
func (frame *Frame) Invoker(fn reflect.Value, method bool) func(*Header) error {
	if direct := frame.directInvoker(fn, method); direct != nil {
		return direct
	}
	return func(h *Header) error { return frame.call(fn, h) }
}

// call is the slow way, for any signature. h is nil for a plain function.
func (frame *Frame) call(fn reflect.Value, h *Header) error {
	args := make([]reflect.Value, 0, 8)
	if h != nil {
		args = append(args, reflect.NewAt(fn.Type().In(0).Elem(), reflect.ValueOf(h).UnsafePointer()))
	}
	for i, t := range frame.In {
		args = append(args, t.Value(frame.Args[i]))
	}
	var results []reflect.Value
	if frame.Variadic {
		results = fn.CallSlice(args)
	} else {
		results = fn.Call(args)
	}
	for i, t := range frame.Out {
		t.Value(frame.Results[i]).Set(results[i])
	}
	if frame.Fails {
		err, _ := results[len(frame.Out)].Interface().(error)
		return err
	}
	return nil
}

// declareFunctions binds the inherited and the newly listed functions to the class's own method set.
func (c *Class) declareFunctions(names []string) error {
	c.Functions = map[string]*Function{}
	var inherited map[string]*Function
	if c.Super != nil {
		inherited = c.Super.Functions
	}
	for _, name := range append(slices.Sorted(maps.Keys(inherited)), names...) {
		method, found := reflect.PointerTo(c.Type.Go).MethodByName(name)
		if !found {
			return fmt.Errorf("function %s: *%s has no exported method of that name; declare it, or take it out of Functions", name, c.Type.Go)
		}
		f := &Function{Name: name, Owner: c, Method: method.Func, Signature: SignatureOf(method.Type, 1), code: codeOf(method.Func)}
		if base := inherited[name]; base != nil {
			if f.Owner = base.Owner; !f.Signature.equal(base.Signature) {
				return fmt.Errorf("function %s: it is a %s, so it hides and does not override %s; give it the same parameters and results",
					name, method.Type, base.Method.Type())
			}
		}
		c.Functions[name] = f
	}
	return nil
}

// IsHook reports whether the runtime calls Go methods of that name by itself.
func IsHook(name string) bool {
	return slices.ContainsFunc(hookSignatures, func(h struct{ name, signature string }) bool { return h.name == name })
}

// Overridden returns f with a script's code in front.
func (f Function) Overridden(by Override) *Function {
	f.Override, f.code = by, Addr{}
	return &f
}

// HasGoMethod reports whether the class's struct has the method, listed or not.
func (c *Class) HasGoMethod(name string) bool {
	_, found := reflect.PointerTo(c.Type.Go).MethodByName(name)
	return found
}

// Function returns the function of that name, own or inherited.
func (c *Class) Function(name string) (*Function, error) {
	if f := c.Functions[name]; f != nil {
		return f, nil
	}
	hint := text.Suggest(name, slices.Collect(maps.Keys(c.Functions)))
	if c.HasGoMethod(name) {
		hint = "; list the method in uclass.Functions"
	}
	return nil, fmt.Errorf("%s has no function %s%s", c.Name, text.Safe(name), hint)
}

// Call runs f on the valid object h, with checked arguments.
func (f *Function) Call(h *Header, args []any) ([]any, error) {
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
		err = frame.call(f.Method, h)
	}
	results := make([]any, len(s.Out))
	for i, t := range s.Out {
		results[i] = t.Value(frame.Results[i]).Interface()
	}
	return results, err
}

func (s *Signature) frameOf(heap *Heap, args []any) (*Frame, error) {
	if err := s.CheckCount(len(args)); err != nil {
		return nil, err
	}
	frame := s.NewFrame()
	for i, arg := range args {
		t, a := frame.Param(i, len(args))
		// As in Go, a value of the right type is passed as it is; only objects need a check.
		if arg != nil && TypeOfValue(arg).Kind != Object && reflect.TypeOf(arg).AssignableTo(t.Go) {
			t.Value(a).Set(reflect.ValueOf(arg))
		} else if err := heap.convert(t, a, arg, MaxNesting); err != nil {
			return nil, fmt.Errorf("argument %d: %w", i+1, err)
		}
	}
	return frame, nil
}

// Param returns where argument i of n goes. Ask for them in order.
func (frame *Frame) Param(i, n int) (*Type, Addr) {
	last := len(frame.In) - 1
	if !frame.Variadic || i < last {
		return frame.In[i], frame.Args[i]
	}
	t := frame.In[last]
	if i == last {
		t.MakeSlice(frame.Args[last], n-last)
	}
	return t.Elem, t.Elem.Index(frame.Args[last].Slice().Data, i-last)
}

// ErrNoObject is the error for a nil, a literal or a copy where an object is needed.
var ErrNoObject = errors.New("no object: it is nil, a struct literal or a copy, or was overwritten by one; make objects with uobject.New")

// CheckAlive returns an error unless h is a valid object.
func (h *Header) CheckAlive() error {
	switch {
	case h == nil:
		return ErrNoObject
	case h.IsOverwritten():
		return ErrOverwritten
	case h.IsValid():
		return nil
	case h.Serial == 0:
		return fmt.Errorf("%s is not alive: it is a default object, which is only to be read", h.Path())
	case h.Flags&Suspended != 0:
		return fmt.Errorf("%s is not alive: it is suspended", h.Path())
	}
	return fmt.Errorf("%s is not alive: it was destroyed, or collected since no root reached it (see Heap.AddRoot)", h.Path())
}
