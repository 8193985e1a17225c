package lua

import (
	"math/bits"
	"sort"
)

// A list is a table or a host's List, for the functions that take either.
type list struct {
	s     *State
	table *Table
	host  List
}

func (s *State) checkList(t *Thread, n int) list {
	if host, ok := t.Arg(n).AsHost().(List); ok {
		return list{s: s, host: host}
	}
	return list{s: s, table: t.CheckTable(n)}
}

func (l list) Len() int {
	if l.host != nil {
		return l.host.Len()
	}
	return l.table.Len()
}

func (l list) Item(at int) Value {
	if l.host != nil {
		return l.host.Item(at)
	}
	return l.table.Item(at)
}

// shiftsPerInstruction discounts moving items, so that a queue of thousands
// stays within the budget.
const shiftsPerInstruction = 16

func (s *State) tableLibrary() Library {
	return Library{
		"concat": s.concatItems,
		"insert": s.insert,
		"remove": s.remove,
		"sort":   s.sort,
		"getn":   func(t *Thread) int { return t.Return(Int(s.checkList(t, 1).Len())) },
		"maxn": func(t *Thread) int {
			most := 0.0
			for key := range s.All(t.CheckTable(1)) {
				s.Charge(1)
				n, _ := key.AsNumber()
				most = max(most, n)
			}
			return t.Return(Number(most))
		},
		"foreach": func(t *Thread) int {
			table, visit := t.CheckTable(1), t.Check(2, TypeFunction)
			for key, value := range s.All(table) {
				s.Charge(1)
				if result := s.Call(visit, key, value); !result.IsNil() {
					return t.Return(result)
				}
			}
			return 0
		},
		"foreachi": func(t *Thread) int {
			l, visit := s.checkList(t, 1), t.Check(2, TypeFunction)
			for i := range l.Len() {
				s.Charge(1)
				if result := s.Call(visit, Int(i+1), l.Item(i+1)); !result.IsNil() {
					return t.Return(result)
				}
			}
			return 0
		},
	}
}

func (s *State) insert(t *Thread) int {
	l, count := s.checkList(t, 1), t.ArgCount()
	end := l.Len() + 1
	at := end
	if count == 3 {
		at = t.checkInt(2)
	} else if count != 2 {
		s.Raise("wrong number of arguments to 'insert'")
	}
	if l.host != nil && (at < 1 || at > end) {
		t.ArgError(2, "position out of bounds")
	}
	s.Charge(max(end-at, 0) / shiftsPerInstruction)
	if l.host != nil {
		l.host.Insert(at, t.Arg(count))
	} else {
		s.insertItem(l.table, at, t.Arg(count))
	}
	return 0
}

func (s *State) insertItem(t *Table, at int, value Value) {
	s.reserveItems(t, len(t.list)+1)
	if n, first := len(t.list), max(at, 1); first <= n {
		s.Append(t, t.list[n-1])
		copy(t.list[first:n], t.list[first-1:])
		s.Tracer.noteInsert(t)
	}
	for key := 0; key >= at; key-- {
		s.Charge(1)
		s.Set(t, Int(key+1), t.Item(key))
	}
	s.Set(t, Int(at), value)
}

func (s *State) remove(t *Thread) int {
	l := s.checkList(t, 1)
	n := l.Len()
	at := t.optInt(2, n)
	if at < 1 || at > n {
		return 0
	}
	s.Charge((n - at) / shiftsPerInstruction)
	if l.host != nil {
		return t.Return(l.host.Remove(at))
	}
	s.beforeStore(l.table, Nil, Nil)
	items := l.table.list
	removed := items[at-1]
	copy(items[at-1:], items[at:])
	s.setItem(l.table, n-1, Nil)
	return t.Return(removed)
}

func (s *State) unpack(t *Thread) int {
	l := s.checkList(t, 1)
	first, last := t.optInt(2, 1), t.optInt(3, l.Len())
	if first > last {
		return 0
	}
	if last-first >= MaxValues/4 {
		s.Raise("too many results to unpack")
	}
	count := last - first + 1
	s.Charge(count)
	for i := range count {
		t.Push(l.Item(first + i))
	}
	return count
}

func (s *State) concatItems(t *Thread) int {
	l, separator := s.checkList(t, 1), t.OptString(2, "")
	first, last := t.optInt(3, 1), t.optInt(4, l.Len())
	out := t.newBuffer()
	for at := first; at <= last; at++ {
		value := l.Item(at)
		if !value.isText() {
			s.Raise("invalid value (%s) at index %d in table for 'concat'", value.Type(), at)
		}
		out.writeText(value)
		if at < last && separator != "" {
			out.write(separator)
		}
	}
	return t.Return(out.finish())
}

func (s *State) sort(t *Thread) int {
	order := &sorter{s.checkList(t, 1), t.Arg(2)}
	if !order.less.IsNil() {
		t.Check(2, TypeFunction)
	}
	s.Charge(order.Len() * bits.Len(uint(order.Len())))
	sort.Sort(order)
	return 0
}

// A sorter reads each item anew, since less may change the list.
type sorter struct {
	list
	less Value
}

func (o *sorter) Less(i, j int) bool {
	a, b := o.Item(i+1), o.Item(j+1)
	if o.less.IsNil() {
		return o.s.less(a, b)
	}
	return o.s.Call(o.less, a, b).IsTrue()
}

func (o *sorter) Swap(i, j int) {
	t := o.table
	switch {
	case t == nil:
		o.host.Swap(i+1, j+1)
	case t.stamp == o.s.stamp && max(i, j) < len(t.list)-1:
		t.list[i], t.list[j] = t.list[j], t.list[i]
	default:
		first := t.Item(i + 1)
		o.s.Set(t, Int(i+1), t.Item(j+1))
		o.s.Set(t, Int(j+1), first)
	}
}
