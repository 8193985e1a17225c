package core

import (
	"fmt"
	"math"
	"slices"
)

// CheckNumber returns an error if n is outside f's min and max.
func (f *Field) CheckNumber(n float64) error {
	switch {
	case f.Flags&Ranged == 0 || n >= f.Min && n <= f.Max:
		return nil
	case math.IsInf(f.Max, 1):
		return fmt.Errorf("%v is out of range: %s is at least %v", n, f.Name, f.Min)
	case math.IsInf(f.Min, -1):
		return fmt.Errorf("%v is out of range: %s is at most %v", n, f.Name, f.Max)
	}
	return fmt.Errorf("%v is out of range: %s is from %v to %v", n, f.Name, f.Min, f.Max)
}

// CheckRange checks every number in the t at a, which is f's value or a part
// of it, against the range of its nearest field.
func (f *Field) CheckRange(t *Type, a Addr) error { return f.checkRange(t, a, MaxNesting) }

func (f *Field) checkRange(t *Type, a Addr, room int) (err error) {
	if f.Flags&Ranged == 0 && (t.Kind < Array || !t.mayHoldRanges()) {
		return nil
	}
	if room--; room < 0 {
		return errTooDeep
	}
	switch t.Kind {
	case Float:
		// A bound such as 0.1 admits the float32 nearest to it.
		if n := t.Float(a); t.Size == 8 || float32(n) != float32(f.Min) && float32(n) != float32(f.Max) {
			return f.CheckNumber(n)
		}
	case Int, Uint:
		return f.CheckNumber(t.Number(a))
	case Array, Slice:
		first, n := t.Elements(a)
		for i := 0; i < n && err == nil; i++ {
			err = f.checkRange(t.Elem, t.Elem.Index(first, i), room)
		}
	case Map:
		for entries := t.Value(a).MapRange(); err == nil && entries.Next(); {
			err = f.checkRange(t.Elem, t.Elem.Box(entries.Value()), room)
		}
	case Pointer:
		if !a.Deref().IsNil() {
			return f.checkRange(t.Elem, a.Deref(), room)
		}
	case Interface:
		if held := t.Dynamic(a); held != nil && held.IsRegisteredStruct() {
			return f.checkRange(held, held.Box(t.Value(a).Elem()), room)
		}
	case Struct:
		for i := 0; i < len(t.Props) && err == nil; i++ {
			inner := t.Props[i]
			if inner.Loads() || inner.Flags&Ranged != 0 {
				err = inner.checkRange(inner.Type, a.Add(inner.Offset), room)
			}
		}
	}
	return err
}

// mayHoldRanges spares checkRange a walk through values that no tag bounds.
func (t *Type) mayHoldRanges() bool {
	if known := t.ranged.Load(); known != nil {
		return *known
	}
	found := t.Reaches((*Field).Loads, func(t *Type) bool {
		return t.Kind == Interface || slices.ContainsFunc(t.Props, func(f *Field) bool { return f.Flags&Ranged != 0 })
	})
	t.ranged.Store(&found)
	return found
}

// CheckReadOnly returns an error if replacing the t at old with the one at next
// would change a readonly property inside it. What comes and goes whole is not
// compared: elements of slices and maps, a nil, an interface's value of another type.
func (t *Type) CheckReadOnly(old, next Addr) error { return t.checkReadOnly(old, next, MaxNesting) }

func (t *Type) checkReadOnly(old, next Addr, room int) (err error) {
	if room--; room < 0 {
		return errTooDeep
	}
	switch t.Kind {
	case Array:
		for i := 0; i < t.Len && t.Elem.Kind >= Array && err == nil; i++ {
			err = t.Elem.checkReadOnly(t.Elem.Index(old, i), t.Elem.Index(next, i), room)
		}
	case Pointer:
		if old, next = old.Deref(), next.Deref(); old != next && !old.IsNil() && !next.IsNil() && !t.Elem.IsService() {
			return t.Elem.checkReadOnly(old, next, room)
		}
	case Interface:
		if held := t.Dynamic(old); held != nil && held == t.Dynamic(next) && held.IsRegisteredStruct() {
			return held.checkReadOnly(held.Box(t.Value(old).Elem()), held.Box(t.Value(next).Elem()), room)
		}
	case Struct:
		for i := 0; i < len(t.Props) && err == nil; i++ {
			f := t.Props[i]
			if f.Flags&ReadOnly == 0 {
				err = f.Type.checkReadOnly(old.Add(f.Offset), next.Add(f.Offset), room)
			} else if !f.Type.Equal(old.Add(f.Offset), next.Add(f.Offset)) {
				err = fmt.Errorf("%s is readonly", f.Name)
			}
		}
	}
	return err
}
