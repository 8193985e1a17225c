package call

import (
	"fmt"
	"reflect"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/text"
)

// Virtual finds one function's code for any class, as a func value that takes
// the object first. Goroutines may share it.
type Virtual struct {
	Name   string
	Method reflect.Value // what the caller wrote: a method expression
	core.Dispatch
}

// Resolve returns the code for h. It panics if Method is not the function's.
func (v *Virtual) Resolve(h *core.Header) mem.Addr {
	if h == nil {
		return mem.CodeOf(v.Method)
	}
	native := h.Class.Native()
	code := v.Cached(native)
	if code.IsNil() {
		code = v.learn(native)
	}
	// Script classes are looked up each time, since a reload changes them.
	if f := Find(h.Class, v.Name); f.Override != nil && h.IsValid() {
		if f.code.IsNil() {
			f.code = f.Override.Stub(f)
		}
		return f.code
	}
	return code
}

func (v *Virtual) learn(c *core.Class) mem.Addr {
	_, err := c.Function(v.Name)
	f := Find(c, v.Name)
	if err == nil {
		written := v.Method.Type()
		if !c.IsChildOf(core.TypeOf(written.In(0)).Class()) {
			err = fmt.Errorf("%s is no %s", text.A(c.Name), written.In(0))
		} else if !SignatureOf(written, 1).equal(f.Signature) {
			err = fmt.Errorf("it is a %s, not a %s", f.Method.Type(), written)
		}
	}
	if err != nil {
		panic(fmt.Errorf("uobject: virtual function %s: %w", v.Name, err))
	}
	v.Remember(c, f.code)
	return f.code
}
