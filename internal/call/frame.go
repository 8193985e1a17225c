package call

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/internal/text"
)

// Signature is the parameters and results of a Go function.
type Signature struct {
	In, Out  []*core.Type // without the receiver, and without a last error
	Variadic bool
	Fails    bool // its last result is an error
}

// SignatureOf describes a func type, leaving out its first skip parameters.
func SignatureOf(fn reflect.Type, skip int) *Signature {
	s := &Signature{Variadic: fn.IsVariadic()}
	for i := skip; i < fn.NumIn(); i++ {
		s.In = append(s.In, core.TypeOf(fn.In(i)))
	}
	for out := range fn.Outs() {
		s.Out = append(s.Out, core.TypeOf(out))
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
	Args, Results []mem.Addr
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

// Call calls fn with the frame, by reflection. h is nil for a plain function.
func (frame *Frame) Call(fn reflect.Value, h *core.Header) error {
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

func (s *Signature) frameOf(heap *core.Heap, args []any) (*Frame, error) {
	if err := s.CheckCount(len(args)); err != nil {
		return nil, err
	}
	frame := s.NewFrame()
	for i, arg := range args {
		t, a := frame.Param(i, len(args))
		// As in Go, a value of the right type is passed as it is; only objects need a check.
		if arg != nil && core.TypeOfValue(arg).Kind != core.Object && reflect.TypeOf(arg).AssignableTo(t.Go) {
			t.Value(a).Set(reflect.ValueOf(arg))
		} else if err := prop.ConvertInto(heap, t, a, arg); err != nil {
			return nil, fmt.Errorf("argument %d: %w", i+1, err)
		}
	}
	return frame, nil
}

// Param returns where argument i of n goes. Ask for them in order.
func (frame *Frame) Param(i, n int) (*core.Type, mem.Addr) {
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
