package inspect

import (
	"reflect"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/uclass"
	"github.com/marrow/marrow/uobject"
)

// maxPointers is how many are followed in a row, since they can form a cycle.
const maxPointers = 8

// value is a property or a part of one, in place.
type value struct {
	t     *core.Type
	at    mem.Addr
	reach core.Reach
	// heldIn is the interface that the value was copied out of, if it was.
	heldIn reflect.Value
}

func propertyOf(h *core.Header, f *core.Field) value {
	return value{t: f.Type, at: f.Of(h), reach: f.Reach()}
}

func valueAt(p prop.Place) value { return value{t: p.Type, at: p.Addr, reach: p.Reach} }

func (v value) reflected() reflect.Value { return v.t.Value(v.at) }

func (v value) kind() uclass.Kind { return handle.PublicType(v.t).Kind() }

func (v value) is(kinds ...uclass.Kind) bool { return slices.Contains(kinds, v.kind()) }

func (v value) isSlice() bool { return v.is(uclass.KindSlice, uclass.KindBytes) }

func (v value) isList() bool { return v.isSlice() || v.is(uclass.KindArray) }

func (v value) isNil() bool { return v.reflected().IsNil() }

func (v value) len() int { return v.reflected().Len() }

func (v value) field(f *core.Field) value {
	return value{t: f.Type, at: v.at.Add(f.Offset), reach: v.reach.Of(v.t).Field(v.t, f)}
}

// element returns the value at a, as an element of the list or map v.
func (v value) element(a mem.Addr) value {
	return value{t: v.t.Elem, at: a, reach: v.reach.Of(v.t)}
}

func (v value) index(i int) value {
	first, _ := v.t.Elements(v.at)
	return v.element(v.t.Elem.Index(first, i))
}

// set replaces the value, with no check.
func (v value) set(next reflect.Value) {
	if v.heldIn.IsValid() {
		v.heldIn.Set(next)
	} else {
		v.reflected().Set(next)
	}
}

// unwrap goes through interfaces that hold plain values, and the pointers that it may follow.
func (v value) unwrap() value {
	for range maxPointers {
		switch {
		case v.is(uclass.KindPointer) && !v.isNil() && v.ownsTarget():
			v = value{t: v.t.Elem, at: v.at.Deref(), reach: v.reach.Behind(v.t)}
		case v.is(uclass.KindInterface) && !v.isReference() && v.reach != core.ReachShared:
			held := v.t.Dynamic(v.at)
			v = value{held, held.Box(v.reflected().Elem()), v.reach.Held(held), v.reflected()}
		default:
			return v
		}
	}
	return v
}

// ownsTarget reports whether a plain pointer is saved, or tagged traced. Any
// other may lead to what another goroutine is writing.
func (v value) ownsTarget() bool {
	isDeclaredOwn := v.reach == core.ReachSaved || v.reach == core.ReachTraced
	return isDeclaredOwn && v.reach.Behind(v.t) != core.ReachShared
}

// isReference reports whether v holds an object, or is empty and might.
func (v value) isReference() bool {
	if v.is(uclass.KindInterface) {
		held := v.t.Dynamic(v.at)
		return held == nil || held.Kind == core.Object
	}
	return v.is(uclass.KindObject, uclass.KindWeak)
}

// target returns what a reference holds, or nil.
func (v value) target() uobject.Any {
	if v.is(uclass.KindWeak) {
		return handle.PublicObject(mem.At[core.Weak](v.at).Peek())
	}
	pointer := v.reflected()
	if v.is(uclass.KindInterface) {
		pointer = pointer.Elem()
	}
	if !pointer.IsValid() || pointer.IsNil() {
		return nil
	}
	return pointer.Interface().(uobject.Any)
}

// isOffLimits reports whether f may belong to another goroutine, so that even reading it is unsafe.
func isOffLimits(f *core.Field) bool {
	return f.Flags&core.Untraced != 0 || f.Flags&core.Shared != 0 && f.Type.Kind != core.Object
}
