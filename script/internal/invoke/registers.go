package invoke

import (
	"math"
	"reflect"
	"runtime"

	"github.com/marrow/marrow/internal/call"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// On these machines Go passes integers and pointers in one row of registers and
// floats in another, whatever their order among the parameters. So one func type,
// which fills both rows, can call a function of any mix. Those it does not read
// do no harm. registersWork checks this as the program starts.
const passesInRegisters = runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64"

// registersWork is false if a later Go passes values otherwise, and then calls use reflection.
var registersWork = passesInRegisters && probeRegisters()

// probeRegisters passes no pointer, so that a wrong guess does no harm.
func probeRegisters() bool {
	probe := func(f0 float32, w0 int8, w1, w2, w3, w4, w5, w6, w7 int, f1, f2, f3, f4, f5, f6, f7 float64, w8 int) (float64, int, float64, int) {
		return float64(f0), int(w0), f7, w8
	}
	call := mem.AsFunc[registerFunc[threeWords, none]](mem.CodeOf(reflect.ValueOf(probe)))
	const oneAndAHalf, minusThree = 0x3fc00000, 0xfd // in the low bytes, as a float32 and an int8
	words, _, x, y, _ := call(minusThree, 1, 2, 3, 4, 5, 6, 7, 8, math.Float64frombits(oneAndAHalf), 1, 2, 3, 4, 5, 6, 7)
	return int(words.First) == -3 && words.Second == 8 && x == 1.5 && y == 7
}

// A registerFunc fills both rows.
type registerFunc[Words, Failure any] func(w0, w1, w2, w3, w4, w5, w6, w7, w8 uintptr, f0, f1, f2, f3, f4, f5, f6, f7 float64) (Words, Failure, float64, float64, float64)

const (
	wordRegisters  = 9 // amd64 has no more
	floatRegisters = 8
)

// A wordCell holds an argument where Go's collector can tell what it is. A
// string takes both fields, and a small integer the low bytes of word.
type wordCell struct {
	pointer mem.Addr
	word    uintptr
}

// arguments is the memory of a frame's arguments, laid out for the registers.
type arguments struct {
	words  [wordRegisters]*uintptr // into cells
	cells  [wordRegisters]wordCell
	floats [floatRegisters]float64
}

// layOut returns the address for each parameter, or false if one needs the stack or is no scalar.
func (a *arguments) layOut(in []*core.Type, method bool) (places []mem.Addr, ok bool) {
	for i := range a.words {
		a.words[i] = &a.cells[i].word
	}
	words, floats := 0, 0
	if method {
		words++
	}
	for _, t := range in {
		shape := registerShape(t)
		if shape == otherShape || words+shape.words() > wordRegisters || shape == float64Shape && floats == floatRegisters {
			return nil, false
		}
		switch shape {
		case float64Shape:
			places = append(places, mem.AddrOf(&a.floats[floats]))
			floats++
		case intShape:
			places = append(places, mem.AddrOf(&a.cells[words].word))
		default:
			cell := &a.cells[words]
			places = append(places, mem.AddrOf(cell))
			a.words[words] = mem.At[uintptr](mem.AddrOf(&cell.pointer))
			if shape == stringShape {
				a.words[words+1] = &cell.word
			}
		}
		words += shape.words()
	}
	return places, true
}

// registerShape makes no difference between sizes: a value is in the low bytes of its register.
func registerShape(t *core.Type) shape {
	switch t.Kind {
	case core.Float:
		return float64Shape
	case core.Int, core.Uint, core.Bool:
		return intShape
	case core.Object, core.Pointer, core.ClassRef:
		return pointerShape
	case core.String:
		return stringShape
	}
	return otherShape
}

func (s shape) words() int {
	switch s {
	case float64Shape:
		return 0
	case stringShape:
		return 2
	}
	return 1
}

// results is what a call returns. Pointers must be typed as such from the
// start, so there is a type for each row of words, which an error may follow.
type results[Words, Failure any] struct {
	words   Words
	failure Failure
	x, y, z float64
}

type (
	threeWords      struct{ First, Second, Third uintptr }
	pointerAndWords struct {
		First         mem.Addr
		Second, Third uintptr
	}
)

// registerInvoker gives the frame new memory, or returns nil for a signature that it can't serve.
func registerInvoker(frame *call.Frame, fn reflect.Value, method bool) invoker {
	words, floats, startsWithPointer := 0, 0, false
	for _, t := range frame.Out {
		switch shape := registerShape(t); {
		case shape == float64Shape:
			floats++
		case shape == otherShape || shape != intShape && words > 0:
			return nil
		default:
			startsWithPointer = startsWithPointer || shape != intShape
			words += shape.words()
		}
	}
	switch {
	case words > 3 || floats > 3:
		return nil
	case !frame.Fails && startsWithPointer:
		return inRegisters[pointerAndWords, none](frame, fn, method)
	case !frame.Fails:
		return inRegisters[threeWords, none](frame, fn, method)
	case words == 0:
		return inRegisters[none, error](frame, fn, method)
	case words == 1 && startsWithPointer:
		return inRegisters[mem.Addr, error](frame, fn, method)
	case words == 1:
		return inRegisters[uintptr, error](frame, fn, method)
	case words == 2 && startsWithPointer:
		return inRegisters[wordCell, error](frame, fn, method)
	}
	return nil
}

func inRegisters[Words, Failure any](frame *call.Frame, fn reflect.Value, method bool) invoker {
	in, out := new(arguments), new(results[Words, Failure])
	places, ok := in.layOut(frame.In, method)
	if !ok {
		return nil
	}
	frame.Args = places
	word, float := mem.AddrOf(&out.words), mem.AddrOf(&out.x)
	words, floats := 0, 0
	for i, t := range frame.Out {
		if shape := registerShape(t); shape == float64Shape {
			frame.Results[i] = float.Add(8 * uintptr(floats))
			floats++
		} else {
			frame.Results[i] = word.Add(mem.PointerSize * uintptr(words))
			words += shape.words()
		}
	}
	failure := new(error)
	if frame.Fails {
		failure = mem.At[error](mem.AddrOf(&out.failure))
	}
	code := mem.AsFunc[registerFunc[Words, Failure]](mem.CodeOf(fn))
	return func(h *core.Header) error {
		w, f := &in.words, &in.floats
		first := *w[0]
		if method {
			first = h.Addr().Number()
		}
		out.words, out.failure, out.x, out.y, out.z = code(first, *w[1], *w[2], *w[3], *w[4], *w[5], *w[6], *w[7], *w[8], f[0], f[1], f[2], f[3], f[4], f[5], f[6], f[7])
		runtime.KeepAlive(h)
		return *failure
	}
}
