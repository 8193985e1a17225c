package codec

import (
	"reflect"
	"slices"
	"strconv"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/override"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/internal/wire"
)

// WatchDefaults notes the defaults of the heap's script classes. The function
// that it returns gives those that have changed since to the objects of assets
// and instances that had no value of their own, as loading them again would.
func WatchDefaults(heap *core.Heap) (follow func() error) {
	if heap.Assets == nil && heap.Prefabs == nil {
		return func() error { return nil }
	}
	var before []oldDefaults
	for _, class := range heap.DynamicClasses() {
		if class.Placeholder == nil {
			old := oldDefaults{class, class.Defaults(), make([]oldDefault, len(class.Props))}
			for i, f := range class.Props {
				old.props[i] = oldDefault{f.Name, f.Type, f.Of(old.defaults.Object)}
			}
			before = append(before, old)
		}
	}
	return func() (err error) {
		defer wire.Catch(&err)
		for _, old := range before {
			if old.class.Defaults() != old.defaults {
				old.follow(heap)
			}
		}
		return nil
	}
}

type oldDefaults struct {
	class    *core.Class
	defaults *core.Defaults
	props    []oldDefault
}

type oldDefault struct {
	name  string
	t     *core.Type
	value mem.Addr
}

func (old oldDefaults) follow(heap *core.Heap) {
	for _, f := range old.class.Props {
		at := slices.IndexFunc(old.props, func(p oldDefault) bool { return p.name == f.Name || slices.Contains(f.Was, p.name) })
		if at < 0 || !f.Saves() || old.props[at].t.Go != f.Type.Go {
			continue
		}
		was, is := old.props[at].value, f.Of(old.class.Defaults().Object)
		if equal(f.Type, was, is) {
			continue
		}
		for _, h := range slices.Clone(heap.Instances(old.class)) {
			switch v, index, isMember := viewOf(h, anyView); {
			case !h.Exists():
			case isMember && v.template.layout(libraryOf(heap)).hasDefault(index, f):
				followDefault(originOf(h).pinned(), f.Name, f.Type, f.Of(h), was, is)
			case !isMember && h.Outermost().Flags&core.Asset != 0 && equal(f.Type, f.Of(h), was):
				followDefault(nil, f.Name, f.Type, f.Of(h), was, is)
			}
		}
	}
}

// hasDefault reports whether a node has no value of its own for a property.
func (l *layout) hasDefault(index int32, f *core.Field) bool {
	n := l.nodes[index]
	if n.body == nil {
		return false
	}
	tag := slices.IndexFunc(n.form.props, func(p propCodec) bool { return p.field == f })
	return tag >= 0 && override.Equal(&l.lib.valuesOf(n).Props[tag].Value, &l.lib.defaultsOf(n.form.classCodec).Props[tag].Value)
}

// followDefault gives the new default to those leaves of a value that have the old one, and no pin.
func followDefault(pins []string, path string, t *core.Type, value, was, is mem.Addr) {
	isPinned := slices.ContainsFunc(pins, func(pin string) bool { return override.IsWithin(pin, path) })
	switch {
	case !isPinned && equal(t, value, was):
		if err := (&core.Copier{Afresh: true}).Copy(t, value, is); err != nil {
			wire.Fail(err)
		}
	case t.Kind == core.Struct && !t.Marshaled():
		for _, f := range t.Props {
			if f.Saves() {
				followDefault(pins, path+"."+f.Name, f.Type, value.Add(f.Offset), was.Add(f.Offset), is.Add(f.Offset))
			}
		}
	case t.Kind == core.Array && !t.Marshaled():
		for i := range t.Len {
			followDefault(pins, path+"["+strconv.Itoa(i)+"]", t.Elem, t.Elem.Index(value, i), t.Elem.Index(was, i), t.Elem.Index(is, i))
		}
	case t.Kind == core.Map && !t.Marshaled() && !t.Value(value).IsNil():
		followEntries(pins, path, t, t.Value(value), t.Value(was), t.Value(is))
	}
}

func followEntries(pins []string, path string, t *core.Type, entries, was, is reflect.Value) {
	for _, key := range append(was.MapKeys(), is.MapKeys()...) {
		at := path + prop.Path{{KeyType: t.Key, Key: t.Key.Box(key)}}.Brief(nil)
		has, old, wanted := entries.MapIndex(key), was.MapIndex(key), is.MapIndex(key)
		if hasPin(pins, at) || has.IsValid() != old.IsValid() || has.IsValid() && !equal(t.Elem, t.Elem.Box(has), t.Elem.Box(old)) {
			continue
		}
		if wanted.IsValid() {
			copied := t.Elem.New()
			if err := new(core.Copier).Copy(t.Elem, copied, t.Elem.Box(wanted)); err != nil {
				wire.Fail(err)
			}
			wanted = t.Elem.Value(copied)
		}
		entries.SetMapIndex(key, wanted)
	}
}
