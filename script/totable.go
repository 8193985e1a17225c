package script

import (
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/script/internal/lua"
)

// toTable is totable(value).
func (vm *VM) toTable(L *lua.Thread) int {
	m := tableMaker{vm: vm, made: map[original]*lua.Table{}}
	L.Push(m.convert(L.CheckAny(1)))
	for len(m.unfilled) > 0 {
		last := len(m.unfilled) - 1
		next := m.unfilled[last]
		m.unfilled = m.unfilled[:last]
		m.fill(next)
	}
	return 1
}

// A tableMaker copies views and tables as plain tables. What is shared stays
// shared, so cycles end, and it uses no recursion, so depth is no limit.
type tableMaker struct {
	vm       *VM
	made     map[original]*lua.Table
	unfilled []unfilledTable
}

// An original is a Lua table, or n Go values at an address.
type original struct {
	table *lua.Table
	t     *core.Type
	a     mem.Addr
	n     int
}

type unfilledTable struct {
	source lua.Value
	copied *lua.Table
}

// convert returns the table for v, which is filled later. What has no contents comes back as it is.
func (m *tableMaker) convert(v lua.Value) lua.Value {
	m.vm.state.Charge(1)
	key := original{table: v.AsTable()}
	switch source := v.AsHost().(type) {
	case eventView:
		return lua.Nil
	case viewer:
		t, a := source.base().t, source.base().resolve()
		if t.Kind == core.Opaque {
			return v
		}
		key = originalAt(t, a)
		// A view of the address alone, or each step along a chain would resolve all those before it.
		v = (&view{vm: m.vm, step: boxed, t: t, box: a, boxReach: source.base().reach(), readOnly: source.base().readOnly}).value(a)
	default:
		if key.table == nil {
			return v
		}
	}
	copied := m.made[key]
	if copied == nil {
		m.vm.state.Charge(costOfTable)
		copied = m.vm.state.NewTable(0, 0)
		m.unfilled = append(m.unfilled, unfilledTable{v, copied})
		if key != (original{}) {
			m.made[key] = copied
		}
	}
	return copied.Value()
}

const costOfTable = 4

// originalAt is zero for an empty value, whose address may be that of any other.
func originalAt(t *core.Type, a mem.Addr) original {
	switch {
	case t.Size == 0, t.Kind == core.Slice && a.Slice().Len == 0, t.Kind == core.Map && a.Deref().IsNil():
		return original{}
	case t.Kind == core.Slice:
		return original{t: t, a: a.Slice().Data, n: a.Slice().Len}
	case t.Kind == core.Map:
		return original{t: t, a: a.Deref()}
	}
	return original{t: t, a: a}
}

func (m *tableMaker) fill(t unfilledTable) {
	_, isList := t.source.AsHost().(listView)
	for key, value := range m.vm.entriesOf(t.source) {
		if isList && value.IsNil() {
			value = lua.False // a hole would hide the rest from # and ipairs
		}
		key = m.convert(key)
		if !key.IsNil() {
			m.vm.state.Set(t.copied, key, m.convert(value))
		}
	}
}
