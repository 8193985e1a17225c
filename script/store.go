package script

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"reflect"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/script/internal/lua"
)

// maxNesting bounds the tables that become one Go value, and so ends cycles.
const maxNesting = 200

var (
	errTooDeep = fmt.Errorf("the table contains itself, or nests deeper than %d levels", maxNesting)

	anyType  = core.TypeFor[any]()
	listType = core.TypeFor[[]any]()
	dictType = core.TypeFor[map[string]any]()
)

// describe names a value's type for an error.
func describe(v lua.Value) string {
	switch p := v.AsHost().(type) {
	case *object:
		return "the " + p.class.String() + " " + p.String()
	case *class:
		return "the class " + p.String()
	case viewer:
		return p.base().t.String()
	}
	return v.Type().String()
}

func mismatch(t *core.Type, v lua.Value) error { return fmt.Errorf("want %s, got %s", t, describe(v)) }

// storePlainNumber stores n if t is a number, not an enum, that holds it exactly.
func storePlainNumber(t *core.Type, a mem.Addr, n float64) bool {
	if t.Kind == core.Float && t.Size == 8 {
		*mem.At[float64](a) = n
		return true
	}
	return (t.Kind == core.Float || t.IsNumber() && t.Enum() == nil && math.Abs(n) <= maxExact) && t.StoreFloat(a, n)
}

// storePlain overwrites the t at a with a number, a string, a bool or an object
// that needs no conversion. Otherwise it does nothing, and says so.
func (vm *VM) storePlain(t *core.Type, a mem.Addr, v lua.Value) bool {
	if n, ok := v.AsNumber(); ok {
		return storePlainNumber(t, a, n)
	}
	switch s, isString := v.AsString(); {
	case t.Kind == core.String && isString && !t.Marshaled():
		*mem.At[string](a) = s
	case t.Kind == core.Bool && (v == lua.True || v == lua.False):
		*mem.At[bool](a) = v.IsTrue()
	case t.Kind == core.Object && v.IsNil():
		a.SetPointer(mem.Addr{})
	case t.Kind == core.Object:
		o := proxy[*object](v)
		return o != nil && prop.StoreReference(vm.heap, t, a, o.header) == nil
	default:
		return false
	}
	return true
}

// storeCopy converts v into the zero t at a, for a place of reach r. The result
// shares no container with v, and has yet to pass [prop.Check]. No Lua code runs meanwhile.
func (vm *VM) storeCopy(r core.Reach, t *core.Type, a mem.Addr, v lua.Value) error {
	return converter{vm: vm, reach: r, copies: true, room: maxNesting}.store(t, a, v)
}

// storeShared is storeCopy for an argument or a result, which shares as it would in Go.
func (vm *VM) storeShared(t *core.Type, a mem.Addr, v lua.Value) error {
	return converter{vm: vm, room: maxNesting}.store(t, a, v)
}

type converter struct {
	vm     *VM
	reach  core.Reach
	copies bool
	copied *int // if set, counts the bytes that are copied from views
	room   int
}

func (c converter) store(t *core.Type, a mem.Addr, v lua.Value) error {
	c.room--
	if c.room < 0 {
		return errTooDeep
	}
	c.vm.state.Charge(1)
	source := proxy[viewer](v)
	switch {
	case t.Kind == core.EventList:
		return errors.New("an event can't be assigned; use its Bind and Unbind")
	case v.IsNil() && prop.AcceptsNil(t):
		return nil
	case v.IsNil():
		return mismatch(t, v)
	case t.Kind == core.Interface:
		return c.storeDynamic(t, a, v)
	case source != nil:
		return c.storeView(t, a, source.base(), v)
	case t.Kind == core.Pointer:
		a.SetPointer(t.Elem.New())
		return c.store(t.Elem, a.Deref(), v)
	}
	switch v.Type() {
	case lua.TypeNumber:
		return storeNumber(t, a, v)
	case lua.TypeString:
		return c.storeString(t, a, v)
	case lua.TypeBool:
		if t.Kind == core.Bool {
			*mem.At[bool](a) = v.IsTrue()
			return nil
		}
	case lua.TypeTable:
		return c.storeEntries(t, a, v, v.AsTable().Len())
	case lua.TypeUserdata:
		if o, ok := v.AsHost().(*object); ok && (t.Kind == core.Object || t.Kind == core.WeakRef) {
			return prop.StoreReference(c.vm.heap, t, a, o.header)
		}
		if class, ok := v.AsHost().(*class); ok && t.Kind == core.ClassRef {
			*mem.At[*core.Class](a) = class.core
			return class.checkDeclared()
		}
	}
	return mismatch(t, v)
}

func storeNumber(t *core.Type, a mem.Addr, v lua.Value) error {
	switch n, _ := v.AsNumber(); {
	case storePlainNumber(t, a, n):
		return nil
	case !t.IsNumber():
		return mismatch(t, v)
	case t.Enum() != nil:
		if t.StoreFloat(a, n) && prop.IsMember(t, a) {
			return nil
		}
		return fmt.Errorf("%s has no member of value %v", t, v)
	case t.Kind != core.Float && math.Abs(n) > maxExact:
		return fmt.Errorf("%v is too large for a Lua number to hold exactly", v)
	}
	return fmt.Errorf("%v does not fit %s exactly", v, t)
}

func (c converter) storeString(t *core.Type, a mem.Addr, v lua.Value) error {
	switch s := v.String(); {
	case prop.TakesText(t):
		return prop.StoreText(c.vm.heap, t, a, s)
	case t.Kind == core.Slice && t.Elem.Go == reflect.TypeFor[byte]():
		c.vm.state.Charge(len(s) / bytesPerInstruction)
		*mem.At[[]byte](a) = []byte(s)
	case t.Kind == core.ClassRef:
		class, err := c.vm.lookUp(s)
		*mem.At[*core.Class](a) = class
		return err
	default:
		return mismatch(t, v)
	}
	return nil
}

// storeDynamic gives v the Go type that suits it, and puts that in an interface.
func (c converter) storeDynamic(t *core.Type, a mem.Addr, v lua.Value) error {
	var held *core.Type
	switch v.Type() {
	case lua.TypeNumber:
		held = core.TypeFor[float64]()
	case lua.TypeString:
		held = core.TypeFor[string]()
	case lua.TypeBool:
		held = core.TypeFor[bool]()
	case lua.TypeTable:
		held = listType
		if len(v.AsTable().StringKeys()) > 0 {
			held = dictType
		}
	}
	switch p := v.AsHost().(type) {
	case *object:
		return prop.StoreReference(c.vm.heap, t, a, p.header)
	case *class:
		held = classType
	case viewer:
		held = p.base().t
		if p.base().step == pointedTo {
			held = p.base().parent.t
		}
	}
	if held == nil || !held.Go.AssignableTo(t.Go) {
		return mismatch(t, v)
	}
	c.reach = c.reach.Held(held)
	value := held.New()
	err := c.store(held, value, v)
	t.Value(a).Set(held.Value(value))
	return err
}

func (c converter) storeView(t *core.Type, a mem.Addr, source *view, v lua.Value) error {
	from := source.resolve()
	switch {
	case t.Kind == core.Pointer && t.Elem.Go == source.t.Go:
		if !c.copies && source.readOnly != nil {
			from = source.t.Box(source.t.Value(from))
		} else if !c.copies && !source.hasAddress() {
			return fmt.Errorf("%s is inside a map or an interface, so it has no address; pass a copy(...), and assign that back", source)
		}
		target := from
		from = mem.AddrOf(&target)
	case t.Go == source.t.Go && (!prop.IsNarrowed(t) || t.Same(source.t)):
	case t.Kind == core.Pointer:
		a.SetPointer(t.Elem.New())
		return c.store(t.Elem, a.Deref(), v)
	case !(t.IsList() && source.t.IsList() || t.Kind == core.Map && source.t.Kind == core.Map):
		return mismatch(t, v)
	default:
		return c.storeEntries(t, a, v, source.Len())
	}
	if !c.copies {
		t.Set(a, from)
		return nil
	}
	var copier core.Copier
	err := copier.CopyAs(c.reach, t, a, from)
	if c.copied != nil {
		*c.copied += copier.Bytes
	}
	c.vm.state.Charge(copier.Bytes / bytesPerInstruction)
	return err
}

// entriesOf iterates over a table, or over a view that pairs accepts.
func (vm *VM) entriesOf(v lua.Value) iter.Seq2[lua.Value, lua.Value] {
	if t := v.AsTable(); t != nil {
		return vm.state.All(t)
	}
	return func(yield func(key, value lua.Value) bool) {
		next, _ := proxy[lua.Iterable](v).Iterate()
		for key, value := next(); !key.IsNil() && yield(key, value); key, value = next() {
		}
	}
}

// bytesPerInstruction is how much copying in Go costs one instruction of the budget.
const bytesPerInstruction = 256

// storeEntries fills a list, a map or a struct from v, which has n items in a row.
func (c converter) storeEntries(t *core.Type, a mem.Addr, v lua.Value, n int) error {
	switch {
	case t.Kind == core.Array && n != t.Len:
		return fmt.Errorf("want %s, got %d", text.Count(t.Len, "element"), n)
	case t.Kind == core.Slice:
		t.MakeSlice(a, n)
	case t.Kind == core.Map:
		t.Value(a).Set(reflect.MakeMap(t.Go))
	case t.Kind != core.Array && t.Kind != core.Struct:
		return mismatch(t, v)
	}
	for key, value := range c.vm.entriesOf(v) {
		err := c.storeEntry(t, a, key, value)
		if err == errTooDeep {
			return err
		}
		if err != nil {
			return fmt.Errorf("%s: %w", keyName(key), err)
		}
	}
	return nil
}

// storeKey converts a map's key. It copies nothing, since a pointer in a key is its identity.
func (c converter) storeKey(t *core.Type, a mem.Addr, v lua.Value) error {
	c.copies = false
	if err := c.store(t, a, v); err != nil {
		return err
	}
	if !t.IsScalar() && !t.Value(a).Comparable() {
		return fmt.Errorf("%s can't be a key, since Go can't compare it", describe(v))
	}
	return nil
}

func (c converter) storeEntry(t *core.Type, a mem.Addr, key, value lua.Value) error {
	switch t.Kind {
	case core.Struct:
		f := t.Prop(key.String())
		if f == nil {
			return prop.NoProperty(t.String(), key.String(), t.Props)
		}
		c.reach = c.reach.Field(t, f)
		return c.store(f.Type, a.Add(f.Offset), value)
	case core.Map:
		k, element := t.Key.New(), t.Elem.New()
		err := c.storeKey(t.Key, k, key)
		if err == nil {
			err = c.store(t.Elem, element, value)
			t.Value(a).SetMapIndex(t.Key.Value(k), t.Elem.Value(element))
		}
		return err
	}
	first, n := t.Elements(a)
	i, ok := position(key, n)
	if !ok {
		return fmt.Errorf("want %s, whose keys count from 1 without gaps", t)
	}
	if value == lua.False && takesFalseForNil(t.Elem) {
		return nil
	}
	return c.store(t.Elem, t.Elem.Index(first, i), value)
}

// takesFalseForNil reports whether false, which totable puts for nil in a list, can mean nothing else in a t.
func takesFalseForNil(t *core.Type) bool {
	mayBeBool := t.Kind == core.Interface || t.Kind == core.Pointer && t.Elem.Kind == core.Bool
	return prop.AcceptsNil(t) && !mayBeBool
}
