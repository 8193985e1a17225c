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
	return a, convert(heap, t, a, value, core.MaxNesting)
}

// ConvertInto is [Convert] into the zero t at a.
func ConvertInto(heap *core.Heap, t *core.Type, a mem.Addr, value any) error {
	return convert(heap, t, a, value, core.MaxNesting)
}

func convert(heap *core.Heap, t *core.Type, a mem.Addr, value any, room int) error {
	if value == nil {
		if k := t.Go.Kind(); (t.Kind < core.Slice || t.Kind == core.Struct) && k != reflect.Func && k != reflect.Chan {
			return fmt.Errorf("want %s, got nil", t)
		}
		return nil
	}
	if room--; room < 0 {
		return core.ErrTooDeep
	}
	from, v := core.TypeOfValue(value), reflect.ValueOf(value)
	switch {
	case from.Kind == core.Object && (t.Kind == core.Object || t.Kind == core.Interface || t.Kind == core.WeakRef):
		if v.IsNil() {
			return nil
		}
		return StoreReference(heap, t, a, core.HeaderOf(value))
	case from.Kind == core.WeakRef && t.Kind == core.WeakRef:
		if h := mem.At[core.Weak](from.Box(v)).Get(); h != nil {
			return StoreReference(heap, t, a, h)
		}
		return nil
	case (t.Kind == core.Slice || t.Kind == core.Array) && (from.Kind == core.Slice || from.Kind == core.Array) && !(from.Go == t.Go && t.Elem.Flat):
		return convertList(heap, t, a, v, room)
	case t.Kind == core.Map && t != core.TypeOf(t.Go) && from.Go.AssignableTo(t.Go):
		return convertNarrowedMap(heap, t, a, v, room)
	case from.Go.AssignableTo(t.Go):
		return copyIn(heap, t, a, v, t.Flat || core.CheckSavable(t) == nil)
	case from.Kind == core.String && t.Enum() != nil:
		return StoreMember(t, a, v.String())
	case from.IsNumber() && t.IsNumber() && from.Enum() == nil:
		return storeNumber(t, a, from, v)
	case from.Kind == core.String && t.Marshaled() && t.CanUnmarshal(core.TextMarshaler):
		return t.Unmarshal(a, core.TextMarshaler, []byte(v.String()))
	case from.Kind == core.String && t.Kind == core.SoftRef:
		return StoreSoft(heap, a, v.String())
	case from.Kind == core.String && t.Kind == core.String:
		*mem.At[string](a) = v.String()
	case from.Kind == core.Bool && t.Kind == core.Bool:
		*mem.At[bool](a) = v.Bool()
	case t.Kind == core.Pointer:
		a.SetPointer(t.Elem.New())
		return convert(heap, t.Elem, a.Deref(), value, room)
	default:
		return fmt.Errorf("want %s, got %s", t, from)
	}
	return nil
}

func copyIn(heap *core.Heap, t *core.Type, a mem.Addr, v reflect.Value, saved bool) error {
	var stranger error
	copier := core.Copier{Remap: func(h *core.Header) *core.Header {
		if h.IsValid() && h.Heap != heap {
			stranger = fmt.Errorf("%s belongs to another heap", h.Path())
		}
		return h
	}}
	t.Value(a).Set(v)
	if err := copier.Unshare(t, a, saved); err != nil {
		return err
	}
	if copier.Stray != nil {
		return fmt.Errorf("want %s, got a struct literal or a copy, which is no object; make one with uobject.New", copier.Stray)
	}
	if t.Kind == core.ClassRef {
		if c := *mem.At[*core.Class](a); c != nil && c.Heap != nil && c.Heap != heap {
			return fmt.Errorf("the class %s belongs to another heap", c.Name)
		}
	}
	return stranger
}

func convertList(heap *core.Heap, t *core.Type, a mem.Addr, list reflect.Value, room int) error {
	switch {
	case t.Kind == core.Array && list.Len() != t.Len:
		return fmt.Errorf("want %s, got %d", text.Count(t.Len, "element"), list.Len())
	case t.Kind == core.Slice && list.Kind() == reflect.Slice && list.IsNil():
		return nil
	case t.Kind == core.Slice:
		a = t.MakeSlice(a, list.Len())
	}
	for i := range list.Len() {
		if err := convert(heap, t.Elem, t.Elem.Index(a, i), list.Index(i).Interface(), room); err == core.ErrTooDeep {
			return err
		} else if err != nil {
			return fmt.Errorf("element %d: %w", i, err)
		}
	}
	return nil
}

// convertNarrowedMap checks each entry of a map that admits less than its Go type does.
func convertNarrowedMap(heap *core.Heap, t *core.Type, a mem.Addr, entries reflect.Value, room int) error {
	if entries.IsNil() {
		return nil
	}
	t.Value(a).Set(reflect.MakeMapWithSize(t.Go, entries.Len()))
	for oldKey, oldValue := range entries.Seq2() {
		key, value := t.Key.New(), t.Elem.New()
		if err := cmp.Or(convert(heap, t.Key, key, oldKey.Interface(), room), convert(heap, t.Elem, value, oldValue.Interface(), room)); err != nil {
			return err
		}
		t.Value(a).SetMapIndex(t.Key.Value(key), t.Elem.Value(value))
	}
	return nil
}

func storeNumber(t *core.Type, a mem.Addr, from *core.Type, v reflect.Value) error {
	if !(from.Kind == core.Int && t.StoreInt(a, v.Int()) || from.Kind == core.Uint && t.StoreUint(a, v.Uint()) ||
		from.Kind == core.Float && t.StoreFloat(a, v.Float())) {
		return fmt.Errorf("%v does not fit %s exactly", v, t)
	}
	if e := t.Enum(); e != nil {
		if _, found := e.IndexOf(t.Bits(a)); !found {
			return fmt.Errorf("%s has no member of value %v", e.Name, v)
		}
	}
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
		return fmt.Errorf("want %s, got a struct literal or a copy, which is no object; make one with uobject.New", t)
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
