package inspect

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/marrow/marrow/editor/undo"
	"github.com/marrow/marrow/internal/codec"
	"github.com/marrow/marrow/internal/core"
	"github.com/marrow/marrow/internal/handle"
	"github.com/marrow/marrow/internal/prop"
	"github.com/marrow/marrow/prefab"
	"github.com/marrow/marrow/uobject"
)

// instanceState says what an object of an instance stands for, and how it differs from that.
type instanceState struct {
	Of        string   `json:"of"`
	Overrides []string `json:"overrides,omitzero"` // the first few
	Total     int      `json:"total,omitzero"`

	all, pinned []string // sorted
}

// An overrideMemo has the overrides of the object that was shown last.
type overrideMemo struct {
	memo[[]string]
	of objectID
}

// stateOfInstance is nil for an object that stands for nothing in a prefab.
func (in *Inspector) stateOfInstance(obj *uobject.Object) *instanceState {
	of := prefab.Of(obj)
	if of == "" {
		return nil
	}
	if id := in.ids.of(obj); id != in.overrides.of {
		in.overrides = overrideMemo{of: id}
	}
	all := in.overrides.get(in.cheap, func() []string { return prefab.Overrides(obj) })
	return &instanceState{of, all[:min(len(all), pageSize)], len(all), all, codec.Pins(core.HeaderOf(obj))}
}

// markOf says how the value at a path, spelled as overrides are, differs from the prefab's.
func (s *instanceState) markOf(path string) string {
	_, isPinned := slices.BinarySearch(s.pinned, path)
	_, isOverride := slices.BinarySearch(s.all, path)
	switch {
	case isPinned:
		return "pinned"
	case isOverride:
		return "changed"
	case s.hasPrefix(path + "."), s.hasPrefix(path + "["):
		return "inside"
	}
	return "same"
}

func (s *instanceState) hasPrefix(prefix string) bool {
	i, _ := slices.BinarySearch(s.all, prefix)
	return i < len(s.all) && strings.HasPrefix(s.all[i], prefix)
}

// pin and revert take a path as overrides have it. To revert, "" is all.
func (in *Inspector) pin(at place) (historyState, error) {
	return in.changeOverride(at, "Pin", prefab.Pin)
}

func (in *Inspector) revert(at place) (historyState, error) {
	return in.changeOverride(at, "Revert", prefab.Revert)
}

func (in *Inspector) changeOverride(at place, verb string, change func(uobject.Any, string) error) (historyState, error) {
	obj, err := in.ids.find(at.ID)
	if err != nil {
		return historyState{}, err
	}
	name := fmt.Sprintf("%s %s of %s", verb, cmp.Or(cut(at.Path, maxSummary), "all"), obj.Name())
	_, err = in.step(obj, 0, name, func(tx *undo.Transaction) error {
		recordOverride(tx, obj, at.Path)
		hold := handle.Heap(in.heap).Hold()
		defer hold.Release()
		defer func() { recordRestored(tx, obj, hold.Made()) }()
		return change(obj, at.Path)
	})
	return in.historyState(), err
}

// recordOverride records what a pin or a revert of path may change.
func recordOverride(tx *undo.Transaction, obj *uobject.Object, path string) {
	h := core.HeaderOf(obj)
	steps, _ := prop.ParsePath(path)
	switch {
	case strings.TrimSpace(path) == "":
		for _, inner := range h.Tree() {
			recordWhole(tx, inner)
		}
	case len(steps) > 0 && h.Class.Prop(steps[0].Name) != nil:
		tx.Modify(obj, path)
	default: // its name, its outer, or a value that Serialize writes
		recordWhole(tx, h)
	}
}

func recordWhole(tx *undo.Transaction, h *core.Header) {
	obj := handle.PublicObject(h)
	tx.Modify(obj)
	if overrides := prefab.Overrides(obj); slices.Contains(overrides, "(name)") || slices.Contains(overrides, "(outer)") {
		_ = tx.Move(obj, obj.UObject().Outer().UObject(), h.ChosenName()) // a move to where it is records that; an error fails the step
	}
}

// recordRestored records the objects that a revert has brought back, but not the assets that it has loaded for them.
func recordRestored(tx *undo.Transaction, obj *uobject.Object, made []*core.Header) {
	isMade := map[*core.Header]bool{}
	for _, h := range made {
		isMade[h] = true
	}
	for _, h := range made {
		if h.IsValid() && !isMade[h.Outer] && h.Outermost() == core.HeaderOf(obj).Outermost() {
			tx.Add(handle.PublicObject(h))
		}
	}
}

// ownerType returns the type of the strong references that a t is or lists, or nil.
func ownerType(t *core.Type) *core.Type {
	if t.Kind == core.Slice {
		t = t.Elem
	}
	if t.Kind == core.Object || t.Kind == core.Interface {
		return t
	}
	return nil
}

// placeInstance makes an instance of the prefab at e.Text inside the object, and
// puts it in the reference or the slice: nothing else would keep it alive, or save it.
func (e *edit) placeInstance() error {
	if ownerType(e.at.Type) == nil {
		return errors.New("an instance goes in a reference, or in a slice of them")
	}
	instance, report, err := prefab.New[uobject.Object](e.obj, e.Text, strings.TrimSpace(e.Name))
	if err != nil {
		return err
	}
	e.tx.Add(instance)
	if len(report.Entries) > 0 {
		e.note = cut(report.String(), maxText)
	}
	if top := e.at.Holder.Outermost(); top.Name() == prefab.Of(instance) {
		return errors.New(top.Name() + " can't contain itself")
	}
	if e.at.Type.Kind != core.Slice {
		return e.store(e.Path, instance.Self())
	}
	return e.appendElement(instance.Self())
}
