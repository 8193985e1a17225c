package core

import (
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/marrow/marrow/internal/text"
)

// Dispatch finds one function's code for any class, as a func value that takes
// the object first. Goroutines may share it.
type Dispatch struct {
	Name   string
	Method reflect.Value // what the caller wrote: a method expression

	byClass atomic.Pointer[[]Addr] // by the ID of a Go class
	growing sync.Mutex
}

// Cached returns the code for a Go class that Resolve has seen, or else nil.
func (d *Dispatch) Cached(c *Class) Addr {
	if table := d.byClass.Load(); table != nil && c.id < uint64(len(*table)) {
		return (*table)[c.id]
	}
	return Addr{}
}

// Resolve returns the code for h. It panics if Method is not the function's.
func (d *Dispatch) Resolve(h *Header) Addr {
	if h == nil {
		return codeOf(d.Method)
	}
	native := h.Class.Native()
	code := d.Cached(native)
	if code.IsNil() {
		code = d.learn(native)
	}
	// Script classes are looked up each time, since a reload changes them.
	if f := h.Class.Functions[d.Name]; f.Override != nil && h.IsValid() {
		if f.code.IsNil() {
			f.code = f.stub()
		}
		return f.code
	}
	return code
}

func (d *Dispatch) learn(c *Class) Addr {
	f, err := c.Function(d.Name)
	if err == nil {
		written := d.Method.Type()
		if !c.IsChildOf(TypeOf(written.In(0)).Class()) {
			err = fmt.Errorf("%s is no %s", text.A(c.Name), written.In(0))
		} else if !SignatureOf(written, 1).equal(f.Signature) {
			err = fmt.Errorf("it is a %s, not a %s", f.Method.Type(), written)
		}
	}
	if err != nil {
		panic(fmt.Errorf("uobject: virtual function %s: %w", d.Name, err))
	}
	d.growing.Lock()
	defer d.growing.Unlock()
	var table []Addr
	if old := d.byClass.Load(); old != nil {
		table = slices.Clone(*old)
	}
	table = append(table, make([]Addr, max(int(c.id)+1-len(table), 0))...)
	table[c.id] = f.code
	d.byClass.Store(&table)
	return f.code
}

// stub returns a func value, of the method's type, that runs the override.
func (f *Function) stub() Addr {
	frame := f.Signature.NewFrame()
	if direct := frame.directStub(f.Override); !direct.IsNil() {
		return direct
	}
	return codeOf(reflect.MakeFunc(f.Method.Type(), func(args []reflect.Value) (results []reflect.Value) {
		for i, t := range frame.In {
			t.Value(frame.Args[i]).Set(args[1+i])
		}
		err := f.Override.Call(HeaderOf(args[0].Interface()), frame)
		for i, t := range frame.Out {
			if results = append(results, reflect.New(t.Go).Elem()); err == nil {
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
