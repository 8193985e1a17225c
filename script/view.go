package script

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/script/internal/lua"
)

// A view is a place in Go's memory. It holds the way there, not the address,
// so it stays right when a slice grows, and fails cleanly when its object dies.
type view struct {
	lua.Userdata
	vm       *VM
	t        *core.Type
	step     step
	boxReach core.Reach // of a boxed view
	depth    int32      // how many parents it has
	parent   *view
	sibling  *view        // the next in object.views
	owner    *core.Header // the object that the way starts from, if any
	field    *core.Field  // the last property on the way, if any
	readOnly *core.Field  // a readonly property on the way, if any
	index    int
	key, box mem.Addr // box is the value itself, or the latest copy of one that has no address
	traced   int
	size     int // of the Go memory that only it may hold: a copy, or a key
}

// A step leads to a view from its parent.
type step uint8

const (
	boxed    step = iota // no parent: the value is in box
	ofObject             // no parent: the property field of owner
	ofStruct
	ofList
	ofMap
	pointedTo
	ofInterface
)

// A viewer is a view in Lua: a structView, listView, mapView or eventView.
type viewer interface{ base() *view }

func (v *view) base() *view { return v }

// root returns the view that the way starts from.
func (v *view) root() *view {
	for v.parent != nil {
		v = v.parent
	}
	return v
}

func (v *view) child(s step, t *core.Type) *view {
	return &view{vm: v.vm, t: t, step: s, depth: v.depth + 1, parent: v, owner: v.owner, field: v.field, readOnly: v.readOnly}
}

func (v *view) enter(f *core.Field) {
	v.field = f
	if f.Flags&core.ReadOnly != 0 {
		v.readOnly = f
	}
}

func keyName(key lua.Value) string {
	if name, ok := key.AsString(); ok {
		return text.Safe(name)
	}
	if key.Type() == lua.TypeNumber {
		return "element " + key.String()
	}
	return "an entry"
}

func (v *view) String() string { return v.path().Brief(v.vm.heap) }

func (v *view) fail(format string, args ...any) { v.check(fmt.Errorf(format, args...)) }

func (v *view) check(err error) {
	if err != nil {
		v.vm.state.Raise("%s: %w", v, err)
	}
}

// stepsPerInstruction prices a long way, such as one along a linked list.
const stepsPerInstruction = 128

// resolve returns the address as it is now. A write there must end with commit.
func (v *view) resolve() mem.Addr {
	switch v.step {
	case boxed:
		return v.box
	case ofObject:
		if !v.owner.IsValid() {
			v.check(v.vm.checkUsable(v.owner))
		}
		f := v.field
		if f.Cell > 0 {
			f = v.owner.Class.Prop(f.Name)
			if f == nil || !f.Type.Same(v.t) {
				v.fail("a reload has removed the property or changed its type")
			}
		}
		return f.Of(v.owner)
	}
	if v.depth%stepsPerInstruction == 0 {
		v.vm.state.Charge(1)
		mem.Descend(int(v.depth))
	}
	a, outer := v.parent.resolve(), v.parent.t
	switch v.step {
	case ofStruct:
		return a.Add(v.field.Offset)
	case ofList:
		if first, n := outer.Elements(a); v.index < n {
			return v.t.Index(first, v.index)
		}
	case pointedTo:
		if !a.Deref().IsNil() {
			return a.Deref()
		}
	case ofMap:
		if entry := outer.Value(a).MapIndex(outer.Key.Value(v.key)); entry.IsValid() {
			v.box = v.t.Box(entry)
			return v.box
		}
	case ofInterface:
		if outer.Dynamic(a) == v.t {
			v.box = v.t.Box(outer.Value(a).Elem())
			return v.box
		}
	}
	panic(v.vm.state.Errorf("%s is no longer there", v))
}

// hasAddress reports whether resolve returns the place itself, and not a copy.
func (v *view) hasAddress() bool {
	for v.step == ofStruct || v.step == ofList && v.parent.t.Kind == core.Array {
		v = v.parent
	}
	return v.step != ofMap && v.step != ofInterface
}

// commit puts back the copies that resolve made of map entries and of what
// interfaces hold.
func (v *view) commit() {
	for ; v.parent != nil && v.step != pointedTo; v = v.parent {
		switch v.step {
		case ofMap:
			v.parent.setEntry(v.parent.resolve(), v.key, v.t.Value(v.box))
		case ofInterface:
			a := v.parent.resolve()
			v.parent.remember(v.parent.t, a)
			v.parent.t.Value(a).Set(v.t.Value(v.box))
		}
	}
}

// value returns what is at the place, whose address is a, as Lua sees it.
func (v *view) value(a mem.Addr) lua.Value {
	if value, ok := v.vm.scalar(v.t, a); ok {
		return value
	}
	if v.Host != nil {
		return v.Value()
	}
	v.vm.state.Debit(viewSize)
	if v.step == boxed && !v.vm.hasBoxedEvents {
		v.vm.hasBoxedEvents = mayHoldEvents(v.t)
	}
	switch v.t.Kind {
	case core.Pointer:
		return v.child(pointedTo, v.t.Elem).value(a.Deref())
	case core.Interface:
		if held := v.t.Dynamic(a); held.Kind != core.Object {
			return v.child(ofInterface, held).value(held.Box(v.t.Value(a).Elem()))
		}
		return v.vm.object(v.t.Held(a))
	case core.Array, core.Slice:
		v.Host = listView{v}
	case core.Map:
		v.Host = mapView{v}
	case core.EventList:
		v.Host = eventView{v}
	default:
		v.Host = structView{v}
	}
	return v.Value()
}

// copy returns a deep copy of what is at the place.
func (v *view) copy() lua.Value {
	r, copied := ownReach(v.writeReach()), v.t.New()
	size := int(v.t.Size)
	v.vm.check(converter{vm: v.vm, reach: r, copies: true, copied: &size, room: maxNesting}.store(v.t, copied, v.Value()))
	v.vm.state.Allocate(size)
	value := v.vm.detachAs(r, v.t, copied)
	if own := proxy[viewer](value); own != nil {
		own.base().size = size
	}
	return value
}

// Hold makes a multiple assignment to places swap their values.
func (v *view) Hold(_, value lua.Value) lua.Value { return held(value) }

// held is a view's value as it is now. It is shallow, since a store copies it again.
func held(value lua.Value) lua.Value {
	source := proxy[viewer](value)
	if source == nil {
		return value
	}
	v := source.base()
	if v.step == pointedTo {
		v = v.parent
	}
	return v.vm.detachAs(v.reach(), v.t, v.resolve())
}

func (v *view) checkWritable() {
	if v.readOnly != nil {
		v.fail("%s is readonly", v.readOnly.Name)
	}
}

// unbounded stands in where no property's range applies.
var unbounded = new(core.Field)

// convert returns value as a new Go value of the place's type.
func (v *view) convert(value lua.Value) mem.Addr {
	v.checkWritable()
	a := v.t.New()
	v.check(v.vm.storeCopy(v.writeReach(), v.t, a, value))
	return a
}

// place describes the place, whose address is a, to the checked store.
func (v *view) place(a mem.Addr) prop.Place {
	return prop.Place{Type: v.t, Addr: a, Reach: v.writeReach(), Field: cmp.Or(v.field, unbounded)}
}

// replace overwrites the place, whose address is a, with what convert returned.
func (v *view) replace(a, converted mem.Addr) {
	v.remember(v.t, a)
	v.check(v.place(a).Put(converted))
	v.commit()
}

// checkAdded checks what convert returned, for an element or an entry that is not there yet.
func (v *view) checkAdded(converted mem.Addr) {
	p := v.place(converted)
	v.check(prop.Check(p.Field, p.Reach, p.Type, converted))
}

// remember has a failing load put back the t that is at a now, which is the place or a part of it.
func (v *view) remember(t *core.Type, a mem.Addr) {
	if l := v.vm.loading; l != nil {
		l.Remember(v.reach(), t, a)
	}
}

// setEntry changes the map at a. The zero Value deletes.
func (v *view) setEntry(a, key mem.Addr, value reflect.Value) {
	entries, k := v.t.Value(a), v.t.Key.Value(key)
	if entries.IsNil() {
		v.remember(v.t, a)
		entries.Set(reflect.MakeMap(v.t.Go))
	}
	if l := v.vm.loading; l != nil {
		same, old, kept := reflect.ValueOf(entries.Interface()), entries.MapIndex(k), v.t.New()
		v.t.Value(kept).Set(reflect.MakeMap(v.t.Go))
		v.t.Value(kept).SetMapIndex(k, old)
		l.Keep(v.reach(), v.t, kept)
		l.OnRollback(func() { same.SetMapIndex(k, old) })
	}
	entries.SetMapIndex(k, value)
}

// Len is #view.
func (v *view) Len() int {
	if v.t.IsList() {
		_, n := v.t.Elements(v.resolve())
		return n
	}
	if v.t.Kind != core.Map {
		v.fail("%s has no length", text.A(v.t))
	}
	return v.t.Value(v.resolve()).Len()
}

// Equal compares two views by value, or by address if Lua can't see the value.
func (v *view) Equal(host lua.Host) bool {
	other, isView := host.(viewer)
	if !isView {
		return false
	}
	first, second := v.resolve(), other.base().resolve()
	if v.t.IsList() || v.t.Kind == core.Map {
		v.vm.state.Charge(v.Len() * int(v.t.Elem.Size) / bytesPerInstruction)
	}
	isHandle := v.t.HoldsMutex() || v.t.Kind == core.Struct && len(v.t.Props) == 0 && !v.t.Marshaled()
	return v.t.Go == other.base().t.Go && (first == second || !isHandle && prop.Equal(v.t, first, second))
}

const viewSize = 112

// Size is what the view takes from the memory limit.
func (v *view) Size() int { return viewSize + v.size }

// A structView also serves for a value that Lua can only hand back to Go.
type structView struct{ *view }

func (v structView) property(key lua.Value) *core.Field {
	f := v.t.Prop(key.String())
	if f == nil {
		v.vm.check(prop.NoProperty(v.t.String(), key.String(), v.t.Props))
	}
	return f
}

func (v structView) at(f *core.Field) *view {
	inner := v.child(ofStruct, f.Type)
	inner.enter(f)
	return inner
}

func (v structView) Index(key lua.Value, _ lua.Symbol) lua.Value {
	f := v.property(key)
	a := v.resolve().Add(f.Offset)
	if value, ok := v.vm.scalar(f.Type, a); ok {
		return value
	}
	return v.at(f).value(a)
}

func (v structView) SetIndex(key lua.Value, _ lua.Symbol, value lua.Value) {
	f := v.property(key)
	if v.readOnly == nil && v.vm.setPlain(f, v.resolve().Add(f.Offset), value) {
		v.commit()
		return
	}
	inner := v.at(f)
	converted := inner.convert(value)
	inner.replace(inner.resolve(), converted)
}

func (v structView) Iterate() (step func() (key, value lua.Value), size int) {
	rest := v.t.Props
	return func() (key, value lua.Value) {
		if len(rest) == 0 {
			return lua.Nil, lua.Nil
		}
		key, rest = lua.String(rest[0].Name), rest[1:]
		return key, v.Index(key, 0)
	}, 0
}

var (
	_ lua.Iterable  = structView{}
	_ lua.Iterable  = mapView{}
	_ lua.Sorted    = mapView{}
	_ lua.Holder    = listView{}
	_ lua.Holder    = (*object)(nil)
	_ lua.List      = listView{}
	_ lua.Container = mapView{}
)
