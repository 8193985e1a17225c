package prop

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
)

// CheckNumber returns an error if n is outside f's min and max.
func CheckNumber(f *core.Field, n float64) error {
	switch {
	case f.Flags&core.Ranged == 0 || n >= f.Min && n <= f.Max:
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
func CheckRange(f *core.Field, t *core.Type, a mem.Addr) error {
	return checkRange(f, t, a, core.MaxNesting)
}

func checkRange(f *core.Field, t *core.Type, a mem.Addr, room int) (err error) {
	if f.Flags&core.Ranged == 0 && (t.Kind < core.Array || !mayHoldRanges(t)) {
		return nil
	}
	if room--; room < 0 {
		return core.ErrTooDeep
	}
	switch t.Kind {
	case core.Float:
		// A bound such as 0.1 admits the float32 nearest to it.
		if n := t.Float(a); t.Size == 8 || float32(n) != float32(f.Min) && float32(n) != float32(f.Max) {
			return CheckNumber(f, n)
		}
	case core.Int, core.Uint:
		return CheckNumber(f, t.Number(a))
	case core.Array, core.Slice:
		first, n := t.Elements(a)
		for i := 0; i < n && err == nil; i++ {
			err = checkRange(f, t.Elem, t.Elem.Index(first, i), room)
		}
	case core.Map:
		for entries := t.Value(a).MapRange(); err == nil && entries.Next(); {
			err = checkRange(f, t.Elem, t.Elem.Box(entries.Value()), room)
		}
	case core.Pointer:
		if !a.Deref().IsNil() {
			return checkRange(f, t.Elem, a.Deref(), room)
		}
	case core.Interface:
		if held := t.Dynamic(a); held != nil && held.IsRegisteredStruct() {
			return checkRange(f, held, held.Box(t.Value(a).Elem()), room)
		}
	case core.Struct:
		for i := 0; i < len(t.Props) && err == nil; i++ {
			inner := t.Props[i]
			if inner.Loads() || inner.Flags&core.Ranged != 0 {
				err = checkRange(inner, inner.Type, a.Add(inner.Offset), room)
			}
		}
	}
	return err
}

var rangedTypes sync.Map // what mayHoldRanges has found, by Go type

// mayHoldRanges spares checkRange a walk through values that no tag bounds.
func mayHoldRanges(t *core.Type) bool {
	if known, found := rangedTypes.Load(t.Go); found {
		return known.(bool)
	}
	found := t.Reaches((*core.Field).Loads, func(t *core.Type) bool {
		return t.Kind == core.Interface || slices.ContainsFunc(t.Props, func(f *core.Field) bool { return f.Flags&core.Ranged != 0 })
	})
	rangedTypes.Store(t.Go, found)
	return found
}

// CheckReadOnly returns an error if replacing the t at old with the one at next
// would change a readonly property inside it. What comes and goes whole is not
// compared: elements of slices and maps, a nil, an interface's value of another type.
func CheckReadOnly(t *core.Type, old, next mem.Addr) error {
	return checkReadOnly(t, old, next, core.MaxNesting)
}

func checkReadOnly(t *core.Type, old, next mem.Addr, room int) (err error) {
	if room--; room < 0 {
		return core.ErrTooDeep
	}
	switch t.Kind {
	case core.Array:
		for i := 0; i < t.Len && t.Elem.Kind >= core.Array && err == nil; i++ {
			err = checkReadOnly(t.Elem, t.Elem.Index(old, i), t.Elem.Index(next, i), room)
		}
	case core.Pointer:
		if old, next = old.Deref(), next.Deref(); old != next && !old.IsNil() && !next.IsNil() && !t.Elem.IsService() {
			return checkReadOnly(t.Elem, old, next, room)
		}
	case core.Interface:
		if held := t.Dynamic(old); held != nil && held == t.Dynamic(next) && held.IsRegisteredStruct() {
			return checkReadOnly(held, held.Box(t.Value(old).Elem()), held.Box(t.Value(next).Elem()), room)
		}
	case core.Struct:
		for i := 0; i < len(t.Props) && err == nil; i++ {
			f := t.Props[i]
			if f.Flags&core.ReadOnly == 0 {
				err = checkReadOnly(f.Type, old.Add(f.Offset), next.Add(f.Offset), room)
			} else if !Equal(f.Type, old.Add(f.Offset), next.Add(f.Offset)) {
				err = fmt.Errorf("%s is readonly", f.Name)
			}
		}
	}
	return err
}
