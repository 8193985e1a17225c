package content

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/wire"
)

// A shapeKey tells apart the entries that one class has in the file's table. Most classes have one.
type shapeKey struct {
	info    *classInfo
	changes string
}

// shape returns the index of an entry for a class that has props as they were
// written, and lacks the properties with the absent tags. It gives props their
// tags in that entry, and sorts them.
func (r *reader) shape(info *classInfo, props []property, absent []int) int32 {
	key, next := shapeKey{info: info}, len(info.props)
	for i := range props {
		p := &props[i]
		if p.tag < 0 {
			p.tag, next = next, next+1
		} else if today := &info.props[p.tag]; p.name == today.Name && p.value.Type == today.Type {
			continue
		}
		key.changes += fmt.Sprintf("%d %q %s;", p.tag, p.name, r.typeNode(p.value.Type, nil))
	}
	if len(absent) > 0 {
		key.changes += fmt.Sprint(absent)
	}
	slices.SortFunc(props, func(a, b property) int { return cmp.Compare(a.tag, b.tag) })
	index, known := r.shapes[key]
	if !known {
		index = r.tables.Class(r.classEntry(info, props, absent))
		r.shapes[key] = index
	}
	for i := range props {
		before, _ := slices.BinarySearch(absent, props[i].tag)
		props[i].tag -= before
	}
	return index
}

func (r *reader) classEntry(info *classInfo, props []property, absent []int) wire.ClassEntry {
	class := wire.ClassEntry{Chain: info.chain, Props: slices.Clone(info.props)}
	for tag, initial := range info.defaults {
		class.Props[tag].Default = r.tables.AppendValue(nil, initial)
	}
	for _, p := range props {
		if p.tag == len(class.Props) {
			class.Props = append(class.Props, wire.Prop{Owner: len(info.chain) - 1})
		}
		prop := &class.Props[p.tag]
		if prop.Type != p.value.Type {
			prop.Default = r.tables.AppendValue(nil, r.zero(p.value.Type))
		}
		prop.Field = wire.Field{Name: p.name, Type: p.value.Type}
	}
	for _, tag := range slices.Backward(absent) {
		class.Props = slices.Delete(class.Props, tag, tag+1)
	}
	return class
}

// leftToPostInit returns the tags of the properties that an object leaves out
// and whose default is nil, if a PostInit may fill them in. As for a property
// that is new, a load then keeps the components and the maps that PostInit makes.
func (r *reader) leftToPostInit(obj *object, info *classInfo, props []property) (absent []int) {
	if !r.meetsPostInit(obj, info) {
		return nil
	}
	for tag, initial := range info.defaults {
		if initial.IsUnset() && !slices.ContainsFunc(props, func(p property) bool { return p.tag == tag }) {
			absent = append(absent, tag)
		}
	}
	return absent
}

// meetsPostInit reports whether an object has a PostInit, or may be a component that an outer's makes.
func (r *reader) meetsPostInit(obj *object, info *classInfo) bool {
	for {
		switch {
		case info != nil && info.class.Hooks&core.PostInit != 0:
			return true
		case obj.outer == nil || obj.outer.instance != nil || isUnnamed(obj.Key.Value):
			return false
		}
		obj = obj.outer
		info = r.rows[r.rowOf[obj.index]].info
	}
}
