package uobject

import (
	"fmt"
	"reflect"

	"github.com/marrow/marrow/internal/call"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/text"
)

// Call runs the most derived override, in Go or in Lua, of a function that
// [uclass.Functions] lists or a script class defines. Arguments are checked as
// [Set] checks values. If the function's last result is an error, Call returns
// it as its own, beside the other results.
func Call(obj Any, function string, args ...any) ([]any, error) {
	h := core.HeaderOf(obj)
	var f core.Function
	err := h.CheckAlive()
	if err == nil {
		f, err = h.Class.Function(function)
	}
	if err != nil {
		return nil, fmt.Errorf("uobject: call %s: %w", text.Safe(function), err)
	}
	return f.Call(h, args)
}

// Virtual is a typed handle on a function, for loops where [Call] is too slow.
// F is the type of its method expression. One handle serves every heap and
// goroutine, and follows reloads.
type Virtual[F any] struct{ d call.Virtual }

// NewVirtual returns the handle on a function that [uclass.Functions] lists:
//
//	var tick = uobject.NewVirtual("Tick", (*Actor).Tick)
//
// It panics if method is no method expression of a class. A name that does not
// match it panics at first use, when the class is sure to be registered.
func NewVirtual[F any](function string, method F) *Virtual[F] {
	t := reflect.TypeFor[F]()
	if t.Kind() != reflect.Func || t.NumIn() == 0 || core.TypeOf(t.In(0)).Kind != core.Object {
		panic(fmt.Errorf("uobject: NewVirtual: %s is no method expression, such as (*Actor).%s", text.A(t), function))
	}
	return &Virtual[F]{call.Virtual{Name: function, Method: reflect.ValueOf(method)}}
}

// Of returns obj's most derived override, to be called at once on the same
// object: tick.Of(a)(a, dt). It allocates nothing. A dead object gets its Go
// method.
//
// If a Lua override fails, the results are zero. The error is the last result
// if the function has one, and otherwise goes to the VM's error handler.
func (v *Virtual[F]) Of(obj Any) F {
	h := core.Sealed(mem.Words(obj).Data)
	if h != nil {
		if code := cachedCode(&v.d, h); !code.IsNil() {
			return mem.AsFunc[F](code)
		}
	}
	return mem.AsFunc[F](v.d.Resolve(h))
}

// cachedCode is not generic, so the compiler exports Cached's body with it.
// Without that, Of would call Cached in each package that instantiates it.
func cachedCode(d *call.Virtual, h *core.Header) mem.Addr { return d.Cached(h.Class) }
