package content

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/text"
	"github.com/marrow/marrow/internal/wire"
	"github.com/marrow/marrow/internal/yamltree"
)

// An object of an unknown class loads as a placeholder. What no known class
// can read, it carries as text in one property, and so saves back as it was written.

const (
	carriedOwn       = codec.CarriedText
	carriedOverrides = codec.CarriedOverrides

	// MissingClass stands for the class of an object that its prefab lacks, or whose prefab is missing.
	MissingClass = "marrow.Missing"
)

func isCarried(property string) bool { return property == carriedOwn || property == carriedOverrides }

// The fields of carriedType.
const (
	carriedSource  = iota // a mapping, in YAML
	carriedPaths          // those in it that are paths of this text's objects
	carriedTargets        // the objects, which it keeps alive and follows when they move
	carriedAssets         // those in it that look like assets' paths, for the registry
)

var carriedType = &wire.Type{Kind: wire.Struct, Fields: []wire.Field{
	{Name: "Source", Type: stringType},
	{Name: "Paths", Type: &wire.Type{Kind: wire.Slice, Elem: stringType}},
	{Name: "Targets", Type: &wire.Type{Kind: wire.Slice, Elem: wire.AnyObject}},
	{Name: "Assets", Type: &wire.Type{Kind: wire.Slice, Elem: softType}},
}}

const rootClassName = "marrow.Object"

// unknownClass returns a class that derives from base, or from the root class if that is nil.
func (s *schema) unknownClass(name string, base *core.Class) *classInfo {
	baseName := rootClassName
	if base != nil {
		baseName = base.Name
	}
	key := name + " " + baseName // no class has a space in its name
	if s.classes[key] == nil {
		info := *s.class(baseName)
		info.chain = append(slices.Clone(info.chain), name)
		s.classes[key] = &info
	}
	return s.classes[key]
}

func (r *reader) readUnknown(obj *object) {
	row := r.row(obj)
	name := r.rows[row].className
	if obj.class != nil {
		if err := core.CheckTypeName(name); err != nil {
			r.fail(obj.class, "%v", err)
		}
		r.unknownClassName(obj.class)
	}
	if r.Untyped == nil {
		r.Untyped = r.untyped(cmp.Or(obj.class, obj.Key, obj.prefab), name)
	}
	info := r.infoOf(row)
	var known, rest []entry
	for _, e := range obj.Value.Entries {
		if _, isKnown := info.tags[e.Key.Value]; isKnown || !isProperty(e.Key) {
			known = append(known, e)
		} else {
			rest = append(rest, e)
		}
	}
	part := *obj
	part.Value = obj.Value.With(known)
	none := wire.Zero(carriedType)
	own, overrides := r.carry(yamltree.NewMapping(rest...)), none
	if obj.class == nil {
		own, overrides = none, own
	}
	r.readObject(&part, []property{{-1, carriedOwn, none, own}, {-1, carriedOverrides, none, overrides}})
}

func (r *reader) untyped(at *node, class string) error {
	cause := "the class " + text.Short(class) + " is unknown, and text has no types of its own; cook with Store.Cook in a program that has the game's classes"
	if class == MissingClass {
		cause = "the prefab has no such object, so its values have no types; mend or remove these lines"
	}
	return fmt.Errorf("%s:%d: %s", text.Safe(r.file.Name), at.Line, cause)
}

func (r *reader) carry(properties *node) wire.Value {
	v := wire.Zero(carriedType)
	add := func(field int, item wire.Value) {
		v.Items[field].Nil, v.Items[field].Items = false, append(v.Items[field].Items, item)
	}
	v.Items[carriedSource].Data = []byte(properties.Source())
	seen := map[string]bool{}
	for _, e := range properties.Entries {
		e.Value.Scalars(func(n *node) {
			obj := r.holder(n.Value)
			switch {
			case seen[n.Value]:
			case strings.HasPrefix(n.Value, "/") && !strings.ContainsAny(n.Value, " \n"):
				add(carriedAssets, wire.Value{Type: softType, Data: []byte(n.Value)})
			case obj != nil && !obj.isRemoved() && cmp.Or(obj.path, rootPath) == n.Value:
				r.hold(obj)
				add(carriedPaths, wire.Value{Type: stringType, Data: []byte(n.Value)})
				add(carriedTargets, wire.Value{Type: wire.AnyObject, Number: uint64(r.row(obj))})
			}
			seen[n.Value] = true
		})
	}
	return v
}

// uncarry returns the properties that a placeholder carries, with today's paths.
func (w *writer) uncarry(v wire.Value, old *node) []entry {
	if !v.Type.Equal(carriedType) || len(v.Items[carriedPaths].Items) != len(v.Items[carriedTargets].Items) {
		wire.Fail(fmt.Errorf("%w: the property %s is not as Marrow writes it", wire.ErrCorrupt, carriedOwn))
	}
	file, err := yamltree.Parse(carriedOwn, v.Items[carriedSource].Data, w.Config.Limits)
	if err != nil {
		wire.Fail(err)
	}
	if file.Root == nil || file.Root.Kind != yamltree.Mapping {
		return nil
	}
	targets := map[string]wire.Value{}
	for i, path := range v.Items[carriedPaths].Items {
		targets[string(path.Data)] = v.Items[carriedTargets].Items[i]
	}
	var entries []entry
	for _, e := range file.Root.Entries {
		value := yamltree.Replace(e.Value, func(n *node) *node {
			if target, isPath := targets[n.Value]; isPath {
				return w.reference(target, n)
			}
			return n
		})
		had := old.Find(e.Key.Value)
		entries = append(entries, had.Set(e.Key, yamltree.Update(had.Value, value)))
	}
	return entries
}

// appendOrReplace appends entries, each in place of one that has its key.
func appendOrReplace(entries, more []entry) []entry {
	for _, e := range more {
		entries = slices.DeleteFunc(entries, func(other entry) bool { return other.Key.Value == e.Key.Value })
	}
	return append(entries, more...)
}
