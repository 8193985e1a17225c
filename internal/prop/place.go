package prop

import (
	"cmp"
	"fmt"
	"reflect"
	"strconv"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/text"
)

// Place is a value that a property path leads to.
type Place struct {
	Type     *core.Type
	Addr     mem.Addr // good only while it is being visited
	Reach    core.Reach
	Holder   *core.Header // the last object on the way
	Field    *core.Field  // the last property on the way
	ReadOnly *core.Field  // a readonly property of the holder that it is, or is inside
	Added    bool         // it is a map's new entry
}

// Load returns a deep copy of the value.
func (p Place) Load() (any, error) {
	copied := p.Type.New()
	err := new(core.Copier).CopyAs(p.Reach, p.Type, copied, p.Addr)
	return p.Type.Value(copied).Interface(), err
}

// Visit calls visit with the place that the path leads to from h. With write,
// what visit leaves there is kept, and a last key that its map lacks is added.
func (path Path) Visit(h *core.Header, write bool, visit func(Place) error) error {
	return pathWalk{write, visit, 0}.object(h, path)
}

// VisitProperty is [Path.Visit] for a public function, whose verb goes into the error.
func VisitProperty(verb string, obj any, source string, write bool, visit func(Place) error) error {
	h := core.HeaderOf(obj)
	if h == nil {
		return fmt.Errorf("uobject: %s %s: %w", verb, text.Short(source), core.ErrNoObject)
	}
	path, err := ParsePath(source)
	if err == nil {
		err = path.Visit(h, write, visit)
	} else if len(path) > 0 { // so that the first mistake is the one named
		err = cmp.Or(path.Visit(h, false, func(Place) error { return nil }), err)
	}
	if err != nil {
		return fmt.Errorf("uobject: %s %s of %s: %w", verb, text.Short(source), h.Path(), err)
	}
	return nil
}

// NoProperty is the error for a name that is none of an owner's properties.
func NoProperty(owner, name string, props []*core.Field) error {
	names := make([]string, len(props))
	for i, f := range props {
		names[i] = f.Name
	}
	return fmt.Errorf("%s has no property %s%s", owner, text.Safe(name), text.Suggest(name, names))
}

type pathWalk struct {
	write bool
	visit func(Place) error
	depth int
}

func (w pathWalk) object(h *core.Header, path Path) error {
	switch {
	case h == nil:
		return fmt.Errorf("there is no object before %q", path.Tail())
	case !h.IsValid() && !h.IsDefault():
		return h.CheckAlive()
	case path[0].Name == "":
		return fmt.Errorf("want a property's name at %q", path.Tail())
	}
	f := h.Class.Prop(path[0].Name)
	if f == nil {
		return NoProperty(h.Class.Name, path[0].Name, h.Class.Props)
	}
	if h.IsDefault() && f.Cell > 0 { // a copy of a default object keeps its cells through a reload
		h = h.Class.NewDefault()
	}
	h.Class.Pin() // a marshaler on the way might reload scripts
	defer h.Class.Unpin()
	return w.field(Place{Holder: h, Reach: f.Reach()}, f, f.Of(h), path[1:])
}

func (w pathWalk) field(p Place, f *core.Field, a mem.Addr, path Path) error {
	p.Field = f
	if f.Flags&core.ReadOnly != 0 {
		p.ReadOnly = f
	}
	return w.step(p, f.Type, a, path)
}

func (w pathWalk) step(p Place, t *core.Type, a mem.Addr, path Path) error {
	p.Type, p.Addr = t, a
	w.depth++
	mem.Descend(w.depth)
	switch {
	case len(path) == 0:
		return w.visit(p)
	case w.depth > core.MaxNesting:
		return core.ErrTooDeep
	case t.Kind == core.WeakRef:
		return w.object(mem.At[core.Weak](a).Get(), path)
	case t.Kind == core.Object || t.Kind == core.Interface && t.Held(a) != nil:
		return w.object(t.Held(a), path)
	case (t.Kind == core.Pointer || t.Kind == core.Interface) && a.Deref().IsNil():
		return fmt.Errorf("%s is nil before %q", p.Field.Name, path.Tail())
	case t.Kind == core.Pointer:
		return w.step(p, t.Elem, a.Deref(), path)
	case t.Kind == core.Interface:
		held := t.Dynamic(a)
		p.Reach = p.Reach.Held(held)
		return w.throughCopy(p, held, held.Box(t.Value(a).Elem()), path, t.Value(a).Set)
	case t.Kind == core.Struct:
		return w.member(p, path)
	case t.Kind != core.Map && !t.IsList():
		return fmt.Errorf("%s is %s, with no %q inside it", p.Field.Name, text.A(t), path.Tail())
	case path[0].Name != "":
		return fmt.Errorf("want an index or key in brackets at %q", path.Tail())
	case t.Kind == core.Map:
		return w.entry(p, path)
	}
	return w.element(p, path)
}

func (w pathWalk) member(p Place, path Path) error {
	if path[0].Name == "" {
		return fmt.Errorf("want a property's name at %q", path.Tail())
	}
	f := p.Type.Prop(path[0].Name)
	if f == nil {
		return NoProperty(p.Type.String(), path[0].Name, p.Type.Props)
	}
	p.Reach = p.Reach.Field(p.Type, f)
	return w.field(p, f, p.Addr.Add(f.Offset), path[1:])
}

func (w pathWalk) element(p Place, path Path) error {
	first, n := p.Type.Elements(p.Addr)
	i, elem := path[0].AsIndex(), p.Type.Elem
	if i < 0 || i >= n {
		written := cmp.Or(path[0].unquoted(), strconv.Itoa(i))
		return fmt.Errorf("index %s is out of range: %s has %s, from 0", text.Safe(written), p.Field.Name, text.Count(n, "element"))
	}
	return w.step(p, elem, elem.Index(first, i), path[1:])
}

func (w pathWalk) entry(p Place, path Path) error {
	t, entries := p.Type, p.Type.Value(p.Addr)
	key, err := path[0].KeyOf(p.Holder.Heap, t, p.Addr)
	if err != nil {
		return fmt.Errorf("key %q of %s: %w", path[0].unquoted(), p.Field.Name, err)
	}
	value := t.Elem.New()
	switch found := entries.MapIndex(t.Key.Value(key)); {
	case found.IsValid():
		t.Elem.Value(value).Set(found)
	case !w.write || len(path) > 1:
		return fmt.Errorf("%s has no key %q", p.Field.Name, cmp.Or(path[0].unquoted(), briefKey(p.Holder.Heap, t.Key, key)))
	default:
		p.Added = true
	}
	return w.throughCopy(p, t.Elem, value, path[1:], func(reflect.Value) { SetEntry(t, p.Addr, key, value) })
}

// throughCopy goes on in a copy of a value that has no address, and puts the copy back.
func (w pathWalk) throughCopy(p Place, t *core.Type, copied mem.Addr, path Path, putBack func(reflect.Value)) error {
	err := w.step(p, t, copied, path)
	if err == nil && w.write {
		putBack(t.Value(copied))
	}
	return err
}
