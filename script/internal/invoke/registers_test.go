package invoke

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/marrow/marrow/internal/call"
)

var samples = []any{true, int8(-3), uint16(9), int32(-70000), 1 << 30, uint64(1 << 60), float32(1.5), -2.25, "text", "", new(int), []int{1}}

// TestInvokersAgreeWithReflect calls functions of random signatures, which
// reflect makes and so unpacks by the true calling convention.
func TestInvokersAgreeWithReflect(t *testing.T) {
	r, direct := rand.New(rand.NewPCG(1, 2)), 0
	pick := func(most int) (values []reflect.Value, types []reflect.Type) {
		for range r.IntN(most + 1) {
			v := reflect.ValueOf(samples[r.IntN(len(samples))])
			values, types = append(values, v), append(types, v.Type())
		}
		return values, types
	}
	for range 2000 {
		args, in := pick(12)
		results, out := pick(3)
		returned, failure := results, []error{nil, errors.New("failed")}[r.IntN(2)]
		if r.IntN(2) == 0 {
			returned, out = append(returned, reflect.ValueOf(&failure).Elem()), append(out, reflect.TypeFor[error]())
		} else {
			failure = nil
		}
		var received string
		fn := reflect.MakeFunc(reflect.FuncOf(in, out, false), func(got []reflect.Value) []reflect.Value {
			received = show(got)
			return returned
		})
		frame := call.SignatureOf(fn.Type(), 0).NewFrame()
		if passesInRegisters && registerInvoker(frame, fn, false) != nil {
			direct++
		}
		invoke := Invoker(frame, fn, false)
		for i, arg := range args {
			frame.In[i].Value(frame.Args[i]).Set(arg)
		}
		err := invoke(nil)
		var got []reflect.Value
		for i, result := range frame.Out {
			got = append(got, result.Value(frame.Results[i]))
		}
		if received != show(args) || show(got) != show(results) || err != failure {
			t.Fatalf("%s received %s and gave %s, %v", fn.Type(), received, show(got), err)
		}
	}
	if passesInRegisters && direct < 500 {
		t.Errorf("only %d calls were direct", direct)
	}
}

func show(values []reflect.Value) (text string) {
	for _, v := range values {
		text += fmt.Sprintf("%#v ", v)
	}
	return text
}
