package uobject

import (
	"errors"
	"fmt"
	"slices"

	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/mem"
	"github.com/marrow/marrow/internal/prop"
)

// Duplicate copies obj and the objects inside it into outer, in the same heap.
// References among them lead to the copies, and all others are shared.
// Transient and unexported fields start afresh, from the defaults and
// PostInit; only a plain struct with a Serialize method keeps its unexported
// ones. A copy of a prefab's instance is an instance, with the same overrides.
// The copy keeps obj's name if that is free in outer.
//
// After an error, nothing of the copy is valid.
func Duplicate[T any, P Ptr[T]](obj *T, outer Outer) (*T, error) {
	original := core.Sealed(mem.AddrOf(obj))
	if err := original.CheckAlive(); err != nil {
		return nil, fmt.Errorf("uobject: duplicate: %w", err)
	}
	heap, inside := place(outer)
	err := heap.CanHold(inside)
	if err == nil && heap != original.Heap {
		err = errors.New("the outer is in another heap; save the object and load it there")
	}
	var copied *core.Header
	if err == nil {
		copied, err = duplicate(original.Tree(), inside)
	}
	if err != nil {
		return nil, fmt.Errorf("uobject: duplicate %s: %w", original.Path(), err)
	}
	return mem.At[T](copied.Addr()), nil
}

func duplicate(originals []*core.Header, outer *core.Header) (root *core.Header, err error) {
	heap := originals[0].Heap
	hold := heap.Hold()
	defer func() {
		if root == nil {
			hold.Abandon()
		}
		hold.Release()
	}()
	hold.Keep(originals...)
	for _, original := range originals {
		hold.Pin(original.Class)
	}
	copies, err := allocateCopies(originals, outer)
	if err != nil {
		return nil, err
	}
	spare := spareParts(hold.Made(), copies)
	copier := core.Copier{Afresh: true, Remap: func(h *core.Header) *core.Header {
		if copied := copies[h]; copied != nil {
			return copied
		}
		return h
	}}
	for _, original := range originals {
		if err := fillCopy(&copier, copies[original], original); err != nil {
			return nil, err
		}
	}
	dropUnheld(hold.Made(), spare)
	for _, original := range originals {
		if origin := original.Origin(); origin != nil {
			origin.Duplicate(original, copies)
		}
	}
	hold.Unpin()
	for _, original := range originals {
		if copied := copies[original]; copied.Class.Hooks&core.PostDuplicate != 0 && copied.IsValid() {
			copied.Self().(interface{ PostDuplicate(Any) }).PostDuplicate(public(original))
		}
	}
	return copies[originals[0]], nil
}

func allocateCopies(originals []*core.Header, outer *core.Header) (map[*core.Header]*core.Header, error) {
	heap := originals[0].Heap
	copies := make(map[*core.Header]*core.Header, len(originals))
	for i, original := range originals {
		name := original.ChosenName()
		if i > 0 {
			outer = copies[original.Outer]
		} else if heap.CanName(outer, name, nil) != nil {
			name = ""
		}
		if !original.IsValid() || outer != nil && !outer.IsValid() || i > 0 && outer == nil {
			return nil, fmt.Errorf("a PostInit destroyed or moved %s, or its outer", original.Path())
		}
		copies[original] = heap.Place(original.Class, outer, name)
	}
	return copies, nil
}

// spareParts lists the components that PostInit has put in saved properties, and that the originals lack.
func spareParts(made []*core.Header, copies map[*core.Header]*core.Header) (spare []*core.Header) {
	if len(made) == len(copies) {
		return nil
	}
	unfilled := make(map[*core.Header]bool, len(made))
	for _, h := range made {
		unfilled[h] = h.IsIn(made[0])
	}
	for _, copied := range copies {
		delete(unfilled, copied)
	}
	for _, h := range made {
		prop.VisitReferences(h, (*core.Field).Loads, func(_ *core.Field, part *core.Header) {
			if unfilled[part] {
				delete(unfilled, part)
				spare = append(spare, part)
			}
		})
	}
	return spare
}

func dropUnheld(made, spare []*core.Header) {
	if len(spare) == 0 {
		return
	}
	unheld := prop.Unheld(made, spare)
	for _, part := range spare {
		if unheld[part] {
			part.Destroy()
		}
	}
}

func fillCopy(copier *core.Copier, copied, original *core.Header) error {
	// Cells hold script properties, and what a placeholder carries.
	for _, fields := range [][]*core.Field{original.Class.Type.Props, original.Class.Cells} {
		for _, f := range fields {
			if f.Flags&core.Transient != 0 {
				continue
			}
			if err := copier.Copy(f.Type, f.Of(copied), f.Of(original)); err != nil {
				return fmt.Errorf("%s.%s: %w", original.Class.Name, f.Name, err)
			}
		}
	}
	if original.HasHadTimers() && copied.IsValid() {
		copied.SetTimers(original.SavedTimers())
	}
	if original.Extra != nil && original.Extra.Unresolved != nil {
		copied.NeedExtra().Unresolved = slices.Clone(original.Extra.Unresolved)
	}
	return nil
}
