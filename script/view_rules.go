package script

import (
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/prop"
)

// path names the place for errors. Its indices count from 1, as Lua's do.
func (v *view) path() prop.Path {
	switch v.step {
	case boxed:
		return prop.Path{{Name: v.t.String()}}
	case ofObject:
		return prop.Path{{Name: v.owner.Path()}, {Name: v.field.Name}}
	case ofStruct:
		return append(v.parent.path(), prop.Step{Name: v.field.Name})
	case ofList:
		return append(v.parent.path(), prop.Step{Index: v.index + 1})
	case ofMap:
		return append(v.parent.path(), prop.Step{KeyType: v.parent.t.Key, Key: v.key})
	}
	return v.parent.path()
}

// reach returns the reach of the place.
func (v *view) reach() core.Reach {
	switch v.step {
	case boxed:
		return v.boxReach
	case ofObject:
		return v.field.Reach()
	}
	outer := v.parent.t
	r := v.parent.reach().Of(outer)
	switch v.step {
	case ofStruct:
		return r.Field(outer, v.field)
	case ofInterface:
		return r.Held(v.t)
	}
	return r.Behind(outer)
}

// writeReach is the reach by which a value is copied to the place and checked.
// Outside of an object's own data, only the nearest property's tag can tell it.
func (v *view) writeReach() core.Reach {
	if v.t.IsScalar() || v.t.Kind == core.Object {
		return core.ReachSaved // every reach treats these alike, and they are the commonest
	}
	r := v.reach()
	if v.field != nil && (v.owner == nil || !r.IsTraced()) {
		return v.field.Reach()
	}
	return ownReach(r)
}

// ownReach is the reach of a value that Lua has taken for its own from a place of reach r.
func ownReach(r core.Reach) core.Reach {
	if !r.IsTraced() {
		return core.ReachUnsaved
	}
	return r
}
