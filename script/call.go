package script

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/marrow/marrow/internal/call"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/script/internal/invoke"
	"github.com/marrow/marrow/script/internal/lua"
)

// function returns the class's own version of a function, or Nil.
func (vm *VM) function(c *core.Class, name string) lua.Value {
	f := call.Find(c, name)
	switch {
	case f == nil:
		return lua.Nil
	case f.Override != nil:
		return f.Override.(*override).fn
	case vm.natives[f].IsNil():
		vm.natives[f] = vm.newNative(c.Native().Name+"."+name, f.Method, f.Signature, c.Native())
	}
	return vm.natives[f]
}

func (vm *VM) funcValue(fn reflect.Value, name string) lua.Value {
	if fn.IsNil() {
		return lua.Nil
	}
	return vm.newNative(name, fn, call.SignatureOf(fn.Type(), 0), nil)
}

// A native is a Go function that Lua calls.
type native struct {
	vm         *VM
	name       string
	receiver   *core.Class // nil for a plain func
	frame      *call.Frame
	invoke     func(*core.Header) error
	takesClass bool
}

func (vm *VM) newNative(name string, fn reflect.Value, s *call.Signature, receiver *core.Class) lua.Value {
	n := &native{vm: vm, name: name, receiver: receiver, frame: s.NewFrame()}
	n.invoke = invoke.Invoker(n.frame, fn, receiver != nil)
	n.takesClass = slices.ContainsFunc(s.In, func(t *core.Type) bool {
		return t.Reaches((*core.Field).Loads, func(t *core.Type) bool { return t.Kind == core.ClassRef })
	})
	return vm.state.Func(name, n.call)
}

func (n *native) call(L *lua.Thread) int {
	vm, frame := n.vm, n.frame
	if !vm.isSettled() && (n.takesClass || slices.ContainsFunc(L.Args(1), func(v lua.Value) bool { return proxy[*class](v) != nil })) {
		vm.check(vm.settleIfFree())
	}
	args := L.Args(1)
	var self *core.Header
	if n.receiver != nil {
		self, args = n.self(L), args[1:]
	}
	if len(args) != len(frame.In) {
		if err := frame.CheckCount(len(args)); err != nil {
			vm.state.Raise("%s: %w", n.name, err)
		}
		last := len(frame.In) - 1 // variadic, and perhaps left out
		frame.In[last].Value(frame.Args[last]).SetZero()
	}
	for i, arg := range args {
		t, a := frame.Param(i, len(args))
		if err := vm.pass(t, a, arg); err != nil {
			vm.state.Raise("%s: argument %d: %w", n.name, i+1, err)
		}
	}
	vm.check(n.invoke(self))
	for i, t := range frame.Out {
		L.Push(vm.detach(t, frame.Results[i]))
	}
	return len(frame.Out)
}

func (n *native) self(L *lua.Thread) *core.Header {
	o := proxy[*object](L.Arg(1))
	if o == nil || !o.header.Class.IsChildOf(n.receiver) {
		n.vm.state.Raise("%s: want %s as self, got %s; call it with a colon", n.name, text.A(n.receiver.Name), describe(L.Arg(1)))
	}
	if !o.header.IsValid() && !n.vm.diesWithHook(o.header) {
		n.vm.state.Raise("%s: %w", n.name, o.header.CheckAlive())
	}
	return o.header
}

// pass overwrites an argument or a result in a frame.
func (vm *VM) pass(t *core.Type, a mem.Addr, v lua.Value) error {
	if vm.storePlain(t, a, v) {
		return nil
	}
	t.Value(a).SetZero()
	return vm.storeShared(t, a, v)
}

// An override is a Lua function that Go calls.
type override struct {
	vm   *VM
	name string
	fn   lua.Value
}

func (o *override) Report(err error) { o.vm.onError(err) }

func (o *override) Stub(f *call.Function) mem.Addr { return invoke.Stub(f) }

func (o *override) Call(h *core.Header, frame *call.Frame) error {
	vm := o.vm
	return vm.protect(func(L *lua.Thread) {
		base := L.Top()
		L.Push(o.fn, vm.object(h))
		for i, t := range frame.In {
			if a := frame.Args[i]; frame.Variadic && i == len(frame.In)-1 {
				for j := range a.Slice().Len {
					L.Push(vm.detach(t.Elem, t.Elem.Index(a.Slice().Data, j)))
				}
			} else {
				L.Push(vm.detach(t, a))
			}
		}
		for i, v := range L.CallPushed(base, len(frame.Out)) {
			o.result(i, frame.Out[i], frame.Results[i], v)
		}
	})
}

// CallUntyped also serves for a plain function, with a nil h.
func (o *override) CallUntyped(h *core.Header, args []any) (results []any, err error) {
	vm := o.vm
	err = vm.protect(func(L *lua.Thread) {
		base := L.Top()
		L.Push(o.fn)
		if h != nil {
			L.Push(vm.object(h))
		}
		for _, arg := range args {
			L.Push(vm.fromAny(arg, "a Go function"))
		}
		values := L.CallPushed(base, lua.AllResults)
		results = make([]any, len(values))
		for i, v := range values {
			o.result(i, anyType, mem.AddrOf(&results[i]), v)
		}
	})
	if err != nil {
		return nil, err
	}
	return results, nil
}

func (o *override) result(i int, t *core.Type, a mem.Addr, v lua.Value) {
	if t.Kind == core.Bool && v.IsNil() {
		v = lua.False // as from "return target and target.Alive"
	} else if isDead(v) {
		v = lua.Nil
	}
	if err := o.vm.pass(t, a, v); err != nil {
		panic(lua.NewError(fmt.Errorf("%s%s: result %d: %w", o.fn.DefinedAt(), o.name, i+1, err)))
	}
}
