package invoke

import (
	"errors"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/marrow/marrow/internal/call"
	"github.com/marrow/marrow/internal/core"
)

func TestTheProbeAcceptsThisMachine(t *testing.T) {
	if registersWork != passesInRegisters {
		t.Error("calls fall back to reflection")
	}
}

// disturb moves the caller's stack, and has Go free what it can't see.
func disturb(depth int) byte {
	var room [1024]byte
	if depth == 0 {
		runtime.GC()
		return 0
	}
	room[depth] = disturb(depth - 1)
	return room[depth/2]
}

// Compiled functions, unlike those that reflect makes, read whole registers and spill them.
func TestCompiledMethodsAgreeWithReflect(t *testing.T) {
	self, failure := new(core.Header), errors.New("failed")
	ways := map[string]func(*call.Frame, reflect.Value, bool) invoker{"chosen": Invoker, "by shape": directInvoker}
	for _, c := range []struct {
		fn   any
		args []any
	}{
		{func(h *core.Header) bool { return h == self }, nil},
		{func(_ *core.Header, x float32, n int) float64 { return float64(x) * float64(n) }, []any{float32(1.5), -7}},
		{func(_ *core.Header, x, y, z float32) float32 { return x - y*z }, []any{float32(1), float32(2), float32(4)}},
		{func(_ *core.Header, s string, p *int) string { disturb(64); return strings.Repeat(s, *p) }, []any{"ab", new(3)}},
		{func(_ *core.Header, a int8, b uint8, c int16, d int32, on bool) (int64, bool, int8) {
			return int64(a) + int64(b) + int64(c) + int64(d), !on && a < 0, a / 2
		}, []any{int8(-4), uint8(200), int16(-300), int32(-70000), false}},
		{func(h *core.Header, a, b, c, d string, x float64, y float32) (string, float32, error) {
			disturb(256)
			return a + b + c + d, float32(x) + y, map[bool]error{true: failure}[h != self]
		}, []any{"a", "b", "c", "d", 0.5, float32(2)}},
		{func(_ *core.Header, n uint16) (float32, *int, error) { return 2, new(int(n)), nil }, []any{uint16(60000)}},
	} {
		fn, in := reflect.ValueOf(c.fn), []reflect.Value{reflect.ValueOf(self)}
		for _, arg := range c.args {
			in = append(in, reflect.ValueOf(arg))
		}
		for name, way := range ways {
			frame := call.SignatureOf(fn.Type(), 1).NewFrame()
			invoke := way(frame, fn, true)
			if invoke == nil || name == "chosen" && !passesInRegisters {
				continue // reflection needs a real object, and has its own tests
			}
			for i, arg := range in[1:] {
				frame.In[i].Value(frame.Args[i]).Set(arg)
			}
			if err := invoke(self); err != nil {
				t.Errorf("%s, %s: %v", fn.Type(), name, err)
			}
			for i, want := range fn.Call(in)[:len(frame.Out)] {
				if got := frame.Out[i].Value(frame.Results[i]); !reflect.DeepEqual(got.Interface(), want.Interface()) {
					t.Errorf("%s, %s: result %d is %v, want %v", fn.Type(), name, i+1, got, want)
				}
			}
		}
	}
}
