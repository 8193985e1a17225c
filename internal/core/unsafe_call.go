package core

import (
	"reflect"
	"unsafe"
)

// Calls with the commonest signatures skip reflect.Call, which costs more than
// all the rest of a call from Lua. They view a func value as one of another
// type that Go passes the same way: every pointer as an Addr, a named number
// as its base, and a missing parameter or result as an empty struct.

// codeOf returns the pointer that a func value is.
func codeOf(fn reflect.Value) Addr { return Words(fn.Interface()).Data }

// AsFunc views code as the func type F.
func AsFunc[F any](code Addr) F { return *(*F)(unsafe.Pointer(&code)) }

// ObjectIn returns the object that the interface value v points to, or nil.
// v's dynamic type has the methods of an object.
func ObjectIn[I any](v I) *Header { return Sealed((*Iface)(unsafe.Pointer(&v)).Data) }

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
func slot(types []*Type, values []Addr, i int) (shape, Addr) {
	if i >= len(types) {
		return noShape, AddrOf(&noElements)
	}
	switch t := types[i]; {
	case t.Kind == Float && t.Size == 4:
		return float32Shape, values[i]
	case t.Kind == Float:
		return float64Shape, values[i]
	case (t.Kind == Int || t.Kind == Uint) && t.Size == unsafe.Sizeof(0):
		return intShape, values[i]
	case t.Kind == Object || t.Kind == Pointer || t.Kind == ClassRef:
		return pointerShape, values[i]
	case t.Kind == String:
		return stringShape, values[i]
	case t.Kind == Bool:
		return boolShape, values[i]
	}
	return otherShape, Addr{}
}

type invoker = func(*Header) error

// directInvoker returns nil for a signature that has no direct way.
func (frame *Frame) directInvoker(fn reflect.Value, method bool) invoker {
	if !method || frame.Fails || len(frame.In) > 4 || len(frame.Out) > 1 {
		return nil
	}
	switch first, a := slot(frame.In, frame.Args, 0); first {
	case noShape:
		return withTwo(frame, fn, At[none](a), At[none](a))
	case float32Shape:
		return withFirst(frame, fn, At[float32](a))
	case float64Shape:
		return withFirst(frame, fn, At[float64](a))
	case intShape:
		return withFirst(frame, fn, At[int](a))
	case pointerShape:
		return withFirst(frame, fn, At[Addr](a))
	case stringShape:
		return withFirst(frame, fn, At[string](a))
	}
	return nil
}

func withFirst[A any](frame *Frame, fn reflect.Value, a *A) invoker {
	if len(frame.In) > 2 {
		return withAlike(frame, fn, a)
	}
	switch second, b := slot(frame.In, frame.Args, 1); second {
	case noShape:
		return withTwo(frame, fn, a, At[none](b))
	case float32Shape:
		return withTwo(frame, fn, a, At[float32](b))
	case float64Shape:
		return withTwo(frame, fn, a, At[float64](b))
	case intShape:
		return withTwo(frame, fn, a, At[int](b))
	case pointerShape:
		return withTwo(frame, fn, a, At[Addr](b))
	case stringShape:
		return withTwo(frame, fn, a, At[string](b))
	}
	return nil
}

func withTwo[A, B any](frame *Frame, fn reflect.Value, a *A, b *B) invoker {
	return withArguments(frame, fn, a, b, new(none), new(none))
}

// withAlike serves three or four parameters of one shape, such as x, y and z.
func withAlike[A any](frame *Frame, fn reflect.Value, a *A) invoker {
	first, _ := slot(frame.In, frame.Args, 0)
	for i := range frame.In {
		if next, _ := slot(frame.In, frame.Args, i); next != first {
			return nil
		}
	}
	b, c := At[A](frame.Args[1]), At[A](frame.Args[2])
	if len(frame.In) == 3 {
		return withArguments(frame, fn, a, b, c, new(none))
	}
	return withArguments(frame, fn, a, b, c, At[A](frame.Args[3]))
}

func withArguments[A, B, C, D any](frame *Frame, fn reflect.Value, a *A, b *B, c *C, d *D) invoker {
	switch result, r := slot(frame.Out, frame.Results, 0); result {
	case noShape:
		return direct(codeOf(fn), a, b, c, d, At[none](r))
	case float32Shape:
		return direct(codeOf(fn), a, b, c, d, At[float32](r))
	case float64Shape:
		return direct(codeOf(fn), a, b, c, d, At[float64](r))
	case intShape:
		return direct(codeOf(fn), a, b, c, d, At[int](r))
	case pointerShape:
		return direct(codeOf(fn), a, b, c, d, At[Addr](r))
	case stringShape:
		return direct(codeOf(fn), a, b, c, d, At[string](r))
	case boolShape:
		return direct(codeOf(fn), a, b, c, d, At[bool](r))
	}
	return nil
}

func direct[A, B, C, D, R any](code Addr, a *A, b *B, c *C, d *D, result *R) invoker {
	fn := AsFunc[func(*Header, A, B, C, D) R](code)
	return func(h *Header) error {
		*result = fn(h, *a, *b, *c, *d)
		return nil
	}
}

// directStub serves the signatures of a tick, and returns nil for others.
func (frame *Frame) directStub(o Override) Addr {
	if frame.Fails || len(frame.In) > 1 || len(frame.Out) > 0 {
		return Addr{}
	}
	switch first, a := slot(frame.In, frame.Args, 0); first {
	case noShape:
		return stubOf(frame, o, At[none](a))
	case float32Shape:
		return stubOf(frame, o, At[float32](a))
	case float64Shape:
		return stubOf(frame, o, At[float64](a))
	case intShape:
		return stubOf(frame, o, At[int](a))
	case pointerShape:
		return stubOf(frame, o, At[Addr](a))
	}
	return Addr{}
}

func stubOf[A any](frame *Frame, o Override, arg *A) Addr {
	return codeOf(reflect.ValueOf(func(h *Header, value A) {
		*arg = value
		if err := o.Call(h, frame); err != nil {
			o.Report(err)
		}
	}))
}
