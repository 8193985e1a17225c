// Package invoke makes the calls between Go and Lua that are set up once and run often.
package invoke

import (
	"reflect"

	"github.com/marrow/marrow/internal/call"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// Invoker returns a way to call fn with the frame. With method, fn takes the
// object first. It may move the frame's arguments and results.
func Invoker(frame *call.Frame, fn reflect.Value, method bool) func(*core.Header) error {
	var direct invoker
	if !passesInRegisters {
		direct = directInvoker(frame, fn, method)
	} else if registersWork {
		direct = registerInvoker(frame, fn, method)
	}
	if direct != nil {
		return direct
	}
	return func(h *core.Header) error { return frame.Call(fn, h) }
}

// Stub returns a func value, of the type of f's method, that runs its override.
func Stub(f *call.Function) mem.Addr {
	frame := f.Signature.NewFrame()
	if direct := directStub(frame, f.Override); !direct.IsNil() {
		return direct
	}
	return mem.CodeOf(reflect.MakeFunc(f.Method.Type(), func(args []reflect.Value) (results []reflect.Value) {
		for i, t := range frame.In {
			t.Value(frame.Args[i]).Set(args[1+i])
		}
		err := f.Override.Call(core.HeaderOf(args[0].Interface()), frame)
		for i, t := range frame.Out {
			results = append(results, reflect.New(t.Go).Elem())
			if err == nil {
				results[i].Set(t.Value(frame.Results[i]))
			}
		}
		if frame.Fails {
			return append(results, reflect.ValueOf(&err).Elem())
		}
		if err != nil {
			f.Override.Report(err)
		}
		return results
	}))
}
