package prop

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/text"
)

// Convert returns value as a new t, for use in the heap, sharing no container
// with it. Numbers convert if they fit exactly, enums take their members'
// names, references take any view of an object of the right class, and lists
// convert element by element.
func Convert(heap *core.Heap, t *core.Type, value any) (mem.Addr, error) {
	a := t.New()
	return a, ConvertInto(heap, t, a, value)
}

// ConvertInto is [Convert] into the zero t at a.
func ConvertInto(heap *core.Heap, t *core.Type, a mem.Addr, value any) error {
	return converter{heap, core.ReachUnsaved, core.MaxNesting}.convert(t, a, value)
}

type converter struct {
	heap  *core.Heap
	reach core.Reach
	room  int
}

func (c converter) convert(t *core.Type, a mem.Addr, value any) error {
	switch {
	case value == nil && !AcceptsNil(t):
		return fmt.Errorf("want %s, got nil", t)
	case value == nil:
		return nil
	case c.room == 0:
		return core.ErrTooDeep
	}
	c.room--
	mem.Descend(c.room)
	from, v := core.TypeOfValue(value), reflect.ValueOf(value)
	switch {
	case from.Kind == core.Object && t.HoldsObject():
		if v.IsNil() {
			return nil
		}
		return StoreReference(c.heap, t, a, core.HeaderOf(value))
	case from.Kind == core.WeakRef && t.Kind == core.WeakRef:
		if h := mem.At[core.Weak](from.Box(v)).Get(); h != nil {
			return StoreReference(c.heap, t, a, h)
		}
	case t.IsList() && from.IsList() && !(from.Go == t.Go && t.Elem.Flat):
		return c.convertList(t, a, v)
	case t.Kind == core.Map && IsNarrowed(t) && from.Go.AssignableTo(t.Go):
		return c.convertNarrowedMap(t, a, v)
	case from.Go.AssignableTo(t.Go):
		return c.copyIn(t, a, v)
	case from.IsNumber() && t.IsNumber() && from.Enum() == nil:
		return storeNumber(t, a, from, v)
	case from.Kind == core.String && TakesText(t):
		return StoreText(c.heap, t, a, v.String())
	case from.Kind == core.Bool && t.Kind == core.Bool:
		*mem.At[bool](a) = v.Bool()
	case t.Kind == core.Pointer:
		a.SetPointer(t.Elem.New())
		return c.convert(t.Elem, a.Deref(), value)
	default:
		return fmt.Errorf("want %s, got %s", t, from)
	}
	return nil
}

// AcceptsNil reports whether nil stands for the zero t.
func AcceptsNil(t *core.Type) bool {
	switch t.Kind {
	case core.Opaque:
		return t.Go.Kind() == reflect.Func || t.Go.Kind() == reflect.Chan
	case core.Array, core.Struct:
		return false
	}
	return !t.IsScalar()
}

func (c converter) copyIn(t *core.Type, a mem.Addr, v reflect.Value) error {
	var stranger error
	copier := core.Copier{Remap: func(h *core.Header) *core.Header {
		if h.IsValid() && h.Heap != c.heap {
			stranger = fmt.Errorf("%s belongs to another heap", h.Path())
		}
		return h
	}}
	if err := copier.CopyAs(c.reach, t, a, t.Box(v)); err != nil {
		return err
	}
	if copier.Stray != nil {
		return noObject(copier.Stray)
	}
	if t.Kind == core.ClassRef {
		if class := *mem.At[*core.Class](a); class != nil && class.Heap != nil && class.Heap != c.heap {
			return fmt.Errorf("the class %s belongs to another heap", class.Name)
		}
	}
	return stranger
}

func noObject(want *core.Type) error {
	return fmt.Errorf("want %s, got a struct literal or a copy, which is no object; make one with uobject.New", want)
}

func (c converter) convertList(t *core.Type, a mem.Addr, list reflect.Value) error {
	switch {
	case t.Kind == core.Array && list.Len() != t.Len:
		return fmt.Errorf("want %s, got %d", text.Count(t.Len, "element"), list.Len())
	case t.Kind == core.Slice && list.Kind() == reflect.Slice && list.IsNil():
		return nil
	case t.Kind == core.Slice:
		a = t.MakeSlice(a, list.Len())
	}
	for i := range list.Len() {
		err := c.convert(t.Elem, t.Elem.Index(a, i), list.Index(i).Interface())
		if err == core.ErrTooDeep {
			return err
		}
		if err != nil {
			return fmt.Errorf("element %d: %w", i, err)
		}
	}
	return nil
}

// convertNarrowedMap checks each entry of a map that admits less than its Go type does.
func (c converter) convertNarrowedMap(t *core.Type, a mem.Addr, entries reflect.Value) error {
	if entries.IsNil() {
		return nil
	}
	t.Value(a).Set(reflect.MakeMapWithSize(t.Go, entries.Len()))
	for oldKey, oldValue := range entries.Seq2() {
		key, value := t.Key.New(), t.Elem.New()
		if err := cmp.Or(c.convert(t.Key, key, oldKey.Interface()), c.convert(t.Elem, value, oldValue.Interface())); err != nil {
			return err
		}
		t.Value(a).SetMapIndex(t.Key.Value(key), t.Elem.Value(value))
	}
	return nil
}

func storeNumber(t *core.Type, a mem.Addr, from *core.Type, v reflect.Value) error {
	var fits bool
	switch from.Kind {
	case core.Int:
		fits = t.StoreInt(a, v.Int())
	case core.Uint:
		fits = t.StoreUint(a, v.Uint())
	default:
		fits = t.StoreFloat(a, v.Float())
	}
	if !fits {
		return fmt.Errorf("%v does not fit %s exactly", v, t)
	}
	if !IsMember(t, a) {
		return fmt.Errorf("%s has no member of value %v", t, v)
	}
	return nil
}

// IsMember reports whether the number at a is a member of t's enum, or t is no enum.
func IsMember(t *core.Type, a mem.Addr) bool {
	if t.Enum() == nil {
		return true
	}
	_, found := t.Enum().IndexOf(t.Bits(a))
	return found
}

// TakesText reports whether [StoreText] can fill a t.
func TakesText(t *core.Type) bool {
	return t.Kind == core.String || t.Kind == core.SoftRef || t.Enum() != nil || unmarshalsText(t)
}

func unmarshalsText(t *core.Type) bool { return t.Marshaled() && t.CanUnmarshal(core.TextMarshaler) }

// StoreText stores at a an enum's member, a marshaled value, a soft reference or a string.
func StoreText(heap *core.Heap, t *core.Type, a mem.Addr, s string) error {
	switch {
	case t.Enum() != nil:
		return StoreMember(t, a, s)
	case unmarshalsText(t):
		return t.Unmarshal(a, core.TextMarshaler, []byte(s))
	case t.Kind == core.SoftRef:
		return StoreSoft(heap, a, s)
	}
	*mem.At[string](a) = s
	return nil
}

// StoreMember stores the enum's member of that name at a.
func StoreMember(t *core.Type, a mem.Addr, name string) error {
	value, found := t.Enum().Named(name)
	if !found {
		return fmt.Errorf("%s has no member %q%s", t, name, text.Suggest(name, t.Enum().Names()))
	}
	t.SetBits(a, uint64(value))
	return nil
}

// StoreReference points the pointer, weak reference or interface at a to h,
// which must be a valid object of the heap that t admits.
func StoreReference(heap *core.Heap, t *core.Type, a mem.Addr, h *core.Header) error {
	switch {
	case h == nil:
		return noObject(t)
	case !h.IsValid():
		return h.CheckAlive()
	case h.Heap != heap:
		return fmt.Errorf("%s belongs to another heap", h.Path())
	case !t.Admits(h.Class):
		return fmt.Errorf("want %s, got the %s %s", t, h.Class.Name, h.Path())
	case t.Kind == core.Object:
		a.SetPointer(h.Addr())
	case t.Kind == core.WeakRef:
		*mem.At[core.Weak](a) = core.MakeWeak(h)
	default:
		t.Value(a).Set(reflect.ValueOf(h.Self()))
	}
	return nil
}

// WrongClass is the error for an object that a pointer of type want can't hold.
func WrongClass(h *core.Header, want *core.Type) error {
	if want.Class() == nil {
		return fmt.Errorf("%s is not a registered class; call uclass.Register for it", want.Elem)
	}
	return fmt.Errorf("it is %s, not %s", text.A(h.Class.Name), text.A(want.Class().Name))
}
