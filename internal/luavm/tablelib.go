package luavm

import (
	"math/bits"
	"sort"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// tableList is a table as a List.
type tableList struct {
	s *State
	*lua.LTable
}

func (l tableList) Index(key lua.LValue) lua.LValue { return Get(l.LTable, key) }
func (l tableList) SetIndex(key, value lua.LValue)  { l.s.Set(l.LTable, key, value) }
func (l tableList) get(i int) lua.LValue            { return l.Index(l.s.Number(float64(i))) }
func (l tableList) set(i int, value lua.LValue)     { l.SetIndex(l.s.Number(float64(i)), value) }

func (l tableList) Insert(at int, value lua.LValue) {
	for i := l.Len(); i >= at; i-- {
		l.set(i+1, l.get(i))
	}
	l.set(at, value)
}

func (l tableList) Remove(at int) lua.LValue {
	value, n := l.get(at), l.Len()
	for i := at; i < n; i++ {
		l.set(i, l.get(i+1))
	}
	l.set(n, lua.LNil)
	return value
}

func (l tableList) Swap(i, j int) {
	first := l.get(i)
	l.set(i, l.get(j))
	l.set(j, first)
}

func (s *State) checkList(L *lua.LState, n int) List {
	if list, ok := proxyOf(L.Get(n)).(List); ok {
		return list
	}
	return tableList{s, L.CheckTable(n)}
}

func (s *State) item(list List, i int) lua.LValue { return list.Index(s.Number(float64(i))) }

// shiftsPerInstruction discounts moving items, so that a queue of thousands
// stays within the budget.
const shiftsPerInstruction = 16

func (s *State) tableLibrary() library {
	return library{
		"getn": func(L *lua.LState) int { return Return(L, lua.LNumber(s.checkList(L, 1).Len())) },
		"maxn": func(L *lua.LState) int {
			var most lua.LNumber
			for key := range Pairs(L.CheckTable(1)) {
				s.Charge(1)
				n, _ := key.(lua.LNumber)
				most = max(most, n)
			}
			return Return(L, most)
		},
		"insert": func(L *lua.LState) int {
			list := s.checkList(L, 1)
			end := list.Len() + 1
			at := end
			if L.GetTop() == 3 {
				at = L.CheckInt(2)
			} else if L.GetTop() != 2 {
				s.Raise("wrong number of arguments to 'insert'")
			}
			if _, isTable := list.(tableList); at < 1 || at > end && !isTable {
				L.ArgError(2, "position out of bounds")
			}
			s.Charge(max(end-at, 0) / shiftsPerInstruction)
			list.Insert(at, L.Get(-1))
			return 0
		},
		"remove": func(L *lua.LState) int {
			list := s.checkList(L, 1)
			n := list.Len()
			at := L.OptInt(2, n)
			if at < 1 || at > n {
				return 0
			}
			s.Charge((n - at) / shiftsPerInstruction)
			return Return(L, list.Remove(at))
		},
		"concat": s.concat,
		"sort": func(L *lua.LState) int {
			list := s.checkList(L, 1)
			s.Charge(list.Len() * bits.Len(uint(list.Len())))
			sort.Sort(sorter{s, list, L.OptFunction(2, nil)})
			return 0
		},
	}
}

func (s *State) unpack(L *lua.LState) int {
	list := s.checkList(L, 1)
	first, last := L.OptInt(2, 1), L.OptInt(3, list.Len())
	if first > last {
		return 0
	}
	if uint(last-first) >= MaxValues/4 {
		s.Raise("too many results to unpack")
	}
	count := last - first + 1
	s.Charge(count)
	for i := range count {
		Return(L, s.item(list, first+i))
	}
	return count
}

func (s *State) concat(L *lua.LState) int {
	list, separator := s.checkList(L, 1), L.OptString(2, "")
	var out strings.Builder
	for i, last := L.OptInt(3, 1), L.OptInt(4, list.Len()); i <= last; i++ {
		value := s.item(list, i)
		if !lua.LVCanConvToString(value) {
			s.Raise("invalid value (%s) at index %d in table for 'concat'", value.Type(), i)
		}
		if s.write(&out, textOf(value)); i < last {
			s.write(&out, separator)
		}
	}
	return Return(L, lua.LString(out.String()))
}

type sorter struct {
	s    *State
	list List
	less *lua.LFunction
}

func (o sorter) Len() int      { return o.list.Len() }
func (o sorter) Swap(i, j int) { o.list.Swap(i+1, j+1) }
func (o sorter) Less(i, j int) bool {
	a, b := o.s.item(o.list, i+1), o.s.item(o.list, j+1)
	if o.less == nil {
		return o.s.L().LessThan(a, b)
	}
	return lua.LVAsBool(o.s.Call(o.less, a, b))
}
