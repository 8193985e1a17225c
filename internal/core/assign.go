package core

import (
	"cmp"
	"fmt"
	"reflect"

	"github.com/marrow/marrow/internal/text"
)

// Convert returns value as a new t, for use in the heap, sharing no container
// with it. Numbers convert if they fit exactly, enums take their members'
// names, references take any view of an object of the right class, and lists
// convert element by element.
func (heap *Heap) Convert(t *Type, value any) (Addr, error) {
	a := t.New()
	return a, heap.convert(t, a, value, MaxNesting)
}

func (heap *Heap) convert(t *Type, a Addr, value any, room int) error {
	if value == nil {
		if k := t.Go.Kind(); (t.Kind < Slice || t.Kind == Struct) && k != reflect.Func && k != reflect.Chan {
			return fmt.Errorf("want %s, got nil", t)
		}
		return nil
	}
	if room--; room < 0 {
		return errTooDeep
	}
	from, v := TypeOfValue(value), reflect.ValueOf(value)
	switch {
	case from.Kind == Object && (t.Kind == Object || t.Kind == Interface || t.Kind == WeakRef):
		if v.IsNil() {
			return nil
		}
		return heap.StoreReference(t, a, HeaderOf(value))
	case from.Kind == WeakRef && t.Kind == WeakRef:
		if h := At[Weak](from.Box(v)).Get(); h != nil {
			return heap.StoreReference(t, a, h)
		}
		return nil
	case (t.Kind == Slice || t.Kind == Array) && (from.Kind == Slice || from.Kind == Array) && !(from.Go == t.Go && t.Elem.Flat):
		return heap.convertList(t, a, v, room)
	case t.Kind == Map && t != TypeOf(t.Go) && from.Go.AssignableTo(t.Go):
		return heap.convertNarrowedMap(t, a, v, room)
	case from.Go.AssignableTo(t.Go):
		return heap.copyIn(t, a, v, t.Flat || CheckSavable(t) == nil)
	case from.Kind == String && t.Enum() != nil:
		return t.StoreMember(a, v.String())
	case from.IsNumber() && t.IsNumber() && from.Enum() == nil:
		return storeNumber(t, a, from, v)
	case from.Kind == String && t.Marshaled() && t.CanUnmarshal(TextMarshaler):
		return t.Unmarshal(a, TextMarshaler, []byte(v.String()))
	case from.Kind == String && t.Kind == SoftRef:
		return heap.StoreSoft(a, v.String())
	case from.Kind == String && t.Kind == String:
		*At[string](a) = v.String()
	case from.Kind == Bool && t.Kind == Bool:
		*At[bool](a) = v.Bool()
	case t.Kind == Pointer:
		a.SetPointer(t.Elem.New())
		return heap.convert(t.Elem, a.Deref(), value, room)
	default:
		return fmt.Errorf("want %s, got %s", t, from)
	}
	return nil
}

func (heap *Heap) copyIn(t *Type, a Addr, v reflect.Value, saved bool) error {
	var stranger error
	copier := Copier{Remap: func(h *Header) *Header {
		if h.IsValid() && h.Heap != heap {
			stranger = fmt.Errorf("%s belongs to another heap", h.Path())
		}
		return h
	}}
	t.Value(a).Set(v)
	if err := copier.unshare(t, a, saved); err != nil {
		return err
	}
	if copier.stray != nil {
		return fmt.Errorf("want %s, got a struct literal or a copy, which is no object; make one with uobject.New", copier.stray)
	}
	if t.Kind == ClassRef {
		if c := *At[*Class](a); c != nil && c.Heap != nil && c.Heap != heap {
			return fmt.Errorf("the class %s belongs to another heap", c.Name)
		}
	}
	return stranger
}

func (heap *Heap) convertList(t *Type, a Addr, list reflect.Value, room int) error {
	switch {
	case t.Kind == Array && list.Len() != t.Len:
		return fmt.Errorf("want %s, got %d", text.Count(t.Len, "element"), list.Len())
	case t.Kind == Slice && list.Kind() == reflect.Slice && list.IsNil():
		return nil
	case t.Kind == Slice:
		a = t.MakeSlice(a, list.Len())
	}
	for i := range list.Len() {
		if err := heap.convert(t.Elem, t.Elem.Index(a, i), list.Index(i).Interface(), room); err == errTooDeep {
			return err
		} else if err != nil {
			return fmt.Errorf("element %d: %w", i, err)
		}
	}
	return nil
}

// convertNarrowedMap checks each entry of a map that admits less than its Go type does.
func (heap *Heap) convertNarrowedMap(t *Type, a Addr, entries reflect.Value, room int) error {
	if entries.IsNil() {
		return nil
	}
	t.Value(a).Set(reflect.MakeMapWithSize(t.Go, entries.Len()))
	for oldKey, oldValue := range entries.Seq2() {
		key, value := t.Key.New(), t.Elem.New()
		if err := cmp.Or(heap.convert(t.Key, key, oldKey.Interface(), room), heap.convert(t.Elem, value, oldValue.Interface(), room)); err != nil {
			return err
		}
		t.Value(a).SetMapIndex(t.Key.Value(key), t.Elem.Value(value))
	}
	return nil
}

func storeNumber(t *Type, a Addr, from *Type, v reflect.Value) error {
	if !(from.Kind == Int && t.StoreInt(a, v.Int()) || from.Kind == Uint && t.StoreUint(a, v.Uint()) ||
		from.Kind == Float && t.StoreFloat(a, v.Float())) {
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
func (t *Type) StoreMember(a Addr, name string) error {
	value, found := t.Enum().Named(name)
	if !found {
		return fmt.Errorf("%s has no member %q%s", t, name, text.Suggest(name, t.Enum().Names()))
	}
	t.SetBits(a, uint64(value))
	return nil
}

// Admits reports whether a pointer, weak reference or interface of type t can hold an object of class c.
func (t *Type) Admits(c *Class) bool {
	if t.Kind == Interface {
		return (t.Narrowed == nil || c.IsChildOf(t.Narrowed)) && reflect.PointerTo(c.Type.Go).Implements(t.Go)
	}
	return c.IsChildOf(t.Class())
}

// StoreReference points the pointer, weak reference or interface at a to h,
// which must be a valid object of the heap that t admits.
func (heap *Heap) StoreReference(t *Type, a Addr, h *Header) error {
	switch {
	case h == nil:
		return fmt.Errorf("want %s, got a struct literal or a copy, which is no object; make one with uobject.New", t)
	case !h.IsValid():
		return h.CheckAlive()
	case h.Heap != heap:
		return fmt.Errorf("%s belongs to another heap", h.Path())
	case !t.Admits(h.Class):
		return fmt.Errorf("want %s, got the %s %s", t, h.Class.Name, h.Path())
	case t.Kind == Object:
		a.SetPointer(h.Addr())
	case t.Kind == WeakRef:
		*At[Weak](a) = MakeWeak(h)
	default:
		t.Value(a).Set(reflect.ValueOf(h.Self()))
	}
	return nil
}

// WrongClass is the error for an object that a pointer of type want can't hold.
func WrongClass(h *Header, want *Type) error {
	if want.Class() == nil {
		return fmt.Errorf("%s is not a registered class; call uclass.Register for it", want.Elem)
	}
	return fmt.Errorf("it is %s, not %s", text.A(h.Class.Name), text.A(want.Class().Name))
}
