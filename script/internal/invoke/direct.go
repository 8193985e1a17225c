package invoke

import (
	"reflect"

	"github.com/marrow/marrow/internal/call"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// Calls with the commonest signatures skip reflect.Call, which costs more than
// all the rest of a call from Lua. They view a func value as one of another
// type that Go passes the same way: every pointer as an Addr, a named number
// as its base, and a missing parameter or result as an empty struct.

type none = struct{}

// shape is how Go passes a value.
type shape uint8

const (
	otherShape shape = iota
	noShape
	float32Shape
	float64Shape
	intShape
	pointerShape
	stringShape
	boolShape // for results only, to keep the instantiations few
)

// slot returns the shape and the address of a frame's i'th value.
func slot(types []*core.Type, values []mem.Addr, i int) (shape, mem.Addr) {
	if i >= len(types) {
		return noShape, mem.Empty()
	}
	switch t := types[i]; {
	case t.Kind == core.Float && t.Size == 4:
		return float32Shape, values[i]
	case t.Kind == core.Float:
		return float64Shape, values[i]
	case (t.Kind == core.Int || t.Kind == core.Uint) && t.Size == mem.PointerSize:
		return intShape, values[i]
	case t.Kind == core.Object || t.Kind == core.Pointer || t.Kind == core.ClassRef:
		return pointerShape, values[i]
	case t.Kind == core.String:
		return stringShape, values[i]
	case t.Kind == core.Bool:
		return boolShape, values[i]
	}
	return otherShape, mem.Addr{}
}

type invoker = func(*core.Header) error

// directInvoker serves machines that pass arguments on the stack. It returns nil for a signature that has no direct way.
func directInvoker(frame *call.Frame, fn reflect.Value, method bool) invoker {
	if !method || frame.Fails || len(frame.In) > 4 || len(frame.Out) > 1 {
		return nil
	}
	switch first, a := slot(frame.In, frame.Args, 0); first {
	case noShape:
		return withTwo(frame, fn, mem.At[none](a), mem.At[none](a))
	case float32Shape:
		return withFirst(frame, fn, mem.At[float32](a))
	case float64Shape:
		return withFirst(frame, fn, mem.At[float64](a))
	case intShape:
		return withFirst(frame, fn, mem.At[int](a))
	case pointerShape:
		return withFirst(frame, fn, mem.At[mem.Addr](a))
	case stringShape:
		return withFirst(frame, fn, mem.At[string](a))
	}
	return nil
}

func withFirst[A any](frame *call.Frame, fn reflect.Value, a *A) invoker {
	if len(frame.In) > 2 {
		return withAlike(frame, fn, a)
	}
	switch second, b := slot(frame.In, frame.Args, 1); second {
	case noShape:
		return withTwo(frame, fn, a, mem.At[none](b))
	case float32Shape:
		return withTwo(frame, fn, a, mem.At[float32](b))
	case float64Shape:
		return withTwo(frame, fn, a, mem.At[float64](b))
	case intShape:
		return withTwo(frame, fn, a, mem.At[int](b))
	case pointerShape:
		return withTwo(frame, fn, a, mem.At[mem.Addr](b))
	case stringShape:
		return withTwo(frame, fn, a, mem.At[string](b))
	}
	return nil
}

func withTwo[A, B any](frame *call.Frame, fn reflect.Value, a *A, b *B) invoker {
	return withArguments(frame, fn, a, b, new(none), new(none))
}

// withAlike serves three or four parameters of one shape, such as x, y and z.
func withAlike[A any](frame *call.Frame, fn reflect.Value, a *A) invoker {
	first, _ := slot(frame.In, frame.Args, 0)
	for i := range frame.In {
		if next, _ := slot(frame.In, frame.Args, i); next != first {
			return nil
		}
	}
	b, c := mem.At[A](frame.Args[1]), mem.At[A](frame.Args[2])
	if len(frame.In) == 3 {
		return withArguments(frame, fn, a, b, c, new(none))
	}
	return withArguments(frame, fn, a, b, c, mem.At[A](frame.Args[3]))
}

func withArguments[A, B, C, D any](frame *call.Frame, fn reflect.Value, a *A, b *B, c *C, d *D) invoker {
	switch result, r := slot(frame.Out, frame.Results, 0); result {
	case noShape:
		return direct(mem.CodeOf(fn), a, b, c, d, mem.At[none](r))
	case float32Shape:
		return direct(mem.CodeOf(fn), a, b, c, d, mem.At[float32](r))
	case float64Shape:
		return direct(mem.CodeOf(fn), a, b, c, d, mem.At[float64](r))
	case intShape:
		return direct(mem.CodeOf(fn), a, b, c, d, mem.At[int](r))
	case pointerShape:
		return direct(mem.CodeOf(fn), a, b, c, d, mem.At[mem.Addr](r))
	case stringShape:
		return direct(mem.CodeOf(fn), a, b, c, d, mem.At[string](r))
	case boolShape:
		return direct(mem.CodeOf(fn), a, b, c, d, mem.At[bool](r))
	}
	return nil
}

func direct[A, B, C, D, R any](code mem.Addr, a *A, b *B, c *C, d *D, result *R) invoker {
	fn := mem.AsFunc[func(*core.Header, A, B, C, D) R](code)
	return func(h *core.Header) error {
		*result = fn(h, *a, *b, *c, *d)
		return nil
	}
}

// directStub serves the signatures of a tick, and returns nil for others.
func directStub(frame *call.Frame, o call.Override) mem.Addr {
	if frame.Fails || len(frame.In) > 1 || len(frame.Out) > 0 {
		return mem.Addr{}
	}
	switch first, a := slot(frame.In, frame.Args, 0); first {
	case noShape:
		return stubOf(frame, o, mem.At[none](a))
	case float32Shape:
		return stubOf(frame, o, mem.At[float32](a))
	case float64Shape:
		return stubOf(frame, o, mem.At[float64](a))
	case intShape:
		return stubOf(frame, o, mem.At[int](a))
	case pointerShape:
		return stubOf(frame, o, mem.At[mem.Addr](a))
	}
	return mem.Addr{}
}

func stubOf[A any](frame *call.Frame, o call.Override, arg *A) mem.Addr {
	return mem.CodeOf(reflect.ValueOf(func(h *core.Header, value A) {
		*arg = value
		if err := o.Call(h, frame); err != nil {
			o.Report(err)
		}
	}))
}
