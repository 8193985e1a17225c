package prop

import (
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/text"
)

// Place is a value that a property path leads to.
type Place struct {
	Type     *core.Type
	Addr     mem.Addr     // good only while it is being visited
	Holder   *core.Header // the last object on the way
	Field    *core.Field  // the last property on the way
	ReadOnly *core.Field  // a readonly property of the holder that it is, or is inside

	unsaved bool // it is, or is inside, a transient property
	added   bool // it is a map's new entry
}

// Load returns a deep copy of the value.
func (p Place) Load() (any, error) {
	copied := p.Type.New()
	err := new(core.Copier).CopyAs(!p.unsaved, p.Type, copied, p.Addr)
	return p.Type.Value(copied).Interface(), err
}

// Store replaces the value with a converted copy of another, if readonly, min and max allow.
func (p Place) Store(value any) (err error) {
	heap, t, next := p.Holder.Heap, p.Type, p.Type.New()
	switch {
	case p.ReadOnly != nil:
		return fmt.Errorf("%s is readonly", p.ReadOnly.Name)
	case heap == nil:
		return errors.New("a default object can't be changed")
	case p.unsaved && reflect.TypeOf(value) == t.Go && t.Kind <= core.Pointer: // so that services stay shared
		err = copyIn(heap, t, next, reflect.ValueOf(value), false)
	default:
		err = convert(heap, t, next, value, core.MaxNesting)
	}
	if err == nil {
		err = CheckRange(p.Field, t, next)
	}
	if err == nil && !p.added {
		err = CheckReadOnly(t, p.Addr, next)
	}
	if err == nil {
		t.Set(p.Addr, next)
	}
	return err
}

// Visit calls visit with the place that a path such as Stats.Rolls[2] or
// Target.Bag["rope"] leads to. With write, what visit leaves there is kept,
// and a last key that its map lacks is added.
func Visit(h *core.Header, path string, write bool, visit func(Place) error) error {
	if len(path) > core.MaxNesting {
		return fmt.Errorf("a path of %d bytes is over the limit of %d", len(path), core.MaxNesting)
	}
	return pathWalk{write, visit, 0}.object(h, "."+strings.TrimSpace(path))
}

// VisitProperty is Visit for a public function, whose verb goes into the error.
func VisitProperty(verb string, obj any, path string, write bool, visit func(Place) error) error {
	h := core.HeaderOf(obj)
	if h == nil {
		return fmt.Errorf("uobject: %s %s: %w", verb, text.Short(path), core.ErrNoObject)
	}
	if err := Visit(h, path, write, visit); err != nil {
		return fmt.Errorf("uobject: %s %s of %s: %w", verb, text.Short(path), h.Path(), err)
	}
	return nil
}

type pathWalk struct {
	write bool
	visit func(Place) error
	depth int
}

// NoProperty is the error for a name that is none of an owner's properties.
func NoProperty(owner, name string, props []*core.Field) error {
	names := make([]string, len(props))
	for i, f := range props {
		names[i] = f.Name
	}
	return fmt.Errorf("%s has no property %s%s", owner, text.Safe(name), text.Suggest(name, names))
}

func (w pathWalk) object(h *core.Header, path string) error {
	switch {
	case h == nil:
		return fmt.Errorf("there is no object before %q", path)
	case !h.IsValid() && h.Serial != 0:
		return h.CheckAlive()
	}
	name, rest, err := cutName(path)
	if err != nil {
		return err
	}
	f := h.Class.Prop(name)
	if f == nil {
		return NoProperty(h.Class.Name, name, h.Class.Props)
	}
	if h.Serial == 0 && f.Cell > 0 { // a copy of a default object keeps its cells through a reload
		h = h.Class.NewDefault()
	}
	return w.field(Place{Holder: h}, f, f.Of(h), rest)
}

func (w pathWalk) field(p Place, f *core.Field, a mem.Addr, path string) error {
	if p.Field = f; f.Flags&core.ReadOnly != 0 {
		p.ReadOnly = f
	}
	p.unsaved = p.unsaved || !f.Loads()
	return w.step(p, f.Type, a, path)
}

func (w pathWalk) step(p Place, t *core.Type, a mem.Addr, path string) error {
	p.Type, p.Addr = t, a
	switch w.depth++; {
	case path == "":
		return w.visit(p)
	case w.depth > core.MaxNesting:
		return core.ErrTooDeep
	case t.Kind == core.WeakRef:
		return w.object(mem.At[core.Weak](a).Get(), path)
	case t.Kind == core.Object || t.Kind == core.Interface && t.Held(a) != nil:
		return w.object(t.Held(a), path)
	case (t.Kind == core.Pointer || t.Kind == core.Interface) && a.Deref().IsNil():
		return fmt.Errorf("%s is nil before %q", p.Field.Name, path)
	case t.Kind == core.Pointer:
		return w.step(p, t.Elem, a.Deref(), path)
	case t.Kind == core.Interface:
		held := t.Dynamic(a)
		return w.throughCopy(p, held, held.Box(t.Value(a).Elem()), path, t.Value(a).Set)
	case t.Kind == core.Struct:
		name, rest, err := cutName(path)
		if err != nil {
			return err
		}
		if f := t.Prop(name); f != nil {
			return w.field(p, f, a.Add(f.Offset), rest)
		}
		return NoProperty(t.String(), name, t.Props)
	case t.Kind == core.Array || t.Kind == core.Slice || t.Kind == core.Map:
		key, rest, err := cutKey(path)
		if err != nil {
			return err
		}
		if t.Kind == core.Map {
			return w.entry(p, key, rest)
		}
		first, n := t.Elements(a)
		if i, err := strconv.Atoi(key); err == nil && i >= 0 && i < n {
			return w.step(p, t.Elem, t.Elem.Index(first, i), rest)
		}
		return fmt.Errorf("index %s is out of range: %s has %s, from 0", text.Safe(key), p.Field.Name, text.Count(n, "element"))
	}
	return fmt.Errorf("%s is %s, with no %q inside it", p.Field.Name, text.A(t), path)
}

// throughCopy goes on in a copy of a value that has no address, and puts the copy back.
func (w pathWalk) throughCopy(p Place, t *core.Type, copied mem.Addr, path string, putBack func(reflect.Value)) error {
	err := w.step(p, t, copied, path)
	if err == nil && w.write {
		putBack(t.Value(copied))
	}
	return err
}

func (w pathWalk) entry(p Place, keyText, path string) error {
	t, entries := p.Type, p.Type.Value(p.Addr)
	keyAddr, err := parseKey(p.Holder.Heap, t.Key, keyText)
	if err != nil {
		return fmt.Errorf("key %q of %s: %w", keyText, p.Field.Name, err)
	}
	key, value := t.Key.Value(keyAddr), t.Elem.New()
	if found := entries.MapIndex(key); found.IsValid() {
		t.Elem.Value(value).Set(found)
	} else if !w.write || path != "" {
		return fmt.Errorf("%s has no key %q", p.Field.Name, keyText)
	} else {
		p.added = true
	}
	return w.throughCopy(p, t.Elem, value, path, func(v reflect.Value) {
		if entries.IsNil() {
			entries.Set(reflect.MakeMap(t.Go))
		}
		entries.SetMapIndex(key, v)
	})
}
