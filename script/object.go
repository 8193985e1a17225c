package script

import (
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/script/internal/lua"
)

// An object is the one Lua value of a heap's object, and what Lua keeps for it.
type object struct {
	lua.Userdata
	header      *core.Header
	class       *class
	fields      *lua.Table // its lower-case names; nil until one is set
	isInHolding bool       // its holding has a copy of the references among them
	jobs        []*job
	numbers     lua.Numbers
	views       *view // of its properties, linked by sibling, so that reading one again allocates nothing
	searched    int   // the latest trace that looked for its events
}

// proxy returns what a userdata stands for, or the zero T for any other value.
func proxy[T any](v lua.Value) T {
	host, _ := v.AsHost().(T)
	return host
}

// opaque makes a Host of what a script can only hand back.
type opaque struct {
	vm   *VM
	what string
}

func (o opaque) String() string { return o.what }

func (o opaque) Index(lua.Value, lua.Symbol) lua.Value {
	panic(o.vm.state.Errorf("attempt to index %s", o.what))
}

func (o opaque) SetIndex(key lua.Value, _ lua.Symbol, _ lua.Value) { o.Index(key, 0) }

// object returns h in Lua, where the dead are nil.
func (vm *VM) object(h *core.Header) lua.Value {
	if !h.IsValid() && !vm.diesWithHook(h) {
		return lua.Nil
	}
	if h.Heap != vm.heap {
		vm.state.Raise("%s belongs to another heap", h.Path())
	}
	return vm.objectOf(h).Value()
}

// objectOf returns the Lua side of one of the heap's objects, made if need be.
func (vm *VM) objectOf(h *core.Header) *object {
	o := luaSideOf(h)
	if o == nil {
		o = &object{header: h, class: vm.class(h.Class)}
		h.NeedExtra().Script = o
		o.Host, o.Numbers = o, &o.numbers
		o.numbers = lua.Numbers{Fields: &o.class.members.numbers, Base: h.Addr(), Cells: &h.Extra.Cells,
			Guard: (*uint32)(&h.Flags), Mask: uint32(core.Alive | core.Suspect), Want: uint32(core.Alive)} // surely valid
	}
	return o
}

// luaSideOf returns nil for an object that Lua has not met.
func luaSideOf(h *core.Header) *object {
	if h.Extra == nil {
		return nil
	}
	o, _ := h.Extra.Script.(*object)
	return o
}

func (o *object) String() string { return o.header.Path() }

// Lasts keeps an object in weak tables for as long as it lives, whoever holds it.
func (o *object) Lasts() bool { return o.header.Exists() }

// Size is what the object's jobs take from the memory limit. The rest is Go's,
// since no script could let go of it.
func (o *object) Size() (size int) {
	for _, j := range o.jobs {
		if !j.ended {
			size += jobSize + len(j.links)*linkSize
		}
	}
	return size
}

func (o *object) member(key lua.Value, symbol lua.Symbol) *member {
	name, ok := key.AsString()
	if !ok {
		o.class.vm.state.Raise("want a property's name, got %s", describe(key))
	}
	m := o.class.member(name, symbol)
	if err := o.class.vm.checkUsable(o.header); err != nil {
		o.class.vm.state.Raise("%s: %w", text.Safe(name), err)
	}
	return m
}

func (o *object) Index(key lua.Value, symbol lua.Symbol) lua.Value {
	m := o.class.members.find(symbol)
	if m == nil || !o.header.IsValid() {
		m = o.member(key, symbol)
	}
	switch {
	case m.property != nil:
		return o.read(m.property)
	case m.function.IsTrue():
		return m.function
	case o.fields != nil:
		return o.fields.Get(key)
	}
	return lua.Nil
}

func (o *object) read(f *core.Field) lua.Value {
	a := f.Of(o.header)
	if value, ok := o.class.vm.scalar(f.Type, a); ok {
		return value
	}
	return o.view(f).value(a)
}

func (o *object) view(f *core.Field) *view {
	for link := &o.views; *link != nil; link = &(*link).sibling {
		v := *link
		if v.field == f {
			return v
		}
		if v.field.Name == f.Name { // a reload has replaced the property
			*link, v.sibling = v.sibling, nil
			break
		}
	}
	o.views = &view{vm: o.class.vm, step: ofObject, t: f.Type, owner: o.header, sibling: o.views}
	o.views.enter(f)
	return o.views
}

func (o *object) SetIndex(key lua.Value, symbol lua.Symbol, value lua.Value) {
	m, vm := o.class.members.find(symbol), o.class.vm
	if m == nil || !o.header.IsValid() {
		m = o.member(key, symbol)
	}
	switch {
	case m.property != nil:
		if f := m.property; !vm.setPlain(f, f.Of(o.header), value) {
			v := o.view(f)
			v.replace(f.Of(o.header), v.convert(value))
		}
	case m.function.IsTrue():
		vm.state.Raise("%s is a function of %s; override it in a class", key, o.class)
	default:
		o.setField(key, value)
	}
}

func (o *object) setField(key, value lua.Value) {
	fields := o.needFields()
	if o.isInHolding && fields.Get(key).IsReference() {
		o.outdateHolding()
	}
	o.class.vm.state.Set(fields, key, value)
	if value.IsReference() {
		o.keep(value)
	}
}

func (o *object) needFields() *lua.Table {
	if vm := o.class.vm; o.fields == nil {
		o.fields = vm.state.NewTable(0, 2)
		if vm.loading != nil {
			vm.loading.OnRollback(func() { o.fields = nil })
		}
	}
	return o.fields
}

// Hold leaves a view that goes into a Lua field a view.
func (o *object) Hold(key, value lua.Value) lua.Value {
	if o.member(key, 0).property == nil {
		return value
	}
	return held(value)
}

// setPlain is the quick way to the commonest writes. It does nothing, and says
// so, where anything more is needed, an error included.
func (vm *VM) setPlain(f *core.Field, a mem.Addr, value lua.Value) bool {
	if f.Flags&core.ReadOnly != 0 || vm.loading != nil {
		return false
	}
	if f.Flags&core.Ranged != 0 {
		if n, isNumber := value.AsNumber(); !isNumber || prop.CheckNumber(f, n) != nil {
			return false
		}
	}
	return vm.storePlain(f.Type, a, value)
}
