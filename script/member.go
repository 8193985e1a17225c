package script

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/script/internal/lua"
)

// A member is what a name means on a class's objects: a property, a function,
// or with neither a Lua field.
type member struct {
	property *core.Field
	function lua.Value
}

// number tells the VM how to reach a plain float64, which is the commonest property.
func (m *member) number() lua.NumberField {
	f := m.property
	if f == nil || f.Type.Kind != core.Float || f.Type.Size != 8 || f.Type.Marshaled() || f.Cell > math.MaxUint16 || f.Offset > math.MaxInt32 {
		return lua.NumberField{}
	}
	access := lua.ReadWrite
	if f.Flags&(core.ReadOnly|core.Ranged) != 0 {
		access = lua.Read
	}
	return lua.NumberField{Offset: uint32(f.Offset), Cell: uint16(f.Cell), Access: access}
}

// A memberCache holds the members that scripts have used.
type memberCache struct {
	bySymbol []*member
	numbers  []lua.NumberField // by symbol too
	byName   map[string]*member
}

// maxMembers bounds byName, which scripts that compute names could fill.
const maxMembers = 1024

func (c *memberCache) clear() { *c = memberCache{} }

// find returns nil if the symbol is 0 or unknown.
func (c *memberCache) find(symbol lua.Symbol) *member {
	if int(symbol) < len(c.bySymbol) {
		return c.bySymbol[symbol]
	}
	return nil
}

func (c *memberCache) add(name string, symbol lua.Symbol, m *member) {
	if symbol == 0 {
		if c.byName == nil {
			c.byName = map[string]*member{}
		}
		if len(c.byName) < maxMembers && len(name) < maxTypeName {
			c.byName[strings.Clone(name)] = m
		}
		return
	}
	if missing := int(symbol) + 1 - len(c.bySymbol); missing > 0 {
		c.bySymbol = append(c.bySymbol, make([]*member, missing)...)
		c.numbers = append(c.numbers, make([]lua.NumberField, missing)...)
	}
	c.bySymbol[symbol], c.numbers[symbol] = m, m.number()
}

func isExported(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}

func (c *class) member(name string, symbol lua.Symbol) *member {
	m := c.members.find(symbol)
	if symbol == 0 {
		m = c.members.byName[name]
	}
	if m == nil {
		m = c.findMember(name)
		if c.core.Heap == nil || c.vm.isSettled() {
			c.members.add(name, symbol, m)
		}
	}
	return m
}

func (c *class) findMember(name string) *member {
	vm := c.vm
	vm.check(vm.settleFor(c))
	if f := c.core.Prop(name); f != nil {
		return &member{property: f}
	}
	if fn := vm.function(c.core, name); !fn.IsNil() {
		return &member{function: fn}
	}
	names := slices.Collect(maps.Keys(c.core.Functions))
	for _, f := range c.core.Props {
		names = append(names, f.Name)
	}
	// obj.health is a slip for obj.Health, not a new Lua field.
	isSlip := slices.ContainsFunc(names, func(other string) bool { return isExported(other) && strings.EqualFold(name, other) })
	if isExported(name) || isSlip {
		vm.check(noMember(c.core, name, names))
	}
	return &member{}
}

func noMember(c *core.Class, name string, names []string) error {
	if c.HasGoMethod(name) {
		_, err := c.Function(name)
		return err
	}
	return fmt.Errorf("%s has no property or function %s%s", c.Name, text.Safe(name), text.Suggest(name, names))
}
