package luavm

import (
	"math"

	lua "github.com/yuin/gopher-lua"
)

// A Proxy is the Value of a userdata that is indexed without metamethods. Its
// methods raise errors.
type Proxy interface {
	Index(key lua.LValue) lua.LValue
	SetIndex(key, value lua.LValue)
}

// An Iterable is a Proxy that pairs accepts. The iterator ends with a nil key.
type Iterable interface {
	Proxy
	Iterate() func() (key, value lua.LValue)
}

// A Holder is a Proxy that copies some of what it is given. Hold returns what a
// later SetIndex must be given to store value as it is now.
type Holder interface {
	Hold(key, value lua.LValue) lua.LValue
}

// A List is a Proxy that ipairs and the table library accept. Positions count
// from 1 and are checked by the caller.
type List interface {
	Proxy
	Len() int
	Insert(at int, value lua.LValue)
	Remove(at int) lua.LValue
	Swap(i, j int)
}

// NewTable returns an empty table that has allocated nothing yet.
func NewTable() *lua.LTable { return &lua.LTable{Metatable: lua.LNil} }

// maxChain bounds a chain of __index or __newindex tables.
const maxChain = 100

// Index is obj[key], with metamethods.
func (s *State) Index(obj, key lua.LValue) lua.LValue {
	for range maxChain {
		switch o := obj.(type) {
		case *lua.LUserData:
			if proxy, ok := o.Value.(Proxy); ok {
				return proxy.Index(key)
			}
		case *lua.LTable:
			if v := Get(o, key); !IsNil(v) || IsNil(o.Metatable) {
				return v
			}
		}
		switch handler := s.L().GetMetaField(obj, "__index").(type) {
		case *lua.LNilType:
			if obj.Type() != lua.LTTable {
				s.current.badIndex(obj)
			}
			return lua.LNil
		case *lua.LFunction:
			return s.Call(handler, obj, key)
		default:
			obj = handler
		}
	}
	panic(s.Errorf("loop in __index"))
}

// SetIndex is obj[key] = value, with metamethods.
func (s *State) SetIndex(obj, key, value lua.LValue) {
	for range maxChain {
		switch o := obj.(type) {
		case *lua.LUserData:
			if proxy, ok := o.Value.(Proxy); ok {
				proxy.SetIndex(key, value)
				return
			}
		case *lua.LTable:
			if IsNil(o.Metatable) || !IsNil(Get(o, key)) || IsNil(s.L().GetMetaField(o, "__newindex")) {
				s.Set(o, key, value)
				return
			}
		}
		switch handler := s.L().GetMetaField(obj, "__newindex").(type) {
		case *lua.LNilType:
			s.current.badIndex(obj)
		case *lua.LFunction:
			s.Call(handler, obj, key, value)
			return
		default:
			obj = handler
		}
	}
	s.Raise("loop in __newindex")
}

// IsNil is v == lua.LNil, without a call.
func IsNil(v lua.LValue) bool {
	_, ok := v.(*lua.LNilType)
	return ok
}

// position returns a key's index from 0, if it is a whole number from 1 to n.
func position(key lua.LNumber, n int) (int, bool) {
	i := int(key)
	return i - 1, key >= 1 && key <= lua.LNumber(n) && lua.LNumber(i) == key
}

// Get is rawget.
func Get(from *lua.LTable, key lua.LValue) lua.LValue {
	t := tableOf(from)
	switch k := key.(type) {
	case lua.LString:
		if v, ok := t.strdict[string(k)]; ok {
			return v
		}
		return lua.LNil
	case lua.LNumber:
		if i, ok := position(k, len(t.array)); ok {
			return t.array[i]
		}
	}
	if v, ok := t.dict[key]; ok {
		return v
	}
	return lua.LNil
}

// Set is rawset. The array part only grows at its end: other number keys go in
// the hash part, so t[1e6] costs one entry.
func (s *State) Set(to *lua.LTable, key, value lua.LValue) {
	if s.journal != nil {
		s.rememberField(to, key)
	}
	t := tableOf(to)
	switch k := key.(type) {
	case lua.LString:
		if t.strdict == nil {
			t.strdict = map[string]lua.LValue{}
		}
		if IsNil(value) {
			delete(t.strdict, string(k))
			return
		}
		before := len(t.strdict)
		if t.strdict[string(k)] = value; len(t.strdict) > before {
			t.addKey(key)
		}
		return
	case *lua.LNilType:
		s.Raise("table index is nil")
	case lua.LNumber:
		if i, ok := position(k, len(t.array)+1); ok {
			t.setItem(i, value)
			return
		}
		if math.IsNaN(float64(k)) {
			s.Raise("table index is NaN")
		}
	}
	if IsNil(value) {
		delete(t.dict, key)
		return
	}
	if t.dict == nil {
		t.dict = map[lua.LValue]lua.LValue{}
	}
	t.dict[key] = value
	t.addKey(key)
}

func (t *table) setItem(i int, value lua.LValue) {
	switch {
	case i < len(t.array):
		t.array[i] = value
		for n := len(t.array); n > 0 && IsNil(t.array[n-1]); n-- {
			t.array = t.array[:n-1]
		}
	case !IsNil(value):
		t.append(value)
		t.absorb()
	}
}

// append lengthens the array part, and takes the new key out of the hash part.
func (t *table) append(value lua.LValue) {
	t.array = append(t.array, value)
	if t.dict == nil {
		return
	}
	key := lua.LNumber(len(t.array))
	if i, ok := t.k2i[key]; ok {
		t.keys[i] = lua.LNil
		delete(t.k2i, key)
		delete(t.dict, key)
	}
}

// absorb moves to the array part the keys that now follow it.
func (t *table) absorb() {
	for len(t.dict) > 0 {
		value, ok := t.dict[lua.LNumber(len(t.array)+1)]
		if !ok {
			return
		}
		t.append(value)
	}
}

// firstLive is no key. In k2i it has the place before which all keys are
// removed, so that emptying a table with next(t) takes linear time.
var firstLive lua.LValue = lua.LNil

// addKey gives a key its place in the order. Removed keys keep theirs, since
// next may be at one, until they outnumber the rest.
func (t *table) addKey(key lua.LValue) {
	if i, ok := t.k2i[key]; ok {
		if i < t.k2i[firstLive] {
			t.k2i[firstLive] = i
		}
		return
	}
	if t.k2i == nil || len(t.keys) > 2*(len(t.dict)+len(t.strdict))+8 {
		old := t.keys
		t.keys, t.k2i = nil, map[lua.LValue]int{}
		for _, k := range old {
			if t.hashed(k) != nil {
				t.addKey(k)
			}
		}
	}
	t.k2i[key] = len(t.keys)
	t.keys = append(t.keys, key)
}

// hashed returns a value of the hash part, or Go's nil.
func (t *table) hashed(key lua.LValue) lua.LValue {
	if k, ok := key.(lua.LString); ok {
		return t.strdict[string(k)]
	}
	return t.dict[key]
}

// Next is Lua's next: the array part, then the rest in the order of insertion.
func Next(in *lua.LTable, after lua.LValue) (key, value lua.LValue) {
	key, value, _ = tableOf(in).next(after)
	return key, value
}

// next also counts the empty places that it passed.
func (t *table) next(after lua.LValue) (key, value lua.LValue, skipped int) {
	item, entry := 0, 0
	n, _ := after.(lua.LNumber)
	if i, ok := position(n, len(t.array)); ok {
		item = i + 1
	} else if !IsNil(after) {
		item = len(t.array) // also for an item that was cleared from the end
		if i, ok := t.k2i[after]; ok {
			entry = i + 1
		}
	}
	for ; item < len(t.array); item++ {
		if v := t.array[item]; !IsNil(v) {
			return lua.LNumber(item + 1), v, skipped
		}
		skipped++
	}
	fromStart := entry == 0
	if fromStart {
		entry = t.k2i[firstLive]
	}
	key, value = lua.LNil, lua.LNil
	at := entry
	for ; at < len(t.keys); at++ {
		if v := t.hashed(t.keys[at]); v != nil {
			key, value = t.keys[at], v
			break
		}
	}
	if fromStart && at > entry {
		t.k2i[firstLive] = at
	}
	return key, value, skipped + at - entry
}

// Pairs iterates in the order of Next.
func Pairs(t *lua.LTable) func(yield func(key, value lua.LValue) bool) {
	return func(yield func(key, value lua.LValue) bool) {
		for k, v := Next(t, lua.LNil); !IsNil(k) && yield(k, v); k, v = Next(t, k) {
		}
	}
}
