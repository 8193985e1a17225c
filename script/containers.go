package script

import (
	"reflect"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/luavm"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/internal/text"
	lua "github.com/yuin/gopher-lua"
)

// position returns a key's index from 0, if it is a whole number from 1 to n.
func position(key lua.LValue, n int) (int, bool) {
	number, _ := key.(lua.LNumber)
	return int(number) - 1, number >= 1 && number <= lua.LNumber(n) && lua.LNumber(int(number)) == number
}

// A listView is a slice or an array.
type listView struct{ *view }

func (v listView) at(i int) *view {
	element := v.child(ofList, v.t.Elem)
	element.index = i
	return element
}

func (v listView) Len() int {
	_, n := v.t.Elements(v.resolve())
	return n
}

func (v listView) Index(key lua.LValue) lua.LValue {
	first, n := v.t.Elements(v.resolve())
	i, ok := position(key, n)
	if !ok {
		if key.Type() != lua.LTNumber {
			v.fail("want an index, got %s", describe(key))
		}
		return lua.LNil
	}
	a := v.t.Elem.Index(first, i)
	if value := v.vm.scalar(v.t.Elem, a); value != nil {
		return value
	}
	return v.at(i).value(a)
}

func (v listView) SetIndex(key, value lua.LValue) {
	n := v.Len()
	switch i, ok := position(key, n+1); {
	case !ok || i == n && v.t.Kind == core.Array:
		v.fail("index %s is out of range: it has %s, from 1", key, text.Count(n, "element"))
	case i < n:
		element := v.at(i)
		converted := element.convert(value)
		element.replace(element.resolve(), converted)
	case !luavm.IsNil(value):
		v.Insert(n+1, value)
	}
}

// resize returns the slice, ready for its elements from index i on to move.
func (v listView) resize(i int) reflect.Value {
	v.checkWritable()
	if v.t.Kind == core.Array {
		v.fail("an array's length is fixed")
	}
	a := v.resolve()
	v.remember(v.t, a)
	for ; i < a.Slice().Len && v.vm.loading != nil; i++ {
		v.remember(v.t.Elem, v.t.Elem.Index(a.Slice().Data, i))
	}
	return v.t.Value(a)
}

func (v listView) Insert(at int, value lua.LValue) {
	element := v.at(at - 1)
	converted := element.convert(value)
	element.checkAdded(converted)
	list := v.resize(at - 1)
	n := list.Len()
	list.Grow(1)
	list.SetLen(n + 1)
	if at <= n {
		reflect.Copy(list.Slice(at, n+1), list.Slice(at-1, n))
	}
	list.Index(at - 1).Set(v.t.Elem.Value(converted))
	v.commit()
}

func (v listView) Remove(at int) lua.LValue {
	removed := v.vm.detachAs(ownReach(v.reach()), v.t.Elem, v.at(at-1).resolve())
	list := v.resize(at - 1)
	n := list.Len()
	reflect.Copy(list.Slice(at-1, n), list.Slice(at, n))
	list.Index(n - 1).SetZero()
	list.SetLen(n - 1)
	v.commit()
	return removed
}

func (v listView) Swap(i, j int) {
	v.checkWritable()
	t := v.t.Elem
	first, n := v.t.Elements(v.resolve())
	if max(i, j) > n {
		v.fail("it shrank while it was being sorted")
	}
	a, b := t.Index(first, i-1), t.Index(first, j-1)
	v.remember(t, a)
	v.remember(t, b)
	spare := t.Box(t.Value(a))
	t.Set(a, b)
	t.Set(b, spare)
	v.commit()
}

func (v listView) Iterate() func() (key, value lua.LValue) {
	i := 0
	return func() (key, value lua.LValue) {
		i++
		if i > v.Len() {
			return lua.LNil, lua.LNil
		}
		key = v.vm.state.Number(float64(i))
		return key, v.Index(key)
	}
}

type mapView struct{ *view }

func (v mapView) at(key mem.Addr) *view {
	entry := v.child(ofMap, v.t.Elem)
	entry.key = key
	return entry
}

func (v mapView) keyOf(key lua.LValue) mem.Addr {
	a := v.t.Key.New()
	if err := (converter{vm: v.vm, room: maxNesting}).storeKey(v.t.Key, a, key); err != nil {
		v.fail("the key: %w", err)
	}
	return a
}

// checkKey refuses a key that a save could not hold.
func (v mapView) checkKey(key mem.Addr) {
	if v.t.Key.IsScalar() {
		return
	}
	if err := prop.Check(unbounded, v.writeReach(), v.t.Key, key); err != nil {
		v.fail("the key: %w", err)
	}
}

// lookUp returns Go's nil for a missing key.
func (v mapView) lookUp(key mem.Addr) lua.LValue {
	found := v.t.Value(v.resolve()).MapIndex(v.t.Key.Value(key))
	if !found.IsValid() {
		return nil
	}
	return v.at(key).value(v.t.Elem.Box(found))
}

func isDead(v lua.LValue) bool {
	o := proxy[*object](v)
	return o != nil && !o.header.IsValid()
}

func (v mapView) Index(key lua.LValue) lua.LValue {
	if !luavm.IsNil(key) && !isDead(key) {
		if value := v.lookUp(v.keyOf(key)); value != nil {
			return value
		}
	}
	return lua.LNil
}

func (v mapView) SetIndex(key, value lua.LValue) {
	v.checkWritable()
	if luavm.IsNil(key) {
		v.fail("the key is nil")
	}
	if isDead(key) && luavm.IsNil(value) {
		return // the collector removes the entry
	}
	entry := v.at(v.keyOf(key))
	var element reflect.Value
	if !luavm.IsNil(value) { // any key may be removed
		v.checkKey(entry.key)
		converted := entry.convert(value)
		if old := v.t.Value(v.resolve()).MapIndex(v.t.Key.Value(entry.key)); old.IsValid() && !entry.t.IsScalar() {
			entry.check(entry.place(entry.t.Box(old)).Put(converted))
		} else {
			entry.checkAdded(converted)
		}
		element = entry.t.Value(converted)
	}
	v.setEntry(v.resolve(), entry.key, element)
	v.commit()
}

// Iterate goes in the order of the keys, so that a game is repeatable.
func (v mapView) Iterate() func() (key, value lua.LValue) {
	var keys []mem.Addr
	for key := range v.t.Value(v.resolve()).Seq() {
		keys = append(keys, v.t.Key.Box(key))
	}
	v.vm.state.Charge(len(keys))
	slices.SortFunc(keys, func(a, b mem.Addr) int { return prop.KeyOrder{}.Compare(v.t.Key, a, b) })
	return func() (key, value lua.LValue) {
		for len(keys) > 0 {
			next := keys[0]
			keys = keys[1:]
			key, value = v.vm.detach(v.t.Key, next), v.lookUp(next)
			if value != nil && !luavm.IsNil(key) {
				return key, value
			}
		}
		return lua.LNil, lua.LNil
	}
}
