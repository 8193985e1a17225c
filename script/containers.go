package script

import (
	"reflect"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/script/internal/lua"
)

// position returns a key's index from 0, if it is a whole number from 1 to n.
func position(key lua.Value, n int) (int, bool) {
	number, _ := key.AsNumber()
	return int(number) - 1, number >= 1 && number <= float64(n) && float64(int(number)) == number
}

// A listView is a slice or an array.
type listView struct{ *view }

func (v listView) at(i int) *view {
	element := v.child(ofList, v.t.Elem)
	element.index = i
	return element
}

func (v listView) Item(at int) lua.Value { return v.Index(lua.Int(at), 0) }

func (v listView) Index(key lua.Value, _ lua.Symbol) lua.Value {
	first, n := v.t.Elements(v.resolve())
	i, ok := position(key, n)
	if !ok {
		if key.Type() != lua.TypeNumber {
			v.fail("want an index, got %s", describe(key))
		}
		return lua.Nil
	}
	a := v.t.Elem.Index(first, i)
	if value, ok := v.vm.scalar(v.t.Elem, a); ok {
		return value
	}
	return v.at(i).value(a)
}

func (v listView) SetIndex(key lua.Value, _ lua.Symbol, value lua.Value) {
	n := v.Len()
	switch i, ok := position(key, n+1); {
	case !ok || i == n && v.t.Kind == core.Array:
		v.fail("index %s is out of range: it has %s, from 1", key, text.Count(n, "element"))
	case i < n:
		element := v.at(i)
		converted := element.convert(value)
		element.replace(element.resolve(), converted)
	case !value.IsNil():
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

func (v listView) Insert(at int, value lua.Value) {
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

func (v listView) Remove(at int) lua.Value {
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

func (v listView) Iterate() (step func() (key, value lua.Value), size int) {
	i := 0
	return func() (key, value lua.Value) {
		i++
		if i > v.Len() {
			return lua.Nil, lua.Nil
		}
		key = lua.Int(i)
		return key, v.Index(key, 0)
	}, 0
}

type mapView struct{ *view }

func (v mapView) at(key mem.Addr) *view {
	entry := v.child(ofMap, v.t.Elem)
	entry.key = key
	if v.t.Key.Kind == core.String {
		entry.size = len(*mem.At[string](key))
	}
	return entry
}

func (v mapView) keyOf(key lua.Value) mem.Addr {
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

func (v mapView) lookUp(key mem.Addr) (value lua.Value, isThere bool) {
	found := v.t.Value(v.resolve()).MapIndex(v.t.Key.Value(key))
	if !found.IsValid() {
		return lua.Nil, false
	}
	return v.at(key).value(v.t.Elem.Box(found)), true
}

func isDead(v lua.Value) bool {
	o := proxy[*object](v)
	return o != nil && !o.header.IsValid()
}

func (v mapView) Index(key lua.Value, _ lua.Symbol) lua.Value {
	if key.IsNil() || isDead(key) {
		return lua.Nil
	}
	value, _ := v.lookUp(v.keyOf(key))
	return value
}

func (v mapView) SetIndex(key lua.Value, _ lua.Symbol, value lua.Value) {
	v.checkWritable()
	if key.IsNil() {
		v.fail("the key is nil")
	}
	if isDead(key) && value.IsNil() {
		return // the collector removes the entry
	}
	entry := v.at(v.keyOf(key))
	var element reflect.Value
	if !value.IsNil() { // any key may be removed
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

// First looks at each key once, and sorts nothing.
func (v mapView) First() (key, value lua.Value) {
	const keysPerInstruction = 8
	entries, t := v.t.Value(v.resolve()), v.t.Key
	if entries.Len() == 0 {
		return lua.Nil, lua.Nil
	}
	v.vm.state.Charge(entries.Len() / keysPerInstruction)
	least, next := t.New(), t.New()
	for i, entry := 0, entries.MapRange(); entry.Next(); i++ {
		t.Value(next).SetIterKey(entry)
		if i == 0 || (prop.KeyOrder{}).Compare(t, next, least) < 0 {
			least, next = next, least
		}
	}
	key = v.vm.detach(t, least)
	value, isThere := v.lookUp(least)
	if isThere && !key.IsNil() {
		return key, value
	}
	step, _ := v.Iterate() // which passes over a dead object or a NaN
	return step()
}

// Iterate goes in the order of the keys, so that a game is repeatable.
func (v mapView) Iterate() (step func() (key, value lua.Value), size int) {
	var keys []mem.Addr
	for key := range v.t.Value(v.resolve()).Seq() {
		keys = append(keys, v.t.Key.Box(key))
	}
	v.vm.state.Charge(len(keys))
	slices.SortFunc(keys, func(a, b mem.Addr) int { return prop.KeyOrder{}.Compare(v.t.Key, a, b) })
	return func() (key, value lua.Value) {
		for len(keys) > 0 {
			next := keys[0]
			keys = keys[1:]
			key := v.vm.detach(v.t.Key, next)
			if value, isThere := v.lookUp(next); isThere && !key.IsNil() {
				return key, value
			}
		}
		return lua.Nil, lua.Nil
	}, len(keys) * (16 + int(v.t.Key.Size))
}
